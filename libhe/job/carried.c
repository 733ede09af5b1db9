#include "job/carried.h"

#include "base/memory.h"
#include "job/group_key.h"
#include "table/schema.h"

he_status he_carried_parse(he_carried *carried, size_t label_count, size_t bits,
                           const he_params *params, bool bounds_only, he_error *error) {
  HE_TRY(he_buffer_status(&carried->stored, error));
  carried->label_count = label_count;
  for (he_reader reader = he_reader_of(&carried->stored); reader.left > 0; carried->count++) {
    if (!he_reserve(&carried->groups, &carried->capacity, carried->count + 1,
                    sizeof *carried->groups))
      return HE_FAIL_MEMORY(error);
    he_carried_group *group = &carried->groups[carried->count];
    group->key = (const char *)reader.next;
    for (size_t i = 0; i < label_count; i++)
      (void)he_reader_text(&reader, HE_MAX_TEXT_BYTES);
    HE_TRY(he_bits_read(&group->bits, &reader, params, bits, bounds_only, error));
  }
  return HE_OK;
}

const he_bits *he_carried_find(const he_carried *carried, const char *key) {
  for (size_t low = 0, high = carried->count; low < high;) {
    const size_t middle = (low + high) / 2;
    const int order = he_group_key_compare(key, carried->groups[middle].key, carried->label_count);
    if (order == 0)
      return &carried->groups[middle].bits;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

void he_carried_clear(he_carried *carried) {
  he_buffer_clear(&carried->stored);
  he_free(carried->groups);
  *carried = (he_carried){0};
}
