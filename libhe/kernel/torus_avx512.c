/* The AVX-512 kernel. Like the AVX2 one it goes depth first, and packs the key, here to 40 bits a
 * number. The sums of a leaf stay in registers from the first product to their join. */
#include "kernel/torus_key_avx512.h"

/* For each level, its four rows' values at the points of a leaf. */
typedef struct {
  packed_four at[HE_TORUS_LEVELS][WAYS];
} key_leaf;

typedef struct {
  key_leaf at[2][WAYS];
} key_step;

typedef struct {
  sibling_roots top, leaves[WAYS];
} half_roots;

typedef struct {
  node_roots root;
  half_roots halves[2];
  double scales[HE_TORUS_MAX_WIDTH]; /* of each step's products */
  _Alignas(64) key_step steps[];
} rotation_key;

typedef struct {
  /* One for each level, and the sums replace level 0. Setting the key takes one for each row. */
  point spectra[HE_TORUS_ROWS * SPECTRUM_STRIDE];
  woven_quad quads[HE_TORUS_MAX_BATCH];
} rotation_scratch;

/* A step asks for the next one's key evenly through its work: so many lines at each butterfly, and
 * at each product of a level. For one quad that is each line once. */
enum {
  AT_ROOT_SPLIT = 6,
  AT_ROOT_JOIN = 3,
  AT_EIGHT_WAY = 4,
  AT_LEAF = 6,
  AT_POINT = 2,
  IN_ROOT_SPLIT = QUARTER / 2 * AT_ROOT_SPLIT,
  IN_HALF = WAYS * (6 * AT_EIGHT_WAY + AT_LEAF + HE_TORUS_LEVELS * WAYS * AT_POINT),
  IN_ROOT_JOIN = QUARTER / 2 * AT_ROOT_JOIN,
  IN_STEP = IN_ROOT_SPLIT + 2 * IN_HALF + IN_ROOT_JOIN
};

_Static_assert(sizeof(key_step) == IN_STEP * LINE_BYTES, "a line for each request");

/* One polynomial's two points, for each of the four. */
INLINE point repeat_polynomial(const point *x, size_t p) {
  return (point){repeat_two((const double *)&x->re + 2 * p),
                 repeat_two((const double *)&x->im + 2 * p)};
}

/* The sum, over the rows, of a leaf's digits times the key. */
INLINE eight_points multiply(const point *x, const key_leaf *key, prefetcher *ahead) {
  eight_points sums;
  /* Loading a digit spreads it for nothing; the compiler would keep it and shuffle. */
  __asm__("" : "+r"(x));
#pragma GCC unroll 2
  for (size_t level = 0; level < HE_TORUS_LEVELS; level++, x += SPECTRUM_STRIDE)
#pragma GCC unroll 8
    for (size_t j = 0; j < WAYS; j++) {
      const four_points rows = unpack_four(&key->at[level][j]);
      const point digits = repeat_polynomial(x + j, 0);
      point sum = level ? plus_times(sums.at[j], digits, rows.at[0]) : times(digits, rows.at[0]);
#pragma GCC unroll 3
      for (size_t p = 1; p < HE_TORUS_LANES; p++)
        sum = plus_times(sum, repeat_polynomial(x + j, p), rows.at[p]);
      store(&sums.at[j], in_registers(sum));
      prefetch_lines(ahead, AT_POINT);
    }
  return sums;
}

/* Rows j and j + 1 of (X^turn - 1) times a quad, plus the offset that readies them for digits. */
INLINE __m512i difference_at(const woven_quad *quad, size_t j, size_t turn) {
  /* Each time that the source passes the end, it is multiplied by -i. */
  static const uint64_t swaps[4] = {0, 32, 0, 32};
  static const __mmask16 negated[4] = {0, 0xaaaa, 0xffff, 0x5555};
  const size_t from = j - turn, passes = from / POINTS % 4;
  const __m512i moved = _mm512_rolv_epi64(_mm512_loadu_si512(quad->at[from % POINTS]),
                                          _mm512_set1_epi64((long long)swaps[passes]));
  const __m512i rest = _mm512_sub_epi32(_mm512_set1_epi32((int32_t)HE_TORUS_DIGIT_OFFSET),
                                        _mm512_load_si512(quad->at[j]));
  return _mm512_mask_sub_epi32(_mm512_add_epi32(rest, moved), negated[passes], rest, moved);
}

