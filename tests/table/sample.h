/* Random tables in the clear, and their encryptions. */
#ifndef TESTS_TABLE_SAMPLE_H
#define TESTS_TABLE_SAMPLE_H

#include "support/party.h"

enum { SAMPLE_MOST_ROWS = 3000, SAMPLE_GROUPS = 3, MISSING = 1000 };

/* x is -9..20 and y is u3. Group g is labelled sample_labels[g]. */
typedef struct {
  size_t rows;
  int x[SAMPLE_MOST_ROWS], y[SAMPLE_MOST_ROWS], group[SAMPLE_MOST_ROWS];
  bool labelled;
} sample;

extern const char *const sample_labels[SAMPLE_GROUPS];

/* Good until the next call. The last group has no y at all. */
const sample *sample_draw(size_t rows, bool labelled);
/* Of rows [begin, end). The first shows which cells are missing. */
he_table *sample_encrypt(party *p, const he_key *key, const sample *s, size_t begin, size_t end);
he_table *sample_encrypt_hiding_missing(party *p, const he_key *key, const sample *s, size_t begin,
                                        size_t end);
/* A column x of ones, whose rows are labelled with the numbers from `first` on. */
he_table *sample_one_row_a_group(party *p, const char *type, int first, int count);
/* Runs a job, checks its counts and size against the dry run, and returns its result. */
he_table *run_job(party *p, const char *text, he_table *const *tables, size_t count);
/* The same, printed as party_print does. */
const char *print_job(party *p, const char *text, he_table *const *tables, size_t count);

#endif
