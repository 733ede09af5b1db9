/* Writes what write.sh cannot get from the commands: secure-128 keys from a known seed, and a run
 * in the short packing, which only a row of a million bits would otherwise get. */
#include <he/he.h>
#include <stdio.h>

#include "api/plain.h"
#include "eval/bits.h"

/* The linker's --wrap option dictates these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(he_plain_encrypt) __real_he_plain_encrypt, __wrap_he_plain_encrypt;

he_status __wrap_he_plain_encrypt(he_evaluator *ev, he_buffer *out, const he_key *key,
                                  he_packing packing, const uint8_t *plain, size_t count) {
  const size_t start = out->size;
  const he_status status = __real_he_plain_encrypt(ev, out, key, packing, plain, count);
  if (status == HE_OK)
    he_bits_shorten(out, start, count, he_key_params(key));
  return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */

enum { ROWS = 300 };

int main(void) {
  int64_t flags[ROWS];
  bool missing[ROWS];
  for (int i = 0; i < ROWS; i++) {
    flags[i] = i % 3 == 0;
    missing[i] = i % 7 == 0;
  }
  he_evaluator *ev = he_evaluator_new();
  he_params *params = NULL;
  he_key *secret = NULL, *public = NULL, *eval = NULL;
  he_encoder *encoder = NULL;
  he_evaluator_seed_insecure(ev, 2);
  const bool failed =
      he_params_preset(ev, &params, "secure-128", 1) ||
      he_keygen(ev, &secret, &public, &eval, params) || he_key_save(ev, "secret.key", secret) ||
      he_key_save(ev, "public.key", public) || he_key_save(ev, "eval.key", eval) ||
      he_evaluator_set_layout(ev, HE_LAYOUT_COMPACT) ||
      he_encoder_new(ev, &encoder, secret, "short-flags.he", NULL, "made up") ||
      he_encoder_add_column(ev, encoder, "f", "u2", NULL) ||
      he_encoder_add_arrays(ev, encoder, NULL, 0, &(he_array){HE_INT64S, flags, missing}, 1, ROWS,
                            NULL) ||
      he_encoder_finish(ev, NULL, encoder);
  if (failed)
    (void)fprintf(stderr, "%s\n", he_message(ev));
  he_encoder_free(encoder);
  he_key_free(secret);
  he_key_free(public);
  he_key_free(eval);
  he_params_free(params);
  he_evaluator_free(ev);
  return failed;
}
