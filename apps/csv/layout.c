/* Finds the separator, the header and the first row. Where columns have names, the line that
 * holds them all settles everything; otherwise the shape of the first lines must. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "csv/state.h"
#include "csv/words.h"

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
    } else if (is_ours && csv_has_value(reader, record)) {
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
  return CSV_FAIL(reader->report, reader->header.line, 0,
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
         CSV_FAIL(reader->report, reader->header.line, 0,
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

/* A line of nothing but values is no title: the file may have been sorted, or joined wrongly. */
static bool check_titles(csv_reader *reader) {
  const csv_record *record = &reader->record;
  csv_status status = csv_peek_first(reader, reader->separator);
  for (; !reader->request.skip && status == CSV_OK && record->line < reader->header.line;
       status = csv_peek(reader, reader->separator)) {
    size_t values = 0;
    while (csv_is_value(&reader->request.values, csv_record_cell(record, values)))
      values++;
    if (values == reader->width)
      return CSV_FAIL(reader->report, record->line, 0,
                      "this row stands above the header; move it, or add --skip %" PRIu64
                      " to pass over it",
                      reader->header.line - 1);
  }
  return true;
}

static bool place_columns(csv_reader *reader, header_set *sought) {
  csv_request *request = &reader->request;
  count_names(sought, &reader->header);
  for (size_t i = 0; i < request->count; i++) {
    csv_column *column = &request->columns[i];
    if (!column->header) {
      if (column->index >= reader->width)
        return CSV_FAIL(reader->report, 0, 0, "there is no column #%zu: the table has %zu",
                        column->index + 1, reader->width);
    } else if (reader->header.count) {
      if (!place_column(reader, column, sought))
        return false;
    } else if (reader->width > 1 || request->count > 1 || column->header != column->name) {
      return CSV_FAIL(reader->report, reader->first_line, 0,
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
    return status == CSV_END && CSV_FAIL(reader->report, 0, 0, "it holds no table");
  uint64_t top = reader->record.line;
  if (!reader->request.no_header && !find_by_names(reader, names, sought))
    return false;
  if (!(*names ? check_titles(reader) : csv_find_by_shape(reader)) ||
      !place_columns(reader, sought))
    return false;
  uint64_t start = reader->header.count ? reader->header.line : reader->first_line;
  if (start > top)
    csv_note(reader->report, start, "the table starts here; the lines above are passed over");
  else if (*names == 0 && reader->header.count)
    csv_note(reader->report, start, "taken as the header; if it is data, add --no-header");
  return true;
}

bool csv_find_layout(csv_reader *reader) {
  const csv_request *request = &reader->request;
  header_set sought = {.headers = app_zeroed(request->count, sizeof *sought.headers)};
  for (size_t i = 0; i < request->count; i++)
    if (request->columns[i].header)
      sought.headers[sought.count++].text = request->columns[i].header;
  qsort(sought.headers, sought.count, sizeof *sought.headers, compare_headers);
  size_t names = 0;
  bool found = find_layout(reader, &names, &sought);
  free(sought.headers);
  if (found || names == request->count)
    return found;
  const csv_lines *lines = &reader->lines;
  if (memmem(lines->text.bytes, lines->text.size, APP_BAD_BYTE, strlen(APP_BAD_BYTE)))
    csv_add_hint(reader->report, "the file " APP_BAD_BYTE_ADVICE);
  if (lines->mark_ran_out)
    csv_add_hint(reader->report, "a table must start within the limit of 1,000 lines and 4 MiB; "
                                 "--skip passes over more");
  return false;
}
