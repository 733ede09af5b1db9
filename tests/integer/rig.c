#include "rig.h"

#include <stdlib.h>

static he_params derived(he_params params) {
  he_error error = {0};
  require(he_integer_engine.derive(&params, &error) == HE_OK, "%s", error.message);
  return params;
}

he_params preset_params(const char *name, unsigned slots) {
  he_params params = {.slots = slots};
  size_t index = 0;
  while (strcmp(he_integer_engine.preset_name(index), name) != 0)
    index++;
  he_error error;
  require(he_integer_engine.preset_numbers(&params, index, &error) == HE_OK, "%s", name);
  return derived(params);
}

he_params custom_params(uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints,
                        unsigned slots) {
  he_params params = {.slots = slots};
  he_integer_custom(&params, rho, eta, gamma, hints);
  return derived(params);
}

void random_bits(uint8_t *plain, size_t count) {
  for (size_t i = 0; i < count; i++)
    plain[i] = (uint8_t)random_below(2);
}

void random_integer(mpz_t out, uint64_t bits) {
  const mp_size_t count = (mp_size_t)he_limbs_for(bits);
  mp_limb_t *limbs = mpz_limbs_write(out, count);
  for (mp_size_t i = 0; i < count; i++)
    limbs[i] = random_word();
  mpz_limbs_finish(out, count);
  mpz_fdiv_r_2exp(out, out, bits);
}

static void require_ok(const rig *r, he_status status) {
  require(status == HE_OK, "status %d: %s", status, r->work.error.message);
}

