#include "base/random.h"

#include <endian.h>
#include <openssl/evp.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

he_status he_seed_draw(he_seed *out, he_error *error) {
  if (getentropy(out->bytes, HE_SEED_BYTES) != 0)
    return HE_FAIL(error, HE_ERR_SYSTEM, "the system's random generator failed");
  return HE_OK;
}

void he_stream_open(he_stream *stream, const he_seed *seed) {
  stream->cipher = EVP_CIPHER_CTX_new();
  stream->failed = !stream->cipher || EVP_EncryptInit_ex(stream->cipher, EVP_aes_256_ctr(), NULL,
                                                         seed->bytes, NULL) != 1;
  he_stream_seek(stream, 0, 0, 0);
}

void he_stream_seek(he_stream *stream, uint32_t domain, uint64_t index, uint64_t offset_bytes) {
  const uint32_t counter[4] = {htobe32(domain), htobe32((uint32_t)(index >> 32)),
                               htobe32((uint32_t)index), htobe32((uint32_t)(offset_bytes / 16))};
  stream->failed = stream->failed || EVP_EncryptInit_ex(stream->cipher, NULL, NULL, NULL,
                                                        (const uint8_t *)counter) != 1;
}

void he_stream_read(he_stream *stream, void *out, size_t bytes) {
  /* Encrypting a block of zeros that stays in cache saves a pass over `out`. */
  static const uint8_t zeros[8192];
  for (size_t done = 0; done < bytes && !stream->failed; done += sizeof zeros) {
    int length = (int)HE_MIN(bytes - done, sizeof zeros);
    stream->failed =
        EVP_EncryptUpdate(stream->cipher, (uint8_t *)out + done, &length, zeros, length) != 1;
  }
  if (stream->failed)
    memset(out, 0, bytes);
}

void he_stream_read_u32(he_stream *stream, uint32_t *out, size_t count) {
  he_stream_read(stream, out, count * sizeof *out);
  for (size_t i = 0; BYTE_ORDER != LITTLE_ENDIAN && i < count; i++)
    out[i] = le32toh(out[i]);
}

void he_stream_read_u64(he_stream *stream, uint64_t *out, size_t count) {
  he_stream_read(stream, out, count * sizeof *out);
  for (size_t i = 0; BYTE_ORDER != LITTLE_ENDIAN && i < count; i++)
    out[i] = le64toh(out[i]);
}

he_status he_stream_close(he_stream *stream, he_error *error) {
  EVP_CIPHER_CTX_free(stream->cipher);
  stream->cipher = NULL;
  if (stream->failed && error)
    he_error_set(error, "OpenSSL could not expand a seed");
  return stream->failed ? HE_ERR_SYSTEM : HE_OK;
}

he_status he_seed_derive(he_seed *out, const he_seed *parent, uint32_t domain, uint64_t index,
                         he_error *error) {
  he_stream stream;
  he_stream_open(&stream, parent);
  he_stream_seek(&stream, domain, index, 0);
  he_stream_read(&stream, out->bytes, HE_SEED_BYTES);
  return he_stream_close(&stream, error);
}
