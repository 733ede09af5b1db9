/* How the time and the memory of `he run` grow with a table's rows. */
#include "suite/command.h"

enum { CASES = 2 };

static void tabulate(bench_session *bench, const suite_sum jobs[CASES],
                     const bench_samples seconds[CASES]) {
  bench_table *table = bench_table_new(bench, "rows", "The sum of a column on paper-1024",
                                       "rows|encrypted file|time|peak memory");
  bench_note(table, "All of he run on u11 values, with %s.",
             suite_threads_label(bench->options.threads).text);
  for (size_t i = 0; i < CASES; i++) {
    bench_cell_number(table, (double)jobs[i].column->rows, BENCH_PLAIN);
    bench_cell_number(table, jobs[i].column->input_bytes, BENCH_BYTES);
    bench_cell_samples(table, &seconds[i], BENCH_SECONDS);
    bench_cell_samples(table, &jobs[i].peak_bytes, BENCH_BYTES);
  }
  if (bench->options.quick)
    return;
  const bench_samples time = bench_ratio(&seconds[1], &seconds[0]);
  const bench_samples memory = bench_ratio(&jobs[1].peak_bytes, &jobs[0].peak_bytes);
  bench_target(bench, &time, bench_at_most(11), "Time for 100,000 rows against 10,000");
  bench_target(bench, &memory, bench_at_most(1.2), "Memory for 100,000 rows against 10,000");
}

static bool measure_growth(bench_session *bench) {
  char *he = suite_find_he(bench);
  suite_column columns[CASES] = {0};
  suite_sum jobs[CASES];
  bench_task tasks[CASES];
  bench_samples seconds[CASES];
  bool ok = he != NULL;
  uint64_t rows = bench->options.quick ? 10 : 10000;
  for (size_t i = 0; ok && i < CASES; i++, rows *= 10) {
    ok = suite_column_make(bench, &columns[i], "paper-1024", rows);
    jobs[i] = (suite_sum){&columns[i], {he, "run"}, .threads = bench->options.threads};
    tasks[i] = suite_sum_task(&jobs[i]);
  }
  bench_progress(bench, "summing the columns");
  ok = ok && bench_measure(bench, seconds, tasks, CASES, bench->options.full ? 3 : 0);
  if (ok)
    tabulate(bench, jobs, seconds);
  for (size_t i = 0; i < CASES; i++)
    suite_column_release(&columns[i]);
  free(he);
  return ok;
}

static bool measure_file(bench_session *bench) {
  suite_column column = {0};
  bench_samples bytes = {0};
  bool ok = true;
  if (!bench->options.quick && suite_wants_preset(bench, "secure-128")) {
    ok = suite_column_make(bench, &column, "secure-128", 100000);
    bytes = suite_once(column.input_bytes);
  }
  suite_column_release(&column);
  if (ok)
    bench_target(bench, &bytes, (bench_bound){BENCH_AT_MOST, 6e6, BENCH_BYTES},
                 "secure-128: compact file of 100,000 u11 values");
  return ok;
}

bool study_rows(bench_session *bench) {
  return measure_growth(bench) && measure_file(bench);
}
