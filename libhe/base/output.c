#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/endian.h"
#include "base/memory.h"
#include "base/random.h"

static he_status failed_call(he_error *error) {
  return HE_FAIL(error, HE_ERR_IO, "%s", strerror(errno));
}

/* Puts the file's name before the reason. */
static he_status cannot_write(he_status status, const char *path, he_error *error) {
  if (status == HE_ERR_IO) {
    const he_error reason = *error;
    he_error_set(error, "cannot write %.300s: %.700s", path, reason.message);
  }
  return status;
}

he_status he_path_absolute(char **out, const char *path, he_error *error) {
  char here[PATH_MAX] = "";
  if (path[0] != '/' && !getcwd(here, sizeof here))
    return cannot_write(failed_call(error), path, error);
  const size_t size = strlen(here) + strlen(path) + 2;
  *out = he_alloc(size, 1);
  if (!*out)
    return HE_FAIL_MEMORY(error);
  (void)snprintf(*out, size, "%s%s%s", here, here[0] ? "/" : "", path);
  return HE_OK;
}

/* Of an absolute path, with its last slash. */
static void folder_of(char out[PATH_MAX], const char *path) {
  (void)snprintf(out, PATH_MAX, "%.*s", (int)(strrchr(path, '/') - path + 1), path);
}

static he_status set_permissions(const he_output *output, he_error *error) {
  struct stat file;
  if (!output->mode.is_private) {
    if (output->mode.is_same_kind && stat(output->path, &file) == 0)
      (void)fchmod(output->descriptor, file.st_mode & 0777);
    return HE_OK;
  }
  /* Some file systems, such as exFAT, accept a mode and ignore it. */
  if (fstat(output->descriptor, &file) != 0)
    return failed_call(error);
  if (file.st_mode & 077)
    return HE_FAIL(error, HE_ERR_IO,
                   "it must be private, but this file system gives it mode %04o; choose a place "
                   "that keeps permissions",
                   file.st_mode & 0777);
  return HE_OK;
}

static he_status create_temporary(he_output *output, he_error *error) {
  char folder[PATH_MAX];
  he_seed name;
  folder_of(folder, output->path);
  HE_TRY(he_destination_check_rename(output->path, folder, error));
  HE_TRY(he_seed_draw(&name, error));
  const size_t size = strlen(folder) + 32;
  output->temporary = he_alloc(size, 1);
  if (!output->temporary)
    return HE_FAIL_MEMORY(error);
  (void)snprintf(output->temporary, size, "%s.he-%016" PRIx64 ".tmp", folder,
                 he_load_u64(name.bytes));

  const mode_t permissions = output->mode.is_private ? 0600 : 0666;
  /* A file with no name leaves nothing behind after a kill. Naming it later needs /proc. */
  if (access("/proc/self/fd", X_OK) == 0)
    output->descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, permissions);
  if (output->descriptor < 0) {
    output->descriptor =
        open(output->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, permissions);
    output->temporary_exists = output->descriptor >= 0;
  }
  output->descriptor = he_descriptor_lift(output->descriptor);
  return output->descriptor < 0 ? failed_call(error) : set_permissions(output, error);
}

static he_status open_file(he_output *out, const char *path, he_error *error) {
  HE_TRY(he_destination_check(path, out->mode, error));
  out->name = he_text_copy(path, strlen(path));
  if (!out->name)
    return HE_FAIL_MEMORY(error);
  char target[PATH_MAX];
  HE_TRY(he_path_absolute(&out->path, realpath(path, target) ? target : path, error));
  return create_temporary(out, error);
}

he_status he_output_open(he_output *out, const char *path, he_output_mode mode, he_error *error) {
  *out = (he_output){.mode = mode, .descriptor = -1};
  return path ? cannot_write(open_file(out, path, error), path, error) : HE_OK;
}

he_status he_output_write(he_output *output, const void *bytes, size_t size, he_error *error) {
  if (!output->path) {
    he_buffer_put(&output->memory, bytes, size);
    return he_buffer_status(&output->memory, error);
  }
  for (size_t done = 0; done < size;) {
    const ssize_t count = write(output->descriptor, (const uint8_t *)bytes + done, size - done);
    if (count < 0 && errno != EINTR)
      return cannot_write(failed_call(error), output->name, error);
    done += count < 0 ? 0 : (size_t)count;
  }
  return HE_OK;
}

