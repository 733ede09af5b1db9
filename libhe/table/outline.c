#include "table/outline.h"

#include "base/memory.h"

he_status he_outline_read(he_buffer *payload, he_digest *checksum, const he_outline *outline,
                          const he_schema *schema, const he_input *input, uint64_t offset,
                          he_error *error) {
  he_buffer_reset(payload);
  for (size_t i = 0; i < schema->column_count; i++) {
    uint8_t *room = he_buffer_grow(payload, outline->parts[i].size);
    if (!room)
      return HE_FAIL_MEMORY(error);
    HE_TRY(he_input_read(input, room, outline->parts[i].size, offset + outline->parts[i].offset,
                         error));
  }
  return he_digest_of(checksum, &(he_span){payload->bytes, payload->size}, 1, error);
}

he_status he_outline_find(he_outline *out, const he_chunk *chunk, const he_schema *schema,
                          he_error *error) {
  const he_params *params = &schema->params;
  out->parts = he_alloc(schema->column_count, sizeof *out->parts);
  if (!out->parts)
    return HE_FAIL_MEMORY(error);
  uint64_t offset = 0;
  for (size_t i = 0; i < schema->column_count; i++) {
    const he_packed *run = &chunk->columns[i].bits.packed;
    const uint64_t end = (uint64_t)(run->bytes - chunk->payload.bytes);
    out->parts[i].offset = offset;
    out->parts[i].size = end - offset;
    offset = end + params->engine->packed_bytes(params, run->packing, run->count);
  }
  const he_input whole = he_input_of_memory(chunk->payload.bytes, chunk->payload.size);
  he_buffer outline = {0};
  const he_status status = he_outline_read(&outline, &out->checksum, out, schema, &whole, 0, error);
  he_buffer_clear(&outline);
  return status;
}
