#include "engine/packed/secret.h"

#include <math.h>
#include <string.h>

#include "base/float_state.h"
#include "base/memory.h"

/* A candidate is over the bound with a probability under (N/2) 16 e^-15 < 2^-4.6, so all of them
 * are with a probability under 2^-128. Trying all, always, takes no branch. */
enum { CANDIDATES = 28, POINTS = HE_BFV_DEGREE / 2, CHUNK = 64 };

void he_bfv_draw_ternary(uint8_t *stored, he_stream *stream) {
  uint64_t random[CHUNK];
  memset(stored, 0, HE_BFV_SECRET_KEY_BYTES);
  for (size_t j = 0; j < HE_BFV_DEGREE; j++) {
    if (j % CHUNK == 0)
      he_stream_read_u64(stream, random, CHUNK);
    const uint64_t code = (random[j % CHUNK] >> 2) * 3 >> 62;
    stored[j / 4] |= (uint8_t)(code << 2 * (j % 4));
  }
  he_wipe(random, sizeof random);
}

typedef struct {
  double angles[POINTS], cosines[POINTS], sines[POINTS]; /* of the tree of torus_transform.h */
  double re[POINTS], im[POINTS];
  uint8_t candidate[HE_BFV_SECRET_KEY_BYTES];
} search;

static void make_roots(search *s) {
  for (size_t node = 1; node < POINTS; node++) {
    s->angles[node] = node == 1 ? M_PI / 4 : (s->angles[node / 2] + (node % 2 ? M_PI : 0)) / 2;
    s->cosines[node] = cos(s->angles[node]);
    s->sines[node] = sin(s->angles[node]);
  }
}

/* The values at one of each pair of conjugate roots. */
static void evaluate(search *s) {
  for (size_t j = 0; j < POINTS; j++) {
    s->re[j] = he_bfv_secret_at(s->candidate, j);
    s->im[j] = he_bfv_secret_at(s->candidate, POINTS + j);
  }
  for (size_t nodes = 1, half = POINTS / 2; half > 0; nodes *= 2, half /= 2)
    for (size_t i = 0; i < nodes; i++) {
      const double cosine = s->cosines[nodes + i], sine = s->sines[nodes + i];
      for (size_t j = 2 * half * i; j < 2 * half * i + half; j++) {
        const double re = s->re[j + half] * cosine - s->im[j + half] * sine;
        const double im = s->re[j + half] * sine + s->im[j + half] * cosine;
        s->re[j + half] = s->re[j] - re;
        s->im[j + half] = s->im[j] - im;
        s->re[j] += re;
        s->im[j] += im;
      }
    }
}

/* All ones if the candidate is over the bound, and else 0. */
static uint8_t rejection(search *s) {
  evaluate(s);
  uint64_t signs = 0;
  for (size_t j = 0; j < POINTS; j++) {
    const double room = HE_BFV_MOST_SECRET_SQUARE - s->re[j] * s->re[j] - s->im[j] * s->im[j];
    uint64_t bits;
    memcpy(&bits, &room, sizeof bits);
    signs |= bits;
  }
  /* Volatile, so that no compiler turns the choice into a branch. */
  const volatile uint8_t mask = (uint8_t) - (signs >> 63);
  return mask;
}

he_status he_bfv_secret_draw(uint8_t *stored, const he_seed *seed, he_error *error) {
  search *s = he_alloc(1, sizeof *s);
  if (!s)
    return HE_FAIL_MEMORY(error);
  he_stream stream;
  he_stream_open(&stream, seed);
  he_stream_seek(&stream, HE_BFV_STREAM_SECRET, 0, 0);
  const fenv_t state = he_float_enter();
  make_roots(s);
  he_bfv_draw_ternary(s->candidate, &stream);
  memcpy(stored, s->candidate, sizeof s->candidate);
  for (size_t tried = 1; tried < CANDIDATES; tried++) {
    const uint8_t rejected = rejection(s);
    uint8_t next[HE_BFV_SECRET_KEY_BYTES];
    he_bfv_draw_ternary(next, &stream);
    for (size_t i = 0; i < sizeof next; i++)
      stored[i] = s->candidate[i] ^= (s->candidate[i] ^ next[i]) & rejected;
    he_wipe(next, sizeof next);
  }
  he_float_leave(&state);
  he_free_secret(s, sizeof *s);
  return he_stream_close(&stream, error);
}
