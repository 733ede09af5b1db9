/* Our own commands, run as a user runs them. */
#ifndef BENCH_SUITE_COMMAND_H
#define BENCH_SUITE_COMMAND_H

#include "suite/suite.h"

enum { SUITE_COMMAND_WORDS = 8 };

/* Runs the command with the arguments, each of which ends with NULL, under GNU time. Gives the most
 * memory that it held: Linux would count our own size in the peak of a direct child. */
bool suite_run_command(bench_session *bench, double *peak_bytes, const char *const *command,
                       const char *const *arguments, unsigned threads);
/* The same, but gives what it printed, to free; NULL after a failure. */
char *suite_command_output(bench_session *bench, double *peak_bytes, const char *const *command,
                           const char *const *arguments, unsigned threads);
/* The path of `he`, to free; NULL after a failure. */
char *suite_find_he(bench_session *bench);
/* NaN if there is no such file. */
double suite_file_bytes(const char *path);

/* The sum of a column of made-up heartbeat intervals, whose files are on disk with their key. */
typedef struct {
  bench_session *bench;
  const suite_keys *keys;
  char *folder, *key_path, *input_path, *output_path;
  uint64_t rows, sum;
  double input_bytes;
} suite_column;

/* Release it even if this fails. */
bool suite_column_make(bench_session *bench, suite_column *out, const char *preset, uint64_t rows);
/* Removes its files. */
void suite_column_release(suite_column *column);

typedef struct {
  const suite_column *column;
  const char *command[SUITE_COMMAND_WORDS]; /* such as he and run; ends with NULL */
  unsigned threads;
  bool by_gates; /* gives each row gates that leave its value alone, so that no tally serves */
  bench_samples peak_bytes; /* of each run */
} suite_sum;

/* Times the whole command, and checks that its output decrypts to the sum. */
bench_task suite_sum_task(suite_sum *sum);

#endif
