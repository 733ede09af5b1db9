#include "layout.h"

he_layout layout_wanted(layout_options options) {
  if (options.packed)
    return HE_LAYOUT_PACKED;
  return options.compact ? HE_LAYOUT_COMPACT : HE_LAYOUT_AUTOMATIC;
}

app_status layout_set(app_context *app, layout_options options) {
  if (options.packed && options.compact)
    return APP_FAIL(app, APP_MISTAKE, "give --packed or --compact, not both");
  return app_check(app, he_evaluator_set_layout(app->ev, layout_wanted(options)));
}

const char *layout_name(const he_table *table) {
  static const char *const names[] = {
      [HE_LAYOUT_COMPACT] = "compact", [HE_LAYOUT_PACKED] = "packed", [HE_LAYOUT_MIXED] = "mixed"};
  return names[he_table_layout(table)];
}
