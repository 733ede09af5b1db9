/* Circuits on real values agree with the interpreter's exact fractions, and curves with MPFR. */
#include <stdlib.h>

#include "generator.h"

#include <mpfr.h>

#define PICK(array) ((array)[random_below(HE_COUNT_OF(array))])

/* The first of them are exact, with only one root at a time. */
static const char *const forms[] = {"(E + E)",
                                    "(E - E)",
                                    "(E * E)",
                                    "(E / E)",
                                    "(E / 1e0 / E)",
                                    "(E < E)",
                                    "(E >= E)",
                                    "(E == E)",
                                    "(E && E)",
                                    "(E || E)",
                                    "!E",
                                    "-E",
                                    "abs(E)",
                                    "(E)^2",
                                    "(E)^3",
                                    "(E ? E : E)",
                                    "(E where E)",
                                    "isna(E)",
                                    "coalesce(E, E)",
                                    "coalesce(E, 0)",
                                    "min(E, E)",
                                    "max(E, E, E)",
                                    "argmin(E, E, E)",
                                    "argmax(E, E)",
                                    "trunc(E)",
                                    "floor(E)",
                                    "ceil(E)",
                                    "round(E)",
                                    "round(E, 1)",
                                    "round(E, -1)",
                                    "(trunc(E) % round(E))",
                                    "lookup(floor(E), [E, E, E])",
                                    "lookup(ceil(E), [3, -2.5, 0.25, 7, 1])",
                                    "sqrt(E)",
                                    "sqrt(1.0 * E)",
                                    "exp(min(E, 5))",
                                    "log(E)",
                                    "logistic(E)"};
enum { EXACT_FORMS = HE_COUNT_OF(forms) - 5 };

static void write_form(char **text, const char *form, unsigned depth) {
  static const char *const leaves[] = {"a", "b", "c",  "a",   "b",     "c",
                                       "0", "1", "-3", "0.5", "-1.25", "1e1"};
  for (; *form; form++)
    if (*form != 'E')
      append(text, "%c", *form);
    else if (depth == 0 || random_below(6) == 0)
      append(text, "%s", PICK(leaves));
    else
      write_form(text, PICK(forms), depth - 1);
}

static char *random_inputs(void) {
  static const char *const types[] = {"i3",        "u2",       "bool",       "3..9",       "-6..-2",
                                      "-0.7..0.7", "0.0..2.5", "1.00..1.30", "-3.00..9.99"};
  char *inputs = NULL;
  for (const char *name = "abc"; *name; name++)
    append(&inputs, "%c%s:%s ", *name, random_below(3) ? "" : "?", PICK(types));
  return inputs;
}

static bool check_program(const char *text, const char *inputs) {
  const source from = {text,
                       inputs,
                       random_below(8) ? NULL : "i6",
                       random_below(3) ? 0 : HE_ENCRYPT_LITERALS,
                       random_below(2) ? "secure-128" : NULL,
                       (unsigned)random_below(7)};
  char *title = NULL;
  append(&title, "%s with %s(wrap %s, flags %u, %u decimals)", text, inputs,
         from.wrap ? from.wrap : "none", from.flags, from.decimals);
  plain_program program;
  plain_open(&program, from);
  const bool accepted = program.status == HE_OK;
  require(accepted || is_fair_refusal(program.error.message) ||
              strstr(program.error.message, "round"),
          "%s: %s", title, program.error.message);
  for (int run = 0; accepted && run < 12; run++) {
    for (size_t i = 0; i < program.input_count; i++)
      if (!he_expr_input_at(program.expr, i).literal)
        random_value(program.values[i], &program.types[i]);
    numbers_free(plain_run_both(&program, title, NULL), program.lowered.result_count);
  }
  plain_close(&program);
  free(title);
  return accepted;
}

START_TEST(random_programs_agree_with_the_interpreter) {
  const int programs = repeats((int[]){600, 400, 120}[_i]);
  int accepted = 0;
  for (int i = 0; i < programs; i++) {
    char *text = NULL, *inputs = random_inputs();
    write_form(&text, random_below(20) ? "E" : "sort(E, a, b, E, c)", (unsigned)_i + 1);
    accepted += check_program(text, inputs);
    free(text);
    free(inputs);
  }
  ck_assert_int_gt(accepted, programs * 8 / 10);
}
END_TEST

/* Each input runs from its low end to its high one, and then to any NA. False after the last. */
static bool next_values(plain_program *program) {
  for (size_t i = 0; i < program->input_count; i++) {
    const he_type *type = &program->types[i];
    const bool wraps =
        is_na(program->values[i]) || (!type->nullable && !mpz_cmp(program->values[i], type->high));
    if (wraps)
      mpz_set(program->values[i], type->low);
    else if (mpz_cmp(program->values[i], type->high) == 0)
      set_na(program->values[i]);
    else
      mpz_add_ui(program->values[i], program->values[i], 1);
    if (!wraps)
      return true;
  }
  return false;
}

