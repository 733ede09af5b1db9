/* Plots, as scripts for gnuplot. Text reaches a script only through write_string. */
#include "harness/table.h"
#include "harness/write.h"

#include <math.h>

/* The colours are Okabe and Ito's, which colour-blind readers can tell apart. */
static const char preamble[] = "set encoding utf8; set micro; set colorsequence podo\n"
                               "set border 3; set tics nomirror out; unset mxtics; unset mytics\n"
                               "set key outside right top Left reverse; set style fill solid\n"
                               "colour(series) = word('6 7 4 8 2 3 1', series % 7 + 1) + 0\n";

/* Within single quotes gnuplot substitutes nothing. Its SVG escapes all but "&#x". */
static void write_string(FILE *out, const char *before, const char *text) {
  fprintf(out, "%s '", before);
  for (; *text; text++)
    if (*text == '\'')
      fputs("'.\"'\".'", out);
    else if (text[0] == '&' && text[1] == '#')
      fputs("&#x26;", out);
    else
      fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
  fputc('\'', out);
}

/* The points by their text under `key`, in order of first use. Release it. */
static json_t *group_by(const json_t *points, const char *key) {
  json_t *groups = app_need(json_object());
  for (size_t i = 0; i < json_array_size(points); i++) {
    json_t *point = json_array_get(points, i);
    const char *name = bench_text_of(point, key);
    if (!json_object_get(groups, name))
      app_json_set(groups, name, json_array());
    json_array_append(json_object_get(groups, name), point);
  }
  return groups;
}

/* Lays the plot's axis `key` along gnuplot's axis `along`, with a margin on each side that is a
 * share of the span. Gives its lower end. */
static double write_axis(FILE *out, const json_t *plot, const char *key, char along,
                         double margin) {
  const json_t *axis = json_object_get(plot, key), *points = json_object_get(plot, "points");
  const bool is_log = json_is_true(json_object_get(axis, "log"));
  const bench_unit unit = bench_unit_named(bench_text_of(axis, "unit"));
  double low = NAN, high = NAN;
  for (size_t i = 0; i < json_array_size(points); i++) {
    low = fmin(low, bench_number_of(json_array_get(points, i), key));
    high = fmax(high, bench_number_of(json_array_get(points, i), key));
  }
  if (isnan(low))
    low = high = 1;
  const double pad =
      is_log ? pow(fmax(high / low, 10), margin) : margin * (high > low ? high - low : 1);
  high = is_log ? high * pad : high + pad;
  low = is_log ? low / pad : *key == 'y' ? 0 : low - pad;
  fprintf(out, "set %crange [%.9e:%.9e]; set grid %ctics lt 1 lc '#e2e2e2'\n", along, low, high,
          along);
  if (is_log)
    fprintf(out, "set logscale %c %d\n", along, unit == BENCH_PLAIN ? 2 : 10);
  fprintf(out, "set format %c '%s'\n", along,
          unit == BENCH_SECONDS ? "%.0s %cs"
          : unit == BENCH_TIMES ? "%g×"
                                : "%g");
  if (unit == BENCH_SECONDS)
    fprintf(out, "set %ctics add ('1,000 s' 1e3, '10,000 s' 1e4, '100,000 s' 1e5)\n", along);
  write_string(out, along == 'x' ? "set xlabel" : "set ylabel", bench_text_of(axis, "label"));
  fputc('\n', out);
  return low;
}

/* Each series is a solid line through our points, and a dashed one through those published. */
static void write_lines(FILE *out, const json_t *plot, json_t *series) {
  fputs("set terminal svg size 820,440 noenhanced font 'sans-serif,12' background 'white'\n", out);
  write_axis(out, plot, "x", 'x', 0.04);
  write_axis(out, plot, "y", 'y', 0.05);
  const char *name = NULL;
  const json_t *points = NULL;
  size_t index = 0;
  bool any_published = false;
  json_object_foreach(series, name, points) {
    for (int published = 0; published < 2; published++) {
      fprintf(out, "$line%zu_%d << END\n", index, published);
      for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        if (json_is_true(json_object_get(point, "published")) != published)
          continue;
        fprintf(out, "%e %e\n", bench_number_of(point, "x"), bench_number_of(point, "y"));
        any_published |= published;
      }
      fputs("NaN NaN\nEND\n", out);
    }
    index++;
  }
  fputs("plot NaN notitle", out);
  index = 0;
  json_object_foreach(series, name, points) {
    const int hollow = index < 7 ? 6 : 4; /* circles, and squares once the colours repeat */
    fprintf(out, ", $line%zu_1 with linespoints dt 2 lw 1.5 pt %d lc colour(%zu) notitle", index,
            hollow, index);
    fprintf(out, ", $line%zu_0 with linespoints lw 2 pt %d ps 0.7 lc colour(%zu)", index,
            hollow + 1, index);
    write_string(out, " title", name);
    index++;
  }
  const char *dashes = bench_text_of(plot, "dashes");
  if (any_published)
    write_string(out, ", keyentry with linespoints dt 2 lw 1.5 pt 6 lc 'black' title",
                 *dashes ? dashes : "published");
}

static size_t position_of(json_t *groups, const char *name) {
  size_t index = 0;
  for (void *at = json_object_iter(groups); at != json_object_iter_at(groups, name); index++)
    at = json_object_iter_next(groups, at);
  return index;
}

/* Bars run across, one unit apart, with half a unit more between categories. */
static void write_bars(FILE *out, const json_t *plot, json_t *series) {
  json_t *categories = group_by(json_object_get(plot, "points"), "category");
  const double low = write_axis(out, plot, "y", 'x', 0.12);
  const bench_unit unit = bench_unit_named(bench_text_of(json_object_get(plot, "y"), "unit"));
  const char *name = NULL;
  const json_t *bars = NULL;
  double y = 0;
  json_object_foreach(categories, name, bars) {
    write_string(out, "set label", name);
    fprintf(out, " at graph -0.01, first %f right\n", y + (double)json_array_size(bars) / 2);
    for (size_t i = 0; i < json_array_size(bars); i++) {
      const json_t *bar = json_array_get(bars, i);
      const double value = bench_number_of(bar, "y");
      fprintf(out,
              "set object rect from %e,%f to %e,%f fc lt colour(%zu) fs solid noborder front\n",
              low, y + 0.06, value, y + 0.94, position_of(series, bench_text_of(bar, "series")));
      write_string(out, "set label", bench_label_of(value, unit).text);
      fprintf(out, " at %e,%f offset 0.5,0 font ',11' front\n", value, y + 0.5);
      y += 1;
    }
    y += 0.5;
  }
  json_decref(categories);
  fprintf(out,
          "set terminal svg size 920,%.0f noenhanced font 'sans-serif,12' background 'white'\n",
          130 + 16 * y);
  fprintf(out, "unset ytics; set lmargin 28; set yrange [%f:-0.5]\nplot NaN notitle", y);
  json_object_foreach(series, name, bars) {
    fprintf(out, ", keyentry with boxes lc colour(%zu)", position_of(series, name));
    write_string(out, " title", name);
  }
}

void bench_write_gnuplot(FILE *out, const void *plot) {
  json_t *series = group_by(json_object_get(plot, "points"), "series");
  fputs(preamble, out);
  write_string(out, "set title", bench_text_of(plot, "title"));
  fputs(" font ',15'\n", out);
  (json_object_get(plot, "x") ? write_lines : write_bars)(out, plot, series);
  fputc('\n', out);
  json_decref(series);
}
