/* Whole `he` processes on secure-128, in a temporary folder: keygen, encrypt, run and decrypt. */
#ifndef BENCH_PACKED_COMMANDS_H
#define BENCH_PACKED_COMMANDS_H

#include "harness/bench.h"
#include "packed/beats.h"

enum { PACKED_OPTIONS = 4, PACKED_MOST_THREADS = 2 };

typedef struct {
  bench_session *bench;
  char *he, *folder, *secret_key, *public_key, *eval_key, *input, *output;
  bench_task bootstraps; /* a batch of them, which gives B */
  double keygen_seconds, eval_key_bytes;
} packed_workspace;

/* Makes the keys. Close it even if this fails. */
bool packed_workspace_open(bench_session *bench, packed_workspace *out);
void packed_workspace_close(packed_workspace *space);

typedef struct {
  const char *program;
  beats_answer_fn *answer;
  const char *encrypt_options[PACKED_OPTIONS]; /* the columns, among others; ends with NULL */
  const char *run_option;                      /* or NULL */
  unsigned most_threads, repeats;
} packed_job;

typedef struct {
  bench_samples seconds, peak_bytes;
  double bootstrap_seconds; /* B, from just before and just after the job */
  double products, hand_overs, denoises, input_bytes, output_bytes;
  char *answer; /* the first few results as they were decrypted; free it */
} packed_outcome;

/* Encrypts the table, times `he run` on it, and fails unless each result is right. Each number of
 * threads has an outcome, from one upwards. They take turns, so that drift spoils no ratio. */
bool packed_measure(const packed_workspace *space, packed_outcome *out, const packed_job *job,
                    const beat_table *table);

#endif
