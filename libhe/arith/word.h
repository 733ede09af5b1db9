/* An integer as wires. */
#ifndef HE_ARITH_WORD_H
#define HE_ARITH_WORD_H

#include "arith/wires.h"
#include "base/type.h"
#include "base/verify.h"

/* Its value always lies in its type, so a word whose type is one number is public. */
typedef struct {
  he_type type;
  he_wire *wires; /* least significant first; read them with he_word_bit */
  size_t bits;    /* he_type_bits(&type), once it is built */
} he_word;

/* The constant 0. */
void he_word_init(he_word *word);
void he_word_clear(he_word *word);
/* Each is 0. NULL if memory ran out. */
he_word *he_words_new(size_t count);
void he_words_free(he_word *words, size_t count);

/* Any bit, extended by sign or by zeros. */
he_wire he_word_bit(const he_word *word, size_t index);
/* 1 if the word is negative. */
he_wire he_word_sign(const he_word *word);
/* Trimmed. */
he_view he_view_of(const he_word *word);

/* Gives `out` the wires that its type needs, all HE_ZERO. False once the circuit has failed. */
bool he_word_begin(he_builder *builder, he_word *out);
/* Makes constants of the bits that the type fixes. */
void he_word_finish(he_word *out);
/* Gives `out` the low bits of x. */
void he_word_assign(he_builder *builder, he_word *out, he_view x);

void he_word_constant(he_builder *builder, he_word *out, const mpz_t value);
/* From he_type_bits(type) wires. */
void he_word_of_wires(he_builder *builder, he_word *out, const he_type *type, const he_wire *wires);
/* Adds he_type_bits(type) inputs to the circuit, even if the type is one number. */
void he_word_input(he_builder *builder, he_word *out, const he_type *type);
/* Adds the word's first `bits` bits, extended as needed, to the circuit's outputs. */
void he_word_output(he_builder *builder, const he_word *word, size_t bits);

#endif
