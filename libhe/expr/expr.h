/* Programs: from text to a syntax tree, and from the tree to circuits or to plain values.
 * A mistake in a program is HE_ERR_PROGRAM, or HE_ERR_LIMIT, with a span. */
#ifndef HE_EXPR_EXPR_H
#define HE_EXPR_EXPR_H

#include "arith/linear_form.h"
#include "arith/word.h"

enum {
  HE_MAX_PROGRAM_BYTES = 16 << 20,
  HE_MAX_LITERAL_BYTES = 1 << 16,
  HE_MAX_NODES = 1 << 21, /* names, numbers and operators */
  HE_MAX_NESTING = 1000,
  HE_MAX_COLUMN_FUNCTIONS = 4096,
  HE_MAX_DECIMALS = 100
};

typedef struct he_expr he_expr;

/* `wrap` and `flags` are those of he_program_parse. The tree never changes afterwards. */
he_status he_expr_parse(he_expr **out, const char *text, size_t bytes, const he_type *wrap,
                        unsigned flags, he_error *error);
void he_expr_free(he_expr *expr);

/* The free names and the encrypted literals, in order of first use. */
typedef struct {
  const char *name;   /* a literal's is its text */
  size_t begin, end;  /* its first use */
  mpz_srcptr literal; /* NULL for a name; already wrapped */
} he_expr_input;

size_t he_expr_inputs(const he_expr *expr);
he_expr_input he_expr_input_at(const he_expr *expr, size_t input);
size_t he_expr_outputs(const he_expr *expr);
/* The bound name, or "result", or "result1", "result2" and so on. No two are the same. */
const char *he_expr_output_name(const he_expr *expr, size_t output);

/* How the caller supplies an input. A type of one number is a public constant. */
typedef struct {
  const he_type *type;
  bool is_column;
} he_binding;

/* Plain GMP, sharing nothing with arith. For single values that he_lower_rows has accepted. */
he_status he_expr_interpret(const he_expr *expr, const mpz_ptr *outputs, bool *divided_by_zero,
                            const he_binding *bindings, const mpz_srcptr *inputs, he_error *error);

/* Gates are charged to parts, numbered from 1 to he_expr_parts(), inclusive. */
typedef struct {
  const char *name; /* static: "*", "sqrt" */
  size_t begin, end;
} he_expr_part;

size_t he_expr_parts(const he_expr *expr);
he_expr_part he_expr_part_at(const he_expr *expr, uint32_t part);

/* How the rows' values of a result become one. The column functions are all made of these. */
typedef enum { HE_FOLD_NONE, HE_FOLD_SUM, HE_FOLD_MIN, HE_FOLD_MAX, HE_FOLD_COUNT } he_fold;

typedef struct {
  he_type type;
  he_fold fold;  /* under HE_FOLD_COUNT only its presence matters, and its type is 0..0 */
  uint32_t part; /* to charge the fold to */
  size_t *needs; /* the inputs whose absence makes it missing */
  size_t need_count;
  bool missing; /* of he_lower_totals: there were too few rows; its type is 0..0 */
  /* Of a sum on an engine with tallies, if its rows are linear. Each term's `bit` is an input of
   * the circuit; they rise. */
  he_linear_form *linear;
} he_result;

typedef struct he_row_translation he_row_translation;

/* A circuit takes and gives he_type_bits() bits for each value in turn, public ones included. */
typedef struct {
  he_circuit *circuit;
  he_result *results;
  size_t result_count;
  size_t *part_bits; /* [part]: the width of that operator's result, or 0 if it is not built here */
  he_row_translation *translation; /* kept for the totals, and for he_lower_onto */
  bool sums_inputs;                /* tallies might make it cheaper */
} he_lowered;

/* The circuit for one row, from every input.
 * With no column function, the results are the program's outputs, under HE_FOLD_NONE.
 * With any, they are the values to fold, each once. The outputs may then use a column only inside
 * a column function, and those do not nest. `expr` and `bindings` must outlive it. */
he_status he_lower_rows(he_lowered *out, const he_expr *expr, const he_binding *bindings,
                        const he_params *params, he_error *error);

/* Builds the rows' circuit anew on the wires of a bound one, so that it can have tallies. Failures
 * go to that circuit. Needs: rows->sums_inputs. */
void he_lower_onto(he_builder *builder, he_wire *outputs, const he_lowered *rows,
                   const he_wire *inputs);

/* A folded result: its type, and how many rows had it. With none, the type is 0..0. */
typedef struct {
  const he_type *type;
  uint64_t rows;
} he_total;

/* The circuit from the totals of the rows' results, followed by every input that is not a column,
 * to the program's outputs. Their `needs` name such inputs only. With no `params` it gives the
 * results alone, and builds no circuit. */
he_status he_lower_totals(he_lowered *out, const he_lowered *rows, const he_total *totals,
                          unsigned decimals, const he_params *params, he_error *error);
/* Accepts a zeroed one. */
void he_lowered_clear(he_lowered *lowered);

#endif
