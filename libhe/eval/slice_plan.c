#include "eval/slice_plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/verify.h"

/* A long sum is made a few terms at a time, so that its operands need not all be alive at once. */
enum { PRODUCTS_AT_ONCE = 8, NONE = HE_SLICE_NONE };

/* The steps that have made a node at each level, plus 1. */
typedef struct {
  uint32_t slices[HE_SLICE_MOST_LEVELS + 1], factors[HE_SLICE_MOST_LEVELS + 1];
} node_values;

/* A sum under way. Its products come first, and then its other terms. */
typedef struct {
  uint32_t node, partial;       /* the step that has the terms before `from`, or NONE */
  uint32_t from, next, waiting; /* so many terms in [from, next) have their nodes made */
  bool is_linear;
} frame;

typedef struct {
  he_slice_plan *plan;
  const he_slice_circuit *circuit;
  const he_slice_input *inputs;
  he_slice_noise_model model;
  he_slice_level *levels;
  node_values *values;
  frame *frames; /* room for every node */
  uint32_t part;
  bool failed; /* memory ran out, and later steps are not added */
} planner;

static double noise_of(const planner *p, uint32_t step) {
  return p->failed ? 0 : p->plan->steps[step].noise;
}

static uint32_t emit(planner *p, he_slice_form form, const he_slice_use *uses, uint32_t place,
                     double noise) {
  he_slice_plan *plan = p->plan;
  p->failed =
      p->failed ||
      !he_reserve(&plan->steps, &plan->step_capacity, plan->step_count + 1, sizeof *plan->steps) ||
      !he_reserve(&plan->uses, &plan->use_capacity, plan->use_count + form.count, sizeof *uses);
  if (p->failed)
    return 0;
  plan->steps[plan->step_count] =
      (he_slice_step){form, (uint32_t)plan->use_count, place, p->part, noise};
  for (uint32_t i = 0; i < form.count; i++)
    plan->uses[plan->use_count++] = uses[i];
  return (uint32_t)plan->step_count++;
}

static he_slice_use use_of(uint32_t step) {
  return (he_slice_use){step, NONE, NONE, 1};
}

static uint32_t emit_unary(planner *p, he_slice_gate gate, uint8_t level, uint8_t to,
                           he_slice_use use, double gain, double added) {
  return emit(p, (he_slice_form){gate, level, to, 1, 0}, &use, 0,
              gain * noise_of(p, use.left) + added);
}

static bool is_made(const planner *p, uint32_t node) {
  return p->circuit->nodes[node].op != HE_SLICE_SUM ||
         p->values[node].slices[p->levels[node].level];
}

static uint32_t slice_at(planner *p, uint32_t node, uint8_t level) {
  const he_slice_node *made = &p->circuit->nodes[node];
  const uint8_t own = p->levels[node].level;
  uint32_t *slices = p->values[node].slices;
  HE_VERIFY(is_made(p, node) && level <= own);
  if (!slices[level] && made->op == HE_SLICE_SUM) {
    slices[level] = 1 + emit_unary(p, HE_SLICE_DROP, own, level, use_of(slices[own] - 1), 1,
                                   p->model.at[level].drop);
  } else if (!slices[level]) {
    const bool is_mask = made->op == HE_SLICE_MASK;
    const he_slice_form form = {is_mask ? HE_SLICE_LOAD_MASK : HE_SLICE_LOAD, level, level, 0,
                                is_mask ? 0 : p->inputs[made->argument].index};
    slices[level] = 1 + emit(p, form, NULL, made->argument,
                             he_slice_loaded_noise(&p->model, made, p->inputs, level));
  }
  return slices[level] - 1;
}

static uint32_t factor_at(planner *p, uint32_t node, uint8_t level) {
  uint32_t *factor = &p->values[node].factors[level];
  if (!*factor)
    *factor =
        1 + emit_unary(p, HE_SLICE_EXTEND, level, level, use_of(slice_at(p, node, level)), 1, 0);
  return *factor - 1;
}

static void add_products(planner *p, frame *f, const he_slice_term *terms) {
  const uint8_t level = p->levels[f->node].product_level;
  he_slice_use uses[PRODUCTS_AT_ONCE + 1] = {use_of(f->partial)};
  uint32_t count = f->partial != NONE;
  double noise = count ? noise_of(p, f->partial) : 0;
  for (const he_slice_term *term = terms + f->from; term < terms + f->next; term++)
    if (he_slice_term_is_product(p->circuit, *term)) {
      const uint32_t left = factor_at(p, term->left, level),
                     right = factor_at(p, term->right, level);
      uses[count++] = (he_slice_use){left, right, NONE, term->weight};
      noise += abs(term->weight) * p->model.product_gain * (noise_of(p, left) + noise_of(p, right));
    }
  f->partial = emit(p, (he_slice_form){HE_SLICE_MULTIPLY, level, level, count, 0}, uses, 0, noise);
}

