/* The language as docs/language.md states it, evaluated straight from the text on plain GMP. It
 * shares no code with the library: not the parser, the types or the rules on widths. */
#ifndef TESTS_EXPR_REFERENCE_H
#define TESTS_EXPR_REFERENCE_H

#include "generator.h"

/* Sets the outputs of a generated program that the library accepts, and returns their number.
 * Fails the test if a value ever lies outside its declared width. */
size_t reference_run(mpz_t outputs[GENERATED_OUTPUTS], const generated *program,
                     mpz_t inputs[GENERATED_INPUTS]);

#endif
