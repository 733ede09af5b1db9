#include "table/likeness.h"

#include "base/memory.h"
#include "table/writer.h"

typedef struct {
  he_schema schema;
  he_packing packing;
  he_writer writer;
  he_chunk source;
  uint32_t chunk_rows, rows;
  uint8_t *missing; /* [column][row] */
  he_buffer labels, payload;
} copier;

static he_status copy_schema(he_schema *out, const he_schema *like, const he_params *params,
                             he_error *error) {
  HE_TRY(he_schema_init(out, &like->fingerprint, params, like->single, NULL, like->note, error));
  for (size_t i = 0; i < like->label_count; i++)
    HE_TRY(he_schema_add_label(out, like->label_headings[i], error));
  for (size_t i = 0; i < like->column_count; i++) {
    const he_column *column = &like->columns[i];
    HE_TRY(he_schema_add(out, column->name, &column->type, column->scale, error));
  }
  return he_schema_seal(out, error);
}

static he_status write_chunk(copier *c, he_error *error) {
  HE_TRY(he_buffer_status(&c->labels, error));
  he_buffer_reset(&c->payload);
  he_chunk_begin(&c->payload, c->rows, he_fresh_block_rows(&c->schema, c->packing));
  he_buffer_put(&c->payload, c->labels.bytes, c->labels.size);
  for (size_t i = 0; i < c->schema.column_count; i++) {
    he_chunk_put_missing(&c->payload, c->missing + i * c->chunk_rows, c->rows);
    (void)he_bits_begin(&c->payload, &c->schema.params, c->packing, 1, true);
  }
  c->rows = 0;
  he_buffer_reset(&c->labels);
  return he_writer_add_chunk(&c->writer, &c->payload, error);
}

static he_status copy_row(copier *c, uint32_t row, he_error *error) {
  for (size_t i = 0; i < c->schema.label_count; i++)
    he_buffer_put_text(&c->labels, he_chunk_label(&c->source, row, i));
  for (size_t i = 0; i < c->schema.column_count; i++)
    c->missing[i * c->chunk_rows + c->rows] = he_cell_is_missing(&c->source.columns[i], row);
  return ++c->rows == c->chunk_rows ? write_chunk(c, error) : HE_OK;
}

static he_status copy_table(copier *c, const he_table *like, const he_params *params,
                            he_error *error) {
  HE_TRY(copy_schema(&c->schema, &like->schema, params, error));
  c->chunk_rows = he_chunk_fresh_rows(&c->schema, c->packing);
  c->missing = he_alloc(c->schema.column_count, c->chunk_rows);
  if (!c->missing)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_writer_open(&c->writer, NULL, error));
  HE_TRY(he_writer_begin(&c->writer, &c->schema, error));
  for (size_t index = 0; index < like->chunk_count; index++) {
    HE_TRY(he_table_read_outline(&c->source, like, index, error));
    for (uint32_t row = 0; row < c->source.rows; row++)
      HE_TRY(copy_row(c, row, error));
  }
  if (c->rows > 0)
    HE_TRY(write_chunk(c, error));
  return he_writer_finish(&c->writer, NULL, error);
}

he_status he_table_likeness(he_table **out, const he_table *like, const he_params *params,
                            he_packing packing, he_error *error) {
  copier c = {.packing = packing};
  he_status status = copy_table(&c, like, params, error);
  if (status == HE_OK)
    status = he_table_adopt_bounds(out, &c.writer.output.memory, like->origin, error);
  /* Two tables of one shape must not pass for the same table. */
  if (status == HE_OK)
    (*out)->digest = like->digest;
  he_schema_clear(&c.schema);
  he_writer_close(&c.writer);
  he_chunk_clear(&c.source);
  he_free(c.missing);
  he_buffer_clear(&c.labels);
  he_buffer_clear(&c.payload);
  return status;
}
