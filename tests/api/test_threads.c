/* The library's threads, beside the application's own and under the limits of the process. */
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/team.h"
#include "support/party.h"

enum { MEGABYTE = 1 << 20, MOST_THREADS = 1024 };

static void expect_product(party *p) {
  he_int *x = party_encrypt(p, 0, "u4", 13), *y = party_encrypt(p, 1, "u4", 11);
  require_ok(p->ev, he_mul(p->ev, x, x, y));
  ck_assert_int_eq(party_decrypt(p, x), 143);
}

static void count_helped(void *count) {
  *(atomic_int *)count += he_team_can_help();
}

START_TEST(tasks_are_offered_only_in_our_own_team) {
  atomic_int ours = 0, alone = 0, theirs = 0;
  he_team_run(2, count_helped, &ours);
  he_team_run(1, count_helped, &alone);
#pragma omp parallel num_threads(2)
  count_helped(&theirs);
  ck_assert_int_eq(ours, 2);
  ck_assert_int_eq(alone, 0);
  ck_assert_int_eq(theirs, 0);
}
END_TEST

/* The modulus is long enough for its transforms to be shared. */
START_TEST(a_key_opens_whole_in_a_region_that_is_cancelled) {
  party p = party_of_numbers(8, 1024, 400000, 64, 1);
  void *bytes = NULL;
  size_t size = 0;
  he_key *unopened = NULL;
  require_ok(p.ev, he_key_export(p.ev, &bytes, &size, p.eval));
  require_ok(p.ev, he_key_import(p.ev, &unopened, bytes, size));
  he_status status = HE_ERR_KEY;
  atomic_bool began = false;
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 0) {
      atomic_store(&began, true);
      usleep(50000);
      status = he_evaluator_set_key(p.ev, unopened);
    } else {
      while (!began)
        usleep(100);
#pragma omp cancel parallel
    }
#pragma omp barrier
  }
  ck_assert_int_eq(status, HE_OK);
  /* A key that was opened wrongly never finishes a product. */
  alarm(120);
  expect_product(&p);
  he_bytes_free(bytes, size);
  party_free(&p);
  he_key_free(unopened);
}
END_TEST

START_TEST(a_child_computes_with_the_evaluator_of_its_parent) {
  party p = party_new(_i);
  expect_product(&p);
  const pid_t child = fork();
  if (child == 0) {
    expect_product(&p);
    _exit(EXIT_SUCCESS);
  }
  int status = -1;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert_int_eq(status, 0);
  party_free(&p);
}
END_TEST

static void limit_process(int resource, rlim_t bytes) {
  ck_assert_int_eq(setrlimit(resource, &(struct rlimit){bytes, bytes}), 0);
}

START_TEST(a_run_starts_no_more_threads_than_fit) {
  party p = party_of_preset("toy");
  limit_process(_i ? RLIMIT_DATA : RLIMIT_AS, 1500 * (rlim_t)MEGABYTE);
  require_ok(p.ev, he_evaluator_set_threads(p.ev, MOST_THREADS));
  expect_product(&p);
  party_free(&p);
}
END_TEST

/* OpenMP reads its settings as the program is loaded. */
static void start_again_with_cancellation(void) {
  if (getenv("OMP_CANCELLATION") || setenv("OMP_CANCELLATION", "true", 1) != 0)
    return;
  execl("/proc/self/exe", "api_test_threads", (char *)NULL);
  perror("cannot start again");
  exit(EXIT_FAILURE);
}

/* A sanitizer reserves terabytes, and cannot run under a limit. */
static bool can_be_limited(void) {
  char pages[32] = "";
  FILE *sizes = fopen("/proc/self/statm", "re");
  if (!sizes)
    return false;
  const bool known = fgets(pages, sizeof pages, sizes);
  (void)fclose(sizes);
  return known && strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE) < 500.0 * MEGABYTE;
}

void add_tests(TCase *tests) {
  start_again_with_cancellation();
  tcase_add_test(tests, tasks_are_offered_only_in_our_own_team);
  tcase_add_test(tests, a_key_opens_whole_in_a_region_that_is_cancelled);
  tcase_add_loop_test(tests, a_child_computes_with_the_evaluator_of_its_parent, 0, PARTY_ENGINES);
  if (!can_be_limited())
    return;
  tcase_add_loop_test(tests, a_run_starts_no_more_threads_than_fit, 0, 2);
}
