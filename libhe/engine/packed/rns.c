#include "engine/packed/rns.h"

enum { TILE = 256, MOST_PRIMES = HE_BFV_LEVELS + 1, MOST_TERMS = MOST_PRIMES + 3 };

double he_bfv_product_of(const he_bfv_ring *ring, size_t first, size_t end, size_t prime) {
  double product = 1;
  for (size_t i = first; i < end; i++)
    product = he_ntt_times(product, ring->primes[i].q, &ring->primes[prime]);
  return product;
}

double he_bfv_inverse_of(const he_bfv_ring *ring, size_t first, size_t end, size_t prime) {
  double product = 1;
  for (size_t i = first; i < end; i++)
    if (i != prime)
      product = he_ntt_times(product, ring->inverses[i][prime], &ring->primes[prime]);
  return product;
}

/* A tile of centred numbers x modulo F, a product of primes f_i, as x = F (sum of y_i / f_i - v).
 * Where x is within 2^-48 F of an end, v may be off by one, which changes x by F. */
typedef struct {
  _Alignas(64) double tiles[MOST_PRIMES + 1][TILE]; /* each y_i, and then v */
  const double *terms[MOST_TERMS];                  /* those, and room for others */
  double factors[MOST_PRIMES], reciprocals[MOST_PRIMES];
  size_t first, count;
} fractions;

static void fractions_init(fractions *f, const he_bfv_ring *ring, size_t first, size_t end) {
  f->first = first;
  f->count = end - first;
  for (size_t i = 0; i <= f->count; i++)
    f->terms[i] = f->tiles[i];
  for (size_t i = 0; i < f->count; i++) {
    f->factors[i] = he_bfv_inverse_of(ring, first, end, first + i);
    f->reciprocals[i] = ring->primes[first + i].reciprocal;
  }
}

static void find_whole_part(fractions *f, const he_bfv_ring *ring) {
  ring->kernel->round(f->tiles[f->count], f->terms, f->reciprocals, f->count, TILE);
}

static void fractions_set(fractions *f, const he_bfv_ring *ring, he_bfv_rows in, size_t at) {
  for (size_t i = 0; i < f->count; i++) {
    const double *row = in[i] + at;
    ring->kernel->combine(f->tiles[i], &row, &f->factors[i], 1, TILE, &ring->primes[f->first + i]);
  }
  find_whole_part(f, ring);
}

/* The weights of the y_i and of v that give factor * x / F, modulo another prime. */
static void set_weights(double *weights, const fractions *f, const he_bfv_ring *ring, double factor,
                        size_t prime) {
  for (size_t i = 0; i < f->count; i++)
    weights[i] = he_ntt_times(factor, ring->inverses[f->first + i][prime], &ring->primes[prime]);
  weights[f->count] = -factor;
}

void he_bfv_extend(const he_bfv_ring *ring, he_bfv_rows out, he_bfv_rows in, size_t level) {
  fractions f;
  fractions_init(&f, ring, 0, level);
  double weights[MOST_PRIMES][MOST_TERMS];
  for (size_t j = 0, prime = HE_BFV_LEVELS; j <= level; j++, prime++)
    set_weights(weights[j], &f, ring, he_bfv_product_of(ring, 0, level, prime), prime);
  for (size_t at = 0; at < HE_BFV_DEGREE; at += TILE) {
    fractions_set(&f, ring, in, at);
    for (size_t j = 0; j <= level; j++)
      ring->kernel->combine(out[j] + at, f.terms, weights[j], level + 1, TILE,
                            &ring->primes[HE_BFV_LEVELS + j]);
  }
}

/* The weights that give factor * (x - [x]_F) / F, from the fractions of x and then x itself. */
static void set_quotient_weights(double *weights, const fractions *f, const he_bfv_ring *ring,
                                 double factor, size_t prime) {
  set_weights(weights, f, ring, -factor, prime);
  weights[f->count + 1] = he_ntt_times(
      factor, he_bfv_inverse_of(ring, f->first, f->first + f->count, prime), &ring->primes[prime]);
}

void he_bfv_divide(const he_bfv_ring *ring, he_bfv_rows out, he_bfv_rows in, he_bfv_rows plus,
                   size_t from, size_t to) {
  fractions f;
  fractions_init(&f, ring, to, from);
  double weights[MOST_PRIMES][MOST_TERMS];
  for (size_t j = 0; j < to; j++) {
    set_quotient_weights(weights[j], &f, ring, 1, j);
    weights[j][f.count + 2] = 1;
  }
  for (size_t at = 0; at < HE_BFV_DEGREE; at += TILE) {
    fractions_set(&f, ring, in + to, at);
    for (size_t j = 0; j < to; j++) {
      f.terms[f.count + 1] = in[j] + at;
      f.terms[f.count + 2] = plus ? plus[j] + at : NULL;
      ring->kernel->combine(out[j] + at, f.terms, weights[j], f.count + (plus ? 3 : 2), TILE,
                            &ring->primes[j]);
    }
  }
}

/* With x = [x]_Q + Q k, the result is t k + round(t [x]_Q / Q). k is found modulo P, where it is
 * far from either end, and is taken back to Q. */
void he_bfv_scale(const he_bfv_ring *ring, he_bfv_rows rows, size_t level, size_t above) {
  const size_t p_end = HE_BFV_LEVELS + level + 1;
  fractions low, high;
  fractions_init(&low, ring, 0, level);
  fractions_init(&high, ring, HE_BFV_LEVELS, p_end);
  double to_p[MOST_PRIMES][MOST_TERMS], to_q[MOST_PRIMES][MOST_TERMS], to_plain[MOST_PRIMES];
  for (size_t j = 0; j <= level; j++)
    set_quotient_weights(to_p[j], &low, ring, high.factors[j], HE_BFV_LEVELS + j);
  for (size_t i = 0; i < level; i++) {
    const he_ntt_prime *prime = &ring->primes[i];
    const double factor = he_bfv_product_of(ring, level, above, i);
    const double t_p =
        he_ntt_times(HE_BFV_PLAIN_MODULUS, he_bfv_product_of(ring, HE_BFV_LEVELS, p_end, i), prime);
    set_weights(to_q[i], &high, ring, he_ntt_times(factor, t_p, prime), i);
    to_q[i][high.count + 1] = factor;
    to_plain[i] = HE_BFV_PLAIN_MODULUS * prime->reciprocal;
  }
  to_plain[level] = -HE_BFV_PLAIN_MODULUS;

  _Alignas(64) double rounded[TILE];
  high.terms[high.count + 1] = rounded;
  for (size_t at = 0; at < HE_BFV_DEGREE; at += TILE) {
    fractions_set(&low, ring, rows, at);
    ring->kernel->round(rounded, low.terms, to_plain, level + 1, TILE);
    for (size_t j = 0; j <= level; j++) {
      low.terms[level + 1] = rows[level + j] + at;
      ring->kernel->combine(high.tiles[j], low.terms, to_p[j], level + 2, TILE,
                            &ring->primes[HE_BFV_LEVELS + j]);
    }
    find_whole_part(&high, ring);
    for (size_t i = 0; i < level; i++)
      ring->kernel->combine(rows[i] + at, high.terms, to_q[i], high.count + 2, TILE,
                            &ring->primes[i]);
  }
}
