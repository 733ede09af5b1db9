/* Finds a score's variants by place or by rsID. */
#ifndef APPS_GENOME_READ_INDEX_H
#define APPS_GENOME_READ_INDEX_H

#include "genome/read/variants.h"

typedef struct {
  uint64_t key; /* genome_place_key, or an rsID */
  size_t variant;
} genome_entry;

/* Free `entries` afterwards. */
typedef struct {
  genome_entry *entries; /* sorted */
  const genome_entry *end;
} genome_index;

/* False for a haplotype, an HLA allele and the like, which the index leaves out. */
bool genome_is_supported(const genome_variant *variant);
genome_index genome_index_of(const genome_score *score);
/* The first entry whose key is not below this one. */
const genome_entry *genome_index_seek(const genome_index *index, uint64_t key);

#endif
