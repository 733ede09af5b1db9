/* Columns that hold more than whole numbers, as people save them. */
#include "pipeline.h"
#include "transcript.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SEX "column=x=#1:{M,F}"
#define NAMED "column=sex:{F,M}&column=ok:bool&column=seen:date&column=t:duration"
#define PLACED "column=sex=#1:{F,M}&column=ok=#2:bool&column=seen=#3:date&column=t=#4:duration"

typedef struct {
  const char *file, *arguments, *expected;
} example;

static void check_rows(example each) {
  const transcript got = read_text(each.file, each.arguments);
  require(got.status == CSV_END && strcmp(got.rows, each.expected) == 0,
          "%s with %s gave \"%s\" %s", each.file, each.arguments, got.rows, got.message);
}

START_TEST(a_table_without_numbers_is_found) {
  static const char *const files[] = {
      "sex,ok,seen,t\nF,TRUE,1970-01-03,0:01:00\nM,no,NA,1:00:00\n",
      "Ward 3\r\n\r\nSex;OK;Seen;T\r\nF;Yes;1970-01-03;00:01:00\r\nM;False;;01:00:00\r\n;;;\r\n",
      "sex\tok\tseen\tt\n\"F\"\t1.0\t\"1970-01-03\"\t60\nM\t0.0\t\t0 days 01:00:00\n",
      "sex  ok    seen        t\nF    true  1970-01-03  0:01:00\nM    false NA          1:00:00\n",
      "sex,ok,seen,t\nF,1,1970-01-03,0:01:00\nsex,ok,seen,t\nM,0,,1:00:00\n",
  };
  const char *rows = "0,1,2,60 1,0,NA,3600";
  for (size_t i = 0; i < COUNT(files); i++) {
    check_rows((example){files[i], NAMED, rows});
    check_rows((example){files[i], PLACED, rows});
  }
  check_rows((example){strchr(files[0], '\n') + 1, PLACED, rows});
}
END_TEST

START_TEST(cells_have_their_values) {
  static const example examples[] = {
      {"F\nM\n", SEX, "0 1"},
      {"sex\nF\nM\n", SEX, "0 1"},
      {"TRUE\nFALSE\n", "column=x:bool", "1 0"},
      {"smoker\nsmoker\nnever\n", "column=smoker:{smoker,never}", "1 0"},
      {"stage I\nstage II\n", "column=x:{stage II,stage I}", "0 1"},
      {"dose,n\nMax,1\nTotal,2\n", "column=dose:{Max,Total}", "0 1"},
      {"area,n\nNA,1\n,2\nEU,3\n", "column=area:{EU,NA}", "1 NA 0"},
      {"a:b\nx=y\n", "column=c=a:b:{\"x=y\",\"p:q\"}", "1"},
      {"Time: net\n0:00:09\n", "column=t=Time: net:0:00:00..1:00:00", "9"},
      {"2 Jan 1970\n3 Jan 1970\n", "column=d:date&date-format=%d %b %Y", "1 2"},
      {"d\n01/02/1970\n", "column=d:date&date-format=%d/%m/%Y", "31"},
      {"d\n01/02/1970\n", "column=d:date&date-format=%m/%d/%Y", "1"},
      {"31/12/69\n01/01/68\n", "column=d:1900-01-01..1999-12-31&date-format=%d/%m/%y", "-1 -731"},
      {"d\n01/01/70\n29/02/00\n", "column=d:1940-01-01..2039-12-31&date-format=%d/%m/%y",
       "0 11016"},
      {"01/01/68\n", "column=d:1900-01-01..1999-12-31&date-format=%D", "-731"},
      {"d\n01/01/1968\n", "column=d:date&date-format=%m/%d/%C%y", "-731"},
      {"id;w\n1;68,25\n2;1.068,3\n3;70\n", "column=w:0.0..2000.0", "683 10683 700"},
      {"w\n1.234\n2.000\n", "column=w:0.000..9.999", "1234 2000"},
      {"w\n1.5\n", "column=w:0.0..20.0&scale=w=10", "150"},
      {"a,b,x\np,,1\n", "column=x&group=b&group=a", "NA:p:1"},
      {"800\n\n\n810\n\n", "column=x", "800 NA NA 810"},
      {"x\r\r\n800\r\r\n\r\r\n810\r\r\n", "column=x", "800 NA 810"},
      {"x\n\n800\n", "column=x", "NA 800"},
      {"Export\n\n800\n", "column=x=#1", "800"},
      {"x\r800\r\r810\r", "column=x", "800 NA 810"},
      {"x\n800\n\nx\n810\n", "column=x", "800 810"},
      {"F\n\nM\n", SEX "&group=#1", "F:0 NA:NA M:1"},
  };
  for (size_t i = 0; i < COUNT(examples); i++)
    check_rows(examples[i]);
}
END_TEST

