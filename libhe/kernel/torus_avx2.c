/* The AVX2 kernel. One bootstrap is bound by the memory's bandwidth, so the key is packed to 48
 * bits. A batch is bound by the second-level cache's, so each load of the key serves two quads. The
 * transform goes depth first, and meets the key while its data is in the nearest cache. */
#include "kernel/torus_transform_avx2.h"

enum { ROW_PAIRS = HE_TORUS_ROWS / 2, TOGETHER = 2 };

/* Two rows at one point, to be multiplied by their two digits as d0 d1 d0 d1. `straight` has the
 * factors that give each lane a part of its own sum, and `crossed`, of its neighbour's. */
typedef struct {
  point straight, crossed;
} row_pair;

/* The first three vectors of a pair. The top 48 bits of the fourth are in their lowest 16 each. */
typedef struct {
  __m256d at[3];
} packed_pair;

typedef struct {
  packed_pair at[POINTS][ROW_PAIRS];
} key_step;

typedef struct {
  node_roots roots[NODES];
  _Alignas(64) key_step steps[];
} rotation_key;

typedef struct {
  /* Of `count` quads, level l of quad c is spectrum l * count + c. The sums replace level 0. */
  point spectra[HE_TORUS_LEVELS * TOGETHER * SPECTRUM_STRIDE];
  woven_quad difference;
  woven_quad quads[HE_TORUS_MAX_BATCH];
} rotation_scratch;

/* The double nearest to x whose lowest 16 bits are those of `low`. */
INLINE reals with_low_bits(reals x, real_bits low) {
  low &= 0xffff;
  const real_bits high = ((real_bits)x + 0x8000 - low) >> 16 << 16;
  /* Below 0 the bits would wrap around into a NaN. */
  return (reals)((high & (real_bits)(x != 0)) | low);
}

INLINE packed_pair pack_pair(point first, point second) {
  const real_bits last = (real_bits)_mm256_shuffle_pd(first.im, second.im, 5) + 0x8000;
  return (packed_pair){{with_low_bits(_mm256_blend_pd(first.re, second.re, 10), last >> 48),
                        with_low_bits(_mm256_blend_pd(first.im, second.im, 10), last >> 32),
                        with_low_bits(_mm256_shuffle_pd(first.re, second.re, 5), last >> 16)}};
}

INLINE row_pair unpack_pair(const packed_pair *packed) {
  const point straight = in_registers((point){packed->at[0], packed->at[1]});
  __m256d crossed_re = packed->at[2];
  __asm__("" : "+v"(crossed_re)); /* as in_registers */
  const __m256i high = _mm256_slli_epi64(_mm256_castpd_si256(straight.re), 48);
  const __m256i middle = _mm256_slli_epi64(_mm256_castpd_si256(straight.im), 32);
  const __m256i low = _mm256_slli_epi64(_mm256_castpd_si256(crossed_re), 16);
  const __m256i crossed_im = _mm256_blend_epi16(_mm256_blend_epi16(high, middle, 0x44), low, 0x22);
  return (row_pair){straight, {crossed_re, _mm256_castsi256_pd(crossed_im)}};
}

/* Lanes 0 1 0 1, or 2 3 2 3. */
INLINE point repeat_half(const point *x, size_t half) {
  return (point){_mm256_broadcast_pd((const __m128d *)&x->re + half),
                 _mm256_broadcast_pd((const __m128d *)&x->im + half)};
}

