/* The stored rows of one piece: their labels, and the cells of each input. */
#ifndef HE_JOB_PIECE_ROWS_H
#define HE_JOB_PIECE_ROWS_H

#include "job/group_key.h"
#include "job/partition.h"

/* `column` is NULL for a single value or a label. */
typedef struct {
  const he_column *column;
  const he_cells *cells;
  uint32_t first_row; /* of the piece, among `cells` */
  size_t label;       /* of a label: its place in the table */
} he_piece_column;

/* The last chunk that was read of a table, since the next piece is often in it. */
typedef struct {
  he_chunk chunk;
  const he_table *table; /* NULL if it holds none */
  size_t index;
  uint32_t first_row; /* of the piece, in it */
} he_kept_chunk;

/* The slices that the last piece of the rest read, block by block. */
typedef struct {
  he_owned_bits slices;
  const he_cut *of; /* NULL if it holds none */
  he_piece piece;   /* their rows */
} he_kept_cut;

/* Starts zeroed, but for the first field. */
typedef struct {
  bool bounds_only; /* it serves a dry run */
  he_piece piece;
  uint32_t rows, block_rows;
  uint64_t rows_above;      /* in the pooled table */
  he_piece_column *columns; /* [input] */
  he_kept_chunk *chunks;    /* [table side by side] */
  size_t chunk_count;
  he_buffer keys;   /* of the rows, in the labels of the results */
  uint32_t *key_at; /* [row] */
  uint32_t *order;  /* the rows, by their keys, once they are sorted */
  size_t key_capacity, order_capacity;
  he_kept_cut cut;
} he_piece_rows;

he_status he_piece_rows_read(he_piece_rows *out, const he_bound_program *program, he_piece piece,
                             he_error *error);
void he_piece_rows_clear(he_piece_rows *rows);
void he_piece_rows_sort(he_piece_rows *rows, const he_bound_program *program);
/* Where in rows->order the group ends that begins at `first`. */
uint32_t he_piece_group_end(const he_piece_rows *rows, const he_bound_program *program,
                            uint32_t first);
/* Appends all that the cost of the piece depends on. */
void he_piece_rows_describe(he_buffer *out, const he_piece_rows *rows,
                            const he_bound_program *program);

/* The row's labels in the results, as a group's key. */
static inline const char *he_piece_key(const he_piece_rows *rows, uint32_t row) {
  return rows->keys.size ? (const char *)rows->keys.bytes + rows->key_at[row] : "";
}

/* Needs: the input is a label. */
static inline const char *he_piece_input_label(const he_piece_rows *rows, size_t input,
                                               uint32_t row) {
  return he_chunk_label(&rows->chunks->chunk, rows->chunks->first_row + row,
                        rows->columns[input].label);
}

/* Whether the server knows the cell to be missing. */
static inline bool he_piece_cell_is_missing(const he_piece_column *column, uint32_t row) {
  return he_cell_is_missing(column->cells, column->first_row + row);
}

/* Where a block's value begins in column->cells->bits, if their blocks are the piece's. */
static inline size_t he_piece_first_bit(const he_piece_rows *rows, const he_piece_column *column,
                                        uint32_t block) {
  return (column->first_row / rows->block_rows + block) * column->column->bits;
}

#endif
