/* The groups of a job with column functions: for each key, a merge tree for each fold. */
#ifndef HE_JOB_GROUPS_H
#define HE_JOB_GROUPS_H

#include "base/hash_index.h"
#include "job/merge_tree.h"

enum { HE_MAX_GROUPS = 1 << 16 };

typedef struct {
  char *key;
  he_merge_tree *trees; /* [result of the rows] */
} he_group;

/* Starts zeroed but for the program. */
typedef struct {
  const he_bound_program *program;
  he_group *items;
  size_t count, capacity;
  he_index by_key;
  he_held_bytes held;
} he_groups;

void he_groups_clear(he_groups *groups);
/* Adds the group if it is new. *out is good until the next call. */
he_status he_groups_find(he_group **out, he_groups *groups, const char *key, he_error *error);
he_merger he_groups_merger(he_groups *groups, he_group *group, size_t result, he_machine *machine);
he_status he_groups_add(he_groups *groups, const he_piece_result *piece, he_machine *machine);
he_status he_groups_finish(he_groups *groups, he_group *group, he_machine *machine);
/* Ends the rows, and puts the labels in natural order. Without labels there is then one group,
 * even if there was no row. */
he_status he_groups_close(he_groups *groups, he_error *error);

#endif