static uint32_t combine(planner *p, const he_slice_use *uses, uint32_t count, uint32_t constant,
                        uint8_t level) {
  if (count == 1 && uses->weight == 1 && constant == 0)
    return uses->left;
  double noise = constant != 0 || count == 0 ? p->model.at[level].plain : 0;
  for (uint32_t i = 0; i < count; i++)
    noise += abs(uses[i].weight) * noise_of(p, uses[i].left);
  return emit(p, (he_slice_form){HE_SLICE_COMBINE, level, level, count, constant}, uses, 0, noise);
}

static void add_linear_terms(planner *p, frame *f, const he_slice_term *terms, uint32_t constant) {
  const uint8_t level = p->levels[f->node].level;
  he_slice_use uses[HE_SLICE_MOST_SUMMED] = {use_of(f->partial)};
  uint32_t count = f->partial != NONE;
  for (const he_slice_term *term = terms + f->from; term < terms + f->next; term++) {
    if (he_slice_term_is_product(p->circuit, *term))
      continue;
    uint32_t value = slice_at(p, term->left, level);
    if (term->right != NONE)
      value = emit_unary(p, HE_SLICE_APPLY_MASK, level, level,
                         (he_slice_use){value, NONE, p->circuit->nodes[term->right].argument, 1},
                         p->model.mask_gain, 0);
    uses[count++] = (he_slice_use){value, NONE, NONE, term->weight};
  }
  f->partial = combine(p, uses, count, constant, level);
}

/* Adds the terms that wait. True if that finishes the sum. */
static bool flush(planner *p, frame *f) {
  const he_slice_node *node = &p->circuit->nodes[f->node];
  const he_slice_term *terms =
      node->term_count ? p->circuit->terms + node->first_term : &(he_slice_term){0};
  const he_slice_level at = p->levels[f->node];
  const bool is_last = f->next == node->term_count;
  p->part = node->part;
  if (f->is_linear)
    add_linear_terms(p, f, terms, is_last ? node->argument : 0);
  else if (f->waiting > 0)
    add_products(p, f, terms);
  f->from = f->next;
  f->waiting = 0;
  if (!is_last || f->is_linear)
    return is_last;
  if (f->partial != NONE)
    f->partial =
        emit_unary(p, HE_SLICE_RELINEARISE, at.product_level, at.level, use_of(f->partial), 1,
                   p->model.at[at.product_level].relinearise +
                       (at.level < at.product_level ? p->model.at[at.level].drop : 0));
  *f = (frame){.node = f->node, .partial = f->partial, .is_linear = true};
  return false;
}

/* A circuit may be too long a chain for the machine's stack. */
static void make(planner *p, uint32_t root) {
  size_t depth = !is_made(p, root);
  p->frames[0] = (frame){.node = root, .partial = NONE};
  while (depth > 0) {
    frame *f = &p->frames[depth - 1];
    const he_slice_node *node = &p->circuit->nodes[f->node];
    const uint32_t room =
        f->is_linear ? HE_SLICE_MOST_SUMMED - (f->partial != NONE) : PRODUCTS_AT_ONCE;
    if (f->next == node->term_count || f->waiting == room) {
      if (flush(p, f)) {
        p->values[f->node].slices[p->levels[f->node].level] = f->partial + 1;
        depth--;
      }
      continue;
    }
    const he_slice_term term = p->circuit->terms[node->first_term + f->next];
    const bool is_due = he_slice_term_is_product(p->circuit, term) != f->is_linear;
    const uint32_t operand =
        f->is_linear || !is_due || !is_made(p, term.left) ? term.left : term.right;
    if (is_due && !is_made(p, operand)) {
      p->frames[depth++] = (frame){.node = operand, .partial = NONE};
    } else {
      f->waiting += is_due;
      f->next++;
    }
  }
}

static void plan_kept(planner *p, size_t index) {
  const uint32_t node = p->circuit->kept[index];
  const uint8_t level = (uint8_t)p->model.least_level;
  make(p, node);
  p->part = p->circuit->nodes[node].part;
  const he_slice_use use = use_of(slice_at(p, node, level));
  emit(p, (he_slice_form){HE_SLICE_KEEP, level, level, 1, 0}, &use, (uint32_t)index,
       noise_of(p, use.left));
}

static int by_mask(const void *a, const void *b) {
  const he_slice_use *x = a, *y = b;
  return x->mask != y->mask ? (x->mask > y->mask) - (x->mask < y->mask)
                            : (x->left > y->left) - (x->left < y->left);
}

