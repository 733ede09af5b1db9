/* Let x0 have g bits, and the transform hold K = 2H >= g. A product, which is under 3 x0^2, is cut
 * as T0 + 2^g T1 + 2^(g+H) T2. With C = 2^(g+H) mod x0, it is congruent to
 *
 *     T = T0 + 2^g T1 + C T2,    whose quotient is about
 *     q = floor((T1 floor(2^(g+H) / x0) + T2 floor(2^H C / x0)) / 2^H).
 *
 * T - q x0 is within a few x0 of zero, so it is needed only modulo 2^K + 1 and modulo 2^64. T1, T2
 * and q have about H bits. So each takes a transform of half the length, and T2's serves twice. */
#include "engine/integer/barrett.h"

#include <string.h>

#include "base/memory.h"
#include "base/verify.h"
#include "engine/integer/limbs.h"
#include "kernel/fft.h"

/* The factors of T1 and T2 in q; then x0, and -C modulo 2^K + 1. */
enum { MIDDLE_RATIO, TOP_RATIO, MODULUS, NEGATED_FOLD, FIXED_FACTORS };

struct he_barrett {
  const he_fft_kernels *kernels;
  uint64_t bits;
  mp_size_t limbs, span;           /* of x0, and K / 64 */
  mp_limb_t modulus_low, fold_low; /* of x0 and of C */
  he_fft_plan full, half;
  he_fft_vector *fixed[FIXED_FACTORS]; /* transformed by `half`, in one allocation */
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
  return 3 * spectrum_bytes(size.points) + 6 * (size.points * size.digit_bits / 8) + 7 * GAP_BYTES;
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
  w.estimate = take(&next, span_bytes);
  w.carries = take(&next, 2 * span_bytes);
  return w;
}

size_t he_barrett_scratch_bytes(const he_barrett *barrett) {
  return scratch_bytes(barrett->full.size);
}

double he_barrett_memory_bytes(uint64_t bits, unsigned threads) {
  const he_fft_size size = he_fft_choose(bits);
  /* The twiddles take one and a half times a spectrum, and the fixed factors twice. */
  return 3.5 * (double)spectrum_bytes(size.points) + (double)threads * (double)scratch_bytes(size);
}

/* Leaves floor(x / 2^shift) in the operand buffer, with the margins that splitting it reads. It
 * must be under 8 times 2^(64 room). */
static void load_operand(const workspace *w, mp_size_t room, const mp_limb_t *x, mp_size_t limbs,
                         uint64_t shift) {
  const mp_size_t skipped = (mp_size_t)(shift / 64), kept = HE_MIN(limbs - skipped, room + 2);
  if (shift % 64)
    mpn_rshift(w->operand, x + skipped, kept, shift % 64);
  else
    memcpy(w->operand, x + skipped, (size_t)kept * 8);
  memset(w->operand + kept, 0, (size_t)(room + 2 - kept) * 8);
  w->operand[-1] = 0;
  HE_VERIFY(w->operand[room] < 8); /* as the transform's error bound assumes */
}

/* Of floor(x / 2^shift), which is under 2^(H+3), for the half transform. */
static void split_short(const he_barrett *barrett, const workspace *w, he_fft_vector *out,
                        const mp_limb_t *x, mp_size_t limbs, uint64_t shift) {
  load_operand(w, barrett->span / 2, x, limbs, shift);
  barrett->kernels->split(&barrett->half, out, w->operand, barrett->half.size.points);
}

static uint64_t half_bits(const he_barrett *barrett) {
  return 32 * (uint64_t)barrett->span;
}

/* Needs 0 <= x <= 2^K. */
static void fix_factor(he_barrett *barrett, const workspace *w, size_t index, const mpz_t x) {
  load_operand(w, barrett->span, mpz_limbs_read(x), (mp_size_t)mpz_size(x), 0);
  barrett->kernels->split(&barrett->half, barrett->fixed[index], w->operand,
                          barrett->full.size.points);
  barrett->kernels->run(&barrett->half, HE_FFT_FORWARD, &barrett->fixed[index]);
}