START_TEST(an_empty_line_that_is_kept_is_not_said_to_be_passed_over) {
  const transcript got = read_text("x\n1\n\n3\n", "column=x");
  assert_contains(got.notes, "read as NA");
  ck_assert_ptr_null(strstr(got.notes, "passed over"));
}
END_TEST

START_TEST(a_lag_does_not_reach_over_a_row_that_may_be_a_gap) {
  const char *lagged = "column=a&column=p=a&lag=p";
  assert_contains(read_text("a,b\n1,2\n,\n3,4\n", lagged).message, "line 3: --lag needs");
  check_rows((example){"a,b\n,\n1,2\n\n3,4\nNA,\n,\n", lagged, "1,1 3,3 NA,NA"});
}
END_TEST

/* The integer of a text1 is its byte: A is 65. */
START_TEST(a_column_of_any_text_loses_no_row) {
  static const example read[] = {
      {"id,t\n1,A\n2,7\n3,NA\n4,B\n", "column=t=#2:text1", "65 55 NA 66"},
      {"id,t,\n1,A,\n2,B,\n", "column=t=#2:text1", "65 66"},
      {"Ward 3\nt,x\nA,5\nB,6\n", "column=t=#1:text1&column=x=#2", "65,5 66,6"},
      {"S1,A\nS2,B\n", "column=t=#2:text1&no-header", "65 66"},
      {"t\nA\nT\n", "column=t:text1&skip=1&no-header", "65 84"},
      {"t\nNa\nNA\n", "column=t:text2", "20065 NA"},
  };
  for (size_t i = 0; i < COUNT(read); i++)
    check_rows(read[i]);
  static const example refused[] = {
      {"1,A\n2,B\n", "column=t=#2:text1", "line 1: this line may be a header or data"},
      {"A,5\nB,6\n", "column=t=#1:text1&column=x=#2", "line 1: this line may be a header or data"},
      {"A\nB\n7\nC\n", "column=t=#1:text1", "line 1: this line may be a header or data"},
      {"A\n7\n", "column=t=#1:text1", "line 1: this line may be a header or data"},
      {"t\nA\nT\n", "column=t:text1", "line 3: this line may be the header again"},
  };
  for (const example *each = refused; each < refused + COUNT(refused); each++)
    assert_contains(read_text(each->file, each->arguments).message, each->expected);
}
END_TEST

