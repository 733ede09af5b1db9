#include "api/execute.h"

#include "api/key.h"
#include "base/endian.h"
#include "base/memory.h"

static bool has_plan(const he_machine *machine, const he_function *function) {
  return function->fresh_plan && he_machine_suits_plan(machine, function->fresh_plan);
}

static bool are_fresh(const he_function *function, const he_int *const *inputs,
                      const he_params *params) {
  for (size_t i = 0; i < function->input_count; i++) {
    const he_int *x = inputs[i];
    if (x->state != HE_INT_ENCRYPTED ||
        x->bits.packed.packing != params->encrypted_by[HE_SECRET_KEY] ||
        he_bits_bound(&x->bits, 0) != he_params_secret_bound(params) ||
        x->type.nullable != function->bindings[i].type->nullable ||
        x->bits.packed.count != he_type_stored_bits(function->bindings[i].type))
      return false;
  }
  return true;
}

/* The circuit, its source and the inputs, which all stay in memory during a run. */
static double held_bytes(const he_function *function, const he_int *const *inputs,
                         const he_params *params) {
  double bytes = (double)he_circuit_bytes(function->lowered->circuit) +
                 (function->source ? he_source_bytes(function->source) : 0);
  for (size_t i = 0; i < function->input_count; i++) {
    const size_t bits = he_type_stored_bits(function->bindings[i].type);
    const uint64_t stored =
        inputs ? inputs[i]->stored.size
               : params->engine->packed_bytes(params, params->encrypted_by[HE_SECRET_KEY], bits);
    bytes += (double)(sizeof(he_int) + stored + bits * sizeof(he_stored_input));
  }
  return bytes;
}

static he_status run_bound(he_machine *machine, he_outputs *out, he_bound_circuit *bound,
                           const he_function *function, const he_int *const *inputs) {
  const he_lowered *lowered = function->lowered;
  uint8_t fresh_bound[sizeof(he_bound)];
  he_store_u64(fresh_bound, he_params_secret_bound(machine->params));
  const he_bits fresh = {{.packing = machine->params->encrypted_by[HE_SECRET_KEY]}, fresh_bound};
  for (size_t i = 0; i < function->input_count; i++) {
    he_word word;
    he_word_init(&word);
    if (!inputs)
      he_bound_circuit_load(bound, &word, function->bindings[i].type, &fresh, 0);
    else if (inputs[i]->state == HE_INT_PUBLIC)
      he_word_constant(&bound->builder, &word, inputs[i]->type.low);
    else
      he_bound_circuit_load(bound, &word, &inputs[i]->type, &inputs[i]->bits, 0);
    const he_type *declared = function->bindings[i].type;
    he_bound_circuit_pass_as(bound, &word, inputs ? &inputs[i]->type : declared, declared);
    he_word_clear(&word);
  }
  HE_TRY(he_circuit_status(bound->builder.circuit, &machine->work->error));
  if (inputs && has_plan(machine, function) && are_fresh(function, inputs, machine->params))
    return he_machine_run_plan(machine, out, function->fresh_plan, bound->inputs.items);

  if (function->fresh_plan)
    machine->held_bytes += he_plan_bytes(function->fresh_plan);
  he_word *results = he_words_new(lowered->result_count);
  if (!results)
    return HE_FAIL_MEMORY(&machine->work->error);
  he_bound_circuit_apply(bound, results, lowered);
  for (size_t i = 0; i < lowered->result_count; i++)
    he_word_output(&bound->builder, &results[i], he_type_stored_bits(&lowered->results[i].type));
  he_words_free(results, lowered->result_count);
  return he_bound_circuit_run(bound, machine, out);
}

he_status he_execute_on(he_machine *machine, he_outputs *out, const he_function *function,
                        const he_int *const *inputs) {
  machine->held_bytes = held_bytes(function, inputs, machine->params);
  if (!inputs && has_plan(machine, function))
    return he_machine_run_plan(machine, out, function->fresh_plan, NULL);
  he_bound_circuit bound;
  *out = (he_outputs){0};
  he_status status = he_bound_circuit_init(&bound, machine->params, &machine->work->error);
  if (status == HE_OK)
    status = run_bound(machine, out, &bound, function, inputs);
  he_bound_circuit_clear(&bound);
  return status;
}

