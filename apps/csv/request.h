/* What the user asked to have read: the options, parsed. */
#ifndef APPS_CSV_REQUEST_H
#define APPS_CSV_REQUEST_H

#include "common/app.h"
#include "csv/number.h"
#include "csv/report.h"

enum { CSV_MAX_COLUMNS = 1 << 12 };

/* The arguments as the user gave them. They must outlive the reader; any text may be NULL. */
typedef struct {
  app_words columns;        /* --column NAME[=HEADER|=#INDEX][:T] */
  app_words scales;         /* --scale NAME=FACTOR */
  app_words missing;        /* --na TEXT */
  const char *group;        /* --group HEADER, or #INDEX */
  bool no_header;           /* --no-header */
  bool keep_totals;         /* --keep-totals */
  const char *separator;    /* --separator: one character, "tab" or "space" */
  const char *decimal_mark; /* --decimal-mark: "." or "," */
  const char *skip;         /* --skip: how many lines to drop from the top */
  const char *encoding;     /* --encoding, once app_check_encoding has passed it */
} csv_options;

typedef struct {
  char *name;         /* owns the text of the next two */
  const char *type;   /* NULL for the group */
  const char *header; /* NULL if the column was given by index */
  size_t index;       /* from 0; by header, it is set once that is found */
  csv_number factor;
  bool scaled;
  char *scale; /* the factor as text, unless it is 1 */

  unsigned marks_seen;   /* the decimal marks that its cells have proved */
  unsigned mark_assumed; /* the one that ambiguous cells were read with */
  uint64_t assumed_line;
  mpz_t value;
} csv_column;

typedef struct {
  csv_column *columns; /* those to encrypt, and then any group */
  size_t count, value_count;
  csv_column **by_name; /* those to encrypt, sorted */
  app_words missing;
  bool no_header, keep_totals;
  char separator; /* 0 if it was not given, and so for the next */
  unsigned decimal_mark;
  uint64_t skip;
} csv_request;

/* `request` starts zeroed, and needs clearing after a failure too. */
csv_status csv_request_parse(csv_request *request, const csv_options *options, csv_report *report);
void csv_request_clear(csv_request *request);

/* Empty, NA, or one of the texts given with --na. */
bool csv_is_missing(const csv_request *request, const char *cell);

#endif
