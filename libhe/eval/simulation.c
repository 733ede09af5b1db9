#include "eval/simulation.h"

#include "base/memory.h"
#include "engine/server.h"
#include "eval/schedule.h"

/* What one thread is running. */
typedef struct {
  uint32_t steps[HE_MAX_BATCH];
  size_t count;
  double ends;
} call;

static double seconds_of(const he_schedule *schedule, const call *taken, bool has_helper) {
  const he_params *params = schedule->params;
  const he_step *steps = schedule->plan->steps;
  double seconds = 0;
  for (size_t i = 0; i < taken->count; i++)
    seconds += params->gate_cost[steps[taken->steps[i]].gate];
  if (!params->gate_denoises[steps[taken->steps[0]].gate])
    return seconds;
  return seconds + (has_helper && taken->count == 1 ? params->batch_cost / 2 : params->batch_cost);
}

static double run(he_schedule *schedule, call *calls, unsigned threads) {
  double now = 0;
  for (unsigned busy = 0;;) {
    const unsigned before = busy;
    while (busy < threads && (calls[busy].count = he_schedule_take(schedule, calls[busy].steps,
                                                                   threads, threads - busy - 1)))
      busy++;
    if (busy == 0)
      return now;
    for (unsigned i = before; i < busy; i++)
      calls[i].ends = now + seconds_of(schedule, &calls[i], i < threads - busy);
    call *first = calls;
    for (unsigned i = 1; i < busy; i++)
      first = calls[i].ends < first->ends ? &calls[i] : first;
    now = first->ends;
    he_value dead[HE_MOST_DEAD_VALUES];
    for (size_t i = 0; i < first->count; i++)
      (void)he_schedule_finish(schedule, dead, first->steps[i]);
    *first = calls[--busy];
  }
}

he_status he_plan_simulate(double *seconds, const he_plan *plan, const he_params *params,
                           unsigned threads, he_error *error) {
  he_schedule schedule;
  he_status status = he_schedule_init(&schedule, plan, params, false, error);
  call *calls = he_alloc(threads, sizeof *calls);
  if (status == HE_OK && !calls)
    status = HE_FAIL_MEMORY(error);
  if (status == HE_OK)
    *seconds = run(&schedule, calls, threads);
  he_free(calls);
  he_schedule_clear(&schedule);
  return status;
}
