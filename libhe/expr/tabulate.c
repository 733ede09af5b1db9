#include "expr/tabulate.h"

enum {
  MOST_STEPS = 256,
  MOST_EVALUATIONS = 1 << 23,
  MANY_USES = 8,
  PRODUCT_LEVELS = 8,
  NO_CIRCUIT_LEVELS = 100,
  TOO_WIDE = HE_TABLE_MOST_BITS + 1
};

static uint32_t tree_levels(uint32_t leaves) {
  return leaves > 1 ? 32 - (uint32_t)__builtin_clz(leaves - 1) : 0;
}

bool he_step_is_wiring(const he_graph *graph, uint32_t index) {
  const he_graph_step *step = &graph->steps[index];
  const uint32_t y = step->operands[1];
  const bool by_constant = he_graph_is_constant(graph, y);
  const bool by_power = by_constant && mpz_popcount(he_graph_low(graph, y)) == 1;
  switch (step->op) {
  case HE_GRAPH_WRAP:
  case HE_GRAPH_COMPLEMENT:
  case HE_GRAPH_MERGE:
    return true;
  case HE_GRAPH_AND:
  case HE_GRAPH_OR:
  case HE_GRAPH_XOR:
  case HE_GRAPH_SHIFT_RIGHT:
    return by_constant;
  case HE_GRAPH_MULTIPLY:
    return by_power;
  case HE_GRAPH_QUOTIENT:
  case HE_GRAPH_REMAINDER:
    return by_power && !he_type_is_signed(he_graph_range(graph, step->operands[0]));
  case HE_GRAPH_SELECT:
    return by_constant && he_graph_is_constant(graph, step->operands[2]);
  default:
    return false;
  }
}

static uint32_t levels_of(const he_graph *graph, uint32_t index) {
  const he_graph_step *step = &graph->steps[index];
  const uint32_t x = step->operands[0], y = step->operands[1];
  const uint32_t carry = tree_levels(HE_MAX(he_graph_bits(graph, x), he_graph_bits(graph, y))) +
                         !(he_graph_is_constant(graph, x) || he_graph_is_constant(graph, y));
  switch (he_step_is_wiring(graph, index) ? HE_GRAPH_WRAP : step->op) {
  case HE_GRAPH_WRAP:
    return 0;
  case HE_GRAPH_AND:
  case HE_GRAPH_OR:
  case HE_GRAPH_XOR:
  case HE_GRAPH_SELECT:
    return 1;
  case HE_GRAPH_NONZERO:
  case HE_GRAPH_ZERO_DIVISOR:
  case HE_GRAPH_EQUAL:
  case HE_GRAPH_LESS:
  case HE_GRAPH_ADD:
  case HE_GRAPH_SUBTRACT:
    return carry;
  case HE_GRAPH_ABS:
  case HE_GRAPH_MIN:
  case HE_GRAPH_MAX:
    return carry + 1;
  case HE_GRAPH_MULTIPLY:
  case HE_GRAPH_POPCOUNT:
    return PRODUCT_LEVELS;
  default:
    return NO_CIRCUIT_LEVELS;
  }
}

static he_support leaf(const he_graph *graph, uint32_t step) {
  if (he_graph_is_constant(graph, step))
    return (he_support){.count = 0};
  return (he_support){{step}, .count = 1, .bits = he_graph_bits(graph, step)};
}

/* A step with many users is worked out once in any case. */
he_support he_support_as_operand(const he_tabulator *t, uint32_t step) {
  const he_support *own = &t->supports[step], itself = leaf(t->graph, step);
  const bool stands_alone = own->bits > HE_TABLE_MOST_BITS ||
                            (own->levels == 0 && itself.bits <= own->bits) ||
                            (t->needed[step].uses > MANY_USES && itself.bits < TOO_WIDE);
  return stands_alone ? itself : *own;
}

static size_t place_among(const uint32_t *steps, size_t count, uint32_t step) {
  size_t at = 0;
  while (at < count && steps[at] != step)
    at++;
  return at;
}

static void unite(he_support *out, const he_graph *graph, he_support added) {
  out->bits = added.bits < TOO_WIDE ? out->bits : TOO_WIDE;
  for (size_t i = 0; i < added.count && out->bits < TOO_WIDE; i++) {
    if (place_among(out->leaves, out->count, added.leaves[i]) < out->count)
      continue;
    out->bits += he_graph_bits(graph, added.leaves[i]);
    if (out->bits < TOO_WIDE)
      out->leaves[out->count++] = added.leaves[i];
  }
  out->steps += added.steps;
  out->levels = HE_MAX(out->levels, added.levels);
}

