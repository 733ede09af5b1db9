#include "targets.h"

#include "base/memory.h"

const fuzz_target *fuzz_target_at(size_t index) {
  static const fuzz_target targets[] = {
      {"program", fuzz_program, NULL},
      {"type", fuzz_type, NULL},
      {"value", fuzz_value, NULL},
      {"bristol", fuzz_bristol, NULL},
      {"parameters", fuzz_parameters, NULL},
      {"key", fuzz_key, fuzz_write_keys},
      {"ciphertexts", fuzz_ciphertexts, fuzz_write_ciphertexts},
      {"slices", fuzz_ciphertexts, fuzz_write_slices},
      {"pieces", fuzz_pieces, fuzz_write_pieces},
#ifdef HAVE_CSV
      {"csv", fuzz_csv, NULL},
#endif
#ifdef HAVE_GENOME
      {"score", fuzz_score, NULL},
      {"genotypes", fuzz_genotypes, NULL},
      {"panel", fuzz_panel, NULL},
      {"sites", fuzz_sites, NULL},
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

void fuzz_write_file(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  promise(file && (size == 0 || fwrite(bytes, size, 1, file) == 1) && fclose(file) == 0);
}
