/* Each way of saving a table gives the right cells, or a message that names the cause. */
#include <iconv.h>
#include <stdlib.h>

#include "support/test.h"
#include "transcript.h"

#define BOTH "column=rr&column=qt"
#define PLACES "column=rr=#2&column=qt=#3"
#define RR "column=rr"
#define SECOND "column=rr=#2"
#define SECONDS "column=rr&scale=rr=1000"
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
  const char *file, *arguments, *expected;
} example;

static void check_rows(const example *each) {
  transcript got = read_text(each->file, each->arguments);
  require(got.status == CSV_END && strcmp(got.rows, each->expected) == 0,
          "%s with %s gave \"%s\" %s", each->file, each->arguments, got.rows, got.message);
}

START_TEST(layouts_give_the_same_rows) {
  static const char *const files[] = {
      "id,rr,qt\n1,800,400\n2,1012,\n",
      "id,rr,qt\n1,800,400\n2,1012,NA",
      "id;rr;qt\r\n1;800;400\r\n2;1012;\r\n\r\n",
      "id\trr\tqt\r1\t800\t400\r2\t1012\t\r",
      "id|rr|qt\r\r\n1|800|400\r\r\n2|1012|na\r\r\n\x1a",
      "  id   rr  qt\n   1  800 400\n   2 1012  NA\n",
      "\xef\xbb\xbf\"id\",\"RR\",\"Qt\"\n\"1\",\"800\",\"400\"\n\"2\",\"1012\",\"\"\n",
      "id , rr , qt\n1, \"800\" ,400\xc2\xa0\n\n,,\n2,\t1012,\n",
      "sep=;\nid;rr;qt\n1;800,0;400,00\n2;1.012,0;\n",
      "\"sep=:\"\nid:rr:qt\n1:800:400\n2:1012:\n",
      "Holter export, ward 3\nRR\n\nid,rr,qt\n1,800,400\n2,1012,\n",
      "\"Holter\" export;;\n;;\nid;rr;qt\n1;800;400\n2;1012;\n;;\n",
      "# made by a device\n#id,rr,qt\n1,800,400\n# pause\n2,1012,\n",
      "\"id\",\"rr\",\"qt\"\n\"1\",\"800\",\"400\",\n\"2\",\"1012\",\"\",\n",
      "id,rr,qt,,\n1,800,400,,\n2,1012,,,\n",
      "id,rr,qt\n1,800,400,\n2,1012\n",
      "id,rr,qt\n1,800,400\n\xef\xbb\xbfID,RR,QT\n2,1012,\n",
      "id,rr,qt\n\"a, \"\"b\"\"\nc; d\",800,400\n5'10\",1012,\n",
      "id,rr,qt\n1,+800.0,4E2\n2,\"1,012\",\n",
      "id;rr;qt\n1;=\"800\";'400\n2;1\u202f012;\n",
      "id;rr;qt\n1;0800;400\n2;1'012;\n",
  };
  for (size_t i = 0; i < COUNT(files); i++) {
    check_rows(&(example){files[i], BOTH, "800,400 1012,NA"});
    check_rows(&(example){files[i], PLACES, "800,400 1012,NA"});
  }
}
END_TEST