INLINE void continue_past_end(woven_quad *quad) {
  for (size_t p = 0; p < HE_TORUS_LANES; p++) {
    quad->at[POINTS][p][0] = quad->at[0][p][1];
    quad->at[POINTS][p][1] = -quad->at[0][p][0];
  }
}

INLINE void split_half(point *x, const sibling_roots *roots, prefetcher *ahead) {
  for (size_t level = 0; level < HE_TORUS_LEVELS; level++, x += SPECTRUM_STRIDE)
#pragma GCC unroll 1
    for (size_t j = 0; j < WAYS; j++) {
      prefetch_lines(ahead, AT_EIGHT_WAY);
      store_eight(x + j, LEAF_STRIDE, split_eight(load_eight(x + j, LEAF_STRIDE), roots));
    }
}

INLINE void split_leaf(point *x, const sibling_roots *roots, prefetcher *ahead) {
#pragma GCC unroll 1
  for (size_t level = 0; level < HE_TORUS_LEVELS; level++, x += SPECTRUM_STRIDE) {
    prefetch_lines(ahead, AT_EIGHT_WAY);
    store_eight(x, 1, split_eight(load_eight(x, 1), roots));
  }
}

static __attribute__((noinline)) prefetcher
multiply_half(point *spectra, const rotation_key *key, size_t step, size_t half, prefetcher ahead) {
  const half_roots *roots = &key->halves[half];
  point *const x = spectra + half * HALF_STRIDE;
  split_half(x, &roots->top, &ahead);
#pragma GCC unroll 1
  for (size_t leaf = 0; leaf < WAYS; leaf++) {
    point *points = x + leaf * LEAF_STRIDE;
    split_leaf(points, &roots->leaves[leaf], &ahead);
    const eight_points sums = multiply(points, &key->steps[step].at[half][leaf], &ahead);
    prefetch_lines(&ahead, AT_EIGHT_WAY + AT_LEAF);
    store_eight(points, 1, join_eight(sums, &roots->leaves[leaf]));
  }
#pragma GCC unroll 1
  for (size_t j = 0; j < WAYS; j++) {
    prefetch_lines(&ahead, AT_EIGHT_WAY);
    store_eight(x + j, LEAF_STRIDE, join_eight(load_eight(x + j, LEAF_STRIDE), &roots->top));
  }
  return ahead;
}

INLINE prefetcher split_digits(point *spectra, woven_quad *quad, size_t turn, unsigned wanted,
                               const rotation_key *key, prefetcher ahead) {
  continue_past_end(quad);
  const spread_roots w = spread_all(&key->root);
  for (size_t j = 0; j < QUARTER; j += 2) {
    woven_column difference;
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++)
      difference.at[k] = difference_at(quad, j + k * QUARTER, turn);
    prefetch_lines(&ahead, AT_ROOT_SPLIT);
    /* The low digits are raised to the weight of the high, so that all rows have one scale. */
    split_root(spectra, wanted, j, difference, HIGH_DIGIT, 1, &w);
    split_root(spectra + SPECTRUM_STRIDE, wanted, j, difference, LOW_DIGIT, 0x1p10, &w);
  }
  return ahead;
}

static void add_product(woven_quad *quad, const point *spectrum, const rotation_key *key,
                        size_t step, prefetcher ahead) {
  const spread_roots w = spread_all(&key->root);
  const double scale = key->scales[step];
  for (size_t j = 0; j < QUARTER; j += 2) {
    prefetch_lines(&ahead, AT_ROOT_JOIN);
    add_joined_root(quad, spectrum, j, scale, &w);
  }
}

