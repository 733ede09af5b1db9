/* The threads that carry out a schedule on slices. */
#ifndef HE_EVAL_SLICE_WORKERS_H
#define HE_EVAL_SLICE_WORKERS_H

#include "eval/machine.h"
#include "eval/slice_schedule.h"

/* What a run reads and writes, as stored. */
typedef struct {
  const he_slice_input *inputs;
  const uint8_t *const *masks;
  uint8_t *kept, *totals;
} he_slice_ends;

/* What the workers take, beside the key and their scratch. */
double he_slice_workers_bytes(const he_slice_schedule *schedule, const he_slice_server *server);
he_status he_slice_workers_run(he_machine *machine, he_slice_schedule *schedule,
                               const he_slice_ends *ends);

#endif
