#include "eval/schedule.h"

#include <math.h>

#include "base/memory.h"
#include "engine/server.h"

/* How far past the needs of a run in order the threads may look for work. */
enum { LOOKAHEAD_BYTES = 192 << 20, LOOKAHEAD_LEAST_BITS = 64, LOOKAHEAD_MOST_BITS = 1 << 14 };

static double cost_of(const he_schedule *schedule, uint32_t step) {
  return schedule->params->gate_cost[schedule->plan->steps[step].gate];
}

static bool goes_first(const he_schedule *schedule, uint32_t a, uint32_t b) {
  return schedule->chain[a] != schedule->chain[b] ? schedule->chain[a] > schedule->chain[b] : a < b;
}

static void push_ready(he_schedule *schedule, uint32_t step) {
  const he_gate gate = schedule->plan->steps[step].gate;
  he_step_heap *heap = &schedule->ready[schedule->params->gate_denoises[gate] != 0];
  size_t at = heap->count++;
  for (; at > 0 && goes_first(schedule, step, heap->steps[(at - 1) / 2]); at = (at - 1) / 2)
    heap->steps[at] = heap->steps[(at - 1) / 2];
  heap->steps[at] = step;
  schedule->ready_cost += cost_of(schedule, step);
}

static uint32_t pop_ready(he_schedule *schedule, he_step_heap *heap) {
  const uint32_t first = heap->steps[0], last = heap->steps[--heap->count];
  size_t at = 0;
  for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
    if (child + 1 < heap->count && goes_first(schedule, heap->steps[child + 1], heap->steps[child]))
      child++;
    if (!goes_first(schedule, heap->steps[child], last))
      break;
    heap->steps[at] = heap->steps[child];
  }
  heap->steps[at] = last;
  schedule->ready_cost -= cost_of(schedule, first);
  return first;
}

static void admit(he_schedule *schedule) {
  while (schedule->admitted < schedule->plan->step_count &&
         (schedule->held < schedule->budget || schedule->admitted == schedule->finished)) {
    const uint32_t step = (uint32_t)schedule->admitted++;
    schedule->held += 2;
    if (schedule->waiting[step] == 0)
      push_ready(schedule, step);
  }
}

static void count_uses(he_schedule *schedule) {
  const he_plan *plan = schedule->plan;
  for (size_t s = 0; s < plan->step_count; s++)
    for (unsigned i = 0; i < he_gate_inputs(plan->steps[s].gate); i++)
      schedule->uses[plan->steps[s].in[i]]++;
  for (size_t i = 0; i < plan->output_count; i++)
    schedule->uses[plan->outputs[i]]++;
}

static size_t find_dead(he_schedule *schedule, he_value dead[HE_MOST_DEAD_VALUES], uint32_t index) {
  const he_step *step = &schedule->plan->steps[index];
  size_t count = 0;
  for (unsigned i = 0; i < he_gate_inputs(step->gate); i++)
    if (--schedule->uses[step->in[i]] == 0)
      dead[count++] = step->in[i];
  for (unsigned i = 0; i < he_gate_outputs(step->gate); i++)
    if (schedule->uses[2 * index + i] == 0)
      dead[count++] = 2 * index + i;
  return count;
}

/* Uses up the counts of uses. */
static size_t peak_in_order(he_schedule *schedule) {
  const he_plan *plan = schedule->plan;
  size_t alive = 0, peak = 0;
  for (uint32_t s = 0; s < plan->step_count; s++) {
    he_value dead[HE_MOST_DEAD_VALUES];
    alive += he_gate_outputs(plan->steps[s].gate);
    peak = HE_MAX(peak, alive);
    alive -= find_dead(schedule, dead, s);
  }
  for (size_t i = 0; i < plan->output_count; i++)
    schedule->uses[plan->outputs[i]] = 0;
  return peak;
}

static void link_readers(he_schedule *schedule) {
  const he_plan *plan = schedule->plan;
  for (size_t s = 0; s < plan->step_count; s++) {
    schedule->waiting[s] = (uint8_t)he_gate_inputs(plan->steps[s].gate);
    for (unsigned i = 0; i < schedule->waiting[s]; i++)
      schedule->first_reader[plan->steps[s].in[i] / 2]++;
  }
  for (size_t s = 0; s < plan->step_count; s++)
    schedule->first_reader[s + 1] += schedule->first_reader[s];
  for (uint32_t s = (uint32_t)plan->step_count; s-- > 0;) {
    schedule->chain[s] += (float)cost_of(schedule, s);
    schedule->total_cost += cost_of(schedule, s);
    schedule->longest_chain = HE_MAX(schedule->longest_chain, schedule->chain[s]);
    for (unsigned i = 0; i < schedule->waiting[s]; i++) {
      const uint32_t maker = plan->steps[s].in[i] / 2;
      schedule->readers[--schedule->first_reader[maker]] = s;
      schedule->chain[maker] = HE_MAX(schedule->chain[maker], schedule->chain[s]);
    }
  }
  schedule->left_cost = schedule->total_cost;
}

