#include "engine/lattice/runs.h"

#include <string.h>

#include "base/endian.h"
#include "base/verify.h"
#include "engine/lattice/stored.h"

enum { N = HE_TORUS_DEGREE };

/* Nearly all weights are 1 or -1, and the oldest vector units have no product of words. */
static void add_times(uint32_t *restrict sum, const uint32_t *words, size_t count, int32_t weight) {
  if (weight == 1)
    for (size_t i = 0; i < count; i++)
      sum[i] += words[i];
  else if (weight == -1)
    for (size_t i = 0; i < count; i++)
      sum[i] -= words[i];
  else
    for (size_t i = 0; i < count; i++)
      sum[i] += (uint32_t)weight * words[i];
}

static void expand(uint32_t mask[HE_LATTICE_LARGE], he_lattice_run_reader *reader,
                   const he_packed *run, uint32_t domain, size_t index) {
  const he_seed seed = he_lattice_stored_seed(run->bytes);
  he_stream masks;
  he_stream_open(&masks, &seed);
  he_lattice_expand(mask, HE_LATTICE_LARGE, &masks, domain, index);
  if (he_stream_close(&masks, NULL) != HE_OK)
    reader->status = HE_ERR_SYSTEM;
}

static size_t sign_bytes(he_packing packing) {
  return packing == HE_PACKED_FINE_PUBLIC ? HE_LATTICE_SIGN_BYTES : 0;
}

size_t he_lattice_public_block_at(he_packing packing, size_t block) {
  return block * (HE_LATTICE_MASK_BYTES + sign_bytes(packing) + HE_LATTICE_POLYNOMIAL_BYTES);
}

static void read_block(he_lattice_run_reader *reader, const he_packed *run, size_t block) {
  uint32_t mask[HE_LATTICE_LARGE];
  if (he_lattice_is_fine_secret(run->packing))
    expand(mask, reader, run, HE_LATTICE_STREAM_BLOCK_MASK, block);
  else
    he_lattice_load_words(mask, run->bytes + he_lattice_public_block_at(run->packing, block),
                          HE_LATTICE_LARGE);
  for (size_t p = 0; p < HE_TORUS_RANK; p++)
    for (size_t i = 0; i < N; i++) {
      reader->slices[p][i] = mask[p * N + N - 1 - i];
      reader->slices[p][N + i] = -mask[p * N + N - 1 - i];
    }
  reader->run = run;
  reader->block = block;
}

enum { DROPPED_BITS = 32 - HE_LATTICE_SHORT_BITS };

static uint32_t short_body(const uint8_t *packed, size_t index) {
  const size_t at = index * HE_LATTICE_SHORT_BITS;
  return he_load_u32(packed + HE_SEED_BYTES + at / 8) >> at % 8 << DROPPED_BITS;
}

/* Halves go to the even side, since a bias would add up in a tally. */
void he_lattice_shorten(uint8_t *packed, size_t count) {
  uint8_t *bodies = packed + HE_SEED_BYTES;
  for (size_t i = 0; i < count; i++) {
    const uint32_t body = he_load_u32(bodies + 4 * i);
    const uint32_t kept =
        (body + (1 << (DROPPED_BITS - 1)) - 1 + (body >> DROPPED_BITS & 1)) >> DROPPED_BITS;
    const size_t at = i * HE_LATTICE_SHORT_BITS;
    he_store_u32(bodies + at / 8, kept << at % 8 | (at % 8 ? bodies[at / 8] : 0));
  }
}

static void add_coefficient(he_lattice_bit *sum, he_lattice_run_reader *reader,
                            const he_packed *run, size_t index, int32_t weight) {
  const size_t block = index / N, coefficient = index % N;
  if (reader->run != run || reader->block != block)
    read_block(reader, run, block);
  size_t body_at = HE_SEED_BYTES + 4 * index;
  if (!he_lattice_is_fine_secret(run->packing)) {
    const size_t signs_at = he_lattice_public_block_at(run->packing, block) + HE_LATTICE_MASK_BYTES;
    body_at = signs_at + sign_bytes(run->packing) + 4 * coefficient;
    if (sign_bytes(run->packing) && run->bytes[signs_at + coefficient / 8] >> coefficient % 8 & 1)
      weight = -weight;
  }
  for (size_t p = 0; p < HE_TORUS_RANK; p++)
    add_times(sum->mask + p * N, reader->slices[p] + N - 1 - coefficient, N, weight);
  const uint32_t body = run->packing == HE_PACKED_SHORT ? short_body(run->bytes, index)
                                                        : he_load_u32(run->bytes + body_at);
  sum->body += (uint32_t)weight * body;
}

void he_lattice_add_stored(he_lattice_bit *sum, he_lattice_run_reader *reader, const he_packed *run,
                           size_t index, int32_t weight) {
  HE_VERIFY(index < run->count);
  if (run->packing != HE_PACKED_WHOLE && run->packing != HE_PACKED_SECRET) {
    add_coefficient(sum, reader, run, index, weight);
    return;
  }
  uint32_t mask[HE_LATTICE_LARGE];
  size_t body_at = HE_SEED_BYTES + 4 * index;
  if (run->packing == HE_PACKED_SECRET) {
    expand(mask, reader, run, HE_LATTICE_STREAM_BIT_MASK, index);
  } else {
    he_lattice_load_words(mask, run->bytes + index * HE_LATTICE_WHOLE_BYTES, HE_LATTICE_LARGE);
    body_at = index * HE_LATTICE_WHOLE_BYTES + HE_LATTICE_MASK_BYTES;
  }
  add_times(sum->mask, mask, HE_LATTICE_LARGE, weight);
  sum->body += (uint32_t)weight * he_load_u32(run->bytes + body_at);
}

void he_lattice_unpack(he_lattice_bit *bit, he_lattice_run_reader *reader, const he_packed *run,
                       size_t index) {
  memset(bit, 0, sizeof *bit);
  he_lattice_add_stored(bit, reader, run, index, 1 << (he_lattice_scale_bits(run->packing) - 2));
}
