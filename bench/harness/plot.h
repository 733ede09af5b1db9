/* Plots of results. A series is made when it is first named. A value that an axis cannot show,
 * such as NaN or 0 on a log axis, is left out. */
#ifndef BENCH_HARNESS_PLOT_H
#define BENCH_HARNESS_PLOT_H

#include "harness/table.h"

typedef json_t bench_plot; /* the session owns it */

typedef struct {
  const char *label;
  bench_unit unit;
  bool log;
} bench_axis;

/* `name` is that of its file. */
bench_plot *bench_plot_lines(bench_session *bench, const char *name, const char *title,
                             bench_axis x, bench_axis y);
void bench_plot_point(bench_plot *plot, const char *series, double x, double y);
/* A figure to compare with: hollow and dashed, in the colour of the series with the same name. */
void bench_plot_dashed(bench_plot *plot, const char *series, double x, double y);
/* Says what the dashed lines are, where they are not published figures. */
void bench_plot_name_dashes(bench_plot *plot, const char *name);

/* Horizontal bars, grouped by category in the order given. */
bench_plot *bench_plot_bars(bench_session *bench, const char *name, const char *title,
                            bench_axis length);
void bench_plot_bar(bench_plot *plot, const char *series, const char *category, double value);

#endif
