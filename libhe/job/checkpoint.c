#include "job/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file is numbered by its piece, counted through the passes, or by this and the pass that it
 * carries values into. */
static const uint64_t CARRIED = UINT64_C(1) << 63;

static uint64_t first_piece(const he_partition *partition) {
  return partition->program->pass * partition->piece_count;
}

static void begin_payload(he_buffer *payload, const he_partition *partition, uint64_t number) {
  he_buffer_put(payload, &partition->digest, HE_DIGEST_BYTES);
  he_buffer_put_u64(payload, number);
}

/* Releases the payload. */
static he_status write_file(he_output *output, const he_bound_program *program, he_buffer *payload,
                            he_error *error) {
  const he_header header = he_header_of(HE_KIND_CHUNK, program->fingerprint, program->params);
  he_digest chain;
  he_status status = he_buffer_status(payload, error);
  if (status == HE_OK)
    status = he_header_write(output, &chain, &header, error);
  if (status == HE_OK)
    status =
        he_section_write(output, &chain, HE_SECTION_PARTIAL, payload->bytes, payload->size, error);
  he_buffer_clear(payload);
  return status;
}

he_status he_piece_file_write(he_output *output, const he_partition *partition, uint64_t piece,
                              const he_piece_result *result, he_error *error) {
  he_buffer payload = {0};
  begin_payload(&payload, partition, first_piece(partition) + piece);
  he_piece_result_write(&payload, result, partition->program);
  return write_file(output, partition->program, &payload, error);
}

he_status he_carried_file_write(he_output *output, const he_partition *partition, he_error *error) {
  const he_bound_program *program = partition->program;
  he_buffer payload = {0};
  begin_payload(&payload, partition, CARRIED + program->pass);
  he_buffer_put(&payload, program->carried.stored.bytes, program->carried.stored.size);
  return write_file(output, program, &payload, error);
}

/* Leaves `reader` after the file's number. */
static he_status read_file(he_reader *reader, uint64_t *number, he_buffer *payload,
                           const he_partition *partition, const he_input *input, he_error *error) {
  he_header header;
  he_cursor cursor;
  HE_TRY(he_header_read(&header, &cursor, input, error));
  if (header.kind != HE_KIND_CHUNK)
    return HE_FAIL(error, HE_ERR_FORMAT, "it is %s, not %s", he_kind_phrase(header.kind),
                   he_kind_phrase(HE_KIND_CHUNK));
  HE_TRY(he_section_expect(HE_SECTION_PARTIAL, payload, &cursor, input, error));
  HE_TRY(he_cursor_check_end(&cursor, input, error));
  *reader = he_reader_of(payload);
  const uint8_t *digest = he_reader_take(reader, HE_DIGEST_BYTES);
  *number = he_reader_u64(reader);
  if (reader->failed)
    return HE_FAIL_LENGTH(error);
  if (memcmp(digest, &partition->digest, HE_DIGEST_BYTES) != 0)
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "it belongs to another job, with another program, other inputs or another "
                   "version of libhe");
  return HE_OK;
}

he_status he_piece_file_read(he_piece_result *result, uint64_t *piece,
                             const he_partition *partition, const he_input *input,
                             he_error *error) {
  he_buffer payload = {0};
  he_reader reader;
  he_piece_result_clear(result);
  he_status status = read_file(&reader, piece, &payload, partition, input, error);
  if (status == HE_OK && (*piece -= first_piece(partition)) >= partition->piece_count)
    status = HE_FAIL(error, HE_ERR_FORMAT, "it is no chunk of the pass that the job is in");
  if (status == HE_OK)
    status = he_piece_result_read(result, &reader, partition->program,
                                  he_partition_piece(partition, *piece), error);
  he_buffer_clear(&payload);
  return status;
}

he_status he_carried_file_read(he_buffer *carried, uint64_t *pass, const he_partition *partition,
                               const he_input *input, he_error *error) {
  he_buffer payload = {0};
  he_reader reader;
  he_status status = read_file(&reader, pass, &payload, partition, input, error);
  if (status == HE_OK && (*pass -= CARRIED) > partition->program->whole.earlier_count)
    status = HE_FAIL(error, HE_ERR_FORMAT, "it is not what he_job_next_pass gives");
  if (status == HE_OK)
    he_buffer_put(carried, reader.next, reader.left);
  he_buffer_clear(&payload);
  return status;
}

static he_status path_of(char out[PATH_MAX], const char *folder, uint64_t piece, he_error *error) {
  if (snprintf(out, PATH_MAX, "%s/chunk-%06" PRIu64 ".he", folder, piece) >= PATH_MAX)
    return HE_FAIL(error, HE_ERR_IO, "the checkpoint's path is too long");
  return HE_OK;
}

he_status he_checkpoint_load(he_piece_result *result, const char *folder,
                             const he_partition *partition, uint64_t piece, he_error *error) {
  char path[PATH_MAX];
  he_input input = {0};
  uint64_t found = piece;
  HE_TRY(path_of(path, folder, first_piece(partition) + piece, error));
  he_status status = he_input_open(&input, path, error);
  if (status == HE_OK)
    status = he_piece_file_read(result, &found, partition, &input, error);
  if (status == HE_OK && found != piece)
    status = HE_FAIL(error, HE_ERR_FORMAT, "it holds chunk %" PRIu64, found);
  he_input_close(&input);
  if (status == HE_ERR_FORMAT) {
    const he_error cause = *error;
    he_error_set(error, "%.400s; delete it, or use another checkpoint folder", cause.message);
  }
  if (status != HE_OK)
    he_error_prefix(error, path);
  return status;
}

he_status he_checkpoint_open(bool *kept, const char *folder, const he_partition *partition,
                             he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, folder, 0, error));
  if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || access(folder, W_OK) != 0 ||
      (access(path, F_OK) != 0 && errno != ENOENT))
    return HE_FAIL(error, HE_ERR_IO, "%.400s: cannot keep a checkpoint there: %s", folder,
                   strerror(errno));
  he_piece_result result = {0};
  he_status status = HE_OK;
  for (size_t piece = 0; status == HE_OK && piece < partition->piece_count; piece++) {
    status = path_of(path, folder, first_piece(partition) + piece, error);
    kept[piece] = status == HE_OK && access(path, F_OK) == 0;
    if (kept[piece])
      status = he_checkpoint_load(&result, folder, partition, piece, error);
  }
  he_piece_result_clear(&result);
  return status;
}

he_status he_checkpoint_save(const char *folder, const he_partition *partition, uint64_t piece,
                             const he_piece_result *result, he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, folder, first_piece(partition) + piece, error));
  he_output output;
  he_status status = he_output_open(&output, path, HE_REPLACE, error);
  if (status == HE_OK)
    status = he_piece_file_write(&output, partition, piece, result, error);
  if (status == HE_OK)
    status = he_output_commit(&output, error);
  he_output_close(&output);
  return status;
}
