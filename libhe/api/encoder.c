/* Gathers plain rows until they make a chunk, then encrypts and writes it. */
#include <string.h>

#include "api/encoder.h"
#include "api/key.h"
#include "api/plain.h"
#include "base/fit.h"
#include "base/memory.h"

void he_encoder_free(he_encoder *encoder) {
  if (!encoder)
    return;
  for (size_t i = 0; i < encoder->schema.column_count; i++)
    he_mpz_clear_secret(encoder->columns[i].above);
  he_free(encoder->columns);
  he_schema_clear(&encoder->schema);
  he_writer_close(&encoder->writer);
  he_free_secret(encoder->plain, encoder->plain_bytes);
  he_free(encoder->missing);
  he_buffer_clear(&encoder->labels);
  he_buffer_clear(&encoder->labels_above);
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

static he_status check_no_rows(const he_encoder *encoder, he_error *error) {
  if (encoder->stage != HE_TAKING_COLUMNS)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "labels, settings and columns come before rows");
  return HE_OK;
}

he_status he_encoder_add_label(he_evaluator *ev, he_encoder *encoder, const char *heading) {
  HE_ENTER(ev, encoder && heading);
  HE_TRY(check_no_rows(encoder, &ev->work.error));
  return he_schema_add_label(&encoder->schema, heading, &ev->work.error);
}

he_status he_encoder_add_column(he_evaluator *ev, he_encoder *encoder, const char *name,
                                const char *type, const char *scale) {
  HE_ENTER(ev, encoder && name && type);
  he_error *error = &ev->work.error;
  HE_TRY(check_no_rows(encoder, error));
  const size_t index = encoder->schema.column_count;
  if (!he_reserve(&encoder->columns, &encoder->column_capacity, index + 1,
                  sizeof *encoder->columns))
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_schema_add_typed(&encoder->schema, name, type, scale, error));
  encoder->columns[index] = (he_encoder_column){0};
  mpz_init(encoder->columns[index].above);
  return HE_OK;
}

he_status he_encoder_set_lag(he_evaluator *ev, he_encoder *encoder, size_t column) {
  HE_ENTER(ev, encoder);
  HE_TRY(check_no_rows(encoder, &ev->work.error));
  if (column >= encoder->schema.column_count)
    return HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT, "there is no column %zu to lag", column);
  encoder->columns[column].lags = true;
  return HE_OK;
}

he_status he_encoder_set_public_missing(he_evaluator *ev, he_encoder *encoder, bool is_public) {
  HE_ENTER(ev, encoder);
  HE_TRY(check_no_rows(encoder, &ev->work.error));
  encoder->public_missing = is_public;
  return HE_OK;
}

static he_status begin_rows(he_encoder *encoder, he_error *error) {
  const he_schema *schema = &encoder->schema;
  if (encoder->stage == HE_ENCODER_ENDED)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the encoder has finished or failed");
  if (encoder->stage == HE_TAKING_ROWS)
    return HE_OK;
  HE_TRY(he_schema_seal(&encoder->schema, error));
  encoder->stage = HE_ENCODER_ENDED;
  if (!encoder->public_missing)
    he_schema_hide_missing(&encoder->schema);
  encoder->chunk_rows =
      he_chunk_fresh_blocks(schema, he_key_packing(encoder->key)) * schema->params.slots;
  for (size_t i = 0; i < schema->column_count; i++)
    encoder->plain_bytes += schema->columns[i].bits * encoder->chunk_rows;
  HE_TRY(he_memory_check(error, (double)encoder->plain_bytes, "a row this wide"));
  encoder->plain = he_alloc(encoder->plain_bytes, 1);
  encoder->missing = he_alloc(schema->column_count, encoder->chunk_rows);
  if (!encoder->plain || !encoder->missing)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_writer_begin(&encoder->writer, schema, error));
  encoder->stage = HE_TAKING_ROWS;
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
  ev->work.progress_width /= (double)schema->column_count;
  for (size_t i = 0; i < schema->column_count; i++) {
    const size_t bits = schema->columns[i].bits;
    he_chunk_put_missing(&encoder->payload, encoder->missing + i * encoder->chunk_rows,
                         encoder->rows);
    const size_t start = encoder->payload.size, count = he_blocks_for(encoder->rows, slots) * bits;
    HE_TRY(he_plain_encrypt(ev, &encoder->payload, encoder->key, plain, count));
    if (encoder->plain_bytes / encoder->chunk_rows > HE_LONG_ROW_BITS)
      he_bits_shorten(&encoder->payload, start, count, &schema->params);
    plain += bits * encoder->chunk_rows;
    ev->work.progress_from += ev->work.progress_width;
  }
  he_wipe(encoder->plain, encoder->plain_bytes);
  encoder->rows = 0;
  encoder->labels.size = 0;
  return he_writer_add_chunk(&encoder->writer, &encoder->payload, &ev->work.error);
}

