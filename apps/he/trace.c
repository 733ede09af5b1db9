#include "trace.h"

#include "excerpt.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* How a trace begins, by which an older one is known. */
static const char CSV_HEADING[] = "step,gate,bound_bits,noise_bits,denoises\n";
static const char PLOT_HEADING[] =
    "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='420' "
    "viewBox='0 0 900 420' font-family='sans-serif' font-size='12'";

struct noise_trace {
  const char *path;
  uint64_t steps;
  noise_plot *plot; /* NULL for CSV */
  FILE *stream;     /* into `text` */
  char *text;
  size_t bytes;
};

noise_trace *trace_new(const char *path) {
  noise_trace *trace = app_zeroed(1, sizeof *trace);
  const char *suffix = strrchr(path, '.');
  trace->path = path;
  trace->stream = app_need(open_memstream(&trace->text, &trace->bytes));
  if (suffix && strcasecmp(suffix, ".svg") == 0)
    trace->plot = plot_new();
  else
    (void)fputs(CSV_HEADING, trace->stream);
  return trace;
}

static const char *heading(const noise_trace *trace) {
  return trace->plot ? PLOT_HEADING : CSV_HEADING;
}

app_status trace_check_path(app_context *app, const noise_trace *trace) {
  return app_check(app, he_path_check(app->ev, trace->path, heading(trace)));
}

void trace_free(noise_trace *trace) {
  if (!trace)
    return;
  (void)fclose(trace->stream);
  free(trace->text);
  free(trace->plot);
  free(trace);
}

/* No noise at all has no logarithm, and leaves its cell empty. */
static void write_bits(FILE *stream, double bits) {
  if (isfinite(bits))
    (void)fprintf(stream, "%.2f", bits);
  (void)fputc(',', stream);
}

void trace_add(noise_trace *trace, const char *gate, double bound, double measured,
               uint64_t denoises) {
  if (trace->plot) {
    /* Inputs come just before their first use, and would cut the curve into strips. */
    if (strcmp(gate, "input") != 0 && strcmp(gate, "constant") != 0)
      plot_add(trace->plot, bound, measured, denoises);
    return;
  }
  (void)fprintf(trace->stream, "%" PRIu64 ",%s,", ++trace->steps, gate);
  write_bits(trace->stream, bound);
  write_bits(trace->stream, measured);
  (void)fprintf(trace->stream, "%" PRIu64 "\n", denoises);
}

app_status trace_save(app_context *app, noise_trace *trace, const program_source *source,
                      plot_levels levels) {
  if (trace->plot) {
    const char *subject = source->origin ? source->origin : source->text;
    char *title = excerpt_brief(subject, 0, strlen(subject));
    plot_write(trace->stream, trace->plot, title, levels);
    free(title);
  }
  if (fflush(trace->stream) != 0 || ferror(trace->stream))
    return APP_FAIL(app, APP_FAILED, "out of memory for the trace");
  return app_check(
      app, he_bytes_save_private(app->ev, trace->path, trace->text, trace->bytes, heading(trace)));
}
