/* With g the bits of x0 and T < 3 x0^2 the product, the quotient is about
 *
 *     q = floor(floor(T / 2^(g-1)) * floor(2^(2g+2) / x0) / 2^(g+3)),
 *
 * and T - q x0 is within a few x0 of zero. So q x0 is needed only modulo 2^K + 1, where K >= g is
 * what the transform holds, and modulo 2^64. The first takes a transform of half the length. */
#include "engine/integer/barrett.h"

#include <string.h>

#include "base/memory.h"
#include "base/verify.h"
#include "engine/integer/limbs.h"
#include "kernel/fft.h"

struct he_barrett {
  const he_fft_kernels *kernels;
  uint64_t bits;
  mp_size_t limbs, span; /* of x0, and K / 64 */
  mp_limb_t modulus_low;
  he_fft_plan full, half;
  he_fft_vector *reciprocal, *modulus; /* transformed by `full` and by `half` */
};

/* The parts of a scratch area. */
typedef struct {
  he_fft_vector *spectra[3];
  mp_limb_t *operand, *product, *estimate, *carries;
} workspace;

/* Room for the kernels' overhang. It also keeps the parts off each other's cache sets. */
enum { GAP_BYTES = 1088 };

static size_t spectrum_bytes(size_t points) {
  return points / HE_FFT_LANES * sizeof(he_fft_vector);
}

static size_t scratch_bytes(he_fft_size size) {
  return 3 * spectrum_bytes(size.points) + 7 * (size.points * size.digit_bits / 8) + 7 * GAP_BYTES;
}

static void *take(uint8_t **next, size_t bytes) {
  void *part = *next;
  *next += bytes + GAP_BYTES;
  return part;
}

static workspace workspace_in(const he_barrett *barrett, void *scratch) {
  const size_t span_bytes = (size_t)barrett->span * 8;
  uint8_t *next = scratch;
  workspace w;
  for (size_t i = 0; i < HE_COUNT_OF(w.spectra); i++)
    w.spectra[i] = take(&next, spectrum_bytes(barrett->full.size.points));
  w.operand = take(&next, span_bytes);
  w.product = take(&next, 2 * span_bytes);
  w.estimate = take(&next, 2 * span_bytes);
  w.carries = take(&next, 2 * span_bytes);
  return w;
}

size_t he_barrett_scratch_bytes(const he_barrett *barrett) {
  return scratch_bytes(barrett->full.size);
}

double he_barrett_memory_bytes(uint64_t bits, unsigned threads) {
  const he_fft_size size = he_fft_choose(bits);
  /* The twiddles and the two fixed spectra, each one and a half times a spectrum. */
  return 3.0 * (double)spectrum_bytes(size.points) + (double)threads * (double)scratch_bytes(size);
}

/* Splits floor(x / 2^shift), which is under 2^(g+3), into the digits that `plan` transforms. */
static void split(const he_barrett *barrett, const workspace *w, const he_fft_plan *plan,
                  he_fft_vector *out, const mp_limb_t *x, mp_size_t limbs, uint64_t shift) {
  const mp_size_t skipped = (mp_size_t)(shift / 64);
  const mp_size_t kept = HE_MIN(limbs - skipped, barrett->span + 2);
  if (shift % 64)
    mpn_rshift(w->operand, x + skipped, kept, shift % 64);
  else
    mpn_copyi(w->operand, x + skipped, kept);
  memset(w->operand + kept, 0, (size_t)(barrett->span + 2 - kept) * 8);
  w->operand[-1] = 0;
  HE_VERIFY(w->operand[barrett->span] < 8); /* as the transform's error bound assumes */
  barrett->kernels->split(plan, out, w->operand, barrett->full.size.points);
}

static void transform_constants(he_barrett *barrett, const mp_limb_t *modulus, void *scratch) {
  const workspace w = workspace_in(barrett, scratch);
  mpz_t reciprocal, view;
  mpz_init(reciprocal);
  mpz_setbit(reciprocal, 2 * barrett->bits + 2);
  mpz_fdiv_q(reciprocal, reciprocal, mpz_roinit_n(view, modulus, barrett->limbs));
  split(barrett, &w, &barrett->full, barrett->reciprocal, mpz_limbs_read(reciprocal),
        (mp_size_t)mpz_size(reciprocal), 0);
  he_mpz_clear_secret(reciprocal);
  split(barrett, &w, &barrett->half, barrett->modulus, modulus, barrett->limbs, 0);
  barrett->kernels->run(&barrett->full, HE_FFT_FORWARD, &barrett->reciprocal);
  barrett->kernels->run(&barrett->half, HE_FFT_FORWARD, &barrett->modulus);
}

