#include "table/collector.h"

#include "base/memory.h"

static he_status begin_table(he_collector *collector, const he_lowered *lowered, he_error *error) {
  const he_task *task = collector->task;
  const bool single = !task->inputs.uses_columns || (task->folds && !task->label_heading);
  he_schema *schema = &collector->schema;
  HE_TRY(he_schema_init(schema, task->fingerprint, task->params, single, task->label_heading, NULL, error));
  for (size_t i = 0; i < lowered->result_count; i++) {
    const he_result *result = &lowered->results[i];
    if (he_type_bits(&result->type) > HE_MAX_BITS)
      return HE_FAIL(error, HE_ERR_LIMIT, "a result is wider than the limit of %d bits",
                     HE_MAX_BITS);
    HE_TRY(he_schema_add(schema, he_recipe_output_name(task->recipe, i), &result->type, NULL,
                         collector->places[i] < 0 ? result->places : (unsigned)collector->places[i],
                         error));
  }
  return collector->writer ? he_writer_begin(collector->writer, schema, error)
                           : he_schema_empty_table_bytes(&collector->bytes, schema, error);
}

he_status he_collector_init(he_collector *out, const he_task *task, const int *places,
                            he_writer *writer, he_error *error) {
  *out = (he_collector){.task = task, .places = places, .writer = writer, .totals.task = task};
  return task->folds ? HE_OK : begin_table(out, &task->rows, error);
}

void he_collector_clear(he_collector *collector) {
  he_totals_clear(&collector->totals);
  he_chunk_clear(&collector->chunk);
  he_schema_clear(&collector->schema);
  *collector = (he_collector){0};
}

/* Checks the collector's chunk, which may have come from a file, and writes it. */
static he_status emit_chunk(he_collector *collector, he_error *error) {
  HE_TRY(he_buffer_status(&collector->chunk.payload, error));
  HE_TRY(he_chunk_parse(&collector->chunk, &collector->schema, !collector->writer, error));
  if (collector->writer)
    return he_writer_add_chunk(collector->writer, &collector->chunk.payload, error);
  collector->bytes += he_hollow_chunk_bytes(&collector->chunk, &collector->schema);
  return HE_OK;
}

he_status he_collector_add(he_collector *collector, const he_buffer *partial, he_machine *machine) {
  if (collector->task->folds)
    return he_totals_add(&collector->totals, partial, machine);
  collector->chunk.payload.size = 0;
  he_buffer_put(&collector->chunk.payload, partial->bytes, partial->size);
  return emit_chunk(collector, &machine->work->error);
}

he_status he_collector_repeat(he_collector *collector, const he_buffer *partials, size_t count,
                              uint64_t laps, he_machine *machine) {
  if (collector->task->folds)
    return he_totals_repeat(&collector->totals, partials, count, laps, machine);
  const uint64_t before = collector->bytes;
  for (size_t i = 0; i < count; i++)
    HE_TRY(he_collector_add(collector, &partials[i], machine));
  collector->bytes += (laps - 1) * (collector->bytes - before);
  return HE_OK;
}

static void widen_results(he_lowered *widest, const he_lowered *lowered) {
  for (size_t i = 0; i < widest->result_count; i++) {
    he_result *result = &widest->results[i];
    if (lowered->results[i].missing)
      continue;
    (result->missing ? he_type_copy : he_type_widen)(&result->type, &lowered->results[i].type);
    result->places = lowered->results[i].places;
    result->missing = false;
  }
}

/* An output's range depends on its group's rows, and a column must hold them all. */
static he_status begin_totals(he_collector *collector, he_error *error) {
  he_lowered widest = {0};
  he_status status = he_totals_lower(&widest, &collector->totals, 0, error);
  for (size_t group = 1; status == HE_OK && group < collector->totals.group_count; group++) {
    he_lowered lowered = {0};
    status = he_totals_lower(&lowered, &collector->totals, group, error);
    if (status == HE_OK)
      widen_results(&widest, &lowered);
    he_lowered_clear(&lowered);
  }
  if (status == HE_OK)
    status = begin_table(collector, &widest, error);
  he_lowered_clear(&widest);
  return status;
}

