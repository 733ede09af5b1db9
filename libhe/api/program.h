/* A program: its source, the types of its inputs and, once compiled, its circuit. */
#ifndef HE_API_PROGRAM_H
#define HE_API_PROGRAM_H

#include "program/source.h"

typedef struct {
  he_type type;
  char *type_text; /* NULL until it is declared */
  bool shows_size; /* the type is the fewest bits that hold an example */
} he_declaration;

struct he_program {
  he_source source;
  he_type wrap;
  bool wraps, may_show_sizes;
  unsigned decimals;
  size_t input_count, output_count;
  he_declaration *inputs;
  he_binding *bindings; /* of the declarations */
  size_t next_input;    /* where the search for a name starts: most are declared in order */

  /* Once compiled: */
  he_params params;
  he_lowered lowered;
  he_plan fresh_plan; /* for inputs fresh from the secret key, unless tallies may sum them */
  char **output_types;
};

/* Needs: it is compiled, or being so. */
he_setting he_program_setting(const he_program *program);
/* Fails unless he_program_compile has succeeded since the last declaration. */
he_status he_program_check_compiled(const he_program *program, he_error *error);
/* The same, and unless it has this many outputs and inputs. */
he_status he_program_check_counts(const he_program *program, size_t outputs, size_t inputs,
                                  he_error *error);
/* By the interpreter. A NULL input is NA. Release *out, even after a failure. */
he_status he_program_plain_outputs(he_plain_output **out, const he_program *program,
                                   const mpz_srcptr *inputs, he_error *error);
void he_plain_outputs_free(he_plain_output *outputs, size_t count);

#endif
