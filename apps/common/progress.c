#include "common/progress.h"

#include "common/report.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 24, LINE_BYTES = 160, GRACE_SECONDS = 2 };
static const double QUIET_SECONDS = 1, REDRAW_SECONDS = 0.1;
static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
enum { STOP_SIGNAL_COUNT = sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS };

/* Signals belong to the process, so these cannot live in the context. */
static atomic_int caught_signal;
static atomic_bool survives_interrupt;
static struct sigaction former_actions[STOP_SIGNAL_COUNT];

bool app_interrupted(void) {
  return caught_signal != 0;
}

void app_forget_interrupt(void) {
  if (caught_signal == SIGINT)
    caught_signal = 0;
}

void app_end_by_signal(void) {
  const int number = caught_signal;
  if (number) {
    (void)signal(number, SIG_DFL);
    (void)raise(number);
  }
}

static void on_alarm(int number) {
  (void)number;
  app_end_by_signal();
}

/* A call that does not come back within the grace is ended with the process. */
static void on_stop_signal(int number) {
  const bool first = atomic_exchange(&caught_signal, number) == 0;
  if (first && !(survives_interrupt && number == SIGINT))
    (void)alarm(GRACE_SECONDS);
}

void app_survive_interrupts(void) {
  const struct sigaction stop = {.sa_handler = on_stop_signal};
  survives_interrupt = true;
  (void)sigaction(SIGINT, &stop, NULL);
}

static void catch_signals(void) {
  const struct sigaction stop = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART};
  const struct sigaction deadline = {.sa_handler = on_alarm};
  (void)sigaction(SIGALRM, &deadline, NULL);
  for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
    (void)sigaction(STOP_SIGNALS[i], NULL, &former_actions[i]);
    if (former_actions[i].sa_handler != SIG_IGN) /* as under nohup */
      (void)sigaction(STOP_SIGNALS[i], &stop, NULL);
  }
}

static int terminal_columns(void) {
  const char *terminal = getenv("TERM");
  struct winsize size;
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || (terminal && strcmp(terminal, "dumb") == 0))
    return 0;
  return size.ws_col ? size.ws_col : 80;
}

static void draw(app_step *step, double done, double elapsed) {
  const int columns = terminal_columns();
  if (columns == 0)
    return;
  char cells[BAR_CELLS + 1] = {0}, line[LINE_BYTES];
  for (int i = 0; i < BAR_CELLS; i++)
    cells[i] = i < (int)(done * BAR_CELLS) ? '#' : '.';
  const app_text left = done > 0 ? app_duration(ceil(elapsed * (1 - done) / done)) : (app_text){0};
  (void)snprintf(line, sizeof line, "%s [%s] %3d%%  %s%s", step->label, cells, (int)(done * 100),
                 left.text, done > 0 ? " left" : "");
  (void)fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
  step->shown = true;
}

bool app_step_advance(app_context *app, double done) {
  app_step *step = &app->step;
  const double now = app_seconds();
  if (step->label && !app->quiet && now - step->began >= QUIET_SECONDS &&
      now - step->drawn >= REDRAW_SECONDS) {
    step->drawn = now;
    draw(step, fmin(fmax(done, 0), 1), now - step->began);
  }
  return !app_interrupted();
}

static bool follow_library(void *context, double done) {
  return app_step_advance(context, done);
}

static bool check_interrupt(void *context, double done) {
  (void)context, (void)done;
  return !app_interrupted();
}

static void begin(app_context *app, const char *label, he_progress_fn *progress) {
  app_step_end(app);
  app->step = (app_step){.label = label, .began = app_seconds()};
  he_evaluator_set_progress(app->ev, progress, app);
  catch_signals();
}

void app_step_begin(app_context *app, const char *label) {
  begin(app, label, follow_library);
}

void app_step_begin_by_hand(app_context *app, const char *label) {
  begin(app, label, check_interrupt);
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
  for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++)
    (void)sigaction(STOP_SIGNALS[i], &former_actions[i], NULL);
}
