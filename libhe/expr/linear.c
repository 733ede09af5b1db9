#include "expr/linear.h"

#include <stdlib.h>

#include "base/memory.h"

/* A step that the walk has yet to open, and what the sum multiplies it by. */
typedef struct {
  uint32_t step;
  mpz_t factor;
} multiple;

typedef struct {
  const he_graph *graph;
  const he_needed_bits *needed;
  const he_word *words;
  const he_circuit *circuit;
  he_linear_form *form;
  multiple *pending;
  size_t pending_count, pending_capacity;
  he_status status;
} walk;

static bool is_wiring(const walk *w, uint32_t step) {
  const he_type *range = he_graph_range(w->graph, step);
  const he_word *word = &w->words[step];
  if (!word->wires || w->needed[step].bits < he_type_bits(range))
    return false;
  uint32_t input;
  for (size_t i = 0; i < word->bits; i++)
    if (!he_wire_is_constant(word->wires[i]) &&
        !he_circuit_is_input(w->circuit, word->wires[i], &input))
      return false;
  return true;
}

static void add_wires(walk *w, const he_word *word, const mpz_t factor) {
  mpz_t weight;
  mpz_init(weight);
  for (size_t i = 0; i < word->bits; i++) {
    mpz_mul_2exp(weight, factor, i);
    if (he_type_is_signed(&word->type) && i + 1 == word->bits)
      mpz_neg(weight, weight);
    if (he_wire_is_inverted(word->wires[i])) { /* !b = 1 - b, and HE_ONE is !HE_ZERO */
      mpz_add(w->form->constant, w->form->constant, weight);
      mpz_neg(weight, weight);
    }
    uint32_t input;
    if (he_circuit_is_input(w->circuit, word->wires[i], &input) &&
        !he_linear_form_add(w->form, 0, input, weight))
      w->status = HE_ERR_MEMORY;
  }
  mpz_clear(weight);
}

static void push(walk *w, uint32_t step, const mpz_t factor) {
  if (!he_reserve(&w->pending, &w->pending_capacity, w->pending_count + 1, sizeof(multiple))) {
    w->status = HE_ERR_MEMORY;
    return;
  }
  w->pending[w->pending_count].step = step;
  mpz_init_set(w->pending[w->pending_count++].factor, factor);
}

/* False if the step is not linear. It may change `factor`. */
static bool open_step(walk *w, uint32_t index, mpz_t factor) {
  const he_graph_step *step = &w->graph->steps[index];
  const uint32_t x = step->operands[0], y = step->operands[1];
  const he_type *left = he_graph_range(w->graph, x), *right = he_graph_range(w->graph, y);
  if (he_type_is_constant(&step->range)) {
    mpz_addmul(w->form->constant, factor, step->range.low);
  } else if (is_wiring(w, index)) {
    add_wires(w, &w->words[index], factor);
  } else if (step->op == HE_GRAPH_ADD || step->op == HE_GRAPH_SUBTRACT) {
    push(w, x, factor);
    mpz_mul_si(factor, factor, step->op == HE_GRAPH_ADD ? 1 : -1);
    push(w, y, factor);
  } else if (step->op == HE_GRAPH_MULTIPLY &&
             (he_type_is_constant(left) || he_type_is_constant(right))) {
    mpz_mul(factor, factor, (he_type_is_constant(left) ? left : right)->low);
    push(w, he_type_is_constant(left) ? y : x, factor);
  } else if (step->op == HE_GRAPH_SHIFT_LEFT && he_type_is_constant(right)) {
    mpz_mul_2exp(factor, factor, mpz_get_ui(right->low));
    push(w, x, factor);
  } else {
    return false;
  }
  return true;
}

static int by_bit(const void *a, const void *b) {
  const uint32_t x = ((const he_weighted_bit *)a)->bit, y = ((const he_weighted_bit *)b)->bit;
  return (x > y) - (x < y);
}

/* Leaves each bit once, in order. */
static void collect_terms(he_linear_form *form) {
  size_t kept = 0;
  qsort(form->terms, form->count, sizeof *form->terms, by_bit);
  for (size_t i = 0; i < form->count; i++) {
    he_weighted_bit *term = &form->terms[i];
    if (kept > 0 && form->terms[kept - 1].bit == term->bit) {
      mpz_add(form->terms[kept - 1].weight, form->terms[kept - 1].weight, term->weight);
      mpz_clear(term->weight);
    } else {
      form->terms[kept++] = *term;
    }
  }
  form->count = kept;
}

static void describe_wires(const walk *w, uint32_t step) {
  const he_word *word = &w->words[step];
  he_linear_form *form = w->form;
  for (size_t i = 0; word->wires && i < word->bits; i++) {
    size_t first = 0;
    while (he_wire_pin(word->wires[first]) != he_wire_pin(word->wires[i]))
      first++;
    form->wires += first == i && !he_wire_is_constant(word->wires[i]);
  }
  form->is_wiring = is_wiring(w, step);
  for (size_t i = 0; i < form->count; i++) {
    const mpz_srcptr weight = form->terms[i].weight;
    form->is_wiring &= mpz_scan1(weight, 0) + 1 == mpz_sizeinbase(weight, 2);
  }
}

he_status he_linear_form_find(he_linear_form **out, const he_graph *graph, uint32_t step,
                              const he_needed_bits *needed, const he_word *words,
                              const he_circuit *circuit) {
  walk w = {graph, needed, words, circuit, .form = he_linear_form_new()};
  mpz_t one;
  mpz_init_set_ui(one, 1);
  w.status = w.form ? HE_OK : HE_ERR_MEMORY;
  push(&w, step, one);
  mpz_clear(one);
  /* Shared steps are opened once for each use, which can double at every level. */
  bool is_linear = true;
  for (size_t visits = 0; w.pending_count > 0; visits++) {
    multiple next = w.pending[--w.pending_count];
    is_linear = is_linear && w.status == HE_OK && visits <= 4 * graph->count &&
                open_step(&w, next.step, next.factor);
    mpz_clear(next.factor);
  }
  he_free(w.pending);
  *out = is_linear && w.status == HE_OK && w.form->count > 0 ? w.form : NULL;
  if (*out) {
    collect_terms(w.form);
    describe_wires(&w, step);
  } else {
    he_linear_form_free(w.form);
  }
  return w.status;
}