he_status he_encoder_expect(he_encoder *encoder, size_t label_count, size_t count,
                            he_error *error) {
  const he_schema *schema = &encoder->schema;
  HE_TRY(begin_rows(encoder, error));
  if (count != schema->column_count)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the row has %zu cells, and the table %zu columns",
                   count, schema->column_count);
  if (label_count != schema->label_count)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the row has %zu labels, and the table %zu headings",
                   label_count, schema->label_count);
  return HE_OK;
}

/* True if they are those of the row above. */
static bool put_labels(he_encoder *encoder, const char *const *labels) {
  he_buffer *all = &encoder->labels, *above = &encoder->labels_above;
  const size_t start = all->size;
  for (size_t i = 0; i < encoder->schema.label_count; i++)
    he_buffer_put_text(all, labels[i]);
  const size_t size = all->size - start;
  if (size == 0 || (size == above->size && memcmp(all->bytes + start, above->bytes, size) == 0))
    return true;
  above->size = 0;
  he_buffer_put(above, all->bytes + start, size);
  all->failed |= above->failed;
  return false;
}

he_status he_encoder_put(he_evaluator *ev, he_encoder *encoder, const char *const *labels,
                         const mpz_srcptr *cells) {
  const he_schema *schema = &encoder->schema;
  const bool same_labels = put_labels(encoder, labels);
  const size_t slots = schema->params.slots, row = encoder->rows++;
  uint8_t *plain = encoder->plain + row % slots;
  for (size_t i = 0; i < schema->column_count; i++) {
    he_encoder_column *column = &encoder->columns[i];
    const size_t bits = schema->columns[i].bits;
    mpz_srcptr cell = cells[i];
    if (column->lags)
      cell = same_labels && column->has_above ? column->above : NULL;
    encoder->missing[i * encoder->chunk_rows + row] = encoder->public_missing && !cell;
    he_plain_split(plain + row / slots * bits * slots, slots, &schema->columns[i].type, cell);
    plain += bits * encoder->chunk_rows;
    column->has_above = column->lags && cells[i];
    if (column->has_above)
      mpz_set(column->above, cells[i]);
  }
  const he_status status = encoder->rows == encoder->chunk_rows ? write_chunk(ev, encoder) : HE_OK;
  if (status != HE_OK)
    encoder->stage = HE_ENCODER_ENDED;
  return status;
}

he_status he_encoder_add_labelled_row(he_evaluator *ev, he_encoder *encoder,
                                      const char *const *labels, size_t label_count,
                                      const mpz_srcptr *cells, size_t count) {
  HE_ENTER(ev, encoder && cells && (labels || label_count == 0));
  he_error *error = &ev->work.error;
  HE_TRY(he_encoder_expect(encoder, label_count, count, error));
  for (size_t i = 0; i < label_count; i++) {
    HE_ENTER(ev, labels[i]);
    HE_TRY(he_text_check(labels[i], "a label", error));
  }
  for (size_t i = 0; i < count; i++) {
    const he_column *column = &encoder->schema.columns[i];
    if (cells[i] && he_type_check_or_advise(&column->type, cells[i], error) != HE_OK) {
      he_error_prefix(error, column->name);
      return HE_ERR_RANGE;
    }
  }
  return he_encoder_put(ev, encoder, labels, cells);
}

he_status he_encoder_add_row(he_evaluator *ev, he_encoder *encoder, const char *label,
                             const mpz_srcptr *cells, size_t count) {
  HE_ENTER(ev, encoder && cells);
  return he_encoder_add_labelled_row(ev, encoder, &label, label != NULL, cells, count);
}

he_status he_encoder_finish(he_evaluator *ev, he_table **out, he_encoder *encoder) {
  HE_ENTER(ev, encoder);
  HE_TRY(begin_rows(encoder, &ev->work.error));
  encoder->stage = HE_ENCODER_ENDED;
  if (encoder->rows > 0)
    HE_TRY(write_chunk(ev, encoder));
  return he_writer_finish(&encoder->writer, out, &ev->work.error);
}
