/* The outline of a chunk is its payload without the ciphertexts: labels, missing cells and bounds.
 * In a packed chunk that is a small part of the bytes, so it pays to read it alone. */
#ifndef HE_TABLE_OUTLINE_H
#define HE_TABLE_OUTLINE_H

#include "table/chunk.h"

typedef struct {
  struct {
    uint64_t offset, size; /* in the payload */
  } * parts;               /* [column]: what comes before its ciphertexts */
  he_digest checksum;
} he_outline;

/* Of a parsed chunk that has its ciphertexts. Free `parts`, even after a failure. */
he_status he_outline_find(he_outline *out, const he_chunk *chunk, const he_schema *schema,
                          he_error *error);
/* Replaces `payload`, from the one that starts at `offset`, and gives the checksum that it has now.
 */
he_status he_outline_read(he_buffer *payload, he_digest *checksum, const he_outline *outline,
                          const he_schema *schema, const he_input *input, uint64_t offset,
                          he_error *error);

#endif
