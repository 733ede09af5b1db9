/* Repeatable seeds, for tests that drive an engine directly. */
#ifndef TESTS_SUPPORT_RANDOM_SEED_H
#define TESTS_SUPPORT_RANDOM_SEED_H

#include "base/random.h"
#include "support/test.h"

static inline he_seed random_seed(void) {
  he_seed seed;
  for (size_t i = 0; i < HE_SEED_BYTES; i++)
    seed.bytes[i] = (uint8_t)random_word();
  return seed;
}

#endif