START_TEST(cells_have_their_values) {
  static const example examples[] = {
      {"789\r\n727\r\n\r\n", RR, "789 727"},
      {"789\n727\n", "column=rr=#1:u11&no-header", "789 727"},
      {"#\u00a0Subject\n789\n727\n", RR, "789 727"},
      {"Subject 8\n\n789\n727\n", "column=rr=#1", "789 727"},
      {"0.5,\n1.5,\n", SECONDS, "500 1500"},
      {"789;\n727;\n", RR, "789 727"},
      {"@\n789\n@\n", RR "&na=@", "NA 789 NA"},
      {"872\n1 012\n996\n", RR, "872 1012 996"},
      {"x,800\ny,812\n", "column=rr=#2&group=#1&no-header", "x:800 y:812"},
      {"\"x\",800\n\"y\",812\n", "column=rr=#2&group=#1&no-header", "x:800 y:812"},
      {"\"id\",rr\n\"x\",800\n", RR, "800"},
      {",400\n812,404\n", "column=rr=#1&column=qt=#2", "NA,400 812,404"},
      {"800 400\n812 404\n", "column=rr=#1&separator=space", "800 812"},
      {"id,2023\n1,800\n", "column=rr=2023", "800"},
      {"id,2023\n1,800\n", "column=rr=#2&skip=1", "800"},
      {"id,rr\n", RR, ""},
      {"id,rr\n", "column=rr=#2", ""},
      {"\"RR\n(ms)\",QT: lead II\n800,400\n", "column=rr=rr (MS):u11&column=qt=qt: lead ii",
       "800,400"},
      {"GR\u00d6SSE\n\u22125\n", "column=size=gr\u00f6sse:-9..9", "-5"},
      {"rr\n0.6955\n-0.6955\n0.69549999999999999999\n1.008\n.5\n", SECONDS,
       "696 -696 695 1008 500"},
      {"rr\n1,008\n0,992\n", SECONDS, "1008 992"},
      {"225,796875\n1,0078125\n", SECONDS, "225797 1008"},
      {"800,0\n812,0\n", RR, "800 812"},
      {"800,5\n812,5\n", RR "&scale=rr=2&decimal-mark=,", "1601 1625"},
      {"800,5\n812,5\n", "column=rr=#1&separator=,", "800 812"},
      {"a,b\n800,5\n", "column=rr=#1", "800"},
      {"id,rr\n1,1\n2,1.125\n3,0.5\n", SECONDS, "1000 1125 500"},
      {"b,a\n1,2\n", "column=a&column=b&column=again=A", "2,1,2"},
      {"1.008\n1.120\n", SECONDS "&decimal-mark=.", "1008 1120"},
      {"id;rr\n1;1.008\n", RR "&decimal-mark=,", "1008"},
      {"rr\n1,234,567\n12,34,567\n", RR, "1234567 1234567"},
      {"rr\n2.5\n-2.5\n2.4\n", RR "&scale=rr=1", "3 -3 2"},
      {"rr\n10\n", RR "&scale=rr=0.25", "3"},
      {"rr\n-999.0\nn/a\n5\n", RR "&na=-999&na=N/A", "NA NA 5"},
      {"id;t\n1;-9,90\n2;-9,9\n3;9,9\n", "column=t&scale=t=10&na=-9,9", "NA NA 99"},
      {"t\n9.9990\n9.999\n9999\n0.5\n", "column=t&scale=t=10&na=9.999", "NA NA 99990 5"},
      {"rr,qt\n800,400\n#N/A,\n810,410\n", BOTH "&na=#N/A", "800,400 NA,NA 810,410"},
      {"id,rr,qt\n#1,800,400\n#2,810\n#3,,\n#4 left,\n", RR, "800 810 NA"},
      {"id,rr\n1,800,\n2,810,\n", RR, "800 810"},
      {"789;\n727\n", RR "&separator=;", "789 727"},
      {"RR export\nWard number 3\nid rr qt\n1 800 400\n", RR, "800"},
      {"rr\n1 012\n1 020\n", RR, "1012 1020"},
      {",0\n0,800\n", "column=rr=#2&skip=1", "800"},
      {",5\n0,800\n", "column=rr=#2&no-header&separator=,", "5 800"},
      {"dx,rr\nAML,1\nALL,2\nCholesterol total,3\n", RR, "1 2 3"},
      {"rr\n123456789012345678901234567890\n", RR ":u100", "123456789012345678901234567890"},
      {"arm,rr\n Placebo ,1\n,2\nCaf\xe9 \x80,3\n", RR "&group=ARM&encoding=windows-1252",
       "Placebo:1 NA:2 Caf\u00e9 \u20ac:3"},
      {"test,rr\nHDL,1\nLDL,2\nTotal,3\n", RR "&keep-totals", "1 2 3"},
      {"test,rr\nHDL,1\nTotal cholesterol,2\nMaxine,3\n", RR, "1 2 3"},
      {"arm,rr\na,1\nTotal,1\n", RR "&group=arm&keep-totals", "a:1 Total:1"},
      {"rr\n800\n\"\"\n810\n\"\"\n", RR, "800 NA 810 NA"},
      {"rr\n\"\"\n800\n", "column=rr=#1", "NA 800"},
      {"\"\"\n800\n", RR, "NA 800"},
      {"\"\",\"\"\nrr,qt\n1,2\n\"\",\"\"\n,\n\n3,4\n", BOTH, "1,2 NA,NA 3,4"},
  };
  for (size_t i = 0; i < COUNT(examples); i++)
    check_rows(&examples[i]);
}
END_TEST

