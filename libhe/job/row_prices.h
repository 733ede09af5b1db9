/* What a job's rows cost in ordinary gates and on slices, in the units of gate_cost. */
#ifndef HE_JOB_ROW_PRICES_H
#define HE_JOB_ROW_PRICES_H

#include "job/bound_program.h"

typedef struct {
  double row, rest; /* the gates of one row in the last pass: all, and those after the slices */
  /* For all passes together: */
  double saved_per_row; /* by the slices */
  double block, total_bit;
  bool has_totals, has_rest;
} he_row_prices;

he_status he_row_prices_find(he_row_prices *out, const he_bound_program *program, he_error *error);
/* For so many packed rows of one chunk. Needs: the program has cuts. */
bool he_slices_pay(const he_bound_program *program, const he_row_prices *prices, uint32_t rows);

#endif
