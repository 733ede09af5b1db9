/* Numbers and labels as text. */
#ifndef APPS_COMMON_CELLS_H
#define APPS_COMMON_CELLS_H

#include <stdio.h>

#include "common/app.h"

/* value / 10^places in decimal, with all its places; "NA" for NULL. The caller frees it. */
char *app_decimal(mpz_srcptr value, unsigned places);
/* The same for a value of any type. */
char *app_value_text(const he_type *type, mpz_srcptr value);

/* One CSV cell, quoted as RFC 4180 asks. Text that a spreadsheet would take for a formula gets an
 * apostrophe before it. */
void app_write_label(FILE *file, const char *label);

/* For a terminal: control characters become '?'. The caller frees it. */
char *app_printable(const char *text);

#endif
