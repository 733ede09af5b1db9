#include "engine/lattice/keygen.h"

#include <string.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "engine/lattice/stored.h"
#include "engine/packed/owner.h"
#include "engine/packed/secret.h"
#include "engine/sample.h"
#include "engine/tasks.h"
#include "kernel/torus_transform.h"

enum { SWITCH_TASKS = HE_TORUS_SWITCH_ROWS / HE_TORUS_DEGREE };

typedef struct {
  he_lattice_secrets secrets;
  he_torus_spectrum large_spectrum;
  he_torus_roots roots;
  he_gaussian small_noise, large_noise;
  const he_params *params;
  size_t small_dimension;
  uint8_t *const *stored;
} key_maker;

typedef struct {
  he_torus_quad mask;
  he_torus_product_scratch product;
  uint32_t bodies[HE_TORUS_DEGREE];
} key_scratch;

he_status he_lattice_secrets_draw(he_lattice_secrets *out, const he_seed *seed, he_error *error) {
  uint8_t small[(HE_LATTICE_MAX_SMALL + 7) / 8];
  memset(out, 0, sizeof *out);
  he_stream stream;
  he_stream_open(&stream, seed);
  he_stream_seek(&stream, HE_LATTICE_STREAM_SECRET, 0, 0);
  he_stream_read(&stream, out->stored, sizeof out->stored);
  he_stream_read(&stream, small, sizeof small);
  he_spread_bits(out->large.at, out->stored, HE_LATTICE_LARGE);
  he_spread_bits(out->small, small, HE_LATTICE_MAX_SMALL);
  he_wipe(small, sizeof small);
  return he_stream_close(&stream, error);
}

/* Leaves in the scratch the body of a module encryption of zero. */
static uint32_t *encrypt_zero(const key_maker *maker, he_engine_tools *tools, uint32_t mask_domain,
                              uint32_t noise_domain, size_t index) {
  key_scratch *scratch = tools->scratch;
  memset(scratch->bodies, 0, sizeof scratch->bodies);
  he_lattice_expand(scratch->mask.at, HE_LATTICE_LARGE, &tools->masks, mask_domain, index);
  he_torus_add_inner_product(scratch->bodies, &scratch->mask, &maker->large_spectrum, &maker->roots,
                             &scratch->product);
  he_stream_seek(&tools->secrets, noise_domain, index, 0);
  he_add_gaussian(scratch->bodies, HE_TORUS_DEGREE, &maker->large_noise, &tools->secrets);
  return scratch->bodies;
}

static void make_public_row(const key_maker *maker, he_engine_tools *tools, size_t row) {
  const uint32_t *body = encrypt_zero(maker, tools, HE_LATTICE_STREAM_PUBLIC_MASK,
                                      HE_LATTICE_STREAM_PUBLIC_NOISE, row);
  he_lattice_store_words(maker->stored[HE_PUBLIC_KEY] + HE_SEED_BYTES +
                             row * HE_LATTICE_POLYNOMIAL_BYTES,
                         body, HE_TORUS_DEGREE);
}

/* Row 4i + l encrypts bit i of the large key times the weight of level l, under the small key. */
static void make_switch_rows(const key_maker *maker, he_engine_tools *tools, size_t task) {
  key_scratch *scratch = tools->scratch;
  const size_t first = task * HE_TORUS_DEGREE, n = maker->small_dimension;
  for (size_t row = first; row < first + HE_TORUS_DEGREE; row++) {
    const size_t level = row % HE_TORUS_SWITCH_LEVELS;
    const uint32_t bit = maker->secrets.large.at[row / HE_TORUS_SWITCH_LEVELS];
    he_lattice_expand(scratch->mask.at, n, &tools->masks, HE_LATTICE_STREAM_SWITCH_MASK, row);
    scratch->bodies[row - first] =
        he_lattice_masked_sum(scratch->mask.at, maker->secrets.small, n) +
        (bit << (32 - (level + 1) * HE_TORUS_SWITCH_BASE_BITS));
  }
  he_stream_seek(&tools->secrets, HE_LATTICE_STREAM_SWITCH_NOISE, task, 0);
  he_add_gaussian(scratch->bodies, HE_TORUS_DEGREE, &maker->small_noise, &tools->secrets);
  he_lattice_store_words(maker->stored[HE_EVAL_KEY] + HE_LATTICE_SWITCH_BODIES_AT + 4 * first,
                         scratch->bodies, HE_TORUS_DEGREE);
}

