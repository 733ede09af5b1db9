#include "csv/values.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "csv/number.h"
#include "csv/words.h"

/* The year may hide in %D or %x, so this sees whether a date of 1865 comes back in another. */
bool csv_has_short_years(const char *date_format) {
  const struct tm written = {.tm_year = 1865 - 1900, .tm_mday = 1};
  struct tm read = written;
  char text[256];
  return date_format && strftime(text, sizeof text, date_format, &written) &&
         strptime(text, date_format, &read) && read.tm_year != written.tm_year;
}

void csv_values_add(csv_values *values, const he_type *type) {
  static const char *const widest[HE_TEXT + 1] = {[HE_BOOL] = "bool",
                                                  [HE_DATE] = "1000-01-01..9999-12-31",
                                                  [HE_DURATION] = "0:00:00..999999999:59:59"};
  const he_value_kind kind = he_type_kind(type);
  /* A two-digit year is a value only where one century fits. */
  const char *spelling = kind == HE_DATE && csv_has_short_years(values->date_format)
                             ? "2000-01-01..2099-12-31"
                             : widest[kind];
  if (spelling && !values->widest[kind] &&
      he_type_new(values->ev, &values->widest[kind], spelling) != HE_OK)
    (void)app_need(NULL);
  size_t count = 0;
  while (he_type_category(type, count))
    count++;
  if (count == 0)
    return;
  values->texts =
      (const char **)app_resize((void *)values->texts, values->text_count + count, sizeof(char *));
  for (size_t i = 0; i < count; i++)
    values->texts[values->text_count++] = he_type_category(type, i);
}

static int compare_texts(const void *a, const void *b) {
  return csv_compare_words(*(const char *const *)a, *(const char *const *)b);
}

void csv_values_sort(csv_values *values) {
  if (values->texts)
    qsort((void *)values->texts, values->text_count, sizeof(char *), compare_texts);
}

void csv_values_clear(csv_values *values) {
  for (size_t kind = 0; kind <= HE_DURATION; kind++)
    he_type_free(values->widest[kind]);
  free((void *)values->texts);
}

bool csv_is_listed(const csv_values *values, const char *cell) {
  return values->texts && bsearch((const void *)&cell, (const void *)values->texts,
                                  values->text_count, sizeof(char *), compare_texts);
}

bool csv_is_value(const csv_values *values, const char *cell) {
  bool found = csv_number_marks(cell) || csv_is_listed(values, cell);
  const size_t last = strpbrk(cell, CSV_DIGITS) ? HE_DURATION : HE_BOOL;
  mpz_t unused;
  mpz_init(unused);
  for (size_t kind = 0; !found && kind <= last; kind++)
    found = values->widest[kind] && he_value_parse(values->ev, unused, NULL, values->widest[kind],
                                                   cell, NULL, values->date_format) == HE_OK;
  mpz_clear(unused);
  return found;
}

bool csv_is_missing_mark(const char *cell) {
  static const char *const words[] = {"n/a",  "n.a.", "na",      "<na>",    "nan",      "nat",
                                      "null", "\\n",  "none",    "nil",     "inf",      "-inf",
                                      "nd",   "n.d.", "missing", "unknown", "not done", "error",
                                      "bql",  "blq",  "lod",     "\u2013",  "\u2014"};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (csv_same_words(cell, words[i]))
      return true;
  return csv_is_error_value(cell) || (*cell && !cell[strspn(cell, "-.?*@_/")]);
}

bool csv_is_error_value(const char *cell) {
  if (*cell != '#')
    return false;
  const char *end = cell + 1 + strspn(cell + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
  return strcmp(cell, "#N/A") == 0 || (end > cell + 1 && (*end == '!' || *end == '?') && !end[1]);
}
