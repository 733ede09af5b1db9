/* The value of one cell: its decimal mark, its scale, and whether it is missing. */
#include <inttypes.h>
#include <string.h>

#include "csv/state.h"

static bool is_one_mark(unsigned marks) {
  return marks == CSV_POINT || marks == CSV_COMMA_MARK;
}

static unsigned proved_mark(const char *cell) {
  unsigned marks = csv_number_marks(cell);
  return is_one_mark(marks) ? marks : 0;
}

void csv_survey_marks(csv_reader *reader) {
  for (size_t i = 0; i < reader->request.value_count; i++) {
    csv_column *column = &reader->request.columns[i];
    const char *cell = csv_record_cell(&reader->record, column->index);
    if (!csv_is_missing(&reader->request, cell))
      column->marks_seen |= proved_mark(cell);
  }
}

/* For the likes of 1.500, only the column's other cells decide. Other columns may hold dates or
 * versions, and some spreadsheets part cells with commas in every locale. */
static bool choose_mark(csv_reader *reader, unsigned *mark, csv_column *column, const char *cell) {
  uint64_t line = reader->record.line;
  *mark = proved_mark(cell);
  column->marks_seen |= *mark;
  if (csv_number_is_ambiguous(cell)) {
    *mark = column->marks_seen;
    if (!is_one_mark(*mark))
      return CSV_FAIL(reader->report, line, column->index + 1,
                      "%.*s is ambiguous: its mark may be a decimal one or may group thousands; "
                      "name the file's decimal mark with --decimal-mark . or --decimal-mark ,",
                      CSV_SHOWN(cell));
    column->mark_assumed = *mark;
    column->assumed_line = line;
  }
  if (!*mark)
    *mark = CSV_POINT;
  else if (column->mark_assumed && column->mark_assumed != *mark)
    return CSV_FAIL(reader->report, line, column->index + 1,
                    "%.*s has another decimal mark than line %" PRIu64
                    " seemed to have, which is ambiguous; name it with --decimal-mark",
                    CSV_SHOWN(cell), column->assumed_line);
  return true;
}

/* With --na -999, -999.0 is missing too, and with --na -9,9 so is -9,90. A text such as 9.999 is
 * read as the cell was, if that has a mark. */
static bool is_missing_number(csv_reader *reader, const char *cell, unsigned cell_mark) {
  csv_number *missing = &reader->missing_number;
  for (size_t i = 0; i < reader->request.missing.count; i++) {
    const char *text = reader->request.missing.items[i];
    unsigned mark = strpbrk(text, ".,") ? proved_mark(text) : CSV_POINT;
    if (!mark && strpbrk(cell, ".,"))
      mark = cell_mark;
    if (mark && csv_number_parse(missing, text, mark) &&
        missing->exponent == reader->number.exponent &&
        mpz_cmp(missing->digits, reader->number.digits) == 0)
      return true;
  }
  return false;
}

static bool refuse_text(csv_reader *reader, const csv_column *column, const char *cell) {
  csv_report *report = reader->report;
  uint64_t line = reader->record.line;
  if (!csv_check_decoded(report, line, column->index + 1, cell))
    return false;
  if (csv_number_is_past_limit(cell))
    return CSV_FAIL(report, line, column->index + 1, "%.*s " CSV_PAST_LIMIT, CSV_SHOWN(cell));
  if (csv_number_marks(cell))
    return CSV_FAIL(report, line, column->index + 1,
                    "%.*s is not a number with the decimal mark that --decimal-mark names",
                    CSV_SHOWN(cell));
  if (strchr(cell, '\''))
    return CSV_FAIL(report, line, column->index + 1,
                    "\"%.*s\" is not a number; if it marks a missing value, name it with --na",
                    CSV_SHOWN(cell));
  return CSV_FAIL(report, line, column->index + 1,
                  "\"%.*s\" is not a number; if it marks a missing value, add --na '%.*s'",
                  CSV_SHOWN(cell), CSV_SHOWN(cell));
}

bool csv_read_cell(csv_reader *reader, mpz_srcptr *out, csv_column *column) {
  const char *cell = csv_record_cell(&reader->record, column->index);
  *out = NULL;
  if (csv_is_missing(&reader->request, cell))
    return true;
  unsigned mark = reader->request.decimal_mark;
  if (!mark && !choose_mark(reader, &mark, column, cell))
    return false;
  csv_number *number = &reader->number;
  if (!csv_number_parse(number, cell, mark))
    return refuse_text(reader, column, cell);
  if (is_missing_number(reader, cell, mark))
    return true;
  if (column->scaled)
    mpz_mul(number->digits, number->digits, column->factor.digits);
  if (!csv_number_round(column->value, number, column->factor.exponent) && !column->scaled)
    return CSV_FAIL(reader->report, reader->record.line, column->index + 1,
                    "%.*s is not a whole number; keep its fraction with --scale %.*s=1000 or "
                    "another factor, or round it with --scale %.*s=1",
                    CSV_SHOWN(cell), CSV_SHOWN(column->name), CSV_SHOWN(column->name));
  *out = column->value;
  return true;
}
