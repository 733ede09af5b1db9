#include "expr/emit_slices.h"

#include "expr/inversion.h"
#include "shallow/adder.h"

/* Steps under a longer chain than this are left to ordinary gates, to bound the stack. */
enum { MOST_NESTING = 400 };
/* A factor in binary leaves this many levels for its product and its total. */
enum { MOST_FACTOR_DEPTH = 7 };
enum { MOST_CLAUSES = 32 };

bool he_slice_emitter_init(he_slice_emitter *out, const he_graph *graph, const he_lowered *lowered,
                           const he_params *params) {
  *out = (he_slice_emitter){.graph = graph,
                            .needed = he_alloc(graph->count, sizeof *out->needed),
                            .steps = he_alloc(graph->count, sizeof *out->steps)};
  he_shallow_init(&out->builder, params);
  if (!out->needed || !out->steps || out->builder.circuit.failed)
    return false;
  he_needed_bits_find(out->needed, graph, lowered->results, lowered->result_count);
  return he_tabulator_init(&out->tabulator, graph, out->needed);
}

void he_slice_emitter_clear(he_slice_emitter *e) {
  for (size_t i = 0; e->steps && i < e->graph->count; i++)
    for (he_form_use use = 0; use < HE_FORM_USES; use++)
      he_linear_form_free(e->steps[i].forms[use]);
  he_free(e->steps);
  he_free(e->needed);
  he_free(e->tabulator.supports);
  he_shallow_clear(&e->builder);
}

/* Gives the part to go back to. */
static uint32_t enter(he_slice_emitter *e, uint32_t step) {
  const uint32_t outer = e->builder.part;
  e->builder.part = e->graph->steps[step].part;
  e->nesting++;
  return outer;
}

static void leave(he_slice_emitter *e, uint32_t outer) {
  e->builder.part = outer;
  e->nesting--;
}

/* ---- Forms -------------------------------------------------------------------------------- */

bool he_step_is_polynomial(const he_graph *graph, uint32_t index) {
  const he_graph_step *step = &graph->steps[index];
  return step->op == HE_GRAPH_ADD || step->op == HE_GRAPH_SUBTRACT ||
         step->op == HE_GRAPH_MULTIPLY || step->op == HE_GRAPH_POPCOUNT;
}

/* A product has a term for each pair of terms, so its factors had best be short. */
static he_linear_form *factor(he_slice_emitter *e, uint32_t step) {
  he_shallow *b = &e->builder;
  const he_linear_form *form = he_slices_form(e, step, HE_TO_TOTAL);
  if (!form || form->count > he_graph_bits(e->graph, step)) {
    const he_shallow_word binary = he_slices_binary(e, step);
    if (he_shallow_word_depth(b, binary) <= MOST_FACTOR_DEPTH)
      return he_shallow_form_of_word(b, binary, false);
  }
  return he_shallow_form_gated(b, form, HE_BIT_ONE);
}

static he_linear_form *product_form(he_slice_emitter *e, uint32_t x, uint32_t y, he_form_use use) {
  if (he_graph_is_constant(e->graph, y)) {
    const he_linear_form *scaled = he_slices_form(e, x, use);
    return he_shallow_form_product(&e->builder, scaled, he_slices_form(e, y, use));
  }
  he_linear_form *left = factor(e, x), *right = factor(e, y);
  he_linear_form *product = he_shallow_form_product(&e->builder, left, right);
  he_linear_form_free(left);
  he_linear_form_free(right);
  return product;
}

static he_linear_form *choice_form(he_slice_emitter *e, const he_graph_step *step,
                                   he_form_use use) {
  he_shallow *b = &e->builder;
  const he_literal_bit holds = he_shallow_word_bit(he_slices_binary(e, step->operands[0]), 0);
  he_linear_form *y = he_shallow_form_gated(b, he_slices_form(e, step->operands[1], use), holds);
  he_linear_form *z =
      he_shallow_form_gated(b, he_slices_form(e, step->operands[2], use), he_bit_not(holds));
  he_linear_form *chosen = he_shallow_form_sum(b, y, 1, z);
  he_linear_form_free(y);
  he_linear_form_free(z);
  return chosen;
}

