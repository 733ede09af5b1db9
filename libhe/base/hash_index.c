#include "base/hash_index.h"

uint32_t he_index_hash(uint32_t hash, const void *bytes, size_t size) {
  const uint8_t *byte = bytes;
  uint64_t state = hash + 1ULL;
  for (size_t i = 0; i < size; i++) {
    state = (state ^ byte[i]) * 0x9e3779b97f4a7c15ULL; /* 2^64 over the golden ratio */
    state ^= state >> 32;
  }
  return (uint32_t)state;
}

uint32_t he_index_find(const he_index *index, uint32_t hash, he_index_match_fn *match,
                       const void *wanted) {
  if (index->count == 0)
    return HE_ABSENT;
  const size_t mask = index->capacity - 1;
  for (size_t at = hash & mask; index->slots[at].successor; at = (at + 1) & mask)
    if (index->slots[at].hash == hash && match(wanted, index->slots[at].successor - 1))
      return index->slots[at].successor - 1;
  return HE_ABSENT;
}

static void place(he_index_slot *slots, size_t capacity, he_index_slot slot) {
  size_t at = slot.hash & (capacity - 1);
  while (slots[at].successor)
    at = (at + 1) & (capacity - 1);
  slots[at] = slot;
}

bool he_index_add(he_index *index, uint32_t hash, uint32_t item) {
  if (2 * index->count >= index->capacity) {
    const size_t capacity = HE_MAX(2 * index->capacity, 32);
    he_index_slot *slots = he_alloc(capacity, sizeof *slots);
    if (!slots)
      return false;
    for (size_t i = 0; i < index->capacity; i++)
      if (index->slots[i].successor)
        place(slots, capacity, index->slots[i]);
    he_free(index->slots);
    index->slots = slots;
    index->capacity = capacity;
  }
  place(index->slots, index->capacity, (he_index_slot){hash, item + 1});
  index->count++;
  return true;
}
