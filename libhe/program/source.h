/* What to compute: a parsed program or a Bristol circuit, behind one face. */
#ifndef HE_PROGRAM_SOURCE_H
#define HE_PROGRAM_SOURCE_H

#include "base/digest.h"
#include "circuit/bristol.h"
#include "eval/cost.h"
#include "expr/interpret.h"

typedef char he_port_name[32];

typedef struct {
  he_expr *expr; /* NULL for a circuit */
  he_bristol bristol;
  he_port_name *port_names; /* the circuit's inputs, then its outputs */
  he_digest digest;         /* of all that decides its meaning */
} he_source;

/* Clear it even after a failure. */
he_status he_source_of_text(he_source *out, const char *text, size_t bytes, const he_type *wrap,
                            unsigned flags, he_error *error);
he_status he_source_of_bristol(he_source *out, const char *text, size_t bytes, he_error *error);
void he_source_clear(he_source *source);
/* About what it takes in memory, with a cost of its own. */
double he_source_bytes(const he_source *source);

size_t he_source_inputs(const he_source *source);
he_expr_input he_source_input(const he_source *source, size_t input);
size_t he_source_outputs(const he_source *source);
const char *he_source_output_name(const he_source *source, size_t output);
/* Points the message at the input's first use, if there is a text. */
void he_source_blame_input(const he_source *source, size_t input, he_error *error);

/* As he_lower_rows and he_expr_interpret. */
he_status he_source_lower(he_lowered *out, const he_source *source, const he_setting *setting,
                          he_error *error);
he_status he_source_interpret(he_plain_output *outputs, const he_source *source,
                              const he_setting *setting, const he_result *results,
                              const mpz_srcptr *inputs, he_error *error);

/* An empty cost with the source's parts. NULL if memory ran out. */
he_cost *he_source_new_cost(const he_source *source);
/* Notes the widths of the operators that were built. */
void he_cost_note_widths(he_cost *cost, const he_lowered *lowered);

#endif
