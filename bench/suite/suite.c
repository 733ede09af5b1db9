#include "suite/suite.h"

bool suite_wants(const bench_session *bench, const char *preset, bench_tier tier) {
  const app_words *chosen = &bench->options.presets;
  return chosen->count > 0 ? bench_is_chosen(chosen, preset) : bench_reaches(&bench->options, tier);
}

bench_tier suite_tier_of(const char *preset) {
  if (strcmp(preset, "medium") == 0 || strcmp(preset, "large") == 0)
    return BENCH_FULL;
  return strcmp(preset, "paper-1024") == 0 ? BENCH_QUICK : BENCH_USUAL;
}

bool suite_wants_preset(const bench_session *bench, const char *preset) {
  return suite_wants(bench, preset, suite_tier_of(preset));
}

bool suite_ok(bench_session *bench, const he_evaluator *ev, he_status status) {
  return status == HE_OK || BENCH_FAIL(bench, "%s", he_message(ev));
}

size_t suite_number(const he_params *params, const char *name) {
  double value = 0;
  const char *found = NULL;
  for (size_t i = 0; (found = he_params_number(params, i, &value)) != NULL; i++)
    if (strcmp(found, name) == 0)
      return (size_t)value;
  return 0;
}

uint64_t suite_random(void) {
  const uint64_t high = (uint32_t)mrand48();
  return high << 32 | (uint32_t)mrand48();
}

bench_samples suite_once(double value) {
  return (bench_samples){1, {value}};
}

app_text suite_threads_label(unsigned threads) {
  app_text label = {"one thread"};
  if (threads != 1)
    snprintf(label.text, sizeof label.text, "%u threads", threads);
  return label;
}
