/* Past the paper: the six operations up to 64 bits, and on every preset, with all the threads. */
#include "suite/program.h"

static bool add_row(bench_session *bench, bench_table *table, double *median,
                    const suite_program *program) {
  suite_outcome outcome;
  if (!suite_time_programs(bench, &outcome, program, 1, 0))
    return false;
  bench_cell_text(table, "%s", program->preset);
  bench_cell_text(table, "%s", program->formula.name);
  bench_cell_number(table, program->bits, BENCH_PLAIN);
  suite_cells_of_outcome(table, &outcome);
  *median = bench_median(&outcome.seconds);
  return true;
}

static bench_table *begin_table(bench_session *bench, const char *title) {
  bench_table *table = bench_table_new(bench, bench->study, title,
                                       "preset|operation|bits|time|denoises|spent denoising");
  bench_note(table, "Signed operands and exact results, on %s.",
             suite_threads_label(bench->options.threads).text);
  return table;
}

static bool add_widths(bench_session *bench, bench_table *table, const char *preset) {
  char *name = app_format("wide-%s", preset);
  char *title = app_format("Six operations on %s, up to 64 bits", preset);
  bench_plot *plot =
      bench_plot_lines(bench, name, title, (bench_axis){"operand bits", BENCH_PLAIN, true},
                       (bench_axis){"time", BENCH_SECONDS, true});
  free(name);
  free(title);
  for (size_t i = 0; i < SUITE_OPERATIONS; i++)
    for (unsigned bits = 16; bits <= (bench->options.quick ? 16 : 64); bits *= 2) {
      const suite_program program = {preset, suite_operations[i], bits, false,
                                     .threads = bench->options.threads};
      double seconds = 0;
      if (!add_row(bench, table, &seconds, &program))
        return false;
      bench_plot_point(plot, program.formula.name, bits, seconds);
    }
  return true;
}

bool study_wide(bench_session *bench) {
  bench_table *table = begin_table(bench, "Six operations, up to 64 bits");
  for (size_t i = 0; he_preset_name(i); i++) {
    const char *preset = he_preset_name(i);
    const bool is_usual = suite_tier_of(preset) == BENCH_QUICK || strcmp(preset, "toy") == 0;
    if ((is_usual || bench->options.presets.count > 0) && suite_wants_preset(bench, preset) &&
        !add_widths(bench, table, preset))
      return false;
  }
  return true;
}

/* On large, a product and a quotient together take many minutes. */
static bool is_left_out(const bench_session *bench, const suite_program *program) {
  return strcmp(program->preset, "large") == 0 && strpbrk(program->formula.text, "*/") &&
         bench->options.presets.count == 0;
}

static bool add_preset(bench_session *bench, bench_table *table, bench_plot *plot,
                       const char *preset) {
  for (size_t i = 0; i < SUITE_OPERATIONS; i++) {
    const suite_program program = {preset, suite_operations[i], 8, false,
                                   .threads = bench->options.threads};
    double seconds = NAN;
    if (is_left_out(bench, &program))
      bench_note(table, "The product and the quotient on large run only with --preset large.");
    else if (!add_row(bench, table, &seconds, &program))
      return false;
    if (strpbrk(program.formula.text, "+*/"))
      bench_plot_bar(plot, program.formula.name, preset, seconds);
  }
  return true;
}

bool study_presets(bench_session *bench) {
  static const char title[] = "Operations on 8 bits, by preset";
  bench_table *table = begin_table(bench, title);
  bench_plot *plot =
      bench_plot_bars(bench, "presets", title, (bench_axis){"time", BENCH_SECONDS, true});
  bool ok = true;
  for (size_t i = 0; he_preset_name(i); i++)
    if (suite_wants_preset(bench, he_preset_name(i)))
      ok = add_preset(bench, table, plot, he_preset_name(i)) && ok;
  /* No later study needs the keys of the slow presets, which take gigabytes. */
  suite_forget_keys(bench);
  return ok;
}
