#include "baseline/sidebar.h"

#include "harness/session.h"

#include <stdlib.h>

/* Each of the subset's 15 terms then errs by under 2^-16 before it is rounded. */
enum { GUARD_BITS = 16 };

static void draw_bits(sidebar_keys *keys, mpz_t out, size_t bits) {
  const size_t limbs = bits / GMP_NUMB_BITS + 1;
  he_stream_read(&keys->random, mpz_limbs_write(out, (mp_size_t)limbs), limbs * sizeof(mp_limb_t));
  mpz_limbs_finish(out, (mp_size_t)limbs);
  mpz_fdiv_r_2exp(out, out, bits);
}

static void draw_odd(sidebar_keys *keys, mpz_t out, size_t bits) {
  draw_bits(keys, out, bits);
  mpz_setbit(out, bits - 1);
  mpz_setbit(out, 0);
}

static uint64_t draw_below(sidebar_keys *keys, uint64_t bound) {
  uint64_t word = 0;
  he_stream_read_u64(&keys->random, &word, 1);
  return word % bound;
}

void sidebar_encrypt(sidebar_keys *keys, mpz_t out, bool bit, size_t noise_bits) {
  mpz_t multiple;
  mpz_init(multiple);
  draw_bits(keys, multiple, keys->params.gamma - keys->params.eta);
  draw_odd(keys, out, noise_bits);
  mpz_sub_ui(out, out, !bit);
  if (draw_below(keys, 2))
    mpz_neg(out, out);
  mpz_addmul(out, multiple, keys->secret);
  mpz_mod(out, out, keys->server.modulus);
  mpz_clear(multiple);
}

bool sidebar_decrypt(const sidebar_keys *keys, size_t *noise_bits, const mpz_t ciphertext) {
  mpz_t noise, other;
  mpz_inits(noise, other, NULL);
  mpz_mod(noise, ciphertext, keys->secret);
  mpz_sub(other, noise, keys->secret);
  if (mpz_cmpabs(other, noise) < 0)
    mpz_swap(noise, other);
  const bool bit = mpz_odd_p(noise);
  *noise_bits = mpz_sizeinbase(noise, 2);
  mpz_clears(noise, other, NULL);
  return bit;
}

/* Takes each hint with the chance that leaves every subset equally likely. The last one taken is
 * solved for. */
static void make_hints(sidebar_keys *keys) {
  sidebar_server *server = &keys->server;
  mpz_t missing;
  mpz_init(missing);
  mpz_setbit(missing, server->point);
  mpz_fdiv_q(missing, missing, keys->secret);
  size_t wanted = SIDEBAR_SUBSET;
  for (size_t i = 0; i < server->count; i++) {
    const bool taken = draw_below(keys, server->count - i) < wanted;
    mpz_inits(server->hints[i], server->selected[i], NULL);
    sidebar_encrypt(keys, server->selected[i], taken, keys->params.rho + 1);
    draw_bits(keys, server->hints[i], server->point + 1);
    if (taken && --wanted == 0)
      mpz_fdiv_r_2exp(server->hints[i], missing, server->point + 1);
    else if (taken)
      mpz_sub(missing, missing, server->hints[i]);
  }
  mpz_clear(missing);
}

bool sidebar_keygen(sidebar_keys *out, sidebar_params params, const he_seed *seed) {
  *out = (sidebar_keys){.params = params,
                        .server = {.count = params.hints,
                                   .point = params.gamma + GUARD_BITS,
                                   .hints = app_zeroed(params.hints, sizeof(mpz_t)),
                                   .selected = app_zeroed(params.hints, sizeof(mpz_t))}};
  he_stream_open(&out->random, seed);
  he_stream_seek(&out->random, 0, 0, 0);
  mpz_inits(out->secret, out->server.modulus, NULL);
  draw_odd(out, out->secret, params.eta);
  draw_odd(out, out->server.modulus, params.gamma - params.eta);
  mpz_mul(out->server.modulus, out->server.modulus, out->secret);
  make_hints(out);
  return !out->random.failed;
}

void sidebar_keys_clear(sidebar_keys *keys) {
  for (size_t i = 0; i < keys->server.count; i++)
    mpz_clears(keys->server.hints[i], keys->server.selected[i], NULL);
  free(keys->server.hints);
  free(keys->server.selected);
  mpz_clears(keys->secret, keys->server.modulus, NULL);
  (void)he_stream_close(&keys->random, NULL);
}
