#include "eval/run.h"

#include "base/endian.h"
#include "base/memory.h"
#include "engine/slice_server.h"
#include "eval/fastest.h"
#include "eval/workers.h"

void he_machine_release(he_machine *machine) {
  for (size_t i = 0; i < machine->scratch_count; i++)
    if (machine->scratch[i])
      machine->params->server->scratch_free(machine->scratch[i]);
  he_free(machine->scratch);
  machine->scratch = NULL;
  machine->scratch_count = 0;
}

static size_t whole_bytes(const he_params *params) {
  return params->engine->packed_bytes(params, HE_PACKED_WHOLE, 1);
}

/* The schedule's tables and the workers' pointers, for each step. */
enum { BOOKKEEPING_BYTES = 53 };

static bool reads_slot(const he_step *step, const he_stored_input *inputs) {
  return step->gate == HE_GATE_INPUT && inputs && he_stored_input_is_slot(&inputs[step->argument]);
}

static double count_hand_overs(const he_plan *plan, const he_stored_input *inputs) {
  size_t count = 0;
  for (size_t s = 0; s < plan->step_count; s++)
    count += reads_slot(&plan->steps[s], inputs);
  return (double)count;
}

static double bytes_needed(const he_machine *machine, const he_schedule *schedule,
                           bool hands_over) {
  const he_params *params = machine->params;
  const he_plan *plan = schedule->plan;
  /* The outputs are held as bits, packed, and then copied to where they are stored. */
  return machine->held_bytes +
         (hands_over ? params->slice_server->memory_bytes(machine->work->threads, false) : 0) +
         params->server->memory_bytes(params, machine->work->threads, machine->work->portable) +
         (double)(schedule->peak_bits + 2 * plan->output_count) * (double)params->bit_bytes +
         he_plan_bytes(plan) + (double)plan->step_count * BOOKKEEPING_BYTES;
}

static void add_cost(he_machine *machine, const he_schedule *schedule,
                     const he_stored_input *inputs) {
  const he_plan *plan = schedule->plan;
  const unsigned threads = machine->work->threads;
  const double each = machine->params->slices.hand_over_cost,
               count = count_hand_overs(plan, inputs);
  he_cost_add(machine->cost, schedule, threads, bytes_needed(machine, schedule, count > 0));
  for (size_t s = 0; count > 0 && s < plan->step_count; s++)
    if (reads_slot(&plan->steps[s], inputs))
      he_cost_add_slice_work(machine->cost, plan->steps[s].part, each, 0, 1);
  he_cost_add_run(machine->cost, count * each, 0, threads, 0);
}

static he_status run_for_real(he_machine *machine, he_outputs *out, he_schedule *schedule,
                              const he_stored_input *inputs) {
  he_error *error = &machine->work->error;
  const double hand_overs = count_hand_overs(schedule->plan, inputs);
  HE_TRY(he_machine_afford(machine, bytes_needed(machine, schedule, hand_overs > 0)));
  out->packed = he_alloc(schedule->plan->output_count, whole_bytes(machine->params));
  if (!out->packed)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_workers_run(machine, out->packed, schedule, inputs));
  he_counters_add_plan(machine->counters, schedule->plan, machine->params);
  machine->counters->figures[HE_HAND_OVERS] += hand_overs;
  return HE_OK;
}

he_status he_machine_run_plan(he_machine *machine, he_outputs *out, const he_plan *plan,
                              const he_stored_input *inputs) {
  he_error *error = &machine->work->error;
  *out = (he_outputs){.bounds = he_alloc(plan->output_count, sizeof(he_bound))};
  if (!out->bounds)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < plan->output_count; i++)
    he_store_u64(out->bounds + i * sizeof(he_bound), plan->bounds[plan->outputs[i]]);

  he_schedule schedule;
  he_status status = he_schedule_init(&schedule, plan, machine->params, machine->watch, error);
  if (status == HE_OK && machine->key)
    status = run_for_real(machine, out, &schedule, inputs);
  else if (status == HE_OK)
    add_cost(machine, &schedule, inputs);
  he_schedule_clear(&schedule);
  return status;
}

