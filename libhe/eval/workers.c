#include "eval/workers.h"

#include <omp.h>
#include <string.h>

#include "base/endian.h"
#include "base/memory.h"
#include "base/team.h"
#include "base/verify.h"

/* Less work than this is over before another thread could wake. */
static const double WORTH_A_TASK_SECONDS = 20e-6, WORTH_A_TEAM_SECONDS = 300e-6;
static const double PROGRESS_INTERVAL_SECONDS = 0.002;

/* A worker is an OpenMP task that ends when nothing is ready. Its thread then waits at the team's
 * barrier, where it also takes up any tasks that a large gate offers. */
typedef struct {
  he_machine *machine;
  const he_stored_input *inputs;
  unsigned threads;
  uint8_t *watched; /* room for one packed bit */

  omp_lock_t lock; /* over all that follows */
  he_schedule *schedule;
  void **bits; /* [value] */
  void *spare; /* bits to use again, each pointing to the next */
  unsigned workers;
  he_status status;
  double busy_seconds, denoise_seconds, reported_at;
} team;

static void *take_bit(team *t) {
  void *bit = t->spare;
  if (!bit)
    return he_alloc_aligned(1, t->machine->params->bit_bytes);
  memcpy(&t->spare, bit, sizeof t->spare);
  return bit;
}

static void give_back(team *t, he_value value) {
  memcpy(t->bits[value], &t->spare, sizeof t->spare);
  t->spare = t->bits[value];
  t->bits[value] = NULL;
}

/* Keeps the first failure. */
static void fail(team *t, he_status status) {
  if (t->status == HE_OK)
    t->status = he_machine_fail(t->machine, status);
}

/* A plan may be run on many inputs, and its bounds hold only for those that are no noisier. */
static bool is_as_planned(const team *t, const he_stored_input *input, he_bound planned) {
  const he_params *params = t->machine->params;
  if (input->bits && input->index >= input->bits->packed.count)
    return false;
  const he_bound bound = he_stored_input_bound(input, params);
  return params->server->bound_bits(params, bound) <= params->server->bound_bits(params, planned);
}

static void verify_call(const team *t, const he_gate_call *call, uint32_t step) {
  for (unsigned i = 0; i < he_gate_inputs(call->gate); i++)
    HE_VERIFY(call->in[i] && call->in[i] != call->out[0] && call->in[i] != call->out[1]);
  HE_VERIFY(call->gate != HE_GATE_INPUT ||
            is_as_planned(t, &t->inputs[call->argument], t->schedule->plan->bounds[2 * step]));
}

static size_t take_calls(team *t, uint32_t *steps, he_gate_call *calls) {
  const size_t count =
      t->status == HE_OK ? he_schedule_take(t->schedule, steps, t->threads, t->threads - t->workers)
                         : 0;
  for (size_t c = 0; c < count; c++) {
    const he_step *step = &t->schedule->plan->steps[steps[c]];
    calls[c] = (he_gate_call){
        .gate = step->gate, .argument = step->argument, .salt = t->machine->salt + steps[c]};
    for (unsigned i = 0; i < he_gate_inputs(step->gate); i++)
      calls[c].in[i] = t->bits[step->in[i]];
    for (unsigned i = 0; i < he_gate_outputs(step->gate); i++) {
      calls[c].out[i] = t->bits[2 * steps[c] + i] = take_bit(t);
      if (!calls[c].out[i]) {
        fail(t, HE_ERR_MEMORY);
        return 0;
      }
    }
    verify_call(t, &calls[c], steps[c]);
  }
  return count;
}

static he_status run_calls(const team *t, const he_gate_call *calls, size_t count) {
  const he_server *server = t->machine->params->server;
  const void *key = t->machine->key;
  void *scratch = he_machine_scratch(t->machine);
  if (!scratch)
    return HE_ERR_MEMORY;
  if (calls->gate != HE_GATE_INPUT)
    return server->run(key, scratch, calls, count);
  const he_stored_input *input = &t->inputs[calls->argument];
  if (input->tally)
    return server->tally(calls->out[0], input->tally);
  return input->bits ? server->unpack(key, scratch, calls->out[0], &input->bits->packed,
                                      input->index, input->slot)
                     : server->mask(key, scratch, calls->out[0], input->mask);
}

/* A gate may wait for tasks of its own, and a waiting thread may run any descendant of its task.
 * Making the gate a task by itself keeps that from being a worker that we have just started, which
 * would use this thread's scratch while the gate is half done. */
static he_status run_apart(const team *t, const he_gate_call *calls, size_t count) {
  he_status status = HE_OK;
#pragma omp task if (0) shared(status)
  status = run_calls(t, calls, count);
  return status;
}

static void show(const team *t, uint32_t index) {
  const he_machine *machine = t->machine;
  const he_plan *plan = t->schedule->plan;
  for (unsigned i = 0; i < he_gate_outputs(plan->steps[index].gate); i++) {
    uint8_t bound[sizeof(he_bound)];
    he_store_u64(bound, plan->bounds[2 * index + i]);
    machine->params->server->pack(machine->key, t->watched, t->bits[2 * index + i]);
    const he_bits bit = {{HE_PACKED_WHOLE, 1, t->watched}, bound};
    machine->watch(machine->watch_context, &plan->steps[index], i, &bit);
  }
}

