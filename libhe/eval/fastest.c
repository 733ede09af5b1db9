#include "eval/fastest.h"

#include "eval/prefix.h"
#include "eval/simulation.h"

/* More work must buy at least this much speed, since the model is rough. */
static const double WORTH_MORE_WORK = 1.15;
/* A network has at least twice a ripple's work, so even two threads ripple under 5/8 of a chain.
 * Larger circuits are left as they are, which bounds the time spent on choosing. */
enum { HEAD_UNITS = 8, LONGEST_HEAD_UNITS = 5, MOST_GATES = 1 << 17 };

/* Where an adder needs no denoise, a network's deeper products would only add some. */
unsigned he_threads_to_plan_for(const he_params *params, unsigned threads) {
  return params->gate_denoises[HE_GATE_FULL_ADDER] ? threads : 1;
}

typedef struct {
  const he_circuit *circuit;
  const he_params *params;
  const he_bound *input_bounds;
  unsigned threads;
  he_plan *best;
  double seconds_to_beat;
  uint32_t longest_chain;
} contest;

static he_status try_network(contest *c, uint32_t head, he_error *error) {
  he_circuit *network = he_prefix_circuit(&c->longest_chain, c->circuit, head);
  if (!network)
    return HE_FAIL_MEMORY(error);
  he_plan plan = {0};
  double seconds = 0;
  he_status status =
      he_plan_make_under(&plan, network, c->params, c->input_bounds, c->best->threshold, error);
  he_circuit_free(network);
  if (status == HE_OK)
    status = he_plan_simulate(&seconds, &plan, c->params, c->threads, error);
  if (status == HE_OK && seconds < c->seconds_to_beat) {
    const he_plan beaten = *c->best;
    *c->best = plan;
    plan = beaten;
    c->seconds_to_beat = seconds;
  }
  he_plan_clear(&plan);
  return status;
}

static he_status try_networks(contest *c, he_error *error) {
  double seconds = 0, work = 0;
  HE_TRY(he_plan_simulate(&seconds, c->best, c->params, c->threads, error));
  c->seconds_to_beat = seconds / WORTH_MORE_WORK;
  for (size_t s = 0; s < c->best->step_count; s++)
    work += c->params->gate_cost[c->best->steps[s].gate];
  if (work / c->threads >= c->seconds_to_beat)
    return HE_OK;
  HE_TRY(try_network(c, 0, error));
  for (uint32_t units = 1, tried = 0; units <= LONGEST_HEAD_UNITS; units++) {
    const uint32_t head = c->longest_chain * units / HEAD_UNITS;
    if (head > tried)
      HE_TRY(try_network(c, head, error));
    tried = head;
  }
  return HE_OK;
}

he_status he_plan_make_fastest(he_plan *out, const he_circuit *circuit, const he_params *params,
                               const he_bound *input_bounds, he_threshold threshold,
                               unsigned threads, he_error *error) {
  HE_TRY(he_plan_make_under(out, circuit, params, input_bounds, threshold, error));
  contest c = {circuit, params, input_bounds, he_threads_to_plan_for(params, threads), .best = out};
  const bool may_gain = c.threads > 1 && out->depth > 2 && he_circuit_gates(circuit) <= MOST_GATES;
  const he_status status = may_gain ? try_networks(&c, error) : HE_OK;
  out->threads = c.threads;
  if (status != HE_OK)
    he_plan_clear(out);
  return status;
}
