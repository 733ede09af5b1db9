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
  HE_MAX_SEVERAL = 4096, /* the values of a sort or a histogram */
  HE_MAX_PASSES = 256,
  HE_ROW_NUMBER_BITS = 13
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
  unsigned places;    /* of a literal, as in he_type */
  bool real;
} he_expr_input;

size_t he_expr_inputs(const he_expr *expr);
he_expr_input he_expr_input_at(const he_expr *expr, size_t input);
size_t he_expr_outputs(const he_expr *expr);
/* The bound name, or "result", or "result1", "result2" and so on. No two are the same. */
const char *he_expr_output_name(const he_expr *expr, size_t output);

/* How the caller supplies an input. A type of one number is a public constant. */
typedef struct {
  const he_type *type; /* a label's is not read */
  bool is_column;      /* a label is one too */
  bool is_label;
  bool has_missing; /* the server knows some of its cells, or the single value, to be missing */
} he_binding;

/* All but the text that decides a program's circuits. */
typedef struct {
  const he_binding *bindings; /* the program's inputs, and then any columns that only group */
  size_t binding_count;
  const size_t *by; /* the bindings of the encrypted columns that group the rows */
  size_t by_count;
  uint64_t rows; /* in all groups together */
  unsigned decimals;
  bool shows_missing; /* a result may be missing publicly, and not only by its NA bit */
  const he_params *params;
  bool keeps_graph; /* for he_cut_make */
  /* Where all rows are packed: how many of them a group has in a chunk on average, and how many
   * values an order statistic may count one by one. */
  double share_rows, most_counts;
} he_setting;

/* Gates are charged to parts, numbered from 1 to he_expr_parts(), inclusive. */
typedef struct {
  const char *name; /* static: "*", "sqrt" */
  size_t begin, end;
} he_expr_part;

size_t he_expr_parts(const he_expr *expr);
he_expr_part he_expr_part_at(const he_expr *expr, uint32_t part);

/* How the rows' values of a result become one. The column functions are all made of these. */
typedef enum { HE_FOLD_NONE, HE_FOLD_SUM, HE_FOLD_MIN, HE_FOLD_MAX, HE_FOLD_COUNT } he_fold;

/* Where a result is in the graph that it was built from. */
typedef struct {
  uint32_t value, na, missing;
} he_result_steps;

typedef struct {
  he_type type;
  he_fold fold;        /* under HE_FOLD_COUNT only its presence matters, and its type is 0..0 */
  uint32_t part;       /* to charge the fold to */
  bool counts_a_value; /* for an order statistic; only slices can afford that */
  bool missing;        /* always, and publicly; an output's range then means nothing */
  he_result_steps steps;
  /* If this is not 0, the result ends in a row's number within its piece, of HE_ROW_NUMBER_BITS.
   * This many bits above those are 0, and a piece sets them to the number of its first row. So the
   * cost of a piece does not depend on where it lies. */
  uint32_t first_row_bits;
  /* Of a sum on an engine with tallies, if its rows are linear. Each term's `bit` is an input of
   * the circuit; they rise. */
  he_linear_form *linear;
} he_result;

/* An input of the rows' circuit that is no stored value. All but the last kind are public. */
typedef struct {
  enum {
    HE_PORT_MISSING,    /* whether the cell of input `index` is */
    HE_PORT_LABEL,      /* whether the label that is input `index` is `text` */
    HE_PORT_ROW_NUMBER, /* in its piece, from 0 */
    HE_PORT_CARRIED     /* the next of the values that the pass before gave the row's group */
  } source;
  size_t index, bits;
  const char *text;
  uint32_t part, step;
} he_port;

typedef struct he_row_translation he_row_translation;

/* A circuit takes and gives he_type_stored_bits() bits for each value in turn, public ones included
 * but not labels. The ports follow the values. */
typedef struct he_lowered {
  he_circuit *circuit;
  /* On the same inputs, of which it reads only public ones: whether each result is missing. It is
   * NULL if that is the same in every row. */
  he_circuit *presence;
  he_result *results;
  size_t result_count;
  he_port *ports;
  size_t port_count;
  /* A median goes over the rows many times. This is the last pass, and these are the others, which
   * have the same ports and no list of them. */
  struct he_lowered *earlier;
  size_t earlier_count;
  size_t *part_bits; /* [part]: the width of that operator's result, or 0 if it is not built here */
  he_row_translation *translation; /* kept for the totals, and for he_lower_onto */
  bool sums_inputs;                /* tallies might make it cheaper */
} he_lowered;

static inline const he_lowered *he_lowered_pass(const he_lowered *whole, size_t pass) {
  return pass < whole->earlier_count ? &whole->earlier[pass] : whole;
}

/* The circuit for one row, from every input.
 * With no column function, the results are the program's outputs, under HE_FOLD_NONE.
 * With any, they are the values to fold, each once. The outputs may then use a column only inside
 * a column function, and those do not nest. `expr`, and what `setting` points to, must outlive it.
 */
he_status he_lower_rows(he_lowered *out, const he_expr *expr, const he_setting *setting,
                        he_error *error);

/* Builds the rows' circuit anew on the wires of a bound one, so that it can have tallies. Failures
 * go to that circuit. Needs: rows->sums_inputs. */
void he_lower_onto(he_builder *builder, he_wire *outputs, const he_lowered *rows,
                   const he_wire *inputs);

/* Needs: whole->translation. */
const struct he_graph *he_lowered_graph(const he_lowered *whole);

/* A folded result: its type, and how many rows had it. With none, the type is 0..0. */
typedef struct {
  const he_type *type;
  uint64_t rows;
} he_total;

/* The circuit from the totals of one pass, every input that is not a column, and the values that
 * were carried into the pass. It gives the values to carry on or, after the last pass, the
 * program's outputs for each secret group in turn. With no `params` it gives the results alone. */
he_status he_lower_totals(he_lowered *out, const he_lowered *rows, size_t pass,
                          const he_total *totals, const he_params *params, he_error *error);
/* Accepts a zeroed one. */
void he_lowered_clear(he_lowered *lowered);

#endif
