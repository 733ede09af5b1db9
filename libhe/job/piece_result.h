/* What one piece gives, and its stored form for checkpoints and other machines. */
#ifndef HE_JOB_PIECE_RESULT_H
#define HE_JOB_PIECE_RESULT_H

#include "job/bit_counts.h"
#include "job/group_key.h"
#include "job/partition.h"

/* What a piece adds to one fold of one group. */
typedef struct {
  uint32_t rows; /* that had a value */
  /* One of these holds those rows, unless the fold is a count. */
  he_partial partial;
  he_bit_counts counts;
} he_share;

typedef struct {
  char *key;
  he_share *shares; /* [result of the rows] */
  size_t share_count;
} he_group_shares;

/* Starts zeroed. A dry run gives bounds and no ciphertexts. */
typedef struct {
  he_buffer chunk;         /* without column functions: the payload of a chunk of the results */
  he_group_shares *groups; /* with them */
  size_t group_count, group_capacity;
} he_piece_result;

/* Leaves it zeroed. */
void he_piece_result_clear(he_piece_result *result);
/* Adds a group, and returns its empty shares. NULL if memory ran out. */
he_share *he_piece_result_add_group(he_piece_result *result, const char *key,
                                    const he_bound_program *program);

/* If the share has a partial, copies its bits from the outputs, from *first on, and moves that on.
 */
he_status he_share_take_partial(he_share *share, const he_result *result, const he_outputs *outputs,
                                size_t *first, he_machine *machine);

void he_piece_result_write(he_buffer *out, const he_piece_result *result,
                           const he_bound_program *program);
/* Takes all that is left in `reader`. Clear `out` even after a failure. */
he_status he_piece_result_read(he_piece_result *out, he_reader *reader,
                               const he_bound_program *program, he_piece piece, he_error *error);

#endif
