/* One job from encryption to decryption, repeated and checked. */
#ifndef BENCH_SCHEMES_TRIAL_H
#define BENCH_SCHEMES_TRIAL_H

#include "schemes/scheme.h"

/* Totals over the rows. `keygen` stays 0 unless the trial made its own keys. */
typedef struct {
  double keygen, encrypt, compute, decrypt, bytes;
  uint64_t answer;  /* as job_answer */
  bool is_estimate; /* `compute` is an estimate over DAY_LIMIT_SECONDS, and there is no answer */
} trial;

typedef bool trial_fn(bench_session *bench, trial *out, void *context, const job_input *job);

/* Fills out->jobs for every job that the scheme can do, or for out->day alone. It fails at a wrong
 * answer. */
bool run_trials(bench_session *bench, scheme_results *out, trial_fn *run, void *context);
/* How many times to repeat what is too slow for bench_measure. */
unsigned trial_repeats(const bench_session *bench);
/* Reads exactly `count` numbers from a peer's output, and frees it. It is NULL if the peer failed.
 */
bool read_figures(bench_session *bench, double *out, size_t count, char *output, const char *peer);
/* The seconds since *start, which becomes now. */
double take_elapsed(double *start);

#endif
