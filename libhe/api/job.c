#include <inttypes.h>
#include <string.h>

#include "api/evaluator.h"
#include "api/program.h"
#include "base/memory.h"
#include "job/checkpoint.h"
#include "job/estimate.h"
#include "job/pass.h"
#include "job/piece.h"
#include "job/results.h"
#include "job/row_facts.h"
#include "job/sliced_rows.h"
#include "job/slicing.h"
#include "job/tally_choice.h"

typedef enum { NOT_STARTED, STARTED, ENDED } stage;

struct he_job {
  he_bound_program program;
  he_partition partition;
  he_pass pass; /* the one that it is in */
  he_piece_rows rows;
  he_piece_result result; /* of the piece in hand */

  stage stage;
  he_writer writer;
  he_results results;
  /* With a checkpoint, pieces wait there and are collected at the end, so that a job which resumes
   * repeats nothing. Without one, each is collected as it comes. */
  char *checkpoint;
  bool *done; /* [piece], in this pass */
  size_t collected;
};

static void stop(he_job *job) {
  he_results_clear(&job->results);
  he_writer_close(&job->writer);
  he_free(job->checkpoint);
  job->checkpoint = NULL;
}

void he_job_free(he_job *job) {
  if (!job)
    return;
  stop(job);
  he_pass_clear(&job->pass);
  he_bound_program_clear(&job->program);
  he_free(job->partition.spans);
  he_piece_rows_clear(&job->rows);
  he_piece_result_clear(&job->result);
  he_free(job->done);
  he_free(job);
}

static he_status set_up(he_job *job, const he_program *program, const he_table *const *tables,
                        size_t count, unsigned decimals, he_job_choices choices, he_error *error) {
  HE_TRY(he_bound_program_init(&job->program, &program->source, tables, count, decimals, choices,
                               error));
  HE_TRY(he_row_facts_check_texts(&job->program, error));
  HE_TRY(he_slicing_make(&job->program, error));
  HE_TRY(he_tally_choice_make(&job->program, error));
  HE_TRY(he_partition_init(&job->partition, &job->program, error));
  HE_TRY(he_pass_begin(&job->pass, &job->partition, 0, NULL, false, error));
  job->done = he_alloc(job->partition.piece_count, sizeof *job->done);
  return job->done ? HE_OK : HE_FAIL_MEMORY(error);
}

he_status he_job_new(he_evaluator *ev, he_job **out, const he_program *program,
                     const he_table *const *tables, size_t count, unsigned decimals) {
  return he_job_new_by(ev, out, program, tables, count, decimals, NULL, 0, 0);
}

he_status he_job_new_by(he_evaluator *ev, he_job **out, const he_program *program,
                        const he_table *const *tables, size_t count, unsigned decimals,
                        const char *const *by, size_t by_count, unsigned flags) {
  HE_ENTER(ev, out && program && tables && (by || !by_count));
  const he_job_choices choices = {by, by_count, flags};
  he_error *error = &ev->work.error;
  for (size_t i = 0; i < count; i++)
    HE_ENTER(ev, tables[i]);
  for (size_t i = 0; i < by_count; i++)
    HE_ENTER(ev, by[i]);
  if (flags & ~(unsigned)(HE_OVERALL | HE_JOIN))
    return HE_FAIL(error, HE_ERR_ARGUMENT, "unknown flags %#x", flags);
  if (count == 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "a job needs at least one table");
  HE_TRY(he_places_check(decimals, error));
  he_job *job = he_alloc(1, sizeof *job);
  const he_status status =
      job ? set_up(job, program, tables, count, decimals, choices, error) : HE_FAIL_MEMORY(error);
  if (status == HE_OK)
    *out = job;
  else
    he_job_free(job);
  return status;
}

static he_status check_stage(const he_job *job, stage wanted, he_error *error) {
  static const char *const phrases[] = {"is not started: call he_job_start", "is already started",
                                        "has finished or failed"};
  if (job->stage != wanted)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the job %s", phrases[job->stage]);
  return HE_OK;
}

he_status he_job_set_places(he_evaluator *ev, he_job *job, size_t output, unsigned places) {
  HE_ENTER(ev, job);
  HE_TRY(check_stage(job, NOT_STARTED, &ev->work.error));
  HE_TRY(he_places_check(places, &ev->work.error));
  if (output >= he_source_outputs(job->program.source))
    return HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT, "the program has no output %zu", output);
  job->program.output_places[output] = (int)places;
  return HE_OK;
}

he_status he_job_cost(he_evaluator *ev, he_cost **out, const he_job *job) {
  HE_ENTER(ev, out && job);
  return he_job_estimate(out, &job->partition, &ev->work);
}

static he_status check_tables(he_evaluator *ev, const he_table *const *tables, size_t count,
                              const char *path) {
  for (size_t i = 0; i < count; i++)
    HE_TRY(he_evaluator_check_input(ev, tables[i], path));
  return HE_OK;
}

