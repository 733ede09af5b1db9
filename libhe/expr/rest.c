#include "expr/rest.h"

#include "arith/weighted_terms.h"
#include "expr/emit.h"
#include "shallow/adder.h"

/* What the slices give of a step: one of these, or neither. */
typedef struct {
  he_shallow_word binary;
  he_linear_form *form; /* modulo 2 to the step's bits */
} given_step;

/* The rows' graph, with the steps that the slices give made inputs. */
typedef struct {
  he_cut *cut;
  he_slice_emitter *e;
  he_builder builder;
  he_graph graph;     /* it borrows its ranges */
  he_result *results; /* likewise */
  given_step *given;  /* [step] */
  he_wire *stored;    /* [input of the rows' circuit] */
  he_wire *kept;      /* [node]: HE_ZERO until it is read */
  he_wire *arguments; /* of the graph's inputs; and then its outputs */
} rest_builder;

static bool is_given(given_step step) {
  return step.binary.bits || step.form;
}

static bool can_read(const he_shallow *b, he_literal_bit bit) {
  return he_shallow_can_keep(b, bit) ||
         (!he_bit_is_too_deep(bit) && b->circuit.nodes[he_bit_node(bit)].op == HE_SLICE_INPUT);
}

/* In binary if it can be; or else, for a sum, with as many of its adders done as can be. */
static given_step give(he_slice_emitter *e, uint32_t step) {
  he_shallow *b = &e->builder;
  const he_shallow_word binary = he_slices_binary(e, step);
  size_t readable = 0;
  while (readable < binary.count && can_read(b, he_shallow_word_bit(binary, readable)))
    readable++;
  if (readable == binary.count)
    return (given_step){.binary = binary};
  if (!he_step_is_polynomial(e->graph, step))
    return (given_step){.form = NULL};
  const he_linear_form *terms = he_slices_form(e, step, HE_TO_ADD_UP);
  b->part = e->graph->steps[step].part;
  return (given_step){.form = he_shallow_add_partly(b, terms, binary.count)};
}

/* Gives the bits of all the graph's inputs. */
static size_t choose_steps(rest_builder *r, bool *is_needed) {
  size_t bits = 0;
  for (uint32_t i = (uint32_t)r->graph.count; i-- > 0;) {
    he_graph_step *step = &r->graph.steps[i];
    if (is_needed[i] && !step->is_public && step->op != HE_GRAPH_INPUT)
      r->given[i] = give(r->e, i);
    if (is_given(r->given[i]))
      *step = (he_graph_step){HE_GRAPH_INPUT, .part = step->part, .range = step->range};
    for (unsigned k = 0; is_needed[i] && k < he_graph_operands(step->op); k++)
      is_needed[step->operands[k]] = true;
    bits += step->op == HE_GRAPH_INPUT ? he_type_bits(&step->range) : 0;
  }
  return bits;
}

static he_wire wire_of_node(rest_builder *r, uint32_t node) {
  he_shallow *b = &r->e->builder;
  he_cut *cut = r->cut;
  if (node == he_bit_node(HE_BIT_ZERO))
    return HE_ZERO;
  if (b->circuit.nodes[node].op == HE_SLICE_INPUT)
    return r->stored[b->circuit.nodes[node].argument];
  if (r->kept[node] != HE_ZERO)
    return r->kept[node];
  if (he_reserve(&cut->kept, &cut->kept_capacity, cut->kept_count + 1, sizeof node))
    cut->kept[cut->kept_count++] = he_shallow_output(b, 2 * node);
  else
    b->circuit.failed = true;
  return r->kept[node] = he_circuit_input(r->builder.circuit);
}