static void finish_step(team *t, uint32_t step) {
  const he_step *made = &t->schedule->plan->steps[step];
  if (t->machine->watch && (made->gate != HE_GATE_INPUT || !t->inputs[made->argument].tally))
    show(t, step);
  he_value dead[HE_MOST_DEAD_VALUES];
  const size_t count = he_schedule_finish(t->schedule, dead, step);
  for (size_t i = 0; i < count; i++)
    give_back(t, dead[i]);
}

static void report_progress(team *t, double now) {
  if (t->status != HE_OK || now - t->reported_at < PROGRESS_INTERVAL_SECONDS)
    return;
  t->reported_at = now;
  const double left = t->schedule->left_cost;
  t->status = he_work_progress(t->machine->work, left > 0 ? 1 - left / t->schedule->total_cost : 1);
}

static void work(team *t) {
  uint32_t steps[HE_MAX_BATCH];
  he_gate_call calls[HE_MAX_BATCH];
  const double arrived = he_seconds();
  omp_set_lock(&t->lock);
  for (size_t count; (count = take_calls(t, steps, calls)) > 0;) {
    const bool needs_help =
        t->workers < t->threads && t->schedule->ready_cost > WORTH_A_TASK_SECONDS;
    t->workers += needs_help;
    omp_unset_lock(&t->lock);
    if (needs_help) {
#pragma omp task
      work(t);
    }
    const bool denoises = t->machine->params->gate_denoises[calls[0].gate];
    const double began = denoises ? he_seconds() : 0;
    const he_status status = (t->threads > 1 ? run_apart : run_calls)(t, calls, count);
    const double ended = he_seconds();

    omp_set_lock(&t->lock);
    t->denoise_seconds += denoises ? ended - began : 0;
    if (status != HE_OK)
      fail(t, status);
    for (size_t c = 0; status == HE_OK && c < count; c++)
      finish_step(t, steps[c]);
    report_progress(t, ended);
  }
  t->workers--;
  t->busy_seconds += he_seconds() - arrived;
  omp_unset_lock(&t->lock);
}

static void join_team(void *shared) {
  team *t = shared;
#pragma omp single
  {
    t->threads = (unsigned)omp_get_num_threads();
    work(t);
  }
}

/* LLVM's usual lock comes from a pool that a child of fork cannot use. This kind needs no pool. */
static void init_lock(omp_lock_t *lock) {
#ifdef KMP_VERSION_MAJOR
  omp_init_lock_with_hint(lock, omp_lock_hint_uncontended);
#else
  omp_init_lock(lock);
#endif
}

static void run_team(team *t) {
  const double began = t->reported_at = he_seconds();
  init_lock(&t->lock);
  he_team_run(t->threads, join_team, t);
  omp_destroy_lock(&t->lock);
  const double seconds = he_seconds() - began;
  if (t->status == HE_OK) {
    t->machine->counters->figures[HE_EVAL_SECONDS] += seconds;
    t->machine->counters->figures[HE_DENOISE_SECONDS] +=
        t->busy_seconds > 0 ? seconds * t->denoise_seconds / t->busy_seconds : 0;
  }
}

static void free_bits(team *t) {
  for (he_value value = 0; t->bits && value < 2 * t->schedule->plan->step_count; value++)
    he_free(t->bits[value]);
  while (t->spare)
    he_free(take_bit(t));
  he_free(t->bits);
  he_free(t->watched);
}

he_status he_workers_run(he_machine *machine, uint8_t *packed, he_schedule *schedule,
                         const he_stored_input *inputs) {
  const he_params *params = machine->params;
  const he_plan *plan = schedule->plan;
  const size_t whole_bytes = params->engine->packed_bytes(params, HE_PACKED_WHOLE, 1);
  const bool alone = machine->watch || schedule->total_cost < WORTH_A_TEAM_SECONDS;
  team t = {.machine = machine,
            .inputs = inputs,
            .threads = alone ? 1 : machine->work->threads,
            .watched = he_alloc(machine->watch ? whole_bytes : 0, 1),
            .schedule = schedule,
            .bits = he_alloc(2 * plan->step_count, sizeof(void *)),
            .workers = 1};
  if (!t.watched || !t.bits || !he_machine_reserve_scratch(machine, t.threads))
    fail(&t, HE_ERR_MEMORY);
  else
    t.status = he_work_progress(machine->work, 0);
  if (t.status == HE_OK)
    run_team(&t);
  machine->salt += plan->step_count;
  for (size_t i = 0; t.status == HE_OK && i < plan->output_count; i++)
    params->server->pack(machine->key, packed + i * whole_bytes, t.bits[plan->outputs[i]]);
  free_bits(&t);
  return t.status;
}
