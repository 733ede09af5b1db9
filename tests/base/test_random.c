/* A process with the memory and the number of its parent must not repeat its parent's secrets. */
#include "support/party.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* In the child, which is process 1 of a new namespace, this gives true. The parent waits for it. */
static bool fork_as_process_1(int more_flags, bool *succeeded) {
  const pid_t child = unshare(CLONE_NEWPID | more_flags) == 0 ? fork() : -1;
  int status = 1;
  *succeeded = child > 0 && waitpid(child, &status, 0) == child && status == 0;
  return child == 0;
}

static int user_namespace(void) {
  return geteuid() == 0 ? 0 : CLONE_NEWUSER;
}

/* The encoder was opened, and given its row, before the fork. */
static bool write_secrets(party *p, he_encoder *encoder, const char *folder) {
  he_key *key = NULL;
  he_table *table = NULL;
  return chdir(folder) == 0 && !he_keygen(p->ev, &key, NULL, NULL, p->params) &&
         !he_key_save(p->ev, "key", key) && !he_encrypt(p->ev, p->ints[0], p->public, "u8", 1) &&
         !he_int_save(p->ev, "value", p->ints[0]) && !he_encoder_finish(p->ev, &table, encoder) &&
         !he_table_save(p->ev, "table", table);
}

static bool make_secrets_in_two_clones(int kind) {
  party p = party_new(kind);
  he_encoder *encoder = NULL;
  mpz_t cell;
  bool succeeded = false;
  if (he_evaluator_set_threads(p.ev, 1) ||
      he_encoder_new(p.ev, &encoder, p.public, NULL, NULL, NULL) ||
      he_encoder_add_column(p.ev, encoder, "x", "u8", NULL) ||
      he_encoder_add_row(p.ev, encoder, NULL, &(mpz_srcptr){mpz_roinit_n(cell, &(mp_limb_t){5}, 1)},
                         1))
    return false;
  if (fork_as_process_1(0, &succeeded))
    _exit(!write_secrets(&p, encoder, "child"));
  return succeeded && write_secrets(&p, encoder, "parent");
}

/* Runs it as process 1. A process between keeps the namespace away from the caller. */
static bool in_a_namespace(bool (*action)(int), int argument) {
  bool succeeded = false;
  const pid_t between = fork();
  if (between == 0)
    _exit(fork_as_process_1(user_namespace(), &succeeded) ? !action(argument) : !succeeded);
  int status = 1;
  return waitpid(between, &status, 0) == between && status == 0;
}

START_TEST(a_clone_repeats_no_key_and_no_encryption) {
  ck_assert_int_eq(shell("mkdir parent child").status, 0);
  ck_assert(in_a_namespace(make_secrets_in_two_clones, _i));
  ck_assert_str_eq(
      shell("for f in key value table; do cmp -s parent/$f child/$f; echo $?; done").out,
      "1\n1\n1\n");
}
END_TEST

static bool is_process(int number) {
  return getpid() == number;
}

void add_tests(TCase *tests) {
  if (!in_a_namespace(is_process, 1))
    skip_all("a PID namespace is not allowed");
  /* A team of threads does not survive a fork. */
  tcase_add_loop_test(tests, a_clone_repeats_no_key_and_no_encryption, 0, PARTY_ENGINES);
}
