/* The state that the language's rules share while a tree becomes a graph. */
#ifndef HE_EXPR_TRANSLATION_H
#define HE_EXPR_TRANSLATION_H

#include "expr/meaning.h"
#include "expr/precision.h"

/* A refusal is remembered, like the graph's failures, and the rule then returns any value. */
typedef struct {
  const he_expr *expr;
  const he_setting *setting;
  he_precision *precision;
  he_error *error;
  he_status refusal;
  uint32_t node; /* the one in hand */

  he_graph graph;
  he_meaning *inputs;   /* [binding] */
  he_meaning *values;   /* [node] */
  he_meaning *operands; /* of the node in hand: copies, for its rule to change */
  he_meaning *elements; /* of the nodes that give several values */
  size_t element_count, element_capacity;
  he_port *ports;
  size_t port_count, port_capacity;
  uint64_t checked_bits; /* the graph's range_bits when memory was last checked */
} he_translation;

/* Clear it even if this fails. */
he_status he_translation_init(he_translation *out, const he_expr *expr, const he_setting *setting,
                              he_precision *precision, he_error *error);
/* Accepts a zeroed one, and leaves one. */
void he_translation_clear(he_translation *t);

/* Takes a node in hand. */
const he_syntax_node *he_translation_enter(he_translation *t, uint32_t node);
static inline const he_syntax_node *he_translation_node(const he_translation *t) {
  return &t->expr->nodes[t->node];
}

static inline bool he_translation_failed(const he_translation *t) {
  return t->refusal != HE_OK || t->graph.failure != HE_OK;
}

/* Only the first refusal counts. */
#define HE_REFUSE_IN(t, status, span, ...) \
  ((t)->refusal = \
       (t)->refusal != HE_OK ? (t)->refusal : HE_FAIL_IN((t)->error, status, span, __VA_ARGS__))
#define HE_REFUSE(t, ...) HE_REFUSE_IN(t, HE_ERR_PROGRAM, he_translation_node(t)->span, __VA_ARGS__)
void he_translation_too_wide(he_translation *t, const char *advice);
/* Refuses a step that is wider than HE_MAX_BITS. */
void he_translation_check_width(he_translation *t, uint32_t step);
/* Reports a refusal, the graph's failure, or too little memory. */
he_status he_translation_status(he_translation *t);

/* Asks for more places beneath the node in hand, if `error` is above `allowed`. */
void he_translation_demand(he_translation *t, double error, double allowed);
void he_translation_add_element(he_translation *t, he_meaning element);
/* Notes where the circuit's latest input comes from. */
void he_translation_add_port(he_translation *t, he_port port);

#endif