/* At one point of `count` quads' spectra, replaces the digits with their sum over the rows. */
INLINE void multiply(point *x, size_t count, const packed_pair key[ROW_PAIRS]) {
  row_pair sums[TOGETHER] = {0};
#pragma GCC unroll 4
  for (size_t pair = 0; pair < ROW_PAIRS; pair++) {
    const row_pair rows = unpack_pair(&key[pair]);
#pragma GCC unroll 2
    for (size_t c = 0; c < count; c++) {
      const point digits = repeat_half(&x[(pair / 2 * count + c) * SPECTRUM_STRIDE], pair % 2);
      sums[c].straight = in_registers(pair ? plus_times(sums[c].straight, digits, rows.straight)
                                           : times(digits, rows.straight));
      sums[c].crossed = in_registers(pair ? plus_times(sums[c].crossed, digits, rows.crossed)
                                          : times(digits, rows.crossed));
    }
  }
#pragma GCC unroll 2
  for (size_t c = 0; c < count; c++) {
    const point uncrossed = {_mm256_permute_pd(sums[c].crossed.re, 5),
                             _mm256_permute_pd(sums[c].crossed.im, 5)};
    store(&x[c * SPECTRUM_STRIDE], plus(sums[c].straight, uncrossed));
  }
}

/* out = i^quarter_turns * moved - kept, plus the offset that readies it for digits. */
INLINE void subtract_turned(__m256i *out, const __m256i *moved, const __m256i *kept, size_t count,
                            size_t quarter_turns) {
  const int re_sign = (quarter_turns + 1) & 2 ? -1 : 1, im_sign = quarter_turns & 2 ? -1 : 1;
  const __m256i signs =
      _mm256_setr_epi32(re_sign, re_sign, im_sign, im_sign, re_sign, re_sign, im_sign, im_sign);
  const __m256i order =
      _mm256_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3) ^ _mm256_set1_epi32(quarter_turns & 1 ? 2 : 0);
  const __m256i offset = _mm256_set1_epi32((int32_t)HE_TORUS_DIGIT_OFFSET);
#pragma GCC unroll 2
  for (size_t j = 0; j < count; j++) {
    const __m256i swapped =
        _mm256_castps_si256(_mm256_permutevar_ps(_mm256_castsi256_ps(moved[j]), order));
    out[j] = _mm256_add_epi32(_mm256_sign_epi32(swapped, signs), _mm256_sub_epi32(offset, kept[j]));
  }
}

/* (X^turn - 1) times a quad, where X^256 is i. */
INLINE void set_difference(woven_quad *out, const woven_quad *quad, size_t turn) {
  const size_t shift = turn % POINTS, quarter_turns = turn / POINTS;
  subtract_turned(out->at, quad->at + POINTS - shift, quad->at, shift, quarter_turns + 1);
  subtract_turned(out->at + shift, quad->at, quad->at + shift, POINTS - shift, quarter_turns);
}

/* Each quad asks for its share of the next step's key: once at each butterfly, of which there are
 * 3 for each point, and three times at each multiplication. For one quad that is each line once. */
enum {
  REQUESTS_PER_POINT = 3,
  IN_STEP = (3 + REQUESTS_PER_POINT) * POINTS,
  IN_ROOT_JOIN = QUARTER,
  IN_HALF_STEP = (IN_STEP + (HE_TORUS_LEVELS + 1) * QUARTER) / 2
};

/* From the splits of a node of 16 points to its joins. */
INLINE void multiply_node(point *x, size_t count, const packed_pair (*key)[ROW_PAIRS],
                          const node_roots *roots, size_t node, prefetcher *ahead) {
  transform_node(SPLIT, x, 4, HE_TORUS_LEVELS * count, &roots[node], ahead);
#pragma GCC unroll 1
  for (size_t leaf = 0; leaf < 4; leaf++)
    transform_node(SPLIT, x + 4 * leaf, 1, HE_TORUS_LEVELS * count, &roots[4 * node + 1 + leaf],
                   ahead);
#pragma GCC unroll 1
  for (size_t j = 0; j < 16; j++) {
    prefetch_lines(ahead, REQUESTS_PER_POINT * count);
    multiply(x + j, count, key[j]);
  }
#pragma GCC unroll 1
  for (size_t leaf = 0; leaf < 4; leaf++)
    transform_node(JOIN, x + 4 * leaf, 1, count, &roots[4 * node + 1 + leaf], ahead);
  transform_node(JOIN, x, 4, count, &roots[node], ahead);
}

