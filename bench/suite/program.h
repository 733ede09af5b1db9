/* Whole programs, timed through the public API and checked against plain arithmetic. */
#ifndef BENCH_SUITE_PROGRAM_H
#define BENCH_SUITE_PROGRAM_H

#include "base/work.h"
#include "suite/published.h"

enum { SUITE_OPERATIONS = 6 };

/* The paper's six, on a and b. */
extern const suite_formula suite_operations[SUITE_OPERATIONS];

typedef struct {
  const char *preset;
  suite_formula formula; /* its literals are encrypted */
  unsigned bits;         /* of each named input, at most 64; 0 if it has none */
  bool wraps;            /* unsigned and wrapping, in place of signed and exact */
  unsigned threads;
  he_threshold threshold;
} suite_program;

typedef struct {
  bench_samples seconds; /* of evaluation alone */
  double denoises, denoising_share;
} suite_outcome;

/* The programs take turns. `repeats` is as for bench_measure. */
bool suite_time_programs(bench_session *bench, suite_outcome *out, const suite_program *programs,
                         size_t count, unsigned repeats);
/* Three cells: the time, the denoises and their share of it. */
void suite_cells_of_outcome(bench_table *table, const suite_outcome *outcome);

#endif
