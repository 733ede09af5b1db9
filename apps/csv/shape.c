/* Finds the header and the first row by what the lines hold, where no name leads to them. A first
 * line that may be either is refused. */
#include <inttypes.h>
#include <string.h>

#include "csv/state.h"
#include "csv/words.h"

/* What stands for a number that is unknown or past a limit of detection, and heads no column. */
static bool stands_for_number(const char *cell) {
  size_t sign = strspn(cell, "<>=\u2264\u2265 ");
  return csv_is_missing_mark(cell) || (sign > 0 && csv_number_marks(cell + sign));
}

static bool is_value(const csv_reader *reader, const char *cell) {
  return csv_is_value(&reader->request.values, cell);
}

/* Neither a value nor a number gone wrong, such as 78x9, a dash or n/a. */
static bool is_word(const csv_reader *reader, const char *cell) {
  return csv_begins_with_letter(cell) && !stands_for_number(cell) && !is_value(reader, cell);
}

/* Any cell is a value of such a column, so none shows whether its line is a header. */
static bool holds_free_text(const csv_request *request, size_t index) {
  for (size_t i = 0; i < request->value_count; i++)
    if (request->columns[i].index == index && csv_is_free_text(&request->columns[i]))
      return true;
  return false;
}

static bool is_full_header(const csv_reader *reader) {
  return reader->header.count == reader->width && !csv_has_value(reader, &reader->header) &&
         csv_record_filled(&reader->header) == reader->width;
}

/* True unless the line is a title, which is text with fewer cells, or a chosen cell holds text.
 * Under a header, that text is a bad cell if it is beside numbers or stands for one. */
static bool looks_like_row(const csv_reader *reader) {
  const csv_request *request = &reader->request;
  const csv_record *record = &reader->record;
  if (csv_is_comment(record, reader->width))
    return false;
  bool first_is_text = !is_value(reader, csv_record_cell(record, 0));
  if (first_is_text && reader->width > 1 &&
      (record->count < reader->width ||
       (csv_record_filled(record) == 1 && !request->no_header && !is_full_header(reader))))
    return false;
  if (request->no_header)
    return true;
  bool stated = false;
  for (size_t i = 0; i < request->value_count; i++) {
    if (request->columns[i].header && reader->width > 1)
      return csv_has_value(reader, record);
    if (csv_is_free_text(&request->columns[i]))
      continue;
    const char *cell = csv_record_cell(record, request->columns[i].index);
    if (!csv_is_missing(request, cell) && !is_value(reader, cell))
      return is_full_header(reader) && (csv_has_value(reader, record) || stands_for_number(cell));
    stated |= *cell != '\0';
  }
  return stated || csv_has_value(reader, record) || reader->header.count == reader->width;
}

static bool refuse_first_line(csv_reader *reader, size_t column) {
  uint64_t line = reader->header.line;
  return CSV_FAIL(reader->report, line, column,
                  "this line may be a header or data: add --skip %" PRIu64
                  " to pass over it, or --no-header to read it",
                  line);
}

static bool is_chosen(const csv_request *request, size_t index) {
  for (size_t i = 0; i < request->value_count; i++)
    if (request->columns[i].index == index)
      return true;
  return false;
}

/* As "drug" and "drug", "S1" and "S12", or two dates are. */
static bool differ_only_in_digits(const char *a, const char *b) {
  while (*a && *b) {
    size_t in_a = strspn(a, CSV_DIGITS), in_b = strspn(b, CSV_DIGITS);
    if (!(in_a && in_b) && *a != *b)
      return false;
    a += in_a ? in_a : 1;
    b += in_b ? in_b : 1;
  }
  return *a == *b;
}

static bool is_text(const csv_reader *reader, const char *cell) {
  return !csv_is_missing(&reader->request, cell) && !is_value(reader, cell);
}

/* Whether a label of the line held as the header stands again in its column, in the current record
 * or a later one. That shows it to be data, unless it is the whole line that is repeated. */
static bool label_recurs(csv_reader *reader) {
  const csv_record *first = &reader->header, *record = &reader->record;
  do {
    bool recurs = false, repeats = true;
    for (size_t i = 0; i < first->count && i < record->count; i++) {
      const char *label = csv_record_cell(first, i), *cell = csv_record_cell(record, i);
      recurs |= differ_only_in_digits(label, cell) && is_text(reader, label);
      repeats = repeats && csv_same_words(label, cell);
    }
    if (recurs && !repeats)
      return true;
  } while (csv_peek(reader, reader->separator) == CSV_OK);
  return false;
}

