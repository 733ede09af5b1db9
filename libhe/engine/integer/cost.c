#include "engine/integer/cost.h"

#include <math.h>

#include "base/memory.h"
#include "engine/integer/barrett.h"
#include "engine/integer/evaluation.h"
#include "kernel/fft.h"

/* Hints that are larger than this come from memory rather than from a cache. */
#define CACHED_HINT_BYTES 24e6
#define MEMORY_SECONDS_PER_BYTE 7e-11

/* The seconds that all the gates are made of. */
typedef struct {
  double sum, product, majority;
  double cached_byte, streamed_byte; /* of the hints, in steps 1 and 2 of a denoise */
} prices;

/* Fitted to the vector kernels on one core of an AMD Zen 3. */
static prices model_prices(uint64_t gamma) {
  const double limbs = (double)he_limbs_for(gamma);
  double product = 3e-9 * pow(limbs, 1.8);
  if (gamma >= HE_BARRETT_LEAST_BITS) {
    const double points = (double)he_fft_choose(gamma).points;
    product = (points > 2e5 ? 1.5e-9 : 1.2e-9) * points * log2(points);
  }
  return (prices){1e-8 + 6e-10 * limbs, product, 1.25 * product, 2.2e-11, 2.4e-10};
}

static void price_gates(double seconds[HE_GATE_KINDS], const he_shape *shape, prices price,
                        bool resident) {
  const double bytes = he_shape_hint_bytes(shape);
  const double hint_byte = !resident ? price.streamed_byte
                           : bytes > CACHED_HINT_BYTES
                               ? fmax(price.cached_byte, MEMORY_SECONDS_PER_BYTE)
                               : price.cached_byte;
  const double last_step = 3.4 * price.product + 20 * price.sum;
  seconds[HE_GATE_INPUT] = seconds[HE_GATE_READ_OUT] = seconds[HE_GATE_FLIPPED_ADDER] = 0;
  seconds[HE_GATE_CONSTANT] = seconds[HE_GATE_NOT] = price.sum / 2;
  seconds[HE_GATE_XOR] = seconds[HE_GATE_MERGE] = price.sum;
  seconds[HE_GATE_AND] = price.product;
  seconds[HE_GATE_HALF_ADDER] = price.product + price.sum;
  seconds[HE_GATE_FULL_ADDER] = price.majority + 2 * price.sum;
  seconds[HE_GATE_DENOISE] = last_step + bytes * hint_byte;
  seconds[HE_GATE_ROTATE] = last_step + bytes * (hint_byte + price.streamed_byte) / 2;
}

void he_integer_derive_costs(he_params *params) {
  const he_shape *shape = he_shape_of(params);
  const double bytes = he_shape_hint_bytes(shape);
  price_gates(params->gate_cost, shape, model_prices(shape->gamma), bytes <= HE_HINT_BUDGET_BYTES);
  params->gate_denoises[HE_GATE_DENOISE] = params->gate_denoises[HE_GATE_ROTATE] = 1;
  /* A batch shares the fetching of the hints, even from the second-level cache. */
  params->batch = bytes > HE_HINT_BUDGET_BYTES ? HE_MAX_BATCH : bytes > CACHED_HINT_BYTES ? 8 : 4;
}

/* ---- Measuring, on a made-up key that is no larger than toy's ---- */

enum { SAMPLE_GAMMA = 196608, SAMPLE_HINT_LIMBS = 1 << 17, TRIES = 5 };

typedef struct {
  he_params params;
  uint8_t *stored;
  he_integer_key *key;
  he_integer_scratch *scratch;
  mp_limb_t *bits[4];
} sample;

static he_status sample_params(he_params *out, const he_shape *shape, he_error *error) {
  enum { RHO = 1, ETA = 700 }; /* enough for any number of hints that is sampled */
  const uint64_t gamma = HE_MAX(HE_MIN(shape->gamma, SAMPLE_GAMMA), 1024);
  const uint64_t hints = HE_MIN(shape->hints, SAMPLE_HINT_LIMBS / he_limbs_for(gamma) / 8 * 8);
  *out = (he_params){.numbers = {RHO, ETA, gamma, hints}, .slots = 1, .batch = 1};
  return he_shape_derive(out, error);
}

