/* The gates that circuits are made of and engines run. */
#ifndef HE_BASE_GATE_H
#define HE_BASE_GATE_H

typedef enum {
  HE_GATE_INPUT,    /* the input numbered `argument` */
  HE_GATE_CONSTANT, /* `argument`, 0 or 1, in every slot */
  HE_GATE_NOT,
  HE_GATE_XOR,
  HE_GATE_MERGE, /* XOR of two bits that are never both 1 */
  HE_GATE_AND,
  HE_GATE_HALF_ADDER, /* two inputs; output 0 is the sum, output 1 the carry */
  HE_GATE_FULL_ADDER, /* three inputs; the same outputs */
  HE_GATE_DENOISE,
  HE_GATE_ROTATE, /* a denoise after which slot j holds slot j + 4^argument, cyclically */
  /* A denoise that gives bit `argument % 256` of a tally, whose bits had the packing
   * `argument / 256`. Its inputs are the tally and the bit below or, for bit 0, the tally again.
   * Under HE_PACKED_SLICES the first is that bit's own ciphertext of a total. */
  HE_GATE_READ_OUT,
  /* A half adder whose carry is XORed with a third input. Only plans have it, and only on an engine
   * where it counts as a denoise. */
  HE_GATE_FLIPPED_ADDER,
  HE_GATE_KINDS
} he_gate;

static inline unsigned he_gate_inputs(he_gate gate) {
  static const unsigned char inputs[HE_GATE_KINDS] = {
      [HE_GATE_NOT] = 1,          [HE_GATE_XOR] = 2,        [HE_GATE_MERGE] = 2,
      [HE_GATE_AND] = 2,          [HE_GATE_HALF_ADDER] = 2, [HE_GATE_FULL_ADDER] = 3,
      [HE_GATE_DENOISE] = 1,      [HE_GATE_ROTATE] = 1,     [HE_GATE_READ_OUT] = 2,
      [HE_GATE_FLIPPED_ADDER] = 3};
  return inputs[gate];
}

static inline unsigned he_gate_outputs(he_gate gate) {
  return gate == HE_GATE_HALF_ADDER || gate == HE_GATE_FULL_ADDER || gate == HE_GATE_FLIPPED_ADDER
             ? 2
             : 1;
}

#endif