START_TEST(a_stray_separator_parts_nothing) {
  static const char *const files[] = {
      "id,v,geno\n1,800,0|1\n2,810,1|1\n",
      "id,v,geno\n1,800,.|.\n2,810,1|1\n",
      "id,v,tags\n1,800,3;4\n2,810,5;6\n",
      "id v geno\n1 800 0|1\n2 810 1|1\n",
      "id|v|tags\n1|800|3;4\n2|810|5;6\n",
      "name,rr\nSmith; J,800\nLee; K,810\n",
      "Smith; J,800\nSmith; J,810\n",
      "Ward, east\nid;v\n1;800,0\n2;810,0\n",
      "1;800,0\n2;810,0\n",
      "1,5\t800,0\n2,5\t810,0\n",
      "1, 800, 3\n2, 810, 4\n",
  };
  for (size_t i = 0; i < COUNT(files); i++)
    check_rows(&(example){files[i], "column=v=#2", "800 810"});
}
END_TEST

START_TEST(summaries_are_refused_wherever_they_stand) {
  static const char *const labels[] = {
      "Total",    "Mean:",     "AVG.",        "SD",
      "Min",      "Max",       "Total (n=2)", "Std. Dev.",
      "Subtotal", "Mean RR",   "Average",     "Variance",
      "St. dev",  "Sub-total", "Summe",       "Standard deviation"};
  for (size_t i = 0; i < COUNT(labels); i++) {
    char text[128];
    snprintf(text, sizeof text, "id,rr\n1,8\n%s,8\n%s", labels[i],
             _i ? "2,1\n3,1\n4,1\n5,1\n6,1\n7,1\n8,1\n9,1\n10,1\n" : "");
    const transcript got = read_text(text, RR);
    assert_contains(got.message, "line 3, column 1");
    assert_contains(got.message, "--keep-totals");
    ck_assert_uint_eq(read_text(text, RR "&keep-totals").row_count, _i ? 11 : 2);
  }
}
END_TEST

static void check_refusals(const example *examples, size_t count, csv_status status) {
  for (const example *each = examples; each < examples + count; each++) {
    transcript got = read_text(each->file, each->arguments);
    require(got.status == status && strstr(got.message, each->expected),
            "%s with %s gave \"%s\" %s", each->file, each->arguments, got.rows, got.message);
  }
}

