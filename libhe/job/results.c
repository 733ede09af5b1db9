#include "job/results.h"

#include "expr/levels.h"
#include "job/summary.h"

static he_status begin_table(he_results *results, const he_lowered *lowered, he_error *error) {
  const he_bound_program *program = results->program;
  const he_job_inputs *inputs = &program->inputs;
  const bool single =
      !inputs->uses_columns || (program->folds && program->label_count + inputs->by_count == 0);
  he_schema *schema = &results->schema;
  HE_TRY(he_schema_init(schema, program->fingerprint, program->params, single, NULL, NULL, error));
  for (size_t i = 0; i < program->label_count; i++)
    HE_TRY(he_schema_add_label(schema, program->label_headings[i], error));
  for (size_t i = 0; i < inputs->by_count; i++)
    HE_TRY(he_schema_add_label(schema, inputs->inputs[inputs->by[i]].name, error));
  for (size_t i = 0; i < he_source_outputs(program->source); i++) {
    const he_type *type = &lowered->results[i].type;
    if (he_type_bits(type) > HE_MAX_BITS)
      return HE_FAIL(error, HE_ERR_LIMIT, "a result is wider than the limit of %d bits",
                     HE_MAX_BITS);
    HE_TRY(he_schema_add(schema, he_source_output_name(program->source, i), type, NULL, error));
    if (program->output_places[i] >= 0)
      schema->columns[i].type.places = (unsigned)program->output_places[i];
  }
  return results->writer ? he_writer_begin(results->writer, schema, error)
                         : he_schema_empty_table_bytes(&results->bytes, schema, error);
}

he_status he_results_init(he_results *out, const he_bound_program *program, he_writer *writer,
                          he_error *error) {
  *out = (he_results){.program = program, .writer = writer, .groups.program = program};
  return program->folds ? HE_OK : begin_table(out, &program->rows, error);
}

void he_results_clear(he_results *results) {
  he_groups_clear(&results->groups);
  he_chunk_clear(&results->chunk);
  he_schema_clear(&results->schema);
  *results = (he_results){0};
}

/* Checks the chunk, which may have come from a file, and writes it. */
static he_status write_chunk(he_results *results, he_error *error) {
  HE_TRY(he_buffer_status(&results->chunk.payload, error));
  HE_TRY(he_chunk_parse(&results->chunk, &results->schema, !results->writer, error));
  if (results->writer)
    return he_writer_add_chunk(results->writer, &results->chunk.payload, error);
  results->bytes += he_chunk_full_bytes(&results->chunk, &results->schema);
  return HE_OK;
}

he_status he_results_add(he_results *results, const he_piece_result *piece, he_machine *machine) {
  if (results->program->folds)
    return he_groups_add(&results->groups, piece, machine);
  he_buffer_reset(&results->chunk.payload);
  he_buffer_put(&results->chunk.payload, piece->chunk.bytes, piece->chunk.size);
  return write_chunk(results, &machine->work->error);
}

static he_status write_rows(he_results *results, const he_summary *summary, const char *key,
                            he_error *error) {
  const he_bound_program *program = results->program;
  for (size_t level = 0; level < he_level_count(&program->setting); level++) {
    he_summary_store_row(&results->chunk.payload, summary, program, key, level, &results->schema);
    HE_TRY(write_chunk(results, error));
  }
  return HE_OK;
}

static void carry(he_buffer *out, const he_summary *summary, const he_bound_program *program,
                  const char *key) {
  const he_bits bits = he_outputs_slice(&summary->outputs, program->params, 0,
                                        he_bound_program_carried_bits(program));
  he_buffer_put(out, key, he_group_key_bytes(key, program->label_count));
  he_bits_write(out, &bits, program->params);
}

static he_status finish_groups(he_results *results, he_buffer *carried, he_summary *summary,
                               he_machine *machine) {
  const he_bound_program *program = results->program;
  const bool is_last = he_bound_program_is_last_pass(program);
  he_groups *groups = &results->groups;
  he_work *work = machine->work;
  if (is_last) {
    HE_TRY(he_summary_types(&summary->lowered, groups, &work->error));
    HE_TRY(begin_table(results, &summary->lowered, &work->error));
  }
  const double width = work->progress_width / (double)HE_MAX(groups->count, 1);
  for (size_t g = 0; g < groups->count; g++) {
    he_group *group = &groups->items[g];
    work->progress_width = 0;
    HE_TRY(he_groups_finish(groups, group, machine));
    work->progress_width = width;
    HE_TRY(he_summary_compute(summary, program, group, is_last ? &results->schema : NULL, machine));
    if (is_last)
      HE_TRY(write_rows(results, summary, group->key, &work->error));
    else
      carry(carried, summary, program, group->key);
    work->progress_from += work->progress_width;
  }
  return HE_OK;
}

he_status he_results_finish(he_results *results, he_buffer *carried, he_machine *machine) {
  if (!results->program->folds)
    return HE_OK;
  HE_TRY(he_groups_close(&results->groups, &machine->work->error));
  he_summary summary = {0};
  const he_status status = finish_groups(results, carried, &summary, machine);
  he_summary_clear(&summary);
  return status;
}
