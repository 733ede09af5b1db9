#include "engine/packed/owner.h"

#include <math.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "engine/packed/rns.h"
#include "engine/packed/secret.h"
#include "engine/packed/stored.h"
#include "engine/tasks.h"

enum { LEVEL = HE_BFV_LEAST_LEVEL, T = HE_BFV_PLAIN_MODULUS };

typedef struct {
  he_bfv_row secret[LEVEL]; /* spectra */
  he_bfv_ring ring;
  const he_packed *run;
  uint8_t *plain;
  uint32_t *largest_noise; /* of each slice, in steps of 2^-32 */
} decryption;

typedef struct {
  he_bfv_row slice[2 * LEVEL], message, noise;
} decryption_scratch;

/* Of numbers under 2^31. */
static uint32_t larger(uint32_t a, uint32_t b) {
  return a ^ ((a ^ b) & -((a - b) >> 31));
}

static void decrypt_slice(const void *context, he_engine_tools *tools, size_t index) {
  const decryption *job = context;
  const he_bfv_ring *ring = &job->ring;
  decryption_scratch *s = tools->scratch;
  double *rows[2 * LEVEL], to_plain[LEVEL], to_noise[LEVEL + 1];
  const double *terms[LEVEL + 1];
  he_bfv_point_at(rows, s->slice, HE_COUNT_OF(rows));
  tools->masks.failed |= he_bfv_load_slice(ring, rows, job->run, index, LEVEL) != HE_OK;
  for (size_t i = 0; i < LEVEL; i++) {
    const he_ntt_prime *prime = &ring->primes[i];
    double *mask = rows[LEVEL + i];
    ring->kernel->forward(mask, mask, prime);
    he_bfv_multiply_rows(ring, mask, mask, job->secret[i].at, i);
    const double factor = he_bfv_inverse_of(ring, 0, LEVEL, i);
    ring->kernel->combine(rows[i], (const double *const[]){rows[i], mask},
                          (const double[]){factor, factor}, 2, HE_BFV_DEGREE, prime);
    terms[i] = rows[i];
    to_plain[i] = T * prime->reciprocal;
    to_noise[i] = 0x1p32 * prime->reciprocal;
  }
  ring->kernel->round(s->message.at, terms, to_plain, LEVEL, HE_BFV_DEGREE);
  terms[LEVEL] = s->message.at;
  to_noise[LEVEL] = -0x1p32 / T;
  ring->kernel->round(s->noise.at, terms, to_noise, LEVEL + 1, HE_BFV_DEGREE);
  uint32_t largest = 0;
  for (size_t j = 0; j < HE_BFV_DEGREE; j++)
    largest = larger(largest, (uint32_t)(int32_t)fabs(s->noise.at[j]));
  job->largest_noise[index] = largest;
  he_bfv_scale_row(ring, s->message.at, s->message.at, 1, HE_BFV_PLAIN);
  he_bfv_decode(ring, job->plain + index * HE_BFV_DEGREE, s->message.at);
}

static he_status run_job(decryption *job, const uint8_t *secret_key, double *noise_bits,
                         he_work *work) {
  const fenv_t state = he_float_enter();
  for (size_t i = 0; i < LEVEL; i++) {
    for (size_t j = 0; j < HE_BFV_DEGREE; j++)
      job->secret[i].at[j] = he_bfv_secret_at(secret_key, j);
    job->ring.kernel->forward(job->secret[i].at, job->secret[i].at, &job->ring.primes[i]);
  }
  he_float_leave(&state);
  const he_engine_tasks tasks = {.run = decrypt_slice,
                                 .context = job,
                                 .count = job->run->count,
                                 .scratch_bytes = sizeof(decryption_scratch)};
  HE_TRY(he_engine_run_tasks(&tasks, work));
  uint32_t largest = 1;
  for (size_t i = 0; i < job->run->count; i++)
    largest = larger(largest, job->largest_noise[i]);
  if (noise_bits)
    *noise_bits = log2(largest);
  return HE_OK;
}

he_status he_bfv_decrypt(const uint8_t *secret_key, uint8_t *plain, double *noise_bits,
                         const he_packed *run, he_work *work) {
  decryption *job = he_alloc_aligned(1, sizeof *job);
  if (!job)
    return HE_FAIL_MEMORY(&work->error);
  job->ring = he_bfv_ring_for(he_vectors_choose(work->portable));
  job->run = run;
  job->plain = plain;
  job->largest_noise = he_alloc(run->count, sizeof(uint32_t));
  const he_status status = job->largest_noise ? run_job(job, secret_key, noise_bits, work)
                                              : HE_FAIL_MEMORY(&work->error);
  he_free_secret(job->largest_noise, run->count * sizeof(uint32_t));
  he_free_secret(job, sizeof *job);
  return status;
}
