/* Looks ahead through the first lines, and tells what kind of line one is. */
#include <string.h>

#include "csv/state.h"
#include "csv/words.h"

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

bool csv_is_comment(const csv_record *record, size_t width) {
  const char *first = csv_record_cell(record, 0);
  if (first[0] != '#')
    return false;
  bool is_id = record->count > 1 && csv_is_digits(first + 1);
  return !is_id && !csv_is_error_value(first) &&
         (record->count != width || csv_space_bytes(first + 1) || (width == 1 && !first[1]) ||
          (width > 1 && csv_record_filled(record) == 1));
}

bool csv_has_value(const csv_reader *reader, const csv_record *record) {
  for (size_t i = 0; i < record->count; i++)
    if (csv_is_value(&reader->request.values, csv_record_cell(record, i)))
      return true;
  return false;
}
