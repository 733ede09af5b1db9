/* Column functions, with the rows' circuit and the totals' circuit simulated and the folds plain.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "plain.h"

enum { MOST_RESULTS = 16, NA = INT_MIN };

/* The cells of the columns x and y. */
typedef struct {
  const int *x, *y;
  size_t rows;
} table;

typedef struct {
  he_type types[MOST_RESULTS];
  he_total totals[MOST_RESULTS];
  mpz_t *values;
} folded;

static int cell_of(const plain_program *program, size_t input, table cells, size_t row) {
  return (he_expr_input_at(program->expr, input).name[0] == 'x' ? cells.x : cells.y)[row];
}

static void fold_value(folded *out, size_t i, const he_result *result, const mpz_t value) {
  const int order = mpz_cmp(value, out->values[i]);
  if (out->totals[i].rows++ == 0) {
    mpz_set(out->values[i], value);
    he_type_copy(&out->types[i], &result->type);
  } else if (result->fold == HE_FOLD_SUM) {
    mpz_add(out->values[i], out->values[i], value);
    mpz_add(out->types[i].low, out->types[i].low, result->type.low);
    mpz_add(out->types[i].high, out->types[i].high, result->type.high);
  } else if (result->fold == HE_FOLD_MIN ? order < 0 : order > 0) {
    mpz_set(out->values[i], value);
  }
}

static void fold_row(folded *out, plain_program *program, table cells, size_t row) {
  for (size_t i = 0; i < program->input_count; i++)
    if (program->bindings[i].is_column && cell_of(program, i, cells, row) != NA)
      mpz_set_si(program->values[i], cell_of(program, i, cells, row));
  mpz_t *values = plain_run(program);
  for (size_t i = 0; i < program->lowered.result_count; i++) {
    const he_result *result = &program->lowered.results[i];
    bool present = true;
    for (size_t k = 0; k < result->need_count; k++)
      present = present && (!program->bindings[result->needs[k]].is_column ||
                            cell_of(program, result->needs[k], cells, row) != NA);
    if (present)
      fold_value(out, i, result, values[i]);
  }
  numbers_free(values, program->lowered.result_count);
}

/* Each output as NA, as an integer, or as an integer with "e-" and its places. */
static char *describe_totals(const plain_program *program, folded *folds, unsigned decimals) {
  he_lowered last = {0};
  he_error error;
  require(he_lower_totals(&last, &program->lowered, folds->totals, decimals, &program->params,
                          &error) == HE_OK,
          "%s", error.message);
  const he_type *types[MOST_RESULTS];
  size_t count = 0;
  for (; count < program->lowered.result_count; count++)
    types[count] = &folds->types[count];
  for (size_t i = 0; i < program->input_count; i++) {
    if (!program->bindings[i].is_column) {
      mpz_set(folds->values[count], program->values[i]);
      types[count++] = &program->types[i];
    }
  }
  mpz_t *outputs = numbers_new(last.result_count);
  plain_simulate(outputs, &last, types, folds->values, count);
  char *text = NULL;
  for (size_t i = 0; i < last.result_count; i++) {
    append(&text, "%s%s", i ? ", " : "", last.results[i].missing ? "NA" : "");
    if (!last.results[i].missing)
      append_number(&text, "", outputs[i]);
    if (!last.results[i].missing && last.results[i].type.places)
      append(&text, "e-%u", last.results[i].type.places);
  }
  numbers_free(outputs, last.result_count);
  he_lowered_clear(&last);
  return text;
}

static void expect_totals(source from, table cells, unsigned decimals, const char *expected) {
  plain_program program;
  plain_open(&program, from);
  require(program.status == HE_OK, "%s: %s", from.text, program.error.message);
  folded folds = {.values = numbers_new(MOST_RESULTS)};
  for (size_t i = 0; i < MOST_RESULTS; i++) {
    he_type_init(&folds.types[i]);
    folds.totals[i].type = &folds.types[i];
  }
  for (size_t row = 0; row < cells.rows; row++)
    fold_row(&folds, &program, cells, row);
  char *found = describe_totals(&program, &folds, decimals);
  require(strcmp(found, expected) == 0, "%s gives %s, not %s", from.text, found, expected);
  free(found);
  for (size_t i = 0; i < MOST_RESULTS; i++)
    he_type_clear(&folds.types[i]);
  numbers_free(folds.values, MOST_RESULTS);
  plain_close(&program);
}

