/* The integer scheme opened up: its numbers, its threshold, and runs with no denoise. */
#include "command.h"

#include <stdlib.h>

#define BLACKBOARD "--rho 2 --eta 16 --gamma 32"
#define OWN_NUMBERS "--rho 4 --eta 700 --gamma 1000 --hints 20"

static const refusal REFUSALS[] = {
    {"he eval " BLACKBOARD " 1+1", 2, "--no-denoise"},
    {"he eval " BLACKBOARD " --hints 15 1+1", 2, "--no-denoise"},
    {"he explain " BLACKBOARD " --hints 15 1+1", 2, "--no-denoise"},
    {"he keygen " BLACKBOARD " --hints 15 --out k", 2, "eta must be at least"},
    {"he eval --rho 2 --eta 16 --no-denoise 1+1", 2, "needed together"},
    {"he eval --preset toy " OWN_NUMBERS " 1+1", 2, "--preset does not go with"},
    {"he eval --no-denoise --rho 16 --eta 16 --gamma 32 1+1", 2, "rho must be from 1 to 15"},
    {"he eval --no-denoise --rho 2 --eta 16 --gamma 16 1+1", 2, "gamma must be from 17"},
    {"he eval --no-denoise --preset secure-128 1+1", 2, "needs the integer scheme"},
    {"he eval --show --preset secure-128 1+1", 2, "needs the integer scheme"},
    {"he eval --no-denoise --threshold 500 1+1", 2, "does not go with"},
    {"he eval --no-denoise </dev/null", 2, "does not work at the prompt"},
    {"he eval --threshold 387 1+1", 2,
     "from 387.76 bits, the noise of a denoised bit, to the limit of 1017"},
    {"he eval --threshold 0 </dev/null", 2, "from 387.76 bits"},
    {"he explain --threshold 1017.5 1+1", 2, "from 387.76 bits"},
    {"he eval --threshold nan 1+1", 2, "from 387.76 bits"},
    {"he eval --threshold high 1+1", 2, "a number of bits"},
};

START_TEST(mistakes_are_refused) {
  is_refused(REFUSALS[_i]);
}
END_TEST

START_TEST(own_numbers_serve_every_command) {
  prints("he eval " OWN_NUMBERS " '" SECOND_EXPRESSION "'", "294\n");
  assert_same_counts("he eval --json " OWN_NUMBERS " '" SECOND_EXPRESSION "'",
                     "he explain --json " OWN_NUMBERS " '" SECOND_EXPRESSION "'");
  prints("he keygen " OWN_NUMBERS " --out k && he encrypt --key k/public.key --out in.he a:i8=100 "
         "b:i8=-7 && he run --key k/eval.key --out r.he a/b in.he && "
         "he decrypt --key k/secret.key r.he",
         "-14\n");
  ck_assert_double_eq(number_at(json_from("he info --json k/eval.key"), "eta"), 700);
}
END_TEST

START_TEST(the_threshold_moves_the_counts_of_runs_and_dry_runs_alike) {
  const double usual = number_at(json_from("he eval --json '" THIRD_EXPRESSION "'"), "denoises");
  ck_assert_double_le(usual, 570);
  const json_t *moved = json_from("he eval --json --threshold 1017 '" THIRD_EXPRESSION "'");
  ck_assert_double_gt(number_at(moved, "denoises"), usual);
  assert_same_counts("he eval --json --threshold 1017 '" THIRD_EXPRESSION "'",
                     "he explain --json --threshold 1017 '" THIRD_EXPRESSION "'");
  make_values("paper-1024");
  const double plain = number_at(json_from("he explain --json 'a*a*b/b' in.he"), "denoises");
  ck_assert_double_ne(
      number_at(json_from("he explain --json --threshold 1017 'a*a*b/b' in.he"), "denoises"),
      plain);
  assert_same_counts("he run --json --threshold 1017 --key k/eval.key --out r.he 'a*a*b/b' in.he",
                     "he explain --json --threshold 1017 'a*a*b/b' in.he");
  prints("he decrypt --key k/secret.key r.he", "10000\n");
  is_refused((refusal){"he run --threshold 5 --key k/eval.key --out r.he a in.he", 2, "387.76"});
}
END_TEST

