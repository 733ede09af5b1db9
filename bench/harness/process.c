#include "harness/process.h"

#include <ctype.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Takes the path, and gives it back if a program is there. */
static char *keep_program(char *path) {
  struct stat file;
  if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0)
    return path;
  free(path);
  return NULL;
}

static const char *chosen_path(const app_words *peers, const char *name) {
  const size_t length = strlen(name);
  for (size_t i = 0; i < peers->count; i++)
    if (strncmp(peers->items[i], name, length) == 0 && peers->items[i][length] == '=')
      return peers->items[i] + length + 1;
  char *variable = app_format("HE_%s", name);
  for (char *at = variable; *at; at++)
    *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
  const char *path = getenv(variable);
  free(variable);
  return path && *path ? path : NULL;
}

static char *find_in_build(const char *name) {
  static const char *const places[] = {"../peers", "../peers/release", "."};
  char *folder = realpath("/proc/self/exe", NULL), *found = NULL;
  char *slash = folder ? strrchr(folder, '/') : NULL;
  for (size_t i = 0; slash && !found && i < sizeof places / sizeof *places; i++)
    found = keep_program(app_format("%.*s/%s/%s", (int)(slash - folder), folder, places[i], name));
  free(folder);
  return found;
}

static char *find_on_path(const char *name) {
  char *found = NULL;
  for (const char *at = getenv("PATH"); at && *at && !found; at += *at == ':') {
    const size_t length = strcspn(at, ":");
    if (length > 0)
      found = keep_program(app_format("%.*s/%s", (int)length, at, name));
    at += length;
  }
  return found;
}

char *bench_program_find(const bench_session *bench, const char *name) {
  /* A path that the user chose is kept even if nothing is there, so that running it says so. */
  const char *chosen = chosen_path(&bench->options.peers, name);
  if (chosen)
    return app_format("%s", chosen);
  char *found = find_in_build(name);
  return found ? found : find_on_path(name);
}

static bool run_on(bench_session *bench, const char *const *arguments, FILE *input, FILE *output) {
  posix_spawn_file_actions_t actions;
  pid_t child = 0;
  int status = 0;
  if (posix_spawn_file_actions_init(&actions) != 0 ||
      posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO) != 0 ||
      posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO) != 0)
    app_need(NULL);
  const int error =
      posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    return BENCH_FAIL(bench, "cannot run %s: %s", arguments[0], strerror(error));
  if (waitpid(child, &status, 0) < 0)
    return BENCH_FAIL(bench, "cannot wait for %s: %m", arguments[0]);
  if (WIFSIGNALED(status))
    return BENCH_FAIL(bench, "%s ended with signal %d", arguments[0], WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ||
         BENCH_FAIL(bench, "%s ended with status %d", arguments[0], WEXITSTATUS(status));
}

char *bench_program_feed(bench_session *bench, const char *const *arguments,
                         bench_input_fn *write_input, const void *context) {
  FILE *input = tmpfile(), *output = tmpfile();
  if (input && write_input)
    write_input(input, context);
  char *text = NULL;
  if (!input || !output || ferror(input) || fseek(input, 0, SEEK_SET) != 0) {
    bench_record_failure(bench, "cannot write a temporary file: %m");
  } else if (run_on(bench, arguments, input, output)) {
    const size_t size = (size_t)lseek(fileno(output), 0, SEEK_END);
    text = app_zeroed(size + 1, 1);
    if (pread(fileno(output), text, size, 0) < 0)
      bench_record_failure(bench, "cannot read a temporary file: %m");
  }
  if (input)
    fclose(input);
  if (output)
    fclose(output);
  return text;
}

char *bench_program_run(bench_session *bench, const char *const *arguments) {
  return bench_program_feed(bench, arguments, NULL, NULL);
}

char *bench_temporary_folder(bench_session *bench) {
  const char *temporary = getenv("TMPDIR");
  char *folder = app_format("%s/he-bench-XXXXXX", temporary && *temporary ? temporary : "/tmp");
  if (mkdtemp(folder))
    return folder;
  bench_record_failure(bench, "cannot make %s: %m", folder);
  free(folder);
  return NULL;
}
