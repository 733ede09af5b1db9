/* The reader, as its parts share it. Each part calls only those declared after it. */
#ifndef APPS_CSV_STATE_H
#define APPS_CSV_STATE_H

#include <stdio.h>

#include "csv/request.h"
#include "csv/surplus.h"

/* Rarer in a cell's text comes first, and the space last. */
#define CSV_SEPARATORS "\t;|, "

enum { CSV_DOUBTFUL_LABELS = 12 };

/* A label such as "SD", which is a summary's if it stands only once. */
typedef struct {
  uint64_t line; /* 0 until it is seen */
  size_t column;
  bool recurs;
} csv_doubt;

typedef struct csv_reader csv_reader;

struct csv_reader {
  csv_report *report;
  csv_request request;
  FILE *opened; /* by the reader itself */
  csv_lines lines;

  char separator;
  csv_record header; /* its count is 0 if the file has none */
  size_t width;
  uint64_t first_line; /* records that begin above it are not data */

  csv_record record;
  uint64_t blanks_above; /* empty lines of a one-column file, still to be given as NA */
  bool holds_record;     /* which waits for them */
  const char **labels;
  mpz_srcptr *cells;
  app_buffer plain; /* the last number, as the library reads it */
  csv_number number, missing_number;
  uint64_t rows;
  csv_row_length last_length;
  app_buffer last_label; /* the last row's first cell that is not empty */
  csv_doubt doubts[CSV_DOUBTFUL_LABELS];
};

/* layout.c: from the first lines, sets the separator, the header, the width, the first line and
 * each column's index. */
bool csv_find_layout(csv_reader *reader);

/* shape.c: the same but for the indexes, where no line holds a header that was asked for. */
bool csv_find_by_shape(csv_reader *reader);

/* separator.c: sets the separator and the width by the shape of the first lines. */
bool csv_choose_separator(csv_reader *reader);

/* peek.c: the next of the kept records. A title's stray quote is passed over; a row's is met again.
 */
csv_status csv_peek(csv_reader *reader, char separator);
csv_status csv_peek_first(csv_reader *reader, char separator);
/* A line that begins with # and is not shaped like a row. */
bool csv_is_comment(const csv_record *record, size_t width);
bool csv_has_value(const csv_reader *reader, const csv_record *record);

/* summary.c: refuses the current record if it is labelled as a total or the like. */
bool csv_check_summary(csv_reader *reader);
/* After the last row, refuses a doubtful label that did not recur. */
bool csv_check_doubts(csv_reader *reader);

/* advice.c: adds the cure to the message about the column's cell. It uses up the rows. */
typedef csv_status csv_next_fn(csv_reader *reader);
void csv_advise(csv_reader *reader, csv_column *column, csv_next_fn *next);

/* cell.c: learns the decimal mark from the current record. */
void csv_survey_marks(csv_reader *reader);
/* Sets `out` to the column's cell in the current record, without its locale, or to NULL if that is
 * missing. It fails where the cause is not the type. */
bool csv_plain_cell(csv_reader *reader, const char **out, csv_column *column);
/* Reads that text into the column's value. */
bool csv_read_cell(csv_reader *reader, csv_column *column, const char *text);

#endif
