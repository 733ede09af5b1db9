/* One run of he-bench: its options, its progress and the results so far. */
#ifndef BENCH_HARNESS_SESSION_H
#define BENCH_HARNESS_SESSION_H

#include "common/report.h"

typedef struct {
  bool quick; /* a smoke run: the least of everything, in a second or so for each study */
  bool full;  /* the slow cases and the peers too */
  bool quiet, json, portable;
  unsigned repeats; /* 0 leaves it to each measurement */
  unsigned threads; /* the most to use, at least 1 */
  const char *folder, *earlier, *page, *page_template, *day, *trial;
  app_words studies, presets, peers;
} bench_options;

bool bench_is_chosen(const app_words *choices, const char *item);

/* The least run that a case belongs to. */
typedef enum { BENCH_QUICK, BENCH_USUAL, BENCH_FULL } bench_tier;

bool bench_reaches(const bench_options *options, bench_tier tier);

typedef struct {
  bench_options options;
  json_t *report; /* all results; every output is made from this */
  const char *study;
  double started;
  /* What the studies keep for one another, such as keys that are slow to make. */
  void *shared;
  void (*release_shared)(void *shared);
} bench_session;

void bench_session_open(bench_session *bench, const bench_options *options);
void bench_session_close(bench_session *bench);

/* Says what the study is about to do. */
void bench_progress(const bench_session *bench, const char *format, ...) APP_PRINTF(2);
void bench_progress_clear(const bench_session *bench);

void bench_record_failure(bench_session *bench, const char *format, ...) APP_PRINTF(2);
#define BENCH_FAIL(bench, ...) (bench_record_failure(bench, __VA_ARGS__), false)

/* Records a fact about the run beside the machine, such as a kernel or a peer's version. */
void bench_describe(bench_session *bench, const char *name, const char *format, ...) APP_PRINTF(3);

json_t *bench_vstring(const char *format, va_list arguments);
/* A member of an object; "" or 0 if there is none. */
const char *bench_text_of(const json_t *object, const char *key);
double bench_number_of(const json_t *object, const char *key);

#endif