START_TEST(bad_files_are_refused) {
  static const example examples[] = {
      {"789\n\n@\n", RR,
       "t.csv, line 3, column 1: \"@\" is not a number; if it marks a missing "
       "value, add --na '@'"},
      {"id,rr\n\"a\nb\",1\n2,0.7\n", RR, "line 4, column 2: 0.7 is not a whole number"},
      {"rr\n0.7\n", RR, "--scale rr=1000"},
      {"rr\n8 0\n", RR, "not a number"},
      {"rr\n1e99999\n", RR, "not a number"},
      {"rr\n\x1b[2J\n", RR, "\" [2J\" is not"},
      {"id;rr\n1;872\n2;1.008\n", RR, "line 3, column 2: 1.008 is ambiguous"},
      {"id,rr\n1,950\n2,2.000\n", RR, "line 3, column 2: 2.000 is ambiguous"},
      {"rr,qt\nNaN,400\n812,404\n", "column=rr=#1", "line 2, column 1: \"NaN\" is not a number"},
      {"rr\n872\n1.000\n", RR, "1.000 is ambiguous"},
      {"id;rr\n1;1,008\n", SECONDS, "--decimal-mark"},
      {"rr\n1.5\n1,5\n1,500\n", SECONDS, "line 4, column 1: 1,500 is ambiguous"},
      {"rr\n1.5\n", SECONDS "&decimal-mark=,", "decimal mark that --decimal-mark names"},
      {"800,5\n812,5\n", "column=rr=#1", "line 1: the comma is ambiguous"},
      {"800 400\n812 404\n", "column=rr=#1", "line 1: the space is ambiguous"},
      {"id,2023\n1,800\n", "column=rr=#2", "add --skip 1 to pass over it, or --no-header"},
      {"id,rr\n1,800\n", "column=rr=#2&no-header", "line 1, column 2: \"rr\" is not a number"},
      {"id,RR (ms)\nx,800\n", RR,
       "no column is headed \"rr\"; choose one by its header or its "
       "#INDEX from \"id\", \"RR (ms)\""},
      {"RR (ms)\n800\n", RR, "no column is headed \"rr\""},
      {"n/a,400\n812,404\n", "column=rr=#1", "line 1: this line may be a header or data"},
      {"rr,arm\nfast,a\nslow,b\n", "column=rr=#1", "line 2, column 1: \"fast\" is not a number"},
      {"qt\n400\n", RR, "no column is headed \"rr\""},
      {"id,rr\n1,800\n", BOTH, "no column is headed \"qt\""},
      {"rr,RR\n1,2\n", RR, "columns 1 and 2 are both headed"},
      {"1;800\n", RR, "as in rr=#1"},
      {"1;800\n", "column=rr=#3", "no column #3: the table has 2"},
      {"id,rr\n1,800,5\n", RR, "line 2, column 3: the row has 3 cells"},
      {"name,age,rr,note\nLee,50,800,\nSmith, J,60,810,\n", RR, "line 3, column 5: the row has 5"},
      {"name,age,rr,note\nSmith, J,60,810,\nLee,50,800,\n", RR, "line 2, column 5: the row has 5"},
      {"id,rr,\n1,950,\n2,1,200,\n", RR, "4 cells where line 2 has 3"},
      {"\"rr\" \"qt\"\n\"1\" 800 400\n", RR, "row.names=FALSE"},
      {"\"rr\"\n\"1\" 800\n", RR, "row.names=FALSE"},
      {"    rr   qt\n0  800  400\n", RR, "row names"},
      {"rr\tqt\n1\t800\t400\n", RR, "row.names=FALSE"},
      {"\"rr\"\t\"note\"\n\"1\"\t800\t\n\"2\"\t810\t\n", RR, "row.names=FALSE"},
      {"id rr qt\n1 800 400\n2  410\n", RR, "spaces cannot mark an empty cell"},
      {",0\n0,800\n1,810\n", "column=rr=#2", "add --skip 1"},
      {"\"\",\"2023\"\n\"a\",800\n", "column=rr=#2", "add --skip 1"},
      {"rr,qt\n800,400\n#DIV/0!,\n", RR, "line 3, column 1: \"#DIV/0!\" is not a number"},
      {"id,rr\nA,<5\nB,800\n", "column=rr=#2", "line 2, column 2: \"<5\" is not a number"},
      {"rr\nNaN\n800\n", "column=rr=#1", "line 2, column 1: \"NaN\" is not a number"},
      {"id,rr\nA,800\nA Total,800\n", RR, "\"A Total\" looks like a total"},
      {"id,rr\n7,800\n7 Average,800\n", RR, "\"7 Average\" looks like a total"},
      {"id,rr\nA,800\nAll,800\n", RR, "\"All\" looks like a total"},
      {"id,rr,qt\n1,800,400\n2,81", RR, "cut short"},
      {"id,rr\n1,800\nEnd of report\n", RR, "line 3, column 2: the row has only 1"},
      {"a,b,rr\n1,1,800\n,Total,800\n", RR, "line 3, column 2: \"Total\" looks like a total"},
      {"1,800,0|1\n2,810,1|1\n", "column=rr=#2", "--separator '|' or --separator ,"},
      {"1,800,3;4\n2,810,5;6\n", "column=rr=#2", "--separator ';' or --separator ,"},
      {"1 800 0|1\n2 810 1|1\n", "column=rr=#2", "--separator '|' or --separator space"},
      {"a,b;c\nx,1;2,3\n", "column=rr=#2&no-header", "the separator is ambiguous"},
      {"Datum;rr\n24.12;950\n25.12;2.000\n", RR, "line 3, column 2: 2.000 is ambiguous"},
      {"lot;rr\n1,2;2,000\n", RR, "2,000 is ambiguous"},
      {"lot\trr\n1,2\t2.000\n", RR, "2.000 is ambiguous"},
      {"id,rr\n\"a,800\nb,812\n", RR, "line 2, column 1: a quote"},
      {"id,rr\n\"a,800\nb,812\n\"c\",820\n", RR, "line 2, column 1: a quote"},
      {"\n\n", RR, "holds no table"},
      {"PK\3\4....", RR, "workbook"},
      {"\x1f\x8b\x08", RR, "gzip"},
      {"rr\n\x81\n", RR, "--encoding"},
      {"\xff\xfer", RR, "--encoding"},
  };
  check_refusals(examples, COUNT(examples), CSV_FAILED);
  assert_contains(read_bytes("rr\n800\n80\0\n", 11, RR).message, "line 3: a zero byte");
}
END_TEST

