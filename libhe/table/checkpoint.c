#include "table/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/endian.h"

enum { SEAL_BYTES = HE_DIGEST_BYTES + 8 };

he_status he_partial_write(he_output *output, const he_task *task, uint64_t piece,
                           he_buffer *partial, he_error *error) {
  const he_header header = he_header_of(HE_KIND_CHUNK, task->fingerprint, task->params);
  he_digest chain;
  HE_TRY(he_header_write(output, &chain, &header, error));
  he_buffer_put(partial, &task->digest, HE_DIGEST_BYTES);
  he_buffer_put_u64(partial, piece);
  HE_TRY(he_buffer_status(partial, error));
  partial->size -= SEAL_BYTES;
  return he_section_write(output, &chain, HE_SECTION_PARTIAL, partial->bytes,
                          partial->size + SEAL_BYTES, error);
}

he_status he_partial_read(he_buffer *partial, uint64_t *piece, const he_task *task,
                          const he_input *input, he_error *error) {
  he_header header;
  he_cursor cursor;
  HE_TRY(he_header_read(&header, &cursor, input, error));
  if (header.kind != HE_KIND_CHUNK)
    return HE_FAIL(error, HE_ERR_FORMAT, "it is %s, not %s", he_kind_phrase(header.kind),
                   he_kind_phrase(HE_KIND_CHUNK));
  HE_TRY(he_section_expect(HE_SECTION_PARTIAL, partial, &cursor, input, error));
  HE_TRY(he_cursor_check_end(&cursor, input, error));
  if (partial->size < SEAL_BYTES)
    return HE_FAIL_LENGTH(error);
  partial->size -= SEAL_BYTES;
  const uint8_t *seal = partial->bytes + partial->size;
  *piece = he_load_u64(seal + HE_DIGEST_BYTES);
  if (memcmp(seal, &task->digest, HE_DIGEST_BYTES) != 0 || *piece >= task->piece_count)
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "it belongs to another job, with another program, other inputs or another "
                   "version of libhe");
  return HE_OK;
}

static he_status path_of(char out[PATH_MAX], const char *folder, uint64_t piece, he_error *error) {
  if (snprintf(out, PATH_MAX, "%s/chunk-%06" PRIu64 ".he", folder, piece) >= PATH_MAX)
    return HE_FAIL(error, HE_ERR_IO, "the checkpoint's path is too long");
  return HE_OK;
}

he_status he_checkpoint_load(he_buffer *partial, const char *folder, const he_task *task,
                             uint64_t piece, he_error *error) {
  char path[PATH_MAX];
  he_input input = {0};
  uint64_t found = piece;
  HE_TRY(path_of(path, folder, piece, error));
  he_status status = he_input_open(&input, path, error);
  if (status == HE_OK)
    status = he_partial_read(partial, &found, task, &input, error);
  if (status == HE_OK && found != piece)
    status = HE_FAIL(error, HE_ERR_FORMAT, "it holds chunk %" PRIu64, found);
  he_input_close(&input);
  if (status == HE_ERR_FORMAT) {
    const he_error cause = *error;
    he_error_set(error, "%.400s; delete it, or use another checkpoint folder", cause.message);
  }
  if (status != HE_OK)
    he_error_prefix(error, path);
  return status;
}

he_status he_checkpoint_open(bool *kept, const char *folder, const he_task *task, he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, folder, 0, error));
  if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || access(folder, W_OK) != 0 ||
      (access(path, F_OK) != 0 && errno != ENOENT))
    return HE_FAIL(error, HE_ERR_IO, "%.400s: cannot keep a checkpoint there: %s", folder,
                   strerror(errno));
  he_buffer partial = {0};
  he_status status = HE_OK;
  for (size_t piece = 0; status == HE_OK && piece < task->piece_count; piece++) {
    status = path_of(path, folder, piece, error);
    kept[piece] = status == HE_OK && access(path, F_OK) == 0;
    if (kept[piece])
      status = he_checkpoint_load(&partial, folder, task, piece, error);
  }
  he_buffer_clear(&partial);
  return status;
}

he_status he_checkpoint_save(const char *folder, const he_task *task, uint64_t piece,
                             he_buffer *partial, he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, folder, piece, error));
  he_output output;
  he_status status = he_output_open(&output, path, HE_REPLACE, error);
  if (status == HE_OK)
    status = he_partial_write(&output, task, piece, partial, error);
  if (status == HE_OK)
    status = he_output_commit(&output, error);
  he_output_close(&output);
  return status;
}
