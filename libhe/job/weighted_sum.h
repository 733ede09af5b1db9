/* The weighted sum of one block's stored bits, as a series of small circuits. Each adds some of the
 * terms to a running total, so memory does not grow with the weights. */
#ifndef HE_JOB_WEIGHTED_SUM_H
#define HE_JOB_WEIGHTED_SUM_H

#include "eval/run.h"
#include "job/weights.h"
#include "table/chunk.h"

typedef struct {
  const he_schema *schema; /* of rows, whose fresh runs all have seeds of their own */
  const he_chunk *chunk;
  uint32_t index; /* in the chunk */
} he_block;

/* How many bits of a row can be weighed. */
uint64_t he_weighable_bits(const he_schema *schema);

/* Sets `out` to the sum of the integers, in the bits of weights->range. Needs: weights->end_bit is
 * within the row. `out` starts zeroed; release it even after a failure. */
he_status he_weighted_sum_compute(he_owned_bits *out, const he_weights *weights, he_block block,
                                  he_machine *machine);

#endif
