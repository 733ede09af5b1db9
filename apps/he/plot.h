/* The noise of a run as an SVG picture, whose size does not grow with the run. */
#ifndef APPS_HE_PLOT_H
#define APPS_HE_PLOT_H

#include <stdio.h>

#include <he/he.h>

typedef struct noise_plot noise_plot;

/* The parameters' name, and the lines to draw, in bits. */
typedef struct {
  const char *name;
  double threshold; /* NAN for none */
  double limit;
  const char *limit_label;
} plot_levels;

/* Release it with free. */
noise_plot *plot_new(void);
/* The next bit: log2 of its bound and of its true noise, and the denoises so far. */
void plot_add(noise_plot *plot, double bound, double measured, uint64_t denoises);
void plot_write(FILE *file, const noise_plot *plot, const char *title, plot_levels levels);

#endif
