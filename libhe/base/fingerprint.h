/* The name of three keys made together, which all that they encrypt carries too. */
#ifndef HE_BASE_FINGERPRINT_H
#define HE_BASE_FINGERPRINT_H

#include "base/error.h"

enum { HE_FINGERPRINT_BYTES = 16 };

typedef struct {
  uint8_t bytes[HE_FINGERPRINT_BYTES];
  bool binds; /* it is a hash of the keys themselves; those of format 1 are only labels */
  char text[sizeof "v1:" + 2 * HE_FINGERPRINT_BYTES];
} he_fingerprint;

he_fingerprint he_fingerprint_of(const uint8_t bytes[HE_FINGERPRINT_BYTES], bool binds);
bool he_fingerprint_equal(const he_fingerprint *a, const he_fingerprint *b);

#endif
