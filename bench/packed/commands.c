#include "packed/commands.h"

#include "suite/command.h"
#include "suite/gates.h"

enum { MOST_WORDS = 24, SHOWN_RESULTS = 5, BOOTSTRAP_BATCHES = 5 };

/* Each list of words ends with NULL. Gives the standard output, as bench_program_feed does. */
static char *run_joined(const packed_workspace *space, const char *const *first,
                        const char *const *last, const beat_table *input) {
  const char *words[MOST_WORDS] = {0};
  size_t count = 0;
  while (*first)
    words[count++] = *first++;
  while (last && *last)
    words[count++] = *last++;
  words[count++] = "--quiet";
  words[count++] = "--json";
  words[count] = space->bench->options.portable ? "--portable" : NULL;
  return bench_program_feed(space->bench, words, input ? beats_write : NULL, input);
}

static bool succeeded(char *output) {
  const bool ok = output != NULL;
  free(output);
  return ok;
}

bool packed_workspace_open(bench_session *bench, packed_workspace *out) {
  *out = (packed_workspace){.bench = bench, .he = suite_find_he(bench)};
  const suite_keys *keys = out->he ? suite_keys_of(bench, "secure-128") : NULL;
  if (!keys)
    return false;
  out->bootstraps = suite_gate_task(bench, keys, SUITE_BATCH);
  out->folder = bench_temporary_folder(bench);
  if (!out->folder)
    return false;
  out->secret_key = app_format("%s/secret.key", out->folder);
  out->public_key = app_format("%s/public.key", out->folder);
  out->eval_key = app_format("%s/eval.key", out->folder);
  out->input = app_format("%s/input.he", out->folder);
  out->output = app_format("%s/output.he", out->folder);
  const char *const keygen[] = {out->he, "keygen", "--threads=1", "--out", out->folder, NULL};
  const double start = app_seconds();
  const bool ok = succeeded(run_joined(out, keygen, NULL, NULL));
  out->keygen_seconds = app_seconds() - start;
  out->eval_key_bytes = suite_file_bytes(out->eval_key);
  return ok;
}

void packed_workspace_close(packed_workspace *space) {
  char *paths[] = {space->secret_key, space->public_key, space->eval_key,
                   space->input,      space->output,     space->folder};
  for (size_t i = 0; space->folder && i < HE_COUNT_OF(paths); i++) {
    remove(paths[i]);
    free(paths[i]);
  }
  if (space->bootstraps.context)
    suite_gate_release(&space->bootstraps);
  free(space->he);
}

typedef struct {
  const packed_workspace *space;
  const packed_job *job;
  packed_outcome *outcome;
  double *expected;
  size_t results;
  unsigned threads;
} timed_job;

/* GNU time adds the peak, in kB, after the JSON. Linux would count our own size in the peak of a
 * direct child. */
static bool run_job(void *context) {
  const timed_job *at = context;
  const packed_workspace *space = at->space;
  packed_outcome *out = at->outcome;
  char *threads = app_format("--threads=%u", at->threads);
  const char *const timer[] = {"time", "--append", "--output=/dev/stdout", "--format=%M", NULL};
  const char *const run[] = {
      space->he, "run",         threads,          "--key",      space->eval_key,
      "--out",   space->output, at->job->program, space->input, at->job->run_option,
      NULL};
  char *output = run_joined(space, timer, run, NULL);
  json_error_t end;
  json_t *counts = output ? json_loads(output, JSON_DISABLE_EOF_CHECK, &end) : NULL;
  const bool ok = counts != NULL;
  if (ok)
    bench_samples_add(&out->peak_bytes, 1024 * strtod(output + end.position, NULL));
  out->products = bench_number_of(counts, "products");
  out->hand_overs = bench_number_of(counts, "hand_overs");
  out->denoises = bench_number_of(counts, "denoises");
  out->output_bytes = bench_number_of(counts, "bytes");
  json_decref(counts);
  free(output);
  free(threads);
  return ok;
}

