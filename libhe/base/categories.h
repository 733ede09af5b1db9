/* The public texts of a category type. A list never changes, and types share it by counting. */
#ifndef HE_BASE_CATEGORIES_H
#define HE_BASE_CATEGORIES_H

#include "base/error.h"

enum { HE_MAX_CATEGORIES = 4096, HE_MAX_CATEGORY_BYTES = 255 };

/* A text's integer is its place in strcmp order, whatever the order in which it was written. */
typedef struct he_categories he_categories;

/* `{F,M}` or `{"stage I","stage II"}`, where "" within quotes is one quote. */
he_status he_categories_parse(he_categories **out, const char *text, he_error *error);
/* Both accept NULL, and may be called on any thread. */
he_categories *he_categories_share(he_categories *list);
void he_categories_release(he_categories *list);

size_t he_categories_count(const he_categories *list);
const char *he_categories_text(const he_categories *list, size_t integer);
/* The integer of the text that was written at `position`. */
size_t he_categories_written(const he_categories *list, size_t position);
/* Text that parses to the same list, in the same order. */
const char *he_categories_spelling(const he_categories *list);
/* True for the same texts in any order. */
bool he_categories_equal(const he_categories *a, const he_categories *b);
/* HE_ERR_RANGE, with a message that shows the list, if the text is not in it. */
he_status he_categories_find(size_t *integer, const he_categories *list, const char *text,
                             he_error *error);

/* The most that he_category_spell writes, with the terminating zero. */
enum { HE_CATEGORY_SPELLING_BYTES = 2 * HE_MAX_CATEGORY_BYTES + 3 };
/* Writes a text as it stands in a list, in quotes if it needs them, and returns its end. */
char *he_category_spell(char *out, const char *text);

#endif
