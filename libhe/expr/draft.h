/* A tree while it is being parsed: its names, its literals and its outputs. */
#ifndef HE_EXPR_DRAFT_H
#define HE_EXPR_DRAFT_H

#include "base/hash_index.h"
#include "expr/lexer.h"

/* A node, and where this use of it is written. */
typedef struct {
  uint32_t node;
  he_extent span;
} he_phrase;

/* One of a statement's comma list. */
typedef struct {
  uint32_t node;
  uint32_t symbol; /* the bound name that it goes by, or HE_ABSENT */
} he_item;

typedef struct he_symbol he_symbol;
typedef struct he_note he_note;

/* Zero it, then set the first four fields. */
typedef struct {
  he_expr *expr;
  he_program_text source;
  unsigned flags;
  he_error *error;

  he_note *notes; /* [node] */
  he_symbol *symbols;
  he_index symbol_index;
  he_item *items; /* of the latest statement */
  size_t symbol_count, item_count;
  size_t node_capacity, note_capacity, number_capacity, symbol_capacity, item_capacity;
} he_draft;

/* Leaves the tree to its owner. */
void he_draft_clear(he_draft *draft);

/* `span` takes in the sign of a negative one. */
he_status he_draft_literal(he_draft *draft, he_phrase *out, const he_token *digits, bool negative,
                           he_extent span);
/* The value bound to a name, or else an input. */
he_status he_draft_name(he_draft *draft, he_phrase *out, he_extent name);
/* `out` may be one of the operands. */
he_status he_draft_operator(he_draft *draft, he_phrase *out, he_op op, const he_phrase *operands,
                            he_extent span);
bool he_draft_is_of_literals(const he_draft *draft, he_phrase phrase);
/* Whether it is written with a hexadecimal or binary literal, even through a bound name. */
bool he_draft_has_bit_pattern(const he_draft *draft, he_phrase phrase);
/* Makes a bare input wrap, as every other value does already. */
he_status he_draft_wrap(he_draft *draft, he_phrase *value);

/* Adds a value to the latest statement, and binds `name` to it unless that is NULL. */
he_status he_draft_item(he_draft *draft, he_phrase value, const he_extent *name);
/* Makes the latest statement the outputs, and numbers the inputs and the parts. */
he_status he_draft_finish(he_draft *draft);

#endif
