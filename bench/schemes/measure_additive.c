/* A scheme that adds. Both of its jobs are one weighted sum: over the beats, or over the variants
 * of one person, whose score two parties then decrypt together. */
#include "schemes/trial.h"

#include <stdlib.h>

typedef struct {
  const additive *additive;
  void *key;
} keyed;

static bool run_sum(bench_session *bench, trial *out, void *context, const job_input *job) {
  (void)bench;
  const additive *adder = ((const keyed *)context)->additive;
  void *key = ((const keyed *)context)->key;
  const size_t columns = job_columns(job->kind), count = job->rows * columns;
  ciphertext *terms = app_zeroed(count, sizeof *terms), sum;
  uint32_t *weights = app_zeroed(count, sizeof *weights);
  for (size_t term = 0; term < count; term++)
    weights[term] = job_weight(job->kind, term % columns);

  bool ok = true;
  double clock = app_seconds();
  for (size_t term = 0; ok && term < count; term++) {
    ok = adder->encrypt(key, &terms[term], job_cell(job, term / columns, term % columns));
    out->bytes += (double)terms[term].size;
  }
  out->encrypt = take_elapsed(&clock);
  ok = ok && adder->weighted_sum(key, &sum, terms, weights, count);
  out->compute = take_elapsed(&clock);
  const bool in_shares = job->kind == JOB_GENOME && adder->decrypt_in_shares;
  ok = ok && (in_shares ? adder->decrypt_in_shares : adder->decrypt)(key, &out->answer, &sum);
  out->decrypt = take_elapsed(&clock);
  free(weights);
  free(terms);
  return ok;
}

bool measure_additive(bench_session *bench, scheme_results *out) {
  const scheme *row = out->scheme;
  double clock = app_seconds();
  keyed state = {row->additive, row->additive->keygen(row->size)};
  if (!state.key)
    return BENCH_FAIL(bench, "%s could not make a key", row->name);
  const double keygen_seconds = take_elapsed(&clock);
  for (job_kind job = 0; job < JOBS; job++)
    bench_samples_add(&out->jobs[job].keygen, keygen_seconds);
  const bool ok = run_trials(bench, out, run_sum, &state);
  row->additive->release(state.key);
  return ok;
}
