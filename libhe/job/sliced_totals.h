/* The sums of a packed piece. The slices give totals over each group's slots, which are handed over
 * and read out, and ordinary adders then apply their weights. */
#ifndef HE_JOB_SLICED_TOTALS_H
#define HE_JOB_SLICED_TOTALS_H

#include "job/piece_result.h"
#include "job/piece_rows.h"

/* The shares of results that the rest gives are left empty. Needs: the rows are sorted. */
he_status he_sliced_totals_compute(he_piece_result *out, const he_bound_program *program,
                                   const he_piece_rows *rows, he_machine *machine);

#endif
