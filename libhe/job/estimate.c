#include "job/estimate.h"

#include <string.h>

#include "job/pass.h"
#include "job/piece.h"
#include "job/repeat.h"
#include "job/results.h"
#include "job/sliced_rows.h"

/* A piece that has been costed. Most are like the one before, which then serves again. */
typedef struct {
  he_buffer description;
  he_piece_result result;
  he_cost *cost;
} costed_piece;

typedef struct {
  he_pass pass;
  he_buffer carried;             /* into the next */
  const he_partition *partition; /* the pass's */
  he_machine machine;            /* adds to the whole cost */
  he_piece_rows rows;
  he_buffer description;
  costed_piece usual, last; /* the last piece of a chunk may be smaller than the others */
  he_results results;
} estimator;

static void clear_costed(costed_piece *piece) {
  he_buffer_clear(&piece->description);
  he_piece_result_clear(&piece->result);
  he_free(piece->cost);
  *piece = (costed_piece){0};
}

static he_status cost_piece(estimator *e, costed_piece *out, size_t index, uint32_t chunks) {
  he_error *error = &e->machine.work->error;
  const he_piece piece = he_partition_piece(e->partition, index);
  const he_bound_program *program = e->partition->program;
  const double passes_done =
      (double)program->pass + (double)index / (double)e->partition->piece_count;
  HE_TRY(
      he_work_progress(e->machine.work, passes_done / (double)(program->whole.earlier_count + 1)));
  e->machine.cost->repeats = chunks;
  const he_status status = he_piece_rows_prepare(&e->rows, program, piece, &e->machine);
  e->machine.cost->repeats = 1;
  HE_TRY(status);
  he_buffer_reset(&e->description);
  he_piece_rows_describe(&e->description, &e->rows, e->partition->program);
  HE_TRY(he_buffer_status(&e->description, error));
  if (out->cost && e->description.size == out->description.size &&
      memcmp(e->description.bytes, out->description.bytes, e->description.size) == 0)
    return HE_OK;

  clear_costed(out);
  *out = (costed_piece){e->description, .cost = he_cost_new(e->machine.cost->part_count - 1)};
  e->description = (he_buffer){0};
  if (!out->cost)
    return HE_FAIL_MEMORY(error);
  he_machine machine = e->machine;
  machine.cost = out->cost;
  return he_piece_compute(&out->result, e->partition->program, &e->rows, &machine);
}

/* Only a sketch repeats chunks, and it has no labels. */
static he_status repeat_shares(estimator *e, const he_chunk_span *span) {
  he_groups *groups = &e->results.groups;
  he_group *group;
  HE_TRY(he_groups_find(&group, groups, "", &e->machine.work->error));
  he_share *shares = he_alloc(span->pieces, sizeof *shares);
  he_status status = shares ? HE_OK : HE_FAIL_MEMORY(&e->machine.work->error);
  for (size_t r = 0; status == HE_OK && r < groups->program->rows.result_count; r++) {
    for (size_t i = 0; i < span->pieces; i++)
      shares[i] = (i + 1 < span->pieces ? &e->usual : &e->last)->result.groups->shares[r];
    const he_merger merger = he_groups_merger(groups, group, r, &e->machine);
    status = he_merge_tree_repeat(&merger, shares, span->pieces, span->chunks - 1);
  }
  he_free(shares);
  return status;
}

/* The first chunk of a span stands for them all. */
static he_status add_span(estimator *e, const he_chunk_span *span) {
  const uint64_t bytes_before = e->results.bytes;
  for (size_t i = 0; i < span->pieces; i++) {
    costed_piece *piece = i + 1 < span->pieces ? &e->usual : &e->last;
    HE_TRY(cost_piece(e, piece, span->first_piece + i, span->chunks));
    he_cost_add_cost(e->machine.cost, piece->cost, span->chunks);
    HE_TRY(he_results_add(&e->results, &piece->result, &e->machine));
  }
  e->results.bytes += (span->chunks - 1) * (e->results.bytes - bytes_before);
  return span->chunks > 1 && e->partition->program->folds ? repeat_shares(e, span) : HE_OK;
}

static he_status add_pass(estimator *e, const he_partition *whole, size_t index) {
  he_work *work = e->machine.work;
  he_results_clear(&e->results);
  clear_costed(&e->usual);
  clear_costed(&e->last);
  HE_TRY(he_pass_begin(&e->pass, whole, index, index ? &e->carried : NULL, true, &work->error));
  e->partition = &e->pass.partition;
  HE_TRY(he_results_init(&e->results, &e->pass.program, NULL, &work->error));
  for (size_t i = 0; i < whole->span_count; i++)
    HE_TRY(add_span(e, &whole->spans[i]));
  const double from = work->progress_from, width = work->progress_width;
  HE_TRY(he_results_finish(&e->results, &e->carried, &e->machine));
  work->progress_from = from;
  work->progress_width = width;
  return HE_OK;
}

static he_status estimate(estimator *e, const he_partition *whole) {
  const he_bound_program *program = whole->program;
  he_cost *cost = e->machine.cost;
  double held = 0;
  he_cost_note_widths(cost, &program->whole);
  for (size_t pass = 0; pass <= program->whole.earlier_count; pass++) {
    HE_TRY(add_pass(e, whole, pass));
    held = HE_MAX(held, he_bound_program_bytes(&e->pass.program) + e->results.groups.held.most);
  }
  double *figures = cost->parts[0].counters.figures;
  figures[HE_MEMORY_BYTES] += held;
  figures[HE_OUTPUT_BYTES] = (double)e->results.bytes;
  figures[HE_BITS] = (double)he_type_bits(&e->results.schema.columns[0].type);
  return HE_OK;
}

he_status he_job_count_gates(he_cost **out, const he_partition *partition, he_work *work) {
  he_cost *cost = he_source_new_cost(partition->program->source);
  estimator e = {.machine = {partition->program->params, .cost = cost, .work = work},
                 .rows.bounds_only = true};
  e.machine.fits_threads = !partition->program->inputs.uses_columns;
  const he_status status = cost ? estimate(&e, partition) : HE_FAIL_MEMORY(&work->error);
  if (status == HE_OK)
    *out = cost;
  else
    he_free(cost);
  he_results_clear(&e.results);
  he_pass_clear(&e.pass);
  he_buffer_clear(&e.carried);
  he_buffer_clear(&e.description);
  clear_costed(&e.usual);
  clear_costed(&e.last);
  he_piece_rows_clear(&e.rows);
  return status;
}

he_status he_job_estimate(he_cost **out, const he_partition *partition, he_work *work) {
  he_cost *cost;
  HE_TRY(he_job_count_gates(&cost, partition, work));
  const he_status status = he_cost_finish(cost, partition->program->params, work);
  if (status == HE_OK)
    *out = cost;
  else
    he_free(cost);
  return status;
}
