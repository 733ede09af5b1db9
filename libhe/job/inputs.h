/* The names that a program and --by use, matched with the columns, labels and values of a pool. */
#ifndef HE_JOB_INPUTS_H
#define HE_JOB_INPUTS_H

#include "job/pool.h"
#include "program/bound_circuit.h"
#include "program/source.h"

/* As he_job_new_by takes them. */
typedef struct {
  const char *const *by;
  size_t by_count;
  unsigned flags;
} he_job_choices;

typedef struct {
  const char *name;
  he_type type;          /* wide enough for every stacked table */
  const he_cells *cells; /* of a single value; NULL for a column or a label */
  bool is_label;
  bool has_missing;          /* some cell is publicly missing */
  const char *missing_label; /* how a label is written then */
  size_t beside;             /* of a column: which of the tables side by side has it */
} he_job_input;

/* Those that the rows' circuit takes for it. */
static inline size_t he_job_input_bits(const he_job_input *input) {
  return input->is_label ? 0 : he_type_stored_bits(&input->type);
}

typedef struct {
  he_pool pool;
  he_job_input *inputs; /* those of the source, and then any that only --by names */
  he_binding *bindings;
  size_t input_count;
  bool uses_columns;

  const char *group_labels[HE_MAX_LABELS]; /* the headings that group, in order */
  size_t group_label_count;
  size_t by[HE_MAX_LABELS], by_count; /* the encrypted columns that group, among `inputs` */
} he_job_inputs;

/* There is at least one table. Clear it even after a failure. */
he_status he_job_inputs_init(he_job_inputs *out, const he_source *source,
                             const he_table *const *tables, size_t count, he_job_choices choices,
                             he_error *error);
void he_job_inputs_clear(he_job_inputs *inputs);

/* A column at one place in the stack. Both are NULL for a single value or a label. */
typedef struct {
  const he_column *column;
  const he_column_summary *summary;
} he_stored_column;

he_stored_column he_job_inputs_column(const he_job_inputs *inputs, size_t table, size_t input);

/* A table may store a column in fewer bits than the pooled type has, and with no NA bit. Gives the
 * stored bit that a pooled one is, which for several may be the sign, or HE_ABSENT if it is 0. */
uint32_t he_stored_bit_of(const he_type *stored, const he_type *pooled, size_t bit);

/* Sets words[i] for each input i that is a single value. */
void he_job_inputs_load_singles(const he_job_inputs *inputs, he_bound_circuit *bound,
                                he_word *words);

#endif
