#include "genome/read/index.h"

#include <stdlib.h>
#include <string.h>

#include "common/app.h"

/* An HLA allele is P or A, for present or absent. */
bool genome_is_supported(const genome_variant *variant) {
  return variant->model != GENOME_NOTHING && strcmp(variant->others, "P") != 0;
}

static int compare_entries(const void *a, const void *b) {
  uint64_t left = ((const genome_entry *)a)->key, right = ((const genome_entry *)b)->key;
  return (left > right) - (left < right);
}

genome_index genome_index_of(const genome_score *score) {
  /* Pages that are never touched cost nothing. */
  genome_entry *entries = app_zeroed(3 * score->variant_count + 1, sizeof *entries), *end = entries;
  for (size_t i = 0; i < score->variant_count; i++) {
    const genome_variant *variant = &score->variants[i];
    const uint64_t keys[] = {genome_place_key(variant->place), variant->rsids[0],
                             variant->rsids[1] == variant->rsids[0] ? 0 : variant->rsids[1]};
    for (size_t k = 0; k < 3; k++)
      if (keys[k] && genome_is_supported(variant))
        *end++ = (genome_entry){keys[k], i};
  }
  qsort(entries, (size_t)(end - entries), sizeof *entries, compare_entries);
  return (genome_index){entries, end};
}

const genome_entry *genome_index_seek(const genome_index *index, uint64_t key) {
  const genome_entry *low = index->entries, *high = index->end;
  while (low < high) {
    const genome_entry *middle = low + (high - low) / 2;
    if (middle->key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