static void add_up(rest_builder *r, he_wire *out, const he_graph_step *step,
                   const he_linear_form *form) {
  he_weighted_terms sum = {.builder = &r->builder};
  he_word value;
  he_word_init(&value);
  he_type_copy(&value.type, &step->range);
  for (size_t i = 0; i < form->count; i++) {
    const he_wire wire = wire_of_node(r, form->terms[i].input);
    he_weighted_terms_add(&sum, &wire, 1, form->terms[i].weight, 1);
  }
  he_weighted_terms_add(&sum, &(he_wire){HE_ONE}, 1, form->constant, 1);
  he_circuit_set_part(r->builder.circuit, step->part);
  he_weighted_terms_sum(&sum, &value);
  for (size_t bit = 0; bit < he_type_bits(&step->range); bit++)
    out[bit] = he_word_bit(&value, bit);
  he_word_clear(&value);
}

static void emit(rest_builder *r, const he_lowered *pass) {
  he_circuit *circuit = r->builder.circuit;
  for (size_t i = 0; i < he_circuit_inputs(pass->circuit); i++)
    r->stored[i] = he_circuit_input(circuit);
  he_wire *next = r->arguments;
  const he_wire *stored = r->stored;
  for (uint32_t i = 0; i < r->graph.count; i++) {
    const he_graph_step *step = &r->graph.steps[i];
    const size_t bits = step->op == HE_GRAPH_INPUT ? he_type_bits(&step->range) : 0;
    const he_literal_bit *given = r->given[i].binary.bits;
    if (r->given[i].form)
      add_up(r, next, step, r->given[i].form);
    for (size_t bit = 0; !r->given[i].form && bit < bits; bit++)
      next[bit] = given ? wire_of_node(r, he_bit_node(given[bit])) ^ (given[bit] & 1) : *stored++;
    next += bits;
  }
  const he_lowered wanted = {.results = r->results, .result_count = pass->result_count};
  he_emit_onto(&r->builder, next, &wanted, &r->graph, r->arguments);
  for (size_t i = 0; i < he_circuit_outputs(pass->circuit); i++)
    he_circuit_output(circuit, next[i]);
  he_circuit_set_part(circuit, 0);
}

static he_status build(rest_builder *r, bool *is_needed, const he_lowered *pass, he_error *error) {
  memcpy(r->graph.steps, r->e->graph->steps, r->graph.count * sizeof *r->graph.steps);
  for (size_t i = 0; i < pass->result_count; i++) {
    he_result *result = &r->results[i];
    *result = pass->results[i];
    if (he_cut_gives(r->cut, result, i))
      result->steps = (he_result_steps){0};
    is_needed[result->steps.value] = is_needed[result->steps.na] = true;
  }
  const size_t bits = choose_steps(r, is_needed);
  r->kept = he_alloc(r->e->builder.circuit.node_count, sizeof *r->kept);
  r->arguments = he_alloc(bits + he_circuit_outputs(pass->circuit), sizeof *r->arguments);
  if (!r->kept || !r->arguments || r->e->builder.circuit.failed)
    return HE_FAIL_MEMORY(error);
  emit(r, pass);
  return he_circuit_status(r->builder.circuit, error);
}

he_status he_rest_build(he_cut *cut, he_slice_emitter *e, const he_lowered *pass, he_error *error) {
  const size_t steps = e->graph->count;
  cut->kept_count = 0;
  cut->rest = he_circuit_new();
  rest_builder r = {cut,
                    e,
                    {.circuit = cut->rest, .params = e->builder.params},
                    {.steps = he_alloc(steps, sizeof(he_graph_step)), .count = steps},
                    .results = he_alloc(pass->result_count, sizeof(he_result)),
                    .given = he_alloc(steps, sizeof(given_step)),
                    .stored = he_alloc(he_circuit_inputs(pass->circuit), sizeof(he_wire))};
  bool *is_needed = he_alloc(steps, sizeof *is_needed);
  const he_status status =
      cut->rest && r.graph.steps && r.results && r.given && r.stored && is_needed
          ? build(&r, is_needed, pass, error)
          : HE_FAIL_MEMORY(error);
  for (size_t i = 0; r.given && i < steps; i++)
    he_linear_form_free(r.given[i].form);
  he_free(r.given);
  he_free(r.graph.steps);
  he_free(r.results);
  he_free(r.stored);
  he_free(r.kept);
  he_free(r.arguments);
  he_free(is_needed);
  return status;
}
