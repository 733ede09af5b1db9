#include "schemes/trial.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_REPEATS = 3, QUICK_ROWS = 4 };

unsigned trial_repeats(const bench_session *bench) {
  if (bench->options.repeats)
    return bench->options.repeats;
  return bench->options.quick ? 1 : USUAL_REPEATS;
}

double take_elapsed(double *start) {
  const double before = *start;
  *start = app_seconds();
  return *start - before;
}

static void record(costs *out, const trial *done) {
  const double rows = (double)out->rows;
  if (done->keygen > 0)
    bench_samples_add(&out->keygen, done->keygen);
  bench_samples_add(&out->encrypt, done->encrypt / rows);
  out->bytes = done->bytes / rows;
  if (done->is_estimate) {
    out->estimated_compute = done->compute / rows;
    return;
  }
  bench_samples_add(&out->compute, done->compute / rows);
  bench_samples_add(&out->decrypt, done->decrypt);
}

/* Replaces any earlier timings of the job. A day that takes long is not repeated. */
static bool repeat_job(bench_session *bench, scheme_results *out, trial_fn *run, void *context,
                       const job_input *job) {
  const char *name = out->scheme->name, *title = job_name(job->kind);
  costs *cost = &out->jobs[job->kind];
  *cost = (costs){.keygen = cost->keygen, .rows = job->rows};
  const double start = app_seconds();
  for (unsigned repeat = 0; repeat < trial_repeats(bench); repeat++) {
    if (job->is_day && !bench->options.repeats && app_seconds() - start > DAY_LIMIT_SECONDS / 2.0)
      break;
    bench_progress(bench, "%s: %s of %zu rows, run %u", name, title, job->rows, repeat + 1);
    trial done = {0};
    if (!run(bench, &done, context, job))
      return BENCH_FAIL(bench, "%s failed at the job %s", name, title);
    if (!done.is_estimate && done.answer != job_answer(job))
      return BENCH_FAIL(bench, "%s gave %" PRIu64 " for the job %s, not %" PRIu64, name,
                        done.answer, title, job_answer(job));
    record(cost, &done);
  }
  return true;
}

/* libhe's sum does not grow in proportion to the rows, so it estimates that step itself. */
static bool day_is_within_limit(const scheme_results *found) {
  const costs *per_row = &found->jobs[JOB_MEAN];
  const double limit = DAY_LIMIT_SECONDS / (double)found->day->rows;
  return bench_median(&per_row->encrypt) <= limit &&
         (found->estimates_compute || bench_median(&per_row->compute) <= limit);
}

bool run_trials(bench_session *bench, scheme_results *out, trial_fn *run, void *context) {
  for (job_kind kind = 0; kind < JOBS; kind++) {
    job_input job = {kind, .rows = out->scheme->rows[kind]};
    if (bench->options.quick)
      job.rows = HE_MIN(job.rows, QUICK_ROWS);
    if (out->day)
      job = (job_input){kind, kind == JOB_MEAN ? HE_MIN(job.rows, out->day->rows) : 0,
                        .beats = out->day->beats};
    if (job.rows > 0 && !repeat_job(bench, out, run, context, &job))
      return false;
  }
  return !out->day || !day_is_within_limit(out) || repeat_job(bench, out, run, context, out->day);
}

bool read_figures(bench_session *bench, double *out, size_t count, char *output, const char *peer) {
  if (!output)
    return false;
  size_t read = 0;
  char *at = output;
  for (char *end = NULL; read < count; read++, at = end) {
    out[read] = strtod(at, &end);
    /* Seconds, sizes and answers all lie where a double counts exactly. */
    if (end == at || !(out[read] >= 0 && out[read] < 0x1p53))
      break;
  }
  const bool understood = read == count && *at == '\n';
  free(output);
  return understood || BENCH_FAIL(bench, "%s did not print %zu numbers", peer, count);
}