/* One step of a batch. */
typedef struct {
  const rotation_key *key;
  rotation_scratch *scratch;
  size_t step;
} rotation;

/* Over one of `shares` equal parts of the key's next step. */
INLINE prefetcher next_key(const rotation *job, size_t share, size_t shares, size_t requests) {
  return prefetcher_over(&job->key->steps[job->step + 1], sizeof(key_step), share, shares,
                         requests);
}

/* Makes quarters [begin, end) of the products of `count` quads. */
INLINE void multiply_quads(const rotation *job, const woven_quad *quads, const size_t *turns,
                           size_t count, size_t begin, size_t end, prefetcher *ahead) {
  const node_roots *roots = job->key->roots;
  const key_step *key = &job->key->steps[job->step];
  point *const spectra = job->scratch->spectra;
  woven_quad *const difference = &job->scratch->difference;
  for (size_t c = 0; c < count; c++) {
    set_difference(difference, &quads[c], turns[c]);
    split_root(spectra + c * SPECTRUM_STRIDE, difference, HIGH_DIGIT, roots, ahead);
    split_root(spectra + (count + c) * SPECTRUM_STRIDE, difference, LOW_DIGIT, roots, ahead);
  }
  for (size_t q = begin; q < end; q++) {
    point *const quarter = spectra + q * QUARTER_STRIDE;
    transform_node(SPLIT, quarter, 16, HE_TORUS_LEVELS * count, &roots[1 + q], ahead);
    for (size_t i = 0; i < 4; i++)
      multiply_node(quarter + 16 * i, count, &key->at[q * QUARTER + 16 * i], roots,
                    4 * (1 + q) + 1 + i, ahead);
    transform_node(JOIN, quarter, 16, count, &roots[1 + q], ahead);
  }
}

INLINE void rotate_quads(const rotation *job, size_t first, const size_t *turns, size_t count,
                         prefetcher ahead) {
  woven_quad *const quads = job->scratch->quads + first;
  multiply_quads(job, quads, turns, count, 0, 4, &ahead);
  for (size_t c = 0; c < count; c++)
    add_joined_root(&quads[c], job->scratch->spectra + c * SPECTRUM_STRIDE, job->key->roots,
                    &ahead);
}

static __attribute__((noinline)) void rotate_one(const rotation *job, size_t first, size_t batch,
                                                 size_t turn) {
  rotate_quads(job, first, &turn, 1, next_key(job, first, batch, IN_STEP));
}

static __attribute__((noinline)) void rotate_two(const rotation *job, size_t first, size_t batch,
                                                 const he_torus_row *turns) {
  const size_t two[TOGETHER] = {turns[first].at[job->step], turns[first + 1].at[job->step]};
  rotate_quads(job, first, two, TOGETHER, next_key(job, first, batch, IN_STEP));
}

static void rotate(he_torus_quad *quads, const he_torus_row *turns, size_t batch, const void *key,
                   size_t steps, void *scratch) {
  he_torus_verify_turns(turns, batch, steps);
  rotation job = {.key = key, .scratch = scratch};
  for (size_t b = 0; b < batch; b++)
    weave(&job.scratch->quads[b], &quads[b], 0);
  for (job.step = 0; job.step < steps; job.step++) {
    for (size_t b = 0; b + TOGETHER <= batch; b += TOGETHER)
      rotate_two(&job, b, batch, turns);
    if (batch % TOGETHER)
      rotate_one(&job, batch - 1, batch, turns[batch - 1].at[job.step]);
  }
  for (size_t b = 0; b < batch; b++)
    unweave(&quads[b], &job.scratch->quads[b]);
}

/* ---- One quad, by halves ---- */

static void load(void *scratch, const he_torus_quad *quad) {
  weave(((rotation_scratch *)scratch)->quads, quad, 0);
}

