/* Whether a small job gains from tallies.
 *
 * A tally is read out bit by bit, so on a few rows it can cost more than adders, which share their
 * gates between bits and between sums. Dry runs of the whole job decide. */
#ifndef HE_JOB_TALLY_CHOICE_H
#define HE_JOB_TALLY_CHOICE_H

#include "job/bound_program.h"

/* Sets program->without_tallies if adders take fewer denoises. Call it before the rows are cut. */
he_status he_tally_choice_make(he_bound_program *program, he_error *error);

#endif
