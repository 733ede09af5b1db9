#include "base/container.h"

#include <inttypes.h>

#include "base/endian.h"
#include "base/memory.h"

enum {
  /* The top byte of the engine's number, which is 0 in format 1. */
  BINDS_AT = HE_PREAMBLE_BYTES + 3,
  FINGERPRINT_AT = HE_PREAMBLE_BYTES + HE_PARAMS_STORED_BYTES,
  HEADER_SUMMED_BYTES = HE_HEADER_BYTES - HE_DIGEST_BYTES
};

const char *he_kind_phrase(uint32_t kind) {
  static const char *const phrases[] = {"of an unknown kind",    "a secret key",
                                        "a public key",          "an evaluation key",
                                        "a file of ciphertexts", "a chunk of a job's checkpoint"};
  return phrases[kind < HE_COUNT_OF(phrases) ? kind : 0];
}

he_status he_header_write(he_output *output, he_digest *chain, const he_header *header,
                          he_error *error) {
  uint8_t bytes[HE_HEADER_BYTES] = HE_MAGIC;
  he_store_u32(bytes + 8, header->version);
  he_store_u32(bytes + 12, header->kind);
  memcpy(bytes + HE_PREAMBLE_BYTES, header->params, HE_PARAMS_STORED_BYTES);
  bytes[BINDS_AT] |= header->fingerprint.binds;
  memcpy(bytes + FINGERPRINT_AT, header->fingerprint.bytes, HE_FINGERPRINT_BYTES);
  HE_TRY(he_digest_of(chain, &(he_span){bytes, HEADER_SUMMED_BYTES}, 1, error));
  memcpy(bytes + HEADER_SUMMED_BYTES, chain, HE_DIGEST_BYTES);
  return he_output_write(output, bytes, sizeof bytes, error);
}

/* Tells a damaged length from a truncated file, before the length is used. */
static uint32_t head_check(uint32_t section, uint64_t size) {
  return ~(section ^ (uint32_t)size ^ (uint32_t)(size >> 32));
}

static he_status extend_chain(he_digest *chain, const uint8_t head[HE_SECTION_HEAD_BYTES],
                              const void *payload, size_t size, he_error *error) {
  const he_span pieces[] = {
      {chain, HE_DIGEST_BYTES}, {head, HE_SECTION_HEAD_BYTES}, {payload, size}};
  return he_digest_of(chain, pieces, HE_COUNT_OF(pieces), error);
}

he_status he_section_write(he_output *output, he_digest *chain, he_section section,
                           const void *payload, size_t size, he_error *error) {
  uint8_t head[HE_SECTION_HEAD_BYTES];
  he_store_u32(head, section);
  he_store_u32(head + 4, head_check(section, size));
  he_store_u64(head + 8, size);
  HE_TRY(extend_chain(chain, head, payload, size, error));
  HE_TRY(he_output_write(output, head, sizeof head, error));
  HE_TRY(he_output_write(output, payload, size, error));
  return he_output_write(output, chain, HE_DIGEST_BYTES, error);
}

static he_status damaged(uint64_t offset, he_error *error) {
  return HE_FAIL(error, HE_ERR_FORMAT,
                 "it is damaged: the checksum of the part at byte %" PRIu64 " does not match",
                 offset);
}

he_status he_header_read(he_header *out, he_cursor *cursor, const he_input *input,
                         he_error *error) {
  uint8_t bytes[HE_HEADER_BYTES];
  const size_t magic_bytes = HE_MIN(input->size, HE_MAGIC_BYTES);
  if (input->size == 0)
    return HE_FAIL(error, HE_ERR_FORMAT, "it is empty, and so not a libhe file");
  HE_TRY(he_input_read(input, bytes, magic_bytes, 0, error));
  if (memcmp(bytes, HE_MAGIC, magic_bytes) != 0)
    return HE_FAIL(error, HE_ERR_FORMAT, "it is not a libhe file");
  HE_TRY(he_input_read(input, bytes, HE_PREAMBLE_BYTES, 0, error));
  out->version = he_load_u32(bytes + 8);
  if (out->version < 1 || out->version > HE_FORMAT_VERSION)
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "it has format version %" PRIu32 ", and this libhe reads versions 1 to %d",
                   out->version, HE_FORMAT_VERSION);
  HE_TRY(he_input_read(input, bytes, sizeof bytes, 0, error));
  HE_TRY(he_digest_of(&cursor->chain, &(he_span){bytes, HEADER_SUMMED_BYTES}, 1, error));
  if (memcmp(&cursor->chain, bytes + HEADER_SUMMED_BYTES, HE_DIGEST_BYTES) != 0)
    return damaged(0, error);
  cursor->offset = HE_HEADER_BYTES;
  cursor->trusts = false;
  out->kind = he_load_u32(bytes + 12);
  const bool binds = out->version > 1 && bytes[BINDS_AT] == 1;
  bytes[BINDS_AT] -= binds;
  memcpy(out->params, bytes + HE_PREAMBLE_BYTES, HE_PARAMS_STORED_BYTES);
  out->fingerprint = he_fingerprint_of(bytes + FINGERPRINT_AT, binds);
  return HE_OK;
}

he_status he_section_read(he_section *section, he_buffer *payload, he_cursor *cursor,
                          const he_input *input, he_error *error) {
  uint8_t head[HE_SECTION_HEAD_BYTES];
  HE_TRY(he_input_read(input, head, sizeof head, cursor->offset, error));
  const uint64_t size = he_load_u64(head + 8), start = cursor->offset + sizeof head;
  if (he_load_u32(head + 4) != head_check(he_load_u32(head), size))
    return damaged(cursor->offset, error);
  if (size > input->size - start)
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "it is truncated: a section has a length of %" PRIu64 " bytes, and %" PRIu64
                   " are left",
                   size, input->size - start);
  HE_TRY(he_memory_check(error, (double)size, "a section of it"));

  he_buffer_reset(payload);
  uint8_t *room = he_buffer_grow(payload, size);
  if (!room)
    return HE_FAIL_MEMORY(error);
  he_digest stored;
  HE_TRY(he_input_read(input, room, size, start, error));
  HE_TRY(he_input_read(input, &stored, sizeof stored, start + size, error));
  if (cursor->trusts)
    cursor->chain = stored;
  else
    HE_TRY(extend_chain(&cursor->chain, head, room, size, error));
  cursor->trusts = false;
  if (!he_digest_equal(&stored, &cursor->chain))
    return damaged(cursor->offset, error);
  cursor->offset = start + size + sizeof stored;
  *section = (he_section)he_load_u32(head);
  return HE_OK;
}

he_status he_section_expect(he_section section, he_buffer *payload, he_cursor *cursor,
                            const he_input *input, he_error *error) {
  he_section found;
  HE_TRY(he_section_read(&found, payload, cursor, input, error));
  return found == section ? HE_OK : HE_FAIL_SECTION(error);
}

he_status he_cursor_check_end(const he_cursor *cursor, const he_input *input, he_error *error) {
  if (cursor->offset != input->size)
    return HE_FAIL(error, HE_ERR_FORMAT, "it has %" PRIu64 " stray bytes after its end",
                   input->size - cursor->offset);
  return HE_OK;
}
