#include "engine/packed/stored.h"

#include <string.h>

#include "base/endian.h"
#include "base/verify.h"
#include "engine/packed/rns.h"

enum { TILE = 512, PAIR_BYTES = 2 * HE_BFV_RESIDUE_BYTES };

static double first_of_pair(const uint8_t *pair) {
  return (double)(int64_t)(he_load_u64(pair) << 16 >> 16);
}

static double second_of_pair(const uint8_t *pair) {
  return (double)(int64_t)(he_load_u64(pair + 4) >> 16);
}

static void load_row(const he_bfv_ring *ring, double *out, const uint8_t *bytes, size_t prime) {
  for (size_t j = 0; j < HE_BFV_DEGREE; j += 2, bytes += PAIR_BYTES) {
    out[j] = first_of_pair(bytes);
    out[j + 1] = second_of_pair(bytes);
  }
  he_bfv_scale_row(ring, out, out, 1, prime);
}

static uint64_t least_positive(double residue, uint64_t q) {
  const uint64_t x = (uint64_t)(int64_t)residue;
  return x + (q & -(x >> 63));
}

void he_bfv_store_row(const he_bfv_ring *ring, uint8_t *bytes, const double *row, size_t prime) {
  const uint64_t q = (uint64_t)ring->primes[prime].q;
  for (size_t j = 0; j < HE_BFV_DEGREE; j += 2, bytes += PAIR_BYTES) {
    const uint64_t second = least_positive(row[j + 1], q);
    he_store_u64(bytes, least_positive(row[j], q) | second << 48);
    he_store_u32(bytes + 8, (uint32_t)(second >> 16));
  }
}

/* Each residue is that of 96 bits, so it is within 2^-49 of uniform. */
void he_bfv_expand_row(const he_bfv_ring *ring, double *out, he_stream *masks, size_t index,
                       size_t prime) {
  _Alignas(64) double low[TILE], high[TILE];
  uint8_t bytes[TILE * PAIR_BYTES];
  const double *const halves[] = {low, high};
  const double weights[] = {1, he_ntt_reduce(0x1p48, &ring->primes[prime])};
  he_stream_seek(masks, HE_BFV_STREAM_MASK, index * HE_BFV_LEVELS + prime, 0);
  for (size_t at = 0; at < HE_BFV_DEGREE; at += TILE) {
    he_stream_read(masks, bytes, sizeof bytes);
    for (size_t j = 0; j < TILE; j++) {
      low[j] = first_of_pair(bytes + j * PAIR_BYTES);
      high[j] = second_of_pair(bytes + j * PAIR_BYTES);
    }
    ring->kernel->combine(out + at, halves, weights, 2, TILE, &ring->primes[prime]);
  }
}

static void load_polynomial(const he_bfv_ring *ring, he_bfv_rows out, const uint8_t *bytes,
                            size_t level) {
  for (size_t prime = 0; prime < level; prime++)
    load_row(ring, out[prime], bytes + prime * HE_BFV_ROW_BYTES, prime);
}

static he_status load_seeded(const he_bfv_ring *ring, he_bfv_rows out, const uint8_t *run,
                             size_t index, size_t level) {
  load_polynomial(ring, out, run + HE_SEED_BYTES + index * HE_BFV_POLYNOMIAL_BYTES, level);
  he_seed seed;
  memcpy(seed.bytes, run, HE_SEED_BYTES);
  he_stream masks;
  he_stream_open(&masks, &seed);
  for (size_t prime = 0; prime < level; prime++)
    he_bfv_expand_row(ring, out[level + prime], &masks, index, prime);
  return he_stream_close(&masks, NULL);
}

/* Multiplying by the primes that it lacks changes neither the slots nor the noise's share of Q. */
static void load_raised(const he_bfv_ring *ring, he_bfv_rows out, const uint8_t *bytes,
                        size_t level) {
  load_polynomial(ring, out, bytes, HE_BFV_LEAST_LEVEL);
  for (size_t prime = 0; level > HE_BFV_LEAST_LEVEL && prime < level; prime++)
    if (prime < HE_BFV_LEAST_LEVEL)
      he_bfv_scale_row(ring, out[prime], out[prime],
                       he_bfv_product_of(ring, HE_BFV_LEAST_LEVEL, level, prime), prime);
    else
      memset(out[prime], 0, HE_BFV_DEGREE * sizeof(double));
}

he_status he_bfv_load_slice(const he_bfv_ring *ring, he_bfv_rows out, const he_packed *run,
                            size_t index, size_t level) {
  HE_VERIFY(he_packing_is_sliced(run->packing) && index < run->count);
  if (run->packing == HE_PACKED_SLICES_SECRET)
    return load_seeded(ring, out, run->bytes, index, level);
  const size_t half = he_bfv_run_bytes(run->packing, 1) / 2;
  for (size_t c = 0; c < 2; c++)
    (run->packing == HE_PACKED_SLICES ? load_raised : load_polynomial)(
        ring, out + c * level, run->bytes + (2 * index + c) * half, level);
  return HE_OK;
}

void he_bfv_store_slice(const he_bfv_ring *ring, uint8_t *bytes, he_bfv_rows slice) {
  for (size_t row = 0; row < 2 * HE_BFV_LEAST_LEVEL; row++)
    he_bfv_store_row(ring, bytes + row * HE_BFV_ROW_BYTES, slice[row], row % HE_BFV_LEAST_LEVEL);
}
