#include "watch.h"

#include <stdlib.h>

struct watch {
  _Atomic double done;
  _Atomic bool is_stopped;
};

static bool note_progress(void *context, double done) {
  watch *w = context;
  w->done = done;
  return !w->is_stopped;
}

watch *watch_new(he_evaluator *ev) {
  watch *w = calloc(1, sizeof *w);
  if (w)
    he_evaluator_set_progress(ev, note_progress, w);
  return w;
}

void watch_free(watch *w) {
  free(w);
}

double watch_done(const watch *w) {
  return w->done;
}

void watch_stop(watch *w) {
  w->is_stopped = true;
}

bool watch_is_stopped(const watch *w) {
  return w->is_stopped;
}
