#include "expr/graph.h"
#include "base/verify.h"

#include <string.h>

/* The two ends of the ranges then take at most 256 MB. */
static const uint64_t max_range_bits = 1ULL << 30;

he_status he_graph_init(he_graph *graph, he_error *error) {
  *graph = (he_graph){0};
  (void)he_graph_small(graph, 0);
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

void he_graph_charge(he_graph *graph, uint32_t step) {
  /* A step takes some memory however narrow it is. */
  graph->range_bits += HE_MAX(he_type_bits(he_graph_range(graph, step)), 128);
  if (graph->range_bits > max_range_bits && graph->failure == HE_OK)
    graph->failure = HE_ERR_LIMIT;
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
    *step = (he_graph_step){.op = HE_GRAPH_CONSTANT, .range = step->range};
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
    return he_range_fits(a, (he_width){1, false}) ? x : HE_ABSENT;
  case HE_GRAPH_MULTIPLY:
  case HE_GRAPH_QUOTIENT:
    return is_number(b, 1) ? x : HE_ABSENT;
  case HE_GRAPH_AND:
    return x == y || is_number(b, -1) ? x : HE_ABSENT;
  case HE_GRAPH_OR:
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
  for (unsigned i = 0; i < 3; i++)
    HE_VERIFY(step.operands[i] < graph->count);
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
  mpz_t factor;
  mpz_init(factor);
  mpz_setbit(factor, exponent);
  const uint32_t y = he_graph_constant(graph, factor);
  mpz_clear(factor);
  return he_graph_binary(graph, HE_GRAPH_MULTIPLY, x, y);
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
  he_type *range = &graph->steps[x].range;
  mpz_srcptr new_low = mpz_cmp(low, range->low) > 0 ? low : range->low;
  mpz_srcptr new_high = mpz_cmp(high, range->high) < 0 ? high : range->high;
  if (mpz_cmp(new_low, new_high) >= 0)
    return he_graph_constant(graph, new_low);
  he_type_set_range(range, new_low, new_high);
  return x;
}
