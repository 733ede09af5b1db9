#include "command.h"

#include <stdio.h>

static const char *const EVALUATIONS[] = {
    "'(100 + 27) / -9'",
    "'a*b + a/3, sqrt(a)' a:i12=100 b=-7",
    "--public-literals 'a*b + a/3' a:i12=100 b:0..1000=7",
    "--wrap u12 'a*b/3' a=100 b=7",
    "--preset secure-128 'a+b' a:u3=1 b:u3=2",
};

START_TEST(counts_are_those_of_eval) {
  char explain[200], eval[200];
  (void)snprintf(explain, sizeof explain, "he explain --json %s", EVALUATIONS[_i]);
  (void)snprintf(eval, sizeof eval, "he eval --json %s", EVALUATIONS[_i]);
  assert_same_counts(explain, eval);
}
END_TEST

START_TEST(types_alone_are_enough) {
  ck_assert(number_at(json_from("he explain --json --preset secure-128 a a=5"), "bits") == 4);
  assert_same_counts("he explain --json 'a/b' a:i8 b:i8", "he eval --json 'a/b' a:i8=1 b:i8=2");
  assert_same_counts("he explain --json --wrap i8 'a/b'", "he eval --json --wrap i8 a/b a=1 b=2");
}
END_TEST

START_TEST(counts_and_sizes_are_those_of_run) {
  make_values("paper-1024");
  assert_same_counts("he explain --json 'a*b/3' in.he",
                     "he run --json --key k/eval.key --out r.he 'a*b/3' in.he");
  succeeds("he encrypt --key k/public.key --out p.he a:i8=1 b:i8=2");
  assert_same_counts("he explain --json 'a*b/3' p.he",
                     "he run --json --key k/eval.key --out r2.he 'a*b/3' p.he");
  const json_t *cost = json_from("he explain --json --public-literals 'a*b/3' a:i8 b:i8");
  ck_assert(number_at(cost, "input_bytes") == file_bytes("in.he"));
  ck_assert(number_at(cost, "secret_key_bytes") == file_bytes("k/secret.key"));
  ck_assert(number_at(cost, "public_key_bytes") == file_bytes("k/public.key"));
  ck_assert(number_at(cost, "eval_key_bytes") == file_bytes("k/eval.key"));
  ck_assert(number_at(cost, "memory_bytes") > 0 && number_at(cost, "eval_seconds") > 0);
  cost = json_from("he explain --json 'a*b/3' in.he");
  ck_assert(number_at(cost, "output_bytes") == file_bytes("r.he"));
}
END_TEST

START_TEST(rows_stand_in_for_a_file) {
  make_column(100);
  const char *run = "he run --json --key k/eval.key --decimals 1 --out r.he 'mean(x*x)' t.he";
  assert_same_counts("he explain --json --decimals 1 'mean(x*x)' t.he", run);
  assert_same_counts(
      "he explain --json --preset paper-1024 --decimals 1 --rows 100 'mean(x*x)' x:u4", run);
  const double alone = number_at(
      json_from("he explain --json --preset paper-1024 --rows 64 'x/y' x:u8 y:u8"), "denoises");
  ck_assert(
      number_at(
          json_from("he explain --json --preset paper-1024 --rows 64 --slots 8 'x/y' x:u8 y:u8"),
          "denoises") < alone / 4);
  is_refused((refusal){"he explain --preset toy x t.he", 2, "t.he is on paper-1024"});
}
END_TEST

START_TEST(rows_are_grouped_by_a_column_that_the_program_does_not_name) {
  write_text("t.csv", "sex,x\nF,3\nM,5\nF,1\n");
  succeeds(
      "he keygen --preset paper-1024 --out k;"
      "he encrypt --key k/secret.key --out t.he --csv t.csv --column x:u3 --column 'sex:{F,M}'");
  const char *dry =
      "he explain --json --preset paper-1024 --rows 3 --by sex 'mean(x)' x:u3 'sex:{F,M}'";
  assert_same_counts(dry, "he run --json --key k/eval.key --out r.he --by sex 'mean(x)' t.he");
  ck_assert_ptr_null(strstr(succeeds(dry).err, "does not use"));
}
END_TEST

START_TEST(the_default_preset_is_that_of_the_command_described) {
  ck_assert_str_eq(text_at(json_from("he explain --json a+1 a:u2"), "preset"), "paper-1024");
  succeeds("he keygen --out k; printf 'x\\n1\\n2\\n3\\n' >t.csv");
  succeeds("he encrypt --key k/secret.key --out s.he --csv t.csv --column x:u2;"
           "he encrypt --key k/public.key --out p.he --csv t.csv --column x:u2");
  const char *rows = "he explain --json --rows 3 'sum(x*x)' x:u2";
  ck_assert_str_eq(text_at(json_from(rows), "preset"), "secure-128");
  assert_same_counts(rows, "he run --json --key k/eval.key --out r.he 'sum(x*x)' s.he");
  assert_same_counts(rows, "he explain --json 'sum(x*x)' p.he");
  succeeds("he encrypt --key k/secret.key --out s.he --csv t.csv --column x:u2 --public-missing");
  assert_same_counts("he explain --json --rows 3 --public-missing 'sum(x*x + 1)' x:u2",
                     "he explain --json 'sum(x*x + 1)' s.he");
}
END_TEST

