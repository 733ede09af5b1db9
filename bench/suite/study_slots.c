/* What a denoise costs when it serves many slots. */
#include "suite/gates.h"

enum { CASES = 3 };

static void add_row(bench_table *table, bench_samples *gain, const suite_keys *keys,
                    const bench_samples *seconds, const bench_samples *one_slot) {
  const unsigned slots = he_params_slots(keys->params);
  const bench_samples keygen = suite_once(keys->keygen_seconds), divisor = suite_once(slots);
  const bench_samples per_slot = bench_ratio(seconds, &divisor);
  *gain = bench_ratio(one_slot, &per_slot);
  bench_cell_number(table, slots, BENCH_PLAIN);
  bench_cell_number(table, (double)suite_number(keys->params, "gamma"), BENCH_PLAIN);
  bench_cell_number(table, (double)he_params_key_bytes(keys->params, HE_EVAL_KEY), BENCH_BYTES);
  bench_cell_samples(table, &keygen, BENCH_SECONDS);
  bench_cell_samples(table, seconds, BENCH_SECONDS);
  bench_cell_samples(table, &per_slot, BENCH_SECONDS);
  bench_cell_samples(table, slots > 1 ? gain : &(bench_samples){0}, BENCH_TIMES);
}

/* Leaves in `gain` that of the last case. */
static bool tabulate(bench_session *bench, bench_samples *gain, const suite_keys keys[CASES]) {
  bench_task tasks[CASES];
  bench_samples seconds[CASES];
  for (size_t i = 0; i < CASES; i++)
    tasks[i] = suite_gate_task(bench, &keys[i], SUITE_DENOISE);
  const bool ok = bench_measure(bench, seconds, tasks, CASES, 9);
  for (size_t i = 0; i < CASES; i++)
    suite_gate_release(&tasks[i]);
  if (!ok)
    return false;
  char *title = app_format("Slots on %s", he_params_name(keys[0].params));
  bench_table *table = bench_table_new(
      bench, "slots", title, "slots|γ|evaluation key|key generation|denoise|for each slot|gain");
  free(title);
  bench_note(table, "Key generation is on %s, and a denoise on one.",
             suite_threads_label(bench->options.threads).text);
  for (size_t i = 0; i < CASES; i++)
    add_row(table, gain, &keys[i], &seconds[i], &seconds[0]);
  return true;
}

static bool measure(bench_session *bench, bench_samples *gain, const char *preset,
                    const unsigned slots[CASES]) {
  suite_keys keys[CASES] = {{0}};
  bool ok = true;
  for (size_t i = 0; ok && i < CASES; i++) {
    bench_progress(bench, "making keys for %s with %u slots", preset, slots[i]);
    ok = suite_keys_make(bench, &keys[i], preset, slots[i], bench->options.threads);
  }
  ok = ok && tabulate(bench, gain, keys);
  for (size_t i = 0; i < CASES; i++)
    suite_keys_release(&keys[i]);
  return ok;
}

bool study_slots(bench_session *bench) {
  bench_samples gain = {0};
  if (bench->options.quick)
    return measure(bench, &gain, "paper-1024", (const unsigned[]){1, 2, 4});
  if (suite_wants_preset(bench, "small") &&
      !measure(bench, &gain, "small", (const unsigned[]){1, 16, 256}))
    return false;
  bench_target(bench, &gain, bench_at_least(100), "small: speed-up per bit from 256 slots");
  return true;
}
