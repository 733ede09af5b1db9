/* --by, --overall and --join, and files of single values as rows. */
#include "command.h"

#define ENCRYPT "he encrypt --quiet --public-missing --key k/secret.key "
#define RUN "he run --quiet --key k/eval.key --out r.he "
#define SHOW " && he decrypt --key k/secret.key r.he"

static const char *const presets[] = {"paper-1024", "toy --slots 4"};

static void make_visits(const char *preset) {
  ck_assert_int_eq(shell("he keygen --preset %s --out k", preset).status, 0);
  write_text("a.csv",
             "site,arm,x,y\ns10,drug,1,7\ns2,drug,2,6\ns2,none,3,NA\ns10,drug,4,5\ns2,drug,5,4\n");
  write_text("b.csv", "ARM,Site,x\nnone,s2,7\n");
  succeeds(ENCRYPT "--out x.he --csv a.csv --column x:u3 --group site --group arm");
  succeeds(ENCRYPT "--out y.he --csv a.csv --column y:u3 --group arm --group site");
  succeeds(ENCRYPT "--out b.he --csv b.csv --column x:u3 --group arm --group site");
}

START_TEST(labels_group_as_they_are_named) {
  make_visits(presets[0]);
  prints(RUN "'t = sum(x)' x.he b.he" SHOW, "site,arm,t\ns2,drug,7\ns2,none,10\ns10,drug,5\n");
  prints(RUN "--by arm 't = sum(x)' x.he b.he" SHOW, "arm,t\ndrug,12\nnone,10\n");
  prints(RUN "--by ARM --by site 't = max(x)' x.he" SHOW,
         "arm,site,t\ndrug,s2,5\ndrug,s10,4\nnone,s2,3\n");
  prints(RUN "--overall 'sum(x)' x.he b.he" SHOW, "22\n");
  prints(RUN "--overall 'z = x + 1' b.he" SHOW, "arm,site,z\nnone,s2,8\n");
  assert_same_counts("he explain --json --by arm 'sum(x*x*x/3)' x.he",
                     RUN "--json --by arm 'sum(x*x*x/3)' x.he");
}
END_TEST

START_TEST(joined_tables_give_each_row_all_their_columns) {
  make_visits(presets[_i]);
  prints(RUN "--join --by site 't = sum(x + y)' x.he y.he" SHOW, "site,t\ns2,17\ns10,17\n");
  prints(RUN "--join 'd = y - x' y.he x.he" SHOW,
         "arm,site,d\ndrug,s10,6\ndrug,s2,4\nnone,s2,NA\ndrug,s10,1\ndrug,s2,-1\n");
}
END_TEST

/* A result of wide rows has smaller chunks than the table that it came from. */
START_TEST(tables_with_chunks_of_other_sizes_are_joined) {
  succeeds("he keygen --preset secure-128 --out k && (echo x; seq 1 600) >t.csv && " ENCRYPT
           "--out t.he --csv t.csv --column x:u10");
  succeeds(RUN "'y = x << 20' t.he && mv r.he y.he");
  prints(RUN "--join 'x = x | y >> 20 & 0' t.he y.he" SHOW " | cmp - t.csv", "");
  prints(RUN "--join 'x = y >> 20' t.he y.he" SHOW " | cmp - t.csv", "");
}
END_TEST

START_TEST(files_of_single_values_are_rows_under_a_column_function) {
  ck_assert_int_eq(shell("he keygen --preset %s --out k", presets[_i]).status, 0);
  succeeds("for v in 5 12 9; do he encrypt --key k/public.key --out bid$v.he bid:u4=$v; done;"
           "he encrypt --key k/secret.key --out least.he least:u4=6");
  prints(RUN "'max(bid), countif(bid >= least)' bid*.he least.he" SHOW, "12\n2\n");
  is_refused((refusal){RUN "'bid + 1' bid5.he bid9.he", 1, "'bid' is given twice"});
  is_refused((refusal){RUN "'max(bid)' bid5.he bid5.he", 1, "same table"});
}
END_TEST

START_TEST(what_does_not_line_up_is_refused) {
  static const refusal refusals[] = {
      {RUN "'sum(x)' x.he y.he", 1, "--join"},
      {RUN "--join 'x + y' b.he y.he", 1, "one has 1 rows, and the other 5"},
      {RUN "--join 'x + y' x.he sorted.he", 1,
       "in row 2, site is 's2' in one and 's10' in the other"},
      {RUN "--join 'x + y' x.he bare.he", 1, "grouped by site, and the other by nothing"},
      {RUN "--join 'x' x.he x.he", 1, "'x' is given twice"},
      {RUN "--by ward 'sum(x)' x.he", 2, "unknown name 'ward'; the inputs hold x, site, arm"},
      {RUN "--by x 'sum(x)' x.he", 2, "'x' cannot group rows"},
      {RUN "--by arm --by Arm 'sum(x)' x.he", 2, "twice"},
      {RUN "--by arm --overall 'sum(x)' x.he", 2, "--overall"},
      {RUN "--by arm 'x' x.he", 2, "column function"},
      {RUN "--checkpoint c --by arm 'sum(x)' x.he", 1, "another job"}};
  make_visits(presets[0]);
  succeeds("(head -1 a.csv; tail -n +2 a.csv | LC_ALL=C sort) >s.csv && " ENCRYPT
           "--out sorted.he --csv s.csv --column y:u3 --group site --group arm && " ENCRYPT
           "--out bare.he --csv a.csv --column y:u3 && " RUN
           "--checkpoint c --by site 'sum(x)' x.he && rm r.he");
  for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
    is_refused(refusals[i]);
  prints("test ! -e r.he", "");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, labels_group_as_they_are_named);
  tcase_add_loop_test(tests, joined_tables_give_each_row_all_their_columns, 0, 2);
  tcase_add_test(tests, tables_with_chunks_of_other_sizes_are_joined);
  tcase_add_loop_test(tests, files_of_single_values_are_rows_under_a_column_function, 0, 2);
  tcase_add_test(tests, what_does_not_line_up_is_refused);
}
