/* One fold of one group: the partials that pieces gave, merged as they come.
 *
 * Merges form a tree, as the carries of a counter do, so at most 7 + log2(pieces) partials wait.
 * Counts of bits are added up until they are full, and only then read out as a partial. */
#ifndef HE_JOB_MERGE_TREE_H
#define HE_JOB_MERGE_TREE_H

#include "job/piece_result.h"

/* One adder tree over eight partials keeps threads busier than a ripple for each. Merges of merges
 * are rare, and go in pairs so that few wait. Large shares cannot wait at all: each is added to a
 * running partial, and 32 of them, a million packed rows, make one of the next level. */
enum { HE_SHARES_IN_A_MERGE = 8, HE_WIDEST_MERGE = 32 };

static inline size_t he_merge_width(const he_bound_program *program, unsigned level) {
  return program->has_large_shares ? HE_WIDEST_MERGE : level == 0 ? HE_SHARES_IN_A_MERGE : 2;
}

/* Starts zeroed. */
typedef struct {
  uint64_t rows;
  he_bit_counts counts;
  he_partial *waiting; /* highest level first */
  size_t waiting_count, waiting_capacity;
} he_merge_tree;

/* The memory that waits between pieces. A dry run counts what the real one would hold. */
typedef struct {
  double now, most;
} he_held_bytes;

/* `bytes` is negative for what is let go. */
void he_held_add(he_held_bytes *held, double bytes);

/* A tree, and what merging in it needs. */
typedef struct {
  he_merge_tree *tree;
  const he_bound_program *program;
  const he_result *result;
  he_machine *machine;
  he_held_bytes *held;
} he_merger;

void he_merge_tree_clear(he_merge_tree *tree);
he_status he_merge_tree_add_share(const he_merger *merger, const he_share *share);
/* If the counts that wait have no room for these, it first reads them out into `full`, which the
 * caller must add. `full` starts zeroed; release its run even after a failure. */
he_status he_merge_tree_add_counts(const he_merger *merger, he_partial *full,
                                   const he_bit_counts *counts);
/* Reads out the counts that wait, and adds them. */
he_status he_merge_tree_finish(const he_merger *merger);
/* Copies it. Needs: no partial of a lower level waits. */
he_status he_merge_tree_add(const he_merger *merger, const he_partial *partial);
/* The fold of a finished tree, in every slot. Leaves `out` alone if nothing waits. */
void he_merge_tree_total(he_bound_circuit *bound, he_word *out, const he_merge_tree *tree,
                         const he_result *result);

/* Merges he_merge_width partials of one level. Release out->run even after a failure. */
he_status he_partials_merge(const he_merger *merger, he_partial *out, const he_partial *partials);
double he_partial_bytes(const he_partial *partial, const he_params *params);
/* Frees the array too. */
void he_partials_free(he_partial *partials, size_t count);

#endif
