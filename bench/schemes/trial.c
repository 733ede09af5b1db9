#include "schemes/trial.h"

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
  bench_samples_add(&out->compute, done->compute / rows);
  bench_samples_add(&out->decrypt, done->decrypt);
  out->bytes = done->bytes / rows;
}

bool run_trials(bench_session *bench, scheme_results *out, trial_fn *run, void *context) {
  const char *name = out->scheme->name;
  for (job_kind job = 0; job < JOBS; job++) {
    size_t rows = out->scheme->rows[job];
    if (bench->options.quick && rows > QUICK_ROWS)
      rows = QUICK_ROWS;
    out->jobs[job].rows = rows;
    for (unsigned repeat = 0; rows > 0 && repeat < trial_repeats(bench); repeat++) {
      bench_progress(bench, "%s: %s, run %u", name, job_name(job), repeat + 1);
      trial done = {0};
      if (!run(bench, &done, context, job, rows))
        return BENCH_FAIL(bench, "%s failed at the job %s", name, job_name(job));
      if (done.answer != job_answer(job, rows))
        return BENCH_FAIL(bench, "%s gave %" PRIu64 " for the job %s, not %" PRIu64, name,
                          done.answer, job_name(job), job_answer(job, rows));
      record(&out->jobs[job], &done);
    }
  }
  return true;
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
