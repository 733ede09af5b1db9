#include "common/progress.h"

#include "common/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 24, LINE_BYTES = 160 };
static const double QUIET_SECONDS = 1, REDRAW_SECONDS = 0.1;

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
  app_catch_signals();
}

void app_step_begin(app_context *app, const char *label) {
  begin(app, label, follow_library);
}

void app_step_begin_by_hand(app_context *app, const char *label) {
  begin(app, label, check_interrupt);
}
