/* Seeds, and the streams that they expand to. */
#ifndef HE_BASE_RANDOM_H
#define HE_BASE_RANDOM_H

#include "base/error.h"

enum { HE_SEED_BYTES = 32 };

typedef struct {
  uint8_t bytes[HE_SEED_BYTES];
} he_seed;

/* From the kernel, every time: a generator in the process would repeat itself in a clone. */
he_status he_seed_draw(he_seed *out, he_error *error);

/* Stream (domain, index) of a seed is the AES-256-CTR keystream under that seed whose first counter
 * block is domain (4 bytes), index (8) and 0 (4), each big-endian. It is at most 2^36 bytes long.
 * A failure is remembered and gives zeros: he_stream_close reports it, so check that before
 * anything made from the stream is used. */
typedef struct {
  void *cipher;
  bool failed;
} he_stream;

void he_stream_open(he_stream *stream, const he_seed *seed);
/* `offset_bytes` is a multiple of 16. */
void he_stream_seek(he_stream *stream, uint32_t domain, uint64_t index, uint64_t offset_bytes);
void he_stream_read(he_stream *stream, void *out, size_t bytes);
/* Little-endian words, on every machine. */
void he_stream_read_u32(he_stream *stream, uint32_t *out, size_t count);
void he_stream_read_u64(he_stream *stream, uint64_t *out, size_t count);
/* Wipes the cipher's key. `error` may be NULL, for worker threads. */
he_status he_stream_close(he_stream *stream, he_error *error);

/* The first 32 bytes of a stream: a seed that tells nothing of its parent. */
he_status he_seed_derive(he_seed *out, const he_seed *parent, uint32_t domain, uint64_t index,
                         he_error *error);

#endif
