/* Computes one piece of a job: a copy of the row circuit for each block, and then their folds. */
#ifndef HE_JOB_PIECE_H
#define HE_JOB_PIECE_H

#include "job/partition.h"
#include "job/piece_result.h"

/* Keeps the last chunk read, since the next piece is often in it. Starts zeroed. */
typedef struct {
  he_chunk chunk;
  const he_table *table;
  uint32_t index;
} he_chunk_cache;

he_status he_piece_read(he_chunk_cache *cache, const he_piece *piece, he_error *error);

/* Replaces what `out` holds. `chunk` is the one that the piece is in. */
he_status he_piece_compute(he_piece_result *out, const he_bound_program *program,
                           const he_piece *piece, const he_chunk *chunk, he_machine *machine);

/* Appends all that the piece's cost depends on. */
void he_piece_describe(he_buffer *out, const he_piece *piece, const he_chunk *chunk);

#endif
