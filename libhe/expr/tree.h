/* The syntax tree. Nodes lie in one array, each after its operands, so every pass is a loop.
 * A bound name is its value's node, which may therefore have many users. */
#ifndef HE_EXPR_TREE_H
#define HE_EXPR_TREE_H

#include "expr/expr.h"

typedef enum {
  HE_OP_INPUT,
  HE_OP_LITERAL,
  HE_OP_COPY, /* an input that is a statement by itself or follows a '+', and so has to wrap */
  HE_OP_CAST,
  HE_OP_NEGATE,
  HE_OP_COMPLEMENT,
  HE_OP_ADD,
  HE_OP_SUBTRACT,
  HE_OP_MULTIPLY,
  HE_OP_DIVIDE,
  HE_OP_REMAINDER,
  HE_OP_POWER,
  HE_OP_AND,
  HE_OP_OR,
  HE_OP_SHIFT_LEFT,
  HE_OP_SHIFT_RIGHT,
  HE_OP_SELECT,
  /* Conditions */
  HE_OP_LESS,
  HE_OP_AT_MOST,
  HE_OP_GREATER,
  HE_OP_AT_LEAST,
  HE_OP_EQUAL,
  HE_OP_UNEQUAL,
  HE_OP_NOT,
  HE_OP_BOTH,
  HE_OP_EITHER,
  /* Functions */
  HE_OP_ABS,
  HE_OP_SQRT,
  HE_OP_MIN,
  HE_OP_MAX,
  HE_OP_XOR,
  HE_OP_ROTATE_LEFT,
  HE_OP_ROTATE_RIGHT,
  HE_OP_POPCOUNT,
  HE_OP_CLZ,
  HE_OP_CTZ,
  /* Column functions */
  HE_OP_SUM,
  HE_OP_MEAN,
  HE_OP_VAR,
  HE_OP_SD,
  HE_OP_COUNT,
  HE_OP_COUNTIF,
  HE_OP_LEAST,
  HE_OP_GREATEST,
  HE_OP_ANY,
  HE_OP_ALL,
  HE_OPS
} he_op;

const char *he_op_name(he_op op);
unsigned he_op_operands(he_op op);

static inline bool he_op_is_condition(he_op op) {
  return op >= HE_OP_LESS && op <= HE_OP_EITHER;
}

static inline bool he_op_is_over_column(he_op op) {
  return op >= HE_OP_SUM;
}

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
  uint32_t operands[3];
  uint32_t item; /* an input's number, a literal's place in `numbers`, or an operator's part */
  he_width cast;
  he_extent span;
  he_extent last; /* of the last operand, as it is written here */
  bool wraps;     /* its value is reduced to the program's wrap type */
  bool live;      /* an output depends on it */
} he_syntax_node;

typedef struct {
  char *name;
  he_extent span;
  bool is_literal;
  mpz_t literal;
} he_syntax_input;

typedef struct {
  char *name;
  uint32_t node;
} he_syntax_output;

struct he_expr {
  he_width wrap;
  he_syntax_node *nodes;
  size_t node_count;
  mpz_t *numbers; /* as written, before any wrapping */
  size_t number_count;
  he_syntax_input *inputs;
  size_t input_count;
  he_syntax_output *outputs;
  size_t output_count;
  uint32_t *part_nodes; /* [part - 1] */
  size_t part_count;
};

/* GMP aborts when memory runs out, so a program is refused once its nodes, and ranges of this many
 * bits in all, would not fit. It asks the system: call it only now and then. */
he_status he_expr_check_memory(const he_expr *expr, uint64_t range_bits, he_error *error);

#endif
