/* Slices and keys, which are all encryptions of something. */
#include "engine/packed/owner.h"

#include <string.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "engine/packed/secret.h"
#include "engine/packed/stored.h"
#include "engine/sample.h"
#include "engine/tasks.h"

typedef struct {
  he_bfv_row spectra[2 * HE_BFV_LEVELS]; /* of the secret, or of both halves of the public key */
  he_bfv_row secret_squared;
  he_gaussian noise;
  he_bfv_ring ring;
  he_kind kind; /* of what is made */
  const uint8_t *plain;
  uint8_t *out; /* after any seed */
} encryption;

typedef struct {
  he_bfv_row message, noise[2], factor, spectrum, product;
  uint32_t samples[HE_BFV_DEGREE];
  uint8_t ternary[HE_BFV_SECRET_KEY_BYTES];
} encryption_scratch;

static void draw_noise(double *out, const encryption *job, he_engine_tools *tools) {
  uint32_t *samples = ((encryption_scratch *)tools->scratch)->samples;
  memset(samples, 0, HE_BFV_DEGREE * sizeof *samples);
  he_add_gaussian(samples, HE_BFV_DEGREE, &job->noise, &tools->secrets);
  for (size_t j = 0; j < HE_BFV_DEGREE; j++)
    out[j] = (int32_t)samples[j];
}

static void spread_ternary(double *out, const uint8_t *stored) {
  for (size_t j = 0; j < HE_BFV_DEGREE; j++)
    out[j] = he_bfv_secret_at(stored, j);
}

/* Stores a row of noise + weight * message - product, as that row of a polynomial. */
static void finish_row(const encryption *job, encryption_scratch *s, size_t polynomial,
                       size_t prime, const double *noise, const double *message, double weight) {
  const double *const rows[] = {noise, message, s->product.at};
  job->ring.kernel->combine(s->product.at, rows, (const double[]){1, weight, -1}, 3, HE_BFV_DEGREE,
                            &job->ring.primes[prime]);
  he_bfv_store_row(&job->ring,
                   job->out + polynomial * HE_BFV_POLYNOMIAL_BYTES + prime * HE_BFV_ROW_BYTES,
                   s->product.at, prime);
}

/* The public key encrypts 0. Part i of the relinearisation key has s^2 modulo prime i alone. */
static void encrypt_with_secret(const void *context, he_engine_tools *tools, size_t index) {
  const encryption *job = context;
  const he_bfv_ring *ring = &job->ring;
  encryption_scratch *s = tools->scratch;
  if (job->plain)
    he_bfv_encode(ring, s->message.at, job->plain + index * HE_BFV_DEGREE);
  he_stream_seek(&tools->secrets, HE_BFV_STREAM_NOISE + job->kind, index, 0);
  draw_noise(s->noise[0].at, job, tools);
  for (size_t prime = 0; prime < HE_BFV_LEVELS; prime++) {
    he_bfv_expand_row(ring, s->spectrum.at, &tools->masks, index, prime);
    ring->kernel->forward(s->spectrum.at, s->spectrum.at, &ring->primes[prime]);
    he_bfv_multiply_rows(ring, s->product.at, s->spectrum.at, job->spectra[prime].at, prime);
    if (job->kind == HE_EVAL_KEY)
      finish_row(job, s, index, prime, s->noise[0].at, job->secret_squared.at, prime == index);
    else
      finish_row(job, s, index, prime, s->noise[0].at, s->message.at, he_bfv_delta(ring, prime));
  }
}

static void encrypt_with_public(const void *context, he_engine_tools *tools, size_t index) {
  const encryption *job = context;
  const he_bfv_ring *ring = &job->ring;
  encryption_scratch *s = tools->scratch;
  he_bfv_encode(ring, s->message.at, job->plain + index * HE_BFV_DEGREE);
  he_stream_seek(&tools->secrets, HE_BFV_STREAM_NOISE + job->kind, index, 0);
  he_bfv_draw_ternary(s->ternary, &tools->secrets);
  spread_ternary(s->factor.at, s->ternary);
  for (size_t c = 0; c < 2; c++)
    draw_noise(s->noise[c].at, job, tools);
  for (size_t prime = 0; prime < HE_BFV_LEVELS; prime++) {
    ring->kernel->forward(s->spectrum.at, s->factor.at, &ring->primes[prime]);
    for (size_t c = 0; c < 2; c++) {
      he_bfv_multiply_rows(ring, s->product.at, s->spectrum.at,
                           job->spectra[c * HE_BFV_LEVELS + prime].at, prime);
      finish_row(job, s, 2 * index + c, prime, s->noise[c].at, s->message.at,
                 c == 0 ? he_bfv_delta(ring, prime) : 0);
    }
  }
}

