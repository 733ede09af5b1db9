#include "base/hash_index.h"

bool he_index_grow(he_index *index) {
  const size_t capacity = HE_MAX(2 * index->capacity, 32);
  he_index_slot *slots = he_alloc(capacity, sizeof *slots);
  if (!slots)
    return false;
  for (size_t i = 0; i < index->capacity; i++)
    if (index->slots[i].successor)
      he_index_place(slots, capacity, index->slots[i]);
  he_free(index->slots);
  index->slots = slots;
  index->capacity = capacity;
  return true;
}