static bool is_missing(const he_collector *collector, const he_result *result) {
  return result->missing || he_job_inputs_lack_single(&collector->task->inputs, result);
}

static void build_group(const he_collector *collector, he_sheet *sheet, size_t group,
                        const he_lowered *lowered) {
  const he_job_inputs *inputs = &collector->task->inputs;
  const size_t word_count = inputs->input_count + lowered->result_count;
  he_word *singles = he_words_new(word_count);
  if (!singles) {
    he_circuit_fail(sheet->builder.circuit, HE_ERR_MEMORY);
    return;
  }
  he_word *results = singles + inputs->input_count;
  he_totals_pass(&collector->totals, group, sheet);
  he_job_inputs_load_singles(inputs, sheet, singles);
  for (size_t i = 0; i < inputs->input_count; i++)
    if (inputs->inputs[i].cells)
      he_sheet_pass(sheet, &singles[i], he_type_bits(&inputs->inputs[i].type));
  he_sheet_apply(sheet, results, lowered);
  for (size_t i = 0; i < lowered->result_count; i++) {
    const bool missing = is_missing(collector, &lowered->results[i]);
    for (size_t bit = 0; bit < collector->schema.columns[i].bits; bit++)
      he_circuit_output(sheet->builder.circuit, missing ? HE_ZERO : he_word_bit(&results[i], bit));
  }
  he_words_free(singles, word_count);
}

static void store_group(he_collector *collector, size_t group, const he_lowered *lowered,
                        const he_outputs *outputs) {
  he_buffer *payload = &collector->chunk.payload;
  payload->size = 0;
  he_chunk_begin(payload, 1, 1);
  if (collector->schema.label_heading)
    he_buffer_put_text(payload, he_totals_label(&collector->totals, group));
  for (size_t i = 0, first = 0; i < lowered->result_count; i++) {
    const uint8_t missing = is_missing(collector, &lowered->results[i]);
    const size_t bits = collector->schema.columns[i].bits;
    he_chunk_put_missing(payload, &missing, 1);
    he_outputs_write(payload, outputs, &collector->schema.params, first, bits);
    first += bits;
  }
}

static he_status finish_group(he_collector *collector, size_t group, he_machine *machine) {
  he_error *error = &machine->work->error;
  he_lowered lowered = {0};
  he_outputs outputs = {0};
  he_sheet sheet;
  he_status status = he_sheet_init(&sheet, machine->params, error);
  if (status == HE_OK)
    status = he_totals_lower(&lowered, &collector->totals, group, error);
  if (status == HE_OK) {
    if (machine->cost)
      he_cost_note_widths(machine->cost, &lowered);
    build_group(collector, &sheet, group, &lowered);
    status = he_sheet_run(&sheet, machine, &outputs);
  }
  if (status == HE_OK) {
    store_group(collector, group, &lowered, &outputs);
    status = emit_chunk(collector, error);
  }
  he_outputs_clear(&outputs);
  he_lowered_clear(&lowered);
  he_sheet_clear(&sheet);
  return status;
}

he_status he_collector_finish(he_collector *collector, he_machine *machine) {
  if (!collector->task->folds)
    return HE_OK;
  HE_TRY(he_totals_close(&collector->totals, &machine->work->error));
  HE_TRY(begin_totals(collector, &machine->work->error));
  he_work *work = machine->work;
  work->progress_width /= (double)HE_MAX(collector->totals.group_count, 1);
  for (size_t group = 0; group < collector->totals.group_count; group++) {
    HE_TRY(finish_group(collector, group, machine));
    work->progress_from += work->progress_width;
  }
  return HE_OK;
}
