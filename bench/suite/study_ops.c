/* Each gate on each preset, in seconds and in M. */
#include "suite/gates.h"

static const struct {
  const char *preset;
  suite_gate gate;
  double most; /* in M */
} targets[] = {{"paper-1024", SUITE_DENOISE, 90}, {"toy", SUITE_AND, 0.5},
               {"toy", SUITE_DENOISE, 3.2},       {"small", SUITE_AND, 0.5},
               {"small", SUITE_DENOISE, 6},       {"small", SUITE_BATCH, 4.5},
               {"medium", SUITE_AND, 0.5},        {"medium", SUITE_BATCH, 6}};

typedef struct {
  bench_table *owner, *gates, *ratios;
  bench_plot *plot;
} outputs;

static void record_targets(bench_session *bench, const char *preset,
                           const suite_gate_times *times) {
  for (size_t i = 0; i < HE_COUNT_OF(targets); i++) {
    const bench_samples ratio = bench_ratio(&times->gate[targets[i].gate], &times->product);
    if (strcmp(targets[i].preset, preset) == 0)
      bench_target(bench, &ratio, bench_at_most(targets[i].most), "%s: %s against M", preset,
                   suite_gate_names[targets[i].gate]);
  }
}

static void add_times(const outputs *out, const suite_keys *keys, const suite_gate_times *times) {
  const char *preset = he_params_name(keys->params);
  const bench_samples keygen = suite_once(keys->keygen_seconds);
  bench_cell_text(out->owner, "%s", preset);
  bench_cell_samples(out->owner, &keygen, BENCH_SECONDS);
  bench_cell_text(out->gates, "%s", preset);
  bench_cell_text(out->gates, "%s", suite_kernel_name(keys));
  for (suite_gate gate = 0; gate < SUITE_GATES; gate++)
    bench_cell_samples(gate < SUITE_XOR ? out->owner : out->gates, &times->gate[gate],
                       BENCH_SECONDS);
  static const suite_gate plotted[] = {SUITE_AND, SUITE_DENOISE, SUITE_BATCH};
  for (size_t i = 0; i < HE_COUNT_OF(plotted); i++)
    bench_plot_bar(out->plot, suite_gate_names[plotted[i]], preset,
                   bench_median(&times->gate[plotted[i]]));
}

static void add_ratios(bench_table *table, const char *preset, const suite_gate_times *times) {
  bench_cell_text(table, "%s", preset);
  bench_cell_samples(table, &times->product, BENCH_SECONDS);
  for (suite_gate gate = SUITE_XOR; gate < SUITE_GATES; gate++) {
    const bench_samples ratio = bench_ratio(&times->gate[gate], &times->product);
    bench_cell_samples(table, &ratio, BENCH_TIMES);
  }
}

static bool measure_preset(bench_session *bench, const outputs *out, const char *preset) {
  suite_gate_times times = {0};
  if (suite_wants_preset(bench, preset)) {
    const suite_keys *keys = suite_keys_of(bench, preset);
    if (!keys || !suite_time_gates(bench, &times, keys))
      return false;
    add_times(out, keys, &times);
    if (times.product.count > 0)
      add_ratios(out->ratios, preset, &times);
  }
  record_targets(bench, preset, &times);
  return true;
}

bool study_ops(bench_session *bench) {
  outputs out;
  out.owner = bench_table_new(bench, "ops-owner", "Keys, and one bit in and out",
                              "preset|key generation|encrypt|decrypt");
  bench_note(out.owner,
             "Key generation makes the secret and the evaluation key and expands both, on %s. "
             "The rest is on one thread, with the secret key.",
             suite_threads_label(bench->options.threads).text);
  out.gates = bench_table_new(bench, "ops", "One gate on one thread",
                              "preset|kernel|XOR|AND|full adder|denoise|in a batch of 8, each");
  out.ratios = bench_table_new(bench, "ops-ratios", "One gate against M",
                               "preset|M|XOR|AND|full adder|denoise|in a batch of 8, each");
  bench_note(out.ratios, "M is one GMP product of two numbers as long as a ciphertext.");
  out.plot = bench_plot_bars(bench, "ops", "One gate on one thread",
                             (bench_axis){"time", BENCH_SECONDS, true});
  bool ok = true;
  for (size_t i = 0; he_preset_name(i); i++)
    ok = measure_preset(bench, &out, he_preset_name(i)) && ok;
  return ok;
}
