/* Reads chosen columns of a table, as spreadsheets and devices write it, a row at a time and in
 * constant memory. docs/tables.md has the rules and the limits. */
#ifndef APPS_CSV_READER_H
#define APPS_CSV_READER_H

#include <stdio.h>

#include "csv/request.h"

typedef struct csv_reader csv_reader;

/* Finds the layout and the columns. It reads `stream`, which stays the caller's to close, or for
 * NULL opens `path`, where "-" is standard input. `report` hears of faults and of what was passed
 * over. Free the reader after a failure too. */
csv_status csv_reader_open(csv_reader **out, const char *path, FILE *stream,
                           const csv_options *options, csv_report *report);
void csv_reader_free(csv_reader *reader);

/* The next row, good until the next call: a label for each group, and each cell as its type's
 * integer, or NULL if it is missing. */
csv_status csv_reader_next(csv_reader *reader, const char *const **labels,
                           const mpz_srcptr **cells);

/* Encrypts a table, or standard input for "-", into `out_path`, or leaves nothing there. */
app_status csv_encrypt(app_context *app, he_table **out, const he_key *key, const char *out_path,
                       const char *path, const csv_options *options);

#endif
