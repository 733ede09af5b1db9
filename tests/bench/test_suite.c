#include "session.h"

START_TEST(a_quick_run_makes_the_whole_page) {
  const outcome run = shell("he-bench --quick --threads 2 --out results --page performance.md "
                            "--template \"$SOURCE/bench/performance.template.md\"");
  ck_assert_msg(run.status == 0, "%s", run.err);
  assert_contains(run.out, "(the paper's Figure 6)");
  assert_contains(run.err, "baseline: ");
  assert_file_has("performance.md", "| 41.1 min | 3,157 |");
  assert_file_has("performance.md", "- command: he-bench --quick --threads 2\n");
  assert_file_has("performance/expressions.svg", ">published</text>");
  assert_file_has("results/ops-ratios.csv", "\npaper-1024,");
  ck_assert_int_eq(shell("grep -F -e '{{' -e \"$PWD\" -e \"$SOURCE/\" performance.md").status, 1);
  ck_assert_str_eq(shell("grep -c 'did not measure it' performance.md").out, "0\n");
}
END_TEST

START_TEST(the_threshold_is_swept_beside_the_plain_rule) {
  const outcome run = shell("he-bench --quick --out results threshold");
  ck_assert_msg(run.status == 0, "%s", run.err);
  assert_file_has("results/threshold-paper-1024-denoises.svg", ">the plain rule</text>");
  assert_file_has("results/threshold-paper-1024-time.svg", ">third</text>");
  /* Only the plain rule denoises a long comparison's every carry. */
  assert_file_has("results/threshold.md", "| paper-1024 | 388 | less | 0 |");
  ck_assert_int_eq(
      shell(
          "grep '| 388 | less |' results/threshold.md | cut -d '|' -f 7 | grep -qx ' [1-9][0-9]* '")
          .status,
      0);
}
END_TEST

START_TEST(a_study_that_runs_again_replaces_its_own_results) {
  ck_assert_int_eq(shell("he-bench --quick ops baseline --out first").status, 0);
  const outcome again = shell("he-bench --quick --quiet --json --from first/results.json ops");
  ck_assert_msg(again.status == 0 && !*again.err, "%s", again.err);
  json_t *first = json_load_file("first/results.json", 0, NULL);
  json_t *second = json_loads(again.out, 0, NULL);
  const json_t *before = json_object_get(first, "tables"),
               *after = json_object_get(second, "tables");
  ck_assert_uint_eq(json_array_size(after), json_array_size(before));
  ck_assert_str_eq(bench_text_of(json_array_get(after, 0), "name"), "baseline");
  ck_assert(json_equal(json_array_get(after, 0), json_array_get(before, 3)));
  const json_t *earlier = json_object_get(second, "earlier");
  ck_assert_uint_eq(json_object_size(earlier), 1);
  ck_assert(json_equal(json_object_get(earlier, "baseline"), json_object_get(first, "run")));
  json_decref(first);
  json_decref(second);

  const outcome moved = shell("sed 's/\"cores\": \"/&9/' first/results.json > moved.json && "
                              "he-bench --quick --from moved.json ops");
  ck_assert_int_eq(moved.status, 0);
  assert_contains(moved.out, "- what differed for baseline:\n  - command: he-bench --quick");
  assert_contains(moved.out, "\n  - cores: 9");
  ck_assert_ptr_null(strstr(moved.out, "\n  - processor"));
  const outcome quoted =
      shell("sed 's/\"value\": [^,]*/\"value\": \"1\"/' first/results.json > quoted.json && "
            "he-bench --from quoted.json");
  assert_contains(quoted.err, "not from he-bench");
}
END_TEST

START_TEST(a_page_in_the_docs_is_what_its_data_and_template_make) {
  static const char *const pages[][2] = {{"performance", "performance"},
                                         {"choosing", "schemes/choosing"},
                                         {"security-calibration", "security/calibration"}};
  const outcome run =
      shell("page=%s; LC_ALL=C he-bench --from \"$SOURCE/docs/$page.json\" --page $page.md "
            "--template \"$SOURCE/bench/%s.template.md\" > tables && "
            "diff $page.md \"$SOURCE/docs\"",
            pages[_i][0], pages[_i][1]);
  ck_assert_msg(run.status == 0 && !*run.err, "%.1000s%.500s", run.out, run.err);
}
END_TEST

START_TEST(a_peer_that_fails_or_says_nothing_fails_the_run) {
  const outcome run =
      shell("he-bench --quick peer --peer tfhe-peer=/bin/%s", _i ? "false" : "true");
  ck_assert_int_eq(run.status, 1);
  assert_contains(run.err, _i ? "ended with status 1" : "the peer gave no time for gate");
}
END_TEST

START_TEST(repeats_are_counted_against_the_peer) {
  write_text("peer", "#!/bin/sh\necho version 0\n"
                     "for name in gate add lt eq mul div; do\n"
                     "  echo $name 8 1; echo $name 8 3\n"
                     "done\n");
  const outcome run = shell("chmod +x peer && he-bench --quick --repeats 2 --out results peer "
                            "--peer tfhe-peer=./peer");
  ck_assert_msg(run.status == 0, "%s", run.err);
  assert_file_has("results/peer.md", "| 2 s ±25% |");
  assert_file_has("results/peer.md", "Medians of 2 runs");
}
END_TEST

START_TEST(mistakes_are_named) {
  static const struct {
    const char *arguments, *message;
    int status;
  } cases[] = {{"opps", "no study 'opps'", 2},
               {"ops --preset huge", "no preset 'huge'", 2},
               {"--repeats 0", "from 1 to 100", 2},
               {"--threads 2x", "not '2x'", 2},
               {"--quick --full", "exclude each other", 2},
               {"--page a.md", "needs --template", 2},
               {"--peer tfhe", "NAME=PATH", 2},
               {"--nonsense", "--nonsense", 2},
               {"--from absent.json", "cannot read absent.json", 1},
               {"--from list.json", "not from he-bench", 1},
               {"--out list.json", "cannot write to the folder", 1}};
  write_text("list.json", "[]");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const outcome run = shell("he-bench %s", cases[i].arguments);
    ck_assert_msg(run.status == cases[i].status && !*run.out, "%s", cases[i].arguments);
    assert_contains(run.err, cases[i].message);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_quick_run_makes_the_whole_page);
  tcase_add_test(tests, the_threshold_is_swept_beside_the_plain_rule);
  tcase_add_test(tests, a_study_that_runs_again_replaces_its_own_results);
  tcase_add_loop_test(tests, a_page_in_the_docs_is_what_its_data_and_template_make, 0, 3);
  tcase_add_loop_test(tests, a_peer_that_fails_or_says_nothing_fails_the_run, 1, 2);
  tcase_add_test(tests, repeats_are_counted_against_the_peer);
  tcase_add_test(tests, mistakes_are_named);
}
