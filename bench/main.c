/* he-bench: runs the chosen studies and reports on them. */
#include "common/options.h"
#include "harness/earlier.h"
#include "harness/machine.h"
#include "harness/output.h"
#include "harness/page.h"
#include "studies.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name, *summary;
  bench_study_fn *run;
  bool only_if_named;
  const char *includes; /* a study that naming this one runs too, or NULL */
} study;

static const study studies[] = {
    {"bits", "the paper's Table 1: one bit, by key size", .run = study_bits},
    {"operations", "the paper's Figure 4: six operations, by key size", .run = study_operations},
    {"widths", "the paper's Figure 5: six operations, from 8 to 15 bits", .run = study_widths},
    {"expressions", "the paper's Figure 6: three expressions", .run = study_expressions},
    {"threshold", "denoises and time against the threshold, beside the plain rule",
     .run = study_threshold},
    {"baseline", "our denoise against the one in the paper's sidebar", .run = study_baseline},
    {"wide", "six operations on 16, 32 and 64 bits", .run = study_wide},
    {"ops", "keys, encryption and each gate on each preset, beside mpz_mul", .run = study_ops},
    {"presets", "six operations on every preset", .run = study_presets},
    {"threads", "the gain from more threads", .run = study_threads},
    {"chains", "ripples against prefix networks on many threads, simulated", .run = study_chains},
    {"slots", "one denoise for 1, 16 and 256 slots", .run = study_slots},
    {"sizes", "keys, ciphertexts and peak memory", .run = study_sizes},
    {"peer", "secure-128 against TFHE-rs", .run = study_peer},
    {"product", "products of packed ciphertexts, against Lattigo and SEAL", .run = study_product,
     .only_if_named = true},
    {"rows", "time and memory against a table's rows", .run = study_rows},
    {"ranks", "one MPI rank against two", .run = study_ranks},
    {"schemes", "other schemes, from AES to ABE; includes formulas", study_schemes, true,
     "formulas"},
    {"formulas", "libhe beside other schemes that compute; includes day", study_formulas, true,
     "day"},
    {"day", "the mean of a whole day of heartbeats, by each scheme", study_day,
     .only_if_named = true},
    {"packed", "whole jobs on a day of heartbeats and on a drug trial", study_packed,
     .only_if_named = true},
    {"quartiles", "the quartiles of that trial's QT, which take minutes", study_quartiles,
     .only_if_named = true},
    {"genome", "he-genome on a million variants, and on a panel of five million", study_genome,
     .only_if_named = true},
    {"security", "check the security estimate by breaking fresh keys", study_security,
     .only_if_named = true},
    {0}};

static const char *list_studies(app_context *app) {
  const char *text = "With no study named, all run but those marked *.\n";
  for (const study *at = studies; at->name; at++)
    text = app_keep(app, app_format("%s\n%c %-12s  %s", text, at->only_if_named ? '*' : ' ',
                                    at->name, at->summary));
  return text;
}

static const study *find_study(const char *name) {
  const study *at = studies;
  while (at->name && strcmp(at->name, name) != 0)
    at++;
  return at->name ? at : NULL;
}

static bool is_preset(const char *name) {
  for (size_t i = 0; he_preset_name(i); i++)
    if (strcmp(he_preset_name(i), name) == 0)
      return true;
  return false;
}

static app_status check_options(app_context *app, const bench_options *options) {
  const char *page = options->page ? basename(options->page) : NULL;
  if (options->quick && options->full)
    return APP_FAIL(app, APP_MISTAKE, "--quick and --full exclude each other");
  if (options->folder && !*options->folder)
    return APP_FAIL(app, APP_MISTAKE, "--out takes the name of a folder");
  if (page && (strlen(page) < sizeof ".md" || strcmp(page + strlen(page) - 3, ".md") != 0))
    return APP_FAIL(app, APP_MISTAKE, "--page takes a name that ends in .md");
  if (page && !options->page_template)
    return APP_FAIL(app, APP_MISTAKE, "--page needs --template");
  for (size_t i = 0; i < options->peers.count; i++)
    if (!strchr(options->peers.items[i], '='))
      return APP_FAIL(app, APP_MISTAKE, "--peer takes NAME=PATH");
  for (size_t i = 0; i < options->studies.count; i++)
    if (!find_study(options->studies.items[i]))
      return APP_FAIL(app, APP_MISTAKE, "there is no study '%s'; --help lists them",
                      options->studies.items[i]);
  for (size_t i = 0; i < options->presets.count; i++)
    if (!is_preset(options->presets.items[i]))
      return APP_FAIL(app, APP_MISTAKE, "there is no preset '%s'; `he presets` lists them",
                      options->presets.items[i]);
  return APP_OK;
}

