/* Each stated limit, from both sides, and long flat programs. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "expr/gate_estimate.h"
#include "expr/translate.h"
#include "plain.h"

START_TEST(nesting) {
  static const char *const forms[][2] = {{"(", ")"}, {"abs(", ")"}, {"!", ""},
                                         {"1^", ""}, {"0?0:", ""},  {"0||1&&0|1&1<2<<0+1*(", ")"}};
  char *text = repeated("", forms[_i][0], "1", forms[_i][1], HE_MAX_NESTING);
  expect_values((source){.text = text}, "1");
  free(text);
  text = repeated("", forms[_i][0], "1", forms[_i][1], HE_MAX_NESTING + 1);
  expect_error((source){.text = text}, HE_ERR_LIMIT, "limit of 1000 levels", NULL);
  free(text);
}
END_TEST

static void *parse_text(void *text) {
  he_expr *expr = NULL;
  he_error error;
  const he_status status = he_expr_parse(&expr, text, strlen(text), NULL, 0, &error);
  he_expr_free(expr);
  return status == HE_OK ? text : NULL;
}

/* With every precedence that can share a level. A sanitizer's frames are several times as large. */
START_TEST(the_deepest_program_fits_a_stack_of_1_mb) {
  const size_t bytes = dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") ? 8 << 20 : 1 << 20;
  char *text = repeated("", "0||1&&0|1&1<2<<0+1*abs(", "1", ")", HE_MAX_NESTING);
  pthread_attr_t small;
  pthread_t thread;
  void *parsed = NULL;
  ck_assert(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, bytes));
  ck_assert(!pthread_create(&thread, &small, parse_text, text) && !pthread_join(thread, &parsed));
  ck_assert_ptr_eq(parsed, text);
  pthread_attr_destroy(&small);
  free(text);
}
END_TEST

START_TEST(width) {
  expect_types((source){"u8192(a), a << 8191 >> 8191, 2^8191 > a", .inputs = "a:u1"},
               "u8192, u1, 1..1");
  expect_error((source){.text = "u8193(a)"}, HE_ERR_LIMIT, "8192 bits", "u8193");
  expect_error((source){.text = "1 + 2^8192"}, HE_ERR_LIMIT, "8192 bits", "2^8192");
  expect_error((source){"a << 8192", .inputs = "a:u1"}, HE_ERR_LIMIT, "8192 bits", "a << 8192");
  expect_error((source){"a + a", .inputs = "a:u8192"}, HE_ERR_LIMIT, "8192 bits", "a + a");
  expect_types((source){"a + a, 3 * a", "a:u8192", .wrap = "u8192"}, "u8192, u8192");
}
END_TEST

START_TEST(huge_results_are_refused) {
  static const char *const texts[] = {"9^9^9", "2^1000000", "1 << x", "x^(2^8000)", "1 << 2^70"};
  for (size_t i = 0; i < HE_COUNT_OF(texts); i++)
    expect_error((source){texts[i], "x:u32", .flags = _i ? HE_ENCRYPT_LITERALS : 0}, HE_ERR_LIMIT,
                 "8192 bits", texts[i]);
}
END_TEST

/* Only the estimate, which comes before any gate, says "or more". */
START_TEST(huge_circuits_are_refused_unbuilt) {
  expect_error((source){"1 + (x * y >> 1)", .inputs = "x:u4000 y:u4000"}, HE_ERR_LIMIT,
               "gates or more", "x * y");
  expect_error((source){"x^1000", .inputs = "x:u8"}, HE_ERR_LIMIT, "gates or more", "x^1000");
  expect_error((source){"x / y", .inputs = "x:u8000 y:u4000"}, HE_ERR_LIMIT, "gates or more", NULL);
  expect_error((source){"x^2^500", "x:u512", .wrap = "u512"}, HE_ERR_LIMIT, "gates or more", NULL);
  expect_error((source){"x * y, x * z", .inputs = "x:u1320 y:u1320 z:u1320"}, HE_ERR_LIMIT,
               "gates or more", NULL);
  expect_error((source){"x / y, x % z", .inputs = "x:u2100 y:u2100 z:u2100"}, HE_ERR_LIMIT,
               "gates or more", NULL);
  expect_error((source){"sqrt(x), sqrt(y)", .inputs = "x:u4200 y:u4200"}, HE_ERR_LIMIT,
               "gates or more", NULL);
  expect_values((source){"u8(x * y)", .inputs = "x:u4000=20 y:u4000=13"}, "4");
}
END_TEST

