#include "table/layout.h"

#include <inttypes.h>

/* A block is held in memory whole. */
enum { MOST_BLOCK_MEGABYTES = 400 };

he_packing he_fresh_packing(const he_params *params, he_kind kind, bool is_packed) {
  if (!is_packed)
    return params->encrypted_by[kind];
  return kind == HE_SECRET_KEY ? HE_PACKED_SLICES_SECRET : HE_PACKED_SLICES_PUBLIC;
}

static uint64_t most_packed_bits(const he_params *params, he_kind kind) {
  return MOST_BLOCK_MEGABYTES * UINT64_C(1000000) /
         params->engine->packed_bytes(params, he_fresh_packing(params, kind, true), 1);
}

static he_status check_can_pack(const he_params *params, he_kind kind, uint64_t bits,
                                he_error *error) {
  if (!he_params_have_slices(params))
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "packing needs secure-128, with keys newer than format 1; these are %s%s",
                   he_params_have_tallies(params) ? "of format 1" : "on ",
                   he_params_have_tallies(params) ? ", so make new ones" : params->name);
  if (bits > most_packed_bits(params, kind))
    return HE_FAIL(
        error, HE_ERR_LIMIT,
        "%" PRIu64 " bits are too wide to pack: under the %s key, the limit for a row, or "
        "for single values, is %" PRIu64 " bits, which take %d MB; encrypt compactly, or in "
        "narrower parts",
        bits, kind == HE_SECRET_KEY ? "secret" : "public", most_packed_bits(params, kind),
        MOST_BLOCK_MEGABYTES);
  return HE_OK;
}

he_status he_layout_choose(he_packing *out, he_layout wanted, const he_params *params, he_kind kind,
                           uint64_t bits, uint64_t rows, he_error *error) {
  if (wanted == HE_LAYOUT_PACKED)
    HE_TRY(check_can_pack(params, kind, bits, error));
  const bool pays = rows > HE_MOST_COMPACT_ROWS && he_params_have_slices(params) &&
                    bits <= most_packed_bits(params, kind);
  *out = he_fresh_packing(params, kind,
                          wanted == HE_LAYOUT_AUTOMATIC ? pays : wanted == HE_LAYOUT_PACKED);
  return HE_OK;
}
