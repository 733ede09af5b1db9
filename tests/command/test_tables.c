/* Columns through encrypt, run and decrypt. */
#include "command.h"

#include <stdlib.h>

#define KEYGEN "he keygen --preset paper-1024 --out k;"
#define ENCRYPT "he encrypt --key k/secret.key "
#define RUN "he run --key k/eval.key "
#define DECRYPT "he decrypt --key k/secret.key "

static void make_wards(void) {
  write_text("t.csv", "Ward,QT,rr\nA,400,0.8\nB,-5,\nA,NA,1.0005\nC,,\n");
  const outcome made = prints(KEYGEN ENCRYPT "--out t.he --csv t.csv --column qt:i10 "
                                             "--column 'rr=#3:u11' --scale rr=1000 --group Ward",
                              "");
  assert_contains(made.err, "the server will see");
}

START_TEST(rows_keep_labels_and_missing_cells) {
  make_wards();
  prints(DECRYPT "t.he", "Ward,qt,rr\nA,400,800\nB,-5,NA\nA,NA,1001\nC,NA,NA\n");
  prints(ENCRYPT "--out c.he c:u2=2;" RUN "--out r.he 'd = qt * c; d, qt < rr' t.he c.he;" DECRYPT
                 "r.he",
         "Ward,d,result2\nA,800,1\nB,-10,NA\nA,NA,NA\nC,NA,NA\n");
  prints(DECRYPT "--json r.he",
         "{\"group\": \"Ward\", \"groups\": [\"Ward\"], \"names\": [\"d\", \"result2\"], \"rows\": "
         "[[\"A\", \"800\", "
         "\"1\"], [\"B\", \"-10\", null], [\"A\", null, null], [\"C\", null, null]]}\n");

  const json_t *info = json_from("he info --json t.he");
  const json_t *rr = json_array_get(json_object_get(info, "columns"), 1);
  ck_assert(number_at(info, "rows") == 4 && number_at(rr, "missing") == 0);
  ck_assert_str_eq(text_at(info, "group"), "Ward");
  ck_assert_str_eq(text_at(rr, "scale"), "1000");
}
END_TEST

START_TEST(groups_get_a_row_each) {
  make_wards();
  prints(RUN "--decimals 2 --out r.he 'm = mean(rr); n = count(qt); m, n' t.he;" DECRYPT "r.he",
         "Ward,m,n\nA,900.50,1\nB,NA,1\nC,NA,0\n");
}
END_TEST

START_TEST(decimal_places_are_printed_and_kept) {
  write_text("t.csv", "x\n-1\n0\n0\n0\n0\n0\n0\n0\n0\n0\n0\n0\n");
  prints(KEYGEN ENCRYPT "--out t.he --csv t.csv --column x:i2;" RUN
                        "--decimals 3 --out r.he 'm = mean(x); m, mean(x*0), sum(x)' t.he;" DECRYPT
                        "r.he",
         "-0.083\n0.000\n-1\n");
  prints(RUN "--out r2.he 'm + 1' r.he;" DECRYPT "r2.he", "0.917\n");
  assert_contains(succeeds(RUN "--decimals 3 --out r.he 'sum(x) - count(x)' t.he").err,
                  "--decimals applies only");
}
END_TEST

START_TEST(no_rows_give_a_heading_or_na) {
  prints(KEYGEN "echo x |" ENCRYPT "--out t.he --csv - --column x;" DECRYPT "t.he;" RUN
                "--out r.he 'count(x), max(x)' t.he;" DECRYPT "r.he",
         "x\n0\nNA\n");
  ck_assert_uint_eq(json_array_size(json_object_get(json_from(DECRYPT "--json t.he"), "rows")), 0);
  ck_assert(
      json_is_null(json_array_get(json_object_get(json_from(DECRYPT "--json r.he"), "values"), 1)));
}
END_TEST

