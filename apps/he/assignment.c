#include "assignment.h"
#include "common/cells.h"
#include "common/report.h"
#include "csv/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACE " \t\r"

char assignment_mark(const char *word) {
  word += strspn(word, SPACE);
  const size_t length = csv_name_length(word);
  if (length == 0)
    return '\0';
  return word[length + strspn(word + length, SPACE)];
}

static char *trimmed(const char *begin, const char *end) {
  char *copy = app_need(strndup(begin, (size_t)(end - begin)));
  const char *kept = csv_trim(copy);
  return memmove(copy, kept, strlen(kept) + 1);
}

/* GMP alone would pass over spaces among the digits. */
static bool parse_digits(mpz_t out, const char *text, int base) {
  return text[strspn(text, CSV_DIGITS "abcdefABCDEF")] == '\0' && mpz_set_str(out, text, base) == 0;
}

bool parse_hex(mpz_t out, const char *text) {
  return parse_digits(out, strncasecmp(text, "0x", 2) == 0 ? text + 2 : text, 16);
}

static bool parse_integer(mpz_t out, const char *text) {
  static const char minus_sign[] = "\xe2\x88\x92";
  const bool typeset = strncmp(text, minus_sign, strlen(minus_sign)) == 0;
  const bool negative = typeset || *text == '-';
  text += typeset ? strlen(minus_sign) : (size_t)(negative || *text == '+');
  const int base = strncasecmp(text, "0x", 2) == 0 ? 16 : strncasecmp(text, "0b", 2) == 0 ? 2 : 10;
  if (!parse_digits(out, base == 10 ? text : text + 2, base))
    return false;
  if (negative)
    mpz_neg(out, out);
  return true;
}

assignment *assignments_find(const assignment_list *list, const char *name) {
  const json_t *place = list->places ? json_object_get(list->places, name) : NULL;
  return place ? &list->items[json_integer_value(place)] : NULL;
}

assignment *assignments_entry(assignment_list *list, const char *name) {
  assignment *entry = assignments_find(list, name);
  if (entry)
    return entry;
  if (!list->items || list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 1;
    list->items = app_resize(list->items, list->capacity, sizeof *list->items);
  }
  if (!list->places)
    list->places = app_need(json_object());
  app_json_set(list->places, name, json_integer((json_int_t)list->count));
  entry = &list->items[list->count++];
  *entry = (assignment){.name = app_format("%s", name)};
  mpz_init(entry->value);
  return entry;
}

void assignments_clear(assignment_list *list) {
  for (size_t i = 0; i < list->count; i++) {
    free(list->items[i].name);
    free(list->items[i].type);
    mpz_clear(list->items[i].value);
    he_int_free(list->items[i].encrypted);
  }
  free(list->items);
  json_decref(list->places);
  *list = (assignment_list){0};
}

static app_status refuse_value(app_context *app, const assignment *entry, const char *text,
                               const char *date_format) {
  const char *cause = app_keep(
      app, entry->type
               ? app_printable(he_message(app->ev))
               : app_format("'%.80s' is not a whole number in decimal, 0x hex or 0b binary", text));
  char fit[400];
  if (he_type_fit(app->ev, fit, sizeof fit, entry->type, &text, 1, NULL, date_format) != HE_OK ||
      (!entry->type && fit[0] == '{'))
    return APP_FAIL(app, APP_MISTAKE, "%s: %s", entry->name, cause);
  return APP_FAIL(app, APP_MISTAKE, "%s: %s; the type %s would fit, as in '%s:%s=%.80s'",
                  entry->name, cause, fit, entry->name, fit, text);
}

static app_status read_typed(app_context *app, assignment *entry, const he_type *type,
                             const char *text, const char *date_format) {
  /* Whole numbers may be in other bases here. */
  if (he_type_kind(type) == HE_NUMBER && parse_integer(entry->value, text))
    text = app_keep(app, app_decimal(entry->value, 0));
  bool rounded;
  if (he_value_parse(app->ev, entry->value, &rounded, type, text, NULL, date_format) != HE_OK)
    return refuse_value(app, entry, text, date_format);
  if (rounded)
    app_note(app, "%s was rounded to fit %s", entry->name, entry->type);
  return APP_OK;
}

static app_status read_value(app_context *app, assignment *entry, const char *text,
                             const char *date_format) {
  entry->has_value = true;
  if (!entry->type)
    return parse_integer(entry->value, text) ? APP_OK : refuse_value(app, entry, text, date_format);
  he_type *type = NULL;
  APP_TRY(app_check_about(app, he_type_new(app->ev, &type, entry->type), entry->name));
  const app_status status = read_typed(app, entry, type, text, date_format);
  he_type_free(type);
  return status;
}

static void infer_type(app_context *app, assignment *entry, const char *text) {
  char fit[400];
  if (!parse_integer(entry->value, text) &&
      he_type_fit(app->ev, fit, sizeof fit, NULL, &text, 1, NULL, NULL) == HE_OK && fit[0] != '{' &&
      !strpbrk(text, ", eE"))
    entry->type = app_format("%s", fit);
}

/* The texts of a list may hold = too, and braces within quotes. */
static const char *find_equals(const char *word) {
  bool listed = false, quoted = false;
  const char *at = word;
  for (; *at && (*at != '=' || listed); at++) {
    quoted ^= listed && *at == '"';
    listed = *at == '{' || (listed && (quoted || *at != '}'));
  }
  return listed ? strchrnul(word, '=') : at;
}

/* The library judges a type when an input is declared, so this declares one. */
static app_status check_type(app_context *app, const assignment *entry) {
  he_program *trial = NULL;
  he_status status = he_program_parse(app->ev, &trial, entry->name, strlen(entry->name), NULL, 0);
  if (status == HE_OK)
    status = he_program_declare(app->ev, trial, entry->name, entry->type,
                                entry->has_value ? entry->value : NULL);
  he_program_free(trial);
  return app_check_about(app, status, entry->name);
}

app_status assignments_parse(app_context *app, assignment_list *list, const char *word,
                             bool needs_value) {
  const char mark = assignment_mark(word), *equals = find_equals(word);
  if ((mark != ':' && mark != '=') || (needs_value && !*equals))
    return APP_FAIL(app, APP_MISTAKE, "'%.80s' is not an input such as a=5 or a:i8=5", word);
  const char *name_end = strchr(word, mark);
  char *name = trimmed(word, name_end);
  const bool repeated = assignments_find(list, name) != NULL;
  assignment *entry = assignments_entry(list, name);
  free(name);
  if (repeated)
    return APP_FAIL(app, APP_MISTAKE, "the input %s is given twice", entry->name);
  if (mark == ':')
    entry->type = trimmed(name_end + 1, equals);
  if (*equals) {
    char *text = trimmed(equals + 1, equals + strlen(equals));
    if (!entry->type && list->infers_types)
      infer_type(app, entry, text);
    const app_status status = read_value(app, entry, text, list->date_format);
    free(text);
    APP_TRY(status);
  }
  return entry->type ? check_type(app, entry) : APP_OK;
}

app_status assignments_parse_operands(app_context *app, assignment_list *list) {
  for (size_t i = 0; i < app->operands.count; i++)
    APP_TRY(assignments_parse(app, list, app->operands.items[i], true));
  return APP_OK;
}
