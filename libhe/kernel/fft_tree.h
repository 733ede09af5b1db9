/* The transform, depth first: each piece is transformed, multiplied and transformed back while it
 * is in cache. he_fft_error_bound counts the roundings of these butterflies as they are written. */
#ifndef HE_KERNEL_FFT_TREE_H
#define HE_KERNEL_FFT_TREE_H

#include "base/team.h"
#include "kernel/fft_vector.h"

enum {
  LEAF_VECTORS = HE_FFT_LEAF_POINTS / LANES,
  LEAF_LAST_ROOTS = HE_FFT_LEAF_POINTS / HE_FFT_LANES / 4 * 3,
  LEAST_SHARED_VECTORS = 16384 / LANES /* a shorter node is not worth sharing among threads */
};

#define HALF_SQRT_3 0x1.bb67ae8584caap-1

/* ---- Butterflies ---- */

INLINE point load(const point *from) {
  return in_registers((point){from->re, from->im});
}

typedef enum { FORWARD, BACKWARD } direction;

/* In place, x[k] becomes the sum of x[j] z^jk, where z is exp(2 pi i / radix) going forward and its
 * conjugate going backward. */
INLINE void mix(point x[4], unsigned radix, direction way) {
  const unsigned ahead = way == FORWARD ? 1 : radix - 1, behind = radix - ahead;
  if (radix == 2) {
    const point difference = minus(x[0], x[1]);
    x[0] = plus(x[0], x[1]);
    x[1] = difference;
  } else if (radix == 3) {
    const point sum = plus(x[1], x[2]), difference = minus(x[1], x[2]);
    const point centre = minus_scaled(x[0], 0.5, sum);
    x[0] = plus(x[0], sum);
    x[ahead] = plus_i_scaled(centre, HALF_SQRT_3, difference);
    x[behind] = minus_i_scaled(centre, HALF_SQRT_3, difference);
  } else {
    const four_points mixed = mix_four(x[0], x[1], x[2], x[3]);
    x[0] = mixed.at[0];
    x[2] = mixed.at[1];
    x[ahead] = mixed.at[2];
    x[behind] = mixed.at[3];
  }
}

/* Going backward undoes going forward, but for a factor of the radix. */
INLINE void butterfly(point x[4], const point roots[3], unsigned radix, direction way) {
  if (way == BACKWARD)
    mix(x, radix, way);
#pragma GCC unroll 4
  for (unsigned k = 1; k < radix; k++)
    x[k] = way == FORWARD ? times(x[k], roots[k - 1]) : times_conjugate(x[k], roots[k - 1]);
  if (way == FORWARD)
    mix(x, radix, way);
}

/* A node of the last level is four lanes, so four vectors are transposed and done side by side. */
INLINE void last_butterfly(point x[4], const point roots[3], direction way) {
  if (way == FORWARD)
    transpose(x);
  butterfly(x, roots, 4, way);
  if (way == BACKWARD)
    transpose(x);
}

/* One node, whose parts are `stride` vectors long. */
INLINE void pass(point *x, size_t stride, const he_fft_root *node_roots, unsigned radix,
                 direction way) {
  point roots[3], column[4];
#pragma GCC unroll 4
  for (unsigned k = 0; k < radix - 1; k++)
    roots[k] = spread(node_roots[k].re, node_roots[k].im);
  for (size_t j = 0; j < stride; j++) {
#pragma GCC unroll 4
    for (unsigned k = 0; k < radix; k++)
      column[k] = load(x + j + k * stride);
    butterfly(column, roots, radix, way);
#pragma GCC unroll 4
    for (unsigned k = 0; k < radix; k++)
      store(x + j + k * stride, column[k]);
  }
}

INLINE void pass_of_radix(point *x, size_t stride, const he_fft_root *roots, unsigned radix,
                          direction way) {
  if (radix == 4)
    pass(x, stride, roots, 4, way);
  else if (radix == 3)
    pass(x, stride, roots, 3, way);
  else
    pass(x, stride, roots, 2, way);
}

/* ---- Leaves ---- */

/* One level of a leaf, which has 4^depth nodes, each of at least four vectors. */
INLINE void leaf_level(const he_fft_plan *plan, point *x, size_t leaf, unsigned depth,
                       direction way) {
  const size_t nodes = (size_t)1 << 2 * depth, stride = LEAF_VECTORS / nodes / 4;
  const he_fft_root *roots = plan->roots[plan->levels - 4 + depth] + 3 * nodes * leaf;
  for (size_t node = 0; node < nodes; node++)
    pass(x + 4 * stride * node, stride, roots + 3 * node, 4, way);
}

/* The last level's roots are too many to stay in cache, so each leaf fetches the next one's. */
INLINE void prefetch_last_roots(const he_fft_vector *roots, size_t count) {
#pragma GCC unroll 6
  for (size_t k = 0; k < count; k++)
    __builtin_prefetch(roots + LEAF_LAST_ROOTS + k);
}

