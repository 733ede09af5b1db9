#include "expr/cutter.h"

#include <math.h>
#include <stdlib.h>

#include "expr/emit_slices.h"
#include "expr/rest.h"

/* The ports are the graph's last inputs. Gives whether any stored bit fills spare slots. */
static bool set_inputs(he_cut *cut, he_slice_emitter *e, const he_lowered *whole,
                       const he_cut_input *inputs) {
  he_shallow *b = &e->builder;
  size_t port = 0;
  bool fills_spares = false;
  for (uint32_t i = 0, input = 0; i < e->graph->count; i++) {
    const he_graph_step *step = &e->graph->steps[i];
    if (step->op != HE_GRAPH_INPUT)
      continue;
    const he_port *own =
        port < whole->port_count && whole->ports[port].step == i ? &whole->ports[port++] : NULL;
    const he_shallow_word word =
        he_shallow_word_new(b, he_type_bits(&step->range), he_type_is_signed(&step->range));
    for (size_t bit = 0; word.bits && bit < word.count; bit++, input++) {
      fills_spares =
          fills_spares || (!own && (inputs[input].is_single || inputs[input].has_later_rows));
      if (!own)
        word.bits[bit] = he_shallow_input(b, input, inputs[input].noise);
      else if (own->source == HE_PORT_MISSING || own->source == HE_PORT_LABEL)
        word.bits[bit] = he_shallow_mask(b, (uint32_t)cut->port_masks);
      else
        word.bits[bit] = HE_BIT_TOO_DEEP;
      cut->port_masks += own && own->source != HE_PORT_CARRIED;
    }
    e->steps[i].binary = word;
    e->steps[i].has_binary = true;
  }
  return fills_spares;
}

/* ---- Sums --------------------------------------------------------------------------------- */

static int by_odd_part(const void *first, const void *second) {
  const he_weighted_bit *x = first, *y = second;
  mpz_t left, right;
  mpz_inits(left, right, NULL);
  mpz_tdiv_q_2exp(left, x->weight, mpz_scan1(x->weight, 0));
  mpz_tdiv_q_2exp(right, y->weight, mpz_scan1(y->weight, 0));
  int order = mpz_cmp(left, right);
  order = order ? order : mpz_cmp(x->weight, y->weight);
  mpz_clears(left, right, NULL);
  return order ? order : (x->input > y->input) - (x->input < y->input);
}

/* False if a term is too noisy to total, over the two blocks of a chunk. */
static bool split_terms(he_cut_sum *out, he_shallow *b, const he_linear_form *form,
                        const he_cut_input *inputs) {
  const he_slice_limits *limits = &b->params->slices;
  const double most_noise = limits->totalled_noise + log2(limits->most_total) - 1;
  bool fits = true;
  mpz_t weight;
  mpz_init(weight);
  mpz_set(out->totalled->constant, form->constant);
  for (size_t i = 0; fits && i < form->count; i++) {
    const he_weighted_bit *term = &form->terms[i];
    const he_slice_node node = b->circuit.nodes[term->input];
    if (node.op == HE_SLICE_INPUT && inputs[node.argument].is_single) {
      b->circuit.failed |= !he_linear_form_add(out->singles, node.argument, 0, term->weight);
      continue;
    }
    /* -w * x is w * (1 - x) - w. */
    const bool is_negative = mpz_sgn(term->weight) < 0;
    if (is_negative)
      mpz_add(out->totalled->constant, out->totalled->constant, term->weight);
    mpz_abs(weight, term->weight);
    fits = he_shallow_noise(b, 2 * term->input) < INFINITY;
    const uint32_t counted = !fits ? 0
                             : is_negative || node.op == HE_SLICE_MASK
                                 ? he_shallow_output(b, 2 * term->input + is_negative)
                                 : term->input;
    fits = fits && he_shallow_noise(b, 2 * counted) <= most_noise;
    b->circuit.failed |= !he_linear_form_add(out->totalled, counted, 0, weight);
  }
  mpz_clear(weight);
  if (out->totalled->count > 0)
    qsort(out->totalled->terms, out->totalled->count, sizeof(he_weighted_bit), by_odd_part);
  return fits;
}

static void find_sum(he_cut_sum *out, he_slice_emitter *e, const he_result *result,
                     const he_cut_input *inputs) {
  const he_linear_form *form = he_slices_form(e, result->steps.value, HE_TO_TOTAL);
  if (!form)
    return;
  *out = (he_cut_sum){he_linear_form_new(), he_linear_form_new()};
  e->builder.circuit.failed |= !out->totalled || !out->singles;
  e->builder.part = result->part;
  if (e->builder.circuit.failed || !split_terms(out, &e->builder, form, inputs)) {
    he_linear_form_free(out->totalled);
    out->totalled = NULL;
  }
}

