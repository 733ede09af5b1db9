#include "eval/slice_workers.h"

#include <math.h>
#include <pthread.h>

#include "base/memory.h"
#include "base/team.h"
#include "base/verify.h"

/* Rows are all of one size and are used again, latest first, so memory is never fragmented and is
 * often still in the cache. They come in slabs of two huge pages. */
enum { SLAB_BYTES = 4 << 20 };

typedef struct {
  he_machine *machine;
  const he_slice_ends *ends;
  size_t slab_rows;

  pthread_mutex_t lock; /* over all that follows */
  pthread_cond_t changed;
  he_slice_schedule *schedule;
  he_slice_operand *operands; /* [use] */
  double **rows;              /* from each step's first_row */
  double **spare;
  uint8_t **slabs;
  size_t spare_count, slab_count;
  he_status status;
} team;

static size_t most_slabs(const he_slice_schedule *schedule, const he_slice_server *server) {
  const size_t each = SLAB_BYTES / server->row_bytes;
  return (schedule->budget + each - 1) / each;
}

double he_slice_workers_bytes(const he_slice_schedule *schedule, const he_slice_server *server) {
  const he_slice_plan *plan = schedule->plan;
  return (double)(most_slabs(schedule, server) * SLAB_BYTES +
                  schedule->all_rows * sizeof(double *) +
                  plan->use_count * (sizeof(he_slice_use) + sizeof(he_slice_operand)) +
                  plan->step_count * (sizeof(he_slice_step) + sizeof(he_slice_progress)));
}

static bool take_rows(team *t, const he_slice_progress *value) {
  const he_slice_server *server = t->machine->params->slice_server;
  for (size_t row = 0; row < value->rows; row++) {
    if (t->spare_count == 0) {
      HE_VERIFY(t->slab_count < most_slabs(t->schedule, server));
      uint8_t *slab = t->slabs[t->slab_count++] = he_alloc_aligned(1, SLAB_BYTES);
      if (!slab)
        return false;
      for (size_t i = t->slab_rows; i-- > 0;)
        t->spare[t->spare_count++] = (double *)(slab + i * server->row_bytes);
    }
    t->rows[value->first_row + row] = t->spare[--t->spare_count];
  }
  return true;
}

static void give_back(void *shared, const he_slice_progress *value) {
  team *t = shared;
  for (size_t row = value->rows; row-- > 0;)
    t->spare[t->spare_count++] = t->rows[value->first_row + row];
}

static he_slice_rows rows_of(const team *t, uint32_t step) {
  return step == HE_SLICE_NONE ? NULL : t->rows + t->schedule->steps[step].first_row;
}

static he_slice_call call_of(team *t, uint32_t index) {
  const he_params *params = t->machine->params;
  const he_slice_plan *plan = t->schedule->plan;
  const he_slice_step *step = &plan->steps[index];
  const he_slice_ends *ends = t->ends;
  for (size_t i = step->first_use; i < step->first_use + step->form.count; i++) {
    const he_slice_use *use = &plan->uses[i];
    t->operands[i] =
        (he_slice_operand){rows_of(t, use->left), rows_of(t, use->right),
                           use->mask == HE_SLICE_NONE ? NULL : ends->masks[use->mask], use->weight};
  }
  he_slice_call call = {step->form, t->operands + step->first_use, .out = rows_of(t, index)};
  if (step->form.gate == HE_SLICE_LOAD)
    call.run = &ends->inputs[step->place].bits->packed;
  else if (step->form.gate == HE_SLICE_LOAD_MASK)
    call.mask = ends->masks[step->place];
  else if (step->form.gate == HE_SLICE_KEEP)
    call.bytes =
        ends->kept + step->place * params->engine->packed_bytes(params, HE_PACKED_SLICES, 1);
  else if (step->form.gate == HE_SLICE_TOTAL)
    call.bytes =
        ends->totals + step->place * params->engine->packed_bytes(params, HE_PACKED_WHOLE, 1);
  return call;
}

/* Gives up the lock while the engine works. */
static he_status run_steps(team *t, const uint32_t *steps, size_t count) {
  he_machine *machine = t->machine;
  he_slice_call calls[HE_SLICE_MAX_BATCH];
  for (size_t c = 0; c < count; c++) {
    if (!take_rows(t, &t->schedule->steps[steps[c]]))
      return HE_ERR_MEMORY;
    calls[c] = call_of(t, steps[c]);
  }
  (void)pthread_mutex_unlock(&t->lock);
  void *scratch = he_machine_scratch(machine);
  const he_status status =
      scratch ? machine->params->slice_server->run(machine->key, scratch, calls, count)
              : HE_ERR_MEMORY;
  (void)pthread_mutex_lock(&t->lock);
  return status;
}

static void work(void *shared) {
  team *t = shared;
  he_slice_schedule *schedule = t->schedule;
  (void)pthread_mutex_lock(&t->lock);
  while (t->status == HE_OK && schedule->oldest < schedule->plan->step_count) {
    uint32_t steps[HE_SLICE_MAX_BATCH];
    const size_t count = he_slice_schedule_take(schedule, steps);
    if (count == 0) {
      (void)pthread_cond_wait(&t->changed, &t->lock);
      continue;
    }
    const he_status status = run_steps(t, steps, count);
    for (size_t c = 0; status == HE_OK && c < count; c++)
      he_slice_schedule_finish(schedule, steps[c], give_back, t);
    if (t->status == HE_OK)
      t->status = status != HE_OK
                      ? he_machine_fail(t->machine, status)
                      : he_work_progress(t->machine->work,
                                         fmin(1, 1 - schedule->left_cost / schedule->total_cost));
    (void)pthread_cond_broadcast(&t->changed);
  }
  (void)pthread_mutex_unlock(&t->lock);
}

he_status he_slice_workers_run(he_machine *machine, he_slice_schedule *schedule,
                               const he_slice_ends *ends) {
  const he_slice_server *server = machine->params->slice_server;
  const size_t slabs = most_slabs(schedule, server), slab_rows = SLAB_BYTES / server->row_bytes;
  team t = {.machine = machine,
            .ends = ends,
            .slab_rows = slab_rows,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .changed = PTHREAD_COND_INITIALIZER,
            .schedule = schedule,
            .operands = he_alloc(schedule->plan->use_count, sizeof *t.operands),
            .rows = he_alloc(schedule->all_rows, sizeof *t.rows),
            .spare = he_alloc(slabs * slab_rows, sizeof *t.spare),
            .slabs = he_alloc(slabs, sizeof *t.slabs)};
  t.status = t.operands && t.rows && t.spare && t.slabs &&
                     he_machine_reserve_scratch(machine, machine->work->threads)
                 ? he_work_progress(machine->work, 0)
                 : he_machine_fail(machine, HE_ERR_MEMORY);
  if (t.status == HE_OK)
    he_team_run(machine->work->threads, work, &t);
  for (size_t i = 0; t.slabs && i < t.slab_count; i++)
    he_free(t.slabs[i]);
  he_free(t.slabs);
  he_free(t.spare);
  he_free(t.rows);
  he_free(t.operands);
  (void)pthread_cond_destroy(&t.changed);
  (void)pthread_mutex_destroy(&t.lock);
  return t.status;
}
