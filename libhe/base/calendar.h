/* Dates, as days since 1970-01-01, and durations, as seconds. */
#ifndef HE_BASE_CALENDAR_H
#define HE_BASE_CALENDAR_H

#include <stdbool.h>

enum {
  HE_FIRST_DAY = -354285, /* 1000-01-01, since a year has four digits */
  HE_LAST_DAY = 2932896,  /* 9999-12-31 */
  HE_DAY_SECONDS = 86400,
  HE_DATE_BYTES = 11
};

/* True if all of `text` is a day that exists, as strptime's `format` spells it. NULL means
 * 2020-01-31. A time of day in the format is read and dropped. */
bool he_date_parse(long *days, const char *text, const char *format);
/* True if the format has a year of two digits, also within %D or %x, and no %C. */
bool he_date_format_lacks_century(const char *format);
/* Needs: HE_FIRST_DAY <= days <= HE_LAST_DAY. */
void he_date_print(char out[HE_DATE_BYTES], long days);
/* Reads H:MM:SS, with up to nine digits of hours, and returns what follows; NULL if it is not
 * there. */
const char *he_clock_parse(long *seconds, const char *text);

#endif
