/* What every long call is handed: how it may run, whom to tell, and where to put a failure. */
#ifndef HE_BASE_WORK_H
#define HE_BASE_WORK_H

#include "base/error.h"

/* When to denoise. Zeroed, it is the default. */
typedef struct {
  double bits;   /* 0 for the engine's own */
  bool is_plain; /* for studies: denoise whatever is over it, wherever it goes */
} he_threshold;

typedef struct {
  unsigned threads; /* at least 1 */
  bool portable;    /* use no vector kernel */
  he_threshold threshold;
  he_progress_fn *progress;
  void *progress_context;
  /* The part of the caller's whole that the present step stands for. */
  double progress_from, progress_width;
  he_error error;
} he_work;

/* One thread, the best kernels, no callback. */
he_work he_work_default(void);
/* Reports that `done` (0 to 1) of the present step is over. One thread at a time. */
he_status he_work_progress(he_work *work, double done);

/* A monotonic clock. */
double he_seconds(void);

#endif
