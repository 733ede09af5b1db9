/* Gathers what a job's pieces give, in order, into the table of its results. */
#ifndef HE_JOB_RESULTS_H
#define HE_JOB_RESULTS_H

#include "job/groups.h"
#include "table/writer.h"

typedef struct {
  const he_bound_program *program;
  he_writer *writer; /* NULL in a dry run, which only counts the bytes */
  uint64_t bytes;
  he_schema schema;
  he_chunk chunk;
  he_groups groups;
} he_results;

/* Clear it even after a failure. */
he_status he_results_init(he_results *out, const he_bound_program *program, he_writer *writer,
                          he_error *error);
void he_results_clear(he_results *results);
he_status he_results_add(he_results *results, const he_piece_result *piece, he_machine *machine);
/* Writes every row that is left or, before the last pass, appends to `carried` what he_carried
 * stores. */
he_status he_results_finish(he_results *results, he_buffer *carried, he_machine *machine);

#endif
