#include "base/memory.h"
#include "lattice/model.h"
#include "lattice/rig.h"

typedef struct {
  he_noise words[HE_NOISE_MAX_WORDS];
} state;

static he_params params;
static uint32_t last_source;

static void set_up(void) {
  params = params_with_dimension(HE_LATTICE_MAX_SMALL);
}

static int plan(he_gate gate, state out[2], const state *a, const state *b, const state *c) {
  const he_noise_query query = {.gate = gate,
                                .in = {a->words, b ? b->words : NULL, c ? c->words : NULL},
                                /* Distinct, and in no order. */
                                .source = ++last_source * 2654435761U};
  return params.server->noise_of_gate(&params, (he_noise *[]){out[0].words, out[1].words}, &query);
}

static state after(he_gate gate, state a, state b) {
  state out[2];
  require(plan(gate, out, &a, &b, NULL) == HE_GATE_FITS, "gate %d does not fit", gate);
  return out[0];
}

static state input(he_bound bound) {
  state s;
  params.server->noise_of_bound(&params, s.words, bound);
  return s;
}

static state bootstrapped(void) {
  return after(HE_GATE_DENOISE, input(0), input(0));
}

static state merged(int count) {
  state sum = input(0);
  for (int i = 0; i < count; i++)
    sum = after(HE_GATE_MERGE, sum, bootstrapped());
  return sum;
}

static he_bound bound_of(state s) {
  return params.server->bound_of_noise(&params, s.words);
}

static double deviation_of(state s) {
  return (double)(bound_of(s) & ~HE_LATTICE_DIRTY);
}

#define assert_units(s, units) \
  ck_assert_double_eq_tol(pow(deviation_of(s) / HE_LATTICE_BOOTSTRAP_DEVIATION, 2), units, 1e-3)

START_TEST(the_budgets_fail_less_than_once_in_2_to_the_128) {
  const double switches = key_switch_variance(&params) + modulus_switch_variance(&params);
  const double unit = pow(ldexp(HE_LATTICE_BOOTSTRAP_DEVIATION, -32), 2);
  const double adder = with_shared_steps(budget_units(HE_LATTICE_ADDER_BUDGET)) * unit;
  const double wire = with_shared_steps(budget_units(HE_LATTICE_WIRE_BUDGET)) * unit;
  ck_assert_double_ge(unit, bootstrap_variance(&params));
  ck_assert_double_lt(failure_bits(0.125, adder + switches), -128);
  ck_assert_double_lt(failure_bits(0.25, 4 * wire + switches), -128);
  ck_assert_double_lt(failure_bits(0.125, wire), -128);
  ck_assert_double_eq_tol(failure_bits(HE_LATTICE_TAIL, 1), -128.05, 0.05);
  ck_assert_double_lt(params.threshold_bits, params.limit_bits);
  ck_assert_double_lt(params.limit_bits, 29);
}
END_TEST

START_TEST(sources_add_as_they_are_correlated) {
  const state a = bootstrapped(), b = bootstrapped(), stored = input(bound_of(a));
  assert_units(after(HE_GATE_XOR, a, b), 2);
  assert_units(after(HE_GATE_XOR, a, a), 4);
  assert_units(after(HE_GATE_MERGE, a, after(HE_GATE_NOT, a, a)), 0);
  assert_units(after(HE_GATE_XOR, stored, b), 2);
  assert_units(after(HE_GATE_XOR, stored, input(bound_of(b))), 4);
  assert_units(after(HE_GATE_MERGE, stored, after(HE_GATE_NOT, stored, stored)), 4);
  assert_units(after(HE_GATE_AND, a, b), 1);

  state out[2];
  ck_assert_int_eq(plan(HE_GATE_FULL_ADDER, out, &a, &b, &a), HE_GATE_FITS);
  assert_units(out[0], 4 + 1 + 4);
  assert_units(out[1], 1);
  assert_units(after(HE_GATE_MERGE, out[0], out[1]), 4 + 1 + 1);
}
END_TEST

START_TEST(only_a_denoise_cleans_what_an_xor_made_dirty) {
  const state clean = bootstrapped(), dirty = after(HE_GATE_XOR, input(0), input(0));
  const state still[] = {dirty, after(HE_GATE_NOT, dirty, dirty),
                         after(HE_GATE_MERGE, clean, dirty), input(bound_of(dirty))};
  state out[2];
  for (size_t i = 0; i < HE_COUNT_OF(still); i++) {
    ck_assert_int_eq(plan(HE_GATE_AND, out, &still[i], &clean, NULL), 0);
    ck_assert_int_eq(plan(HE_GATE_HALF_ADDER, out, &clean, &still[i], NULL), 1);
    ck_assert_int_eq(plan(HE_GATE_FULL_ADDER, out, &clean, &clean, &still[i]), 2);
    ck_assert_int_eq(plan(HE_GATE_FLIPPED_ADDER, out, &clean, &still[i], &clean), 1);
    ck_assert_int_eq(plan(HE_GATE_FLIPPED_ADDER, out, &clean, &clean, &still[i]), HE_GATE_FITS);
    ck_assert_uint_eq(bound_of(after(HE_GATE_DENOISE, still[i], clean)), bound_of(clean));
  }
  assert_units(after(HE_GATE_AND, after(HE_GATE_MERGE, clean, clean), clean), 1);
}
END_TEST

