/* Messages about a user's file. */
#ifndef APPS_CSV_REPORT_H
#define APPS_CSV_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CSV_MESSAGE_BYTES = 1024, CSV_MAX_NOTES = 12 };

typedef enum {
  CSV_OK,
  CSV_END,          /* there are no more rows */
  CSV_BAD_ARGUMENT, /* a mistake in the options, whatever the file holds */
  CSV_FAILED
} csv_status;

typedef struct {
  const char *file; /* NULL while no file is concerned */
  char message[CSV_MESSAGE_BYTES];
  char notes[CSV_MAX_NOTES][CSV_MESSAGE_BYTES];
  const char *note_formats[CSV_MAX_NOTES];
  size_t note_count;
} csv_report;

/* Sets the message to "FILE, line L, column C: ...", without a line or column that is 0. */
void csv_complain(csv_report *report, uint64_t line, size_t column, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define CSV_FAIL(...) (csv_complain(__VA_ARGS__), false)

/* Adds a hint, in brackets, to the message. */
void csv_add_hint(csv_report *report, const char *hint);
/* Adds a cure, after a semicolon. */
void csv_add_cure(csv_report *report, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Refuses text that the command uses if it could not be decoded. */
bool csv_check_decoded(csv_report *report, uint64_t line, size_t column, const char *text);

/* Keeps the first note of each format, so that a file's length does not add to them. */
void csv_note(csv_report *report, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The arguments for "%.*s" that show the start of a text, in whole characters. */
#define CSV_SHOWN(text) csv_shown_bytes(text), (text)
int csv_shown_bytes(const char *text);

#endif
