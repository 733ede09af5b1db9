/* The paper's Table 1: each operation on one bit, by the size of the key. */
#include "suite/gates.h"
#include "suite/published.h"

typedef struct {
  bench_session *bench;
  const char *preset;
  suite_keys keys;
} keygen_trial;

static bool drop_keys(void *context) {
  keygen_trial *trial = context;
  suite_keys_release(&trial->keys);
  return true;
}

static bool make_keys(void *context) {
  keygen_trial *trial = context;
  drop_keys(trial);
  return suite_keys_make(trial->bench, &trial->keys, trial->preset, 1, 1);
}

/* Keys are right if a denoise with them is. */
static bool check_keys(void *context) {
  keygen_trial *trial = context;
  const bench_task task = suite_gate_task(trial->bench, &trial->keys, SUITE_BATCH);
  const bool ok = task.prepare(task.context) && task.run(task.context) && task.check(task.context);
  suite_gate_release(&task);
  return ok;
}

typedef struct {
  const char *name;
  const bench_samples *measured;
  double published;
} step;

static void add_step(bench_table *table, bench_plot *plot, unsigned key_bits, const step *row) {
  bench_cell_number(table, key_bits, BENCH_PLAIN);
  bench_cell_text(table, "%s", row->name);
  bench_cell_samples(table, row->measured, BENCH_SECONDS);
  bench_cell_number(table, row->published, BENCH_SECONDS);
  bench_plot_point(plot, row->name, key_bits, bench_median(row->measured));
  bench_plot_dashed(plot, row->name, key_bits, row->published);
}

static void record_losses(bench_session *bench, const char *preset, const step *steps,
                          size_t count) {
  char list[512] = "";
  for (const step *row = steps; row < steps + count; row++) {
    const double ratio = bench_median(row->measured) / row->published;
    const size_t used = strlen(list);
    if (ratio > 1)
      snprintf(list + used, sizeof list - used, "%s%s (%s)", used ? ", " : "", row->name,
               bench_label_of(ratio, BENCH_TIMES).text);
  }
  if (*list)
    bench_loss(bench, "Slower on %s than published in 2010: %s.", preset, list);
}

static bool measure_key(bench_session *bench, bench_table *table, bench_plot *plot,
                        const published_key *key) {
  keygen_trial trial = {.bench = bench, .preset = key->preset};
  const bench_task task = {"key generation", &trial, drop_keys, make_keys, check_keys, 1};
  bench_samples keygen;
  suite_gate_times times;
  const bool ok =
      bench_measure(bench, &keygen, &task, 1, 0) && suite_time_gates(bench, &times, &trial.keys);
  drop_keys(&trial);
  const step steps[] = {{"key generation", &keygen, key->keygen},
                        {"encrypt", &times.gate[SUITE_ENCRYPT], key->encrypt},
                        {"decrypt", &times.gate[SUITE_DECRYPT], key->decrypt},
                        {"XOR", &times.gate[SUITE_XOR], key->add},
                        {"AND", &times.gate[SUITE_AND], key->multiply},
                        {"denoise", &times.gate[SUITE_DENOISE], key->denoise}};
  if (!ok)
    return false;
  for (size_t i = 0; i < HE_COUNT_OF(steps); i++)
    add_step(table, plot, key->bits, &steps[i]);
  record_losses(bench, key->preset, steps, HE_COUNT_OF(steps));
  return true;
}

bool study_bits(bench_session *bench) {
  static const char title[] = "One bit, by key size (the paper's Table 1)";
  bench_table *table = bench_table_new(bench, "bits", title, "key bits|step|time|published");
  bench_note(table, "One thread. %s", published_note);
  bench_note(table, "Their XOR and AND are a bare GMP sum and product. Ours also reduce the "
                    "result, so that ciphertexts never grow.");
  bench_plot *plot =
      bench_plot_lines(bench, "bits", title, (bench_axis){"key bits", BENCH_PLAIN, true},
                       (bench_axis){"time", BENCH_SECONDS, true});
  for (size_t i = 0; i < PUBLISHED_KEYS; i++)
    if (suite_wants_preset(bench, published_keys[i].preset) &&
        !measure_key(bench, table, plot, &published_keys[i]))
      return false;
  return true;
}
