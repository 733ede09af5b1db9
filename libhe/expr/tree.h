/* The syntax tree. Nodes lie in one array, each after its operands, so every pass is a loop.
 * A bound name is its value's node, which may therefore have many users. */
#ifndef HE_EXPR_TREE_H
#define HE_EXPR_TREE_H

#include "base/hash_index.h"
#include "expr/expr.h"
#include "expr/functions.h"

/* The bytes [begin, end) of the text. */
typedef struct {
  uint32_t begin, end;
} he_extent;

#define HE_FAIL_IN(error, status, span, ...) \
  HE_FAIL_AT(error, status, (span).begin, (span).end, __VA_ARGS__)

/* iN or uN. No bits means none. */
typedef struct {
  uint16_t bits;
  bool is_signed;
} he_width;

typedef struct {
  he_op op;
  uint32_t first_operand, operand_count; /* in the tree's `operands` */
  uint32_t item; /* an input's number, a literal's place in `literals`, or an operator's part */
  he_width cast;
  he_extent span;
  he_extent last; /* of the last operand, as it is written here */
  bool wraps;     /* its value is reduced to the program's wrap type */
  bool live;      /* an output depends on it */
} he_syntax_node;

typedef struct {
  mpz_t number; /* over 10^places */
  unsigned places;
  bool real;
  char *text;         /* NULL for a number */
  he_value_kind kind; /* of a text: HE_DATE or HE_DURATION if it spells one, or else HE_CATEGORY */
} he_literal;

typedef struct {
  char *name;
  he_extent span;
  uint32_t literal; /* its place in `literals`, or HE_ABSENT for a name */
} he_syntax_input;

typedef struct {
  char *name;
  uint32_t node;
  uint32_t element; /* of a node that gives several values */
} he_syntax_output;

struct he_expr {
  he_width wrap;
  he_syntax_node *nodes;
  size_t node_count;
  uint32_t *operands; /* nodes */
  size_t operand_count, most_operands;
  he_literal *literals; /* as written, before any wrapping */
  size_t literal_count;
  he_syntax_input *inputs;
  size_t input_count;
  he_syntax_output *outputs;
  size_t output_count;
  uint32_t *part_nodes; /* [part - 1] */
  size_t part_count;
};

static inline uint32_t he_operand(const he_expr *expr, const he_syntax_node *node, size_t index) {
  return expr->operands[node->first_operand + index];
}

/* How many values a node gives: one, but for a sort or a histogram. */
size_t he_node_values(const he_expr *expr, const he_syntax_node *node);
/* Edge `index` of a histogram's bins, from 0. Needs: its last three operands are numbers. */
void he_histogram_edge(mpq_ptr out, const he_expr *expr, const he_syntax_node *node, size_t index);
void he_literal_value(mpq_ptr out, const he_literal *literal);

/* GMP aborts when memory runs out, so a program is refused once its nodes, and ranges of this many
 * bits in all, would not fit. It asks the system: call it only now and then. */
he_status he_expr_check_memory(const he_expr *expr, uint64_t range_bits, he_error *error);

#endif