static void open_at_low_ends(plain_program *program, source from) {
  plain_open(program, from);
  require(program->status == HE_OK, "%s: %s", from.text, program->error.message);
  for (size_t i = 0; i < program->input_count; i++)
    mpz_set(program->values[i], program->types[i].low);
}

/* With no leeway, though some have roots. */
static void check_everywhere(const char *text, const char *inputs) {
  plain_program program;
  open_at_low_ends(&program, (source){text, inputs, .decimals = 1});
  do {
    mpz_t *results = plain_run_both(&program, text, NULL);
    he_plain_output *right = plain_interpret(&program, text);
    for (size_t i = 0; i < program.lowered.result_count; i++)
      require(right[i].is_na ? is_na(results[i]) : mpz_cmp(right[i].integer, results[i]) == 0,
              "%s is not exact at %ld", text, mpz_get_si(program.values[0]));
    plain_outputs_free(right, &program);
    numbers_free(results, program.lowered.result_count);
  } while (next_values(&program));
  plain_close(&program);
}

START_TEST(fractions_and_roots_are_exact_everywhere) {
  for (size_t i = 0; i < EXACT_FORMS; i++) {
    static const char *const operands[] = {"(a / b)", "c", "a"};
    char *text = NULL;
    size_t next = 0;
    for (const char *at = forms[i]; *at; at++)
      *at == 'E' ? append(&text, "%s", operands[next++ % 3]) : append(&text, "%c", *at);
    check_everywhere(text, "a:-0.6..0.6 b:-2..3 c?:0.5..1.0");
    free(text);
  }
  check_everywhere(
      "r = b * sqrt(a); r, floor(r), ceil(r), round(r), r < c, r == c, r / sqrt(c), max(r, c)",
      "a:-0.02..0.37 b:-3..5 c:-0.2..1.0");
  check_everywhere("logistic(a) > 0.5, exp(a) <= 2, log(a) == 0, log(a) < -1", "a:-2.00..2.00");
  check_everywhere("sort(a, b, c, d, e, f, g, h, i, j, k)",
                   "a:u1 b:u1 c:u1 d:u1 e:u1 f:u1 g:u1 h:u1 i:u1 j:u1 k:u1");
}
END_TEST

static const struct {
  const char *text, *inputs;
  unsigned decimals;
} curves[] = {
    {"exp(x)", "x:-20.00..9.99", 4},       {"exp(x)", "x:-1.000..1.000", 12},
    {"exp(x)", "x:-128..127", 2},          {"exp(x)", "x:2.300000..2.302000", 1},
    {"log(x)", "x:-5..3000", 4},           {"log(x)", "x:0.0000..0.2000", 10},
    {"log(x)", "x:0.0..25.5", 4},          {"logistic(x)", "x:-20.00..20.00", 4},
    {"logistic(x)", "x:-1.500..1.500", 9}, {"logistic(x)", "x:0.0000..0.0500", 40},
};

START_TEST(curves_are_within_a_unit_of_mpfr) {
  plain_program program;
  open_at_low_ends(&program,
                   (source){curves[_i].text, curves[_i].inputs, .decimals = curves[_i].decimals});
  mpfr_t y, ten;
  mpfr_inits2(400, y, ten, NULL);
  do {
    mpfr_ui_pow_ui(ten, 10, program.types[0].places, MPFR_RNDN);
    mpfr_set_z(y, program.values[0], MPFR_RNDN);
    mpfr_div(y, y, ten, MPFR_RNDN);
    (strcmp(curves[_i].text, "log(x)") == 0 ? mpfr_log : mpfr_exp)(y, y, MPFR_RNDN);
    if (strcmp(curves[_i].text, "logistic(x)") == 0) {
      mpfr_add_ui(ten, y, 1, MPFR_RNDN);
      mpfr_div(y, y, ten, MPFR_RNDN);
    }
    mpz_t *result = plain_run(&program);
    mpfr_ui_pow_ui(ten, 10, curves[_i].decimals, MPFR_RNDN);
    mpfr_mul(y, y, ten, MPFR_RNDN);
    mpfr_sub_z(y, y, *result, MPFR_RNDN);
    mpfr_abs(y, y, MPFR_RNDN);
    /* Half a unit for rounding, and three hundredths for all else. */
    require(mpfr_number_p(y) ? mpfr_cmp_d(y, 0.53) < 0 : is_na(*result), "%s is off by %g at %ld",
            curves[_i].text, mpfr_get_d(y, MPFR_RNDN), mpz_get_si(program.values[0]));
    numbers_free(result, 1);
  } while (next_values(&program));
  mpfr_clears(y, ten, NULL);
  plain_close(&program);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, random_programs_agree_with_the_interpreter, 0, 3);
  tcase_add_test(tests, fractions_and_roots_are_exact_everywhere);
  tcase_add_loop_test(tests, curves_are_within_a_unit_of_mpfr, 0, HE_COUNT_OF(curves));
}
