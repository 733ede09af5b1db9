/* The secret values that each group carries from one pass over the rows into the next. */
#ifndef HE_JOB_CARRIED_H
#define HE_JOB_CARRIED_H

#include "eval/bits.h"

typedef struct {
  const char *key;
  he_bits bits;
} he_carried_group;

/* Starts zeroed, as it is in the first pass. */
typedef struct {
  he_buffer stored; /* each group's key and bits, in the order of the keys */
  he_carried_group *groups;
  size_t count, capacity, label_count;
} he_carried;

/* Finds the groups in carried->stored, each of which has `bits` bits. */
he_status he_carried_parse(he_carried *carried, size_t label_count, size_t bits,
                           const he_params *params, bool bounds_only, he_error *error);
/* NULL if the group carries nothing, which stands for zeros. */
const he_bits *he_carried_find(const he_carried *carried, const char *key);
void he_carried_clear(he_carried *carried);

#endif
