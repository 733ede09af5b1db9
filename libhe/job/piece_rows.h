/* The stored rows of one piece: their labels, and the cells of each input. */
#ifndef HE_JOB_PIECE_ROWS_H
#define HE_JOB_PIECE_ROWS_H

#include "job/partition.h"

/* `column` is NULL for a single value. */
typedef struct {
  const he_column *column;
  const he_cells *cells;
  uint32_t first_row; /* of the piece, among `cells` */
} he_piece_column;

/* Starts zeroed. It keeps the last chunk read, since the next piece is often in it. */
typedef struct {
  he_piece piece;
  uint32_t rows, block_rows;
  he_piece_column *columns;  /* [input] */
  const char *const *labels; /* [row]; NULL if the results have none */
  he_chunk chunk;
  bool has_chunk;
} he_piece_rows;

he_status he_piece_rows_read(he_piece_rows *out, const he_bound_program *program, he_piece piece,
                             he_error *error);
void he_piece_rows_clear(he_piece_rows *rows);
/* Appends all that the cost of the piece depends on. */
void he_piece_rows_describe(he_buffer *out, const he_piece_rows *rows,
                            const he_bound_program *program);

/* "" if the results have no labels. */
static inline const char *he_piece_label(const he_piece_rows *rows, uint32_t row) {
  return rows->labels ? rows->labels[row] : "";
}

/* Whether the server knows the cell to be missing. */
static inline bool he_piece_cell_is_missing(const he_piece_column *column, uint32_t row) {
  return he_cell_is_missing(column->cells, column->first_row + row);
}

/* Where a block's value begins in column->cells->bits. */
static inline size_t he_piece_first_bit(const he_piece_rows *rows, const he_piece_column *column,
                                        uint32_t block) {
  return (column->first_row / rows->block_rows + block) * column->column->bits;
}

#endif
