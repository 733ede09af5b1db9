/* Which steps are functions of only a few bits, and the tables of their values. */
#ifndef HE_EXPR_TABULATE_H
#define HE_EXPR_TABULATE_H

#include "expr/needed_bits.h"
#include "shallow/table.h"

/* Earlier steps whose values decide that of a step. Their bits, end to end, index its table. */
typedef struct {
  uint32_t leaves[HE_TABLE_MOST_BITS];
  uint32_t count;
  uint32_t bits;   /* past HE_TABLE_MOST_BITS, the other fields mean nothing */
  uint32_t steps;  /* at most so many lie between */
  uint32_t levels; /* about how deep those are, if each is built by itself */
} he_support;

typedef struct {
  const he_graph *graph;
  const he_needed_bits *needed;
  he_support *supports; /* [step] */
  uint64_t evaluations; /* so far; there is a limit */
} he_tabulator;

/* False if memory ran out. Release `supports` with he_free. */
bool he_tabulator_init(he_tabulator *out, const he_graph *graph, const he_needed_bits *needed);
/* The step itself, where that serves its users as well as its own support. */
he_support he_support_as_operand(const he_tabulator *t, uint32_t step);
/* Whether its table is clearly shallower than its operations are. */
bool he_table_is_shallower(const he_tabulator *t, uint32_t step);
/* Sets 2^bits entries; an index that cannot occur gets that of the nearest that can. HE_ERR_LIMIT
 * if the support or the values are too wide, or the tables so far too many. */
he_status he_tabulate(int64_t *entries, he_tabulator *t, uint32_t step, const he_support *support);

/* Whether the step takes whole bits of one operand and moves them, with no product. */
bool he_step_is_wiring(const he_graph *graph, uint32_t step);

#endif
