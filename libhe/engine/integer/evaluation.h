/* An open evaluation key, and a thread's working memory for it. */
#ifndef HE_ENGINE_INTEGER_EVALUATION_H
#define HE_ENGINE_INTEGER_EVALUATION_H

#include "engine/integer/hints.h"
#include "engine/integer/ring.h"

typedef struct {
  const he_params *params;
  const he_shape *shape;
  const uint8_t *stored;
  mp_limb_t *modulus;
  mp_limb_t modulus_inverse; /* modulo 16! */
  he_ring ring;
  he_matrix hints, subset;
} he_integer_key;

enum { HE_SCRATCH_WIDES = 3 };

typedef struct {
  void *ring;
  he_batch *batch;
  mp_limb_t *wides; /* HE_SCRATCH_WIDES wide numbers */
} he_integer_scratch;

/* Whether the hints are kept in memory on this machine. */
bool he_integer_hints_fit(const he_shape *shape);
double he_integer_key_memory_bytes(const he_params *params, bool resident, unsigned threads);

/* `params` and `stored` outlive the key. Results do not depend on `resident`. */
he_status he_integer_key_open(he_integer_key **out, const he_params *params, const uint8_t *stored,
                              bool resident, he_work *work);
void he_integer_key_close(he_integer_key *key);

/* NULL if memory ran out. */
he_integer_scratch *he_integer_scratch_new(const he_integer_key *key);
void he_integer_scratch_free(he_integer_scratch *scratch);

#endif
