#include "job/kept_runs.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static he_status path_of(char out[PATH_MAX], const he_kept_runs *kept, uint64_t number,
                         he_error *error) {
  if (snprintf(out, PATH_MAX, "%s/chunk-%06" PRIu64 ".he", kept->folder, number) >= PATH_MAX)
    return HE_FAIL(error, HE_ERR_IO, "the checkpoint's path is too long");
  return HE_OK;
}

he_status he_kept_runs_open(const he_kept_runs *kept, he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, kept, 0, error));
  if ((mkdir(kept->folder, 0777) != 0 && errno != EEXIST) || access(kept->folder, W_OK) != 0 ||
      (access(path, F_OK) != 0 && errno != ENOENT))
    return HE_FAIL(error, HE_ERR_IO, "%.400s: cannot keep a checkpoint there: %s", kept->folder,
                   strerror(errno));
  return HE_OK;
}

static he_status read_run(he_owned_bits *out, const he_kept_runs *kept, const he_input *input,
                          uint64_t number, size_t count, he_error *error) {
  he_header header;
  he_cursor cursor;
  HE_TRY(he_header_read(&header, &cursor, input, error));
  HE_TRY(he_section_expect(HE_SECTION_PARTIAL, &out->stored, &cursor, input, error));
  HE_TRY(he_cursor_check_end(&cursor, input, error));
  he_reader reader = he_reader_of(&out->stored);
  const uint8_t *digest = he_reader_take(&reader, HE_DIGEST_BYTES);
  if (he_reader_u64(&reader) != number || reader.failed ||
      memcmp(digest, &kept->digest, HE_DIGEST_BYTES) != 0)
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "it belongs to another job, with other weights, other inputs or another version "
                   "of libhe");
  HE_TRY(he_bits_read(&out->bits, &reader, &kept->schema->params, count, false, error));
  return out->bits.packed.packing == HE_PACKED_WHOLE ? he_reader_finish(&reader, error)
                                                     : HE_FAIL_LENGTH(error);
}

he_status he_kept_runs_load(he_owned_bits *out, bool *found, const he_kept_runs *kept,
                            uint64_t number, size_t count, he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, kept, number, error));
  *found = access(path, F_OK) == 0;
  if (!*found)
    return HE_OK;
  he_input input = {0};
  he_status status = he_input_open(&input, path, error);
  if (status == HE_OK)
    status = read_run(out, kept, &input, number, count, error);
  he_input_close(&input);
  if (status == HE_ERR_FORMAT) {
    const he_error cause = *error;
    he_error_set(error, "%.400s; delete it, or use another checkpoint folder", cause.message);
  }
  if (status != HE_OK)
    he_error_prefix(error, path);
  return status;
}

static he_status write_file(he_output *output, const he_schema *schema, const he_buffer *payload,
                            he_error *error) {
  const he_header header = he_header_of(HE_KIND_CHUNK, &schema->fingerprint, &schema->params);
  he_digest chain;
  HE_TRY(he_buffer_status(payload, error));
  HE_TRY(he_header_write(output, &chain, &header, error));
  HE_TRY(
      he_section_write(output, &chain, HE_SECTION_PARTIAL, payload->bytes, payload->size, error));
  return he_output_commit(output, error);
}

he_status he_kept_runs_save(const he_kept_runs *kept, uint64_t number, const he_bits *run,
                            he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, kept, number, error));
  he_buffer payload = {0};
  he_buffer_put(&payload, &kept->digest, HE_DIGEST_BYTES);
  he_buffer_put_u64(&payload, number);
  he_bits_write(&payload, run, &kept->schema->params);
  he_output output;
  he_status status = he_output_open(&output, path, HE_REPLACE, error);
  if (status == HE_OK)
    status = write_file(&output, kept->schema, &payload, error);
  he_output_close(&output);
  he_buffer_clear(&payload);
  return status;
}
