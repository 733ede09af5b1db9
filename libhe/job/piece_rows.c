#include "job/piece_rows.h"

void he_piece_rows_clear(he_piece_rows *rows) {
  for (size_t i = 0; rows->chunks && i < rows->chunk_count; i++)
    he_chunk_clear(&rows->chunks[i].chunk);
  he_free(rows->chunks);
  he_free(rows->columns);
  he_buffer_clear(&rows->keys);
  he_free(rows->key_at);
}

static he_status read_chunk(he_kept_chunk *kept, const he_table *table, uint32_t row,
                            he_error *error) {
  const size_t index = he_table_find_chunk(table, row);
  kept->first_row = row - (uint32_t)he_table_chunk_entry(table, index).first_row;
  if (kept->table == table && kept->index == index)
    return HE_OK;
  kept->table = NULL;
  HE_TRY(he_table_read_chunk(&kept->chunk, table, index, error));
  kept->table = table;
  kept->index = index;
  return HE_OK;
}

static he_piece_column find_column(const he_piece_rows *rows, const he_job_inputs *inputs,
                                   size_t index) {
  const he_job_input *input = &inputs->inputs[index];
  if (input->is_label)
    return (he_piece_column){
        .label = (size_t)he_schema_find_label(&rows->chunks->table->schema, input->name)};
  const he_column *column = he_job_inputs_column(inputs, rows->piece.table, index).column;
  const he_kept_chunk *kept = &rows->chunks[input->beside];
  if (!column)
    return (he_piece_column){0};
  return (he_piece_column){column, &kept->chunk.columns[column - kept->table->schema.columns],
                           .first_row = kept->first_row};
}

static he_status make_keys(he_piece_rows *out, const he_bound_program *program, he_error *error) {
  const he_kept_chunk *kept = out->chunks;
  size_t places[HE_MAX_LABELS];
  for (size_t i = 0; i < program->label_count; i++)
    places[i] = (size_t)he_schema_find_label(&kept->table->schema, program->label_headings[i]);
  he_buffer_reset(&out->keys);
  for (uint32_t row = 0; row < out->rows; row++) {
    out->key_at[row] = (uint32_t)out->keys.size;
    for (size_t i = 0; i < program->label_count; i++)
      he_buffer_put_text(&out->keys,
                         he_chunk_label(&kept->chunk, kept->first_row + row, places[i]));
  }
  return he_buffer_status(&out->keys, error);
}

he_status he_piece_rows_read(he_piece_rows *out, const he_bound_program *program, he_piece piece,
                             he_error *error) {
  const he_job_inputs *inputs = &program->inputs;
  out->chunk_count = 1 + inputs->pool.joined_count;
  out->columns = out->columns ? out->columns : he_alloc(inputs->input_count, sizeof *out->columns);
  out->chunks = out->chunks ? out->chunks : he_alloc(out->chunk_count, sizeof *out->chunks);
  out->key_at = out->key_at ? out->key_at : he_alloc(HE_CHUNK_MAX_ROWS, sizeof *out->key_at);
  if (!out->columns || !out->chunks || !out->key_at)
    return HE_FAIL_MEMORY(error);
  out->piece = piece;
  out->rows = piece.rows;
  out->block_rows = piece.block_rows;
  out->rows_above = piece.first_row;
  if (!inputs->uses_columns)
    return HE_OK;
  for (size_t t = 0; t < piece.table; t++)
    out->rows_above += inputs->pool.stacked[t]->rows;
  for (size_t i = 0; i < out->chunk_count; i++)
    HE_TRY(read_chunk(&out->chunks[i], he_pool_beside(&inputs->pool, piece.table, i),
                      piece.first_row, error));
  for (size_t i = 0; i < inputs->input_count; i++)
    out->columns[i] = find_column(out, inputs, i);
  return make_keys(out, program, error);
}

static void describe_column(he_buffer *out, const he_piece_rows *rows,
                            const he_piece_column *column) {
  const he_bits *bits = &column->cells->bits;
  const size_t first = he_piece_first_bit(rows, column, 0);
  const size_t end = bits->packed.packing == HE_PACKED_WHOLE
                         ? he_piece_first_bit(rows, column, rows->piece.blocks)
                         : first + 1;
  he_buffer_put_u8(out, (uint8_t)bits->packed.packing);
  for (size_t bit = first; bit < end; bit++)
    he_buffer_put_u64(out, he_bits_bound(bits, bit));
  for (uint32_t row = 0; row < rows->rows; row++)
    he_buffer_put_u8(out, he_piece_cell_is_missing(column, row));
}

void he_piece_rows_describe(he_buffer *out, const he_piece_rows *rows,
                            const he_bound_program *program) {
  he_buffer_put_u32(out, rows->piece.table);
  he_chunk_begin(out, rows->rows, rows->block_rows);
  he_buffer_put(out, rows->keys.bytes, rows->keys.size);
  for (size_t i = 0; i < program->inputs.input_count; i++) {
    if (rows->columns[i].column)
      describe_column(out, rows, &rows->columns[i]);
    for (uint32_t row = 0; program->inputs.inputs[i].is_label && row < rows->rows; row++)
      he_buffer_put_text(out, he_piece_input_label(rows, i, row));
  }
}
