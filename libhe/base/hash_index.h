/* A hash index over items that the caller keeps in an array. Most of it is inline, since a
 * circuit calls it for every gate. */
#ifndef HE_BASE_HASH_INDEX_H
#define HE_BASE_HASH_INDEX_H

#include <string.h>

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
static inline uint32_t he_index_hash(uint32_t hash, const void *bytes, size_t size) {
  const uint64_t golden = 0x9e3779b97f4a7c15; /* 2^64 over the golden ratio */
  uint64_t state = (uint64_t)hash << 32 ^ size;
  for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + at, HE_MIN(size - at, sizeof word));
    state = (state ^ state >> 29 ^ word) * golden;
  }
  /* A product carries only upward, so the last word's high bytes need one more round. */
  return (uint32_t)((state ^ state >> 32) * golden >> 32);
}

/* The item, or HE_ABSENT. */
static inline uint32_t he_index_find(const he_index *index, uint32_t hash, he_index_match_fn *match,
                                     const void *wanted) {
  if (index->count == 0)
    return HE_ABSENT;
  const size_t mask = index->capacity - 1;
  for (size_t at = hash & mask; index->slots[at].successor; at = (at + 1) & mask)
    if (index->slots[at].hash == hash && match(wanted, index->slots[at].successor - 1))
      return index->slots[at].successor - 1;
  return HE_ABSENT;
}

/* These two serve he_index_add. */
bool he_index_grow(he_index *index);
static inline void he_index_place(he_index_slot *slots, size_t capacity, he_index_slot slot) {
  size_t at = slot.hash & (capacity - 1);
  while (slots[at].successor)
    at = (at + 1) & (capacity - 1);
  slots[at] = slot;
}

/* False if memory ran out. */
static inline bool he_index_add(he_index *index, uint32_t hash, uint32_t item) {
  if (2 * index->count >= index->capacity && !he_index_grow(index))
    return false;
  he_index_place(index->slots, index->capacity, (he_index_slot){hash, item + 1});
  index->count++;
  return true;
}

#endif
