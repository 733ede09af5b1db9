#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int he_descriptor_lift(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  const int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  (void)close(descriptor);
  return lifted;
}

static he_status adopt(he_input *out, int descriptor, he_error *error) {
  if (descriptor < 0)
    return HE_FAIL(error, HE_ERR_IO, "cannot open it: %s", strerror(errno));
  struct stat status = {0};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    (void)close(descriptor);
    return HE_FAIL(error, HE_ERR_IO, "it is %s",
                   S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
  }
  *out = (he_input){.size = (uint64_t)status.st_size, .is_file = true, .descriptor = descriptor};
  return HE_OK;
}

he_status he_input_open(he_input *out, const char *path, he_error *error) {
  /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
  return adopt(out, he_descriptor_lift(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)), error);
}

he_status he_input_share(he_input *out, int descriptor, he_error *error) {
  return adopt(out, fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), error);
}

he_input he_input_of_memory(const void *bytes, size_t size) {
  return (he_input){.memory = bytes, .size = size};
}

void he_input_close(he_input *input) {
  if (input->is_file)
    (void)close(input->descriptor);
  *input = (he_input){0};
}

static he_status truncated(he_error *error) {
  return HE_FAIL(error, HE_ERR_FORMAT, "it is truncated: it ends too early");
}

he_status he_input_read(const he_input *input, void *out, size_t size, uint64_t offset,
                        he_error *error) {
  if (offset > input->size || size > input->size - offset)
    return truncated(error);
  if (!input->is_file && size)
    memcpy(out, input->memory + offset, size);
  for (size_t done = 0; input->is_file && done < size;) {
    const ssize_t count =
        pread(input->descriptor, (uint8_t *)out + done, size - done, (off_t)(offset + done));
    if (count == 0)
      return truncated(error);
    if (count < 0 && errno != EINTR)
      return HE_FAIL(error, HE_ERR_IO, "cannot read it: %s", strerror(errno));
    done += count < 0 ? 0 : (size_t)count;
  }
  return HE_OK;
}

bool he_input_is_at(const he_input *input, const char *path) {
  struct stat ours, theirs;
  return input->is_file && fstat(input->descriptor, &ours) == 0 && stat(path, &theirs) == 0 &&
         ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}