START_TEST(layout_options_reach_the_reader_and_tables_pool) {
  write_text("a.txt", "9|9\n1|2,5\n2|@\n3|?\n");
  write_text("b.csv", "x\n0.5\n");
  prints("he keygen --preset paper-1024 --slots 4 --out k;" ENCRYPT
         "--out a.he --csv a.txt --column 'x=#2:u6' --scale x=10 --no-header --skip 1 "
         "--separator '|' --decimal-mark , --na @ --na '?';"
         "he encrypt --key k/public.key --out b.he --csv b.csv --column x:u6 --scale x=10;" RUN
         "--out r.he 'sum(x), count(x)' a.he b.he;" DECRYPT "r.he",
         "30\n2\n");
}
END_TEST

START_TEST(labels_stay_text) {
  write_text("t.csv", "=g,x\n=1+1,1\n-2,2\n@SUM(A1),3\n\"a,\"\"b\"\"\",4\n\"a;=b\",5\nZoë,6\n");
  prints(KEYGEN ENCRYPT "--out t.he --csv t.csv --column x --group '#1';" DECRYPT "t.he",
         "\"'=g\",x\n\"'=1+1\",1\n-2,2\n\"'@SUM(A1)\",3\n\"a,\"\"b\"\"\",4\n\"a;=b\",5\nZoë,6\n");
  ck_assert_str_eq(text_at(json_from(DECRYPT "--json t.he"), "group"), "=g");
}
END_TEST

#define TABLE ENCRYPT "--out new.he --csv t.csv "
static const refusal REFUSALS[] = {
    {TABLE "--column x:u3", 1, "line 10, column 1"},
    {TABLE "--column y", 1, "y"},
    {TABLE "--column x:int", 2, "int"},
    {TABLE, 2, "--csv needs at least one --column"},
    {TABLE "--column x a=1", 2, "does not go with --csv"},
    {ENCRYPT "--out new.he --column x", 2, "need --csv"},
    {"echo 0.5 >>t.csv;" TABLE "--column x", 1, "--scale"},
    {"echo @ >>t.csv;" TABLE "--column x", 1, "--na"},
    {ENCRYPT "--out t.csv --csv t.csv --column x", 1, "would overwrite the input t.csv"},
    {ENCRYPT "--out t.csv --csv - --column x <t.csv", 1, "would overwrite the input"},
    {"ulimit -f 2;" TABLE "--column x", 1, "new.he"},
    {"ulimit -f 2;" RUN "--out new.he x+x t.he", 1, "new.he"},
    {ENCRYPT "--out s.he --csv t.csv --column x --scale x=2;" RUN "--out new.he x t.he s.he", 1,
     "t.he and s.he"},
    {ENCRYPT "--out s.he x=1;" RUN "--out new.he x t.he s.he", 1, "by t.he and by s.he"},
    {RUN "--out new.he 'count(x > 1)' t.he", 2, "countif"},
    {RUN "--decimals 1001 --out new.he 'mean(x)' t.he", 2, "--decimals takes"},
    {RUN "--checkpoint t.csv --out new.he 'sum(x)' t.he", 1, "t.csv"},
    {DECRYPT "t.he >/dev/full", 1, "cannot write to standard output"},
};

START_TEST(a_refusal_leaves_no_output) {
  make_column(12);
  is_refused(REFUSALS[_i]);
  prints("rm -f s.he; ls -A; head -n 2 t.csv", "k\nt.csv\nt.he\nx\n0\n");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, rows_keep_labels_and_missing_cells);
  tcase_add_test(tests, groups_get_a_row_each);
  tcase_add_test(tests, decimal_places_are_printed_and_kept);
  tcase_add_test(tests, no_rows_give_a_heading_or_na);
  tcase_add_test(tests, layout_options_reach_the_reader_and_tables_pool);
  tcase_add_test(tests, labels_stay_text);
  tcase_add_loop_test(tests, a_refusal_leaves_no_output, 0, COUNT(REFUSALS));
}
