#include "eval/plan.h"

#include <math.h>

#include "base/memory.h"
#include "base/verify.h"
#include "eval/fusion.h"
#include "eval/plan_noise.h"

static const he_value NO_VALUE = UINT32_MAX;

/* Noise over the threshold costs a denoise on each route by which it reaches a further product.
 * With one route it is better to wait for the limit; with more, one denoise at the source serves
 * them all. A route through a XOR counts for less, since several may meet there. */
enum { XOR_ROUTE = 1, PRODUCT_ROUTE = 2, WORTH_A_DENOISE = 3 };

/* What the netlist says of a pin. */
typedef struct {
  uint32_t readers;
  uint32_t part;      /* of the first product that it feeds */
  uint8_t routes;     /* capped at WORTH_A_DENOISE */
  bool feeds_product; /* through no more than XORs */
  bool is_factor;     /* a product reads it directly */
} pin_use;

/* The ciphertext that stands for a pin now. */
typedef struct {
  he_value value, inverse; /* the inverse is NO_VALUE until somebody reads it */
  uint32_t noise;          /* in the store; 0 until it is made */
  uint32_t unread, depth;
  bool denoised;
} pin_state;

typedef struct {
  const he_params *params;
  const he_bound *input_bounds;
  he_error *error;
  he_netlist netlist;
  pin_use *uses;
  pin_state *pins;
  he_noise_store store;
  he_plan plan;
  size_t step_capacity, bound_capacity;
  bool xor_needs_denoise; /* before any product, however quiet its inputs were */
  he_noise fresh[HE_NOISE_MAX_WORDS], inverses[3][HE_NOISE_MAX_WORDS],
      results[2][HE_NOISE_MAX_WORDS];
} planner;

static bool is_product(he_gate gate) {
  return gate == HE_GATE_AND || he_gate_outputs(gate) == 2;
}

static bool is_refresh(he_gate gate) {
  return gate == HE_GATE_DENOISE || gate == HE_GATE_ROTATE || gate == HE_GATE_READ_OUT;
}

static unsigned routes_through(const planner *p, size_t n) {
  const he_gate gate = p->netlist.nodes[n].gate;
  const pin_use *out = &p->uses[2 * n];
  if (gate == HE_GATE_AND)
    return out[0].feeds_product * PRODUCT_ROUTE;
  if (is_product(gate))
    return out[0].feeds_product * XOR_ROUTE + out[1].feeds_product * PRODUCT_ROUTE;
  return !is_refresh(gate) && out[0].routes ? XOR_ROUTE : 0;
}

static void find_uses(planner *p) {
  for (size_t i = 0; i < p->netlist.output_count; i++)
    p->uses[he_wire_pin(p->netlist.outputs[i])].readers++;
  for (size_t n = p->netlist.node_count - 1; n > 0; n--) {
    const he_node *node = &p->netlist.nodes[n];
    const bool product = is_product(node->gate);
    const bool feeds = product || (!is_refresh(node->gate) && p->uses[2 * n].feeds_product);
    const unsigned routes = routes_through(p, n);
    for (unsigned i = 0; i < he_gate_inputs(node->gate); i++) {
      pin_use *use = &p->uses[he_wire_pin(node->in[i])];
      use->readers++;
      use->routes = (uint8_t)HE_MIN(use->routes + routes, WORTH_A_DENOISE);
      use->is_factor |= product && (node->gate != HE_GATE_FLIPPED_ADDER || i < 2);
      use->feeds_product |= feeds;
      if (feeds)
        use->part = product ? node->part : p->uses[2 * n].part;
    }
  }
}

/* ---- Steps -------------------------------------------------------------------------------- */

static const he_noise *noise_of_pin(const planner *p, size_t pin) {
  return &p->store.words[p->pins[pin].noise];
}

static int ask(const planner *p, he_noise *first, he_noise *second, he_noise_query query) {
  he_noise *const out[2] = {first, second};
  query.source = (uint32_t)p->plan.step_count;
  return p->params->server->noise_of_gate(p->params, out, &query);
}

static he_value last_value(const planner *p) {
  return (he_value)(2 * (p->plan.step_count - 1));
}

