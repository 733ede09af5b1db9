#include "base/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/endian.h"

/* By the first bytes alone, so that a damaged or a newer key is spared too. 0 if it is not ours. */
static uint32_t kind_of(const he_input *file) {
  uint8_t preamble[HE_PREAMBLE_BYTES];
  he_error ignored;
  const bool is_ours = he_input_read(file, preamble, sizeof preamble, 0, &ignored) == HE_OK &&
                       memcmp(preamble, HE_MAGIC, HE_MAGIC_BYTES) == 0;
  return is_ours ? he_load_u32(preamble + 12) : 0;
}

static bool is_key(uint32_t kind) {
  return kind >= HE_SECRET_KEY && kind <= HE_EVAL_KEY;
}

static bool holds_ciphertexts(const he_input *file, he_span heading) {
  (void)heading;
  const uint32_t kind = kind_of(file);
  return kind == HE_CIPHERTEXTS || kind == HE_KIND_CHUNK;
}

static bool begins_with(const he_input *file, he_span heading) {
  uint8_t block[4096];
  he_error ignored;
  for (size_t at = 0; at < heading.size; at += sizeof block) {
    const size_t size = heading.size - at < sizeof block ? heading.size - at : sizeof block;
    if (he_input_read(file, block, size, at, &ignored) != HE_OK ||
        memcmp(block, (const uint8_t *)heading.bytes + at, size) != 0)
      return false;
  }
  return heading.size > 0;
}

static bool is_exactly(const he_input *file, he_span heading) {
  return file->size == heading.size && begins_with(file, heading);
}

const he_output_mode HE_REPLACE = {.is_same_kind = holds_ciphertexts,
                                   .kind = "a file of libhe's ciphertexts"};
const he_output_mode HE_CREATE = {.is_private = false};
const he_output_mode HE_CREATE_PRIVATE = {.is_private = true};

he_output_mode he_output_mode_of_heading(he_span heading, bool is_private) {
  return (he_output_mode){begins_with, heading, "an earlier file of the same kind", is_private};
}

he_output_mode he_output_mode_for(const void *bytes, size_t size) {
  const he_input file = he_input_of_memory(bytes, size);
  const uint32_t kind = kind_of(&file);
  if (kind)
    return kind == HE_SECRET_KEY ? HE_CREATE_PRIVATE : is_key(kind) ? HE_CREATE : HE_REPLACE;
  const char *end = size ? memchr(bytes, '\n', size) : NULL;
  const he_span first_line = {bytes, end ? (size_t)(end - (const char *)bytes) + 1 : size};
  he_output_mode mode = he_output_mode_of_heading(first_line, false);
  if (!end)
    mode.is_same_kind = is_exactly;
  return mode;
}

static he_status check_contents(const he_input *old, he_output_mode mode, he_error *error) {
  if (is_key(kind_of(old)))
    return HE_FAIL(error, HE_ERR_IO, "it is a key, and a key is never overwritten");
  if (old->size > 0 && !mode.is_same_kind(old, mode.heading))
    return HE_FAIL(error, HE_ERR_IO,
                   "it is not %s, so it is not overwritten; remove it or choose another name",
                   mode.kind);
  return HE_OK;
}

he_status he_destination_check(const char *path, he_output_mode mode, he_error *error) {
  struct stat entry;
  if (lstat(path, &entry) != 0)
    return errno == ENOENT && path[0] ? HE_OK : HE_FAIL(error, HE_ERR_IO, "%s", strerror(errno));
  if (!mode.is_same_kind)
    return HE_FAIL(error, HE_ERR_IO, "it already exists, and a key never overwrites a file");
  he_input old = {0};
  HE_TRY(he_input_open(&old, path, error));
  const he_status status = check_contents(&old, mode, error);
  he_input_close(&old);
  HE_TRY(status);
  return access(path, W_OK) == 0 ? HE_OK : HE_FAIL(error, HE_ERR_IO, "%s", strerror(errno));
}

he_status he_destination_check_rename(const char *path, const char *folder, he_error *error) {
  struct statx file, parent;
  if (statx(AT_FDCWD, folder, 0, STATX_MODE | STATX_UID, &parent) != 0)
    return HE_OK;
  if (parent.stx_attributes & STATX_ATTR_APPEND)
    return HE_FAIL(error, HE_ERR_IO, "its folder is append-only");
  if (statx(AT_FDCWD, path, 0, STATX_UID, &file) != 0)
    return HE_OK;
  if (file.stx_attributes & STATX_ATTR_APPEND)
    return HE_FAIL(error, HE_ERR_IO, "it is append-only");
  if (file.stx_attributes & STATX_ATTR_MOUNT_ROOT)
    return HE_FAIL(error, HE_ERR_IO,
                   "it is a mount point, which cannot be replaced; mount its folder instead");
  const uid_t user = geteuid();
  if (parent.stx_mode & S_ISVTX && user != 0 && user != file.stx_uid && user != parent.stx_uid)
    return HE_FAIL(error, HE_ERR_IO, "it is another user's, in a sticky folder");
  return HE_OK;
}
