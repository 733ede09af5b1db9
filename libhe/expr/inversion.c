#include "expr/inversion.h"

static he_support side_support(const he_tabulator *t, uint32_t less, unsigned side) {
  return he_support_as_operand(t, t->graph->steps[less].operands[side]);
}

static bool may_invert(const he_tabulator *t, uint32_t less, unsigned side) {
  const he_support own = side_support(t, less, side), other = side_support(t, less, !side);
  return own.bits <= HE_TABLE_MOST_BITS && other.bits <= HE_TABLE_MOST_BITS && own.count == 1 &&
         own.levels > 0;
}

bool he_inversion_may_exist(const he_tabulator *t, uint32_t less) {
  return may_invert(t, less, 0) || may_invert(t, less, 1);
}

/* The values of a function of one leaf, from its lowest on. */
typedef struct {
  const int64_t *entries;
  int64_t low, high;
  uint64_t index_mask;
} curve;

static int64_t value_at(const curve *f, int64_t x) {
  return f->entries[(uint64_t)x & f->index_mask];
}

/* The least x at which f reaches the value or, with `passes`, passes it; or else high + 1. */
static int64_t least_reaching(const curve *f, int64_t value, bool passes) {
  int64_t low = f->low, high = f->high + 1;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (passes ? value_at(f, middle) > value : value_at(f, middle) >= value)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static he_status invert(he_inversion *out, int64_t *entries, int64_t *own_entries, he_tabulator *t,
                        uint32_t less, unsigned side) {
  const uint32_t *sides = t->graph->steps[less].operands;
  const he_support own = side_support(t, less, side);
  const he_type *range = he_graph_range(t->graph, own.leaves[0]);
  const curve f = {own_entries, mpz_get_si(range->low), mpz_get_si(range->high),
                   (UINT64_C(1) << own.bits) - 1};
  HE_TRY(he_tabulate(own_entries, t, sides[side], &own));
  for (int64_t x = f.low; x < f.high; x++)
    if (value_at(&f, x) > value_at(&f, x + 1))
      return HE_ERR_LIMIT;
  *out = (he_inversion){own.leaves[0],
                        side_support(t, less, !side),
                        {(uint16_t)(own.bits + 1), he_type_is_signed(range)},
                        side == 1};
  HE_TRY(he_tabulate(entries, t, sides[!side], &out->support));
  for (size_t i = 0; i >> out->support.bits == 0; i++)
    entries[i] = least_reaching(&f, entries[i], out->is_inverse);
  return HE_OK;
}

/* The table is over the other side, so the wider side is tried first. */
he_status he_inversion_find(he_inversion *out, int64_t *entries, he_tabulator *t, uint32_t less) {
  int64_t *own_entries = he_alloc(1 << HE_TABLE_MOST_BITS, sizeof *own_entries);
  he_status status = own_entries ? HE_ERR_LIMIT : HE_ERR_MEMORY;
  const unsigned first = side_support(t, less, 1).bits > side_support(t, less, 0).bits;
  for (unsigned i = 0; i < 2 && status == HE_ERR_LIMIT; i++)
    if (may_invert(t, less, first ^ i))
      status = invert(out, entries, own_entries, t, less, first ^ i);
  he_free(own_entries);
  return status;
}
