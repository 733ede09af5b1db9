/* Counting gates, for runs and for dry runs. */
#ifndef HE_EVAL_COST_H
#define HE_EVAL_COST_H

#include "base/work.h"
#include "eval/schedule.h"

enum { HE_FIGURES = HE_DEPTH + 1 };

typedef struct {
  double figures[HE_FIGURES];
} he_counters;

void he_counters_add_plan(he_counters *counters, const he_plan *plan, const he_params *params);

typedef struct {
  const char *name;
  size_t begin, end;
  double gates[HE_GATE_KINDS];
  he_counters counters; /* its counts and seconds are set by he_cost_finish */
} he_cost_part;

/* Part 0 is the whole. */
struct he_cost {
  double elapsed;   /* in units of gate_cost, with the threads counted in */
  uint64_t repeats; /* how many times over he_cost_add counts a run; at first 1 */
  size_t part_count;
  he_cost_part parts[];
};

/* NULL if memory ran out. */
he_cost *he_cost_new(size_t operators);
void he_cost_add(he_cost *cost, const he_schedule *schedule, unsigned threads, double memory_bytes);
/* Adding a term to a tally takes about as long as reading an input, on one thread. */
void he_cost_add_terms(he_cost *cost, size_t count, const he_params *params);
/* Adds another with the same parts, as if its runs came afterwards, `times` over. */
void he_cost_add_cost(he_cost *cost, const he_cost *other, uint64_t times);
/* Of the whole, finished or not. */
double he_cost_denoises(const he_cost *cost, const he_params *params);
/* Turns the gates into counts, and into seconds on this machine. */
he_status he_cost_finish(he_cost *cost, const he_params *params, he_work *work);

#endif