static he_support support_of(const he_tabulator *t, uint32_t index) {
  const he_graph_step *step = &t->graph->steps[index];
  if (he_graph_operands(step->op) == 0)
    return leaf(t->graph, index);
  he_support far = {.steps = 1}, near = far;
  for (unsigned k = 0; k < he_graph_operands(step->op); k++) {
    unite(&far, t->graph, he_support_as_operand(t, step->operands[k]));
    unite(&near, t->graph, leaf(t->graph, step->operands[k]));
  }
  he_support support = far.bits < TOO_WIDE && far.steps <= MOST_STEPS ? far : near;
  support.levels += levels_of(t->graph, index);
  return support;
}

bool he_tabulator_init(he_tabulator *out, const he_graph *graph, const he_needed_bits *needed) {
  *out = (he_tabulator){graph, needed, he_alloc(graph->count, sizeof(he_support)), 0};
  for (uint32_t i = 0; out->supports && i < graph->count; i++)
    if (needed[i].uses)
      out->supports[i] = support_of(out, i);
  return out->supports;
}

bool he_table_is_shallower(const he_tabulator *t, uint32_t step) {
  const he_support *support = &t->supports[step];
  return support->bits < TOO_WIDE && support->levels > tree_levels(support->bits) + 2;
}

/* ---- Values ------------------------------------------------------------------------------- */

/* The leaves, and then the steps between them and the root, each after its operands. A value is a
 * range of one number, so the rules for ranges work it out. */
typedef struct {
  const he_graph *graph;
  size_t count;
  uint32_t steps[HE_TABLE_MOST_BITS + MOST_STEPS];
  const he_type *operands[HE_TABLE_MOST_BITS + MOST_STEPS][3];
  he_type values[HE_TABLE_MOST_BITS + MOST_STEPS];
} cone;

static const he_type *visit(cone *c, uint32_t step) {
  if (he_graph_is_constant(c->graph, step))
    return he_graph_range(c->graph, step);
  const size_t at = place_among(c->steps, c->count, step);
  if (at < c->count)
    return &c->values[at];
  const he_type *operands[3];
  for (unsigned k = 0; k < 3; k++)
    operands[k] = visit(c, c->graph->steps[step].operands[k]);
  memcpy((void *)c->operands[c->count], (const void *)operands, sizeof operands);
  c->steps[c->count] = step;
  return &c->values[c->count++];
}

static void clamp(he_type *value, const he_type *range) {
  if (mpz_cmp(value->low, range->low) < 0)
    mpz_set(value->low, range->low);
  if (mpz_cmp(value->low, range->high) > 0)
    mpz_set(value->low, range->high);
  mpz_set(value->high, value->low);
}

static void evaluate(cone *c, size_t leaves, uint32_t index) {
  for (size_t i = 0; i < c->count; i++) {
    const he_graph_step *step = &c->graph->steps[c->steps[i]];
    if (i < leaves) {
      const uint32_t bits = he_graph_bits(c->graph, c->steps[i]), field = index % (1U << bits);
      const bool is_negative = he_type_is_signed(&step->range) && field >> (bits - 1);
      mpz_set_si(c->values[i].low, (long)field - ((long)is_negative << bits));
      index >>= bits;
    } else {
      he_range_of_op(&c->values[i],
                     step->op == HE_GRAPH_SHORT_QUOTIENT ? HE_GRAPH_QUOTIENT : step->op,
                     step->width, c->operands[i][0], c->operands[i][1], c->operands[i][2]);
    }
    if (i >= leaves && step->op == HE_GRAPH_SELECT)
      mpz_set(c->values[i].low, c->operands[i][mpz_sgn(c->operands[i][0]->low) ? 1 : 2]->low);
    clamp(&c->values[i], &step->range);
  }
}

he_status he_tabulate(int64_t *entries, he_tabulator *t, uint32_t step, const he_support *support) {
  if (support->bits >= TOO_WIDE || he_graph_bits(t->graph, step) > 63 ||
      t->evaluations > MOST_EVALUATIONS)
    return HE_ERR_LIMIT;
  cone *c = he_alloc(1, sizeof *c);
  if (!c)
    return HE_ERR_MEMORY;
  c->graph = t->graph;
  c->count = support->count;
  memcpy(c->steps, support->leaves, support->count * sizeof *c->steps);
  const he_type *root = visit(c, step);
  for (size_t i = 0; i < c->count; i++)
    he_type_init(&c->values[i]);
  for (uint32_t index = 0; index >> support->bits == 0; index++) {
    evaluate(c, support->count, index);
    entries[index] = mpz_get_si(root->low);
  }
  t->evaluations += c->count << support->bits;
  for (size_t i = 0; i < c->count; i++)
    he_type_clear(&c->values[i]);
  he_free(c);
  return HE_OK;
}
