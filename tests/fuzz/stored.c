#include "stored.h"

#include <limits.h>

#include "base/endian.h"
#include "base/memory.h"
#include "support/tiny_lattice.h"

static const char GAP[] = "<gap>";
enum { GAP_MARK_BYTES = sizeof GAP - 1, MOST_FILLED_BYTES = 16 << 20 };

const family *family_at(size_t index) {
  static family made[FAMILIES];
  if (made[index].value)
    return &made[index];
  he_evaluator *ev = fuzz_evaluator();
  he_key **keys = made[index].keys;
  const he_params lattice = index == SLICES ? tiny_packed_params() : tiny_lattice_params();
  he_params *integer = NULL;
  he_evaluator_seed_insecure(ev, index);
  promise(he_params_custom(ev, &integer, 2, 512, 2048, 20, index == TWO_SLOTS ? 2 : 1) == HE_OK);
  promise(he_keygen(ev, &keys[HE_SECRET_KEY], &keys[HE_PUBLIC_KEY], &keys[HE_EVAL_KEY],
                    index >= LATTICE ? &lattice : integer) == HE_OK);
  made[index].value = he_int_new();
  promise(he_encrypt(ev, made[index].value, keys[HE_SECRET_KEY], "u1", 1) == HE_OK);
  he_params_free(integer);
  he_evaluator_free(ev);
  return &made[index];
}

const family *family_of(const uint8_t *file, size_t size) {
  if (size < HE_HEADER_BYTES)
    return NULL;
  const he_fingerprint named =
      he_fingerprint_of(file + HE_PREAMBLE_BYTES + HE_PARAMS_STORED_BYTES, true);
  for (size_t i = 0; i < FAMILIES; i++)
    if (strcmp(named.text, he_key_fingerprint(family_at(i)->keys[HE_SECRET_KEY])) == 0)
      return family_at(i);
  return NULL;
}

void attempt(const he_evaluator *ev, he_status status) {
  promise(status == HE_OK || he_message(ev)[0]);
}

void put_gap(he_buffer *out, size_t zeros) {
  he_buffer_put(out, GAP, GAP_MARK_BYTES);
  he_buffer_put_u32(out, (uint32_t)zeros);
}

he_buffer fill_gaps(const uint8_t *bytes, size_t size) {
  he_buffer out = {0};
  const uint8_t *end = bytes + size, *gap;
  while ((gap = memmem(bytes, (size_t)(end - bytes), GAP, GAP_MARK_BYTES)) &&
         end - gap >= GAP_MARK_BYTES + 4) {
    he_buffer_put(&out, bytes, (size_t)(gap - bytes));
    const size_t zeros = he_load_u32(gap + GAP_MARK_BYTES);
    if (zeros > 0 && out.size + zeros <= MOST_FILLED_BYTES)
      memset(he_buffer_grow(&out, zeros), 0, zeros);
    bytes = gap + GAP_MARK_BYTES + 4;
  }
  he_buffer_put(&out, bytes, (size_t)(end - bytes));
  return out;
}

static size_t reframe(he_output *out, const uint8_t *bytes, size_t size) {
  he_error error;
  he_digest chain;
  const he_span header = {bytes, HE_HEADER_BYTES - HE_DIGEST_BYTES};
  promise(he_digest_of(&chain, &header, 1, &error) == HE_OK);
  promise(he_output_write(out, header.bytes, header.size, &error) == HE_OK);
  promise(he_output_write(out, &chain, sizeof chain, &error) == HE_OK);
  size_t at = HE_HEADER_BYTES;
  while (size - at >= HE_SECTION_FRAME_BYTES) {
    const size_t length = HE_MIN(he_load_u64(bytes + at + 8), size - at - HE_SECTION_FRAME_BYTES);
    promise(he_section_write(out, &chain, (he_section)he_load_u32(bytes + at),
                             bytes + at + HE_SECTION_HEAD_BYTES, length, &error) == HE_OK);
    at += length + HE_SECTION_FRAME_BYTES;
  }
  return at;
}

he_buffer repair(const uint8_t *bytes, size_t size) {
  he_output out = {0};
  const size_t framed = size < HE_HEADER_BYTES ? 0 : reframe(&out, bytes, size);
  if (framed < size)
    he_buffer_put(&out.memory, bytes + framed, size - framed);
  return out.memory;
}

void write_seed(const char *folder, const char *name, size_t number, const void *bytes,
                size_t size) {
  for (int whole = 0; whole < 2; whole++) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s-%s-%zu", folder, whole ? "good" : "bad", name, number);
    fuzz_write_file(path, bytes, whole ? size : size / 2);
  }
}

he_table *encrypt_rows(he_evaluator *ev, const he_key *key, size_t rows, bool labelled) {
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t one;
  mpz_init_set_ui(one, 1);
  promise(he_encoder_new(ev, &encoder, key, NULL, labelled ? "arm" : NULL, "note") == HE_OK);
  promise(he_encoder_add_column(ev, encoder, "x", labelled ? "u1" : "{a,b}", NULL) == HE_OK);
  promise(he_encoder_add_column(ev, encoder, "y", "-1..1", "10") == HE_OK);
  promise(he_encoder_set_public_missing(ev, encoder, labelled) == HE_OK);
  for (size_t row = 0; row < rows; row++) {
    const mpz_srcptr cells[] = {one, row % 3 == 0 ? one : NULL};
    const char *label = row == 1 ? "b" : "a";
    promise(he_encoder_add_row(ev, encoder, labelled ? label : NULL, cells, 2) == HE_OK);
  }
  promise(he_encoder_finish(ev, &table, encoder) == HE_OK);
  he_encoder_free(encoder);
  mpz_clear(one);
  return table;
}
