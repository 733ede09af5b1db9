#include "expr/levels.h"

/* Its texts, and then NA. */
static size_t levels_of(const he_setting *setting, size_t by) {
  const he_categories *list = setting->bindings[setting->by[by]].type->categories;
  return (list ? he_categories_count(list) : 2) + 1;
}

size_t he_level_count(const he_setting *setting) {
  size_t count = 1;
  for (size_t by = 0; by < setting->by_count && count <= HE_MAX_LEVELS; by++)
    count *= levels_of(setting, by);
  return count;
}

/* The column's integer in the level, or -1 for NA. */
static long integer_in(const he_setting *setting, size_t level, size_t by) {
  for (size_t later = by + 1; later < setting->by_count; later++)
    level /= levels_of(setting, later);
  level %= levels_of(setting, by);
  const he_categories *list = setting->bindings[setting->by[by]].type->categories;
  if (level + 1 == levels_of(setting, by))
    return -1;
  return (long)(list ? he_categories_written(list, level) : level);
}

const char *he_level_text(const he_setting *setting, size_t level, size_t by) {
  const he_categories *list = setting->bindings[setting->by[by]].type->categories;
  const long integer = integer_in(setting, level, by);
  size_t listed;
  he_error unlisted;
  if (integer < 0) /* as in a CSV file, only an empty text is missing where NA is in the list */
    return list && he_categories_find(&listed, list, "NA", &unlisted) == HE_OK ? "" : "NA";
  return list ? he_categories_text(list, (size_t)integer) : integer ? "1" : "0";
}

he_meaning he_level_rows(he_translation *t, size_t level) {
  he_graph *graph = &t->graph;
  he_meaning rows = he_meaning_of_step(HE_GRAPH_ZERO);
  for (size_t by = 0; by < t->setting->by_count; by++) {
    const he_meaning *column = &t->inputs[t->setting->by[by]];
    const long integer = integer_in(t->setting, level, by);
    const uint32_t is_in = integer < 0
                               ? he_meaning_is_na(graph, column)
                               : he_graph_binary(graph, HE_GRAPH_EQUAL, column->number.numerator,
                                                 he_graph_small(graph, integer));
    he_meaning_add_na(graph, &rows, he_graph_not(graph, is_in));
    if (integer >= 0)
      he_meaning_share_na(graph, &rows, column);
  }
  return rows;
}
