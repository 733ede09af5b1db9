/* All three keys or none. The test stops `he keygen` before each call that changes a folder. */
#include "command.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const long CHANGES[] = {
#ifdef SYS_rename
    SYS_mkdir,    SYS_link,   SYS_symlink,   SYS_rename,    SYS_unlink,  SYS_rmdir,
#endif
#ifdef SYS_renameat
    SYS_renameat,
#endif
    SYS_mkdirat,  SYS_linkat, SYS_symlinkat, SYS_renameat2, SYS_unlinkat};

/* ptrace takes its numbers as pointers. */
static long trace(int request, pid_t child, long address, void *data) {
  return syscall(SYS_ptrace, request, child, address, data);
}

static bool is_about_to_change_a_folder(pid_t child) {
  struct __ptrace_syscall_info call = {0};
  require(trace(PTRACE_GET_SYSCALL_INFO, child, sizeof call, &call) > 0, "cannot see the call");
  for (int i = 0; i < COUNT(CHANGES); i++)
    if (call.op == PTRACE_SYSCALL_INFO_ENTRY && (long)call.entry.nr == CHANGES[i])
      return true;
  return false;
}

/* Its process, stopped after so many changes; 0 if it ended first. Its messages go to "log". */
static pid_t keygen_stopped_after(int changes, const char *folder) {
  const pid_t child = fork();
  if (child == 0) {
    /* The leak checker needs to trace the process itself. */
    if (setenv("LSAN_OPTIONS", "detect_leaks=0", 1) == 0 && freopen("log", "w", stderr) &&
        trace(PTRACE_TRACEME, 0, 0, NULL) == 0)
      execlp("he", "he", "keygen", "--preset", "paper-1024", "--threads", "1", "--out", folder,
             (char *)NULL);
    _exit(127);
  }
  int status = 0;
  require(waitpid(child, &status, 0) == child && WIFSTOPPED(status), "cannot start he");
  require(syscall(SYS_ptrace, PTRACE_SETOPTIONS, child, 0L, (long)PTRACE_O_TRACESYSGOOD) == 0,
          "cannot trace he");
  while (trace(PTRACE_SYSCALL, child, 0, NULL) == 0 && waitpid(child, &status, 0) == child &&
         WIFSTOPPED(status))
    if (is_about_to_change_a_folder(child) && changes-- == 0)
      return child;
  require(status == 0, "he keygen failed");
  return 0;
}

static const char *const FOLDERS[][2] = {
    {"true", "new/k"}, {"mkdir k", "k"}, {"echo mine >notes", "."}};
#define START_AFRESH "rm -rf new k *.key .he-*; %s"
#define USE_THE_KEYS \
  "he encrypt --key %s/public.key --out a.he a:u1=1 && " \
  "he run --key %s/eval.key --out r.he a a.he && he decrypt --key %s/secret.key r.he"

START_TEST(a_kill_leaves_all_three_keys_or_none) {
  const char *folder = FOLDERS[_i][1];
  int none = 0, all = 0;
  for (pid_t child = 1; child;) {
    ck_assert_int_eq(shell(START_AFRESH, FOLDERS[_i][0]).status, 0);
    child = keygen_stopped_after(none + all, folder);
    ck_assert(!child || (kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child));
    const int keys = count_of(shell("find -L %s/*.key -type f", folder).out, "\n");
    ck_assert_msg(keys == 0 || keys == 3, "%d keys after %d changes", keys, none + all);
    ++*(keys ? &all : &none);
    if (shell("ls -d %s/*.key", folder).status != 0)
      continue; /* there is not even a link */
    ck_assert_int_eq(shell("he keygen --preset paper-1024 --out %s", folder).status, keys ? 1 : 0);
    ck_assert_str_eq(shell(USE_THE_KEYS, folder, folder, folder).out, "1\n");
  }
  ck_assert(none > 3 && all > 0);
  prints("find . -name '.he-*' -o -type l", "");
}
END_TEST

START_TEST(keys_that_cannot_take_their_names_are_kept) {
  const char *folder = FOLDERS[_i][1];
  pid_t child = 0;
  for (int changes = 0; !child; changes++) {
    ck_assert_int_eq(shell(START_AFRESH, FOLDERS[_i][0]).status, 0);
    child = keygen_stopped_after(changes, folder);
    ck_assert_int_gt(child, 0);
    if (!*shell("find . -name secret.key").out) {
      ck_assert(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
      child = 0;
    }
  }
  int status = 0;
  ck_assert_int_eq(shell("mkdir -p %s; echo mine >%s/public.key", folder, folder).status, 0);
  ck_assert(trace(PTRACE_DETACH, child, 0, NULL) == 0 && waitpid(child, &status, 0) == child);
  ck_assert_int_eq(WEXITSTATUS(status), 1);
  ck_assert_str_eq(shell("cat %s/*.key", folder).out, "mine\n");
  ck_assert_str_eq(shell("k=$(sed -n 's/.*kept in //p' log);" USE_THE_KEYS, "$k", "$k", "$k").out,
                   "1\n");
}
END_TEST

static bool can_trace(void) {
  const pid_t child = fork();
  if (child == 0)
    _exit(trace(PTRACE_TRACEME, 0, 0, NULL) != 0);
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

void add_tests(TCase *tests) {
  if (!can_trace())
    skip_all("ptrace is not allowed");
  tcase_add_loop_test(tests, a_kill_leaves_all_three_keys_or_none, 0, COUNT(FOLDERS));
  tcase_add_loop_test(tests, keys_that_cannot_take_their_names_are_kept, 0, COUNT(FOLDERS));
}