/* ---- Rows --------------------------------------------------------------------------------- */

/* A missing row is stored as zeros. So is a spare slot, where it could show an input. */
static bool keep_result(he_cut *cut, he_slice_emitter *e, const he_result *result, size_t index,
                        bool fills_spares) {
  he_shallow *b = &e->builder;
  const he_shallow_word value = he_slices_binary(e, result->steps.value);
  const he_shallow_word na = he_slices_binary(e, result->steps.na);
  const he_literal_bit present = result->steps.missing != HE_GRAPH_ZERO || fills_spares
                                     ? he_shallow_mask(b, (uint32_t)(cut->port_masks + index))
                                     : HE_BIT_ONE;
  const size_t bits = he_type_stored_bits(&result->type);
  b->part = result->part;
  b->circuit.failed |=
      !he_reserve(&cut->kept, &cut->kept_capacity, cut->kept_count + bits, sizeof *cut->kept);
  for (size_t i = 0; i < bits; i++) {
    const bool is_na = result->type.nullable && i + 1 == bits;
    const he_literal_bit bit = he_shallow_and(
        b, is_na ? he_shallow_word_bit(na, 0) : he_shallow_word_bit(value, i), present);
    if (!he_shallow_can_keep(b, bit))
      return false;
    cut->kept[cut->kept_count++] = he_shallow_output(b, bit);
  }
  return true;
}

/* ---- The whole ---------------------------------------------------------------------------- */

static he_status price(he_cut *cut, const he_params *params, he_error *error) {
  const he_slice_circuit *circuit = &cut->circuit;
  uint8_t *heights = he_alloc(circuit->node_count, 1); /* 1 + the products after it; 0 if dead */
  if (!heights)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < cut->kept_count; i++)
    heights[cut->kept[i]] = 1;
  for (size_t r = 0; r < cut->result_count; r++)
    for (size_t i = 0; cut->sums[r].totalled && i < cut->sums[r].totalled->count; i++)
      heights[cut->sums[r].totalled->terms[i].input] = 1;
  for (uint32_t n = (uint32_t)circuit->node_count; n-- > 0;) {
    const he_slice_node *node = &circuit->nodes[n];
    if (heights[n] == 0 || node->op != HE_SLICE_SUM)
      continue;
    cut->seconds += he_slice_sum_cost(params, circuit, n, heights[n] - 1U);
    for (uint32_t i = 0; i < node->term_count; i++) {
      const he_slice_term term = circuit->terms[node->first_term + i];
      const uint8_t height = heights[n] + (term.right != HE_SLICE_NONE);
      heights[term.left] = HE_MAX(heights[term.left], height);
      if (term.right != HE_SLICE_NONE)
        heights[term.right] = HE_MAX(heights[term.right], height);
    }
  }
  he_free(heights);
  return HE_OK;
}

static he_status divide(he_cut *cut, he_slice_emitter *e, const he_lowered *whole,
                        const he_lowered *pass, const he_cut_input *inputs, he_error *error) {
  const bool fills_spares = set_inputs(cut, e, whole, inputs);
  bool gives_all = true;
  for (size_t r = 0; r < pass->result_count && !e->builder.circuit.failed; r++) {
    const he_result *result = &pass->results[r];
    if (result->fold == HE_FOLD_SUM)
      find_sum(&cut->sums[r], e, result, inputs);
    gives_all =
        gives_all && (result->fold == HE_FOLD_NONE ? keep_result(cut, e, result, r, fills_spares)
                                                   : he_cut_gives(cut, result, r));
  }
  if (!gives_all && !e->builder.circuit.failed)
    HE_TRY(he_rest_build(cut, e, pass, error));
  if (e->builder.circuit.failed)
    return HE_FAIL_MEMORY(error);
  cut->circuit = e->builder.circuit;
  cut->noise = e->builder.noise;
  e->builder.circuit = (he_slice_circuit){0};
  e->builder.noise = NULL;
  return price(cut, e->builder.params, error);
}

he_status he_cut_make(he_cut *out, const he_lowered *whole, const he_lowered *pass,
                      const he_cut_input *inputs, const he_params *params, he_error *error) {
  *out = (he_cut){.sums = he_alloc(pass->result_count, sizeof *out->sums),
                  .result_count = pass->result_count};
  he_slice_emitter e;
  const he_status status =
      he_slice_emitter_init(&e, he_lowered_graph(whole), pass, params) && out->sums
          ? divide(out, &e, whole, pass, inputs, error)
          : HE_FAIL_MEMORY(error);
  he_slice_emitter_clear(&e);
  return status;
}
