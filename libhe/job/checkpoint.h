/* A piece's result as a file of its own: to keep in a checkpoint or send to another machine.
 *
 * The body of its job/step_file is a chunk of rows or, if the program has column functions, the
 * number of groups in 4 bytes. Each group has its labels as texts and then, for each fold:
 *  - the rows that had a value, in 4 bytes;
 *  - the blocks that were folded, in 4 bytes: 0 for a count or for tallies;
 *  - unless there are none, a run with the result over those blocks, slot by slot;
 *  - for tallies, the class of the table in 4 bytes, and a run with an unread tally of each bit or,
 *    under 8 rows, of each bit of each row. */
#ifndef HE_JOB_CHECKPOINT_H
#define HE_JOB_CHECKPOINT_H

#include "job/partition.h"
#include "job/piece_result.h"

/* The file names its job and its piece. */
he_status he_piece_file_write(he_output *output, const he_partition *partition, uint64_t piece,
                              const he_piece_result *result, he_error *error);
/* Replaces what `result` holds. HE_ERR_FORMAT if the file is another job's. */
he_status he_piece_file_read(he_piece_result *result, uint64_t *piece,
                             const he_partition *partition, const he_input *input, he_error *error);
/* The same for the values that the partition's pass was given, for another machine to begin it
 * with. Reading appends them to `carried`. */
he_status he_carried_file_write(he_output *output, const he_partition *partition, he_error *error);
he_status he_carried_file_read(he_buffer *carried, uint64_t *pass, const he_partition *partition,
                               const he_input *input, he_error *error);

/* Makes the folder if need be, and checks and marks each piece of this pass that is in it. */
he_status he_checkpoint_open(bool *kept, const char *folder, const he_partition *partition,
                             he_error *error);
he_status he_checkpoint_save(const char *folder, const he_partition *partition, uint64_t piece,
                             const he_piece_result *result, he_error *error);
he_status he_checkpoint_load(he_piece_result *result, const char *folder,
                             const he_partition *partition, uint64_t piece, he_error *error);

#endif
