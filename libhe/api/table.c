/* Making tables of single values, and asking about any table. */
#include <string.h>

#include "api/evaluator.h"
#include "api/int.h"
#include "base/memory.h"
#include "table/layout.h"
#include "table/likeness.h"
#include "table/writer.h"

static he_status describe_values(he_schema *schema, he_buffer *chunk, const char *const *names,
                                 const he_int *const *values, size_t count, he_error *error) {
  double bytes = 0;
  for (size_t i = 0; i < count; i++) {
    HE_TRY(he_int_check(values[i], error));
    if (!names[i])
      return HE_FAIL(error, HE_ERR_ARGUMENT, "a name is NULL");
    if (values[i]->state == HE_INT_PUBLIC)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "'%.100s' is public, and tables hold ciphertexts",
                     names[i]);
    HE_TRY(he_check_same_keys(he_int_keyed(values[0], names[0]), he_int_keyed(values[i], names[i]),
                              error));
    bytes += (double)values[i]->stored.size;
  }
  /* The values, their chunk and the table. */
  HE_TRY(he_memory_check(error, 3 * bytes, "a table of these values"));
  HE_TRY(
      he_schema_init(schema, &values[0]->fingerprint, &values[0]->params, true, NULL, NULL, error));
  he_chunk_begin(chunk, 1, 1);
  for (size_t i = 0; i < count; i++) {
    HE_TRY(he_schema_add(schema, names[i], &values[i]->type, NULL, error));
    he_chunk_put_missing(chunk, NULL, 1);
    he_buffer_put(chunk, values[i]->stored.bytes, values[i]->stored.size);
  }
  return he_schema_seal(schema, error);
}

he_status he_table_of_values(he_evaluator *ev, he_table **out, const char *const *names,
                             const he_int *const *values, size_t count) {
  HE_ENTER(ev, out && names && values);
  he_error *error = &ev->work.error;
  if (count == 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "a table needs at least one value");
  he_schema schema = {0};
  he_buffer chunk = {0};
  he_writer writer;
  he_status status = he_writer_open(&writer, NULL, error);
  if (status == HE_OK)
    status = describe_values(&schema, &chunk, names, values, count, error);
  if (status == HE_OK)
    status = he_writer_begin(&writer, &schema, error);
  if (status == HE_OK)
    status = he_writer_add_chunk(&writer, &chunk, error);
  he_buffer_clear(&chunk);
  if (status == HE_OK)
    status = he_writer_finish(&writer, out, error);
  he_writer_close(&writer);
  he_schema_clear(&schema);
  return status;
}

static he_status choose_packing(he_evaluator *ev, he_packing *out, const he_params *params,
                                const he_schema *schema, uint64_t rows) {
  return he_layout_choose(out, ev->layout, params, HE_SECRET_KEY, he_schema_row_bits(schema), rows,
                          &ev->work.error);
}

