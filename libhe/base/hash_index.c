#include "base/hash_index.h"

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
