/* One program on 1, 2, 4 and more threads. */
#include "suite/program.h"

enum { MOST_COUNTS = 11 }; /* 1 to 1,024 */

typedef struct {
  const char *subject;
  suite_program program;
  bench_tier tier;
  double least_gain; /* on two threads; 0 if there is no target */
} scaling;

static size_t list_counts(suite_program out[MOST_COUNTS], const suite_program *program,
                          unsigned most) {
  size_t count = 0;
  for (unsigned threads = 1; threads < 2 * most; threads *= 2) {
    out[count] = *program;
    out[count++].threads = HE_MIN(threads, most);
  }
  return count;
}

static bool measure(bench_session *bench, bench_table *table, bench_samples *gain_of_two,
                    const scaling *row) {
  suite_program programs[MOST_COUNTS];
  suite_outcome outcomes[MOST_COUNTS];
  const size_t count = list_counts(programs, &row->program, bench->options.threads);
  const bool is_long = strcmp(row->program.preset, "secure-128") == 0;
  const unsigned repeats = !is_long ? 9 : bench->options.full ? 7 : 3;
  if (!suite_time_programs(bench, outcomes, programs, count, repeats))
    return false;
  for (size_t i = 0; i < count; i++) {
    if (!is_long && outcomes[i].denoises != outcomes[0].denoises)
      return BENCH_FAIL(bench, "the denoises of %s depend on the threads", row->subject);
    const bench_samples gain = bench_ratio(&outcomes[0].seconds, &outcomes[i].seconds);
    bench_cell_text(table, "%s", row->program.preset);
    bench_cell_text(table, "%s", row->subject);
    bench_cell_number(table, programs[i].threads, BENCH_PLAIN);
    suite_cells_of_outcome(table, &outcomes[i]);
    bench_cell_samples(table, i > 0 ? &gain : &(bench_samples){0}, BENCH_TIMES);
    if (programs[i].threads == 2)
      *gain_of_two = gain;
  }
  return true;
}

bool study_threads(bench_session *bench) {
  const suite_formula product = {"multiply", "a*b"}, third = published_expressions[2];
  const scaling rows[] = {
      {"a 32-bit product", {"paper-1024", product, 32, false, .threads = 1}, BENCH_QUICK, 0},
      {"a 32-bit product", {"toy", product, 32, false, .threads = 1}, BENCH_USUAL, 1.8},
      {"the third expression", {"toy", third, 0, false, .threads = 1}, BENCH_USUAL, 1.5},
      {"a 32-bit product", {"secure-128", product, 32, false, .threads = 1}, BENCH_USUAL, 1.8},
      {"a 64-bit comparison",
       {"secure-128", {"less", "a<b"}, 64, false, .threads = 1},
       BENCH_USUAL,
       0},
      {"a 64-bit sum", {"secure-128", {"add", "a+b"}, 64, false, .threads = 1}, BENCH_USUAL, 0}};
  bench_table *table = bench_table_new(
      bench, "threads", "Threads", "preset|program|threads|time|denoises|spent denoising|speed-up");
  for (const scaling *row = rows; row < rows + HE_COUNT_OF(rows); row++) {
    bench_samples gain = {0};
    if (suite_wants(bench, row->program.preset, row->tier) && !measure(bench, table, &gain, row))
      return false;
    if (row->least_gain > 0)
      bench_target(bench, &gain, bench_at_least(row->least_gain), "%s: two threads' speed-up on %s",
                   row->program.preset, row->subject);
  }
  return true;
}
