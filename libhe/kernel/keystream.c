#include "kernel/keystream.h"

he_keystream he_keystream_of(const he_seed *seed, he_vectors vectors) {
  he_keystream stream = {0};
#ifdef HE_HAVE_VECTOR_KERNELS
  extern void he_keystream_init_avx2(he_keystream *, const he_seed *);
  if (vectors != HE_NO_VECTORS)
    he_keystream_init_avx2(&stream, seed);
#endif
  (void)seed, (void)vectors;
  return stream;
}
