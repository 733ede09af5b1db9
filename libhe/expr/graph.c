#include "expr/graph.h"
#include "base/verify.h"

#include <string.h>

/* The two ends of the ranges then take at most 256 MB. */
static const uint64_t max_range_bits = 1ULL << 30;

he_status he_graph_init(he_graph *graph, he_error *error) {
  *graph = (he_graph){0};
  (void)he_graph_small(graph, 0);
  (void)he_graph_small(graph, 1);
  return he_graph_status(graph, (he_extent){0}, error);
}

void he_graph_clear(he_graph *graph) {
  for (size_t i = 0; i < graph->count; i++)
    he_type_clear(&graph->steps[i].range);
  he_free(graph->steps);
  he_free(graph->index.slots);
  *graph = (he_graph){0};
}

he_status he_graph_status(const he_graph *graph, he_extent span, he_error *error) {
  if (graph->failure == HE_ERR_LIMIT)
    return HE_FAIL_IN(error, HE_ERR_LIMIT, span,
                      "the program is too large: its values pass the limit of 2^30 bits in all");
  return graph->failure == HE_OK ? HE_OK : HE_FAIL_MEMORY(error);
}

void he_graph_fail(he_graph *graph, he_status status) {
  if (graph->failure == HE_OK)
    graph->failure = status;
}

void he_graph_charge(he_graph *graph, uint32_t step) {
  /* A step takes some memory however narrow it is. */
  graph->range_bits += HE_MAX(he_type_bits(he_graph_range(graph, step)), 128);
  if (graph->range_bits > max_range_bits)
    he_graph_fail(graph, HE_ERR_LIMIT);
}

typedef struct {
  const he_graph *graph;
  const he_graph_step *step;
} wanted_step;

static bool is_same_step(const void *context, uint32_t item) {
  const wanted_step *wanted = context;
  const he_graph_step *a = wanted->step, *b = &wanted->graph->steps[item];
  if (a->op != b->op)
    return false;
  if (a->op == HE_GRAPH_CONSTANT)
    return mpz_cmp(a->range.low, b->range.low) == 0;
  return memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
         a->width.bits == b->width.bits && a->width.is_signed == b->width.is_signed;
}

static uint32_t hash_of(const he_graph_step *step) {
  mpz_srcptr value = step->range.low;
  if (step->op == HE_GRAPH_CONSTANT)
    return he_index_hash(mpz_sgn(value) < 0, mpz_limbs_read(value),
                         mpz_size(value) * sizeof(mp_limb_t));
  return he_index_hash((uint32_t)step->op << 16 | step->width.bits, step->operands,
                       sizeof step->operands);
}

/* Takes over the step's range. */
static uint32_t append(he_graph *graph, he_graph_step *step) {
  if (graph->failure == HE_OK &&
      !he_reserve(&graph->steps, &graph->capacity, graph->count + 1, sizeof *step))
    graph->failure = HE_ERR_MEMORY;
  if (graph->failure != HE_OK) {
    he_type_clear(&step->range);
    return HE_GRAPH_ZERO;
  }
  const uint32_t index = (uint32_t)graph->count++;
  step->part = graph->part;
  graph->steps[index] = *step;
  he_graph_charge(graph, index);
  return index;
}

/* Takes over the step's range. */
static uint32_t share(he_graph *graph, he_graph_step *step) {
  if (he_type_is_constant(&step->range))
    *step = (he_graph_step){.op = HE_GRAPH_CONSTANT, .is_public = true, .range = step->range};
  const uint32_t hash = hash_of(step);
  const wanted_step wanted = {graph, step};
  uint32_t index = he_index_find(&graph->index, hash, is_same_step, &wanted);
  if (index != HE_ABSENT) {
    he_type_clear(&step->range);
    return index;
  }
  index = append(graph, step);
  if (graph->failure == HE_OK && !he_index_add(&graph->index, hash, index))
    graph->failure = HE_ERR_MEMORY;
  return index;
}

uint32_t he_graph_constant(he_graph *graph, const mpz_t value) {
  he_graph_step step = {.op = HE_GRAPH_CONSTANT};
  he_type_init(&step.range);
  he_type_set_range(&step.range, value, value);
  return share(graph, &step);
}

uint32_t he_graph_small(he_graph *graph, long value) {
  mpz_t number;
  mpz_init_set_si(number, value);
  const uint32_t step = he_graph_constant(graph, number);
  mpz_clear(number);
  return step;
}

uint32_t he_graph_power(he_graph *graph, unsigned base, size_t exponent) {
  mpz_t power;
  mpz_init(power);
  mpz_ui_pow_ui(power, base, exponent);
  const uint32_t step = he_graph_constant(graph, power);
  mpz_clear(power);
  return step;
}

