/* Slices that hold a bit for each row: a packed piece's results, or what its rest reads. */
#ifndef HE_JOB_SLICED_ROWS_H
#define HE_JOB_SLICED_ROWS_H

#include "eval/machine.h"
#include "job/piece_rows.h"

/* The payload of a packed chunk of the results. */
he_status he_sliced_rows_compute(he_buffer *out, const he_bound_program *program,
                                 const he_piece_rows *rows, he_machine *machine);
/* Reads a piece's rows. For a piece of the rest it also computes rows->cut, unless the piece before
 * had the same. */
he_status he_piece_rows_prepare(he_piece_rows *rows, const he_bound_program *program,
                                he_piece piece, he_machine *machine);

#endif
