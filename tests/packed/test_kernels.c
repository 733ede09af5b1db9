/* Each kernel that can run, against plain integers. */
#include <math.h>

#include "base/memory.h"
#include "packed/truth.h"

__extension__ typedef __int128 wide;

enum { N = HE_NTT_POINTS, TERMS = HE_NTT_MOST_TERMS, PATTERNS = 4 };

static he_bfv_row rows[2 * TERMS], out[3];

static int64_t centred(wide x, int64_t q) {
  const int64_t r = (int64_t)((x % q + q) % q);
  return r > q / 2 ? r - q : r;
}

static void require_residue(double found, wide wanted, int64_t q) {
  require(fabs(found) <= (double)q / 2 + 1 && found == floor(found) &&
              centred((int64_t)found - wanted, q) == 0,
          "%.0f is not %lld modulo %lld", found, (long long)centred(wanted, q), (long long)q);
}

/* Random, or at the ends of the range: all alike, with random signs, or alternating. */
static void fill(double *row, int64_t q, int pattern) {
  const int64_t most = q / 2;
  for (size_t j = 0; j < N; j++)
    row[j] = (double)(pattern == 0 ? centred(random_word(), q)
                      : pattern == 1 || (pattern == 2 ? random_word() : j) % 2 ? most
                                                                               : -most);
}

static int64_t power(wide base, int64_t exponent, int64_t q) {
  wide result = 1;
  for (; exponent > 0; exponent /= 2, base = base * base % q)
    result = exponent % 2 ? result * base % q : result;
  return (int64_t)result;
}

static void check_transform(const he_bfv_ring *ring, size_t index, int pattern) {
  const he_ntt_prime *prime = &ring->primes[index];
  const int64_t q = (int64_t)prime->q;
  int64_t generator = 2;
  while (power(generator, q / 2, q) == 1)
    generator++;
  fill(rows[0].at, q, pattern);
  ring->kernel->forward(out[0].at, rows[0].at, prime);
  for (int sample = 0; sample < 4; sample++) {
    const int64_t j = (int64_t)random_below(N),
                  point = power(generator, (q - 1) / N / 2 * (2 * j + 1), q);
    wide value = 0;
    for (size_t k = N; k-- > 0;)
      value = (value * point + (int64_t)rows[0].at[k]) % q;
    require_residue(out[0].at[he_ntt_place_of((size_t)j)], value, q);
  }
  const he_ntt_kernel *oracle = he_ntt_kernel_for(HE_NO_VECTORS);
  oracle->forward(out[1].at, rows[0].at, prime);
  for (size_t j = 0; j < N; j++)
    require_residue(out[0].at[j], (int64_t)out[1].at[j], q);
  ring->kernel->inverse(out[0].at, out[0].at, prime);
  ring->kernel->inverse(out[1].at, rows[0].at, prime);
  oracle->inverse(out[2].at, rows[0].at, prime);
  for (size_t j = 0; j < N; j++) {
    require_residue(out[0].at[j], (int64_t)rows[0].at[j], q);
    require_residue(out[1].at[j], (int64_t)out[2].at[j], q);
  }
}

START_TEST(a_spectrum_is_the_values_at_the_roots) {
  const he_bfv_ring ring = he_bfv_ring_for((he_vectors)_i);
  for (size_t prime = 0; prime <= HE_BFV_PLAIN; prime++)
    for (int pattern = 0; pattern < (prime % HE_BFV_PLAIN ? 1 : PATTERNS); pattern++)
      check_transform(&ring, prime, pattern);
}
END_TEST

START_TEST(sums_of_products_are_exact) {
  enum { LENGTH = 256 };
  const he_bfv_ring ring = he_bfv_ring_for((he_vectors)_i);
  const int64_t q = he_bfv_prime(0);
  const double *pointers[2 * TERMS];
  for (int pattern = 0; pattern < PATTERNS; pattern++) {
    for (size_t i = 0; i < 2 * TERMS; i++) {
      fill(rows[i].at, q, pattern);
      pointers[i] = rows[i].at;
    }
    for (size_t count = 1; count <= TERMS; count++) {
      ring.kernel->combine(out[0].at, pointers, rows[TERMS].at, count, LENGTH, ring.primes);
      ring.kernel->dot(out[1].at, pointers, pointers + TERMS, count, LENGTH, ring.primes);
      for (size_t j = 0; j < LENGTH; j++) {
        wide combined = 0, dotted = 0;
        for (size_t i = 0; i < count; i++) {
          combined += (wide)rows[i].at[j] * (wide)rows[TERMS].at[i];
          dotted += (wide)rows[i].at[j] * (wide)rows[TERMS + i].at[j];
        }
        require_residue(out[0].at[j], combined, q);
        require_residue(out[1].at[j], dotted, q);
      }
    }
    const bool adds = pattern % 2;
    he_ntt_tensor tensor = {.left = {pointers[0], pointers[1]},
                            .right = {pointers[2], pointers[3]},
                            .weight = pattern < 2 ? -32768 : 1};
    for (size_t c = 0; c < 3; c++) {
      tensor.out[c] = out[c].at;
      tensor.sum[c] = adds ? pointers[4 + c] : NULL;
    }
    ring.kernel->tensor(&tensor, ring.primes);
    for (size_t j = 0; j < N; j += 7) {
      wide sums[3] = {0};
      for (size_t k = 0; k < 4; k++)
        sums[k / 2 + k % 2] +=
            (wide)tensor.weight * (wide)rows[k / 2].at[j] * (wide)rows[2 + k % 2].at[j];
      for (size_t c = 0; c < 3; c++)
        require_residue(out[c].at[j], sums[c] + (adds ? (wide)rows[4 + c].at[j] : 0), q);
    }
  }
}
END_TEST

