/* he-genome as its users run it. The keys are in k/, and the files are dosages.he and scores.he. */
#ifndef TESTS_GENOME_SCORING_H
#define TESTS_GENOME_SCORING_H

#include "support/test.h"

void make_keys(const char *preset);
outcome encrypt_genotypes(const char *score, const char *genotypes_and_options);
outcome score_dosages(const char *score, const char *options);
/* All three steps, which must succeed. Gives what `he decrypt` prints. */
const char *scores_of(const char *score, const char *genotypes_and_options, const char *options);
/* The same, encrypted for a panel. */
const char *panel_scores_of(const char *panel, const char *genotypes_and_options, const char *score,
                            const char *options);
/* Only the last two steps. */
const char *later_scores_of(const char *score, const char *options);
/* The run must have failed with this status and message, and left no file at `path`. */
void assert_refused(outcome run, int status, const char *message, const char *path);

/* Scores generated samples on two scores, and compares each with exact arithmetic or with plink2.
 */
enum { ON_DOSAGES = 1, ON_PANEL = 2, COHORT_KINDS = 4 };
void check_generated_cohort(const char *preset, bool with_plink, int kind);
/* The known scores of the outside data, each within 2,000 denoises. */
void check_catalog_scores(const char *preset);

#endif