static void transform_constants(he_barrett *barrett, const mp_limb_t *limbs, void *scratch) {
  const workspace w = workspace_in(barrett, scratch);
  mpz_t modulus, fold, x;
  mpz_roinit_n(modulus, limbs, barrett->limbs);
  /* Neither grows, which would leave a copy of a secret behind. */
  mpz_init2(fold, 4 * half_bits(barrett));
  mpz_init2(x, 4 * half_bits(barrett));
  fix_factor(barrett, &w, MODULUS, modulus);

  mpz_setbit(fold, barrett->bits + half_bits(barrett));
  mpz_tdiv_qr(x, fold, fold, modulus);
  fix_factor(barrett, &w, MIDDLE_RATIO, x);
  barrett->fold_low = mpz_getlimbn(fold, 0);

  mpz_set_ui(x, 1);
  mpz_setbit(x, 2 * half_bits(barrett));
  mpz_sub(x, x, fold);
  fix_factor(barrett, &w, NEGATED_FOLD, x);

  mpz_mul_2exp(fold, fold, half_bits(barrett));
  mpz_tdiv_q(x, fold, modulus);
  fix_factor(barrett, &w, TOP_RATIO, x);
  he_mpz_clear_secret(fold);
  he_mpz_clear_secret(x);
}

static he_status prepare(he_barrett *barrett, const mp_limb_t *modulus, he_error *error) {
  const he_fft_size size = he_fft_choose(barrett->bits);
  barrett->span = (mp_size_t)(size.points * size.digit_bits / 64);
  HE_VERIFY(barrett->bits > half_bits(barrett));
  HE_TRY(he_fft_plan_init(&barrett->full, size, error));
  HE_TRY(he_fft_plan_init(&barrett->half, (he_fft_size){size.points / 2, size.digit_bits}, error));
  barrett->fixed[0] = he_alloc_aligned(FIXED_FACTORS, spectrum_bytes(size.points / 2));
  void *scratch = barrett->fixed[0] ? he_alloc_aligned(scratch_bytes(size), 1) : NULL;
  if (!scratch)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 1; i < FIXED_FACTORS; i++)
    barrett->fixed[i] = barrett->fixed[i - 1] + size.points / 2 / HE_FFT_LANES;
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
  he_free_secret(barrett->fixed[0], FIXED_FACTORS * spectrum_bytes(barrett->half.size.points));
  he_free_secret(barrett, sizeof *barrett);
}

/* From the digits of T1 and T2 in `x`, leaves q in the operand buffer and its digits in x[0]. */
static void estimate_quotient(const he_barrett *barrett, const workspace *w,
                              he_fft_vector *const x[2]) {
  const mp_size_t limbs = barrett->span + 1;
  barrett->kernels->run(
      &barrett->half, HE_FFT_TWO_PRODUCTS,
      (he_fft_vector *[]){x[0], x[1], barrett->fixed[MIDDLE_RATIO], barrett->fixed[TOP_RATIO]});

  /* Coefficients that lie 64 digits or more below q move it by at most one, either way. */
  barrett->kernels->join(&barrett->half, w->estimate, w->carries, x[0],
                         barrett->half.size.points - 64);
  if ((int64_t)w->estimate[limbs - 1] < 0)
    mpn_zero(w->estimate, limbs);
  split_short(barrett, w, x[0], w->estimate, limbs, half_bits(barrett));
}

static mp_limb_t *reduce(const he_barrett *barrett, const workspace *w) {
  const mp_size_t span = barrett->span;
  const uint64_t cut = barrett->bits + half_bits(barrett);
  const mp_size_t kept = (mp_size_t)(cut / 64 + 1);
  /* Both fit where the product's spectrum was, which is still in cache. */
  he_fft_vector *const x[] = {w->spectra[0],
                              w->spectra[0] + barrett->half.size.points / HE_FFT_LANES};
  mp_limb_t *r = w->product;

  split_short(barrett, w, x[1], r, 2 * span + 1, cut);
  mp_limb_t remainder_low = r[0] + w->operand[0] * barrett->fold_low;
  r[kept - 1] &= ((mp_limb_t)1 << cut % 64) - 1;
  split_short(barrett, w, x[0], r, kept, barrett->bits);
  estimate_quotient(barrett, w, x);
  remainder_low -= w->operand[0] * barrett->modulus_low;

  barrett->kernels->run(
      &barrett->half, HE_FFT_TWO_WITH_KEPT,
      (he_fft_vector *[]){x[0], x[1], barrett->fixed[MODULUS], barrett->fixed[NEGATED_FOLD]});
  barrett->kernels->join(&barrett->half, w->estimate, w->carries, x[0], 0);

  /* As 2^K is -1, T - q x0 is r + excess modulo 2^K + 1, where r fills K bits. */
  mp_limb_t excess = w->estimate[span] + mpn_sub(r, r, span, r + span, kept - span);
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
  for (unsigned i = 0; i < he_fft_operands(task); i++) {
    load_operand(&w, barrett->span, operands[i], barrett->limbs, 0);
    barrett->kernels->split(&barrett->full, w.spectra[i], w.operand, barrett->full.size.points);
  }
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
