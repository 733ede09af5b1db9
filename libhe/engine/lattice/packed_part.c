#include "engine/lattice/packed_part.h"

#include "base/memory.h"
#include "engine/tasks.h"

he_lattice_packed_part *he_lattice_packed_part_new(const he_params *params, const uint8_t *stored,
                                                   he_vectors vectors) {
  he_lattice_packed_part *part = he_alloc(1, sizeof *part);
  if (!part || pthread_mutex_init(&part->lock, NULL) != 0) {
    he_free(part);
    return NULL;
  }
  part->params = params;
  part->stored = stored;
  part->vectors = vectors;
  return part;
}

void he_lattice_packed_part_free(he_lattice_packed_part *part) {
  if (!part)
    return;
  (void)pthread_mutex_destroy(&part->lock);
  he_free(part->hand_over);
  he_free(part->relinearisation);
  he_free(part);
}

static he_status expand_hand_over(he_lattice_packed_part *part) {
  he_lattice_hand_over_key *key = he_alloc_aligned(1, sizeof *key);
  const he_status status =
      key ? he_lattice_hand_over_key_expand(key, part->params, part->stored) : HE_ERR_MEMORY;
  if (status == HE_OK)
    part->hand_over = key;
  else
    he_free(key);
  return status;
}

he_status he_lattice_prepare_hand_over(he_lattice_packed_part *part) {
  (void)pthread_mutex_lock(&part->lock);
  const he_status status = part->hand_over ? HE_OK : expand_hand_over(part);
  (void)pthread_mutex_unlock(&part->lock);
  return status;
}

typedef struct {
  he_bfv_ring ring;
  he_bfv_relinearisation_key *key;
  const uint8_t *stored;
} expansion;

static void expand_digit(const void *context, he_engine_tools *tools, size_t digit) {
  const expansion *job = context;
  tools->masks.failed |= he_bfv_expand_digit(&job->ring, job->key, job->stored, digit) != HE_OK;
}

static he_status expand_relinearisation(he_lattice_packed_part *part, he_work *work) {
  const expansion job = {he_bfv_ring_for(part->vectors), he_alloc_aligned(1, sizeof *job.key),
                         part->stored + he_lattice_relinearisation_at(part->params)};
  if (!job.key)
    return HE_FAIL_MEMORY(&work->error);
  /* With no callback, since the lock is held. */
  he_work quiet = he_work_default();
  quiet.threads = work->threads;
  const he_engine_tasks tasks = {.run = expand_digit, .context = &job, .count = HE_BFV_LEVELS};
  const he_status status = he_engine_run_tasks(&tasks, &quiet);
  if (status == HE_OK) {
    part->relinearisation = job.key;
  } else {
    he_free(job.key);
    work->error = quiet.error;
  }
  return status;
}

he_status he_lattice_prepare_products(he_lattice_packed_part *part, he_work *work) {
  (void)pthread_mutex_lock(&part->lock);
  const he_status status = part->relinearisation ? HE_OK : expand_relinearisation(part, work);
  (void)pthread_mutex_unlock(&part->lock);
  return status;
}