static app_status parse_options(app_context *app, bench_options *out, int argc, char **argv) {
  uint64_t repeats = 0;
  const app_option options[] = {
      {"full", NULL, "add the slow presets and the peers", .flag = &out->full},
      {"quick", NULL, "a smoke run, whose figures mean little", .flag = &out->quick},
      {"preset", "P", "only this preset, where a study has several; may be repeated",
       .list = &out->presets},
      {"repeats", "N", "time everything N times (default: by its length)", .number = &repeats,
       .least = 1, .most = BENCH_MAX_REPEATS},
      {"peer", "NAME=PATH", "where a peer is, such as tfhe-peer; or set HE_TFHE_PEER",
       .list = &out->peers},
      {"day", "FILE", "a day's RR intervals in ms, one a line (default: generated)",
       .text = &out->day},
      {"trial", "FILE", "a table with RR, QT and EXTRT (default: generated)", .text = &out->trial},
      {"out", "DIR", "also write results.json, and CSV, Markdown and SVG files",
       .text = &out->folder},
      {"from", "FILE", "start from these results, and run only the studies named",
       .text = &out->earlier},
      {"page", "FILE.md", "write a page, its plots and FILE.json", .text = &out->page},
      {"template", "FILE", "the page's words", .text = &out->page_template},
      {0}};
  const app_command command = {"he-bench", "[OPTION]... [STUDY]...", list_studies(app), options,
                               .computes = true};
  APP_TRY(app_parse(app, &command, argc, argv));
  out->quiet = app->quiet;
  out->json = app->json;
  out->portable = app->portable;
  out->repeats = (unsigned)repeats;
  out->threads = app->threads ? (unsigned)app->threads : bench_cores();
  out->studies = app->operands;
  return check_options(app, out);
}

static size_t count_of(const bench_session *bench, const char *list) {
  return json_array_size(json_object_get(bench->report, list));
}

static void print_tables(const bench_session *bench, size_t first) {
  for (size_t i = first; !bench->options.json && i < count_of(bench, "tables"); i++)
    bench_write_text(stdout, json_array_get(json_object_get(bench->report, "tables"), i));
  fflush(stdout);
}

/* Results are shown and saved after each study, so that a run cut short keeps them. */
static void run_study(bench_session *bench, const study *chosen) {
  bench_begin_study(bench, chosen->name);
  const size_t tables = count_of(bench, "tables"), failures = count_of(bench, "failures");
  const double start = app_seconds();
  if (!chosen->run(bench) && count_of(bench, "failures") == failures)
    bench_record_failure(bench, "it did not finish");
  json_object_set_new(json_object_get(bench->report, "seconds"), chosen->name,
                      json_real(app_seconds() - start));
  bench_progress_clear(bench);
  print_tables(bench, tables);
  if (bench->options.folder)
    bench_save_results(bench);
}

static void run_studies(bench_session *bench) {
  const app_words *named = &bench->options.studies;
  for (size_t i = 0; i < named->count; i++) {
    const study *chosen = find_study(named->items[i]);
    run_study(bench, chosen);
    while (chosen->includes && !bench_is_chosen(named, chosen->includes)) {
      chosen = find_study(chosen->includes);
      run_study(bench, chosen);
    }
  }
  const bool only_shows = named->count == 0 && bench->options.earlier;
  for (const study *at = studies; named->count == 0 && !only_shows && at->name; at++)
    if (!at->only_if_named)
      run_study(bench, at);
  bench_begin_study(bench, "targets");
  const size_t printed = only_shows ? 0 : count_of(bench, "tables");
  bench_tabulate_targets(bench);
  print_tables(bench, printed);
  bench->study = "";
}

static void write_plainly(FILE *out, const char *text) {
  fputs(text, out);
}

static bool run_session(bench_session *bench) {
  const bench_options *options = &bench->options;
  bench_describe_run(bench);
  if ((options->earlier && !bench_adopt_report(bench, options->earlier)) ||
      (options->folder && !bench_make_folder(bench, options->folder)))
    return false;
  run_studies(bench);
  if (options->json)
    bench_write_json(stdout, bench->report);
  else
    bench_write_runs(stdout, bench->report, write_plainly);
  if (options->folder && bench_save_report(bench) && !options->quiet)
    fprintf(stderr, "The results are in %s\n", options->folder);
  if (options->page)
    bench_write_page(bench, options->page, options->page_template);
  return count_of(bench, "failures") == 0;
}

int main(int argc, char **argv) {
  app_context app;
  app_start(&app, "he-bench");
  /* The programs that we run are given UTF-8, and in a locale that is not, gnuplot warns. */
  setenv("LC_ALL", "C.UTF-8", 1);
  bench_options options = {0};
  app_status status = parse_options(&app, &options, argc, argv);
  if (status == APP_OK) {
    bench_session bench;
    bench_session_open(&bench, &options);
    status = run_session(&bench) ? APP_OK : APP_FAILED;
    bench_session_close(&bench);
  }
  return app_finish(&app, status);
}
