#include <stdlib.h>

#include "plain.h"

static const struct {
  const char *text, *values;
} programs[] = {
    {"13 * (16 - 4)", "156"},
    {"1 + 2 * 3, (1 + 2) * 3, 10 - 3 - 2, 100 / 10 / 5, 7 % 4 * 2", "7, 9, 5, 2, 6"},
    {"-2^2, (-2)^2, 2^3^2, 2**3, 2*-3^2, - -2, +2, -(2)", "-4, 4, 512, 8, -18, 2, 2, -2"},
    {"1 << 2 + 1, (1 < 2) == 1, 6 & 3 == 3, 1 | 2 & 0, 1 || 0 && 0", "8, 1, 0, 1, 1"},
    {"1 << 1 < 3, (3 > 2) > 1, !0 + 1, ~1 * 2, 0 && 0 | 1", "1, 0, 2, -4, 0"},
    {"0 ? 1 : 0 ? 2 : 3, 1 ? 0 ? 4 : 5 : 6, 0 || 1 ? 7 : 8", "3, 5, 7"},
    {"0x1F, 0XfF, 0b101, 0B11, 010, -0x80", "31, 255, 5, 3, 10, -128"},
    {"123456789012345678901234567890 + 1", "123456789012345678901234567891"},
    {"ABS(-3), Max(1, 2), U8(-1), sqrt (17)", "3, 2, 255, 4"},
    {"sum = 2; min = 3; u8 = 4; min(sum, min) * u8", "8"},
    {"x = 1; x = x + x; x = x + x; x", "4"},
    {"s = 5 + 2, d = 5 - 2", "7, 3"},
    {"1 + 1; 2 + 2", "4"},
    {"t = 3\n-t", "-3"},
    {"t = 3\n-2 * t; # end\n", "-6"},
    {"t = 3;\n-4", "-4"},
    {"\n-4", "-4"},
    {"1,200", "1, 200"},
    {"p = 1, q = 2; r = p, q", "1, 2"},
    {"(0 < a) < 2, (a < b) < a, (0 < a) == 1, 0 < a && a < 2", "1, 1, 1, 1"},
    {"t = a < b; t == 0, a > 0 & b < 2, a & b == 1, (a & 1) == 1, a & (1 == 1)", "1, 1, 1, 1, 1"},
    {"2 ** 0x3, 0x3 ^ 2, 2 ^ 03, 2 ^ 2 + 0x1", "8, 9, 8, 5"},
    {"and = 1; not = 2; and + not", "3"},
    /* As people save and paste it. */
    {"\ufeff# title\r\n\r\nt = 2 # two\r\nt * 3\r\n\r\n", "6"},
    {"t = 2\rt * 3\r", "6"},
    {"# caf\xe9\n;; 5 ;\n# end", "5"},
    {"1\u00a0+\u202f2\u2009*\t3\u200b", "7"},
    {"(13+16)\u00b2\u00d7(4\u221221)\u00b3", "-4131833"},
    {"2\u00b9\u2070, \u22122\u00b2, 9\u00f73, 2\u00b73, 5\u20132", "1024, -4, 3, 6, 3"},
    {"2\u2074 + 2\u2075 + 2\u2076 + 2\u2077 + 2\u2078 + 2\u2079", "1008"},
    {"1\u22642, 1\u22652, 1\u22602", "1, 0, 1"},
    {"t =\n 1 +  # more\n\n 2\nmin(\n t\n ,\n 9\n + 1\n),\n t ?\n 4\n :\n 5", "3, 4"},
};

START_TEST(programs_mean_the_same_with_either_kind_of_literal) {
  for (size_t i = 0; i < HE_COUNT_OF(programs); i++)
    expect_values((source){programs[i].text, .flags = _i ? HE_ENCRYPT_LITERALS : 0},
                  programs[i].values);
}
END_TEST

