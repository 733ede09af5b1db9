#include "engine/tasks.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "base/team.h"

typedef struct {
  const he_engine_tasks *tasks;
  he_work *work;
  uint8_t *scratch;
  size_t stride; /* between the workers' scratch */
  atomic_size_t next;
  atomic_bool stream_failed;
  he_status progress_status;
} task_queue;

/* Only the worker that `reports` touches queue->work and queue->progress_status. */
static void work_through(task_queue *queue, void *scratch, bool reports) {
  const he_engine_tasks *tasks = queue->tasks;
  he_engine_tools tools = {.scratch = scratch};
  if (tasks->mask_seed)
    he_stream_open(&tools.masks, tasks->mask_seed);
  if (tasks->secret_seed)
    he_stream_open(&tools.secrets, tasks->secret_seed);
  for (size_t index = queue->next++; index < tasks->count; index = queue->next++) {
    const fenv_t state = he_float_enter();
    tasks->run(tasks->context, &tools, index);
    he_float_leave(&state);
    if (reports)
      queue->progress_status =
          he_work_progress(queue->work, (double)(index + 1) / (double)tasks->count);
    if (reports && queue->progress_status != HE_OK)
      queue->next = tasks->count;
  }
  if (he_stream_close(&tools.masks, NULL) != HE_OK)
    queue->stream_failed = true;
  if (he_stream_close(&tools.secrets, NULL) != HE_OK)
    queue->stream_failed = true;
}

static void work_in_team(void *shared) {
  task_queue *queue = shared;
  const size_t worker = (size_t)omp_get_thread_num();
  work_through(queue, queue->scratch + worker * queue->stride, worker == 0);
}

he_status he_engine_run_tasks(const he_engine_tasks *tasks, he_work *work) {
  const size_t workers = HE_MAX(HE_MIN(work->threads, tasks->count), 1);
  const size_t stride = (tasks->scratch_bytes + 63) / 64 * 64;
  uint8_t *scratch = he_alloc_aligned(workers, stride);
  if (!scratch)
    return HE_FAIL_MEMORY(&work->error);
  memset(scratch, 0, workers * stride);

  task_queue queue = {.tasks = tasks, .work = work, .scratch = scratch, .stride = stride};
  if (workers == 1)
    work_through(&queue, scratch, true);
  else
    he_team_run(workers, work_in_team, &queue);
  he_free_secret(scratch, workers * stride);
  HE_TRY(queue.progress_status);
  if (queue.stream_failed)
    return HE_FAIL(&work->error, HE_ERR_SYSTEM, "OpenSSL could not expand a seed");
  return he_work_progress(work, 1);
}
