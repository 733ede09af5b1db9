/* Running a circuit on integers. */
#ifndef HE_API_EXECUTE_H
#define HE_API_EXECUTE_H

#include "api/evaluator.h"
#include "api/int.h"
#include "program/bound_circuit.h"
#include "program/source.h"

/* A circuit, and the types in which it takes its arguments. */
typedef struct {
  const he_lowered *lowered;
  const he_binding *bindings;
  size_t input_count;
  const he_plan *fresh_plan; /* may be NULL */
  const he_source *source;   /* likewise */
} he_function;

/* The inputs are checked, and lie in their bindings' types. All the outputs change, or none. */
he_status he_execute(he_evaluator *ev, he_int *const *outputs, const he_function *function,
                     const he_int *const *inputs);
/* The same on any machine. On a dry one, NULL inputs are fresh from the secret key. Clear `out`
 * even after a failure. */
he_status he_execute_on(he_machine *machine, he_outputs *out, const he_function *function,
                        const he_int *const *inputs);
/* Of one of a gate's outputs, as an observer is told it. */
const char *he_gate_name(he_gate gate, unsigned output);

#endif
