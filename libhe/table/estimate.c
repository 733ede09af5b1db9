#include "table/estimate.h"

#include <string.h>

#include "base/memory.h"
#include "table/collector.h"
#include "table/piece.h"

/* Most pieces are like the one before, whose cost and hollow result then serve again. */
typedef struct {
  const he_task *task;
  he_work *work;
  he_chunk_cache cache;
  he_buffer description, last_description, last_partial;
  he_buffer partials[HE_CHUNK_MAX_BLOCKS]; /* [piece of a chunk] */
  he_cost *total, *last_cost;
  he_collector collector;
} estimator;

static he_machine dry_machine(const estimator *e, he_cost *cost) {
  return (he_machine){.params = e->task->params, .cost = cost, .work = e->work};
}

static he_status cost_piece(estimator *e, size_t index) {
  he_error *error = &e->work->error;
  const he_piece piece = he_task_piece(e->task, index);
  HE_TRY(he_work_progress(e->work, (double)index / (double)e->task->piece_count));
  HE_TRY(he_piece_read(&e->cache, &piece, error));
  e->description.size = 0;
  he_piece_describe(&e->description, &piece, &e->cache.chunk);
  HE_TRY(he_buffer_status(&e->description, error));
  if (e->last_cost && e->description.size == e->last_description.size &&
      memcmp(e->description.bytes, e->last_description.bytes, e->description.size) == 0)
    return HE_OK;

  const he_buffer spare = e->last_description;
  e->last_description = e->description;
  e->description = spare;
  e->last_partial.size = 0;
  he_free(e->last_cost);
  e->last_cost = he_cost_new(e->total->part_count - 1);
  if (!e->last_cost)
    return HE_FAIL_MEMORY(error);
  he_machine machine = dry_machine(e, e->last_cost);
  return he_piece_compute(&e->last_partial, e->task, &piece, &e->cache.chunk, &machine);
}

static he_status add_chunk(estimator *e, const he_stretch *stretch, he_machine *machine) {
  for (size_t i = 0; i < stretch->pieces; i++) {
    HE_TRY(cost_piece(e, stretch->first_piece + i));
    he_cost_add_cost(e->total, e->last_cost, 1);
    HE_TRY(he_collector_add(&e->collector, &e->last_partial, machine));
  }
  return HE_OK;
}

/* The first chunk stands for them all. */
static he_status add_like_chunks(estimator *e, const he_stretch *stretch, he_machine *machine) {
  for (size_t i = 0; i < stretch->pieces; i++) {
    HE_TRY(cost_piece(e, stretch->first_piece + i));
    he_cost_add_cost(e->total, e->last_cost, stretch->chunks);
    he_buffer_reset(&e->partials[i]);
    he_buffer_put(&e->partials[i], e->last_partial.bytes, e->last_partial.size);
    HE_TRY(he_buffer_status(&e->partials[i], &e->work->error));
  }
  return he_collector_repeat(&e->collector, e->partials, stretch->pieces, stretch->chunks, machine);
}

static he_status estimate(estimator *e, const int *places) {
  const he_task *task = e->task;
  he_machine machine = dry_machine(e, e->total);
  HE_TRY(he_collector_init(&e->collector, task, places, NULL, &e->work->error));
  he_cost_note_widths(e->total, &task->rows);
  for (size_t i = 0; i < task->stretch_count; i++) {
    const he_stretch *stretch = &task->stretches[i];
    HE_TRY((stretch->chunks == 1 ? add_chunk : add_like_chunks)(e, stretch, &machine));
  }
  HE_TRY(he_collector_finish(&e->collector, &machine));
  double *figures = e->total->parts[0].tally.figures;
  figures[HE_MEMORY_BYTES] += he_task_bytes(task) + e->collector.totals.held.most;
  figures[HE_OUTPUT_BYTES] = (double)e->collector.bytes;
  figures[HE_BITS] = (double)e->collector.schema.columns[0].bits;
  return he_cost_finish(e->total, machine.params, e->work);
}

he_status he_task_estimate(he_cost **out, const he_task *task, const int *places, he_work *work) {
  estimator e = {.task = task, .work = work, .total = he_recipe_new_cost(task->recipe)};
  const he_status status = e.total ? estimate(&e, places) : HE_FAIL_MEMORY(&work->error);
  if (status == HE_OK)
    *out = e.total;
  else
    he_free(e.total);
  he_free(e.last_cost);
  he_collector_clear(&e.collector);
  he_buffer_clear(&e.description);
  he_buffer_clear(&e.last_description);
  he_buffer_clear(&e.last_partial);
  for (size_t i = 0; i < HE_COUNT_OF(e.partials); i++)
    he_buffer_clear(&e.partials[i]);
  he_chunk_clear(&e.cache.chunk);
  return status;
}
