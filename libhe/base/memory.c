#include "base/memory.h"

#include <limits.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CACHE_LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

void *he_alloc(size_t count, size_t size) {
  return count && size ? calloc(count, size) : calloc(1, 1);
}

void *he_alloc_aligned(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    return NULL;
  const size_t alignment = bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES;
  bytes = (HE_MAX(bytes, 1) + alignment - 1) / alignment * alignment;
  void *memory = aligned_alloc(alignment, bytes);
  if (memory && alignment == HUGE_PAGE_BYTES)
    (void)madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

char *he_text_copy(const char *text, size_t length) {
  char *copy = he_alloc(length + 1, 1);
  if (copy && length)
    memcpy(copy, text, length);
  return copy;
}

bool he_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
  if (needed <= *capacity)
    return true;
  const size_t grown = HE_MAX(needed, HE_MAX(2 * *capacity, 8));
  size_t bytes;
  if (__builtin_mul_overflow(grown, size, &bytes))
    return false;
  void *array;
  memcpy(&array, items, sizeof array);
  array = realloc(array, bytes);
  if (!array)
    return false;
  memcpy(items, &array, sizeof array);
  *capacity = grown;
  return true;
}

void he_free(void *memory) {
  free(memory);
}

void he_wipe(void *memory, size_t bytes) {
  if (memory)
    OPENSSL_cleanse(memory, bytes);
}

void he_free_secret(void *memory, size_t bytes) {
  he_wipe(memory, bytes);
  free(memory);
}

void he_mpz_clear_secret(mpz_t x) {
  /* GMP's manual documents these fields under "Integer Internals"; no function gives the size. */
  he_wipe(x->_mp_d, (size_t)x->_mp_alloc * sizeof(mp_limb_t));
  mpz_clear(x);
}

static uint64_t limit_in_file(const char *path) {
  char text[32] = "";
  FILE *file = fopen(path, "re");
  if (!file)
    return UINT64_MAX;
  const bool is_number = fgets(text, sizeof text, file) && text[0] >= '1' && text[0] <= '9';
  (void)fclose(file);
  return is_number ? strtoull(text, NULL, 10) : UINT64_MAX;
}

/* The least over a control group and those above it. It cuts `group` down to nothing. */
static uint64_t limit_of_group(const char *mount, char *group, const char *file) {
  uint64_t least = UINT64_MAX;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    char path[2 * PATH_MAX];
    *end = '\0';
    (void)snprintf(path, sizeof path, "%s%s/%s", mount, group, file);
    const uint64_t limit = limit_in_file(path);
    least = HE_MIN(least, limit);
  }
  return least;
}

/* Each line is "id:controllers:group", as cgroups(7) says; version 2 names no controller. */
static uint64_t limit_of_control_groups(void) {
  uint64_t least = UINT64_MAX;
  FILE *groups = fopen("/proc/self/cgroup", "re");
  for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
    line[strcspn(line, "\n")] = '\0';
    char *version_1 = strstr(line, ":memory:");
    uint64_t limit = UINT64_MAX;
    if (strncmp(line, "0::", 3) == 0)
      limit = limit_of_group("/sys/fs/cgroup", line + 3, "memory.max");
    else if (version_1)
      limit = limit_of_group("/sys/fs/cgroup/memory", version_1 + 8, "memory.limit_in_bytes");
    least = HE_MIN(least, limit);
  }
  if (groups)
    (void)fclose(groups);
  return least;
}

/* Since Linux 4.7 the limit on data holds for mmap too. */
static uint64_t limit_of_process(void) {
  struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY}, data = address_space;
  (void)getrlimit(RLIMIT_AS, &address_space);
  (void)getrlimit(RLIMIT_DATA, &data);
  return HE_MIN(address_space.rlim_cur, data.rlim_cur);
}

uint64_t he_memory_bytes(void) {
  const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  const uint64_t groups = limit_of_control_groups(), process = limit_of_process();
  return HE_MIN(HE_MIN(physical, groups), process);
}

he_status he_memory_check(he_error *error, double bytes, const char *what) {
  if (bytes < HE_SMALL_JOB_BYTES)
    return HE_OK;
  /* An eighth is left for the program itself, its stacks and GMP's temporaries. */
  const double usable = (double)he_memory_bytes() * 0.875;
  if (bytes > usable)
    return HE_FAIL(error, HE_ERR_LIMIT, "%s needs %.0f MB of memory, and %.0f MB can be used", what,
                   bytes / 1e6, usable / 1e6);
  return HE_OK;
}
