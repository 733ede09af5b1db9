/* The two sides that `he eval` plays. The server has its own evaluator, and is handed the
 * evaluation key and ciphertexts and nothing else. */
#ifndef APPS_HE_PARTIES_H
#define APPS_HE_PARTIES_H

#include "calculation.h"
#include "parameters.h"
#include "trace.h"

typedef struct {
  app_context *owner, server;
  he_params *params;
  he_key *secret_key, *eval_key;
  double keygen_seconds; /* with the server's expansion of its key */
  bool shows;            /* --show */
} parties;

/* A calculation's ciphertexts. */
typedef struct {
  he_int **inputs, **outputs;
  size_t input_count, output_count;
} ciphertexts;

/* Makes no key yet. parties_clear may follow, whether or not it failed. */
app_status parties_start(parties *out, app_context *owner, const parameter_options *numbers,
                         const char *usual, const char *threshold);
/* Does nothing if there are keys already. */
app_status parties_make_keys(parties *both);
/* Encrypts, evaluates and decrypts, and fails unless the interpreter agrees. `trace` may be
 * NULL. ciphertexts_clear must follow. */
app_status parties_compute(parties *both, ciphertexts *out, calculation *work, noise_trace *trace);
/* Prints the first `count` outputs, and the counts. */
app_status parties_report(parties *both, const calculation *work, size_t count);
void parties_clear(parties *both);
void ciphertexts_clear(ciphertexts *done);

#endif
