#include <math.h>

#include "base/memory.h"
#include "engine/lattice/noise.h"
#include "packed/rig.h"

static const he_packing fresh_packings[] = {HE_PACKED_SLICES_SECRET, HE_PACKED_SLICES_PUBLIC};

/* Through an ordinary circuit, with the slices interleaved. */
static void check_slots(rig *r, const he_bits *run, const uint8_t *plain) {
  enum { READS = 24 };
  he_stored_input inputs[READS];
  he_circuit *circuit = he_circuit_new();
  for (uint32_t i = 0; i < READS; i++) {
    inputs[i] =
        (he_stored_input){.bits = run,
                          .index = i % (uint32_t)run->packed.count,
                          .slot = (uint16_t)(i < 4 ? i / 2 * (SLOTS - 1) : random_below(SLOTS))};
    he_circuit_output(circuit, he_circuit_input(circuit));
  }
  he_outputs outputs;
  const double before = r->counters.figures[HE_HAND_OVERS];
  require_ok(r, he_machine_run(&r->machine, &outputs, circuit, inputs));
  ck_assert_double_eq(r->counters.figures[HE_HAND_OVERS] - before, READS);
  const he_bits bits = he_outputs_slice(&outputs, &r->params, 0, READS);
  uint8_t found[READS];
  double noise;
  require_ok(r, r->owner->decrypt(r->keys[HE_SECRET_KEY], found, &noise, &bits.packed, &r->work));
  for (size_t i = 0; i < READS; i++)
    ck_assert_uint_eq(found[i], plain[inputs[i].index * SLOTS + inputs[i].slot]);
  ck_assert_uint_eq(he_bits_bound(&bits, 0), HE_LATTICE_SLOT_DEVIATION);
  ck_assert_double_lt(noise, log2(5.0 * HE_LATTICE_SLOT_DEVIATION));
  he_outputs_clear(&outputs);
  he_circuit_free(circuit);
}

START_TEST(fresh_slices_decrypt_and_their_slots_are_bits) {
  rig *r = rig_new(tiny_packed_params(), false);
  uint8_t *plain = random_slices(3);
  memset(plain, 1, SLOTS);
  for (size_t i = 0; i < HE_COUNT_OF(fresh_packings); i++) {
    he_owned_bits run = rig_encrypt(r, fresh_packings[i], plain, 3);
    uint8_t *found = rig_decrypt(r, &run.bits);
    ck_assert(memcmp(found, plain, 3 * SLOTS) == 0);
    check_slots(r, &run.bits, plain);
    he_free(found);
    he_buffer_clear(&run.stored);
  }
  he_free(plain);
  rig_free(r);
}
END_TEST

