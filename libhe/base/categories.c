#include "base/categories.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
  const char *text;
  size_t position; /* as written */
} category;

struct he_categories {
  atomic_size_t owners;
  size_t count;
  category *sorted;
  size_t *written;
  char *texts, *spelling;
};

he_categories *he_categories_share(he_categories *list) {
  if (list)
    atomic_fetch_add(&list->owners, 1);
  return list;
}

void he_categories_release(he_categories *list) {
  if (!list || atomic_fetch_sub(&list->owners, 1) > 1)
    return;
  he_free(list->sorted);
  he_free(list->written);
  he_free(list->texts);
  he_free(list->spelling);
  he_free(list);
}

static const char *skip_spaces(const char *at) {
  return at + strspn(at, " ");
}

/* Copies one text to `out`, and returns what follows it, or NULL if a quote is left open. */
static const char *read_text(char *out, const char *at) {
  if (*at != '"') {
    const size_t span = strcspn(at, ",{}\"");
    size_t length = span;
    while (length > 0 && at[length - 1] == ' ')
      length--;
    memcpy(out, at, length);
    return at + span;
  }
  for (at++; *at; at++) {
    if (*at == '"' && *++at != '"')
      return skip_spaces(at);
    *out++ = *at;
  }
  return NULL;
}

static he_status check_text(const char *text, he_error *error) {
  if (!text[0])
    return HE_FAIL(error, HE_ERR_ARGUMENT, "a list has an empty text: an empty cell is NA");
  if (strlen(text) > HE_MAX_CATEGORY_BYTES)
    return HE_FAIL(error, HE_ERR_LIMIT, "a text of a list is longer than the limit of %d bytes",
                   HE_MAX_CATEGORY_BYTES);
  for (; *text; text++)
    if ((unsigned char)*text < ' ' || *text == 0x7f)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "a text of a list has a control character");
  return HE_OK;
}

static he_status read_texts(he_categories *list, const char *source, he_error *error) {
  char *text = list->texts;
  const char *at = source;
  for (char before = '{'; at && *at == before; before = ',') {
    if (list->count == HE_MAX_CATEGORIES)
      return HE_FAIL(error, HE_ERR_LIMIT, "a list has more than the limit of %d texts",
                     HE_MAX_CATEGORIES);
    at = read_text(text, skip_spaces(at + 1));
    if (at)
      HE_TRY(check_text(text, error));
    list->sorted[list->count] = (category){text, list->count};
    list->count++;
    text += strlen(text) + 1;
  }
  if (!at || list->count == 0 || strcmp(at, "}") != 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT,
                   "'%.60s' is not a list of texts: write {F,M} or {\"stage I\",\"stage II\"}, and "
                   "put it in single quotes for the shell",
                   source);
  return HE_OK;
}

static bool needs_quotes(const char *text) {
  return strpbrk(text, " ,{}\":=") != NULL;
}

char *he_category_spell(char *out, const char *text) {
  if (!needs_quotes(text))
    return stpcpy(out, text);
  *out++ = '"';
  for (; *text; text++) {
    if (*text == '"')
      *out++ = '"';
    *out++ = *text;
  }
  return stpcpy(out, "\"");
}

static int by_text(const void *a, const void *b) {
  return strcmp(((const category *)a)->text, ((const category *)b)->text);
}

static he_status fill(he_categories *list, const char *source, he_error *error) {
  const size_t length = strlen(source), most = HE_MIN(length, (size_t)HE_MAX_CATEGORIES);
  list->texts = he_alloc(length + 1, 1);
  list->spelling = he_alloc(length + 2 * most + 1, 1); /* each text may gain two quotes */
  list->sorted = he_alloc(most, sizeof *list->sorted);
  list->written = he_alloc(most, sizeof *list->written);
  if (!list->texts || !list->spelling || !list->sorted || !list->written)
    return HE_FAIL_MEMORY(error);
  HE_TRY(read_texts(list, source, error));
  char *end = list->spelling;
  for (size_t i = 0; i < list->count; i++)
    end = he_category_spell(stpcpy(end, i ? "," : "{"), list->sorted[i].text);
  *end = '}';
  qsort(list->sorted, list->count, sizeof *list->sorted, by_text);
  for (size_t i = 0; i < list->count; i++) {
    if (i > 0 && by_text(&list->sorted[i - 1], &list->sorted[i]) == 0)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "a list has '%s' twice", list->sorted[i].text);
    list->written[list->sorted[i].position] = i;
  }
  return HE_OK;
}

he_status he_categories_parse(he_categories **out, const char *text, he_error *error) {
  he_categories *list = he_alloc(1, sizeof *list);
  if (!list)
    return HE_FAIL_MEMORY(error);
  atomic_init(&list->owners, 1);
  const he_status status = fill(list, text, error);
  if (status == HE_OK)
    *out = list;
  else
    he_categories_release(list);
  return status;
}

size_t he_categories_count(const he_categories *list) {
  return list->count;
}

const char *he_categories_text(const he_categories *list, size_t integer) {
  return list->sorted[integer].text;
}

size_t he_categories_written(const he_categories *list, size_t position) {
  return list->written[position];
}

const char *he_categories_spelling(const he_categories *list) {
  return list->spelling;
}

bool he_categories_equal(const he_categories *a, const he_categories *b) {
  if (a->count != b->count)
    return false;
  for (size_t i = 0; i < a->count; i++)
    if (by_text(&a->sorted[i], &b->sorted[i]) != 0)
      return false;
  return true;
}

he_status he_categories_find(size_t *integer, const he_categories *list, const char *text,
                             he_error *error) {
  const category key = {.text = text};
  const category *found = bsearch(&key, list->sorted, list->count, sizeof key, by_text);
  if (!found)
    return HE_FAIL(error, HE_ERR_RANGE, "'%.60s' is not one of %.200s%s", text, list->spelling,
                   strlen(list->spelling) > 200 ? "...}" : "");
  *integer = (size_t)(found - list->sorted);
  return HE_OK;
}