static double estimate_gates(const plain_program *program) {
  const he_expr *expr = program->expr;
  const he_builder builder = {.params = &program->params};
  he_translation t;
  he_error error;
  he_precision precision;
  ck_assert_int_eq(he_precision_init(&precision, expr, 0, NULL, &error), HE_OK);
  ck_assert_int_eq(he_translation_init(&t, expr, &program->setting, &precision, &error), HE_OK);
  he_translate_inputs(&t, true);
  for (uint32_t i = 0; i < expr->node_count; i++)
    ck_assert_int_eq(he_translate(&t, i), HE_OK);
  he_needed_bits *needed = he_alloc(t.graph.count, sizeof *needed);
  const he_result result = {.steps.value = t.values[expr->outputs[0].node].number.numerator};
  he_needed_bits_find(needed, &t.graph, &result, 1);
  double gates = 0;
  for (uint32_t i = 0; i < t.graph.count; i++)
    gates += he_estimated_gates(needed, &t.graph, i, &builder);
  he_free(needed);
  he_translation_clear(&t);
  he_precision_clear(&precision);
  return gates;
}

/* Else it could refuse a circuit that fits. */
START_TEST(the_estimate_errs_low) {
  static const char *const texts[] = {"x*y",
                                      "x*x",
                                      "x*z",
                                      "u200(x*y)",
                                      "x*3^120",
                                      "x/y",
                                      "x%z",
                                      "sqrt(x)",
                                      "x+y-z",
                                      "(x<<99)*(y<<99)",
                                      "x*y<z*z",
                                      "x/y+x%y",
                                      "x/((x>>1)+2^150)",
                                      "u96(x*y)"};
  for (size_t i = 0; i < HE_COUNT_OF(texts); i++) {
    plain_program program;
    plain_open(&program,
               (source){texts[i], "x:u200 y:i200 z:u33", .preset = _i ? "secure-128" : NULL});
    const he_circuit *circuit = program.lowered.circuit;
    const double estimate = estimate_gates(&program);
    ck_assert_msg(estimate <= (double)(he_circuit_gates(circuit) + he_circuit_inputs(circuit)) &&
                      estimate > (double)he_circuit_gates(circuit) / 5,
                  "%s: %.0f for %zu gates", texts[i], estimate, he_circuit_gates(circuit));
    plain_close(&program);
  }
}
END_TEST

START_TEST(the_estimate_allows_for_shared_digits) {
  char *text = NULL;
  for (int i = 0; i < 500; i++)
    append(&text, "%s%u*g%d", i ? "+" : "", (unsigned)random_word(), i);
  plain_program program;
  plain_open(&program, (source){text, .preset = "secure-128"});
  ck_assert_double_le(estimate_gates(&program), (double)he_circuit_gates(program.lowered.circuit));
  plain_close(&program);
  free(text);
}
END_TEST

START_TEST(literals) {
  char *text = repeated("0x", "f", " > 0", "", HE_MAX_BITS / 4);
  expect_values((source){.text = text}, "1");
  free(text);
  text = repeated("0x1", "0", "", "", HE_MAX_BITS / 4);
  expect_error((source){.text = text}, HE_ERR_LIMIT, "8192 bits", text);
  free(text);
  text = repeated("", "9", "", "", HE_MAX_LITERAL_BYTES);
  expect_values((source){text, .wrap = "i8"}, "-1");
  free(text);
  text = repeated("", "9", "", "", HE_MAX_LITERAL_BYTES + 1);
  expect_error((source){text, .wrap = "i8"}, HE_ERR_LIMIT, "65536 characters", text);
  free(text);
}
END_TEST

static he_status parse_only(char *text) {
  he_expr *expr = NULL;
  he_error error;
  const he_status status = he_expr_parse(&expr, text, strlen(text), NULL, 0, &error);
  he_expr_free(expr);
  free(text);
  return status;
}

