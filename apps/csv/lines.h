/* Reads a text file as lines of UTF-8, whatever its line ends. */
#ifndef APPS_CSV_LINES_H
#define APPS_CSV_LINES_H

#include "common/text.h"
#include "csv/report.h"

/* Reads up to *size bytes, and none only at the end. On failure, complains and returns false. */
typedef bool csv_read_fn(void *source, void *buffer, size_t *size, csv_report *report);
csv_read_fn csv_read_stream; /* for a FILE */

/* Set the first five fields and zero the rest. */
typedef struct {
  csv_read_fn *read;
  void *source;
  const char *encoding;
  size_t max_line_bytes;
  csv_report *report;

  app_buffer line; /* the current line, without its end; the caller may change its bytes */
  uint64_t number; /* of the current line, from 1 */
  bool unended;    /* the file stopped within it */

  app_decoder *decoder;
  app_buffer text;
  size_t position;                    /* in `text` */
  uint64_t bytes_read, bytes_dropped; /* of the file, and from the front of `text` */
  bool exhausted, after_cr;
  bool marked, mark_after_cr, mark_ran_out; /* the last: reading ended early, as below */
  size_t mark_position;
  uint64_t mark_number;
} csv_lines;

void csv_lines_clear(csv_lines *lines);
/* Never waits for bytes past the end of the line. */
csv_status csv_lines_next(csv_lines *lines);
/* About how many of the file's bytes the lines so far took. */
double csv_lines_bytes_taken(const csv_lines *lines);

/* After a mark, lines are kept so that they can be read again, from a pipe too. Reading then ends
 * early, once 1,000 lines or 4 MiB are kept. */
void csv_lines_mark(csv_lines *lines);
void csv_lines_rewind(csv_lines *lines);
/* Rewinds for the last time. */
void csv_lines_release(csv_lines *lines);

#endif
