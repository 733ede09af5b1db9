#include "csv/reader.h"

#include <errno.h>
#include <inttypes.h>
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
  free((void *)reader->labels);
  free(reader->cells);
  free(reader->plain.bytes);
  free(reader->last_label.bytes);
  free(reader);
}

/* As the user spelled them, so that tables whose headers differ in case can be pooled. */
static bool name_groups(csv_reader *reader) {
  const csv_request *request = &reader->request;
  for (size_t i = request->value_count; i < request->count; i++) {
    csv_column *group = &request->columns[i];
    const char *header = csv_record_cell(&reader->header, group->index);
    if (!csv_check_decoded(reader->report, reader->header.line, group->index + 1, header))
      return false;
    if (group->header || *header)
      group->heading = app_format("%s", group->header ? group->header : header);
    else if (i == request->value_count)
      group->heading = app_format("group");
    else
      group->heading = app_format("group%zu", i - request->value_count + 1);
  }
  return true;
}

/* Files that were joined repeat their header. */
static bool repeats_header(const csv_reader *reader) {
  for (size_t i = 0; i < reader->header.count; i++)
    if (!csv_same_words(csv_record_cell(&reader->header, i), csv_record_cell(&reader->record, i)))
      return false;
  const char *first = csv_record_cell(&reader->header, 0);
  return reader->header.count > 0 && !csv_number_marks(first) &&
         (reader->width > 1 || !csv_is_value(&reader->request.values, first));
}

/* Spreadsheets write bare separators for a blank row, but quotes say that cells are meant. */
static bool is_blank(const csv_reader *reader) {
  const csv_record *record = &reader->record;
  return csv_record_filled(record) == 0 && (!record->has_quote || record->count < reader->width);
}

/* pandas writes a row of missing cells as a spreadsheet writes a blank one. Only a lag can tell. */
static bool check_gap(csv_reader *reader, uint64_t line) {
  for (size_t i = 0; i < reader->request.value_count; i++)
    if (reader->request.columns[i].lags)
      return CSV_FAIL(reader->report, line, 0,
                      "--lag needs to know whether this empty row is a gap in the data; if it is, "
                      "write NA in its cells, and otherwise remove it");
  return true;
}

static bool pass_over_header(csv_reader *reader) {
  const uint64_t line = reader->record.line;
  if (reader->width == 1 && csv_is_free_text(&reader->request.columns[0]))
    return CSV_FAIL(reader->report, line, 0,
                    "this line may be the header again or a text; remove it, or add --skip %" PRIu64
                    " --no-header to read it",
                    reader->header.line);
  csv_note(reader->report, line, "the header is repeated, and is passed over");
  return true;
}

static csv_status next_row(csv_reader *reader) {
  const csv_record *record = &reader->record;
  uint64_t blank_line = 0, blanks = 0, separators_line = 0;
  for (;;) {
    csv_status status = csv_record_read_any(&reader->record, &reader->lines, reader->separator);
    if (status != CSV_OK)
      return status;
    if (is_blank(reader)) {
      blank_line = blanks++ ? blank_line : record->line;
      separators_line = record->count > 1 ? record->line : separators_line;
    } else if (repeats_header(reader)) {
      if (!pass_over_header(reader))
        return CSV_FAILED;
      blanks = 0;
    } else if (csv_is_comment(record, reader->width)) {
      csv_note(reader->report, record->line, "comments that begin with # are passed over");
    } else {
      break;
    }
  }
  if (!reader->cells) /* the survey of marks, which counts no rows */
    return CSV_OK;
  /* A spreadsheet writes nothing else for the missing cell of a lone column. */
  if (blanks && reader->width == 1 && (reader->rows > 0 || reader->header.count)) {
    reader->blanks_above = blanks;
    csv_note(reader->report, blank_line, "empty lines above a row are read as NA");
  } else if (blanks && reader->rows > 0) {
    if (separators_line && !check_gap(reader, separators_line))
      return CSV_FAILED;
    csv_note(reader->report, blank_line,
             "empty rows are passed over, and get no result; to keep one, write NA in its cells");
  }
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
  reader->labels = (const char **)app_zeroed(reader->request.count, sizeof(char *));
  return name_groups(reader);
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
  bool is_remark = record->count == 1 && !csv_has_value(reader, record);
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

static bool read_cells(csv_reader *reader) {
  for (size_t i = 0; i < reader->request.value_count; i++) {
    csv_column *column = &reader->request.columns[i];
    const char *text;
    if (!csv_plain_cell(reader, &text, column))
      return false;
    if (text && !csv_read_cell(reader, column, text)) {
      csv_advise(reader, column, next_row);
      return false;
    }
    reader->cells[i] = text ? column->value : NULL;
  }
  return true;
}

static bool read_labels(csv_reader *reader) {
  const csv_request *request = &reader->request;
  for (size_t i = request->value_count; i < request->count; i++) {
    const size_t index = request->columns[i].index;
    const char *label = csv_record_cell(&reader->record, index);
    if (!csv_check_decoded(reader->report, reader->record.line, index + 1, label))
      return false;
    reader->labels[i - request->value_count] = *label ? label : "NA";
  }
  return true;
}

static void give_blank_row(csv_reader *reader) {
  const csv_request *request = &reader->request;
  for (size_t i = 0; i < request->value_count; i++)
    reader->cells[i] = NULL;
  for (size_t i = request->value_count; i < request->count; i++)
    reader->labels[i - request->value_count] = "NA";
  reader->blanks_above--;
}

csv_status csv_reader_next(csv_reader *reader, const char *const **labels,
                           const mpz_srcptr **cells) {
  csv_status status = reader->holds_record ? CSV_OK : next_row(reader);
  if (status != CSV_OK)
    return status == CSV_END && csv_check_doubts(reader) ? CSV_END : CSV_FAILED;
  reader->holds_record = reader->blanks_above > 0;
  if (reader->holds_record)
    give_blank_row(reader);
  else if (!check_width(reader) || !csv_check_summary(reader) || !read_cells(reader) ||
           !read_labels(reader))
    return CSV_FAILED;
  reader->rows++;
  *labels = reader->labels;
  *cells = reader->cells;
  return CSV_OK;
}
