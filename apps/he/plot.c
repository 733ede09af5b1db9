#include "plot.h"

#include "common/report.h"
#include "common/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/utf8.h>

enum { COLUMNS = 768, WIDTH = 900, HEIGHT = 420, LEFT = 64, RIGHT = 816, TOP = 72, BOTTOM = 368 };

#define BOUND_COLOUR "#a9c9e8"
#define MEASURED_COLOUR "#14508c"
#define DENOISE_COLOUR "#00875f"
#define THRESHOLD_COLOUR "#b36b00"
#define LIMIT_COLOUR "#c0272d"

/* The largest of each over the bits that share a column, or -INFINITY. */
typedef struct {
  double bound, measured, denoised;
} column;

struct noise_plot {
  column columns[COLUMNS];
  uint64_t bits, bits_per_column, denoises;
};

typedef struct {
  FILE *file;
  const noise_plot *plot;
  size_t columns;
  double low, high;
} canvas;

noise_plot *plot_new(void) {
  noise_plot *plot = app_zeroed(1, sizeof *plot);
  plot->bits_per_column = 1;
  return plot;
}

static column merged(column a, column b) {
  return (column){fmax(a.bound, b.bound), fmax(a.measured, b.measured),
                  fmax(a.denoised, b.denoised)};
}

void plot_add(noise_plot *plot, double bound, double measured, uint64_t denoises) {
  if (plot->bits == COLUMNS * plot->bits_per_column) {
    for (size_t i = 0; i < COLUMNS / 2; i++)
      plot->columns[i] = merged(plot->columns[2 * i], plot->columns[2 * i + 1]);
    plot->bits_per_column *= 2;
  }
  const column bit = {bound, measured, denoises > plot->denoises ? bound : -INFINITY};
  column *into = &plot->columns[plot->bits / plot->bits_per_column];
  *into = plot->bits % plot->bits_per_column == 0 ? bit : merged(*into, bit);
  plot->bits++;
  plot->denoises = denoises;
}

/* A round step that cuts `span` into at most eight parts. */
static double tick_step(double span) {
  const double power = pow(10, floor(log10(fmax(span, 8) / 8)));
  return power * (span <= 8 * power ? 1 : span <= 16 * power ? 2 : span <= 40 * power ? 5 : 10);
}

static double x_of(const canvas *c, double columns) {
  return LEFT + (RIGHT - LEFT) * columns / (double)(c->columns ? c->columns : 1);
}

static double y_of(const canvas *c, double bits) {
  return BOTTOM -
         (BOTTOM - TOP) * (fmin(fmax(bits, c->low), c->high) - c->low) / (c->high - c->low);
}

static void choose_scale(canvas *c, double threshold, double limit) {
  double lowest = fmin(threshold, limit);
  for (size_t i = 0; i < c->columns; i++)
    if (isfinite(c->plot->columns[i].measured))
      lowest = fmin(lowest, c->plot->columns[i].measured);
  const double step = tick_step(limit - lowest);
  c->low = step * floor(lowest / step);
  c->high = limit + 0.03 * fmax(limit - c->low, 1);
}

/* XML forbids most controls, U+FFFE and U+FFFF, even as references. */
static void write_escaped(FILE *file, const char *text) {
  char *valid = app_valid_text(text);
  for (int32_t at = 0, start = 0; valid[at]; start = at) {
    UChar32 code;
    U8_NEXT_UNSAFE(valid, at, code);
    if ((code < ' ' && !strchr("\t\n\r", code)) || code == 0xfffe || code == 0xffff)
      (void)fputs("\ufffd", file);
    else if (strchr("<>&", valid[start]))
      (void)fprintf(file, "&#%d;", code);
    else
      (void)fprintf(file, "%.*s", at - start, valid + start);
  }
  free(valid);
}

static void write_heading(const canvas *c, const char *title, const char *name) {
  (void)fprintf(c->file,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d "
                "%d' font-family='sans-serif' font-size='12' fill='#222'>\n"
                "<rect width='100%%' height='100%%' fill='white'/>\n"
                "<text x='%d' y='28' font-size='16'>",
                WIDTH, HEIGHT, WIDTH, HEIGHT, LEFT);
  write_escaped(c->file, title);
  (void)fprintf(c->file, " on %s: %" PRIu64 " denoise%s</text>\n", name, c->plot->denoises,
                app_plural((double)c->plot->denoises));
  (void)fprintf(c->file,
                "<g transform='translate(%d 54)'>\n"
                "<rect y='-10' width='18' height='11' fill='" BOUND_COLOUR "'/>"
                "<text x='24'>public bound</text>\n"
                "<path d='M130 -4h18' stroke='" MEASURED_COLOUR "' stroke-width='2'/>"
                "<text x='154'>measured noise</text>\n"
                "<circle cx='286' cy='-4' r='3.5' fill='" DENOISE_COLOUR "'/>"
                "<text x='296'>a denoise</text>\n</g>\n",
                LEFT);
}

