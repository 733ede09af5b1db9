/* A group's key: the texts of its `count` labels, one after another, each with its zero. */
#ifndef HE_JOB_GROUP_KEY_H
#define HE_JOB_GROUP_KEY_H

#include <string.h>

static inline size_t he_group_key_bytes(const char *key, size_t count) {
  const char *end = key;
  while (count--)
    end += strlen(end) + 1;
  return (size_t)(end - key);
}

/* In natural order, label by label. */
static inline int he_group_key_compare(const char *a, const char *b, size_t count) {
  for (; count > 0 && strcmp(a, b) == 0; count--) {
    b += strlen(a) + 1;
    a += strlen(a) + 1;
  }
  return count > 0 ? strverscmp(a, b) : 0;
}

#endif