static he_status expand_key(encryption *job, const uint8_t *key, bool is_public, he_error *error) {
  const he_bfv_ring *ring = &job->ring;
  HE_TRY(he_gaussian_init(&job->noise, HE_BFV_SIGMA * 0x1p-32, error));
  double *rows[2 * HE_BFV_LEVELS];
  he_bfv_point_at(rows, job->spectra, HE_COUNT_OF(rows));
  const he_packed public_key = {HE_PACKED_SLICES_SECRET, 1, key};
  if (is_public && he_bfv_load_slice(ring, rows, &public_key, 0, HE_BFV_LEVELS) != HE_OK)
    return HE_FAIL(error, HE_ERR_SYSTEM, "OpenSSL could not expand a seed");
  for (size_t row = 0; row < (is_public ? 2 : 1) * (size_t)HE_BFV_LEVELS; row++) {
    if (!is_public)
      spread_ternary(rows[row], key);
    ring->kernel->forward(rows[row], rows[row], &ring->primes[row % HE_BFV_LEVELS]);
  }
  if (job->kind == HE_EVAL_KEY)
    he_bfv_multiply_rows(ring, job->secret_squared.at, rows[0], rows[0], 0);
  return HE_OK;
}

static he_status run(encryption *job, const uint8_t *key, bool is_public, size_t count,
                     const he_seed *seed, he_work *work) {
  const fenv_t state = he_float_enter();
  const he_status expanded = expand_key(job, key, is_public, &work->error);
  he_float_leave(&state);
  HE_TRY(expanded);
  he_seed mask_seed;
  if (!is_public) {
    HE_TRY(he_seed_derive(&mask_seed, seed, HE_BFV_STREAM_STORED_SEED, job->kind, &work->error));
    memcpy(job->out, mask_seed.bytes, HE_SEED_BYTES);
    job->out += HE_SEED_BYTES;
  }
  const he_engine_tasks tasks = {.run = is_public ? encrypt_with_public : encrypt_with_secret,
                                 .context = job,
                                 .count = count,
                                 .scratch_bytes = sizeof(encryption_scratch),
                                 .mask_seed = is_public ? NULL : &mask_seed,
                                 .secret_seed = seed};
  return he_engine_run_tasks(&tasks, work);
}

static he_status make(uint8_t *out, he_kind kind, const uint8_t *key, bool is_public,
                      const uint8_t *plain, size_t count, const he_seed *seed, he_work *work) {
  encryption *job = he_alloc_aligned(1, sizeof *job);
  if (!job)
    return HE_FAIL_MEMORY(&work->error);
  job->ring = he_bfv_ring_for(he_vectors_choose(work->portable));
  job->kind = kind;
  job->plain = plain;
  job->out = out;
  const he_status status = run(job, key, is_public, count, seed, work);
  he_free_secret(job, sizeof *job);
  return status;
}

he_status he_bfv_make_key(uint8_t *out, he_kind kind, const uint8_t *secret_key,
                          const he_seed *seed, he_work *work) {
  return make(out, kind, secret_key, false, NULL, kind == HE_EVAL_KEY ? HE_BFV_LEVELS : 1, seed,
              work);
}

he_status he_bfv_encrypt(const uint8_t *key, he_packing packing, uint8_t *packed,
                         const uint8_t *plain, size_t count, const he_seed *seed, he_work *work) {
  return make(packed, HE_CIPHERTEXTS, key, packing == HE_PACKED_SLICES_PUBLIC, plain, count, seed,
              work);
}
