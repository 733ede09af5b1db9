/* Our targets, and the places where we lose. A run ends with a table of the first. */
#ifndef BENCH_HARNESS_TARGET_H
#define BENCH_HARNESS_TARGET_H

#include "harness/table.h"

typedef struct {
  enum { BENCH_AT_MOST, BENCH_AT_LEAST } side;
  double limit;
  bench_unit unit;
} bench_bound;

static inline bench_bound bench_at_most(double ratio) {
  return (bench_bound){BENCH_AT_MOST, ratio, BENCH_TIMES};
}

static inline bench_bound bench_at_least(double ratio) {
  return (bench_bound){BENCH_AT_LEAST, ratio, BENCH_TIMES};
}

/* The median decides. With no samples the target shows as not run. */
void bench_target(bench_session *bench, const bench_samples *measured, bench_bound bound,
                  const char *format, ...) APP_PRINTF(4);
/* A sentence for the list of losses. A missed target is put there by itself. */
void bench_loss(bench_session *bench, const char *format, ...) APP_PRINTF(2);

/* Adds the table "targets", if the report has any. */
void bench_tabulate_targets(bench_session *bench);

#endif