static const char every_function[] = "count(x), countif(x > 4), sum(x), min(x), max(x), mean(x), "
                                     "var(x), sd(x), any(x < 0), all(x)";
static const char inputs[] = "x[]:i8 y[]:u8 k:u4=5";
static const int xs[] = {2, 4, NA, 4, 4, 5, 5, 7, 9}, ys[] = {200, NA, 100, 250, 0, NA, NA, NA, 1};
static const table sample = {xs, ys, HE_COUNT_OF(xs)};

START_TEST(every_function_has_its_value) {
  const source from = {every_function, .inputs = inputs};
  expect_totals(from, sample, 0, "8, 4, 40, 2, 9, 5, 4, 2, 0, 1");
  expect_totals(from, sample, 3, "8, 4, 40, 2, 9, 5000e-3, 4571e-3, 2138e-3, 0, 1");
  expect_totals(from, (table){xs, ys, 1}, 0, "1, 0, 2, 2, 2, 2, NA, NA, 0, 1");
  expect_totals(from, (table){xs + 2, ys, 1}, 2, "0, 0, NA, NA, NA, NA, NA, NA, NA, NA");
}
END_TEST

START_TEST(statistics_agree_with_plain_arithmetic) {
  for (int run = 0; run < repeats(40); run++) {
    int cells[12];
    const long n = 2 + run % 11;
    long sum = 0, deviations = 0, root = 0;
    for (long i = 0; i < n; i++) {
      cells[i] = run % 2 ? (int)random_below(256) - 128 : (int)random_below(2) * 255 - 128;
      sum += cells[i];
    }
    for (long i = 0; i < n; i++)
      deviations += (n * cells[i] - sum) * (n * cells[i] - sum);
    while ((root + 1) * (root + 1) * n * n * (n - 1) <= 10000 * deviations)
      root++;
    char expected[96];
    (void)snprintf(expected, sizeof expected, "%lde-2, %lde-2, %lde-2", 100 * sum / n,
                   100 * deviations / (n * n * (n - 1)), root);
    expect_totals((source){"mean(x), var(x), sd(x)", .inputs = inputs},
                  (table){cells, NULL, (size_t)n}, 2, expected);
  }
}
END_TEST

START_TEST(totals_combine_with_single_values) {
  source from = {"m = mean(y); m, m + 0, max(x) - min(x) + k, sum(x * k), k, 7", .inputs = inputs};
  expect_totals(from, sample, 1, "1102e-1, 110, 12, 200, 5, 7");
  from.text = "count(x + y), sum(x + y * 0), sum(x), 100 * countif(y > 99) / count(y)";
  expect_totals(from, sample, 0, "4, 19, 40, 60");
  expect_totals(from, (table){xs + 1, ys + 1, 1}, 0, "0, NA, 4, NA");
  from = (source){"sum(x * 2) + 1", inputs, .flags = HE_ENCRYPT_LITERALS};
  expect_totals(from, sample, 0, "81");
}
END_TEST

START_TEST(only_the_result_of_a_function_wraps) {
  const source from = {"sum(y), mean(y), sd(y), max(y + 100)", inputs, .wrap = "u8"};
  expect_totals(from, sample, 0, "39, 110, 113, 200");
  expect_totals(from, sample, 1, "39, 1102e-1, 1137e-1, 200");
}
END_TEST

START_TEST(equal_folds_are_shared) {
  expect_types(
      (source){"sum(x), mean(x), var(x), sd(x), sum(x^2), count(x), count(-x)", .inputs = inputs},
      "i8, 0..16384, 0..0");
  expect_types((source){"sum(x + y), mean(y + x), min(x + y)", .inputs = inputs},
               "-128..382, -128..382");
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
      {"min(a)", "two arguments", "min(a)"},
  };
  for (size_t i = 0; i < HE_COUNT_OF(mistakes); i++)
    expect_error((source){mistakes[i][0], .inputs = inputs}, HE_ERR_PROGRAM, mistakes[i][1],
                 mistakes[i][2]);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, every_function_has_its_value);
  tcase_add_test(tests, statistics_agree_with_plain_arithmetic);
  tcase_add_test(tests, totals_combine_with_single_values);
  tcase_add_test(tests, only_the_result_of_a_function_wraps);
  tcase_add_test(tests, equal_folds_are_shared);
  tcase_add_test(tests, misplaced_columns_are_named);
}
