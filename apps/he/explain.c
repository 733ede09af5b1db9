#include "calculation.h"
#include "commands.h"
#include "common/files.h"
#include "common/progress.h"
#include "explanation.h"
#include "job.h"
#include "layout.h"
#include "old_keys.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t MAX_ROWS = 1000000000;

typedef struct {
  program_source source;
  parameter_options numbers;
  const char *threshold, *circuit_out;
  bool public_literals, public_missing;
  uint64_t rows, slots; /* 0 until they are given */
  table_options pooling;
  layout_options layout;
  assignment_list inputs;
  app_words files;
  he_params *own_params;
  calculation work;
  he_table **tables;
  size_t table_count;
  he_job *job;
  he_cost *cost;
} dry_run;

static app_status read_options(app_context *app, dry_run *d, int argc, char **argv) {
  const app_option options[] = {
      {"preset", "P", "the parameter set (default: that of what it describes)",
       .text = &d->numbers.preset},
      NUMBER_OPTIONS(&d->numbers),
      THRESHOLD_OPTION(&d->threshold),
      SOURCE_OPTIONS(&d->source),
      {"public-literals", NULL, "leave the program's numbers unencrypted",
       .flag = &d->public_literals},
      {"rows", "N", "take the inputs as columns of N rows", .number = &d->rows, .least = 1,
       .most = MAX_ROWS},
      {"public-missing", NULL, "take those as encrypted with --public-missing",
       .flag = &d->public_missing},
      LAYOUT_OPTIONS(&d->layout),
      {"slots", "N", "with N slots", .number = &d->slots, .least = 1, .most = MAX_SLOTS},
      TABLE_OPTIONS(&d->pooling),
      {"emit-circuit", "FILE", "write the circuit in Bristol Fashion", .text = &d->circuit_out},
      {0}};
  const app_command command = {
      "he explain", "[OPTION]... PROGRAM [NAME:T | FILE]...",
      "A dry run, with no keys: exact counts, and estimated time and sizes, for the whole\n"
      "program and for each operator. With NAME:T it describes 'he eval', which encrypts\n"
      "literals, on " EVAL_PRESET ". With files, --rows or --packed it describes 'he run',\n"
      "where they are public, on the files' preset or else " KEYGEN_PRESET ".\n\n"
      "  he explain --preset secure-128 'a*b + a/b' a:i16 b:i16",
      options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  return layout_set(app, d->layout);
}

static bool describes_run(const dry_run *d) {
  return d->files.count > 0 || d->rows || d->layout.packed;
}

static app_status sort_operands(app_context *app, dry_run *d) {
  d->files.items = app_keep(app, app_zeroed(app->operands.count, sizeof(const char *)));
  for (size_t i = 0; i < app->operands.count; i++) {
    const char *word = app->operands.items[i], mark = assignment_mark(word);
    if ((mark == ':' || mark == '=') && !app_is_regular_file(word))
      APP_TRY(assignments_parse(app, &d->inputs, word, false));
    else
      d->files.items[d->files.count++] = word;
  }
  if (d->circuit_out && describes_run(d))
    return APP_FAIL(app, APP_MISTAKE, "--emit-circuit takes NAME:T, not files or --rows%s",
                    d->layout.packed ? " or --packed" : "");
  const char *program_file = source_path(&d->source);
  return d->circuit_out ? app_check_apart(app, d->circuit_out, &program_file, 1) : APP_OK;
}

/* Files bring their own parameters, unless the options ask how others would do. */
static app_status choose_params(app_context *app, const he_params **out, dry_run *d) {
  *out = d->table_count ? he_table_params(d->tables[0]) : NULL;
  const char *preset = d->numbers.preset;
  const char *usual = describes_run(d) ? KEYGEN_PRESET : EVAL_PRESET;
  if (*out && !parameters_are_custom(&d->numbers) &&
      (!preset || strcmp(preset, he_params_name(*out)) == 0) &&
      (!d->slots || d->slots == he_params_slots(*out)))
    return APP_OK;
  if (*out)
    return APP_FAIL(app, APP_MISTAKE,
                    "%s is on %s with %u slot%s; to try other parameters, give NAME:T and --rows",
                    d->files.items[0], he_params_name(*out), he_params_slots(*out),
                    app_plural(he_params_slots(*out)));
  APP_TRY(parameters_choose(app, &d->own_params, &d->numbers, usual,
                            d->slots ? (unsigned)d->slots : 1));
  *out = d->own_params;
  return APP_OK;
}

/* A table of the program's named inputs and the groups. Files must bring those not given. */
static app_status sketch_inputs(app_context *app, dry_run *d, const he_params *params) {
  const he_program *program = d->work.program;
  const size_t most = d->work.input_count + d->pooling.by.count;
  const char **names = app_keep(app, app_zeroed(most, sizeof(const char *)));
  const char **types = app_keep(app, app_zeroed(most, sizeof(const char *)));
  size_t count = 0;
  for (size_t i = 0; i < d->work.input_count; i++) {
    if (he_program_literal(program, i, d->work.inputs[i]))
      continue;
    names[count] = he_program_input_name(program, i);
    types[count] = he_program_input_type(program, i);
    const assignment *given = assignments_find(&d->inputs, names[count]);
    if (!given && d->files.count > 0)
      continue;
    if (given && !types[count])
      types[count] = given->type ? given->type : STORED_TYPE;
    if (!types[count] && !(types[count] = d->source.wrap))
      return APP_FAIL(app, APP_MISTAKE, "unknown name '%s'; give it a type, as in %s:i32",
                      names[count], names[count]);
    count++;
  }
  for (size_t i = 0; i < d->pooling.by.count; i++) {
    const assignment *group = assignments_find(&d->inputs, d->pooling.by.items[i]);
    if (group && !app_words_hold((app_words){names, count}, group->name)) {
      names[count] = group->name;
      types[count++] = group->type ? group->type : STORED_TYPE;
    }
  }
  if (count == 0)
    return d->rows ? APP_FAIL(app, APP_MISTAKE, "--rows needs a program with an input") : APP_OK;
  return app_check(
      app, (d->public_missing ? he_table_sketch_public_missing : he_table_sketch)(
               app->ev, &d->tables[d->table_count++], params, d->rows, names, types, count));
}

static app_status cost_of_job(app_context *app, dry_run *d, const he_params *params) {
  APP_TRY(sketch_inputs(app, d, params));
  APP_TRY(job_of_tables(app, &d->job, &d->source, d->work.program, d->tables, d->table_count,
                        &d->pooling));
  app_step_begin(app, "counting");
  APP_TRY(source_check(app, &d->source, he_job_cost(app->ev, &d->cost, d->job)));
  return note_what_new_keys_save(app, d->cost, &d->source, d->work.program, d->tables,
                                 d->table_count, &d->pooling);
}

static app_status cost_of_values(app_context *app, dry_run *d, const he_params *params) {
  if (d->source.circuit_path)
    APP_TRY(calculation_build(app, &d->work, params));
  else
    APP_TRY(calculation_compile(app, &d->work, &d->inputs, false, params));
  APP_TRY(sketch_inputs(app, d, params));
  app_step_begin(app, "counting");
  return source_check(app, &d->source,
                      he_program_cost(app->ev, &d->cost, d->work.program, NULL, 0));
}

static void describe_wires(app_context *app, const dry_run *d) {
  const he_program *program = d->work.program;
  app_note(app, "wrote %s", d->circuit_out);
  for (size_t i = 0; i < d->work.input_count; i++)
    app_note(app, "  input %zu is %s:%s%s", i + 1, he_program_input_name(program, i),
             he_program_input_type(program, i),
             he_program_literal(program, i, d->work.inputs[i])
                 ? ", a literal that --public-literals would build in"
                 : "");
  for (size_t i = 0; i < d->work.output_count; i++)
    app_note(app, "  output %zu is %s:%s", i + 1, he_program_output_name(program, i),
             he_program_output_type(program, i));
}

static app_status emit_circuit(app_context *app, const dry_run *d) {
  void *text = NULL;
  size_t bytes = 0;
  APP_TRY(app_check(app, he_program_export_bristol(app->ev, &text, &bytes, d->work.program)));
  const he_status saved = he_bytes_save(app->ev, d->circuit_out, text, bytes);
  he_bytes_free(text, bytes);
  APP_TRY(app_check_file(app, saved, d->circuit_out));
  describe_wires(app, d);
  return APP_OK;
}

/* With --packed or --compact, a file stands for what it would be if it were encrypted so. */
static app_status load_file(app_context *app, he_table **table, const char *path,
                            he_layout wanted) {
  APP_TRY(app_load_table(app, table, path, NULL, NULL));
  if (wanted == HE_LAYOUT_AUTOMATIC || wanted == he_table_layout(*table))
    return APP_OK;
  he_table *sketch = NULL;
  APP_TRY(app_check_about(
      app, he_table_sketch_like(app->ev, &sketch, he_table_params(*table), *table), path));
  he_table_free(*table);
  *table = sketch;
  return APP_OK;
}

static app_status load_files(app_context *app, dry_run *d) {
  if (d->files.count > 0 && d->rows && d->inputs.count == 0)
    return APP_FAIL(app, APP_MISTAKE, "--rows takes NAME:T; a file has its own rows");
  d->tables = app_keep(app, app_zeroed(d->files.count + 1, sizeof(he_table *)));
  for (size_t i = 0; i < d->files.count; i++)
    APP_TRY(
        load_file(app, &d->tables[d->table_count++], d->files.items[i], layout_wanted(d->layout)));
  return APP_OK;
}

static app_status explain(app_context *app, dry_run *d, int argc, char **argv) {
  explanation e = {.source = &d->source};
  APP_TRY(read_options(app, d, argc, argv));
  APP_TRY(source_require(app, &d->source));
  APP_TRY(sort_operands(app, d));
  const bool as_run = describes_run(d);
  APP_TRY(calculation_parse(app, &d->work, &d->source,
                            as_run || d->public_literals ? 0 : HE_ENCRYPT_LITERALS));
  APP_TRY(load_files(app, d));
  APP_TRY(choose_params(app, &e.params, d));
  APP_TRY(parameters_set_threshold(app, e.params, d->threshold));
  APP_TRY(as_run ? cost_of_job(app, d, e.params) : cost_of_values(app, d, e.params));
  app_warn_if_insecure(app, e.params);
  warn_of_unused_inputs(app, d->work.program, &d->inputs, d->pooling.by);
  if (d->circuit_out)
    APP_TRY(emit_circuit(app, d));
  app_step_end(app);

  e.cost = d->cost;
  for (size_t i = 0; i < d->table_count; i++)
    e.input_bytes += he_table_bytes(d->tables[i]);
  explanation_print(app, &e);
  return APP_OK;
}

app_status explain_command(app_context *app, int argc, char **argv) {
  dry_run d = {.inputs.infers_types = true};
  const app_status status = explain(app, &d, argc, argv);
  he_cost_free(d.cost);
  he_job_free(d.job);
  for (size_t i = 0; i < d.table_count; i++)
    he_table_free(d.tables[i]);
  calculation_clear(&d.work);
  he_params_free(d.own_params);
  assignments_clear(&d.inputs);
  return status;
}
