#include "job/summary.h"

#include "expr/levels.h"

void he_summary_clear(he_summary *summary) {
  he_lowered_clear(&summary->lowered);
  he_outputs_clear(&summary->outputs);
}

/* `group` is NULL for no rows at all, and `params` for no circuit. */
static he_status lower(he_lowered *out, const he_bound_program *program, const he_group *group,
                       const he_params *params, he_error *error) {
  const size_t count = program->rows.result_count;
  he_word *typed = he_words_new(count);
  he_total *totals = he_alloc(count, sizeof *totals);
  for (size_t r = 0; typed && totals && r < count; r++) {
    totals[r] = (he_total){&typed[r].type, group ? group->trees[r].rows : 0};
    he_fold_total_type(&typed[r].type, &program->rows.results[r], totals[r].rows);
  }
  const he_status status =
      typed && totals ? he_lower_totals(out, &program->whole, program->pass, totals, params, error)
                      : HE_FAIL_MEMORY(error);
  he_words_free(typed, count);
  he_free(totals);
  return status;
}

static bool have_equal_rows(const he_bound_program *program, const he_group *a, const he_group *b) {
  for (size_t r = 0; r < program->rows.result_count; r++)
    if (a->trees[r].rows != b->trees[r].rows)
      return false;
  return true;
}

static void widen_results(he_lowered *widest, const he_lowered *lowered, size_t outputs) {
  for (size_t i = 0; i < lowered->result_count; i++) {
    he_result *result = &widest->results[i % outputs];
    if (lowered->results[i].missing)
      continue;
    (result->missing ? he_type_copy : he_type_widen)(&result->type, &lowered->results[i].type);
    result->missing = false;
  }
}

he_status he_summary_types(he_lowered *out, const he_groups *groups, he_error *error) {
  const he_bound_program *program = groups->program;
  const size_t outputs = he_source_outputs(program->source);
  HE_TRY(lower(out, program, groups->count ? groups->items : NULL, NULL, error));
  widen_results(out, out, outputs);
  for (size_t g = 1; g < groups->count; g++) {
    if (have_equal_rows(program, &groups->items[g - 1], &groups->items[g]))
      continue;
    he_lowered lowered;
    HE_TRY(lower(&lowered, program, &groups->items[g], NULL, error));
    widen_results(out, &lowered, outputs);
    he_lowered_clear(&lowered);
  }
  return HE_OK;
}

static void pass_carried(he_bound_circuit *bound, const he_bound_program *program,
                         const char *key) {
  const size_t count = he_bound_program_carried_bits(program);
  const he_bits *bits = he_carried_find(&program->carried, key);
  he_word word;
  he_word_init(&word);
  if (bits) {
    he_type_set_bits(&word.type, count, false);
    he_bound_circuit_load(bound, &word, &word.type, bits, 0);
  }
  for (size_t i = 0; i < count; i++)
    he_bound_circuit_pass_wire(bound, he_word_bit(&word, i));
  he_word_clear(&word);
}

static void build(he_bound_circuit *bound, const he_lowered *lowered,
                  const he_bound_program *program, const he_group *group, const he_schema *schema) {
  const he_job_inputs *inputs = &program->inputs;
  const size_t total_count = program->rows.result_count;
  const size_t word_count = total_count + inputs->input_count + lowered->result_count;
  he_word *totals = he_words_new(word_count);
  if (!totals) {
    he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
    return;
  }
  he_word *singles = totals + total_count, *results = singles + inputs->input_count;
  for (size_t r = 0; r < total_count; r++) {
    he_merge_tree_total(bound, &totals[r], &group->trees[r], &program->rows.results[r]);
    he_bound_circuit_pass_as(bound, &totals[r], &totals[r].type, &totals[r].type);
  }
  he_job_inputs_load_singles(inputs, bound, singles);
  for (size_t i = 0; i < inputs->input_count; i++)
    if (inputs->inputs[i].cells)
      he_bound_circuit_pass_as(bound, &singles[i], &inputs->inputs[i].type,
                               &inputs->inputs[i].type);
  pass_carried(bound, program, group->key);
  he_bound_circuit_apply(bound, results, lowered);
  for (size_t i = 0; i < lowered->result_count; i++) {
    const he_type *type = &lowered->results[i].type;
    he_bound_circuit_output_as(bound, &results[i], type,
                               schema ? &schema->columns[i % schema->column_count].type : type,
                               lowered->results[i].missing ? HE_ZERO : HE_ONE);
  }
  he_words_free(totals, word_count);
}

he_status he_summary_compute(he_summary *summary, const he_bound_program *program,
                             const he_group *group, const he_schema *schema, he_machine *machine) {
  he_error *error = &machine->work->error;
  if (!summary->group || !have_equal_rows(program, summary->group, group)) {
    he_lowered_clear(&summary->lowered);
    HE_TRY(lower(&summary->lowered, program, group, program->params, error));
    summary->group = group;
    if (machine->cost)
      he_cost_note_widths(machine->cost, &summary->lowered);
  }
  he_outputs_clear(&summary->outputs);
  he_bound_circuit bound;
  he_status status = he_bound_circuit_init(&bound, program->params, error);
  if (status == HE_OK) {
    build(&bound, &summary->lowered, program, group, schema);
    status = he_bound_circuit_run(&bound, machine, &summary->outputs);
  }
  he_bound_circuit_clear(&bound);
  return status;
}

void he_summary_store_row(he_buffer *out, const he_summary *summary,
                          const he_bound_program *program, const char *key, size_t level,
                          const he_schema *schema) {
  he_buffer_reset(out);
  he_chunk_begin(out, 1, 1);
  he_buffer_put(out, key, he_group_key_bytes(key, program->label_count));
  for (size_t by = 0; by < program->setting.by_count; by++)
    he_buffer_put_text(out, he_level_text(&program->setting, level, by));
  size_t first = 0;
  for (size_t i = 0; i < schema->column_count; i++)
    first += level * schema->columns[i].bits;
  for (size_t i = 0; i < schema->column_count; first += schema->columns[i++].bits) {
    const uint8_t missing = summary->lowered.results[level * schema->column_count + i].missing;
    const he_bits bits =
        he_outputs_slice(&summary->outputs, program->params, first, schema->columns[i].bits);
    he_chunk_put_missing(out, &missing, 1);
    he_bits_write(out, &bits, program->params);
  }
}
