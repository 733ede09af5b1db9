/* Rows of wires, read as integers, and the gates that several operations share. */
#ifndef HE_ARITH_WIRES_H
#define HE_ARITH_WIRES_H

#include "eval/inputs.h"

/* Where gates go, and whose costs choose between equivalent circuits. Failures are remembered by
 * the circuit, and words stay safe to use after one. */
typedef struct {
  he_circuit *circuit;
  const he_params *params;
  he_input_list *inputs; /* NULL unless the circuit is bound to them, and so can have tallies */
  bool sums_inputs;      /* set where tallies might have served, had it been bound */
} he_builder;

/* All HE_ZERO; NULL once the circuit has failed. Release them with he_free. */
he_wire *he_wires_new(he_builder *builder, size_t count);

static inline bool he_wire_is_constant(he_wire wire) {
  return wire == HE_ZERO || wire == HE_ONE;
}

/* An integer on somebody else's wires. With none it is 0. */
typedef struct {
  const he_wire *wires;
  size_t count;
  bool is_signed;
} he_view;

/* Drops the leading wires that only extend the number. */
he_view he_view_trimmed(he_view x);
/* The shortest integer that agrees with x in its low `width` bits. */
he_view he_view_wrapped(he_view x, size_t width);
/* x modulo 2^index, which needs index <= x.count if x is signed; and the floor of x / 2^index. */
he_view he_view_below(he_view x, size_t index);
he_view he_view_from(he_view x, size_t index);
/* Any bit, extended by sign or by zeros. */
he_wire he_view_at(he_view x, size_t index);
bool he_view_is_constant(he_view x);

/* Whether the engine pays for a product with a denoise of its own, whatever the noise. */
bool he_and_costs_denoise(const he_builder *builder);

he_wire he_wire_select(he_builder *builder, he_wire condition, he_wire if_true, he_wire if_false);
/* The OR of the wires, as a balanced tree. It overwrites them. */
he_wire he_wires_any(he_builder *builder, he_wire *wires, size_t count);
/* The low `count` bits of -x if the condition holds, and otherwise of x. `out` may be x's wires. */
void he_wires_negate_if(he_builder *builder, he_wire *out, size_t count, he_view x,
                        he_wire condition);

#endif
