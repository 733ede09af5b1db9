/* The paper's Figures 4, 5 and 6, on one thread as there. */
#include "suite/program.h"

typedef struct {
  bench_session *bench;
  unsigned number;
  bench_table *table, *counts; /* the second may be NULL */
  bench_plot *plot;
} figure;

static figure begin_figure(bench_session *bench, unsigned number, const char *subject,
                           bench_axis x) {
  char *title = app_format("%s (the paper's Figure %u)", subject, number);
  char *headings = app_format(
      "program|%s|time|denoises|spent denoising|published time|published denoises", x.label);
  figure made = {bench, number, .table = bench_table_new(bench, bench->study, title, headings)};
  made.plot =
      bench_plot_lines(bench, bench->study, title, x, (bench_axis){"time", BENCH_SECONDS, true});
  bench_note(made.table, "One thread. %s Only those that their text gives are shown.",
             published_note);
  free(title);
  free(headings);
  return made;
}

static bool add_point(const figure *to, const suite_program *program, unsigned x) {
  suite_outcome outcome;
  if (!suite_time_programs(to->bench, &outcome, program, 1, 0))
    return false;
  const char *name = program->formula.name;
  const published_point published = published_figure(to->number, name, x);
  bench_cell_text(to->table, "%s", name);
  bench_cell_number(to->table, x, BENCH_PLAIN);
  suite_cells_of_outcome(to->table, &outcome);
  bench_cell_number(to->table, published.seconds, BENCH_SECONDS);
  bench_cell_number(to->table, published.denoises, BENCH_PLAIN);
  bench_plot_point(to->plot, name, x, bench_median(&outcome.seconds));
  bench_plot_dashed(to->plot, name, x, published.seconds);
  if (to->counts)
    bench_cell_text(to->counts, isnan(published.denoises) ? "%.0f" : "%.0f (%.0f)",
                    outcome.denoises, published.denoises);
  if (outcome.denoises > published.denoises)
    bench_loss(to->bench, "In Figure %u, %s at %u bits takes %.0f denoises; the paper took %.0f.",
               to->number, name, x, outcome.denoises, published.denoises);
  return true;
}

static bool by_key_size(bench_session *bench, unsigned number, const char *subject,
                        const suite_formula *formulas, size_t count, unsigned bits) {
  figure to = begin_figure(bench, number, subject, (bench_axis){"key bits", BENCH_PLAIN, true});
  if (bits > 0)
    to.counts = bench_table_new(bench, "operations-denoises", "Denoises, and those published",
                                "key bits|1,024|2,048|4,096|8,192");
  for (size_t i = 0; i < count; i++) {
    if (to.counts)
      bench_cell_text(to.counts, "%s", formulas[i].name);
    else
      bench_note(to.table, "The %s is %s.", formulas[i].name, formulas[i].text);
    for (const published_key *key = published_keys; key < published_keys + PUBLISHED_KEYS; key++) {
      const suite_program program = {key->preset, formulas[i], bits, false, .threads = 1};
      const bool wanted = suite_wants_preset(bench, key->preset);
      if (wanted && !add_point(&to, &program, key->bits))
        return false;
      if (!wanted && to.counts)
        bench_cell_blank(to.counts);
    }
  }
  return true;
}

bool study_operations(bench_session *bench) {
  return by_key_size(bench, 4, "Six operations on 8 bits, by key size", suite_operations,
                     SUITE_OPERATIONS, 8);
}

bool study_expressions(bench_session *bench) {
  return by_key_size(bench, 6, "Three expressions, by key size", published_expressions,
                     PUBLISHED_EXPRESSIONS, 0);
}

bool study_widths(bench_session *bench) {
  const figure to = begin_figure(bench, 5, "Six operations on paper-1024, by width",
                                 (bench_axis){"operand bits", BENCH_PLAIN, false});
  const unsigned widest = bench->options.quick ? 9 : 15;
  for (size_t i = 0; i < SUITE_OPERATIONS; i++)
    for (unsigned bits = 8; bits <= widest; bits++) {
      const suite_program program = {"paper-1024", suite_operations[i], bits, false, .threads = 1};
      if (!add_point(&to, &program, bits))
        return false;
    }
  return true;
}
