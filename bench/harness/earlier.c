#include "harness/earlier.h"

#include <string.h>

static const char *const lists[] = {"tables", "plots", "targets", "losses", "failures"};
enum { LISTS = sizeof lists / sizeof *lists };

/* The names of tables and plots become those of files. */
static bool names_are_plain(const json_t *report, const char *list) {
  const json_t *items = json_object_get(report, list);
  for (size_t i = 0; i < json_array_size(items); i++) {
    const char *name = bench_text_of(json_array_get(items, i), "name");
    if (!*name || strchr(name, '/'))
      return false;
  }
  return true;
}

/* Text in the place of a figure would read as 0. The parser limits the depth. */
static bool figures_are_numbers(json_t *item) {
  const json_t *value = json_object_get(item, "value");
  bool ok = !value || json_is_number(value);
  for (size_t i = 0; ok && i < json_array_size(item); i++)
    ok = figures_are_numbers(json_array_get(item, i));
  for (void *at = json_object_iter(item); ok && at; at = json_object_iter_next(item, at))
    ok = figures_are_numbers(json_object_iter_value(at));
  return ok;
}

static bool is_report(json_t *report) {
  for (size_t i = 0; i < LISTS; i++)
    if (!json_is_array(json_object_get(report, lists[i])))
      return false;
  return json_is_object(json_object_get(report, "run")) && names_are_plain(report, "tables") &&
         names_are_plain(report, "plots") && figures_are_numbers(report);
}

/* This run becomes the report's last, and each study there keeps the record of its own. */
static void add_run(json_t *report, json_t *run) {
  json_t *earlier = app_need(json_object());
  json_object_update(earlier, json_object_get(report, "earlier"));
  const json_t *tables = json_object_get(report, "tables");
  for (size_t i = 0; i < json_array_size(tables); i++) {
    const char *study = bench_text_of(json_array_get(tables, i), "study");
    if (!json_object_get(earlier, study))
      json_object_set(earlier, study, json_object_get(report, "run"));
  }
  app_json_set(report, "earlier", earlier);
  json_object_set(report, "run", run);
}

bool bench_adopt_report(bench_session *bench, const char *path) {
  json_error_t error;
  json_t *report = json_load_file(path, 0, &error);
  if (!report)
    return BENCH_FAIL(bench, "cannot read %s: %s", path, error.text);
  if (!is_report(report)) {
    json_decref(report);
    return BENCH_FAIL(bench, "%s is not from he-bench", path);
  }
  if (bench->options.studies.count > 0)
    add_run(report, json_object_get(bench->report, "run"));
  json_decref(bench->report);
  bench->report = report;
  return true;
}

void bench_begin_study(bench_session *bench, const char *name) {
  bench->study = name;
  json_object_del(json_object_get(bench->report, "earlier"), name);
  for (size_t list = 0; list < LISTS; list++) {
    json_t *items = json_object_get(bench->report, lists[list]);
    for (size_t i = json_array_size(items); i-- > 0;)
      if (strcmp(bench_text_of(json_array_get(items, i), "study"), name) == 0)
        json_array_remove(items, i);
  }
}
