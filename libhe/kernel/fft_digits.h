/* Between limbs and the transform's digits. Eight digits of b bits fill exactly b bytes, so both
 * directions work on such groups. */
#ifndef HE_KERNEL_FFT_DIGITS_H
#define HE_KERNEL_FFT_DIGITS_H

#include <string.h>

#include "kernel/fft_tree.h"

enum { GROUP_DIGITS = 8, GROUP_VECTORS = GROUP_DIGITS / LANES };

/* ---- Splitting ----
 *
 * A digit is its b bits read with a sign, plus the bit below them, which repays the borrow of the
 * digit before. So it lies in [-2^(b-1), 2^(b-1)], and no carry runs along the number. */

typedef struct {
  size_t group_bytes;
  __m256i gather; /* for each digit, the four bytes that start with the bit below it */
  __m256i lift;   /* the shift that then brings its top bit to bit 31 */
  __m256i drop;
} splitter;

/* A group's two halves are loaded from one byte before it, and from group_bytes / 2 further on. */
static splitter splitter_for(unsigned digit_bits) {
  uint32_t gather[GROUP_DIGITS], lift[GROUP_DIGITS];
  for (unsigned i = 0; i < GROUP_DIGITS; i++) {
    const unsigned bit_below = 7 + i * digit_bits - (i < 4 ? 0 : digit_bits / 2 * 8);
    gather[i] = bit_below / 8 * 0x01010101 + 0x03020100;
    lift[i] = 31 - digit_bits - bit_below % 8;
  }
  return (splitter){digit_bits, _mm256_loadu_si256((const void *)gather),
                    _mm256_loadu_si256((const void *)lift),
                    _mm256_set1_epi32(31 - (int)digit_bits)};
}

INLINE void split_group(const splitter *s, reals out[GROUP_VECTORS], const uint8_t *group) {
  const __m256i bytes = _mm256_loadu2_m128i((const void *)(group - 1 + s->group_bytes / 2),
                                            (const void *)(group - 1));
  const __m256i lifted = _mm256_sllv_epi32(_mm256_shuffle_epi8(bytes, s->gather), s->lift);
  const __m256i doubled = _mm256_srav_epi32(lifted, s->drop);
  const __m256i digits = _mm256_srai_epi32(_mm256_add_epi32(doubled, _mm256_set1_epi32(1)), 1);
#ifdef HE_WIDE_VECTORS
  out[0] = _mm512_cvtepi32_pd(digits);
#else
  out[0] = _mm256_cvtepi32_pd(_mm256_castsi256_si128(digits));
  out[1] = _mm256_cvtepi32_pd(_mm256_extracti128_si256(digits, 1));
#endif
}

/* The top digit repays its own borrow, and takes whatever lies above it. */
static double top_extra(const mp_limb_t *x, size_t digits, unsigned digit_bits) {
  const size_t limbs = digits * digit_bits / 64;
  return (double)((x[limbs] + (x[limbs - 1] >> 63)) << digit_bits);
}

static void split_plainly(const he_fft_plan *plan, point *out, const mp_limb_t *x, size_t digits) {
  const splitter s = splitter_for(plan->size.digit_bits);
  const size_t groups = plan->size.points / GROUP_DIGITS;
  const bool wraps = digits > plan->size.points;
  const uint8_t *group = (const uint8_t *)x;
  for (size_t i = 0; i < groups; i++, group += s.group_bytes) {
    reals re[GROUP_VECTORS], im[GROUP_VECTORS] = {0};
    split_group(&s, re, group);
    if (wraps)
      split_group(&s, im, group + groups * s.group_bytes);
    for (size_t v = 0; v < GROUP_VECTORS; v++)
      store(out++, (point){re[v], im[v]});
  }
  (*(wraps ? &out[-1].im : &out[-1].re))[LANES - 1] += top_extra(x, digits, plan->size.digit_bits);
}

