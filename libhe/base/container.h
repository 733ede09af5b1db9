/* The frame of every stored object: a header, then sections with a chain of checksums.
 * docs/file-format.md gives every byte. */
#ifndef HE_BASE_CONTAINER_H
#define HE_BASE_CONTAINER_H

#include "base/digest.h"
#include "base/fingerprint.h"
#include "base/input.h"
#include "base/output.h"

enum {
  HE_FORMAT_VERSION = 2, /* the newest; every earlier one is read too */
  HE_PARAMS_STORED_BYTES = 104,
  HE_HEADER_BYTES =
      HE_PREAMBLE_BYTES + HE_PARAMS_STORED_BYTES + HE_FINGERPRINT_BYTES + HE_DIGEST_BYTES,
  HE_SECTION_HEAD_BYTES = 16,
  HE_SECTION_FRAME_BYTES = HE_SECTION_HEAD_BYTES + HE_DIGEST_BYTES
};

typedef enum {
  HE_SECTION_KEY = 1,
  HE_SECTION_COLUMNS = 2,
  HE_SECTION_ROWS = 3,
  HE_SECTION_END = 4,
  HE_SECTION_PARTIAL = 5,
  HE_SECTION_KEY_DIGESTS = 6,
  HE_SECTION_ATTACHMENT = 16
} he_section;

typedef struct {
  uint32_t version, kind;
  uint8_t params[HE_PARAMS_STORED_BYTES];
  he_fingerprint fingerprint;
} he_header;

/* "a secret key" and so on. */
const char *he_kind_phrase(uint32_t kind);

/* `chain` is the last checksum written, which covers all before it. */
he_status he_header_write(he_output *output, he_digest *chain, const he_header *header,
                          he_error *error);
he_status he_section_write(he_output *output, he_digest *chain, he_section section,
                           const void *payload, size_t size, he_error *error);

/* A place between sections. */
typedef struct {
  uint64_t offset;
  he_digest chain;
  bool trusts; /* the next payload is not hashed, since the caller checks it in another way */
} he_cursor;

he_status he_header_read(he_header *out, he_cursor *cursor, const he_input *input, he_error *error);
/* Replaces what `payload` holds, and moves the cursor on. */
he_status he_section_read(he_section *section, he_buffer *payload, he_cursor *cursor,
                          const he_input *input, he_error *error);
/* The same, for the one section that may come next. */
he_status he_section_expect(he_section section, he_buffer *payload, he_cursor *cursor,
                            const he_input *input, he_error *error);
he_status he_cursor_check_end(const he_cursor *cursor, const he_input *input, he_error *error);

#define HE_FAIL_SECTION(error) HE_FAIL(error, HE_ERR_FORMAT, "a section of it is out of place")

#endif
