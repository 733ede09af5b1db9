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
  double slice_cost;    /* of its work on slices, in units of gate_cost */
  he_counters counters; /* its seconds, and its counts of gates, are set by he_cost_finish */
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
/* Charges work on slices to the whole and to a part. It leaves `elapsed` to he_cost_add_run. */
void he_cost_add_slice_work(he_cost *cost, uint32_t part, double slice_cost, double products,
                            double hand_overs);
/* The time and the memory of a run whose work has been charged. */
void he_cost_add_run(he_cost *cost, double total_cost, double longest_chain, unsigned threads,
                     double memory_bytes);
/* Adds another with the same parts, as if its runs came afterwards, `times` over. */
void he_cost_add_cost(he_cost *cost, const he_cost *other, uint64_t times);
/* Of the whole, finished or not. */
double he_cost_denoises(const he_cost *cost, const he_params *params);
/* Turns the gates into counts, and into seconds on this machine. */
he_status he_cost_finish(he_cost *cost, const he_params *params, he_work *work);

#endif
