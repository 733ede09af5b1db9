#include "job/inputs.h"

#include <stdio.h>
#include <string.h>

static bool bind_single(const he_pool *pool, he_job_input *input) {
  for (size_t t = 0; t < pool->single_count; t++) {
    const he_schema *schema = &pool->singles[t]->schema;
    const he_column *column = he_schema_find(schema, input->name);
    if (column) {
      he_type_copy(&input->type, &column->type);
      input->cells = &pool->single_chunks[t].columns[column - schema->columns];
      input->has_missing = he_cell_is_missing(input->cells, 0);
      return true;
    }
  }
  return false;
}

static he_stored_column find_column(const he_table *table, const char *name) {
  const he_column *column = he_schema_find(&table->schema, name);
  return (he_stored_column){column,
                            column ? &table->summaries[column - table->schema.columns] : NULL};
}

static bool bind_column(const he_pool *pool, he_job_input *input) {
  if (pool->stacked_count == 0)
    return false;
  for (; !find_column(he_pool_beside(pool, 0, input->beside), input->name).column; input->beside++)
    if (input->beside == pool->joined_count)
      return false;
  for (size_t t = 0; t < pool->stacked_count; t++) {
    const he_stored_column stored =
        find_column(he_pool_beside(pool, t, input->beside), input->name);
    if (!stored.column)
      return false;
    (t == 0 ? he_type_copy : he_type_widen)(&input->type, &stored.column->type);
    input->has_missing |= stored.summary->missing > 0;
  }
  return true;
}

/* NULL if the pool has no such label. */
static const char *find_heading(const he_pool *pool, const char *name) {
  const he_schema *schema = pool->stacked_count ? &pool->stacked[0]->schema : NULL;
  const int index = schema ? he_schema_find_label(schema, name) : -1;
  return index < 0 ? NULL : schema->label_headings[index];
}

/* A missing label is written NA, or is empty where NA is a text like any other. */
static he_status find_missing_label(const he_pool *pool, he_job_input *input, he_error *error) {
  he_chunk chunk = {0};
  he_status status = HE_OK;
  for (size_t t = 0; t < pool->stacked_count; t++) {
    const he_table *table = pool->stacked[t];
    const size_t index = (size_t)he_schema_find_label(&table->schema, input->name);
    for (size_t c = 0; status == HE_OK && c < table->chunk_count; c++) {
      status = he_table_read_outline(&chunk, table, c, error);
      for (uint32_t row = 0; status == HE_OK && row < chunk.rows; row++) {
        const char *label = he_chunk_label(&chunk, row, index);
        if (!*label || (!input->missing_label && strcmp(label, "NA") == 0))
          input->missing_label = *label ? "NA" : "";
      }
    }
  }
  he_chunk_clear(&chunk);
  input->has_missing = input->missing_label != NULL;
  return status;
}

typedef struct {
  char text[256];
  size_t used;
} name_list;

static void list_name(name_list *list, const char *name) {
  if (list->used < sizeof list->text)
    list->used += (size_t)snprintf(list->text + list->used, sizeof list->text - list->used, "%s%s",
                                   list->used ? ", " : "", name);
}

static void list_columns(name_list *list, const he_table *table) {
  for (size_t i = 0; i < table->schema.column_count; i++)
    list_name(list, table->schema.columns[i].name);
}

static he_status unknown_name(const he_pool *pool, const char *name, he_error *error) {
  name_list known = {"", 0};
  for (size_t t = 0; t < pool->single_count; t++)
    list_columns(&known, pool->singles[t]);
  for (size_t i = 0; pool->stacked_count > 0 && he_pool_beside(pool, 0, i); i++)
    list_columns(&known, he_pool_beside(pool, 0, i));
  for (size_t i = 0; pool->stacked_count > 0 && i < pool->stacked[0]->schema.label_count; i++)
    list_name(&known, pool->stacked[0]->schema.label_headings[i]);
  return HE_FAIL(error, HE_ERR_PROGRAM, "unknown name '%.100s'; the inputs hold %s%s", name,
                 known.text, known.used < sizeof known.text ? "" : "...");
}

static he_status bind_input(he_job_inputs *out, const char *name, he_error *error) {
  const size_t index = out->input_count++;
  he_job_input *input = &out->inputs[index];
  input->name = name;
  he_type_init(&input->type);
  if (!bind_single(&out->pool, input) && !bind_column(&out->pool, input)) {
    if (!find_heading(&out->pool, name))
      return unknown_name(&out->pool, name, error);
    input->is_label = true;
    HE_TRY(find_missing_label(&out->pool, input, error));
  }
  if (he_type_bits(&input->type) > HE_MAX_BITS)
    return HE_FAIL(error, HE_ERR_LIMIT, "pooled, '%.100s' is wider than the limit of %d bits",
                   input->name, HE_MAX_BITS);
  out->bindings[index] =
      (he_binding){&input->type, !input->cells, input->is_label, input->has_missing};
  out->uses_columns = out->uses_columns || !input->cells;
  return HE_OK;
}

