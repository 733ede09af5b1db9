#include "eval/slice_schedule.h"

#include <math.h>

#include "base/memory.h"

/* How far threads may look ahead: in steps, and in bytes beyond what a run in order needs. */
enum { WINDOW = 512, BYTES_FOR_A_THREAD = 32000000, MOST_BYTES_AHEAD = 200000000 };

/* Two for each operand of a step; either may be HE_SLICE_NONE. */
static uint32_t value_read(const he_slice_plan *plan, size_t step, size_t index) {
  const he_slice_use *use = &plan->uses[plan->steps[step].first_use + index / 2];
  return index % 2 ? use->right : use->left;
}

static size_t values_read(const he_slice_plan *plan, size_t step) {
  return 2 * (size_t)plan->steps[step].form.count;
}

/* Backwards, a value comes alive at its last read. Gives the most rows alive in a run in order. */
static size_t follow_reads(he_slice_schedule *s) {
  size_t alive = 0, peak = 0;
  for (size_t step = s->plan->step_count; step-- > 0;) {
    he_slice_progress *at = &s->steps[step];
    at->chain += at->cost;
    s->longest_chain = fmax(s->longest_chain, at->chain);
    for (size_t i = 0; i < values_read(s->plan, step); i++) {
      const uint32_t value = value_read(s->plan, step, i);
      if (value == HE_SLICE_NONE)
        continue;
      alive += s->steps[value].reads++ == 0 ? s->steps[value].rows : 0;
      s->steps[value].chain = fmax(s->steps[value].chain, at->chain);
    }
    peak = HE_MAX(peak, alive);
    alive -= at->rows;
  }
  return peak;
}

he_status he_slice_schedule_init(he_slice_schedule *out, const he_slice_plan *plan,
                                 const he_slice_server *server, unsigned threads, he_error *error) {
  *out = (he_slice_schedule){.plan = plan,
                             .steps = he_alloc(plan->step_count, sizeof *out->steps),
                             .in_order = threads == 1};
  if (!out->steps)
    return HE_FAIL_MEMORY(error);
  for (size_t step = 0; step < plan->step_count; step++) {
    const he_slice_form *form = &plan->steps[step].form;
    out->steps[step] = (he_slice_progress){
        .cost = server->cost(form), .first_row = out->all_rows, .rows = server->rows(form)};
    out->all_rows += out->steps[step].rows;
    out->total_cost += out->steps[step].cost;
  }
  out->left_cost = out->total_cost;
  const size_t ahead = HE_MIN((threads - 1) * (size_t)BYTES_FOR_A_THREAD, MOST_BYTES_AHEAD);
  const size_t budget = follow_reads(out) + ahead / server->row_bytes;
  out->budget = HE_MIN(budget, out->all_rows);
  return HE_OK;
}

static bool is_ready(he_slice_schedule *s, size_t step) {
  he_slice_progress *at = &s->steps[step];
  for (; at->operands < values_read(s->plan, step); at->operands++) {
    const uint32_t value = value_read(s->plan, step, at->operands);
    if (value != HE_SLICE_NONE && !s->steps[value].finished)
      return false;
  }
  return !at->taken;
}

static void admit(he_slice_schedule *s) {
  while (s->admitted < HE_MIN(s->plan->step_count, s->oldest + WINDOW) &&
         s->held + s->steps[s->admitted].rows <= s->budget)
    s->held += s->steps[s->admitted++].rows;
}

/* Sums that are next to each other in a plan most often share their operands. */
static bool is_batched(const he_slice_form *a, const he_slice_form *b) {
  return a->gate == HE_SLICE_COMBINE && b->gate == HE_SLICE_COMBINE && a->level == b->level &&
         a->count > 2 && b->count > 2;
}

size_t he_slice_schedule_take(he_slice_schedule *schedule, uint32_t steps[HE_SLICE_MAX_BATCH]) {
  admit(schedule);
  size_t count = 0;
  for (size_t step = schedule->oldest; step < schedule->admitted; step++)
    if ((count == 0 ||
         (!schedule->in_order && schedule->steps[step].chain > schedule->steps[steps[0]].chain)) &&
        is_ready(schedule, step)) {
      steps[0] = (uint32_t)step;
      count = 1;
    }
  if (count == 0)
    return 0;
  schedule->steps[steps[0]].taken = true;
  const he_slice_step *planned = schedule->plan->steps;
  for (size_t step = schedule->oldest; step < schedule->admitted && count < HE_SLICE_MAX_BATCH;
       step++)
    if (is_batched(&planned[steps[0]].form, &planned[step].form) && is_ready(schedule, step)) {
      schedule->steps[step].taken = true;
      steps[count++] = (uint32_t)step;
    }
  return count;
}

void he_slice_schedule_finish(he_slice_schedule *schedule, uint32_t step,
                              he_slice_release_fn *release, void *context) {
  schedule->steps[step].finished = true;
  schedule->left_cost -= schedule->steps[step].cost;
  for (size_t i = 0; i < values_read(schedule->plan, step); i++) {
    const uint32_t value = value_read(schedule->plan, step, i);
    if (value != HE_SLICE_NONE && --schedule->steps[value].reads == 0) {
      schedule->held -= schedule->steps[value].rows;
      release(context, &schedule->steps[value]);
    }
  }
  while (schedule->oldest < schedule->admitted && schedule->steps[schedule->oldest].finished)
    schedule->oldest++;
}
