#include "arith/wires.h"

#include "base/memory.h"

he_wire *he_wires_new(he_builder *builder, size_t count) {
  he_wire *wires = he_circuit_failed(builder->circuit) ? NULL : he_alloc(count, sizeof *wires);
  if (!wires)
    he_circuit_fail(builder->circuit, HE_ERR_MEMORY);
  return wires;
}

he_view he_view_trimmed(he_view x) {
  while (x.is_signed && x.count > 1 && x.wires[x.count - 1] == x.wires[x.count - 2])
    x.count--;
  for (; x.count > 0 && x.wires[x.count - 1] == HE_ZERO; x.count--)
    x.is_signed = false;
  return x;
}

he_view he_view_wrapped(he_view x, size_t width) {
  return x.count < width ? x : he_view_trimmed((he_view){x.wires, width, true});
}

he_view he_view_below(he_view x, size_t index) {
  return he_view_trimmed((he_view){x.wires, HE_MIN(index, x.count), false});
}

he_view he_view_from(he_view x, size_t index) {
  const size_t dropped = HE_MIN(index, x.count - x.is_signed);
  return x.count ? (he_view){x.wires + dropped, x.count - dropped, x.is_signed} : x;
}

he_wire he_view_at(he_view x, size_t index) {
  if (index < x.count)
    return x.wires[index];
  return x.is_signed && x.count > 0 ? x.wires[x.count - 1] : HE_ZERO;
}

bool he_view_is_constant(he_view x) {
  for (size_t i = 0; i < x.count; i++)
    if (!he_wire_is_constant(x.wires[i]))
      return false;
  return true;
}

bool he_and_costs_denoise(const he_builder *builder) {
  const double *cost = builder->params->gate_cost;
  return 2 * cost[HE_GATE_AND] > cost[HE_GATE_DENOISE];
}

he_wire he_wire_select(he_builder *builder, he_wire condition, he_wire if_true, he_wire if_false) {
  he_circuit *circuit = builder->circuit;
  if (he_wire_is_constant(condition) || if_true == if_false)
    return condition == HE_ONE ? if_true : if_false;
  if (if_true == he_circuit_not(circuit, if_false))
    return he_circuit_xor(circuit, condition, if_false);
  /* The form with one product has two XORs, and each may cost as much as a product. */
  if (he_and_costs_denoise(builder) || he_wire_is_constant(if_true) ||
      he_wire_is_constant(if_false)) {
    const he_wire taken = he_circuit_and(circuit, condition, if_true);
    const he_wire left = he_circuit_and(circuit, he_circuit_not(circuit, condition), if_false);
    return he_circuit_merge(circuit, taken, left);
  }
  const he_wire difference = he_circuit_xor(circuit, if_true, if_false);
  return he_circuit_xor(circuit, if_false, he_circuit_and(circuit, condition, difference));
}

he_wire he_wires_any(he_builder *builder, he_wire *wires, size_t count) {
  for (; count > 1; count = (count + 1) / 2)
    for (size_t i = 0; i < count; i += 2)
      wires[i / 2] =
          he_circuit_or(builder->circuit, wires[i], i + 1 < count ? wires[i + 1] : HE_ZERO);
  return count ? wires[0] : HE_ZERO;
}

/* Negation flips every bit above the lowest 1. */
void he_wires_negate_if(he_builder *builder, he_wire *out, size_t count, he_view x,
                        he_wire condition) {
  he_wire flip = HE_ZERO;
  for (size_t i = 0; i < count; i++) {
    const he_wire bit = he_view_at(x, i);
    out[i] = he_circuit_xor(builder->circuit, bit, flip);
    if (i + 1 < count)
      flip = he_circuit_majority(builder->circuit, bit, flip, condition);
  }
}
