#include "expr/functions.h"

#include <string.h>

#include "base/memory.h"

enum {
  MANY = 1 << 30,
  ANY_KIND = HE_TAKES_DATES | HE_TAKES_CATEGORIES,
  BY_ORDER = HE_TAKES_DATES | HE_PICKS,
  STATISTIC = HE_OVER_COLUMN | HE_IS_ROUNDED,
  MOVES_BITS = HE_TAKES_INTEGERS | HE_TAKES_COUNTS
};

static const char VALUES_OR_COLUMN[] = "2 arguments or more, or 1 column";

static const struct {
  const char *name;
  size_t least, most; /* operands */
  unsigned traits;
  const char *arguments; /* NULL where their number says it all */
} table[HE_OPS] = {
    [HE_OP_INPUT] = {"input", 0, 0, 0, NULL},
    [HE_OP_LITERAL] = {"literal", 0, 0, 0, NULL},
    [HE_OP_COPY] = {"wrap", 1, 1, ANY_KIND | HE_PICKS, NULL},
    [HE_OP_CAST] = {"cast", 1, 1, HE_TAKES_INTEGERS, NULL},
    [HE_OP_NEGATE] = {"-", 1, 1, 0, NULL},
    [HE_OP_COMPLEMENT] = {"~", 1, 1, HE_TAKES_INTEGERS, NULL},
    [HE_OP_ADD] = {"+", 2, 2, HE_TAKES_DATES, NULL},
    [HE_OP_SUBTRACT] = {"-", 2, 2, HE_TAKES_DATES, NULL},
    [HE_OP_MULTIPLY] = {"*", 2, 2, 0, NULL},
    [HE_OP_DIVIDE] = {"/", 2, 2, 0, NULL},
    [HE_OP_REMAINDER] = {"%", 2, 2, HE_TAKES_INTEGERS, NULL},
    [HE_OP_POWER] = {"^", 2, 2, HE_TAKES_SETTINGS, NULL},
    [HE_OP_AND] = {"&", 2, 2, HE_TAKES_INTEGERS, NULL},
    [HE_OP_OR] = {"|", 2, 2, HE_TAKES_INTEGERS, NULL},
    [HE_OP_SHIFT_LEFT] = {"<<", 2, 2, MOVES_BITS, NULL},
    [HE_OP_SHIFT_RIGHT] = {">>", 2, 2, MOVES_BITS, NULL},
    [HE_OP_SELECT] = {"?:", 3, 3, ANY_KIND | HE_PICKS, NULL},
    [HE_OP_WHERE] = {"where", 2, 2, ANY_KIND | HE_PICKS, NULL},
    [HE_OP_LESS] = {"<", 2, 2, HE_IS_CONDITION | HE_TAKES_DATES, NULL},
    [HE_OP_AT_MOST] = {"<=", 2, 2, HE_IS_CONDITION | HE_TAKES_DATES, NULL},
    [HE_OP_GREATER] = {">", 2, 2, HE_IS_CONDITION | HE_TAKES_DATES, NULL},
    [HE_OP_AT_LEAST] = {">=", 2, 2, HE_IS_CONDITION | HE_TAKES_DATES, NULL},
    [HE_OP_EQUAL] = {"==", 2, 2, HE_IS_CONDITION | ANY_KIND, NULL},
    [HE_OP_UNEQUAL] = {"!=", 2, 2, HE_IS_CONDITION | ANY_KIND, NULL},
    [HE_OP_NOT] = {"!", 1, 1, HE_IS_CONDITION, NULL},
    [HE_OP_BOTH] = {"&&", 2, 2, HE_IS_CONDITION, NULL},
    [HE_OP_EITHER] = {"||", 2, 2, HE_IS_CONDITION, NULL},

    [HE_OP_ABS] = {"abs", 1, 1, 0, NULL},
    [HE_OP_SQRT] = {"sqrt", 1, 1, 0, NULL},
    [HE_OP_EXP] = {"exp", 1, 1, HE_IS_ROUNDED, NULL},
    [HE_OP_LOG] = {"log", 1, 1, HE_IS_ROUNDED, NULL},
    [HE_OP_LOGISTIC] = {"logistic", 1, 1, HE_IS_ROUNDED, NULL},
    [HE_OP_TRUNC] = {"trunc", 1, 1, 0, NULL},
    [HE_OP_FLOOR] = {"floor", 1, 1, 0, NULL},
    [HE_OP_CEIL] = {"ceil", 1, 1, 0, NULL},
    [HE_OP_ROUND] = {"round", 1, 2, HE_TAKES_SETTINGS, "1 argument, or 2 with the places"},
    [HE_OP_MIN] = {"min", 2, MANY, BY_ORDER, VALUES_OR_COLUMN},
    [HE_OP_MAX] = {"max", 2, MANY, BY_ORDER, VALUES_OR_COLUMN},
    [HE_OP_ARGMIN] = {"argmin", 2, MANY, HE_TAKES_DATES, VALUES_OR_COLUMN},
    [HE_OP_ARGMAX] = {"argmax", 2, MANY, HE_TAKES_DATES, VALUES_OR_COLUMN},
    [HE_OP_SORT] = {"sort", 2, MANY, BY_ORDER | HE_GIVES_SEVERAL, "2 arguments or more"},
    [HE_OP_LOOKUP] = {"lookup", 2, MANY, ANY_KIND | HE_PICKS | HE_TAKES_COUNTS,
                      "an index and a list of values, as in lookup(i, [10, 20, 30])"},
    [HE_OP_ISNA] = {"isna", 1, 1, HE_IS_CONDITION | ANY_KIND, NULL},
    [HE_OP_COALESCE] = {"coalesce", 2, MANY, ANY_KIND | HE_PICKS, "2 arguments or more"},
    [HE_OP_XOR] = {"xor", 2, 2, HE_TAKES_INTEGERS, NULL},
    [HE_OP_ROTATE_LEFT] = {"rotl", 2, 2, MOVES_BITS, NULL},
    [HE_OP_ROTATE_RIGHT] = {"rotr", 2, 2, MOVES_BITS, NULL},
    [HE_OP_POPCOUNT] = {"popcount", 1, 1, HE_TAKES_INTEGERS, NULL},
    [HE_OP_CLZ] = {"clz", 1, 1, HE_TAKES_INTEGERS, NULL},
    [HE_OP_CTZ] = {"ctz", 1, 1, HE_TAKES_INTEGERS, NULL},

    [HE_OP_COUNT] = {"count", 1, 1, HE_OVER_COLUMN | ANY_KIND, NULL},
    [HE_OP_COUNTIF] = {"countif", 1, 1, HE_OVER_COLUMN, NULL},
    [HE_OP_SUM] = {"sum", 1, 1, HE_OVER_COLUMN, NULL},
    [HE_OP_MEAN] = {"mean", 1, 1, STATISTIC, NULL},
    [HE_OP_VAR] = {"var", 1, 1, STATISTIC, NULL},
    [HE_OP_SD] = {"sd", 1, 1, STATISTIC, NULL},
    [HE_OP_LEAST] = {"min", 1, 1, HE_OVER_COLUMN | BY_ORDER, NULL},
    [HE_OP_GREATEST] = {"max", 1, 1, HE_OVER_COLUMN | BY_ORDER, NULL},
    [HE_OP_ROW_OF_LEAST] = {"argmin", 1, 1, HE_OVER_COLUMN | HE_TAKES_DATES, NULL},
    [HE_OP_ROW_OF_GREATEST] = {"argmax", 1, 1, HE_OVER_COLUMN | HE_TAKES_DATES, NULL},
    [HE_OP_ANY] = {"any", 1, 1, HE_OVER_COLUMN, NULL},
    [HE_OP_ALL] = {"all", 1, 1, HE_OVER_COLUMN, NULL},
    [HE_OP_MEDIAN] = {"median", 1, 1, STATISTIC, NULL},
    [HE_OP_QUANTILE] = {"quantile", 2, 2, STATISTIC | HE_TAKES_SETTINGS,
                        "2 arguments, as in quantile(x, 0.25)"},
    [HE_OP_COV] = {"cov", 2, 2, STATISTIC, NULL},
    [HE_OP_CORR] = {"corr", 2, 2, STATISTIC, NULL},
    [HE_OP_SLOPE] = {"slope", 2, 2, STATISTIC, NULL},
    [HE_OP_INTERCEPT] = {"intercept", 2, 2, STATISTIC, NULL},
    [HE_OP_HIST] = {"hist", 4, 4, HE_OVER_COLUMN | HE_TAKES_SETTINGS | HE_GIVES_SEVERAL,
                    "4 arguments, as in hist(x, 0, 100, 10)"},
};