static const struct {
  const char *text, *cause, *place;
} mistakes[] = {
    {"", "empty", ""},
    {" # nothing\n;", "empty", ""},
    {"1 +\n", "expected a value after '+'", "+"},
    {"1 + * 2", "expected a value, not '*'", "*"},
    {"1,", "expected a value after ','", ","},
    {"()", "expected a value, not ')'", ")"},
    {"2 * (1 + 2", "never closed", "("},
    {"1 + 2)", "no '('", ")"},
    {"a ? b", "no ':'", "?"},
    {"a : b", "no '?'", ":"},
    {"2(3)", "expected an operator", "("},
    {"a bc", "expected an operator", "bc"},
    {"(1, 2)", "no brackets", ","},
    {"a + 1 = 2", "'=='", "="},
    {"a\n* b", "end it with the operator", "*"},
    {"a * b\n- c", "end it with the operator", "-"},
    {"t = a\r\n  + b", "end it with the operator", "+"},
    {"total = a + b\n  - c\ntotal", "end it with the operator", "-"},
    {"total = a + b\n  - c\n", "end it with the operator", "-"},
    {"t = a\n# less\n- t; t", "end it with the operator", "-"},
    {"s = a\nt = b\n- s", "end it with the operator", "-"},
    {"abs = a\n- abs(b)", "end it with the operator", "-"},
    {"a\n? b : c", "end it with the operator", "?"},
    {"n = 1,500\na > n", "would be lost", "500"},
    {"a, b = b, c; a - b", "would be lost", "c"},
    {"b && 60 < a <= 100", "do not chain", "60 < a <= 100"},
    {"top = 9; top > a + b > -1", "do not chain", "top > a + b > -1"},
    {"lo < x < hi", "a < b && b < c", "lo < x < hi"},
    {"a == b == c", "do not chain", "a == b == c"},
    {"a < b == c", "do not chain", "a < b == c"},
    {"a != b + 1 >= c || d", "do not chain", "a != b + 1 >= c"},
    {"3 > 2 > 1", "do not chain", "3 > 2 > 1"},
    {"a < (b) < (c < d)", "do not chain", "a < (b) < (c < d)"},
    {"a & 1 == 0", "(a & 1) == 0", "a & 1 == 0"},
    {"m = 8; b && a | m != m", "(a & 1) == 0", "a | m != m"},
    {"a ^ 0xff", "xor(a, b)", "0xff"},
    {"a ^ 0B11", "xor(a, b)", "0B11"},
    {"a ^ (0x1 << 2)", "xor(a, b)", "(0x1 << 2)"},
    {"mask = 0x0f; a ^ mask", "xor(a, b)", "mask"},
    {"a AND b", "write '&&'", "AND"},
    {"(not a)", "write '!'", "not"},
    {"a <> b", "write '!='", "<>"},
    {"a => 2", "write '>='", "=>"},
    {"// title\na", "'#' begins a comment", "//"},
    {"a /* note */", "'#' begins a comment", "/*"},
    {"2x", "not a number", "2x"},
    {"0x", "not a number", "0x"},
    {"0b12", "not a number", "0b12"},
    {"1e", "not a number", "1e"},
    {"a * 1.5x", "not a number", "1.5x"},
    {"a * 1,000", "without it", "1,000"},
    {"a $ b", "unexpected character '$'", "$"},
    {"[a]", "round brackets", "["},
    {"gr\u00f6sse", "U+00F6", "\u00f6"},
    {"a \xd7 b", "not UTF-8", "\xd7"},
    {"a \xe2\x88", "not UTF-8", "\xe2"},
    {"a \x1b", "control character U+001B", "\x1b"},
    {"frobnicate(a)", "unknown function 'frobnicate'", "frobnicate"},
    {"sqtr(a)", "did you mean 'sqrt'", "sqtr"},
    {"AVG(a)", "did you mean 'mean'", "AVG"},
    {"a(b)", "needs a '*'", "a"},
    {"1 + abs(a, b)", "abs takes 1 argument, not 2", "abs(a, b)"},
    {"xor(a)", "xor takes 2 arguments, not 1", "xor(a)"},
    {"xor(a, b, c, d)", "not 4", "xor(a, b, c, d)"},
    {"u8()", "takes 1 argument, not 0", "u8()"},
    {"i0(a)", "no bits", "i0"},
    {"count(a > 1)", "countif", "count(a > 1)"},
    {"t = a && b; count(t)", "countif", "count(t)"},
};

START_TEST(mistakes_have_a_cause_and_a_place) {
  for (size_t i = 0; i < HE_COUNT_OF(mistakes); i++)
    expect_error((source){.text = mistakes[i].text}, HE_ERR_PROGRAM, mistakes[i].cause,
                 mistakes[i].place);
}
END_TEST