/* Each is refused with the option that settles it, and then read. */
START_TEST(guesses_are_refused) {
  static const struct {
    const char *file, *arguments, *option, *rows;
  } cases[] = {
      {"1.000\n2.000\n", RR, "decimal-mark=,", "1000 2000"},
      {"id,rr\n1,2.000\n", RR, "decimal-mark=.", "2"},
      {"t,rr\n0.5,2.000\n", RR, "decimal-mark=.", "2"},
      {"id,2024\na,800\n", SECOND, "skip=1", "800"},
      {"id,30\na,800\nid,30\n", SECOND, "no-header", "30 800 30"},
      {"x,800\ny,812\n", SECOND, "no-header", "800 812"},
      {"2023,2024\n800,810\n", SECOND, "skip=1", "810"},
      {"2024\n800\n", RR, "skip=1", "800"},
      {"0,1\n800,400\n", SECOND, "skip=1", "400"},
      {"0\n800\n", RR, "no-header", "0 800"},
      {"a,n/a\nb,800\n", SECOND, "skip=1", "800"},
      {"a,-\nb,800\n", SECOND, "skip=1", "800"},
      {"a,\u2013\nb,800\n", SECOND, "skip=1", "800"},
      {"a,<5\nb,800\n", SECOND, "skip=1", "800"},
      {"a,\nb,800\n", SECOND, "no-header", "NA 800"},
      {"S1,lost\nS2,800\n", SECOND, "skip=1", "800"},
      {"id,rr\na,lost\nb,800\n", SECOND, "skip=2", "800"},
      {"78x9\n800\n", "column=rr=#1", "skip=1", "800"},
      {"1,790\nid,rr\n2,800\n", RR, "skip=1", "800"},
      {"arm,rr\na,1\nTotal,1\n", RR "&group=arm", "keep-totals", "a:1 Total:1"},
      {"n,arm,rr\n0,a,1\n1,Total,1\n", RR "&group=arm", "keep-totals", "a:1 Total:1"},
      {"arm,rr\na,1\nSD,0\n", RR "&group=arm", "keep-totals", "a:1 SD:0"},
      {"id,rr\na,1\nTotal,1\nb,2\nTotal,2\n", RR, "keep-totals", "1 1 2 2"},
  };
  for (size_t i = 0; i < COUNT(cases); i++) {
    char option[32], settled[64];
    snprintf(option, sizeof option, "--%s", cases[i].option);
    if (strchr(option, '='))
      *strchr(option, '=') = ' ';
    check_refusals(&(example){cases[i].file, cases[i].arguments, option}, 1, CSV_FAILED);
    snprintf(settled, sizeof settled, "%s&%s", cases[i].arguments, cases[i].option);
    check_rows(&(example){cases[i].file, settled, cases[i].rows});
  }
}
END_TEST

START_TEST(the_file_proves_what_is_data) {
  static const example examples[] = {
      {"response,rr\nSD,1\nPR,2\nSD,3\n", RR, "1 2 3"},
      {"response,rr\nSD,1\nPR,2\nSD,3\n", RR "&group=response", "SD:1 PR:2 SD:3"},
      {"name,rr\nMax,1\nMax,2\n", RR, "1 2"},
      {"drug,800\nplacebo,810\ndrug,820\n", SECOND, "800 810 820"},
      {"S9,800\nS10,810\n", SECOND, "800 810"},
      {"2024-01-31,800\n2024-02-01,810\n", SECOND, "800 810"},
      {"1999\n2003\n", RR, "1999 2003"},
      {"id,rr\na,\nb,800\n", SECOND, "NA 800"},
      {"Patient,Lee\nid,rr\n1,800\n", SECOND, "800"},
      {"Age,54\nid,rr\n1,800\n", RR, "800"},
  };
  for (size_t i = 0; i < COUNT(examples); i++)
    check_rows(&examples[i]);
}
END_TEST