/* The first level of as many digits as points. These are real, which halves its products. */
INLINE void split_into_level(const he_fft_plan *plan, point *out, const mp_limb_t *x,
                             unsigned radix) {
  const splitter s = splitter_for(plan->size.digit_bits);
  const size_t groups = plan->size.points / GROUP_DIGITS / radix, stride = groups * GROUP_VECTORS;
  const reals zero = {0};
  reals extra = zero;
  extra[LANES - 1] = top_extra(x, plan->size.points, plan->size.digit_bits);
  point roots[3];
#pragma GCC unroll 4
  for (unsigned k = 0; k < radix - 1; k++)
    roots[k] = spread(plan->roots[0][k].re, plan->roots[0][k].im);

  for (size_t i = 0; i < groups; i++) {
    reals digits[4][GROUP_VECTORS];
#pragma GCC unroll 4
    for (unsigned k = 0; k < radix; k++)
      split_group(&s, digits[k], (const uint8_t *)x + (i + k * groups) * s.group_bytes);
    if (i + 1 == groups)
      digits[radix - 1][GROUP_VECTORS - 1] += extra;
#pragma GCC unroll 2
    for (size_t v = 0; v < GROUP_VECTORS; v++, out++) {
      point column[4] = {{digits[0][v], zero}};
#pragma GCC unroll 4
      for (unsigned k = 1; k < radix; k++)
        column[k] = (point){digits[k][v] * roots[k - 1].re, digits[k][v] * roots[k - 1].im};
      mix(column, radix, FORWARD);
#pragma GCC unroll 4
      for (unsigned k = 0; k < radix; k++)
        store(out + k * stride, column[k]);
    }
  }
}

/* It also takes the first level of the transform, unless that is a leaf's. */
static void split(const he_fft_plan *plan, he_fft_vector *memory, const mp_limb_t *x,
                  size_t digits) {
  point *out = (point *)memory;
  const size_t points = plan->size.points;
  const unsigned radix = plan->radix[0], state = round_to_nearest();
  if (points == HE_FFT_LEAF_POINTS || digits > points) {
    split_plainly(plan, out, x, digits);
    if (points > HE_FFT_LEAF_POINTS)
      pass_of_radix(out, points / LANES / radix, plan->roots[0], radix, FORWARD);
  } else if (radix == 4) {
    split_into_level(plan, out, x, 4);
  } else if (radix == 3) {
    split_into_level(plan, out, x, 3);
  } else {
    split_into_level(plan, out, x, 2);
  }
  _mm_setcsr(state);
}

/* ---- Joining ----
 *
 * Each group of coefficients is summed by itself, in one lane, to b bytes and a carry. The carries
 * go into a second number, which is added at the end. To keep all of this unsigned, every
 * coefficient is raised by (2^b - 1) 2^(51-b). With 2^(51-b) added at the bottom, that telescopes
 * to 2^(51-b) at the top. A coefficient is under 2^50, or its error bound could not be under 1/2.
 */

typedef struct {
  size_t group_bytes;
  reals scale, offset;
  integers digit_bits, word_bits, word_gap, word_mask;
} joiner;

static uint64_t bottom_bias(unsigned digit_bits) {
  return UINT64_C(1) << (51 - digit_bits);
}

static joiner joiner_for(he_fft_size size) {
  const long long bits = size.digit_bits;
  const integers zero = {0};
  return (joiner){.group_bytes = size.digit_bits,
                  .scale = VECTOR(set1_pd)(1 / (double)size.points),
                  .offset = VECTOR(set1_pd)(0x1p52 + 0x1p51 - (double)bottom_bias(size.digit_bits)),
                  .digit_bits = zero + bits,
                  .word_bits = zero + 4 * bits,
                  .word_gap = zero + (64 - 4 * bits),
                  .word_mask = zero + (long long)(UINT64_MAX >> (64 - 4 * bits))};
}

/* The first or the second four coefficients of a group; in a wide vector, and of the fourth after.
 */
INLINE reals load_four(const point *group, size_t half, bool imaginary) {
#ifdef HE_WIDE_VECTORS
  const reals near = imaginary ? group[0].im : group[0].re,
              far = imaginary ? group[4].im : group[4].re;
  return half ? _mm512_shuffle_f64x2(near, far, 0xee) : _mm512_shuffle_f64x2(near, far, 0x44);
#else
  return imaginary ? group[half].im : group[half].re;
#endif
}