static he_status push_step(planner *p, he_step step, const he_noise *first,
                           const he_noise *second) {
  he_plan *plan = &p->plan;
  const size_t s = plan->step_count;
  if (!he_reserve(&plan->steps, &p->step_capacity, s + 1, sizeof step) ||
      !he_reserve(&plan->bounds, &p->bound_capacity, 2 * s + 2, sizeof(he_bound)))
    return HE_FAIL_MEMORY(p->error);
  const he_server *server = p->params->server;
  plan->steps[plan->step_count++] = step;
  plan->bounds[2 * s] = server->bound_of_noise(p->params, first);
  plan->bounds[2 * s + 1] =
      he_gate_outputs(step.gate) == 2 ? server->bound_of_noise(p->params, second) : 0;
  return HE_OK;
}

static he_status set_pin(planner *p, size_t pin, he_value value, const he_noise *noise) {
  pin_state *state = &p->pins[pin];
  if (state->noise)
    he_noise_store_release(&p->store, state->noise);
  state->value = value;
  state->inverse = NO_VALUE;
  state->noise = he_noise_store_keep(&p->store, noise);
  return state->noise ? HE_OK : HE_FAIL_MEMORY(p->error);
}

static he_status denoise(planner *p, size_t pin, uint32_t part) {
  if (p->pins[pin].denoised)
    return HE_FAIL(p->error, HE_ERR_PARAMS, "these parameters leave no room for a gate's noise");
  p->pins[pin].denoised = true;
  p->pins[pin].depth++;
  (void)ask(p, p->results[0], p->results[1],
            (he_noise_query){.gate = HE_GATE_DENOISE, .in = {noise_of_pin(p, pin)}});
  const he_step step = {.gate = HE_GATE_DENOISE, .in = {p->pins[pin].value}, .part = part};
  HE_TRY(push_step(p, step, p->results[0], NULL));
  return set_pin(p, pin, last_value(p), p->results[0]);
}

static bool is_over(const planner *p, const he_noise *noise, double bits) {
  const he_server *server = p->params->server;
  return server->bound_bits(p->params, server->bound_of_noise(p->params, noise)) > bits;
}

/* Whether a product would ask to denoise this input, even with a fresh one beside it. */
static bool is_refused(planner *p, const he_noise *noise, bool feeds_product) {
  const double moved = p->plan.threshold.bits;
  if (feeds_product && moved > 0 && is_over(p, noise, moved))
    return true;
  const he_noise_query query = {
      .gate = HE_GATE_AND, .in = {noise, p->fresh}, .feeds_product = feeds_product && moved == 0};
  return ask(p, p->results[0], p->results[1], query) == 0;
}

static void probe_engine(planner *p) {
  he_noise *sum = p->inverses[0], *other = p->inverses[1];
  p->params->server->noise_of_bound(p->params, p->fresh, he_params_secret_bound(p->params));
  p->params->server->noise_of_bound(p->params, other, he_params_secret_bound(p->params));
  const he_noise_query query = {.gate = HE_GATE_XOR, .in = {p->fresh, other}};
  p->xor_needs_denoise = ask(p, sum, sum, query) != HE_GATE_FITS || is_refused(p, sum, false);
}

/* Denoises a new pin before anything reads it, if it is bound to be or its noise would spread. */
static he_status denoise_at_source(planner *p, size_t pin) {
  const pin_use *use = &p->uses[pin];
  const he_threshold threshold = p->plan.threshold;
  if (threshold.is_plain) {
    const double bits = threshold.bits > 0 ? threshold.bits : p->params->threshold_bits;
    return use->readers && is_over(p, noise_of_pin(p, pin), bits) ? denoise(p, pin, use->part)
                                                                  : HE_OK;
  }
  const bool spreads = use->routes >= WORTH_A_DENOISE;
  const bool would_help = use->is_factor || (spreads && !p->xor_needs_denoise);
  if (would_help && (spreads || use->readers > 1) && is_refused(p, noise_of_pin(p, pin), spreads))
    return denoise(p, pin, use->part);
  return HE_OK;
}

/* An input is loaded when it is first read. */
static he_status load(planner *p, size_t pin, uint32_t part) {
  if (p->pins[pin].noise)
    return HE_OK;
  const he_node *node = &p->netlist.nodes[pin / 2];
  const he_bound bound =
      p->input_bounds ? p->input_bounds[node->argument] : he_params_secret_bound(p->params);
  p->params->server->noise_of_bound(p->params, p->results[0], bound);
  const he_step step = {.gate = HE_GATE_INPUT, .argument = node->argument, .part = part};
  HE_TRY(push_step(p, step, p->results[0], NULL));
  p->plan.bounds[last_value(p)] = bound;
  HE_TRY(set_pin(p, pin, last_value(p), p->results[0]));
  return denoise_at_source(p, pin);
}