START_TEST(refusals_name_their_limits) {
  assert_contains(read_text("rr\n0e4097\n", RR).message, "exponent of 4096");
  assert_contains(read_text("1e-4097\n8\n", "column=rr=#1").message, "exponent of 4096");
  assert_contains(read_text("1\n", RR "&scale=rr=1e4097").message, "exponent of 4096");
  check_rows(&(example){"rr\n0e4096\n", RR, "0"});
  static const char *const titles[] = {"title\n", "# remark\n", "\n", "line 7\n"};
  for (size_t i = 0; i < COUNT(titles); i++) {
    char text[10000], *end = text;
    for (int line = 0; line < 1000; line++)
      end = stpcpy(end, titles[i]);
    stpcpy(end, "id,rr\n1,800\n");
    assert_contains(read_text(text, RR).message, "limit of 1,000 lines");
    assert_contains(read_text(text, SECOND).message, "limit of 1,000 lines");
    check_rows(&(example){text, RR "&skip=1", "800"});
  }
}
END_TEST

START_TEST(bad_arguments_are_refused) {
  static const example examples[] = {
      {"1\n", "no-header", "--column"},
      {"1\n", "column=#1", "no name"},
      {"a,b,a-b\n1,2,3\n", "column=a-b", "as in --column 'x=a-b'"},
      {"1\n", "column=2nd=#1", "\"2nd\" is no name"},
      {"1\n", "column=rr=#0", "count from #1"},
      {"1\n", "column=rr=", "needs a header"},
      {"1\n", RR "&column=rr=#1", "two columns are named rr"},
      {"1\n", RR "&scale=qt=10", "name of a --column"},
      {"1\n", RR "&scale=rr=0", "positive"},
      {"1\n", RR "&scale=rr=1,000", "positive"},
      {"1\n", SECONDS "&scale=rr=10", "twice"},
      {"1\n", RR "&separator=;;", "one character"},
      {"1\n", RR "&decimal-mark=;", "--decimal-mark"},
      {"1\n", RR "&skip=-1", "--skip"},
  };
  check_refusals(examples, COUNT(examples), CSV_BAD_ARGUMENT);
}
END_TEST

START_TEST(assumptions_are_noted) {
  ck_assert_str_eq(read_text("id,rr\n1,800\n", RR).notes, "");
  ck_assert_str_eq(read_text("id,rr\n\n1,800\n,\n\n", RR).notes, "");
  assert_contains(read_text("id,rr\n1,800\n,\n\n2,810\n", RR).notes, "line 3: empty rows");
  assert_contains(read_text("800\n\n810\n", RR).notes, "line 2: empty lines");
  assert_contains(read_text("Ward 3\nid,rr\n1,800\n", RR).notes, "line 2: the table starts here");
  assert_contains(read_text("rr\n800\n", "column=rr=#1").notes, "taken as the header");
  assert_contains(read_text("rr\tnote\n1\t800\t\n", RR).notes, "row names");
  assert_contains(read_text("id,rr\n1\n", RR).notes, "too few cells");
}
END_TEST

START_TEST(equal_factors_have_one_text) {
  ck_assert_str_eq(read_text("1\n", RR "&scale=rr=1e3").scale, "1000");
  ck_assert_str_eq(read_text("1\n", RR "&scale=rr=1000.0").scale, "1000");
  ck_assert_str_eq(read_text("1\n", RR "&scale=rr=25e-3").scale, "0.025");
  ck_assert_str_eq(read_text("1\n", RR "&scale=rr=02.50").scale, "2.5");
  ck_assert_str_eq(read_text("1\n", RR "&scale=rr=1.0").scale, "");
  ck_assert_str_eq(read_text("Arm,rr\na,1\n", RR "&group=#1").heading, "Arm");
}
END_TEST

/* Long enough that characters and line ends straddle the reader's blocks. */
static char *long_table(const char *mark, size_t rows, const char *last) {
  char *text;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  fprintf(file, "%sarm\trr\r\n", mark);
  for (size_t i = 0; i < rows; i++)
    fputs("\U0001f600\u00e9\t800\r\n", file);
  fputs(last, file);
  fclose(file);
  return text;
}

START_TEST(wide_encodings_are_read) {
  static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"};
  char *text = long_table(_i % 2 || _i == 6 ? "\ufeff" : "", 20000, "x\tend");
  size_t left = strlen(text), capacity = 4 * left, room = capacity;
  char *bytes = malloc(capacity), *in = text, *out = bytes;
  iconv_t converter = iconv_open(encodings[_i / 2], "UTF-8");
  ck_assert_uint_eq(iconv(converter, &in, &left, &out, &room), 0);
  char arguments[64];
  snprintf(arguments, sizeof arguments, RR "&group=arm&encoding=%s",
           _i % 2 || _i == 6 ? "latin2" : encodings[_i / 2]);
  transcript got = read_bytes(bytes, capacity - room, arguments);
  ck_assert_uint_eq(got.row_count, 20000);
  assert_contains(got.rows, "\U0001f600\u00e9:800 \U0001f600\u00e9:800");
  assert_contains(got.message, "line 20002, column 2: \"end\"");
  iconv_close(converter);
  free(bytes);
  free(text);
}
END_TEST