enum { NUMBERS = 200 };

static void draw(mpz_t x, gmp_randstate_t state, const mpz_t modulus, size_t j) {
  /* From -0.49 to 0.49 of the modulus, with both ends. */
  mpz_t most;
  mpz_init(most);
  mpz_mul_ui(most, modulus, 49);
  mpz_tdiv_q_ui(most, most, 100);
  mpz_urandomm(x, state, most);
  if (j < 4)
    mpz_mul_ui(x, most, j / 2);
  if (j % 2)
    mpz_neg(x, x);
  mpz_clear(most);
}

static int64_t residue_of(const mpz_t x, size_t prime) {
  return centred(mpz_fdiv_ui(x, (unsigned long)he_bfv_prime(prime)), he_bfv_prime(prime));
}

static void set_numbers(mpz_t *x, gmp_randstate_t state, size_t level, size_t count) {
  mpz_t modulus;
  mpz_init(modulus);
  product_of_rows(modulus, level, 0, count);
  for (size_t j = 0; j < NUMBERS; j++) {
    draw(x[j], state, modulus, j);
    for (size_t row = 0; row < count; row++)
      rows[row].at[j] = (double)residue_of(x[j], he_bfv_wide_prime(level, row));
  }
  mpz_clear(modulus);
}

/* The first `count` rows are `factor` x over the primes [first, level), rounded. */
static void require_quotients(mpz_t *x, unsigned long factor, size_t first, size_t level,
                              size_t count) {
  mpz_t divisor;
  mpz_init(divisor);
  product_of_rows(divisor, level, first, level - first);
  for (size_t j = 0; j < NUMBERS; j++) {
    mpz_mul_ui(x[j], x[j], 2 * factor);
    mpz_add(x[j], x[j], divisor);
    mpz_fdiv_q(x[j], x[j], divisor);
    mpz_fdiv_q_2exp(x[j], x[j], 1);
    for (size_t row = 0; row < count; row++) {
      const size_t prime = he_bfv_wide_prime(level, row);
      require_residue(rows[row].at[j], residue_of(x[j], prime), he_bfv_prime(prime));
    }
  }
  mpz_clear(divisor);
}

START_TEST(conversions_between_primes_agree_with_gmp) {
  const he_bfv_ring ring = he_bfv_ring_for((he_vectors)_i);
  double *pointers[HE_BFV_PRIMES];
  he_bfv_point_at(pointers, rows, HE_BFV_PRIMES);
  gmp_randstate_t state;
  gmp_randinit_default(state);
  gmp_randseed_ui(state, random_word());
  mpz_t x[NUMBERS];
  for (size_t j = 0; j < NUMBERS; j++)
    mpz_init(x[j]);
  for (size_t level = HE_BFV_LEAST_LEVEL; level <= HE_BFV_LEVELS; level++) {
    set_numbers(x, state, level, level);
    he_bfv_extend(&ring, pointers + level, pointers, level);
    require_quotients(x, 1, level, level, he_bfv_wide_rows(level));
    set_numbers(x, state, level, he_bfv_wide_rows(level));
    he_bfv_scale(&ring, pointers, level, level);
    require_quotients(x, MODULUS, 0, level, level);
    for (size_t to = HE_BFV_LEAST_LEVEL; to < level; to++) {
      set_numbers(x, state, level, level);
      he_bfv_divide(&ring, pointers, pointers, NULL, level, to);
      require_quotients(x, 1, to, level, to);
    }
  }
  for (size_t j = 0; j < NUMBERS; j++)
    mpz_clear(x[j]);
  gmp_randclear(state);
}
END_TEST

void add_tests(TCase *tests) {
  const int kernels = 1 + (int)he_vectors_available();
  tcase_add_loop_test(tests, a_spectrum_is_the_values_at_the_roots, 0, kernels);
  tcase_add_loop_test(tests, sums_of_products_are_exact, 0, kernels);
  tcase_add_loop_test(tests, conversions_between_primes_agree_with_gmp, 0, kernels);
}
