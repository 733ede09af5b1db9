/* A wire's noise is an inherited part, from the circuit's inputs, plus a whole multiple of the
 * noise of each bootstrap that it depends on. Bootstraps are independent of all else, so their
 * variances add. Inputs may be correlated in any way, so their standard deviations add. */
#include "engine/lattice/noise.h"

#include <math.h>
#include <string.h>

/* The words of a state. The terms are sorted by source, and no coefficient is 0. */
enum {
  WORDS,
  INHERITED, /* a bound */
  SQUARES,   /* the sum of the squared coefficients */
  TERMS      /* each is a source in the high half, and its signed coefficient in the low */
};

/* A wire within its budget has at most 300 terms, and an adder's inputs are three wires. */
enum { MOST_TERMS = 300, SUM_WORDS = TERMS + 3 * MOST_TERMS };
_Static_assert(TERMS + MOST_TERMS <= HE_NOISE_MAX_WORDS, "a wire's state must fit");

static uint64_t square(uint64_t x) {
  return x * x;
}

static uint64_t deviation_of(he_bound bound) {
  return bound & ~HE_LATTICE_DIRTY;
}

static he_noise term_of(uint32_t source, int32_t coefficient) {
  return (he_noise)source << 32 | (uint32_t)coefficient;
}

static uint32_t source_of(he_noise term) {
  return (uint32_t)(term >> 32);
}

static int32_t coefficient_of(he_noise term) {
  return (int32_t)(uint32_t)term;
}

static bool is_dirty(const he_noise *noise) {
  return (noise[INHERITED] & HE_LATTICE_DIRTY) != 0;
}

/* In steps of 2^-64. Under 2^55 for the sum of four wires. */
static uint64_t variance_of(const he_noise *noise) {
  return square(deviation_of(noise[INHERITED])) +
         noise[SQUARES] * square(HE_LATTICE_BOOTSTRAP_DEVIATION);
}

bool he_lattice_bound_is_valid(const he_params *params, he_bound bound) {
  (void)params;
  return deviation_of(bound) <= HE_LATTICE_WIRE_BUDGET;
}

double he_lattice_bound_bits(const he_params *params, he_bound bound) {
  (void)params;
  return deviation_of(bound) ? log2(HE_LATTICE_TAIL * (double)deviation_of(bound)) : 0;
}

void he_lattice_noise_of_bound(const he_params *params, he_noise *out, he_bound bound) {
  (void)params;
  out[WORDS] = TERMS;
  out[INHERITED] = bound;
  out[SQUARES] = 0;
}

he_bound he_lattice_bound_of_noise(const he_params *params, const he_noise *noise) {
  (void)params;
  const uint64_t variance = variance_of(noise);
  uint64_t deviation = (uint64_t)sqrt((double)variance);
  while (square(deviation) < variance)
    deviation++;
  return deviation | (noise[INHERITED] & HE_LATTICE_DIRTY);
}

static void set_bootstrapped(he_noise *out, uint32_t source, int32_t coefficient) {
  out[WORDS] = TERMS + 1;
  out[INHERITED] = 0;
  out[SQUARES] = (uint64_t)((int64_t)coefficient * coefficient);
  out[TERMS] = term_of(source, coefficient);
}

static void negate(he_noise *out, const he_noise *in) {
  memcpy(out, in, TERMS * sizeof *out);
  for (size_t i = TERMS; i < in[WORDS]; i++)
    out[i] = term_of(source_of(in[i]), -coefficient_of(in[i]));
}

