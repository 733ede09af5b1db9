#include "job/repeat.h"

#include "base/memory.h"

/* Partials of one level, which come round and round until `length` have come. */
typedef struct {
  const he_partial *partials;
  size_t period;
  uint64_t next, length;
} cycle;

static const he_partial *take(cycle *c) {
  return &c->partials[c->next++ % c->period];
}

static he_status add_cycle(const he_merger *merger, cycle c);

/* The merges of a cycle are a cycle of the same period, so each is costed once. */
static he_status add_merges(const he_merger *merger, cycle c, uint64_t merges) {
  he_machine *machine = merger->machine;
  const size_t width = he_merge_width(c.partials->level), period = HE_MIN(c.period, merges);
  he_partial *merged = he_alloc(period, sizeof *merged);
  he_status status = merged ? HE_OK : HE_FAIL_MEMORY(&machine->work->error);
  for (size_t i = 0; status == HE_OK && i < period; i++) {
    he_partial inputs[HE_WIDEST_MERGE];
    for (size_t j = 0; j < width; j++)
      inputs[j] = *take(&c);
    machine->cost->repeats = (merges - i + period - 1) / period;
    status = he_partials_merge(merger, &merged[i], inputs);
    machine->cost->repeats = 1;
  }
  const double waiting_bytes = (double)width * he_partial_bytes(c.partials, machine->params);
  he_held_add(merger->held, waiting_bytes);
  if (status == HE_OK)
    status = add_cycle(merger, (cycle){merged, period, 0, merges});
  he_held_add(merger->held, -waiting_bytes);
  he_partials_free(merged, period);
  return status;
}

static bool waits_at(const he_merge_tree *tree, unsigned level) {
  return tree->waiting_count > 0 && tree->waiting[tree->waiting_count - 1].level == level;
}

static he_status add_cycle(const he_merger *merger, cycle c) {
  const unsigned level = c.partials->level;
  while (c.next < c.length && waits_at(merger->tree, level))
    HE_TRY(he_merge_tree_add(merger, take(&c)));
  const uint64_t merges = (c.length - c.next) / he_merge_width(level);
  if (merges > 0)
    HE_TRY(add_merges(merger, c, merges));
  for (c.next += merges * he_merge_width(level); c.next < c.length;)
    HE_TRY(he_merge_tree_add(merger, take(&c)));
  return HE_OK;
}

he_status he_merge_tree_repeat(const he_merger *merger, const he_share *shares, size_t count,
                               uint64_t repeats) {
  he_partial partials[HE_CHUNK_MAX_BLOCKS];
  size_t period = 0;
  for (size_t i = 0; i < count; i++) {
    merger->tree->rows += shares[i].rows * repeats;
    if (shares[i].partial.blocks > 0)
      partials[period++] = shares[i].partial;
  }
  return period > 0 ? add_cycle(merger, (cycle){partials, period, 0, period * repeats}) : HE_OK;
}
