#include "lattice/rig.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "engine/lattice/stored.h"
#include "engine/registry.h"

#define require_ok(r, call) require((call) == HE_OK, "%s", (r)->work.error.message)

he_params params_with_dimension(size_t n) {
  he_params params = tiny_lattice_params();
  he_error error;
  params.numbers[HE_LATTICE_SMALL_DIMENSION] = n;
  require(he_params_complete(&params, &error) == HE_OK, "%s", error.message);
  return params;
}

rig *rig_new(he_params params, bool portable) {
  rig *r = he_alloc_aligned(1, sizeof *r);
  require(r, "out of memory");
  *r = (rig){.params = params,
             .work = he_work_default(),
             .owner = he_owner_of(&params),
             .server = params.server};
  r->work.portable = portable;
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    r->stored[kind] = he_alloc(params.key_bytes[kind], 1);
  const he_seed seed = random_seed();
  require_ok(r, r->owner->keygen(r->stored, &r->params, &seed, &r->work));
  require_ok(r, he_lattice_secrets_draw(&r->secrets, &seed, &r->work.error));
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_PUBLIC_KEY; kind++)
    require_ok(r, r->owner->open(&r->keys[kind], kind, &r->params, r->stored[kind], &r->work));
  require_ok(r,
             r->server->open(&r->keys[HE_EVAL_KEY], &r->params, r->stored[HE_EVAL_KEY], &r->work));
  r->scratch = r->server->scratch_new(r->keys[HE_EVAL_KEY]);
  require(r->scratch, "out of memory");
  return r;
}

void rig_free(rig *r) {
  r->server->scratch_free(r->scratch);
  r->server->close(r->keys[HE_EVAL_KEY]);
  r->owner->close(r->keys[HE_PUBLIC_KEY]);
  r->owner->close(r->keys[HE_SECRET_KEY]);
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    he_free(r->stored[kind]);
  he_free(r);
}

he_packed rig_encrypt_run(rig *r, he_kind kind, const uint8_t *plain, size_t count) {
  const he_packing packing = kind == HE_SECRET_KEY ? HE_PACKED_FINE_SECRET : HE_PACKED_FINE_PUBLIC;
  uint8_t *bytes = malloc(r->params.engine->packed_bytes(&r->params, packing, count));
  const he_seed seed = random_seed();
  require_ok(r, r->owner->encrypt(r->keys[kind], packing, bytes, plain, count, &seed, &r->work));
  return (he_packed){packing, count, bytes};
}

void rig_unpack(rig *r, he_lattice_bit *out, const he_packed *run, size_t index) {
  require_ok(r, r->server->unpack(r->keys[HE_EVAL_KEY], r->scratch, out, run, index, 0));
}

void rig_encrypt(rig *r, he_lattice_bit *out, unsigned value) {
  const uint8_t plain = (uint8_t)value;
  const he_packed run = rig_encrypt_run(r, HE_SECRET_KEY, &plain, 1);
  rig_unpack(r, out, &run, 0);
  free((void *)run.bytes);
}

unsigned rig_decrypt(rig *r, const he_lattice_bit *bit) {
  uint8_t bytes[HE_LATTICE_WHOLE_BYTES], plain = 0;
  r->server->pack(r->keys[HE_EVAL_KEY], bytes, bit);
  const he_packed run = {HE_PACKED_WHOLE, 1, bytes};
  require_ok(r, r->owner->decrypt(r->keys[HE_SECRET_KEY], &plain, NULL, &run, &r->work));
  return plain;
}

void rig_run(rig *r, const he_gate_call *calls, size_t count) {
  require_ok(r, r->server->run(r->keys[HE_EVAL_KEY], r->scratch, calls, count));
}

uint32_t rig_phase(const rig *r, const he_lattice_bit *bit) {
  return bit->body - he_lattice_masked_sum(bit->mask, r->secrets.large.at, HE_LATTICE_LARGE);
}

unsigned rig_quarters(const rig *r, const he_lattice_bit *bit) {
  return (rig_phase(r, bit) + HE_LATTICE_EIGHTH) / HE_LATTICE_QUARTER;
}

static double off_quarter(uint32_t phase) {
  return (double)((phase + HE_LATTICE_EIGHTH) % HE_LATTICE_QUARTER) - HE_LATTICE_EIGHTH;
}

double rig_noise(const rig *r, const he_lattice_bit *bit) {
  return off_quarter(rig_phase(r, bit));
}

void rig_accumulator_noise(const rig *r, double noise[HE_TORUS_DEGREE],
                           const he_torus_quad *accumulator) {
  he_lattice_bit bit;
  for (size_t j = 0; j < HE_TORUS_DEGREE; j++) {
    he_lattice_extract_mask(bit.mask, accumulator->at, j);
    bit.body = accumulator->at[HE_LATTICE_LARGE + j] + HE_LATTICE_EIGHTH;
    noise[j] = rig_noise(r, &bit);
  }
}

void moments_add(moments *m, double sample) {
  m->count++;
  m->sum += sample;
  m->squares += sample * sample;
}

double moments_mean(const moments *m) {
  return m->sum / m->count;
}

double moments_variance(const moments *m) {
  return m->squares / m->count;
}

double moments_bias(const moments *m) {
  return m->sum / sqrt(m->squares);
}
