#include "arith/tree.h"

#include "base/memory.h"

static bool is_plain(const he_row *row) {
  return row->twice == HE_ZERO && row->flip == HE_ZERO && !row->triple;
}

/* A row that may be a multiple or flipped needs more bits, and a sign. */
static size_t row_bits(const he_row *row) {
  return row->x.count + (row->triple ? 2 : row->twice != HE_ZERO) +
         (!row->x.is_signed && row->flip != HE_ZERO);
}

void he_tree_expect(he_tree *tree, uint64_t gates) {
  tree->expected_gates += gates;
  if (tree->expected_gates > HE_MAX_GATES)
    he_circuit_fail(tree->builder->circuit, HE_ERR_LIMIT);
}

void he_tree_add_row(he_tree *tree, he_row row) {
  he_circuit *circuit = tree->builder->circuit;
  const bool is_zero = row.x.count == 0 || (row.once == HE_ZERO && is_plain(&row));
  if (is_zero || row.shift >= tree->width || he_circuit_failed(circuit))
    return;
  if (he_wire_is_constant(row.once) && !he_view_is_constant(row.x))
    he_tree_expect(tree, HE_MIN(row.x.count, tree->width - row.shift));
  if (tree->row_count >= HE_MAX_GATES)
    he_circuit_fail(circuit, HE_ERR_LIMIT);
  else if (!he_reserve(&tree->rows, &tree->row_capacity, tree->row_count + 1, sizeof row))
    he_circuit_fail(circuit, HE_ERR_MEMORY);
  else
    tree->rows[tree->row_count++] = row;
}

void he_tree_add(he_tree *tree, he_view x, size_t shift, bool negative) {
  he_tree_add_row(tree, (he_row){.x = x, .shift = shift, .once = HE_ONE, .negative = negative});
}

void he_tree_add_bit(he_tree *tree, he_wire bit, size_t shift, bool negative) {
  static const he_wire one = HE_ONE;
  he_tree_add_row(
      tree, (he_row){.x = {&one, 1, false}, .shift = shift, .once = bit, .negative = negative});
}

/* ---- One column: a heap, with the least noisy and earliest wire on top --------------------- */

typedef struct {
  uint64_t *keys;
  size_t count;
} column;

static void push(column *heap, const he_circuit *circuit, he_wire wire) {
  const uint64_t depth = HE_MIN(he_circuit_depth(circuit, wire), UINT16_MAX);
  const uint64_t key = (uint64_t)he_circuit_degree(circuit, wire) << 48 | depth << 32 | wire;
  size_t at = heap->count++;
  for (; at > 0 && heap->keys[(at - 1) / 2] > key; at = (at - 1) / 2)
    heap->keys[at] = heap->keys[(at - 1) / 2];
  heap->keys[at] = key;
}

static he_wire pop(column *heap) {
  if (heap->count == 0)
    return HE_ZERO;
  const uint64_t top = heap->keys[0], key = heap->keys[--heap->count];
  size_t at = 0;
  for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
    child += child + 1 < heap->count && heap->keys[child + 1] < heap->keys[child];
    if (key <= heap->keys[child])
      break;
    heap->keys[at] = heap->keys[child];
  }
  heap->keys[at] = key;
  return (he_wire)top;
}

/* ---- The sum ------------------------------------------------------------------------------ */

typedef struct {
  he_circuit *circuit;
  column now, next;
  int64_t constant; /* in units of this column */
} adder;

static void add_wire(adder *sum, he_wire wire) {
  if (he_wire_is_constant(wire))
    sum->constant += wire == HE_ONE;
  else
    push(&sum->now, sum->circuit, wire);
}

static void add_row_bit(adder *sum, const he_row *row, size_t i) {
  he_circuit *circuit = sum->circuit;
  he_wire bit = he_circuit_and(circuit, row->once, he_view_at(row->x, i));
  if (!is_plain(row)) {
    const he_wire below = i > 0 ? he_view_at(row->x, i - 1) : HE_ZERO;
    bit = he_circuit_merge(circuit, bit, he_circuit_and(circuit, row->twice, below));
    if (row->triple) {
      const he_view triple = {row->triple, row->x.count + 2, row->x.is_signed};
      const he_wire two_below = i > 1 ? he_view_at(row->x, i - 2) : HE_ZERO;
      bit = he_circuit_merge(circuit, bit,
                             he_circuit_and(circuit, row->thrice, he_view_at(triple, i)));
      bit = he_circuit_merge(circuit, bit, he_circuit_and(circuit, row->four_times, two_below));
    }
    bit = he_circuit_xor(circuit, bit, row->flip);
  }
  const bool is_sign = i + 1 == row_bits(row) && (row->x.is_signed || row->flip != HE_ZERO);
  if (row->negative != is_sign) { /* -b = !b - 1 */
    bit = he_circuit_not(circuit, bit);
    sum->constant--;
  }
  add_wire(sum, bit);
}

