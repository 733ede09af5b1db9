#include "eval/slice_run.h"

#include <math.h>

#include "base/endian.h"
#include "base/memory.h"
#include "eval/slice_workers.h"

static double products_of(const he_slice_plan *plan, const he_slice_step *step) {
  if (step->form.gate != HE_SLICE_MULTIPLY)
    return 0;
  return step->form.count - (plan->uses[step->first_use].right == HE_SLICE_NONE);
}

static double hand_overs_of(const he_slice_step *step) {
  return step->form.gate == HE_SLICE_TOTAL ? step->form.argument : 0;
}

/* Sets `out` to a run of results, and points at the room for its bounds and for its bytes. */
static he_status begin_run(he_owned_bits *out, uint8_t **bounds, uint8_t **bytes,
                           const he_machine *machine, he_packing packing, size_t count) {
  const he_params *params = machine->params;
  he_buffer_reset(&out->stored);
  out->bits = (he_bits){.packed.packing = packing};
  if (count == 0)
    return HE_OK;
  const size_t size = machine->key ? params->engine->packed_bytes(params, packing, count) : 0;
  uint8_t *room = he_buffer_grow(&out->stored, 1 + count * sizeof(he_bound) + size);
  if (!room)
    return HE_FAIL_MEMORY(&machine->work->error);
  room[0] = (uint8_t)packing;
  *bounds = room + 1;
  *bytes = machine->key ? *bounds + count * sizeof(he_bound) : NULL;
  out->bits = (he_bits){{packing, count, *bytes}, *bounds};
  return HE_OK;
}

static he_status begin_outputs(he_slice_outputs *out, he_slice_ends *ends,
                               const he_machine *machine, const he_slice_plan *plan,
                               size_t kept_count) {
  uint8_t *kept = NULL, *totals = NULL;
  HE_TRY(begin_run(&out->kept, &kept, &ends->kept, machine, HE_PACKED_SLICES, kept_count));
  HE_TRY(
      begin_run(&out->totals, &totals, &ends->totals, machine, HE_PACKED_WHOLE, plan->total_bits));
  for (size_t s = 0; kept && s < plan->step_count; s++)
    if (plan->steps[s].form.gate == HE_SLICE_KEEP)
      he_store_u64(kept + plan->steps[s].place * sizeof(he_bound),
                   (he_bound)ceil(log2(plan->steps[s].noise) * HE_SLICE_BOUND_STEPS));
  /* A read-out takes no notice of these. */
  for (size_t i = 0; totals && i < plan->total_bits; i++)
    he_store_u64(totals + i * sizeof(he_bound), machine->params->slices.slot_bound);
  return HE_OK;
}

static double bytes_needed(const he_machine *machine, const he_slice_schedule *schedule,
                           size_t kept_count, bool multiplies) {
  const he_params *params = machine->params;
  const he_work *work = machine->work;
  const uint64_t outputs =
      kept_count * params->engine->packed_bytes(params, HE_PACKED_SLICES, 1) +
      schedule->plan->total_bits * params->engine->packed_bytes(params, HE_PACKED_WHOLE, 1);
  return machine->held_bytes + params->server->memory_bytes(params, work->threads, work->portable) +
         params->slice_server->memory_bytes(work->threads, multiplies) +
         he_slice_workers_bytes(schedule, params->slice_server) + (double)outputs;
}

static void add_cost(he_machine *machine, const he_slice_schedule *schedule, double bytes) {
  const he_slice_plan *plan = schedule->plan;
  for (size_t s = 0; s < plan->step_count; s++)
    he_cost_add_slice_work(machine->cost, plan->steps[s].part, schedule->steps[s].cost,
                           products_of(plan, &plan->steps[s]), hand_overs_of(&plan->steps[s]));
  he_cost_add_run(machine->cost, schedule->total_cost, schedule->longest_chain,
                  machine->work->threads, bytes);
}

static he_status run_schedule(he_machine *machine, he_slice_outputs *out,
                              he_slice_schedule *schedule, he_slice_ends *ends, size_t kept_count) {
  const he_slice_plan *plan = schedule->plan;
  double products = 0;
  for (size_t s = 0; s < plan->step_count; s++)
    products += products_of(plan, &plan->steps[s]);
  const double bytes = bytes_needed(machine, schedule, kept_count, products > 0);
  if (!machine->key) {
    add_cost(machine, schedule, bytes);
    return begin_outputs(out, ends, machine, plan, kept_count);
  }
  HE_TRY(he_machine_afford(machine, bytes));
  HE_TRY(begin_outputs(out, ends, machine, plan, kept_count));
  const double began = he_seconds();
  if (products > 0)
    HE_TRY(machine->params->slice_server->prepare_products(machine->key, machine->work));
  HE_TRY(he_slice_workers_run(machine, schedule, ends));
  double *figures = machine->counters->figures;
  figures[HE_EVAL_SECONDS] += he_seconds() - began;
  figures[HE_PRODUCTS] += products;
  figures[HE_HAND_OVERS] += (double)plan->total_bits;
  return HE_OK;
}

he_status he_machine_run_slices(he_machine *machine, he_slice_outputs *out,
                                const he_slice_circuit *circuit, const he_slice_input *inputs,
                                const uint8_t *const *masks) {
  he_error *error = &machine->work->error;
  he_slice_plan plan;
  he_slice_schedule schedule = {0};
  he_status status = he_slice_plan_make(&plan, circuit, inputs, machine->params, error);
  if (status == HE_OK)
    status = he_slice_schedule_init(&schedule, &plan, machine->params->slice_server,
                                    machine->work->threads, error);
  if (status == HE_OK)
    status = run_schedule(machine, out, &schedule,
                          &(he_slice_ends){.inputs = inputs, .masks = masks}, circuit->kept_count);
  he_free(schedule.steps);
  he_slice_plan_clear(&plan);
  return status;
}