/* From its operands; NULL if the step has no such form. */
static he_linear_form *expand(he_slice_emitter *e, uint32_t index, he_form_use use) {
  const he_graph_step *step = &e->graph->steps[index];
  const uint32_t x = step->operands[0], y = step->operands[1];
  switch (step->op) {
  case HE_GRAPH_CONSTANT:
    return he_shallow_form_constant(&e->builder, step->range.low);
  case HE_GRAPH_ADD:
  case HE_GRAPH_SUBTRACT: {
    const he_linear_form *first = he_slices_form(e, x, use);
    return he_shallow_form_sum(&e->builder, first, step->op == HE_GRAPH_ADD ? 1 : -1,
                               he_slices_form(e, y, use));
  }
  case HE_GRAPH_MULTIPLY:
    return product_form(e, x, y, use);
  case HE_GRAPH_POPCOUNT:
    return he_shallow_form_of_word(&e->builder, he_slices_binary(e, x), true);
  case HE_GRAPH_SELECT:
    if (he_step_is_polynomial(e->graph, y) || he_step_is_polynomial(e->graph, step->operands[2]))
      return choice_form(e, step, use);
    return NULL;
  default:
    return NULL;
  }
}

const he_linear_form *he_slices_form(he_slice_emitter *e, uint32_t step, he_form_use use) {
  he_sliced_step *state = &e->steps[step];
  if (state->has_form[use] || e->nesting > MOST_NESTING)
    return state->forms[use];
  const uint32_t outer = enter(e, step);
  he_linear_form *form = NULL;
  if (use == HE_TO_TOTAL || !he_table_is_shallower(&e->tabulator, step))
    form = expand(e, step, use);
  if (!form)
    form = he_shallow_form_of_word(&e->builder, he_slices_binary(e, step), false);
  leave(e, outer);
  state->forms[use] = form;
  state->has_form[use] = true;
  return form;
}

/* ---- Tables ------------------------------------------------------------------------------- */

static he_shallow_word look_up(he_slice_emitter *e, const he_support *support,
                               const int64_t *entries, he_width width) {
  he_literal_bit bits[HE_TABLE_MOST_BITS];
  size_t count = 0;
  for (size_t i = 0; i < support->count; i++) {
    const he_shallow_word leaf = he_slices_binary(e, support->leaves[i]);
    for (size_t bit = 0; bit < leaf.count; bit++)
      bits[count++] = he_shallow_word_bit(leaf, bit);
  }
  return he_shallow_table(&e->builder, (he_shallow_word){bits, count, false}, entries, width.bits,
                          width.is_signed);
}

/* NULL if memory ran out. */
static int64_t *new_entries(he_slice_emitter *e) {
  int64_t *entries = he_alloc(1 << HE_TABLE_MOST_BITS, sizeof *entries);
  e->builder.circuit.failed |= !entries;
  return entries;
}

static bool succeeded(he_slice_emitter *e, he_status status) {
  e->builder.circuit.failed |= status == HE_ERR_MEMORY;
  return status == HE_OK;
}

static bool by_table(he_slice_emitter *e, he_shallow_word *out, uint32_t step) {
  const he_support *support = &e->tabulator.supports[step];
  int64_t *entries = he_table_is_shallower(&e->tabulator, step) ? new_entries(e) : NULL;
  const bool has_table =
      entries && succeeded(e, he_tabulate(entries, &e->tabulator, step, support));
  if (has_table)
    *out = look_up(e, support, entries, he_width_of(he_graph_range(e->graph, step)));
  he_free(entries);
  return has_table;
}

/* ---- Conditions --------------------------------------------------------------------------- */

static bool by_inversion(he_slice_emitter *e, he_literal_bit *out, uint32_t less,
                         he_literal_bit gate) {
  he_inversion found;
  int64_t *entries = he_inversion_may_exist(&e->tabulator, less) ? new_entries(e) : NULL;
  const bool exists =
      entries && succeeded(e, he_inversion_find(&found, entries, &e->tabulator, less));
  if (exists) {
    const he_shallow_word leaf = he_slices_binary(e, found.leaf);
    const he_shallow_word threshold = look_up(e, &found.support, entries, found.width);
    *out = he_shallow_less(&e->builder, leaf, threshold, gate);
    if (found.is_inverse)
      *out = he_shallow_without(&e->builder, gate, *out);
  }
  he_free(entries);
  return exists;
}

static bool needs_carries(const he_slice_emitter *e, uint32_t step) {
  return he_step_is_polynomial(e->graph, step) && !he_step_is_wiring(e->graph, step) &&
         !he_table_is_shallower(&e->tabulator, step);
}

