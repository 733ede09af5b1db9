#include "job/row_prices.h"

#include <math.h>

typedef struct {
  double gates, reads; /* the second is for packed rows alone */
} circuit_price;

static he_status price_circuit(circuit_price *out, const he_circuit *circuit,
                               const he_params *params, he_error *error) {
  he_plan plan = {0};
  HE_TRY(he_plan_make(&plan, circuit, params, NULL, error));
  for (size_t s = 0; s < plan.step_count; s++) {
    out->gates += params->gate_cost[plan.steps[s].gate];
    out->reads += plan.steps[s].gate == HE_GATE_INPUT ? params->slices.hand_over_cost : 0;
  }
  he_plan_clear(&plan);
  return HE_OK;
}

static he_status add_pass(he_row_prices *out, const he_bound_program *program, size_t pass,
                          he_error *error) {
  const he_params *params = program->params;
  const he_lowered *lowered = he_lowered_pass(&program->whole, pass);
  circuit_price whole = {0}, rest = {0};
  HE_TRY(price_circuit(&whole, lowered->circuit, params, error));
  out->row = whole.gates;
  if (!program->cuts)
    return HE_OK;
  const he_cut *cut = &program->cuts[pass];
  if (cut->rest)
    HE_TRY(price_circuit(&rest, cut->rest, params, error));
  out->rest = rest.gates;
  out->saved_per_row += whole.gates + whole.reads - rest.gates - rest.reads;
  out->block += cut->seconds;
  out->has_rest = out->has_rest || cut->rest;
  const double adder = params->gate_cost[HE_GATE_FULL_ADDER];
  for (size_t r = 0; r < lowered->result_count; r++) {
    out->has_totals = out->has_totals || he_cut_gives(cut, &lowered->results[r], r);
    if (!cut->sums[r].totalled)
      continue;
    out->saved_per_row += (double)he_type_bits(&lowered->results[r].type) * adder;
    out->total_bit +=
        (double)cut->sums[r].totalled->count * (2 * adder + params->slices.hand_over_cost);
  }
  return HE_OK;
}

he_status he_row_prices_find(he_row_prices *out, const he_bound_program *program, he_error *error) {
  const size_t last = program->whole.earlier_count;
  *out = (he_row_prices){0};
  for (size_t pass = program->cuts ? 0 : last; pass <= last; pass++)
    HE_TRY(add_pass(out, program, pass, error));
  return HE_OK;
}

/* Results that are slices are also far smaller, so they are worth a little time. */
bool he_slices_pay(const he_bound_program *program, const he_row_prices *prices, uint32_t rows) {
  const double blocks = he_blocks_for(rows, program->params->slices.slots);
  return program->counts_values ||
         (!program->folds && !prices->has_rest && rows > HE_CHUNK_MAX_BLOCKS) ||
         blocks * prices->block + prices->total_bit * log2(rows + 1.0) <
             rows * prices->saved_per_row;
}
