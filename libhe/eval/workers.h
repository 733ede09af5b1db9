/* The threads that carry out a schedule. */
#ifndef HE_EVAL_WORKERS_H
#define HE_EVAL_WORKERS_H

#include "eval/machine.h"

/* Packs the plan's outputs into `packed`, and adds the time taken to the machine's counters. */
he_status he_workers_run(he_machine *machine, uint8_t *packed, he_schedule *schedule,
                         const he_stored_input *inputs);

#endif
