/* A tally past its limits is still right nearly always, so these look at the tallies themselves. */
#include "support/test.h"

#include <stdlib.h>

#include "arith/arith.h"
#include "eval/inputs.h"
#include "support/tiny_lattice.h"

enum { MOST_INPUTS = 5000 };

/* A sum of so many inputs, each of which holds `fresh_bits`, with weights from -reach to reach. */
static const struct {
  size_t inputs;
  uint16_t fresh_bits;
  long reach;
} sums[] = {{MOST_INPUTS, 1, 1}, {600, 1, 500},  {20, 1, 60000}, {40, 4000, 1},
            {3, 100, 60000},     {2, 4000, 999}, {30, 9, 100}};

static void check_tally(const he_tally *tally, he_tally_limits limits, uint64_t fresh_bits) {
  bool is_in[MOST_INPUTS] = {0};
  uint64_t span = 0, squares = 0, negative = 0;
  for (const he_tally_term *term = tally->terms; term < tally->terms + tally->count; term++) {
    require(!is_in[term->index], "input %u is in a tally twice", term->index);
    is_in[term->index] = true;
    const uint64_t size = (uint64_t)abs(term->weight);
    span += size * fresh_bits;
    squares += size * size * fresh_bits;
    negative += term->weight < 0 ? size * fresh_bits : 0;
  }
  ck_assert_uint_lt(span, UINT64_C(1) << limits.bits);
  ck_assert_uint_le(squares, squares == span ? span : limits.most_squares);
  ck_assert_uint_eq(tally->offset, negative);
}

/* Returns how many tallies it made. */
static size_t check_sum(const he_params *params, he_packing packing, size_t index) {
  static he_term terms[MOST_INPUTS];
  const size_t count = sums[index].inputs;
  const he_bits run = {.packed.packing = packing};
  he_input_list inputs = {0};
  he_builder builder = {.circuit = he_circuit_new(), .params = params, .inputs = &inputs};
  he_word *words = he_words_new(2 * count + 1), *total = &words[2 * count];
  ck_assert(builder.circuit && words);
  for (uint32_t i = 0; i < count; i++) {
    he_word *bit = &words[i], *weight = &words[count + i];
    he_type_set_bits(&bit->type, 1, false);
    he_word_input(&builder, bit, &bit->type);
    he_input_list_add(&inputs, builder.circuit,
                      (he_stored_input){.bits = &run,
                                        .index = i,
                                        .fresh_bits = sums[index].fresh_bits,
                                        .packing = (uint8_t)packing});
    const long size = 1 + (long)random_below((uint64_t)sums[index].reach);
    mpz_set_si(weight->type.low, random_below(2) ? size : -size);
    he_word_constant(&builder, weight, weight->type.low);
    terms[i] = (he_term){.x = bit, .y = weight};
  }
  he_type_set_bits(&total->type, 40, true);
  he_arith_sum(&builder, total, terms, count);
  ck_assert(!he_circuit_failed(builder.circuit));
  const size_t tallies = inputs.count - count;
  for (size_t i = count; i < inputs.count; i++)
    check_tally(inputs.items[i].tally, params->tally[packing], sums[index].fresh_bits);
  he_words_free(words, 2 * count + 1);
  he_input_list_clear(&inputs);
  he_circuit_free(builder.circuit);
  return tallies;
}

START_TEST(an_adder_tree_keeps_its_tallies_within_their_limits) {
  const he_params params = tiny_lattice_params();
  size_t tallies = 0;
  for (int round = 0; round < repeats(3); round++)
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++)
      tallies += check_sum(&params, params.encrypted_by[_i], i);
  ck_assert_uint_gt(tallies, 20);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, an_adder_tree_keeps_its_tallies_within_their_limits, HE_SECRET_KEY,
                      HE_PUBLIC_KEY + 1);
}
