#include "engine/integer/denoise.h"

/* A multiple of a residue. */
typedef struct {
  int64_t factor;
  const mp_limb_t *residue;
} term;

/* wide = base + first + second + constant, reduced. `base` may be `wide` itself. */
static void combine(const he_ring *ring, mp_limb_t *wide, const mp_limb_t *base, term first,
                    term second, int64_t constant) {
  if (wide != base)
    mpn_copyi(wide, base, ring->limbs);
  wide[ring->limbs] = 0;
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

/* Step 3: out = C(t, 16), whose noise has the parity of bit 4 of t's noise, by Lucas' theorem.
 * With u = t (t - 15), v = u^2 and w = v (v + 140 u) + 430528,
 *
 *     16! C(t, 16) = (w + 6668 v + 150960 u) (w + 6604 v + 81200 u)
 *                    + 925790208 v - 12773089280 u - 185354358784.
 *
 * The first three products are written as squares, which save a transform each. */
static void extract_bit(const he_integer_key *key, he_integer_scratch *scratch, mp_limb_t *out,
                        const mp_limb_t *t) {
  const he_ring *ring = &key->ring;
  const mp_size_t stride = ring->limbs + 1;
  mp_limb_t *u = scratch->wides, *v = u + stride, *w = v + stride, *left = w + stride;
  const term none = {0, NULL};

  he_ring_mul(ring, scratch->ring, u, t, t);
  combine(ring, u, u, (term){-15, t}, none, 0);
  he_ring_mul(ring, scratch->ring, v, u, u);

  /* w = (v + 70 u)^2 - 4900 v + 430528, whose last two terms join those of the factors. */
  combine(ring, w, v, (term){70, u}, none, 0);
  he_ring_mul(ring, scratch->ring, w, w, w);
  combine(ring, left, w, (term){6668 - 4900, v}, (term){150960, u}, 430528);
  combine(ring, w, w, (term){6604 - 4900, v}, (term){81200, u}, 430528);

  he_ring_mul(ring, scratch->ring, w, left, w);
  combine(ring, w, w, (term){925790208, v}, (term){-12773089280, u}, -185354358784);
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
