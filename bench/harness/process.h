/* Other programs: the optional peers, gnuplot, and our own commands. No shell is involved. */
#ifndef BENCH_HARNESS_PROCESS_H
#define BENCH_HARNESS_PROCESS_H

#include "harness/session.h"

/* The path of a program such as "tfhe-peer", to free, or NULL if it is not installed. It is the
 * first of: --peer NAME=PATH; the variable HE_TFHE_PEER; in the build folder, peers/NAME,
 * peers/release/NAME and bin/NAME; PATH. */
char *bench_program_find(const bench_session *bench, const char *name);

typedef void bench_input_fn(FILE *out, const void *context);

/* Runs arguments[0] with the arguments, which end with NULL, on what `write_input` writes. Gives
 * its standard output, to free, or NULL after a failure. Its standard error is ours. */
char *bench_program_feed(bench_session *bench, const char *const *arguments,
                         bench_input_fn *write_input, const void *context);
/* The same with no input. */
char *bench_program_run(bench_session *bench, const char *const *arguments);

/* A new folder for their files: its path, to free, or NULL after a failure. */
char *bench_temporary_folder(bench_session *bench);

#endif
