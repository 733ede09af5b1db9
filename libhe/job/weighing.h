/* Weighted sums along every row of a table. Each stored chunk gives a chunk of results, which has
 * the same labels and the same runs of texts. */
#ifndef HE_JOB_WEIGHING_H
#define HE_JOB_WEIGHING_H

#include "job/weighted_result.h"
#include "table/writer.h"

typedef struct {
  const he_table *table;
  he_weighted_result *results;
  size_t result_count;
  he_schema schema; /* of the results */
} he_weighing;

/* Checks that the sums fit the table. Both must outlive it. Clear it even after a failure. */
he_status he_weighing_init(he_weighing *out, const he_table *table, const he_weighted_sum *sums,
                           size_t count, he_error *error);
void he_weighing_clear(he_weighing *weighing);

/* Writes all but the table's end. `checkpoint` may be NULL. */
he_status he_weighing_run(const he_weighing *weighing, he_writer *writer, const char *checkpoint,
                          he_machine *machine);
he_status he_weighing_estimate(he_cost **out, const he_weighing *weighing, he_work *work);

#endif
