/* A group's last circuit, from the totals of its folds to the program's outputs. */
#ifndef HE_JOB_SUMMARY_H
#define HE_JOB_SUMMARY_H

#include "job/groups.h"

/* Starts zeroed. Groups with equal numbers of rows have the same circuit, so it is kept. */
typedef struct {
  const he_group *group; /* that `lowered` was made for */
  he_lowered lowered;
} he_summary;

/* Gives out->results the types that hold the outputs of every group. It builds no circuit. */
he_status he_summary_types(he_lowered *out, const he_groups *groups, he_error *error);
/* Computes a group's outputs, as the payload of a chunk of one row of `schema`. */
he_status he_summary_compute(he_buffer *out, he_summary *summary, const he_bound_program *program,
                             const he_group *group, const he_schema *schema, he_machine *machine);

#endif
