#include "engine/integer/ring.h"

#include <string.h>

#include "base/memory.h"
#include "base/verify.h"
#include "engine/integer/barrett.h"

/* floor(x / 2^(bits - 64)), for an x whose limb above the modulus's length is `top`. */
static __int128 leading_part(const he_ring *ring, const mp_limb_t *x, int64_t top) {
  const unsigned spare_bits = -ring->bits % 64;
  const unsigned __int128 high = (unsigned __int128)top << 64 | x[ring->limbs - 1];
  return (__int128)(high << spare_bits | x[ring->limbs - 2] >> 1 >> (63 - spare_bits));
}

/* GMP's short products are faster than its division, limb for limb. So a product is first
 * folded: its limbs from s up are multiplied by the residue of 2^(64 s), and added to the rest.
 * Each fold halves the limbs beyond the modulus's. */
enum { FOLDS = 3, LEAST_FOLDED_LIMBS = 16, MOST_FOLDED_LIMBS = 48 };

static mp_size_t folded_limbs(const he_ring *ring, mp_size_t limbs) {
  return (ring->limbs + limbs + 1) / 2;
}

static he_status prepare_folds(he_ring *ring, he_error *error) {
  const mp_size_t n = ring->limbs;
  ring->folds = he_alloc((FOLDS + 3) * (size_t)n, sizeof(mp_limb_t));
  if (!ring->folds)
    return HE_FAIL_MEMORY(error);
  mp_limb_t *power = ring->folds + FOLDS * n, *quotient = power + 2 * n;
  for (mp_size_t i = 0, limbs = 2 * n; i < FOLDS; i++) {
    limbs = folded_limbs(ring, limbs);
    power[limbs] = 1;
    mpn_tdiv_qr(quotient, ring->folds + i * n, 0, power, limbs + 1, ring->modulus, n);
  }
  return HE_OK;
}

/* Of x, which has twice the modulus's limbs and is overwritten, as are as many at `scratch`. */
static void reduce_product(const he_ring *ring, mp_limb_t *out, mp_limb_t *x, mp_limb_t *scratch) {
  const mp_size_t n = ring->limbs;
  mp_size_t limbs = 2 * n;
  for (mp_size_t i = 0; ring->folds && i < FOLDS; i++) {
    const mp_limb_t *fold = ring->folds + i * n;
    const mp_size_t kept = folded_limbs(ring, limbs), high = limbs - kept;
    mpn_mul(scratch, fold, n, x + kept, high);
    /* The product is at least x0 short of overflowing, so a carry's residue fits. */
    if (mpn_add(x, x, kept, scratch, n + high))
      mpn_add(x, x, kept, fold, n);
    limbs = kept;
  }
  mpn_tdiv_qr(scratch, out, 0, x, limbs, ring->modulus, n);
}

he_status he_ring_open(he_ring *ring, const mp_limb_t *modulus, uint64_t bits, he_vectors vectors,
                       he_error *error) {
  *ring = (he_ring){.bits = bits, .limbs = (mp_size_t)((bits + 63) / 64), .modulus = modulus};
  ring->leading = (mp_limb_t)leading_part(ring, modulus, 0);
  if (ring->limbs >= LEAST_FOLDED_LIMBS && ring->limbs <= MOST_FOLDED_LIMBS)
    return prepare_folds(ring, error);
  if (vectors == HE_NO_VECTORS || bits < HE_BARRETT_LEAST_BITS)
    return HE_OK;
  return he_barrett_new(&ring->barrett, modulus, bits, vectors, error);
}

void he_ring_close(he_ring *ring) {
  he_barrett_free(ring->barrett);
  he_free_secret(ring->folds, (FOLDS + 3) * (size_t)ring->limbs * sizeof(mp_limb_t));
  he_wipe(ring, sizeof *ring);
}

double he_ring_memory_bytes(uint64_t bits, unsigned threads) {
  /* GMP's own temporaries take less than the transforms do. */
  return he_barrett_memory_bytes(bits, threads);
}

size_t he_ring_scratch_bytes(const he_ring *ring) {
  if (ring->barrett)
    return he_barrett_scratch_bytes(ring->barrett);
  return (5 * (size_t)ring->limbs + 3) * sizeof(mp_limb_t);
}

void *he_ring_scratch_new(const he_ring *ring) {
  return he_alloc_aligned(he_ring_scratch_bytes(ring), 1);
}

static bool is_residue(const he_ring *ring, const mp_limb_t *x) {
  return mpn_cmp(x, ring->modulus, ring->limbs) < 0;
}

static void subtract_if_over(const he_ring *ring, mp_limb_t *x, mp_limb_t carry) {
  if (carry || !is_residue(ring, x))
    mpn_sub_n(x, x, ring->modulus, ring->limbs);
}

