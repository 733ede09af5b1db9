#include "eval/cost.h"

#include <omp.h>
#include <string.h>

#include "base/memory.h"
#include "engine/server.h"
#include "engine/slice_server.h"

/* Timing the gates would take longer than a run this short. */
static const double WORTH_TIMING_SECONDS = 0.1;
/* Scheduling one step, whatever its gate. */
static const double STEP_SECONDS = 0.15e-6;

static void count_gates(he_counters *counters, const double gates[HE_GATE_KINDS],
                        const he_params *params) {
  for (he_gate gate = 0; gate < HE_GATE_KINDS; gate++)
    counters->figures[HE_DENOISES] += gates[gate] * params->gate_denoises[gate];
  counters->figures[HE_FULL_ADDERS] +=
      gates[HE_GATE_FULL_ADDER] + gates[HE_GATE_HALF_ADDER] + gates[HE_GATE_FLIPPED_ADDER];
  counters->figures[HE_AND_GATES] += gates[HE_GATE_AND];
  counters->figures[HE_XOR_GATES] += gates[HE_GATE_XOR] + gates[HE_GATE_MERGE];
}

static void reach_depth(he_counters *counters, double depth) {
  counters->figures[HE_DEPTH] = HE_MAX(counters->figures[HE_DEPTH], depth);
}

void he_counters_add_plan(he_counters *counters, const he_plan *plan, const he_params *params) {
  double gates[HE_GATE_KINDS] = {0};
  for (size_t s = 0; s < plan->step_count; s++)
    gates[plan->steps[s].gate]++;
  count_gates(counters, gates, params);
  reach_depth(counters, plan->depth);
}

he_cost *he_cost_new(size_t operators) {
  he_cost *cost = he_alloc(1, sizeof *cost + (operators + 1) * sizeof(he_cost_part));
  if (!cost)
    return NULL;
  cost->repeats = 1;
  cost->part_count = operators + 1;
  return cost;
}

static void need_memory(he_cost *cost, double bytes) {
  double *most = &cost->parts[0].counters.figures[HE_MEMORY_BYTES];
  *most = HE_MAX(*most, bytes);
}

void he_cost_add(he_cost *cost, const he_schedule *schedule, unsigned threads,
                 double memory_bytes) {
  const he_plan *plan = schedule->plan;
  const double times = (double)cost->repeats;
  for (size_t s = 0; s < plan->step_count; s++) {
    const he_step *step = &plan->steps[s];
    cost->parts[0].gates[step->gate] += times;
    if (step->part > 0 && step->part < cost->part_count)
      cost->parts[step->part].gates[step->gate] += times;
  }
  reach_depth(&cost->parts[0].counters, plan->depth);
  he_cost_add_run(cost, schedule->total_cost, schedule->longest_chain, threads, memory_bytes);
}

void he_cost_add_run(he_cost *cost, double total_cost, double longest_chain, unsigned threads,
                     double memory_bytes) {
  /* With a thread to a gate no schedule beats either of these, and by Graham's bound ours is within
   * their sum. */
  const double shared = total_cost / HE_MIN(threads, (unsigned)omp_get_num_procs());
  cost->elapsed += (double)cost->repeats * HE_MAX(shared, longest_chain);
  need_memory(cost, memory_bytes);
}

static void add_slice_work(he_cost_part *part, double times, double slice_cost, double products,
                           double hand_overs) {
  part->slice_cost += times * slice_cost;
  part->counters.figures[HE_PRODUCTS] += times * products;
  part->counters.figures[HE_HAND_OVERS] += times * hand_overs;
}

void he_cost_add_slice_work(he_cost *cost, uint32_t part, double slice_cost, double products,
                            double hand_overs) {
  add_slice_work(&cost->parts[0], (double)cost->repeats, slice_cost, products, hand_overs);
  if (part > 0 && part < cost->part_count)
    add_slice_work(&cost->parts[part], (double)cost->repeats, slice_cost, products, hand_overs);
}

void he_cost_add_terms(he_cost *cost, size_t count, const he_params *params) {
  const double terms = (double)cost->repeats * (double)count;
  cost->parts[0].gates[HE_GATE_INPUT] += terms;
  cost->elapsed += terms * params->gate_cost[HE_GATE_INPUT];
}

void he_cost_add_cost(he_cost *cost, const he_cost *other, uint64_t times) {
  for (size_t p = 0; p < cost->part_count; p++) {
    const he_cost_part *part = &other->parts[p];
    for (he_gate gate = 0; gate < HE_GATE_KINDS; gate++)
      cost->parts[p].gates[gate] += (double)times * part->gates[gate];
    add_slice_work(&cost->parts[p], (double)times, part->slice_cost,
                   part->counters.figures[HE_PRODUCTS], part->counters.figures[HE_HAND_OVERS]);
  }
  cost->elapsed += (double)times * other->elapsed;
  need_memory(cost, other->parts[0].counters.figures[HE_MEMORY_BYTES]);
  reach_depth(&cost->parts[0].counters, other->parts[0].counters.figures[HE_DEPTH]);
}

double he_cost_denoises(const he_cost *cost, const he_params *params) {
  he_counters counters = {0};
  count_gates(&counters, cost->parts[0].gates, params);
  return counters.figures[HE_DENOISES];
}

he_status he_cost_finish(he_cost *cost, const he_params *params, he_work *work) {
  double seconds[HE_GATE_KINDS], total = 0;
  memcpy(seconds, params->gate_cost, sizeof seconds);
  for (he_gate gate = 0; gate < HE_GATE_KINDS; gate++)
    total += cost->parts[0].gates[gate] * seconds[gate];
  if (total > WORTH_TIMING_SECONDS)
    HE_TRY(params->server->time_gates(params, seconds, work));
  double slice_unit = 1;
  if (cost->parts[0].slice_cost > WORTH_TIMING_SECONDS)
    HE_TRY(params->slice_server->time_unit(&slice_unit, work));
  total += cost->parts[0].slice_cost;
  const double share = total > 0 ? cost->elapsed / total : 1;

  for (size_t p = 0; p < cost->part_count; p++) {
    he_cost_part *part = &cost->parts[p];
    count_gates(&part->counters, part->gates, params);
    part->counters.figures[HE_EVAL_SECONDS] += part->slice_cost * slice_unit * share;
    for (he_gate gate = 0; gate < HE_GATE_KINDS; gate++) {
      const double spent = part->gates[gate] * seconds[gate] * share;
      part->counters.figures[HE_EVAL_SECONDS] += spent + part->gates[gate] * STEP_SECONDS;
      part->counters.figures[HE_DENOISE_SECONDS] += params->gate_denoises[gate] ? spent : 0;
    }
  }
  return HE_OK;
}
