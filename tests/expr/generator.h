/* Random programs that use every operator, from the tests' seeded generator. */
#ifndef TESTS_EXPR_GENERATOR_H
#define TESTS_EXPR_GENERATOR_H

#include "plain.h"

enum { GENERATED_INPUTS = 4, GENERATED_OUTPUTS = 2 };

/* Its inputs are a, b, c and d, of which it may use any. */
typedef struct {
  char *text;
  char types[GENERATED_INPUTS][64];
  char inputs[GENERATED_INPUTS * 72]; /* as `source` lists them */
  char wrap[8];                       /* empty for exact arithmetic */
  unsigned flags;
} generated;

/* A few are refused, for a public zero divisor or a result that is too wide. Free the text. */
void generate(generated *out, unsigned depth, unsigned most_bits);
source source_of(const generated *program);
bool is_fair_refusal(const char *message);
/* It favours the ends of the range, and 0, 1 and -1. */
void random_value(mpz_t out, const he_type *type);

#endif
