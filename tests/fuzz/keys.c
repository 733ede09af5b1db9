/* Stored keys, and the numbers of custom ones. Whatever loads is used. */
#include "base/endian.h"
#include "base/memory.h"
#include "engine/params.h"
#include "stored.h"

enum {
  MOST_BIT_BYTES = 1 << 14,
  FINGERPRINT_AT = HE_PREAMBLE_BYTES + HE_PARAMS_STORED_BYTES,
  KEY_AT = HE_HEADER_BYTES + HE_SECTION_HEAD_BYTES,
  BINDS_AT = 19
};

/* Gives a changed key the fingerprint that names it, as docs/file-format.md defines that. */
static void rename_key(uint8_t *file, size_t size) {
  static const char purpose[] = "libhe fingerprint 2";
  he_digest digests[3], digest;
  const size_t around = HE_HEADER_BYTES + 2 * HE_SECTION_FRAME_BYTES + sizeof digests;
  const uint32_t kind = size < around ? 0 : he_load_u32(file + HE_PREAMBLE_BYTES - 4);
  if (kind < HE_SECRET_KEY || kind > HE_EVAL_KEY || file[BINDS_AT] != 1)
    return;
  he_error error;
  memcpy(digests, file + size - HE_DIGEST_BYTES - sizeof digests, sizeof digests);
  promise(he_digest_of(&digests[kind - HE_SECRET_KEY], &(he_span){file + KEY_AT, size - around}, 1,
                       &error) == HE_OK);
  const he_span pieces[] = {{purpose, sizeof purpose},
                            {file + HE_PREAMBLE_BYTES, HE_PARAMS_STORED_BYTES},
                            {digests, sizeof digests}};
  file[BINDS_AT] = 0;
  promise(he_digest_of(&digest, pieces, HE_COUNT_OF(pieces), &error) == HE_OK);
  file[BINDS_AT] = 1;
  memcpy(file + FINGERPRINT_AT, &digest, HE_FINGERPRINT_BYTES);
}

/* The family's value, as if it were made under the changed key. */
static void adopt_value(he_evaluator *ev, he_int *out, const family *kin, const uint8_t *key_file) {
  void *bytes = NULL;
  size_t size = 0;
  promise(he_int_export(ev, &bytes, &size, kin->value) == HE_OK);
  memcpy((uint8_t *)bytes + HE_PREAMBLE_BYTES, key_file + HE_PREAMBLE_BYTES,
         HE_PARAMS_STORED_BYTES + HE_FINGERPRINT_BYTES);
  he_buffer file = repair(bytes, size);
  attempt(ev, he_int_import(ev, out, file.bytes, file.size));
  he_buffer_clear(&file);
  he_bytes_free(bytes, size);
}

static void use_key(he_evaluator *ev, const he_key *key, he_int *x) {
  int64_t value;
  (void)he_params_security_bits(he_key_params(key));
  if (he_key_kind(key) != HE_EVAL_KEY) {
    attempt(ev, he_decrypt(ev, &value, key, x));
    if (he_params_have_slices(he_key_params(key)))
      promise(he_evaluator_set_layout(ev, HE_LAYOUT_PACKED) == HE_OK);
    attempt(ev, he_encrypt(ev, x, key, "u1", 1));
    attempt(ev, he_decrypt(ev, &value, key, x));
  } else if (he_evaluator_set_key(ev, key) == HE_OK) {
    attempt(ev, he_denoise(ev, x, x));
  }
}

bool fuzz_key(const uint8_t *bytes, size_t size) {
  he_evaluator *ev = fuzz_evaluator();
  he_key *key = NULL;
  he_int *x = he_int_new();
  he_buffer whole = fill_gaps(bytes, size);
  rename_key(whole.bytes, whole.size);
  he_buffer file = repair(whole.bytes, whole.size);
  const he_status status = he_key_import(ev, &key, file.bytes, file.size);
  attempt(ev, status);
  if (status == HE_OK) {
    void *again = NULL;
    size_t again_size = 0;
    promise(he_key_export(ev, &again, &again_size, key) == HE_OK);
    promise(again_size == file.size && memcmp(again, file.bytes, again_size) == 0);
    he_bytes_free(again, again_size);
    const family *kin = family_of(bytes, size);
    if (kin)
      adopt_value(ev, x, kin, file.bytes);
    if (he_key_params(key)->bit_bytes <= MOST_BIT_BYTES)
      use_key(ev, key, x);
  }
  he_evaluator_free(ev);
  he_int_free(x);
  he_key_free(key);
  he_buffer_clear(&file);
  he_buffer_clear(&whole);
  return status == HE_OK;
}

