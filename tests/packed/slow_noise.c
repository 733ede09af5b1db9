/* True noise against its bound at every gate of circuits at full depth, over several keys. */
#include <math.h>

#include "base/memory.h"
#include "engine/lattice/noise.h"
#include "packed/truth.h"

enum { KEYS = 6 };

static rig *rig_of(int key, bool portable) {
  /* Each test starts from the same seed. */
  for (int i = 0; i < key; i++)
    (void)random_seed();
  return rig_new(tiny_packed_params(), portable);
}

static he_packing packing_of(int key) {
  return key % 2 ? HE_PACKED_SLICES_PUBLIC : HE_PACKED_SLICES_SECRET;
}

static void check(const char *name, int key, trial *t, rig *r) {
  const noise_report report = trial_check_noise(t, r);
  printf("%s, key %d: %zu slices, at least %.1f bits under their bounds, the last %.1f\n", name,
         key, report.slices, report.least_room, report.end_room);
  ck_assert_uint_eq(report.top_level, HE_BFV_LEVELS);
  trial_clear(t);
}

START_TEST(chains_are_within_their_bounds) {
  rig *r = rig_of(_i, _i >= KEYS - 2);
  for (int squares = 0; squares < 2; squares++) {
    trial t;
    trial_begin(&t, r, packing_of(_i), NULL, 11, 1);
    trial_total(&t, trial_chain(&t, 10, squares), 11);
    check(squares ? "ten squarings" : "ten XORs", _i, &t, r);
  }
  rig_free(r);
}
END_TEST

START_TEST(masks_and_large_weights_are_within_their_bounds) {
  rig *r = rig_of(_i, false);
  trial t;
  trial_begin(&t, r, packing_of(_i), NULL, 2, 1);
  if (_i >= KEYS / 2)
    memset(t.plain + 2 * SLOTS, 0, SLOTS - 1);
  uint32_t last = trial_and(&t, 0, 1);
  for (int round = 0; round < 3; round++) {
    /* Twice 32768 is -1. */
    const uint32_t masked = trial_and(&t, last, 2);
    const uint32_t minus_half = trial_sum(&t, 0, &(he_slice_term){masked, NONE, 32768}, 1);
    last = trial_sum(&t, 1, (he_slice_term[]){{minus_half, last, 1}, {last, minus_half, 1}}, 2);
  }
  for (int round = 0; round < 2; round++)
    last = trial_and(&t, last, last);
  he_slice_keep(&t.circuit, last);
  check("masks and weights", _i, &t, r);
  rig_free(r);
}
END_TEST

START_TEST(a_table_and_a_comparison_are_within_their_bounds) {
  rig *r = rig_of(_i, false);
  trial t;
  trial_begin(&t, r, packing_of(_i), NULL, 20, 1);
  const uint32_t above = trial_table_and_comparison(&t, 10, 10);
  he_slice_keep(&t.circuit, above);
  trial_total(&t, above, 20);
  check("a table and a comparison", _i, &t, r);
  rig_free(r);
}
END_TEST

START_TEST(a_slot_has_the_deviation_of_the_model) {
  enum { READS = 1500 };
  rig *r = rig_of(_i, false);
  trial t;
  trial_begin(&t, r, packing_of(_i), NULL, 1, 0);
  he_slice_keep(&t.circuit, trial_chain(&t, 10, true));
  he_slice_outputs out = {0};
  require_ok(r, he_machine_run_slices(&r->machine, &out, &t.circuit, t.inputs, NULL));
  void *bit = he_alloc_aligned(1, r->params.bit_bytes);
  uint8_t *bytes = he_alloc(r->params.engine->packed_bytes(&r->params, HE_PACKED_WHOLE, 1), 1),
          found;
  double squares = 0, noise;
  for (size_t slot = 0; slot < READS; slot++) {
    require_ok(r, r->params.server->unpack(r->machine.key, r->machine.scratch[0], bit,
                                           &out.kept.bits.packed, 0, slot));
    r->params.server->pack(r->machine.key, bytes, bit);
    require_ok(r, r->owner->decrypt(r->keys[HE_SECRET_KEY], &found, &noise,
                                    &(he_packed){HE_PACKED_WHOLE, 1, bytes}, &r->work));
    require(found == t.plain[slot], "slot %zu is wrong", slot);
    squares += exp2(2 * noise);
  }
  const double share = sqrt(squares / READS) / HE_LATTICE_SLOT_DEVIATION;
  printf("slots, key %d: %.3f of the bound's deviation\n", _i, share);
  ck_assert(share > 0.8 && share < 1);
  he_free(bit);
  he_free(bytes);
  outputs_clear(&out);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  tcase_add_loop_test(tests, chains_are_within_their_bounds, 0, KEYS);
  tcase_add_loop_test(tests, masks_and_large_weights_are_within_their_bounds, 0, KEYS);
  tcase_add_loop_test(tests, a_table_and_a_comparison_are_within_their_bounds, 0, KEYS / 2);
  tcase_add_loop_test(tests, a_slot_has_the_deviation_of_the_model, 0, KEYS);
}
