/* Our denoise against the paper's method, with the same numbers on the same machine. */
#include "baseline/sidebar.h"
#include "suite/gates.h"

typedef struct {
  sidebar_keys keys;
  mpz_t in, out;
  bool bit;
  size_t noise_bits; /* the most that came out */
} sidebar_trial;

/* Noise as large as libhe ever lets it be. */
static size_t input_noise_bits(const sidebar_trial *trial) {
  return trial->keys.params.eta - 7;
}

static bool prepare(void *context) {
  sidebar_trial *trial = context;
  trial->bit = suite_random() & 1;
  sidebar_encrypt(&trial->keys, trial->in, trial->bit, input_noise_bits(trial));
  mpz_set_ui(trial->out, !trial->bit);
  return !trial->keys.random.failed;
}

static bool denoise(void *context) {
  sidebar_trial *trial = context;
  sidebar_denoise(&trial->keys.server, trial->out, trial->in);
  return true;
}

static bool check(void *context) {
  sidebar_trial *trial = context;
  size_t noise_bits = 0;
  const bool bit = sidebar_decrypt(&trial->keys, &noise_bits, trial->out);
  trial->noise_bits = HE_MAX(trial->noise_bits, noise_bits);
  return bit == trial->bit && noise_bits < input_noise_bits(trial);
}

static void add_row(bench_table *table, const char *preset, const sidebar_trial *trial,
                    const bench_samples times[2]) {
  const sidebar_params *params = &trial->keys.params;
  const size_t numbers[] = {params->rho, params->eta, params->gamma, params->hints,
                            trial->noise_bits};
  const bench_samples gain = bench_ratio(&times[0], &times[1]);
  bench_cell_text(table, "%s", preset);
  for (size_t i = 0; i < HE_COUNT_OF(numbers); i++)
    bench_cell_number(table, (double)numbers[i], BENCH_PLAIN);
  bench_cell_samples(table, &times[0], BENCH_SECONDS);
  bench_cell_samples(table, &times[1], BENCH_SECONDS);
  bench_cell_samples(table, &gain, BENCH_TIMES);
}

static bool compare(bench_session *bench, bench_table *table, const char *preset) {
  const suite_keys *keys = suite_keys_of(bench, preset);
  he_seed seed;
  he_error error;
  if (!keys)
    return false;
  if (he_seed_draw(&seed, &error) != HE_OK)
    return BENCH_FAIL(bench, "%s", error.message);
  bench_progress(bench, "the sidebar's denoise on %s", preset);
  const sidebar_params params = {
      suite_number(keys->params, "rho"), suite_number(keys->params, "eta"),
      suite_number(keys->params, "gamma"), suite_number(keys->params, "hints")};
  sidebar_trial trial = {0};
  mpz_inits(trial.in, trial.out, NULL);
  const bench_task tasks[] = {{"the baseline", &trial, prepare, denoise, check, 1},
                              suite_gate_task(bench, keys, SUITE_DENOISE)};
  bench_samples times[2];
  const bool ok =
      sidebar_keygen(&trial.keys, params, &seed) && bench_measure(bench, times, tasks, 2, 5);
  if (ok)
    add_row(table, preset, &trial, times);
  suite_gate_release(&tasks[1]);
  sidebar_keys_clear(&trial.keys);
  mpz_clears(trial.in, trial.out, NULL);
  return ok;
}

bool study_baseline(bench_session *bench) {
  static const char *const presets[] = {"paper-1024", "paper-2048", "paper-4096", "paper-8192",
                                        "toy"};
  bench_table *table =
      bench_table_new(bench, "baseline", "One denoise: the paper's method against ours",
                      "preset|ρ|η|γ|hints|baseline's noise bits|baseline|libhe|speed-up");
  bench_note(table,
             "One thread. The baseline makes its own keys with the same numbers and a subset "
             "of 15. Its noise is the largest that was measured in a result.");
  for (size_t i = 0; i < HE_COUNT_OF(presets); i++)
    if (suite_wants_preset(bench, presets[i]) && !compare(bench, table, presets[i]))
      return false;
  return true;
}
