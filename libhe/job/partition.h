/* Cuts a job's rows into pieces, which can be computed anywhere and in any order. */
#ifndef HE_JOB_PARTITION_H
#define HE_JOB_PARTITION_H

#include "job/bound_program.h"

/* Packed rows that pay for it have one piece for what the slices give, and others for any rest. */
typedef enum {
  HE_PIECE_OF_BITS, /* the whole program in ordinary gates; packed rows are read slot by slot */
  HE_PIECE_OF_SLICES,
  HE_PIECE_OF_REST
} he_piece_kind;

/* Whole blocks of rows, which lie within one stored chunk of each table that they come from. The
 * public header calls these the job's chunks. A program on single values has one piece of one row.
 */
typedef struct {
  uint32_t table; /* among those stacked */
  uint32_t first_row, rows, block_rows, blocks;
  he_piece_kind kind;
  uint32_t sliced_rows,
      rows_before; /* of the rest: the rows that were cut together, and its place */
} he_piece;

/* Consecutive chunks that are alike in every way, and so are cut alike: into pieces of one size,
 * but for a smaller last one. Only a sketch has more than one chunk in a span. Joined tables have
 * a span wherever none of them begins a new chunk. */
typedef struct {
  he_piece first_chunk;
  uint32_t chunks, pieces; /* pieces in each chunk */
  uint32_t piece_blocks;
  size_t first_piece;
} he_chunk_span;

typedef struct {
  const he_bound_program *program;
  he_chunk_span *spans;
  size_t span_count, span_capacity, piece_count;
  he_digest digest; /* of all that decides what a piece gives */
} he_partition;

/* Release `spans` with he_free, even after a failure. */
he_status he_partition_init(he_partition *out, const he_bound_program *program, he_error *error);
he_piece he_partition_piece(const he_partition *partition, size_t index);

#endif
