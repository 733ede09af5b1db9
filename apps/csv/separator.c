/* Finds the separator and the width of a table whose columns are not found by name. */
#include <ctype.h>
#include <string.h>

#include "csv/state.h"

/* How well a separator parts the first lines, from worst to best. */
typedef enum { PARTS_NOTHING, PARTS_TEXT, PARTS_NUMBERS, PARTS_HEADER_TOO } separator_fit;

typedef struct {
  char separator;
  separator_fit fit;
  size_t width;
  size_t numbers;      /* cells that hold one */
  bool has_text_comma; /* a row has a comma that is no part of a number */
} table_shape;

/* Numbers that some other separator parts. */
static bool is_unsplit_row(const csv_record *record) {
  const char *text = csv_record_cell(record, 0);
  return record->count == 1 && text[strspn(text, "0123456789+-.,;|\"\t ")] == '\0';
}

static bool wants_more(const csv_request *request) {
  for (size_t i = 0; i < request->count; i++)
    if (request->columns[i].index > 0)
      return true;
  return false;
}

/* Nothing in it begins with a digit, whichever separator parts it. */
static bool may_be_header(const csv_record *record) {
  for (size_t i = 0; i < record->count; i++) {
    const char *cell = csv_record_cell(record, i);
    for (const char *at = cell; *at; at++)
      if (isdigit((unsigned char)*at) && (at == cell || strchr("\t;|,", at[-1])))
        return false;
  }
  return true;
}

static void tally_cells(const csv_reader *reader, table_shape *shape, const csv_record *record) {
  for (size_t i = 0; i < record->count; i++) {
    const char *cell = csv_record_cell(record, i);
    if (csv_is_value(&reader->request.values, cell))
      shape->numbers++;
    else if (strchr(cell, ','))
      shape->has_text_comma = true;
  }
}

/* The width is the number of cells that most lines with a number have, or else that the last line
 * has. */
static bool measure(csv_reader *reader, table_shape *out, char separator) {
  const csv_record *record = &reader->record;
  *out = (table_shape){.separator = separator, .width = 1};
  bool is_single = !wants_more(&reader->request); /* perhaps with a separator after each cell */
  bool has_rows = false;
  size_t width = 0, lead = 0, text_above = 0, header_width = 0;
  csv_status status = csv_peek_first(reader, separator);
  for (; status == CSV_OK; status = csv_peek(reader, separator)) {
    bool is_row = csv_has_value(reader, record) || is_unsplit_row(record);
    has_rows |= is_row;
    is_single &= csv_record_filled(record) == 1;
    if (lead == 0 && (is_row || !has_rows))
      width = record->count;
    if (is_row) {
      lead = record->count == width ? lead + 1 : lead - 1;
      header_width = text_above == record->count ? text_above : header_width;
      tally_cells(reader, out, record);
    }
    if (!csv_is_comment(record, record->count))
      text_above =
          !is_row && !reader->request.no_header && may_be_header(record) ? record->count : 0;
  }
  if (width > 1 && (has_rows || separator != ' ')) {
    out->fit = !has_rows ? PARTS_TEXT : header_width == width ? PARTS_HEADER_TOO : PARTS_NUMBERS;
    out->width = is_single ? 1 : width;
  }
  return status == CSV_END;
}

/* Of two that fit equally. Any text has spaces, and decimal commas go with tabs and semicolons. */
static bool is_rival(const table_shape *later, const table_shape *best) {
  if (later->separator == ' ')
    return later->numbers > best->numbers;
  return later->separator != ',' || best->separator == '|' || best->has_text_comma;
}

static const char *option_for(char separator) {
  static const char *const options[] = {"tab", "';'", "'|'", ",", "space"};
  return options[strcspn(CSV_SEPARATORS, (const char[]){separator, '\0'})];
}