/* Each is the whole end of its message. */
START_TEST(a_refusal_has_the_place_and_the_cure) {
  static const example examples[] = {
      {"x\n7\n300\n70000\n", "column=x:u8",
       "line 3, column 1: 300 is outside u8, the type of x; the type u17 would fit"},
      {"x\n-12\n68.3\n\nn/a\n112.25\n", "column=x",
       "line 3, column 1: 68.3 is not a whole number; the type -20.00..200.00 would fit; or change "
       "the unit, as with --scale x=1000"},
      {"id;x\n1;231,5\n", "column=x:100.0..220.0",
       "231,5 is outside 100.0..220.0, the type of x; the type 100.0..300.0 would fit"},
      {"x\n-999\n", "column=x:0..100",
       "the type -1000..100 would fit; if it marks a missing value, add --na '-999'"},
      {"x\n5\nNaN\n", "column=x", "is not a number; if it marks a missing value, add --na 'NaN'"},
      {"x\n5\n78x9\n", "column=x", "\"78x9\" is not a number"},
      {"x\nlost\n800\n", "column=x", "\"lost\" is not a number"},
      {"x\nTRUE\nNA\nFALSE\n", "column=x", "is not a number; the type bool would fit"},
      {"x\n0:30:10\n", "column=x:u8", "is not a number; the type duration would fit"},
      {"x\n2020-01-31\n", "column=x", "is not a number; the type date would fit"},
      {"x\nF\nU\nZ\n", "column=x:{M,F}",
       "line 3, column 1: 'U' is not one of {M,F}; the type {M,F,U,Z} would fit"},
      {"x\nAnnika\nBartholomew\n", "column=x:text4", "its type holds 4; the type text16 would fit"},
      {"f\nM\n", SEX,
       "line 1, column 1: 'f' differs from the listed 'F' in letter case or in its spaces; the "
       "type "
       "{M,F,f} would fit"},
      {"sex\nU\nM\n", SEX, "add --skip 2 to pass over it, or --no-header to read it"},
      {"id,x\n1,01/02/2020\n", "column=x=#2:date",
       "line 2, column 2: the date \"01/02/2020\" is ambiguous, and reads two ways: its format is "
       "'%d/%m/%Y' or '%m/%d/%Y'; name the format with --date-format"},
      {"x\n03/04/65\n", "column=x:date&date-format=%d/%m/%y",
       "it has no century; give it a type of at most 100 years, such as 1940-01-01..2039-12-31"},
      {"x\n03/04/65\n", "column=x:date&date-format=%D",
       "at most 100 years, such as 1940-01-01..2039-12-31"},
      {"x\n03/04/65\n", "column=x:date&date-format=%x",
       "at most 100 years, such as 1940-01-01..2039-12-31"},
      {"x\n03/04/65\n", "column=x:date&date-format=%d/%m/%2y",
       "at most 100 years, such as 1940-01-01..2039-12-31"},
      {"x\n1999-05-05\n", "column=x:2000-01-01..2030-12-31",
       "the type 1999-01-01..2030-12-31 would fit"},
      {"x\n1.234\n", "column=x:0.0..200.0", "--decimal-mark . or --decimal-mark ,"},
      {"x\n1.234\n", "column=x:0.000..2000.000", "--decimal-mark . or --decimal-mark ,"},
      {"x\n1\n", "column=x:bool&scale=x=2", "only numbers have a scale"},
      {"x\n1\n", "column=x&date-format=%F", "as in --column seen:date"},
  };
  for (const example *each = examples; each < examples + COUNT(examples); each++) {
    const transcript got = read_text(each->file, each->arguments);
    const char *end = strstr(got.message, each->expected);
    ck_assert_str_eq(end ? end : got.message, each->expected);
  }
}
END_TEST

static const char *decrypted(const char *arguments) {
  const outcome run = encrypt_table(arguments);
  ck_assert_msg(run.status == 0, "%s", run.err);
  return shell("he decrypt --key k/secret.key table.he").out;
}

START_TEST(each_kind_comes_back_as_it_prints) {
  make_keys(_i ? "--preset toy --slots 3" : "--preset paper-1024");
  write_text("t.csv", "arm,site,sbp,w,smoker,stage,seen,Time,v\n"
                      "a,x,141,68.25,TRUE,\"I, early\",31/01/2020,\"00:41:07\",-9\n"
                      "a,x,97,70,FALSE,=1+1,01/02/2020,1:00:00,\n"
                      "a,y,,70.04,NA,NA,,,88\n");
  const char *arguments =
      "--csv t.csv --group arm --group site --column sbp:u8 --column w:0.0..200.0 --column "
      "smoker:bool --column 'stage:{\"I, early\",=1+1,NA}' --column seen:date --date-format "
      "%d/%m/%Y --column t=Time:duration --column v:i8 --column prev=sbp:u8 --lag prev";
  assert_contains(encrypt_table(arguments).err, "2 cells of w were rounded");
  ck_assert_str_eq(decrypted(arguments), "arm,site,sbp,w,smoker,stage,seen,t,v,prev\n"
                                         "a,x,141,68.3,1,\"I, early\",2020-01-31,2467,-9,NA\n"
                                         "a,x,97,70.0,0,\"'=1+1\",2020-02-01,3600,NA,141\n"
                                         "a,y,NA,70.0,NA,\"NA\",NA,NA,88,NA\n");
  const char *json = shell("he decrypt --json --key k/secret.key table.he").out;
  assert_contains(json, "\"groups\": [\"arm\", \"site\"]");
  assert_contains(json, "[\"a\", \"y\", null, \"70.0\", null, \"NA\", null, null, \"88\", null]");
  const char *info = shell("he info table.he").out;
  assert_contains(info, "site (public)");
  assert_contains(info, "0.0..200.0");
  assert_contains(info, "{\"I, early\",\"=1+1\",NA}");
}
END_TEST