static bool name_temporary(he_output *output) {
  char handle[32];
  (void)snprintf(handle, sizeof handle, "/proc/self/fd/%d", output->descriptor);
  output->temporary_exists =
      output->temporary_exists ||
      linkat(AT_FDCWD, handle, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
  return output->temporary_exists;
}

static he_status move_into_place(he_output *output, he_error *error) {
  if (!name_temporary(output))
    return failed_call(error);
  /* Hours may have passed since it was opened. */
  HE_TRY(he_destination_check(output->path, output->mode, error));
  if (!output->mode.is_same_kind) {
    /* Unlike rename, link cannot overwrite. Where there are no links, as on FAT, the check that
     * came just before has to do. */
    if (link(output->temporary, output->path) == 0)
      return HE_OK;
    if (errno == EEXIST)
      return failed_call(error);
  }
  if (rename(output->temporary, output->path) != 0)
    return failed_call(error);
  output->temporary_exists = false;
  return HE_OK;
}

/* To a new file in `folder`, which ends in `slash`. */
static bool copy_into(char path[PATH_MAX], const char *folder, const char *slash, int source) {
  if (snprintf(path, PATH_MAX, "%s%she-kept-XXXXXX", folder, slash) >= PATH_MAX)
    return false;
  const int copy = he_descriptor_lift(mkostemp(path, O_CLOEXEC));
  if (copy < 0)
    return false;
  ssize_t count = 1;
  for (off_t offset = 0; count > 0;)
    count = sendfile(copy, source, &offset, 1 << 30);
  const bool is_whole = count == 0 && fsync(copy) == 0;
  (void)close(copy);
  if (!is_whole)
    (void)unlink(path);
  return is_whole;
}

/* A finished file may be the work of days. It stays in its folder, or if that is gone or closed,
 * goes to the one for temporary files; a private file never does. */
static void keep(he_output *output, he_error *error) {
  char folder[PATH_MAX], copy[PATH_MAX];
  const char *kept = output->temporary, *elsewhere = secure_getenv("TMPDIR");
  folder_of(folder, output->path);
  if (output->temporary_exists && access(kept, F_OK) == 0)
    output->temporary_exists = false;
  else if (copy_into(copy, folder, "", output->descriptor) ||
           (!output->mode.is_private &&
            copy_into(copy, elsewhere && *elsewhere ? elsewhere : P_tmpdir, "/",
                      output->descriptor)))
    kept = copy;
  else
    return;
  /* The end of a long path is what finds the file. */
  const size_t cut = strlen(kept) > 500 ? strlen(kept) - 500 : 0;
  const he_error reason = *error;
  he_error_set(error, "%.150s; the finished file is kept as %s%s", reason.message, cut ? "..." : "",
               kept + cut);
}

/* The file cannot be taken back by now, and some file systems refuse this. */
static void sync_folder(const char *path) {
  char folder[PATH_MAX];
  folder_of(folder, path);
  const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) {
    (void)fsync(descriptor);
    (void)close(descriptor);
  }
}

static void remove_temporary(he_output *output) {
  if (output->temporary_exists)
    (void)unlink(output->temporary);
  output->temporary_exists = false;
}

he_status he_output_commit(he_output *output, he_error *error) {
  if (!output->path)
    return HE_OK;
  if (fsync(output->descriptor) != 0)
    return cannot_write(failed_call(error), output->name, error);
  const he_status status = move_into_place(output, error);
  /* A key is still in its caller's hands, and a stray copy would be a danger. */
  if (status != HE_OK && output->mode.is_same_kind)
    keep(output, error);
  remove_temporary(output);
  sync_folder(output->path);
  return cannot_write(status, output->name, error);
}

void he_output_close(he_output *output) {
  if (output->path && output->descriptor >= 0)
    (void)close(output->descriptor);
  remove_temporary(output);
  he_free(output->name);
  he_free(output->path);
  he_free(output->temporary);
  he_buffer_clear(&output->memory);
  *output = (he_output){0};
}

void he_output_take(he_output *output, void **bytes, size_t *size) {
  *bytes = output->memory.bytes;
  *size = output->memory.size;
  output->memory = (he_buffer){0};
}
