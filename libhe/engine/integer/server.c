#include "engine/server.h"

#include "engine/integer/cost.h"
#include "engine/integer/denoise.h"
#include "engine/integer/noise.h"

/* The portable kernels need no more than the tuned ones. */
static double memory_bytes(const he_params *params, unsigned threads, bool portable) {
  (void)portable;
  return he_integer_key_memory_bytes(params, he_integer_hints_fit(he_shape_of(params)), threads);
}

static he_status open_key(void **out, const he_params *params, const uint8_t *stored,
                          he_work *work) {
  he_integer_key *key;
  HE_TRY(
      he_integer_key_open(&key, params, stored, he_integer_hints_fit(he_shape_of(params)), work));
  *out = key;
  return HE_OK;
}

static void close_key(void *key) {
  he_integer_key_close(key);
}

static const char *kernel_name(const void *opened) {
  const he_integer_key *key = opened;
  return key->hints.kernels->name;
}

static void *scratch_new(const void *key) {
  return he_integer_scratch_new(key);
}

static void scratch_free(void *scratch) {
  he_integer_scratch_free(scratch);
}

static he_status unpack(const void *opened, void *scratch, void *bit, const he_packed *run,
                        size_t index, size_t slot) {
  (void)scratch, (void)slot;
  const he_integer_key *key = opened;
  HE_TRY(he_seeded_read_bit(bit, key->shape, run, index, NULL));
  return mpn_cmp(bit, key->modulus, key->ring.limbs) < 0 ? HE_OK : HE_ERR_FORMAT;
}

static void pack(const void *opened, uint8_t *out, const void *bit) {
  const he_integer_key *key = opened;
  he_limbs_store(out, bit, key->shape->limbs);
}

/* Slot j's solved hint is in no other subset, so row j of the subset is 1 in that slot alone. */
static he_status mask(const void *opened, void *memory, void *bit, const uint8_t *on) {
  const he_integer_key *key = opened;
  he_batch *batch = ((he_integer_scratch *)memory)->batch;
  he_batch_select(batch, on, key->shape->slots);
  HE_TRY(he_batch_combine(batch, &key->subset, key->shape->slots, 0, 1));
  he_wide_reduce(&key->ring, he_batch_sum(batch, 0));
  mpn_copyi(bit, he_batch_sum(batch, 0), key->ring.limbs);
  return HE_OK;
}

static he_status run(const void *opened, void *memory, const he_gate_call *calls, size_t count) {
  const he_integer_key *key = opened;
  const he_ring *ring = &key->ring;
  he_integer_scratch *scratch = memory;
  const mp_limb_t *a = calls->in[0], *b = calls->in[1], *c = calls->in[2];
  mp_limb_t *out = calls->out[0], *carry = calls->out[1];
  switch (calls->gate) {
  case HE_GATE_CONSTANT:
    mpn_zero(out, ring->limbs);
    out[0] = calls->argument;
    return HE_OK;
  case HE_GATE_NOT:
    he_ring_increment(ring, out, a);
    return HE_OK;
  case HE_GATE_XOR:
  case HE_GATE_MERGE:
    he_ring_add(ring, out, a, b);
    return HE_OK;
  case HE_GATE_AND:
    he_ring_mul(ring, scratch->ring, out, a, b);
    return HE_OK;
  case HE_GATE_HALF_ADDER:
    he_ring_add(ring, out, a, b);
    he_ring_mul(ring, scratch->ring, carry, a, b);
    return HE_OK;
  case HE_GATE_FULL_ADDER:
    he_ring_add(ring, out, a, b);
    he_ring_add(ring, out, out, c);
    he_ring_majority(ring, scratch->ring, carry, a, b, c);
    return HE_OK;
  case HE_GATE_DENOISE:
  case HE_GATE_ROTATE:
    return he_integer_denoise(key, scratch, calls, count);
  default:
    return HE_ERR_ARGUMENT;
  }
}

const he_server he_integer_server = {
    .bound_is_valid = he_integer_bound_is_valid,
    .bound_bits = he_integer_bound_bits,
    .noise_of_bound = he_integer_noise_of_bound,
    .bound_of_noise = he_integer_bound_of_noise,
    .noise_of_gate = he_integer_noise_of_gate,
    .memory_bytes = memory_bytes,
    .time_gates = he_integer_time_gates,
    .open = open_key,
    .close = close_key,
    .kernel_name = kernel_name,
    .scratch_new = scratch_new,
    .scratch_free = scratch_free,
    .unpack = unpack,
    .pack = pack,
    .mask = mask,
    .run = run,
};
