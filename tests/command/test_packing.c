/* --packed and --compact. */
#include "command.h"

#define OLD "\"$SOURCE\"/tests/release/format-1/secure-128"

static void make_rows(void) {
  succeeds("(echo x; seq 257 | awk '{print $1 % 4}') >257.csv && head -257 257.csv >256.csv");
}

START_TEST(the_rows_choose_unless_the_user_does) {
  static const struct {
    int rows;
    const char *option, *layout;
  } cases[] = {{256, "", "compact"},
               {257, "", "packed"},
               {257, "--compact", "compact"},
               {256, "--packed", "packed"}};
  char command[300];
  make_rows();
  succeeds("he keygen --out k");
  for (int i = 0; i < COUNT(cases); i++) {
    (void)snprintf(command, sizeof command,
                   "he encrypt --key k/secret.key --out t.he --csv - --column x:u2 %s <%d.csv && "
                   "he decrypt --key k/secret.key t.he | cmp - %d.csv",
                   cases[i].option, cases[i].rows, cases[i].rows);
    succeeds(command);
    ck_assert_str_eq(text_at(json_from("he info --json t.he"), "layout"), cases[i].layout);
    (void)snprintf(command, sizeof command, "he explain --json --rows %d %s x x:u2", cases[i].rows,
                   cases[i].option);
    ck_assert(number_at(json_from(command), "input_bytes") == file_bytes("t.he"));
  }
  assert_contains(succeeds("he info t.he").out, "layout       packed\n");
  assert_same_counts("he explain --json --compact 'sum(x * x)' t.he",
                     "he explain --json --rows 256 'sum(x * x)' x:u2");

  succeeds("he encrypt --key k/secret.key --out v.he --packed a:i3=-3 b:u1=1");
  prints("he decrypt --key k/secret.key v.he", "-3\n1\n");
  const char *explain = "he explain --json --packed 'a * b' a:i3 b:u1";
  ck_assert(number_at(json_from(explain), "input_bytes") == file_bytes("v.he"));
  ck_assert(number_at(json_from(explain), "hand_overs") > 0);
  assert_same_counts(explain, "he explain --json 'a * b' v.he");
  assert_contains(succeeds("he explain 'a * b' v.he").out, "hand-overs");
  assert_contains(succeeds("he run --key k/eval.key --out r.he 'a * b' v.he").err, " hand-overs");
  prints("he decrypt --key k/secret.key r.he", "-3\n");
  is_refused(
      (refusal){"he encrypt --key k/secret.key --out w.he --packed --csv 256.csv --column x:u500",
                2, "he: 501 bits are too wide to pack"});
  is_refused((refusal){"he encrypt --key k/public.key --out w.he --packed a:u200=1 b=2", 2,
                       "he: 232 bits are too wide to pack"});
}
END_TEST

START_TEST(other_keys_cannot_pack) {
  make_rows();
  succeeds("he keygen --preset toy --out k");
  is_refused(
      (refusal){"he encrypt --key k/secret.key --out t.he --packed a=1", 2, "these are on toy"});
  is_refused((refusal){"he encrypt --key " OLD
                       "/secret.key --out t.he --packed --csv 257.csv --column x",
                       2, "of format 1, so make new ones"});
  is_refused((refusal){"he explain --preset toy --packed --rows 5 x x:u2", 2, "packing needs"});
  is_refused((refusal){"he explain --packed --compact x x:u2", 2, "not both"});
  succeeds("he encrypt --key " OLD "/secret.key --out t.he --csv 257.csv --column x:u2");
  ck_assert_str_eq(text_at(json_from("he info --json t.he"), "layout"), "compact");
}
END_TEST

START_TEST(a_long_job_on_old_keys_says_what_new_ones_save) {
  succeeds("(echo g,x; seq 20000 | awk '{print \"g\" int($1 / 15000) \",\" $1 % 2000}') >t.csv");
  succeeds("he encrypt --key " OLD "/secret.key --out t.he --csv t.csv --column x:u11 --group g");
  const char *err = succeeds("he explain --threads 1 'countif(x < 400 && g == \"g0\")' t.he").err;
  ck_assert_int_eq(count_of(err, "\n"), 1);
  assert_contains(err, "with new keys");
  ck_assert_str_eq(succeeds("he explain 'a + 1' a:u2 " OLD "/rows.he").err, "");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_long_job_on_old_keys_says_what_new_ones_save);
  tcase_add_test(tests, the_rows_choose_unless_the_user_does);
  tcase_add_test(tests, other_keys_cannot_pack);
}
