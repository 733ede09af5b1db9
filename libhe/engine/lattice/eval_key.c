#include "engine/lattice/eval_key.h"

#include <string.h>

#include "base/endian.h"
#include "base/float_state.h"
#include "base/memory.h"
#include "engine/lattice/stored.h"
#include "engine/tasks.h"

/* A task fills about a huge page, so that threads seldom wait for each other's page faults. */
enum {
  ROWS_PER_TASK = 768,
  SWITCH_TASKS = HE_TORUS_SWITCH_ROWS / ROWS_PER_TASK,
  STEPS_PER_TASK = 16
};

typedef struct {
  const he_lattice_eval_key *key;
  const uint8_t *stored;
} expansion;

static size_t width_of(const he_params *params) {
  return (he_lattice_small_dimension(params) + 1 + 7) / 8 * 8;
}

size_t he_lattice_eval_key_bytes(const he_params *params, const he_torus_kernel *kernel) {
  return HE_TORUS_SWITCH_ROWS * width_of(params) * sizeof(uint32_t) +
         kernel->key_bytes(he_lattice_small_dimension(params));
}

static void expand_switch_row(const expansion *job, he_engine_tools *tools, size_t index) {
  const size_t n = job->key->small_dimension, width = job->key->width;
  uint32_t *row = job->key->switch_matrix + index * width;
  he_lattice_expand(row, n, &tools->masks, HE_LATTICE_STREAM_SWITCH_MASK, index);
  row[n] = he_load_u32(job->stored + HE_LATTICE_SWITCH_BODIES_AT + 4 * index);
  memset(row + n + 1, 0, (width - n - 1) * sizeof *row);
}

/* The scratch is the step's rows, and then the kernel's own. */
static void expand_step(const expansion *job, he_engine_tools *tools, size_t step) {
  he_torus_quad *rows = tools->scratch;
  for (size_t row = 0; row < HE_TORUS_ROWS; row++) {
    const size_t index = step * HE_TORUS_ROWS + row;
    he_lattice_expand(rows[row].at, HE_LATTICE_LARGE, &tools->masks,
                      HE_LATTICE_STREAM_BOOTSTRAP_MASK, index);
    he_lattice_load_words(rows[row].at + HE_LATTICE_LARGE,
                          job->stored + HE_LATTICE_BOOTSTRAP_BODIES_AT +
                              index * HE_LATTICE_POLYNOMIAL_BYTES,
                          HE_TORUS_DEGREE);
  }
  job->key->kernel->key_set(job->key->rotation_key, rows + HE_TORUS_ROWS, step, rows);
}

static void run_task(const void *context, he_engine_tools *tools, size_t task) {
  const expansion *job = context;
  if (task < SWITCH_TASKS) {
    for (size_t row = 0; row < ROWS_PER_TASK; row++)
      expand_switch_row(job, tools, task * ROWS_PER_TASK + row);
    return;
  }
  const size_t first = (task - SWITCH_TASKS) * STEPS_PER_TASK;
  for (size_t step = first; step < HE_MIN(first + STEPS_PER_TASK, job->key->small_dimension);
       step++)
    expand_step(job, tools, step);
}

static he_status expand(he_lattice_eval_key *key, const uint8_t *stored, he_work *work) {
  const size_t n = key->small_dimension;
  key->switch_matrix = he_alloc_aligned(HE_TORUS_SWITCH_ROWS * key->width, sizeof(uint32_t));
  key->rotation_key = he_alloc_aligned(1, key->kernel->key_bytes(n));
  if (!key->switch_matrix || !key->rotation_key)
    return HE_FAIL_MEMORY(&work->error);
  const fenv_t state = he_float_enter();
  key->kernel->key_begin(key->rotation_key);
  he_float_leave(&state);

  const he_seed seed = he_lattice_stored_seed(stored);
  const expansion job = {key, stored};
  const he_engine_tasks tasks = {.run = run_task,
                                 .context = &job,
                                 .count = SWITCH_TASKS + (n + STEPS_PER_TASK - 1) / STEPS_PER_TASK,
                                 .scratch_bytes = HE_TORUS_ROWS * sizeof(he_torus_quad) +
                                                  key->kernel->scratch_bytes,
                                 .mask_seed = &seed};
  return he_engine_run_tasks(&tasks, work);
}

he_status he_lattice_eval_key_open(void **out, const he_params *params, const uint8_t *stored,
                                   he_work *work) {
  he_lattice_eval_key *key = he_alloc(1, sizeof *key);
  if (!key)
    return HE_FAIL_MEMORY(&work->error);
  key->kernel = he_torus_kernel_for(he_vectors_choose(work->portable));
  key->small_dimension = he_lattice_small_dimension(params);
  key->width = width_of(params);
  const bool has_slices = he_params_have_slices(params);
  if (has_slices)
    key->packed = he_lattice_packed_part_new(params, stored, he_vectors_choose(work->portable));
  const he_status status =
      has_slices && !key->packed ? HE_FAIL_MEMORY(&work->error) : expand(key, stored, work);
  if (status == HE_OK)
    *out = key;
  else
    he_lattice_eval_key_close(key);
  return status;
}

void he_lattice_eval_key_close(void *memory) {
  he_lattice_eval_key *key = memory;
  if (!key)
    return;
  he_free(key->switch_matrix);
  he_free(key->rotation_key);
  he_lattice_packed_part_free(key->packed);
  he_free(key);
}
