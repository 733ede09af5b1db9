#include "base/calendar.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

bool he_date_parse(long *days, const char *text, const char *format) {
  struct tm read = {.tm_year = -1900, .tm_mon = -1};
  const char *end = strptime(text, format ? format : "%Y-%m-%d", &read);
  if (!end || *end)
    return false;
  struct tm day = {.tm_year = read.tm_year, .tm_mon = read.tm_mon, .tm_mday = read.tm_mday};
  const long count = (long)(timegm(&day) / HE_DAY_SECONDS);
  /* timegm moves a day that does not exist, such as 30 February, into another month. */
  if (day.tm_mon != read.tm_mon || count < HE_FIRST_DAY || count > HE_LAST_DAY)
    return false;
  *days = count;
  return true;
}

bool he_date_format_lacks_century(const char *format) {
  bool has_short_year = false;
  while (format && (format = strchr(format, '%'))) {
    format += 1 + strspn(format + 1, "_-^#0123456789EO"); /* flags, a width and modifiers */
    if (*format == 'C' || !*format)
      return false;
    has_short_year |= strchr("yDx", *format++) != NULL;
  }
  return has_short_year;
}

void he_date_print(char out[HE_DATE_BYTES], long days) {
  const time_t seconds = (time_t)days * HE_DAY_SECONDS;
  struct tm day;
  (void)strftime(out, HE_DATE_BYTES, "%Y-%m-%d", gmtime_r(&seconds, &day));
}

const char *he_clock_parse(long *seconds, const char *text) {
  const size_t digits = strspn(text, "0123456789");
  if (digits == 0 || digits > 9)
    return NULL;
  *seconds = strtol(text, NULL, 10);
  text += digits;
  for (int part = 0; part < 2; part++, text += 3) {
    if (text[0] != ':' || strspn(text + 1, "0123456789") != 2 || text[1] > '5')
      return NULL;
    *seconds = *seconds * 60 + strtol(text + 1, NULL, 10);
  }
  return text;
}
