#include "job/groups.h"

#include <stdlib.h>
#include <string.h>

void he_groups_clear(he_groups *groups) {
  for (size_t g = 0; g < groups->count; g++) {
    for (size_t r = 0; r < groups->program->rows.result_count; r++)
      he_merge_tree_clear(&groups->items[g].trees[r]);
    he_free(groups->items[g].trees);
    he_free(groups->items[g].key);
  }
  he_free(groups->items);
  he_free(groups->by_key.slots);
  *groups = (he_groups){0};
}

static he_status add_group(he_groups *groups, const char *key, uint32_t hash, he_error *error) {
  if (groups->count == HE_MAX_GROUPS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a column function takes at most %d groups", HE_MAX_GROUPS);
  const size_t bytes = groups->program->rows.result_count * sizeof(he_merge_tree);
  const he_group group = {he_text_copy(key, he_group_key_bytes(key, groups->program->label_count)),
                          he_alloc(1, bytes)};
  if (!group.key || !group.trees ||
      !he_reserve(&groups->items, &groups->capacity, groups->count + 1, sizeof group) ||
      !he_index_add(&groups->by_key, hash, (uint32_t)groups->count)) {
    he_free(group.key);
    he_free(group.trees);
    return HE_FAIL_MEMORY(error);
  }
  groups->items[groups->count++] = group;
  he_held_add(&groups->held, (double)(sizeof group + bytes +
                                      he_group_key_bytes(key, groups->program->label_count)));
  return HE_OK;
}

typedef struct {
  const he_groups *groups;
  const char *key;
} key_query;

static bool has_key(const void *wanted, uint32_t item) {
  const key_query *query = wanted;
  return he_group_key_compare(query->groups->items[item].key, query->key,
                              query->groups->program->label_count) == 0;
}

he_status he_groups_find(he_group **out, he_groups *groups, const char *key, he_error *error) {
  const uint32_t hash =
      he_index_hash(0, key, he_group_key_bytes(key, groups->program->label_count));
  const uint32_t found = he_index_find(&groups->by_key, hash, has_key, &(key_query){groups, key});
  if (found == HE_ABSENT)
    HE_TRY(add_group(groups, key, hash, error));
  *out = &groups->items[found == HE_ABSENT ? groups->count - 1 : found];
  return HE_OK;
}

he_merger he_groups_merger(he_groups *groups, he_group *group, size_t result, he_machine *machine) {
  return (he_merger){&group->trees[result], groups->program, &groups->program->rows.results[result],
                     machine, &groups->held};
}

he_status he_groups_add(he_groups *groups, const he_piece_result *piece, he_machine *machine) {
  he_error *error = &machine->work->error;
  for (size_t g = 0; g < piece->group_count; g++) {
    const he_group_shares *added = &piece->groups[g];
    he_group *group;
    HE_TRY(he_groups_find(&group, groups, added->key, error));
    for (size_t r = 0; r < added->share_count; r++) {
      const he_merger merger = he_groups_merger(groups, group, r, machine);
      HE_TRY(he_merge_tree_add_share(&merger, &added->shares[r]));
    }
  }
  return machine->key ? he_memory_check(error, groups->held.now, "so many groups") : HE_OK;
}

he_status he_groups_finish(he_groups *groups, he_group *group, he_machine *machine) {
  for (size_t r = 0; r < groups->program->rows.result_count; r++) {
    const he_merger merger = he_groups_merger(groups, group, r, machine);
    HE_TRY(he_merge_tree_finish(&merger));
  }
  return HE_OK;
}

static int by_natural_order(const void *a, const void *b, void *groups) {
  return he_group_key_compare(((const he_group *)a)->key, ((const he_group *)b)->key,
                              ((const he_groups *)groups)->program->label_count);
}

he_status he_groups_close(he_groups *groups, he_error *error) {
  he_group *group;
  if (groups->count > 1)
    qsort_r(groups->items, groups->count, sizeof *groups->items, by_natural_order, groups);
  return groups->program->label_count ? HE_OK : he_groups_find(&group, groups, "", error);
}