/* A header has a word above a cell that is none; "a,n/a" has none. Under another full line of text,
 * which may be the real header, it needs two; and there words may be texts that a list lacks. */
static bool check_header(csv_reader *reader, bool under_full_line) {
  if (under_full_line && reader->request.values.text_count > 0)
    return refuse_first_line(reader, 0);
  size_t words = 0;
  for (size_t i = 0; i < reader->width; i++)
    words += is_word(reader, csv_record_cell(&reader->header, i)) &&
             !is_word(reader, csv_record_cell(&reader->record, i)) &&
             !holds_free_text(&reader->request, i);
  size_t needed = under_full_line && reader->width > 1 ? 2 : 1;
  return (words >= needed && !csv_has_value(reader, &reader->header) && !label_recurs(reader)) ||
         refuse_first_line(reader, 0);
}

static bool has_only_years(const csv_record *record) {
  size_t years = 0;
  for (size_t i = 0; i < record->count; i++) {
    const char *cell = csv_record_cell(record, i);
    uint64_t year;
    if (csv_number_marks(cell) && !(csv_parse_count(&year, cell, 2099) && year >= 1900))
      return false;
    years += csv_number_marks(cell) != 0;
  }
  return years > 0;
}

/* As pandas heads the columns that have no names. */
static bool counts_from_zero(const csv_record *record) {
  uint64_t number;
  for (size_t i = 0; i < record->count; i++)
    if (!csv_parse_count(&number, csv_record_cell(record, i), i) || number != i)
      return false;
  return true;
}

/* A first line with numbers may still be a header: "id,2024", "2023,2024", pandas' "0,1", or ",a"
 * with the empty corner that R and pandas leave above the names of the rows. */
static bool check_first_row(csv_reader *reader) {
  csv_record *first = &reader->header;
  csv_record_swap(first, &reader->record);
  bool has_second = csv_peek(reader, reader->separator) == CSV_OK, has_text = false;
  if (has_second && !*csv_record_cell(first, 0) && *csv_record_cell(&reader->record, 0) &&
      !is_chosen(&reader->request, 0))
    return refuse_first_line(reader, 1);
  for (size_t i = 0; has_second && i < first->count; i++) {
    if (!is_text(reader, csv_record_cell(first, i)))
      continue;
    if (is_value(reader, csv_record_cell(&reader->record, i)))
      return refuse_first_line(reader, i + 1);
    has_text = true;
  }
  if (has_second && !reader->request.skip &&
      (counts_from_zero(first) || (has_only_years(first) && !has_only_years(&reader->record)) ||
       (has_text && !label_recurs(reader))))
    return refuse_first_line(reader, 0);
  first->count = 0;
  return true;
}

/* The first full line is then the header, and any row below it will be refused for its text. */
static bool find_without_numbers(csv_reader *reader) {
  csv_status status = csv_peek_first(reader, reader->separator);
  while (status == CSV_OK && (csv_record_filled(&reader->record) < reader->width ||
                              csv_is_comment(&reader->record, reader->width)))
    status = csv_peek(reader, reader->separator);
  if (status != CSV_OK || reader->request.no_header || reader->lines.mark_ran_out)
    return CSV_FAIL(reader->report, 0, 0, "its first lines hold no values in the chosen columns");
  csv_record_swap(&reader->header, &reader->record);
  reader->first_line = reader->lines.number + 1;
  return true;
}

bool csv_find_by_shape(csv_reader *reader) {
  const csv_request *request = &reader->request;
  if (!csv_choose_separator(reader))
    return false;
  reader->header.count = 0;
  bool under_full_line = false;
  csv_status status = csv_peek_first(reader, reader->separator);
  for (; status == CSV_OK && !looks_like_row(reader); status = csv_peek(reader, reader->separator))
    if (!request->no_header && !csv_is_comment(&reader->record, reader->width)) {
      under_full_line = is_full_header(reader);
      csv_record_swap(&reader->header, &reader->record);
    }
  if (status != CSV_OK)
    return status == CSV_END && find_without_numbers(reader);
  const csv_record *first = &reader->record;
  reader->first_line = first->quoted_above ? first->quoted_above : first->line;
  if (reader->header.count < reader->width)
    reader->header.count = 0;
  if (reader->header.count)
    reader->width = reader->header.count;
  /* A column that is sought by its header will be refused for the lack of it. */
  if (request->no_header ||
      (request->columns[0].header && (reader->header.count || reader->width > 1)))
    return true;
  return reader->header.count ? check_header(reader, under_full_line) : check_first_row(reader);
}
