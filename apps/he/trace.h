/* --trace: the noise of every bit of a run. The owner measures it, with the secret key. */
#ifndef APPS_HE_TRACE_H
#define APPS_HE_TRACE_H

#include "source.h"

typedef struct noise_trace noise_trace;

/* A path that ends in .svg gets a plot, and any other CSV. */
noise_trace *trace_new(const char *path);
/* Whether it could be saved: as a private file, in place of nothing but an older trace. */
app_status trace_check_path(app_context *app, const noise_trace *trace);
void trace_watch(noise_trace *trace, he_evaluator *server, he_evaluator *owner,
                 const he_key *secret_key);
app_status trace_save(app_context *app, noise_trace *trace, const program_source *source,
                      const he_params *params);
void trace_free(noise_trace *trace);

#endif