static bool find_best(csv_reader *reader, table_shape *best) {
  *best = (table_shape){.separator = CSV_ONE_COLUMN, .width = 1};
  char rival = 0;
  for (const char *each = CSV_SEPARATORS; *each; each++) {
    table_shape shape;
    if (!measure(reader, &shape, *each))
      return false;
    if (shape.fit > best->fit) {
      *best = shape;
      rival = 0;
    } else if (!rival && shape.fit != PARTS_NOTHING && shape.fit == best->fit &&
               is_rival(&shape, best)) {
      rival = *each;
    }
  }
  return !rival || CSV_FAIL(reader->report, 0, 0,
                            "the separator is ambiguous: add --separator %s or --separator %s",
                            option_for(best->separator), option_for(rival));
}

static bool any_line_is_number(csv_reader *reader) {
  csv_status status = csv_peek_first(reader, CSV_ONE_COLUMN);
  for (; status == CSV_OK; status = csv_peek(reader, CSV_ONE_COLUMN))
    if (csv_has_value(reader, &reader->record))
      return true;
  return false;
}

/* Lines such as "800,5" may be two columns or one. They are one if some have no comma, if a
 * fraction begins with 0, as no whole number would, or if nothing but zeros is at stake. */
static bool weigh_commas(csv_reader *reader) {
  uint64_t line = 0;
  bool is_decimal = reader->request.decimal_mark == CSV_COMMA_MARK, headed = false;
  bool started = false;
  csv_status status = csv_peek_first(reader, CSV_ONE_COLUMN);
  for (; status == CSV_OK; status = csv_peek(reader, CSV_ONE_COLUMN)) {
    const char *text = csv_record_cell(&reader->record, 0);
    const char *comma = strchr(text, ',');
    if (!csv_number_marks(text)) {
      if (started && comma && *text != '#')
        return true;
      headed = started ? headed : comma && !strchr(comma + 1, ',') && *text != '#';
      continue;
    }
    started = true;
    bool at_stake = comma && comma[1 + strspn(comma + 1, "0")] != '\0';
    is_decimal |= !comma || (at_stake && comma[1] == '0');
    if (at_stake && !line)
      line = reader->record.line;
  }
  if (headed || !started)
    return true;
  if (line && !is_decimal)
    return CSV_FAIL(reader->report, line, 0,
                    "the comma is ambiguous: if it parts two columns, add --separator , and if "
                    "it is a decimal comma, add --decimal-mark ,");
  if (line)
    csv_note(reader->report, line, "read as one column; if commas part it, add --separator ,");
  reader->separator = CSV_ONE_COLUMN;
  reader->width = 1;
  return true;
}

/* A date or a listed text may hold spaces and commas. */
static bool any_line_is_other_value(csv_reader *reader) {
  csv_status status = csv_peek_first(reader, CSV_ONE_COLUMN);
  for (; status == CSV_OK; status = csv_peek(reader, CSV_ONE_COLUMN)) {
    const char *line = csv_record_cell(&reader->record, 0);
    if (strpbrk(line, CSV_SEPARATORS) && !csv_number_marks(line) &&
        csv_has_value(reader, &reader->record))
      return true;
  }
  return false;
}

bool csv_choose_separator(csv_reader *reader) {
  const csv_request *request = &reader->request;
  table_shape shape;
  if (!request->separator && !wants_more(request) && any_line_is_other_value(reader)) {
    reader->separator = CSV_ONE_COLUMN;
    reader->width = 1;
    return true;
  }
  if (!(request->separator ? measure(reader, &shape, request->separator)
                           : find_best(reader, &shape)))
    return false;
  reader->separator = shape.separator;
  reader->width = shape.width;
  if (request->separator || wants_more(request))
    return true;
  if (shape.separator == ',')
    return weigh_commas(reader);
  return shape.separator != ' ' || !any_line_is_number(reader) ||
         CSV_FAIL(reader->report, reader->record.line, 0,
                  "the space is ambiguous: if it parts two columns, add --separator space, and "
                  "if it groups thousands, add --separator tab");
}
