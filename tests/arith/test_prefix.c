/* Prefix networks give what ripples give, and are chosen where threads can use them. */
#include "arith/operations.h"
#include "base/memory.h"
#include "eval/fastest.h"
#include "eval/prefix.h"
#include "eval/simulation.h"

typedef struct {
  he_type x, y, out;
  he_circuit *ripple;
  operation op;
} sample;

static sample sample_new(const he_params *params, operation op, const char *x, const char *y,
                         const char *out) {
  sample s = {type_named(x), type_named(y), type_named(out), .op = op};
  s.ripple = operation_circuit(params, op, &s.out, &s.x, &s.y);
  return s;
}

static void sample_free(sample *s) {
  he_circuit_free(s->ripple);
  he_type_clear(&s->x);
  he_type_clear(&s->y);
  he_type_clear(&s->out);
}

static void check_values(const sample *s, const he_circuit *network, const mpz_t x, const mpz_t y) {
  uint8_t inputs[256];
  mpz_t right;
  mpz_init(right);
  compute_operation(right, s->op, x, y, he_type_bits(&s->x));
  put_bits(put_bits(inputs, x, &s->x), y, &s->y);
  require(circuit_gives(network, inputs, right), "operation %d of %ld and %ld", s->op,
          mpz_get_si(x), mpz_get_si(y));
  mpz_clear(right);
}

static void check_every_value(operation op, const char *x_type, const char *y_type) {
  const he_params params = engine_params(1);
  sample s = sample_new(&params, op, x_type, y_type, "i18");
  mpz_t x, y;
  mpz_inits(x, y, NULL);
  for (uint32_t head = 0, longest = 0; head < 3; head++) {
    he_circuit *network = he_prefix_circuit(&longest, s.ripple, head);
    for (mpz_set(x, s.x.low); mpz_cmp(x, s.x.high) <= 0; mpz_add_ui(x, x, 1))
      for (mpz_set(y, s.y.low); mpz_cmp(y, s.y.high) <= 0; mpz_add_ui(y, y, 1))
        check_values(&s, network, x, y);
    he_circuit_free(network);
  }
  mpz_clears(x, y, NULL);
  sample_free(&s);
}

START_TEST(every_operation_on_every_small_value) {
  const operation op = (operation)_i;
  static const char *const types[] = {"u1", "i2", "u3", "i4", "u5", "-9..2", "7..7"};
  for (size_t x = 0; op < SHIFT_LEFT && x < HE_COUNT_OF(types); x++)
    for (size_t y = 0; y < HE_COUNT_OF(types); y++)
      check_every_value(op, types[x], types[y]);
  if (op >= SHIFT_LEFT)
    check_every_value(op, "i9", op < SQUARE ? "u3" : "0..0");
}
END_TEST

START_TEST(every_pair_of_bytes) {
  static const operation operations[] = {ADD, SUBTRACT, LESS};
  check_every_value(operations[_i], "i8", "i8");
}
END_TEST

START_TEST(wide_values) {
  static const operation operations[] = {ADD,      SUBTRACT,  LESS, MIN, MULTIPLY,
                                         QUOTIENT, REMAINDER, ABS,  SQRT};
  const he_params params = engine_params(1);
  sample s = sample_new(&params, operations[_i], "i64", "i47", "i70");
  mpz_t x, y;
  mpz_inits(x, y, NULL);
  for (uint32_t head = 0, longest = 0; head < 40; head += 13) {
    he_circuit *network = he_prefix_circuit(&longest, s.ripple, head);
    for (int i = 0; i < repeats(40); i++) {
      random_value(x, &s.x);
      random_value(y, &s.y);
      check_values(&s, network, x, y);
    }
    he_circuit_free(network);
  }
  mpz_clears(x, y, NULL);
  sample_free(&s);
}
END_TEST

typedef struct {
  unsigned depth;
  double gain; /* over the ripple, on the same threads */
} choice;

static choice choose(int engine, operation op, const char *out, unsigned threads) {
  const he_params params = engine_params(engine);
  sample s = sample_new(&params, op, "i64", "i64", out);
  he_plan plans[2];
  double seconds[2];
  he_error error;
  for (size_t i = 0; i < 2; i++)
    require(he_plan_make_fastest(&plans[i], s.ripple, &params, NULL, (he_threshold){0},
                                 i ? threads : 1, &error) == HE_OK &&
                he_plan_simulate(&seconds[i], &plans[i], &params, threads, &error) == HE_OK,
            "%s", error.message);
  const choice made = {plans[1].depth, seconds[0] / seconds[1]};
  he_plan_clear(&plans[0]);
  he_plan_clear(&plans[1]);
  sample_free(&s);
  return made;
}

START_TEST(sixteen_threads_are_three_times_as_fast_in_simulation) {
  const choice less = choose(1, LESS, "u1", 16), sum = choose(1, ADD, "i65", 16);
  ck_assert_uint_le(less.depth, 12);
  ck_assert_uint_le(sum.depth, 20);
  ck_assert_double_ge(less.gain, 3);
  ck_assert_double_ge(sum.gain, 3);
  /* No schedule beats one bootstrap for each level. */
  ck_assert_double_le(less.gain, 64.0 / less.depth + 0.01);
}
END_TEST

START_TEST(one_thread_and_the_integer_engine_keep_the_ripple) {
  ck_assert_uint_eq(choose(1, LESS, "u1", 1).depth, 64);
  ck_assert_double_eq(choose(0, LESS, "u1", 16).gain, 1);
  for (unsigned threads = 2; threads <= 1024; threads *= 3)
    ck_assert_double_ge(choose(1, ADD, "i65", threads).gain, 1);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_operation_on_every_small_value, 0, OPERATIONS);
  tcase_add_loop_test(tests, every_pair_of_bytes, 0, 3);
  tcase_add_loop_test(tests, wide_values, 0, 9);
  tcase_add_test(tests, sixteen_threads_are_three_times_as_fast_in_simulation);
  tcase_add_test(tests, one_thread_and_the_integer_engine_keep_the_ripple);
}
