/* `he encrypt --csv`: what reaches the table, and what a refusal leaves behind. */
#include "pipeline.h"

START_TEST(rows_come_back_from_a_pipe) {
  make_keys("--preset paper-1024");
  write_text("t.csv", "Ward 3\r\nArm;RR\r\nCaf\xe9;0,8005\r\n=1+1;@\r\n");
  outcome run = shell("cat t.csv | he encrypt --key k/public.key --out table.he --csv - "
                      "--column rr:u11 --scale rr=1e3 --na @ --group arm --encoding cp1252 && "
                      "he decrypt --key k/secret.key table.he");
  ck_assert_str_eq(run.out, "arm,rr\nCaf\u00e9,801\n\"'=1+1\",NA\n");
  assert_contains(run.err, "line 2: the table starts here");
}
END_TEST

START_TEST(a_signed_number_is_no_formula) {
  make_keys("--preset toy");
  write_text("t.csv", "dose;x\n-0.5;1\n+1e-3;1\n-0,5;1\n-;1\n-1+A1;1\n-e1;1\n");
  outcome run = shell("he encrypt --key k/secret.key --out t.he --csv t.csv --column x:u1 "
                      "--group dose && he decrypt --key k/secret.key t.he");
  ck_assert_str_eq(run.out, "dose,x\n-0.5,1\n+1e-3,1\n\"-0,5\",1\n-,1\n\"'-1+A1\",1\n\"'-e1\",1\n");
}
END_TEST

START_TEST(programs_are_decoded_as_tables_are) {
  write_text("p", "6 \xd7 7 # caf\xe9\n");
  write_text("c", "1 3\n2 1 1\n1 1\n\n2 1 0 1 2\xa0XOR\n");
  static const char *const ways[] = {"-f p", "-f - <p", "<p"};
  for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
    ck_assert_str_eq(shell("he eval --preset toy --encoding latin1 %s", ways[i]).out, "42\n");
    assert_contains(shell("he eval --preset toy %s", ways[i]).err,
                    "line 1, column 3: the program has a byte that is no character; name");
  }
  ck_assert_str_eq(shell("printf '6 # \\351' | he eval --preset toy -f -").out, "6\n");
  ck_assert_str_eq(shell("iconv -f latin1 -t UTF-32 p | he eval --preset toy").out, "42\n");
  assert_contains(shell("he explain --circuit c").err, "--encoding");
}
END_TEST

START_TEST(options_settle_what_is_ambiguous) {
  make_keys("--preset paper-1024");
  write_text("t.csv", "1;2;3\n1:1.008\n2:872\n");
  ck_assert_str_eq(result_of("--csv t.csv --column 'rr=#2:u11' --skip 1 --separator : "
                             "--decimal-mark ,",
                             "'sum(rr)'"),
                   "1880\n");
}
END_TEST

START_TEST(a_refusal_leaves_no_file) {
  static const struct {
    const char *arguments, *message;
    int status;
  } cases[] = {
      {"--csv t.csv --column qt --column rr:0..1023",
       "t.csv, line 4, column 2: 1100 is outside 0..1023, the type of rr", 1},
      {"--csv t.csv --column rr:u11 --scale rr=10", "line 2, column 2: 800 times 10 is outside u11",
       1},
      {"--csv t.csv --column arm", "the type {a,b} would fit", 1},
      {"--csv t.csv --column pr", "no column is headed \"pr\"", 1},
      {"--csv none.csv --column rr", "none.csv: cannot open it", 1},
      {"--csv k --column rr", "k: cannot read it", 1},
      {"--csv t.csv --column rr --encoding klingon", "--encoding takes", 2},
      {"--csv t.csv --column rr:float", "float", 2},
      {"--csv t.csv --column rr --scale qt=2", "--scale", 2},
  };
  make_keys("--preset paper-1024");
  write_text("t.csv", "arm,rr,qt\na,800,400\n\nb,1100,410\n");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    outcome run = encrypt_table(cases[i].arguments);
    assert_contains(run.err, cases[i].message);
    ck_assert_int_eq(run.status, cases[i].status);
    ck_assert_str_eq(shell("ls -A | grep table").out, "");
  }
  ck_assert_int_ne(
      shell("he encrypt --key k/secret.key --out t.csv --csv t.csv --column rr").status, 0);
  ck_assert_str_eq(shell("head -1 t.csv").out, "arm,rr,qt\n");
}
END_TEST

START_TEST(equal_scales_pool) {
  make_keys("--preset paper-1024");
  write_text("t.csv", "0.8\n");
  const char *encrypt = "he encrypt --key k/secret.key --csv t.csv --column rr:u11";
  shell("%s --scale rr=1e3 --out same.he; %s --scale rr=100 --out other.he", encrypt, encrypt);
  ck_assert_str_eq(result_of("--csv t.csv --column rr:u11 --scale rr=1000", "'sum(rr)' same.he"),
                   "1600\n");
  outcome run = shell("he run --key k/eval.key --out x.he 'sum(rr)' same.he other.he");
  ck_assert_int_eq(run.status, 1);
  assert_contains(run.err, "scale");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, rows_come_back_from_a_pipe);
  tcase_add_test(tests, a_signed_number_is_no_formula);
  tcase_add_test(tests, programs_are_decoded_as_tables_are);
  tcase_add_test(tests, options_settle_what_is_ambiguous);
  tcase_add_test(tests, a_refusal_leaves_no_file);
  tcase_add_test(tests, equal_scales_pool);
}