START_TEST(budgets_hold_from_both_sides) {
  const state one = bootstrapped(), other = bootstrapped();
  const state fits_adder = merged(227), past_adder = merged(229);
  const state fits_wire = merged(298), full = merged(299), also_full = merged(299);
  state out[2];
  ck_assert_int_eq(plan(HE_GATE_FULL_ADDER, out, &one, &fits_adder, &other), HE_GATE_FITS);
  ck_assert_int_eq(plan(HE_GATE_FULL_ADDER, out, &one, &past_adder, &other), 1);
  ck_assert_int_eq(plan(HE_GATE_XOR, out, &one, &fits_wire, NULL), HE_GATE_FITS);
  ck_assert(params.server->bound_is_valid(&params, bound_of(out[0])));
  const state two = after(HE_GATE_XOR, one, other);
  ck_assert_int_eq(plan(HE_GATE_XOR, out, &two, &full, NULL), 1);
  ck_assert_int_eq(plan(HE_GATE_FULL_ADDER, out, &fits_wire, &full, &also_full), 1);
}
END_TEST

START_TEST(bounds_out_of_range_are_refused) {
  for (he_bound dirty = 0; dirty <= HE_LATTICE_DIRTY; dirty += HE_LATTICE_DIRTY) {
    const he_bound most = HE_LATTICE_WIRE_BUDGET | dirty;
    ck_assert(params.server->bound_is_valid(&params, most));
    ck_assert(!params.server->bound_is_valid(&params, most + 1));
    ck_assert_uint_eq(bound_of(input(most)), most);
    ck_assert_double_eq(params.server->bound_bits(&params, most), params.limit_bits);
    ck_assert_double_eq(params.server->bound_bits(&params, dirty), 0);
  }
  for (unsigned bit = 26; bit < 64; bit++)
    ck_assert(params.server->bound_is_valid(&params, (he_bound)1 << bit) == (bit == 32));
}
END_TEST

enum { WIRES = 10 };

typedef struct {
  he_lattice_bit bit;
  state noise;
  unsigned value;
} wire;

/* Runs a gate as the model directs, and returns how many outputs it has. */
static unsigned run_planned(rig *r, he_gate gate, wire out[2], wire *const in[3]) {
  state noise[2];
  for (int first; (first = plan(gate, noise, &in[0]->noise, &in[1]->noise, &in[2]->noise)) >= 0;) {
    require(bound_of(in[first]->noise) != HE_LATTICE_BOOTSTRAP_DEVIATION, "it names a fresh input");
    (void)run_planned(r, HE_GATE_DENOISE, out, (wire *[]){in[first], in[first], in[first]});
    *in[first] = out[0];
  }
  const he_gate_call call = {.gate = gate,
                             .in = {&in[0]->bit, &in[1]->bit, &in[2]->bit},
                             .out = {&out[0].bit, &out[1].bit},
                             .salt = random_word()};
  rig_run(r, &call, 1);
  unsigned total = gate == HE_GATE_NOT;
  for (unsigned i = 0; i < 3; i++)
    total += i < he_gate_inputs(gate) ? in[i]->value : 0;
  total += gate == HE_GATE_FLIPPED_ADDER ? in[2]->value : 0;
  for (unsigned i = 0; i < he_gate_outputs(gate); i++) {
    out[i].noise = noise[i];
    out[i].value = i == 1 || gate == HE_GATE_AND ? total / 2 % 2 : total % 2;
  }
  return he_gate_outputs(gate);
}

/* A random circuit with much sharing. A bootstrap's variance is proportional to n, so with a short
 * key the true noise is held against the model scaled down to match. */
START_TEST(true_noise_follows_the_model) {
  static const he_gate gates[] = {HE_GATE_NOT,        HE_GATE_XOR,          HE_GATE_XOR,
                                  HE_GATE_XOR,        HE_GATE_AND,          HE_GATE_HALF_ADDER,
                                  HE_GATE_FULL_ADDER, HE_GATE_FLIPPED_ADDER};
  static wire wires[WIRES], out[2];
  rig *r = rig_new(params_with_dimension(32), false);
  const double scale = sqrt(32.0 / HE_LATTICE_MAX_SMALL);
  moments normalised = {0};
  for (int step = 0; step < repeats(3000); step++) {
    if (step < WIRES || step % 16 == 0) {
      wire *fresh = &wires[step < WIRES ? (size_t)step : random_below(WIRES)];
      fresh->value = random_word() & 1;
      fresh->noise = input(he_params_secret_bound(&params));
      rig_encrypt(r, &fresh->bit, fresh->value);
      continue;
    }
    wire *in[3];
    for (size_t i = 0; i < 3; i++)
      in[i] = &wires[random_below(WIRES)];
    const unsigned outputs = run_planned(r, gates[random_below(HE_COUNT_OF(gates))], out, in);
    for (unsigned i = 0; i < outputs; i++) {
      const he_bound bound = bound_of(out[i].noise);
      const double noise = rig_noise(r, &out[i].bit), deviation = deviation_of(out[i].noise);
      const unsigned quarters = rig_quarters(r, &out[i].bit);
      require((bound & HE_LATTICE_DIRTY ? quarters % 2 : quarters) == out[i].value, "a wrong bit");
      require(params.server->bound_is_valid(&params, bound), "a bound out of range");
      require(fabs(noise) <= 7 * deviation, "noise %g, for a deviation of %g", noise, deviation);
      if (deviation >= HE_LATTICE_BOOTSTRAP_DEVIATION)
        moments_add(&normalised, noise / (scale * deviation));
      wires[random_below(WIRES)] = out[i];
    }
  }
  ck_assert_double_eq_tol(moments_variance(&normalised), 0.95, 0.25);
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_test(tests, the_budgets_fail_less_than_once_in_2_to_the_128);
  tcase_add_test(tests, sources_add_as_they_are_correlated);
  tcase_add_test(tests, only_a_denoise_cleans_what_an_xor_made_dirty);
  tcase_add_test(tests, budgets_hold_from_both_sides);
  tcase_add_test(tests, bounds_out_of_range_are_refused);
  tcase_add_test(tests, true_noise_follows_the_model);
}
