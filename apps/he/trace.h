/* --trace: the noise of every bit of a run. The owner measures it, with the secret key. */
#ifndef APPS_HE_TRACE_H
#define APPS_HE_TRACE_H

#include "plot.h"
#include "source.h"

typedef struct noise_trace noise_trace;

/* A path that ends in .svg gets a plot, and any other CSV. */
noise_trace *trace_new(const char *path);
/* Whether it could be saved: as a private file, in place of nothing but an older trace. */
app_status trace_check_path(app_context *app, const noise_trace *trace);
/* The next bit: log2 of its bound and of its true noise, and the denoises so far. */
void trace_add(noise_trace *trace, const char *gate, double bound, double measured,
               uint64_t denoises);
app_status trace_save(app_context *app, noise_trace *trace, const program_source *source,
                      plot_levels levels);
void trace_free(noise_trace *trace);

#endif