static unsigned planned_threads(const he_machine *machine) {
  const bool fits = machine->fits_threads && !machine->watch;
  return he_threads_to_plan_for(machine->params, fits ? machine->work->threads : 1);
}

he_status he_machine_plan(const he_machine *machine, he_plan *out, const he_circuit *circuit,
                          const he_bound *input_bounds) {
  return he_plan_make_fastest(out, circuit, machine->params, input_bounds, machine->work->threshold,
                              planned_threads(machine), &machine->work->error);
}

bool he_machine_suits_plan(const he_machine *machine, const he_plan *plan) {
  const he_threshold threshold = machine->work->threshold;
  return plan->threshold.bits == threshold.bits && plan->threshold.is_plain == threshold.is_plain &&
         plan->threads == planned_threads(machine);
}

he_status he_machine_run(he_machine *machine, he_outputs *out, const he_circuit *circuit,
                         const he_stored_input *inputs) {
  he_plan plan = {0};
  *out = (he_outputs){0};
  HE_TRY(he_circuit_status(circuit, &machine->work->error));
  he_bound *bounds = he_stored_input_bounds(inputs, circuit, machine->params);
  he_status status = bounds ? he_machine_plan(machine, &plan, circuit, bounds)
                            : HE_FAIL_MEMORY(&machine->work->error);
  he_free(bounds);
  if (status == HE_OK)
    status = he_machine_run_plan(machine, out, &plan, inputs);
  he_plan_clear(&plan);
  return status;
}

static he_status add_tallies(he_machine *machine, uint8_t *packed, void *bit,
                             const he_tally *tallies, size_t count) {
  const he_params *params = machine->params;
  const double began = he_seconds();
  for (size_t i = 0; i < count; i++) {
    if (params->server->tally(bit, &tallies[i]) != HE_OK)
      return HE_FAIL(&machine->work->error, HE_ERR_SYSTEM, "OpenSSL could not expand a seed");
    params->server->pack(machine->key, packed + i * whole_bytes(params), bit);
  }
  machine->counters->figures[HE_EVAL_SECONDS] += he_seconds() - began;
  return HE_OK;
}

he_status he_machine_tally(he_machine *machine, he_owned_bits *out, const he_tally *tallies,
                           size_t count) {
  const he_params *params = machine->params;
  he_error *error = &machine->work->error;
  he_outputs sums = {machine->key ? he_alloc(count, whole_bytes(params)) : NULL,
                     he_alloc(count, sizeof(he_bound))};
  void *bit = he_alloc_aligned(1, params->bit_bytes);
  he_status status =
      bit && sums.bounds && (sums.packed || !machine->key) ? HE_OK : HE_FAIL_MEMORY(error);
  if (status == HE_OK && machine->key)
    status = add_tallies(machine, sums.packed, bit, tallies, count);
  for (size_t i = 0; !machine->key && i < count; i++)
    he_cost_add_terms(machine->cost, tallies[i].count, params);
  if (status == HE_OK) {
    const he_bits bits = he_outputs_slice(&sums, params, 0, count);
    status = he_bits_copy(out, &bits, params, error);
  }
  he_free(bit);
  he_outputs_clear(&sums);
  return status;
}

he_bits he_outputs_slice(const he_outputs *outputs, const he_params *params, size_t first,
                         size_t count) {
  const he_bits all = {{HE_PACKED_WHOLE, first + count, outputs->packed}, outputs->bounds};
  return he_bits_part(&all, params, first, count);
}

void he_outputs_clear(he_outputs *outputs) {
  he_free(outputs->packed);
  he_free(outputs->bounds);
  *outputs = (he_outputs){0};
}
