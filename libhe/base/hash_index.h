/* A hash index over items that the caller keeps in an array. */
#ifndef HE_BASE_HASH_INDEX_H
#define HE_BASE_HASH_INDEX_H

#include "base/memory.h"

#define HE_ABSENT UINT32_MAX

typedef struct {
  uint32_t hash, successor; /* the item plus 1, or 0 in an empty slot */
} he_index_slot;

/* A zeroed one is empty. Release `slots` with he_free. */
typedef struct {
  he_index_slot *slots;
  size_t capacity, count;
} he_index;

typedef bool he_index_match_fn(const void *wanted, uint32_t item);

/* Mixes bytes into `hash`, which starts at 0. */
uint32_t he_index_hash(uint32_t hash, const void *bytes, size_t size);
/* The item, or HE_ABSENT. */
uint32_t he_index_find(const he_index *index, uint32_t hash, he_index_match_fn *match,
                       const void *wanted);
/* False if memory ran out. */
bool he_index_add(he_index *index, uint32_t hash, uint32_t item);

#endif