START_TEST(length) {
  ck_assert_int_eq(parse_only(repeated("1", " ", "", "", HE_MAX_PROGRAM_BYTES - 1)), HE_OK);
  ck_assert_int_eq(parse_only(repeated("1", " ", "", "", HE_MAX_PROGRAM_BYTES)), HE_ERR_LIMIT);
  ck_assert_int_eq(parse_only(repeated("-a", "+a", "", "", HE_MAX_NODES / 2 - 1)), HE_OK);
  ck_assert_int_eq(parse_only(repeated("a", "+a", "", "", HE_MAX_NODES / 2)), HE_ERR_LIMIT);
}
END_TEST

START_TEST(all_values_together) {
  char *text = repeated("t = 2^8000", "; t = -t", "; t > 0", "", 130000);
  expect_types((source){.text = text}, "1..1");
  free(text);
  text = repeated("t = 2^8000", "; t = -t", "; t > 0", "", 140000);
  expect_error((source){.text = text}, HE_ERR_LIMIT, "2^30 bits", NULL);
  free(text);
}
END_TEST

START_TEST(column_functions) {
  char *text = repeated("", "sum(x),", "1", "", HE_MAX_COLUMN_FUNCTIONS);
  expect_types((source){text, .inputs = "x[]:u3"}, "0..0, u3");
  free(text);
  text = repeated("", "sum(x),", "1", "", HE_MAX_COLUMN_FUNCTIONS + 1);
  expect_error((source){text, .inputs = "x[]:u3"}, HE_ERR_LIMIT, "4096 column functions", "sum(x)");
  free(text);
}
END_TEST

START_TEST(a_long_weighted_sum_is_one_adder_tree) {
  const int terms = _i ? 10000 : 100000;
  char *text = repeated("", "                ", "0", "", (size_t)terms), *end = text;
  long sum = 0;
  for (int i = 0; i < terms; i++) {
    const long weight = (long)random_below(15) - 7;
    end += sprintf(end, "%ld*g%d + ", weight, i);
    sum += weight;
  }
  *end = ' ';
  plain_program program;
  plain_open(&program, (source){text, .wrap = _i ? "i32" : NULL});
  ck_assert_int_eq(program.status, HE_OK);
  ck_assert_uint_eq(program.input_count, terms);
  /* A chain of adders would take one for each bit of each running total. */
  ck_assert_uint_lt(he_circuit_gates(program.lowered.circuit), 8 * (size_t)terms);
  mpz_t *results = plain_run_both(&program, "the weighted sum", NULL);
  ck_assert_int_eq(mpz_get_si(results[0]), sum);
  numbers_free(results, 1);
  plain_close(&program);
  free(text);
}
END_TEST

START_TEST(long_chains_do_not_recurse) {
  char *text = repeated("a", " && b", "", "", 50000);
  expect_values((source){.text = text}, "1");
  free(text);
  text = repeated("a << (2", " + 1 - 1", ")", "", 25000);
  expect_values((source){text, .flags = HE_ENCRYPT_LITERALS}, "4");
  free(text);
  text = repeated("", "x = x + x\n", "x >> 299", "", 300);
  expect_values((source){text, .inputs = "x:i8=-3"}, "-6");
  free(text);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, nesting, 0, 6);
  tcase_add_test(tests, the_deepest_program_fits_a_stack_of_1_mb);
  tcase_add_test(tests, width);
  tcase_add_loop_test(tests, huge_results_are_refused, 0, 2);
  tcase_add_test(tests, huge_circuits_are_refused_unbuilt);
  tcase_add_loop_test(tests, the_estimate_errs_low, 0, 2);
  tcase_add_test(tests, the_estimate_allows_for_shared_digits);
  tcase_add_test(tests, literals);
  tcase_add_test(tests, length);
  tcase_add_test(tests, all_values_together);
  tcase_add_test(tests, column_functions);
  tcase_add_loop_test(tests, a_long_weighted_sum_is_one_adder_tree, 0, 2);
  tcase_add_test(tests, long_chains_do_not_recurse);
}
