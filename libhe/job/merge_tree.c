#include "job/merge_tree.h"

#include "base/memory.h"
#include "base/verify.h"

void he_partials_free(he_partial *partials, size_t count) {
  for (size_t i = 0; partials && i < count; i++)
    he_buffer_clear(&partials[i].run.stored);
  he_free(partials);
}

void he_merge_tree_clear(he_merge_tree *tree) {
  he_partials_free(tree->waiting, tree->waiting_count);
  he_buffer_clear(&tree->counts.tallies.stored);
  *tree = (he_merge_tree){0};
}

void he_held_add(he_held_bytes *held, double bytes) {
  held->now += bytes;
  held->most = HE_MAX(held->most, held->now);
}

static double run_bytes(const he_owned_bits *run, const he_params *params) {
  const uint64_t each = sizeof(he_bound) + params->engine->packed_bytes(params, HE_PACKED_WHOLE, 1);
  return (double)(run->bits.packed.count * each);
}

double he_partial_bytes(const he_partial *partial, const he_params *params) {
  return sizeof *partial + run_bytes(&partial->run, params);
}

/* Returns how many blocks are in `out`. */
static uint64_t fold_partials(he_bound_circuit *bound, he_word *out, const he_result *result,
                              const he_partial *partials, size_t count) {
  const unsigned slots = bound->builder.params->slots;
  he_word *words = he_words_new(count);
  if (!words) {
    he_circuit_fail(bound->builder.circuit, HE_ERR_MEMORY);
    return 0;
  }
  uint64_t blocks = 0;
  he_circuit_set_part(bound->builder.circuit, result->part);
  for (size_t i = 0; i < count; i++) {
    he_fold_block_type(&out->type, result, partials[i].blocks, slots);
    he_bound_circuit_load(bound, &words[i], &out->type, &partials[i].run.bits, 0);
    blocks += partials[i].blocks;
  }
  he_fold_block_type(&out->type, result, blocks, slots);
  he_fold_words(&bound->builder, out, result->fold, words, count);
  he_words_free(words, count);
  return blocks;
}

void he_merge_tree_total(he_bound_circuit *bound, he_word *out, const he_merge_tree *tree,
                         const he_result *result) {
  if (tree->waiting_count == 0)
    return;
  he_word by_slot;
  he_word_init(&by_slot);
  (void)fold_partials(bound, &by_slot, result, tree->waiting, tree->waiting_count);
  he_fold_total_type(&out->type, result, tree->rows);
  he_fold_slots(&bound->builder, out, result->fold, &by_slot);
  he_word_clear(&by_slot);
}

static he_status merge_at_once(const he_merger *merger, he_partial *out, const he_partial *partials,
                               size_t count) {
  he_machine *machine = merger->machine;
  he_bound_circuit bound;
  he_word merged;
  he_word_init(&merged);
  *out = (he_partial){.level = partials->level, .added = partials->added + (unsigned)count - 1};
  if (out->added + 1 == he_merge_width(merger->program, out->level))
    *out = (he_partial){.level = out->level + 1};
  he_status status = he_bound_circuit_init(&bound, machine->params, &machine->work->error);
  if (status == HE_OK) {
    out->blocks = fold_partials(&bound, &merged, merger->result, partials, count);
    status = he_bound_circuit_compute(&bound, machine, &out->run, &merged);
  }
  he_word_clear(&merged);
  he_bound_circuit_clear(&bound);
  return status;
}

static size_t merged_at_once(const he_merger *merger, unsigned level) {
  return merger->program->has_large_shares ? 2 : he_merge_width(merger->program, level);
}

he_status he_partials_merge(const he_merger *merger, he_partial *out, const he_partial *partials) {
  size_t next = merged_at_once(merger, partials->level);
  he_status status = merge_at_once(merger, out, partials, next);
  while (status == HE_OK && out->level == partials->level) {
    he_partial pair[] = {*out, partials[next++]};
    status = merge_at_once(merger, out, pair, HE_COUNT_OF(pair));
    he_buffer_clear(&pair->run.stored);
  }
  return status;
}

