/* Decimals, NA, texts and the functions of values: what they mean, and what they are refused for.
 */
#include <stdlib.h>

#include "expr/functions.h"
#include "plain.h"

static const char inputs[] =
    "w:0.0..200.0=683 n:u8=7 z:u8=0 m?:1..9=NA k?:1..9=4 s:{F,M}=0 t:{M,F}=1 "
    "c:{a,b,c}=2 d:date=18292 p:duration=26100 b:bool=1";

START_TEST(programs_mean_what_they_say) {
  static const char *const cases[][2] = {
      {"7/2, 7.0/2, 7/2e0, 1e3/7, 1e-3, .5, 1.50e1, 0x1e-3",
       "3, 3.5000, 3.5000, 142.8571, 0.001, 0.5, 15.0, 27"},
      {"w + 0.25, w * 0.25, w^2, min(w, 70.55), -w, 0.1 + 0.2 == 0.3",
       "68.55, 17.075, 4664.89, 68.30, -68.3, 1"},
      {"1/32.0, -1/32.0, 1/3.0 * 3, 1/3.0 + 1/6.0 == 0.5, w/n > 9.7571",
       "0.0313, -0.0313, 1.0000, 1, 1"},
      {"sqrt(n), sqrt(n * 1.0), sqrt(2.0)^2 == 2, sqrt(w) > 8.26438140, sqrt(w) > 8.26438141",
       "2, 2.6458, 1, 1, 0"},
      {"trunc(-2.5), floor(-2.5), ceil(-2.5), round(-2.5), round(w / n, 2), round(w, -1), "
       "floor(-sqrt(4.0))",
       "-2, -3, -2, -3, 9.76, 70, -2"},
      {"round(w) / 3, round(w, 0) / 3, floor(log(8.0) / log(2.0)), exp(z) == 1",
       "22, 22.6667, 3, 1"},
      {"1 / (1 + exp(-0.5)), logistic(0.5), exp(log(w) / 2), log(1 - logistic(b))",
       "0.6225, 0.6225, 8.2644, -1.3133"},
      {"n / z, n % z, w / z, sqrt(-w), log(z), z ? n / z : 5", "NA, NA, NA, NA, NA, 5"},
      {"1 || m, m || 1, 0 && m, m && 0, 0 || m, 1 && m, !m, m ? 1 : 1",
       "1, 1, 0, 0, NA, NA, NA, NA"},
      {"isna(m), isna(k), coalesce(m, n / z, w, 1), k + m * 0, w / k", "1, 0, 68.3, NA, 17.0750"},
      {"n where b, n where z, n where m, z ? 1 : 2 where b WHERE n > 7", "7, NA, NA, NA"},
      {"where = 3; where where where", "3"},
      {"min(5, n, 2.5), max(5, n, 2), argmin(3, 1, 1), argmax(3, n, 7), max(1, m)",
       "2.5, 7, 2, 2, NA"},
      {"sort(n, w, -1, 7, 3), sort(k, m)", "-1.0, 3.0, 7.0, 7.0, 68.3, NA, NA"},
      {"lookup(z, [10, 2.5]), lookup(n - 5, [m, 2, w]), lookup(n, [1, 2]), lookup(z - 1, [1])",
       "10.0, 68.3, NA, NA"},
      {"s == \"F\", \"M\" != s, s == t, b ? s : \"M\", coalesce(s where z, \"M\"), c",
       "1, 1, 0, F, M, c"},
      {"d, d + 30, d - \"2020-01-01\", d > \u201c2020-01-31\u201d, max(d, \"2021-02-03\"), p > "
       "\"7:00:00\", p / 60",
       "2020-01-31, 2020-03-01, 30, 0, 2021-02-03, 1, 435"},
  };
  for (size_t i = 0; i < HE_COUNT_OF(cases); i++)
    for (unsigned flags = 0; flags <= HE_ENCRYPT_LITERALS; flags += HE_ENCRYPT_LITERALS)
      expect_values((source){cases[i][0], inputs, .flags = flags}, cases[i][1]);
  expect_values((source){"w / n, w", inputs, .decimals = 9}, "9.757142857, 68.3");
  expect_values((source){"n / z, w * 100, n * 100, w / z", inputs, .wrap = "u8"},
                "255, 6830.0, 188, NA");
}
END_TEST

START_TEST(curves_reach_their_limits) {
  static const source extremes[] = {
      {.text = "exp(340 + x * 1e-100 * 1e-60), exp(-1e300), logistic(-1e300)",
       .inputs = "x:u48=281474976710655"},
      {"log(x), log(1e-100), logistic(x / 7e90)", "x:0..99999999999999999999=12345",
       .decimals = 100}};
  for (size_t i = 0; i < HE_COUNT_OF(extremes); i++) {
    plain_program program;
    plain_open(&program, extremes[i]);
    require(program.status == HE_OK, "%s: %s", extremes[i].text, program.error.message);
    numbers_free(plain_run_both(&program, extremes[i].text, NULL), program.lowered.result_count);
    plain_close(&program);
  }
}
END_TEST

