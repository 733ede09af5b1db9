/* Keys with a packed part, a machine, and circuits on slices beside their plain meaning. */
#ifndef TESTS_PACKED_RIG_H
#define TESTS_PACKED_RIG_H

#include "engine/owner.h"
#include "engine/packed/shape.h"
#include "eval/run.h"
#include "eval/slice_run.h"
#include "support/random_seed.h"
#include "support/tiny_lattice.h"

enum {
  SLOTS = HE_BFV_DEGREE,
  MODULUS = HE_BFV_PLAIN_MODULUS,
  NONE = HE_SLICE_NONE,
  MOST_ENDS = 64
};

typedef struct {
  he_params params;
  he_work work;
  he_counters counters;
  he_machine machine;
  const he_owner *owner;
  uint8_t *stored[HE_EVAL_KEY + 1];
  void *keys[HE_EVAL_KEY + 1];
} rig;

#define require_ok(r, call) require((call) == HE_OK, "%s", (r)->work.error.message)

rig *rig_new(he_params params, bool portable);
void rig_free(rig *r);

/* `count` slices of random bits; the caller frees them. */
uint8_t *random_slices(size_t count);
/* Release its `stored`. */
he_owned_bits rig_encrypt(rig *r, he_packing packing, const uint8_t *plain, size_t count);
/* The caller frees them. */
uint8_t *rig_decrypt(rig *r, const he_bits *bits);

/* A circuit, and what it is run on. Input i is node i, and the masks follow the inputs. */
typedef struct {
  he_slice_circuit circuit;
  he_owned_bits encrypted;
  he_slice_input inputs[MOST_ENDS];
  const uint8_t *masks[MOST_ENDS];
  uint8_t *plain;       /* the inputs, and then the masks */
  uint32_t disturbance; /* is added to the phase of each bit of a total, before it is read out */
} trial;

/* It takes `plain`, or draws it if that is NULL. */
void trial_begin(trial *t, rig *r, he_packing packing, uint8_t *plain, size_t inputs, size_t masks);
void trial_clear(trial *t);
uint32_t trial_sum(trial *t, uint32_t constant, const he_slice_term *terms, size_t count);
uint32_t trial_and(trial *t, uint32_t a, uint32_t b);
uint32_t trial_xor(trial *t, uint32_t a, uint32_t b);
void trial_total(trial *t, uint32_t node, uint32_t mask);

/* The value of each node in each slot, at [node * SLOTS + slot]. The caller frees them. */
uint32_t *trial_simulate(const trial *t);
/* Runs it, reads out its totals, and compares every output with the simulation. */
void trial_check(trial *t, rig *r);
void outputs_clear(he_slice_outputs *outputs);

/* Long QT's shape: `outputs` random functions of the first `bits` inputs, by monomials of two
 * halves, and whether they exceed the next inputs as a number. With 10 and 10 its depth is 9. */
uint32_t trial_table_and_comparison(trial *t, unsigned bits, unsigned outputs);

#endif
