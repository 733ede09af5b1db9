#include "engine/integer/denoise.h"

/* A multiple of a residue. */
typedef struct {
  int64_t factor;
  const mp_limb_t *residue;
} term;

/* wide = x^2 + first + second + constant, reduced. x may be `wide` itself. */
static void square_and_add(const he_ring *ring, void *scratch, mp_limb_t *wide, const mp_limb_t *x,
                           term first, term second, int64_t constant) {
  he_wide_square(ring, scratch, wide, x);
  he_wide_add_multiple(ring, wide, first.residue, first.factor);
  he_wide_add_multiple(ring, wide, second.residue, second.factor);
  he_limbs_add_signed(wide, ring->limbs + 1, constant);
  he_wide_reduce(ring, wide);
}

/* Adds the multiple of x0 that makes the residue in `wide` divisible by 16!, and divides. */
static void divide_by_factorial(const he_integer_key *key, mp_limb_t *out, mp_limb_t *wide) {
  const he_ring *ring = &key->ring;
  const mp_limb_t lacking = HE_FACTORIAL_16 - mpn_mod_1(wide, ring->limbs, HE_FACTORIAL_16);
  const int64_t multiple =
      (int64_t)((unsigned __int128)lacking * key->modulus_inverse % HE_FACTORIAL_16);
  he_wide_add_multiple(ring, wide, ring->modulus, multiple);
  mpn_divexact_1(wide, wide, ring->limbs + 1, HE_FACTORIAL_16);
  mpn_copyi(out, wide, ring->limbs);
}

/* Step 3: out = P(t), whose noise has the parity of bit 4 of t's noise. By Lucas' theorem the
 * binomial C(t, 16) has that parity. P adds the even multiples of lower binomials that let four
 * squares make it, since a square takes a transform less than a product:
 *
 *     P(t) = C(t, 16) + 2 (sum of k_j C(t - 8 + j, 2 j) over j < 8),  k_7 = -66, k_6 = -5, ...
 *
 * Term by term, 16! |P(t)| <= (|t^2 - 15 t| + 30000)^8. The noise of t is at most a T that is over
 * 15000 for every key, so this is at most (T + 15)^16. */
static void extract_bit(const he_integer_key *key, he_integer_scratch *scratch, mp_limb_t *out,
                        const mp_limb_t *t) {
  const he_ring *ring = &key->ring;
  const mp_size_t stride = ring->limbs + 1;
  mp_limb_t *u = scratch->wides, *v = u + stride, *w = v + stride;
  const term none = {0, NULL};

  square_and_add(ring, scratch->ring, u, t, (term){-15, t}, none, -3925);
  square_and_add(ring, scratch->ring, v, u, none, none, -110157957);
  square_and_add(ring, scratch->ring, w, v, (term){-3495962392000, u}, none, -62407732954174608);
  square_and_add(ring, scratch->ring, w, w, (term){-271237808128, v}, (term){7569149952000, u},
                 -7490617085952);
  divide_by_factorial(key, out, w);
}

static size_t subset_of(const he_gate_call *call) {
  return call->gate == HE_GATE_ROTATE ? 1 + (size_t)call->argument : 0;
}

/* Rotations are few, so their subsets are always streamed. */
static he_matrix subset_matrix(const he_integer_key *key, size_t subset) {
  he_matrix matrix = key->subset;
  if (subset > 0) {
    matrix.set = he_seeded_subset(key->shape, key->stored, subset);
    matrix.resident = NULL;
  }
  return matrix;
}

/* One pass serves each run of calls with the same subset. */
static he_status sum_subsets(const he_integer_key *key, he_batch *batch, const he_gate_call *calls,
                             size_t count) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    const size_t subset = subset_of(&calls[first]);
    if (subset > key->shape->rotations)
      return HE_ERR_ARGUMENT;
    while (end < count && subset_of(&calls[end]) == subset)
      end++;
    const he_matrix matrix = subset_matrix(key, subset);
    HE_TRY(he_batch_combine(batch, &matrix, key->shape->hints, first, end));
  }
  return HE_OK;
}

he_status he_integer_denoise(const he_integer_key *key, he_integer_scratch *scratch,
                             const he_gate_call *calls, size_t count) {
  const mp_limb_t *inputs[HE_MAX_BATCH] = {NULL};
  if (count > key->params->batch)
    return HE_ERR_ARGUMENT;
  for (size_t k = 0; k < count; k++)
    inputs[k] = calls[k].in[0];
  HE_TRY(he_batch_weigh(scratch->batch, &key->hints, inputs, count));
  HE_TRY(sum_subsets(key, scratch->batch, calls, count));

  for (size_t k = 0; k < count; k++) {
    /* The sum's noise is 16 round(c / p) modulo 32, give or take the roundings, and 8 centres
     * those. The plain bit is c - round(c / p) modulo 2. */
    mp_limb_t *t = he_batch_sum(scratch->batch, k);
    he_limbs_add_signed(t, key->ring.limbs + 1, inputs[k][0] & 1 ? 24 : 8);
    he_wide_reduce(&key->ring, t);
    extract_bit(key, scratch, calls[k].out[0], t);
  }
  return HE_OK;
}
