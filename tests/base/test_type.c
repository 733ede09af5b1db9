#include "support/test.h"

#include "base/memory.h"
#include "base/type.h"

static const struct {
  const char *text, *printed;
  size_t bits;
} good[] = {
    {"i8", "i8", 8},
    {"U1", "u1", 1},
    {"i1", "i1", 1},
    {"0..1023", "u10", 10},
    {"0..1024", "0..1024", 11},
    {"-128..127", "i8", 8},
    {"-129..0", "-129..0", 9},
    {"-1..+128", "-1..128", 9},
    {"0..0", "0..0", 1},
    {"-4..-3", "-4..-3", 3},
    {"u8192", "u8192", 8192},
    {"0.0..200.0", "0.0..200.0", 11},
    {"-1.5..1.50", "-1.50..1.50", 9},
    {"-0.05..1", "-0.05..1.00", 8},
    {"0.0..25.5", "0.0..25.5", 8},
    {"Bool", "bool", 1},
    {"{M, F}", "{M,F}", 1},
    {"{stage I,\"a,\"\"b\"\"\" ,c}", "{\"stage I\",\"a,\"\"b\"\"\",c}", 2},
    {"date", "date", 17},
    {"1800-01-01..2099-12-31", "date", 17},
    {"2000-01-01..2030-12-31", "2000-01-01..2030-12-31", 15},
    {"1000-01-01..9999-12-31", "1000-01-01..9999-12-31", 23},
    {"duration", "duration", 22},
    {"0:00:00..999:59:59", "duration", 22},
    {"0:00:00..12:00:01", "0:00:00..12:00:01", 16},
};

START_TEST(types_have_the_fewest_bits) {
  he_type type;
  he_error error;
  he_type_init(&type);
  ck_assert_int_eq(he_type_parse(&type, good[_i].text, &error), HE_OK);
  ck_assert_uint_eq(he_type_bits(&type), good[_i].bits);
  char *text = he_type_text(&type);
  ck_assert_str_eq(text, good[_i].printed);
  ck_assert(he_type_is_full(&type) == (strchr("iu", text[0]) != NULL));
  he_free(text);
  he_type_clear(&type);
}
END_TEST

static const struct {
  const char *text, *cause;
} bad[] = {
    {"", "not a type"},
    {"i", "not a type"},
    {"i0", "no bits"},
    {"i8193", "8192"},
    {"i-8", "not a type"},
    {"5..4", "empty"},
    {"..4", "not a type"},
    {"1..", "not a type"},
    {"1...4", "not a type"},
    {"1 2..30", "not a type"},
    {"u99999999999999999999999", "8192"},
    {"-..4", "not a type"},
    {"1...4.0", "not a type"},
    {"0.0..1.", "not a type"},
    {"0.5..0.45", "empty"},
    {"2021-02-29..2022-01-01", "not a type"},
    {"0..2022-01-01", "not a type"},
    {"0:00:00..1:60:00", "not a type"},
    {"{}", "empty text"},
    {"{", "empty text"},
    {"{a,,b}", "empty text"},
    {"{a,b", "not a list"},
    {"{a}b", "not a list"},
    {"{\"a}", "not a list"},
    {"{a,b,a}", "'a' twice"},
    {"{a\tb}", "control character"},
};

START_TEST(bad_types_name_the_cause) {
  he_type type;
  he_error error;
  he_type_init(&type);
  ck_assert_int_ne(he_type_parse(&type, bad[_i].text, &error), HE_OK);
  assert_contains(error.message, bad[_i].cause);
  he_type_clear(&type);
}
END_TEST

START_TEST(untyped_values_take_the_fewest_signed_bits) {
  static const long cases[][2] = {{13, 5}, {-21, 6}, {0, 1}, {-1, 1}, {1, 2}, {-128, 8}, {128, 9}};
  he_type type;
  mpz_t value;
  he_type_init(&type);
  mpz_init(value);
  for (size_t i = 0; i < HE_COUNT_OF(cases); i++) {
    mpz_set_si(value, cases[i][0]);
    he_type_set_fewest(&type, value);
    ck_assert_int_eq(he_type_bits(&type), cases[i][1]);
    ck_assert(he_type_is_full(&type) && !type.declared);
  }
  mpz_clear(value);
  he_type_clear(&type);
}
END_TEST

static const struct {
  const char *type;
  long value;
  const char *text;
} values[] = {
    {"0.0..200.0", 683, "68.3"},   {"-1.50..1.50", -5, "-0.05"},
    {"-1.50..1.50", 0, "0.00"},    {"{M,F}", 0, "F"},
    {"date", 18292, "2020-01-31"}, {"date", -1, "1969-12-31"},
    {"duration", 26100, "26100"},  {"bool", 1, "1"},
};

START_TEST(values_print_by_their_kind) {
  he_type type;
  he_error error;
  mpz_t value;
  he_type_init(&type);
  mpz_init_set_si(value, values[_i].value);
  ck_assert_int_eq(he_type_parse(&type, values[_i].type, &error), HE_OK);
  char *text = he_type_value_text(&type, value);
  ck_assert_str_eq(text, values[_i].text);
  he_free(text);
  mpz_clear(value);
  he_type_clear(&type);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, values_print_by_their_kind, 0, HE_COUNT_OF(values));
  tcase_add_loop_test(tests, types_have_the_fewest_bits, 0, HE_COUNT_OF(good));
  tcase_add_loop_test(tests, bad_types_name_the_cause, 0, HE_COUNT_OF(bad));
  tcase_add_test(tests, untyped_values_take_the_fewest_signed_bits);
}
