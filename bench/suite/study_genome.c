/* `he-genome score` on one sample, on secure-128 and one thread. */
#include <unistd.h>

#include "suite/command.h"
#include "suite/gates.h"
#include "suite/genome_files.h"

enum { CASES = 2, MOST_FILES = 16 };

typedef struct {
  bench_session *bench;
  const suite_keys *keys;
  char *program, *folder;
  char *files[MOST_FILES];
  size_t file_count;
  const char *secret_key, *eval_key, *genome, *result;
} workplace;

typedef struct {
  workplace *place;
  size_t sites, variants;
  bool is_on_panel;
  const char *score, *table;
  long double expected;
  bench_samples denoises, peak_bytes;
} scoring;

static const char *new_file(workplace *place) {
  place->files[place->file_count] = app_format("%s/%zu", place->folder, place->file_count);
  return place->files[place->file_count++];
}

static bool encrypt_genome(const scoring *job) {
  const workplace *place = job->place;
  const char *const arguments[] = {"--key",
                                   place->secret_key,
                                   job->is_on_panel ? "--panel" : "--score",
                                   job->is_on_panel ? place->genome : job->score,
                                   "--out",
                                   job->table,
                                   place->genome,
                                   NULL};
  double peak;
  return suite_run_command(place->bench, &peak, (const char *[]){place->program, "encrypt", NULL},
                           arguments, place->bench->options.threads);
}

