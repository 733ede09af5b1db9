/* A program bound to tables, and cut into pieces that can be computed anywhere in any order. */
#ifndef HE_TABLE_TASK_H
#define HE_TABLE_TASK_H

#include "table/inputs.h"

/* Some blocks of one stored chunk. The API calls these the job's chunks. With no table, it is the
 * one row of a program on single values. */
typedef struct {
  const he_table *table;
  uint32_t chunk, first_block, blocks;
} he_piece;

/* Chunks in a row that are alike in every way, and so are cut alike. Only a sketch has more than
 * one in a stretch. */
typedef struct {
  const he_table *table;
  uint32_t first_chunk, chunks;
  uint32_t blocks, pieces; /* of each chunk */
  size_t first_piece;
} he_stretch;

typedef struct {
  const he_recipe *recipe;
  const he_fingerprint *fingerprint;
  const he_params *params;
  he_job_inputs inputs;
  he_lowered rows;
  bool folds; /* the program has column functions */
  unsigned decimals;
  const char *label_heading; /* of the results; NULL if they have none */
  he_stretch *stretches;
  size_t stretch_count, stretch_capacity, piece_count;
  he_digest digest; /* of all that decides what a piece gives */
} he_task;

/* Clear it even after a failure. */
he_status he_task_init(he_task *out, const he_recipe *recipe, const he_table *const *tables,
                       size_t count, unsigned decimals, he_error *error);
void he_task_clear(he_task *task);
he_piece he_task_piece(const he_task *task, size_t index);
/* What it keeps in memory while its pieces run, with the largest of the chunks that they read. */
double he_task_bytes(const he_task *task);

#endif
