/* The reader, as its parts share it. Each part calls only those declared after it. */
#ifndef APPS_CSV_STATE_H
#define APPS_CSV_STATE_H

#include "csv/reader.h"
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
  mpz_srcptr *cells;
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
bool csv_has_number(const csv_record *record);
/* As a spreadsheet writes #N/A, #DIV/0! or #NAME?. */
bool csv_is_error_value(const char *cell);

/* summary.c: refuses the current record if it is labelled as a total or the like. */
bool csv_check_summary(csv_reader *reader);
/* After the last row, refuses a doubtful label that did not recur. */
bool csv_check_doubts(csv_reader *reader);

/* cell.c: learns the decimal mark from the current record. */
void csv_survey_marks(csv_reader *reader);
/* Sets `out` to the column's value in the current record, or to NULL if that is missing. */
bool csv_read_cell(csv_reader *reader, mpz_srcptr *out, csv_column *column);

#endif
