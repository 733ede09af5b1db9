/* A chunk: as many rows of a table as are held in memory at once.
 *
 * Rows are dealt into blocks, one to a slot. A column's bits go block by block, and within a block
 * from the least significant, with any NA bit last.
 *
 * In a packed chunk a block has a row for each slot of a slice, and every run is of slices. No
 * other chunk of rows has any. Single values are one row in a block of one, and each may be of
 * slices. */
#ifndef HE_TABLE_CHUNK_H
#define HE_TABLE_CHUNK_H

#include "eval/bits.h"
#include "table/schema.h"

enum { HE_CHUNK_MAX_ROWS = 8192, HE_CHUNK_MAX_BLOCKS = 256 }; /* unless it is packed */
enum { HE_PACKED_CHUNK_MAX_BLOCKS = 2 };

typedef struct {
  const uint8_t *missing; /* a bit for each row, for what is public */
  he_bits bits;
} he_cells;

/* Starts zeroed, and may be filled many times. It points into its payload. */
typedef struct {
  he_buffer payload;
  uint32_t rows, block_rows; /* block_rows is 1 or the slots of its packings */
  bool is_packed;
  const char **labels; /* [row]: its first, which the others follow; "" if it has none */
  he_cells *columns;
  size_t label_capacity, column_capacity;
} he_chunk;

/* Reads and checks the payload. */
he_status he_chunk_parse(he_chunk *chunk, const he_schema *schema, bool bounds_only,
                         he_error *error);
void he_chunk_clear(he_chunk *chunk);

/* Needs: index < the schema's label_count. */
const char *he_chunk_label(const he_chunk *chunk, size_t row, size_t index);

static inline uint32_t he_blocks_for(uint32_t rows, uint32_t block_rows) {
  return (rows + block_rows - 1) / block_rows;
}

static inline bool he_cell_is_missing(const he_cells *cells, size_t row) {
  return cells->missing[row / 8] >> (row % 8) & 1;
}

/* A payload is this, any labels row by row, and then for each column he_chunk_put_missing and its
 * bits. */
void he_chunk_begin(he_buffer *out, uint32_t rows, uint32_t block_rows);
/* From a byte for each row; NULL if none is missing. */
void he_chunk_put_missing(he_buffer *out, const uint8_t *missing, uint32_t rows);

/* What the section of a chunk of only bounds would take with its ciphertexts. */
uint64_t he_chunk_full_bytes(const he_chunk *chunk, const he_schema *schema);

/* How many blocks a chunk should have if it takes `block_bytes` for each. */
uint32_t he_chunk_blocks(const he_params *params, double block_bytes);
/* How many fresh rows a block has, and a full chunk. */
uint32_t he_fresh_block_rows(const he_schema *schema, he_packing packing);
uint32_t he_chunk_fresh_rows(const he_schema *schema, he_packing packing);

#endif
