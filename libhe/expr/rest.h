/* The circuit of ordinary gates that finishes what is too deep for slices. */
#ifndef HE_EXPR_REST_H
#define HE_EXPR_REST_H

#include "expr/cut.h"
#include "expr/emit_slices.h"

/* Sets cut->rest, and the kept nodes that it reads. Needs: cut->sums are found. */
he_status he_rest_build(he_cut *cut, he_slice_emitter *e, const he_lowered *pass, he_error *error);

#endif
