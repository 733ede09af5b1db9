/* A program on single values, bound to its inputs and compiled. None of this needs a key. */
#ifndef APPS_HE_CALCULATION_H
#define APPS_HE_CALCULATION_H

#include "assignment.h"
#include "source.h"

typedef struct {
  const program_source *source;
  he_program *program;
  size_t input_count, output_count;
  mpz_ptr *inputs;     /* the plain values, where they were given */
  const he_int **kept; /* for each input, its ciphertext if there is one already */
  mpz_ptr *outputs;    /* as they were decrypted */
  mpz_srcptr *known_inputs, *known_outputs; /* the same numbers, or NULL for NA */
} calculation;

/* Each of these may be followed by calculation_clear, whether or not it failed. */
app_status calculation_parse(app_context *app, calculation *out, const program_source *source,
                             unsigned flags);
/* Compiles a program whose inputs all have types. */
app_status calculation_build(app_context *app, calculation *work, const he_params *params);
/* Declares the named inputs and compiles. Without `needs_values`, --wrap types any not given. */
app_status calculation_compile(app_context *app, calculation *work, const assignment_list *inputs,
                               bool needs_values, const he_params *params);
/* The same for a circuit, from a hex value for each input. */
app_status calculation_compile_circuit(app_context *app, calculation *work, app_words values,
                                       const he_params *params);
/* Under --wrap, warns if the answer depends on a division by zero. */
app_status calculation_warn_of_zero(app_context *app, calculation *work);
void calculation_clear(calculation *work);

void warn_of_unused_inputs(app_context *app, const he_program *program,
                           const assignment_list *inputs, app_words groups);

#endif
