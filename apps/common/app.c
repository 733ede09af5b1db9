#include "common/app.h"

#include "common/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A file opened later would take a closed one's number, and get the messages. Reading or writing
 * what stands in for it fails, as it did before. */
static void occupy_standard_descriptors(void) {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0 && open("/", O_PATH) != descriptor)
      exit(APP_FAILED);
}

void app_start(app_context *app, const char *name) {
  occupy_standard_descriptors();
  *app = (app_context){.name = name, .ev = app_need(he_evaluator_new())};
  /* Programs are UTF-8, and a line editor drops what its locale cannot read. */
  if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1)
    (void)setlocale(LC_CTYPE, "C.UTF-8");
  /* A file past the size limit is then a failed write, which is reported and cleaned up. */
  (void)signal(SIGXFSZ, SIG_IGN);
}

app_status app_start_like(app_context *out, const app_context *app) {
  *out = (app_context){.name = app->name, .ev = app_need(he_evaluator_new()), .quiet = app->quiet};
  he_evaluator_set_portable(out->ev, app->portable);
  return app_check(out, he_evaluator_set_threads(out->ev, (unsigned)app->threads));
}

void app_step_hide(app_context *app) {
  if (app->step.shown)
    (void)fputs("\r\033[K", stderr);
  app->step.shown = false;
}

void app_step_end(app_context *app) {
  if (!app->step.label)
    return;
  app_step_hide(app);
  app->step.label = NULL;
  he_evaluator_set_progress(app->ev, NULL, NULL);
  app_release_signals();
}

void app_clear(app_context *app) {
  app_step_end(app);
  he_evaluator_free(app->ev);
  for (size_t i = 0; i < app->kept_count; i++)
    free(app->kept[i]);
  free(app->kept);
  *app = (app_context){0};
}

app_status app_flush(app_context *app) {
  errno = 0;
  if (fflush(stdout) == 0 && !ferror(stdout))
    return APP_OK;
  app_error(app, "cannot write to standard output: %s", strerror(errno ? errno : EIO));
  clearerr(stdout);
  return APP_FAILED;
}

int app_finish(app_context *app, app_status status) {
  app_step_end(app);
  if (status == APP_OK || status == APP_HELPED)
    status = app_flush(app);
  app_clear(app);
  if (status != APP_INTERRUPTED)
    return (int)status;
  app_end_by_signal();
  return APP_FAILED;
}

static void say(app_context *app, const char *kind, const char *format, va_list arguments) {
  char *text = NULL;
  if (vasprintf(&text, format, arguments) < 0)
    text = app_need(NULL);
  app_step_hide(app);
  if (kind)
    (void)fprintf(stderr, "%s: %s%s\n", app->name, kind, text);
  else
    (void)fprintf(stderr, "%s\n", text);
  free(text);
}

void app_note(app_context *app, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!app->quiet)
    say(app, NULL, format, arguments);
  va_end(arguments);
}

void app_warn(app_context *app, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!app->quiet)
    say(app, "warning: ", format, arguments);
  va_end(arguments);
}

void app_error(app_context *app, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(app, "", format, arguments);
  va_end(arguments);
}

static app_status failure_of(he_status status) {
  switch (status) {
  case HE_ERR_ARGUMENT:
  case HE_ERR_PROGRAM:
  case HE_ERR_RANGE:
  case HE_ERR_PARAMS:
  case HE_ERR_LIMIT:
    return APP_MISTAKE;
  default:
    return APP_FAILED;
  }
}

app_status app_check_about(app_context *app, he_status status, const char *subject) {
  if (status == HE_OK)
    return APP_OK;
  if (status == HE_ERR_CANCELLED && app_interrupted())
    return APP_FAIL(app, APP_INTERRUPTED, "interrupted");
  app_error(app, "%s%s%s", subject ? subject : "", subject ? ": " : "", he_message(app->ev));
  return failure_of(status);
}

app_status app_check(app_context *app, he_status status) {
  return app_check_about(app, status, NULL);
}

app_status app_check_file(app_context *app, he_status status, const char *path) {
  const char *message = he_message(app->ev);
  const char *found = strstr(message, path);
  const bool named =
      found && (found == message || found[-1] == ' ') && strchr(": ", found[strlen(path)]);
  const app_status outcome = app_check_about(app, status, named ? NULL : path);
  return outcome == APP_MISTAKE ? APP_FAILED : outcome;
}

void *app_need(void *allocated) {
  if (!allocated) {
    (void)fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    exit(APP_FAILED);
  }
  return allocated;
}

void *app_zeroed(size_t count, size_t size) {
  return app_need(calloc(count ? count : 1, size));
}

void *app_resize(void *block, size_t count, size_t size) {
  return app_need(reallocarray(block, count ? count : 1, size));
}

char *app_format(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return app_need(length < 0 ? NULL : text);
}

void *app_keep(app_context *app, void *block) {
  app->kept = app_resize(app->kept, app->kept_count + 1, sizeof *app->kept);
  return app->kept[app->kept_count++] = block;
}

double app_seconds(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool app_words_hold(app_words words, const char *word) {
  for (size_t i = 0; i < words.count; i++)
    if (strcmp(words.items[i], word) == 0)
      return true;
  return false;
}
