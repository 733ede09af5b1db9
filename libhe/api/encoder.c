/* Gathers plain rows until they make a chunk, then encrypts and writes it. */
#include <string.h>

#include "api/encoder.h"
#include "api/key.h"
#include "api/plain.h"
#include "base/fit.h"
#include "base/memory.h"
#include "table/layout.h"

static void clear_rows(he_plain_rows *held) {
  he_free_secret(held->plain, held->plain_bytes);
  he_free(held->missing);
  *held = (he_plain_rows){0};
}

void he_encoder_free(he_encoder *encoder) {
  if (!encoder)
    return;
  for (size_t i = 0; i < encoder->schema.column_count; i++)
    he_mpz_clear_secret(encoder->columns[i].above);
  he_free(encoder->columns);
  he_schema_clear(&encoder->schema);
  he_writer_close(&encoder->writer);
  clear_rows(&encoder->held);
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
  encoder->layout = ev->layout;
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

/* Clear `out` even after a failure. */
static he_status make_room(he_plain_rows *out, const he_schema *schema, he_packing packing,
                           uint32_t rows, he_error *error) {
  const uint32_t slots = he_fresh_block_rows(schema, packing);
  *out = (he_plain_rows){packing, he_blocks_for(rows, slots) * slots, .slots = slots};
  out->plain_bytes = he_schema_row_bits(schema) * out->most_rows;
  HE_TRY(he_memory_check(error, (double)out->plain_bytes, "a row this wide"));
  out->plain = he_alloc(out->plain_bytes, 1);
  out->missing = he_alloc(schema->column_count, out->most_rows);
  return out->plain && out->missing ? HE_OK : HE_FAIL_MEMORY(error);
}

/* Where a cell's lowest bit is, if the columns before its own have `bits_before`. */
static uint8_t *cell_at(const he_plain_rows *held, size_t bits_before, size_t bits, size_t row) {
  return held->plain + bits_before * held->most_rows + row / held->slots * bits * held->slots +
         row % held->slots;
}

static bool is_undecided(const he_encoder *encoder) {
  return encoder->held.packing != encoder->packing_if_long;
}

static he_status choose_packing(he_packing *out, const he_encoder *encoder, uint64_t rows,
                                he_error *error) {
  return he_layout_choose(out, encoder->layout, &encoder->schema.params, encoder->key->kind,
                          he_schema_row_bits(&encoder->schema), rows, error);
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
  he_packing packing;
  HE_TRY(choose_packing(&packing, encoder, HE_MOST_COMPACT_ROWS, error));
  HE_TRY(choose_packing(&encoder->packing_if_long, encoder, HE_MOST_COMPACT_ROWS + 1, error));
  const uint32_t rows = packing == encoder->packing_if_long ? he_chunk_fresh_rows(schema, packing)
                                                            : HE_MOST_COMPACT_ROWS;
  HE_TRY(make_room(&encoder->held, schema, packing, rows, error));
  HE_TRY(he_writer_begin(&encoder->writer, schema, error));
  encoder->stage = HE_TAKING_ROWS;
  return HE_OK;
}

static void copy_rows(he_plain_rows *to, const he_plain_rows *from, const he_schema *schema,
                      uint32_t rows) {
  for (size_t i = 0, before = 0; i < schema->column_count; before += schema->columns[i++].bits) {
    const size_t bits = schema->columns[i].bits;
    memcpy(to->missing + i * to->most_rows, from->missing + i * from->most_rows, rows);
    for (size_t row = 0; row < rows; row++)
      for (size_t bit = 0; bit < bits; bit++)
        cell_at(to, before, bits, row)[bit * to->slots] =
            cell_at(from, before, bits, row)[bit * from->slots];
  }
}

static he_status repack(he_encoder *encoder, he_error *error) {
  const he_schema *schema = &encoder->schema;
  const he_packing packing = encoder->packing_if_long;
  he_plain_rows before = encoder->held;
  const he_status status =
      make_room(&encoder->held, schema, packing, he_chunk_fresh_rows(schema, packing), error);
  if (status == HE_OK)
    copy_rows(&encoder->held, &before, schema, encoder->rows);
  clear_rows(&before);
  return status;
}

/* Wiping also leaves zeros in the spare slots of the next chunk. */
static he_status write_chunk(he_evaluator *ev, he_encoder *encoder) {
  const he_schema *schema = &encoder->schema;
  const he_plain_rows *held = &encoder->held;
  HE_TRY(he_buffer_status(&encoder->labels, &ev->work.error));
  encoder->payload.size = 0;
  he_chunk_begin(&encoder->payload, encoder->rows, held->slots);
  he_buffer_put(&encoder->payload, encoder->labels.bytes, encoder->labels.size);
  const double bit_width = ev->work.progress_width / (double)he_schema_row_bits(schema);
  for (size_t i = 0, before = 0; i < schema->column_count; before += schema->columns[i++].bits) {
    const size_t bits = schema->columns[i].bits;
    const size_t count = he_blocks_for(encoder->rows, held->slots) * bits;
    ev->work.progress_width = bit_width * (double)bits;
    he_chunk_put_missing(&encoder->payload, held->missing + i * held->most_rows, encoder->rows);
    const size_t start = encoder->payload.size;
    HE_TRY(he_plain_encrypt(ev, &encoder->payload, encoder->key, held->packing,
                            cell_at(held, before, bits, 0), count));
    if (held->plain_bytes / held->most_rows > HE_LONG_ROW_BITS)
      he_bits_shorten(&encoder->payload, start, count, &schema->params);
    ev->work.progress_from += ev->work.progress_width;
  }
  he_wipe(held->plain, held->plain_bytes);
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

static he_status put_row(he_evaluator *ev, he_encoder *encoder, const char *const *labels,
                         const mpz_srcptr *cells) {
  const he_schema *schema = &encoder->schema;
  const he_plain_rows *held = &encoder->held;
  if (is_undecided(encoder) && encoder->rows == HE_MOST_COMPACT_ROWS)
    HE_TRY(repack(encoder, &ev->work.error));
  const bool same_labels = put_labels(encoder, labels);
  const size_t row = encoder->rows++;
  for (size_t i = 0, before = 0; i < schema->column_count; before += schema->columns[i++].bits) {
    he_encoder_column *column = &encoder->columns[i];
    const size_t bits = schema->columns[i].bits;
    mpz_srcptr cell = cells[i];
    if (column->lags)
      cell = same_labels && column->has_above ? column->above : NULL;
    held->missing[i * held->most_rows + row] = encoder->public_missing && !cell;
    he_plain_split(cell_at(held, before, bits, row), held->slots, &schema->columns[i].type, cell);
    column->has_above = column->lags && cells[i];
    if (column->has_above)
      mpz_set(column->above, cells[i]);
  }
  return encoder->rows == held->most_rows && !is_undecided(encoder) ? write_chunk(ev, encoder)
                                                                    : HE_OK;
}

he_status he_encoder_put(he_evaluator *ev, he_encoder *encoder, const char *const *labels,
                         const mpz_srcptr *cells) {
  const he_status status = put_row(ev, encoder, labels, cells);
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
  /* The table that is read back needs a chunk's room of its own. */
  he_buffer_clear(&encoder->payload);
  return he_writer_finish(&encoder->writer, out, &ev->work.error);
}
