#include "arith/arith.h"
#include "base/memory.h"

/* Non-restoring, two bits of x at a time: with the root q so far, the remainder loses 4q + 1 if it
 * is not negative, and otherwise gains 4q + 3. With k bits of root it fits in k + 2 signed bits.
 * `rest` holds x, and is the remainder from bit 2 * `at` up. */
static void find_root(he_circuit *circuit, he_wire *root, he_wire *rest, size_t root_bits) {
  he_wire subtract = HE_ONE;
  for (size_t at = root_bits; at-- > 0 && !he_circuit_failed(circuit);) {
    const size_t width = root_bits - at + 2;
    he_wire *window = rest + 2 * at, carry = HE_ZERO;
    for (size_t i = 0; i < width; i++) {
      const he_wire addend = i < 2 ? HE_ONE : he_circuit_xor(circuit, root[at + i - 1], subtract);
      he_circuit_adder(circuit, &window[i], &carry, window[i], addend, carry);
    }
    subtract = root[at] = he_circuit_not(circuit, window[width - 1]);
  }
}

void he_arith_sqrt(he_builder *builder, he_word *out, const he_word *x) {
  const he_view value = he_view_of(x);
  const size_t bits = value.count - value.is_signed, root_bits = (bits + 1) / 2;
  if (root_bits * root_bits > HE_MAX_GATES) /* an adder and a XOR for each bit of each step */
    he_circuit_fail(builder->circuit, HE_ERR_LIMIT);
  he_wire *root = he_wires_new(builder, 3 * root_bits + 2);
  if (root) {
    he_wire *rest = root + root_bits + 1;
    for (size_t i = 0; i < bits; i++)
      rest[i] = value.wires[i];
    find_root(builder->circuit, root, rest, root_bits);
    for (size_t i = 0; i < root_bits; i++)
      root[i] = he_wire_select(builder, he_word_sign(x), HE_ZERO, root[i]);
  }
  he_word_assign(builder, out, (he_view){root, root_bits, false});
  he_free(root);
}
