/* Plain tables of heartbeats, and the right answers about them. */
#ifndef BENCH_PACKED_BEATS_H
#define BENCH_PACKED_BEATS_H

#include "harness/session.h"

enum { BEATS_MOST_GROUPS = 64 };

/* In milliseconds; NaN if it is missing. */
typedef struct {
  double rr, qt;
  size_t group;
} beat;

typedef struct {
  beat *rows;
  size_t count, groups;
} beat_table;

/* Each fills a table whose rows are the caller's to free, even after a failure. */
void beats_generate(beat_table *out, size_t count, unsigned least_rr, unsigned most_rr);
/* Of the real trial's shape: five treatments in runs of 48 rows, and a few cells missing. */
void beats_generate_trial(beat_table *out, size_t count);
/* The first column is rr. */
bool beats_read_day(bench_session *bench, beat_table *out, const char *path);
/* From the columns RR, QT and EXTRT. */
bool beats_read_trial(bench_session *bench, beat_table *out, const char *path);

/* CSV with the columns rr, qt and arm, whose labels sort as the groups do. */
void beats_write(FILE *out, const void *table);

/* Writes the results in the order that `he decrypt` prints them, NaN for NA, and gives their
 * number. `out` starts zeroed, with room for three more than the rows. */
typedef size_t beats_answer_fn(double *out, const beat_table *table);
beats_answer_fn beats_sum, beats_mean, beats_sd, beats_argmax, beats_count_below_3,
    beats_count_below_400, beats_flag_below_400, beats_count_long_qt, beats_quartiles_of_qt;

#endif
