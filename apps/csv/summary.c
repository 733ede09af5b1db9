/* A spreadsheet's totals and subtotals would pass for rows, and spoil every statistic. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "csv/state.h"
#include "csv/words.h"

/* A summary's labels that are also people's names, diagnoses and the like. Those that recur are
 * data. The others recur as subtotals, so recurring proves nothing of them. */
static const char *const doubtful[CSV_DOUBTFUL_LABELS] = {"SD",    "S.D.",     "STD",     "SEM",
                                                          "Min",   "Max",      "Minimum", "Maximum",
                                                          "Count", "Variance", "Overall", "All"};

static int compare_word(const void *key, const void *word) {
  return csv_compare_words(key, *(const char *const *)word);
}

/* Whether the text is a summary's word up to the first of `ends`. */
static bool is_summary_word(const char *text, const char *ends) {
  /* Sorted. */
  static const char *const words[] = {
      "average",  "avg",    "count",   "gesamt",    "grand total",        "max",     "maximum",
      "mean",     "median", "min",     "minimum",   "mittelwert",         "moyenne", "overall",
      "s.d",      "sd",     "sem",     "st. dev",   "standard deviation", "std",     "std dev",
      "std. dev", "stddev", "stdev",   "sub-total", "subtotal",           "sum",     "summe",
      "total",    "totals", "variance"};
  char word[32] = "";
  if (isdigit((unsigned char)*text))
    return false;
  size_t length = strcspn(text, ends);
  while (length > 0 && strchr(". ", text[length - 1]))
    length--;
  /* An undecoded no-break space must not hide a total. */
  if (length > 3 && memcmp(text + length - 3, APP_BAD_BYTE, 3) == 0)
    length -= 3;
  if (length >= sizeof word)
    return false;
  memcpy(word, text, length);
  return bsearch(word, (const void *)words, sizeof words / sizeof *words, sizeof *words,
                 compare_word) != NULL;
}

/* "Mean:" and "Total (n=2)" always are, and so is pandas' "All", though not the leukaemia ALL.
 * "Total cholesterol" is an ordinary label, so the likes of "Mean RR" count only below a number.
 * A spreadsheet's subtotal, "Ward 3 Total", counts only below "Ward 3". */
static bool is_summary(const app_buffer *above, const char *label) {
  if (is_summary_word(label, ":=([,") || strcmp(label, "All") == 0)
    return true;
  if (above->size == 0)
    return false;
  return (isdigit((unsigned char)*above->bytes) && is_summary_word(label, " ")) ||
         (strncmp(label, above->bytes, above->size) == 0 && label[above->size] == ' ' &&
          is_summary_word(label + above->size + 1, ""));
}

static bool refuse(csv_reader *reader, uint64_t line, size_t column, const char *label) {
  return CSV_FAIL(reader->report, line, column + 1,
                  "\"%.*s\" looks like a total or another summary of the rows; remove the row, "
                  "or if it is data, add --keep-totals",
                  CSV_SHOWN(label));
}

static bool check_label(csv_reader *reader, size_t column, const app_buffer *above) {
  const char *label = csv_record_cell(&reader->record, column);
  if (!is_summary(above, label) || csv_is_listed(&reader->request.values, label))
    return true;
  for (size_t i = 0; i < CSV_DOUBTFUL_LABELS; i++) {
    csv_doubt *doubt = &reader->doubts[i];
    if (csv_same_words(label, doubtful[i]) && (!doubt->line || doubt->column == column)) {
      *doubt = (csv_doubt){reader->record.line, column, .recurs = doubt->line != 0};
      return true;
    }
  }
  return refuse(reader, reader->record.line, column, label);
}

bool csv_check_summary(csv_reader *reader) {
  const csv_request *request = &reader->request;
  const csv_record *record = &reader->record;
  if (request->keep_totals)
    return true;
  size_t first = 0;
  while (first < record->count && *csv_record_cell(record, first) == '\0')
    first++;
  if (!check_label(reader, first, &reader->last_label))
    return false;
  for (size_t i = request->value_count; i < request->count; i++) {
    const size_t group = request->columns[i].index;
    if (group != first && !check_label(reader, group, &(app_buffer){0}))
      return false;
  }
  const char *label = csv_record_cell(record, first);
  reader->last_label.size = 0;
  app_buffer_append(&reader->last_label, label, strlen(label));
  return true;
}

bool csv_check_doubts(csv_reader *reader) {
  for (size_t i = 0; i < CSV_DOUBTFUL_LABELS; i++) {
    const csv_doubt *doubt = &reader->doubts[i];
    if (doubt->line && !doubt->recurs)
      return refuse(reader, doubt->line, doubt->column, doubtful[i]);
  }
  return true;
}
