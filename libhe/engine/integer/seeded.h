/* Large numbers that are mostly a seed: files hold their low limbs, and a stream gives the rest. */
#ifndef HE_ENGINE_INTEGER_SEEDED_H
#define HE_ENGINE_INTEGER_SEEDED_H

#include "engine/integer/limbs.h"
#include "engine/integer/shape.h"

/* Number i of a set has stream (domain, i) to itself: two encryptions with the same high limbs
 * would differ by a small near-multiple of the secret. */
typedef enum {
  /* Under a public seed, and so part of the file format. */
  HE_DOMAIN_MODULUS = 1,
  HE_DOMAIN_HINT = 2,
  HE_DOMAIN_ZERO = 3,
  HE_DOMAIN_UNIT = 4,
  HE_DOMAIN_BIT = 5,
  HE_DOMAIN_SUBSET = 16, /* plus the subset's number */
  /* Under the secret seed of one call. */
  HE_DOMAIN_NOISE = 256, /* plus the domain of the number that it goes into */
  HE_DOMAIN_PUBLIC_SEED = 512,
  HE_DOMAIN_SECRET,
  HE_DOMAIN_MEMBERS,
  HE_DOMAIN_WEIGHTS
} he_domain;

typedef struct {
  he_seed seed;
  uint32_t domain;
  size_t count;
  uint64_t bits;
  /* The low limbs of the first `stored_count` numbers, one number after another. */
  const uint8_t *stored;
  size_t stored_count, stored_limbs;
} he_seeded_set;

/* The sets of a stored key, or of a stored run of bits; each begins with its seed. */
he_seeded_set he_seeded_modulus(const he_shape *shape, const uint8_t *key);
he_seeded_set he_seeded_zeros(const he_shape *shape, const uint8_t *public_key);
he_seeded_set he_seeded_units(const he_shape *shape, const uint8_t *public_key);
he_seeded_set he_seeded_hints(const he_shape *shape, const uint8_t *eval_key);
he_seeded_set he_seeded_subset(const he_shape *shape, const uint8_t *eval_key, size_t subset);
he_seeded_set he_seeded_bits(const he_shape *shape, const uint8_t *packed, size_t count);

/* Limbs [first, first + limbs) of a number, from a stream that is open on the set's seed. `first`
 * is even. Limbs past the number's end, and numbers past the set's end, are zero. */
void he_seeded_read(mp_limb_t *out, const he_seeded_set *set, he_stream *stream, size_t index,
                    size_t first, size_t limbs);
/* Whether those limbs are the stream's as they stand: none is stored, or is the number's last. */
static inline bool he_seeded_is_only_stream(const he_seeded_set *set, size_t index, size_t first,
                                            size_t limbs) {
  return index < set->count && (index >= set->stored_count || first >= set->stored_limbs) &&
         first + limbs < he_limbs_for(set->bits);
}
/* Expands x0 from a public or an evaluation key. HE_ERR_FORMAT if keygen cannot have made it. */
he_status he_seeded_read_modulus(mp_limb_t *out, const he_shape *shape, const uint8_t *key,
                                 he_error *error);
/* One bit of a run in any packing. It is not compared with x0. */
he_status he_seeded_read_bit(mp_limb_t *out, const he_shape *shape, const he_packed *run,
                             size_t index, he_error *error);

#endif
