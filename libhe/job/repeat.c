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
  const size_t width = he_merge_width(merger->program, c.partials->level);
  const size_t period = HE_MIN(c.period, merges);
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
  if (status == HE_OK) {
    const double waiting_bytes =
        merger->program->has_large_shares
            ? he_partial_bytes(merged, machine->params)
            : (double)width * he_partial_bytes(c.partials, machine->params);
    he_held_add(merger->held, waiting_bytes);
    status = add_cycle(merger, (cycle){merged, period, 0, merges});
    he_held_add(merger->held, -waiting_bytes);
  }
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
  const uint64_t width = he_merge_width(merger->program, level);
  const uint64_t merges = (c.length - c.next) / width;
  if (merges > 0)
    HE_TRY(add_merges(merger, c, merges));
  for (c.next += merges * width; c.next < c.length;)
    HE_TRY(he_merge_tree_add(merger, take(&c)));
  return HE_OK;
}

/* The shares, which come round and round, and the partials that they give. */
typedef struct {
  const he_share *shares;
  size_t count;
  he_partial *partials;
  size_t partial_count, partial_capacity;
} share_cycle;

/* Keeps the partials of shares [first, first + length), without adding them. */
static he_status collect_partials(const he_merger *merger, share_cycle *c, uint64_t first,
                                  uint64_t length) {
  he_error *error = &merger->machine->work->error;
  for (uint64_t i = first; i < first + length; i++) {
    const he_share *share = &c->shares[i % c->count];
    if (!he_reserve(&c->partials, &c->partial_capacity, c->partial_count + 1, sizeof(he_partial)))
      return HE_FAIL_MEMORY(error);
    he_partial *made = &c->partials[c->partial_count++];
    *made = (he_partial){.blocks = share->partial.blocks};
    if (share->counts.rows > 0)
      HE_TRY(he_merge_tree_add_counts(merger, made, &share->counts));
    else if (made->blocks > 0)
      HE_TRY(he_bits_copy(&made->run, &share->partial.run.bits, merger->machine->params, error));
    c->partial_count -= made->blocks == 0;
  }
  return HE_OK;
}

/* Adds shares until the counts that wait are as they once were, and gives the number of shares
 * since then. Counts start afresh when they are read out, so that is when to compare. */
static he_status find_period(uint64_t *period, uint64_t *next, const he_merger *merger,
                             const share_cycle *c, uint64_t end) {
  uint64_t afresh_at[HE_CHUNK_MAX_BLOCKS] = {0};
  for (*period = 0; *period == 0 && *next < end;) {
    const size_t phase = (*next)++ % c->count;
    HE_TRY(he_merge_tree_add_share(merger, &c->shares[phase]));
    if (merger->tree->counts.rows != c->shares[phase].counts.rows)
      continue;
    *period = afresh_at[phase] ? *next - afresh_at[phase] : 0;
    afresh_at[phase] = *next;
  }
  return HE_OK;
}

static he_status add_shares(const he_merger *merger, share_cycle *c, uint64_t end) {
  bool has_counts = false;
  for (size_t i = 0; i < c->count; i++)
    has_counts = has_counts || c->shares[i].counts.rows > 0;
  uint64_t next = 0, period = c->count;
  if (has_counts)
    HE_TRY(find_period(&period, &next, merger, c, end));
  const uint64_t periods = period ? (end - next) / period : 0;
  merger->machine->cost->repeats = periods;
  const he_status status = collect_partials(merger, c, next, periods ? period : 0);
  merger->machine->cost->repeats = 1;
  HE_TRY(status);
  if (c->partial_count > 0)
    HE_TRY(
        add_cycle(merger, (cycle){c->partials, c->partial_count, 0, c->partial_count * periods}));
  for (next += periods * period; next < end; next++)
    HE_TRY(he_merge_tree_add_share(merger, &c->shares[next % c->count]));
  return HE_OK;
}

he_status he_merge_tree_repeat(const he_merger *merger, const he_share *shares, size_t count,
                               uint64_t repeats) {
  uint64_t rows = merger->tree->rows;
  for (size_t i = 0; i < count; i++)
    rows += shares[i].rows * repeats;
  share_cycle c = {.shares = shares, .count = count};
  const he_status status = add_shares(merger, &c, count * repeats);
  merger->tree->rows = rows;
  he_partials_free(c.partials, c.partial_count);
  return status;
}
