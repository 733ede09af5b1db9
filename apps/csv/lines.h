/* Turns the bytes of a text file into lines of UTF-8, whatever its encoding and line ends. */
#ifndef APPS_CSV_LINES_H
#define APPS_CSV_LINES_H

#include <iconv.h>

#include "csv/buffer.h"
#include "csv/reader.h"
#include "csv/report.h"

/* Fills the buffer but at the end of the file. On failure, complains and returns false. */
typedef bool csv_read_fn(void *source, void *buffer, size_t *size, csv_report *report);
csv_read_fn csv_read_stream; /* for a FILE */

/* Set the first four fields and zero the rest. */
typedef struct {
  csv_read_fn *read;
  void *source;
  size_t max_line_bytes;
  csv_report *report;

  csv_buffer line; /* the current line, without its end; the caller may change its bytes */
  uint64_t number; /* of the current line, from 1 */
  bool unended;    /* the file stopped within it */
  uint64_t bytes_read;

  csv_buffer raw, text; /* bytes still to convert, and converted ones */
  size_t position;      /* in `text` */
  bool exhausted, is_wide, has_legacy;
  iconv_t wide, legacy;
  bool marked, mark_ran_out; /* reading ended early, as below */
  size_t mark_position;
  uint64_t mark_number;
} csv_lines;

void csv_lines_clear(csv_lines *lines);
csv_status csv_lines_next(csv_lines *lines);

/* After a mark, lines are kept so that they can be read again, from a pipe too. Reading then ends
 * early, once 1,000 lines or 4 MiB are kept. */
void csv_lines_mark(csv_lines *lines);
void csv_lines_rewind(csv_lines *lines);
/* Rewinds for the last time. */
void csv_lines_release(csv_lines *lines);

#endif
