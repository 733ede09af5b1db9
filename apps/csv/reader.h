/* Reads chosen columns of a table, as spreadsheets and devices write it, a row at a time and in
 * constant memory. docs/tables.md has the rules and the limits. */
#ifndef APPS_CSV_READER_H
#define APPS_CSV_READER_H

#include <stdio.h>

#include <he/he.h>

#include "csv/request.h"

typedef struct csv_reader csv_reader;

csv_reader *csv_reader_new(void);
void csv_reader_free(csv_reader *reader);
/* Why the last call failed, with the file, line and column. */
const char *csv_reader_message(const csv_reader *reader);
/* What was passed over or assumed, such as title rows, for standard error: a sentence for each
 * index from 0 until NULL. */
const char *csv_reader_note(const csv_reader *reader, size_t index);

/* Finds the layout and the columns. A `path` of "-" is standard input. */
csv_status csv_reader_open(csv_reader *reader, const char *path, const csv_options *options);
/* The same on a stream, such as one from fmemopen, which stays the caller's to close. For NULL,
 * it opens `name`. */
csv_status csv_reader_attach(csv_reader *reader, FILE *stream, const char *name,
                             const csv_options *options);

size_t csv_reader_columns(const csv_reader *reader);
/* The same text for the same factor, however it was spelled; NULL for 1. */
const char *csv_reader_scale(const csv_reader *reader, size_t column);
/* NULL without a group. */
const char *csv_reader_label_heading(const csv_reader *reader);

/* The next row, good until the next call. A missing cell is NULL, as is the label without a
 * group. Cells are not checked against their types. */
csv_status csv_reader_next(csv_reader *reader, const char **label, const mpz_srcptr **cells);

/* Encrypts all the rows of an open reader into `path`, or leaves nothing there. `progress`, which
 * may be NULL, hears how much of the file is read, where its size is known. `out` may be NULL. */
csv_status csv_reader_encrypt(csv_reader *reader, he_evaluator *ev, he_table **out,
                              const he_key *key, const char *path, he_progress_fn *progress,
                              void *context);

#endif
