/* Sums of single values, which tallies serve. */
#include "support/party.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/params.h"

enum { MOST_INPUTS = 300 };

typedef struct {
  char text[32 * MOST_INPUTS];
  he_int *inputs[MOST_INPUTS];
  const char *types[MOST_INPUTS];
  size_t count;
  int64_t total;
} weighted_sum;

static void add_input(weighted_sum *sum, party *p, const he_key *key, const char *type,
                      int64_t value, int64_t weight) {
  const size_t used = strlen(sum->text);
  (void)snprintf(sum->text + used, sizeof sum->text - used, "%s%ld*x%zu", used ? " + " : "", weight,
                 sum->count);
  sum->types[sum->count] = type;
  sum->inputs[sum->count] = he_int_new();
  require_ok(p->ev, he_encrypt(p->ev, sum->inputs[sum->count++], key, type, value));
  sum->total += weight * value;
}

static he_program *compile(party *p, const weighted_sum *sum, const he_params *params) {
  he_program *program = party_parse(p, sum->text);
  for (size_t i = 0; i < sum->count; i++)
    require_ok(p->ev, he_program_declare(p->ev, program, he_program_input_name(program, i),
                                         sum->types[i], NULL));
  require_ok(p->ev, he_program_compile(p->ev, program, params));
  return program;
}

static double cost_of(party *p, const he_program *program, const he_int *const *inputs,
                      size_t count) {
  he_cost *cost = NULL;
  require_ok(p->ev, he_program_cost(p->ev, &cost, program, inputs, count));
  const double denoises = he_cost_figure(cost, 0, HE_DENOISES);
  he_cost_free(cost);
  return denoises;
}

/* Checks the value and the dry run, and gives the denoises. */
static double run(party *p, const weighted_sum *sum) {
  const he_int *const *inputs = (const he_int *const *)sum->inputs;
  he_program *program = compile(p, sum, p->params);
  he_evaluator_reset(p->ev);
  require_ok(p->ev, he_program_run(p->ev, p->ints, 1, program, inputs, sum->count));
  ck_assert_msg(party_decrypt(p, p->ints[0]) == sum->total, "%.900s", sum->text);
  const double denoises = he_evaluator_figure(p->ev, HE_DENOISES);
  ck_assert_double_eq(cost_of(p, program, inputs, sum->count), denoises);
  he_program_free(program);
  return denoises;
}

static double cost_by_adders(party *p, const weighted_sum *sum) {
  he_params plain = *p->params;
  plain.encrypted_by[HE_SECRET_KEY] = HE_PACKED_SECRET;
  he_program *program = compile(p, sum, &plain);
  const double denoises = cost_of(p, program, NULL, 0);
  he_program_free(program);
  return denoises;
}

static void clear(weighted_sum *sum) {
  while (sum->count > 0)
    he_int_free(sum->inputs[--sum->count]);
  *sum = (weighted_sum){0};
}

START_TEST(twenty_weighted_bytes_take_at_most_200_denoises) {
  party p = party_new(ON_LATTICE);
  weighted_sum sum = {0};
  for (int i = 0; i < 20; i++)
    add_input(&sum, &p, _i ? p.public : p.secret, "u8", (int64_t)random_below(256),
              32768 + (int64_t)random_below(32768));
  const double denoises = run(&p, &sum);
  ck_assert_double_le(denoises, 200);
  ck_assert_double_gt(cost_by_adders(&p, &sum), 600);
  he_program *program = compile(&p, &sum, p.params);
  ck_assert(_i || cost_of(&p, program, NULL, 0) == denoises);
  he_program_free(program);
  clear(&sum);
  party_free(&p);
}
END_TEST

START_TEST(random_sums_are_right_and_never_cost_more_than_adders) {
  static const struct {
    const char *type;
    int64_t low, high;
  } types[] = {{"u1", 0, 1},  {"i1", -1, 0},      {"i4", -8, 7},
               {"u6", 0, 63}, {"-9..20", -9, 20}, {"40..47", 40, 47}};
  party p = party_new(ON_LATTICE);
  weighted_sum sum = {0};
  for (int round = 0; round < repeats(40); round++) {
    const int64_t reach = INT64_C(1) << random_below(20);
    const uint64_t keys = random_below(3), values = random_below(3);
    for (uint64_t left = 1 + random_below(1 << random_below(6)); left > 0; left--) {
      const size_t t = random_below(HE_COUNT_OF(types));
      const int64_t weight = (int64_t)random_below(2 * (uint64_t)reach + 1) - reach;
      const int64_t any =
          types[t].low + (int64_t)random_below((uint64_t)(types[t].high - types[t].low + 1));
      const int64_t end = (weight < 0) == values ? types[t].low : types[t].high;
      add_input(&sum, &p, (keys == 2 ? random_below(2) : keys) ? p.public : p.secret, types[t].type,
                values == 2 ? any : end, weight);
    }
    ck_assert_msg(run(&p, &sum) <= cost_by_adders(&p, &sum), "%.900s", sum.text);
    clear(&sum);
  }
  party_free(&p);
}
END_TEST

/* In one tally, their noise would be 17 times what the model has for different bits. */
START_TEST(copies_of_one_value_do_not_share_a_tally) {
  party p = party_new(ON_LATTICE);
  weighted_sum sum = {0};
  for (int i = 0; i < MOST_INPUTS; i++)
    add_input(&sum, &p, p.secret, "u1", 1, 1);
  ck_assert_double_le(run(&p, &sum), 9);
  for (int i = 1; i < MOST_INPUTS; i++) {
    if (_i) {
      he_int_free(sum.inputs[i]);
      sum.inputs[i] = sum.inputs[0];
    } else {
      require_ok(p.ev, he_copy(p.ev, sum.inputs[i], sum.inputs[0]));
    }
  }
  ck_assert_double_ge(run(&p, &sum), MOST_INPUTS - 9);
  sum.count = _i ? 1 : sum.count;
  clear(&sum);
  party_free(&p);
}
END_TEST

START_TEST(other_sums_of_fresh_bits_gain_too) {
  party p = party_new(ON_LATTICE);
  require_ok(p.ev, he_popcount(p.ev, p.ints[1], party_encrypt(&p, 0, "i64", -2)));
  ck_assert_int_eq(party_decrypt(&p, p.ints[1]), 63);
  ck_assert_double_eq(he_evaluator_figure(p.ev, HE_DENOISES), 7);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, twenty_weighted_bytes_take_at_most_200_denoises, 0, 2);
  tcase_add_test(tests, random_sums_are_right_and_never_cost_more_than_adders);
  tcase_add_loop_test(tests, copies_of_one_value_do_not_share_a_tally, 0, 2);
  tcase_add_test(tests, other_sums_of_fresh_bits_gain_too);
}