/* Single values, or else the last cell of each row. Release it. */
static json_t *results_in(const json_t *decrypted) {
  json_t *results = app_need(json_array());
  json_array_extend(results, json_object_get(decrypted, "values"));
  const json_t *rows = json_object_get(decrypted, "rows");
  for (size_t i = 0; i < json_array_size(rows); i++) {
    const json_t *row = json_array_get(rows, i);
    json_array_append(results, json_array_get(row, json_array_size(row) - 1));
  }
  return results;
}

/* A real result is rounded to four places. */
static bool agrees(const char *found, double expected) {
  return found ? fabs(strtod(found, NULL) - expected) < 0.5001e-4 : isnan(expected);
}

static char *first_results(const json_t *results) {
  const size_t count = json_array_size(results);
  char *text = app_format("%s", "");
  for (size_t i = 0; i < HE_MIN(count, SHOWN_RESULTS + 1); i++) {
    const char *found = i < SHOWN_RESULTS ? json_string_value(json_array_get(results, i)) : "…";
    char *longer = app_format("%s%s%s", text, i ? ", " : "", found ? found : "NA");
    free(text);
    text = longer;
  }
  return text;
}

static bool check_job(void *context) {
  const timed_job *at = context;
  const packed_workspace *space = at->space;
  const char *const decrypt[] = {space->he,         "decrypt",     "--key",
                                 space->secret_key, space->output, NULL};
  char *output = run_joined(space, decrypt, NULL, NULL);
  json_t *decrypted = output ? json_loads(output, 0, NULL) : NULL, *results = results_in(decrypted);
  bool right = json_array_size(results) == at->results;
  for (size_t i = 0; right && i < at->results; i++)
    right = agrees(json_string_value(json_array_get(results, i)), at->expected[i]);
  free(at->outcome->answer);
  at->outcome->answer = first_results(results);
  json_decref(results);
  json_decref(decrypted);
  free(output);
  return remove(space->output) == 0 && right;
}

static bool add_bootstraps(const packed_workspace *space, bench_samples *all) {
  bench_samples more = {0};
  const bool ok = bench_measure(space->bench, &more, &space->bootstraps, 1, BOOTSTRAP_BATCHES);
  for (size_t i = 0; i < more.count; i++)
    bench_samples_add(all, more.values[i]);
  return ok;
}

bool packed_measure(const packed_workspace *space, packed_outcome *out, const packed_job *job,
                    const beat_table *table) {
  bench_progress(space->bench, "%s on %zu rows", job->program, table->count);
  double *expected = app_zeroed(table->count + 3, sizeof *expected);
  const size_t results = job->answer(expected, table);
  timed_job timed[PACKED_MOST_THREADS];
  bench_task tasks[PACKED_MOST_THREADS];
  for (unsigned i = 0; i < job->most_threads; i++) {
    timed[i] = (timed_job){space, job, &out[i], expected, results, i + 1};
    tasks[i] = (bench_task){job->program, &timed[i], NULL, run_job, check_job, 1};
  }
  const char *const encrypt[] = {space->he, "encrypt",    "--key",   space->secret_key,
                                 "--out",   space->input, "--csv=-", NULL};
  bench_samples bootstraps = {0}, seconds[PACKED_MOST_THREADS] = {{0}};
  const bool ok = succeeded(run_joined(space, encrypt, job->encrypt_options, table)) &&
                  add_bootstraps(space, &bootstraps) &&
                  bench_measure(space->bench, seconds, tasks, job->most_threads, job->repeats) &&
                  add_bootstraps(space, &bootstraps);
  for (unsigned i = 0; i < job->most_threads; i++) {
    out[i].seconds = seconds[i];
    out[i].input_bytes = suite_file_bytes(space->input);
    out[i].bootstrap_seconds = bench_median(&bootstraps);
  }
  free(expected);
  return ok;
}