START_TEST(types_stand_beside_files) {
  make_column(10);
  succeeds("he encrypt --key k/secret.key --out v.he t:u4=5");
  const char *run = "he run --json --key k/eval.key --out r.he 'x*x / t' t.he v.he";
  assert_same_counts("he explain --json 'x*x / t' t.he t:u4", run);
  assert_same_counts("he explain --json --rows 10 'x*x / t' x:u4 v.he", run);
  const json_t *cost = json_from("he explain --json 'x*x / t' t:u4 t.he");
  ck_assert(number_at(cost, "input_bytes") == file_bytes("t.he") + file_bytes("v.he"));
  ck_assert(number_at(cost, "output_bytes") == file_bytes("r.he"));
  is_refused((refusal){"he explain x t.he x:u4", 1, "'x' is given twice"});
  is_refused((refusal){"he explain x+t+u t.he t:u4", 2, "unknown name 'u'"});
}
END_TEST

START_TEST(operators_add_up_and_the_dearest_is_first) {
  const json_t *cost = json_from("he explain --json 'a+b + a/b' a:i8 b:i8");
  const json_t *operators = json_object_get(cost, "operators");
  double denoises = 0;
  int divisions = 0;
  for (size_t i = 0; i < json_array_size(operators); i++) {
    const json_t *part = json_array_get(operators, i);
    denoises += number_at(part, "denoises");
    divisions += strcmp(text_at(part, "operator"), "/") == 0 &&
                 strcmp(text_at(part, "expression"), "a/b") == 0 && number_at(part, "begin") == 6 &&
                 number_at(part, "end") == 9 && number_at(part, "bits") == 9;
  }
  ck_assert(divisions == 1 && denoises == number_at(cost, "denoises"));
  assert_contains(succeeds("he explain 'a+b + a/b' a:i8 b:i8").out, "expression\n/ ");
  const outcome many = succeeds("he explain \"$(printf 'a = a/b;%.0s' $(seq 99)) a\" a:u2 b:1..3");
  assert_contains(many.out, "\nothers ");
  ck_assert_int_lt(count_of(many.out, "\n"), 45);
}
END_TEST

static const refusal MISTAKES[] = {
    {"he explain", 2, "a program is needed"},
    {"he explain 'a+b' a:i8", 2, "unknown name 'b'; give it a type"},
    {"he explain --rows 5 'sum(b)'", 2, "unknown name 'b'; give it a type"},
    {"he explain --rows 5 '1+1'", 2, "--rows needs a program with an input"},
    {"he explain a absent.he", 1, "absent.he"},
    {"he explain --rows 5 a t.he", 2, "--rows takes NAME:T"},
    {"he explain --rows 5 --emit-circuit c a a:i8", 2, "--emit-circuit takes NAME:T"},
    {"echo 1 >p; he explain --emit-circuit p -f p", 1, "would overwrite the input p"},
    {"he explain --rows 5 'count(a>1)' a:i8", 2, "countif"},
};

START_TEST(limits_hold_from_both_sides) {
  succeeds("he explain 'exp(x)' x:340..345");
  is_refused((refusal){"he explain 'exp(x)' x:340..345.001", 2, "at most 345"});
  succeeds("he explain d d:1000-01-01..9999-12-31; he explain t t:0:00:00..999999999:59:59");
  is_refused((refusal){"he explain d d:0999-12-31..9999-12-31", 2, "years 1000 to 9999"});
  is_refused((refusal){"he explain t t:0:00:00..1000000000:00:00", 2, "under 10^9 hours"});
}
END_TEST

START_TEST(mistakes_are_named) {
  is_refused(MISTAKES[_i]);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, counts_are_those_of_eval, 0, COUNT(EVALUATIONS));
  tcase_add_test(tests, types_alone_are_enough);
  tcase_add_test(tests, counts_and_sizes_are_those_of_run);
  tcase_add_test(tests, rows_stand_in_for_a_file);
  tcase_add_test(tests, rows_are_grouped_by_a_column_that_the_program_does_not_name);
  tcase_add_test(tests, the_default_preset_is_that_of_the_command_described);
  tcase_add_test(tests, types_stand_beside_files);
  tcase_add_test(tests, limits_hold_from_both_sides);
  tcase_add_test(tests, operators_add_up_and_the_dearest_is_first);
  tcase_add_loop_test(tests, mistakes_are_named, 0, COUNT(MISTAKES));
}
