/* Each operation twice: as a circuit, and in plain GMP. */
#ifndef TESTS_ARITH_OPERATIONS_H
#define TESTS_ARITH_OPERATIONS_H

#include "arith/arith.h"
#include "support/test.h"

typedef enum {
  ADD,
  SUBTRACT,
  MULTIPLY,
  SUBTRACT_PRODUCT, /* x - x * y */
  OCTAL_PRODUCT,    /* which MULTIPLY takes only for noisy factors */
  QUOTIENT,
  REMAINDER,
  LESS,
  EQUAL,
  MIN,
  MAX,
  AND,
  OR,
  XOR,
  SHIFT_LEFT, /* from here y is a count */
  SHIFT_RIGHT,
  ROTATE_LEFT,
  ROTATE_RIGHT,
  SQUARE, /* from here y is not used */
  NEGATE,
  ABS,
  SQRT,
  NONZERO,
  CONVERT,
  COMPLEMENT,
  POPCOUNT,
  LEADING_ZEROS,
  TRAILING_ZEROS,
  OPERATIONS
} operation;

/* 0 is paper-1024 and 1 is secure-128, whose costs choose different circuits. */
enum { ENGINES = 2 };
he_params engine_params(int engine);

void build_operation(he_builder *builder, he_word *out, operation op, const he_word *x,
                     const he_word *y);
/* `bits` is x's width. */
void compute_operation(mpz_t out, operation op, const mpz_t x, const mpz_t y, size_t bits);
/* A circuit from inputs of the types x and y to a result of the type `out`. */
he_circuit *operation_circuit(const he_params *params, operation op, const he_type *out,
                              const he_type *x, const he_type *y);

/* Clear it with he_type_clear. */
he_type type_named(const char *text);
/* Gives where the next value's bits go. */
uint8_t *put_bits(uint8_t *bits, const mpz_t value, const he_type *type);
/* Whether the circuit gives the low bits of `expected`. */
bool circuit_gives(const he_circuit *circuit, const uint8_t *inputs, const mpz_t expected);
/* From the type: an end, near 0, long runs of equal bits, or uniform. */
void random_value(mpz_t out, const he_type *type);
/* In its plan, from fresh inputs. */
unsigned count_denoises(const he_circuit *circuit, const he_params *params);

#endif
