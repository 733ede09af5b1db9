/* A circuit under construction, with the stored bits that feed it. */
#ifndef HE_PROGRAM_BOUND_CIRCUIT_H
#define HE_PROGRAM_BOUND_CIRCUIT_H

#include "arith/word.h"
#include "base/hash_index.h"
#include "eval/run.h"
#include "expr/expr.h"

/* Failures are remembered by the circuit. It must not move, since its builder points into it. */
typedef struct {
  he_builder builder;
  he_input_list inputs;
  he_index fresh_runs;         /* the first input from each, by its identity */
  bool without_tallies;        /* set it before loading, to leave all sums to adders */
  bool is_priced, tallies_pay; /* for the program that is applied */
  he_wire *arguments;          /* for the next he_bound_circuit_apply */
  size_t argument_count, argument_capacity;
} he_bound_circuit;

/* Clear it even after a failure. */
he_status he_bound_circuit_init(he_bound_circuit *out, const he_params *params, he_error *error);
void he_bound_circuit_clear(he_bound_circuit *bound);

/* Here the word of a nullable type is its stored bits, unsigned, with the NA bit on top. */

/* The value of `type` that starts at bit `first`. `bits` must last until the circuit has run. */
void he_bound_circuit_load(he_bound_circuit *bound, he_word *out, const he_type *type,
                           const he_bits *bits, size_t first);
/* Stored tally `index` of `bits`, which sums `fresh_bits` bits. With one it is an ordinary bit, and
 * with more it may only be a term of he_arith_sum. */
he_wire he_bound_circuit_load_tally(he_bound_circuit *bound, const he_bits *bits, size_t index,
                                    he_packing packing, uint32_t fresh_bits);
/* A wire that is 1 in the slots that are on, out of `slots`. `on` must last likewise. */
he_wire he_bound_circuit_mask(he_bound_circuit *bound, const uint8_t *on, size_t slots);

/* The same, but even where all slots are alike it is no constant, so it costs the same whatever
 * they hold. */
he_wire he_bound_circuit_public(he_bound_circuit *bound, const uint8_t *on);

/* Queues the next argument: a wire, or a word of `type` as it is stored in the wider type `as`. */
void he_bound_circuit_pass_wire(he_bound_circuit *bound, he_wire wire);
void he_bound_circuit_pass_as(he_bound_circuit *bound, const he_word *word, const he_type *type,
                              const he_type *as);
/* Adds such a word to the outputs, as zeros where `mask` is 0. */
void he_bound_circuit_output_as(he_bound_circuit *bound, const he_word *word, const he_type *type,
                                const he_type *as, he_wire mask);
/* Builds a copy of a lowered program on the queued arguments, and sets a word for each result.
 * If the program sums its inputs, the first call comes before any other gate. */
void he_bound_circuit_apply(he_bound_circuit *bound, he_word *results, const he_lowered *lowered);

/* What it takes to give `word`, which becomes its only output. */
uint64_t he_bound_circuit_denoises(he_bound_circuit *bound, const he_word *word);
/* Clear `out` even after a failure. */
he_status he_bound_circuit_run(he_bound_circuit *bound, he_machine *machine, he_outputs *out);
/* Runs it with `word` as its only output. */
he_status he_bound_circuit_compute(he_bound_circuit *bound, he_machine *machine, he_owned_bits *out,
                                   const he_word *word);

#endif
