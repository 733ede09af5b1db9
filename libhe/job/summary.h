/* A group's circuit after a pass, from the totals of its folds to the program's outputs, or to what
 * it carries into the next pass. */
#ifndef HE_JOB_SUMMARY_H
#define HE_JOB_SUMMARY_H

#include "job/groups.h"

/* Starts zeroed. Groups with equal numbers of rows have the same circuit, so it is kept. */
typedef struct {
  const he_group *group; /* that `lowered` was made for */
  he_lowered lowered;
  he_outputs outputs; /* of the group that was last computed */
} he_summary;

void he_summary_clear(he_summary *summary);
/* Gives the first of out->results, one for each output, the types that hold that output in every
 * group, public or secret. It builds no circuit. */
he_status he_summary_types(he_lowered *out, const he_groups *groups, he_error *error);
/* Computes a group's results: in the columns of `schema`, or as they are if that is NULL. */
he_status he_summary_compute(he_summary *summary, const he_bound_program *program,
                             const he_group *group, const he_schema *schema, he_machine *machine);
/* One secret group of those results, as the payload of a chunk of one row. */
void he_summary_store_row(he_buffer *out, const he_summary *summary,
                          const he_bound_program *program, const char *key, size_t level,
                          const he_schema *schema);

#endif
