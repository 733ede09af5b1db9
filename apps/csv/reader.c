#include "csv/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "csv/state.h"
#include "csv/words.h"

void csv_reader_free(csv_reader *reader) {
  if (reader->opened)
    (void)fclose(reader->opened);
  csv_request_clear(&reader->request);
  csv_lines_clear(&reader->lines);
  csv_record_clear(&reader->header);
  csv_record_clear(&reader->record);
  csv_number_clear(&reader->number);
  csv_number_clear(&reader->missing_number);
  free(reader->cells);
  free(reader->last_label.bytes);
  free(reader);
}

static const csv_column *group_of(const csv_reader *reader) {
  const csv_request *request = &reader->request;
  return request->count > request->value_count ? &request->columns[request->value_count] : NULL;
}

/* As the user spelled it, so that tables whose headers differ in case can be pooled. */
const char *csv_reader_label_heading(const csv_reader *reader) {
  const csv_column *group = group_of(reader);
  if (!group || group->header)
    return group ? group->header : NULL;
  const char *heading = csv_record_cell(&reader->header, group->index);
  return *heading ? heading : "group";
}

/* Files that were joined repeat their header. */
static bool repeats_header(const csv_reader *reader) {
  for (size_t i = 0; i < reader->header.count; i++)
    if (!csv_same_words(csv_record_cell(&reader->header, i), csv_record_cell(&reader->record, i)))
      return false;
  return reader->header.count > 0 && !csv_number_marks(csv_record_cell(&reader->header, 0));
}

/* Spreadsheets write bare separators for a blank row, but quotes say that cells are meant. */
static bool is_blank(const csv_reader *reader) {
  const csv_record *record = &reader->record;
  return csv_record_filled(record) == 0 && (!record->has_quote || record->count < reader->width);
}

static csv_status next_row(csv_reader *reader) {
  const csv_record *record = &reader->record;
  uint64_t blank_line = 0;
  for (;;) {
    csv_status status = csv_record_read_any(&reader->record, &reader->lines, reader->separator);
    if (status != CSV_OK)
      return status;
    if (is_blank(reader))
      blank_line = blank_line ? blank_line : record->line;
    else if (repeats_header(reader))
      csv_note(reader->report, record->line, "the header is repeated, and is passed over");
    else if (csv_is_comment(record, reader->width))
      csv_note(reader->report, record->line, "comments that begin with # are passed over");
    else
      break;
  }
  if (blank_line && reader->rows > 0)
    csv_note(reader->report, blank_line,
             "empty rows are passed over, and get no result; to keep one, write NA in its cells");
  return CSV_OK;
}

static bool skip_to(csv_lines *lines, uint64_t line) {
  csv_status status = CSV_OK;
  while (status == CSV_OK && lines->number + 1 < line)
    status = csv_lines_next(lines);
  return status != CSV_FAILED;
}

static bool start(csv_reader *reader) {
  csv_lines *lines = &reader->lines;
  char declared = 0;
  if (!skip_to(lines, reader->request.skip + 1) || !csv_read_separator_line(lines, &declared))
    return false;
  if (!reader->request.separator)
    reader->request.separator = declared;
  csv_lines_mark(lines);
  if (!csv_find_layout(reader))
    return false;
  csv_lines_release(lines);
  if (!skip_to(lines, reader->first_line))
    return false;
  csv_lines_mark(lines);
  csv_status status;
  while ((status = next_row(reader)) == CSV_OK)
    csv_survey_marks(reader);
  csv_lines_release(lines);
  if (status == CSV_FAILED && !reader->record.misquoted)
    return false;
  reader->report->message[0] = '\0'; /* of separators that were tried in vain */
  reader->cells = app_zeroed(reader->request.value_count, sizeof(mpz_srcptr));
  const csv_column *group = group_of(reader);
  return !group || csv_check_decoded(reader->report, reader->header.line, group->index + 1,
                                     csv_record_cell(&reader->header, group->index));
}

csv_status csv_reader_open(csv_reader **out, const char *path, FILE *stream,
                           const csv_options *options, csv_report *report) {
  csv_reader *reader = *out = app_zeroed(1, sizeof *reader);
  reader->report = report;
  csv_number_init(&reader->number);
  csv_number_init(&reader->missing_number);
  if (csv_request_parse(&reader->request, options, report) != CSV_OK)
    return CSV_BAD_ARGUMENT;
  const bool piped = strcmp(path, "-") == 0;
  report->file = piped ? "standard input" : path;
  if (!stream && !piped)
    stream = reader->opened = fopen(path, "rbe");
  reader->lines = (csv_lines){.read = csv_read_stream,
                              .source = piped ? stdin : stream,
                              .encoding = options->encoding,
                              .max_line_bytes = CSV_MAX_RECORD_BYTES,
                              .report = report};
  if (!reader->lines.source)
    csv_complain(report, 0, 0, "cannot open it: %s", strerror(errno));
  return reader->lines.source && start(reader) ? CSV_OK : CSV_FAILED;
}

/* Some programs leave out the empty cells at the end of a row, and some add more. */
static bool check_width(csv_reader *reader) {
  const csv_record *record = &reader->record;
  if (!csv_check_surplus(&reader->last_length, record, &reader->lines, reader->width,
                         reader->header.count > 0))
    return false;
  if (record->count >= csv_record_filled(&reader->header) &&
      (reader->header.count || record->count >= reader->width))
    return true;
  bool is_remark = record->count == 1 && !csv_number_marks(csv_record_cell(record, 0));
  if (is_remark || reader->lines.unended || reader->separator == ' ')
    return CSV_FAIL(reader->report, record->line, record->count + 1,
                    "the row has only %zu of the table's %zu cells; %s", record->count,
                    reader->width,
                    is_remark               ? "if it is a remark, remove it or begin it with #"
                    : reader->lines.unended ? "it may have been cut short"
                                            : CSV_SPACES_HIDE_CELLS);
  csv_note(reader->report, record->line,
           "rows with too few cells are read as if their last ones were empty");
  return true;
}

csv_status csv_reader_next(csv_reader *reader, const char **label, const mpz_srcptr **cells) {
  csv_status status = next_row(reader);
  if (status != CSV_OK)
    return status == CSV_END && csv_check_doubts(reader) ? CSV_END : CSV_FAILED;
  if (!check_width(reader) || !csv_check_summary(reader))
    return CSV_FAILED;
  reader->rows++;
  for (size_t i = 0; i < reader->request.value_count; i++)
    if (!csv_read_cell(reader, &reader->cells[i], &reader->request.columns[i]))
      return CSV_FAILED;
  const csv_column *group = group_of(reader);
  *label = group ? csv_record_cell(&reader->record, group->index) : NULL;
  if (group && !csv_check_decoded(reader->report, reader->record.line, group->index + 1, *label))
    return CSV_FAILED;
  if (group && **label == '\0')
    *label = "NA";
  *cells = reader->cells;
  return CSV_OK;
}
