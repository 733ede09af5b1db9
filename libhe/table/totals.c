#include "table/totals.h"

#include <string.h>

#include "base/memory.h"
#include "table/fold.h"

struct he_group {
  char *label;
  he_running_fold folds[]; /* [result] */
};

void he_totals_clear(he_totals *totals) {
  for (size_t g = 0; g < totals->group_count; g++) {
    for (size_t r = 0; r < totals->task->rows.result_count; r++)
      he_running_clear(&totals->groups[g]->folds[r]);
    he_free(totals->groups[g]->label);
    he_free(totals->groups[g]);
  }
  he_free((void *)totals->groups);
  *totals = (he_totals){0};
}

static he_status insert_group(he_totals *totals, size_t at, const char *label, he_error *error) {
  if (totals->group_count == HE_MAX_GROUPS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a column function takes at most %d groups", HE_MAX_GROUPS);
  const size_t bytes = sizeof(he_group) + totals->task->rows.result_count * sizeof(he_running_fold);
  he_group *group = he_alloc(1, bytes);
  char *copy = he_text_copy(label, strlen(label));
  if (!group || !copy ||
      !he_reserve((void *)&totals->groups, &totals->group_capacity, totals->group_count + 1,
                  sizeof(he_group *))) {
    he_free(group);
    he_free(copy);
    return HE_FAIL_MEMORY(error);
  }
  group->label = copy;
  he_held_add(&totals->held, (double)(bytes + strlen(label)));
  memmove((void *)(totals->groups + at + 1), (void *)(totals->groups + at),
          (totals->group_count++ - at) * sizeof(he_group *));
  totals->groups[at] = group;
  return HE_OK;
}

static he_status find_group(he_group **out, he_totals *totals, const char *label, he_error *error) {
  size_t low = 0, high = totals->group_count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (strverscmp(totals->groups[middle]->label, label) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == totals->group_count || strcmp(totals->groups[low]->label, label) != 0)
    HE_TRY(insert_group(totals, low, label, error));
  *out = totals->groups[low];
  return HE_OK;
}

/* The readers stand before the shares of the same group. */
static he_status add_shares(he_totals *totals, const char *label, he_reader *readers, size_t count,
                            uint64_t laps, he_machine *machine) {
  const he_lowered *rows = &totals->task->rows;
  he_group *group;
  HE_TRY(find_group(&group, totals, label, &machine->work->error));
  for (size_t r = 0; r < rows->result_count; r++) {
    const he_folding folding = {&group->folds[r], &rows->results[r], machine, &totals->held};
    HE_TRY(he_running_add(&folding, readers, count, laps));
  }
  return HE_OK;
}

he_status he_totals_add(he_totals *totals, const he_buffer *partial, he_machine *machine) {
  he_error *error = &machine->work->error;
  const size_t longest = totals->task->label_heading ? HE_MAX_TEXT_BYTES : 0;
  he_reader reader = he_reader_of(partial);
  if (machine->key)
    HE_TRY(he_memory_check(error, totals->held.now + (double)partial->size, "so many groups"));
  for (uint32_t left = he_reader_u32(&reader); left > 0 && !reader.failed; left--)
    HE_TRY(add_shares(totals, he_reader_text(&reader, longest), &reader, 1, 1, machine));
  return he_reader_finish(&reader, error);
}

he_status he_totals_repeat(he_totals *totals, const he_buffer *partials, size_t count,
                           uint64_t laps, he_machine *machine) {
  he_reader readers[HE_CHUNK_MAX_BLOCKS];
  for (size_t i = 0; i < count; i++) {
    readers[i] = he_reader_of(&partials[i]);
    (void)he_reader_u32(&readers[i]); /* one group, with an empty label */
    (void)he_reader_text(&readers[i], 0);
  }
  return add_shares(totals, "", readers, count, laps, machine);
}

he_status he_totals_close(he_totals *totals, he_error *error) {
  he_group *group;
  return totals->task->label_heading ? HE_OK : find_group(&group, totals, "", error);
}

const char *he_totals_label(const he_totals *totals, size_t group) {
  return totals->groups[group]->label;
}

he_status he_totals_lower(he_lowered *out, const he_totals *totals, size_t group, he_error *error) {
  const he_task *task = totals->task;
  const size_t count = task->rows.result_count;
  he_word *typed = he_words_new(count);
  he_total *list = he_alloc(count, sizeof *list);
  for (size_t r = 0; typed && list && r < count; r++) {
    const uint64_t rows = group < totals->group_count ? totals->groups[group]->folds[r].rows : 0;
    he_fold_total_type(&typed[r].type, &task->rows.results[r], rows);
    list[r] = (he_total){&typed[r].type, rows};
  }
  const he_status status =
      typed && list ? he_lower_totals(out, task->recipe->expr, task->inputs.bindings, list,
                                      task->decimals, task->params, error)
                    : HE_FAIL_MEMORY(error);
  he_words_free(typed, count);
  he_free(list);
  return status;
}

void he_totals_pass(const he_totals *totals, size_t group, he_sheet *sheet) {
  for (size_t r = 0; r < totals->task->rows.result_count; r++) {
    const he_result *result = &totals->task->rows.results[r];
    const he_running_fold *fold = &totals->groups[group]->folds[r];
    he_word by_slot, total;
    he_word_init(&by_slot);
    he_word_init(&total);
    if (fold->waiting_count > 0) {
      he_running_total(sheet, &by_slot, fold, result);
      he_fold_total_type(&total.type, result, fold->rows);
      he_fold_slots(&sheet->builder, &total, result->fold, &by_slot);
    }
    he_sheet_pass(sheet, &total, he_type_bits(&total.type));
    he_word_clear(&by_slot);
    he_word_clear(&total);
  }
}