static bool run_score(void *context) {
  scoring *job = context;
  const workplace *place = job->place;
  const char *const arguments[] = {"--key",       place->eval_key, "--score",  job->score, "--out",
                                   place->result, "--json",        job->table, NULL};
  double peak;
  char *output = suite_command_output(
      place->bench, &peak, (const char *[]){place->program, "score", NULL}, arguments, 1);
  json_t *report = output ? json_loads(output, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
  const bool ok = report != NULL;
  bench_samples_add(&job->denoises, json_number_value(json_object_get(report, "denoises")));
  bench_samples_add(&job->peak_bytes, peak);
  json_decref(report);
  free(output);
  return ok;
}

static bool check_score(void *context) {
  const scoring *job = context;
  const workplace *place = job->place;
  he_evaluator *ev = place->keys->ev;
  he_table *table = NULL;
  double score = NAN;
  const he_array columns[] = {{0}, {HE_DOUBLES, &score, NULL}};
  const bool read =
      suite_ok(place->bench, ev, he_table_load(ev, &table, place->result)) &&
      suite_ok(place->bench, ev,
               he_table_decrypt_arrays(ev, columns, 2, 1, place->keys->secret, table));
  he_table_free(table);
  return read && fabsl(score - job->expected) < 0.501e-6 && unlink(place->result) == 0;
}

static bench_task score_task(scoring *job) {
  return (bench_task){"he-genome score", job, NULL, run_score, check_score, 1};
}

static bool prepare(scoring jobs[CASES]) {
  workplace *place = jobs->place;
  bench_progress(place->bench, "encrypting %zu sites", jobs->sites);
  bool ok = suite_write_genome(place->bench, place->genome, jobs->sites);
  for (scoring *job = jobs; ok && job < jobs + CASES; job++) {
    const bool is_encrypted = job->is_on_panel && job > jobs;
    job->score = new_file(place);
    job->table = is_encrypted ? jobs->table : new_file(place);
    ok = suite_write_score(place->bench, &job->expected, job->score, job->sites, job->variants) &&
         (is_encrypted || encrypt_genome(job));
  }
  bench_progress(place->bench, "scoring");
  return ok;
}

static void tabulate(bench_table *table, const scoring jobs[CASES],
                     const bench_samples seconds[CASES]) {
  for (size_t i = 0; i < CASES; i++) {
    bench_cell_number(table, jobs[i].is_on_panel ? (double)jobs[i].sites : NAN, BENCH_PLAIN);
    bench_cell_number(table, (double)jobs[i].variants, BENCH_PLAIN);
    bench_cell_number(table, suite_file_bytes(jobs[i].table), BENCH_BYTES);
    bench_cell_samples(table, &jobs[i].denoises, BENCH_PLAIN);
    bench_cell_samples(table, &seconds[i], BENCH_SECONDS);
    bench_cell_samples(table, &jobs[i].peak_bytes, BENCH_BYTES);
  }
}

static bool measure_long_score(workplace *place, bench_table *table, size_t variants) {
  bench_session *bench = place->bench;
  scoring jobs[CASES] = {{place, variants, .variants = variants},
                         {place, variants, .variants = variants / 10}};
  const bench_task tasks[] = {score_task(&jobs[0]), score_task(&jobs[1]),
                              suite_gate_task(bench, place->keys, SUITE_BATCH)};
  bench_samples seconds[HE_COUNT_OF(tasks)];
  const bool ok = prepare(jobs) && bench_measure(bench, seconds, tasks, HE_COUNT_OF(tasks), 1);
  suite_gate_release(&tasks[CASES]);
  if (ok)
    tabulate(table, jobs, seconds);
  if (!ok || bench->options.quick)
    return ok;
  const bench_samples in_denoises = bench_ratio(&seconds[0], &seconds[CASES]),
                      growth = bench_ratio(&seconds[0], &seconds[1]);
  bench_target(bench, &jobs->denoises, (bench_bound){BENCH_AT_MOST, 25000, BENCH_PLAIN},
               "A million variants: denoises");
  bench_target(bench, &in_denoises, bench_at_most(30000),
               "A million variants: time against one denoise in a batch");
  bench_target(bench, &jobs->peak_bytes, (bench_bound){BENCH_AT_MOST, 1e9, BENCH_BYTES},
               "A million variants: memory");
  bench_target(bench, &growth, bench_at_most(12), "Time for a million variants against 100,000");
  return true;
}

static bool load_table(void *context) {
  const scoring *job = context;
  he_evaluator *ev = job->place->keys->ev;
  he_table *table = NULL;
  const bool ok = suite_ok(job->place->bench, ev, he_table_load(ev, &table, job->table)) &&
                  he_table_rows(table) == 1;
  he_table_free(table);
  return ok;
}

static bool measure_panel(workplace *place, bench_table *table, size_t sites) {
  bench_session *bench = place->bench;
  scoring jobs[CASES] = {{place, sites, 20, .is_on_panel = true},
                         {place, sites, sites / 500, .is_on_panel = true}};
  const bench_task tasks[] = {score_task(&jobs[0]), score_task(&jobs[1]),
                              (bench_task){"reading", jobs, NULL, load_table, load_table, 1}};
  bench_samples seconds[HE_COUNT_OF(tasks)];
  const bool ok = prepare(jobs) && bench_measure(bench, seconds, tasks, HE_COUNT_OF(tasks), 1);
  if (ok)
    tabulate(table, jobs, seconds);
  if (!ok || bench->options.quick)
    return ok;
  const bench_samples bytes = suite_once(suite_file_bytes(jobs->table)),
                      beyond = suite_once(bench_median(seconds) - bench_median(&seconds[CASES]));
  bench_target(bench, &bytes, (bench_bound){BENCH_AT_MOST, 64e6, BENCH_BYTES},
               "Five million panel sites: one sample's file");
  bench_target(bench, &beyond, (bench_bound){BENCH_AT_MOST, 5, BENCH_SECONDS},
               "20 variants on that panel: time beyond reading the file");
  return true;
}

static bool measure(workplace *place) {
  bench_session *bench = place->bench;
  he_evaluator *ev = place->keys->ev;
  place->secret_key = new_file(place);
  place->eval_key = new_file(place);
  place->genome = new_file(place);
  place->result = new_file(place);
  bench_table *table =
      bench_table_new(bench, "genome", "One sample's polygenic score on secure-128",
                      "panel|variants|encrypted file|denoises|time|peak memory");
  bench_note(table, "All of he-genome score, on one thread and generated files.");
  const size_t scale = bench->options.quick ? 1000 : 1000000;
  return suite_ok(bench, ev, he_key_save(ev, place->secret_key, place->keys->secret)) &&
         suite_ok(bench, ev, he_key_save(ev, place->eval_key, place->keys->eval)) &&
         measure_long_score(place, table, scale) && measure_panel(place, table, 5 * scale);
}

bool study_genome(bench_session *bench) {
  workplace place = {bench, suite_keys_of(bench, "secure-128"),
                     bench_program_find(bench, "he-genome"),
                     .folder = bench_temporary_folder(bench)};
  const bool ok = (place.program || BENCH_FAIL(bench, "he-genome must be built beside he-bench")) &&
                  place.keys && place.folder && measure(&place);
  for (size_t i = 0; i < place.file_count; i++) {
    (void)remove(place.files[i]);
    free(place.files[i]);
  }
  if (place.folder)
    (void)remove(place.folder);
  free(place.folder);
  free(place.program);
  return ok;
}
