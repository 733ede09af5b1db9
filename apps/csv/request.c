#include "csv/request.h"

#include <stdlib.h>
#include <string.h>

#include "common/cells.h"
#include "csv/record.h"
#include "csv/words.h"

static bool is_type(he_evaluator *ev, const char *text) {
  he_type *type = NULL;
  const bool parsed = he_type_new(ev, &type, text) == HE_OK;
  he_type_free(type);
  return parsed;
}

/* A header may hold a colon, and so may a type. A type that is only meant is refused later. */
static char *find_type(he_evaluator *ev, char *header) {
  char *last = NULL;
  for (char *colon = strchr(header, ':'); colon; colon = strchr(colon + 1, ':')) {
    if (colon[1] == '{' || is_type(ev, colon + 1))
      return colon;
    last = colon;
  }
  if (last && last[1] && strchr("iuIU", last[1]) && csv_is_digits(last + 2))
    return last;
  const char *dots = strstr(header, "..");
  return dots ? memrchr(header, ':', (size_t)(dots - header)) : NULL;
}

/* As the language has them: no program could use any other, and it would read a-b as a minus b. */
static bool is_name(const char *text) {
  return *text && text[csv_name_length(text)] == '\0';
}

static bool set_source(csv_column *column, const char *source, csv_report *report) {
  if (*source == '\0')
    return CSV_FAIL(report, 0, 0, "a column needs a header or an index, such as qt=QT or qt=#3");
  if (source[0] != '#' || !csv_is_digits(source + 1)) {
    column->header = source;
    return true;
  }
  uint64_t index;
  if (!csv_parse_count(&index, source + 1, CSV_MAX_RECORD_BYTES) || index == 0)
    return CSV_FAIL(report, 0, 0, "there is no column %.*s: they count from #1", CSV_SHOWN(source));
  column->index = (size_t)index - 1;
  return true;
}

static bool parse_column(csv_request *request, csv_column *column, csv_report *report) {
  char *mark = strpbrk(column->name, "=:");
  char *equals = mark && *mark == '=' ? mark : NULL;
  char *colon = equals ? find_type(request->ev, equals) : mark;
  column->typed = colon != NULL;
  column->type = colon ? colon + 1 : "i32";
  if (colon)
    *colon = '\0';
  if (equals)
    *equals = '\0';
  if (!is_name(column->name))
    return CSV_FAIL(report, 0, 0,
                    "\"%.*s\" is no name that a program can use; give the column one of ASCII "
                    "letters, digits and _, as in --column 'x=%.*s'",
                    CSV_SHOWN(column->name), CSV_SHOWN(equals ? equals + 1 : column->name));
  if (he_type_new(request->ev, &column->parsed, column->type) != HE_OK)
    return CSV_FAIL(report, 0, 0, "%.*s: %s", CSV_SHOWN(column->name), he_message(request->ev));
  csv_values_add(&request->values, column->parsed);
  return set_source(column, equals ? equals + 1 : column->name, report);
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(csv_column *const *)a)->name, (*(csv_column *const *)b)->name);
}

/* The key is NAME or NAME=FACTOR. */
static int compare_key(const void *key, const void *column) {
  const char *name = (*(csv_column *const *)column)->name;
  size_t length = strcspn(key, "=");
  int order = strncmp(key, name, length);
  return order ? order : -(name[length] != '\0');
}

static csv_column *find_column(const csv_request *request, const char *key) {
  csv_column **found = (csv_column **)bsearch(key, (void *)request->by_name, request->value_count,
                                              sizeof(csv_column *), compare_key);
  return found ? *found : NULL;
}

/* NULL unless it is a positive number. */
static char *spell_factor(const char *text) {
  csv_number number;
  csv_number_init(&number);
  char *spelled = NULL;
  if (!strchr(text, ',') && csv_number_parse(&number, text, CSV_POINT) &&
      mpz_sgn(number.digits) > 0) {
    const long places = number.exponent < 0 ? -number.exponent : 0;
    csv_number_round(number.digits, &number, places);
    spelled = app_decimal(number.digits, (unsigned)places);
  }
  csv_number_clear(&number);
  return spelled;
}

static bool parse_scale(csv_request *request, const char *text, csv_report *report) {
  size_t length = strcspn(text, "=");
  csv_column *column = find_column(request, text);
  if (!column || text[length] == '\0')
    return CSV_FAIL(report, 0, 0, "--scale %.*s: write NAME=FACTOR, with the name of a --column",
                    CSV_SHOWN(text));
  if (he_type_kind(column->parsed) != HE_NUMBER)
    return CSV_FAIL(report, 0, 0, "--scale %.*s: only numbers have a scale", CSV_SHOWN(text));
  if (column->factor)
    return CSV_FAIL(report, 0, 0, "--scale is given twice for %.*s", CSV_SHOWN(column->name));
  const char *factor = text + length + 1;
  if (csv_number_is_past_limit(factor))
    return CSV_FAIL(report, 0, 0, "--scale %.*s: the factor " CSV_PAST_LIMIT, CSV_SHOWN(text));
  column->factor = spell_factor(factor);
  return column->factor ||
         CSV_FAIL(report, 0, 0,
                  "--scale %.*s: the factor must be a positive number, such as 1000 or 0.25",
                  CSV_SHOWN(text));
}

