/* On random programs, the circuit, the ranges, the interpreter and the reference agree. */
#include <stdlib.h>

#include "reference.h"

static void check_reference(const generated *made, const plain_program *program, mpz_t *results) {
  mpz_t *inputs = numbers_new(GENERATED_INPUTS), *expected = numbers_new(GENERATED_OUTPUTS);
  for (size_t i = 0; i < program->input_count; i++) {
    const he_expr_input input = he_expr_input_at(program->expr, i);
    if (!input.literal)
      mpz_set(inputs[input.name[0] - 'a'], program->values[i]);
  }
  const size_t count = reference_run(expected, made, inputs);
  require(count == program->lowered.result_count, "%s has %zu outputs", made->text, count);
  for (size_t i = 0; i < count; i++) {
    char report[400];
    if (mpz_cmp(results[i], expected[i]) == 0)
      continue;
    (void)gmp_snprintf(report, sizeof report, "%Zd %Zd %Zd %Zd: output %zu is %Zd, not %Zd",
                       inputs[0], inputs[1], inputs[2], inputs[3], i, results[i], expected[i]);
    ck_abort_msg("%.2000s (wrap '%s') with %s= %s", made->text, made->wrap, made->inputs, report);
  }
  numbers_free(inputs, GENERATED_INPUTS);
  numbers_free(expected, GENERATED_OUTPUTS);
}

static bool check_program(const generated *made) {
  source from = source_of(made);
  from.preset = random_below(2) ? "secure-128" : "paper-1024";
  char *title = NULL;
  append(&title, "%s (wrap '%s', %s)", made->text, made->wrap, from.preset);
  plain_program program;
  plain_open(&program, from);
  const bool accepted = program.status == HE_OK;
  require(accepted || is_fair_refusal(program.error.message), "%s: %s", title,
          program.error.message);
  for (int run = 0; accepted && run < 15; run++) {
    /* An encrypted literal is an input of the circuit, so later runs vary those too. */
    const bool as_written = run < 4;
    for (size_t i = 0; i < program.input_count; i++)
      if (!as_written || !he_expr_input_at(program.expr, i).literal)
        random_value(program.values[i], &program.types[i]);
    mpz_t *results = plain_run_both(&program, title, NULL);
    if (as_written)
      check_reference(made, &program, results);
    numbers_free(results, program.lowered.result_count);
  }
  plain_close(&program);
  free(title);
  return accepted;
}

START_TEST(circuits_agree_with_the_interpreter_and_the_reference) {
  static const struct {
    unsigned depth, most_bits;
    int programs;
  } sizes[] = {{1, 4, 2000}, {2, 5, 1500}, {3, 9, 500}, {4, 6, 200}, {2, 70, 60}};
  const int programs = repeats(sizes[_i].programs);
  int accepted = 0;
  for (int i = 0; i < programs; i++) {
    generated made;
    generate(&made, sizes[_i].depth, sizes[_i].most_bits);
    accepted += check_program(&made);
    free(made.text);
  }
  ck_assert_int_gt(accepted, programs * 8 / 10);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, circuits_agree_with_the_interpreter_and_the_reference, 0, 5);
}
