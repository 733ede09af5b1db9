/* How many of a score's variants there are calls for, and whether those are enough. */
#ifndef APPS_GENOME_OVERLAP_H
#define APPS_GENOME_OVERLAP_H

#include "genome/layout.h"

/* The value of --min-overlap. */
app_status genome_parse_share(app_context *app, uint32_t *out, const char *text);
/* How many of one score's variants make that share. */
size_t genome_least_calls(const genome_score *score, size_t which, uint32_t share);
/* found[score] of the variants are as `what` says. Fails if that is too few for every score, and
 * otherwise warns of those that will be NA. */
app_status genome_check_shares(app_context *app, const genome_score *score, const size_t *found,
                               uint32_t share, const char *what);

/* ---- For the owner's eyes only ---- */

typedef struct {
  size_t variants[GENOME_OUTCOMES]; /* those matched include those flipped */
  size_t missing_calls;             /* at the variants that count */
  size_t sparse_samples;            /* that some score will be NA for */
  bool *has_enough;                 /* [sample][score]; free it */
} genome_overlap;

genome_overlap genome_overlap_of(const genome_calls *calls, uint32_t share);
/* Says on standard error what became of the variants, and fails if too few were matched. */
app_status genome_check_overlap(app_context *app, const genome_calls *calls,
                                const genome_overlap *overlap, uint32_t share);
void genome_print_overlap_json(const genome_calls *calls, const genome_overlap *overlap,
                               const he_params *params);

#endif
