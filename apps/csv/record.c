#include "csv/record.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/words.h"

typedef struct {
  struct csv_parser parser;
  csv_record *record;
  char separator;
  bool complete;
} splitter;

void csv_record_clear(csv_record *record) {
  free(record->text.bytes);
  free(record->offsets.bytes);
}

const char *csv_record_cell(const csv_record *record, size_t index) {
  if (index >= record->count)
    return "";
  uint32_t offset;
  memcpy(&offset, record->offsets.bytes + index * sizeof offset, sizeof offset);
  return record->text.bytes + offset;
}

size_t csv_record_filled(const csv_record *record) {
  size_t count = record->count;
  while (count > 0 && *csv_record_cell(record, count - 1) == '\0')
    count--;
  return count;
}

void csv_record_swap(csv_record *a, csv_record *b) {
  csv_record kept = *a;
  *a = *b;
  *b = kept;
}

/* `bytes` is NULL for a cell that is empty and has no quotes. */
static void end_cell(void *bytes, size_t size, void *context) {
  splitter *split = context;
  csv_record *record = split->record;
  if (!bytes && split->separator == ' ')
    return;
  size_t start = record->text.size;
  app_buffer_append(&record->text, bytes, size);
  record->text.size++;
  uint32_t offset = (uint32_t)(csv_trim(record->text.bytes + start) - record->text.bytes);
  app_buffer_append(&record->offsets, &offset, sizeof offset);
  record->count++;
}

static void end_record(int terminator, void *context) {
  (void)terminator;
  ((splitter *)context)->complete = true;
}

static void restart(splitter *split, unsigned char strictness) {
  csv_free(&split->parser);
  csv_init(&split->parser, strictness | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&split->parser, (unsigned char)split->separator);
  csv_set_blk_size(&split->parser, 1 << 14);
  split->record->count = split->record->text.size = split->record->offsets.size = 0;
  split->complete = false;
}

static bool feed(splitter *split, const app_buffer *line) {
  bool fed = csv_parse(&split->parser, line->bytes, line->size, end_cell, end_record, split) ==
                 line->size &&
             csv_parse(&split->parser, "\n", 1, end_cell, end_record, split) == 1;
  (void)app_need(csv_error(&split->parser) == CSV_ENOMEM ? NULL : split);
  return fed;
}

static csv_status misquoted(splitter *split, csv_lines *lines, const char *where) {
  split->record->misquoted = true;
  csv_complain(lines->report, split->record->line, split->record->count + 1,
               "a quote that opens here does not close %s", where);
  return CSV_FAILED;
}

/* Quotes are strict, lest a stray one swallow rows. Within a line, as in 5'10", it can do no
 * harm. */
static csv_status split_record(splitter *split, csv_lines *lines) {
  restart(split, CSV_STRICT);
  if (!feed(split, &lines->line)) {
    restart(split, 0);
    return feed(split, &lines->line) && split->complete
               ? CSV_OK
               : misquoted(split, lines, "at the end of a cell");
  }
  for (size_t bytes = lines->line.size; !split->complete; bytes += lines->line.size + 1) {
    csv_status status = csv_lines_next(lines);
    if (status == CSV_FAILED)
      return status;
    if (status == CSV_OK && bytes > CSV_MAX_RECORD_BYTES)
      return misquoted(split, lines, "within the limit of 4 MiB");
    if (status == CSV_END || !feed(split, &lines->line))
      return misquoted(split, lines, "at the end of a cell");
  }
  return CSV_OK;
}

csv_status csv_record_read_any(csv_record *record, csv_lines *lines, char separator) {
  splitter split = {.record = record, .separator = separator};
  record->misquoted = false;
  csv_status status = csv_lines_next(lines);
  record->line = lines->number;
  if (status == CSV_OK)
    status = split_record(&split, lines);
  record->has_quote = status == CSV_OK && memchr(lines->line.bytes, '"', lines->line.size);
  csv_free(&split.parser);
  return status;
}

csv_status csv_record_read(csv_record *record, csv_lines *lines, char separator) {
  record->quoted_above = 0;
  for (;;) {
    csv_status status = csv_record_read_any(record, lines, separator);
    if (status != CSV_OK || csv_record_filled(record) > 0)
      return status;
    if (record->has_quote && !record->quoted_above)
      record->quoted_above = record->line;
  }
}

bool csv_read_separator_line(csv_lines *lines, char *separator) {
  csv_lines_mark(lines);
  csv_status status = csv_lines_next(lines);
  if (status == CSV_OK) {
    const char *line = lines->line.bytes + (lines->line.bytes[0] == '"');
    if (strncasecmp(line, "sep=", 4) == 0 && line[4] && strchr(",;\t|: ~^", line[4])) {
      *separator = line[4];
      csv_lines_mark(lines);
    }
  }
  csv_lines_release(lines);
  return status != CSV_FAILED;
}
