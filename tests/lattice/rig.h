/* Keys of every kind, opened through the engine's tables, and a view of true phases. */
#ifndef TESTS_LATTICE_RIG_H
#define TESTS_LATTICE_RIG_H

#include "engine/lattice/bootstrap.h"
#include "engine/lattice/keygen.h"
#include "engine/lattice/noise.h"
#include "engine/owner.h"
#include "support/random_seed.h"
#include "support/tiny_lattice.h"

typedef struct {
  he_lattice_secrets secrets;
  he_params params;
  he_work work;
  const he_owner *owner;
  const he_server *server;
  uint8_t *stored[HE_EVAL_KEY + 1];
  void *keys[HE_EVAL_KEY + 1];
  he_lattice_batch *scratch;
} rig;

/* secure-128, but for n. */
he_params params_with_dimension(size_t n);

rig *rig_new(he_params params, bool portable);
void rig_free(rig *r);

/* The caller frees the bytes. */
he_packed rig_encrypt_run(rig *r, he_kind kind, const uint8_t *plain, size_t count);
void rig_unpack(rig *r, he_lattice_bit *out, const he_packed *run, size_t index);
void rig_encrypt(rig *r, he_lattice_bit *out, unsigned value);
/* By way of the stored form. */
unsigned rig_decrypt(rig *r, const he_lattice_bit *bit);
void rig_run(rig *r, const he_gate_call *calls, size_t count);

uint32_t rig_phase(const rig *r, const he_lattice_bit *bit);
/* The nearest multiple of 1/4: 0 or 1 on a clean wire. */
unsigned rig_quarters(const rig *r, const he_lattice_bit *bit);
/* How far a phase is from the nearest multiple of 1/4. */
double rig_noise(const rig *r, const he_lattice_bit *bit);
/* The noise of each coefficient of an accumulator, whose phases are 1/8 or -1/8. */
void rig_accumulator_noise(const rig *r, double noise[HE_TORUS_DEGREE],
                           const he_torus_quad *accumulator);

typedef struct {
  double count, sum, squares;
} moments;

void moments_add(moments *m, double sample);
double moments_mean(const moments *m);
/* About 0, so that a bias counts against it. */
double moments_variance(const moments *m);
/* The mean, in standard errors. */
double moments_bias(const moments *m);

#endif
