/* Attribute-based encryption, by the peer in bench/peers/rabe, which checks its own messages. */
#include "schemes/trial.h"

#include <stdlib.h>

const unsigned policy_sizes[POLICY_SIZES] = {1, 10, 20, 30};

static bool run_policy(bench_session *bench, costs *out, const char *peer, const char *variant,
                       unsigned attributes) {
  char *count = app_format("%u", attributes);
  double figures[5];
  char *output = bench_program_run(bench, (const char *[]){peer, variant, count, NULL});
  const bool ok = read_figures(bench, figures, 5, output, peer);
  free(count);
  if (!ok)
    return false;
  bench_samples_add(&out->setup, figures[0]);
  bench_samples_add(&out->keygen, figures[1]);
  bench_samples_add(&out->encrypt, figures[2]);
  bench_samples_add(&out->decrypt, figures[3]);
  out->bytes = figures[4];
  return true;
}

bool measure_rabe(bench_session *bench, scheme_results *out) {
  char *peer = bench_program_find(bench, "rabe-peer");
  if (!peer) {
    out->remedy = "Install Rust, and run bench/peers/rabe/build.sh build/peers for the ABE rows.";
    return true;
  }
  const size_t sizes = bench->options.quick ? USUAL_POLICY + 1 : POLICY_SIZES;
  bool ok = true;
  for (unsigned repeat = 0; ok && repeat < trial_repeats(bench); repeat++)
    for (size_t size = 0; ok && size < sizes; size++)
      ok = run_policy(bench, &out->policies[size], peer, out->scheme->variant, policy_sizes[size]);
  out->message = out->policies[USUAL_POLICY];
  free(peer);
  return ok;
}
