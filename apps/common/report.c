#include "common/report.h"

#include <math.h>
#include <stdio.h>

enum { LONG_JOB_SECONDS = 2 };

app_text app_duration(double seconds) {
  app_text out;
  const double whole = round(seconds), minutes = round(seconds / 60), hours = round(seconds / 3600);
  if (seconds < 0.00995 && seconds != 0)
    (void)snprintf(out.text, sizeof out.text, "%.*f ms", seconds < 0.001 ? 2 : 1, seconds * 1e3);
  else if (seconds < 0.9995 && seconds != 0)
    (void)snprintf(out.text, sizeof out.text, "%.0f ms", seconds * 1e3);
  else if (whole < 100)
    (void)snprintf(out.text, sizeof out.text, "%.*f s", seconds != whole && whole < 10, seconds);
  else if (whole < 3600)
    (void)snprintf(out.text, sizeof out.text, "%.0f min %.0f s", floor(whole / 60),
                   fmod(whole, 60));
  else if (hours < 48)
    (void)snprintf(out.text, sizeof out.text, "%.0f h %.0f min", floor(minutes / 60),
                   fmod(minutes, 60));
  else
    (void)snprintf(out.text, sizeof out.text, "%.0f days", hours / 24);
  return out;
}

app_text app_size(double bytes) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
    bytes /= 1000;
  app_text out;
  (void)snprintf(out.text, sizeof out.text, "%.*f %s", unit > 0 && bytes < 99.95, bytes,
                 units[unit]);
  return out;
}

const char *app_plural(double count) {
  return count == 1 ? "" : "s";
}

bool app_is_secure(const he_params *params) {
  return he_params_is_secure(params);
}

void app_warn_if_insecure(app_context *app, const he_params *params) {
  if (!app_is_secure(params))
    app_warn(app, "%s is insecure (%u bits of security); use secure-128 for real data",
             he_params_name(params), he_params_security_bits(params));
}

void app_counts_add(app_counts *sum, app_counts more) {
  sum->denoises += more.denoises;
  sum->full_adders += more.full_adders;
  sum->and_gates += more.and_gates;
  sum->xor_gates += more.xor_gates;
  sum->eval_seconds += more.eval_seconds;
  sum->denoise_seconds += more.denoise_seconds;
  sum->products += more.products;
  sum->hand_overs += more.hand_overs;
}

bool app_counts_are_packed(app_counts counts) {
  return counts.products > 0 || counts.hand_overs > 0;
}

/* What comes before the denoises in a list of counts; "" if there is no packed work. */
static const char *packed_counts(app_context *app, app_counts counts, double share) {
  const double products = round(counts.products * share),
               hand_overs = round(counts.hand_overs * share);
  if (!app_counts_are_packed(counts))
    return "";
  return app_keep(app, app_format("%.0f product%s, %.0f hand-over%s, ", products,
                                  app_plural(products), hand_overs, app_plural(hand_overs)));
}

app_counts app_counts_spent(const he_evaluator *ev) {
  return (app_counts){
      he_evaluator_figure(ev, HE_DENOISES),     he_evaluator_figure(ev, HE_FULL_ADDERS),
      he_evaluator_figure(ev, HE_AND_GATES),    he_evaluator_figure(ev, HE_XOR_GATES),
      he_evaluator_figure(ev, HE_EVAL_SECONDS), he_evaluator_figure(ev, HE_DENOISE_SECONDS),
      he_evaluator_figure(ev, HE_PRODUCTS),     he_evaluator_figure(ev, HE_HAND_OVERS)};
}

app_counts app_counts_of_cost(const he_cost *cost, size_t part) {
  return (app_counts){
      he_cost_figure(cost, part, HE_DENOISES),     he_cost_figure(cost, part, HE_FULL_ADDERS),
      he_cost_figure(cost, part, HE_AND_GATES),    he_cost_figure(cost, part, HE_XOR_GATES),
      he_cost_figure(cost, part, HE_EVAL_SECONDS), he_cost_figure(cost, part, HE_DENOISE_SECONDS),
      he_cost_figure(cost, part, HE_PRODUCTS),     he_cost_figure(cost, part, HE_HAND_OVERS)};
}

void app_report_counts(app_context *app, app_counts counts) {
  const double share = counts.eval_seconds > 0 ? counts.denoise_seconds / counts.eval_seconds : 0;
  app_note(app,
           "%s%.0f denoise%s, %.0f full adder%s, %.0f AND and %.0f XOR gates in %s (%.0f%% "
           "denoising)",
           packed_counts(app, counts, 1), counts.denoises, app_plural(counts.denoises),
           counts.full_adders, app_plural(counts.full_adders), counts.and_gates, counts.xor_gates,
           app_duration(counts.eval_seconds).text, 100 * share);
}

void app_report_share_of_estimate(app_context *app, const he_cost *cost, double share,
                                  unsigned workers) {
  const double seconds = he_cost_figure(cost, 0, HE_EVAL_SECONDS) * share / workers;
  if (seconds >= LONG_JOB_SECONDS)
    app_note(app, "estimate: %s%.0f denoises, about %s and %s of memory",
             packed_counts(app, app_counts_of_cost(cost, 0), share),
             he_cost_figure(cost, 0, HE_DENOISES) * share, app_duration(seconds).text,
             app_size(he_cost_figure(cost, 0, HE_MEMORY_BYTES)).text);
}

void app_report_estimate(app_context *app, const he_cost *cost) {
  app_report_share_of_estimate(app, cost, 1, 1);
}

void app_report_written(app_context *app, const char *path, const he_table *table) {
  const double rows = (double)he_table_rows(table), columns = (double)he_table_columns(table);
  const app_text size = app_size((double)he_table_bytes(table));
  const char *packed = he_table_layout(table) == HE_LAYOUT_PACKED ? "packed, " : "";
  if (he_table_is_single(table))
    app_note(app, "wrote %s (%.0f value%s, %s%s)", path, columns, app_plural(columns), packed,
             size.text);
  else
    app_note(app, "wrote %s (%.0f row%s of %.0f column%s, %s%s)", path, rows, app_plural(rows),
             columns, app_plural(columns), packed, size.text);
}
