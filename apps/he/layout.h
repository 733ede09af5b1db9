/* --packed and --compact. */
#ifndef APPS_HE_LAYOUT_H
#define APPS_HE_LAYOUT_H

#include "common/app.h"

typedef struct {
  bool packed, compact;
} layout_options;

/* clang-format off */
#define LAYOUT_OPTIONS(options) \
  {"packed", NULL, "16,384 rows to a ciphertext: fast (default over 256 rows)", \
   .flag = &(options)->packed}, \
  {"compact", NULL, "a ciphertext for each bit: small files", .flag = &(options)->compact}
/* clang-format on */

he_layout layout_wanted(layout_options options);
/* Gives the choice to app->ev. */
app_status layout_set(app_context *app, layout_options options);
/* "compact", "packed" or "mixed". */
const char *layout_name(const he_table *table);

#endif
