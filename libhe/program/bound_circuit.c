#include "program/bound_circuit.h"

#include "base/verify.h"

he_status he_bound_circuit_init(he_bound_circuit *out, const he_params *params, he_error *error) {
  *out = (he_bound_circuit){
      .builder = {.circuit = he_circuit_new(), .params = params, .inputs = &out->inputs}};
  return out->builder.circuit ? HE_OK : HE_FAIL_MEMORY(error);
}

void he_bound_circuit_clear(he_bound_circuit *bound) {
  he_circuit_free(bound->builder.circuit);
  he_input_list_clear(&bound->inputs);
  he_free(bound->fresh_runs.slots);
  he_free(bound->arguments);
  *bound = (he_bound_circuit){0};
}

typedef struct {
  const he_bound_circuit *bound;
  uint64_t id;
} run_query;

static bool has_id(const void *wanted, uint32_t input) {
  const run_query *query = wanted;
  return he_bits_id(query->bound->inputs.items[input].bits, query->bound->builder.params) ==
         query->id;
}

/* A tally needs independent noise, so a value that is loaded again is left to the adders. */
static bool may_join_tallies(he_bound_circuit *bound, const he_bits *bits, size_t first) {
  const uint64_t id = he_bits_id(bits, bound->builder.params);
  if (bound->without_tallies || !bound->builder.params->tally[bits->packed.packing].bits ||
      he_circuit_failed(bound->builder.circuit))
    return false;
  if (!id)
    return true;
  const uint32_t hash = he_index_hash(0, &id, sizeof id);
  const uint32_t seen = he_index_find(&bound->fresh_runs, hash, has_id, &(run_query){bound, id});
  if (seen != HE_ABSENT)
    return bound->inputs.items[seen].bits == bits && bound->inputs.items[seen].index < first;
  if (!he_index_add(&bound->fresh_runs, hash, (uint32_t)bound->inputs.count))
    he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
  return true;
}

/* `type` may be the word's own. */
static void set_stored_type(he_word *word, const he_type *type) {
  if (type->nullable)
    he_type_set_bits(&word->type, he_type_stored_bits(type), false);
  else
    he_type_copy(&word->type, type);
}

void he_bound_circuit_load(he_bound_circuit *bound, he_word *out, const he_type *type,
                           const he_bits *bits, size_t first) {
  he_stored_input input = {.bits = bits,
                           .index = (uint32_t)first,
                           .fresh_bits = may_join_tallies(bound, bits, first),
                           .packing = (uint8_t)bits->packed.packing};
  set_stored_type(out, type);
  he_word_input(&bound->builder, out, &out->type);
  for (size_t left = he_type_bits(&out->type); left > 0; left--, input.index++)
    he_input_list_add(&bound->inputs, bound->builder.circuit, input);
}

he_wire he_bound_circuit_load_tally(he_bound_circuit *bound, const he_bits *bits, size_t index,
                                    he_packing packing, uint32_t fresh_bits) {
  const he_tally_limits *limits = &bound->builder.params->tally[packing];
  HE_VERIFY(fresh_bits > 0 && fresh_bits >> limits->bits == 0 && fresh_bits <= UINT16_MAX);
  he_stored_input input = {.tally = fresh_bits == 1 ? he_tally_new(packing, 1) : NULL,
                           .bits = bits,
                           .index = (uint32_t)index,
                           .fresh_bits = (uint16_t)fresh_bits,
                           .packing = (uint8_t)packing};
  if (input.tally)
    input.tally->terms[0] = (he_tally_term){&bits->packed, input.index, limits->bit_weight};
  else if (fresh_bits == 1)
    he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
  he_input_list_add(&bound->inputs, bound->builder.circuit, input);
  return he_circuit_input(bound->builder.circuit);
}

he_wire he_bound_circuit_mask(he_bound_circuit *bound, const uint8_t *on, size_t slots) {
  size_t count = 0;
  for (size_t i = 0; i < slots; i++)
    count += on[i];
  if (count == 0 || count == slots)
    return count ? HE_ONE : HE_ZERO;
  return he_bound_circuit_public(bound, on);
}

he_wire he_bound_circuit_public(he_bound_circuit *bound, const uint8_t *on) {
  he_input_list_add(&bound->inputs, bound->builder.circuit, (he_stored_input){.mask = on});
  return he_circuit_input(bound->builder.circuit);
}

static bool reserve_arguments(he_bound_circuit *bound, size_t more) {
  if (he_reserve(&bound->arguments, &bound->argument_capacity, bound->argument_count + more,
                 sizeof(he_wire)))
    return true;
  he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
  return false;
}

void he_bound_circuit_pass_wire(he_bound_circuit *bound, he_wire wire) {
  if (reserve_arguments(bound, 1))
    bound->arguments[bound->argument_count++] = wire;
}

static he_wire value_wire(const he_word *word, const he_type *type, size_t bit) {
  if (!type->nullable || bit + 1 < word->bits)
    return he_word_bit(word, bit);
  return he_type_is_signed(type) ? he_word_bit(word, word->bits - 2) : HE_ZERO;
}

static he_wire na_wire(const he_word *word, const he_type *type) {
  return type->nullable ? he_word_bit(word, word->bits - 1) : HE_ZERO;
}

