#include "engine/laboratory.h"

#include <inttypes.h>

#include "base/memory.h"
#include "engine/integer/integer.h"
#include "engine/integer/seeded.h"

static he_status check_engine(const he_params *params, he_error *error) {
  if (params->engine != &he_integer_engine)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "%s is on the %s engine, whose keys and ciphertexts are not single integers",
                   params->name, params->engine->name);
  return HE_OK;
}

static he_status hand_over(mpz_t out, mpz_t made, size_t limbs, he_status status) {
  mpz_limbs_finish(made, status == HE_OK ? (mp_size_t)limbs : 0);
  if (status == HE_OK)
    mpz_swap(out, made);
  he_mpz_clear_secret(made);
  return status;
}

he_status he_integer_of_key(mpz_t out, const he_params *params, he_kind kind, const uint8_t *stored,
                            he_error *error) {
  HE_TRY(check_engine(params, error));
  const he_shape *shape = he_shape_of(params);
  const size_t count = kind == HE_SECRET_KEY ? shape->secret_limbs : shape->limbs;
  mpz_t made;
  mpz_init(made);
  mp_limb_t *limbs = mpz_limbs_write(made, (mp_size_t)count);
  if (kind != HE_SECRET_KEY)
    return hand_over(out, made, count, he_seeded_read_modulus(limbs, shape, stored, error));
  he_limbs_load(limbs, stored, count);
  return hand_over(out, made, count, HE_OK);
}

he_status he_integer_of_bit(mpz_t out, const he_params *params, const he_packed *run, size_t index,
                            he_error *error) {
  HE_TRY(check_engine(params, error));
  const he_shape *shape = he_shape_of(params);
  mpz_t made;
  mpz_init(made);
  mp_limb_t *limbs = mpz_limbs_write(made, (mp_size_t)shape->limbs);
  return hand_over(out, made, shape->limbs, he_seeded_read_bit(limbs, shape, run, index, error));
}

static he_status check_range(const char *name, uint64_t value, uint64_t least, uint64_t most,
                             he_error *error) {
  if (value < least || value > most)
    return HE_FAIL(error, HE_ERR_PARAMS, "%s must be from %" PRIu64 " to %" PRIu64 ", not %" PRIu64,
                   name, least, most, value);
  return HE_OK;
}

he_status he_somewhat_check(uint64_t rho, uint64_t eta, uint64_t gamma, he_error *error) {
  HE_TRY(check_range("eta", eta, 2, HE_MAX_ETA, error));
  HE_TRY(check_range("rho", rho, 1, eta - 1, error));
  return check_range("gamma", gamma, eta + 1, HE_MAX_GAMMA, error);
}

/* The spare bits make the remainder as good as uniform. */
static void draw_below(mpz_t out, const mpz_t bound, he_stream *stream) {
  he_mpz_draw(out, stream, mpz_sizeinbase(bound, 2) + 128);
  mpz_mod(out, out, bound);
}

void he_somewhat_keygen(he_somewhat_key *out, uint64_t rho, uint64_t eta, uint64_t gamma,
                        he_stream *stream) {
  *out = (he_somewhat_key){.rho = rho, .eta = eta, .gamma = gamma};
  mpz_inits(out->secret, out->modulus, NULL);
  he_mpz_draw(out->secret, stream, eta);
  mpz_setbit(out->secret, eta - 1);
  mpz_setbit(out->secret, 0);

  /* Rounding down to a multiple of p loses less than p, and p is added back if that cost a bit. */
  he_mpz_draw(out->modulus, stream, gamma);
  mpz_setbit(out->modulus, gamma - 1);
  mpz_fdiv_q(out->modulus, out->modulus, out->secret);
  mpz_mul(out->modulus, out->modulus, out->secret);
  if (!mpz_tstbit(out->modulus, gamma - 1))
    mpz_add(out->modulus, out->modulus, out->secret);
}

void he_somewhat_key_clear(he_somewhat_key *key) {
  he_mpz_clear_secret(key->secret);
  mpz_clear(key->modulus);
}

void he_somewhat_encrypt(mpz_t out, mpz_t noise, const he_somewhat_key *key, bool bit,
                         he_stream *stream) {
  he_mpz_draw_noise(noise, stream, key->rho);
  mpz_mul_2exp(noise, noise, 1);
  mpz_add_ui(noise, noise, bit);
  draw_below(out, key->modulus, stream);
  mpz_fdiv_q(out, out, key->secret);
  mpz_mul(out, out, key->secret);
  mpz_add(out, out, noise);
  mpz_mod(out, out, key->modulus);
}

void he_somewhat_noise(mpz_t out, const he_somewhat_key *key, const mpz_t c) {
  mpz_t half;
  mpz_init(half);
  mpz_fdiv_q_2exp(half, key->secret, 1);
  mpz_mod(out, c, key->secret);
  if (mpz_cmp(out, half) > 0)
    mpz_sub(out, out, key->secret);
  he_mpz_clear_secret(half);
}

void he_somewhat_gate(mpz_ptr const out[2], he_gate gate, mpz_srcptr const in[3]) {
  if (gate == HE_GATE_NOT)
    mpz_add_ui(out[0], in[0], 1);
  else if (gate == HE_GATE_AND)
    mpz_mul(out[0], in[0], in[1]);
  else
    mpz_add(out[0], in[0], in[1]);
  if (he_gate_outputs(gate) == 2)
    mpz_mul(out[1], in[0], in[1]);
  if (gate == HE_GATE_FULL_ADDER) {
    mpz_addmul(out[1], in[2], out[0]);
    mpz_add(out[0], out[0], in[2]);
  }
}
