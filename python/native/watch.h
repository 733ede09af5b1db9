/* A progress callback that never takes Python's lock. Python reads it from another thread. */
#ifndef HE_PYTHON_WATCH_H
#define HE_PYTHON_WATCH_H

#include <he/he.h>

typedef struct watch watch;

/* It must outlive the evaluator's calls. NULL if memory ran out. */
watch *watch_new(he_evaluator *ev);
void watch_free(watch *w);
/* From 0 to 1. */
double watch_done(const watch *w);
/* Cancels the evaluator's call, and all its later ones. */
void watch_stop(watch *w);
bool watch_is_stopped(const watch *w);

#endif
