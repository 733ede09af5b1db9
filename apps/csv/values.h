/* Tells values from headers and titles, where the columns hold more than numbers. */
#ifndef APPS_CSV_VALUES_H
#define APPS_CSV_VALUES_H

#include "common/app.h"

/* Set the first two fields and zero the rest. */
typedef struct {
  he_evaluator *ev;
  const char *date_format;
  he_type *widest[HE_DURATION + 1]; /* [kind], for those that were added */
  const char **texts;               /* of every category, which must outlive them */
  size_t text_count;
} csv_values;

void csv_values_add(csv_values *values, const he_type *type);
/* After the last is added. */
void csv_values_sort(csv_values *values);
void csv_values_clear(csv_values *values);

/* The format may be NULL. */
bool csv_has_short_years(const char *date_format);
/* A text of some category, in any letter case. */
bool csv_is_listed(const csv_values *values, const char *cell);
/* That, a number, or any value of a kind that was added. */
bool csv_is_value(const csv_values *values, const char *cell);
/* The likes of n/a, NaN, ? or #DIV/0!. */
bool csv_is_missing_mark(const char *cell);
/* As a spreadsheet writes #N/A, #DIV/0! or #NAME?. */
bool csv_is_error_value(const char *cell);

#endif
