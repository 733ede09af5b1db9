#include "expr/emit.h"

#include "arith/arith.h"
#include "expr/gate_estimate.h"
#include "expr/linear.h"

typedef struct {
  uint32_t step;
  bool subtract;
} signed_step;

/* An operator's share of the gates of a sum. */
typedef struct {
  uint32_t part;
  double adders; /* its own, and those of the shares before it */
} share;

typedef struct {
  const he_graph *graph;
  he_builder builder;
  const he_wire *inputs;  /* those not yet taken; NULL to give the circuit new ones */
  he_needed_bits *needed; /* [step] */
  he_word *words;         /* [step] */
  /* Scratch for one sum, which has at most one term more than the graph has steps. */
  signed_step *pending;
  he_term *terms;
  share *shares;
  size_t term_count, share_count;
} emitter;

static void gather_terms(emitter *e, uint32_t root) {
  size_t pending = 0;
  double adders = 0;
  e->term_count = e->share_count = 0;
  e->pending[pending++] = (signed_step){root, false};
  while (pending > 0) {
    const signed_step next = e->pending[--pending];
    const he_graph_step *step = &e->graph->steps[next.step];
    const uint32_t x = step->operands[0], y = step->operands[1];
    if (next.step == HE_GRAPH_ZERO)
      continue;
    if (next.step != root && !e->needed[next.step].in_sum) {
      e->terms[e->term_count++] = (he_term){.x = &e->words[next.step], .subtract = next.subtract};
      continue;
    }
    adders += he_estimated_adders(e->needed, e->graph, next.step);
    e->shares[e->share_count++] = (share){step->part, adders};
    if (step->op == HE_GRAPH_MULTIPLY) {
      e->terms[e->term_count++] =
          (he_term){.x = &e->words[x], .y = &e->words[y], .subtract = next.subtract};
    } else {
      const bool subtracts = step->op == HE_GRAPH_SUBTRACT || step->op == HE_GRAPH_LESS;
      e->pending[pending++] = (signed_step){y, next.subtract != subtracts};
      e->pending[pending++] = (signed_step){x, next.subtract};
    }
  }
}

/* One tree serves all the operators of a sum, so its gates are apportioned by their shares.
 * Steps of the golden ratio spread each one's share evenly over the columns. */
static void apportion_gates(emitter *e, size_t gates) {
  const double total = e->shares[e->share_count - 1].adders;
  uint32_t turn = 0;
  for (size_t age = 0; age < gates && total > 0; age++) {
    turn += 0x9e3779b9;
    size_t low = 0, high = e->share_count - 1;
    while (low < high) {
      const size_t middle = (low + high) / 2;
      if (e->shares[middle].adders > total * turn / 0x1p32)
        high = middle;
      else
        low = middle + 1;
    }
    he_circuit_charge(e->builder.circuit, age, e->shares[low].part);
  }
}

static void emit_sum(emitter *e, he_word *out, uint32_t root) {
  const size_t before = he_circuit_gates(e->builder.circuit);
  gather_terms(e, root);
  he_arith_sum(&e->builder, out, e->terms, e->term_count);
  if (e->share_count > 1)
    apportion_gates(e, he_circuit_gates(e->builder.circuit) - before);
}

static he_wire emit_sign_of_difference(emitter *e, uint32_t less) {
  he_word difference;
  he_word_init(&difference);
  he_difference_range(&difference.type, e->graph, &e->graph->steps[less]);
  emit_sum(e, &difference, less);
  const he_wire sign = he_word_bit(&difference, he_type_bits(&difference.type));
  he_word_clear(&difference);
  return sign;
}

static void emit_condition(emitter *e, uint32_t index) {
  const he_graph_step *step = &e->graph->steps[index];
  const uint32_t x = step->operands[0], y = step->operands[1];
  he_wire wire;
  if (step->op == HE_GRAPH_NONZERO)
    wire = he_arith_nonzero(&e->builder, &e->words[x]);
  else if (step->op == HE_GRAPH_ZERO_DIVISOR)
    wire = he_arith_zero_divisor(&e->builder, &e->words[x]);
  else if (step->op == HE_GRAPH_EQUAL)
    wire = he_arith_equal(&e->builder, &e->words[x], &e->words[y]);
  else if (e->needed[x].in_sum || e->needed[y].in_sum)
    wire = emit_sign_of_difference(e, index);
  else
    wire = he_arith_less(&e->builder, &e->words[x], &e->words[y]);
  he_word_of_wires(&e->builder, &e->words[index], &step->range, &wire);
}

typedef void unary_fn(he_builder *, he_word *, const he_word *);
typedef void binary_fn(he_builder *, he_word *, const he_word *, const he_word *);
typedef void sized_fn(he_builder *, he_word *, const he_word *, const he_word *, size_t);
typedef void bit_count_fn(he_builder *, he_word *, const he_word *, size_t);

