/* The threshold, which Liu, Lu and Koh left open: our rule beside the plain one, across its range.
 */
#include "suite/program.h"

enum { STEPS = 8, PROGRAMS = SUITE_OPERATIONS + PUBLISHED_EXPRESSIONS };

typedef struct {
  bench_session *bench;
  bench_table *table;
  bench_plot *denoises, *times;
  const char *preset;
} sweep;

/* Narrower sums and comparisons need no denoise at all. */
static suite_program program_at(const sweep *s, size_t index) {
  if (index >= SUITE_OPERATIONS)
    return (suite_program){s->preset, published_expressions[index - SUITE_OPERATIONS],
                           .threads = 1};
  const bool is_short = strpbrk(suite_operations[index].text, "*/");
  return (suite_program){s->preset, suite_operations[index], is_short ? 16 : 64, .threads = 1};
}

static bench_plot *begin_plot(const sweep *s, bench_axis y) {
  char *name = app_format("threshold-%s-%s", s->preset, y.label);
  char *title = app_format("The threshold on %s: %s", s->preset, y.label);
  bench_plot *plot = bench_plot_lines(s->bench, name, title,
                                      (bench_axis){"threshold, in bits", BENCH_PLAIN, false}, y);
  bench_plot_name_dashes(plot, "the plain rule");
  free(name);
  free(title);
  return plot;
}

/* `bits` is where the default lies if `is_default`. Adds our rule's denoises to *total. */
static bool add_point(const sweep *s, double *total, size_t index, double bits, bool is_default) {
  suite_program rules[2] = {program_at(s, index), program_at(s, index)};
  rules[0].threshold = (he_threshold){is_default ? 0 : bits, false};
  rules[1].threshold = (he_threshold){bits, true};
  suite_outcome outcomes[2];
  const unsigned repeats = s->bench->options.full ? 3 : 1;
  if (!suite_time_programs(s->bench, outcomes, rules, 2, repeats))
    return false;
  const char *name = rules[0].formula.name;
  bench_cell_text(s->table, "%s", s->preset);
  bench_cell_text(s->table, is_default ? "%.0f, the default" : "%.0f", bits);
  bench_cell_text(s->table, "%s", name);
  for (size_t rule = 0; rule < 2; rule++) {
    bench_cell_number(s->table, outcomes[rule].denoises, BENCH_PLAIN);
    bench_cell_samples(s->table, &outcomes[rule].seconds, BENCH_SECONDS);
    void (*plot)(bench_plot *, const char *, double, double) =
        rule ? bench_plot_dashed : bench_plot_point;
    plot(s->denoises, name, bits, outcomes[rule].denoises);
    plot(s->times, name, bits, bench_median(&outcomes[rule].seconds));
  }
  *total += outcomes[0].denoises;
  return true;
}

static bool add_threshold(const sweep *s, double *total, double bits, bool is_default) {
  *total = 0;
  for (size_t i = 0; i < PROGRAMS; i++)
    if (!add_point(s, total, i, bits, is_default))
      return false;
  return true;
}

/* The steps are closer at the bottom, where the counts fall steeply. */
static bool sweep_preset(sweep *s, const he_params *params) {
  const double least = ceil(he_params_noise_denoised(params)), most = he_params_noise_limit(params);
  const double usual = he_params_noise_threshold(params);
  const int steps = s->bench->options.quick ? 1 : STEPS;
  double usual_total = NAN, best_total = INFINITY, best = least;
  s->denoises = begin_plot(s, (bench_axis){"denoises", BENCH_PLAIN, true});
  s->times = begin_plot(s, (bench_axis){"time", BENCH_SECONDS, true});
  for (int step = 0; step <= steps; step++) {
    const double bits = round(least + (most - least) * pow((double)step / steps, 1.5));
    double total;
    if ((isnan(usual_total) && bits >= usual && !add_threshold(s, &usual_total, usual, true)) ||
        !add_threshold(s, &total, bits, false))
      return false;
    best = total < best_total ? bits : best;
    best_total = fmin(best_total, total);
  }
  bench_note(
      s->table,
      "On %s the nine programs take %.0f denoises by default, and %.0f at %.0f bits, the best "
      "of the others.",
      s->preset, usual_total, best_total, best);
  return true;
}

bool study_threshold(bench_session *bench) {
  static const char *const presets[] = {"paper-1024", "toy"};
  sweep s = {bench, .table = bench_table_new(
                        bench, "threshold", "The denoise threshold",
                        "preset|threshold|program|denoises|time|denoises by the plain "
                        "rule|time by the plain rule")};
  bench_note(s.table,
             "One thread. The plain rule denoises whatever is over the threshold. Products "
             "and quotients are of 16 bits, and the other operations of 64. The plots leave out "
             "counts of 0.");
  for (size_t i = 0; i < HE_COUNT_OF(presets); i++) {
    s.preset = presets[i];
    if (!suite_wants_preset(bench, s.preset))
      continue;
    const suite_keys *keys = suite_keys_of(bench, s.preset);
    if (!keys || !sweep_preset(&s, keys->params))
      return false;
  }
  return true;
}
