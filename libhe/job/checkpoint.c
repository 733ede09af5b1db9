#include "job/checkpoint.h"

#include "job/step_file.h"

/* A file is numbered by its piece, counted through the passes, or by this and the pass that it
 * carries values into. */
static const uint64_t CARRIED = UINT64_C(1) << 63;

static uint64_t number_of(const he_partition *partition, uint64_t piece) {
  return partition->program->pass * partition->piece_count + piece;
}

static he_job_identity identity_of(const he_partition *partition) {
  const he_bound_program *program = partition->program;
  return (he_job_identity){program->fingerprint, program->params, &partition->digest};
}

static he_buffer piece_payload(const he_partition *partition, uint64_t piece,
                               const he_piece_result *result) {
  he_buffer payload = he_step_payload(identity_of(partition), number_of(partition, piece));
  he_piece_result_write(&payload, result, partition->program);
  return payload;
}

he_status he_piece_file_write(he_output *output, const he_partition *partition, uint64_t piece,
                              const he_piece_result *result, he_error *error) {
  he_buffer payload = piece_payload(partition, piece, result);
  return he_step_file_write(output, identity_of(partition), &payload, error);
}

he_status he_piece_file_read(he_piece_result *result, uint64_t *piece,
                             const he_partition *partition, const he_input *input,
                             he_error *error) {
  he_buffer payload = {0};
  he_reader body;
  he_piece_result_clear(result);
  he_status status =
      he_step_file_read(&body, piece, &payload, identity_of(partition), input, error);
  if (status == HE_OK && (*piece -= number_of(partition, 0)) >= partition->piece_count)
    status = HE_FAIL(error, HE_ERR_FORMAT, "it is no chunk of the pass that the job is in");
  if (status == HE_OK)
    status = he_piece_result_read(result, &body, partition->program,
                                  he_partition_piece(partition, *piece), error);
  he_buffer_clear(&payload);
  return status;
}

he_status he_carried_file_write(he_output *output, const he_partition *partition, he_error *error) {
  const he_bound_program *program = partition->program;
  he_buffer payload = he_step_payload(identity_of(partition), CARRIED + program->pass);
  he_buffer_put(&payload, program->carried.stored.bytes, program->carried.stored.size);
  return he_step_file_write(output, identity_of(partition), &payload, error);
}

he_status he_carried_file_read(he_buffer *carried, uint64_t *pass, const he_partition *partition,
                               const he_input *input, he_error *error) {
  he_buffer payload = {0};
  he_reader body;
  he_status status = he_step_file_read(&body, pass, &payload, identity_of(partition), input, error);
  if (status == HE_OK && (*pass -= CARRIED) > partition->program->whole.earlier_count)
    status = HE_FAIL(error, HE_ERR_FORMAT, "it is not what he_job_next_pass gives");
  if (status == HE_OK)
    he_buffer_put(carried, body.next, body.left);
  he_buffer_clear(&payload);
  return status;
}

typedef struct {
  he_piece_result *result;
  const he_bound_program *program;
  he_piece piece;
} wanted_piece;

static he_status read_piece(void *context, he_reader *body, he_error *error) {
  const wanted_piece *wanted = context;
  return he_piece_result_read(wanted->result, body, wanted->program, wanted->piece, error);
}

he_status he_checkpoint_load(he_piece_result *result, const char *folder,
                             const he_partition *partition, uint64_t piece, he_error *error) {
  he_buffer payload = {0};
  wanted_piece wanted = {result, partition->program, he_partition_piece(partition, piece)};
  he_piece_result_clear(result);
  const he_status status =
      he_step_folder_load(&payload, folder, identity_of(partition), number_of(partition, piece),
                          read_piece, &wanted, error);
  he_buffer_clear(&payload);
  return status;
}

he_status he_checkpoint_open(bool *kept, const char *folder, const he_partition *partition,
                             he_error *error) {
  he_piece_result result = {0};
  he_status status = he_step_folder_open(folder, error);
  for (size_t piece = 0; status == HE_OK && piece < partition->piece_count; piece++) {
    kept[piece] = he_step_folder_has(folder, number_of(partition, piece));
    if (kept[piece])
      status = he_checkpoint_load(&result, folder, partition, piece, error);
  }
  he_piece_result_clear(&result);
  return status;
}

he_status he_checkpoint_save(const char *folder, const he_partition *partition, uint64_t piece,
                             const he_piece_result *result, he_error *error) {
  he_buffer payload = piece_payload(partition, piece, result);
  return he_step_folder_save(folder, identity_of(partition), number_of(partition, piece), &payload,
                             error);
}
