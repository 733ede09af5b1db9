/* Splits lines into cells, by the quoting rules of RFC 4180. */
#ifndef APPS_CSV_RECORD_H
#define APPS_CSV_RECORD_H

#include "csv/lines.h"

enum {
  CSV_MAX_RECORD_BYTES = 4 << 20,
  CSV_ONE_COLUMN = 0x1f /* a separator that text does not hold */
};

/* A zeroed record is ready for use. */
typedef struct {
  size_t count;
  uint64_t line;         /* where it begins */
  uint64_t quoted_above; /* the first line of quoted empty cells passed over to reach it, or 0 */
  bool has_quote;
  bool misquoted;  /* the last read failed for its quotes alone, and another may follow */
  app_buffer text; /* the cells, each with a zero after it */
  app_buffer offsets;
} csv_record;

void csv_record_clear(csv_record *record);
/* The next record, even a blank one. A separator of ' ' stands for a run of spaces. */
csv_status csv_record_read_any(csv_record *record, csv_lines *lines, char separator);
/* The next with anything in it. */
csv_status csv_record_read(csv_record *record, csv_lines *lines, char separator);
/* Without quotes or surrounding space; "" past the last. */
const char *csv_record_cell(const csv_record *record, size_t index);
/* The count without the empty cells at the end. */
size_t csv_record_filled(const csv_record *record);
void csv_record_swap(csv_record *a, csv_record *b);

/* Passes over the next line if it is Excel's "sep=C", and then sets `separator` to C. */
bool csv_read_separator_line(csv_lines *lines, char *separator);

#endif