/* `out` has room for the terms of both, and is neither. */
static void add(he_noise *out, const he_noise *a, const he_noise *b) {
  const he_noise *x = a + TERMS, *const x_end = a + a[WORDS];
  const he_noise *y = b + TERMS, *const y_end = b + b[WORDS];
  he_noise *next = out + TERMS;
  int64_t shared = 0;
  while (x < x_end && y < y_end) {
    const uint32_t source = source_of(*x);
    if (source != source_of(*y)) {
      *next++ = source < source_of(*y) ? *x++ : *y++;
      continue;
    }
    const int32_t p = coefficient_of(*x++), q = coefficient_of(*y++);
    shared += (int64_t)p * q;
    if (p + q != 0)
      *next++ = term_of(source, p + q);
  }
  const he_noise *rest = x < x_end ? x : y;
  const size_t left = (size_t)((x_end - x) + (y_end - y));
  memcpy(next, rest, left * sizeof *next);
  out[WORDS] = (size_t)(next - out) + left;
  out[INHERITED] = (deviation_of(a[INHERITED]) + deviation_of(b[INHERITED])) |
                   ((a[INHERITED] | b[INHERITED]) & HE_LATTICE_DIRTY);
  out[SQUARES] = a[SQUARES] + b[SQUARES] + (uint64_t)(2 * shared);
}

/* Where a budget is passed, this one has at least a sixteenth of it, so it is not fresh. */
static int noisiest_input(const he_noise_query *query) {
  int noisiest = 0;
  for (int i = 1; i < (int)he_gate_inputs(query->gate); i++)
    if (variance_of(query->in[i]) > variance_of(query->in[noisiest]))
      noisiest = i;
  return noisiest;
}

static int plan_addition(he_noise *out, const he_noise_query *query) {
  he_noise sum[SUM_WORDS];
  add(sum, query->in[0], query->in[1]);
  if (variance_of(sum) > square(HE_LATTICE_WIRE_BUDGET))
    return noisiest_input(query);
  memcpy(out, sum, sum[WORDS] * sizeof *out);
  if (query->gate == HE_GATE_XOR)
    out[INHERITED] |= HE_LATTICE_DIRTY;
  return HE_GATE_FITS;
}

/* The carry is a bootstrap of the inputs' total, and the sum is that total less twice the carry. */
static int plan_adder(he_noise *const out[2], const he_noise_query *query) {
  const int inputs = (int)he_gate_inputs(query->gate);
  const bool flips = query->gate == HE_GATE_FLIPPED_ADDER;
  for (int i = 0; i < inputs - flips; i++)
    if (is_dirty(query->in[i]))
      return i;
  he_noise of_two[SUM_WORDS], of_three[SUM_WORDS], doubled[SUM_WORDS];
  add(of_two, query->in[0], query->in[1]);
  if (flips) {
    add(doubled, query->in[2], query->in[2]);
    doubled[INHERITED] = deviation_of(doubled[INHERITED]);
  }
  if (inputs == 3)
    add(of_three, of_two, flips ? doubled : query->in[2]);
  const he_noise *total = inputs == 3 ? of_three : of_two;
  if (variance_of(total) > square(HE_LATTICE_ADDER_BUDGET))
    return noisiest_input(query);

  if (query->gate != HE_GATE_AND) {
    he_noise twice_the_carry[TERMS + 1];
    set_bootstrapped(twice_the_carry, query->source, -2);
    add(out[0], total, twice_the_carry);
  }
  set_bootstrapped(out[he_gate_outputs(query->gate) - 1], query->source, 1);
  return HE_GATE_FITS;
}

int he_lattice_noise_of_gate(const he_params *params, he_noise *const out[2],
                             const he_noise_query *query) {
  switch (query->gate) {
  case HE_GATE_XOR:
  case HE_GATE_MERGE:
    return plan_addition(out[0], query);
  case HE_GATE_AND:
  case HE_GATE_HALF_ADDER:
  case HE_GATE_FULL_ADDER:
  case HE_GATE_FLIPPED_ADDER:
    return plan_adder(out, query);
  case HE_GATE_NOT:
    negate(out[0], query->in[0]);
    break;
  case HE_GATE_DENOISE:
  case HE_GATE_ROTATE:
  case HE_GATE_READ_OUT:
    set_bootstrapped(out[0], query->source, 1);
    break;
  default:
    he_lattice_noise_of_bound(params, out[0], 0);
  }
  return HE_GATE_FITS;
}
