/* Computes one piece of a job: a copy of the row circuit for each block, and then their folds. Sums
 * that tallies can count need neither, and nor does a piece of slices. */
#ifndef HE_JOB_PIECE_H
#define HE_JOB_PIECE_H

#include "job/piece_result.h"
#include "job/piece_rows.h"

/* Replaces what `out` holds. Needs: the rows are prepared. */
he_status he_piece_compute(he_piece_result *out, const he_bound_program *program,
                           he_piece_rows *rows, he_machine *machine);

#endif
