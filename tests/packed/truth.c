#include "packed/truth.h"

#include <complex.h>
#include <math.h>

#include "base/memory.h"
#include "engine/lattice/shape.h"
#include "engine/packed/secret.h"
#include "eval/slice_schedule.h"

void product_of_rows(mpz_t out, size_t level, size_t first, size_t count) {
  mpz_set_ui(out, 1);
  for (size_t row = first; row < first + count; row++)
    mpz_mul_si(out, out, he_bfv_prime(he_bfv_wide_prime(level, row)));
}

const uint8_t *rig_secret(const rig *r) {
  return r->stored[HE_SECRET_KEY] + he_lattice_packed_part_at(&r->params, HE_SECRET_KEY);
}

/* A twist, and then a textbook transform by decimation in frequency. */
double largest_at_roots(const double *coefficients) {
  static double complex powers[SLOTS], x[SLOTS];
  for (size_t j = 0; powers[SLOTS - 1] == 0; j++)
    powers[j] = cexp(I * M_PI * (double)j / SLOTS);
  for (size_t j = 0; j < SLOTS; j++)
    x[j] = coefficients[j] * powers[j];
  for (size_t half = SLOTS / 2; half > 0; half /= 2)
    for (size_t first = 0; first < SLOTS; first += 2 * half)
      for (size_t j = 0; j < half; j++) {
        const double complex difference = x[first + j] - x[first + half + j];
        x[first + j] += x[first + half + j];
        x[first + half + j] = difference * powers[j * (SLOTS / half)];
      }
  double largest = 0;
  for (size_t j = 0; j < SLOTS; j++)
    largest = fmax(largest, cabs(x[j]));
  return largest;
}

/* t times the phase is t Q v modulo Q, whatever the slots are. */
static double true_noise(const rig *r, he_bfv_rows slice, size_t level) {
  static he_bfv_row products[HE_BFV_LEVELS], secret;
  static double noise[SLOTS];
  const he_bfv_ring ring = he_bfv_ring_for(he_vectors_available());
  mpz_t q, x, units[HE_BFV_LEVELS];
  mpz_inits(q, x, NULL);
  product_of_rows(x, HE_BFV_LEVELS, level, HE_BFV_LEVELS - level);
  const double scale = mpz_get_d(x) / MODULUS;
  product_of_rows(q, level, 0, level);
  for (size_t i = 0; i < level; i++) {
    for (size_t j = 0; j < SLOTS; j++)
      secret.at[j] = he_bfv_secret_at(rig_secret(r), j);
    ring.kernel->forward(secret.at, secret.at, &ring.primes[i]);
    ring.kernel->forward(products[i].at, slice[level + i], &ring.primes[i]);
    he_bfv_multiply_rows(&ring, products[i].at, products[i].at, secret.at, i);
    mpz_init(units[i]);
    mpz_set_si(x, he_bfv_prime(i));
    mpz_divexact(units[i], q, x);
    mpz_invert(x, units[i], x);
    mpz_mul(units[i], units[i], x);
    mpz_mul_ui(units[i], units[i], MODULUS);
  }
  for (size_t j = 0; j < SLOTS; j++) {
    mpz_tdiv_q_2exp(x, q, 1);
    for (size_t i = 0; i < level; i++)
      mpz_addmul_ui(x, units[i],
                    (unsigned long)(slice[i][j] + products[i].at[j] + 2 * ring.primes[i].q));
    mpz_mod(x, x, q);
    mpz_mul_2exp(x, x, 1);
    mpz_sub(x, x, q);
    mpz_add_ui(x, x, 1);
    noise[j] = mpz_get_d(x) / 2;
  }
  for (size_t i = 0; i < level; i++)
    mpz_clear(units[i]);
  mpz_clears(q, x, NULL);
  return largest_at_roots(noise) * scale;
}

/* One thread's order is fixed, so a second schedule tells which step each call is. */
static struct {
  const rig *r;
  const he_slice_server *real;
  he_slice_schedule schedule;
  noise_report report;
} watch;

static void release_nothing(void *context, const he_slice_progress *value) {
  (void)context, (void)value;
}

static he_status run_and_measure(const void *key, void *scratch, const he_slice_call *calls,
                                 size_t count) {
  uint32_t steps[HE_SLICE_MAX_BATCH];
  require(he_slice_schedule_take(&watch.schedule, steps) == count, "the orders differ");
  HE_TRY(watch.real->run(key, scratch, calls, count));
  for (size_t c = 0; c < count; c++) {
    const he_slice_step *step = &watch.schedule.plan->steps[steps[c]];
    require(step->form.gate == calls[c].form.gate, "the orders differ");
    he_slice_schedule_finish(&watch.schedule, steps[c], release_nothing, NULL);
    if (watch.real->rows(&step->form) != 2U * step->form.to)
      continue;
    const double room = log2(step->noise / true_noise(watch.r, calls[c].out, step->form.to));
    require(room > 0, "step %u, a gate %d, is %.2f bits over its bound", steps[c], step->form.gate,
            -room);
    watch.report = (noise_report){watch.report.slices + 1, fmin(watch.report.least_room, room),
                                  room, HE_MAX(watch.report.top_level, step->form.level)};
  }
  return HE_OK;
}

noise_report trial_check_noise(trial *t, rig *r) {
  watch.r = r;
  watch.real = r->params.slice_server;
  watch.report = (noise_report){.least_room = INFINITY};
  he_slice_plan plan;
  require_ok(r, he_slice_plan_make(&plan, &t->circuit, t->inputs, &r->params, &r->work.error));
  require_ok(r, he_slice_schedule_init(&watch.schedule, &plan, watch.real, 1, &r->work.error));
  he_slice_server measuring = *watch.real;
  measuring.run = run_and_measure;
  r->params.slice_server = &measuring;
  r->work.threads = 1;
  trial_check(t, r);
  r->params.slice_server = watch.real;
  he_free(watch.schedule.steps);
  he_slice_plan_clear(&plan);
  return watch.report;
}

uint32_t trial_chain(trial *t, unsigned depth, bool squares) {
  uint32_t last = 0;
  for (uint32_t i = 1; i <= depth; i++)
    last = squares ? trial_and(t, last, last) : trial_xor(t, last, i);
  return last;
}
