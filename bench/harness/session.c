#include "harness/session.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool bench_is_chosen(const app_words *choices, const char *item) {
  for (size_t i = 0; i < choices->count; i++)
    if (strcmp(choices->items[i], item) == 0)
      return true;
  return false;
}

bool bench_reaches(const bench_options *options, bench_tier tier) {
  return tier <= (options->quick ? BENCH_QUICK : options->full ? BENCH_FULL : BENCH_USUAL);
}

json_t *bench_vstring(const char *format, va_list arguments) {
  char *text = NULL;
  json_t *string = app_json_text(app_need(vasprintf(&text, format, arguments) < 0 ? NULL : text));
  free(text);
  return string;
}

const char *bench_text_of(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

double bench_number_of(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

void bench_session_open(bench_session *bench, const bench_options *options) {
  *bench = (bench_session){.options = *options, .study = "", .started = app_seconds()};
  bench->report = app_need(json_pack("{s{}s[]s[]s[]s[]s[]s{}}", "run", "tables", "plots", "targets",
                                     "losses", "failures", "seconds"));
}

void bench_session_close(bench_session *bench) {
  if (bench->shared)
    bench->release_shared(bench->shared);
  json_decref(bench->report);
  bench->report = NULL;
}

void bench_progress_clear(const bench_session *bench) {
  if (!bench->options.quiet && isatty(STDERR_FILENO))
    fputs("\r\033[K", stderr);
}

void bench_progress(const bench_session *bench, const char *format, ...) {
  if (bench->options.quiet)
    return;
  va_list arguments;
  va_start(arguments, format);
  json_t *text = bench_vstring(format, arguments);
  va_end(arguments);
  const int seconds = (int)(app_seconds() - bench->started);
  bench_progress_clear(bench);
  fprintf(stderr, isatty(STDERR_FILENO) ? "[%d:%02d] %s: %.56s" : "[%d:%02d] %s: %s\n",
          seconds / 60, seconds % 60, bench->study, json_string_value(text));
  json_decref(text);
}

void bench_record_failure(bench_session *bench, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  json_t *message = bench_vstring(format, arguments);
  va_end(arguments);
  bench_progress_clear(bench);
  fprintf(stderr, "he-bench: %s%s%s\n", bench->study, *bench->study ? ": " : "",
          json_string_value(message));
  json_array_append_new(json_object_get(bench->report, "failures"),
                        json_pack("{ssso}", "study", bench->study, "message", message));
}

void bench_describe(bench_session *bench, const char *name, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  json_object_set_new(json_object_get(bench->report, "run"), name,
                      bench_vstring(format, arguments));
  va_end(arguments);
}