static const struct {
  unary_fn *unary;
  binary_fn *binary;
  sized_fn *sized;
  bit_count_fn *bit_count;
} direct[HE_GRAPH_SELECT + 1] = {
    [HE_GRAPH_WRAP] = {.unary = he_arith_convert},
    [HE_GRAPH_COMPLEMENT] = {.unary = he_arith_complement},
    [HE_GRAPH_ABS] = {.unary = he_arith_abs},
    [HE_GRAPH_SQRT] = {.unary = he_arith_sqrt},
    [HE_GRAPH_POPCOUNT] = {.bit_count = he_arith_popcount},
    [HE_GRAPH_CLZ] = {.bit_count = he_arith_leading_zeros},
    [HE_GRAPH_CTZ] = {.bit_count = he_arith_trailing_zeros},
    [HE_GRAPH_MIN] = {.binary = he_arith_min},
    [HE_GRAPH_MAX] = {.binary = he_arith_max},
    [HE_GRAPH_AND] = {.binary = he_arith_and},
    [HE_GRAPH_OR] = {.binary = he_arith_or},
    [HE_GRAPH_XOR] = {.binary = he_arith_xor},
    [HE_GRAPH_MERGE] = {.binary = he_arith_merge},
    [HE_GRAPH_SHORT_QUOTIENT] = {.sized = he_arith_short_quotient},
    [HE_GRAPH_LOOKUP] = {.sized = he_arith_lookup},
    [HE_GRAPH_QUOTIENT] = {.binary = he_arith_quotient},
    [HE_GRAPH_REMAINDER] = {.binary = he_arith_remainder},
    [HE_GRAPH_SHIFT_LEFT] = {.binary = he_arith_shift_left},
    [HE_GRAPH_SHIFT_RIGHT] = {.binary = he_arith_shift_right},
};

static void emit_operation(emitter *e, uint32_t index) {
  const he_graph_step *step = &e->graph->steps[index];
  const he_graph_op op = step->op;
  he_builder *builder = &e->builder;
  he_word *out = &e->words[index];
  const he_word *x = &e->words[step->operands[0]], *y = &e->words[step->operands[1]];
  if (e->needed[index].bits < he_type_bits(&step->range))
    he_type_set_bits(&out->type, e->needed[index].bits, false);
  else
    he_type_copy(&out->type, &step->range);

  if (direct[op].unary)
    direct[op].unary(builder, out, x);
  else if (direct[op].binary)
    direct[op].binary(builder, out, x, y);
  else if (direct[op].sized)
    direct[op].sized(builder, out, x, y, step->width.bits);
  else if (direct[op].bit_count)
    direct[op].bit_count(builder, out, x, step->width.bits);
  else if (op == HE_GRAPH_ROTATE_LEFT || op == HE_GRAPH_ROTATE_RIGHT)
    he_arith_rotate(builder, out, x, step->width.bits, y, op == HE_GRAPH_ROTATE_LEFT);
  else if (op == HE_GRAPH_SELECT)
    he_arith_select(builder, out, he_word_bit(x, 0), y, &e->words[step->operands[2]]);
  else if (op == HE_GRAPH_LESS || op == HE_GRAPH_EQUAL || op == HE_GRAPH_NONZERO ||
           op == HE_GRAPH_ZERO_DIVISOR)
    emit_condition(e, index);
  else
    emit_sum(e, out, index);
}

static void emit_input(emitter *e, he_word *out, const he_type *type) {
  if (!e->inputs) {
    he_word_input(&e->builder, out, type);
    return;
  }
  he_word_of_wires(&e->builder, out, type, e->inputs);
  e->inputs += he_type_bits(type);
}

static void emit_step(emitter *e, uint32_t index) {
  const he_graph_step *step = &e->graph->steps[index];
  const bool is_built = e->needed[index].uses && !e->needed[index].in_sum;
  he_circuit_set_part(e->builder.circuit, step->part);
  if (step->op == HE_GRAPH_INPUT)
    emit_input(e, &e->words[index], &step->range);
  else if (is_built && step->op == HE_GRAPH_CONSTANT)
    he_word_constant(&e->builder, &e->words[index], step->range.low);
  else if (is_built)
    emit_operation(e, index);
}

/* Points a limit at the part that passed it, or else at the last output. */
static he_status locate_limit(he_status status, const he_expr *expr, uint32_t part,
                              he_error *error) {
  const uint32_t node =
      part ? expr->part_nodes[part - 1] : expr->outputs[expr->output_count - 1].node;
  if (status == HE_ERR_LIMIT)
    he_error_set_span(error, expr->nodes[node].span.begin, expr->nodes[node].span.end);
  return status;
}

static he_status check_size(const emitter *e, const he_lowered *out, const he_expr *expr,
                            he_error *error) {
  double gates = 0, most = 0;
  uint32_t costliest = 0;
  for (uint32_t i = 0; i < e->graph->count; i++) {
    const double more = he_estimated_gates(e->needed, e->graph, i, &e->builder);
    gates += more;
    costliest = more > most ? e->graph->steps[i].part : costliest;
    most = HE_MAX(most, more);
  }
  double output_bits = 0;
  for (size_t i = 0; i < out->result_count; i++)
    output_bits += (double)he_type_bits(&out->results[i].type);
  gates = HE_MAX(gates, output_bits);
  if (gates <= HE_MAX_GATES)
    return HE_OK;
  he_error_set(error,
               "the circuit is too large: it needs about %.0f gates or more, and the limit is %d",
               gates, HE_MAX_GATES);
  return locate_limit(HE_ERR_LIMIT, expr, costliest, error);
}