static void rotate_once(woven_quad *quad, size_t turn, const rotation_key *key, size_t step,
                        point *spectra, prefetcher ahead) {
  ahead = split_digits(spectra, quad, turn, BOTH_HALVES, key, ahead);
  for (size_t half = 0; half < 2; half++)
    ahead = multiply_half(spectra, key, step, half, ahead);
  add_product(quad, spectra, key, step, ahead);
}

/* Over one of `shares` equal parts of the key's next step. */
static prefetcher next_key(const rotation_key *key, size_t step, size_t share, size_t shares,
                           size_t requests) {
  return prefetcher_over(&key->steps[step + 1], sizeof(key_step), share, shares, requests);
}

static void rotate(he_torus_quad *quads, const he_torus_row *turns, size_t batch,
                   const void *memory, size_t steps, void *scratch_memory) {
  he_torus_verify_turns(turns, batch, steps);
  const rotation_key *key = memory;
  rotation_scratch *scratch = scratch_memory;
  for (size_t b = 0; b < batch; b++)
    weave(&scratch->quads[b], &quads[b], 0);
  for (size_t step = 0; step < steps; step++)
    for (size_t b = 0; b < batch; b++)
      rotate_once(&scratch->quads[b], turns[b].at[step], key, step, scratch->spectra,
                  next_key(key, step, b, batch, IN_STEP));
  for (size_t b = 0; b < batch; b++)
    unweave(&quads[b], &scratch->quads[b]);
}

/* ---- One quad, by halves ---- */

static void load(void *scratch, const he_torus_quad *quad) {
  weave(((rotation_scratch *)scratch)->quads, quad, 0);
}

static void unload(he_torus_quad *quad, const void *scratch) {
  unweave(quad, ((const rotation_scratch *)scratch)->quads);
}

static void multiply_one_half(void *memory, const void *key, size_t step, size_t turn,
                              size_t half) {
  rotation_scratch *scratch = memory;
  prefetcher ahead = next_key(key, step, half, 2, IN_STEP - IN_HALF);
  if (half == 0)
    ahead = split_digits(scratch->spectra, scratch->quads, turn, 1 << 0, key, ahead);
  else
    ahead = split_digits(scratch->spectra, scratch->quads, turn, 1 << 1, key, ahead);
  multiply_half(scratch->spectra, key, step, half, ahead);
}

static void join_halves(void *memory, const void *key, size_t step, size_t half) {
  rotation_scratch *scratch = memory;
  prefetcher ahead = next_key(key, step, half, 2, IN_STEP - IN_HALF);
  ahead.next += (IN_ROOT_SPLIT + IN_HALF) * ahead.stride;
  add_product(scratch->quads, scratch->spectra, key, step, ahead);
}

static void whole_step(void *memory, const void *key, size_t step, size_t turn) {
  rotation_scratch *scratch = memory;
  rotate_once(scratch->quads, turn, key, step, scratch->spectra,
              next_key(key, step, 0, 1, IN_STEP));
}

static const he_torus_halves halves = {HALF_STRIDE * sizeof(point), load,        unload,
                                       multiply_one_half,           join_halves, whole_step};

/* ---- The key ---- */

/* Two spare steps keep the prefetcher's addresses within the key. */
static size_t key_bytes(size_t steps) {
  return sizeof(rotation_key) + (steps + 2) * sizeof(key_step);
}

/* For the eight-way node that begins at a node of the two-way tree. */
static void set_roots(sibling_roots *roots, size_t sibling, size_t node) {
  for (size_t k = 0; k < WAYS - 1; k++) {
    const he_torus_root root = he_torus_root_power(4 * node, k + 1);
    roots->power[k].re[sibling] = root.re;
    roots->power[k].im[sibling] = root.im;
  }
}

