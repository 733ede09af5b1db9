#include "csv/request.h"

#include <stdlib.h>
#include <string.h>

#include "common/cells.h"
#include "csv/record.h"
#include "csv/words.h"

/* A header may hold a colon too. */
static bool looks_like_type(const char *text) {
  return strstr(text, "..") || (*text && strchr("iuIU", *text) && csv_is_digits(text + 1));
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

static bool parse_column(csv_column *column, csv_report *report) {
  char *equals = strchr(column->name, '=');
  char *colon = strrchr(column->name, ':');
  column->type = "i32";
  if (colon && (!equals || (colon > equals && looks_like_type(colon + 1)))) {
    *colon = '\0';
    column->type = colon + 1;
  }
  if (equals)
    *equals = '\0';
  if (!is_name(column->name))
    return CSV_FAIL(report, 0, 0,
                    "\"%.*s\" is no name that a program can use; give the column one of ASCII "
                    "letters, digits and _, as in --column 'x=%.*s'",
                    CSV_SHOWN(column->name), CSV_SHOWN(equals ? equals + 1 : column->name));
  return set_source(column, equals ? equals + 1 : column->name, report);
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(csv_column *const *)a)->name, (*(csv_column *const *)b)->name);
}

/* The key is NAME=FACTOR. */
static int compare_scale(const void *key, const void *column) {
  const char *name = (*(csv_column *const *)column)->name;
  size_t length = strcspn(key, "=");
  int order = strncmp(key, name, length);
  return order ? order : -(name[length] != '\0');
}

static bool parse_scale(csv_request *request, const char *text, csv_report *report) {
  size_t length = strcspn(text, "=");
  csv_column **found = (csv_column **)bsearch(text, (void *)request->by_name, request->value_count,
                                              sizeof(csv_column *), compare_scale);
  csv_column *column = found ? *found : NULL;
  if (!column || text[length] == '\0')
    return CSV_FAIL(report, 0, 0, "--scale %.*s: write NAME=FACTOR, with the name of a --column",
                    CSV_SHOWN(text));
  if (column->scaled)
    return CSV_FAIL(report, 0, 0, "--scale is given twice for %.*s", CSV_SHOWN(column->name));
  const char *factor = text + length + 1;
  if (csv_number_is_past_limit(factor))
    return CSV_FAIL(report, 0, 0, "--scale %.*s: the factor " CSV_PAST_LIMIT, CSV_SHOWN(text));
  if (strchr(factor, ',') || !csv_number_parse(&column->factor, factor, CSV_POINT) ||
      mpz_sgn(column->factor.digits) <= 0)
    return CSV_FAIL(report, 0, 0,
                    "--scale %.*s: the factor must be a positive number, such as 1000 or 0.25",
                    CSV_SHOWN(text));
  column->scaled = true;
  const long places = column->factor.exponent < 0 ? -column->factor.exponent : 0;
  csv_number_round(column->value, &column->factor, places);
  if (places || mpz_cmp_ui(column->value, 1) != 0)
    column->scale = app_decimal(column->value, (unsigned)places);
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
    if (!parse_column(sorted[i], report))
      return false;
  }
  qsort((void *)sorted, request->value_count, sizeof(csv_column *), compare_names);
  for (size_t i = 1; i < request->value_count; i++)
    if (compare_names((void *)&sorted[i - 1], (void *)&sorted[i]) == 0)
      return CSV_FAIL(report, 0, 0, "two columns are named %.*s", CSV_SHOWN(sorted[i]->name));
  for (size_t i = 0; i < options->scales.count; i++)
    if (!parse_scale(request, options->scales.items[i], report))
      return false;
  csv_column *last = &request->columns[request->count - 1];
  return (!options->group || set_source(last, last->name, report)) &&
         parse_layout(request, options, report);
}

static void copy_columns(csv_request *request, const csv_options *options) {
  request->value_count = options->columns.count;
  request->count = options->columns.count + (options->group != NULL);
  request->columns = app_zeroed(request->count, sizeof *request->columns);
  request->by_name = (csv_column **)app_zeroed(request->count, sizeof(csv_column *));
  for (size_t i = 0; i < request->count; i++) {
    csv_column *column = &request->columns[i];
    csv_number_init(&column->factor);
    mpz_init(column->value);
    column->name =
        app_format("%s", i < options->columns.count ? options->columns.items[i] : options->group);
  }
}

csv_status csv_request_parse(csv_request *request, const csv_options *options, csv_report *report) {
  if (options->columns.count == 0 || options->columns.count > CSV_MAX_COLUMNS) {
    csv_complain(report, 0, 0, "choose from 1 to %d columns, each with --column", CSV_MAX_COLUMNS);
    return CSV_BAD_ARGUMENT;
  }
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
    free(column->scale);
    csv_number_clear(&column->factor);
    mpz_clear(column->value);
  }
  free(request->columns);
  free((void *)request->by_name);
}

bool csv_is_missing(const csv_request *request, const char *cell) {
  for (size_t i = 0; i < request->missing.count; i++)
    if (csv_same_words(cell, request->missing.items[i]))
      return true;
  return *cell == '\0' || csv_same_words(cell, "NA");
}
