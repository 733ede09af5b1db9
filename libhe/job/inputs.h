/* The tables of a job, matched with each other and with the names that a program uses. */
#ifndef HE_JOB_INPUTS_H
#define HE_JOB_INPUTS_H

#include "program/bound_circuit.h"
#include "program/source.h"
#include "table/table.h"

typedef struct {
  const char *name;
  he_type type; /* wide enough for every stacked table */
  /* Of a single value; NULL for a column. */
  const he_cells *cells;
} he_job_input;

typedef struct {
  const he_table **stacked; /* the tables with rows, in order */
  size_t stacked_count;
  const he_table **singles;
  he_chunk *single_chunks;
  size_t single_count;

  he_job_input *inputs; /* [input of the source] */
  he_binding *bindings;
  size_t input_count;
  bool uses_columns;
} he_job_inputs;

/* There is at least one table. Clear it even after a failure. */
he_status he_job_inputs_init(he_job_inputs *out, const he_source *source,
                             const he_table *const *tables, size_t count, he_error *error);
void he_job_inputs_clear(he_job_inputs *inputs);

/* A column as one stacked table stores it. `column` is NULL for a single value. */
typedef struct {
  const he_column *column;
  he_packing packing; /* as in he_column_summary */
} he_stored_column;

he_stored_column he_job_inputs_column(const he_job_inputs *inputs, size_t table, size_t input);

/* Sets words[i] for each input i that is a single value. */
void he_job_inputs_load_singles(const he_job_inputs *inputs, he_bound_circuit *bound,
                                he_word *words);
/* Whether a single value that the result needs is missing. */
bool he_job_inputs_lack_single(const he_job_inputs *inputs, const he_result *result);

#endif