void he_bound_circuit_pass_as(he_bound_circuit *bound, const he_word *word, const he_type *type,
                              const he_type *as) {
  for (size_t bit = 0, bits = he_type_bits(as); bit < bits; bit++)
    he_bound_circuit_pass_wire(bound, value_wire(word, type, bit));
  if (as->nullable)
    he_bound_circuit_pass_wire(bound, na_wire(word, type));
}

void he_bound_circuit_output_as(he_bound_circuit *bound, const he_word *word, const he_type *type,
                                const he_type *as, he_wire mask) {
  he_circuit *circuit = bound->builder.circuit;
  for (size_t bit = 0, bits = he_type_bits(as); bit < bits; bit++)
    he_circuit_output(circuit, he_circuit_and(circuit, mask, value_wire(word, type, bit)));
  if (as->nullable)
    he_circuit_output(circuit, he_circuit_and(circuit, mask, na_wire(word, type)));
}

static uint64_t planned_denoises(he_bound_circuit *bound) {
  const he_params *params = bound->builder.params;
  he_plan plan = {0};
  he_error ignored;
  he_counters counters = {0};
  he_circuit_fail(
      bound->builder.circuit,
      he_plan_for_inputs(&plan, bound->builder.circuit, bound->inputs.items, params, &ignored));
  he_counters_add_plan(&counters, &plan, params);
  he_plan_clear(&plan);
  return (uint64_t)counters.figures[HE_DENOISES];
}

uint64_t he_bound_circuit_denoises(he_bound_circuit *bound, const he_word *word) {
  he_word_output(&bound->builder, word, he_type_bits(&word->type));
  return planned_denoises(bound);
}

static void build_copy(he_bound_circuit *bound, he_wire *outputs, const he_lowered *lowered,
                       const he_wire *arguments) {
  if (bound->tallies_pay)
    he_lower_onto(&bound->builder, outputs, lowered, arguments);
  else
    he_circuit_append(bound->builder.circuit, outputs, lowered->circuit, arguments);
}

/* On a circuit with the same inputs, whose wires are therefore the same. */
static uint64_t try_copy(he_bound_circuit *bound, he_wire *outputs, const he_lowered *lowered,
                         bool with_tallies) {
  he_bound_circuit trial;
  he_error error;
  uint64_t denoises = UINT64_MAX;
  he_status status = he_bound_circuit_init(&trial, bound->builder.params, &error);
  if (status == HE_OK) {
    for (size_t i = 0; i < bound->inputs.count; i++) {
      HE_VERIFY(!bound->inputs.items[i].tally);
      he_input_list_add(&trial.inputs, trial.builder.circuit, bound->inputs.items[i]);
      (void)he_circuit_input(trial.builder.circuit);
    }
    trial.tallies_pay = with_tallies;
    build_copy(&trial, outputs, lowered, bound->arguments);
    for (size_t i = 0; i < he_circuit_outputs(lowered->circuit); i++)
      he_circuit_output(trial.builder.circuit, outputs[i]);
    if (!with_tallies || trial.inputs.term_count > 0)
      denoises = planned_denoises(&trial);
    status = he_circuit_status(trial.builder.circuit, &error);
  }
  he_circuit_fail(bound->builder.circuit, status);
  he_bound_circuit_clear(&trial);
  return denoises;
}

/* An adder tree cannot see what its gates share with others, so the two plans decide. */
static void price_tallies(he_bound_circuit *bound, he_wire *outputs, const he_lowered *lowered) {
  HE_VERIFY(he_circuit_gates(bound->builder.circuit) == 0);
  const uint64_t with = try_copy(bound, outputs, lowered, true);
  bound->tallies_pay = with < UINT64_MAX && with < try_copy(bound, outputs, lowered, false);
  bound->is_priced = true;
}

void he_bound_circuit_apply(he_bound_circuit *bound, he_word *results, const he_lowered *lowered) {
  if (reserve_arguments(bound, he_circuit_outputs(lowered->circuit)) &&
      !he_circuit_failed(bound->builder.circuit)) {
    he_wire *outputs = bound->arguments + bound->argument_count;
    if (lowered->sums_inputs && !bound->is_priced)
      price_tallies(bound, outputs, lowered);
    build_copy(bound, outputs, lowered, bound->arguments);
    for (size_t i = 0; i < lowered->result_count; i++) {
      set_stored_type(&results[i], &lowered->results[i].type);
      he_word_of_wires(&bound->builder, &results[i], &results[i].type, outputs);
      outputs += he_type_bits(&results[i].type);
    }
  }
  bound->argument_count = 0;
}

he_status he_bound_circuit_run(he_bound_circuit *bound, he_machine *machine, he_outputs *out) {
  const double held = machine->held_bytes;
  machine->held_bytes += (double)(he_circuit_bytes(bound->builder.circuit) +
                                  bound->inputs.count * sizeof(he_stored_input) +
                                  bound->inputs.term_count * sizeof(he_tally_term));
  const he_status status =
      he_machine_run(machine, out, bound->builder.circuit, bound->inputs.items);
  machine->held_bytes = held;
  if (machine->cost)
    he_cost_add_terms(machine->cost, bound->inputs.term_count, machine->params);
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