START_TEST(an_na_bit_is_built_only_where_one_can_arise) {
  expect_types((source){"n * n, n / 3, n / (z + 1), n / z, coalesce(m, 0), isna(m), m, sqrt(w) > 1",
                        .inputs = inputs},
               "0..65025, 0..85, u8, u8?, 0..9, u1, 1..9?, u1");
  expect_types((source){"90.0 / m, w * 2, lookup(b, [3, 4]), s, d - d", .inputs = inputs},
               "10.0000..90.0000?, 0.0..400.0, 3..4, {F,M}, 0..0");
}
END_TEST

START_TEST(what_makes_no_sense_is_refused) {
  static const char *const mistakes[][3] = {
      {"s + 1", "a text is not a number", "s + 1"},
      {"s < t", "a text is not a number", "s < t"},
      {"s == 0", "a text is not a number", "s == 0"},
      {"s == c", "different lists", "s == c"},
      {"s == \"f\"", "{F,M}", "s == \"f\""},
      {"n == \"F\"", "not a date", NULL},
      {"d > \"2020-02-30\"", "not a date", NULL},
      {"\"F\"", "not a date", "\"F\""},
      {"s == \"F", "never closed", "\"F"},
      {"s == 'F'", "double quotes", "'"},
      {"d + d", "no sense for dates", "d + d"},
      {"1 - d", "a date and a number", "1 - d"},
      {"d * 2", "no sense for dates", "d * 2"},
      {"d > 2020", "in quotes", "d > 2020"},
      {"d + 0.5", "whole days", "d + 0.5"},
      {"w % 2", "may have a fraction", "w % 2"},
      {"u8(w)", "may have a fraction", "u8(w)"},
      {"n << 1.0", "may have a fraction", NULL},
      {"~(n / 1e0)", "may have a fraction", NULL},
      {"lookup(w, [1])", "may have a fraction", NULL},
      {"w ^ 0.5", "sqrt", "0.5"},
      {"w ^ (1/2)", "sqrt", NULL},
      {"w / 0.0", "division by zero", "0.0"},
      {"round(w, n)", "public whole number", "n"},
      {"lookup(n, 1, 2)", "an index and a list", NULL},
      {"sort(n, z) + 1", "only be an output", "sort(n, z)"},
      {"1 / (sqrt(w) - log(n))", "round it first", NULL},
      {"1.2.3", "not a number", "1.2.3"},
  };
  for (size_t i = 0; i < HE_COUNT_OF(mistakes); i++)
    expect_error((source){mistakes[i][0], .inputs = inputs}, HE_ERR_PROGRAM, mistakes[i][1],
                 mistakes[i][2]);
  static const char *const limits[][2] = {
      {"exp(n * n)", "at most 345"},    {"1.05^60", "100 decimal places"},
      {"1e-101", "100 decimal places"}, {"1e99999999999999999999", "8192 bits"},
      {"w^99999", "8192 bits"},         {"log(n) * 1e200", "binary places"}};
  for (size_t i = 0; i < HE_COUNT_OF(limits); i++)
    expect_error((source){limits[i][0], .inputs = inputs}, HE_ERR_LIMIT, limits[i][1], NULL);
}
END_TEST

/* Every function in the table is parsed, lowered, interpreted, listed and documented. */
START_TEST(one_table_holds_the_functions) {
  char *manual = read_file(source_path("docs/language.md"), NULL), list[HE_FUNCTION_LIST_BYTES];
  he_function_list(list);
  expect_error((source){.text = "nonesuch(1)"}, HE_ERR_PROGRAM, list, "nonesuch");
  for (he_op op = HE_FIRST_FUNCTION; op < HE_OPS; op++) {
    static const char *const arguments[] = {"", "x", "x, 1", "x, 1, 2", "x, 0, 2, 1"};
    const char *name = he_op_name(op);
    size_t count = 1;
    while (he_function_taking(he_function_named(name), count) != op)
      require(++count < HE_COUNT_OF(arguments), "%s takes nothing", name);
    char *text = NULL, *entry = NULL;
    append(&text, "%s(%s)", name, op == HE_OP_LOOKUP ? "x, [4, 5]" : arguments[count]);
    append(&entry, "`%s(", name);
    assert_contains(list, name);
    assert_contains(manual, entry);
    plain_program program;
    plain_open(&program,
               (source){text, .inputs = he_op_has(op, HE_OVER_COLUMN) ? "x[]:u3" : "x:u3"});
    require(program.status == HE_OK, "%s: %s", text, program.error.message);
    if (!he_op_has(op, HE_OVER_COLUMN))
      numbers_free(plain_run_both(&program, text, NULL), program.lowered.result_count);
    plain_close(&program);
    free(text);
    free(entry);
  }
  for (const char *at = manual; (at = strstr(at, "\n| `")); at++) {
    char name[32] = "", bracket = 0;
    if (sscanf(at, "\n| `%31[a-z]%c", name, &bracket) == 2 && bracket == '(')
      require(he_function_named(name) != HE_OPS, "the manual has %s", name);
  }
  free(manual);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, programs_mean_what_they_say);
  tcase_add_test(tests, curves_reach_their_limits);
  tcase_add_test(tests, an_na_bit_is_built_only_where_one_can_arise);
  tcase_add_test(tests, what_makes_no_sense_is_refused);
  tcase_add_test(tests, one_table_holds_the_functions);
}
