/* The sizes of keys and ciphertexts, and the memory that a run takes. */
#include "engine/registry.h"
#include "engine/server.h"
#include "suite/command.h"

enum { VALUE_BITS = 32 };

/* `he eval` fails unless its result agrees with plain arithmetic. */
static bool add_peak(bench_session *bench, bench_table *table, const char *preset) {
  if (suite_tier_of(preset) == BENCH_FULL && bench->options.presets.count == 0) {
    bench_cell_not_run(table, "--preset medium and --preset large measure those two.");
    return true;
  }
  double peak = NAN;
  bool ok = true;
  if (suite_wants_preset(bench, preset)) {
    bench_progress(bench, "the memory of he eval on %s", preset);
    char *he = suite_find_he(bench);
    const char *const arguments[] = {"--preset", preset, "a*b", "a:i8=-99", "b:i8=117", NULL};
    ok = he && suite_run_command(bench, &peak, (const char *[]){he, "eval", NULL}, arguments,
                                 bench->options.threads);
    free(he);
  }
  bench_cell_number(table, peak, BENCH_BYTES);
  return ok;
}

static bool add_row(bench_session *bench, bench_table *table, const char *preset) {
  he_params params;
  he_error error;
  if (he_params_of_preset(&params, preset, 1, &error) != HE_OK)
    return BENCH_FAIL(bench, "%s", error.message);
  bench_cell_text(table, "%s", preset);
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    bench_cell_number(table, (double)he_params_key_bytes(&params, kind), BENCH_BYTES);
  const he_packing packings[] = {params.encrypted_by[HE_SECRET_KEY], HE_PACKED_WHOLE};
  for (size_t i = 0; i < HE_COUNT_OF(packings); i++)
    bench_cell_number(table, (double)params.engine->packed_bytes(&params, packings[i], VALUE_BITS),
                      BENCH_BYTES);
  bench_cell_number(
      table, params.server->memory_bytes(&params, bench->options.threads, bench->options.portable),
      BENCH_BYTES);
  return add_peak(bench, table, preset);
}

bool study_sizes(bench_session *bench) {
  bench_table *table = bench_table_new(
      bench, "sizes", "Sizes and memory",
      "preset|secret key|public key|evaluation key|fresh i32|computed i32|key in memory|peak");
  bench_note(table,
             "A fresh value is one encrypted with the secret key; values are without their file's "
             "header. The key in memory is the library's own figure for the expanded evaluation "
             "key and scratch space. The peak is measured, over all of he eval on an 8-bit "
             "product with %s.",
             suite_threads_label(bench->options.threads).text);
  for (size_t i = 0; he_preset_name(i); i++)
    if (!add_row(bench, table, he_preset_name(i)))
      return false;
  return true;
}