static he_wire output_bit(const emitter *e, const he_result *result, size_t bit, size_t bits) {
  if (result->type.nullable && bit + 1 == bits)
    return he_word_bit(&e->words[result->steps.na], 0);
  return he_word_bit(&e->words[result->steps.value], bit);
}

static he_status emit_all(emitter *e, he_lowered *out, const he_expr *expr, he_error *error) {
  he_needed_bits_find(e->needed, e->graph, out->results, out->result_count);
  HE_TRY(check_size(e, out, expr, error));
  for (uint32_t i = 0; i < e->graph->count; i++) {
    emit_step(e, i);
    HE_TRY(
        locate_limit(he_circuit_status(out->circuit, error), expr, e->graph->steps[i].part, error));
  }
  for (size_t i = 0; i < out->result_count; i++)
    for (size_t bit = 0, bits = he_type_stored_bits(&out->results[i].type); bit < bits; bit++)
      he_circuit_output(out->circuit, output_bit(e, &out->results[i], bit, bits));
  he_circuit_set_part(out->circuit, 0);
  out->sums_inputs = e->builder.sums_inputs;
  for (size_t i = 0; i < out->result_count && he_params_have_tallies(e->builder.params); i++)
    if (out->results[i].fold == HE_FOLD_SUM)
      he_circuit_fail(out->circuit, he_linear_form_find(&out->results[i].linear, e->graph,
                                                        out->results[i].steps.value, e->needed,
                                                        e->words, out->circuit));
  return locate_limit(he_circuit_status(out->circuit, error), expr, 0, error);
}

/* False if memory ran out. Clear it even then. */
static bool emitter_init(emitter *e, const he_graph *graph, he_builder builder) {
  *e = (emitter){.graph = graph, .builder = builder, .words = he_words_new(graph->count)};
  e->needed = he_alloc(graph->count, sizeof *e->needed);
  e->pending = he_alloc(graph->count + 1, sizeof *e->pending);
  e->terms = he_alloc(graph->count + 1, sizeof *e->terms);
  e->shares = he_alloc(graph->count, sizeof *e->shares);
  return builder.circuit && e->needed && e->words && e->pending && e->terms && e->shares;
}

static void emitter_clear(emitter *e) {
  he_words_free(e->words, e->graph->count);
  he_free(e->needed);
  he_free(e->pending);
  he_free(e->terms);
  he_free(e->shares);
}

static he_status emit_circuit(he_lowered *out, const he_graph *graph, const he_expr *expr,
                              const he_params *params, he_error *error) {
  emitter e;
  out->circuit = he_circuit_new();
  const he_status status =
      emitter_init(&e, graph, (he_builder){.circuit = out->circuit, .params = params})
          ? emit_all(&e, out, expr, error)
          : HE_FAIL_MEMORY(error);
  emitter_clear(&e);
  return status;
}

static he_status emit_presence(he_lowered *out, const he_graph *graph, const he_expr *expr,
                               const he_params *params, he_error *error) {
  he_lowered flags = {.results = he_alloc(out->result_count, sizeof(he_result))};
  if (!flags.results)
    return HE_FAIL_MEMORY(error);
  for (; flags.result_count < out->result_count; flags.result_count++) {
    he_result *flag = &flags.results[flags.result_count];
    flag->steps.value = out->results[flags.result_count].steps.missing;
    he_type_init(&flag->type);
  }
  const he_status status = emit_circuit(&flags, graph, expr, params, error);
  out->presence = flags.circuit;
  for (size_t i = 0; i < flags.result_count; i++)
    he_type_clear(&flags.results[i].type);
  he_free(flags.results);
  return status;
}

he_status he_emit(he_lowered *out, const he_graph *graph, const he_expr *expr,
                  const he_params *params, he_error *error) {
  HE_TRY(emit_circuit(out, graph, expr, params, error));
  for (size_t i = 0; i < out->result_count; i++)
    if (!he_graph_is_constant(graph, out->results[i].steps.missing))
      return emit_presence(out, graph, expr, params, error);
  return HE_OK;
}

void he_emit_onto(he_builder *builder, he_wire *outputs, const he_lowered *lowered,
                  const he_graph *graph, const he_wire *inputs) {
  emitter e;
  if (emitter_init(&e, graph, *builder))
    he_needed_bits_find(e.needed, graph, lowered->results, lowered->result_count);
  else
    he_circuit_fail(builder->circuit, HE_ERR_MEMORY);
  e.inputs = inputs;
  for (uint32_t i = 0; i < graph->count && !he_circuit_failed(builder->circuit); i++)
    emit_step(&e, i);
  for (size_t i = 0; i < lowered->result_count; i++)
    for (size_t bit = 0, bits = he_type_stored_bits(&lowered->results[i].type); bit < bits; bit++)
      *outputs++ = e.words ? output_bit(&e, &lowered->results[i], bit, bits) : HE_ZERO;
  emitter_clear(&e);
}
