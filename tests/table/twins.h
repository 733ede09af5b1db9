/* The same rows as a packed and as a compact table, which must give the same results. */
#ifndef TESTS_TABLE_TWINS_H
#define TESTS_TABLE_TWINS_H

#include "table/sample.h"

/* Each list is a table of rows, and then the single value t, which is -3. */
typedef struct {
  party p;
  const sample *rows;
  he_table *packed[2], *compact[2];
} twins;

twins twins_new(size_t rows, bool public_missing, bool packs_single);
void twins_free(twins *t);
/* Leaves the packed job's counts in the evaluator. */
void twins_check(twins *t, const char *text);
/* Among the slots past the rows of its first chunk, in its first column. */
size_t count_spare_ones(const party *p, const he_table *table);

#endif