/* Whether x_sign * x + y_sign * y is negative, with one carry chain for all the terms of both. */
static he_literal_bit is_negative(he_slice_emitter *e, int x_sign, uint32_t x, int y_sign,
                                  uint32_t y) {
  he_shallow *b = &e->builder;
  const he_linear_form *first = he_slices_form(e, x, HE_TO_ADD_UP);
  he_linear_form *signed_first = he_shallow_form_sum(b, first, x_sign - 1, first);
  he_linear_form *sum =
      he_shallow_form_sum(b, signed_first, y_sign, he_slices_form(e, y, HE_TO_ADD_UP));
  const size_t width = HE_MAX(he_graph_bits(e->graph, x), he_graph_bits(e->graph, y)) + 2;
  const he_literal_bit sign = he_shallow_word_bit(he_shallow_add_up(b, sum, width, true), width);
  he_linear_form_free(signed_first);
  he_linear_form_free(sum);
  return sign;
}

static bool is_magnitude(const he_slice_emitter *e, uint32_t step) {
  return e->graph->steps[step].op == HE_GRAPH_ABS && !he_table_is_shallower(&e->tabulator, step);
}

/* For a constant c, c < |d| is c < d or d < -c, and |d| < c is d < c but not d <= -c. So the two
 * chains run side by side, and not after that of the magnitude. A c that would make the two cases
 * overlap makes the step a constant. */
static he_literal_bit compare_magnitude(he_slice_emitter *e, uint32_t x, uint32_t y) {
  if (he_graph_is_constant(e->graph, x)) {
    const uint32_t d = e->graph->steps[y].operands[0];
    const he_literal_bit above = is_negative(e, 1, x, -1, d);
    return he_shallow_add_product(&e->builder, above, is_negative(e, 1, x, 1, d), HE_BIT_ONE);
  }
  const uint32_t d = e->graph->steps[x].operands[0];
  const he_literal_bit below = is_negative(e, 1, d, -1, y);
  return he_shallow_without(&e->builder, below, he_bit_not(is_negative(e, -1, d, -1, y)));
}

static he_literal_bit less(he_slice_emitter *e, uint32_t index, he_literal_bit gate) {
  const uint32_t x = e->graph->steps[index].operands[0], y = e->graph->steps[index].operands[1];
  he_literal_bit bit;
  if (by_inversion(e, &bit, index, gate))
    return bit;
  if ((he_graph_is_constant(e->graph, x) && is_magnitude(e, y)) ||
      (he_graph_is_constant(e->graph, y) && is_magnitude(e, x)))
    return he_shallow_and(&e->builder, compare_magnitude(e, x, y), gate);
  if (needs_carries(e, x) || needs_carries(e, y))
    return he_shallow_and(&e->builder, is_negative(e, 1, x, -1, y), gate);
  const he_shallow_word left = he_slices_binary(e, x);
  return he_shallow_less(&e->builder, left, he_slices_binary(e, y), gate);
}

static bool is_bit(const he_graph *graph, uint32_t step) {
  return he_range_fits(he_graph_range(graph, step), (he_width){1, false});
}

static he_literal_bit condition(he_slice_emitter *e, uint32_t index, he_literal_bit gate);

/* A step that has one user is built as a part of that user. */
static bool is_inline(const he_slice_emitter *e, uint32_t step) {
  return e->needed[step].uses <= 1 && e->nesting <= MOST_NESTING && !e->steps[step].has_binary &&
         !he_table_is_shallower(&e->tabulator, step);
}

/* A step that is 0 or 1, or its inverse. */
typedef struct {
  uint32_t step;
  bool inverts;
} clause;

static he_literal_bit gated(he_slice_emitter *e, clause c, he_literal_bit gate) {
  he_shallow *b = &e->builder;
  if (gate == HE_BIT_ONE || !is_inline(e, c.step))
    return he_shallow_and(b, he_shallow_word_bit(he_slices_binary(e, c.step), 0) ^ c.inverts, gate);
  const uint32_t outer = enter(e, c.step);
  const he_literal_bit bit = condition(e, c.step, gate);
  leave(e, outer);
  return c.inverts ? he_shallow_without(b, gate, bit) : bit;
}