/* The two last levels, whose parts are too short for `pass`: the including file defines it. The
 * order in which it leaves the points does not matter to a product. */
INLINE void last_levels(const he_fft_plan *plan, point *x, size_t leaf, direction way);

static void leaf_forward(const he_fft_plan *plan, point *x, size_t leaf) {
  leaf_level(plan, x, leaf, 0, FORWARD);
  leaf_level(plan, x, leaf, 1, FORWARD);
  last_levels(plan, x, leaf, FORWARD);
}

static void leaf_backward(const he_fft_plan *plan, point *x, size_t leaf) {
  last_levels(plan, x, leaf, BACKWARD);
  leaf_level(plan, x, leaf, 1, BACKWARD);
  leaf_level(plan, x, leaf, 0, BACKWARD);
}

INLINE bool has_four_factors(he_fft_task task) {
  return task == HE_FFT_TWO_PRODUCTS || task == HE_FFT_TWO_WITH_KEPT;
}

static void multiply_points(he_fft_task task, point *const *x, size_t first) {
  point *out = x[0] + first;
  const point *second = task == HE_FFT_SQUARE ? out : x[1] + first;
  if (has_four_factors(task)) {
    const point *third = x[2] + first, *fourth = x[3] + first;
    for (size_t j = 0; j < LEAF_VECTORS; j++)
      store(out + j,
            plus(times(load(out + j), load(third + j)), times(load(second + j), load(fourth + j))));
  } else if (task == HE_FFT_MAJORITY) {
    const point *third = x[2] + first;
    for (size_t j = 0; j < LEAF_VECTORS; j++) {
      const point a = load(out + j), b = load(second + j);
      store(out + j, plus(times(a, b), times(load(third + j), plus(a, b))));
    }
  } else {
    for (size_t j = 0; j < LEAF_VECTORS; j++)
      store(out + j, times(load(out + j), load(second + j)));
  }
}

/* ---- The tree ---- */

typedef struct {
  const he_fft_plan *plan;
  he_fft_task task;
  point *x[4];
  bool has_team;
} job;

static void run_leaf(const job *work, size_t leaf) {
  const size_t first = leaf * LEAF_VECTORS;
  if (has_four_factors(work->task))
    for (size_t at = 0; at < LEAF_VECTORS * sizeof(point); at += LINE_BYTES) {
      __builtin_prefetch((const char *)(work->x[2] + first) + at);
      __builtin_prefetch((const char *)(work->x[3] + first) + at);
    }
  for (unsigned i = 0; i < he_fft_operands(work->task); i++)
    leaf_forward(work->plan, work->x[i] + first, leaf);
  if (work->task == HE_FFT_FORWARD)
    return;
  multiply_points(work->task, work->x, first);
  leaf_backward(work->plan, work->x[0] + first, leaf);
}

static void run_node(const job *work, unsigned level, size_t node, size_t vectors);

/* Each thread has a rounding mode of its own. */
static void run_node_on_thread(const job *work, unsigned level, size_t node, size_t vectors) {
  const unsigned state = round_to_nearest();
  run_node(work, level, node, vectors);
  _mm_setcsr(state);
}

static void run_node(const job *work, unsigned level, size_t node, size_t vectors) {
  if (vectors == LEAF_VECTORS) {
    run_leaf(work, node);
    return;
  }
  const unsigned radix = work->plan->radix[level];
  const he_fft_root *roots = work->plan->roots[level] + node * (radix - 1);
  const size_t stride = vectors / radix;
  /* Splitting the digits has taken the first level. */
  for (unsigned i = 0; level > 0 && i < he_fft_operands(work->task); i++)
    pass_of_radix(work->x[i] + node * vectors, stride, roots, radix, FORWARD);

  if (work->has_team && vectors >= LEAST_SHARED_VECTORS) {
#pragma omp taskloop grainsize(1)
    for (unsigned k = 0; k < radix; k++)
      run_node_on_thread(work, level + 1, node * radix + k, stride);
  } else {
    for (unsigned k = 0; k < radix; k++)
      run_node(work, level + 1, node * radix + k, stride);
  }

  if (work->task != HE_FFT_FORWARD)
    pass_of_radix(work->x[0] + node * vectors, stride, roots, radix, BACKWARD);
}

static void run(const he_fft_plan *plan, he_fft_task task, he_fft_vector *const *x) {
  job work = {.plan = plan, .task = task, .has_team = he_team_can_help()};
  for (unsigned i = 0; i < (has_four_factors(task) ? 4 : he_fft_operands(task)); i++)
    work.x[i] = (point *)x[i];
  run_node_on_thread(&work, 0, 0, plan->size.points / LANES);
}

#endif
