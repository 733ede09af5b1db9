/* The language on plain numbers. It checks the circuits, so it uses only the tree, GMP and MPFR. */
#ifndef HE_EXPR_INTERPRET_H
#define HE_EXPR_INTERPRET_H

#include "expr/expr.h"

/* How far a circuit's output may be from the right one. */
typedef enum {
  HE_EXACTLY,
  HE_WITHIN_ONE, /* of its last place, since it comes of a root or a curve */
  HE_UNDECIDED   /* it hangs on such a value that is very near a tie, which may fall either way */
} he_leeway;

typedef struct {
  mpz_t integer; /* in the result's type; 0 for NA */
  bool is_na;
  bool divided_by_zero; /* somewhere that it depends on */
  he_leeway leeway;
} he_plain_output;

/* For single values that he_lower_rows has accepted, and turned into `results`. A NULL input is NA.
 * The caller initialises the outputs' integers. */
he_status he_expr_interpret(he_plain_output *outputs, const he_expr *expr,
                            const he_setting *setting, const he_result *results,
                            const mpz_srcptr *inputs, he_error *error);

/* Whether a circuit may give this, where NULL is NA. */
bool he_plain_output_allows(const he_plain_output *right, mpz_srcptr given);

#endif
