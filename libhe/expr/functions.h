/* The one table of the language's operators and functions. */
#ifndef HE_EXPR_FUNCTIONS_H
#define HE_EXPR_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>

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
  HE_OP_WHERE,
  HE_OP_LESS,
  HE_OP_AT_MOST,
  HE_OP_GREATER,
  HE_OP_AT_LEAST,
  HE_OP_EQUAL,
  HE_OP_UNEQUAL,
  HE_OP_NOT,
  HE_OP_BOTH,
  HE_OP_EITHER,
  /* Functions of values */
  HE_OP_ABS,
  HE_OP_SQRT,
  HE_OP_EXP,
  HE_OP_LOG,
  HE_OP_LOGISTIC,
  HE_OP_TRUNC,
  HE_OP_FLOOR,
  HE_OP_CEIL,
  HE_OP_ROUND,
  HE_OP_MIN,
  HE_OP_MAX,
  HE_OP_ARGMIN,
  HE_OP_ARGMAX,
  HE_OP_SORT,
  HE_OP_LOOKUP,
  HE_OP_ISNA,
  HE_OP_COALESCE,
  HE_OP_XOR,
  HE_OP_ROTATE_LEFT,
  HE_OP_ROTATE_RIGHT,
  HE_OP_POPCOUNT,
  HE_OP_CLZ,
  HE_OP_CTZ,
  /* Column functions */
  HE_OP_COUNT,
  HE_OP_COUNTIF,
  HE_OP_SUM,
  HE_OP_MEAN,
  HE_OP_VAR,
  HE_OP_SD,
  HE_OP_LEAST,
  HE_OP_GREATEST,
  HE_OP_ROW_OF_LEAST,
  HE_OP_ROW_OF_GREATEST,
  HE_OP_ANY,
  HE_OP_ALL,
  HE_OP_MEDIAN,
  HE_OP_QUANTILE,
  HE_OP_COV,
  HE_OP_CORR,
  HE_OP_SLOPE,
  HE_OP_INTERCEPT,
  HE_OP_HIST,
  HE_OPS,
  HE_FIRST_FUNCTION = HE_OP_ABS
} he_op;

typedef enum {
  HE_OVER_COLUMN = 1 << 0,
  HE_IS_CONDITION = 1 << 1,
  HE_GIVES_SEVERAL = 1 << 2, /* so it is an output only */
  HE_TAKES_INTEGERS = 1 << 3,
  /* After the first operand, those made of literals alone stay public. Settings also never wrap. */
  HE_TAKES_COUNTS = 1 << 4,
  HE_TAKES_SETTINGS = 1 << 5,
  HE_TAKES_DATES = 1 << 6,
  HE_TAKES_CATEGORIES = 1 << 7,
  HE_IS_ROUNDED = 1 << 8, /* even on whole operands, its output has --decimals places */
  HE_PICKS = 1 << 9       /* its value is one of its operands' */
} he_op_trait;

const char *he_op_name(he_op op);
/* Whether it has any of these traits. */
bool he_op_has(he_op op, unsigned traits);
/* Completes "NAME takes". */
const char *he_op_arguments(he_op op);

/* The first function with this name, in lower case, or HE_OPS. */
he_op he_function_named(const char *name);
/* The function that has the name of `named` and takes so many arguments, or HE_OPS. */
he_op he_function_taking(he_op named, size_t arguments);
/* What the writer of an unknown name may have meant, or NULL. */
const char *he_function_likely_meant(const char *name);

enum { HE_FUNCTION_LIST_BYTES = 512 };
/* "abs, sqrt, ...", with each name once. */
void he_function_list(char out[HE_FUNCTION_LIST_BYTES]);

#endif
