/* Runs a plan on ciphertexts, on threads. */
#ifndef HE_EVAL_RUN_H
#define HE_EVAL_RUN_H

#include "engine/server.h"
#include "eval/bits.h"
#include "eval/cost.h"

/* Sees a value as it is made, as one bit of HE_PACKED_WHOLE. */
typedef void he_watch_fn(void *context, const he_step *step, unsigned output, const he_bits *bit);

/* All that evaluation has. With no key it only adds up what the runs would cost. */
typedef struct {
  const he_params *params;
  const void *key; /* an open evaluation key */
  he_cost *cost;   /* of a dry run */
  he_work *work;
  he_counters *counters;   /* of a real one */
  uint64_t salt;           /* random; each gate takes the next */
  double held_bytes;       /* what the caller keeps in memory beside a run */
  double affordable_bytes; /* the most that a run was found to have room for */
  he_watch_fn *watch;
  void *watch_context;
  void **scratch; /* [thread], made on first use and kept between runs */
  size_t scratch_count;
} he_machine;

/* Frees the scratch, which belongs to one key. */
void he_machine_release(he_machine *machine);

/* Where an input comes from: bit `index` of `bits` or, if that is NULL, a public mask of slots. */
typedef struct {
  const he_bits *bits;
  size_t index;
  const uint8_t *mask;
} he_stored_input;

/* The outputs, each a whole ciphertext. A dry run gives only their bounds. */
typedef struct {
  uint8_t *packed, *bounds; /* as stored */
} he_outputs;

/* Clear `out` even after a failure. */
he_status he_machine_run_plan(he_machine *machine, he_outputs *out, const he_plan *plan,
                              const he_stored_input *inputs);
/* Plans and runs. */
he_status he_machine_run(he_machine *machine, he_outputs *out, const he_circuit *circuit,
                         const he_stored_input *inputs);

/* Outputs [first, first + count), as a run that borrows them. */
he_bits he_outputs_slice(const he_outputs *outputs, const he_params *params, size_t first,
                         size_t count);
void he_outputs_clear(he_outputs *outputs);

#endif
