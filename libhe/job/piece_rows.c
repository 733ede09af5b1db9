#include "job/piece_rows.h"

void he_piece_rows_clear(he_piece_rows *rows) {
  he_chunk_clear(&rows->chunk);
  he_free(rows->columns);
}

he_status he_piece_rows_read(he_piece_rows *out, const he_bound_program *program, he_piece piece,
                             he_error *error) {
  const he_job_inputs *inputs = &program->inputs;
  if (!out->columns && !(out->columns = he_alloc(inputs->input_count, sizeof *out->columns)))
    return HE_FAIL_MEMORY(error);
  out->has_chunk =
      out->has_chunk && out->piece.table == piece.table && out->piece.chunk == piece.chunk;
  out->piece = piece;
  out->rows = out->block_rows = 1;
  if (!inputs->uses_columns)
    return HE_OK;
  const he_table *table = inputs->stacked[piece.table];
  if (!out->has_chunk)
    HE_TRY(he_table_read_chunk(&out->chunk, table, piece.chunk, error));
  out->has_chunk = true;
  out->block_rows = out->chunk.block_rows;
  const uint32_t first_row = piece.first_block * out->block_rows;
  out->rows = HE_MIN(piece.blocks * out->block_rows, out->chunk.rows - first_row);
  out->labels = program->label_heading ? out->chunk.labels + first_row : NULL;
  for (size_t i = 0; i < inputs->input_count; i++) {
    const he_column *column = he_job_inputs_column(inputs, piece.table, i).column;
    const he_cells *cells = column ? &out->chunk.columns[column - table->schema.columns] : NULL;
    out->columns[i] = (he_piece_column){column, cells, first_row};
  }
  return HE_OK;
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
  for (uint32_t row = 0; rows->labels && row < rows->rows; row++)
    he_buffer_put_text(out, rows->labels[row]);
  for (size_t i = 0; i < program->inputs.input_count; i++)
    if (rows->columns[i].column)
      describe_column(out, rows, &rows->columns[i]);
}
