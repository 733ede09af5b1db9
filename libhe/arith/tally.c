/* A cell is one input in one column of the tree. The columns are cut into windows of equal width,
 * and an input's cells within a window add up to its digit there. Each window's digits fill tallies
 * in turn. Wide windows have fewer tallies to read, and narrow ones leave room for more inputs, so
 * every width is priced. */
#include "arith/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/verify.h"

/* Two rows are a ripple, which no tally beats. No tally has room for a digit past 9 bits. */
enum { LEAST_ROWS = 3, WIDEST_WINDOW = 9 };

typedef struct {
  uint32_t input, column;
  he_wire wire; /* the input's own, not inverted */
  int64_t weight;
} cell;

/* A tally that is being filled. */
typedef struct {
  uint64_t span, squares; /* sums over its fresh bits, of |weight| and of weight^2 */
  uint64_t adders;        /* that its digits would take by themselves */
  uint64_t magnitudes;    /* ORed together */
  bool has_unread;
  cell *digits;
  size_t count, capacity;
} open_tally;

typedef struct {
  he_tree *tree;
  cell *cells; /* sorted by input, then by column */
  size_t count, capacity;
  mpz_t constant;   /* what the rows add besides their cells */
  open_tally *open; /* [window][packing] */
  unsigned window;
  bool builds; /* or only counts */
  uint64_t read_outs;
  uint32_t *heights, *other_heights; /* [column]: the wires in it, and those of the other rows */
} tallier;

static bool can_be_tallied(const he_builder *builder, he_wire wire) {
  uint32_t input;
  return he_wire_is_constant(wire) ||
         (he_circuit_is_input(builder->circuit, wire, &input) &&
          (!builder->inputs || builder->inputs->items[input].fresh_bits));
}

bool he_view_can_be_tallied(const he_builder *builder, he_view x) {
  for (size_t i = 0; i < x.count; i++)
    if (!can_be_tallied(builder, x.wires[i]))
      return false;
  return he_params_have_tallies(builder->params);
}

static bool is_of_inputs(const he_builder *builder, const he_row *row) {
  const bool is_product = row->once != HE_ONE && !he_view_is_constant(row->x);
  return row->twice == HE_ZERO && row->flip == HE_ZERO && !is_product &&
         can_be_tallied(builder, row->once) && he_view_can_be_tallied(builder, row->x);
}

static const he_stored_input *input_of(const tallier *t, cell c) {
  return &t->tree->builder->inputs->items[c.input];
}

static void add_constant(tallier *t, int64_t amount, size_t column) {
  mpz_t shifted;
  mpz_init_set_si(shifted, amount);
  mpz_mul_2exp(shifted, shifted, column);
  mpz_add(t->constant, t->constant, shifted);
  mpz_clear(shifted);
}

/* ---- Cells -------------------------------------------------------------------------------- */

static void add_cell(tallier *t, he_wire wire, size_t column, int weight) {
  he_circuit *circuit = t->tree->builder->circuit;
  if (he_wire_is_inverted(wire)) { /* !b = 1 - b, and HE_ONE is !HE_ZERO */
    add_constant(t, weight, column);
    weight = -weight;
  }
  cell c = {.column = (uint32_t)column, .wire = wire & ~(he_wire)1, .weight = weight};
  if (!he_circuit_is_input(circuit, wire, &c.input))
    return;
  if (he_reserve(&t->cells, &t->capacity, t->count + 1, sizeof c))
    t->cells[t->count++] = c;
  else
    he_circuit_fail(circuit, HE_ERR_MEMORY);
}

static void add_cells_of(tallier *t, const he_row *row) {
  for (size_t i = 0; i < row->x.count && row->shift + i < t->tree->width; i++) {
    const bool is_sign = row->x.is_signed && i + 1 == row->x.count;
    add_cell(t, he_circuit_and(t->tree->builder->circuit, row->once, row->x.wires[i]),
             row->shift + i, row->negative != is_sign ? -1 : 1);
  }
}

static int by_input_and_column(const void *a, const void *b) {
  const cell *x = a, *y = b;
  return x->input != y->input ? (x->input > y->input) - (x->input < y->input)
                              : (x->column > y->column) - (x->column < y->column);
}

/* ---- One tally ---------------------------------------------------------------------------- */

static uint64_t magnitude(int64_t weight) {
  return (uint64_t)llabs(weight);
}

/* The power of two that divides all its weights, and is left out of the tally. */
static unsigned common_zeros(const open_tally *tally) {
  return (unsigned)__builtin_ctzll(tally->magnitudes);
}

static void add_by_adders(tallier *t, cell digit) {
  for (size_t i = 0; magnitude(digit.weight) >> i && digit.column + i < t->tree->width; i++)
    if (magnitude(digit.weight) >> i & 1) {
      t->heights[digit.column + i]++;
      if (t->builds)
        he_tree_add_bit(t->tree, digit.wire, digit.column + i, digit.weight < 0);
    }
}

