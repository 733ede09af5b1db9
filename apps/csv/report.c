#include "csv/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unicode/utf8.h>

#include "common/text.h"

enum { SHOWN_BYTES = 60 };

__attribute__((format(printf, 5, 0))) static void compose(char *out, const char *file,
                                                          uint64_t line, size_t column,
                                                          const char *format, va_list arguments) {
  int used = 0;
  if (file) {
    used += sprintf(out, "%.400s", file);
    if (line)
      used += sprintf(out + used, ", line %" PRIu64, line);
    if (column)
      used += sprintf(out + used, ", column %zu", column);
    used += sprintf(out + used, ": ");
  }
  vsnprintf(out + used, CSV_MESSAGE_BYTES - (size_t)used, format, arguments);
  app_make_printable(out, strlen(out), ' ');
}

void csv_complain(csv_report *report, uint64_t line, size_t column, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  compose(report->message, report->file, line, column, format, arguments);
  va_end(arguments);
}

void csv_add_hint(csv_report *report, const char *hint) {
  size_t used = strlen(report->message);
  snprintf(report->message + used, CSV_MESSAGE_BYTES - used, " (%s)", hint);
}

void csv_add_cure(csv_report *report, const char *format, ...) {
  char cure[CSV_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  compose(cure, NULL, 0, 0, format, arguments);
  va_end(arguments);
  size_t used = strlen(report->message);
  if (used + strlen(cure) + 2 < CSV_MESSAGE_BYTES)
    (void)stpcpy(stpcpy(report->message + used, "; "), cure);
}

bool csv_check_decoded(csv_report *report, uint64_t line, size_t column, const char *text) {
  return !strstr(text, APP_BAD_BYTE) ||
         CSV_FAIL(report, line, column, "\"%.*s\" " APP_BAD_BYTE_ADVICE, CSV_SHOWN(text));
}

void csv_note(csv_report *report, uint64_t line, const char *format, ...) {
  for (size_t i = 0; i < report->note_count; i++)
    if (report->note_formats[i] == format)
      return;
  if (report->note_count == CSV_MAX_NOTES)
    return;
  va_list arguments;
  va_start(arguments, format);
  compose(report->notes[report->note_count], report->file, line, 0, format, arguments);
  va_end(arguments);
  report->note_formats[report->note_count++] = format;
}

int csv_shown_bytes(const char *text) {
  int32_t bytes = (int32_t)strnlen(text, SHOWN_BYTES);
  U8_SET_CP_START((const uint8_t *)text, 0, bytes);
  return bytes;
}
