#include "eval/inputs.h"

#include "base/memory.h"

void he_input_list_clear(he_input_list *list) {
  for (size_t i = 0; i < list->count; i++)
    he_free(list->items[i].tally);
  he_free(list->items);
  *list = (he_input_list){0};
}

void he_input_list_add(he_input_list *list, he_circuit *circuit, he_stored_input input) {
  if (he_reserve(&list->items, &list->capacity, list->count + 1, sizeof input)) {
    list->items[list->count++] = input;
    list->term_count += input.tally ? input.tally->count : 0;
  } else {
    he_free(input.tally);
    he_circuit_fail(circuit, HE_ERR_MEMORY);
  }
}

he_tally *he_tally_new(he_packing packing, size_t count) {
  he_tally *tally = he_alloc(1, sizeof *tally + count * sizeof(he_tally_term));
  if (tally)
    *tally = (he_tally){.packing = packing, .terms = (he_tally_term *)(tally + 1), .count = count};
  return tally;
}

/* Only a tally of one bit is read by gates that care for its bound. */
he_bound he_stored_input_bound(const he_stored_input *input, const he_params *params) {
  if (input->tally)
    return params->fresh[input->tally->packing];
  if (he_stored_input_is_slot(input))
    return params->slices.slot_bound;
  return input->bits ? he_bits_bound(input->bits, input->index) : params->fresh[HE_PACKED_WHOLE];
}

he_bound *he_stored_input_bounds(const he_stored_input *inputs, const he_circuit *circuit,
                                 const he_params *params) {
  const size_t count = he_circuit_inputs(circuit);
  he_bound *bounds = he_alloc(count, sizeof *bounds);
  for (size_t i = 0; bounds && i < count; i++)
    bounds[i] = he_stored_input_bound(&inputs[i], params);
  return bounds;
}

he_status he_plan_for_inputs(he_plan *out, const he_circuit *circuit, const he_stored_input *inputs,
                             const he_params *params, he_error *error) {
  HE_TRY(he_circuit_status(circuit, error));
  he_bound *bounds = he_stored_input_bounds(inputs, circuit, params);
  if (!bounds)
    return HE_FAIL_MEMORY(error);
  const he_status status = he_plan_make(out, circuit, params, bounds, error);
  he_free(bounds);
  return status;
}
