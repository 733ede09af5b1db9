#include "harness/page.h"

#include "harness/output.h"
#include "harness/table.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  bench_session *bench;
  FILE *out;
  const char *plots_folder;
} page_draft;

static const json_t *find_named(const bench_session *bench, const char *list, const char *name) {
  const json_t *items = json_object_get(bench->report, list);
  for (size_t i = 0; i < json_array_size(items); i++)
    if (strcmp(bench_text_of(json_array_get(items, i), "name"), name) == 0)
      return json_array_get(items, i);
  return NULL;
}

/* `headings` may be NULL, for the whole table. */
static bool place_table(const page_draft *page, const char *name, const char *headings) {
  const json_t *table = find_named(page->bench, "tables", name);
  if (!table)
    return fputs("This run did not measure it.\n", page->out) != EOF;
  json_t *part = headings ? bench_table_select(table, headings) : NULL;
  if (headings && !part)
    return BENCH_FAIL(page->bench, "the table %s lacks one of the columns %s", name, headings);
  (part ? bench_write_markdown_rows : bench_write_markdown)(page->out, part ? part : table);
  json_decref(part);
  return true;
}

static bool place_plot(const page_draft *page, const char *name) {
  const json_t *plot = find_named(page->bench, "plots", name);
  if (!plot)
    return true;
  fputs("![", page->out);
  bench_escape_markdown(page->out, bench_text_of(plot, "title"));
  fprintf(page->out, "](%s/%s.svg)\n", basename(page->plots_folder), name);
  char *path = app_format("%s/%s.svg", page->plots_folder, name);
  const bool ok = bench_make_folder(page->bench, page->plots_folder) &&
                  bench_save_plot(page->bench, path, plot);
  free(path);
  return ok;
}

static void place_losses(const page_draft *page) {
  const json_t *losses = json_object_get(page->bench->report, "losses");
  for (size_t i = 0; i < json_array_size(losses); i++) {
    fputs("- ", page->out);
    bench_escape_markdown(page->out, bench_text_of(json_array_get(losses, i), "text"));
    fputc('\n', page->out);
  }
}

static bool place_line(const page_draft *page, const char *line) {
  char name[64], headings[256], end = 0;
  if (strncmp(line, "{{", 2) != 0)
    fputs(line, page->out);
  else if (sscanf(line, "{{table %63[a-z0-9-]}%c", name, &end) == 2)
    return place_table(page, name, NULL);
  else if (sscanf(line, "{{table %63[a-z0-9-]: %255[^}]}%c", name, headings, &end) == 3)
    return place_table(page, name, headings);
  else if (sscanf(line, "{{plot %63[a-z0-9-]}%c", name, &end) == 2)
    return place_plot(page, name);
  else if (strncmp(line, "{{run}}", strlen("{{run}}")) == 0)
    bench_write_runs(page->out, page->bench->report, bench_escape_markdown);
  else if (strncmp(line, "{{losses}}", strlen("{{losses}}")) == 0)
    place_losses(page);
  else
    return BENCH_FAIL(page->bench, "the template has an unknown line: %.*s",
                      (int)strcspn(line, "\r\n"), line);
  return true;
}

static bool fill(const page_draft *page, const char *template_path) {
  FILE *template = fopen(template_path, "r");
  char *line = NULL;
  size_t capacity = 0;
  bool ok = true;
  while (ok && template && getline(&line, &capacity, template) > 0)
    ok = place_line(page, line);
  if (!template || ferror(template))
    ok = BENCH_FAIL(page->bench, "cannot read %s: %m", template_path);
  if (template)
    fclose(template);
  free(line);
  return ok;
}

bool bench_write_page(bench_session *bench, const char *path, const char *template_path) {
  if (json_array_size(json_object_get(bench->report, "failures")) > 0)
    return BENCH_FAIL(bench, "%s is left as it was, since the run has failures", path);
  char *text = NULL, *plots_folder = app_format("%.*s", (int)(strlen(path) - 3), path);
  size_t size = 0;
  const page_draft page = {bench, app_need(open_memstream(&text, &size)), plots_folder};
  bool ok = fill(&page, template_path);
  fclose(page.out);
  char *data = app_format("%s.json", plots_folder);
  ok = ok && bench_save(bench, data, bench_write_json, bench->report) &&
       bench_save_text(bench, path, text);
  free(data);
  free(text);
  free(plots_folder);
  return ok;
}
