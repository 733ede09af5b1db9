/* A Bristol circuit in the place of a program. Every output is NA where any input is. */
#ifndef HE_PROGRAM_BRISTOL_PROGRAM_H
#define HE_PROGRAM_BRISTOL_PROGRAM_H

#include "circuit/bristol.h"
#include "expr/interpret.h"

/* As he_lower_rows. Needs: each binding is a value that fits its input. */
he_status he_bristol_lower(he_lowered *out, const he_bristol *bristol, const he_setting *setting,
                           he_error *error);
/* As he_expr_interpret. */
he_status he_bristol_interpret(he_plain_output *outputs, const he_bristol *bristol,
                               const mpz_srcptr *inputs, he_error *error);

#endif
