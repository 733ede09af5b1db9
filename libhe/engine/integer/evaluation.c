#include "engine/integer/evaluation.h"

#include "base/memory.h"

bool he_integer_hints_fit(const he_shape *shape) {
  const double bytes = he_shape_hint_bytes(shape);
  /* Asking the system takes longer than expanding a few hints. The other half is for ciphertexts.
   */
  return bytes < HE_SMALL_JOB_BYTES ||
         (bytes <= HE_HINT_BUDGET_BYTES && bytes <= (double)he_memory_bytes() / 2);
}

double he_integer_key_memory_bytes(const he_params *params, bool resident, unsigned threads) {
  const he_shape *shape = he_shape_of(params);
  const double bit_bytes = (double)params->bit_bytes;
  const double per_thread = he_batch_bytes(shape, params->batch) + HE_SCRATCH_WIDES * bit_bytes;
  return (double)params->key_bytes[HE_EVAL_KEY] + bit_bytes +
         (resident ? he_shape_hint_bytes(shape) : 0) + he_ring_memory_bytes(shape->gamma, threads) +
         threads * per_thread;
}

static mp_limb_t inverse_modulo_factorial(const mp_limb_t *x, size_t limbs) {
  mpz_t inverse, factorial;
  mpz_init_set_ui(inverse, mpn_mod_1(x, (mp_size_t)limbs, HE_FACTORIAL_16));
  mpz_init_set_ui(factorial, HE_FACTORIAL_16);
  mpz_invert(inverse, inverse, factorial);
  const mp_limb_t result = mpz_get_ui(inverse);
  mpz_clears(inverse, factorial, NULL);
  return result;
}

static he_status expand_matrices(he_integer_key *key, he_work *work) {
  const double from = work->progress_from, width = work->progress_width;
  work->progress_width = width / 2;
  he_status status = he_matrix_expand(&key->hints, work);
  work->progress_from = from + width / 2;
  if (status == HE_OK)
    status = he_matrix_expand(&key->subset, work);
  work->progress_from = from;
  work->progress_width = width;
  return status;
}

static he_status expand_key(he_integer_key *key, bool resident, he_work *work) {
  const he_shape *shape = key->shape;
  const he_vectors vectors = he_vectors_choose(work->portable);
  key->modulus = he_alloc_aligned(shape->limbs, sizeof *key->modulus);
  if (!key->modulus)
    return HE_FAIL_MEMORY(&work->error);
  HE_TRY(he_seeded_read_modulus(key->modulus, shape, key->stored, &work->error));
  key->modulus_inverse = inverse_modulo_factorial(key->modulus, shape->limbs);
  HE_TRY(he_ring_open(&key->ring, key->modulus, shape->gamma, vectors, &work->error));

  const he_seeded_set hints = he_seeded_hints(shape, key->stored);
  const he_seeded_set subset = he_seeded_subset(shape, key->stored, 0);
  key->hints = he_matrix_of(&hints, vectors);
  key->subset = he_matrix_of(&subset, vectors);
  return resident ? expand_matrices(key, work) : HE_OK;
}

he_status he_integer_key_open(he_integer_key **out, const he_params *params, const uint8_t *stored,
                              bool resident, he_work *work) {
  HE_TRY(he_memory_check(&work->error, he_integer_key_memory_bytes(params, resident, work->threads),
                         "the evaluation key"));
  he_integer_key *key = he_alloc(1, sizeof *key);
  if (!key)
    return HE_FAIL_MEMORY(&work->error);
  *key = (he_integer_key){.params = params, .shape = he_shape_of(params), .stored = stored};
  const he_status status = expand_key(key, resident, work);
  if (status == HE_OK)
    *out = key;
  else
    he_integer_key_close(key);
  return status;
}

void he_integer_key_close(he_integer_key *key) {
  if (!key)
    return;
  he_matrix_clear(&key->hints);
  he_matrix_clear(&key->subset);
  he_ring_close(&key->ring);
  he_free(key->modulus);
  he_free(key);
}

he_integer_scratch *he_integer_scratch_new(const he_integer_key *key) {
  he_integer_scratch *scratch = he_alloc(1, sizeof *scratch);
  if (!scratch)
    return NULL;
  scratch->ring = he_ring_scratch_new(&key->ring);
  scratch->batch = he_batch_new(key->shape, key->params->batch);
  scratch->wides = he_alloc_aligned(HE_SCRATCH_WIDES * (key->shape->limbs + 1), sizeof(mp_limb_t));
  if (scratch->ring && scratch->batch && scratch->wides)
    return scratch;
  he_integer_scratch_free(scratch);
  return NULL;
}

void he_integer_scratch_free(he_integer_scratch *scratch) {
  if (!scratch)
    return;
  he_free(scratch->ring);
  he_batch_free(scratch->batch);
  he_free(scratch->wides);
  he_free(scratch);
}
