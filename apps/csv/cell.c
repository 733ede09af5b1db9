/* One cell: whether it is missing, its decimal mark, and then its value, which the library reads.
 */
#include <inttypes.h>
#include <string.h>

#include "csv/state.h"
#include "csv/words.h"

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

/* A type with three places or more takes 1.500 as a decimal, if it could not hold 1500. */
static unsigned mark_by_type(const csv_reader *reader, csv_column *column, const char *cell) {
  char whole[16] = "";
  const size_t before = strcspn(cell, ".,");
  (void)snprintf(whole, sizeof whole, "%.*s%s", (int)before, cell, cell + before + 1);
  if (he_type_places(column->parsed) < 3 ||
      he_value_parse(reader->request.ev, column->value, NULL, column->parsed, whole, column->factor,
                     NULL) == HE_OK ||
      whole[strspn(whole, "+-" CSV_DIGITS)])
    return 0;
  return cell[before] == '.' ? CSV_POINT : CSV_COMMA_MARK;
}

/* For the likes of 1.500, only the column's other cells decide. Other columns may hold dates or
 * versions, and some spreadsheets part cells with commas in every locale. */
static bool choose_mark(csv_reader *reader, unsigned *mark, csv_column *column, const char *cell) {
  uint64_t line = reader->record.line;
  *mark = proved_mark(cell);
  column->marks_seen |= *mark;
  if (csv_number_is_ambiguous(cell)) {
    *mark = column->marks_seen ? column->marks_seen : mark_by_type(reader, column, cell);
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

/* Text that is no number at all is left to the library. */
static bool check_not_number(csv_reader *reader, const csv_column *column, const char *cell) {
  csv_report *report = reader->report;
  uint64_t line = reader->record.line;
  if (csv_number_is_past_limit(cell))
    return CSV_FAIL(report, line, column->index + 1, "%.*s " CSV_PAST_LIMIT, CSV_SHOWN(cell));
  return !csv_number_marks(cell) ||
         CSV_FAIL(report, line, column->index + 1,
                  "%.*s is not a number with the decimal mark that --decimal-mark names",
                  CSV_SHOWN(cell));
}

static const char *spell_plainly(app_buffer *out, const csv_number *number) {
  char text[CSV_MAX_DIGITS + 32];
  const int length = gmp_snprintf(text, sizeof text, "%Zde%ld", number->digits, number->exponent);
  out->size = 0;
  app_buffer_append(out, text, (size_t)length);
  return out->bytes;
}

/* NA may be a listed text, as North America is. */
static bool is_missing(const csv_request *request, csv_column *column, const char *cell) {
  if (csv_is_free_text(column) && strcmp(cell, "NA") == 0)
    return true; /* as R writes it; "Na" is a name */
  return csv_is_missing(request, cell) &&
         !(csv_same_words(cell, "NA") &&
           he_value_parse(request->ev, column->value, NULL, column->parsed, cell, NULL,
                          request->date_format) == HE_OK);
}

bool csv_plain_cell(csv_reader *reader, const char **out, csv_column *column) {
  const char *cell = csv_record_cell(&reader->record, column->index);
  *out = is_missing(&reader->request, column, cell) ? NULL : cell;
  if (!*out)
    return true;
  if (!csv_check_decoded(reader->report, reader->record.line, column->index + 1, cell))
    return false;
  if (he_type_kind(column->parsed) != HE_NUMBER)
    return true;
  unsigned mark = reader->request.decimal_mark;
  if (!mark && !choose_mark(reader, &mark, column, cell))
    return false;
  if (!csv_number_parse(&reader->number, cell, mark))
    return check_not_number(reader, column, cell);
  *out =
      is_missing_number(reader, cell, mark) ? NULL : spell_plainly(&reader->plain, &reader->number);
  return true;
}

/* A number is shown as the file has it. */
static bool refuse(csv_reader *reader, csv_column *column, const char *text) {
  const char *cell = csv_record_cell(&reader->record, column->index);
  const char *scale = csv_column_scale(column);
  const uint64_t line = reader->record.line;
  const char *listed;
  for (size_t i = 0; (listed = he_type_category(column->parsed, i)) != NULL; i++)
    if (csv_same_words(cell, listed))
      return CSV_FAIL(reader->report, line, column->index + 1,
                      "'%.*s' differs from the listed '%.*s' in letter case or in its spaces",
                      CSV_SHOWN(cell), CSV_SHOWN(listed));
  if (text == cell)
    return CSV_FAIL(reader->report, line, column->index + 1, "%s", he_message(reader->request.ev));
  column->met_fraction =
      reader->number.exponent < 0 && !column->factor && he_type_places(column->parsed) == 0;
  if (column->met_fraction)
    return CSV_FAIL(reader->report, line, column->index + 1, "%.*s is not a whole number",
                    CSV_SHOWN(cell));
  return CSV_FAIL(reader->report, line, column->index + 1,
                  "%.*s%s%.40s is outside %.*s, the type of %.*s", CSV_SHOWN(cell),
                  scale ? " times " : "", scale ? scale : "", CSV_SHOWN(column->type),
                  CSV_SHOWN(column->name));
}

bool csv_read_cell(csv_reader *reader, csv_column *column, const char *text) {
  bool rounded;
  if (he_value_parse(reader->request.ev, column->value, &rounded, column->parsed, text,
                     column->factor, reader->request.date_format) != HE_OK)
    return refuse(reader, column, text);
  column->rounded += rounded;
  column->has_value = true;
  if (mpz_cmp(column->value, column->least) < 0)
    mpz_set(column->least, column->value);
  if (mpz_cmp(column->value, column->most) > 0)
    mpz_set(column->most, column->value);
  return true;
}
