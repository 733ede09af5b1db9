#include "job/step_file.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

he_buffer he_step_payload(he_job_identity job, uint64_t number) {
  he_buffer payload = {0};
  he_buffer_put(&payload, job.digest, HE_DIGEST_BYTES);
  he_buffer_put_u64(&payload, number);
  return payload;
}

he_status he_step_file_write(he_output *output, he_job_identity job, he_buffer *payload,
                             he_error *error) {
  const he_header header = he_header_of(HE_KIND_CHUNK, job.fingerprint, job.params);
  he_digest chain;
  he_status status = he_buffer_status(payload, error);
  if (status == HE_OK)
    status = he_header_write(output, &chain, &header, error);
  if (status == HE_OK)
    status =
        he_section_write(output, &chain, HE_SECTION_PARTIAL, payload->bytes, payload->size, error);
  he_buffer_clear(payload);
  return status;
}

he_status he_step_file_read(he_reader *body, uint64_t *number, he_buffer *payload,
                            he_job_identity job, const he_input *input, he_error *error) {
  he_header header;
  he_cursor cursor;
  HE_TRY(he_header_read(&header, &cursor, input, error));
  if (header.kind != HE_KIND_CHUNK)
    return HE_FAIL(error, HE_ERR_FORMAT, "it is %s, not %s", he_kind_phrase(header.kind),
                   he_kind_phrase(HE_KIND_CHUNK));
  HE_TRY(he_section_expect(HE_SECTION_PARTIAL, payload, &cursor, input, error));
  HE_TRY(he_cursor_check_end(&cursor, input, error));
  *body = he_reader_of(payload);
  const uint8_t *digest = he_reader_take(body, HE_DIGEST_BYTES);
  *number = he_reader_u64(body);
  if (body->failed)
    return HE_FAIL_LENGTH(error);
  if (memcmp(digest, job.digest, HE_DIGEST_BYTES) != 0)
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "it belongs to another job, with another program or score, other inputs or "
                   "another version of libhe");
  return HE_OK;
}

static he_status path_of(char out[PATH_MAX], const char *folder, uint64_t number, he_error *error) {
  if (snprintf(out, PATH_MAX, "%s/chunk-%06" PRIu64 ".he", folder, number) >= PATH_MAX)
    return HE_FAIL(error, HE_ERR_IO, "the checkpoint's path is too long");
  return HE_OK;
}

he_status he_step_folder_open(const char *folder, he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, folder, 0, error));
  if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || access(folder, W_OK) != 0 ||
      (access(path, F_OK) != 0 && errno != ENOENT))
    return HE_FAIL(error, HE_ERR_IO, "%.400s: cannot keep a checkpoint there: %s", folder,
                   strerror(errno));
  return HE_OK;
}

bool he_step_folder_has(const char *folder, uint64_t number) {
  char path[PATH_MAX];
  he_error ignored;
  return path_of(path, folder, number, &ignored) == HE_OK && access(path, F_OK) == 0;
}

he_status he_step_folder_save(const char *folder, he_job_identity job, uint64_t number,
                              he_buffer *payload, he_error *error) {
  char path[PATH_MAX];
  he_output output = {0};
  he_status status = path_of(path, folder, number, error);
  if (status == HE_OK)
    status = he_output_open(&output, path, HE_REPLACE, error);
  if (status == HE_OK)
    status = he_step_file_write(&output, job, payload, error);
  if (status == HE_OK)
    status = he_output_commit(&output, error);
  he_output_close(&output);
  he_buffer_clear(payload);
  return status;
}

he_status he_step_folder_load(he_buffer *payload, const char *folder, he_job_identity job,
                              uint64_t number, he_step_body_fn *read_body, void *context,
                              he_error *error) {
  char path[PATH_MAX];
  HE_TRY(path_of(path, folder, number, error));
  he_input input = {0};
  he_reader body;
  uint64_t found = number;
  he_status status = he_input_open(&input, path, error);
  if (status == HE_OK)
    status = he_step_file_read(&body, &found, payload, job, &input, error);
  he_input_close(&input);
  if (status == HE_OK)
    status = found == number ? read_body(context, &body, error)
                             : HE_FAIL(error, HE_ERR_FORMAT, "it holds chunk %" PRIu64, found);
  if (status == HE_ERR_FORMAT) {
    const he_error cause = *error;
    he_error_set(error, "%.400s; delete it, or use another checkpoint folder", cause.message);
  }
  if (status != HE_OK)
    he_error_prefix(error, path);
  return status;
}
