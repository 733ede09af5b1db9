/* What a job does on slices, if it has packed rows: a cut for each pass. */
#ifndef HE_JOB_SLICING_H
#define HE_JOB_SLICING_H

#include "job/bound_program.h"

/* Sets program->cuts, and may lower the program again so that order statistics are counted. Call it
 * before the rows are cut into pieces. */
he_status he_slicing_make(he_bound_program *program, he_error *error);

#endif