/* Shows the evaluator's observer each bit as a u1. */
typedef struct {
  he_evaluator *ev;
  uint64_t denoises;
  he_int bit;
  he_status status;
} watcher;

const char *he_gate_name(he_gate gate, unsigned output) {
  static const char *const names[HE_GATE_KINDS] = {
      [HE_GATE_INPUT] = "input",      [HE_GATE_CONSTANT] = "constant",
      [HE_GATE_NOT] = "not",          [HE_GATE_XOR] = "xor",
      [HE_GATE_MERGE] = "xor",        [HE_GATE_AND] = "and",
      [HE_GATE_HALF_ADDER] = "sum",   [HE_GATE_FULL_ADDER] = "sum",
      [HE_GATE_DENOISE] = "denoise",  [HE_GATE_ROTATE] = "denoise",
      [HE_GATE_READ_OUT] = "denoise", [HE_GATE_FLIPPED_ADDER] = "sum"};
  return output ? "carry" : names[gate];
}

static void watch(void *context, const he_step *step, unsigned output, const he_bits *bit) {
  watcher *w = context;
  he_evaluator *ev = w->ev;
  w->denoises += output == 0 ? ev->params.gate_denoises[step->gate] : 0;
  he_buffer stored = {0};
  he_bits_write(&stored, bit, &ev->params);
  he_error ignored;
  if (he_int_set_encrypted(&w->bit, &ev->key->fingerprint, &ev->params, &w->bit.type, &stored,
                           &ignored) == HE_OK)
    ev->observer(ev->observer_context, he_gate_name(step->gate, output), w->denoises, &w->bit);
  else
    w->status = HE_ERR_MEMORY;
}

static he_status run_watched(he_evaluator *ev, he_outputs *out, const he_function *function,
                             const he_int *const *inputs) {
  watcher w = {.ev = ev};
  he_int_init(&w.bit);
  he_type_set_bits(&w.bit.type, 1, false);
  ev->machine.watch = watch;
  ev->machine.watch_context = &w;
  const he_status status = he_execute_on(&ev->machine, out, function, inputs);
  ev->machine.watch = NULL;
  ev->machine.watch_context = NULL;
  he_int_clear(&w.bit);
  return status == HE_OK && w.status != HE_OK ? HE_FAIL_MEMORY(&ev->work.error) : status;
}

static he_status deliver(he_evaluator *ev, he_int *const *outputs, const he_lowered *lowered,
                         const he_outputs *bits) {
  const size_t count = lowered->result_count;
  he_int *made = he_alloc(count, sizeof *made);
  if (!made)
    return HE_FAIL_MEMORY(&ev->work.error);
  he_status status = HE_OK;
  size_t begun = 0;
  for (size_t first = 0; status == HE_OK && begun < count; begun++) {
    const he_type *type = &lowered->results[begun].type;
    he_buffer stored = {0};
    const he_bits slice = he_outputs_slice(bits, &ev->params, first, he_type_stored_bits(type));
    he_bits_write(&stored, &slice, &ev->params);
    first += he_type_stored_bits(type);
    he_int_init(&made[begun]);
    status = he_int_set_encrypted(&made[begun], &ev->key->fingerprint, &ev->params, type, &stored,
                                  &ev->work.error);
  }
  for (size_t i = 0; i < begun; i++) {
    if (status == HE_OK)
      he_int_swap(outputs[i], &made[i]);
    he_int_clear(&made[i]);
  }
  he_free(made);
  return status;
}

he_status he_execute(he_evaluator *ev, he_int *const *outputs, const he_function *function,
                     const he_int *const *inputs) {
  HE_TRY(he_evaluator_ready(ev));
  for (size_t i = 0; i < function->input_count; i++)
    if (inputs[i]->state == HE_INT_ENCRYPTED)
      HE_TRY(he_key_check_owns(ev->key, he_int_keyed(inputs[i], "an operand"), &ev->work.error));
  he_outputs bits;
  he_status status = ev->observer ? run_watched(ev, &bits, function, inputs)
                                  : he_execute_on(&ev->machine, &bits, function, inputs);
  if (status == HE_OK)
    status = deliver(ev, outputs, function->lowered, &bits);
  he_outputs_clear(&bits);
  return status;
}
