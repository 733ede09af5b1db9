/* A program bound to the tables of a job, and its circuit for one row. */
#ifndef HE_JOB_BOUND_PROGRAM_H
#define HE_JOB_BOUND_PROGRAM_H

#include "expr/cut.h"
#include "job/carried.h"
#include "job/counted_sum.h"

typedef struct {
  const he_source *source;
  const he_fingerprint *fingerprint;
  const he_params *params;
  he_job_inputs inputs;
  he_setting setting;
  he_lowered whole;
  he_cut *cuts;       /* [pass], from job/slicing; NULL if nothing runs on slices */
  bool counts_values; /* some result does */
  /* One pass: the last, unless job/pass has made this for another. */
  size_t pass;
  he_lowered rows;       /* borrowed from `whole` */
  bool has_large_shares; /* so job/merge_tree lets none wait */
  he_counted_sums counted;
  he_carried carried;

  bool without_tallies; /* job/tally_choice found adders cheaper, so `counted` is empty */
  bool folds; /* it has column functions, whose values for one row are the results of `rows` */
  int *output_places; /* [output]: to mark it with, or negative to keep its own */
  /* The public labels of the results: those that group or, row by row, all of them. */
  const char *const *label_headings;
  size_t label_count;
} he_bound_program;

/* It must not move. Clear it even after a failure. */
he_status he_bound_program_init(he_bound_program *out, const he_source *source,
                                const he_table *const *tables, size_t count, unsigned decimals,
                                he_job_choices choices, he_error *error);
void he_bound_program_clear(he_bound_program *program);
/* Lowers it again, after its setting has changed. That drops the cuts. */
he_status he_bound_program_lower(he_bound_program *program, he_error *error);

/* Needs: it has cuts. */
static inline const he_cut *he_bound_program_cut(const he_bound_program *program) {
  return &program->cuts[program->pass];
}

static inline bool he_bound_program_is_last_pass(const he_bound_program *program) {
  return program->pass == program->whole.earlier_count;
}

/* Of each group. */
size_t he_bound_program_carried_bits(const he_bound_program *program);
/* What it keeps in memory while pieces run, with the largest of the chunks that they read. */
double he_bound_program_bytes(const he_bound_program *program);

#endif
