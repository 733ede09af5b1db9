/* Which sums over rows can be had from tallies.
 *
 * If a row's value is a weighted sum of its bits, then the total is the same weighted sum of the
 * counts of those bits. The weights wait until the counts are read out, and so does a single value,
 * which is the same in every row. */
#ifndef HE_JOB_COUNTED_SUM_H
#define HE_JOB_COUNTED_SUM_H

#include "job/inputs.h"

/* A linear result, in the bits that one class of tables stores. */
typedef struct {
  he_packing packing;
  he_linear_form *columns; /* the bits to count, and the constant; NULL if it cannot be counted */
  he_linear_form *singles;
  uint32_t table_class;
} he_counted_sum;

/* Tables are of one class if the columns in use have the same types and packings. */
typedef struct {
  uint32_t *class_of;   /* [stacked table] */
  he_counted_sum *sums; /* [class][result] */
  size_t class_count, result_count, sum_count;
} he_counted_sums;

/* Clear it even after a failure. */
he_status he_counted_sums_init(he_counted_sums *out, const he_job_inputs *inputs,
                               const he_lowered *rows, const he_params *params, he_error *error);
void he_counted_sums_clear(he_counted_sums *sums);
/* NULL if adders must sum that result. */
const he_counted_sum *he_counted_sum_of_table(const he_counted_sums *sums, size_t table,
                                              size_t result);

#endif