static void note_held_memory(he_evaluator *ev, const he_job *job) {
  ev->machine.held_bytes =
      he_bound_program_bytes(&job->pass.program) + job->results.groups.held.now;
}

static he_status ready(he_evaluator *ev, const he_job *job, const char *path) {
  HE_TRY(he_evaluator_ready(ev));
  note_held_memory(ev, job);
  ev->machine.fits_threads = !job->program.inputs.uses_columns;
  const he_pool *pool = &job->program.inputs.pool;
  HE_TRY(check_tables(ev, pool->stacked, pool->stacked_count, path));
  HE_TRY(check_tables(ev, pool->joined, pool->joined_count, path));
  return check_tables(ev, pool->singles, pool->single_count, path);
}

static he_status start(he_job *job, const char *path, const char *checkpoint, he_error *error) {
  if (job->pass.program.pass > 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "a job that has entered a later pass cannot be started");
  HE_TRY(he_writer_open(&job->writer, path, error));
  HE_TRY(he_results_init(&job->results, &job->pass.program, &job->writer, error));
  if (!checkpoint)
    return HE_OK;
  HE_TRY(he_path_absolute(&job->checkpoint, checkpoint, error));
  return he_checkpoint_open(job->done, checkpoint, &job->pass.partition, error);
}

he_status he_job_start(he_evaluator *ev, he_job *job, const char *path, const char *checkpoint) {
  HE_ENTER(ev, job);
  HE_TRY(check_stage(job, NOT_STARTED, &ev->work.error));
  HE_TRY(ready(ev, job, path));
  const he_status status = start(job, path, checkpoint, &ev->work.error);
  if (status == HE_OK) {
    job->stage = STARTED;
  } else {
    stop(job);
    memset(job->done, 0, job->partition.piece_count * sizeof *job->done);
  }
  return status;
}

uint64_t he_job_chunks(const he_job *job) {
  return job ? job->partition.piece_count : 0;
}

bool he_job_has_chunk(const he_job *job, uint64_t chunk) {
  return chunk < he_job_chunks(job) && job->done[chunk];
}

/* Into job->result. */
static he_status compute(he_evaluator *ev, he_job *job, size_t index) {
  const he_piece piece = he_partition_piece(&job->pass.partition, index);
  HE_TRY(he_piece_rows_prepare(&job->rows, &job->pass.program, piece, &ev->machine));
  return he_piece_compute(&job->result, &job->pass.program, &job->rows, &ev->machine);
}

/* Takes job->result. What is half collected cannot be undone, so a failure ends the job. */
static he_status collect(he_evaluator *ev, he_job *job) {
  const double width = ev->work.progress_width;
  ev->work.progress_width = 0;
  const he_status status = he_results_add(&job->results, &job->result, &ev->machine);
  ev->work.progress_width = width;
  note_held_memory(ev, job);
  job->collected++;
  if (status != HE_OK)
    job->stage = ENDED;
  return status;
}

static he_status keep(he_evaluator *ev, he_job *job, size_t index) {
  if (job->checkpoint)
    HE_TRY(he_checkpoint_save(job->checkpoint, &job->pass.partition, index, &job->result,
                              &ev->work.error));
  else
    HE_TRY(collect(ev, job));
  job->done[index] = true;
  return HE_OK;
}

he_status he_job_compute_chunk(he_evaluator *ev, void **bytes, size_t *size, he_job *job,
                               uint64_t chunk) {
  HE_ENTER(ev, bytes && size && job);
  he_error *error = &ev->work.error;
  if (job->stage == ENDED && job->program.whole.earlier_count > 0)
    return check_stage(job, STARTED, error);
  if (chunk >= job->partition.piece_count)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the job has no chunk %" PRIu64, chunk);
  HE_TRY(ready(ev, job, NULL));
  HE_TRY(compute(ev, job, chunk));
  he_output output = {0};
  const he_status status =
      he_piece_file_write(&output, &job->pass.partition, chunk, &job->result, error);
  if (status == HE_OK)
    he_output_take(&output, bytes, size);
  he_output_close(&output);
  return status;
}

he_status he_job_accept_chunk(he_evaluator *ev, he_job *job, const void *bytes, size_t size) {
  HE_ENTER(ev, job && bytes);
  he_error *error = &ev->work.error;
  HE_TRY(check_stage(job, STARTED, error));
  HE_TRY(ready(ev, job, NULL));
  const he_input input = he_input_of_memory(bytes, size);
  uint64_t chunk;
  const he_status status =
      he_piece_file_read(&job->result, &chunk, &job->pass.partition, &input, error);
  if (status != HE_OK) {
    he_error_prefix(error, "a chunk");
    return status;
  }
  if (job->done[chunk] || (!job->checkpoint && chunk != job->collected))
    return HE_FAIL(error, HE_ERR_ARGUMENT, "chunk %" PRIu64 " is out of order", chunk);
  return keep(ev, job, chunk);
}