/* The noise on a wire, which goes to `scratch` if it is inverted; NULL if a NOT does not fit. */
static const he_noise *noise_of_wire(const planner *p, he_noise *scratch, he_wire wire) {
  const he_noise_query query = {.gate = HE_GATE_NOT, .in = {noise_of_pin(p, he_wire_pin(wire))}};
  if (!he_wire_is_inverted(wire))
    return query.in[0];
  return ask(p, scratch, scratch, query) == HE_GATE_FITS ? scratch : NULL;
}

/* Gives the value on a wire, with a NOT step if it is the first to need one. */
static he_status read_wire(planner *p, he_value *value, he_wire wire, const he_noise *noise,
                           uint32_t part) {
  pin_state *state = &p->pins[he_wire_pin(wire)];
  if (he_wire_is_inverted(wire) && state->inverse == NO_VALUE) {
    const he_step step = {.gate = HE_GATE_NOT, .in = {state->value}, .part = part};
    HE_TRY(push_step(p, step, noise, NULL));
    state->inverse = last_value(p);
  }
  *value = he_wire_is_inverted(wire) ? state->inverse : state->value;
  if (--state->unread == 0)
    he_noise_store_release(&p->store, state->noise);
  return HE_OK;
}

/* HE_GATE_FITS, with the node's noise in p->results; or the input to denoise. The threshold has
 * had its say at the inputs' sources, so only the limit is left. */
static int try_node(planner *p, size_t n) {
  const he_node *node = &p->netlist.nodes[n];
  he_noise_query query = {.gate = node->gate};
  for (unsigned i = 0; i < he_gate_inputs(node->gate); i++) {
    query.in[i] = noise_of_wire(p, p->inverses[i], node->in[i]);
    if (!query.in[i])
      return (int)i;
  }
  return ask(p, p->results[0], p->results[1], query);
}

static he_status plan_node(planner *p, size_t n) {
  const he_node *node = &p->netlist.nodes[n];
  const unsigned inputs = he_gate_inputs(node->gate), outputs = he_gate_outputs(node->gate);
  for (unsigned i = 0; i < inputs; i++)
    HE_TRY(load(p, he_wire_pin(node->in[i]), node->part));
  for (int noisy = try_node(p, n); noisy != HE_GATE_FITS; noisy = try_node(p, n))
    HE_TRY(denoise(p, he_wire_pin(node->in[noisy]), node->part));

  he_step step = {.gate = node->gate, .argument = node->argument, .part = node->part};
  uint32_t depth = 0;
  for (unsigned i = 0; i < inputs; i++) {
    depth = HE_MAX(depth, p->pins[he_wire_pin(node->in[i])].depth);
    HE_TRY(read_wire(p, &step.in[i], node->in[i], p->inverses[i], node->part));
  }
  p->pins[2 * n].depth = p->pins[2 * n + 1].depth = depth + p->params->gate_denoises[node->gate];
  HE_TRY(push_step(p, step, p->results[0], p->results[1]));
  for (unsigned i = 0; i < outputs; i++)
    if (p->uses[2 * n + i].readers)
      HE_TRY(set_pin(p, 2 * n + i, last_value(p) + i, p->results[i]));
  for (unsigned i = 0; i < outputs; i++)
    HE_TRY(denoise_at_source(p, 2 * n + i));
  return HE_OK;
}

static he_status plan_constant(planner *p, he_value *value, he_wire wire) {
  he_value *made = wire == HE_ONE ? &p->pins[0].inverse : &p->pins[0].value;
  if (*made == NO_VALUE) {
    (void)ask(p, p->results[0], p->results[1], (he_noise_query){.gate = HE_GATE_CONSTANT});
    const he_step step = {.gate = HE_GATE_CONSTANT, .argument = wire == HE_ONE};
    HE_TRY(push_step(p, step, p->results[0], NULL));
    *made = last_value(p);
  }
  *value = *made;
  return HE_OK;
}

static he_status plan_output(planner *p, he_value *value, he_wire wire) {
  const size_t pin = he_wire_pin(wire);
  if (pin == 0)
    return plan_constant(p, value, wire);
  const uint32_t part = p->netlist.nodes[pin / 2].part;
  HE_TRY(load(p, pin, part));
  while (!noise_of_wire(p, p->inverses[0], wire))
    HE_TRY(denoise(p, pin, part));
  p->plan.depth = HE_MAX(p->plan.depth, p->pins[pin].depth);
  return read_wire(p, value, wire, p->inverses[0], part);
}

