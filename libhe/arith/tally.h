/* Sums the fresh bits of an adder tree by tallies, wherever that takes fewer denoises. */
#ifndef HE_ARITH_TALLY_H
#define HE_ARITH_TALLY_H

#include "arith/tree.h"

/* Whether every wire is a constant or an input that may join a tally. */
bool he_view_can_be_tallied(const he_builder *builder, he_view x);
/* Replaces the rows of such wires with fewer, which are read out of tallies. */
void he_tree_use_tallies(he_tree *tree);

#endif
