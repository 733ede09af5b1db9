/* Seeded cases at the widths where other methods take over, against GMP. */
#include <stdlib.h>

#include "arith/operations.h"
#include "arith/tree.h"
#include "base/memory.h"

/* A full width, a range within one, or a single number. */
static he_type random_type(size_t most_bits, bool may_be_signed) {
  he_type type;
  he_type_init(&type);
  he_type_set_bits(&type, 1 + random_below(most_bits), may_be_signed && random_below(2));
  const uint64_t shape = random_below(5);
  if (shape > 1)
    return type;
  mpz_t a, b;
  mpz_inits(a, b, NULL);
  random_value(a, &type);
  random_value(b, &type);
  if (mpz_cmp(a, b) > 0)
    mpz_swap(a, b);
  he_type_set_range(&type, a, shape ? a : b);
  mpz_clears(a, b, NULL);
  return type;
}

static void check_values(const he_params *params, operation op, const he_type *out,
                         const he_type *x_type, const he_type *y_type, int values) {
  he_circuit *circuit = operation_circuit(params, op, out, x_type, y_type);
  static uint8_t inputs[2 * HE_MAX_BITS];
  mpz_t x, y, expected;
  mpz_inits(x, y, expected, NULL);
  for (int i = 0; i < values; i++) {
    random_value(x, x_type);
    random_value(y, y_type);
    put_bits(put_bits(inputs, x, x_type), y, y_type);
    compute_operation(expected, op, x, y, he_type_bits(x_type));
    require(circuit_gives(circuit, inputs, expected), "operation %d of %s in %s and %s in %s", op,
            mpz_get_str(NULL, 10, x), he_type_text(x_type), mpz_get_str(NULL, 10, y),
            he_type_text(y_type));
  }
  mpz_clears(x, y, expected, NULL);
  he_circuit_free(circuit);
}

START_TEST(random_types) {
  const he_params params = engine_params(_i % ENGINES);
  const operation op = (operation)(_i / ENGINES);
  const bool takes_count = op >= SHIFT_LEFT;
  for (int i = 0; i < repeats(40); i++) {
    he_type x = random_type(110, true), out;
    he_type y = random_type(takes_count && i % 4 ? 8 : 110, !takes_count);
    const size_t enough = 2 * HE_MAX(he_type_bits(&x), he_type_bits(&y)) + 1;
    he_type_init(&out);
    he_type_set_bits(&out, i % 2 ? enough : 1 + random_below(enough), random_below(2));
    check_values(&params, op, &out, &x, &y, 12);
    he_type_clear(&x);
    he_type_clear(&y);
    he_type_clear(&out);
  }
}

START_TEST(several_levels_of_halving) {
  static const operation operations[] = {MULTIPLY, SQUARE, QUOTIENT, REMAINDER, SQRT};
  const he_params params = engine_params(_i);
  he_type x = type_named("i256"), y = type_named("u231"), out = type_named("i512");
  for (size_t i = 0; i < HE_COUNT_OF(operations); i++)
    check_values(&params, operations[i], &out, &x, &y, 8);
  he_type_clear(&x);
  he_type_clear(&y);
  he_type_clear(&out);
}

/* Adds a word of the type, and its value for the simulation. */
static void add_input(he_builder *builder, he_word *word, mpz_t value, uint8_t *inputs,
                      const he_type *type) {
  random_value(value, type);
  put_bits(inputs + he_circuit_inputs(builder->circuit), value, type);
  he_word_init(word);
  he_word_input(builder, word, type);
}

/* Most terms have public weights, so that long sums share their digits. */
static void check_sum(const he_params *params, size_t count, size_t out_bits) {
  enum { WORD_BITS = 9, WEIGHT_BITS = 24 };
  he_builder builder = {.circuit = he_circuit_new(), .params = params};
  he_word *words = calloc(2 * count + 1, sizeof *words), *out = &words[2 * count];
  he_term *terms = calloc(count + 1, sizeof *terms);
  uint8_t *inputs = calloc(count + 1, WORD_BITS + WEIGHT_BITS);
  require(builder.circuit && words && terms && inputs, "out of memory");
  mpz_t x, y, expected;
  mpz_inits(x, y, expected, NULL);
  for (size_t i = 0; i < count; i++) {
    he_type x_type = random_type(WORD_BITS, true), y_type = random_type(WEIGHT_BITS, true);
    random_value(y, &y_type);
    if (random_below(16))
      he_type_set_range(&y_type, y, y);
    add_input(&builder, &words[2 * i], x, inputs, &x_type);
    add_input(&builder, &words[2 * i + 1], y, inputs, &y_type);
    const size_t first = random_below(2);
    terms[i] = (he_term){&words[2 * i + first], &words[2 * i + 1 - first], random_below(2)};
    (terms[i].subtract ? mpz_submul : mpz_addmul)(expected, x, y);
    he_type_clear(&x_type);
    he_type_clear(&y_type);
  }
  he_word_init(out);
  he_type_set_bits(&out->type, out_bits, true);
  he_arith_sum(&builder, out, terms, count);
  he_word_output(&builder, out, out_bits);
  require(circuit_gives(builder.circuit, inputs, expected), "%zu terms to %zu bits", count,
          out_bits);
  for (size_t i = 0; i <= 2 * count; i++)
    he_word_clear(&words[i]);
  mpz_clears(x, y, expected, NULL);
  free(words);
  free(terms);
  free(inputs);
  he_circuit_free(builder.circuit);
}