/* The pass takes `share` of the call's progress. That goes by blocks, and finishing the folds
 * counts as a few more. */
static he_status compute_the_rest(he_evaluator *ev, he_job *job, double share) {
  const he_partition *partition = &job->partition;
  const double end = ev->work.progress_from + share;
  double blocks = job->program.folds ? 8 : 0;
  for (size_t i = 0; i < partition->piece_count; i++)
    blocks += job->done[i] ? 0 : he_partition_piece(partition, i).blocks;
  for (size_t i = 0; i < partition->piece_count; i++) {
    if (job->done[i])
      continue;
    ev->work.progress_width = share * he_partition_piece(partition, i).blocks / blocks;
    HE_TRY(compute(ev, job, i));
    ev->work.progress_from += ev->work.progress_width;
    HE_TRY(keep(ev, job, i));
  }
  ev->work.progress_width = HE_MAX(HE_MIN(end, 1) - ev->work.progress_from, 0);
  return HE_OK;
}

static he_status begin_next_pass(he_job *job, he_buffer *carried, he_error *error) {
  he_results_clear(&job->results);
  HE_TRY(he_pass_begin(&job->pass, &job->partition, job->pass.program.pass + 1, carried, false,
                       error));
  HE_TRY(he_results_init(&job->results, &job->pass.program, &job->writer, error));
  job->collected = 0;
  memset(job->done, 0, job->partition.piece_count * sizeof *job->done);
  if (job->checkpoint)
    HE_TRY(he_checkpoint_open(job->done, job->checkpoint, &job->pass.partition, error));
  job->stage = STARTED;
  return HE_OK;
}

/* After the last pass, the job has ended. */
static he_status finish_pass(he_evaluator *ev, he_job *job, double share) {
  he_error *error = &ev->work.error;
  HE_TRY(compute_the_rest(ev, job, share));
  job->stage = ENDED;
  while (job->collected < job->partition.piece_count) {
    HE_TRY(he_checkpoint_load(&job->result, job->checkpoint, &job->pass.partition, job->collected,
                              error));
    HE_TRY(collect(ev, job));
  }
  he_buffer carried = {0};
  he_status status = he_results_finish(&job->results, &carried, &ev->machine);
  if (status == HE_OK && !he_bound_program_is_last_pass(&job->pass.program))
    status = begin_next_pass(job, &carried, error);
  he_buffer_clear(&carried);
  return status;
}

he_status he_job_finish(he_evaluator *ev, he_table **out, he_job *job) {
  HE_ENTER(ev, job);
  HE_TRY(check_stage(job, STARTED, &ev->work.error));
  HE_TRY(ready(ev, job, NULL));
  /* Pass j of a median compares j bits. */
  const double first = (double)job->pass.program.pass, last = (double)he_job_passes(job);
  while (job->stage == STARTED)
    HE_TRY(finish_pass(
        ev, job, 2 * (double)(job->pass.program.pass + 1) / ((last - first) * (last + first + 1))));
  return he_writer_finish(&job->writer, out, &ev->work.error);
}

uint64_t he_job_passes(const he_job *job) {
  return job ? job->program.whole.earlier_count + 1 : 0;
}

he_status he_job_next_pass(he_evaluator *ev, void **bytes, size_t *size, he_job *job) {
  HE_ENTER(ev, bytes && size && job);
  he_error *error = &ev->work.error;
  HE_TRY(check_stage(job, STARTED, error));
  if (he_bound_program_is_last_pass(&job->pass.program))
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the job is in its last pass: call he_job_finish");
  HE_TRY(ready(ev, job, NULL));
  HE_TRY(finish_pass(ev, job, 1));
  he_output output = {0};
  const he_status status = he_carried_file_write(&output, &job->pass.partition, error);
  if (status == HE_OK)
    he_output_take(&output, bytes, size);
  he_output_close(&output);
  return status;
}

he_status he_job_enter_pass(he_evaluator *ev, he_job *job, const void *bytes, size_t size) {
  HE_ENTER(ev, job && bytes);
  he_error *error = &ev->work.error;
  HE_TRY(check_stage(job, NOT_STARTED, error));
  const he_input input = he_input_of_memory(bytes, size);
  he_buffer carried = {0};
  uint64_t pass;
  he_status status = he_carried_file_read(&carried, &pass, &job->partition, &input, error);
  if (status == HE_OK &&
      (status = he_pass_begin(&job->pass, &job->partition, pass, &carried, false, error)) != HE_OK)
    job->stage = ENDED;
  if (status != HE_OK)
    he_error_prefix(error, "the start of a pass");
  he_buffer_clear(&carried);
  return status;
}