static he_status bind_source(he_job_inputs *out, const he_source *source, he_error *error) {
  for (size_t i = 0; i < he_source_inputs(source); i++) {
    const he_expr_input wanted = he_source_input(source, i);
    if (wanted.literal)
      return HE_FAIL(error, HE_ERR_ARGUMENT,
                     "a job's literals are public: parse it without HE_ENCRYPT_LITERALS");
    const he_status status = bind_input(out, wanted.name, error);
    if (status != HE_OK) {
      he_source_blame_input(source, i, error);
      return status;
    }
  }
  return HE_OK;
}

static he_status group_by_column(he_job_inputs *out, const char *name, he_error *error) {
  size_t index = 0;
  while (index < out->input_count && strcmp(out->inputs[index].name, name) != 0)
    index++;
  if (index == out->input_count)
    HE_TRY(bind_input(out, name, error));
  he_job_input *input = &out->inputs[index];
  const he_column *column = he_job_inputs_column(out, 0, index).column;
  if (!column || (input->type.kind != HE_BOOL && input->type.kind != HE_CATEGORY))
    return HE_FAIL(error, HE_ERR_PROGRAM,
                   "'%.100s' cannot group rows: encrypt it as a bool, as a list such as {F,M}, or "
                   "with --group",
                   name);
  input->name = column->name; /* which outlives the job */
  for (size_t i = 0; i < out->by_count; i++)
    if (out->by[i] == index)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "rows are grouped by '%.100s' twice", name);
  out->by[out->by_count++] = index;
  return HE_OK;
}

static he_status group_by(he_job_inputs *out, const char *name, he_error *error) {
  const char *heading = find_heading(&out->pool, name);
  if (!heading)
    return group_by_column(out, name, error);
  for (size_t i = 0; i < out->group_label_count; i++)
    if (out->group_labels[i] == heading)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "rows are grouped by '%.100s' twice", name);
  out->group_labels[out->group_label_count++] = heading;
  return HE_OK;
}

static he_status choose_groups(he_job_inputs *out, he_job_choices choices, he_error *error) {
  const bool is_overall = choices.flags & HE_OVERALL;
  if (choices.by_count > HE_MAX_LABELS)
    return HE_FAIL(error, HE_ERR_LIMIT, "rows are grouped by at most %d names", HE_MAX_LABELS);
  if (choices.by_count > 0 && is_overall)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "--overall makes no groups, so it cannot go with --by");
  for (size_t i = 0; i < choices.by_count; i++)
    HE_TRY(group_by(out, choices.by[i], error));
  if (choices.by_count == 0 && !is_overall && out->uses_columns)
    for (size_t i = 0; i < out->pool.stacked[0]->schema.label_count; i++)
      out->group_labels[out->group_label_count++] = out->pool.stacked[0]->schema.label_headings[i];
  return HE_OK;
}

he_status he_job_inputs_init(he_job_inputs *out, const he_source *source,
                             const he_table *const *tables, size_t count, he_job_choices choices,
                             he_error *error) {
  const size_t most = he_source_inputs(source) + HE_MAX_LABELS;
  *out = (he_job_inputs){.inputs = he_alloc(most, sizeof(he_job_input)),
                         .bindings = he_alloc(most, sizeof(he_binding))};
  if (!out->inputs || !out->bindings)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_pool_init(&out->pool, tables, count, choices.flags & HE_JOIN, error));
  HE_TRY(bind_source(out, source, error));
  return choose_groups(out, choices, error);
}

void he_job_inputs_clear(he_job_inputs *inputs) {
  for (size_t i = 0; i < inputs->input_count; i++)
    he_type_clear(&inputs->inputs[i].type);
  he_pool_clear(&inputs->pool);
  he_free(inputs->inputs);
  he_free(inputs->bindings);
  *inputs = (he_job_inputs){0};
}

he_stored_column he_job_inputs_column(const he_job_inputs *inputs, size_t table, size_t input) {
  const he_job_input *found = &inputs->inputs[input];
  if (found->cells || found->is_label)
    return (he_stored_column){0};
  return find_column(he_pool_beside(&inputs->pool, table, found->beside), found->name);
}

uint32_t he_stored_bit_of(const he_type *stored, const he_type *pooled, size_t bit) {
  const size_t bits = he_type_bits(stored);
  if (bit == he_type_bits(pooled))
    return stored->nullable ? (uint32_t)bits : HE_ABSENT;
  return bit < bits || he_type_is_signed(stored) ? (uint32_t)HE_MIN(bit, bits - 1) : HE_ABSENT;
}

void he_job_inputs_load_singles(const he_job_inputs *inputs, he_bound_circuit *bound,
                                he_word *words) {
  for (size_t i = 0; i < inputs->input_count; i++)
    if (inputs->inputs[i].cells)
      he_bound_circuit_load(bound, &words[i], &inputs->inputs[i].type,
                            &inputs->inputs[i].cells->bits, 0);
}