static bool parse_lag(csv_request *request, const char *name, csv_report *report) {
  csv_column *column = is_name(name) ? find_column(request, name) : NULL;
  if (!column)
    return CSV_FAIL(report, 0, 0,
                    "--lag %.*s: give the name of a --column, as in --column prev=rr --lag prev",
                    CSV_SHOWN(name));
  column->lags = true;
  return true;
}

static bool parse_layout(csv_request *request, const csv_options *options, csv_report *report) {
  const char *separator = options->separator;
  if (separator) {
    if (csv_same_words(separator, "tab") || strcmp(separator, "\\t") == 0)
      separator = "\t";
    else if (csv_same_words(separator, "space"))
      separator = " ";
    if (strlen(separator) != 1 || strchr("\"\r\n", *separator) || (*separator & 0x80))
      return CSV_FAIL(report, 0, 0, "--separator takes one character, \"tab\" or \"space\"");
    request->separator = *separator;
  }
  const char *mark = options->decimal_mark;
  if (mark && strcmp(mark, ".") != 0 && strcmp(mark, ",") != 0)
    return CSV_FAIL(report, 0, 0, "--decimal-mark takes \".\" or \",\"");
  if (mark)
    request->decimal_mark = *mark == '.' ? CSV_POINT : CSV_COMMA_MARK;
  if (options->skip && !csv_parse_count(&request->skip, options->skip, UINT32_MAX))
    return CSV_FAIL(report, 0, 0, "--skip takes a number of lines");
  return true;
}

static bool parse_all(csv_request *request, const csv_options *options, csv_report *report) {
  csv_column **sorted = request->by_name;
  for (size_t i = 0; i < request->value_count; i++) {
    sorted[i] = &request->columns[i];
    if (!parse_column(request, sorted[i], report))
      return false;
  }
  qsort((void *)sorted, request->value_count, sizeof(csv_column *), compare_names);
  for (size_t i = 1; i < request->value_count; i++)
    if (compare_names((void *)&sorted[i - 1], (void *)&sorted[i]) == 0)
      return CSV_FAIL(report, 0, 0, "two columns are named %.*s", CSV_SHOWN(sorted[i]->name));
  for (size_t i = 0; i < options->scales.count; i++)
    if (!parse_scale(request, options->scales.items[i], report))
      return false;
  for (size_t i = 0; i < options->lags.count; i++)
    if (!parse_lag(request, options->lags.items[i], report))
      return false;
  for (size_t i = request->value_count; i < request->count; i++)
    if (!set_source(&request->columns[i], request->columns[i].name, report))
      return false;
  csv_values_sort(&request->values);
  if (options->date_format && !request->values.widest[HE_DATE])
    return CSV_FAIL(report, 0, 0,
                    "--date-format needs a column of dates, as in --column seen:date");
  return parse_layout(request, options, report);
}

static void copy_columns(csv_request *request, const csv_options *options) {
  request->value_count = options->columns.count;
  request->count = options->columns.count + options->groups.count;
  request->columns = app_zeroed(request->count, sizeof *request->columns);
  request->by_name = (csv_column **)app_zeroed(request->count, sizeof(csv_column *));
  for (size_t i = 0; i < request->count; i++) {
    csv_column *column = &request->columns[i];
    mpz_inits(column->value, column->least, column->most, NULL);
    column->name = app_format("%s", i < options->columns.count
                                        ? options->columns.items[i]
                                        : options->groups.items[i - request->value_count]);
  }
}

csv_status csv_request_parse(csv_request *request, const csv_options *options, csv_report *report) {
  if (options->columns.count == 0 || options->columns.count > CSV_MAX_COLUMNS) {
    csv_complain(report, 0, 0, "choose from 1 to %d columns, each with --column", CSV_MAX_COLUMNS);
    return CSV_BAD_ARGUMENT;
  }
  request->ev = app_need(he_evaluator_new());
  request->date_format = options->date_format;
  request->values = (csv_values){.ev = request->ev, .date_format = options->date_format};
  request->missing = options->missing;
  request->no_header = options->no_header;
  request->keep_totals = options->keep_totals;
  copy_columns(request, options);
  return parse_all(request, options, report) ? CSV_OK : CSV_BAD_ARGUMENT;
}

void csv_request_clear(csv_request *request) {
  for (size_t i = 0; i < request->count; i++) {
    csv_column *column = &request->columns[i];
    free(column->name);
    free(column->factor);
    free(column->heading);
    he_type_free(column->parsed);
    mpz_clears(column->value, column->least, column->most, NULL);
  }
  csv_values_clear(&request->values);
  he_evaluator_free(request->ev);
  free(request->columns);
  free((void *)request->by_name);
}

const char *csv_column_scale(const csv_column *column) {
  return column->factor && strcmp(column->factor, "1") != 0 ? column->factor : NULL;
}

bool csv_is_free_text(const csv_column *column) {
  return he_type_kind(column->parsed) == HE_TEXT;
}

bool csv_is_missing(const csv_request *request, const char *cell) {
  for (size_t i = 0; i < request->missing.count; i++)
    if (csv_same_words(cell, request->missing.items[i]))
      return true;
  return *cell == '\0' || csv_same_words(cell, "NA");
}