static he_status prepare(he_barrett *barrett, const mp_limb_t *modulus, he_error *error) {
  const he_fft_size size = he_fft_choose(barrett->bits);
  barrett->span = (mp_size_t)(size.points * size.digit_bits / 64);
  HE_TRY(he_fft_plan_init(&barrett->full, size, error));
  HE_TRY(he_fft_plan_init(&barrett->half, (he_fft_size){size.points / 2, size.digit_bits}, error));
  barrett->reciprocal = he_alloc_aligned(3, spectrum_bytes(size.points / 2));
  void *scratch = barrett->reciprocal ? he_alloc_aligned(scratch_bytes(size), 1) : NULL;
  if (!scratch)
    return HE_FAIL_MEMORY(error);
  barrett->modulus = barrett->reciprocal + size.points / HE_FFT_LANES;
  transform_constants(barrett, modulus, scratch);
  he_free_secret(scratch, scratch_bytes(size));
  return HE_OK;
}

he_status he_barrett_new(he_barrett **out, const mp_limb_t *modulus, uint64_t bits,
                         he_vectors vectors, he_error *error) {
  he_barrett *barrett = he_alloc(1, sizeof *barrett);
  if (!barrett)
    return HE_FAIL_MEMORY(error);
  *barrett = (he_barrett){.kernels = he_fft_kernels_for(vectors),
                          .bits = bits,
                          .limbs = (mp_size_t)((bits + 63) / 64),
                          .modulus_low = modulus[0]};
  const he_status status = prepare(barrett, modulus, error);
  if (status == HE_OK)
    *out = barrett;
  else
    he_barrett_free(barrett);
  return status;
}

void he_barrett_free(he_barrett *barrett) {
  if (!barrett)
    return;
  he_fft_plan_clear(&barrett->full);
  he_fft_plan_clear(&barrett->half);
  he_free_secret(barrett->reciprocal, 3 * spectrum_bytes(barrett->half.size.points));
  he_free_secret(barrett, sizeof *barrett);
}

/* Leaves q in the operand buffer, and its digits for the half transform in the first spectrum. */
static void estimate_quotient(const he_barrett *barrett, const workspace *w) {
  const mp_size_t limbs = 2 * barrett->span + 1;
  he_fft_vector *const spectra[] = {w->spectra[0], barrett->reciprocal};
  split(barrett, w, &barrett->full, spectra[0], w->product, limbs, barrett->bits - 1);
  barrett->kernels->run(&barrett->full, HE_FFT_BY_FIXED, spectra);

  /* Coefficients that lie 64 bits or more below q move it by at most one, either way. */
  const size_t skipped_digits = (barrett->bits - 64) / barrett->full.size.digit_bits / 64 * 64;
  barrett->kernels->join(&barrett->full, w->estimate, w->carries, spectra[0], skipped_digits);
  if ((int64_t)w->estimate[limbs - 1] < 0)
    mpn_zero(w->estimate, limbs);
  split(barrett, w, &barrett->half, spectra[0], w->estimate, limbs, barrett->bits + 3);
}

static mp_limb_t *reduce(const he_barrett *barrett, const workspace *w) {
  const mp_size_t span = barrett->span;
  estimate_quotient(barrett, w);
  const mp_limb_t remainder_low = w->product[0] - w->operand[0] * barrett->modulus_low;

  he_fft_vector *const spectra[] = {w->spectra[0], barrett->modulus};
  barrett->kernels->run(&barrett->half, HE_FFT_BY_FIXED, spectra);
  barrett->kernels->join(&barrett->half, w->estimate, w->carries, spectra[0], 0);

  /* As 2^K is -1, T - q x0 is r + excess modulo 2^K + 1, where r fills K bits. */
  mp_limb_t *r = w->product;
  mp_limb_t excess = r[2 * span] + w->estimate[span];
  excess += mpn_sub_n(r, r, r + span, span);
  excess += mpn_sub_n(r, r, w->estimate, span);

  /* So it is r + excess + j (2^K + 1) for a small j, which its low limb shows. */
  const mp_limb_t shortfall = remainder_low - r[0];
  r[span] = shortfall - excess;
  he_limbs_add_signed(r, span + 1, (int64_t)shortfall);
  return r;
}

static mp_limb_t *multiply(const he_barrett *barrett, void *scratch, he_fft_task task,
                           const mp_limb_t *const *operands) {
  const workspace w = workspace_in(barrett, scratch);
  for (unsigned i = 0; i < he_fft_operands(task); i++)
    split(barrett, &w, &barrett->full, w.spectra[i], operands[i], barrett->limbs, 0);
  barrett->kernels->run(&barrett->full, task, w.spectra);
  barrett->kernels->join(&barrett->full, w.product, w.carries, w.spectra[0], 0);
  return reduce(barrett, &w);
}

mp_limb_t *he_barrett_mul(const he_barrett *barrett, void *scratch, const mp_limb_t *a,
                          const mp_limb_t *b) {
  return multiply(barrett, scratch, a == b ? HE_FFT_SQUARE : HE_FFT_PRODUCT,
                  (const mp_limb_t *[]){a, b, NULL});
}

mp_limb_t *he_barrett_majority(const he_barrett *barrett, void *scratch, const mp_limb_t *a,
                               const mp_limb_t *b, const mp_limb_t *c) {
  return multiply(barrett, scratch, HE_FFT_MAJORITY, (const mp_limb_t *[]){a, b, c});
}
