#include "shallow/word.h"

#include <limits.h>
#include <math.h>

/* A wider comparison would be too deep. */
enum { MOST_DIGITS = 1024 };

he_shallow_word he_shallow_word_new(he_shallow *b, size_t count, bool is_signed) {
  return (he_shallow_word){he_shallow_alloc(b, count, sizeof(he_literal_bit)), count, is_signed};
}

he_literal_bit he_shallow_word_bit(he_shallow_word x, size_t index) {
  if (!x.bits)
    return HE_BIT_TOO_DEEP;
  return index < x.count ? x.bits[index] : x.is_signed ? x.bits[x.count - 1] : HE_BIT_ZERO;
}

double he_shallow_word_noise(const he_shallow *b, he_shallow_word x) {
  double noise = x.bits ? -INFINITY : INFINITY;
  for (size_t i = 0; x.bits && i < x.count; i++)
    noise = fmax(noise, he_shallow_noise(b, x.bits[i]));
  return noise;
}

unsigned he_shallow_word_depth(const he_shallow *b, he_shallow_word x) {
  unsigned depth = x.bits ? 0 : UINT8_MAX;
  for (size_t i = 0; x.bits && i < x.count; i++)
    depth = HE_MAX(depth, he_shallow_depth(b, x.bits[i]));
  return depth;
}

he_literal_bit he_shallow_take(const he_shallow *b, he_literal_bit *bits, size_t *count) {
  size_t best = 0;
  for (size_t i = 1; i < *count; i++)
    if (he_shallow_depth(b, bits[i]) < he_shallow_depth(b, bits[best]))
      best = i;
  const he_literal_bit bit = bits[best];
  bits[best] = bits[--*count];
  return bit;
}

he_literal_bit he_shallow_all(he_shallow *b, he_literal_bit *bits, size_t count) {
  while (count > 1) {
    const he_literal_bit first = he_shallow_take(b, bits, &count);
    const he_literal_bit second = he_shallow_take(b, bits, &count);
    bits[count++] = he_shallow_and(b, first, second);
  }
  return bits[0];
}

/* Of some neighbouring digits: whether x is below y in them, and whether it is the same. */
typedef struct {
  he_literal_bit below, same;
} verdict;

static unsigned depth_of(const he_shallow *b, verdict v) {
  return HE_MAX(he_shallow_depth(b, v.below), he_shallow_depth(b, v.same));
}

/* Joins the shallowest neighbours first. The tree's shape follows from depths alone, so the
 * comparisons of one number with many constants share all but their last products. */
static verdict join(he_shallow *b, verdict *digits, size_t count) {
  for (; count > 1; count--) {
    size_t best = 0;
    unsigned least = UINT_MAX;
    for (size_t i = 0; i + 1 < count; i++) {
      const unsigned depth = HE_MAX(depth_of(b, digits[i]), depth_of(b, digits[i + 1]));
      best = depth <= least ? i : best;
      least = HE_MIN(least, depth);
    }
    const verdict low = digits[best], high = digits[best + 1];
    digits[best] = (verdict){he_shallow_add_product(b, high.below, high.same, low.below),
                             he_shallow_and(b, high.same, low.same)};
    memmove(digits + best + 1, digits + best + 2, (count - best - 2) * sizeof *digits);
  }
  return digits[0];
}

static verdict compare(he_shallow *b, he_shallow_word x, he_shallow_word y, he_literal_bit gate) {
  const bool is_signed = x.is_signed || y.is_signed;
  const size_t width =
      HE_MAX(x.count + (is_signed && !x.is_signed), y.count + (is_signed && !y.is_signed));
  if (width > MOST_DIGITS)
    return (verdict){HE_BIT_TOO_DEEP, HE_BIT_TOO_DEEP};
  verdict digits[MOST_DIGITS + 1];
  for (size_t i = 0; i < width; i++) {
    const bool is_sign = is_signed && i + 1 == width;
    const he_literal_bit left = he_shallow_word_bit(x, i) ^ is_sign;
    const he_literal_bit right = he_shallow_word_bit(y, i) ^ is_sign;
    digits[i] = (verdict){he_shallow_and(b, he_bit_not(left), right),
                          he_bit_not(he_shallow_xor(b, left, right))};
  }
  digits[width] = (verdict){HE_BIT_ZERO, gate};
  return join(b, digits, width + (gate != HE_BIT_ONE || width == 0));
}

he_literal_bit he_shallow_less(he_shallow *b, he_shallow_word x, he_shallow_word y,
                               he_literal_bit gate) {
  return compare(b, x, y, gate).below;
}

he_literal_bit he_shallow_equal(he_shallow *b, he_shallow_word x, he_shallow_word y,
                                he_literal_bit gate) {
  return compare(b, x, y, gate).same;
}
