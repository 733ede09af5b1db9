/* The rows' program, cut in two: as much as is shallow enough runs on slices, and the rest runs on
 * ordinary bits, row by row. Reading a slot costs far less than a gate, so the cut is as late as it
 * can be. */
#ifndef HE_EXPR_CUT_H
#define HE_EXPR_CUT_H

#include "circuit/slices.h"
#include "expr/expr.h"

/* An input of the rows' circuit that is a stored bit. */
typedef struct {
  double noise; /* of its slices; infinite if it is in none */
  bool is_single;
  bool has_later_rows; /* in the spare slots of a block */
} he_cut_input;

/* A sum over rows that needs no gate for any row. */
typedef struct {
  /* Each term's `input` is a node to total. The weights are positive, and those that differ by a
   * power of two are neighbours, rising. NULL if the rest must give the result. */
  he_linear_form *totalled;
  he_linear_form *singles; /* each term's `input` is an input of the rows' circuit */
} he_cut_sum;

/* Starts zeroed. */
typedef struct {
  /* For one block, with no outputs. Its inputs are numbered as those of the rows' circuit. Its
   * masks are the bits of the ports that are not carried, and then where each result is present. */
  he_slice_circuit circuit;
  size_t port_masks;
  double *noise;  /* [node] */
  double seconds; /* for one block, in the units of gate_cost */

  he_cut_sum *sums; /* [result] */
  size_t result_count;
  /* Without a rest, these nodes are the stored bits of any results that are not folded. With one,
   * they are its last inputs. */
  uint32_t *kept;
  size_t kept_count, kept_capacity;
  /* Like the rows' circuit, but it gives 0 for a totalled result. NULL if none is needed. */
  he_circuit *rest;
} he_cut;

/* `pass` is `whole`, or one of its earlier ones. Clear `out` even after a failure. */
he_status he_cut_make(he_cut *out, const he_lowered *whole, const he_lowered *pass,
                      const he_cut_input *inputs, const he_params *params, he_error *error);
void he_cut_clear(he_cut *cut);

/* Whether the slices give all of this result. */
static inline bool he_cut_gives(const he_cut *cut, const he_result *result, size_t index) {
  return result->fold == HE_FOLD_NONE ? !cut->rest
                                      : result->fold == HE_FOLD_COUNT || cut->sums[index].totalled;
}

#endif
