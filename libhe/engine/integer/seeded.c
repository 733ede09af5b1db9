#include "engine/integer/seeded.h"

#include <string.h>

#include "base/memory.h"

/* One bit short of x0, so that every such number is already a residue. */
static he_seeded_set ciphertexts(const he_shape *shape, const uint8_t *seeded, uint32_t domain,
                                 size_t offset, size_t count) {
  he_seeded_set set = {.domain = domain,
                       .count = count,
                       .bits = shape->gamma - 1,
                       .stored = seeded + offset,
                       .stored_count = count,
                       .stored_limbs = shape->stored_limbs};
  memcpy(set.seed.bytes, seeded, HE_SEED_BYTES);
  return set;
}

he_seeded_set he_seeded_modulus(const he_shape *shape, const uint8_t *key) {
  he_seeded_set set = ciphertexts(shape, key, HE_DOMAIN_MODULUS, he_offset_of_modulus(), 1);
  set.bits = shape->gamma;
  return set;
}

he_seeded_set he_seeded_zeros(const he_shape *shape, const uint8_t *public_key) {
  return ciphertexts(shape, public_key, HE_DOMAIN_ZERO, he_offset_of_zero(shape, 0), shape->zeros);
}

he_seeded_set he_seeded_units(const he_shape *shape, const uint8_t *public_key) {
  return ciphertexts(shape, public_key, HE_DOMAIN_UNIT, he_offset_of_unit(shape, 0), shape->slots);
}

he_seeded_set he_seeded_hints(const he_shape *shape, const uint8_t *eval_key) {
  he_seeded_set set = ciphertexts(shape, eval_key, HE_DOMAIN_HINT,
                                  he_offset_of_solved_hint(shape, 0), shape->hints);
  set.bits = 64 * (shape->limbs + 1);
  set.stored_count = shape->slots;
  set.stored_limbs = shape->limbs + 1;
  return set;
}

he_seeded_set he_seeded_subset(const he_shape *shape, const uint8_t *eval_key, size_t subset) {
  return ciphertexts(shape, eval_key, HE_DOMAIN_SUBSET + (uint32_t)subset,
                     he_offset_of_subset(shape, subset, 0), shape->hints);
}

he_seeded_set he_seeded_bits(const he_shape *shape, const uint8_t *packed, size_t count) {
  return ciphertexts(shape, packed, HE_DOMAIN_BIT, HE_SEED_BYTES, count);
}

void he_seeded_read(mp_limb_t *out, const he_seeded_set *set, he_stream *stream, size_t index,
                    size_t first, size_t limbs) {
  const size_t length = index < set->count ? he_limbs_for(set->bits) : 0;
  const size_t end = HE_MAX(first, HE_MIN(first + limbs, length));
  const size_t stored_end = index < set->stored_count ? HE_MIN(set->stored_limbs, end) : 0;
  /* A stream can be entered only at an even limb. */
  const size_t drawn_from = HE_MAX(first, stored_end & ~(size_t)1);

  if (HE_MAX(first, stored_end) < end) {
    he_stream_seek(stream, set->domain, index, 8 * drawn_from);
    he_stream_read_u64(stream, (uint64_t *)out + (drawn_from - first), end - drawn_from);
  }
  if (first < stored_end)
    he_limbs_load(out, set->stored + 8 * (index * set->stored_limbs + first), stored_end - first);
  if (first < end && end == length) {
    const mp_limb_t mask = he_top_limb_mask(set->bits);
    out[end - 1 - first] &= mask;
    if (set->domain == HE_DOMAIN_MODULUS)
      out[end - 1 - first] |= mask ^ mask >> 1;
  }
  memset(out + (end - first), 0, (first + limbs - end) * sizeof *out);
}

static he_status read_whole(mp_limb_t *out, const he_seeded_set *set, size_t index, size_t limbs,
                            he_error *error) {
  he_stream stream;
  he_stream_open(&stream, &set->seed);
  he_seeded_read(out, set, &stream, index, 0, limbs);
  return he_stream_close(&stream, error);
}

he_status he_seeded_read_bit(mp_limb_t *out, const he_shape *shape, const he_packed *run,
                             size_t index, he_error *error) {
  if (run->packing != HE_PACKED_SECRET) {
    he_limbs_load(out, run->bytes + index * shape->limbs * 8, shape->limbs);
    return HE_OK;
  }
  const he_seeded_set set = he_seeded_bits(shape, run->bytes, run->count);
  return read_whole(out, &set, index, shape->limbs, error);
}

he_status he_seeded_read_modulus(mp_limb_t *out, const he_shape *shape, const uint8_t *key,
                                 he_error *error) {
  const he_seeded_set set = he_seeded_modulus(shape, key);
  HE_TRY(read_whole(out, &set, 0, shape->limbs, error));
  if (mpn_gcd_1(out, (mp_size_t)shape->limbs, HE_FACTORIAL_16) != 1)
    return HE_FAIL(error, HE_ERR_FORMAT, "the key is damaged: its modulus has a small factor");
  return HE_OK;
}