/* Sets the clauses that must all hold for `whole` to, and gives how many; 0 if it has none. */
static size_t split_clause(clause out[2], const he_graph *graph, clause whole) {
  const he_graph_step *step = &graph->steps[whole.step];
  const uint32_t x = step->operands[0], y = step->operands[1], z = step->operands[2];
  if (!is_bit(graph, x) || !is_bit(graph, y) || !is_bit(graph, z))
    return 0;
  if (step->op == HE_GRAPH_XOR && y == HE_GRAPH_ONE) {
    out[0] = (clause){x, !whole.inverts};
    return 1;
  }
  if (step->op == (whole.inverts ? HE_GRAPH_OR : HE_GRAPH_AND)) {
    out[0] = (clause){x, whole.inverts};
    out[1] = (clause){y, whole.inverts};
    return 2;
  }
  if (step->op != HE_GRAPH_SELECT || whole.inverts || (y != HE_GRAPH_ZERO && z != HE_GRAPH_ZERO))
    return 0;
  out[0] = (clause){x, y == HE_GRAPH_ZERO};
  out[1] = (clause){y == HE_GRAPH_ZERO ? z : y, false};
  return 2;
}

/* Takes a chain of conditions apart, to join them as a tree. The last one to be built takes those
 * that are there already, such as NA bits, as its gate. */
static he_literal_bit all_of(he_slice_emitter *e, clause clauses[MOST_CLAUSES], size_t count,
                             he_literal_bit gate) {
  for (size_t i = 0; i < count && count < MOST_CLAUSES;) {
    clause parts[2];
    const size_t found =
        is_inline(e, clauses[i].step) ? split_clause(parts, e->graph, clauses[i]) : 0;
    if (found == 0)
      i++;
    else
      clauses[i] = parts[0];
    if (found == 2)
      clauses[count++] = parts[1];
  }
  he_literal_bit bits[MOST_CLAUSES + 1] = {gate};
  size_t built = 1, left = 0;
  for (size_t i = 0; i < count; i++)
    if (is_inline(e, clauses[i].step))
      clauses[left++] = clauses[i];
    else
      bits[built++] = gated(e, clauses[i], HE_BIT_ONE);
  if (left > 0) {
    gate = he_shallow_all(&e->builder, bits, built);
    for (built = 0; built < left; built++)
      bits[built] = gated(e, clauses[built], built + 1 == left ? gate : HE_BIT_ONE);
  }
  return he_shallow_all(&e->builder, bits, built);
}

static he_shallow_word build(he_slice_emitter *e, uint32_t index);

/* The step, which is 0 or 1, and the gate. */
static he_literal_bit condition(he_slice_emitter *e, uint32_t index, he_literal_bit gate) {
  he_shallow *b = &e->builder;
  const he_graph_step *step = &e->graph->steps[index];
  const uint32_t x = step->operands[0], y = step->operands[1];
  if (step->op == HE_GRAPH_LESS)
    return less(e, index, gate);
  if (step->op == HE_GRAPH_EQUAL || step->op == HE_GRAPH_ZERO_DIVISOR ||
      step->op == HE_GRAPH_NONZERO) {
    const he_shallow_word left = he_slices_binary(e, x);
    const he_literal_bit same = he_shallow_equal(b, left, he_slices_binary(e, y), gate);
    return step->op == HE_GRAPH_NONZERO ? he_shallow_without(b, gate, same) : same;
  }
  const bool is_or = step->op == HE_GRAPH_OR;
  clause clauses[MOST_CLAUSES];
  const size_t count = split_clause(clauses, e->graph, (clause){index, is_or});
  if (count > 0) {
    const he_literal_bit all = all_of(e, clauses, count, gate);
    return is_or ? he_shallow_without(b, gate, all) : all;
  }
  return he_shallow_and(b, he_shallow_word_bit(build(e, index), 0), gate);
}

/* ---- Binary ------------------------------------------------------------------------------- */

static he_literal_bit bitwise(he_shallow *b, he_graph_op op, he_literal_bit x, he_literal_bit y) {
  switch (op) {
  case HE_GRAPH_AND:
    return he_shallow_and(b, x, y);
  case HE_GRAPH_OR:
    return he_bit_not(he_shallow_and(b, he_bit_not(x), he_bit_not(y)));
  case HE_GRAPH_XOR:
    return he_shallow_xor(b, x, y);
  case HE_GRAPH_MERGE:
    return he_shallow_add_product(b, x, y, HE_BIT_ONE);
  case HE_GRAPH_COMPLEMENT:
    return he_bit_not(x);
  default:
    return x;
  }
}

static he_shallow_word choose(he_slice_emitter *e, he_shallow_word out, he_literal_bit condition,
                              he_shallow_word if_true, he_shallow_word if_false) {
  for (size_t i = 0; out.bits && i < out.count; i++)
    out.bits[i] = he_shallow_select(&e->builder, condition, he_shallow_word_bit(if_true, i),
                                    he_shallow_word_bit(if_false, i));
  return out;
}

