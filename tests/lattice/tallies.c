#include "lattice/tallies.h"

#include <math.h>
#include <stdlib.h>

enum { EDGES = 6, COLUMN_BITS = 11 };

static double bit_deviation(const rig *r, he_packing packing) {
  return (double)r->params.fresh[packing] / r->params.tally[packing].bit_weight;
}

/* All of the margin of the lowest bit but seven deviations of the bootstrap's own switches. */
static uint32_t most_noise(unsigned bits) {
  return (uint32_t)ldexp(0.25 - 7 * sqrt(2.8e-5), 33 - (int)bits);
}

static void read_out(rig *r, uint32_t *totals, const he_lattice_bit *tallies, he_packing packing) {
  static he_lattice_bit made[2][EDGES];
  for (unsigned j = 0; j < r->params.tally[packing].bits; j++) {
    he_gate_call calls[EDGES];
    for (size_t i = 0; i < EDGES; i++)
      calls[i] = (he_gate_call){.gate = HE_GATE_READ_OUT,
                                .argument = 256 * packing + j,
                                .in = {&tallies[i], j ? &made[1 - j % 2][i] : &tallies[i]},
                                .out = {&made[j % 2][i]},
                                .salt = random_word()};
    rig_run(r, calls, EDGES);
    for (size_t i = 0; i < EDGES; i++)
      totals[i] |= rig_quarters(r, &made[j % 2][i]) << j;
  }
}

void check_totals_at_the_edges(rig *r, he_kind kind) {
  const he_packed one = rig_encrypt_run(r, kind, &(uint8_t){1}, 1);
  const he_tally_limits limits = r->params.tally[one.packing];
  const uint32_t noise = most_noise(limits.bits);
  ck_assert_double_ge(noise, HE_LATTICE_TAIL * bit_deviation(r, one.packing) *
                                 sqrt(fmax(limits.most_squares, 1 << limits.bits)));
  static he_lattice_bit tallies[EDGES];
  for (unsigned power = 1; power <= limits.bits; power++) {
    uint32_t wanted[EDGES], found[EDGES] = {0};
    for (uint32_t i = 0; i < EDGES; i++) {
      wanted[i] = ((1U << power) - 1 + i / 2) % (1U << limits.bits);
      he_tally_term term = {&one, 0, -1};
      ck_assert(!r->server->tally(&tallies[i], &(he_tally){one.packing, wanted[i] + 1, &term, 1}));
      tallies[i].body += i % 2 ? noise : -noise;
    }
    read_out(r, found, tallies, one.packing);
    for (size_t i = 0; i < EDGES; i++)
      ck_assert_uint_eq(found[i], wanted[i]);
  }
  free((void *)one.bytes);
}

/* Returns how many terms. `first` tells apart the tallies that one run serves. */
static size_t choose_terms(he_tally_term *terms, const he_packed *run, he_tally_limits limits,
                           shape made_of, uint32_t first) {
  const uint32_t most = (1U << limits.bits) - 1;
  size_t count = 0;
  if (made_of == WEIGHTED_IN_ONE_BLOCK) {
    const int32_t weight = (int32_t)sqrt(limits.most_squares / 170.0);
    for (; count < limits.most_squares / (uint32_t)(weight * weight); count++)
      terms[count] = (he_tally_term){run, first * HE_TORUS_DEGREE + (uint32_t)count, weight};
    return count;
  }
  for (uint32_t row = 0; row < most; row++) {
    const uint32_t index = made_of == WHOLE_COLUMN ? row * COLUMN_BITS + first
                           : made_of == EVERY_BIT_OF_FULL_BLOCKS
                               ? first * (most + 1) + row
                               : (uint32_t)random_below(COLUMN_BITS) + row * COLUMN_BITS;
    terms[count++] = (he_tally_term){run, index, 1};
  }
  return count;
}

double measure_tallies(moments *noise, rig *r, he_kind kind, shape made_of, int count) {
  const he_packing packing = r->params.encrypted_by[kind];
  const he_tally_limits limits = r->params.tally[packing];
  const size_t bits = (size_t)COLUMN_BITS << limits.bits;
  uint8_t *plain = calloc(bits, 1);
  he_tally_term *terms = calloc((size_t)1 << limits.bits, sizeof *terms);
  ck_assert(plain && terms && count <= COLUMN_BITS);
  for (size_t i = 0; i < bits; i++)
    plain[i] = random_word() & 1;
  const he_packed run = rig_encrypt_run(r, kind, plain, bits);
  double largest = 0;
  for (int t = 0; t < count; t++) {
    const he_tally tally = {packing, 0, terms,
                            choose_terms(terms, &run, limits, made_of, (uint32_t)t)};
    uint32_t total = 0, squares = 0;
    for (size_t i = 0; i < tally.count; i++) {
      total += (uint32_t)terms[i].weight * plain[terms[i].index];
      squares += (uint32_t)(terms[i].weight * terms[i].weight);
    }
    he_lattice_bit sum;
    ck_assert(r->server->tally(&sum, &tally) == HE_OK);
    const double found = (int32_t)(rig_phase(r, &sum) - (total << (32 - limits.bits))) /
                         (bit_deviation(r, packing) * sqrt(squares));
    moments_add(noise, found);
    largest = fmax(largest, fabs(found));
  }
  free((void *)run.bytes);
  free(terms);
  free(plain);
  return largest;
}