/* A new input that sums the digits, each divided by `unit`. */
static he_wire sum_digits(tallier *t, const open_tally *tally, int64_t unit) {
  he_builder *builder = t->tree->builder;
  he_tally *sum = he_tally_new((he_packing)input_of(t, tally->digits[0])->packing, tally->count);
  if (!sum) {
    he_circuit_fail(builder->circuit, HE_ERR_MEMORY);
    return HE_ZERO;
  }
  for (size_t i = 0; i < tally->count; i++) {
    const he_stored_input *input = input_of(t, tally->digits[i]);
    const int32_t weight = (int32_t)(tally->digits[i].weight / unit);
    sum->terms[i] = (he_tally_term){&input->bits->packed, input->index, weight};
    sum->offset += weight < 0 ? (uint32_t)-weight * input->fresh_bits : 0;
  }
  add_constant(t, -unit * sum->offset, tally->digits[0].column);
  he_input_list_add(builder->inputs, builder->circuit, (he_stored_input){.tally = sum});
  return he_circuit_input(builder->circuit);
}

static void read_out(tallier *t, const open_tally *tally, unsigned bits) {
  const cell first = tally->digits[0];
  const unsigned packing = input_of(t, first)->packing, low = common_zeros(tally);
  const int64_t unit = (first.weight < 0 ? -1 : 1) * (INT64_C(1) << low);
  /* An unread tally by itself keeps its wire, so that it is read once for all its columns. */
  const bool is_as_stored = tally->count == 1 && tally->has_unread && first.weight == unit;
  const he_wire sum = is_as_stored ? first.wire : sum_digits(t, tally, unit);
  he_wire *wires = he_tree_wires(t->tree, bits);
  for (unsigned j = 0; wires && j < bits; j++)
    wires[j] = he_circuit_read_out(t->tree->builder->circuit, sum, wires[j - (j > 0)], j, packing);
  if (wires)
    he_tree_add(t->tree, (he_view){wires, bits, false}, first.column + low, unit < 0);
}

/* Each bit of a tally takes a denoise to read, and then an adder. */
static void close_tally(tallier *t, open_tally *tally, size_t column) {
  if (tally->span == 0)
    return;
  const size_t low = common_zeros(tally), width = t->tree->width;
  const size_t span_bits = 64 - (size_t)__builtin_clzll(tally->span >> low);
  const uint64_t bits = HE_MIN(span_bits, width - HE_MIN(column + low, width));
  const bool pays = tally->has_unread || 2 * bits < tally->adders;
  if (!he_circuit_failed(t->tree->builder->circuit)) {
    for (size_t i = 0; !pays && i < tally->count; i++)
      add_by_adders(t, tally->digits[i]);
    for (size_t i = 0; pays && i < bits; i++, t->read_outs++)
      t->heights[column + low + i]++;
    if (pays && bits > 0 && t->builds)
      read_out(t, tally, (unsigned)bits);
  }
  *tally = (open_tally){.digits = tally->digits, .capacity = tally->capacity};
}

/* ---- Windows ------------------------------------------------------------------------------ */

static open_tally with_digit(const tallier *t, open_tally tally, cell digit) {
  const uint64_t size = magnitude(digit.weight), fresh_bits = input_of(t, digit)->fresh_bits;
  const size_t below_top = t->tree->width - 1 - digit.column; /* the top column takes only XORs */
  tally.span += size * fresh_bits;
  tally.squares += size * size * fresh_bits;
  tally.adders += (uint64_t)__builtin_popcountll(size % (UINT64_C(1) << HE_MIN(below_top, 63)));
  tally.magnitudes |= size;
  tally.has_unread |= fresh_bits > 1;
  return tally;
}

static bool fits(open_tally tally, const he_tally_limits *limits) {
  const unsigned low = common_zeros(&tally);
  return tally.span >> low >> limits->bits == 0 &&
         (tally.magnitudes >> low == 1 || tally.squares >> 2 * low <= limits->most_squares);
}

static void add_digit(tallier *t, cell digit) {
  const unsigned packing = input_of(t, digit)->packing;
  const he_tally_limits *limits = &t->tree->builder->params->tally[packing];
  open_tally *tally = &t->open[digit.column / t->window * HE_PACKINGS + packing];
  /* A power of two always fits. Two parts of one input must not meet in a tally. */
  while (!fits(with_digit(t, (open_tally){0}, digit), limits)) {
    cell part = digit;
    part.weight = (digit.weight < 0 ? -1 : 1) * (digit.weight & -digit.weight);
    add_digit(t, part);
    close_tally(t, tally, digit.column);
    digit.weight -= part.weight;
  }
  if (!fits(with_digit(t, *tally, digit), limits))
    close_tally(t, tally, digit.column);
  *tally = with_digit(t, *tally, digit);
  HE_VERIFY(fits(*tally, limits));
  if (he_reserve(&tally->digits, &tally->capacity, tally->count + 1, sizeof digit))
    tally->digits[tally->count++] = digit;
  else
    he_circuit_fail(t->tree->builder->circuit, HE_ERR_MEMORY);
}

