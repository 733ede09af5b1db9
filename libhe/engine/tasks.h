/* Spreads independent tasks over threads. */
#ifndef HE_ENGINE_TASKS_H
#define HE_ENGINE_TASKS_H

#include "base/random.h"
#include "base/work.h"

/* What a thread lends to each of its tasks. */
typedef struct {
  he_stream masks, secrets; /* open, on the seeds that are not NULL */
  void *scratch;            /* aligned to 64, zeroed at first and wiped at last */
} he_engine_tools;

typedef struct {
  void (*run)(const void *context, he_engine_tools *tools, size_t index);
  const void *context;
  size_t count;
  size_t scratch_bytes;
  const he_seed *mask_seed, *secret_seed;
} he_engine_tasks;

/* Reports progress, and fails if it is cancelled or a stream failed. */
he_status he_engine_run_tasks(const he_engine_tasks *tasks, he_work *work);

#endif