static he_status sketch(he_evaluator *ev, he_table **out, const he_params *params, uint64_t rows,
                        const char *const *names, const char *const *types, size_t count,
                        bool public_missing) {
  he_error *error = &ev->work.error;
  for (size_t i = 0; i < count; i++)
    HE_ENTER(ev, names[i] && types[i]);
  if (rows > HE_MAX_ROWS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a table has at most %d rows", HE_MAX_ROWS);
  const he_fingerprint none = he_fingerprint_of((const uint8_t[HE_FINGERPRINT_BYTES]){0}, true);
  he_schema schema;
  he_status status = he_schema_init(&schema, &none, params, rows == 0, NULL, NULL, error);
  for (size_t i = 0; status == HE_OK && i < count; i++)
    status = he_schema_add_typed(&schema, names[i], types[i], NULL, error);
  if (rows > 0 && !public_missing)
    he_schema_hide_missing(&schema);
  if (status == HE_OK)
    status = he_schema_seal(&schema, error);
  he_packing packing = HE_PACKED_WHOLE;
  if (status == HE_OK)
    status = choose_packing(ev, &packing, params, &schema, rows);
  if (status == HE_OK)
    status = he_table_declare(out, &schema, HE_MAX(rows, 1), he_packing_is_sliced(packing), error);
  he_schema_clear(&schema);
  return status;
}

he_status he_table_sketch(he_evaluator *ev, he_table **out, const he_params *params, uint64_t rows,
                          const char *const *names, const char *const *types, size_t count) {
  HE_ENTER(ev, out && params && names && types);
  return sketch(ev, out, params, rows, names, types, count, false);
}

he_status he_table_sketch_public_missing(he_evaluator *ev, he_table **out, const he_params *params,
                                         uint64_t rows, const char *const *names,
                                         const char *const *types, size_t count) {
  HE_ENTER(ev, out && params && names && types);
  return sketch(ev, out, params, rows, names, types, count, true);
}

he_status he_table_sketch_like(he_evaluator *ev, he_table **out, const he_params *params,
                               const he_table *like) {
  HE_ENTER(ev, out && params && like);
  HE_TRY(he_table_check_real(like, &ev->work.error));
  he_packing packing;
  HE_TRY(choose_packing(ev, &packing, params, &like->schema, like->rows));
  return he_table_likeness(out, like, params, packing, &ev->work.error);
}

const he_params *he_table_params(const he_table *table) {
  return table ? &table->schema.params : NULL;
}

const char *he_table_fingerprint(const he_table *table) {
  return table ? table->schema.fingerprint.text : NULL;
}

uint64_t he_table_bytes(const he_table *table) {
  return table ? table->stored_bytes : 0;
}

he_layout he_table_layout(const he_table *table) {
  if (!table)
    return HE_LAYOUT_AUTOMATIC;
  if (!table->has_slices)
    return HE_LAYOUT_COMPACT;
  return table->has_others ? HE_LAYOUT_MIXED : HE_LAYOUT_PACKED;
}

bool he_table_is_single(const he_table *table) {
  return table && table->schema.single;
}

uint64_t he_table_rows(const he_table *table) {
  return table ? table->rows : 0;
}

size_t he_table_columns(const he_table *table) {
  return table ? table->schema.column_count : 0;
}

const char *he_table_column_name(const he_table *table, size_t column) {
  return column < he_table_columns(table) ? table->schema.columns[column].name : NULL;
}

const char *he_table_column_type(const he_table *table, size_t column) {
  return column < he_table_columns(table) ? table->schema.columns[column].type_text : NULL;
}

const char *he_table_column_scale(const he_table *table, size_t column) {
  return column < he_table_columns(table) ? table->schema.columns[column].scale : NULL;
}

unsigned he_table_column_places(const he_table *table, size_t column) {
  return column < he_table_columns(table) ? table->schema.columns[column].type.places : 0;
}

uint64_t he_table_column_missing(const he_table *table, size_t column) {
  return column < he_table_columns(table) ? table->summaries[column].missing : 0;
}

double he_table_column_noise(const he_table *table, size_t column) {
  return column < he_table_columns(table) ? table->summaries[column].noise : 0;
}

size_t he_table_labels(const he_table *table) {
  return table ? table->schema.label_count : 0;
}

const char *he_table_label_name(const he_table *table, size_t label) {
  return label < he_table_labels(table) ? table->schema.label_headings[label] : NULL;
}

const char *he_table_label_heading(const he_table *table) {
  return he_table_label_name(table, 0);
}

const char *he_table_note(const he_table *table) {
  return table ? table->schema.note : NULL;
}

static he_status copy_value(he_int *out, he_chunk *chunk, const he_table *table,
                            const he_column *column, he_error *error) {
  HE_TRY(he_table_read_chunk(chunk, table, 0, error));
  const he_cells *cells = &chunk->columns[column - table->schema.columns];
  if (he_cell_is_missing(cells, 0))
    return HE_FAIL(error, HE_ERR_NA, "'%.100s' is NA: it has no value", column->name);
  he_buffer stored = {0};
  he_bits_write(&stored, &cells->bits, &table->schema.params);
  return he_int_set_encrypted(out, &table->schema.fingerprint, &table->schema.params, &column->type,
                              &stored, error);
}

he_status he_table_value(he_evaluator *ev, he_int *out, const he_table *table, const char *name) {
  HE_ENTER(ev, out && table && name);
  he_error *error = &ev->work.error;
  HE_TRY(he_table_check_real(table, error));
  const he_column *column = he_schema_find(&table->schema, name);
  if (!column || !table->schema.single)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "%.400s has no single value named '%.100s'",
                   table->origin, name);
  he_chunk chunk = {0};
  const he_status status = copy_value(out, &chunk, table, column, error);
  he_chunk_clear(&chunk);
  return status;
}
