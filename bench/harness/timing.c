#include "harness/timing.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_ROUNDS = 15, QUICK_ROUNDS = 2 };
static const double rounds_budget_seconds = 1;

/* Far above the clock's resolution, and long enough to hide the cache misses of a first call. */
static double shortest_sample_seconds(const bench_options *options) {
  return options->quick ? 2e-3 : 10e-3;
}

void bench_samples_add(bench_samples *samples, double value) {
  if (samples->count < BENCH_MAX_REPEATS)
    samples->values[samples->count++] = value;
}

static int compare_doubles(const void *a, const void *b) {
  const double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

/* The 97.5th percentile of Student's t. From 5 degrees on, its Cornish-Fisher expansion in
 * powers of 1 / degrees is within 0.1%. */
static double student_t(size_t degrees) {
  static const double few[] = {0, 12.706, 4.303, 3.182, 2.776};
  if (degrees < sizeof few / sizeof *few)
    return few[degrees];
  const double n = (double)degrees;
  return 1.95996 + (2.37227 + (2.82250 + (2.55585 + 1.58953 / n) / n) / n) / n;
}

/* Between the two nearest samples, in proportion. */
static double quantile(const bench_samples *sorted, double share) {
  const double rank = share * (double)(sorted->count - 1);
  const double below = sorted->values[(size_t)rank], above = sorted->values[(size_t)ceil(rank)];
  return below + (rank - floor(rank)) * (above - below);
}

bench_summary bench_summarise(const bench_samples *samples) {
  const size_t count = samples->count;
  if (count == 0)
    return (bench_summary){NAN, NAN, NAN, NAN, NAN, NAN};
  bench_samples sorted = *samples;
  const double *values = sorted.values;
  qsort(sorted.values, count, sizeof *values, compare_doubles);
  bench_summary summary = {.median = quantile(&sorted, 0.5),
                           .spread = (quantile(&sorted, 0.75) - quantile(&sorted, 0.25)) / 2,
                           .least = values[0],
                           .most = values[count - 1]};
  for (size_t i = 0; i < count; i++)
    summary.mean += values[i] / (double)count;
  double squares = 0;
  for (size_t i = 0; i < count; i++)
    squares += (values[i] - summary.mean) * (values[i] - summary.mean);
  if (count > 1)
    summary.confidence = student_t(count - 1) * sqrt(squares / (double)((count - 1) * count));
  return summary;
}

double bench_median(const bench_samples *samples) {
  return bench_summarise(samples).median;
}

bench_samples bench_ratio(const bench_samples *a, const bench_samples *b) {
  bench_samples ratio = {0};
  const double median = bench_median(b);
  for (size_t i = 0; i < a->count && b->count > 0; i++)
    bench_samples_add(&ratio, a->values[i] / (a->count == b->count ? b->values[i] : median));
  return ratio;
}

static bool time_calls(bench_session *bench, double *seconds, const bench_task *task,
                       size_t calls) {
  if (task->prepare && !task->prepare(task->context))
    return BENCH_FAIL(bench, "%s could not be prepared", task->name);
  const double start = app_seconds();
  for (size_t call = 0; call < calls; call++)
    if (!task->run(task->context))
      return BENCH_FAIL(bench, "%s failed", task->name);
  *seconds = app_seconds() - start;
  return task->check(task->context) || BENCH_FAIL(bench, "%s gave a wrong result", task->name);
}

/* A sample that is too short is taken again with more calls. That holds for later ones too, since
 * a pause in the first may have made too few calls seem enough. */
static bool take_sample(bench_session *bench, bench_samples *out, size_t *calls,
                        const bench_task *task) {
  const double shortest = shortest_sample_seconds(&bench->options);
  double seconds = 0;
  for (;;) {
    if (!time_calls(bench, &seconds, task, *calls))
      return false;
    if (seconds >= shortest / (out->count > 0 ? 2 : 1))
      break;
    *calls *= (size_t)fmin(100, 1.2 * shortest / seconds + 1);
    *calls += *calls == 1;
  }
  bench_samples_add(out, seconds / (double)*calls / (task->items > 0 ? task->items : 1));
  return true;
}

static bool wants_round(const bench_options *options, unsigned repeats, unsigned done,
                        double seconds) {
  if (options->repeats)
    return done < options->repeats;
  if (done >= (options->quick ? QUICK_ROUNDS : BENCH_MAX_REPEATS))
    return false;
  if (repeats)
    return done < repeats;
  return done < USUAL_ROUNDS && seconds + seconds / done / 2 < rounds_budget_seconds;
}

bool bench_measure(bench_session *bench, bench_samples *out, const bench_task *tasks, size_t count,
                   unsigned repeats) {
  size_t *calls = app_zeroed(count, sizeof *calls);
  for (size_t i = 0; i < count; i++) {
    out[i].count = 0;
    calls[i] = 1;
  }
  const double start = app_seconds();
  bool ok = true;
  unsigned rounds = 0;
  do {
    for (size_t i = 0; ok && i < count; i++)
      ok = take_sample(bench, &out[i], &calls[i], &tasks[i]);
  } while (ok && wants_round(&bench->options, repeats, ++rounds, app_seconds() - start));
  free(calls);
  return ok;
}
