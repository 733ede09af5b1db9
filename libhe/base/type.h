/* The public range of an integer, which fixes its bits, and what the integer means. */
#ifndef HE_BASE_TYPE_H
#define HE_BASE_TYPE_H

#include "base/categories.h"
#include "base/error.h"

enum { HE_MAX_BITS = 8192, HE_MAX_PLACES = 100 };

/* A value is held in the fewest bits that cover [low, high], and at least one: unsigned if low is
 * not negative, and otherwise in two's complement. */
struct he_type {
  mpz_t low, high;
  he_value_kind kind;
  he_categories *categories; /* of HE_CATEGORY, and otherwise NULL */
  unsigned places;           /* the integer stands for itself over 10^places */
  bool real;                 /* not whole, so that a quotient is a true one. Places imply it. */
  bool nullable; /* one more bit follows the value's. It is 1 for NA, and they are then 0, even
                    where 0 is outside [low, high]. */
  bool declared; /* the user chose this width, so rotations and bit counts may depend on it */
};

/* 0..0, not declared. This and each he_type_set_X give a whole number that is never NA. */
void he_type_init(he_type *type);
void he_type_clear(he_type *type);
void he_type_copy(he_type *out, const he_type *type);
/* The meaning is the kind, texts, places, realness and nullability: all but the range. */
void he_type_copy_meaning(he_type *out, const he_type *type);
/* iN or uN, declared. */
void he_type_set_bits(he_type *out, size_t bits, bool is_signed);
/* low..high, not declared. Either may alias out's own. */
void he_type_set_range(he_type *out, const mpz_t low, const mpz_t high);
/* All of the narrowest iN that holds `value`, not declared. */
void he_type_set_fewest(he_type *out, const mpz_t value);
/* Widens `out` to hold `other` too. It stays declared only if the two were the same, and is real or
 * nullable if either was. */
void he_type_widen(he_type *out, const he_type *other);

size_t he_type_bits(const he_type *type);
/* With the NA bit. */
size_t he_type_stored_bits(const he_type *type);
bool he_type_is_signed(const he_type *type);
/* True for iN and uN: numbers without places, whose range is all that their bits can hold. */
bool he_type_is_full(const he_type *type);
bool he_type_is_constant(const he_type *type);
bool he_type_holds(const he_type *type, const mpz_t value);
bool he_type_covers(const he_type *type, const he_type *other);
/* True if an integer means the same in both: they have one kind, and the same places and texts. */
bool he_type_same_unit(const he_type *a, const he_type *b);

/* "iN", "uN", "bool", "date", "duration", "{F,M}", or "LO..HI" of decimals, dates or H:MM:SS.
 * It is declared, and not nullable. */
he_status he_type_parse(he_type *out, const char *text, he_error *error);
/* Text that parses to the same range; release it with he_free. NULL if memory ran out. */
char *he_type_text(const he_type *type);
/* A value as it prints: 68.3, F or 2020-01-31; a bool or a duration as its integer. */
size_t he_type_value_bytes(const he_type *type, const mpz_t value);
void he_type_print_value(char *out, const he_type *type, const mpz_t value);
/* The same, to release with he_free. NULL if memory ran out. */
char *he_type_value_text(const he_type *type, const mpz_t value);
/* HE_ERR_RANGE, with a message that names both, unless the type holds the value. */
he_status he_type_check(const he_type *type, const mpz_t value, he_error *error);

#endif
