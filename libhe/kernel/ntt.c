/* The tables, and the portable kernel, which is also the reference for the others. */
#include "kernel/ntt.h"

enum { N = HE_NTT_POINTS };

static size_t reversed(size_t index) {
  index = (index & 0x5555) << 1 | (index >> 1 & 0x5555);
  index = (index & 0x3333) << 2 | (index >> 2 & 0x3333);
  index = (index & 0x0f0f) << 4 | (index >> 4 & 0x0f0f);
  return ((index & 0xff) << 8 | index >> 8) >> (16 - HE_NTT_STAGES);
}

size_t he_ntt_place_of(size_t j) {
  return he_ntt_transposed(reversed(j));
}

size_t he_ntt_root_at(size_t node) {
  if (node < N / 8)
    return node;
  const unsigned depth = (node >= N / 4) + (node >= N / 2);
  const size_t above = (node >> depth) - N / 8, width = (size_t)1 << depth;
  return N / 8 + above / 8 * 56 + (width - 1 + node % width) * 8 + above % 8;
}

double he_ntt_power(double base, uint64_t exponent, const he_ntt_prime *prime) {
  double power = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2)
      power = he_ntt_times(power, base, prime);
    base = he_ntt_times(base, base, prime);
  }
  return power;
}

void he_ntt_prime_init(he_ntt_prime *prime, int64_t q) {
  prime->q = (double)q;
  prime->reciprocal = 1 / prime->q;
  const int64_t nth = (q - 1) / N;
  prime->scale = -(double)nth;
  int generator = 2;
  while (he_ntt_power(generator, (uint64_t)q / 2, prime) == 1)
    generator++;
  const double psi = he_ntt_power(generator, (uint64_t)nth / 2, prime);
  /* Node j has psi^reversed(j), and the inverse of psi^e is -psi^(N - e). */
  prime->roots[0] = prime->inverse_roots[0] = 1;
  for (size_t first = 1; first < N; first *= 2) {
    const double step = he_ntt_power(psi, reversed(first), prime);
    for (size_t i = 0; i < first; i++) {
      const double root = he_ntt_times(prime->roots[he_ntt_root_at(i)], step, prime);
      prime->roots[he_ntt_root_at(first + i)] = root;
      prime->inverse_roots[he_ntt_root_at(2 * first - 1 - i)] = -root;
    }
  }
}

/* Also copies. */
static void transpose(double *out, const double *in) {
  for (size_t i = 0; i < N; i++) {
    const size_t j = he_ntt_transposed(i);
    if (i <= j) {
      const double held = in[i];
      out[i] = in[j];
      out[j] = held;
    }
  }
}

static void forward(double *out, const double *in, const he_ntt_prime *prime) {
  for (size_t nodes = 1, half = N / 2; half > 0; nodes *= 2, half /= 2, in = out)
    for (size_t i = 0; i < nodes; i++) {
      const double w = prime->roots[he_ntt_root_at(nodes + i)];
      for (size_t j = 2 * half * i; j < 2 * half * i + half; j++) {
        const double x = in[j], y = he_ntt_times(in[j + half], w, prime);
        out[j] = x + y;
        out[j + half] = x - y;
      }
    }
  for (size_t j = 0; j < N; j++)
    out[j] = he_ntt_reduce(out[j], prime);
  transpose(out, out);
}

static void inverse(double *out, const double *in, const he_ntt_prime *prime) {
  transpose(out, in);
  for (size_t nodes = N / 2, half = 1; nodes > 0; nodes /= 2, half *= 2)
    for (size_t i = 0; i < nodes; i++) {
      const double w = prime->inverse_roots[he_ntt_root_at(nodes + i)];
      for (size_t j = 2 * half * i; j < 2 * half * i + half; j++) {
        const double x = out[j], y = out[j + half];
        out[j] = he_ntt_reduce(x + y, prime);
        out[j + half] = he_ntt_times(x - y, w, prime);
      }
    }
  for (size_t j = 0; j < N; j++)
    out[j] = he_ntt_times(out[j], prime->scale, prime);
}

static void combine(double *out, const double *const *rows, const double *weights, size_t count,
                    size_t length, const he_ntt_prime *prime) {
  for (size_t j = 0; j < length; j++) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
      sum += he_ntt_times(rows[i][j], weights[i], prime);
    out[j] = he_ntt_reduce(sum, prime);
  }
}

static void dot(double *out, const double *const *rows, const double *const *others, size_t count,
                size_t length, const he_ntt_prime *prime) {
  for (size_t j = 0; j < length; j++) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
      sum += he_ntt_times(rows[i][j], others[i][j], prime);
    out[j] = he_ntt_reduce(sum, prime);
  }
}

static void round_sum(double *out, const double *const *rows, const double *weights, size_t count,
                      size_t length) {
  for (size_t j = 0; j < length; j++) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
      sum += rows[i][j] * weights[i];
    out[j] = he_ntt_round(sum);
  }
}

static void tensor(const he_ntt_tensor *rows, const he_ntt_prime *prime) {
  for (size_t j = 0; j < N; j++) {
    double sums[3] = {0};
    for (size_t a = 0; a < 2; a++) {
      const double left = he_ntt_times(rows->left[a][j], rows->weight, prime);
      for (size_t b = 0; b < 2; b++)
        sums[a + b] += he_ntt_times(left, rows->right[b][j], prime);
    }
    for (size_t c = 0; c < 3; c++)
      rows->out[c][j] = he_ntt_reduce(sums[c] + (rows->sum[c] ? rows->sum[c][j] : 0), prime);
  }
}

static const he_ntt_kernel portable_kernel = {"portable", forward,   inverse, combine,
                                              dot,        round_sum, tensor};

const he_ntt_kernel *he_ntt_kernel_for(he_vectors vectors) {
#ifdef HE_HAVE_VECTOR_KERNELS
  extern const he_ntt_kernel he_ntt_kernel_avx2, he_ntt_kernel_avx512;
  if (vectors != HE_NO_VECTORS)
    return vectors == HE_AVX512 ? &he_ntt_kernel_avx512 : &he_ntt_kernel_avx2;
#endif
  (void)vectors;
  return &portable_kernel;
}
