/* Gathers plain rows until they make a chunk, then encrypts and writes it. */
#include <string.h>

#include "api/key.h"
#include "api/plain.h"
#include "base/memory.h"
#include "table/writer.h"

typedef enum { TAKING_COLUMNS, TAKING_ROWS, ENDED } stage;

struct he_encoder {
  const he_key *key;
  stage stage;
  he_schema schema;
  he_writer writer;
  uint32_t chunk_blocks, chunk_rows, rows;
  uint8_t *plain; /* column by column, each as its engine takes a whole chunk of it */
  size_t plain_bytes;
  uint8_t *missing; /* [column][row] */
  he_buffer labels, payload;
};

void he_encoder_free(he_encoder *encoder) {
  if (!encoder)
    return;
  he_schema_clear(&encoder->schema);
  he_writer_close(&encoder->writer);
  he_free_secret(encoder->plain, encoder->plain_bytes);
  he_free(encoder->missing);
  he_buffer_clear(&encoder->labels);
  he_buffer_clear(&encoder->payload);
  he_free(encoder);
}

he_status he_encoder_new(he_evaluator *ev, he_encoder **out, const he_key *key, const char *path,
                         const char *label_heading, const char *note) {
  HE_ENTER(ev, out && key);
  he_error *error = &ev->work.error;
  const void *opened;
  HE_TRY(he_key_open_to_encrypt(&opened, key, &ev->work));
  he_encoder *encoder = he_alloc(1, sizeof *encoder);
  if (!encoder)
    return HE_FAIL_MEMORY(error);
  encoder->key = key;
  he_status status = he_schema_init(&encoder->schema, &key->fingerprint, &key->params, false,
                                    label_heading, note, error);
  if (status == HE_OK)
    status = he_writer_open(&encoder->writer, path, error);
  if (status == HE_OK)
    *out = encoder;
  else
    he_encoder_free(encoder);
  return status;
}

he_status he_encoder_add_column(he_evaluator *ev, he_encoder *encoder, const char *name,
                                const char *type, const char *scale) {
  HE_ENTER(ev, encoder && name && type);
  if (encoder->stage != TAKING_COLUMNS)
    return HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT, "columns come before rows");
  return he_schema_add_typed(&encoder->schema, name, type, scale, &ev->work.error);
}

static he_status begin_rows(he_encoder *encoder, he_error *error) {
  const he_schema *schema = &encoder->schema;
  if (encoder->stage == ENDED)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the encoder has finished or failed");
  if (encoder->stage == TAKING_ROWS)
    return HE_OK;
  HE_TRY(he_schema_seal(&encoder->schema, error));
  encoder->stage = ENDED;
  encoder->chunk_blocks = he_chunk_fresh_blocks(schema, he_key_packing(encoder->key));
  encoder->chunk_rows = encoder->chunk_blocks * schema->params.slots;
  for (size_t i = 0; i < schema->column_count; i++)
    encoder->plain_bytes += schema->columns[i].bits * encoder->chunk_rows;
  HE_TRY(he_memory_check(error, (double)encoder->plain_bytes, "a row this wide"));
  encoder->plain = he_alloc(encoder->plain_bytes, 1);
  encoder->missing = he_alloc(schema->column_count, encoder->chunk_rows);
  if (!encoder->plain || !encoder->missing)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_writer_begin(&encoder->writer, schema, error));
  encoder->stage = TAKING_ROWS;
  return HE_OK;
}

static he_status write_chunk(he_evaluator *ev, he_encoder *encoder) {
  const he_schema *schema = &encoder->schema;
  const uint32_t slots = schema->params.slots;
  HE_TRY(he_buffer_status(&encoder->labels, &ev->work.error));
  encoder->payload.size = 0;
  he_chunk_begin(&encoder->payload, encoder->rows, slots);
  he_buffer_put(&encoder->payload, encoder->labels.bytes, encoder->labels.size);
  const uint8_t *plain = encoder->plain;
  ev->work.progress_width = 1 / (double)schema->column_count;
  for (size_t i = 0; i < schema->column_count; i++) {
    const size_t bits = schema->columns[i].bits;
    he_chunk_put_missing(&encoder->payload, encoder->missing + i * encoder->chunk_rows,
                         encoder->rows);
    HE_TRY(he_plain_encrypt(ev, &encoder->payload, encoder->key, plain,
                            he_blocks_for(encoder->rows, slots) * bits));
    plain += bits * encoder->chunk_rows;
    ev->work.progress_from += ev->work.progress_width;
  }
  he_wipe(encoder->plain, encoder->plain_bytes);
  encoder->rows = 0;
  encoder->labels.size = 0;
  return he_writer_add_chunk(&encoder->writer, &encoder->payload, &ev->work.error);
}

static he_status check_row(const he_schema *schema, const char *label, const mpz_srcptr *cells,
                           size_t count, he_error *error) {
  if (count != schema->column_count)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the row has %zu cells, and the table %zu columns",
                   count, schema->column_count);
  if (!label != !schema->label_count)
    return HE_FAIL(error, HE_ERR_ARGUMENT,
                   "rows have labels if, and only if, those have a heading");
  HE_TRY(he_text_check(label, "a label", error));
  for (size_t i = 0; i < count; i++)
    if (cells[i] && he_type_check(&schema->columns[i].type, cells[i], error) != HE_OK) {
      he_error_prefix(error, schema->columns[i].name);
      return HE_ERR_RANGE;
    }
  return HE_OK;
}

he_status he_encoder_add_row(he_evaluator *ev, he_encoder *encoder, const char *label,
                             const mpz_srcptr *cells, size_t count) {
  HE_ENTER(ev, encoder && cells);
  const he_schema *schema = &encoder->schema;
  HE_TRY(begin_rows(encoder, &ev->work.error));
  HE_TRY(check_row(schema, label, cells, count, &ev->work.error));

  const size_t slots = schema->params.slots, row = encoder->rows++;
  uint8_t *plain = encoder->plain + row % slots;
  for (size_t i = 0; i < count; i++) {
    const size_t bits = schema->columns[i].bits;
    encoder->missing[i * encoder->chunk_rows + row] = !cells[i];
    if (cells[i])
      he_plain_split(plain + row / slots * bits * slots, slots, &schema->columns[i].type, cells[i]);
    plain += bits * encoder->chunk_rows;
  }
  if (label)
    he_buffer_put_text(&encoder->labels, label);
  const he_status status = encoder->rows == encoder->chunk_rows ? write_chunk(ev, encoder) : HE_OK;
  if (status != HE_OK)
    encoder->stage = ENDED;
  return status;
}

he_status he_encoder_finish(he_evaluator *ev, he_table **out, he_encoder *encoder) {
  HE_ENTER(ev, encoder);
  HE_TRY(begin_rows(encoder, &ev->work.error));
  encoder->stage = ENDED;
  if (encoder->rows > 0)
    HE_TRY(write_chunk(ev, encoder));
  return he_writer_finish(&encoder->writer, out, &ev->work.error);
}
