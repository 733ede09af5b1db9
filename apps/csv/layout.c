/* Finds the separator, the header and the first row. Where columns have names, the line that
 * holds them all settles everything; otherwise the shape of the first lines must. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "csv/state.h"
#include "csv/words.h"

#define DIGITS "0123456789"

csv_status csv_peek(csv_reader *reader, char separator) {
  csv_status status;
  do
    status = csv_record_read(&reader->record, &reader->lines, separator);
  while (status == CSV_FAILED && reader->record.misquoted);
  return status;
}

csv_status csv_peek_first(csv_reader *reader, char separator) {
  csv_lines_rewind(&reader->lines);
  return csv_peek(reader, separator);
}

static bool is_numeral(const char *text) {
  return *text && text[strspn(text, DIGITS)] == '\0';
}

/* As a spreadsheet writes #N/A, #DIV/0! or #NAME?. */
static bool is_error_value(const char *cell) {
  if (*cell != '#')
    return false;
  const char *end = cell + 1 + strspn(cell + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
  return strcmp(cell, "#N/A") == 0 || (end > cell + 1 && (*end == '!' || *end == '?') && !end[1]);
}

bool csv_is_comment(const csv_record *record, size_t width) {
  const char *first = csv_record_cell(record, 0);
  if (first[0] != '#')
    return false;
  bool is_id = record->count > 1 && is_numeral(first + 1);
  return !is_id && !is_error_value(first) &&
         (record->count != width || first[1] == ' ' || (width == 1 && !first[1]) ||
          (width > 1 && csv_record_filled(record) == 1));
}

bool csv_has_number(const csv_record *record) {
  for (size_t i = 0; i < record->count; i++)
    if (csv_number_marks(csv_record_cell(record, i)))
      return true;
  return false;
}

/* ---- By the names of the columns ---- */

typedef struct {
  const char *text;
  uint64_t found_in;   /* the last search that found it */
  size_t place, again; /* the first two cells that held it then, from 1; `again` may be 0 */
} sought_header;

/* Sorted, so that a wide table does not take its columns times its cells. */
typedef struct {
  sought_header *headers;
  size_t count;
  uint64_t searches;
} header_set;

static int compare_headers(const void *a, const void *b) {
  return csv_compare_words(((const sought_header *)a)->text, ((const sought_header *)b)->text);
}

static sought_header *look_up(const header_set *sought, const char *text) {
  return bsearch(&(sought_header){.text = text}, sought->headers, sought->count,
                 sizeof(sought_header), compare_headers);
}

static bool finds_anew(header_set *sought, const char *cell, size_t index) {
  sought_header *found = look_up(sought, cell);
  if (!found)
    return false;
  if (found->found_in == sought->searches) {
    found->again = found->again ? found->again : index + 1;
    return false;
  }
  *found = (sought_header){found->text, sought->searches, .place = index + 1};
  return true;
}

static size_t count_names(header_set *sought, const csv_record *record) {
  const char *first = csv_record_cell(record, 0);
  sought->searches++;
  size_t found = first[0] == '#' && finds_anew(sought, first + 1, 0);
  for (size_t i = 0; i < record->count; i++)
    found += finds_anew(sought, csv_record_cell(record, i), i);
  return found;
}

typedef struct {
  size_t names; /* of those asked for, in the best line so far */
  size_t cells;
  bool followed;    /* by numbers, before any other such line */
  bool outnumbered; /* by such a row with a name before it, as R and pandas print them */
} header_match;

/* Under a lone header, spaces may just group thousands. */
static bool may_have_row_name(const csv_record *record, const csv_record *header) {
  return record->count == header->count + 1 && (header->count > 1 || record->has_quote);
}

/* A title may hold the names too, so a line with more names or cells displaces it, until numbers
 * follow. */
static bool match_header(csv_reader *reader, header_match *best, header_set *sought,
                         char separator) {
  const csv_record *record = &reader->record;
  bool is_ours = false;
  csv_status status = csv_peek_first(reader, separator);
  for (; status == CSV_OK; status = csv_peek(reader, separator)) {
    size_t names = count_names(sought, record);
    size_t cells = csv_record_filled(record);
    if (names > best->names ||
        (names && names == best->names && cells > best->cells && !(is_ours && best->followed))) {
      *best = (header_match){.names = names, .cells = cells};
      is_ours = true;
      reader->separator = separator;
      reader->first_line = reader->lines.number + 1;
      csv_record_swap(&reader->header, &reader->record);
    } else if (is_ours && csv_has_number(record)) {
      best->followed |= record->count == reader->header.count;
      best->outnumbered |= may_have_row_name(record, &reader->header);
    }
  }
  return status == CSV_END;
}

static bool refuse_header(csv_reader *reader, const csv_column *column) {
  char list[CSV_MESSAGE_BYTES / 2] = "";
  size_t used = 0;
  for (size_t i = 0; i < reader->header.count; i++) {
    if (used + 80 > sizeof list) {
      snprintf(list + used, sizeof list - used, ", ...");
      break;
    }
    used += (size_t)snprintf(list + used, sizeof list - used, "%s\"%.*s\"", i ? ", " : "",
                             CSV_SHOWN(csv_record_cell(&reader->header, i)));
  }
  return CSV_FAIL(&reader->report, reader->header.line, 0,
                  "no column is headed \"%.*s\"; choose one by its header or its #INDEX from %s",
                  CSV_SHOWN(column->header), list);
}

/* The header was the last record searched. */
static bool place_column(csv_reader *reader, csv_column *column, const header_set *sought) {
  const sought_header *found = look_up(sought, column->header);
  if (found->found_in != sought->searches)
    return refuse_header(reader, column);
  column->index = found->place - 1;
  return !found->again ||
         CSV_FAIL(&reader->report, reader->header.line, 0,
                  "columns %zu and %zu are both headed \"%.*s\"; choose one as #%zu or #%zu",
                  found->place, found->again, CSV_SHOWN(column->header), found->place,
                  found->again);
}

static bool match_any_separator(csv_reader *reader, header_match *best, header_set *sought) {
  header_match spaced = {0};
  if (!match_header(reader, &spaced, sought, ' ') ||
      !match_header(reader, best, sought, CSV_ONE_COLUMN))
    return false;
  for (size_t i = 0; CSV_SEPARATORS[i] != ' '; i++)
    if (!match_header(reader, best, sought, CSV_SEPARATORS[i]))
      return false;
  /* Headers hold spaces, so these part columns only if the rows bear it out. Row names do, so that
   * the table is refused for them. */
  bool borne_out = (spaced.followed && spaced.cells > 1) || spaced.outnumbered;
  if (!borne_out || spaced.names < best->names + best->followed)
    return true;
  *best = (header_match){0};
  return match_header(reader, best, sought, ' ');
}

static bool find_by_names(csv_reader *reader, size_t *names, header_set *sought) {
  const char separator = reader->request.separator;
  header_match best = {0};
  bool read = separator ? match_header(reader, &best, sought, separator)
                        : match_any_separator(reader, &best, sought);
  *names = best.names;
  reader->width = reader->header.count;
  return read;
}

/* A line of nothing but numbers is no title: the file may have been sorted, or joined wrongly. */
static bool check_titles(csv_reader *reader) {
  const csv_record *record = &reader->record;
  csv_status status = csv_peek_first(reader, reader->separator);
  for (; !reader->request.skip && status == CSV_OK && record->line < reader->header.line;
       status = csv_peek(reader, reader->separator)) {
    size_t numbers = 0;
    while (csv_number_marks(csv_record_cell(record, numbers)))
      numbers++;
    if (numbers == reader->width)
      return CSV_FAIL(&reader->report, record->line, 0,
                      "this row stands above the header; move it, or add --skip %" PRIu64
                      " to pass over it",
                      reader->header.line - 1);
  }
  return true;
}

/* ---- By the shape of the rows ---- */

/* What stands for a number that is unknown or past a limit of detection, and heads no column. */
static bool stands_for_number(const char *cell) {
  static const char *const words[] = {
      "n/a", "n.a.", "na",   "nan",     "null",    "none",     "nil",   "inf", "-inf", ".",
      "?",   "nd",   "n.d.", "missing", "unknown", "not done", "error", "bql", "blq",  "lod"};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (csv_same_words(cell, words[i]))
      return true;
  size_t sign = strspn(cell, "<>=\u2264\u2265 ");
  return is_error_value(cell) || (sign > 0 && csv_number_marks(cell + sign));
}

/* It has a letter, and is not a number gone wrong, such as 78x9 or n/a. */
static bool is_word(const char *cell) {
  if (isdigit((unsigned char)cell[strspn(cell, "+-")]) || stands_for_number(cell))
    return false;
  while (*cell && !isalpha((unsigned char)*cell) && !(*cell & 0x80))
    cell++;
  return *cell != '\0';
}

static bool is_full_header(const csv_reader *reader) {
  return reader->header.count == reader->width && !csv_has_number(&reader->header) &&
         csv_record_filled(&reader->header) == reader->width;
}

/* True unless the line is a title, which is text with fewer cells, or a chosen cell holds text.
 * Under a header, that text is a bad cell if it is beside numbers or stands for one. */
static bool looks_like_row(const csv_reader *reader) {
  const csv_request *request = &reader->request;
  const csv_record *record = &reader->record;
  if (csv_is_comment(record, reader->width))
    return false;
  bool first_is_text = !csv_number_marks(csv_record_cell(record, 0));
  if (first_is_text && reader->width > 1 &&
      (record->count < reader->width ||
       (csv_record_filled(record) == 1 && !request->no_header && !is_full_header(reader))))
    return false;
  if (request->no_header)
    return true;
  bool stated = false;
  for (size_t i = 0; i < request->value_count; i++) {
    if (request->columns[i].header && reader->width > 1)
      return csv_has_number(record);
    const char *cell = csv_record_cell(record, request->columns[i].index);
    if (!csv_is_missing(request, cell) && !csv_number_marks(cell))
      return is_full_header(reader) && (csv_has_number(record) || stands_for_number(cell));
    stated |= *cell != '\0';
  }
  return stated || csv_has_number(record) || reader->header.count == reader->width;
}

static bool refuse_first_line(csv_reader *reader, size_t column) {
  uint64_t line = reader->header.line;
  return CSV_FAIL(&reader->report, line, column,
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
    size_t in_a = strspn(a, DIGITS), in_b = strspn(b, DIGITS);
    if (!(in_a && in_b) && *a != *b)
      return false;
    a += in_a ? in_a : 1;
    b += in_b ? in_b : 1;
  }
  return *a == *b;
}

static bool is_text(const csv_reader *reader, const char *cell) {
  return !csv_is_missing(&reader->request, cell) && !csv_number_marks(cell);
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
 * which may be the real header, it needs two. */
static bool check_header(csv_reader *reader, bool under_full_line) {
  size_t words = 0;
  for (size_t i = 0; i < reader->width; i++)
    words += is_word(csv_record_cell(&reader->header, i)) &&
             !is_word(csv_record_cell(&reader->record, i));
  size_t needed = under_full_line && reader->width > 1 ? 2 : 1;
  return (words >= needed && !csv_has_number(&reader->header) && !label_recurs(reader)) ||
         refuse_first_line(reader, 0);
}

static bool has_only_years(const csv_record *record) {
  for (size_t i = 0; i < record->count; i++) {
    const char *cell = csv_record_cell(record, i);
    uint64_t year;
    if (csv_number_marks(cell) && !(csv_parse_count(&year, cell, 2099) && year >= 1900))
      return false;
  }
  return csv_has_number(record);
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
    if (csv_number_marks(csv_record_cell(&reader->record, i)))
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
    return CSV_FAIL(&reader->report, 0, 0, "its first lines hold no numbers in the chosen columns");
  csv_record_swap(&reader->header, &reader->record);
  reader->first_line = reader->lines.number + 1;
  return true;
}

static bool find_by_shape(csv_reader *reader) {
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

/* ---- Together ---- */

static bool place_columns(csv_reader *reader, header_set *sought) {
  csv_request *request = &reader->request;
  count_names(sought, &reader->header);
  for (size_t i = 0; i < request->count; i++) {
    csv_column *column = &request->columns[i];
    if (!column->header) {
      if (column->index >= reader->width)
        return CSV_FAIL(&reader->report, 0, 0, "there is no column #%zu: the table has %zu",
                        column->index + 1, reader->width);
    } else if (reader->header.count) {
      if (!place_column(reader, column, sought))
        return false;
    } else if (reader->width > 1 || request->count > 1 || column->header != column->name) {
      return CSV_FAIL(&reader->report, reader->first_line, 0,
                      "there is no header above this row to find \"%.*s\" in; choose the column "
                      "by its place, as in %s%s#1",
                      CSV_SHOWN(column->header), column->type ? column->name : "--group",
                      column->type ? "=" : " ");
    }
  }
  return true;
}

static bool find_layout(csv_reader *reader, size_t *names, header_set *sought) {
  csv_status status = csv_record_read(&reader->record, &reader->lines, CSV_ONE_COLUMN);
  if (status != CSV_OK && !reader->record.misquoted)
    return status == CSV_END && CSV_FAIL(&reader->report, 0, 0, "it holds no table");
  uint64_t top = reader->record.line;
  if (!reader->request.no_header && !find_by_names(reader, names, sought))
    return false;
  if (!(*names ? check_titles(reader) : find_by_shape(reader)) || !place_columns(reader, sought))
    return false;
  uint64_t start = reader->header.count ? reader->header.line : reader->first_line;
  if (start > top)
    csv_note(&reader->report, start, "the table starts here; the lines above are passed over");
  else if (*names == 0 && reader->header.count)
    csv_note(&reader->report, start, "taken as the header; if it is data, add --no-header");
  return true;
}

bool csv_find_layout(csv_reader *reader) {
  const csv_request *request = &reader->request;
  header_set sought = {.headers = calloc(request->count, sizeof *sought.headers)};
  if (!sought.headers)
    return CSV_NO_MEMORY(&reader->report);
  for (size_t i = 0; i < request->count; i++)
    if (request->columns[i].header)
      sought.headers[sought.count++].text = request->columns[i].header;
  qsort(sought.headers, sought.count, sizeof *sought.headers, compare_headers);
  size_t names = 0;
  bool found = find_layout(reader, &names, &sought);
  free(sought.headers);
  if (!found && reader->lines.mark_ran_out && names < request->count) {
    char *message = reader->report.message;
    size_t used = strlen(message);
    snprintf(message + used, CSV_MESSAGE_BYTES - used,
             " (a table must start within the limit of 1,000 lines and 4 MiB; --skip passes over "
             "more)");
  }
  return found;
}
