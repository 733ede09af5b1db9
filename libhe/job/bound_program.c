#include "job/bound_program.h"

#include "base/memory.h"

static he_status choose_labels(he_bound_program *program, he_job_choices choices, he_error *error) {
  const he_job_inputs *inputs = &program->inputs;
  program->label_headings = inputs->group_labels;
  program->label_count = inputs->group_label_count;
  if (program->folds)
    return HE_OK;
  if (choices.by_count > 0)
    return HE_FAIL(
        error, HE_ERR_PROGRAM,
        "--by groups the rows of a column function, such as mean(x), and the program has none");
  if (inputs->uses_columns) {
    program->label_headings = (const char *const *)inputs->pool.stacked[0]->schema.label_headings;
    program->label_count = inputs->pool.stacked[0]->schema.label_count;
  }
  return he_pool_check_no_stacked_singles(&inputs->pool, error);
}

he_status he_bound_program_init(he_bound_program *out, const he_source *source,
                                const he_table *const *tables, size_t count, unsigned decimals,
                                he_job_choices choices, he_error *error) {
  *out = (he_bound_program){.source = source,
                            .fingerprint = &tables[0]->schema.fingerprint,
                            .params = &tables[0]->schema.params,
                            .decimals = decimals,
                            .output_places = he_alloc(he_source_outputs(source), sizeof(int))};
  if (!out->output_places)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < he_source_outputs(source); i++)
    out->output_places[i] = -1;
  HE_TRY(he_job_inputs_init(&out->inputs, source, tables, count, choices, error));
  HE_TRY(he_source_lower(&out->rows, source, out->inputs.bindings, out->params, error));
  out->folds = out->rows.results[0].fold != HE_FOLD_NONE;
  HE_TRY(choose_labels(out, choices, error));
  return he_counted_sums_init(&out->counted, &out->inputs, &out->rows, out->params, error);
}

void he_bound_program_clear(he_bound_program *program) {
  he_counted_sums_clear(&program->counted);
  he_lowered_clear(&program->rows);
  he_job_inputs_clear(&program->inputs);
  he_free(program->output_places);
}

double he_bound_program_bytes(const he_bound_program *program) {
  const he_pool *pool = &program->inputs.pool;
  uint64_t singles = 0, chunk = 0;
  for (size_t t = 0; t < pool->single_count; t++)
    singles += pool->singles[t]->stored_bytes;
  for (size_t t = 0; t < pool->stacked_count; t++)
    chunk = HE_MAX(chunk, pool->stacked[t]->largest_chunk_bytes);
  for (size_t t = 0; t < pool->joined_count; t++)
    chunk += pool->joined[t]->largest_chunk_bytes;
  return he_source_bytes(program->source) +
         (double)(he_circuit_bytes(program->rows.circuit) + singles + chunk);
}
