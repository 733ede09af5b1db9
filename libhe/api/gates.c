/* The two operations that the language has no words for. */
#include "api/execute.h"
#include "base/memory.h"

/* Runs a circuit whose results all have one type, and frees it. */
static he_status run_circuit(he_evaluator *ev, he_int *const *outputs, size_t output_count,
                             he_circuit *circuit, const he_type *type, const he_int *const *inputs,
                             size_t input_count) {
  he_result results[2] = {{.type = *type}, {.type = *type}};
  const he_binding bindings[3] = {{.type = type}, {.type = type}, {.type = type}};
  const he_lowered lowered = {.circuit = circuit, .results = results, .result_count = output_count};
  he_status status = he_circuit_status(circuit, &ev->work.error);
  if (status == HE_OK)
    status = he_execute(ev, outputs, &(he_function){&lowered, bindings, input_count, NULL, NULL},
                        inputs);
  he_circuit_free(circuit);
  return status;
}

he_status he_denoise(he_evaluator *ev, he_int *out, const he_int *x) {
  HE_ENTER(ev, out);
  HE_TRY(he_int_check(x, &ev->work.error));
  if (x->state == HE_INT_PUBLIC)
    return he_copy(ev, out, x);
  he_circuit *circuit = he_circuit_new();
  if (!circuit)
    return HE_FAIL_MEMORY(&ev->work.error);
  for (size_t i = 0; i < x->bits.packed.count; i++)
    he_circuit_output(circuit, he_circuit_denoise(circuit, he_circuit_input(circuit)));
  return run_circuit(ev, &out, 1, circuit, &x->type, &x, 1);
}

static he_status add_bits(he_evaluator *ev, he_int *const outputs[2], const he_type *bit,
                          const he_int *const inputs[3]) {
  for (size_t i = 0; i < 3; i++) {
    HE_TRY(he_int_check(inputs[i], &ev->work.error));
    if (inputs[i]->type.nullable)
      return HE_FAIL(&ev->work.error, HE_ERR_RANGE, "a full adder takes no bit that may be NA");
    if (!he_type_covers(bit, &inputs[i]->type) || inputs[i]->type.places)
      return HE_FAIL(&ev->work.error, HE_ERR_RANGE, "a full adder takes u1, and was given %.100s",
                     inputs[i]->type_text);
  }
  he_circuit *circuit = he_circuit_new();
  if (!circuit)
    return HE_FAIL_MEMORY(&ev->work.error);
  he_wire wires[3], sum, carry;
  for (size_t i = 0; i < 3; i++)
    wires[i] = he_circuit_input(circuit);
  he_circuit_adder(circuit, &sum, &carry, wires[0], wires[1], wires[2]);
  he_circuit_output(circuit, sum);
  he_circuit_output(circuit, carry);
  return run_circuit(ev, outputs, 2, circuit, bit, inputs, 3);
}

he_status he_full_adder(he_evaluator *ev, he_int *sum, he_int *carry, const he_int *a,
                        const he_int *b, const he_int *c) {
  HE_ENTER(ev, sum && carry);
  he_type bit;
  he_type_init(&bit);
  he_type_set_bits(&bit, 1, false);
  const he_status status =
      add_bits(ev, (he_int *[]){sum, carry}, &bit, (const he_int *[]){a, b, c});
  he_type_clear(&bit);
  return status;
}
