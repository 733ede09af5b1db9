/* he-mpi, with all its ranks on this machine and talking through shared memory. */
#include "jobs.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define TWO_RANKS MPIEXEC " -n 2 "

START_TEST(two_ranks_equal_one) {
  make_column(JOB_ROWS);
  assert_same_counts("he explain --json 'sum(x*x/3), max(x)' t.he", TWO_RANKS "he-mpi --json " JOB);
  prints(DECRYPT_RESULT, JOB_RESULT);
}
END_TEST

START_TEST(rows_keep_their_order_with_more_ranks_than_cores) {
  make_column(JOB_ROWS);
  prints(MPIEXEC " -n 3 he-mpi --key k/eval.key --out r.he 'x = x + x - x' t.he;" DECRYPT_RESULT
                 "| cmp - t.csv",
         "");
}
END_TEST

START_TEST(two_ranks_hand_on_tallies) {
  succeeds("he keygen --out k && seq 0 1299 | awk '{ print $1 % 13 }' >t.csv && "
           "he encrypt --key k/public.key --out t.he --no-header --csv t.csv --column x:u4");
  assert_same_counts("he explain --json 'sum(x)' t.he",
                     TWO_RANKS "he-mpi --json --key k/eval.key --out r.he 'sum(x)' t.he");
  prints(DECRYPT_RESULT, "7800\n");
}
END_TEST

START_TEST(ranks_share_every_pass_of_a_median) {
  make_column(JOB_ROWS);
  assert_same_counts("he explain --json 'median(x), sum(x)' t.he", MPIEXEC
                     " -n 3 he-mpi --json --key k/eval.key --out r.he 'median(x), sum(x)' t.he");
  prints(DECRYPT_RESULT "| head -1", "6.0000\n");
}
END_TEST

START_TEST(a_mistake_is_reported_once) {
  make_values("paper-1024");
  const outcome result = is_refused(
      (refusal){TWO_RANKS "he-mpi --key k/eval.key --out r.he 'a + c' in.he", 2, "  a + c\n"});
  ck_assert_int_eq(count_of(result.err, "  a + c\n"), 1);
}
END_TEST

START_TEST(a_rank_that_fails_says_which_it_is) {
  make_values("paper-1024");
  write_text("rank", "[ \"$OMPI_COMM_WORLD_RANK\" = 0 ] || cd k; exec he-mpi \"$@\"");
  is_refused((refusal){TWO_RANKS "sh rank --key k/eval.key --out r.he a+b in.he", 1,
                       "he-mpi, rank 1: k/eval.key"});
  prints("ls -A", "in.he\nk\nrank\n");
}
END_TEST

START_TEST(a_rank_that_dies_leaves_a_good_checkpoint) {
  make_column(LONG_JOB_ROWS);
  write_text("rank", "echo $$ >pid$OMPI_COMM_WORLD_RANK; exec nice -n 19 he-mpi \"$@\"");
  const outcome result = shell(TWO_RANKS "sh rank --checkpoint c " JOB " & " AWAIT_A_CHUNK
                                         "kill -9 $(cat pid1); wait $!");
  ck_assert_int_ne(result.status, 0);
  assert_contains(result.err, "rank 1");
  prints("ls -A", "c\nk\npid0\npid1\nrank\nt.csv\nt.he\n");
  assert_contains(
      prints(TWO_RANKS "he-mpi --checkpoint c " JOB ";" DECRYPT_RESULT, LONG_JOB_RESULT).err,
      "resuming: ");
}
END_TEST

#define ONE_RANK(binding) MPIEXEC " -n 1 " binding " he-mpi --key k/eval.key --out r.he a+b in.he"

START_TEST(a_rank_that_is_bound_says_how_to_free_it) {
  make_values("paper-1024");
  assert_contains(succeeds(ONE_RANK("--bind-to hwthread")).err, "--bind-to none");
  ck_assert_int_eq(count_of(succeeds(ONE_RANK("--bind-to none")).err, "--bind-to"), 0);
}
END_TEST

static bool may_use_every_processor_of_several(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) > 1 &&
         CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_ONLN);
}

START_TEST(closed_descriptors_do_no_harm) {
  make_values("paper-1024");
  write_text("rank", "exec he-mpi \"$@\" <&- >&- 2>&-");
  prints(TWO_RANKS "sh rank --key k/eval.key --out r.he a+b in.he;" DECRYPT_RESULT, "93\n");
  ck_assert_int_eq(shell(MPIEXEC " -n 1 sh rank --version").status, 1);
}
END_TEST

void add_tests(TCase *tests) {
  static const char *const settings[][2] = {
      {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
      {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
      {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
      {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
      {"OMPI_MCA_pml", "ob1"},
      {"OMPI_MCA_btl", "self,vader"},
      {"OMPI_MCA_oob_tcp_if_include", "lo"},
      /* Open MPI leaks from plug-ins that it has unloaded, so no suppression can name them. */
      {"LSAN_OPTIONS", "detect_leaks=0"}};
  if (!*MPIEXEC)
    skip_all("Open MPI was not found");
  for (int i = 0; i < COUNT(settings); i++)
    (void)setenv(settings[i][0], settings[i][1], 1);
  if (may_use_every_processor_of_several())
    tcase_add_test(tests, a_rank_that_is_bound_says_how_to_free_it);
  tcase_add_test(tests, closed_descriptors_do_no_harm);
  tcase_add_test(tests, two_ranks_equal_one);
  tcase_add_test(tests, two_ranks_hand_on_tallies);
  tcase_add_test(tests, rows_keep_their_order_with_more_ranks_than_cores);
  tcase_add_test(tests, ranks_share_every_pass_of_a_median);
  tcase_add_test(tests, a_mistake_is_reported_once);
  tcase_add_test(tests, a_rank_that_fails_says_which_it_is);
  tcase_add_test(tests, a_rank_that_dies_leaves_a_good_checkpoint);
}
