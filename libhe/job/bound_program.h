/* A program bound to the tables of a job, and its circuit for one row. */
#ifndef HE_JOB_BOUND_PROGRAM_H
#define HE_JOB_BOUND_PROGRAM_H

#include "job/counted_sum.h"

typedef struct {
  const he_source *source;
  const he_fingerprint *fingerprint;
  const he_params *params;
  he_job_inputs inputs;
  he_lowered rows;
  bool folds; /* it has column functions, whose values for one row are the results of `rows` */
  he_counted_sums counted;
  unsigned decimals;
  int *output_places; /* [output]: to mark it with, or negative to keep its own */
  /* The public labels of the results: those that group or, row by row, all of them. */
  const char *const *label_headings;
  size_t label_count;
} he_bound_program;

/* Clear it even after a failure. */
he_status he_bound_program_init(he_bound_program *out, const he_source *source,
                                const he_table *const *tables, size_t count, unsigned decimals,
                                he_job_choices choices, he_error *error);
void he_bound_program_clear(he_bound_program *program);
/* What it keeps in memory while pieces run, with the largest of the chunks that they read. */
double he_bound_program_bytes(const he_bound_program *program);

#endif
