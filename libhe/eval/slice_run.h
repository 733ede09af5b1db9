/* Plans a circuit on slices, and runs it on threads. Needs: he_params_have_slices. */
#ifndef HE_EVAL_SLICE_RUN_H
#define HE_EVAL_SLICE_RUN_H

#include "circuit/slices.h"
#include "eval/machine.h"

/* log2 of a bound on the noise of a stored slice, on the scale of he_slice_limits. */
double he_slice_stored_noise(const he_params *params, const he_bits *run, size_t index);
/* The same for a sum, at the least that any plan can give it. `noise` has that of each earlier
 * node; a mask's is not read. It never falls as they rise. */
double he_slice_sum_noise(const he_params *params, const he_slice_circuit *circuit, uint32_t node,
                          const double *noise);
/* Rough seconds for a sum, in the units of gate_cost, if `depth_left` products follow it. */
double he_slice_sum_cost(const he_params *params, const he_slice_circuit *circuit, uint32_t node,
                         unsigned depth_left);

/* Slice `index` of a run. */
typedef struct {
  const he_bits *bits;
  uint32_t index;
} he_slice_input;

/* Starts zeroed; release both `stored`, even after a failure. A dry run gives only bounds. */
typedef struct {
  he_owned_bits kept; /* of HE_PACKED_SLICES */
  /* For each total in turn, a whole ciphertext for each bit of its `most`, lowest first. Only
   * HE_GATE_READ_OUT, with that bit's number and the packing HE_PACKED_SLICES, may read one. */
  he_owned_bits totals;
} he_slice_outputs;

/* `masks` has a byte for each slot of each. Needs: every output is within he_slice_limits. */
he_status he_machine_run_slices(he_machine *machine, he_slice_outputs *out,
                                const he_slice_circuit *circuit, const he_slice_input *inputs,
                                const uint8_t *const *masks);

#endif