/* Leaves one wire and sends the carries on. The constant's bit joins the first adder, which is
 * then a half adder, as it also is when the number of wires is even. */
static he_wire reduce_column(adder *sum) {
  const bool odd_constant = sum->constant % 2 != 0;
  sum->constant = (sum->constant - odd_constant) / 2;
  if (sum->now.count == 0)
    return odd_constant ? HE_ONE : HE_ZERO;
  if (sum->now.count % 2 == 0 || odd_constant) {
    const he_wire a = sum->now.count % 2 == 0 ? pop(&sum->now) : HE_ZERO, b = pop(&sum->now);
    he_wire low, carry;
    he_circuit_adder(sum->circuit, &low, &carry, a, b, odd_constant ? HE_ONE : HE_ZERO);
    push(&sum->now, sum->circuit, low);
    push(&sum->next, sum->circuit, carry);
  }
  while (sum->now.count > 1) {
    const he_wire a = pop(&sum->now), b = pop(&sum->now), c = pop(&sum->now);
    he_wire low, carry;
    he_circuit_adder(sum->circuit, &low, &carry, a, b, c);
    push(&sum->now, sum->circuit, low);
    push(&sum->next, sum->circuit, carry);
  }
  return pop(&sum->now);
}

/* The top column has no carries. */
static he_wire parity_of_column(adder *sum) {
  while (sum->now.count > 1) {
    const he_wire a = pop(&sum->now), b = pop(&sum->now);
    push(&sum->now, sum->circuit, he_circuit_xor(sum->circuit, a, b));
  }
  return he_circuit_xor(sum->circuit, pop(&sum->now), sum->constant % 2 ? HE_ONE : HE_ZERO);
}

/* The numbers of the rows in order of their shifts, and otherwise as they came. */
static size_t *sort_rows(const he_tree *tree) {
  size_t *order = he_alloc(tree->row_count + tree->width + 1, sizeof *order);
  if (!order)
    return NULL;
  size_t *starts = order + tree->row_count;
  for (size_t r = 0; r < tree->row_count; r++)
    starts[tree->rows[r].shift + 1]++;
  for (size_t i = 1; i < tree->width; i++)
    starts[i] += starts[i - 1];
  for (size_t r = 0; r < tree->row_count; r++)
    order[starts[tree->rows[r].shift]++] = r;
  return order;
}

/* order[first, end) are the rows that have begun and not ended. */
static void sum_columns(const he_tree *tree, he_wire *out, adder *sum, size_t *order) {
  size_t first = 0, end = 0;
  for (size_t at = 0; at < tree->width && !he_circuit_failed(sum->circuit); at++) {
    while (end < tree->row_count && tree->rows[order[end]].shift == at)
      end++;
    for (size_t r = first; r < end; r++) {
      const he_row *row = &tree->rows[order[r]];
      add_row_bit(sum, row, at - row->shift);
      if (at - row->shift + 1 == row_bits(row))
        order[r] = order[first++];
    }
    out[at] = at + 1 < tree->width ? reduce_column(sum) : parity_of_column(sum);
    while (sum->next.count > 0)
      add_wire(sum, pop(&sum->next));
  }
}

void he_tree_sum(he_tree *tree, he_wire *out) {
  /* With r rows, a column has at most 2r + 1 wires, and so sends on at most r + 1 carries. */
  const size_t room = 2 * tree->row_count + 2;
  adder sum = {.circuit = tree->builder->circuit};
  uint64_t *keys = he_alloc(2 * room, sizeof *keys);
  size_t *order = sort_rows(tree);
  if (keys && order && out) {
    sum.now.keys = keys;
    sum.next.keys = keys + room;
    sum_columns(tree, out, &sum, order);
  } else {
    he_circuit_fail(sum.circuit, HE_ERR_MEMORY);
  }
  he_free(keys);
  he_free(order);
  he_free(tree->rows);
  for (size_t i = 0; i < tree->owned_count; i++)
    he_free(tree->owned[i]);
  he_free(tree->owned);
}

he_wire *he_tree_wires(he_tree *tree, size_t count) {
  if (!he_reserve(&tree->owned, &tree->owned_capacity, tree->owned_count + 1, sizeof(he_wire *))) {
    he_circuit_fail(tree->builder->circuit, HE_ERR_MEMORY);
    return NULL;
  }
  return tree->owned[tree->owned_count++] = he_wires_new(tree->builder, count);
}

he_view he_tree_adopt(he_tree *tree, he_tree *part, bool is_signed) {
  he_wire *wires = he_tree_wires(tree, part->width);
  he_tree_sum(part, wires);
  return wires ? he_view_trimmed((he_view){wires, part->width, is_signed}) : (he_view){0};
}
