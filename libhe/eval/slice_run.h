/* Plans a circuit on slices, and runs it on threads. Needs: he_params_have_slices. */
#ifndef HE_EVAL_SLICE_RUN_H
#define HE_EVAL_SLICE_RUN_H

#include "eval/machine.h"
#include "eval/slice_levels.h"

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
