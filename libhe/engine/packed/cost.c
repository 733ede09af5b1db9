/* What gates on slices cost, counted in transforms of one row. */
#include <math.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "engine/packed/gates.h"

/* One transform in the units of gate_cost; and, in transforms, a term of a sum of rows that are in
 * the cache, a row read from memory or written to it, and a switch to the lattice key. */
static const double TRANSFORM = 4e-5, TERM = 0.07, FETCH = 0.3, SWITCH = 5;

/* Of `outputs` rows, each a sum of `terms`. */
static double sums(double outputs, double terms) {
  return outputs * ((terms + 2) * TERM + FETCH);
}

static double load(double level) {
  return 3 * level;
}

static double drop(double level, double to) {
  return level > to ? 2 * (sums(level - to, 2) + sums(to, level - to + 2)) : 0;
}

static double total(double operands, double switches) {
  return operands * (4 + 7 * switches) + switches * SWITCH;
}

static double transforms_of(const he_slice_form *form) {
  const double level = form->level, wide = 2 * level + 1, count = form->count;
  const double above = fmin(level + 1, HE_BFV_LEVELS);
  switch (form->gate) {
  case HE_SLICE_LOAD:
  case HE_SLICE_LOAD_MASK:
  case HE_SLICE_KEEP:
    return load(level);
  case HE_SLICE_DROP:
    return drop(level, form->to);
  case HE_SLICE_EXTEND:
    return 2 * (wide + sums(wide, level / 2 + 1));
  case HE_SLICE_MULTIPLY:
    return wide * (4 * count + 3) * FETCH;
  case HE_SLICE_RELINEARISE:
    return 3 * (wide + sums(wide, level + 4)) + above * (level + 2 + 2 * level * FETCH) +
           drop(level + 1, level) + drop(level, form->to);
  case HE_SLICE_APPLY_MASK:
    return 2 + 5 * level + sums(2 * level, 1);
  case HE_SLICE_COMBINE:
    return sums(2 * level, 2 * count);
  default:
    return total(count, ceil((double)form->argument / HE_BFV_BITS_PER_SWITCH));
  }
}

double he_bfv_gate_cost(const he_slice_form *form) {
  return TRANSFORM * transforms_of(form);
}

double he_bfv_hand_over_cost(void) {
  return TRANSFORM * (load(HE_BFV_LEAST_LEVEL) + total(1, 1));
}

he_status he_bfv_time_unit(double *seconds, he_work *work) {
  enum { ROUNDS = 8 };
  he_bfv_row *row = he_alloc_aligned(1, sizeof *row);
  if (!row)
    return HE_FAIL_MEMORY(&work->error);
  const he_bfv_ring ring = he_bfv_ring_for(he_vectors_choose(work->portable));
  const fenv_t state = he_float_enter();
  for (size_t j = 0; j < HE_BFV_DEGREE; j++)
    row->at[j] = (double)j;
  *seconds = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    const double start = he_seconds();
    ring.kernel->forward(row->at, row->at, ring.primes);
    *seconds = fmin(*seconds, (he_seconds() - start) / TRANSFORM);
  }
  he_float_leave(&state);
  he_free(row);
  return HE_OK;
}