static void unload(he_torus_quad *quad, const void *scratch) {
  unweave(quad, ((const rotation_scratch *)scratch)->quads);
}

static void multiply_one_half(void *scratch, const void *key, size_t step, size_t turn,
                              size_t half) {
  const rotation job = {key, scratch, step};
  prefetcher ahead = next_key(&job, half, 2, IN_HALF_STEP);
  multiply_quads(&job, job.scratch->quads, &turn, 1, 2 * half, 2 * half + 2, &ahead);
}

static void join_halves(void *scratch, const void *key, size_t step, size_t half) {
  const rotation job = {key, scratch, step};
  prefetcher ahead = next_key(&job, half, 2, IN_HALF_STEP);
  ahead.next += (IN_HALF_STEP - IN_ROOT_JOIN) * ahead.stride;
  add_joined_root(job.scratch->quads, job.scratch->spectra, job.key->roots, &ahead);
}

static void whole_step(void *scratch, const void *key, size_t step, size_t turn) {
  rotate_one(&(rotation){key, scratch, step}, 0, 1, turn);
}

static const he_torus_halves halves = {
    SPECTRUM_STRIDE / 2 * sizeof(point), load, unload, multiply_one_half, join_halves, whole_step};

/* ---- The key ---- */

/* Two spare steps keep the prefetcher's addresses within the key. */
static size_t key_bytes(size_t steps) {
  return sizeof(rotation_key) + (steps + 2) * sizeof(key_step);
}

/* `binary_node` is the same node in the two-way tree. */
static void set_roots(node_roots *roots, size_t node, size_t binary_node) {
  if (node >= NODES)
    return;
  roots[node] = roots_of_node(binary_node);
  for (size_t child = 0; child < 4; child++)
    set_roots(roots, 4 * node + 1 + child, 4 * binary_node + child);
}

static void key_begin(void *memory) {
  rotation_key *key = memory;
  set_roots(key->roots, 0, 1);
}

static void split_pair_to_leaves(point *x, size_t size, const node_roots *roots, size_t node) {
  transform_node(SPLIT, x, size, 2, &roots[node], NULL);
  for (size_t child = 0; size > 1 && child < 4; child++)
    split_pair_to_leaves(x + child * size, size / 4, roots, 4 * node + 1 + child);
}

static void key_set(void *memory, void *scratch_memory, size_t step,
                    const he_torus_quad rows[HE_TORUS_ROWS]) {
  rotation_key *key = memory;
  rotation_scratch *scratch = scratch_memory;
  for (size_t pair = 0; pair < ROW_PAIRS; pair++) {
    for (size_t i = 0; i < 2; i++) {
      weave(&scratch->difference, &rows[2 * pair + i], 0x80000000);
      split_root(scratch->spectra + i * SPECTRUM_STRIDE, &scratch->difference, WHOLE_WORD,
                 key->roots, NULL);
    }
    const double scale = (pair < ROW_PAIRS / 2 ? 0x1p-22 : 0x1p-12) / POINTS;
    for (size_t q = 0; q < 4; q++) {
      point *first = scratch->spectra + q * QUARTER_STRIDE, *second = first + SPECTRUM_STRIDE;
      split_pair_to_leaves(first, 16, key->roots, 1 + q);
      for (size_t j = 0; j < QUARTER; j++)
        key->steps[step].at[q * QUARTER + j][pair] =
            pack_pair(scaled(first[j], scale), scaled(second[j], scale));
    }
  }
}

const he_torus_kernel he_torus_kernel_avx2 = {.name = "avx2",
                                              .scratch_bytes = sizeof(rotation_scratch),
                                              .key_bytes = key_bytes,
                                              .key_begin = key_begin,
                                              .key_set = key_set,
                                              .rotate = rotate,
                                              .subtract_rows = he_torus_subtract_rows_avx2,
                                              .halves = &halves};
