/* What the commands may replace, who may read it, and where their messages go. */
#include "command.h"

#define RUN "he run --key k/eval.key "
#define DECRYPT "he decrypt --key k/secret.key "

/* Each writes a different kind of file to $f, which is a link to "file". */
static const char *const WRITERS[] = {
    "f=out; he encrypt --key k/public.key --out $f a:u2=$n",
    "f=out; he eval --trace $f $n+1",
    "f=out.svg; he eval --trace $f $n+1",
    "f=out; he explain --emit-circuit $f a+a a:u$n",
};

START_TEST(an_output_replaces_only_its_own_kind_or_an_empty_file) {
  make_values("paper-1024");
  succeeds("ln -s file out; ln -s file out.svg");
  for (int old = 0; old < COUNT(WRITERS); old++) {
    ck_assert_int_eq(shell(": >file; n=1; %s && cp file before", WRITERS[old]).status, 0);
    ck_assert_int_eq(shell("n=2; %s", WRITERS[_i]).status, old == _i ? 0 : 1);
    ck_assert_int_eq(shell("cmp file before").status, old == _i ? 1 : 0);
  }
  static const char *const theirs[] = {"name,age\nAda,36\n", "1 2\n3 4\n5 6\n", "\n",
                                       "<svg xmlns='http://www.w3.org/2000/svg'/>\n"};
  for (int i = 0; i < COUNT(theirs); i++) {
    write_text("file", theirs[i]);
    const outcome refused = shell("n=2; %s", WRITERS[_i]);
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, "not overwritten");
    prints("cat file", theirs[i]);
  }
}
END_TEST

START_TEST(run_spares_a_foreign_file_before_it_loads_anything) {
  is_refused((refusal){"echo mine >notes.csv;" RUN "--out notes.csv a in.he", 1,
                       "notes.csv: it is not a file of libhe's ciphertexts"});
  prints("cat notes.csv", "mine\n");
}
END_TEST

START_TEST(a_trace_is_private) {
  prints("umask 0; for f in t.csv t.svg; do he eval --trace $f 1+1; stat -c %a $f; chmod 644 $f;"
         "he eval --trace $f 1+2; stat -c %a $f; done",
         "2\n600\n3\n600\n2\n600\n3\n600\n");
}
END_TEST

static const char *const CLOSED[] = {"<&-", ">&-", "2>&-", ">&- 2>&-", "<&- >&- 2>&-"};

START_TEST(closed_descriptors_damage_no_file) {
  const outcome result = shell(
      "set -e; echo x >t.csv; echo 3 >>t.csv; { he keygen --preset paper-1024 --out k;"
      "he encrypt --key k/public.key --out t.he --csv t.csv --column x:u2;" RUN
      "--checkpoint c --out r.he 'sum(x*x)' t.he;" RUN "--checkpoint c --out r.he 'sum(x*x)' t.he;"
      "} %s;" DECRYPT "r.he",
      CLOSED[_i]);
  ck_assert_str_eq(result.out, "9\n");
}
END_TEST

#ifdef HAVE_GENOME
START_TEST(nor_do_they_in_he_genome) {
  prints("he keygen --preset paper-1024 --out k; ln -s \"$SOURCE\"/examples/genome/* .; {"
         " he-genome encrypt --key k/secret.key --score score.txt --out g.he 23andme.txt;"
         "he-genome score --key k/eval.key --score score.txt --checkpoint c --out r.he g.he;"
         "he-genome score --key k/eval.key --score score.txt --checkpoint c --out r.he g.he;"
         "} >&- 2>&-;" DECRYPT "r.he",
         "sample,score\nsample,0.883300\n");
}
END_TEST
#endif

START_TEST(a_result_that_was_not_printed_is_a_failure) {
  static const char *const commands[] = {"he eval 1+1",
                                         "echo 1+1 | he eval",
                                         "he explain 1+1",
                                         "he presets",
                                         "he security",
                                         "he info in.he",
                                         (DECRYPT "in.he"),
                                         (RUN "--json --out r.he a in.he"),
                                         "he keygen --json --preset paper-1024 --out j",
                                         "he --version",
                                         "he --help"};
  make_values("paper-1024");
  for (int i = 0; i < COUNT(commands); i++)
    ck_assert_msg(shell("%s >&- 2>&-", commands[i]).status == 1, "%s", commands[i]);
  prints(DECRYPT "r.he", "100\n");
  ck_assert_int_eq(shell("he eval <&-").status, 1);
  ck_assert_int_eq(shell("he eval -f - <&-").status, 1);
}
END_TEST

START_TEST(a_mounted_file_is_refused_before_the_work) {
  make_values("paper-1024");
  is_refused((refusal){"touch r.he other; unshare -Urm sh -c 'mount --bind other r.he && " RUN
                       "--checkpoint c --out r.he a in.he'",
                       1, "mount point"});
  prints("ls -A", "in.he\nk\nother\nr.he\n");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, an_output_replaces_only_its_own_kind_or_an_empty_file, 0,
                      COUNT(WRITERS));
  tcase_add_test(tests, run_spares_a_foreign_file_before_it_loads_anything);
  tcase_add_test(tests, a_trace_is_private);
  tcase_add_loop_test(tests, closed_descriptors_damage_no_file, 0, COUNT(CLOSED));
#ifdef HAVE_GENOME
  tcase_add_test(tests, nor_do_they_in_he_genome);
#endif
  tcase_add_test(tests, a_result_that_was_not_printed_is_a_failure);
  if (shell("unshare -Urm mount --bind . .").status == 0)
    tcase_add_test(tests, a_mounted_file_is_refused_before_the_work);
  else
    puts("skipped one test: a mount namespace is not allowed");
}
