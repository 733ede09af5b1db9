#include "eval/slice_levels.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* Of a node's slack, its products may add this share, and so may the rest of its sum. What is left
 * goes to its operands, at a cost of 0.4 bits a node. */
static const double OWN_SHARE = 0.125;

static he_slice_noise_model model_of(const he_params *params) {
  he_slice_noise_model model;
  params->slice_server->noise_model(&model);
  return model;
}

double he_slice_stored_noise(const he_params *params, const he_bits *run, size_t index) {
  (void)params;
  return (double)he_bits_bound(run, index) / HE_SLICE_BOUND_STEPS;
}

double he_slice_loaded_noise(const he_slice_noise_model *model, const he_slice_node *node,
                             const he_slice_input *inputs, unsigned level) {
  if (node->op == HE_SLICE_MASK)
    return model->at[level].plain;
  const he_slice_input *input = &inputs[node->argument];
  const double stored =
      exp2((double)he_bits_bound(input->bits, input->index) / HE_SLICE_BOUND_STEPS);
  return input->bits->packed.packing == HE_PACKED_SLICES ? stored : stored * model->at[level].fresh;
}

/* A term multiplies the noise of its left node, and in a product that of its right, by this. */
static double gain_of(const he_slice_noise_model *model, const he_slice_circuit *circuit,
                      he_slice_term term) {
  return abs(term.weight) * (term.right == HE_SLICE_NONE               ? 1
                             : he_slice_term_is_product(circuit, term) ? model->product_gain
                                                                       : model->mask_gain);
}

/* The noise of a node that is no mask. */
typedef double noise_fn(const void *context, uint32_t node);

static double least_sum_noise(const he_slice_noise_model *model, const he_slice_circuit *circuit,
                              const he_slice_node *node, noise_fn *noise_of, const void *context) {
  const double plain = model->at[model->top_level].plain;
  double noise = plain, product_weight = 0;
  for (uint32_t i = 0; i < node->term_count; i++) {
    const he_slice_term term = circuit->terms[node->first_term + i];
    double operands =
        circuit->nodes[term.left].op == HE_SLICE_MASK ? plain : noise_of(context, term.left);
    if (he_slice_term_is_product(circuit, term)) {
      operands += noise_of(context, term.right);
      product_weight += abs(term.weight);
    }
    noise += gain_of(model, circuit, term) * operands;
  }
  if (product_weight > model->most_product_weight)
    return INFINITY;
  return noise + (product_weight > 0 ? model->at[model->top_level].relinearise : 0);
}

static double noise_from_bits(const void *bits, uint32_t node) {
  return exp2(((const double *)bits)[node]);
}

double he_slice_sum_noise(const he_params *params, const he_slice_circuit *circuit, uint32_t node,
                          const double *noise) {
  const he_slice_noise_model model = model_of(params);
  return log2(least_sum_noise(&model, circuit, &circuit->nodes[node], noise_from_bits, noise));
}

/* It takes each product to have one factor that no other has. */
double he_slice_sum_cost(const he_params *params, const he_slice_circuit *circuit, uint32_t node,
                         unsigned depth_left) {
  const he_slice_noise_model model = model_of(params);
  const he_slice_node *sum = &circuit->nodes[node];
  uint32_t products = 0, masked = 0;
  for (uint32_t i = 0; i < sum->term_count; i++) {
    const he_slice_term term = circuit->terms[sum->first_term + i];
    products += he_slice_term_is_product(circuit, term);
    masked += term.right != HE_SLICE_NONE && !he_slice_term_is_product(circuit, term);
  }
  const double growth = pow(2 * model.product_gain, depth_left + (products > 0));
  uint8_t level = (uint8_t)model.least_level;
  while (level < model.top_level && log2(model.at[level].drop * growth) > params->slices.kept_noise)
    level++;
  double (*cost)(const he_slice_form *) = params->slice_server->cost;
  double seconds = masked * cost(&(he_slice_form){HE_SLICE_APPLY_MASK, level, level, 1, 0});
  if (sum->term_count > products || sum->argument != 0)
    seconds +=
        cost(&(he_slice_form){HE_SLICE_COMBINE, level, level, sum->term_count - products, 0});
  if (products > 0)
    seconds += products * cost(&(he_slice_form){HE_SLICE_EXTEND, level, level, 1, 0}) +
               cost(&(he_slice_form){HE_SLICE_MULTIPLY, level, level, products, 0}) +
               cost(&(he_slice_form){HE_SLICE_RELINEARISE, level, level, 1, 0});
  return seconds;
}

typedef struct {
  he_slice_level *levels;
  const he_slice_circuit *circuit;
  const he_slice_input *inputs;
  he_slice_noise_model model;
} chooser;