static void write_axes(const canvas *c) {
  const double y_step = tick_step(c->high - c->low), x_step = tick_step((double)c->plot->bits);
  for (long i = lround(ceil(c->low / y_step)); (double)i * y_step <= c->high; i++) {
    const double bits = (double)i * y_step, y = y_of(c, bits);
    (void)fprintf(c->file,
                  "<path d='M%d %.1fH%d' stroke='#e4e4e4'/>"
                  "<text x='%d' y='%.1f' text-anchor='end'>%.0f</text>\n",
                  LEFT, y, RIGHT, LEFT - 8, y + 4, bits);
  }
  for (long i = 0; (double)i * x_step <= (double)c->plot->bits; i++) {
    const double bits = (double)i * x_step, x = x_of(c, bits / (double)c->plot->bits_per_column);
    (void)fprintf(c->file,
                  "<path d='M%.1f %dv5' stroke='#222'/>"
                  "<text x='%.1f' y='%d' text-anchor='middle'>%.0f</text>\n",
                  x, BOTTOM, x, BOTTOM + 19, bits);
  }
  (void)fprintf(c->file,
                "<text transform='translate(18 %d) rotate(-90)' text-anchor='middle'>"
                "noise, in bits</text>\n"
                "<text x='%d' y='%d' text-anchor='middle'>the gates' outputs, in order",
                (TOP + BOTTOM) / 2, (LEFT + RIGHT) / 2, BOTTOM + 40);
  if (c->plot->bits_per_column > 1)
    (void)fprintf(c->file, " (each column shows the noisiest of %" PRIu64 ")",
                  c->plot->bits_per_column);
  (void)fputs("</text>\n", c->file);
}

static void write_noise(const canvas *c) {
  const column *columns = c->plot->columns;
  (void)fprintf(c->file, "<path fill='" BOUND_COLOUR "' d='M%d %d", LEFT, BOTTOM);
  for (size_t i = 0; i < c->columns; i++)
    (void)fprintf(c->file, "V%.1fH%.1f", y_of(c, columns[i].bound), x_of(c, (double)i + 1));
  (void)fprintf(c->file, "V%dZ'/>\n", BOTTOM);

  (void)fputs("<polyline fill='none' stroke='" MEASURED_COLOUR "' stroke-linejoin='round' points='",
              c->file);
  for (size_t i = 0; i < c->columns; i++)
    (void)fprintf(c->file, "%.1f,%.1f ", x_of(c, (double)i + 0.5), y_of(c, columns[i].measured));
  (void)fputs("'/>\n<g fill='" DENOISE_COLOUR "'>\n", c->file);
  for (size_t i = 0; i < c->columns; i++)
    if (isfinite(columns[i].denoised))
      (void)fprintf(c->file, "<circle cx='%.1f' cy='%.1f' r='%.1f'/>\n", x_of(c, (double)i + 0.5),
                    y_of(c, columns[i].denoised), c->plot->denoises > 100 ? 2 : 3.5);
  (void)fputs("</g>\n", c->file);
}

static void write_level(const canvas *c, double bits, const char *label, double label_y,
                        const char *colour) {
  (void)fprintf(c->file,
                "<path d='M%d %.1fH%d' stroke='%s' stroke-width='1.5' stroke-dasharray='6 4'/>"
                "<text x='%d' y='%.1f' fill='%s'>%s</text>\n",
                LEFT, y_of(c, bits), RIGHT, colour, RIGHT + 8, label_y + 4, colour, label);
}

void plot_write(FILE *file, const noise_plot *plot, const char *title, plot_levels levels) {
  const double threshold = levels.threshold, limit = levels.limit;
  canvas c = {file, plot, (plot->bits + plot->bits_per_column - 1) / plot->bits_per_column, 0, 0};
  choose_scale(&c, threshold, limit);
  write_heading(&c, title, levels.name);
  write_axes(&c);
  write_noise(&c);
  write_level(&c, limit, levels.limit_label, y_of(&c, limit), LIMIT_COLOUR);
  if (!isnan(threshold))
    write_level(&c, threshold, "threshold", fmax(y_of(&c, threshold), y_of(&c, limit) + 14),
                THRESHOLD_COLOUR);
  (void)fprintf(file, "<path d='M%d %dV%dH%d' fill='none' stroke='#222'/>\n</svg>\n", LEFT, TOP,
                BOTTOM, RIGHT);
}
