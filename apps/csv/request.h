/* What the user asked to have read: the options, parsed. */
#ifndef APPS_CSV_REQUEST_H
#define APPS_CSV_REQUEST_H

#include "common/app.h"
#include "csv/number.h"
#include "csv/report.h"
#include "csv/values.h"

enum { CSV_MAX_COLUMNS = 1 << 12 };

/* The arguments as the user gave them. They must outlive the reader; any text may be NULL. */
typedef struct {
  app_words columns;        /* --column NAME[=HEADER|=#INDEX][:T] */
  app_words scales;         /* --scale NAME=FACTOR */
  app_words missing;        /* --na TEXT */
  app_words groups;         /* --group HEADER, or #INDEX */
  app_words lags;           /* --lag NAME */
  const char *date_format;  /* --date-format, for strptime */
  bool public_missing;      /* --public-missing */
  bool no_header;           /* --no-header */
  bool keep_totals;         /* --keep-totals */
  const char *separator;    /* --separator: one character, "tab" or "space" */
  const char *decimal_mark; /* --decimal-mark: "." or "," */
  const char *skip;         /* --skip: how many lines to drop from the top */
  const char *encoding;     /* --encoding, once app_check_encoding has passed it */
} csv_options;

typedef struct {
  char *name;         /* owns the text of the next two */
  const char *type;   /* NULL for a group */
  const char *header; /* NULL if the column was given by index */
  size_t index;       /* from 0; by header, it is set once that is found */
  he_type *parsed;
  bool typed, lags; /* the user gave its type; and --lag */
  char *factor;     /* of --scale, the same text however it was spelled; or NULL */
  char *heading;    /* of a group, once the layout is found */

  unsigned marks_seen;   /* the decimal marks that its cells have proved */
  unsigned mark_assumed; /* the one that ambiguous cells were read with */
  uint64_t assumed_line;
  mpz_t value, least, most; /* the last two of 0 and the cells so far */
  bool has_value, met_fraction;
  uint64_t rounded;
} csv_column;

typedef struct {
  csv_column *columns; /* those to encrypt, and then any groups */
  size_t count, value_count;
  csv_column **by_name; /* those to encrypt, sorted */
  he_evaluator *ev;     /* for reading types and values */
  csv_values values;
  const char *date_format;
  app_words missing;
  bool no_header, keep_totals;
  char separator; /* 0 if it was not given, and so for the next */
  unsigned decimal_mark;
  uint64_t skip;
} csv_request;

/* `request` starts zeroed, and needs clearing after a failure too. */
csv_status csv_request_parse(csv_request *request, const csv_options *options, csv_report *report);
void csv_request_clear(csv_request *request);

/* What a table records as the column's scale; NULL for 1. */
const char *csv_column_scale(const csv_column *column);
/* Empty, NA, or one of the texts given with --na. */
bool csv_is_missing(const csv_request *request, const char *cell);
/* Its type is such as text64. */
bool csv_is_free_text(const csv_column *column);

#endif
