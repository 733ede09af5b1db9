/* A tree while it is being parsed: its names, its literals and its outputs. */
#ifndef HE_EXPR_SYNTAX_BUILDER_H
#define HE_EXPR_SYNTAX_BUILDER_H

#include "base/hash_index.h"
#include "expr/lexer.h"

/* A node, and where this use of it is written. */
typedef struct {
  uint32_t node;
  he_extent span;
} he_subexpr;

/* One of a statement's comma list. */
typedef struct {
  uint32_t node;
  uint32_t symbol; /* the bound name that it goes by, or HE_ABSENT */
} he_item;

typedef struct he_symbol he_symbol;
typedef struct he_node_info he_node_info;

/* Zero it, then set the first four fields. */
typedef struct {
  he_expr *expr;
  he_program_text source;
  unsigned flags;
  he_error *error;

  he_node_info *infos; /* [node] */
  he_symbol *symbols;
  he_index symbol_index;
  he_item *items; /* of the latest statement */
  size_t symbol_count, item_count;
  size_t node_capacity, info_capacity, operand_capacity, literal_capacity, symbol_capacity,
      item_capacity;
} he_syntax_builder;

/* Leaves the tree to its owner. */
void he_syntax_builder_clear(he_syntax_builder *builder);

/* `span` takes in the sign of a negative one. */
he_status he_syntax_add_literal(he_syntax_builder *builder, he_subexpr *out, const he_token *token,
                                bool negative, he_extent span);
/* The value bound to a name, or else an input. */
he_status he_syntax_add_name(he_syntax_builder *builder, he_subexpr *out, he_extent name);
/* `out` may be one of the operands. */
he_status he_syntax_add_operator(he_syntax_builder *builder, he_subexpr *out, he_op op,
                                 const he_subexpr *operands, size_t count, he_extent span);
bool he_syntax_is_of_literals(const he_syntax_builder *builder, he_subexpr value);
/* Whether it is written with a hexadecimal or binary literal, even through a bound name. */
bool he_syntax_has_bit_pattern(const he_syntax_builder *builder, he_subexpr value);
/* Makes a bare input wrap, as every other value does already. */
he_status he_syntax_wrap(he_syntax_builder *builder, he_subexpr *value);

/* Adds a value to the latest statement, and binds `name` to it unless that is NULL. */
he_status he_syntax_add_item(he_syntax_builder *builder, he_subexpr value, const he_extent *name);
/* Makes the latest statement the outputs, and numbers the inputs and the parts. */
he_status he_syntax_finish(he_syntax_builder *builder);

#endif
