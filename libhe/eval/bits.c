#include "eval/bits.h"

#include "base/endian.h"
#include "base/memory.h"
#include "engine/server.h"

static uint64_t bound_count(he_packing packing, uint64_t count) {
  return packing == HE_PACKED_WHOLE ? count : 1;
}

he_bound he_bits_bound(const he_bits *bits, size_t index) {
  return he_load_u64(bits->bounds + (bits->packed.packing == HE_PACKED_WHOLE ? 8 * index : 0));
}

/* Such a run begins with its seed, or with a uniform mask. */
uint64_t he_bits_id(const he_bits *bits, const he_params *params) {
  const he_packed *packed = &bits->packed;
  return packed->bytes && params->tally[packed->packing].bits ? he_load_u64(packed->bytes) | 1 : 0;
}

double he_bits_noise(const he_bits *bits, const he_params *params) {
  double largest = 0;
  for (size_t i = 0; i < bound_count(bits->packed.packing, bits->packed.count); i++) {
    const double noise = params->server->bound_bits(params, he_bits_bound(bits, i));
    largest = HE_MAX(largest, noise);
  }
  return largest;
}

he_status he_bits_read(he_bits *out, he_reader *reader, const he_params *params, uint64_t count,
                       bool bounds_only, he_error *error) {
  const uint8_t packing = he_reader_u8(reader);
  if (packing >= HE_PACKINGS || (packing > HE_PACKED_PUBLIC && !params->tally[packing].bits))
    return HE_FAIL(error, HE_ERR_FORMAT, "its ciphertexts are packed in an unknown way");
  if (count > UINT32_MAX)
    return HE_FAIL_LENGTH(error);
  *out = (he_bits){{packing, count, NULL}, he_reader_take(reader, 8 * bound_count(packing, count))};
  if (!bounds_only)
    out->packed.bytes =
        he_reader_take(reader, params->engine->packed_bytes(params, packing, count));
  if (reader->failed)
    return HE_FAIL_LENGTH(error);
  for (size_t i = 0; i < bound_count(packing, count); i++)
    if (!params->server->bound_is_valid(params, he_bits_bound(out, i)))
      return HE_FAIL(error, HE_ERR_FORMAT, "a noise bound in it is out of range");
  return HE_OK;
}

uint8_t *he_bits_begin(he_buffer *out, const he_params *params, he_packing packing, size_t count,
                       bool bounds_only) {
  he_buffer_put_u8(out, (uint8_t)packing);
  he_buffer_put_u64(out, params->fresh[packing]);
  return he_buffer_grow(out,
                        bounds_only ? 0 : params->engine->packed_bytes(params, packing, count));
}

void he_bits_shorten(he_buffer *out, size_t start, size_t count, const he_params *params) {
  if (out->bytes[start] != HE_PACKED_FINE_SECRET)
    return;
  out->size = start;
  /* It is smaller, so the buffer stays where it is. */
  params->engine->shorten(he_bits_begin(out, params, HE_PACKED_SHORT, count, false), count);
}

void he_bits_write(he_buffer *out, const he_bits *bits, const he_params *params) {
  const he_packed *packed = &bits->packed;
  he_buffer_put_u8(out, (uint8_t)packed->packing);
  he_buffer_put(out, bits->bounds, 8 * bound_count(packed->packing, packed->count));
  if (packed->bytes)
    he_buffer_put(out, packed->bytes,
                  params->engine->packed_bytes(params, packed->packing, packed->count));
}

he_status he_bits_copy(he_owned_bits *out, const he_bits *bits, const he_params *params,
                       he_error *error) {
  he_buffer_reset(&out->stored);
  he_bits_write(&out->stored, bits, params);
  HE_TRY(he_buffer_status(&out->stored, error));
  he_reader reader = he_reader_of(&out->stored);
  return he_bits_read(&out->bits, &reader, params, bits->packed.count, !bits->packed.bytes, error);
}
