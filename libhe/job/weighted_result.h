/* What a weighted sum becomes: rounded, perhaps compared, and NA unless its condition holds. */
#ifndef HE_JOB_WEIGHTED_RESULT_H
#define HE_JOB_WEIGHTED_RESULT_H

#include "base/digest.h"
#include "job/weighted_sum.h"

typedef struct {
  const he_weighted_sum *asked;
  he_weights scaled;
  unsigned guard_bits;
  he_type type; /* of the result */
} he_weighted_result;

/* Clear it even after a failure. */
he_status he_weighted_result_init(he_weighted_result *out, const he_weighted_sum *asked,
                                  he_error *error);
void he_weighted_result_clear(he_weighted_result *result);
/* Replaces the digest with one that also covers all that decides this result. */
he_status he_weighted_result_digest(he_digest *digest, const he_weighted_result *result,
                                    he_error *error);
/* Sets `out` to the stored bits of result->type. Release it even after a failure. */
he_status he_weighted_result_compute(he_owned_bits *out, const he_weighted_result *result,
                                     he_block block, he_machine *machine);

#endif
