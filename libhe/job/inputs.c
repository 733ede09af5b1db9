#include "job/inputs.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "engine/registry.h"

static he_status mismatch(const he_table *a, const he_table *b, he_error *error) {
  char both[512];
  (void)snprintf(both, sizeof both, "%.180s and %.180s cannot be pooled", a->origin, b->origin);
  he_error_prefix(error, both);
  return HE_ERR_FORMAT;
}

static he_status check_columns_are_in(const he_table *a, const he_table *b, he_error *error) {
  for (size_t i = 0; i < a->schema.column_count; i++) {
    const he_column *ours = &a->schema.columns[i], *theirs = he_schema_find(&b->schema, ours->name);
    if (!theirs)
      return HE_FAIL(error, HE_ERR_FORMAT, "only %.200s has the column '%.100s'", a->origin,
                     ours->name);
    if (strcmp(ours->scale, theirs->scale) != 0)
      return HE_FAIL(error, HE_ERR_FORMAT, "'%.100s' has different scales, %.40s and %.40s",
                     ours->name, ours->scale[0] ? ours->scale : "1",
                     theirs->scale[0] ? theirs->scale : "1");
    if (ours->type.places != theirs->type.places)
      return HE_FAIL(error, HE_ERR_FORMAT,
                     "'%.100s' has %u decimal places in one, and %u in the other", ours->name,
                     ours->type.places, theirs->type.places);
    if (!he_type_same_unit(&ours->type, &theirs->type))
      return HE_FAIL(error, HE_ERR_FORMAT, "'%.100s' is %.200s in one, and %.200s in the other",
                     ours->name, ours->type_text, theirs->type_text);
  }
  return HE_OK;
}

static he_status check_stackable(const he_table *a, const he_table *b, he_error *error) {
  const char *a_heading = a->schema.label_headings[0], *b_heading = b->schema.label_headings[0];
  if (!a_heading != !b_heading || (a_heading && strcasecmp(a_heading, b_heading) != 0))
    return HE_FAIL(error, HE_ERR_FORMAT, "one is grouped by %.100s, and the other by %.100s",
                   a_heading ? a_heading : "nothing", b_heading ? b_heading : "nothing");
  HE_TRY(check_columns_are_in(a, b, error));
  return check_columns_are_in(b, a, error);
}

static he_status check_no_name_twice(const he_table *a, const he_table *b, he_error *error) {
  for (size_t i = 0; i < a->schema.column_count; i++)
    if (he_schema_find(&b->schema, a->schema.columns[i].name))
      return HE_FAIL(error, HE_ERR_FORMAT,
                     "the name '%.100s' is given twice, by %.400s and by %.400s",
                     a->schema.columns[i].name, a->origin, b->origin);
  return HE_OK;
}

static he_status check_pair(const he_table *a, const he_table *b, he_error *error) {
  /* A sketch has parameters, but no key. */
  if (!a->is_sketch && !b->is_sketch)
    HE_TRY(he_check_same_keys(he_table_keyed(a), he_table_keyed(b), error));
  else if (!he_params_equal(&a->schema.params, &b->schema.params))
    return HE_FAIL(error, HE_ERR_KEY, "%.400s and %.400s have different parameters", a->origin,
                   b->origin);
  if (a->schema.single || b->schema.single)
    return check_no_name_twice(a, b, error);
  if (!a->is_sketch && a->rows > 0 && he_digest_equal(&a->digest, &b->digest)) {
    he_error_set(error, "they are the same table, whose rows would count twice");
    return mismatch(a, b, error);
  }
  return HE_OK;
}

static he_status sort_tables(he_job_inputs *out, const he_table *const *tables, size_t count,
                             he_error *error) {
  for (size_t i = 0; i < count; i++) {
    const he_table *table = tables[i];
    for (size_t j = 0; j < i; j++)
      HE_TRY(check_pair(tables[j], table, error));
    if (table->schema.label_count > 1)
      return HE_FAIL(error, HE_ERR_LIMIT, "%.400s has several labels, and a job takes one",
                     table->origin);
    if (table->schema.single) {
      out->singles[out->single_count++] = table;
      HE_TRY(he_table_read_chunk(&out->single_chunks[out->single_count - 1], table, 0, error));
    } else {
      if (out->stacked_count > 0 && check_stackable(out->stacked[0], table, error) != HE_OK)
        return mismatch(out->stacked[0], table, error);
      out->stacked[out->stacked_count++] = table;
    }
  }
  return HE_OK;
}

static bool bind_single(const he_job_inputs *inputs, he_job_input *input) {
  for (size_t t = 0; t < inputs->single_count; t++) {
    const he_schema *schema = &inputs->singles[t]->schema;
    const he_column *column = he_schema_find(schema, input->name);
    if (column) {
      he_type_copy(&input->type, &column->type);
      input->cells = &inputs->single_chunks[t].columns[column - schema->columns];
      return true;
    }
  }
  return false;
}

