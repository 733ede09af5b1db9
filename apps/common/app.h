/* One run of a command: its evaluator, its messages and its exit status. */
#ifndef APPS_COMMON_APP_H
#define APPS_COMMON_APP_H

#include <he/he.h>

#define APP_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Whoever returns a failure has already said why. */
typedef enum {
  APP_OK = 0,
  APP_FAILED = 1,
  APP_MISTAKE = 2,     /* in the arguments or the program */
  APP_INTERRUPTED = 3, /* app_finish ends the process by the signal */
  APP_HELPED = 4       /* --help was answered; the exit status is 0 */
} app_status;

#define APP_TRY(call) \
  do { \
    const app_status app_tried = (call); \
    if (app_tried != APP_OK) \
      return app_tried; \
  } while (0)

typedef struct {
  const char **items;
  size_t count;
} app_words;

bool app_words_hold(app_words words, const char *word);

typedef struct {
  const char *label; /* NULL between steps */
  double began, drawn;
  bool shown; /* the bar is on the terminal */
} app_step;

typedef struct {
  const char *name; /* begins each message: "he" */
  he_evaluator *ev;
  bool json, quiet, portable;
  uint64_t threads;
  app_words operands;
  app_step step;
  void **kept;
  size_t kept_count;
} app_context;

/* Comes before anything opens a file. */
void app_start(app_context *app, const char *name);
/* A context with the same settings and an evaluator of its own. Release it with app_clear. */
app_status app_start_like(app_context *out, const app_context *app);
void app_clear(app_context *app);
/* Checks that standard output was written, frees the context and gives the exit status. */
int app_finish(app_context *app, app_status status);
/* Sends standard output on its way, and fails if any of it was lost. */
app_status app_flush(app_context *app);

/* Ends any step of progress.h. */
void app_step_end(app_context *app);
/* Wipes the bar, to make room for a message. */
void app_step_hide(app_context *app);

/* A line on standard error. --quiet silences notes and warnings. */
void app_note(app_context *app, const char *format, ...) APP_PRINTF(2);
void app_warn(app_context *app, const char *format, ...) APP_PRINTF(2);
void app_error(app_context *app, const char *format, ...) APP_PRINTF(2);
#define APP_FAIL(app, status, ...) (app_error(app, __VA_ARGS__), (status))

/* Turns the outcome of a call on app->ev into ours, and prints its message if it failed. */
app_status app_check(app_context *app, he_status status);
/* The same, with `subject` before the message. */
app_status app_check_about(app_context *app, he_status status, const char *subject);
/* For a call about a file, whose faults are never APP_MISTAKE. The message names the path. */
app_status app_check_file(app_context *app, he_status status, const char *path);

/* These end the process, with a message, if memory runs out; so does GMP. */
void *app_need(void *allocated);
void *app_zeroed(size_t count, size_t size);
void *app_resize(void *block, size_t count, size_t size);
char *app_format(const char *format, ...) APP_PRINTF(1);
/* Returns `block`, which app_finish will free. */
void *app_keep(app_context *app, void *block);

/* A monotonic clock. */
double app_seconds(void);

#endif
