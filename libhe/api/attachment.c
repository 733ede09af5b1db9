/* Public bytes that an application stores with a table. */
#include "api/encoder.h"

he_status he_encoder_attach(he_evaluator *ev, he_encoder *encoder, const void *bytes, size_t size) {
  HE_ENTER(ev, encoder && bytes);
  he_error *error = &ev->work.error;
  if (encoder->has_attachment)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "a table has only one attachment");
  const he_schema *schema = &encoder->schema;
  HE_TRY(he_encoder_expect(encoder, schema->label_count, schema->column_count, error));
  encoder->has_attachment = true;
  const he_status status = he_section_write(&encoder->writer.output, &encoder->writer.chain,
                                            HE_SECTION_ATTACHMENT, bytes, size, error);
  if (status != HE_OK)
    encoder->stage = HE_ENCODER_ENDED;
  return status;
}

he_status he_table_attachment(he_evaluator *ev, void **bytes, size_t *size, const he_table *table) {
  HE_ENTER(ev, bytes && size && table);
  he_buffer payload = {0};
  const he_status status = he_table_read_attachment(&payload, table, &ev->work.error);
  if (status == HE_OK) {
    *bytes = payload.bytes;
    *size = payload.size;
  } else {
    he_error_prefix(&ev->work.error, table->origin);
    he_buffer_clear(&payload);
  }
  return status;
}
