#include "transcript.h"

#include <stdlib.h>

#include "csv/state.h"
#include "support/test.h"

typedef struct {
  csv_options options;
  const char *columns[8], *scales[8], *missing[8], *groups[8], *lags[8];
} arguments_read;

static void parse_arguments(arguments_read *out, char *text) {
  csv_options *options = &out->options;
  *options = (csv_options){.columns = {out->columns, 0},
                           .scales = {out->scales, 0},
                           .missing = {out->missing, 0},
                           .groups = {out->groups, 0},
                           .lags = {out->lags, 0}};
  for (char *value; (value = strsep(&text, "&")) != NULL;) {
    const char *name = strsep(&value, "=");
    if (strcmp(name, "column") == 0)
      out->columns[options->columns.count++] = value;
    else if (strcmp(name, "scale") == 0)
      out->scales[options->scales.count++] = value;
    else if (strcmp(name, "na") == 0)
      out->missing[options->missing.count++] = value;
    else if (strcmp(name, "group") == 0)
      out->groups[options->groups.count++] = value;
    else if (strcmp(name, "lag") == 0)
      out->lags[options->lags.count++] = value;
    else if (strcmp(name, "date-format") == 0)
      options->date_format = value;
    else if (strcmp(name, "separator") == 0)
      options->separator = value;
    else if (strcmp(name, "decimal-mark") == 0)
      options->decimal_mark = value;
    else if (strcmp(name, "encoding") == 0)
      options->encoding = value;
    else if (strcmp(name, "skip") == 0)
      options->skip = value;
    else if (strcmp(name, "keep-totals") == 0)
      options->keep_totals = true;
    else
      options->no_header = true;
    require(value || strcmp(name, "no-header") == 0 || strcmp(name, "keep-totals") == 0,
            "unknown argument %s", name);
  }
}

static void write_rows(transcript *out, csv_reader *reader) {
  FILE *rows = fmemopen(out->rows, sizeof out->rows - 1, "w");
  const csv_request *request = &reader->request;
  const char *const *labels;
  const mpz_srcptr *cells;
  while ((out->status = csv_reader_next(reader, &labels, &cells)) == CSV_OK) {
    fputs(out->row_count++ ? " " : "", rows);
    for (size_t i = 0; i < request->count - request->value_count; i++)
      fprintf(rows, "%s:", labels[i]);
    for (size_t i = 0; i < reader->request.value_count; i++)
      gmp_fprintf(rows, cells[i] ? "%s%Zd" : "%sNA", i ? "," : "", cells[i]);
  }
  fclose(rows);
}

static void add_text(char *out, size_t capacity, const char *text) {
  size_t used = strlen(out);
  snprintf(out + used, capacity - used, "%s", text ? text : "");
}

transcript read_bytes(const void *bytes, size_t size, const char *arguments) {
  transcript out = {0};
  arguments_read parsed;
  char *text = strdup(arguments);
  parse_arguments(&parsed, text);
  FILE *stream = fmemopen((void *)bytes, size, "r");
  csv_report report = {0};
  csv_reader *reader;
  out.status = csv_reader_open(&reader, "t.csv", stream, &parsed.options, &report);
  if (out.status == CSV_OK) {
    add_text(out.scale, sizeof out.scale, csv_column_scale(&reader->request.columns[0]));
    add_text(out.heading, sizeof out.heading,
             reader->request.columns[reader->request.count - 1].heading);
    write_rows(&out, reader);
  }
  add_text(out.message, sizeof out.message, report.message);
  for (size_t i = 0; i < report.note_count; i++)
    add_text(out.notes, sizeof out.notes, report.notes[i]);
  csv_reader_free(reader);
  fclose(stream);
  free(text);
  return out;
}

transcript read_text(const char *text, const char *arguments) {
  return read_bytes(text, strlen(text), arguments);
}