/* An eighth of a small memory, or else the least that keeps threads busy. */
static size_t lookahead_bits(size_t steps, size_t bit_bytes) {
  size_t bytes = LOOKAHEAD_BYTES;
  if (2 * steps * bit_bytes > HE_SMALL_JOB_BYTES) {
    const uint64_t share = he_memory_bytes() / 8;
    bytes = HE_MIN(bytes, share);
  }
  return HE_MAX(HE_MIN(bytes / bit_bytes, LOOKAHEAD_MOST_BITS), LOOKAHEAD_LEAST_BITS);
}

he_status he_schedule_init(he_schedule *out, const he_plan *plan, const he_params *params,
                           bool in_order, he_error *error) {
  he_plan_verify(plan, params);
  const size_t steps = plan->step_count;
  *out = (he_schedule){.plan = plan, .params = params};
  out->uses = he_alloc(2 * steps, sizeof *out->uses);
  out->first_reader = he_alloc(steps + 1, sizeof *out->first_reader);
  out->readers = he_alloc(3 * steps, sizeof *out->readers);
  out->waiting = he_alloc(steps, sizeof *out->waiting);
  out->chain = he_alloc(steps, sizeof *out->chain);
  out->ready[0].steps = he_alloc(steps, sizeof(uint32_t));
  out->ready[1].steps = he_alloc(steps, sizeof(uint32_t));
  if (!out->uses || !out->first_reader || !out->readers || !out->waiting || !out->chain ||
      !out->ready[0].steps || !out->ready[1].steps)
    return HE_FAIL_MEMORY(error);

  count_uses(out);
  out->peak_bits = peak_in_order(out);
  count_uses(out);
  link_readers(out);
  if (!in_order) {
    out->budget = out->peak_bits + lookahead_bits(steps, params->bit_bytes);
    out->peak_bits = HE_MIN(out->budget + 2, 2 * steps);
  }
  admit(out);
  return HE_OK;
}

void he_schedule_clear(he_schedule *schedule) {
  he_free(schedule->uses);
  he_free(schedule->first_reader);
  he_free(schedule->readers);
  he_free(schedule->waiting);
  he_free(schedule->chain);
  he_free(schedule->ready[0].steps);
  he_free(schedule->ready[1].steps);
}

/* Counts the steps from heap position `at` down whose chain is over `least`, up to `enough`. */
static size_t count_urgent(const he_schedule *schedule, size_t at, double least, size_t enough) {
  const he_step_heap *heap = &schedule->ready[1];
  if (enough == 0 || at >= heap->count || schedule->chain[heap->steps[at]] <= least)
    return 0;
  const size_t left = count_urgent(schedule, 2 * at + 1, least, enough - 1);
  return 1 + left + count_urgent(schedule, 2 * at + 2, least, enough - 1 - left);
}

/* A batch is quicker for each of its gates, but holds up the longest chain. So it is as large as
 * that chain can afford without outlasting the work that is left; or it is this thread's share of
 * the gates that are just as urgent, since those hold up as much wherever they wait. */
static size_t batch_wanted(const he_schedule *schedule, unsigned threads) {
  const size_t most = HE_MIN(schedule->params->batch, HE_MAX_BATCH);
  const uint32_t first = schedule->ready[1].steps[0];
  const double slack = schedule->left_cost / ((double)threads * schedule->chain[first]);
  if (most == 1 || threads == 1 || slack >= (double)most)
    return most;
  const size_t urgent = count_urgent(
      schedule, 0, schedule->chain[first] - cost_of(schedule, first) / 2, most * threads);
  const size_t share = HE_MIN(urgent, (urgent + schedule->denoising + threads - 1) / threads);
  const size_t wanted = HE_MAX(share, (size_t)lround(slack));
  return HE_MAX(1, HE_MIN(wanted, most));
}

size_t he_schedule_take(he_schedule *schedule, uint32_t *steps, unsigned threads, unsigned idle) {
  he_step_heap *plain = &schedule->ready[0], *denoising = &schedule->ready[1];
  const size_t wanted = denoising->count ? batch_wanted(schedule, threads) : 1;
  if (plain->count &&
      (denoising->count < wanted || goes_first(schedule, plain->steps[0], denoising->steps[0]))) {
    steps[0] = pop_ready(schedule, plain);
    return 1;
  }
  const size_t share = (denoising->count + idle) / (idle + 1), count = HE_MIN(wanted, share);
  for (size_t i = 0; i < count; i++)
    steps[i] = pop_ready(schedule, denoising);
  schedule->denoising += count;
  return count;
}

size_t he_schedule_finish(he_schedule *schedule, he_value dead[HE_MOST_DEAD_VALUES],
                          uint32_t step) {
  const size_t count = find_dead(schedule, dead, step);
  schedule->held -= 2 - he_gate_outputs(schedule->plan->steps[step].gate) + count;
  schedule->finished++;
  schedule->denoising -= schedule->params->gate_denoises[schedule->plan->steps[step].gate];
  schedule->left_cost -= cost_of(schedule, step);
  for (uint32_t r = schedule->first_reader[step]; r < schedule->first_reader[step + 1]; r++) {
    const uint32_t reader = schedule->readers[r];
    if (--schedule->waiting[reader] == 0 && reader < schedule->admitted)
      push_ready(schedule, reader);
  }
  admit(schedule);
  return count;
}