/* All but the ends of a long key is a gap. */
static void write_key(he_evaluator *ev, const char *folder, size_t index, he_kind kind) {
  static const char *const names[] = {NULL, "secret", "public", "eval"};
  enum { END_BYTES = 4096 };
  void *bytes = NULL;
  size_t size = 0;
  promise(he_key_export(ev, &bytes, &size, family_at(index)->keys[kind]) == HE_OK);
  const size_t gap = index >= LATTICE && size > 2 * END_BYTES ? size - 2 * END_BYTES : 0;
  he_buffer seed = {0};
  he_buffer_put(&seed, bytes, gap ? END_BYTES : size);
  if (gap) {
    put_gap(&seed, gap);
    he_buffer_put(&seed, (uint8_t *)bytes + size - END_BYTES, END_BYTES);
  }
  write_seed(folder, names[kind], index, seed.bytes, seed.size);
  he_buffer_clear(&seed);
  he_bytes_free(bytes, size);
}

void fuzz_write_keys(const char *folder) {
  he_evaluator *ev = fuzz_evaluator();
  for (size_t i = 0; i < FAMILIES; i++)
    for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
      write_key(ev, folder, i, kind);
  he_evaluator_free(ev);
}

/* ---- Custom parameters -------------------------------------------------------------------- */

enum { RHO, ETA, GAMMA, HINTS, SLOTS, NUMBERS, MOST_GAMMA = 1 << 13, MOST_HINTS = 64 };

/* Any numbers and threshold that are accepted must compute rightly. */
static void check_product(he_evaluator *ev, const he_params *params) {
  he_key *secret = NULL, *eval = NULL;
  he_int *x = he_int_new();
  int64_t value = 0;
  promise(he_keygen(ev, &secret, NULL, &eval, params) == HE_OK);
  promise(he_evaluator_set_key(ev, eval) == HE_OK);
  promise(he_encrypt(ev, x, secret, "u2", 3) == HE_OK && he_denoise(ev, x, x) == HE_OK);
  promise(he_mul(ev, x, x, x) == HE_OK && he_decrypt(ev, &value, secret, x) == HE_OK);
  promise(value == 9);
  he_int_free(x);
  he_key_free(eval);
  he_key_free(secret);
}

/* The text is rho, eta, gamma, the hints, the slots and any threshold. */
bool fuzz_parameters(const uint8_t *bytes, size_t size) {
  char *text = he_text_copy((const char *)bytes, size), *rest = text;
  uint64_t n[NUMBERS];
  for (size_t i = 0; i < NUMBERS; i++)
    n[i] = strtoull(rest, &rest, 0);
  he_evaluator *ev = fuzz_evaluator();
  he_experiment *experiment = NULL;
  he_params *params = NULL;
  he_attack attacks[HE_MAX_ATTACKS];
  size_t count = 0;
  attempt(ev, he_integer_attacks(ev, &count, attacks, HE_MAX_ATTACKS, n[RHO], n[ETA], n[GAMMA],
                                 n[HINTS]));
  for (size_t i = 1; i < count; i++)
    promise(attacks[i - 1].bits <= attacks[i].bits);
  const bool is_small = n[GAMMA] <= MOST_GAMMA && n[HINTS] <= MOST_HINTS;
  if (is_small)
    attempt(ev, he_experiment_new(ev, &experiment, n[RHO], n[ETA], n[GAMMA]));
  he_status status =
      he_params_custom(ev, &params, n[RHO], n[ETA], n[GAMMA], n[HINTS], (unsigned)n[SLOTS]);
  if (status == HE_OK && *rest)
    status = he_evaluator_set_threshold(ev, params, strtod(rest, NULL));
  attempt(ev, status);
  if (status == HE_OK && is_small)
    check_product(ev, params);
  he_evaluator_free(ev);
  he_experiment_free(experiment);
  he_params_free(params);
  he_free(text);
  return status == HE_OK;
}