START_TEST(utf16_is_named) {
  he_expr *expr = NULL;
  he_error error;
  ck_assert_int_eq(he_expr_parse(&expr, "\xff\xfex\0+\0y\0", 8, NULL, 0, &error), HE_ERR_PROGRAM);
  assert_contains(error.message, "UTF-16");
  ck_assert_ptr_null(expr);
}
END_TEST

static void expect_names(source from, const char *inputs, const char *outputs) {
  plain_program program;
  plain_open(&program, from);
  ck_assert_msg(program.status == HE_OK, "%s", program.error.message);
  char *found = NULL, *expected = NULL;
  for (size_t i = 0; i < program.input_count; i++) {
    const he_expr_input input = he_expr_input_at(program.expr, i);
    append(&found, "%s", input.name);
    if (input.literal)
      append_number(&found, "=", input.literal);
    append(&found, " ");
  }
  append(&found, "->");
  for (size_t i = 0; i < he_expr_outputs(program.expr); i++)
    append(&found, " %s", he_expr_output_name(program.expr, i));
  append(&expected, "%s%s-> %s", inputs, inputs[0] ? " " : "", outputs);
  ck_assert_str_eq(found, expected);
  free(found);
  free(expected);
  plain_close(&program);
}

START_TEST(inputs_come_in_order_of_first_use) {
  expect_names((source){.text = "b * a + b + 3 + B"}, "b a B", "result");
  expect_names((source){.text = "unused = c; x = x + a; x"}, "c x a", "x");
}
END_TEST

START_TEST(each_literal_is_encrypted_apart_but_counts_and_exponents) {
  source from = {"3 * 3 + a - 21 * \u221221 + -2^2", .flags = HE_ENCRYPT_LITERALS};
  expect_names(from, "3=3 3=3 a 21=21 -21=-21 2=2", "result");
  from.text = "a^(1 + 2) + (a << 2 * 2) + rotl(a, -1) + a\u00b2 + (a >> u2(b + 1))";
  expect_names(from, "a b 1=1", "result");
  from.text = "n = 2; a^n";
  expect_names(from, "a", "result");
  from.text = "n = 1 + 1; (a^n << n) + n";
  expect_names(from, "1=1 1=1 a", "result");
  from.text = "0xff + 128";
  from.wrap = "i8";
  expect_names(from, "0xff=-1 128=-128", "result");
}
END_TEST

START_TEST(outputs_have_distinct_names) {
  expect_names((source){.text = "t = a; t, a, u = a + 1, t"}, "a", "t result2 u result4");
  expect_names((source){.text = "result2 = a; result2, a"}, "a", "result2 result2_2");
  expect_names((source){.text = "x = 1, x = 2"}, "", "result1 x");
  expect_names((source){"p = a; q = p + 1; q * 2", .flags = HE_OUTPUT_NAMES}, "a", "result p q");
  expect_names((source){"p = a; q = p + 1", .flags = HE_OUTPUT_NAMES}, "a", "q p");
  expect_names((source){"result = a; a + 1", .flags = HE_OUTPUT_NAMES}, "a", "result1_2 result");
}
END_TEST

START_TEST(parts_name_each_operator) {
  const char *text = "t = (a + b) * c\nsqrt(t) < -t";
  plain_program program;
  plain_open(&program, (source){.text = text});
  char *found = NULL;
  for (uint32_t i = 1; i <= he_expr_parts(program.expr); i++) {
    const he_expr_part part = he_expr_part_at(program.expr, i);
    append(&found, "[%s|%.*s|%zu]", part.name, (int)(part.end - part.begin), text + part.begin,
           program.lowered.part_bits[i]);
  }
  ck_assert_str_eq(found, "[+|a + b|3][*|(a + b) * c|5][sqrt|sqrt(t)|3][-|-t|6][<|sqrt(t) < -t|1]");
  free(found);
  plain_close(&program);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, programs_mean_the_same_with_either_kind_of_literal, 0, 2);
  tcase_add_test(tests, mistakes_have_a_cause_and_a_place);
  tcase_add_test(tests, utf16_is_named);
  tcase_add_test(tests, inputs_come_in_order_of_first_use);
  tcase_add_test(tests, each_literal_is_encrypted_apart_but_counts_and_exponents);
  tcase_add_test(tests, outputs_have_distinct_names);
  tcase_add_test(tests, parts_name_each_operator);
}
