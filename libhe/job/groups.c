#include "job/groups.h"

#include <stdlib.h>
#include <string.h>

void he_groups_clear(he_groups *groups) {
  for (size_t g = 0; g < groups->count; g++) {
    for (size_t r = 0; r < groups->program->rows.result_count; r++)
      he_merge_tree_clear(&groups->items[g].trees[r]);
    he_free(groups->items[g].trees);
    he_free(groups->items[g].label);
  }
  he_free(groups->items);
  he_free(groups->by_label.slots);
  *groups = (he_groups){0};
}

static he_status add_group(he_groups *groups, const char *label, uint32_t hash, he_error *error) {
  if (groups->count == HE_MAX_GROUPS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a column function takes at most %d groups", HE_MAX_GROUPS);
  const size_t bytes = groups->program->rows.result_count * sizeof(he_merge_tree);
  const he_group group = {he_text_copy(label, strlen(label)), he_alloc(1, bytes)};
  if (!group.label || !group.trees ||
      !he_reserve(&groups->items, &groups->capacity, groups->count + 1, sizeof group) ||
      !he_index_add(&groups->by_label, hash, (uint32_t)groups->count)) {
    he_free(group.label);
    he_free(group.trees);
    return HE_FAIL_MEMORY(error);
  }
  groups->items[groups->count++] = group;
  he_held_add(&groups->held, (double)(sizeof group + bytes + strlen(label)));
  return HE_OK;
}

typedef struct {
  const he_groups *groups;
  const char *label;
} label_query;

static bool has_label(const void *wanted, uint32_t item) {
  const label_query *query = wanted;
  return strcmp(query->groups->items[item].label, query->label) == 0;
}

he_status he_groups_find(he_group **out, he_groups *groups, const char *label, he_error *error) {
  const uint32_t hash = he_index_hash(0, label, strlen(label));
  const uint32_t found =
      he_index_find(&groups->by_label, hash, has_label, &(label_query){groups, label});
  if (found == HE_ABSENT)
    HE_TRY(add_group(groups, label, hash, error));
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
    HE_TRY(he_groups_find(&group, groups, added->label, error));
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

static int by_natural_order(const void *a, const void *b) {
  return strverscmp(((const he_group *)a)->label, ((const he_group *)b)->label);
}

he_status he_groups_close(he_groups *groups, he_error *error) {
  he_group *group;
  if (groups->count > 1)
    qsort(groups->items, groups->count, sizeof *groups->items, by_natural_order);
  return groups->program->label_heading ? HE_OK : he_groups_find(&group, groups, "", error);
}