static void hold(const he_merger *merger, const he_partial *partial, double copies) {
  he_held_add(merger->held, copies * he_partial_bytes(partial, merger->machine->params));
}

/* Merges the last partials that wait, for as long as enough of them have one level. */
static he_status carry(const he_merger *merger) {
  he_merge_tree *tree = merger->tree;
  for (;;) {
    const unsigned level = tree->waiting[tree->waiting_count - 1].level;
    const size_t count = merged_at_once(merger, level), first = tree->waiting_count - count;
    if (tree->waiting_count < count || tree->waiting[first].level != level)
      return HE_OK;
    he_partial merged;
    const he_status status = merge_at_once(merger, &merged, &tree->waiting[first], count);
    if (status != HE_OK) {
      he_buffer_clear(&merged.run.stored);
      return status;
    }
    while (tree->waiting_count > first) {
      hold(merger, &tree->waiting[--tree->waiting_count], -1);
      he_buffer_clear(&tree->waiting[tree->waiting_count].run.stored);
    }
    tree->waiting[tree->waiting_count++] = merged;
    hold(merger, &merged, 1);
  }
}

he_status he_merge_tree_add(const he_merger *merger, const he_partial *partial) {
  he_merge_tree *tree = merger->tree;
  he_error *error = &merger->machine->work->error;
  HE_VERIFY(tree->waiting_count == 0 ||
            tree->waiting[tree->waiting_count - 1].level >= partial->level);
  if (!he_reserve(&tree->waiting, &tree->waiting_capacity, tree->waiting_count + 1,
                  sizeof *partial))
    return HE_FAIL_MEMORY(error);
  he_partial *copy = &tree->waiting[tree->waiting_count++];
  *copy = (he_partial){.blocks = partial->blocks, .level = partial->level};
  HE_TRY(he_bits_copy(&copy->run, &partial->run.bits, merger->machine->params, error));
  hold(merger, copy, 1);
  return carry(merger);
}

static he_status read_out(const he_merger *merger, he_partial *out) {
  he_bit_counts *counts = &merger->tree->counts;
  HE_TRY(he_bit_counts_read_out(out, counts, merger->program, merger->result, merger->machine));
  he_held_add(merger->held, -run_bytes(&counts->tallies, merger->machine->params));
  he_buffer_clear(&counts->tallies.stored);
  *counts = (he_bit_counts){0};
  return HE_OK;
}

he_status he_merge_tree_add_counts(const he_merger *merger, he_partial *full,
                                   const he_bit_counts *counts) {
  const he_params *params = merger->machine->params;
  he_bit_counts *waiting = &merger->tree->counts;
  if (!he_bit_counts_have_room(waiting, counts, params))
    HE_TRY(read_out(merger, full));
  const double before = run_bytes(&waiting->tallies, params);
  HE_TRY(he_bit_counts_add(waiting, counts, merger->machine));
  he_held_add(merger->held, run_bytes(&waiting->tallies, params) - before);
  return HE_OK;
}

/* Releases the partial, which a call with this status made. */
static he_status add_made(const he_merger *merger, he_partial *made, he_status status) {
  if (status == HE_OK && made->blocks > 0)
    status = he_merge_tree_add(merger, made);
  he_buffer_clear(&made->run.stored);
  return status;
}

he_status he_merge_tree_add_share(const he_merger *merger, const he_share *share) {
  he_partial full = {0};
  merger->tree->rows += share->rows;
  if (share->counts.rows > 0)
    return add_made(merger, &full, he_merge_tree_add_counts(merger, &full, &share->counts));
  return share->partial.blocks > 0 ? he_merge_tree_add(merger, &share->partial) : HE_OK;
}

he_status he_merge_tree_finish(const he_merger *merger) {
  he_partial last = {0};
  return merger->tree->counts.rows > 0 ? add_made(merger, &last, read_out(merger, &last)) : HE_OK;
}