static uint32_t add_input(he_graph *graph, he_width width, bool is_public) {
  he_graph_step step = {.op = HE_GRAPH_INPUT, .is_public = is_public};
  he_type_init(&step.range);
  he_type_set_bits(&step.range, width.bits, width.is_signed);
  return append(graph, &step);
}

uint32_t he_graph_sized_input(he_graph *graph, he_width width) {
  return add_input(graph, width, false);
}

uint32_t he_graph_public_input(he_graph *graph, size_t bits) {
  return add_input(graph, (he_width){(uint16_t)bits, false}, true);
}

uint32_t he_graph_input(he_graph *graph, const he_type *type) {
  he_graph_step step = {.op = HE_GRAPH_INPUT};
  he_type_init(&step.range);
  he_type_set_range(&step.range, type->low, type->high);
  const uint32_t input = append(graph, &step);
  return he_type_is_constant(type) ? he_graph_constant(graph, type->low) : input;
}

static bool is_number(const he_type *range, long number) {
  return he_type_is_constant(range) && mpz_cmp_si(range->low, number) == 0;
}

static bool is_bit(const he_type *range) {
  return he_range_fits(range, (he_width){1, false});
}

/* The operand that the step always equals, or HE_ABSENT. */
static uint32_t equal_operand(const he_graph *graph, const he_graph_step *step) {
  const uint32_t x = step->operands[0], y = step->operands[1];
  const he_type *a = he_graph_range(graph, x), *b = he_graph_range(graph, y);
  switch (step->op) {
  case HE_GRAPH_WRAP:
    return he_range_fits(a, step->width) ? x : HE_ABSENT;
  case HE_GRAPH_ABS:
    return he_type_is_signed(a) ? HE_ABSENT : x;
  case HE_GRAPH_NONZERO:
    return is_bit(a) ? x : HE_ABSENT;
  case HE_GRAPH_MULTIPLY:
  case HE_GRAPH_QUOTIENT:
    return is_number(b, 1) ? x : HE_ABSENT;
  case HE_GRAPH_AND:
    return x == y || is_number(b, -1) || (y == HE_GRAPH_ONE && is_bit(a)) ? x : HE_ABSENT;
  case HE_GRAPH_OR:
    if (y == HE_GRAPH_ONE && is_bit(a))
      return y;
    return x == y || y == HE_GRAPH_ZERO ? x : HE_ABSENT;
  case HE_GRAPH_MIN:
  case HE_GRAPH_MAX:
    if (x == y || mpz_cmp(a->high, b->low) <= 0)
      return step->op == HE_GRAPH_MIN ? x : y;
    if (mpz_cmp(b->high, a->low) <= 0)
      return step->op == HE_GRAPH_MIN ? y : x;
    return HE_ABSENT;
  case HE_GRAPH_SELECT:
    if (x == HE_GRAPH_ZERO)
      return step->operands[2];
    return is_number(a, 1) || y == step->operands[2] ? y : HE_ABSENT;
  case HE_GRAPH_ADD:
  case HE_GRAPH_SUBTRACT:
  case HE_GRAPH_XOR:
  case HE_GRAPH_MERGE:
  case HE_GRAPH_REMAINDER:
  case HE_GRAPH_SHIFT_LEFT:
  case HE_GRAPH_SHIFT_RIGHT:
    return y == HE_GRAPH_ZERO ? x : HE_ABSENT;
  default:
    return HE_ABSENT;
  }
}

static uint32_t operate(he_graph *graph, he_graph_step step) {
  if (graph->failure != HE_OK)
    return HE_GRAPH_ZERO;
  step.is_public = true;
  for (unsigned i = 0; i < 3; i++) {
    HE_VERIFY(step.operands[i] < graph->count);
    step.is_public &= graph->steps[step.operands[i]].is_public;
  }
  const uint32_t operand = equal_operand(graph, &step);
  if (operand != HE_ABSENT)
    return operand;
  he_type_init(&step.range);
  he_range_of_op(&step.range, step.op, step.width, he_graph_range(graph, step.operands[0]),
                 he_graph_range(graph, step.operands[1]), he_graph_range(graph, step.operands[2]));
  return share(graph, &step);
}

uint32_t he_graph_unary(he_graph *graph, he_graph_op op, uint32_t x) {
  return operate(graph, (he_graph_step){.op = op, .operands = {x}});
}

static uint32_t times_power_of_two(he_graph *graph, uint32_t x, mp_bitcnt_t exponent) {
  return he_graph_binary(graph, HE_GRAPH_MULTIPLY, x, he_graph_power(graph, 2, exponent));
}