/* Row 8i + 4l + p encrypts bit i of the small key times the weight of level l, times what
 * polynomial p of a ciphertext is multiplied by in its phase: -S_p for the mask, 1 for the body. */
static void make_bootstrap_row(const key_maker *maker, he_engine_tools *tools, size_t row) {
  const size_t level = row % HE_TORUS_ROWS / HE_TORUS_LANES, lane = row % HE_TORUS_LANES;
  const uint32_t weighted = maker->secrets.small[row / HE_TORUS_ROWS]
                            << (32 - (level + 1) * HE_TORUS_BASE_BITS);
  uint32_t *body = encrypt_zero(maker, tools, HE_LATTICE_STREAM_BOOTSTRAP_MASK,
                                HE_LATTICE_STREAM_BOOTSTRAP_NOISE, row);
  if (lane == HE_TORUS_RANK)
    body[0] += weighted;
  else
    for (size_t j = 0; j < HE_TORUS_DEGREE; j++)
      body[j] -= weighted & -maker->secrets.large.at[lane * HE_TORUS_DEGREE + j];
  he_lattice_store_words(maker->stored[HE_EVAL_KEY] + HE_LATTICE_BOOTSTRAP_BODIES_AT +
                             row * HE_LATTICE_POLYNOMIAL_BYTES,
                         body, HE_TORUS_DEGREE);
}

static uint8_t *packed_part(const key_maker *maker, he_kind kind) {
  return maker->stored[kind] + he_lattice_packed_part_at(maker->params, kind);
}

/* lattice/hand_over.h says what it encrypts. */
static void make_hand_over_row(const key_maker *maker, he_engine_tools *tools, size_t row) {
  const size_t level = row / HE_LATTICE_PACKED_RANK, i = row % HE_LATTICE_PACKED_RANK;
  const uint8_t *secret = packed_part(maker, HE_SECRET_KEY);
  uint32_t *body = encrypt_zero(maker, tools, HE_LATTICE_STREAM_HAND_OVER_MASK,
                                HE_LATTICE_STREAM_HAND_OVER_NOISE, row);
  for (size_t j = 0; j < HE_TORUS_DEGREE; j++)
    body[j] += (uint32_t)he_bfv_secret_at(secret, j * HE_LATTICE_PACKED_RANK + i)
               << (32 - (level + 1) * HE_TORUS_BASE_BITS);
  he_lattice_store_words(packed_part(maker, HE_EVAL_KEY) + row * HE_LATTICE_POLYNOMIAL_BYTES, body,
                         HE_TORUS_DEGREE);
}

static void run_public_task(const void *maker, he_engine_tools *tools, size_t task) {
  make_public_row(maker, tools, task);
}

static void run_eval_task(const void *context, he_engine_tools *tools, size_t task) {
  const key_maker *maker = context;
  const size_t bootstrap_end = SWITCH_TASKS + maker->small_dimension * HE_TORUS_ROWS;
  if (task < SWITCH_TASKS)
    make_switch_rows(maker, tools, task);
  else if (task < bootstrap_end)
    make_bootstrap_row(maker, tools, task - SWITCH_TASKS);
  else
    make_hand_over_row(maker, tools, task - bootstrap_end);
}

