/* What the studies of libhe itself share: which cases to run, and keys. */
#ifndef BENCH_SUITE_SUITE_H
#define BENCH_SUITE_SUITE_H

#include "base/memory.h"
#include "studies.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* If the user named presets, those; otherwise by the tier. */
bool suite_wants(const bench_session *bench, const char *preset, bench_tier tier);
bench_tier suite_tier_of(const char *preset);
/* The same, by the preset's own tier. */
bool suite_wants_preset(const bench_session *bench, const char *preset);

typedef struct {
  he_evaluator *ev; /* holds the evaluation key */
  he_params *params;
  he_key *secret, *eval;
  const void *opened_secret, *opened_eval; /* the same, as their engine holds them */
  double keygen_seconds;                   /* until both keys were ready for use */
} suite_keys;

/* Release them even if this fails. */
bool suite_keys_make(bench_session *bench, suite_keys *out, const char *preset, unsigned slots,
                     unsigned threads);
void suite_keys_release(suite_keys *keys);
const char *suite_kernel_name(const suite_keys *keys);
/* Keys with one slot, made once in a run. NULL after a failure. */
const suite_keys *suite_keys_of(bench_session *bench, const char *preset);
/* Gives back the memory of all such keys. */
void suite_forget_keys(bench_session *bench);

/* True for HE_OK; otherwise records the evaluator's message. */
bool suite_ok(bench_session *bench, const he_evaluator *ev, he_status status);
/* One of the engine's numbers, such as "gamma"; 0 if it has none of that name. */
size_t suite_number(const he_params *params, const char *name);
/* For plaintexts and operands only. */
uint64_t suite_random(void);
bench_samples suite_once(double value);
/* "one thread" or "2 threads". */
app_text suite_threads_label(unsigned threads);

#endif