const char *he_op_name(he_op op) {
  return table[op].name;
}

bool he_op_has(he_op op, unsigned traits) {
  return (table[op].traits & traits) != 0;
}

const char *he_op_arguments(he_op op) {
  if (table[op].arguments)
    return table[op].arguments;
  return table[op].least == 1 ? "1 argument" : "2 arguments";
}

he_op he_function_named(const char *name) {
  he_op op = HE_FIRST_FUNCTION;
  while (op < HE_OPS && strcmp(name, table[op].name) != 0)
    op++;
  return op;
}

he_op he_function_taking(he_op named, size_t arguments) {
  he_op op = named;
  while (op < HE_OPS && (strcmp(table[named].name, table[op].name) != 0 ||
                         arguments < table[op].least || arguments > table[op].most))
    op++;
  return op;
}

/* One letter added, dropped or changed, or two swapped. */
static bool is_one_slip(const char *a, const char *b) {
  for (; *a && *a == *b; b++)
    a++;
  if (!*a || !*b)
    return strlen(a) + strlen(b) == 1;
  return strcmp(a + 1, b) == 0 || strcmp(a, b + 1) == 0 || strcmp(a + 1, b + 1) == 0 ||
         (a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0);
}

const char *he_function_likely_meant(const char *name) {
  static const char *const elsewhere[][2] = {
      {"avg", "mean"},
      {"average", "mean"},
      {"std", "sd"},
      {"stdev", "sd"},
      {"stddev", "sd"},
      {"variance", "var"},
      {"pow", "a ^ b"},
      {"power", "a ^ b"},
      {"mod", "a % b"},
      {"if", "c ? a : b"},
      {"and", "a && b"},
      {"or", "a || b"},
      {"not", "!a"},
      {"popcnt", "popcount"},
      {"ln", "log"},
      {"log2", "log(x)/log(2)"},
      {"sigmoid", "logistic"},
      {"log10", "log(x)/log(10)"},
      {"expit", "logistic"},
      {"ceiling", "ceil"},
      {"percentile", "quantile"},
      {"ifnull", "coalesce"},
      {"where", "x where c"},
      {"histogram", "hist"},
      {"isnull", "isna"},
      {"ifelse", "c ? a : b"},
      {"cor", "corr"},
  };
  for (size_t i = 0; i < HE_COUNT_OF(elsewhere); i++)
    if (strcmp(name, elsewhere[i][0]) == 0)
      return elsewhere[i][1];
  for (he_op op = HE_FIRST_FUNCTION; op < HE_OPS && strlen(name) > 2; op++)
    if (is_one_slip(name, table[op].name))
      return table[op].name;
  return NULL;
}

void he_function_list(char out[HE_FUNCTION_LIST_BYTES]) {
  for (he_op op = HE_FIRST_FUNCTION; op < HE_OPS; op++)
    if (he_function_named(table[op].name) == op)
      out = stpcpy(stpcpy(out, table[op].name), ", ");
  (void)stpcpy(out, "and the casts iN and uN");
}
