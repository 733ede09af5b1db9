/* Programs lowered to circuits and run on plain bits, with no key. */
#ifndef TESTS_EXPR_PLAIN_H
#define TESTS_EXPR_PLAIN_H

#include "base/memory.h"
#include "expr/interpret.h"
#include "support/test.h"

/* `inputs` is a list such as "a:i8=-5 n:3..3=3 x[]:u4", where a value is its type's integer,
 * or NA. After a name, [] marks a column, ? a secret NA bit and ! public missing cells. An
 * encrypted literal takes its fewest bits; any other input that is not listed is a u2 of 1. */
typedef struct {
  const char *text, *inputs, *wrap;
  unsigned flags;
  const char *preset; /* NULL for paper-1024 */
  unsigned decimals;  /* 0 for the usual 4 */
} source;

typedef struct {
  he_status status;
  he_error error;
  he_params params;
  he_expr *expr;
  size_t input_count;
  he_type *types;
  he_binding *bindings;
  he_setting setting;
  mpz_t *values;
  he_lowered lowered;
} plain_program;

enum { PLAIN_MOST_ROWS = 40 };

/* Parses, binds and lowers the rows, up to the first failure. */
void plain_open(plain_program *program, source from);
void plain_close(plain_program *program);

/* Here NA is a number too wide for any type. */
void set_na(mpz_t number);
bool is_na(const mpz_t number);

mpz_t *numbers_new(size_t count);
void numbers_free(mpz_t *numbers, size_t count);

/* Fails the test if a result leaves its type, or has bits under an NA. */
void plain_simulate(mpz_t *results, const he_lowered *lowered, const uint8_t *inputs);
/* Writes a value's stored bits, and returns their end. */
uint8_t *put_bits(uint8_t *out, const he_type *type, const mpz_t value);
/* Appends a value as it prints. */
void append_value(char **text, const char *before, const he_type *type, const mpz_t value);
/* The interpreter's outputs for program->values. Free them with plain_outputs_free. */
he_plain_output *plain_interpret(const plain_program *program, const char *text);
void plain_outputs_free(he_plain_output *outputs, const plain_program *program);
/* The results for program->values. Free them with numbers_free. */
mpz_t *plain_run(const plain_program *program);
/* The same, after checking that the interpreter agrees. `divided_by_zero` may be NULL. */
mpz_t *plain_run_both(const plain_program *program, const char *text, bool *divided_by_zero);

/* The outputs, joined by ", ". */
void expect_values(source from, const char *expected);
/* The outputs' types, joined by ", ", with a ? after those that may be NA. */
void expect_types(source from, const char *expected);
/* `place` is the text that the span covers, or NULL for any. */
void expect_error(source from, he_status status, const char *cause, const char *place);

/* Grows a string that starts as NULL. The caller frees it. */
void append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void append_number(char **text, const char *before, const mpz_t number);
/* `head`, then `count` copies of `left`, then `middle`, then as many of `right`. */
char *repeated(const char *head, const char *left, const char *middle, const char *right,
               size_t count);

#endif
