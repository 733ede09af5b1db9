#include "harness/output.h"

#include "harness/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool bench_make_folder(bench_session *bench, const char *path) {
  char *partial = app_format("%s/", path);
  bool ok = true;
  for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    ok = mkdir(partial, 0777) == 0 || errno == EEXIST;
    *slash = '/';
  }
  ok = (ok && access(partial, W_OK) == 0) ||
       BENCH_FAIL(bench, "cannot write to the folder %s: %m", path);
  free(partial);
  return ok;
}

bool bench_save(bench_session *bench, const char *path, bench_writer *writer, const json_t *item) {
  char *draft = app_format("%s.%ld.part", path, (long)getpid());
  FILE *out = fopen(draft, "w");
  bool ok = out != NULL;
  if (ok) {
    writer(out, item);
    ok = !ferror(out);
    ok = fclose(out) == 0 && ok && rename(draft, path) == 0;
  }
  if (!ok) {
    bench_record_failure(bench, "cannot write %s: %m", path);
    remove(draft);
  }
  free(draft);
  return ok;
}

static void write_string(FILE *out, const json_t *text) {
  fputs(json_string_value(text), out);
}

bool bench_save_text(bench_session *bench, const char *path, const char *text) {
  json_t *whole = app_need(json_string_nocheck(text));
  const bool ok = bench_save(bench, path, write_string, whole);
  json_decref(whole);
  return ok;
}

bool bench_save_plot(bench_session *bench, const char *path, const json_t *plot) {
  const char *const gnuplot[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
  char *svg = bench_program_feed(bench, gnuplot, bench_write_gnuplot, plot);
  const bool ok = svg && bench_save_text(bench, path, svg);
  free(svg);
  return ok;
}

bool bench_save_results(bench_session *bench) {
  char *path = app_format("%s/results.json", bench->options.folder);
  const bool ok = bench_save(bench, path, bench_write_json, bench->report);
  free(path);
  return ok;
}

/* `writer` is NULL for plots. */
static bool save_each(bench_session *bench, const char *list, const char *extension,
                      bench_writer *writer) {
  const json_t *items = json_object_get(bench->report, list);
  bool ok = true;
  for (size_t i = 0; ok && i < json_array_size(items); i++) {
    const json_t *item = json_array_get(items, i);
    char *path =
        app_format("%s/%s.%s", bench->options.folder, bench_text_of(item, "name"), extension);
    ok = writer ? bench_save(bench, path, writer, item) : bench_save_plot(bench, path, item);
    free(path);
  }
  return ok;
}

bool bench_save_report(bench_session *bench) {
  return bench_save_results(bench) && save_each(bench, "tables", "csv", bench_write_csv) &&
         save_each(bench, "tables", "md", bench_write_markdown) &&
         save_each(bench, "plots", "svg", NULL);
}
