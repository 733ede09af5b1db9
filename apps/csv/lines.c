#include "csv/lines.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, KEPT_LINES = 1000, KEPT_BYTES = 4 << 20 };

bool csv_read_stream(void *source, void *buffer, size_t *size, csv_report *report) {
  *size = fread(buffer, 1, *size, source);
  return !ferror(source) || CSV_FAIL(report, 0, 0, "cannot read it: %s", strerror(errno));
}

void csv_lines_clear(csv_lines *lines) {
  free(lines->line.bytes);
  free(lines->text.bytes);
  app_decoder_free(lines->decoder);
}

static bool check_not_archive(csv_report *report, const char *start, size_t size) {
  if (size >= 4 && (memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "\xd0\xcf\x11\xe0", 4) == 0))
    return CSV_FAIL(report, 0, 0,
                    "this is a workbook or a zip archive, not text; save it as CSV, or unpack it");
  return size < 2 || memcmp(start, "\x1f\x8b", 2) != 0 ||
         CSV_FAIL(report, 0, 0, "this is compressed with gzip; unpack it first");
}

static bool read_block(csv_lines *lines) {
  if (!lines->marked && lines->position > 0) {
    lines->text.size -= lines->position;
    memmove(lines->text.bytes, lines->text.bytes + lines->position, lines->text.size);
    lines->bytes_dropped += lines->position;
    lines->position = 0;
  }
  char block[BLOCK_BYTES];
  size_t size = sizeof block;
  if (!lines->read(lines->source, block, &size, lines->report) ||
      (!lines->decoder && !check_not_archive(lines->report, block, size)))
    return false;
  if (!lines->decoder)
    lines->decoder = app_decoder_new(lines->encoding, block, size);
  app_decode(lines->decoder, &lines->text, block, size);
  lines->bytes_read += size;
  lines->exhausted = size == 0;
  return true;
}

/* Text mode on Windows turns CRLF into CR CR LF, which is still one line end. */
static bool finish_line_end(csv_lines *lines) {
  while (!lines->exhausted && (lines->position == lines->text.size ||
                               strcmp(lines->text.bytes + lines->position, "\r") == 0))
    if (!read_block(lines))
      return false;
  const char *rest = lines->text.bytes + lines->position;
  if (lines->position < lines->text.size)
    lines->position += strncmp(rest, "\r\n", 2) == 0 ? 2 : *rest == '\n';
  lines->after_cr = false;
  return true;
}

/* Reads on until the text holds the line and its end, or all of the file. */
static bool measure_line(csv_lines *lines, size_t *length) {
  if (lines->after_cr && !finish_line_end(lines))
    return false;
  for (*length = 0;;) {
    size_t left = lines->text.size - lines->position;
    if (left)
      *length += strcspn(lines->text.bytes + lines->position + *length, "\r\n");
    if (*length > lines->max_line_bytes)
      return CSV_FAIL(lines->report, lines->number + 1, 0, "longer than the limit of %zu MiB",
                      lines->max_line_bytes >> 20);
    if (*length < left && lines->text.bytes[lines->position + *length] == '\0')
      return CSV_FAIL(lines->report, lines->number + 1, 0,
                      "a zero byte: the file is damaged, is not text, or needs an --encoding "
                      "such as UTF-16LE");
    if (*length < left || lines->exhausted)
      return true;
    if (!read_block(lines))
      return false;
  }
}

csv_status csv_lines_next(csv_lines *lines) {
  if (lines->marked && (lines->number - lines->mark_number >= KEPT_LINES ||
                        lines->position - lines->mark_position >= KEPT_BYTES)) {
    lines->mark_ran_out = true;
    return CSV_END;
  }
  size_t length;
  if (!measure_line(lines, &length))
    return CSV_FAILED;
  if (lines->position == lines->text.size)
    return CSV_END;
  const char *start = lines->text.bytes + lines->position;
  lines->unended = start[length] == '\0';
  lines->after_cr = start[length] == '\r';
  lines->position += length + !lines->unended;
  lines->number++;
  /* Files that were joined have a byte-order mark at each seam. */
  for (; length >= 3 && memcmp(start, "\ufeff", 3) == 0; length -= 3)
    start += 3;
  /* DOS programs end a file with Ctrl-Z. */
  if (length > 0 && start[length - 1] == '\x1a')
    length--;
  lines->line.size = 0;
  app_buffer_append(&lines->line, start, length);
  return CSV_OK;
}

double csv_lines_bytes_taken(const csv_lines *lines) {
  return (double)lines->bytes_read * (double)(lines->bytes_dropped + lines->position) /
         (double)(lines->bytes_dropped + lines->text.size);
}

void csv_lines_mark(csv_lines *lines) {
  lines->marked = true;
  lines->mark_position = lines->position;
  lines->mark_number = lines->number;
  lines->mark_after_cr = lines->after_cr;
}

void csv_lines_rewind(csv_lines *lines) {
  lines->position = lines->mark_position;
  lines->number = lines->mark_number;
  lines->after_cr = lines->mark_after_cr;
}

void csv_lines_release(csv_lines *lines) {
  csv_lines_rewind(lines);
  lines->marked = false;
}