static void key_begin(void *memory) {
  rotation_key *key = memory;
  key->root = roots_of_node(1);
  for (size_t q = 0; q < 4; q++) {
    set_roots(&key->halves[q / 2].top, q % 2, 4 + q);
    for (size_t leaf = 0; leaf < WAYS; leaf++)
      set_roots(&key->halves[q / 2].leaves[leaf], q % 2, WAYS * (4 + q) + leaf);
  }
}

static void split_row(point *spectrum, const he_torus_quad *row, woven_quad *woven,
                      const node_roots *root) {
  const spread_roots w = spread_all(root);
  weave(woven, row, 0x80000000);
  for (size_t j = 0; j < QUARTER; j += 2) {
    woven_column words;
    for (size_t k = 0; k < 4; k++)
      words.at[k] = _mm512_load_si512(woven->at[j + k * QUARTER]);
    split_root(spectrum, BOTH_HALVES, j, words, WHOLE_WORD, 1, &w);
  }
}

/* From the root's split to the leaves, for two neighbouring spectra. */
static void split_two_rows(point *spectra, const rotation_key *key) {
  for (size_t half = 0; half < 2; half++) {
    point *x = spectra + half * HALF_STRIDE;
    split_half(x, &key->halves[half].top, NULL);
    for (size_t leaf = 0; leaf < WAYS; leaf++)
      split_leaf(x + leaf * LEAF_STRIDE, &key->halves[half].leaves[leaf], NULL);
  }
}

/* At least 1, so that a key of zeros has a scale too. */
static double largest_part(const point *spectra) {
  reals largest = _mm512_set1_pd(1);
  for (size_t half = 0; half < 2 * HE_TORUS_ROWS; half++)
    for (size_t j = 0; j < QUARTER; j++) {
      const point *x = spectra + half * HALF_STRIDE + place_of(j);
      largest = _mm512_max_pd(largest, _mm512_max_pd(_mm512_abs_pd(x->re), _mm512_abs_pd(x->im)));
    }
  return _mm512_reduce_max_pd(largest);
}

static void key_set(void *memory, void *scratch_memory, size_t step,
                    const he_torus_quad rows[HE_TORUS_ROWS]) {
  rotation_key *key = memory;
  rotation_scratch *scratch = scratch_memory;
  for (size_t row = 0; row < HE_TORUS_ROWS; row++)
    split_row(scratch->spectra + row * SPECTRUM_STRIDE, &rows[row], scratch->quads, &key->root);
  for (size_t row = 0; row < HE_TORUS_ROWS; row += 2)
    split_two_rows(scratch->spectra + row * SPECTRUM_STRIDE, key);

  const double stretch = PACKED_RANGE / largest_part(scratch->spectra);
  key->scales[step] = 0x1p-22 / POINTS / stretch;
  for (size_t half = 0; half < 2; half++)
    for (size_t level = 0; level < HE_TORUS_LEVELS; level++)
      for (size_t j = 0; j < QUARTER; j++) {
        const point *x = scratch->spectra + level * HE_TORUS_LANES * SPECTRUM_STRIDE +
                         half * HALF_STRIDE + place_of(j);
        four_points values;
        for (size_t p = 0; p < HE_TORUS_LANES; p++)
          values.at[p] = scaled(x[p * SPECTRUM_STRIDE], stretch);
        key->steps[step].at[half][j / WAYS].at[level][j % WAYS] = pack_four(values);
      }
}

const he_torus_kernel he_torus_kernel_avx512 = {.name = "avx512",
                                                .scratch_bytes = sizeof(rotation_scratch),
                                                .key_bytes = key_bytes,
                                                .key_begin = key_begin,
                                                .key_set = key_set,
                                                .rotate = rotate,
                                                .subtract_rows = he_torus_subtract_rows_avx2,
                                                .halves = &halves};
