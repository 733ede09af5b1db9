#include "csv/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "csv/words.h"

enum { BLOCK_BYTES = 1 << 16, KEPT_LINES = 1000, KEPT_BYTES = 4 << 20 };

bool csv_read_stream(void *source, void *buffer, size_t *size, csv_report *report) {
  *size = fread(buffer, 1, *size, source);
  return !ferror(source) || CSV_FAIL(report, 0, 0, "cannot read it: %s", strerror(errno));
}

void csv_lines_clear(csv_lines *lines) {
  free(lines->line.bytes);
  free(lines->raw.bytes);
  free(lines->text.bytes);
  if (lines->is_wide)
    iconv_close(lines->wide);
  if (lines->has_legacy)
    iconv_close(lines->legacy);
}

static bool starts_with(const csv_buffer *buffer, const char *bytes, size_t size) {
  return buffer->size >= size && memcmp(buffer->bytes, bytes, size) == 0;
}

static bool open_converter(csv_lines *lines, iconv_t *out, const char *encoding) {
  *out = iconv_open("UTF-8", encoding);
  return (intptr_t)*out != -1 ||
         CSV_FAIL(lines->report, 0, 0, "this system cannot convert %s; save it as UTF-8", encoding);
}

/* Without a byte-order mark, UTF-16 shows by the zero half of its ASCII characters. */
static const char *wide_encoding(const csv_buffer *raw) {
  if (starts_with(raw, "\xff\xfe\0\0", 4))
    return "UTF-32LE";
  if (starts_with(raw, "\0\0\xfe\xff", 4))
    return "UTF-32BE";
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < raw->size; i++)
    zeros[i % 2] += raw->bytes[i] == '\0';
  if (starts_with(raw, "\xff\xfe", 2) || (zeros[1] > raw->size / 8 && zeros[0] <= zeros[1] / 4))
    return "UTF-16LE";
  if (starts_with(raw, "\xfe\xff", 2) || (zeros[0] > raw->size / 8 && zeros[1] <= zeros[0] / 4))
    return "UTF-16BE";
  return NULL;
}

static bool recognise(csv_lines *lines) {
  const csv_buffer *raw = &lines->raw;
  if (starts_with(raw, "PK\3\4", 4) || starts_with(raw, "\xd0\xcf\x11\xe0", 4))
    return CSV_FAIL(lines->report, 0, 0,
                    "this is a workbook or a zip archive, not text; save it as CSV, or unpack it");
  if (starts_with(raw, "\x1f\x8b", 2))
    return CSV_FAIL(lines->report, 0, 0, "this is compressed with gzip; unpack it first");
  const char *encoding = wide_encoding(raw);
  if (encoding)
    lines->is_wide = open_converter(lines, &lines->wide, encoding);
  return !encoding || lines->is_wide;
}

/* A character that the block cuts in two stays in `raw`. */
static bool convert_wide(csv_lines *lines) {
  char *in = lines->raw.bytes;
  size_t in_left = lines->raw.size;
  size_t out_left = 2 * in_left;
  if (!csv_buffer_reserve(&lines->text, out_left))
    return CSV_NO_MEMORY(lines->report);
  char *out = lines->text.bytes + lines->text.size;
  if (iconv(lines->wide, &in, &in_left, &out, &out_left) == (size_t)-1 &&
      (errno != EINVAL || lines->exhausted))
    return CSV_FAIL(lines->report, 0, 0, "its UTF-16 or UTF-32 text is damaged or cut short");
  *out = '\0';
  lines->text.size = (size_t)(out - lines->text.bytes);
  csv_buffer_drop_front(&lines->raw, lines->raw.size - in_left);
  return true;
}

static bool read_block(csv_lines *lines) {
  if (!lines->marked) {
    csv_buffer_drop_front(&lines->text, lines->position);
    lines->position = 0;
  }
  size_t size = BLOCK_BYTES;
  if (!csv_buffer_reserve(&lines->raw, size))
    return CSV_NO_MEMORY(lines->report);
  if (!lines->read(lines->source, lines->raw.bytes + lines->raw.size, &size, lines->report))
    return false;
  lines->raw.size += size;
  lines->exhausted = size < BLOCK_BYTES;
  if (lines->bytes_read == 0 && !recognise(lines))
    return false;
  lines->bytes_read += size;
  if (lines->is_wide)
    return convert_wide(lines);
  size = lines->raw.size;
  lines->raw.size = 0;
  return csv_buffer_append(&lines->text, lines->raw.bytes, size) || CSV_NO_MEMORY(lines->report);
}

/* Reads on until the text holds the line and the two bytes after it, or all of the file. */
static bool measure_line(csv_lines *lines, size_t *length) {
  for (*length = 0;;) {
    size_t left = lines->text.size - lines->position;
    if (left)
      *length += strcspn(lines->text.bytes + lines->position + *length, "\r\n");
    if (*length > lines->max_line_bytes)
      return CSV_FAIL(lines->report, lines->number + 1, 0,
                      "the line is longer than the limit of %zu MiB", lines->max_line_bytes >> 20);
    if (*length < left && lines->text.bytes[lines->position + *length] == '\0')
      return CSV_FAIL(lines->report, lines->number + 1, 0,
                      "a zero byte: the file is damaged, or is not text");
    if (*length + 2 <= left || lines->exhausted)
      return true;
    if (!read_block(lines))
      return false;
  }
}

static bool convert_legacy(csv_lines *lines, char *in, size_t in_left) {
  if (!lines->has_legacy && !open_converter(lines, &lines->legacy, "WINDOWS-1252"))
    return false;
  lines->has_legacy = true;
  size_t out_left = 3 * in_left;
  lines->line.size = 0;
  if (!csv_buffer_reserve(&lines->line, out_left))
    return CSV_NO_MEMORY(lines->report);
  char *out = lines->line.bytes;
  if (iconv(lines->legacy, &in, &in_left, &out, &out_left) == (size_t)-1)
    return CSV_FAIL(lines->report, lines->number, 0,
                    "the text is neither UTF-8 nor Windows-1252; save the file as UTF-8");
  *out = '\0';
  lines->line.size = (size_t)(out - lines->line.bytes);
  csv_note(lines->report, lines->number, "text that is not UTF-8 is read as Windows-1252");
  return true;
}

static bool take_line(csv_lines *lines, char *start, size_t length) {
  /* Files that were joined have a byte-order mark at each seam. */
  for (; length >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0; length -= 3)
    start += 3;
  /* DOS programs end a file with Ctrl-Z. */
  if (length > 0 && start[length - 1] == '\x1a')
    length--;
  lines->line.size = 0;
  if (!csv_buffer_append(&lines->line, start, length))
    return CSV_NO_MEMORY(lines->report);
  return csv_is_utf8(lines->line.bytes) || convert_legacy(lines, start, length);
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
  char *start = lines->text.bytes + lines->position;
  lines->unended = start[length] == '\0';
  lines->position +=
      length + !lines->unended + (start[length] == '\r' && start[length + 1] == '\n');
  lines->number++;
  return take_line(lines, start, length) ? CSV_OK : CSV_FAILED;
}

void csv_lines_mark(csv_lines *lines) {
  lines->marked = true;
  lines->mark_position = lines->position;
  lines->mark_number = lines->number;
}

void csv_lines_rewind(csv_lines *lines) {
  lines->position = lines->mark_position;
  lines->number = lines->mark_number;
}

void csv_lines_release(csv_lines *lines) {
  csv_lines_rewind(lines);
  lines->marked = false;
}