static he_shallow_word magnitude(he_slice_emitter *e, he_shallow_word out, uint32_t x) {
  he_shallow *b = &e->builder;
  const he_shallow_word value = he_slices_binary(e, x);
  const he_linear_form *form = he_slices_form(e, x, HE_TO_ADD_UP);
  he_linear_form *negated = he_shallow_form_sum(b, form, -2, form);
  const he_shallow_word opposite = he_shallow_add_up(b, negated, out.count, false);
  he_linear_form_free(negated);
  return choose(e, out, he_shallow_word_bit(value, value.count), opposite, value);
}

/* How far down a step of wiring moves its first operand. */
static size_t shift_of(const he_graph *graph, const he_graph_step *step) {
  mpz_srcptr y = he_graph_low(graph, step->operands[1]);
  if (step->op == HE_GRAPH_SHIFT_RIGHT)
    return mpz_cmp_ui(y, HE_MAX_BITS) > 0 ? he_graph_bits(graph, step->operands[0]) : mpz_get_ui(y);
  return step->op == HE_GRAPH_QUOTIENT ? mpz_scan1(y, 0) : 0;
}

/* From its operands, but for the conditions that can take a gate. */
static he_shallow_word build(he_slice_emitter *e, uint32_t index) {
  he_shallow *b = &e->builder;
  const he_graph_step *step = &e->graph->steps[index];
  const he_graph_op op = step->op;
  const size_t width = he_type_bits(&step->range);
  const bool is_signed = he_type_is_signed(&step->range);
  if (op == HE_GRAPH_CONSTANT || he_step_is_polynomial(e->graph, index)) {
    he_linear_form *form = expand(e, index, HE_TO_ADD_UP);
    const he_shallow_word sum = he_shallow_add_up(b, form, width, is_signed);
    he_linear_form_free(form);
    return sum;
  }
  const bool is_bitwise = op >= HE_GRAPH_AND && op <= HE_GRAPH_MERGE;
  const bool chooses =
      op == HE_GRAPH_SELECT || op == HE_GRAPH_MIN || op == HE_GRAPH_MAX || op == HE_GRAPH_ABS;
  if (!is_bitwise && !chooses && !he_step_is_wiring(e->graph, index))
    return (he_shallow_word){NULL, width, is_signed};
  const he_shallow_word out = he_shallow_word_new(b, width, is_signed);
  if (op == HE_GRAPH_ABS)
    return magnitude(e, out, step->operands[0]);
  const he_shallow_word x = he_slices_binary(e, step->operands[0]);
  const he_shallow_word y = he_slices_binary(e, step->operands[1]);
  if (op == HE_GRAPH_SELECT)
    return choose(e, out, he_shallow_word_bit(x, 0), y, he_slices_binary(e, step->operands[2]));
  if (chooses)
    return choose(e, out, he_shallow_less(b, x, y, HE_BIT_ONE) ^ (op == HE_GRAPH_MAX), x, y);
  const size_t shift = shift_of(e->graph, step);
  for (size_t i = 0; out.bits && i < width; i++)
    out.bits[i] = bitwise(b, op, he_shallow_word_bit(x, i + shift), he_shallow_word_bit(y, i));
  return out;
}

static he_shallow_word by_operands(he_slice_emitter *e, uint32_t step) {
  if (!is_bit(e->graph, step))
    return build(e, step);
  const he_shallow_word word = he_shallow_word_new(&e->builder, 1, false);
  if (word.bits)
    word.bits[0] = condition(e, step, HE_BIT_ONE);
  return word;
}

he_shallow_word he_slices_binary(he_slice_emitter *e, uint32_t step) {
  he_shallow *b = &e->builder;
  he_sliced_step *state = &e->steps[step];
  const he_type *range = he_graph_range(e->graph, step);
  he_shallow_word word = {NULL, he_type_bits(range), he_type_is_signed(range)};
  if (state->has_binary || e->nesting > MOST_NESTING)
    return state->has_binary ? state->binary : word;
  const uint32_t outer = enter(e, step);
  /* A table waits for its leaves in binary, which a comparison of their terms need not. */
  if (!by_table(e, &word, step) ||
      (is_bit(e->graph, step) && he_shallow_word_depth(b, word) > MOST_FACTOR_DEPTH)) {
    const he_shallow_word other = by_operands(e, step);
    if (!word.bits || he_shallow_word_noise(b, other) < he_shallow_word_noise(b, word))
      word = other;
  }
  leave(e, outer);
  state->binary = word;
  state->has_binary = true;
  return word;
}
