#include "table/writer.h"

#include "base/endian.h"

he_status he_writer_open(he_writer *out, const char *path, he_error *error) {
  *out = (he_writer){0};
  return he_output_open(&out->output, path, HE_REPLACE, error);
}

he_status he_writer_begin(he_writer *writer, const he_schema *schema, he_error *error) {
  const he_header header = he_header_of(HE_CIPHERTEXTS, &schema->fingerprint, &schema->params);
  HE_TRY(he_header_write(&writer->output, &writer->chain, &header, error));
  he_buffer payload = {0};
  he_schema_write(&payload, schema);
  he_status status = he_buffer_status(&payload, error);
  if (status == HE_OK)
    status = he_section_write(&writer->output, &writer->chain, HE_SECTION_COLUMNS, payload.bytes,
                              payload.size, error);
  he_buffer_clear(&payload);
  return status;
}

he_status he_writer_add_chunk(he_writer *writer, const he_buffer *payload, he_error *error) {
  HE_TRY(he_buffer_status(payload, error));
  writer->rows += he_load_u32(payload->bytes);
  if (writer->rows > HE_MAX_ROWS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a table has at most %d rows", HE_MAX_ROWS);
  return he_section_write(&writer->output, &writer->chain, HE_SECTION_ROWS, payload->bytes,
                          payload->size, error);
}

he_status he_writer_finish(he_writer *writer, he_table **out, he_error *error) {
  uint8_t rows[sizeof writer->rows];
  he_store_u64(rows, writer->rows);
  HE_TRY(
      he_section_write(&writer->output, &writer->chain, HE_SECTION_END, rows, sizeof rows, error));
  if (!writer->output.path)
    return out ? he_table_adopt(out, &writer->output.memory, error) : HE_OK;
  /* Nothing may fail once the old file is replaced. */
  he_table *table = NULL;
  if (out)
    HE_TRY(he_table_open_output(&table, &writer->output, error));
  const he_status status = he_output_commit(&writer->output, error);
  if (status == HE_OK && out)
    *out = table;
  else
    he_table_free(table);
  return status;
}

void he_writer_close(he_writer *writer) {
  he_output_close(&writer->output);
}
