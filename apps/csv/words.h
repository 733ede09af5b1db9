/* UTF-8 text as people type it: any letter case, and any kind of space. */
#ifndef APPS_CSV_WORDS_H
#define APPS_CSV_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CSV_DIGITS "0123456789"

/* The length of the space, visible or not, at the start of the text; 0 if there is none. */
size_t csv_space_bytes(const char *text);
/* Cuts the spaces from both ends, in place. */
char *csv_trim(char *text);
/* Equal but for letter case, and for the kind and number of spaces around and between words. */
bool csv_same_words(const char *a, const char *b);
/* An order, as of strcmp, in which the same words are equal. */
int csv_compare_words(const char *a, const char *b);
/* Whether a letter comes before any digit. Bad bytes with no digit may be letters. */
bool csv_begins_with_letter(const char *text);
/* Of the name, as programs have them, that the text begins with; 0 if there is none. */
size_t csv_name_length(const char *text);
bool csv_is_digits(const char *text);
/* True for digits alone, with a value of at most `most`, which is below 2^60. */
bool csv_parse_count(uint64_t *out, const char *text, uint64_t most);

#endif