START_TEST(every_kind_of_term_is_right) {
  rig *r = rig_new(tiny_packed_params(), false);
  r->work.threads = 1 + 2 * (unsigned)_i;
  trial t;
  trial_begin(&t, r, fresh_packings[_i], NULL, 4, 2);
  const uint32_t mask = 4, other_mask = 5, deep = trial_xor(&t, trial_xor(&t, 0, 1), 2);
  const uint32_t nodes[] = {
      deep,
      3,
      mask,
      trial_sum(&t, 0, NULL, 0),
      trial_sum(&t, 1, NULL, 0),
      trial_sum(&t, 1, &(he_slice_term){deep, NONE, -1}, 1),
      trial_and(&t, deep, deep),
      trial_and(&t, trial_and(&t, deep, mask), 3),
      trial_xor(&t, 0, other_mask),
      trial_sum(&t, 0, (he_slice_term[]){{0, 1, 32768}, {1, 0, 32768}, {0, 1, 2}}, 3)};
  for (size_t i = 0; i < HE_COUNT_OF(nodes); i++) {
    he_slice_keep(&t.circuit, nodes[i]);
    trial_total(&t, nodes[i], i % 2 ? NONE : other_mask);
  }
  const he_slice_term mixed[] = {{0, mask, 1}, {deep, NONE, 1}, {1, other_mask, 1}, {2, mask, -1}};
  he_slice_add_total(&t.circuit, mixed, HE_COUNT_OF(mixed), 32768, 0);
  he_slice_add_total(&t.circuit, NULL, 0, 1, 0);
  trial_check(&t, r);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

START_TEST(long_sums_are_right) {
  enum { TERMS = 70 };
  rig *r = rig_new(tiny_packed_params(), false);
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_SECRET, NULL, 4, 1);
  /* Each term cancels another, far from it, but the last. */
  he_slice_term terms[2 * TERMS + 1];
  for (uint32_t i = 0; i < TERMS; i++) {
    terms[i] = (he_slice_term){i % 4, i % 5 ? NONE : i % 3, 1 + (int32_t)random_below(9)};
    terms[TERMS + i] = terms[i];
    terms[TERMS + i].weight *= -1;
  }
  terms[2 * TERMS] = (he_slice_term){1, 2, -1};
  he_slice_keep(&t.circuit, trial_sum(&t, 1, terms, HE_COUNT_OF(terms)));
  for (size_t i = 0; i < HE_COUNT_OF(terms); i++)
    terms[i].right = terms[i].right == NONE ? NONE : 4;
  terms[2 * TERMS].weight = 1;
  he_slice_add_total(&t.circuit, terms, HE_COUNT_OF(terms), SLOTS, 0);
  trial_check(&t, r);
  ck_assert_double_eq(r->counters.figures[HE_PRODUCTS], 2 * 14 + 1);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

START_TEST(totals_are_right_at_every_power_of_two) {
  enum { POWERS = 15 };
  rig *r = rig_new(tiny_packed_params(), false);
  uint8_t *plain = he_alloc(2 + POWERS, SLOTS);
  memset(plain, 1, SLOTS + 1);
  for (size_t power = 0; power < POWERS; power++)
    memset(plain + (2 + power) * SLOTS, 1, (size_t)1 << power);
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_PUBLIC, plain, 2, POWERS);
  for (uint32_t power = 0; power < POWERS; power++)
    for (int32_t off = -1; off <= (power + 1 < POWERS); off++) {
      const he_slice_term terms[] = {{0, 2 + power, 2}, {1, NONE, off}};
      he_slice_add_total(&t.circuit, terms, off ? 2 : 1, 32768, 0);
    }
  /* All of the margin but seven deviations of the bootstrap's own switches. */
  t.disturbance = (uint32_t)ldexp(0.125 - 7 * sqrt(2.8e-5), 32);
  trial_check(&t, r);
  t.disturbance = -t.disturbance;
  trial_check(&t, r);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

START_TEST(a_kept_slice_is_an_input_again) {
  rig *r = rig_new(tiny_packed_params(), false);
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_SECRET, NULL, 2, 1);
  he_slice_keep(&t.circuit, 0);
  he_slice_keep(&t.circuit, trial_and(&t, 1, 1));
  he_slice_outputs out = {0};
  require_ok(r, he_machine_run_slices(&r->machine, &out, &t.circuit, t.inputs, t.masks));
  he_owned_bits copy = {0};
  require_ok(r, he_bits_copy(&copy, &out.kept.bits, &r->params, &r->work.error));
  ck_assert_uint_eq(copy.stored.size, 1 + 2 * (8 + 393216));
  check_slots(r, &copy.bits, t.plain);

  t.circuit.kept_count = 0;
  t.inputs[0].bits = t.inputs[1].bits = &copy.bits;
  trial_total(&t, 1, 2);
  trial_total(&t, trial_xor(&t, 0, 0), 2);
  he_slice_keep(&t.circuit, 1);
  trial_check(&t, r);

  he_slice_keep(&t.circuit, trial_and(&t, 0, 1));
  ck_assert_int_eq(he_machine_run_slices(&r->machine, &out, &t.circuit, t.inputs, t.masks),
                   HE_ERR_LIMIT);
  he_buffer_clear(&copy.stored);
  outputs_clear(&out);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

START_TEST(a_dry_run_has_the_counts_and_the_bounds_of_a_run) {
  rig *r = rig_new(tiny_packed_params(), false);
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_SECRET, NULL, 6, 1);
  const uint32_t above = trial_table_and_comparison(&t, 4, 2);
  he_slice_keep(&t.circuit, above);
  trial_total(&t, above, 6);
  he_slice_outputs real = {0}, dry = {0};
  require_ok(r, he_machine_run_slices(&r->machine, &real, &t.circuit, t.inputs, t.masks));
  he_machine keyless = {.params = &r->params, .cost = he_cost_new(2), .work = &r->work};
  require_ok(r, he_machine_run_slices(&keyless, &dry, &t.circuit, t.inputs, NULL));
  require_ok(r, he_cost_finish(keyless.cost, &r->params, &r->work));
  /* Two monomials, three products for each function, and two and one for the comparison. */
  ck_assert_double_eq(r->counters.figures[HE_PRODUCTS], 11);
  ck_assert_double_eq(r->counters.figures[HE_HAND_OVERS], 15);
  for (size_t part = 0; part < 3; part++) {
    ck_assert_double_eq(he_cost_figure(keyless.cost, part, HE_PRODUCTS), part == 2 ? 0 : 11);
    ck_assert_double_eq(he_cost_figure(keyless.cost, part, HE_HAND_OVERS), part == 1 ? 0 : 15);
    ck_assert_double_gt(he_cost_figure(keyless.cost, part, HE_EVAL_SECONDS), 0);
  }
  ck_assert_ptr_null(dry.kept.bits.packed.bytes);
  ck_assert_uint_eq(he_bits_bound(&dry.kept.bits, 0), he_bits_bound(&real.kept.bits, 0));
  he_cost_free(keyless.cost);
  outputs_clear(&real);
  outputs_clear(&dry);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

static bool stop_half_way(void *last, double done) {
  require(done >= *(double *)last && done <= 1, "progress went from %g to %g", *(double *)last,
          done);
  *(double *)last = done;
  return done < 0.5;
}

START_TEST(a_run_can_be_cancelled) {
  rig *r = rig_new(tiny_packed_params(), false);
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_SECRET, NULL, 6, 0);
  he_slice_keep(&t.circuit, trial_table_and_comparison(&t, 4, 2));
  double last = 0;
  r->work.threads = 2;
  r->work.progress = stop_half_way;
  r->work.progress_context = &last;
  he_slice_outputs out = {0};
  ck_assert_int_eq(he_machine_run_slices(&r->machine, &out, &t.circuit, t.inputs, NULL),
                   HE_ERR_CANCELLED);
  ck_assert_double_lt(last, 0.9);
  ck_assert_double_eq(r->counters.figures[HE_PRODUCTS], 0);
  outputs_clear(&out);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, fresh_slices_decrypt_and_their_slots_are_bits);
  tcase_add_loop_test(tests, every_kind_of_term_is_right, 0, 2);
  tcase_add_test(tests, long_sums_are_right);
  tcase_add_test(tests, totals_are_right_at_every_power_of_two);
  tcase_add_test(tests, a_kept_slice_is_an_input_again);
  tcase_add_test(tests, a_dry_run_has_the_counts_and_the_bounds_of_a_run);
  tcase_add_test(tests, a_run_can_be_cancelled);
}