/* For a group in each lane, sums half of its coefficients, and *carry, into a word of 4b bits and
 * *carry. */
INLINE integers join_word(const joiner *j, integers *carry, const point *x, size_t half,
                          bool imaginary) {
  reals raised[4];
#pragma GCC unroll 4
  for (size_t group = 0; group < 4; group++) {
    const reals four = load_four(x + GROUP_VECTORS * group, half, imaginary);
    /* Adding 2^52 rounds to an integer, and leaves it in the low bits. */
    raised[group] =
        VECTOR(xor_pd)(VECTOR(fmadd_pd)(four, j->scale, j->offset), VECTOR(set1_pd)(0x1p52));
  }
  transpose_fours(&raised[0], &raised[1], &raised[2], &raised[3]);

  integers word = (integers)raised[3];
#pragma GCC unroll 4
  for (size_t i = 3; i > 0; i--)
    word = VECTOR(add_epi64)(VECTOR(sllv_epi64)(word, j->digit_bits), (integers)raised[i - 1]);
  word = VECTOR(add_epi64)(word, *carry);
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; i++)
    *carry = VECTOR(srlv_epi64)(VECTOR(add_epi64)(*carry, (integers)raised[i]), j->digit_bits);
  return word & j->word_mask;
}

/* Writes each lane's 16 bytes at its group, in rising order: each covers the overhang of the last.
 */
INLINE void store_groups(uint8_t *out, size_t group_bytes, integers low, integers high) {
  const integers even = VECTOR(unpacklo_epi64)(low, high), odd = VECTOR(unpackhi_epi64)(low, high);
#pragma GCC unroll 8
  for (size_t lane = 0; lane < LANES; lane++)
    memcpy(out + lane * group_bytes, (const char *)(lane % 2 ? &odd : &even) + lane / 2 * 16, 16);
}

/* Groups [first, end) of the real or the imaginary parts. A carry goes one group further on. */
INLINE void join_groups(const joiner *j, uint8_t *out, uint8_t *carries, const point *x,
                        size_t first, size_t end, bool imaginary) {
  const integers zero = {0};
  for (size_t group = first; group < end; group += LANES) {
    integers carry = zero;
    const integers low = join_word(j, &carry, x + GROUP_VECTORS * group, 0, imaginary);
    const integers high = join_word(j, &carry, x + GROUP_VECTORS * group, 1, imaginary);
    store_groups(out + group * j->group_bytes, j->group_bytes,
                 low | VECTOR(sllv_epi64)(high, j->word_bits),
                 VECTOR(srlv_epi64)(high, j->word_gap));
    store_groups(carries + (group + 1) * j->group_bytes, j->group_bytes, carry, zero);
  }
}

static void join(const he_fft_plan *plan, mp_limb_t *out, mp_limb_t *carries,
                 const he_fft_vector *memory, size_t first) {
  const point *x = (const point *)memory;
  const unsigned digit_bits = plan->size.digit_bits;
  const size_t groups = plan->size.points / GROUP_DIGITS;
  const size_t half_limbs = plan->size.points * digit_bits / 64, lowest = first * digit_bits / 64;
  carries[lowest] = bottom_bias(digit_bits);
  carries[lowest + 1] = 0;

  const unsigned state = round_to_nearest();
  const joiner j = joiner_for(plan->size);
  join_groups(&j, (uint8_t *)out, (uint8_t *)carries, x, first / GROUP_DIGITS, groups, false);
  join_groups(&j, (uint8_t *)(out + half_limbs), (uint8_t *)(carries + half_limbs), x, 0, groups,
              true);
  _mm_setcsr(state);

  const size_t top = 2 * half_limbs;
  const mp_limb_t carry =
      mpn_add_n(out + lowest, out + lowest, carries + lowest, (mp_size_t)(top - lowest));
  out[top] = carries[top] + carry - bottom_bias(digit_bits);
}

#endif
