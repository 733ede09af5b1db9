#include "engine/integer/estimate.h"

#include "base/memory.h"
#include "base/mpfr_state.h"
#include "engine/integer/shape.h"

#include <inttypes.h>
#include <math.h>

enum { DOUBLE_BITS = 53, LEAST_BLOCK = 50 };

/* log2 of LLL's root Hermite factor in practice, 1.021, rounded down. */
static const double lll_slope = 0.02998;

/* ---- One operation at a time, rounded against ourselves ----------------------------------- */

typedef int unary(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static double apply(unary *function, double a, mpfr_rnd_t direction) {
  MPFR_DECL_INIT(x, DOUBLE_BITS);
  mpfr_set_d(x, a, direction);
  function(x, x, direction);
  return mpfr_get_d(x, direction);
}

static double combine(binary *function, double a, double b, mpfr_rnd_t direction) {
  MPFR_DECL_INIT(x, DOUBLE_BITS);
  MPFR_DECL_INIT(y, DOUBLE_BITS);
  mpfr_set_d(x, a, direction);
  mpfr_set_d(y, b, direction);
  function(x, x, y, direction);
  return mpfr_get_d(x, direction);
}

static double down(binary *function, double a, double b) {
  return combine(function, a, b, MPFR_RNDD);
}

static double up(binary *function, double a, double b) {
  return combine(function, a, b, MPFR_RNDU);
}

/* Of a count, which is taken to be at least 1. */
static double log2_down(double a) {
  return apply(mpfr_log2, fmax(a, 1), MPFR_RNDD);
}

static double log2_up(double a) {
  return apply(mpfr_log2, fmax(a, 1), MPFR_RNDU);
}

/* a - b, and at least 1. Each half of the difference is an exact double. */
static double excess(uint64_t a, uint64_t b, mpfr_rnd_t direction) {
  const uint64_t difference = a > b ? a - b : 1;
  return combine(mpfr_add, ldexp((double)(difference >> 32), 32), (double)(uint32_t)difference,
                 direction);
}

/* ---- The tools' costs, in log2 cycles ----------------------------------------------------- */

/* The cheaper of one cycle for each pair of limbs and a transform of bits * log2(bits) / 8. */
static double multiplication(double bits) {
  const double size = log2_down(bits);
  const double schoolbook = down(mpfr_sub, 2 * size, 12);
  const double transform = down(mpfr_sub, down(mpfr_add, size, log2_down(size)), 3);
  return fmax(0, fmin(schoolbook, transform));
}

/* A lattice to reduce: its dimension, log2 of its volume, and log2 of the root Hermite factor
 * that the attack needs. */
typedef struct {
  double dimension, volume_bits, slope;
} lattice;

/* log2 of the root Hermite factor of block size b, as the Lattice Estimator has it, is
 * log2(b / (2 pi e) * (pi b)^(1/b)) / (2 (b - 1)), which is above log2(b / 17.08) / (2 b). */
static bool block_reaches(double block, double slope) {
  return down(mpfr_div, log2_down(down(mpfr_div, block, 17.08)), 2 * block) <= slope;
}

/* Where LLL is too weak: one sieve of 2^(0.292 b) for each dimension, at the least block size b
 * that will do. Otherwise 0. */
static double block_reduction(lattice basis) {
  if (basis.slope >= lll_slope)
    return 0;
  double too_small = fmin(LEAST_BLOCK, basis.dimension), enough = basis.dimension;
  while (enough > too_small * 1.001) {
    const double middle = sqrt(too_small * enough);
    *(block_reaches(middle, basis.slope) ? &enough : &too_small) = middle;
  }
  return down(mpfr_add, down(mpfr_mul, 0.292, too_small), log2_down(basis.dimension));
}

/* dimension^power * volume_bits. */
static double reduction_size(lattice basis, double power) {
  return down(mpfr_add, down(mpfr_mul, power, log2_down(basis.dimension)),
              log2_down(basis.volume_bits));
}

/* 0.06 t^4 B, which gives the levels of Coron, Naccache and Tibouchi's four sets to within a bit.
 * log2(0.06) > -4.059. */
static double reduction_2012(lattice basis) {
  return fmax(down(mpfr_sub, reduction_size(basis, 4), 4.059), block_reduction(basis));
}

/* t^3 B: recursive reduction costs about a matrix product for each bit of volume. The constant,
 * 1, keeps it under every break that `he-bench security` measures. */
static double reduction_today(lattice basis) {
  return fmin(reduction_2012(basis), fmax(reduction_size(basis, 3), block_reduction(basis)));
}

/* ---- The attacks -------------------------------------------------------------------------- */

/* Each slot's noise is a separate chance to guess right. Trying every value beats the square-root
 * method while the noise is short. */
static double guess_noise(double rho, double gamma, unsigned slots) {
  const double bits = fmax(0, down(mpfr_sub, rho, log2_up(slots)));
  const double square_root = down(mpfr_add, 2 * log2_down(bits), bits / 2);
  return down(mpfr_add, fmin(bits, square_root), multiplication(gamma));
}

/* The least t with t * slope + volume / t < gap, which lies just above the smaller root,
 * 2 volume / (gap + sqrt(gap^2 - 4 slope volume)). With no root, the slope must fall until there
 * is one. */
static lattice orthogonal_lattice(double volume, double gap) {
  const double gap_squared = up(mpfr_mul, gap, gap);
  const double discriminant = up(mpfr_sub, gap_squared, down(mpfr_mul, 4 * lll_slope, volume));
  const double divisor = up(mpfr_add, gap, apply(mpfr_sqrt, fmax(discriminant, 0), MPFR_RNDU));
  const double root = down(mpfr_div, 2 * volume, divisor);
  return (lattice){down(mpfr_add, floor(root), 1), volume, up(mpfr_div, gap_squared, 4 * volume)};
}

/* exp(sqrt(2 ln p ln ln p)) multiplications, which is 2^sqrt(2 eta log2(eta ln 2)). */
static double elliptic_curves(double eta, double gamma) {
  const double square = down(mpfr_mul, 2 * eta, log2_down(down(mpfr_mul, eta, 0.693)));
  return down(mpfr_add, apply(mpfr_sqrt, square, MPFR_RNDD), multiplication(gamma));
}

/* The solved hint is known to be in the subset, and any slot's subset will do. */
static double meet_in_the_middle(double unsolved, unsigned slots) {
  double subsets = 1;
  for (int chosen = 0; chosen < HE_SUBSET_SIZE - 1; chosen++) {
    const double left = fmax(0, down(mpfr_sub, unsolved, chosen));
    subsets = down(mpfr_div, down(mpfr_mul, subsets, left), chosen + 1);
  }
  return down(mpfr_sub, log2_down(subsets), log2_up(slots)) / 2;
}

/* The subset is the shortest vector by a factor of 2^(volume / t), so a volume of t^2 * slope
 * shows it. Each ciphertext gives `gap` bits of volume; past t of them, they crowd the lattice. */
static lattice knapsack_lattice(double unsolved, double gap) {
  const double dimension = down(mpfr_add, unsolved, 1);
  const double slope = fmin(lll_slope, up(mpfr_div, gap, dimension));
  return (lattice){dimension, down(mpfr_mul, down(mpfr_mul, dimension, dimension), slope), slope};
}

static const he_attack descriptions[HE_INTEGER_ATTACKS] = {
    [HE_ATTACK_NOISE] = {"guess the noise",
                         "rho^2 * 2^(rho/2) multiplications, many guesses to a gcd, or 2^rho", 0},
    [HE_ATTACK_LATTICE_2012] =
        {"orthogonal lattice, 2012 model",
         "0.06 * t^4 * gamma in dimension t, as in the levels published then", 0},
    [HE_ATTACK_LATTICE] = {"orthogonal lattice",
                           "t^3 * gamma in dimension t, checked against fplll", 0},
    [HE_ATTACK_FACTOR] = {"factor the modulus",
                          "elliptic curves: exp(sqrt(2 ln p ln ln p)) multiplications", 0},
    [HE_ATTACK_MIDDLE] = {"subset, meeting in the middle", "sqrt(C(hints - 1, 14)) steps", 0},
    [HE_ATTACK_KNAPSACK] = {"subset, as a knapsack",
                            "0.03 * hints^5 for a lattice of the hints, checked against fplll", 0}};

size_t he_integer_cost_attacks(he_attack out[HE_MAX_ATTACKS], uint64_t rho, uint64_t eta,
                               uint64_t gamma, uint64_t hints, unsigned slots) {
  slots = HE_MAX(slots, 1);
  /* The other slots' primes hide nothing: a lattice finds all the noises at once. */
  uint64_t others;
  const bool overflows = __builtin_mul_overflow(eta, slots - 1, &others);
  const uint64_t hiding = overflows || others > gamma ? 0 : gamma - others;

  const he_mpfr_state state = he_mpfr_enter();
  const double modulus = excess(gamma, 0, MPFR_RNDD), gap = excess(eta, rho, MPFR_RNDU);
  const double unsolved = excess(hints, slots, MPFR_RNDD);
  const lattice orthogonal = orthogonal_lattice(excess(hiding, rho, MPFR_RNDD), gap);
  const double bits[HE_INTEGER_ATTACKS] = {
      [HE_ATTACK_NOISE] = guess_noise(rho ? excess(rho, 0, MPFR_RNDD) : 0, modulus, slots),
      [HE_ATTACK_LATTICE_2012] = reduction_2012(orthogonal),
      [HE_ATTACK_LATTICE] = reduction_today(orthogonal),
      [HE_ATTACK_FACTOR] = elliptic_curves(excess(eta, 0, MPFR_RNDD), modulus),
      [HE_ATTACK_MIDDLE] = meet_in_the_middle(unsolved, slots),
      [HE_ATTACK_KNAPSACK] = reduction_today(knapsack_lattice(unsolved, gap))};
  for (size_t attack = 0; attack < HE_INTEGER_ATTACKS; attack++) {
    out[attack] = descriptions[attack];
    out[attack].bits = bits[attack] > 0 ? bits[attack] : 0;
  }
  /* MPFR keeps log 2 for each thread, and would leak it when the caller's thread ends. */
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  he_mpfr_leave(state);
  return HE_INTEGER_ATTACKS;
}

he_status he_integer_estimate(he_attack out[HE_MAX_ATTACKS], size_t *count, uint64_t rho,
                              uint64_t eta, uint64_t gamma, uint64_t hints, he_error *error) {
  if (eta <= rho)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "eta (%" PRIu64 ") must exceed rho (%" PRIu64 "): the key outgrows the noise",
                   eta, rho);
  if (gamma <= eta)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "gamma (%" PRIu64 ") must exceed eta (%" PRIu64
                   "): the modulus is a multiple of the key",
                   gamma, eta);
  if (hints < HE_SUBSET_SIZE)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "hints (%" PRIu64 ") must be at least %d, the size of the secret subset", hints,
                   HE_SUBSET_SIZE);
  *count = he_integer_cost_attacks(out, rho, eta, gamma, hints, 1);
  return HE_OK;
}
