/* Chooses a cut. Reading a slot costs far less than a gate, so it is as late as it can be. */
#ifndef HE_EXPR_CUTTER_H
#define HE_EXPR_CUTTER_H

#include "expr/cut.h"

/* An input of the rows' circuit that is a stored bit. */
typedef struct {
  double noise; /* of its slices; infinite if it is in none */
  bool is_single;
  bool has_later_rows; /* in the spare slots of a block */
} he_cut_input;

/* `pass` is `whole`, or one of its earlier ones. Clear `out` even after a failure. */
he_status he_cut_make(he_cut *out, const he_lowered *whole, const he_lowered *pass,
                      const he_cut_input *inputs, const he_params *params, he_error *error);

#endif