START_TEST(sums_of_many_terms) {
  const he_params params = engine_params(_i);
  for (size_t count = 0; count < 6000; count += 1 + count / 2) {
    check_sum(&params, count, 48);
    check_sum(&params, count, 1 + random_below(30));
  }
}

START_TEST(a_product_too_large_is_refused_before_it_is_built) {
  const he_params params = engine_params(_i % ENGINES);
  he_type type = type_named("i8192");
  he_circuit *circuit =
      operation_circuit(&params, _i < ENGINES ? MULTIPLY : QUOTIENT, &type, &type, &type);
  he_error error;
  ck_assert_int_eq(he_circuit_status(circuit, &error), HE_ERR_LIMIT);
  assert_contains(error.message, "too large");
  ck_assert_uint_eq(he_circuit_gates(circuit), 0);
  he_circuit_free(circuit);
  he_type_clear(&type);
}

/* Else one that fits would be refused. Karatsuba's takes less than a gate for each pair of bits. */
START_TEST(a_product_expects_no_more_gates_than_it_takes) {
  const he_params params = engine_params(_i);
  he_builder builder = {.circuit = he_circuit_new(), .params = &params};
  enum { BITS = 256, WIDTH = 2 * BITS };
  he_wire in[WIDTH], out[WIDTH];
  for (size_t i = 0; i < WIDTH; i++)
    in[i] = he_circuit_input(builder.circuit);
  he_tree tree = {.builder = &builder, .width = WIDTH};
  he_tree_add_product(&tree, (he_view){in, BITS, false}, (he_view){in + BITS, BITS, false}, false);
  const uint64_t expected = tree.expected_gates;
  he_tree_sum(&tree, out);
  ck_assert_uint_le(expected, he_circuit_gates(builder.circuit));
  ck_assert_uint_gt(expected, he_circuit_gates(builder.circuit) / 2);
  he_circuit_free(builder.circuit);
}

START_TEST(words_stay_safe_after_a_failure) {
  const he_params params = engine_params(_i % ENGINES);
  he_builder builder = {.circuit = he_circuit_new(), .params = &params};
  he_type type = type_named("i40"), seven = type_named("7..7");
  he_word x, y, out;
  he_word_init(&x);
  he_word_init(&y);
  he_word_init(&out);
  he_word_input(&builder, &x, &type);
  he_word_input(&builder, &y, &seven);
  he_circuit_fail(builder.circuit, HE_ERR_MEMORY);
  he_type_copy(&out.type, &type);
  build_operation(&builder, &out, (operation)(_i / ENGINES), &x, &y);
  ck_assert_uint_eq(he_word_bit(&out, 39), HE_ZERO);
  he_error error;
  ck_assert_int_eq(he_circuit_status(builder.circuit, &error), HE_ERR_MEMORY);
  he_word_clear(&x);
  he_word_clear(&y);
  he_word_clear(&out);
  he_type_clear(&type);
  he_type_clear(&seven);
  he_circuit_free(builder.circuit);
}

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, random_types, 0, OPERATIONS * ENGINES);
  tcase_add_loop_test(tests, several_levels_of_halving, 0, ENGINES);
  tcase_add_loop_test(tests, sums_of_many_terms, 0, ENGINES);
  tcase_add_loop_test(tests, a_product_too_large_is_refused_before_it_is_built, 0, 2 * ENGINES);
  tcase_add_loop_test(tests, a_product_expects_no_more_gates_than_it_takes, 0, ENGINES);
  tcase_add_loop_test(tests, words_stay_safe_after_a_failure, 0, OPERATIONS * ENGINES);
}