static double noise_from_levels(const void *levels, uint32_t node) {
  return ((const he_slice_level *)levels)[node].least_noise;
}

/* What a node gains by being read at a level. */
static double added_by_reading(const chooser *c, uint32_t node, unsigned level) {
  const he_slice_node *read = &c->circuit->nodes[node];
  return read->op == HE_SLICE_SUM ? c->model.at[level].drop
                                  : he_slice_loaded_noise(&c->model, read, c->inputs, level) -
                                        c->levels[node].least_noise;
}

/* What a sum's products, or else its other terms, add if they are made below the top level. */
static double added_at(const chooser *c, const he_slice_node *node, bool products, unsigned level) {
  double added = products ? c->model.at[level].relinearise
                          : c->model.at[level].plain + c->model.at[level].drop;
  for (uint32_t i = 0; i < node->term_count; i++) {
    const he_slice_term term = c->circuit->terms[node->first_term + i];
    if (he_slice_term_is_product(c->circuit, term) == products)
      added += gain_of(&c->model, c->circuit, term) *
               (added_by_reading(c, term.left, level) +
                (products ? added_by_reading(c, term.right, level) : 0));
  }
  return added;
}

static uint8_t lowest_level(const chooser *c, uint32_t node, bool products, uint8_t level) {
  while (level < c->model.top_level && !(added_at(c, &c->circuit->nodes[node], products, level) <=
                                         OWN_SHARE * c->levels[node].slack))
    level++;
  return level;
}

static void demand(chooser *c, uint32_t node, unsigned level, double slack) {
  he_slice_level *at = &c->levels[node];
  at->slack = at->level == 0 ? slack : fmin(at->slack, slack);
  at->level = (uint8_t)HE_MAX(at->level, level);
}

static void choose_for_sum(chooser *c, uint32_t node) {
  const he_slice_node *sum = &c->circuit->nodes[node];
  he_slice_level *at = &c->levels[node];
  at->level = lowest_level(c, node, false, at->level);
  at->product_level = lowest_level(c, node, true, at->level);
  double gains = 0;
  for (uint32_t i = 0; i < sum->term_count; i++) {
    const he_slice_term term = c->circuit->terms[sum->first_term + i];
    gains +=
        gain_of(&c->model, c->circuit, term) * (1 + he_slice_term_is_product(c->circuit, term));
  }
  for (uint32_t i = 0; i < sum->term_count; i++) {
    const he_slice_term term = c->circuit->terms[sum->first_term + i];
    const bool is_product = he_slice_term_is_product(c->circuit, term);
    const double slack = (1 - 2 * OWN_SHARE) * at->slack / gains;
    demand(c, term.left, is_product ? at->product_level : at->level, slack);
    if (is_product)
      demand(c, term.right, at->product_level, slack);
  }
}

/* The roundings on the way to the least level are far under any output's limit. */
static void demand_outputs(chooser *c, const he_slice_limits *limits) {
  const he_slice_circuit *circuit = c->circuit;
  for (size_t i = 0; i < circuit->kept_count; i++)
    demand(c, circuit->kept[i], c->model.least_level,
           exp2(limits->kept_noise) - c->levels[circuit->kept[i]].least_noise);
  for (size_t t = 0; t < circuit->total_count; t++) {
    const he_slice_total *total = &circuit->totals[t];
    double slack = exp2(limits->totalled_noise) * limits->most_total, weights = 0;
    for (uint32_t i = total->first_term; i < total->first_term + total->term_count; i++) {
      slack -= abs(circuit->terms[i].weight) * c->levels[circuit->terms[i].left].least_noise;
      weights += abs(circuit->terms[i].weight);
    }
    for (uint32_t i = total->first_term; i < total->first_term + total->term_count; i++)
      demand(c, circuit->terms[i].left, c->model.least_level, slack / weights);
  }
}

void he_slice_levels_choose(he_slice_level *levels, const he_slice_circuit *circuit,
                            const he_slice_input *inputs, const he_params *params) {
  chooser c = {levels, circuit, inputs, model_of(params)};
  for (size_t n = 0; n < circuit->node_count; n++) {
    const he_slice_node *node = &circuit->nodes[n];
    levels[n].least_noise =
        node->op == HE_SLICE_SUM
            ? least_sum_noise(&c.model, circuit, node, noise_from_levels, levels)
            : he_slice_loaded_noise(&c.model, node, inputs, c.model.top_level);
  }
  demand_outputs(&c, &params->slices);
  for (size_t n = circuit->node_count; n-- > 0;)
    if (levels[n].level > 0 && circuit->nodes[n].op == HE_SLICE_SUM)
      choose_for_sum(&c, (uint32_t)n);
}