static he_status sample_open(sample *s, const he_shape *shape, he_work *work) {
  HE_TRY(sample_params(&s->params, shape, &work->error));
  const size_t limbs = he_shape_of(&s->params)->limbs;
  s->stored = he_alloc(s->params.key_bytes[HE_EVAL_KEY], 1);
  s->bits[0] = he_alloc(HE_COUNT_OF(s->bits) * limbs, sizeof(mp_limb_t));
  if (!s->stored || !s->bits[0])
    return HE_FAIL_MEMORY(&work->error);

  /* Any key will do whose modulus has no small factor. */
  he_status status;
  do {
    s->stored[he_offset_of_modulus()]++;
    status = he_integer_key_open(&s->key, &s->params, s->stored, true, work);
  } while (status == HE_ERR_FORMAT);
  HE_TRY(status);
  s->scratch = he_integer_scratch_new(s->key);
  if (!s->scratch)
    return HE_FAIL_MEMORY(&work->error);
  for (size_t i = 0; i < HE_COUNT_OF(s->bits); i++) {
    s->bits[i] = s->bits[0] + i * limbs;
    mpn_divrem_1(s->bits[i], 0, s->key->modulus, (mp_size_t)limbs, i + 2);
  }
  return HE_OK;
}

static void sample_close(sample *s) {
  he_integer_scratch_free(s->scratch);
  he_integer_key_close(s->key);
  he_free(s->bits[0]);
  he_free(s->stored);
}

static void do_sum(sample *s) {
  he_ring_add(&s->key->ring, s->bits[3], s->bits[3], s->bits[0]);
}

static void do_product(sample *s) {
  he_ring_mul(&s->key->ring, s->scratch->ring, s->bits[3], s->bits[0], s->bits[1]);
}

static void do_majority(sample *s) {
  he_ring_majority(&s->key->ring, s->scratch->ring, s->bits[3], s->bits[0], s->bits[1], s->bits[2]);
}

/* A stream that failed would spoil only the estimate. */
static void pass_over(sample *s, const he_matrix *hints, const he_matrix *subset) {
  const mp_limb_t *input = s->bits[0];
  (void)he_batch_weigh(s->scratch->batch, hints, &input, 1);
  (void)he_batch_combine(s->scratch->batch, subset, s->key->shape->hints, 0, 1);
}

static void do_cached(sample *s) {
  pass_over(s, &s->key->hints, &s->key->subset);
}

static void do_streamed(sample *s) {
  he_matrix hints = s->key->hints, subset = s->key->subset;
  hints.resident = subset.resident = NULL;
  pass_over(s, &hints, &subset);
}

/* Lowers *least to one step's seconds times `scale`. An untimed step first warms the caches. */
static void time_step(double *least, void (*step)(sample *), sample *s, size_t repeats,
                      double scale) {
  step(s);
  const double start = he_seconds();
  for (size_t i = 0; i < repeats; i++)
    step(s);
  *least = fmin(*least, (he_seconds() - start) * scale / (double)repeats);
}

/* Longer numbers than the sample's are priced in the model's proportion. The steps take turns, so
 * that a busy moment does not spoil every try of one. */
static prices measure_prices(sample *s, uint64_t gamma) {
  const he_shape *shape = s->key->shape;
  const prices full = model_prices(gamma), small = model_prices(shape->gamma);
  const double per_byte = 1 / he_shape_hint_bytes(shape), longer = full.product / small.product;
  const size_t repeats = 1 + 1024 / shape->limbs;
  prices price = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
  for (int attempt = 0; attempt < TRIES; attempt++) {
    time_step(&price.sum, do_sum, s, 8 * repeats, full.sum / small.sum);
    time_step(&price.product, do_product, s, repeats, longer);
    time_step(&price.majority, do_majority, s, repeats, longer);
    time_step(&price.cached_byte, do_cached, s, 1, per_byte);
    time_step(&price.streamed_byte, do_streamed, s, 1, per_byte);
  }
  return price;
}

he_status he_integer_time_gates(const he_params *params, double seconds[HE_GATE_KINDS],
                                he_work *work) {
  const he_shape *shape = he_shape_of(params);
  he_work quiet = he_work_default();
  quiet.portable = work->portable;
  sample s = {0};
  const he_status status = sample_open(&s, shape, &quiet);
  if (status == HE_OK)
    price_gates(seconds, shape, measure_prices(&s, shape->gamma), he_integer_hints_fit(shape));
  else
    work->error = quiet.error;
  sample_close(&s);
  return status;
}
