/* The streams of base/random.h on vector AES. Streaming the hints is most of a large denoise, and
 * this is twice as fast as OpenSSL 3.0's counter mode. Only for public seeds: nothing is wiped. */
#ifndef HE_KERNEL_KEYSTREAM_H
#define HE_KERNEL_KEYSTREAM_H

#include <gmp.h>

#include "base/random.h"
#include "kernel/processor.h"

enum { HE_KEYSTREAM_ROUNDS = 14, HE_KEYSTREAM_ROWS = 16, HE_KEYSTREAM_UNIT_LIMBS = 4 };

typedef struct he_keystream he_keystream;
struct he_keystream {
  uint8_t round_keys[HE_KEYSTREAM_ROUNDS + 1][16];
  /* Limbs [first, first + limbs) of HE_KEYSTREAM_ROWS streams from (domain, index) on, end to end.
   * `index` is a multiple of that number, `first` is even, `limbs` is a multiple of
   * HE_KEYSTREAM_UNIT_LIMBS, and first + limbs <= 2^25. NULL unless the processor can. */
  void (*read)(const he_keystream *stream, mp_limb_t *out, uint32_t domain, uint64_t index,
               size_t first, size_t limbs);
};

/* Needs vectors that are available. */
he_keystream he_keystream_of(const he_seed *seed, he_vectors vectors);

#endif
