#include "program/bound_circuit.h"

#include "base/memory.h"

he_status he_bound_circuit_init(he_bound_circuit *out, const he_params *params, he_error *error) {
  *out = (he_bound_circuit){.builder = {he_circuit_new(), params}};
  return out->builder.circuit ? HE_OK : HE_FAIL_MEMORY(error);
}

void he_bound_circuit_clear(he_bound_circuit *bound) {
  he_circuit_free(bound->builder.circuit);
  he_free(bound->inputs);
  he_free(bound->arguments);
  *bound = (he_bound_circuit){0};
}

static void add_input(he_bound_circuit *bound, he_stored_input input) {
  if (he_reserve(&bound->inputs, &bound->input_capacity, bound->input_count + 1, sizeof input))
    bound->inputs[bound->input_count++] = input;
  else
    he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
}

void he_bound_circuit_load(he_bound_circuit *bound, he_word *out, const he_type *type,
                           const he_bits *bits, size_t first) {
  he_word_input(&bound->builder, out, type);
  for (size_t i = 0, count = he_type_bits(type); i < count; i++)
    add_input(bound, (he_stored_input){.bits = bits, .index = first + i});
}

he_wire he_bound_circuit_mask(he_bound_circuit *bound, const uint8_t *on, size_t slots) {
  size_t count = 0;
  for (size_t i = 0; i < slots; i++)
    count += on[i];
  if (count == 0 || count == slots)
    return count ? HE_ONE : HE_ZERO;
  add_input(bound, (he_stored_input){.mask = on});
  return he_circuit_input(bound->builder.circuit);
}

static bool reserve_arguments(he_bound_circuit *bound, size_t more) {
  if (he_reserve(&bound->arguments, &bound->argument_capacity, bound->argument_count + more,
                 sizeof(he_wire)))
    return true;
  he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
  return false;
}

void he_bound_circuit_pass(he_bound_circuit *bound, const he_word *word, size_t bits) {
  if (reserve_arguments(bound, bits))
    for (size_t i = 0; i < bits; i++)
      bound->arguments[bound->argument_count++] = he_word_bit(word, i);
}

void he_bound_circuit_apply(he_bound_circuit *bound, he_word *results, const he_lowered *lowered) {
  he_error ignored;
  if (reserve_arguments(bound, he_circuit_outputs(lowered->circuit)) &&
      he_circuit_status(bound->builder.circuit, &ignored) == HE_OK) {
    he_wire *outputs = bound->arguments + bound->argument_count;
    he_circuit_append(bound->builder.circuit, outputs, lowered->circuit, bound->arguments);
    for (size_t i = 0; i < lowered->result_count; i++) {
      he_word_of_wires(&bound->builder, &results[i], &lowered->results[i].type, outputs);
      outputs += he_type_bits(&lowered->results[i].type);
    }
  }
  bound->argument_count = 0;
}

he_status he_bound_circuit_run(he_bound_circuit *bound, he_machine *machine, he_outputs *out) {
  const double held = machine->held_bytes;
  machine->held_bytes += (double)(he_circuit_bytes(bound->builder.circuit) +
                                  bound->input_count * sizeof(he_stored_input));
  const he_status status = he_machine_run(machine, out, bound->builder.circuit, bound->inputs);
  machine->held_bytes = held;
  return status;
}

he_status he_bound_circuit_compute(he_bound_circuit *bound, he_machine *machine, he_owned_bits *out,
                                   const he_word *word) {
  const size_t count = he_type_bits(&word->type);
  he_outputs outputs;
  he_word_output(&bound->builder, word, count);
  he_status status = he_bound_circuit_run(bound, machine, &outputs);
  if (status == HE_OK) {
    const he_bits bits = he_outputs_slice(&outputs, machine->params, 0, count);
    status = he_bits_copy(out, &bits, machine->params, &machine->work->error);
  }
  he_outputs_clear(&outputs);
  return status;
}
