/* What a run is given: a key, settings and counters. */
#ifndef HE_EVAL_MACHINE_H
#define HE_EVAL_MACHINE_H

#include "eval/cost.h"
#include "eval/inputs.h"

/* Sees a value as it is made, as one bit of HE_PACKED_WHOLE. */
typedef void he_watch_fn(void *context, const he_step *step, unsigned output, const he_bits *bit);

/* All that evaluation has. With no key it only adds up what the runs would cost. */
typedef struct {
  const he_params *params;
  const void *key; /* an open evaluation key */
  he_cost *cost;   /* of a dry run */
  he_work *work;
  he_counters *counters;   /* of a real one */
  uint64_t salt;           /* random; each gate takes the next */
  double held_bytes;       /* what the caller keeps in memory beside a run */
  double affordable_bytes; /* the most that a run was found to have room for */
  /* Its circuit runs alone, and so may be reshaped for the threads. The rows of a table keep them
   * busy by themselves, and their counts must not depend on them. */
  bool fits_threads;
  he_watch_fn *watch;
  void *watch_context;
  void **scratch; /* [thread], made on first use and kept between runs */
  size_t scratch_count;
} he_machine;

/* Fails unless the system has room for a run of this size. */
he_status he_machine_afford(he_machine *machine, double bytes);
/* Comes before a team starts. False if memory ran out. */
bool he_machine_reserve_scratch(he_machine *machine, unsigned threads);
/* That of this thread of the team; NULL if memory ran out. */
void *he_machine_scratch(he_machine *machine);
/* Gives a gate's failure its message, and returns it. */
he_status he_machine_fail(he_machine *machine, he_status status);

#endif
