#include "eval/bits.h"

#include "base/endian.h"
#include "base/memory.h"
#include "engine/server.h"
#include "engine/slice_server.h"

static bool is_result(he_packing packing) {
  return packing == HE_PACKED_WHOLE || packing == HE_PACKED_SLICES;
}

static uint64_t bound_count(he_packing packing, uint64_t count) {
  return is_result(packing) ? count : 1;
}

he_bound he_bits_bound(const he_bits *bits, size_t index) {
  return he_load_u64(bits->bounds + (is_result(bits->packed.packing) ? 8 * index : 0));
}

/* Such a run begins with its seed, or with a uniform mask. */
uint64_t he_bits_id(const he_bits *bits, const he_params *params) {
  const he_packed *packed = &bits->packed;
  return packed->bytes && params->tally[packed->packing].bits ? he_load_u64(packed->bytes) | 1 : 0;
}

double he_bits_noise(const he_bits *bits, const he_params *params) {
  if (he_packing_is_sliced(bits->packed.packing))
    return params->server->bound_bits(params, params->slices.slot_bound);
  double largest = 0;
  for (size_t i = 0; i < bound_count(bits->packed.packing, bits->packed.count); i++) {
    const double noise = params->server->bound_bits(params, he_bits_bound(bits, i));
    largest = HE_MAX(largest, noise);
  }
  return largest;
}

static bool has_packing(const he_params *params, unsigned packing) {
  if (packing >= HE_PACKINGS)
    return false;
  return he_packing_is_sliced(packing) ? he_params_have_slices(params)
                                       : packing <= HE_PACKED_PUBLIC || params->tally[packing].bits;
}

static bool bound_is_valid(const he_params *params, he_packing packing, he_bound bound) {
  if (packing == HE_PACKED_SLICES)
    return (double)bound <=
           (params->slices.kept_noise + HE_SLICE_NOISE_SLACK) * HE_SLICE_BOUND_STEPS;
  return he_packing_is_sliced(packing) ? bound == params->fresh[packing]
                                       : params->server->bound_is_valid(params, bound);
}

he_bits he_bits_part(const he_bits *bits, const he_params *params, size_t first, size_t count) {
  const he_packed *all = &bits->packed;
  const size_t skipped = first * params->engine->packed_bytes(params, all->packing, 1);
  return (he_bits){{all->packing, count, all->bytes ? all->bytes + skipped : NULL},
                   bits->bounds + first * sizeof(he_bound)};
}

he_status he_bits_read(he_bits *out, he_reader *reader, const he_params *params, uint64_t count,
                       bool bounds_only, he_error *error) {
  const uint8_t packing = he_reader_u8(reader);
  if (!has_packing(params, packing))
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
    if (!bound_is_valid(params, packing, he_bits_bound(out, i)))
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