uint32_t he_graph_binary(he_graph *graph, he_graph_op op, uint32_t x, uint32_t y) {
  if (op == HE_GRAPH_ADD && x == y)
    return times_power_of_two(graph, x, 1);
  /* As a product it can join a sum. */
  if (op == HE_GRAPH_SHIFT_LEFT && he_graph_is_constant(graph, y))
    return times_power_of_two(graph, x, mpz_get_ui(he_graph_range(graph, y)->low));
  /* Where order is free, a constant goes last, and otherwise the later step. */
  const bool commutes = op < HE_GRAPH_SUBTRACT;
  if (commutes && !he_graph_is_constant(graph, y) && (he_graph_is_constant(graph, x) || x > y))
    return operate(graph, (he_graph_step){.op = op, .operands = {y, x}});
  return operate(graph, (he_graph_step){.op = op, .operands = {x, y}});
}

uint32_t he_graph_find(const he_graph *graph, he_graph_op op, uint32_t x, uint32_t y) {
  const he_graph_step step = {.op = op, .operands = {x, y}};
  const wanted_step wanted = {graph, &step};
  return he_index_find(&graph->index, hash_of(&step), is_same_step, &wanted);
}

uint32_t he_graph_not(he_graph *graph, uint32_t condition) {
  const he_graph_step *step = &graph->steps[condition];
  if (step->op == HE_GRAPH_XOR && step->operands[1] == HE_GRAPH_ONE)
    return step->operands[0];
  return he_graph_binary(graph, HE_GRAPH_XOR, condition, HE_GRAPH_ONE);
}

uint32_t he_graph_shift(he_graph *graph, uint32_t x, long count) {
  if (count >= 0)
    return times_power_of_two(graph, x, (size_t)count);
  return he_graph_binary(graph, HE_GRAPH_SHIFT_RIGHT, x, he_graph_small(graph, -count));
}

uint32_t he_graph_short_quotient(he_graph *graph, uint32_t x, uint32_t y, size_t bits) {
  const uint32_t whole = he_graph_binary(graph, HE_GRAPH_QUOTIENT, x, y);
  if (bits >= he_graph_bits(graph, whole) || bits > HE_MAX_BITS)
    return whole;
  const he_width width = {(uint16_t)bits, false};
  if (he_graph_is_constant(graph, y))
    return he_graph_wrap(graph, whole, width);
  return operate(
      graph, (he_graph_step){.op = HE_GRAPH_SHORT_QUOTIENT, .operands = {x, y}, .width = width});
}

uint32_t he_graph_lookup(he_graph *graph, uint32_t index, const uint32_t *entries) {
  if (graph->failure != HE_OK)
    return HE_GRAPH_ZERO;
  const size_t count = mpz_get_ui(he_graph_high(graph, index)) + 1;
  he_type all;
  he_type_init(&all);
  for (size_t i = 0; i < count; i++)
    he_type_widen(&all, he_graph_range(graph, entries[i]));
  const he_width width = he_width_of(&all);
  he_type_clear(&all);
  mpz_t packed;
  mpz_init(packed);
  for (size_t bit = count * width.bits; bit-- > 0;)
    if (mpz_tstbit(he_graph_low(graph, entries[bit / width.bits]), bit % width.bits))
      mpz_setbit(packed, bit);
  const uint32_t table = he_graph_constant(graph, packed);
  mpz_clear(packed);
  return operate(
      graph, (he_graph_step){.op = HE_GRAPH_LOOKUP, .operands = {index, table}, .width = width});
}

uint32_t he_graph_select(he_graph *graph, uint32_t condition, uint32_t if_true, uint32_t if_false) {
  return operate(
      graph, (he_graph_step){.op = HE_GRAPH_SELECT, .operands = {condition, if_true, if_false}});
}

uint32_t he_graph_wrap(he_graph *graph, uint32_t x, he_width width) {
  return operate(graph, (he_graph_step){.op = HE_GRAPH_WRAP, .operands = {x}, .width = width});
}

uint32_t he_graph_over_bits(he_graph *graph, he_graph_op op, uint32_t x, unsigned bits,
                            uint32_t count) {
  const he_width width = {(uint16_t)bits, false};
  const uint32_t low_bits = he_graph_wrap(graph, x, width);
  return operate(graph, (he_graph_step){.op = op, .operands = {low_bits, count}, .width = width});
}

uint32_t he_graph_narrow(he_graph *graph, uint32_t x, const mpz_t low, const mpz_t high) {
  if (graph->failure != HE_OK)
    return HE_GRAPH_ZERO;
  he_type *range = &graph->steps[x].range;
  mpz_srcptr new_low = mpz_cmp(low, range->low) > 0 ? low : range->low;
  mpz_srcptr new_high = mpz_cmp(high, range->high) < 0 ? high : range->high;
  if (mpz_cmp(new_low, new_high) >= 0)
    return he_graph_constant(graph, new_low);
  he_type_set_range(range, new_low, new_high);
  return x;
}
