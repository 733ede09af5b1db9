/* A graph's steps as bits on slices, as shallow as they can be. Each is built when it is first
 * asked for, and what would be too deep says so. */
#ifndef HE_EXPR_EMIT_SLICES_H
#define HE_EXPR_EMIT_SLICES_H

#include "expr/tabulate.h"
#include "shallow/form.h"

/* What a form is for. To be summed over rows, a product had best stay its bits' products. */
typedef enum { HE_TO_TOTAL, HE_TO_ADD_UP, HE_FORM_USES } he_form_use;

typedef struct {
  he_shallow_word binary;
  he_linear_form *forms[HE_FORM_USES];
  bool has_binary, has_form[HE_FORM_USES];
} he_sliced_step;

/* Failures are remembered by the builder's circuit. */
typedef struct {
  const he_graph *graph;
  he_shallow builder;
  he_needed_bits *needed; /* [step] */
  he_sliced_step *steps;  /* the caller sets the binary of each input */
  he_tabulator tabulator;
  unsigned nesting;
} he_slice_emitter;

/* False if memory ran out. Clear it even then. */
bool he_slice_emitter_init(he_slice_emitter *out, const he_graph *graph, const he_lowered *lowered,
                           const he_params *params);
void he_slice_emitter_clear(he_slice_emitter *e);

he_shallow_word he_slices_binary(he_slice_emitter *e, uint32_t step);
/* NULL if it is too deep. The emitter owns it. */
const he_linear_form *he_slices_form(he_slice_emitter *e, uint32_t step, he_form_use use);
/* Whether its form is had from those of its operands, with no carry. */
bool he_step_is_polynomial(const he_graph *graph, uint32_t step);

#endif
