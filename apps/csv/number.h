/* Decimal numbers as any locale writes them, read exactly. */
#ifndef APPS_CSV_NUMBER_H
#define APPS_CSV_NUMBER_H

#include <gmp.h>
#include <stdbool.h>

enum { CSV_MAX_DIGITS = 4096 }; /* and the largest exponent */
#define CSV_PAST_LIMIT "is not a number within the limit of 4096 digits and an exponent of 4096"

/* A set of decimal marks. Whichever is not the decimal mark may group thousands. */
enum { CSV_POINT = 1, CSV_COMMA_MARK = 2, CSV_EITHER_MARK = 3 };

/* digits * 10^exponent, where `digits` does not end in 0; zero has the exponent 0. */
typedef struct {
  mpz_t digits;
  long exponent;
} csv_number;

void csv_number_init(csv_number *number);
void csv_number_clear(csv_number *number);

/* The decimal marks with which the text is a number: none for "abc", one for "1,5", and both for
 * "15" and "1,500". */
unsigned csv_number_marks(const char *text);
/* True for the likes of "1,500", whose value depends on the mark. */
bool csv_number_is_ambiguous(const char *text);
/* True for the likes of "0e4097", which have marks but cannot be parsed. */
bool csv_number_is_past_limit(const char *text);
/* False if the text is no number with this one mark, or is past the limit. */
bool csv_number_parse(csv_number *out, const char *text, unsigned mark);

/* Sets `out` to the number times 10^places, rounded half away from zero. True if that is exact. */
bool csv_number_round(mpz_t out, const csv_number *number, long places);

#endif
