/* AES-256 in counter mode, two blocks to a vector. */
#include "kernel/keystream.h"

#include <cpuid.h>
#include <immintrin.h>
#include <string.h>

#define WITH_AES __attribute__((target("aes,vaes")))

enum { ROWS_AT_ONCE = 8, SHARED_ROUNDS = 2 };

void he_keystream_init_avx2(he_keystream *stream, const he_seed *seed);

static __m256i round_key(const he_keystream *stream, size_t round) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)stream->round_keys[round]));
}

/* Of two blocks whose words are not yet big-endian. */
WITH_AES static __m256i first_rounds(const he_keystream *stream, __m256i counters) {
  const __m256i big_endian = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
  __m256i blocks = _mm256_shuffle_epi8(counters, big_endian) ^ round_key(stream, 0);
  for (size_t round = 1; round <= SHARED_ROUNDS; round++)
    blocks = _mm256_aesenc_epi128(blocks, round_key(stream, round));
  return blocks;
}

/* The rows differ only in byte 11 of a block, and the counter moves only bytes 13 to 15. The first
 * round sends those to different columns, so no S-box of the second sees both. After two rounds,
 * then, each row differs from the first by a constant. */
WITH_AES static void read_limbs(const he_keystream *stream, mp_limb_t *out, uint32_t domain,
                                uint64_t index, size_t first, size_t limbs) {
  const __m128i start =
      _mm_setr_epi32((int)domain, (int)(index >> 32), (int)index, (int)(first / 2));
  __m256i counters = _mm256_add_epi32(_mm256_broadcastsi128_si256(start),
                                      _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 0, 1));
  __m256i shared = first_rounds(stream, counters), differences[HE_KEYSTREAM_ROWS];
  for (int row = 0; row < HE_KEYSTREAM_ROWS; row++)
    differences[row] =
        shared ^ first_rounds(stream, counters | _mm256_setr_epi32(0, 0, row, 0, 0, 0, row, 0));

  for (size_t j = 0; j < limbs; j += HE_KEYSTREAM_UNIT_LIMBS) {
    counters = _mm256_add_epi32(counters, _mm256_setr_epi32(0, 0, 0, 2, 0, 0, 0, 2));
    const __m256i next = first_rounds(stream, counters);
    for (size_t row = 0; row < HE_KEYSTREAM_ROWS; row += ROWS_AT_ONCE) {
      __m256i blocks[ROWS_AT_ONCE];
#pragma GCC unroll 8
      for (size_t i = 0; i < ROWS_AT_ONCE; i++)
        blocks[i] = shared ^ differences[row + i];
#pragma GCC unroll 11
      for (size_t round = SHARED_ROUNDS + 1; round < HE_KEYSTREAM_ROUNDS; round++)
#pragma GCC unroll 8
        for (size_t i = 0; i < ROWS_AT_ONCE; i++)
          blocks[i] = _mm256_aesenc_epi128(blocks[i], round_key(stream, round));
#pragma GCC unroll 8
      for (size_t i = 0; i < ROWS_AT_ONCE; i++)
        _mm256_storeu_si256(
            (__m256i *)(out + (row + i) * limbs + j),
            _mm256_aesenclast_epi128(blocks[i], round_key(stream, HE_KEYSTREAM_ROUNDS)));
    }
    shared = next;
  }
}

/* With four equal columns, a last round is only the S-box. */
WITH_AES static uint32_t substitute(uint32_t word) {
  return (uint32_t)_mm_cvtsi128_si32(
      _mm_aesenclast_si128(_mm_set1_epi32((int)word), _mm_setzero_si128()));
}

/* The key expansion of FIPS 197, on little-endian words. */
void he_keystream_init_avx2(he_keystream *stream, const he_seed *seed) {
  unsigned eax, ebx, ecx, edx;
  if (!__builtin_cpu_supports("aes") || !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) ||
      !(ecx & bit_VAES))
    return;
  uint32_t words[4 * (HE_KEYSTREAM_ROUNDS + 1)];
  memcpy(words, seed->bytes, HE_SEED_BYTES);
  for (size_t i = 8; i < sizeof words / sizeof *words; i++) {
    uint32_t word = words[i - 1];
    if (i % 8 == 0)
      word = substitute(word >> 8 | word << 24) ^ 1U << (i / 8 - 1);
    else if (i % 8 == 4)
      word = substitute(word);
    words[i] = words[i - 8] ^ word;
  }
  memcpy(stream->round_keys, words, sizeof words);
  stream->read = read_limbs;
}
