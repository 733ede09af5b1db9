/* The rows' program, cut in two: as much as is shallow enough runs on slices, and the rest runs on
 * ordinary bits, row by row. */
#ifndef HE_EXPR_CUT_H
#define HE_EXPR_CUT_H

#include "circuit/slices.h"
#include "expr/expr.h"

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

void he_cut_clear(he_cut *cut);

/* Whether the slices give all of this result. */
static inline bool he_cut_gives(const he_cut *cut, const he_result *result, size_t index) {
  return result->fold == HE_FOLD_NONE ? !cut->rest
                                      : result->fold == HE_FOLD_COUNT || cut->sums[index].totalled;
}

#endif