static bool bind_column(const he_job_inputs *inputs, he_job_input *input) {
  for (size_t t = 0; t < inputs->stacked_count; t++) {
    const he_column *column = he_schema_find(&inputs->stacked[t]->schema, input->name);
    if (!column)
      return false;
    (t == 0 ? he_type_copy : he_type_widen)(&input->type, &column->type);
  }
  return inputs->stacked_count > 0;
}

static he_status unknown_name(const he_job_inputs *inputs, const char *name, he_error *error) {
  char known[256] = "";
  size_t used = 0;
  for (size_t t = 0; t < inputs->single_count + (inputs->stacked_count > 0); t++) {
    const he_schema *schema =
        t < inputs->single_count ? &inputs->singles[t]->schema : &inputs->stacked[0]->schema;
    for (size_t i = 0; i < schema->column_count && used < sizeof known; i++)
      used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "",
                               schema->columns[i].name);
  }
  return HE_FAIL(error, HE_ERR_PROGRAM, "unknown name '%.100s'; the inputs hold %s%s", name, known,
                 used < sizeof known ? "" : "...");
}

static he_status bind_input(he_job_inputs *out, const he_source *source, he_error *error) {
  const size_t index = out->input_count++;
  const he_expr_input wanted = he_source_input(source, index);
  he_job_input *input = &out->inputs[index];
  input->name = wanted.name;
  he_type_init(&input->type);
  if (wanted.literal)
    return HE_FAIL(error, HE_ERR_ARGUMENT,
                   "a job's literals are public: parse it without HE_ENCRYPT_LITERALS");
  if (!bind_single(out, input) && !bind_column(out, input)) {
    const he_status status = unknown_name(out, input->name, error);
    he_source_blame_input(source, index, error);
    return status;
  }
  if (he_type_bits(&input->type) > HE_MAX_BITS)
    return HE_FAIL(error, HE_ERR_LIMIT, "pooled, '%.100s' is wider than the limit of %d bits",
                   input->name, HE_MAX_BITS);
  if (input->type.nullable)
    return HE_FAIL(error, HE_ERR_LIMIT,
                   "'%.100s' has secret missing cells, which a job cannot take", input->name);
  he_type_drop_meaning(&input->type); /* programs see the integer */
  out->bindings[index] = (he_binding){&input->type, !input->cells};
  out->uses_columns = out->uses_columns || !input->cells;
  return HE_OK;
}

he_status he_job_inputs_init(he_job_inputs *out, const he_source *source,
                             const he_table *const *tables, size_t count, he_error *error) {
  const size_t input_count = he_source_inputs(source);
  *out = (he_job_inputs){.stacked = he_alloc(count, sizeof(he_table *)),
                         .singles = he_alloc(count, sizeof(he_table *)),
                         .single_chunks = he_alloc(count, sizeof(he_chunk)),
                         .inputs = he_alloc(input_count, sizeof(he_job_input)),
                         .bindings = he_alloc(input_count, sizeof(he_binding))};
  if (!out->stacked || !out->singles || !out->single_chunks || !out->inputs || !out->bindings)
    return HE_FAIL_MEMORY(error);
  HE_TRY(sort_tables(out, tables, count, error));
  while (out->input_count < input_count)
    HE_TRY(bind_input(out, source, error));
  return HE_OK;
}

void he_job_inputs_clear(he_job_inputs *inputs) {
  for (size_t i = 0; i < inputs->input_count; i++)
    he_type_clear(&inputs->inputs[i].type);
  for (size_t i = 0; i < inputs->single_count; i++)
    he_chunk_clear(&inputs->single_chunks[i]);
  he_free((void *)inputs->stacked);
  he_free((void *)inputs->singles);
  he_free(inputs->single_chunks);
  he_free(inputs->inputs);
  he_free(inputs->bindings);
  *inputs = (he_job_inputs){0};
}

he_stored_column he_job_inputs_column(const he_job_inputs *inputs, size_t table, size_t input) {
  if (inputs->inputs[input].cells)
    return (he_stored_column){0};
  const he_table *stored = inputs->stacked[table];
  const he_column *column = he_schema_find(&stored->schema, inputs->inputs[input].name);
  return (he_stored_column){column, stored->summaries[column - stored->schema.columns].packing};
}

void he_job_inputs_load_singles(const he_job_inputs *inputs, he_bound_circuit *bound,
                                he_word *words) {
  for (size_t i = 0; i < inputs->input_count; i++)
    if (inputs->inputs[i].cells)
      he_bound_circuit_load(bound, &words[i], &inputs->inputs[i].type,
                            &inputs->inputs[i].cells->bits, 0);
}

bool he_job_inputs_lack_single(const he_job_inputs *inputs, const he_result *result) {
  for (size_t i = 0; i < result->need_count; i++) {
    const he_cells *cells = inputs->inputs[result->needs[i]].cells;
    if (cells && he_cell_is_missing(cells, 0))
      return true;
  }
  return false;
}
