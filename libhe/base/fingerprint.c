#include "base/fingerprint.h"

#include <stdio.h>
#include <string.h>

he_fingerprint he_fingerprint_of(const uint8_t bytes[HE_FINGERPRINT_BYTES], bool binds) {
  he_fingerprint out = {.binds = binds};
  memcpy(out.bytes, bytes, HE_FINGERPRINT_BYTES);
  char *digits = stpcpy(out.text, binds ? "" : "v1:");
  for (size_t i = 0; i < HE_FINGERPRINT_BYTES; i++)
    (void)snprintf(digits + 2 * i, 3, "%02x", bytes[i]);
  return out;
}

bool he_fingerprint_equal(const he_fingerprint *a, const he_fingerprint *b) {
  return strcmp(a->text, b->text) == 0;
}
