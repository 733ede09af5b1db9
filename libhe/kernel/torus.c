/* The portable kernel, which is also the reference for the others. */
#include "kernel/torus.h"

#include <string.h>

typedef struct {
  he_torus_spectrum rows[HE_TORUS_ROWS];
} key_step;

typedef struct {
  he_torus_roots roots;
  key_step steps[];
} rotation_key;

typedef struct {
  he_torus_quad digits[HE_TORUS_LEVELS];
  he_torus_spectrum spectrum, sum;
} rotation_scratch;

static size_t key_bytes(size_t steps) {
  return sizeof(rotation_key) + steps * sizeof(key_step);
}

static void key_begin(void *memory) {
  rotation_key *key = memory;
  he_torus_roots_init(&key->roots);
}

static void key_set(void *memory, void *scratch, size_t step,
                    const he_torus_quad rows[HE_TORUS_ROWS]) {
  (void)scratch;
  rotation_key *key = memory;
  for (size_t row = 0; row < HE_TORUS_ROWS; row++)
    he_torus_forward(&key->steps[step].rows[row], &rows[row], &key->roots);
}

/* The digits of (X^turn - 1) times a quad. */
static void decompose(he_torus_quad digits[HE_TORUS_LEVELS], const he_torus_quad *quad,
                      size_t turn) {
  const uint32_t base = 1 << HE_TORUS_BASE_BITS;
  for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
    const uint32_t *polynomial = &quad->at[lane * HE_TORUS_DEGREE];
    for (size_t j = 0; j < HE_TORUS_DEGREE; j++) {
      const size_t from = j - turn;
      const uint32_t moved = polynomial[from % HE_TORUS_DEGREE];
      const uint32_t x =
          (from & HE_TORUS_DEGREE ? -moved : moved) - polynomial[j] + HE_TORUS_DIGIT_OFFSET;
      for (size_t level = 0; level < HE_TORUS_LEVELS; level++)
        digits[level].at[lane * HE_TORUS_DEGREE + j] =
            (x >> (32 - (level + 1) * HE_TORUS_BASE_BITS)) % base - base / 2;
    }
  }
}

static void rotate_once(he_torus_quad *quad, size_t turn, const key_step *step,
                        const he_torus_roots *roots, rotation_scratch *scratch) {
  decompose(scratch->digits, quad, turn);
  memset(&scratch->sum, 0, sizeof scratch->sum);
  for (size_t level = 0; level < HE_TORUS_LEVELS; level++) {
    he_torus_forward(&scratch->spectrum, &scratch->digits[level], roots);
    for (size_t lane = 0; lane < HE_TORUS_LANES; lane++)
      he_torus_add_product(&scratch->sum, &scratch->spectrum, lane,
                           &step->rows[level * HE_TORUS_LANES + lane]);
  }
  he_torus_add_inverse(quad, &scratch->sum, roots);
}

static void rotate(he_torus_quad *quads, const he_torus_row *turns, size_t batch,
                   const void *memory, size_t steps, void *scratch) {
  he_torus_verify_turns(turns, batch, steps);
  const rotation_key *key = memory;
  for (size_t step = 0; step < steps; step++)
    for (size_t b = 0; b < batch; b++)
      rotate_once(&quads[b], turns[b].at[step], &key->steps[step], &key->roots, scratch);
}

static void subtract_rows(he_torus_row *restrict sums, const he_torus_factors *factors,
                          size_t batch, const uint32_t *matrix, size_t width, size_t begin,
                          size_t end) {
  for (size_t row = begin; row < end; row++)
    for (size_t b = 0; b < batch; b++) {
      const uint32_t factor = (uint32_t)(int32_t)factors[b].at[row];
      for (size_t j = 0; j < width; j++)
        sums[b].at[j] -= factor * matrix[row * width + j];
    }
}

static const he_torus_kernel portable_kernel = {.name = "portable",
                                                .scratch_bytes = sizeof(rotation_scratch),
                                                .key_bytes = key_bytes,
                                                .key_begin = key_begin,
                                                .key_set = key_set,
                                                .rotate = rotate,
                                                .subtract_rows = subtract_rows};

const he_torus_kernel *he_torus_kernel_for(he_vectors vectors) {
#ifdef HE_HAVE_VECTOR_KERNELS
  extern const he_torus_kernel he_torus_kernel_avx2, he_torus_kernel_avx512;
  if (vectors != HE_NO_VECTORS)
    return vectors == HE_AVX512 ? &he_torus_kernel_avx512 : &he_torus_kernel_avx2;
#endif
  (void)vectors;
  return &portable_kernel;
}
