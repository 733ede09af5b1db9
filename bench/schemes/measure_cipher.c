/* A scheme that carries one message. */
#include "schemes/scheme.h"

#include <openssl/rand.h>
#include <string.h>

enum { REPEATS = 20, SLOWEST_KEYGEN_REPEATS = 2 };

typedef struct {
  const cipher *cipher;
  unsigned size;
  void *key;
  uint8_t message[MESSAGE_BYTES], decrypted[MESSAGE_BYTES];
  ciphertext sent;
} exchange;

static bool new_message(void *context) {
  return RAND_bytes(((exchange *)context)->message, MESSAGE_BYTES) == 1;
}

static bool erase_decrypted(void *context) {
  memset(((exchange *)context)->decrypted, 0, MESSAGE_BYTES);
  return true;
}

static bool make_key(void *context) {
  exchange *state = context;
  state->cipher->release(state->key);
  state->key = state->cipher->keygen(state->size);
  return state->key != NULL;
}

static bool send_message(void *context) {
  exchange *state = context;
  return state->cipher->encrypt(state->key, &state->sent, state->message);
}

static bool receive_message(void *context) {
  exchange *state = context;
  return state->cipher->decrypt(state->key, state->decrypted, &state->sent);
}

static bool check_decrypted(void *context) {
  const exchange *state = context;
  return memcmp(state->message, state->decrypted, state->cipher->carried_bytes) == 0;
}

static bool check_sent(void *context) {
  return receive_message(context) && check_decrypted(context);
}

static bool check_key(void *context) {
  return send_message(context) && check_sent(context);
}

bool measure_cipher(bench_session *bench, scheme_results *out) {
  const scheme *row = out->scheme;
  exchange state = {.cipher = row->cipher, .size = row->size};
  const bench_task keygen = {row->name, &state, new_message, make_key, check_key, 1};
  const bench_task uses[] = {
      {row->name, &state, new_message, send_message, check_sent, 1},
      {row->name, &state, erase_decrypted, receive_message, check_decrypted, 1}};
  bench_samples samples[2] = {0};
  const bool ok = bench_measure(bench, &out->message.keygen, &keygen, 1,
                                row->shown_in == FULL_ONLY ? SLOWEST_KEYGEN_REPEATS : REPEATS) &&
                  bench_measure(bench, samples, uses, 2, REPEATS);
  out->message.encrypt = samples[0];
  out->message.decrypt = samples[1];
  out->message.bytes = (double)state.sent.size;
  row->cipher->release(state.key);
  return ok;
}
