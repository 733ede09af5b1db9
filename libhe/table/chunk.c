#include "table/chunk.h"

#include <string.h>

#include "base/memory.h"

static const double CHUNK_BYTES = 32e6, PACKED_CHUNK_BYTES = 100e6;
/* A run of texts is never cut, so the far larger results beside it make a chunk of as many rows. */
enum { TEXT_CHUNK_BLOCKS = 16 };

static he_status parse_cells(he_cells *out, he_reader *reader, const he_chunk *chunk,
                             const he_schema *schema, size_t column, bool bounds_only,
                             he_error *error) {
  const uint64_t count =
      (uint64_t)he_blocks_for(chunk->rows, chunk->block_rows) * schema->columns[column].bits;
  out->missing = he_reader_take(reader, (chunk->rows + 7) / 8);
  HE_TRY(he_bits_read(&out->bits, reader, &schema->params, count, bounds_only, error));
  if (!schema->single && he_packing_is_sliced(out->bits.packed.packing) != chunk->is_packed)
    return HE_FAIL(error, HE_ERR_FORMAT, "its ciphertexts are not packed as its rows are");
  return HE_OK;
}

static bool has_known_shape(const he_chunk *chunk, const he_schema *schema) {
  if (chunk->rows < 1 || (schema->single && chunk->block_rows != 1))
    return false;
  if (chunk->is_packed)
    return chunk->rows <= HE_PACKED_CHUNK_MAX_BLOCKS * chunk->block_rows;
  return chunk->rows <= HE_CHUNK_MAX_ROWS &&
         (chunk->block_rows == 1 || chunk->block_rows == schema->params.slots);
}

he_status he_chunk_parse(he_chunk *chunk, const he_schema *schema, bool bounds_only,
                         he_error *error) {
  he_reader reader = he_reader_of(&chunk->payload);
  chunk->rows = he_reader_u32(&reader);
  chunk->block_rows = he_reader_u32(&reader);
  chunk->is_packed =
      he_params_have_slices(&schema->params) && chunk->block_rows == schema->params.slices.slots;
  if (!has_known_shape(chunk, schema))
    return HE_FAIL_LENGTH(error);
  if (!he_reserve((void *)&chunk->labels, &chunk->label_capacity, chunk->rows, sizeof(char *)) ||
      !he_reserve(&chunk->columns, &chunk->column_capacity, schema->column_count, sizeof(he_cells)))
    return HE_FAIL_MEMORY(error);
  for (uint32_t row = 0; row < chunk->rows; row++) {
    chunk->labels[row] = schema->label_count ? he_reader_text(&reader, HE_MAX_TEXT_BYTES) : "";
    for (size_t i = 1; i < schema->label_count; i++)
      (void)he_reader_text(&reader, HE_MAX_TEXT_BYTES);
  }
  for (size_t i = 0; i < schema->column_count; i++)
    HE_TRY(parse_cells(&chunk->columns[i], &reader, chunk, schema, i, bounds_only, error));
  return he_reader_finish(&reader, error);
}

void he_chunk_clear(he_chunk *chunk) {
  he_buffer_clear(&chunk->payload);
  he_free((void *)chunk->labels);
  he_free(chunk->columns);
  *chunk = (he_chunk){0};
}

const char *he_chunk_label(const he_chunk *chunk, size_t row, size_t index) {
  const char *label = chunk->labels[row];
  while (index--)
    label += strlen(label) + 1;
  return label;
}

void he_chunk_begin(he_buffer *out, uint32_t rows, uint32_t block_rows) {
  he_buffer_put_u32(out, rows);
  he_buffer_put_u32(out, block_rows);
}

void he_chunk_put_missing(he_buffer *out, const uint8_t *missing, uint32_t rows) {
  uint8_t *map = he_buffer_grow(out, (rows + 7) / 8);
  if (!map)
    return;
  memset(map, 0, (rows + 7) / 8);
  for (uint32_t row = 0; missing && row < rows; row++)
    map[row / 8] |= (uint8_t)((missing[row] != 0) << (row % 8));
}

uint64_t he_chunk_full_bytes(const he_chunk *chunk, const he_schema *schema) {
  const he_params *params = &schema->params;
  uint64_t bytes = HE_SECTION_FRAME_BYTES + chunk->payload.size;
  for (size_t i = 0; i < schema->column_count; i++) {
    const he_packed *packed = &chunk->columns[i].bits.packed;
    bytes += params->engine->packed_bytes(params, packed->packing, packed->count);
  }
  return bytes;
}

uint32_t he_chunk_blocks(const he_params *params, double block_bytes) {
  const uint32_t most = HE_MIN(HE_CHUNK_MAX_BLOCKS, HE_CHUNK_MAX_ROWS / params->slots);
  const double affordable = CHUNK_BYTES / block_bytes;
  return affordable >= most ? most : affordable > 1 ? (uint32_t)affordable : 1;
}

static uint32_t packed_chunk_blocks(double block_bytes) {
  return HE_PACKED_CHUNK_MAX_BLOCKS * block_bytes <= PACKED_CHUNK_BYTES ? HE_PACKED_CHUNK_MAX_BLOCKS
                                                                        : 1;
}

uint32_t he_fresh_block_rows(const he_schema *schema, he_packing packing) {
  return schema->single ? 1 : he_packing_slots(&schema->params, packing);
}

uint32_t he_chunk_fresh_rows(const he_schema *schema, he_packing packing) {
  const he_params *params = &schema->params;
  /* Fresh bits share seeds and masks, so they are measured in a long run. */
  const double bit_bytes = (double)params->engine->packed_bytes(params, packing, 1024) / 1024;
  const double block_bytes = (double)he_schema_row_bits(schema) * bit_bytes;
  uint32_t blocks = he_packing_is_sliced(packing) ? packed_chunk_blocks(block_bytes)
                                                  : he_chunk_blocks(params, block_bytes);
  for (size_t i = 0; i < schema->column_count; i++)
    if (schema->columns[i].type.kind == HE_TEXT)
      blocks = HE_MIN(blocks, TEXT_CHUNK_BLOCKS);
  return blocks * he_fresh_block_rows(schema, packing);
}
