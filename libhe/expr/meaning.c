#include "expr/meaning.h"

he_meaning he_meaning_of(he_fraction number) {
  return (he_meaning){.number = number, .zeroed = HE_ABSENT};
}

he_meaning he_meaning_of_step(uint32_t integer) {
  return he_meaning_of(he_fraction_of(integer));
}

/* A stored NA has the bits of 0. Where 0 is outside the type, the NA bit itself fills them with a
 * number that is inside, so that the range stays tight. */
static uint32_t filled(he_graph *graph, uint32_t stored, uint32_t na, const he_type *type) {
  if (mpz_sgn(type->low) <= 0 && mpz_sgn(type->high) >= 0)
    return stored;
  const uint32_t filler =
      he_graph_select(graph, na, he_graph_constant(graph, type->low), HE_GRAPH_ZERO);
  return he_graph_narrow(graph, he_graph_binary(graph, HE_GRAPH_MERGE, stored, filler), type->low,
                         type->high);
}

he_meaning he_meaning_of_input(he_graph *graph, const he_type *type) {
  he_type range;
  he_type_init(&range);
  (type->nullable ? he_type_widen : he_type_copy)(&range, type);
  he_meaning value = he_meaning_of_step(he_graph_input(graph, &range));
  if (type->nullable) {
    he_type_set_bits(&range, 1, false);
    value.na = he_graph_input(graph, &range);
    value.zeroed = value.number.numerator;
    value.number.numerator = filled(graph, value.zeroed, value.na, type);
  }
  he_type_clear(&range);
  if (type->places)
    value.number.over = he_graph_power(graph, 10, type->places);
  value.form = (he_form){.categories = type->categories,
                         .kind = type->kind,
                         .places = type->places,
                         .real = type->real || type->places > 0,
                         .secrecy = HE_SECRET};
  return value;
}

/* x || y. Sums repeat their operands' conditions, so one that is there already is not added. */
static uint32_t either(he_graph *graph, uint32_t x, uint32_t y) {
  if (x == HE_GRAPH_ZERO || y == HE_GRAPH_ZERO)
    return x == HE_GRAPH_ZERO ? y : x;
  const uint32_t early = HE_MIN(x, y), late = HE_MAX(x, y);
  const he_graph_step *step = &graph->steps[late];
  if (step->op == HE_GRAPH_OR && (step->operands[0] == early || step->operands[1] == early))
    return late;
  return he_graph_binary(graph, HE_GRAPH_OR, x, y);
}

uint32_t he_meaning_is_na(he_graph *graph, const he_meaning *value) {
  return either(graph, value->missing, value->na);
}

void he_meaning_add_na(he_graph *graph, he_meaning *value, uint32_t condition) {
  if (graph->steps[condition].is_public) {
    value->missing = either(graph, value->missing, condition);
    return;
  }
  const uint32_t na = either(graph, value->na, condition);
  if (na != value->na)
    value->zeroed = HE_ABSENT;
  value->na = na;
}

void he_meaning_share_na(he_graph *graph, he_meaning *value, const he_meaning *other) {
  he_meaning_add_na(graph, value, other->missing);
  he_meaning_add_na(graph, value, other->na);
}

uint32_t he_meaning_zeroed(he_graph *graph, const he_meaning *value) {
  if (value->zeroed != HE_ABSENT)
    return value->zeroed;
  return he_graph_select(graph, value->na, HE_GRAPH_ZERO, value->number.numerator);
}
