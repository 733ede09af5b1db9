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

static void clear_circuits(he_bound_program *program) {
  for (size_t pass = 0; program->cuts && pass <= program->whole.earlier_count; pass++)
    he_cut_clear(&program->cuts[pass]);
  he_free(program->cuts);
  program->cuts = NULL;
  he_counted_sums_clear(&program->counted);
  program->counted = (he_counted_sums){0};
  he_lowered_clear(&program->whole);
}

he_status he_bound_program_lower(he_bound_program *program, he_error *error) {
  clear_circuits(program);
  HE_TRY(he_source_lower(&program->whole, program->source, &program->setting, error));
  program->rows = program->whole;
  program->pass = program->whole.earlier_count;
  program->folds = program->rows.results[0].fold != HE_FOLD_NONE;
  return he_counted_sums_init(&program->counted, &program->inputs, &program->rows, program->params,
                              error);
}

static bool has_packed_rows(const he_job_inputs *inputs) {
  for (size_t t = 0; inputs->uses_columns && t < inputs->pool.stacked_count; t++)
    if (inputs->pool.stacked[t]->packed_rows > 0)
      return true;
  return false;
}

he_status he_bound_program_init(he_bound_program *out, const he_source *source,
                                const he_table *const *tables, size_t count, unsigned decimals,
                                he_job_choices choices, he_error *error) {
  *out = (he_bound_program){.source = source,
                            .fingerprint = &tables[0]->schema.fingerprint,
                            .params = &tables[0]->schema.params,
                            .output_places = he_alloc(he_source_outputs(source), sizeof(int))};
  if (!out->output_places)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < he_source_outputs(source); i++)
    out->output_places[i] = -1;
  HE_TRY(he_job_inputs_init(&out->inputs, source, tables, count, choices, error));
  const he_job_inputs *inputs = &out->inputs;
  out->setting = (he_setting){.bindings = inputs->bindings,
                              .binding_count = inputs->input_count,
                              .by = inputs->by,
                              .by_count = inputs->by_count,
                              .rows = inputs->pool.rows,
                              .decimals = decimals,
                              .shows_missing = true,
                              .params = out->params,
                              .keeps_graph = has_packed_rows(inputs)};
  HE_TRY(he_bound_program_lower(out, error));
  return choose_labels(out, choices, error);
}

void he_bound_program_clear(he_bound_program *program) {
  clear_circuits(program);
  he_job_inputs_clear(&program->inputs);
  he_free(program->output_places);
}

size_t he_bound_program_carried_bits(const he_bound_program *program) {
  size_t bits = 0;
  for (size_t p = 0; p < program->whole.port_count; p++)
    if (program->whole.ports[p].source == HE_PORT_CARRIED)
      bits += program->whole.ports[p].bits;
  return bits;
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
  uint64_t circuits = he_circuit_bytes(program->whole.circuit);
  for (size_t pass = 0; pass < program->whole.earlier_count; pass++)
    circuits += he_circuit_bytes(program->whole.earlier[pass].circuit);
  /* One pass's carried values are read while the next one's are made. */
  const uint64_t carried = 2 * program->carried.count * he_bound_program_carried_bits(program) *
                           program->params->bit_bytes;
  return he_source_bytes(program->source) + (double)(circuits + singles + chunk + carried);
}
