/* Checks of tallies, for any parameters of the lattice engine. */
#ifndef TESTS_LATTICE_TALLIES_H
#define TESTS_LATTICE_TALLIES_H

#include "lattice/rig.h"

/* Reads out totals on each side of every power of two, with the most noise that the limits allow
 * added in either direction. */
void check_totals_at_the_edges(rig *r, he_kind kind);

/* What a tally is made of. */
typedef enum {
  WHOLE_COLUMN,
  EVERY_BIT_OF_FULL_BLOCKS,
  SOME_ROWS,
  WEIGHTED_IN_ONE_BLOCK,
  SHAPES
} shape;

/* Adds the noise of `count` full tallies of new bits, each over the deviation that the model has
 * for it. Returns the largest of those. */
double measure_tallies(moments *noise, rig *r, he_kind kind, shape made_of, int count);

#endif
