#include "jobs.h"

static const int SIGNALS[] = {9, 15};

START_TEST(a_killed_job_resumes_and_repeats_nothing) {
  make_column(LONG_JOB_ROWS);
  succeeds("cp t.he r.he");
  const outcome killed =
      shell("nice -n 19 he run --checkpoint c " JOB " & " AWAIT_A_CHUNK "kill -%d $!; wait $!",
            SIGNALS[_i]);
  ck_assert_int_eq(killed.status, 128 + SIGNALS[_i]);
  prints("cmp t.he r.he; ls -A", "c\nk\nr.he\nt.csv\nt.he\n");

  const double whole =
      number_at(json_from("he explain --json 'sum(x*x/3), max(x)' t.he"), "full_adders");
  ck_assert(number_at(json_from("he run --json --checkpoint c " JOB), "full_adders") < whole);
  prints(DECRYPT_RESULT, LONG_JOB_RESULT);
  const outcome again =
      prints("rm r.he; he run --checkpoint c " JOB ";" DECRYPT_RESULT, LONG_JOB_RESULT);
  assert_contains(again.err, "resuming: ");
}
END_TEST

START_TEST(another_jobs_checkpoint_is_refused) {
  make_column(12);
  succeeds("he run --key k/eval.key --checkpoint c --out r.he 'sum(x)' t.he");
  is_refused(
      (refusal){"he run --key k/eval.key --checkpoint c --out r.he 'sum(x+1)' t.he", 1, "another"});
  prints(DECRYPT_RESULT, "66\n");
}
END_TEST

#define SUM_INTO(out) "he run --key k/eval.key --checkpoint c/ --out " out " 'sum(x)' t.he"

START_TEST(the_output_never_replaces_the_checkpoint) {
  make_column(12);
  is_refused((refusal){SUM_INTO("./c"), 1, "would overwrite the checkpoint"});
  succeeds("test ! -e c;" SUM_INTO("c.he") ";" SUM_INTO("c/r.he") "; ln -s c/chunk-000000.he link");
  is_refused((refusal){SUM_INTO("c/chunk-000000.he"), 1, "would overwrite the checkpoint"});
  is_refused((refusal){SUM_INTO("link"), 1, "would overwrite the checkpoint"});
  assert_contains(prints(SUM_INTO("r.he") ";" DECRYPT_RESULT, "66\n").err, "resuming: ");
}
END_TEST

START_TEST(a_long_job_begins_with_its_estimate) {
  succeeds("he keygen --preset toy --out k; he encrypt --key k/secret.key --out in.he a:i120=1 "
           "b:i120=2");
  const outcome result =
      shell("mkfifo log; he run --key k/eval.key --threads 1 --out r.he a/b in.he 2>log &\n"
            "{ read -r warning; read -r estimate; kill $!; cat >&2; } <log; wait $!;"
            "echo \"$estimate\"");
  assert_contains(result.out, "estimate: ");
  assert_contains(result.err, "interrupted");
  prints("ls -A", "in.he\nk\nlog\n");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_killed_job_resumes_and_repeats_nothing, 0, COUNT(SIGNALS));
  tcase_add_test(tests, another_jobs_checkpoint_is_refused);
  tcase_add_test(tests, the_output_never_replaces_the_checkpoint);
  tcase_add_test(tests, a_long_job_begins_with_its_estimate);
}