rig *rig_new(he_params params, bool with_public_key, unsigned threads) {
  rig *r = calloc(1, sizeof *r);
  r->params = params;
  r->shape = he_shape_of(&r->params);
  r->work = he_work_default();
  r->work.threads = threads;
  for (int kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    if (kind != HE_PUBLIC_KEY || with_public_key)
      r->stored[kind] = malloc(params.key_bytes[kind]);

  const he_seed seed = random_seed();
  require_ok(r, he_integer_owner.keygen(r->stored, &r->params, &seed, &r->work));
  require_ok(r, he_integer_owner.open(&r->secret_key, HE_SECRET_KEY, &r->params,
                                      r->stored[HE_SECRET_KEY], &r->work));
  if (with_public_key)
    require_ok(r, he_integer_owner.open(&r->public_key, HE_PUBLIC_KEY, &r->params,
                                        r->stored[HE_PUBLIC_KEY], &r->work));
  require_ok(r, params.server->open(&r->key, &r->params, r->stored[HE_EVAL_KEY], &r->work));
  r->scratch = params.server->scratch_new(r->key);
  return r;
}

void rig_free(rig *r) {
  for (size_t i = 0; i < r->bit_count; i++)
    he_free(r->bits[i]);
  he_free(r->bits);
  r->params.server->scratch_free(r->scratch);
  r->params.server->close(r->key);
  he_integer_owner.close(r->secret_key);
  he_integer_owner.close(r->public_key);
  for (int kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    free(r->stored[kind]);
  free(r);
}

void rig_reopen(rig *r, bool portable, bool resident) {
  r->params.server->scratch_free(r->scratch);
  r->params.server->close(r->key);
  r->work.portable = portable;
  he_integer_key *key = NULL;
  require_ok(r, he_integer_key_open(&key, &r->params, r->stored[HE_EVAL_KEY], resident, &r->work));
  r->key = key;
  r->scratch = r->params.server->scratch_new(key);
}

mp_limb_t *rig_bit(rig *r) {
  require(he_reserve(&r->bits, &r->bit_capacity, r->bit_count + 1, sizeof *r->bits), "no memory");
  return r->bits[r->bit_count++] = he_alloc_aligned(1, r->params.bit_bytes);
}

mp_limb_t *rig_encrypt(rig *r, const void *key, const uint8_t *plain) {
  const he_packing packing = key == r->secret_key ? HE_PACKED_SECRET : HE_PACKED_PUBLIC;
  uint8_t *bytes = malloc(he_integer_engine.packed_bytes(&r->params, packing, 1));
  const he_seed seed = random_seed();
  require_ok(r, he_integer_owner.encrypt(key, packing, bytes, plain, 1, &seed, &r->work));
  mp_limb_t *bit = rig_bit(r);
  require_ok(
      r, r->params.server->unpack(r->key, r->scratch, bit, &(he_packed){packing, 1, bytes}, 0, 0));
  free(bytes);
  return bit;
}

double rig_decrypt(rig *r, uint8_t *plain, const mp_limb_t *bit) {
  uint8_t *bytes = malloc(he_integer_engine.packed_bytes(&r->params, HE_PACKED_WHOLE, 1));
  r->params.server->pack(r->key, bytes, bit);
  double noise_bits = 0;
  require_ok(r, he_integer_owner.decrypt(r->secret_key, plain, &noise_bits,
                                         &(he_packed){HE_PACKED_WHOLE, 1, bytes}, &r->work));
  free(bytes);
  return noise_bits;
}

void rig_expect(rig *r, const mp_limb_t *bit, const uint8_t *plain, he_bound bound) {
  const he_integer_key *key = r->key;
  require(mpn_cmp(bit, key->modulus, key->ring.limbs) < 0, "a ciphertext is not reduced");
  uint8_t found[HE_MAX_SLOTS];
  const double noise_bits = rig_decrypt(r, found, bit);
  require(memcmp(found, plain, r->params.slots) == 0, "a bit decrypts wrongly");
  require(r->params.server->bound_is_valid(&r->params, bound), "a bound is not valid");
  const double bound_bits = r->params.server->bound_bits(&r->params, bound);
  require(noise_bits <= bound_bits, "noise of %f bits, over its bound of %f", noise_bits,
          bound_bits);
}

mp_limb_t *rig_forge(rig *r, mpz_t *noise) {
  const size_t secret_bytes = r->shape->secret_limbs * 8;
  mpz_t c, product, secret, step, inverse;
  mpz_inits(c, product, secret, step, inverse, NULL);
  mpz_set_ui(product, 1);
  random_integer(c, r->shape->gamma - 2);
  for (size_t slot = 0; slot < r->params.slots; slot++) {
    mpz_import(secret, secret_bytes, -1, 1, 0, 0, r->stored[HE_SECRET_KEY] + slot * secret_bytes);
    mpz_sub(step, noise[slot], c);
    mpz_invert(inverse, product, secret);
    mpz_mul(step, step, inverse);
    mpz_mod(step, step, secret);
    mpz_addmul(c, step, product);
    mpz_mul(product, product, secret);
  }
  mp_limb_t *bit = rig_bit(r);
  for (size_t i = 0; i < r->shape->limbs; i++)
    bit[i] = mpz_getlimbn(c, (mp_size_t)i);
  mpz_clears(c, product, secret, step, inverse, NULL);
  return bit;
}

mp_limb_t *rig_apply(rig *r, he_gate gate, uint32_t argument, const mp_limb_t *in) {
  const he_gate_call call = {.gate = gate, .argument = argument, .in = {in}, .out = {rig_bit(r)}};
  require_ok(r, r->params.server->run(r->key, r->scratch, &call, 1));
  return call.out[0];
}

void rig_denoise_at_limit(rig *r, size_t count) {
  const size_t slots = r->params.slots;
  mpz_t *noise = calloc(slots, sizeof *noise);
  uint8_t plain[HE_MAX_BATCH][HE_MAX_SLOTS];
  he_gate_call calls[HE_MAX_BATCH];
  for (size_t done = 0; done < count; done += r->params.batch) {
    const size_t size = HE_MIN(r->params.batch, count - done);
    for (size_t k = 0; k < size; k++) {
      for (size_t slot = 0; slot < slots; slot++) {
        const size_t corner = done + k + slot;
        plain[k][slot] = corner & 1;
        mpz_init(noise[slot]);
        mpz_setbit(noise[slot], r->shape->eta - HE_LIMIT_MARGIN_BITS);
        mpz_sub_ui(noise[slot], noise[slot], corner & 1);
        if (corner & 2)
          mpz_neg(noise[slot], noise[slot]);
      }
      calls[k] =
          (he_gate_call){.gate = HE_GATE_DENOISE, .in = {rig_forge(r, noise)}, .out = {rig_bit(r)}};
      for (size_t slot = 0; slot < slots; slot++)
        mpz_clear(noise[slot]);
    }
    require_ok(r, r->params.server->run(r->key, r->scratch, calls, size));
    for (size_t k = 0; k < size; k++)
      rig_expect(r, calls[k].out[0], plain[k], r->shape->denoised);
  }
  free(noise);
}
