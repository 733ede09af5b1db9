/* One pass over a job's rows. Most programs take one, and a median one for each bit. Each is a job
 * of its own on the same pieces, so nothing below here need know of the others. */
#ifndef HE_JOB_PASS_H
#define HE_JOB_PASS_H

#include "job/partition.h"

/* Starts zeroed, and must not move. */
typedef struct {
  he_bound_program program; /* the job's, with this pass's circuit, sums and carried values */
  he_partition partition;   /* the job's, of that program */
} he_pass;

/* Replaces what `pass` holds. It takes the bytes of `carried` in any case; they are as he_carried
 * stores them, and NULL in the first pass. */
he_status he_pass_begin(he_pass *pass, const he_partition *whole, size_t index, he_buffer *carried,
                        bool bounds_only, he_error *error);
void he_pass_clear(he_pass *pass);

#endif
