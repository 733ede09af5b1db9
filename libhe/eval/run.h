/* Runs a plan on ciphertexts, on threads. */
#ifndef HE_EVAL_RUN_H
#define HE_EVAL_RUN_H

#include "eval/machine.h"

/* Frees the scratch, which belongs to one key. */
void he_machine_release(he_machine *machine);

/* The outputs, each a whole ciphertext. A dry run gives only their bounds. */
typedef struct {
  uint8_t *packed, *bounds; /* as stored */
} he_outputs;

/* Clear `out` even after a failure. */
he_status he_machine_run_plan(he_machine *machine, he_outputs *out, const he_plan *plan,
                              const he_stored_input *inputs);
/* The plan that this machine would run. NULL bounds are fresh from the secret key. */
he_status he_machine_plan(const he_machine *machine, he_plan *out, const he_circuit *circuit,
                          const he_bound *input_bounds);
/* Whether it was made under this machine's settings. */
bool he_machine_suits_plan(const he_machine *machine, const he_plan *plan);
/* Plans and runs. */
he_status he_machine_run(he_machine *machine, he_outputs *out, const he_circuit *circuit,
                         const he_stored_input *inputs);

/* Sets `out` to `count` unread tallies, each a whole ciphertext. It needs no circuit or denoise. */
he_status he_machine_tally(he_machine *machine, he_owned_bits *out, const he_tally *tallies,
                           size_t count);

/* Outputs [first, first + count), as a run that borrows them. */
he_bits he_outputs_slice(const he_outputs *outputs, const he_params *params, size_t first,
                         size_t count);
void he_outputs_clear(he_outputs *outputs);

#endif
