/* Fails each allocation of the packed engine in turn, from its keys to a decrypted slot. */
#include "base/memory.h"
#include "engine/owner.h"
#include "eval/run.h"
#include "eval/slice_run.h"
#include "faults/faults.h"
#include "support/test.h"
#include "support/tiny_lattice.h"

enum { SLOTS = 16384, SLOT = 77 };

typedef struct {
  he_params params;
  he_work work;
  he_counters counters;
  he_machine machine;
  uint8_t *stored[HE_EVAL_KEY + 1], *packed;
  void *secret_key, *eval_key;
  he_slice_circuit circuit;
  he_circuit *reader;
  he_slice_outputs slices;
  he_outputs bit;
} scene;

static he_status compute(scene *s) {
  static const he_seed seed;
  static uint8_t plain[SLOTS] = {[SLOT] = 1}, found[SLOTS];
  const he_owner *owner = he_owner_of(&s->params);
  HE_TRY(owner->keygen(s->stored, &s->params, &seed, &s->work));
  HE_TRY(
      owner->open(&s->secret_key, HE_SECRET_KEY, &s->params, s->stored[HE_SECRET_KEY], &s->work));
  HE_TRY(s->params.server->open(&s->eval_key, &s->params, s->stored[HE_EVAL_KEY], &s->work));
  HE_TRY(
      owner->encrypt(s->secret_key, HE_PACKED_SLICES_SECRET, s->packed, plain, 1, &seed, &s->work));
  s->machine = (he_machine){&s->params, s->eval_key, .work = &s->work, .counters = &s->counters};

  he_slice_add_node(&s->circuit, HE_SLICE_INPUT, 0, NULL, 0, 0);
  const uint32_t square =
      he_slice_add_node(&s->circuit, HE_SLICE_SUM, 0, &(he_slice_term){0, 0, 1}, 1, 0);
  he_slice_keep(&s->circuit, square);
  he_slice_add_total(&s->circuit, &(he_slice_term){square, HE_SLICE_NONE, 1}, 1, 1, 0);
  const he_bits input = {{HE_PACKED_SLICES_SECRET, 1, s->packed}, (const uint8_t[8]){0, 0, 14}};
  HE_TRY(he_machine_run_slices(&s->machine, &s->slices, &s->circuit, &(he_slice_input){&input, 0},
                               NULL));
  HE_TRY(owner->decrypt(s->secret_key, found, NULL, &s->slices.kept.bits.packed, &s->work));
  require(memcmp(found, plain, SLOTS) == 0, "the square is wrong");

  he_machine_release(&s->machine);
  HE_TRY(he_machine_run(&s->machine, &s->bit, s->reader,
                        &(he_stored_input){.bits = &s->slices.kept.bits, .slot = SLOT}));
  HE_TRY(owner->decrypt(s->secret_key, found, NULL, &(he_packed){HE_PACKED_WHOLE, 1, s->bit.packed},
                        &s->work));
  require(found[0] == 1, "the slot is wrong");
  return HE_OK;
}

static void release(scene *s) {
  he_outputs_clear(&s->bit);
  he_buffer_clear(&s->slices.kept.stored);
  he_buffer_clear(&s->slices.totals.stored);
  he_slice_circuit_clear(&s->circuit);
  he_machine_release(&s->machine);
  s->params.server->close(s->eval_key);
  he_owner_of(&s->params)->close(s->secret_key);
}

START_TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
  scene first = {
      .params = tiny_packed_params(), .work = he_work_default(), .reader = he_circuit_new()};
  he_circuit_output(first.reader, he_circuit_input(first.reader));
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    first.stored[kind] = he_alloc(first.params.key_bytes[kind], 1);
  first.packed =
      he_alloc(first.params.engine->packed_bytes(&first.params, HE_PACKED_SLICES_SECRET, 1), 1);
  long good_calls = 0;
  for (bool came = true; came; good_calls++) {
    scene s = first;
    long leaked;
    fault_arm(FAULT_OF_MEMORY, good_calls);
    const he_status status = compute(&s);
    release(&s);
    came = fault_disarm(&leaked);
    require(status == (came ? HE_ERR_MEMORY : HE_OK) && leaked == 0,
            "fault %ld: status %d, and %ld blocks leaked", good_calls, status, leaked);
    require(!came || strstr(s.work.error.message, "memory"), "fault %ld has no message",
            good_calls);
  }
  ck_assert_int_gt(good_calls, 40);
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    he_free(first.stored[kind]);
  he_free(first.packed);
  he_circuit_free(first.reader);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, running_out_of_memory_is_reported_and_leaks_nothing);
}
