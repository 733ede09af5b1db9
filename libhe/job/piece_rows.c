#include "job/piece_rows.h"

#include <stdlib.h>

void he_piece_rows_clear(he_piece_rows *rows) {
  for (size_t i = 0; rows->chunks && i < rows->chunk_count; i++)
    he_chunk_clear(&rows->chunks[i].chunk);
  he_free(rows->chunks);
  he_free(rows->columns);
  he_buffer_clear(&rows->keys);
  he_free(rows->key_at);
  he_free(rows->order);
  he_buffer_clear(&rows->cut.slices.stored);
}

static he_status read_chunk(he_kept_chunk *kept, const he_table *table, uint32_t row,
                            bool bounds_only, he_error *error) {
  const size_t index = he_table_find_chunk(table, row);
  kept->first_row = row - (uint32_t)he_table_chunk_entry(table, index).first_row;
  if (kept->table == table && kept->index == index)
    return HE_OK;
  kept->table = NULL;
  HE_TRY((bounds_only ? he_table_read_outline : he_table_read_chunk)(&kept->chunk, table, index,
                                                                     error));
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
  if (!out->columns || !out->chunks ||
      !he_reserve(&out->key_at, &out->key_capacity, piece.rows, sizeof *out->key_at) ||
      !he_reserve(&out->order, &out->order_capacity, piece.rows, sizeof *out->order))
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
                      piece.first_row, out->bounds_only, error));
  for (size_t i = 0; i < inputs->input_count; i++)
    out->columns[i] = find_column(out, inputs, i);
  return make_keys(out, program, error);
}

typedef struct {
  const he_piece_rows *rows;
  size_t labels;
} row_order;

static int by_key(const void *first, const void *second, void *context) {
  const row_order *order = context;
  const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return he_group_key_compare(he_piece_key(order->rows, a), he_piece_key(order->rows, b),
                              order->labels);
}

void he_piece_rows_sort(he_piece_rows *rows, const he_bound_program *program) {
  for (uint32_t row = 0; row < rows->rows; row++)
    rows->order[row] = row;
  if (program->label_count > 0)
    qsort_r(rows->order, rows->rows, sizeof *rows->order, by_key,
            &(row_order){rows, program->label_count});
}

uint32_t he_piece_group_end(const he_piece_rows *rows, const he_bound_program *program,
                            uint32_t first) {
  row_order order = {rows, program->label_count};
  uint32_t end = first + 1;
  while (end < rows->rows && by_key(&rows->order[first], &rows->order[end], &order) == 0)
    end++;
  return end;
}

/* Slices have a bound each, so it matters which rows lie in which block. */
static void describe_slices(he_buffer *out, const he_bits *slices, uint32_t first_row,
                            uint32_t rows, const he_params *params) {
  for (size_t i = 0; i < slices->packed.count; i++)
    he_buffer_put_u64(out, he_bits_bound(slices, i));
  he_buffer_put_u32(out, first_row / params->slices.slots);
  he_buffer_put_u32(out, HE_MIN(rows, params->slices.slots - first_row % params->slices.slots));
}

static void describe_column(he_buffer *out, const he_piece_rows *rows,
                            const he_piece_column *column, const he_params *params) {
  const he_bits *bits = &column->cells->bits;
  const bool is_sliced = he_packing_is_sliced(bits->packed.packing);
  const size_t first = he_piece_first_bit(rows, column, 0);
  const size_t end = bits->packed.packing == HE_PACKED_WHOLE
                         ? he_piece_first_bit(rows, column, rows->piece.blocks)
                         : first + !is_sliced;
  he_buffer_put_u8(out, (uint8_t)bits->packed.packing);
  for (size_t bit = first; bit < end; bit++)
    he_buffer_put_u64(out, he_bits_bound(bits, bit));
  if (is_sliced)
    describe_slices(out, bits, column->first_row, rows->rows, params);
  for (uint32_t row = 0; row < rows->rows; row++)
    he_buffer_put_u8(out, he_piece_cell_is_missing(column, row));
}

void he_piece_rows_describe(he_buffer *out, const he_piece_rows *rows,
                            const he_bound_program *program) {
  he_buffer_put_u32(out, rows->piece.table);
  he_buffer_put_u8(out, (uint8_t)rows->piece.kind);
  if (rows->piece.kind == HE_PIECE_OF_REST)
    describe_slices(out, &rows->cut.slices.bits, rows->piece.rows_before, rows->rows,
                    program->params);
  he_chunk_begin(out, rows->rows, rows->block_rows);
  he_buffer_put(out, rows->keys.bytes, rows->keys.size);
  for (size_t i = 0; i < program->inputs.input_count; i++) {
    if (rows->columns[i].column)
      describe_column(out, rows, &rows->columns[i], program->params);
    for (uint32_t row = 0; program->inputs.inputs[i].is_label && row < rows->rows; row++)
      he_buffer_put_text(out, he_piece_input_label(rows, i, row));
  }
}
