#include "faults/faults.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>

static fault_kind armed_kind;
static long calls_left = -1, blocks;
static bool struck;
static void (*before_open)(void);
static unsigned forced_mode;
static const char *refused_call = "";

void fault_arm(fault_kind kind, long good_calls) {
  armed_kind = kind;
  calls_left = good_calls;
  blocks = 0;
  struck = false;
}

bool fault_disarm(long *leaked) {
  calls_left = -1;
  *leaked = blocks;
  return struck;
}

void fault_before_open(void (*action)(void)) {
  before_open = action;
}

void fault_force_mode(unsigned mode) {
  forced_mode = mode;
}

void fault_refuse(const char *call) {
  refused_call = call;
}

static bool is_refused(const char *call) {
  if (strcmp(call, refused_call) != 0)
    return false;
  errno = EBUSY;
  return true;
}

static bool strikes(fault_kind kind) {
  if (kind != armed_kind || calls_left < 0 || calls_left-- > 0)
    return false;
  errno = kind == FAULT_OF_MEMORY ? ENOMEM : EIO;
  return struck = true;
}

static void *counted(void *block) {
  blocks += block != NULL;
  return block;
}

/* The linker chooses these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses) */
#define WRAP(type, name, parameters) \
  type __real_##name parameters; \
  type __wrap_##name parameters; \
  type __wrap_##name parameters

WRAP(void *, calloc, (size_t count, size_t size)) {
  return strikes(FAULT_OF_MEMORY) ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size)) {
  return strikes(FAULT_OF_MEMORY) ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *block, size_t size)) {
  if (strikes(FAULT_OF_MEMORY))
    return NULL;
  blocks += !block;
  return __real_realloc(block, size);
}

WRAP(void, free, (void *block)) {
  blocks -= block != NULL;
  __real_free(block);
}

WRAP(int, open, (const char *path, int flags, ...)) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode =
      flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  void (*action)(void) = before_open;
  before_open = NULL;
  if (action)
    action();
  const int descriptor = strikes(FAULT_OF_FILES) ? -1 : __real_open(path, flags, mode);
  if (descriptor >= 0 && mode && forced_mode)
    (void)fchmod(descriptor, forced_mode);
  return descriptor;
}

WRAP(ssize_t, pread, (int descriptor, void *bytes, size_t size, off_t offset)) {
  return strikes(FAULT_OF_FILES) ? -1 : __real_pread(descriptor, bytes, size, offset);
}

WRAP(ssize_t, write, (int descriptor, const void *bytes, size_t size)) {
  return strikes(FAULT_OF_FILES) ? -1 : __real_write(descriptor, bytes, size);
}

WRAP(int, fsync, (int descriptor)) {
  /* Syncing for real, thousands of times, would only make the test slow. */
  (void)descriptor;
  return strikes(FAULT_OF_FILES) ? -1 : 0;
}

WRAP(int, linkat, (int from_folder, const char *from, int to_folder, const char *to, int flags)) {
  return strikes(FAULT_OF_FILES) || is_refused("linkat")
             ? -1
             : __real_linkat(from_folder, from, to_folder, to, flags);
}

WRAP(int, rename, (const char *from, const char *to)) {
  return strikes(FAULT_OF_FILES) || is_refused("rename") ? -1 : __real_rename(from, to);
}
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
