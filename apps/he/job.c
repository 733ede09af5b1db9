#include "job.h"

#include "common/files.h"
#include "common/progress.h"
#include "old_keys.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

app_status job_read_options(app_context *app, file_job *run, const char *name, const char *summary,
                            int argc, char **argv) {
  const app_option options[] = {
      {"key", "KEY", "eval.key", .text = &run->key_path, .required = true},
      {"out", "FILE", "where to write the results", .text = &run->out_path, .required = true},
      SOURCE_OPTIONS(&run->source),
      TABLE_OPTIONS(&run->pooling),
      THRESHOLD_OPTION(&run->threshold),
      {"checkpoint", "DIR", "keep finished chunks in DIR, and resume from them",
       .text = &run->checkpoint},
      {0}};
  const app_command command = {name, "--key DIR/eval.key --out FILE [OPTION]... PROGRAM FILE...",
                               summary, options, true};
  return app_parse(app, &command, argc, argv);
}

static app_status check_output(app_context *app, const file_job *run) {
  const size_t files = app->operands.count;
  const char **inputs = app_keep(app, app_zeroed(files + 2, sizeof(const char *)));
  for (size_t i = 0; i < files; i++)
    inputs[i] = app->operands.items[i];
  inputs[files] = run->key_path;
  inputs[files + 1] = source_path(&run->source);
  APP_TRY(app_check_output(app, run->out_path, inputs, files + 2));
  return app_check_checkpoint(app, run->out_path, run->checkpoint);
}

static void warn_about_table(app_context *app, const json_t *input_names, const he_table *table,
                             const char *path) {
  bool used = false;
  for (size_t i = 0; i < he_table_columns(table); i++)
    used |= json_object_get(input_names, he_table_column_name(table, i)) != NULL;
  for (size_t i = 0; i < he_table_labels(table); i++)
    used |= json_object_get(input_names, he_table_label_name(table, i)) != NULL;
  if (!used)
    app_warn(app, "the program uses nothing from %s", path);
}

app_status job_of_tables(app_context *app, he_job **out, const program_source *source,
                         const he_program *program, he_table *const *tables, size_t count,
                         const table_options *pooling) {
  app_step_begin(app, "compiling");
  const he_status status = pooling_new_job(app->ev, out, source, program, tables, count, pooling);
  app_step_end(app);
  return source_check(app, source, status);
}

static app_status load_tables(app_context *app, file_job *run) {
  run->table_count = app->operands.count;
  run->tables = app_zeroed(run->table_count, sizeof(he_table *));
  for (size_t i = 0; i < run->table_count; i++)
    APP_TRY(app_load_table(app, &run->tables[i], app->operands.items[i], NULL, NULL));
  /* The job names both files if two of them differ in their keys. */
  APP_TRY(job_of_tables(app, &run->job, &run->source, run->program, run->tables, run->table_count,
                        &run->pooling));
  APP_TRY(app_check_owner(app, run->tables[0], app->operands.items[0], run->key, run->key_path));
  json_t *input_names = source_input_names(run->program);
  for (size_t i = 0; i < run->pooling.by.count; i++)
    app_json_set(input_names, run->pooling.by.items[i], json_true());
  for (size_t i = 0; i < run->table_count; i++)
    warn_about_table(app, input_names, run->tables[i], app->operands.items[i]);
  json_decref(input_names);
  return APP_OK;
}

static app_status check_operands(app_context *app) {
  if (app->operands.count == 0)
    return APP_FAIL(app, APP_MISTAKE, "a program and at least one encrypted file are needed");
  for (size_t i = 0; i < app->operands.count; i++) {
    const char *word = app->operands.items[i];
    if (word[strcspn(word, "=./")] == '=' && access(word, F_OK) != 0)
      return APP_FAIL(app, APP_MISTAKE,
                      "%.80s is not a file; write a public value in the program, and give a "
                      "secret one to 'he encrypt'",
                      word);
  }
  return APP_OK;
}

app_status job_prepare(app_context *app, file_job *run, bool writes) {
  APP_TRY(source_require(app, &run->source));
  APP_TRY(check_operands(app));
  APP_TRY(source_parse(app, &run->program, &run->source, 0));
  if (writes)
    APP_TRY(check_output(app, run));
  APP_TRY(app_load_key(app, &run->key, run->key_path, APP_TO_COMPUTE));
  APP_TRY(parameters_set_threshold(app, he_key_params(run->key), run->threshold));
  APP_TRY(load_tables(app, run));
  app_step_begin(app, "expanding the key");
  const he_status status = he_evaluator_set_key(app->ev, run->key);
  app_step_end(app);
  return app_check_file(app, status, run->key_path);
}

app_status job_start(app_context *app, file_job *run, unsigned workers) {
  app_step_begin(app, "estimating");
  if (app->json || !app->quiet)
    APP_TRY(source_check(app, &run->source, he_job_cost(app->ev, &run->cost, run->job)));
  app_step_begin(app, "starting");
  APP_TRY(app_check(app, he_job_start(app->ev, run->job, run->out_path, run->checkpoint)));

  const uint64_t chunks = he_job_chunks(run->job);
  uint64_t done = 0;
  for (uint64_t chunk = 0; chunk < chunks; chunk++)
    done += he_job_has_chunk(run->job, chunk);
  /* How far a later pass has come shows only when it begins. */
  if (done > 0 && he_job_passes(run->job) > 1) {
    app_note(app, "resuming from %s; the estimate is for the whole job", run->checkpoint);
    done = 0;
  }
  if (done > 0)
    app_note(app, "resuming: %" PRIu64 " of %" PRIu64 " chunks are in %s", done, chunks,
             run->checkpoint);
  if (run->cost && done < chunks)
    app_report_share_of_estimate(app, run->cost, (double)(chunks - done) / (double)chunks,
                                 workers < chunks - done ? workers : (unsigned)(chunks - done));
  return note_what_new_keys_save(app, run->cost, &run->source, run->program, run->tables,
                                 run->table_count, &run->pooling);
}

app_status job_finish(app_context *app, file_job *run) {
  app_step_begin(app, "computing");
  const he_status status = he_job_finish(app->ev, &run->result, run->job);
  app_step_end(app);
  return source_check(app, &run->source, status);
}

static void warn_of_unused_decimals(app_context *app, const file_job *run) {
  bool used = false;
  for (size_t i = 0; i < he_table_columns(run->result); i++)
    used |= he_table_column_places(run->result, i) > 0;
  if (run->source.has_decimals && run->source.decimals > 0 && !used)
    app_warn(app, "every result is a whole number: --decimals applies only to means, real "
                  "quotients, roots and the like");
}

void job_report(app_context *app, const file_job *run, app_counts counts) {
  warn_of_unused_decimals(app, run);
  app_report_counts(app, counts);
  app_report_written(app, run->out_path, run->result);
  if (!app->json)
    return;
  json_t *object = app_json_written(run->out_path, run->result);
  app_json_set(object, "bits", app_json_number(he_cost_figure(run->cost, 0, HE_BITS)));
  app_json_counts(object, counts);
  app_json_print(object);
}

void job_clear(file_job *run) {
  he_table_free(run->result);
  he_cost_free(run->cost);
  he_job_free(run->job);
  for (size_t i = 0; i < run->table_count; i++)
    he_table_free(run->tables[i]);
  free(run->tables);
  he_program_free(run->program);
  he_key_free(run->key);
  *run = (file_job){0};
}