START_TEST(a_bad_byte_matters_only_where_it_is_used) {
  static const example read[] = {
      {"Oddzia\xb3 3\nimi\xea,rr\n\xa3ukasz,800\n# \xff\n", RR, "800"},
      {"city,rr\n\xa3\xf3\x64\xbc,800\n", RR "&group=city&encoding=latin2",
       "\u0141\u00f3d\u017a:800"},
      {"\xa3\xf3\x64\xbc\n800\n", "column=rr=\u0142\u00d3D\u0179&encoding=ISO-8859-2", "800"},
      {"\x83\x7c|rr\n\x83\x7c|800\n", RR "&group=#1&encoding=Shift_JIS", "\u30dd:800"},
      {"\xe2\xe5\xf1\n800\n", "column=rr=#1", "800"},
      {"arm,rr\n\ufffd,800\n", RR "&group=arm", "\ufffd:800"},
      {"\u0386\u0531\u1ea0\n800\n", "column=rr=\u03ac\u0561\u1ea1", "800"},
  };
  for (size_t i = 0; i < COUNT(read); i++)
    check_rows(&read[i]);
  static const example refused[] = {
      {"city,rr\n\xa3\xf3\x64\xbc,800\n", RR "&group=city", "line 2, column 1: \"\ufffd"},
      {"city,rr\nA\xe9,800\n", RR "&group=city", "--encoding"},
      {"city,rr\nA\x81 ,800\n", RR "&group=city&encoding=Shift_JIS", "--encoding"},
      {"imi\xea,rr\na,800\n", RR "&group=#1", "--encoding"},
      {"id,gr\xf6sse\n1,800\n", "column=rr=gr\u00f6sse", "--encoding"},
      {"id,rr\n1,1\xa0\x30\x31\x32\n", RR, "--encoding"},
      {"\xa0\x38\n800\n", "column=rr=#1", "--encoding"},
      {"rr,arm\n1,A\xc3", RR "&group=arm", "--encoding"},
      {"id,rr\n1,8\nTotal\xa0:,8\n", RR, "--keep-totals"},
  };
  check_refusals(refused, COUNT(refused), CSV_FAILED);
  assert_contains(read_bytes("8\0\n\0", 4, RR).message, "--encoding");
}
END_TEST

START_TEST(a_late_mark_overturns_an_assumption) {
  char *text;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  for (int i = 0; i < 1500; i++)
    fputs(i ? "1.008\n" : "0.5\n", file);
  fputs("1.008,5\n", file);
  fclose(file);
  assert_contains(read_text(text, SECONDS).message, "line 1501, column 1: 1.008,5 has another");
  free(text);
}
END_TEST

START_TEST(limits_are_refused) {
  size_t size = 5 << 20;
  char *text = malloc(size);
  memset(text, '1', size);
  assert_contains(read_bytes(text, size, RR).message, "limit of 4 MiB");
  text[1] = '\n';
  assert_contains(read_bytes(text, 5000, RR).message, "limit of 4096 digits");
  free(text);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, layouts_give_the_same_rows);
  tcase_add_test(tests, cells_have_their_values);
  tcase_add_test(tests, a_stray_separator_parts_nothing);
  tcase_add_loop_test(tests, summaries_are_refused_wherever_they_stand, 0, 2);
  tcase_add_test(tests, bad_files_are_refused);
  tcase_add_test(tests, guesses_are_refused);
  tcase_add_test(tests, the_file_proves_what_is_data);
  tcase_add_test(tests, refusals_name_their_limits);
  tcase_add_test(tests, bad_arguments_are_refused);
  tcase_add_test(tests, assumptions_are_noted);
  tcase_add_test(tests, equal_factors_have_one_text);
  tcase_add_loop_test(tests, wide_encodings_are_read, 0, 7);
  tcase_add_test(tests, a_bad_byte_matters_only_where_it_is_used);
  tcase_add_test(tests, a_late_mark_overturns_an_assumption);
  tcase_add_test(tests, limits_are_refused);
}
