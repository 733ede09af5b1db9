/* A made-up genome and scores on it, as files. The same number of sites always gives the same. */
#ifndef BENCH_SUITE_GENOME_FILES_H
#define BENCH_SUITE_GENOME_FILES_H

#include "suite/suite.h"

/* One sample at SNPs that lie at random, 600 bases apart on average, with rsIDs. One call in fifty
 * is missing. It serves as a panel too. */
bool suite_write_genome(bench_session *bench, const char *path, size_t sites);
/* Spreads the variants evenly over those sites. Weights have 14 places and lie within 0.01 of 0,
 * and half the effect alleles are the reference. Sets the sample's exact score. */
bool suite_write_score(bench_session *bench, long double *expected, const char *path, size_t sites,
                       size_t variants);

#endif