void he_ring_add(const he_ring *ring, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
  HE_VERIFY(is_residue(ring, a) && is_residue(ring, b));
  subtract_if_over(ring, out, mpn_add_n(out, a, b, ring->limbs));
}

void he_ring_increment(const he_ring *ring, mp_limb_t *out, const mp_limb_t *a) {
  HE_VERIFY(is_residue(ring, a));
  subtract_if_over(ring, out, mpn_add_1(out, a, ring->limbs, 1));
}

/* Reduces what the transforms leave: a wide number within a few x0 of the residue. */
static void finish_tuned(const he_ring *ring, mp_limb_t *out, mp_limb_t *wide) {
  he_wide_reduce(ring, wide);
  memcpy(out, wide, (size_t)ring->limbs * 8);
}

void he_ring_mul(const he_ring *ring, void *scratch, mp_limb_t *out, const mp_limb_t *a,
                 const mp_limb_t *b) {
  HE_VERIFY(is_residue(ring, a) && is_residue(ring, b));
  if (ring->barrett) {
    finish_tuned(ring, out, he_barrett_mul(ring->barrett, scratch, a, b));
    return;
  }
  const mp_size_t n = ring->limbs;
  mp_limb_t *product = scratch;
  if (a == b)
    mpn_sqr(product, a, n);
  else
    mpn_mul_n(product, a, b, n);
  reduce_product(ring, out, product, product + 2 * n);
}

void he_ring_majority(const he_ring *ring, void *scratch, mp_limb_t *out, const mp_limb_t *a,
                      const mp_limb_t *b, const mp_limb_t *c) {
  HE_VERIFY(is_residue(ring, a) && is_residue(ring, b) && is_residue(ring, c));
  if (ring->barrett) {
    finish_tuned(ring, out, he_barrett_majority(ring->barrett, scratch, a, b, c));
    return;
  }
  const mp_size_t n = ring->limbs;
  mp_limb_t *total = scratch, *product = total + 2 * n, *pair = product + 2 * n;
  he_ring_add(ring, pair, a, b);
  mpn_mul_n(total, a, b, n);
  mpn_mul_n(product, c, pair, n);
  /* The total is under 2 x0^2, so one x0 off its upper half undoes a carry. */
  if (mpn_add_n(total, total, product, 2 * n))
    mpn_sub_n(total + n, total + n, ring->modulus, n);
  reduce_product(ring, out, total, product);
}

/* Horner's rule, on pieces that are a limb shorter than the modulus, and so are residues. */
void he_ring_remainder(const he_ring *ring, void *scratch, mp_limb_t *out, const mp_limb_t *x,
                       mp_size_t limbs) {
  HE_VERIFY(limbs > 0 && out != x);
  const mp_size_t n = ring->limbs, piece = n - 1;
  mp_limb_t *base = out + n;
  mpn_zero(out, 2 * n);
  base[piece] = 1;
  mp_size_t next = (limbs - 1) / piece * piece;
  mpn_copyi(out, x + next, limbs - next);
  while (next > 0) {
    next -= piece;
    he_ring_mul(ring, scratch, out, out, base);
    subtract_if_over(ring, out, mpn_add(out, out, n, x + next, piece));
  }
}

void he_wide_add_multiple(const he_ring *ring, mp_limb_t *wide, const mp_limb_t *a,
                          int64_t factor) {
  const mp_size_t n = ring->limbs;
  if (factor == 1)
    wide[n] += mpn_add_n(wide, wide, a, n);
  else if (factor == -1)
    wide[n] -= mpn_sub_n(wide, wide, a, n);
  else if (factor > 0)
    wide[n] += mpn_addmul_1(wide, a, n, (mp_limb_t)factor);
  else if (factor < 0)
    wide[n] -= mpn_submul_1(wide, a, n, -(mp_limb_t)factor);
}

void he_wide_square(const he_ring *ring, void *scratch, mp_limb_t *wide, const mp_limb_t *a) {
  HE_VERIFY(is_residue(ring, a));
  if (ring->barrett) {
    memcpy(wide, he_barrett_mul(ring->barrett, scratch, a, a), ((size_t)ring->limbs + 1) * 8);
    return;
  }
  he_ring_mul(ring, scratch, wide, a, a);
  wide[ring->limbs] = 0;
}

void he_wide_reduce(const he_ring *ring, mp_limb_t *wide) {
  const mp_size_t n = ring->limbs;
  /* The leading bits give the quotient to within one, and nearly always exactly. */
  const __int128 leading = leading_part(ring, wide, (int64_t)wide[n]);
  const int64_t quotient = (int64_t)(leading / ring->leading) - (leading < 0);
  he_wide_add_multiple(ring, wide, ring->modulus, -quotient);
  while ((int64_t)wide[n] < 0)
    he_wide_add_multiple(ring, wide, ring->modulus, 1);
  while (wide[n] || !is_residue(ring, wide))
    he_wide_add_multiple(ring, wide, ring->modulus, -1);
}
