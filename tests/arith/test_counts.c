/* The most denoises that each circuit may take, from fresh inputs. */
#include "arith/operations.h"
#include "base/memory.h"
#include "engine/registry.h"

static const struct {
  const char *preset;
  const char *x, *y, *out;
  operation op;
  unsigned most;
} LIMITS[] = {
    {"paper-1024", "i8", "i8", "i9", ADD, 0},
    {"paper-1024", "i8", "i8", "i9", SUBTRACT, 0},
    {"paper-1024", "i8", "i8", "u1", LESS, 0},
    {"paper-1024", "i8", "i8", "u1", EQUAL, 0},
    {"paper-1024", "i8", "i8", "i16", MULTIPLY, 2},
    {"paper-1024", "i8", "i8", "i9", QUOTIENT, 35},
    {"paper-1024", "i15", "i15", "i30", MULTIPLY, 8},
    {"paper-1024", "i15", "i15", "i16", QUOTIENT, 125},
    {"paper-1024", "i32", "7..7", "i30", QUOTIENT, 10},
    {"paper-1024", "u32", "u32", "u32", QUOTIENT, 540},
    {"paper-1024", "i16", "0..0", "u31", SQUARE, 3},
    {"toy", "i64", "i64", "i65", ADD, 1},
    {"secure-128", "i32", "i32", "i33", ADD, 32},
    {"secure-128", "i32", "i32", "i64", MULTIPLY, 1850},
    {"secure-128", "i32", "0..0", "u63", SQUARE, 1000},
    {"secure-128", "i32", "i32", "i33", QUOTIENT, 1350},
    {"secure-128", "i32", "u4", "i33", QUOTIENT, 440},
    {"secure-128", "i32", "7..7", "i30", QUOTIENT, 185},
    {"secure-128", "u32", "8..8", "u29", QUOTIENT, 0},
    {"secure-128", "u32", "8..8", "u3", REMAINDER, 0},
    {"secure-128", "u32", "255..255", "u40", MULTIPLY, 40},
    {"secure-128", "i32", "1..1", "i31", SHIFT_RIGHT, 0},
    {"secure-128", "u32", "5..5", "u32", ROTATE_LEFT, 0},
    {"secure-128", "u32", "u32", "u32", ADD, 31},
    {"secure-128", "u32", "u32", "u1", LESS, 32},
    {"secure-128", "u32", "u32", "u1", EQUAL, 47},
    {"secure-128", "u32", "u32", "u32", MIN, 96},
    {"secure-128", "u32", "u32", "u32", MULTIPLY, 993},
    {"secure-128", "u32", "u32", "u32", QUOTIENT, 1200},
    {"secure-128", "u32", "0..0", "u6", POPCOUNT, 31},
    {"secure-128", "u32", "0..0", "u6", LEADING_ZEROS, 31},
};

START_TEST(single_operations) {
  he_params params;
  he_error error;
  ck_assert_int_eq(he_params_of_preset(&params, LIMITS[_i].preset, 1, &error), HE_OK);
  he_type x = type_named(LIMITS[_i].x), y = type_named(LIMITS[_i].y);
  he_type out = type_named(LIMITS[_i].out);
  he_circuit *circuit = operation_circuit(&params, LIMITS[_i].op, &out, &x, &y);
  ck_assert_uint_le(count_denoises(circuit, &params), LIMITS[_i].most);
  he_circuit_free(circuit);
  he_type_clear(&x);
  he_type_clear(&y);
  he_type_clear(&out);
}

enum { MOST_TERMS = 256 };

typedef struct {
  he_params params;
  he_builder builder;
  he_word words[2 * MOST_TERMS + 2];
  size_t word_count;
} workshop;

static void open_workshop(workshop *shop) {
  shop->params = engine_params(1);
  shop->builder = (he_builder){.circuit = he_circuit_new(), .params = &shop->params};
  shop->word_count = 0;
}

/* With its type set, and no wires yet. */
static he_word *new_word(workshop *shop, const char *type_text) {
  he_word *word = &shop->words[shop->word_count++];
  he_error error;
  he_word_init(word);
  require(he_type_parse(&word->type, type_text, &error) == HE_OK, "%s", error.message);
  return word;
}

static he_word *new_input(workshop *shop, const char *type_text) {
  he_word *word = new_word(shop, type_text);
  he_word_input(&shop->builder, word, &word->type);
  return word;
}

static he_word *new_constant(workshop *shop, long value) {
  he_word *word = new_word(shop, "0..0");
  mpz_set_si(word->type.low, value);
  he_word_constant(&shop->builder, word, word->type.low);
  return word;
}

static he_word *new_sum(workshop *shop, const char *type_text, const he_term *terms, size_t count) {
  he_word *word = new_word(shop, type_text);
  he_arith_sum(&shop->builder, word, terms, count);
  return word;
}

/* Gives the circuit's denoises. */
static unsigned close_workshop(workshop *shop) {
  const unsigned denoises = count_denoises(shop->builder.circuit, &shop->params);
  for (size_t i = 0; i < shop->word_count; i++)
    he_word_clear(&shop->words[i]);
  he_circuit_free(shop->builder.circuit);
  return denoises;
}

START_TEST(a_square_against_a_multiple) {
  workshop shop;
  open_workshop(&shop);
  const he_word *qt = new_input(&shop, "u10"), *rr = new_input(&shop, "u11");
  const he_term terms[] = {{rr, new_constant(&shop, 250), false}, {qt, qt, true}};
  const he_word *difference = new_sum(&shop, "-1046529..511750", terms, HE_COUNT_OF(terms));
  he_circuit_output(shop.builder.circuit,
                    he_arith_less(&shop.builder, difference, new_constant(&shop, 0)));
  ck_assert_uint_le(close_workshop(&shop), 125);
}

START_TEST(dosages_with_public_weights) {
  workshop shop;
  open_workshop(&shop);
  he_term terms[128];
  for (size_t i = 0; i < HE_COUNT_OF(terms); i++) {
    const long weight = (long)random_below(1 << 18) - (1 << 17);
    terms[i] = (he_term){.x = new_input(&shop, "0..2")};
    terms[i].y = new_constant(&shop, weight);
  }
  he_word_output(&shop.builder, new_sum(&shop, "i26", terms, HE_COUNT_OF(terms)), 26);
  ck_assert_uint_le(close_workshop(&shop), 1250);
}

START_TEST(a_long_sum_takes_about_one_adder_for_each_bit) {
  workshop shop;
  open_workshop(&shop);
  he_term terms[MOST_TERMS];
  for (size_t i = 0; i < MOST_TERMS; i++)
    terms[i] = (he_term){.x = new_input(&shop, "u11")};
  const he_word *sum = new_sum(&shop, "u19", terms, MOST_TERMS);
  he_word_output(&shop.builder, sum, 19);
  ck_assert_uint_le(he_circuit_depth(shop.builder.circuit, he_word_bit(sum, 18)), 40);
  ck_assert_uint_le(close_workshop(&shop), MOST_TERMS * 11 * 103 / 100);
}

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, single_operations, 0, HE_COUNT_OF(LIMITS));
  tcase_add_test(tests, a_square_against_a_multiple);
  tcase_add_test(tests, dosages_with_public_weights);
  tcase_add_test(tests, a_long_sum_takes_about_one_adder_for_each_bit);
}
