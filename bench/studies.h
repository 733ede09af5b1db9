/* The studies that main.c lists. */
#ifndef BENCH_STUDIES_H
#define BENCH_STUDIES_H

#include "harness/bench.h"

typedef bool bench_study_fn(bench_session *bench);

bench_study_fn study_bits, study_operations, study_widths, study_expressions, study_baseline,
    study_wide, study_ops, study_presets, study_threads, study_slots, study_sizes, study_peer,
    study_product, study_rows, study_ranks, study_schemes, study_day, study_security, study_chains,
    study_threshold, study_formulas, study_packed, study_quartiles, study_genome;

#endif
