/* A graph's steps as gates. */
#ifndef HE_EXPR_EMIT_H
#define HE_EXPR_EMIT_H

#include "expr/graph.h"

/* Makes out->circuit, and out->presence if it is needed, from the steps of out->results. */
he_status he_emit(he_lowered *out, const he_graph *graph, const he_expr *expr,
                  const he_params *params, he_error *error);
/* The same gates in another circuit, with the given wires for inputs. */
void he_emit_onto(he_builder *builder, he_wire *outputs, const he_lowered *lowered,
                  const he_graph *graph, const he_wire *inputs);

#endif
