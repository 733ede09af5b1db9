#include "targets.h"

#include "base/memory.h"

const fuzz_target *fuzz_target_at(size_t index) {
  static const fuzz_target targets[] = {
      {"program", fuzz_program, NULL},
      {"type", fuzz_type, NULL},
      {"value", fuzz_value, NULL},
      {"bristol", fuzz_bristol, NULL},
      {"key", fuzz_key, fuzz_write_keys},
      {"ciphertexts", fuzz_ciphertexts, fuzz_write_ciphertexts},
#ifdef HAVE_CSV
      {"csv", fuzz_csv, NULL},
#endif
#ifdef HAVE_GENOME
      {"score", fuzz_score, NULL},
      {"genotypes", fuzz_genotypes, NULL},
#endif
  };
  return index < HE_COUNT_OF(targets) ? &targets[index] : NULL;
}

void fuzz_fail(const char *promise, const char *file, int line) {
  (void)fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
  abort();
}

he_evaluator *fuzz_evaluator(void) {
  he_evaluator *ev = he_evaluator_new();
  promise(ev && he_evaluator_set_threads(ev, 1) == HE_OK);
  he_evaluator_seed_insecure(ev, 1);
  return ev;
}

FILE *fuzz_stream(const void *bytes, size_t size) {
  FILE *stream = size ? fmemopen((void *)bytes, size, "r") : fopen("/dev/null", "r");
  promise(stream);
  return stream;
}
