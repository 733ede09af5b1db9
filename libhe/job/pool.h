/* The tables of a job, matched with each other: one below another, side by side, or single values.
 */
#ifndef HE_JOB_POOL_H
#define HE_JOB_POOL_H

#include "table/table.h"

typedef struct {
  const he_table **stacked; /* one below another, in order */
  size_t stacked_count;
  const he_table **joined; /* beside the one stacked table */
  size_t joined_count;
  const he_table **singles; /* whose values join every row */
  he_chunk *single_chunks;
  size_t single_count;
  uint64_t rows;
} he_pool;

/* There is at least one table. Files of single values that share a name are stacked, as a row each.
 * Clear it even after a failure. */
he_status he_pool_init(he_pool *out, const he_table *const *tables, size_t count, bool joins,
                       he_error *error);
void he_pool_clear(he_pool *pool);
/* Stacked single values are for column functions: to any other program their names are ambiguous.
 */
he_status he_pool_check_no_stacked_singles(const he_pool *pool, he_error *error);

/* The tables side by side at a place in the stack: from index 0 until NULL. */
static inline const he_table *he_pool_beside(const he_pool *pool, size_t stacked, size_t index) {
  return index == 0                    ? pool->stacked[stacked]
         : index <= pool->joined_count ? pool->joined[index - 1]
                                       : NULL;
}

#endif
