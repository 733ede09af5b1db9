/* A value of the language: a number, when it is NA, and what its type says about it. */
#ifndef HE_EXPR_MEANING_H
#define HE_EXPR_MEANING_H

#include "expr/curve.h"

/* What a value is written in terms of. Its range plays no part in this, so y - y is secret. */
typedef enum { HE_PUBLIC, HE_SECRET } he_secrecy;

/* A text or a label has no number until it is compared with something. */
typedef enum { HE_IS_VALUE, HE_IS_TEXT, HE_IS_LABEL } he_role;

/* All that follows from types alone. */
typedef struct {
  he_categories *categories; /* borrowed from an input's type */
  he_value_kind kind;
  he_role role;
  uint32_t item;   /* a text's literal, a label's input, or the first of several elements */
  unsigned places; /* that make it exact, unless it is rounded */
  bool real;
  bool rounded; /* it comes of a quotient, a root or a curve, so an output has --decimals places */
  bool truncated; /* it comes of a quotient of public whole values that lost its fraction, as 1/3 */
  he_width declared;
  he_secrecy secrecy;
} he_form;

/* It stands for curve(number). A curve is only worked out when something needs its digits, since a
 * comparison or a product of roots can do without.
 *
 * It is NA where `missing` or `na` is 1. The server knows the first, and so skips such rows. The
 * number then means nothing, but its steps stay in their ranges. */
typedef struct {
  he_fraction number;
  he_curve curve;
  unsigned precision; /* the binary places to work the curve out to */
  uint32_t missing, na;
  uint32_t zeroed; /* the numerator, but 0 where `na` is 1; HE_ABSENT if that would take gates */
  he_form form;
  bool done; /* it is part of this translation */
} he_meaning;

/* It is then just its numerator, and exact. */
static inline bool he_form_is_integer(he_form form) {
  return form.places == 0 && !form.rounded;
}

he_meaning he_meaning_of(he_fraction number);
he_meaning he_meaning_of_step(uint32_t integer);
/* The value that a circuit is given in this type. It takes the circuit's next inputs. */
he_meaning he_meaning_of_input(he_graph *graph, const he_type *type);

uint32_t he_meaning_is_na(he_graph *graph, const he_meaning *value);
/* Makes it NA also where the condition holds, publicly if that is public. */
void he_meaning_add_na(he_graph *graph, he_meaning *value, uint32_t condition);
/* Makes it NA also where `other` is. */
void he_meaning_share_na(he_graph *graph, he_meaning *value, const he_meaning *other);
/* Its numerator, but 0 where it is secretly NA. */
uint32_t he_meaning_zeroed(he_graph *graph, const he_meaning *value);

#endif