/* As he_tree_sum builds them: each takes two wires out of its column, or the last one over. */
static uint64_t count_adders(const tallier *t) {
  uint64_t adders = 0, carries = 0;
  for (size_t column = 0; column + 1 < t->tree->width; column++) {
    carries = (t->heights[column] + carries) / 2;
    adders += carries;
  }
  return adders;
}

/* An input's cells in a window are added up first, so it enters each tally once. */
static uint64_t fill_windows(tallier *t, unsigned window) {
  t->window = window;
  t->read_outs = 0;
  memcpy(t->heights, t->other_heights, t->tree->width * sizeof *t->heights);
  for (const cell *next = t->cells, *end = next + t->count; next < end;) {
    cell digit = {next->input, next->column - next->column % window, next->wire, 0};
    for (; next < end && next->input == digit.input && next->column < digit.column + window; next++)
      digit.weight += next->weight * (1 << next->column % window);
    if (digit.weight != 0)
      add_digit(t, digit);
  }
  for (size_t column = 0; column < t->tree->width; column += window)
    for (unsigned packing = 0; packing < HE_PACKINGS; packing++)
      close_tally(t, &t->open[column / window * HE_PACKINGS + packing], column);
  return t->read_outs + count_adders(t);
}

static uint64_t denoises_without_tallies(tallier *t) {
  memcpy(t->heights, t->other_heights, t->tree->width * sizeof *t->heights);
  for (const cell *c = t->cells; c < t->cells + t->count; c++) {
    if (input_of(t, *c)->fresh_bits > 1)
      return UINT64_MAX;
    t->heights[c->column]++;
  }
  return count_adders(t);
}

/* 0 if adders cost no more. */
static unsigned choose_window(tallier *t) {
  uint64_t least = denoises_without_tallies(t);
  unsigned best = 0;
  for (unsigned window = 1; window <= WIDEST_WINDOW; window++) {
    const uint64_t denoises = fill_windows(t, window);
    best = denoises < least ? window : best;
    least = HE_MIN(least, denoises);
  }
  return best;
}

static void replace_rows(tallier *t, unsigned window) {
  he_tree *tree = t->tree;
  size_t kept = 0;
  for (size_t r = 0; r < tree->row_count; r++)
    if (!is_of_inputs(tree->builder, &tree->rows[r]))
      tree->rows[kept++] = tree->rows[r];
  tree->row_count = kept;
  tree->expected_gates = 0;
  t->builds = true;
  (void)fill_windows(t, window);
  for (size_t column = 0; column < tree->width; column++)
    if (mpz_tstbit(t->constant, column))
      he_tree_add_bit(tree, HE_ONE, column, false);
}

static void tally_rows(tallier *t) {
  const he_tree *tree = t->tree;
  for (size_t r = 0; r < tree->row_count; r++) {
    const he_row *row = &tree->rows[r];
    if (is_of_inputs(tree->builder, row))
      add_cells_of(t, row);
    else
      for (size_t i = row->shift; i < HE_MIN(row->shift + row->x.count, tree->width); i++)
        t->other_heights[i]++;
  }
  if (t->count == 0)
    return;
  qsort(t->cells, t->count, sizeof *t->cells, by_input_and_column);
  const unsigned window = choose_window(t);
  if (window > 0)
    replace_rows(t, window);
}

void he_tree_use_tallies(he_tree *tree) {
  he_builder *builder = tree->builder;
  if (!he_params_have_tallies(builder->params) || he_circuit_failed(builder->circuit))
    return;
  if (!builder->inputs) {
    size_t rows = 0;
    for (size_t r = 0; r < tree->row_count; r++) {
      const he_row *row = &tree->rows[r];
      rows += is_of_inputs(builder, row) && (row->once != HE_ONE || !he_view_is_constant(row->x));
    }
    builder->sums_inputs |= rows >= LEAST_ROWS;
    return;
  }
  tallier t = {.tree = tree,
               .open = he_alloc(tree->width * HE_PACKINGS, sizeof *t.open),
               .heights = he_alloc(tree->width, sizeof *t.heights),
               .other_heights = he_alloc(tree->width, sizeof *t.other_heights)};
  mpz_init(t.constant);
  if (t.open && t.heights && t.other_heights)
    tally_rows(&t);
  else
    he_circuit_fail(builder->circuit, HE_ERR_MEMORY);
  for (size_t i = 0; t.open && i < tree->width * HE_PACKINGS; i++)
    he_free(t.open[i].digits);
  mpz_clear(t.constant);
  he_free(t.cells);
  he_free(t.open);
  he_free(t.heights);
  he_free(t.other_heights);
}