START_TEST(a_lone_column_lags_without_a_header) {
  make_keys("--preset toy");
  write_text("t.txt", "812\n790\n\n845\n830\n");
  ck_assert_str_eq(decrypted("--csv t.txt --column 'rr=#1:u11' --column 'prev=#1:u11' --lag prev"),
                   "rr,prev\n812,NA\n790,812\nNA,790\n845,NA\n830,845\n");
  const outcome run = encrypt_table("--csv t.txt --column rr --lag prev");
  ck_assert_int_eq(run.status, 2);
  assert_contains(run.err, "--lag prev: give the name of a --column");
}
END_TEST

START_TEST(single_values_have_every_type) {
  make_keys("--preset toy");
  const char *values = "w:0.0..200.0=70 h:-1.50..1.50=-0.125 ok:bool=Yes 's:{\"a}=b\",c}=a}=b' "
                       "d:date=31.01.2020 --date-format %d.%m.%Y t:duration=7:15:00 n:u8=0x10";
  assert_contains(encrypt_table(values).err, "h was rounded");
  ck_assert_str_eq(shell("he decrypt --names --key k/secret.key table.he && rm table.he").out,
                   "w = 70.0\nh = -0.13\nok = 1\ns = a}=b\nd = 2020-01-31\nt = 26100\nn = 16\n");
  static const char *const refused[][2] = {{"w=70.5", "'w:0.0..80.0=70.5'"},
                                           {"n:u8=300", "the type u9 would fit"},
                                           {"'s:{F,M}=X'", "the type {F,M,X} would fit"},
                                           {"d:date=01/02/2020", "reads two ways"},
                                           {"n:u8=NA", "not a number"}};
  for (size_t i = 0; i < COUNT(refused); i++) {
    const outcome run = encrypt_table(refused[i][0]);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, refused[i][1]);
  }
  ck_assert_int_ne(shell("test -e table.he").status, 0);
}
END_TEST

START_TEST(missing_cells_are_secret_unless_asked) {
  make_keys(_i ? "--preset toy --slots 2" : "--preset toy");
  write_text("a.csv", "w,sex\n68.3,F\n70,M\n1,M\n");
  write_text("b.csv", "w,sex\nNA,M\n199.9,\nNA,NA\n");
  const char *describe = "for t in a b; do he encrypt --key k/public.key --out t.he --csv $t.csv "
                         "--column w:0.0..200.0 --column 'sex:{F,M}'";
  const char *compare = "&& he info t.he >$t.txt && he info --json t.he >>$t.txt || exit 9; done; "
                        "cat b.txt; cmp a.txt b.txt";
  outcome run = shell("%s %s", describe, compare);
  ck_assert_int_eq(run.status, 0);
  assert_contains(run.out, " secret ");
  assert_contains(run.out, "\"missing\": 0, \"secret_missing\": true");
  run = shell("%s --public-missing %s", describe, compare);
  ck_assert_int_eq(run.status, 1);
  assert_contains(run.out, "\"missing\": 2, \"secret_missing\": false");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, missing_cells_are_secret_unless_asked, 0, 2);
  tcase_add_test(tests, a_table_without_numbers_is_found);
  tcase_add_test(tests, cells_have_their_values);
  tcase_add_test(tests, an_empty_line_that_is_kept_is_not_said_to_be_passed_over);
  tcase_add_test(tests, a_lag_does_not_reach_over_a_row_that_may_be_a_gap);
  tcase_add_test(tests, a_column_of_any_text_loses_no_row);
  tcase_add_test(tests, a_refusal_has_the_place_and_the_cure);
  tcase_add_loop_test(tests, each_kind_comes_back_as_it_prints, 0, 2);
  tcase_add_test(tests, a_lone_column_lags_without_a_header);
  tcase_add_test(tests, single_values_have_every_type);
}