/* The sum of terms whose `left` is still a node. */
static uint32_t sum_for_total(planner *p, const he_slice_use *terms, size_t count, uint32_t part) {
  const uint8_t level = (uint8_t)p->model.least_level;
  he_slice_use uses[HE_SLICE_MOST_SUMMED];
  uint32_t waiting = 0;
  for (size_t i = 0; i < count; i++) {
    make(p, terms[i].left);
    p->part = part;
    uses[waiting++] =
        (he_slice_use){slice_at(p, terms[i].left, level), NONE, NONE, terms[i].weight};
    if (waiting == HE_SLICE_MOST_SUMMED || i + 1 == count) {
      uses[0] = use_of(combine(p, uses, waiting, 0, level));
      waiting = 1;
    }
  }
  return uses[0].left;
}

/* The terms under each mask are summed first, since a mask is the dear part. */
static void plan_total(planner *p, const he_slice_total *total) {
  he_slice_use *uses = he_alloc(total->term_count, sizeof *uses);
  p->failed = p->failed || !uses;
  if (!uses)
    return;
  for (uint32_t i = 0; i < total->term_count; i++) {
    const he_slice_term term = p->circuit->terms[total->first_term + i];
    uses[i] = (he_slice_use){term.left, NONE,
                             term.right == NONE ? NONE : p->circuit->nodes[term.right].argument,
                             term.weight};
  }
  qsort(uses, total->term_count, sizeof *uses, by_mask);
  uint32_t count = 0, bits = 0;
  double noise = 0;
  for (uint32_t first = 0, end = 0; first < total->term_count; first = end) {
    while (end < total->term_count && uses[end].mask == uses[first].mask)
      end++;
    const uint32_t sum = sum_for_total(p, uses + first, end - first, total->part);
    uses[count++] = (he_slice_use){sum, NONE, uses[first].mask, 1};
    noise += noise_of(p, sum);
  }
  for (uint32_t most = total->most; most > 0; most /= 2)
    bits++;
  const uint8_t level = (uint8_t)p->model.least_level;
  p->part = total->part;
  emit(p, (he_slice_form){HE_SLICE_TOTAL, level, level, count, bits}, uses,
       (uint32_t)p->plan->total_bits, noise);
  p->plan->total_bits += bits;
  he_free(uses);
}

static bool is_within_limits(const planner *p, const he_slice_limits *limits) {
  for (size_t t = 0; t < p->circuit->total_count; t++)
    if (p->circuit->totals[t].most > limits->most_total)
      return false;
  for (size_t n = 0; n < p->circuit->node_count; n++)
    if (p->levels[n].level > 0 && isinf(p->levels[n].least_noise))
      return false;
  const double kept = exp2(limits->kept_noise + HE_SLICE_NOISE_SLACK);
  const double totalled = exp2(limits->totalled_noise + HE_SLICE_NOISE_SLACK) * limits->most_total;
  for (size_t s = 0; s < p->plan->step_count; s++) {
    const he_slice_step *step = &p->plan->steps[s];
    if ((step->form.gate == HE_SLICE_KEEP && !(step->noise < kept)) ||
        (step->form.gate == HE_SLICE_TOTAL && !(step->noise < totalled)))
      return false;
  }
  return true;
}

static he_status plan_outputs(planner *p, const he_params *params, he_error *error) {
  he_slice_levels_choose(p->levels, p->circuit, p->inputs, params);
  for (size_t i = 0; i < p->circuit->kept_count; i++)
    plan_kept(p, i);
  for (size_t i = 0; i < p->circuit->total_count; i++)
    plan_total(p, &p->circuit->totals[i]);
  if (p->failed)
    return HE_FAIL_MEMORY(error);
  if (!is_within_limits(p, &params->slices))
    return HE_FAIL(error, HE_ERR_LIMIT, "a circuit on packed rows is beyond their limits of noise");
  return HE_OK;
}

he_status he_slice_plan_make(he_slice_plan *out, const he_slice_circuit *circuit,
                             const he_slice_input *inputs, const he_params *params,
                             he_error *error) {
  *out = (he_slice_plan){0};
  planner p = {.plan = out,
               .circuit = circuit,
               .inputs = inputs,
               .levels = he_alloc(circuit->node_count, sizeof *p.levels),
               .values = he_alloc(circuit->node_count, sizeof *p.values),
               .frames = he_alloc(circuit->node_count, sizeof *p.frames)};
  params->slice_server->noise_model(&p.model);
  const he_status status = p.levels && p.values && p.frames && !circuit->failed
                               ? plan_outputs(&p, params, error)
                               : HE_FAIL_MEMORY(error);
  he_free(p.levels);
  he_free(p.values);
  he_free(p.frames);
  return status;
}

void he_slice_plan_clear(he_slice_plan *plan) {
  he_free(plan->steps);
  he_free(plan->uses);
  *plan = (he_slice_plan){0};
}
