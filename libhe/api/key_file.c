#include "api/key_file.h"

#include <string.h>

#include "base/memory.h"

uint64_t he_params_key_bytes(const he_params *params, he_kind kind) {
  if (!params || kind < HE_SECRET_KEY || kind > HE_EVAL_KEY)
    return 0;
  return HE_HEADER_BYTES + 2 * HE_SECTION_FRAME_BYTES + params->key_bytes[kind] +
         sizeof(he_key_digests);
}

he_status he_key_write(he_output *output, const he_key *key, he_error *error) {
  he_header header = he_header_of(key->kind, &key->fingerprint, &key->params);
  /* A key of format 1 has no digests, and stays as it was. */
  header.version = key->fingerprint.binds ? header.version : 1;
  he_digest chain;
  HE_TRY(he_header_write(output, &chain, &header, error));
  HE_TRY(he_section_write(output, &chain, HE_SECTION_KEY, key->stored,
                          key->params.key_bytes[key->kind], error));
  return key->fingerprint.binds ? he_section_write(output, &chain, HE_SECTION_KEY_DIGESTS,
                                                   &key->digests, sizeof key->digests, error)
                                : HE_OK;
}

/* Free *out even after a failure. */
static he_status parse_key(he_key **out, he_buffer *payload, const he_input *input,
                           bool hashes_once, he_error *error) {
  he_header header;
  he_cursor cursor;
  he_params params;
  HE_TRY(he_header_read(&header, &cursor, input, error));
  if (header.kind < HE_SECRET_KEY || header.kind > HE_EVAL_KEY)
    return HE_FAIL(error, HE_ERR_KEY, "it is %s, not a key", he_kind_phrase(header.kind));
  HE_TRY(he_params_decode(&params, header.params, error));
  cursor.trusts = hashes_once && header.version > 1;
  /* Filling small pages would take as long as hashing them. */
  const size_t size = params.key_bytes[header.kind];
  if (size <= input->size) {
    HE_TRY(he_memory_check(error, (double)size, "a section of it"));
    *payload = (he_buffer){.bytes = he_alloc_aligned(size, 1), .capacity = size};
    if (!payload->bytes)
      return HE_FAIL_MEMORY(error);
  }
  HE_TRY(he_section_expect(HE_SECTION_KEY, payload, &cursor, input, error));
  if (payload->size != size)
    return HE_FAIL_LENGTH(error);
  uint8_t *stored = payload->bytes;
  *payload = (he_buffer){0};
  HE_TRY(he_key_adopt(out, &params, (he_kind)header.kind, stored, error));
  he_key *key = *out;
  key->fingerprint = header.fingerprint;
  if (header.version > 1) {
    HE_TRY(he_section_expect(HE_SECTION_KEY_DIGESTS, payload, &cursor, input, error));
    if (payload->size != sizeof key->digests)
      return HE_FAIL_LENGTH(error);
    memcpy(&key->digests, payload->bytes, sizeof key->digests);
    HE_TRY(he_key_check_fingerprint(key, error));
  }
  return he_cursor_check_end(&cursor, input, error);
}

static he_status try_key(he_key **out, const he_input *input, bool hashes_once, he_error *error) {
  he_buffer payload = {0};
  he_key *key = NULL;
  const he_status status = parse_key(&key, &payload, input, hashes_once, error);
  he_free_secret(payload.bytes, payload.size);
  if (status == HE_OK)
    *out = key;
  else
    he_key_free(key);
  return status;
}

/* The fingerprint covers a key's bytes, so their checksum is needed only to tell a damaged key from
 * an altered one. */
he_status he_key_read(he_key **out, const he_input *input, he_error *error) {
  const he_status status = try_key(out, input, true, error);
  return status == HE_ERR_FORMAT ? try_key(out, input, false, error) : status;
}
