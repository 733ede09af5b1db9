#include "harness/plot.h"

#include <math.h>

static json_t *axis_json(bench_axis axis) {
  return json_pack("{sssssb}", "label", axis.label, "unit", bench_unit_name(axis.unit), "log",
                   axis.log);
}

bench_plot *bench_plot_bars(bench_session *bench, const char *name, const char *title,
                            bench_axis length) {
  json_t *plot = app_need(json_pack("{sssssssos[]}", "name", name, "study", bench->study, "title",
                                    title, "y", axis_json(length), "points"));
  json_array_append_new(json_object_get(bench->report, "plots"), plot);
  return plot;
}

bench_plot *bench_plot_lines(bench_session *bench, const char *name, const char *title,
                             bench_axis x, bench_axis y) {
  json_t *plot = bench_plot_bars(bench, name, title, y);
  json_object_set_new(plot, "x", axis_json(x));
  return plot;
}

static bool can_show(const bench_plot *plot, const char *axis, double value) {
  const bool is_log = json_is_true(json_object_get(json_object_get(plot, axis), "log"));
  return isfinite(value) && (value > 0 || !is_log);
}

static void add_point(bench_plot *plot, const char *series, double x, double y, bool published) {
  if (can_show(plot, "x", x) && can_show(plot, "y", y))
    json_array_append_new(
        json_object_get(plot, "points"),
        json_pack("{sssfsfsb}", "series", series, "x", x, "y", y, "published", published));
}

void bench_plot_point(bench_plot *plot, const char *series, double x, double y) {
  add_point(plot, series, x, y, false);
}

void bench_plot_dashed(bench_plot *plot, const char *series, double x, double y) {
  add_point(plot, series, x, y, true);
}

void bench_plot_name_dashes(bench_plot *plot, const char *name) {
  json_object_set_new(plot, "dashes", json_string(name));
}

void bench_plot_bar(bench_plot *plot, const char *series, const char *category, double value) {
  if (can_show(plot, "y", value))
    json_array_append_new(
        json_object_get(plot, "points"),
        json_pack("{sssssf}", "series", series, "category", category, "y", value));
}