static he_status plan_all(planner *p) {
  const he_netlist *netlist = &p->netlist;
  p->uses = he_alloc(2 * netlist->node_count, sizeof *p->uses);
  p->pins = he_alloc(2 * netlist->node_count, sizeof *p->pins);
  p->plan.outputs = he_alloc(netlist->output_count, sizeof(he_value));
  if (!p->uses || !p->pins || !p->plan.outputs)
    return HE_FAIL_MEMORY(p->error);
  find_uses(p);
  probe_engine(p);
  for (size_t pin = 0; pin < 2 * netlist->node_count; pin++)
    p->pins[pin] = (pin_state){NO_VALUE, NO_VALUE, .unread = p->uses[pin].readers};
  for (size_t n = 1; n < netlist->node_count; n++)
    if (he_gate_inputs(netlist->nodes[n].gate) > 0)
      HE_TRY(plan_node(p, n));
  p->plan.output_count = netlist->output_count;
  for (size_t i = 0; i < netlist->output_count; i++)
    HE_TRY(plan_output(p, &p->plan.outputs[i], netlist->outputs[i]));
  return HE_OK;
}

double he_denoised_bits(const he_params *params) {
  const he_server *server = params->server;
  he_noise fresh[HE_NOISE_MAX_WORDS], denoised[HE_NOISE_MAX_WORDS];
  server->noise_of_bound(params, fresh, he_params_secret_bound(params));
  (void)server->noise_of_gate(params, (he_noise *[]){denoised, NULL},
                              &(he_noise_query){.gate = HE_GATE_DENOISE, .in = {fresh}});
  return server->bound_bits(params, server->bound_of_noise(params, denoised));
}

he_status he_threshold_check(const he_params *params, double bits, he_error *error) {
  const double least = he_denoised_bits(params);
  if (bits >= least && bits <= params->limit_bits)
    return HE_OK;
  return HE_FAIL(error, HE_ERR_PARAMS,
                 "the threshold must be from %.8g bits, the noise of a denoised bit, to the limit "
                 "of %.8g, not %.8g",
                 ceil(100 * least) / 100, floor(100 * params->limit_bits) / 100, bits);
}

he_status he_plan_make(he_plan *out, const he_circuit *circuit, const he_params *params,
                       const he_bound *input_bounds, he_error *error) {
  return he_plan_make_under(out, circuit, params, input_bounds, (he_threshold){0}, error);
}

he_status he_plan_make_under(he_plan *out, const he_circuit *circuit, const he_params *params,
                             const he_bound *input_bounds, he_threshold threshold,
                             he_error *error) {
  planner p = {.params = params, .input_bounds = input_bounds, .error = error};
  p.plan.threshold = threshold;
  he_status status = threshold.bits > 0 ? he_threshold_check(params, threshold.bits, error) : HE_OK;
  if (status == HE_OK)
    status = he_netlist_make(&p.netlist, circuit, error);
  if (status == HE_OK && params->gate_denoises[HE_GATE_FLIPPED_ADDER])
    status = he_netlist_fuse(&p.netlist, error);
  if (status == HE_OK)
    status = plan_all(&p);
  if (status != HE_OK)
    he_plan_clear(&p.plan);
  *out = p.plan;
  he_plan_verify(out, params);
  he_netlist_clear(&p.netlist);
  he_noise_store_clear(&p.store);
  he_free(p.uses);
  he_free(p.pins);
  return status;
}

static bool is_made_before(const he_plan *plan, he_value value, size_t step) {
  return value / 2 < step && value % 2 < he_gate_outputs(plan->steps[value / 2].gate);
}

void he_plan_verify(const he_plan *plan, const he_params *params) {
  for (size_t s = 0; s < plan->step_count; s++) {
    for (unsigned i = 0; i < he_gate_inputs(plan->steps[s].gate); i++)
      HE_VERIFY(is_made_before(plan, plan->steps[s].in[i], s));
    for (unsigned i = 0; i < he_gate_outputs(plan->steps[s].gate); i++)
      HE_VERIFY(params->server->bound_is_valid(params, plan->bounds[2 * s + i]));
  }
  for (size_t i = 0; i < plan->output_count; i++)
    HE_VERIFY(is_made_before(plan, plan->outputs[i], plan->step_count));
}

double he_plan_bytes(const he_plan *plan) {
  return (double)plan->step_count * (sizeof(he_step) + 2 * sizeof(he_bound));
}

void he_plan_clear(he_plan *plan) {
  he_free(plan->steps);
  he_free(plan->bounds);
  he_free(plan->outputs);
  *plan = (he_plan){0};
}
