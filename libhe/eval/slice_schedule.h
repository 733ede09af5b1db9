/* Decides which steps of a plan on slices run next. It touches no ciphertext and takes no lock.
 *
 * Steps are admitted in the plan's order while the rows alive stay within a budget. One thread
 * keeps to that order; more take the ready step with the longest chain of work behind it. */
#ifndef HE_EVAL_SLICE_SCHEDULE_H
#define HE_EVAL_SLICE_SCHEDULE_H

#include "eval/slice_plan.h"

enum { HE_SLICE_MAX_BATCH = 8 };

typedef struct {
  double cost, chain;
  size_t first_row; /* of its value, if those of all the steps were numbered in turn */
  uint32_t rows;
  uint32_t reads;    /* of its value, still to come */
  uint32_t operands; /* that are known to be made */
  bool taken, finished;
} he_slice_progress;

typedef struct {
  const he_slice_plan *plan;
  he_slice_progress *steps;
  size_t oldest, admitted; /* all before the first have finished */
  size_t held, budget;     /* rows, of the admitted steps whose values are not yet dead */
  size_t all_rows;
  bool in_order;
  double total_cost, left_cost, longest_chain;
} he_slice_schedule;

/* Release `steps`, even after a failure. */
he_status he_slice_schedule_init(he_slice_schedule *out, const he_slice_plan *plan,
                                 const he_slice_server *server, unsigned threads, he_error *error);
/* Takes one step, or several that may run in one call; 0 if none is ready. */
size_t he_slice_schedule_take(he_slice_schedule *schedule, uint32_t steps[HE_SLICE_MAX_BATCH]);

/* Ends a step, and names each value that nothing will read again. */
typedef void he_slice_release_fn(void *context, const he_slice_progress *value);
void he_slice_schedule_finish(he_slice_schedule *schedule, uint32_t step,
                              he_slice_release_fn *release, void *context);

#endif