START_TEST(depth_is_the_longest_chain_of_denoises) {
  const char *const lattice = "he explain --json --preset secure-128 --threads 1";
  char command[200];
  (void)snprintf(command, sizeof command, "%s 'a < b, c < d' a:u8 b:u8 c:u5 d:u5", lattice);
  ck_assert_double_eq(number_at(json_from(command), "depth"), 8);
  (void)snprintf(command, sizeof command, "%s 'a & b' a:u8 b:u8", lattice);
  ck_assert_double_eq(number_at(json_from(command), "depth"), 1);
  const json_t *chain = json_from("he eval --json 'a < b' a:u256=1 b:u256=2");
  ck_assert_double_gt(number_at(chain, "depth"), 1);
  ck_assert_double_eq(number_at(chain, "depth"), number_at(chain, "denoises"));
}
END_TEST

/* Checks each line of --show, and gives the first bit that it marks, or 0. */
static long check_shown(const char *text) {
  long long p = 0, x0 = 0, q = 0, c = 0, noise = 0;
  long step = 0, first = 0, lines = 0;
  // NOLINTBEGIN(cert-err34-c): the numbers are small
  ck_assert_int_eq(sscanf(text, "p = %lld x0 = %lld = p·%lld", &p, &x0, &q), 3);
  ck_assert(p >> 15 == 1 && p % 2 == 1 && x0 >> 31 == 1 && x0 == p * q);
  for (const char *line = text; (line = strchr(line, '\n')); line++) {
    char sign = 0, end = 0;
    int bit = 0;
    if (sscanf(line, "%ld %*s %lld = p·%lld %c %lld, bit %d%c", &step, &c, &q, &sign, &noise, &bit,
               &end) != 7)
      continue;
    ck_assert(step == ++lines && c < x0 && 2 * noise < p && bit == noise % 2);
    ck_assert(c == p * q + (sign == '-' ? -noise : noise));
    first = !first && end == ';' ? step : first;
  }
  // NOLINTEND(cert-err34-c)
  ck_assert_int_gt(lines, 10);
  return first;
}

START_TEST(with_no_denoise_a_result_is_right_or_its_failure_is_located) {
  int failures = 0;
  for (int seed = 0; seed < 30; seed++) {
    const outcome got = shell("he eval --quiet --show --no-denoise " BLACKBOARD
                              " --seed %d 'a + b' a:u6=45 b:u6=27",
                              seed);
    const long first = check_shown(got.err);
    failures += got.status;
    ck_assert_str_eq(got.out, got.status ? "" : "72\n");
    if (got.status == 0)
      continue;
    char place[100];
    (void)snprintf(place, sizeof place,
                   "right value is 72: the noise first passed p/2 at gate %ld ", first);
    ck_assert(got.status == 1 && first > 0);
    assert_contains(got.err, place);
  }
  ck_assert(failures > 0 && failures < 30);
}
END_TEST

START_TEST(a_run_with_no_denoise_takes_any_program) {
  const json_t *deep = json_from("he eval --json --no-denoise --rho 1 --eta 16000 --gamma 16001 "
                                 "'a / b, a / c, w * w' a:u3=7 b:u2=2 c:u1=0 w=1.5");
  ck_assert_double_eq(number_at(deep, "denoises") + number_at(deep, "depth"), 0);
  const json_t *values = json_object_get(deep, "values");
  ck_assert_str_eq(json_string_value(json_array_get(values, 0)), "3");
  ck_assert(json_is_null(json_array_get(values, 1)));
  ck_assert_str_eq(json_string_value(json_array_get(values, 2)), "2.25");
  prints("he eval --no-denoise '13 * (16 - 4)'", "156\n");
  is_refused((refusal){"he eval --no-denoise --trace t.svg '" THIRD_EXPRESSION "'", 1, "p/2"});
  succeeds("grep -q '>p/2<' t.svg && ! grep -qi 'nan\\|inf' t.svg");
}
END_TEST

START_TEST(long_numbers_are_shortened) {
  const outcome shown = prints("he eval --quiet --show 'a & b' a:u1=1 b:u1=1", "1\n");
  assert_contains(shown.err, "(1024 bits)\nx0 = ");
  assert_contains(shown.err, "3 and: ");
  ck_assert_int_eq(count_of(shown.err, ", bit 1\n"), 3);
  ck_assert_uint_lt(strlen(shown.err), 500);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, mistakes_are_refused, 0, COUNT(REFUSALS));
  tcase_add_test(tests, own_numbers_serve_every_command);
  tcase_add_test(tests, the_threshold_moves_the_counts_of_runs_and_dry_runs_alike);
  tcase_add_test(tests, depth_is_the_longest_chain_of_denoises);
  tcase_add_test(tests, with_no_denoise_a_result_is_right_or_its_failure_is_located);
  tcase_add_test(tests, a_run_with_no_denoise_takes_any_program);
  tcase_add_test(tests, long_numbers_are_shortened);
}
