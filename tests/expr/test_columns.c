/* Column functions, on simulated circuits. */
#include <stdlib.h>

#include "plain_table.h"

static void expect_totals(source from, plain_table cells, unsigned decimals, const char *expected) {
  from.decimals = decimals;
  plain_program program;
  plain_open(&program, from);
  require(program.status == HE_OK, "%s: %s", from.text, program.error.message);
  char *found = plain_table_run(&program, cells);
  require(strcmp(found, expected) == 0, "%s gives %s, not %s", from.text, found, expected);
  free(found);
  plain_close(&program);
}

static const char every_function[] = "count(x), countif(x > 4), sum(x), min(x), max(x), mean(x), "
                                     "var(x), sd(x), any(x < 0), all(x)";
static const char inputs[] = "x[]:i8 y[]:u8 k:u4=5";
static const char *const with_gaps[] = {"x[]!:i8 y[]!:u8 k:u4=5", "x[]?:i8 y[]?:u8 k:u4=5"};
static const int xs[] = {2, 4, NA, 4, 4, 5, 5, 7, 9}, ys[] = {200, NA, 100, 250, 0, NA, NA, NA, 1};
static const plain_table sample = {xs, ys, HE_COUNT_OF(xs)};

START_TEST(every_function_has_its_value) {
  source from = {every_function, .inputs = with_gaps[_i]};
  expect_totals(from, sample, 3, "8, 4, 40, 2, 9, 5.000, 4.571, 2.138, 0, 1");
  expect_totals(from, (plain_table){xs, ys, 1}, 1, "1, 0, 2, 2, 2, 2.0, NA, NA, 0, 1");
  expect_totals(from, (plain_table){xs + 2, ys, 1}, 2, "0, 0, NA, NA, NA, NA, NA, NA, NA, NA");
  from.text = "median(x), quantile(x, 0.9), quantile(x, 1), argmin(y), argmax(x < 5), cov(x, y), "
              "corr(x, y), slope(y, x), intercept(y, x), hist(x, 0, 8, 2.5)";
  expect_totals(from, sample, 2,
                "4.50, 7.60, 9.00, 5, 1, -244.42, -0.62, -27.41, 242.95, 1, 3, 3, 0");
  expect_totals(from, (plain_table){xs + 2, ys + 1, 1}, 2,
                "NA, NA, NA, NA, NA, NA, NA, NA, NA, 0, 0, 0, 0");
}
END_TEST

START_TEST(totals_are_real) {
  source from = {"m = mean(y); m, m + 0, max(x) - min(x) + k, sum(x * k), k, 7",
                 .inputs = with_gaps[_i]};
  expect_totals(from, sample, 1, "110.2, 110.2, 12, 200, 5, 7");
  from.text = "count(x + y), sum(x + y * 0), sum(x), 100 * countif(y > 99) / count(y)";
  expect_totals(from, sample, 1, "4, 19, 40, 60.0");
  expect_totals(from, (plain_table){xs + 1, ys + 1, 1}, 1, "0, NA, 4, NA");
  from.text = "100 * mean(x > 4), mean(y) > 110, sum(y) / count(y), trunc(mean(y)), sum(x) % 3, "
              "sd(x) / sqrt(count(x)), sd(x)^2 == var(x), sum(x * 0.25), max(y / 8.0)";
  expect_totals(from, sample, 4, "50.0000, 1, 110.2000, 110, 1, 0.7559, 1, 10.00, 31.2500");
  from = (source){"sum(x * 2) + 1", with_gaps[_i], .flags = HE_ENCRYPT_LITERALS};
  expect_totals(from, sample, 0, "81");
}
END_TEST

START_TEST(na_rules_hold_in_columns) {
  const source from = {"countif(isna(y)), sum(coalesce(y, x)), countif(x > 4 || y > 99), "
                       "count((x > 4 && y > 99) + 0), sum(x > 4 ? x : y), mean(y where x == 4), "
                       "mean(x where x > 9), count(x / (x - 4)), sum(coalesce(x, 0) + 1)",
                       .inputs = with_gaps[_i]};
  expect_totals(from, sample, 1, "4, 572, 7, 5, 476, 125.0, NA, 5, 49");
}
END_TEST

START_TEST(only_whole_results_of_functions_wrap) {
  const source from = {"sum(y), mean(y), sd(y), max(y + 100)", with_gaps[_i], .wrap = "u8"};
  expect_totals(from, sample, 1, "39, 110.2, 113.8, 200");
}
END_TEST

START_TEST(equal_folds_are_shared) {
  expect_types(
      (source){"sum(x), mean(x), var(x), sd(x), sum(x^2), count(x), count(-x)", .inputs = inputs},
      "0..0, i8, 0..16384");
  expect_types((source){"sum(x + y), mean(y + x), min(x + y)", .inputs = inputs},
               "0..0, -128..382, -128..382");
  expect_types((source){"unused = sum(x); x + 1", .inputs = inputs}, "-127..128");
}
END_TEST

START_TEST(misplaced_columns_are_named) {
  static const char *const mistakes[][3] = {
      {"mean(x) - y", "two runs", "y"},
      {"countif(x > mean(x))", "two runs", "x"},
      {"sum(x), y + 1", "two runs", "y"},
      {"sum(1 + max(x))", "do not nest", "max(x)"},
      {"x + 0 * sum(k)", "its argument has none", "sum(k)"},
      {"sum(a)", "no input is a column", "sum(a)"},
      {"quantile(x, k)", "public fraction", "k"},
      {"quantile(x, 25)", "from 0 to 1", "25"},
      {"hist(x, 0, k, 1)", "plain numbers", "k"},
      {"hist(x, 5, 0, 1)", "no bins", "hist(x, 5, 0, 1)"},
      {"hist(x, 0, 5, 1) + 1", "only be an output", "hist(x, 0, 5, 1)"},
      {"corr(x, sqrt(y * 1.0) + log(y))", "round them first", NULL},
      {"min(a)", "two arguments", "min(a)"},
  };
  for (size_t i = 0; i < HE_COUNT_OF(mistakes); i++)
    expect_error((source){mistakes[i][0], .inputs = inputs}, HE_ERR_PROGRAM, mistakes[i][1],
                 mistakes[i][2]);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_function_has_its_value, 0, 2);
  tcase_add_loop_test(tests, totals_are_real, 0, 2);
  tcase_add_loop_test(tests, na_rules_hold_in_columns, 0, 2);
  tcase_add_loop_test(tests, only_whole_results_of_functions_wrap, 0, 2);
  tcase_add_test(tests, equal_folds_are_shared);
  tcase_add_test(tests, misplaced_columns_are_named);
}