static he_status make_key(const key_maker *maker, he_kind kind, const he_seed *seed,
                          he_work *work) {
  he_seed mask_seed;
  HE_TRY(he_seed_derive(&mask_seed, seed, HE_LATTICE_STREAM_STORED_SEED, kind, &work->error));
  memcpy(maker->stored[kind], mask_seed.bytes, HE_SEED_BYTES);
  const size_t eval_tasks = SWITCH_TASKS + maker->small_dimension * HE_TORUS_ROWS +
                            (he_params_have_slices(maker->params) ? HE_LATTICE_HAND_OVER_ROWS : 0);
  const he_engine_tasks tasks = {.run = kind == HE_EVAL_KEY ? run_eval_task : run_public_task,
                                 .context = maker,
                                 .count = kind == HE_EVAL_KEY ? eval_tasks : HE_TORUS_RANK,
                                 .scratch_bytes = sizeof(key_scratch),
                                 .mask_seed = &mask_seed,
                                 .secret_seed = seed};
  return he_engine_run_tasks(&tasks, work);
}

static he_status prepare(key_maker *maker, const he_params *params, he_error *error) {
  he_torus_roots_init(&maker->roots);
  he_torus_forward(&maker->large_spectrum, &maker->secrets.large, &maker->roots);
  HE_TRY(he_gaussian_init(&maker->small_noise, he_lattice_sigma(params, HE_LATTICE_SMALL_SIGMA),
                          error));
  HE_TRY(he_gaussian_init(&maker->large_noise, he_lattice_sigma(params, HE_LATTICE_LARGE_SIGMA),
                          error));
  return HE_OK;
}

/* These are not worth threads or a share of the progress. */
static he_status make_short_parts(const key_maker *maker, const he_seed *seed, he_work *quiet) {
  if (maker->stored[HE_PUBLIC_KEY])
    HE_TRY(make_key(maker, HE_PUBLIC_KEY, seed, quiet));
  if (!he_params_have_slices(maker->params))
    return HE_OK;
  uint8_t *secret = packed_part(maker, HE_SECRET_KEY);
  HE_TRY(he_bfv_secret_draw(secret, seed, &quiet->error));
  if (maker->stored[HE_PUBLIC_KEY])
    HE_TRY(he_bfv_make_key(packed_part(maker, HE_PUBLIC_KEY), HE_PUBLIC_KEY, secret, seed, quiet));
  if (maker->stored[HE_EVAL_KEY])
    HE_TRY(
        he_bfv_make_key(maker->stored[HE_EVAL_KEY] + he_lattice_relinearisation_at(maker->params),
                        HE_EVAL_KEY, secret, seed, quiet));
  return HE_OK;
}

static he_status make_keys(key_maker *maker, const he_params *params, const he_seed *seed,
                           he_work *work) {
  HE_TRY(he_lattice_secrets_draw(&maker->secrets, seed, &work->error));
  memcpy(maker->stored[HE_SECRET_KEY], maker->secrets.stored, sizeof maker->secrets.stored);
  const fenv_t state = he_float_enter();
  const he_status prepared = prepare(maker, params, &work->error);
  he_float_leave(&state);
  HE_TRY(prepared);
  he_work quiet = he_work_default();
  quiet.portable = work->portable;
  const he_status status = make_short_parts(maker, seed, &quiet);
  if (status != HE_OK)
    return HE_FAIL(&work->error, status, "%s", quiet.error.message);
  return maker->stored[HE_EVAL_KEY] ? make_key(maker, HE_EVAL_KEY, seed, work) : HE_OK;
}

he_status he_lattice_keygen(uint8_t *const stored[HE_EVAL_KEY + 1], const he_params *params,
                            const he_seed *seed, he_work *work) {
  key_maker *maker = he_alloc_aligned(1, sizeof *maker);
  if (!maker)
    return HE_FAIL_MEMORY(&work->error);
  maker->params = params;
  maker->stored = stored;
  maker->small_dimension = he_lattice_small_dimension(params);
  const he_status status = make_keys(maker, params, seed, work);
  he_free_secret(maker, sizeof *maker);
  return status;
}
