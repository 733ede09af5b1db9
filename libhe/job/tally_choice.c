#include "job/tally_choice.h"

#include <math.h>

#include "base/memory.h"
#include "job/estimate.h"

/* Tallies win from about a dozen rows a group, and dry runs take time for every row. */
enum { MOST_COMPARED_ROWS = 4096 };

static bool counts_a_sum(const he_counted_sums *counted) {
  for (size_t i = 0; i < counted->sum_count; i++)
    if (counted->sums[i].columns)
      return true;
  return false;
}

static he_status count_denoises(double *out, const he_bound_program *program, he_error *error) {
  he_work work = he_work_default();
  he_partition partition;
  he_cost *cost = NULL;
  he_status status = he_partition_init(&partition, program, &work.error);
  if (status == HE_OK)
    status = he_job_count_gates(&cost, &partition, &work);
  *out = cost ? he_cost_denoises(cost, program->params) : INFINITY;
  he_free(cost);
  he_free(partition.spans);
  /* A limit may stop one way alone. If it stops both, the job meets it again. */
  if (status == HE_OK || status == HE_ERR_LIMIT)
    return HE_OK;
  *error = work.error;
  return status;
}

he_status he_tally_choice_make(he_bound_program *program, he_error *error) {
  if (program->inputs.pool.rows > MOST_COMPARED_ROWS || !counts_a_sum(&program->counted))
    return HE_OK;
  he_bound_program by_adders = *program;
  by_adders.counted = (he_counted_sums){0};
  by_adders.without_tallies = true;
  double with, without;
  HE_TRY(count_denoises(&with, program, error));
  HE_TRY(count_denoises(&without, &by_adders, error));
  if (without < with) {
    he_counted_sums_clear(&program->counted);
    *program = by_adders;
  }
  return HE_OK;
}
