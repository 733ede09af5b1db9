/* A program as exact integer operations, each with its range. Equal steps are shared, and a step
 * whose range is one number becomes a constant. No gate is built here. */
#ifndef HE_EXPR_GRAPH_H
#define HE_EXPR_GRAPH_H

#include "base/hash_index.h"
#include "expr/range.h"

typedef struct {
  he_graph_op op;
  uint32_t operands[3]; /* earlier steps; the unused ones are HE_GRAPH_ZERO */
  he_width width;       /* of the operations that speak of one */
  uint32_t part;
  bool is_public; /* it depends on no encrypted input */
  he_type range;
} he_graph_step;

/* The first steps of every graph. */
enum { HE_GRAPH_ZERO = 0, HE_GRAPH_ONE = 1 };

/* A failure is remembered, and later calls give HE_GRAPH_ZERO. */
typedef struct he_graph {
  he_graph_step *steps;
  size_t count, capacity;
  he_index index;
  uint32_t part;       /* of new steps */
  uint64_t range_bits; /* of every range so far, to bound memory and time */
  he_status failure;
} he_graph;

/* Clear the graph even if this fails. */
he_status he_graph_init(he_graph *graph, he_error *error);
void he_graph_clear(he_graph *graph);
/* A limit is reported at `span`. */
he_status he_graph_status(const he_graph *graph, he_extent span, he_error *error);
void he_graph_fail(he_graph *graph, he_status status);
/* Counts one more copy of a step's range against the limit. */
void he_graph_charge(he_graph *graph, uint32_t step);

/* Good until the next step is added. */
static inline const he_type *he_graph_range(const he_graph *graph, uint32_t step) {
  return &graph->steps[step].range;
}

static inline uint32_t he_graph_bits(const he_graph *graph, uint32_t step) {
  return (uint32_t)he_type_bits(he_graph_range(graph, step));
}

static inline bool he_graph_is_constant(const he_graph *graph, uint32_t step) {
  return graph->steps[step].op == HE_GRAPH_CONSTANT;
}

/* The number of a constant, or else the least that the step can be. */
static inline mpz_srcptr he_graph_low(const he_graph *graph, uint32_t step) {
  return graph->steps[step].range.low;
}

static inline mpz_srcptr he_graph_high(const he_graph *graph, uint32_t step) {
  return graph->steps[step].range.high;
}

/* The narrowest iN or uN that holds a range. */
static inline he_width he_width_of(const he_type *range) {
  return (he_width){(uint16_t)he_type_bits(range), he_type_is_signed(range)};
}

uint32_t he_graph_constant(he_graph *graph, const mpz_t value);
uint32_t he_graph_small(he_graph *graph, long value);
uint32_t he_graph_power(he_graph *graph, unsigned base, size_t exponent);
/* The circuit's next input. It has its bits there even if it is public. */
uint32_t he_graph_input(he_graph *graph, const he_type *type);
uint32_t he_graph_sized_input(he_graph *graph, he_width width);
/* The same for a uN that the server knows, but that differs from row to row. */
uint32_t he_graph_public_input(he_graph *graph, size_t bits);
uint32_t he_graph_unary(he_graph *graph, he_graph_op op, uint32_t x);
uint32_t he_graph_binary(he_graph *graph, he_graph_op op, uint32_t x, uint32_t y);
/* The step of two operands, in this order, if it has been made; or HE_ABSENT. */
uint32_t he_graph_find(const he_graph *graph, he_graph_op op, uint32_t x, uint32_t y);
/* Of a step that is 0 or 1. */
uint32_t he_graph_not(he_graph *graph, uint32_t condition);
/* x * 2^count, or its floor where the count is negative. */
uint32_t he_graph_shift(he_graph *graph, uint32_t x, long count);
/* x / y, for x >= 0 and y > 0. Where that has more than `bits` bits, the result means nothing. */
uint32_t he_graph_short_quotient(he_graph *graph, uint32_t x, uint32_t y, size_t bits);
/* The constant entries[index]. Needs: the index is not negative, and has an entry for each number
 * up to its highest. */
uint32_t he_graph_lookup(he_graph *graph, uint32_t index, const uint32_t *entries);
uint32_t he_graph_select(he_graph *graph, uint32_t condition, uint32_t if_true, uint32_t if_false);
uint32_t he_graph_wrap(he_graph *graph, uint32_t x, he_width width);
/* A rotation by `count`, or a count of bits, over the low `bits` bits of x. */
uint32_t he_graph_over_bits(he_graph *graph, he_graph_op op, uint32_t x, unsigned bits,
                            uint32_t count);
/* Records that x always lies in [low, high], which intervals alone cannot see. */
uint32_t he_graph_narrow(he_graph *graph, uint32_t x, const mpz_t low, const mpz_t high);

#endif
