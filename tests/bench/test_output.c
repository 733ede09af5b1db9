#include "harness/page.h"
#include "session.h"

#include <math.h>
#include <stdlib.h>

START_TEST(labels_have_three_figures_and_a_unit) {
  static const struct {
    double value;
    bench_unit unit;
    const char *text;
  } cases[] = {{1.2345e-3, BENCH_SECONDS, "1.23 ms"},
               {0.9999, BENCH_SECONDS, "1 s"},
               {2466.7, BENCH_SECONDS, "41.1 min"},
               {69509.1, BENCH_SECONDS, "19.3 h"},
               {6e6, BENCH_BYTES, "6 MB"},
               {21200000, BENCH_PLAIN, "21,200,000"},
               {-1024, BENCH_PLAIN, "-1,024"},
               {999.7, BENCH_TIMES, "1,000×"},
               {0.9876, BENCH_SHARE, "98.8%"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const app_text label = bench_label_of(cases[i].value, cases[i].unit);
    ck_assert_str_eq(label.text, cases[i].text);
  }
}
END_TEST

START_TEST(a_table_reaches_every_format_and_text_stays_text) {
  bench_session bench = open_session();
  bench_table *table = bench_table_new(&bench, "t", "Title", "name|time");
  bench_cell_text(table, "=a|b,\"<c>\"");
  bench_cell_samples(table, &(bench_samples){3, {0.001, 0.002, 0.003}}, BENCH_SECONDS);
  bench_cell_text(table, "cannot");
  bench_cell_not_run(table, "install it.");
  bench_cell_number(table, NAN, BENCH_PLAIN);
  bench_cell_samples(table, &(bench_samples){1, {5}}, BENCH_SECONDS);
  ck_assert(bench_save_report(&bench) && bench_save(&bench, "t.txt", bench_write_text, table));
  assert_file_has("t.csv", "name,time,time spread,time least,time most,time mean,");
  assert_file_has("t.csv", "\r\n\"'=a|b,\"\"<c>\"\"\",0.002,0.0005,0.001,0.003,0.002,");
  assert_file_has("t.csv", "\r\ncannot,not run,,,,,,\r\n,5,0,5,5,5,0,1\r\n");
  assert_file_has("t.md", "|---|--:|\n| =a\\|b,\"\\<c\\>\" | 2 ms ±25% |\n");
  assert_file_has("t.md", "|  | 5 s † |\n\nNot run: install it.\nMedians of 3 runs");
  assert_file_has("t.txt", "\n  cannot        not run\n");
  json_t *saved = json_load_file("results.json", 0, NULL);
  const json_t *rows = json_object_get(json_array_get(json_object_get(saved, "tables"), 0), "rows");
  ck_assert(bench_number_of(json_array_get(json_array_get(rows, 0), 1), "most") == 0.003);
  json_decref(saved);
  bench_session_close(&bench);
}
END_TEST

START_TEST(plots_escape_text_and_leave_out_what_they_cannot_show) {
  bench_session bench = open_session();
  const bench_axis axis = {"x & y", BENCH_SECONDS, true};
  bench_plot *lines = bench_plot_lines(&bench, "lines", "a<b", axis, axis);
  bench_plot_point(lines, "</text>", 1, 1);
  bench_plot_dashed(lines, "</text>", 2, 0);
  bench_plot_point(lines, "</text>", 3, NAN);
  ck_assert_uint_eq(json_array_size(json_object_get(lines, "points")), 1);
  bench_plot_bar(bench_plot_bars(&bench, "bars", "", axis), "s", "R&D", 0.5);
  bench_plot_bars(&bench, "empty", "", axis);
  ck_assert(bench_save_report(&bench));
  assert_file_has("lines.svg", ">a&lt;b</text>");
  assert_file_has("lines.svg", ">x &amp; y</text>");
  assert_file_has("bars.svg", ">R&amp;D</text>");
  ck_assert_int_eq(shell("grep -E 'nan|inf' lines.svg bars.svg empty.svg").status, 1);
  bench_session_close(&bench);
}
END_TEST

START_TEST(what_gnuplot_would_interpret_stays_text) {
  static const struct {
    const char *text, *shown;
  } cases[] = {{"it's ''quoted'' \"twice\"", "it's ''quoted'' \"twice\""},
               {"`echo x` @name $1 # a_b^c 5%d \\", "`echo x` @name $1 # a_b^c 5%d \\"},
               {"'; print 1\nEND", "'; print 1 END"},
               {"&#x; &lt;", "&#x26;#x; &amp;lt;"}};
  bench_session bench = open_session();
  const char *text = cases[_i].text;
  const bench_axis axis = {text, BENCH_SECONDS, false};
  bench_plot_point(bench_plot_lines(&bench, "lines", text, axis, axis), text, 1, 1);
  bench_plot_bar(bench_plot_bars(&bench, "bars", text, axis), text, text, 1);
  ck_assert(bench_save_report(&bench));
  char *element = app_format(">%s</text>\n", cases[_i].shown);
  write_text("element", element);
  ck_assert_str_eq(shell("grep -cFf element lines.svg bars.svg").out, "lines.svg:4\nbars.svg:4\n");
  free(element);
  bench_session_close(&bench);
}
END_TEST

START_TEST(a_page_shows_targets_and_losses) {
  bench_session bench = open_session();
  bench_target(&bench, &(bench_samples){1, {2}}, bench_at_most(2), "A");
  bench_target(&bench, &(bench_samples){1, {1.9}}, bench_at_least(2), "B");
  bench_target(&bench, &(bench_samples){0}, bench_at_least(2), "C");
  bench_tabulate_targets(&bench);
  bench_describe(&bench, "cores", "%d", 2);
  bench_plot_bar(bench_plot_bars(&bench, "p", "P", (bench_axis){"", BENCH_PLAIN, false}), "", "",
                 1);
  write_text("template",
             "Prose\n{{run}}\n{{losses}}\n{{table none}}\n{{plot p}}\n{{table targets}}\n");
  ck_assert(bench_write_page(&bench, "page.md", "template"));
  assert_file_has("page.md", "Prose\n- cores: 2\n- B: 1.9×, where the target is at least 2×.\n"
                             "This run did not measure it.\n![P](page/p.svg)\n");
  assert_file_has("page.md", "| A | at most 2× | 2× † | met | study |\n"
                             "| B | at least 2× | 1.9× † | missed | study |\n"
                             "| C | at least 2× |  | not run | study |\n");
  assert_file_has("page/p.svg", "</svg>");

  write_text("part", "{{table targets: outcome|measure}}\nEnd\n");
  ck_assert(bench_write_page(&bench, "part.md", "part"));
  assert_file_has("part.md", "| met | A |\n| missed | B |\n| not run | C |\nEnd\n");

  write_text("bad", "{{tabel targets}}\n");
  ck_assert(!bench_write_page(&bench, "page.md", "bad"));
  assert_contains(last_failure(&bench), "{{tabel targets}}");
  write_text("good", "Other prose\n");
  ck_assert(!bench_write_page(&bench, "page.md", "good"));
  assert_file_has("page.md", "| A |");
  bench_session_close(&bench);
}
END_TEST

START_TEST(a_peer_gives_its_output_or_a_clear_failure) {
  bench_session bench = open_session();
  ck_assert_ptr_null(bench_program_find(&bench, "absent-peer"));
  char *echo = bench_program_find(&bench, "echo");
  char *output = bench_program_run(&bench, (const char *[]){echo, "$HOME; `x`", NULL});
  ck_assert_str_eq(output, "$HOME; `x`\n");
  ck_assert_ptr_null(bench_program_run(&bench, (const char *[]){"/bin/sh", "-c", "exit 3", NULL}));
  assert_contains(last_failure(&bench), "status 3");
  setenv("HE_ABSENT_PEER", "./nowhere", 1);
  char *chosen = bench_program_find(&bench, "absent-peer");
  ck_assert_ptr_null(bench_program_run(&bench, (const char *[]){chosen, NULL}));
  assert_contains(last_failure(&bench), "cannot run ./nowhere");
  free(echo);
  free(output);
  free(chosen);
  bench_session_close(&bench);
}
END_TEST

START_TEST(a_column_that_is_not_there_is_named) {
  bench_session bench = open_session();
  bench_cell_text(bench_table_new(&bench, "t", "", "a"), "x");
  write_text("template", "{{table t: a|b}}\n");
  ck_assert(!bench_write_page(&bench, "page.md", "template"));
  assert_contains(last_failure(&bench), "lacks one of the columns a|b");
  bench_session_close(&bench);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, labels_have_three_figures_and_a_unit);
  tcase_add_test(tests, a_table_reaches_every_format_and_text_stays_text);
  tcase_add_test(tests, plots_escape_text_and_leave_out_what_they_cannot_show);
  tcase_add_loop_test(tests, what_gnuplot_would_interpret_stays_text, 0, 4);
  tcase_add_test(tests, a_page_shows_targets_and_losses);
  tcase_add_test(tests, a_column_that_is_not_there_is_named);
  tcase_add_test(tests, a_peer_gives_its_output_or_a_clear_failure);
}
