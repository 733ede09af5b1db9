/* Where each input of a circuit comes from. */
#ifndef HE_EVAL_INPUTS_H
#define HE_EVAL_INPUTS_H

#include "engine/server.h"
#include "eval/bits.h"
#include "eval/plan.h"

/* A tally if there is one; or else ciphertext `index` of `bits`; or else a public mask of slots. */
typedef struct {
  he_tally *tally; /* owned, with its terms in the same allocation */
  const he_bits *bits;
  const uint8_t *mask;
  uint32_t index;
  uint16_t slot; /* if that is a slice */
  /* How many fresh bits the ciphertext in `bits` sums, and their packing; 0 if it may not join a
   * tally. Over 1 it is an unread tally, and no gate but HE_GATE_READ_OUT may read it. */
  uint16_t fresh_bits;
  uint8_t packing;
} he_stored_input;

/* Starts zeroed. */
typedef struct {
  he_stored_input *items; /* [input of the circuit] */
  size_t count, capacity;
  size_t term_count; /* of all the tallies */
} he_input_list;

void he_input_list_clear(he_input_list *list);
/* Notes where the next input comes from. It takes the tally; a failure goes to the circuit. */
void he_input_list_add(he_input_list *list, he_circuit *circuit, he_stored_input input);
/* With room for `count` terms. NULL if memory ran out. */
he_tally *he_tally_new(he_packing packing, size_t count);

/* Reading one is a hand-over. */
static inline bool he_stored_input_is_slot(const he_stored_input *input) {
  return !input->tally && input->bits && he_packing_is_sliced(input->bits->packed.packing);
}

he_bound he_stored_input_bound(const he_stored_input *input, const he_params *params);
/* Of each of the circuit's inputs; NULL if memory ran out. Release them with he_free. */
he_bound *he_stored_input_bounds(const he_stored_input *inputs, const he_circuit *circuit,
                                 const he_params *params);
he_status he_plan_for_inputs(he_plan *out, const he_circuit *circuit, const he_stored_input *inputs,
                             const he_params *params, he_error *error);

#endif
