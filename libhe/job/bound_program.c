#include "job/bound_program.h"

#include "base/memory.h"

he_status he_bound_program_init(he_bound_program *out, const he_source *source,
                                const he_table *const *tables, size_t count, unsigned decimals,
                                he_error *error) {
  *out = (he_bound_program){.source = source,
                            .fingerprint = &tables[0]->schema.fingerprint,
                            .params = &tables[0]->schema.params,
                            .decimals = decimals,
                            .output_places = he_alloc(he_source_outputs(source), sizeof(int))};
  if (!out->output_places)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < he_source_outputs(source); i++)
    out->output_places[i] = -1;
  HE_TRY(he_job_inputs_init(&out->inputs, source, tables, count, error));
  HE_TRY(he_source_lower(&out->rows, source, out->inputs.bindings, out->params, error));
  out->folds = out->rows.results[0].fold != HE_FOLD_NONE;
  if (out->inputs.uses_columns)
    out->label_heading = out->inputs.stacked[0]->schema.label_headings[0];
  return he_counted_sums_init(&out->counted, &out->inputs, &out->rows, out->params, error);
}

void he_bound_program_clear(he_bound_program *program) {
  he_counted_sums_clear(&program->counted);
  he_lowered_clear(&program->rows);
  he_job_inputs_clear(&program->inputs);
  he_free(program->output_places);
}

double he_bound_program_bytes(const he_bound_program *program) {
  const he_job_inputs *inputs = &program->inputs;
  uint64_t singles = 0, chunk = 0;
  for (size_t t = 0; t < inputs->single_count; t++)
    singles += inputs->singles[t]->stored_bytes;
  for (size_t t = 0; t < inputs->stacked_count; t++)
    chunk = HE_MAX(chunk, inputs->stacked[t]->largest_chunk_bytes);
  return he_source_bytes(program->source) +
         (double)(he_circuit_bytes(program->rows.circuit) + singles + chunk);
}
