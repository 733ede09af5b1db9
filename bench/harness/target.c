#include "harness/target.h"

#include <stdlib.h>

void bench_loss(bench_session *bench, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  json_array_append_new(
      json_object_get(bench->report, "losses"),
      json_pack("{ssso}", "study", bench->study, "text", bench_vstring(format, arguments)));
  va_end(arguments);
}

void bench_target(bench_session *bench, const bench_samples *measured, bench_bound bound,
                  const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  json_t *measure = bench_vstring(format, arguments);
  va_end(arguments);
  const bool at_most = bound.side == BENCH_AT_MOST;
  char *goal = app_format("at %s %s", at_most ? "most" : "least",
                          bench_label_of(bound.limit, bound.unit).text);
  const double median = bench_median(measured);
  const bool met = at_most ? median <= bound.limit : median >= bound.limit;
  const char *outcome = met ? "met" : "missed";
  if (measured->count == 0)
    outcome = "not run";
  else if (!met)
    bench_loss(bench, "%s: %s, where the target is %s.", json_string_value(measure),
               bench_label_of(median, bound.unit).text, goal);
  json_array_append_new(json_object_get(bench->report, "targets"),
                        json_pack("{sssosssoss}", "study", bench->study, "measure", measure, "goal",
                                  goal, "measured", bench_samples_json(measured, bound.unit),
                                  "outcome", outcome));
  free(goal);
}

void bench_tabulate_targets(bench_session *bench) {
  const json_t *targets = json_object_get(bench->report, "targets");
  if (json_array_size(targets) == 0)
    return;
  bench_table *table =
      bench_table_new(bench, "targets", "Targets", "measure|target|measured|outcome|study");
  static const char *const members[] = {"measure", "goal", "measured", "outcome", "study"};
  for (size_t i = 0; i < json_array_size(targets); i++)
    for (size_t member = 0; member < sizeof members / sizeof *members; member++) {
      json_t *cell = json_object_get(json_array_get(targets, i), members[member]);
      bench_cell_json(table, cell ? json_incref(cell) : json_null());
    }
}
