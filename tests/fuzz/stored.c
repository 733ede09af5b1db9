/* Keys and ciphertexts. The harness repairs their checksums, so that changes reach what lies behind
 * those, and then uses whatever loads. */
#include <limits.h>

#include "base/container.h"
#include "base/endian.h"
#include "base/memory.h"
#include "support/tiny_lattice.h"
#include "targets.h"

enum { FAMILIES = 3, KINDS = HE_EVAL_KEY + 1, MOST_BIT_BYTES = 1 << 14, MOST_CELLS = 64 };

/* Keys made together, and a value under them. */
typedef struct {
  he_key *keys[KINDS];
  he_int *value;
} family;

/* The integer engine with tiny numbers, the same with slots, and the tiny lattice. */
static const family *families(void) {
  static family made[FAMILIES];
  for (unsigned i = 0; i < FAMILIES && !made[i].value; i++) {
    he_evaluator *ev = fuzz_evaluator();
    he_key **keys = made[i].keys;
    const he_params lattice = tiny_lattice_params();
    he_params *integer = NULL;
    he_evaluator_seed_insecure(ev, i);
    promise(he_params_custom(ev, &integer, 2, 512, 2048, 20, i == 1 ? 2 : 1) == HE_OK);
    promise(he_keygen(ev, &keys[HE_SECRET_KEY], &keys[HE_PUBLIC_KEY], &keys[HE_EVAL_KEY],
                      i == 2 ? &lattice : integer) == HE_OK);
    made[i].value = he_int_new();
    promise(he_encrypt(ev, made[i].value, keys[HE_SECRET_KEY], "u1", 1) == HE_OK);
    he_params_free(integer);
    he_evaluator_free(ev);
  }
  return made;
}

static const family *family_of(const char *fingerprint) {
  for (size_t i = 0; i < FAMILIES; i++)
    if (strcmp(fingerprint, he_key_fingerprint(families()[i].keys[HE_SECRET_KEY])) == 0)
      return &families()[i];
  return NULL;
}

/* Frames the same header and sections anew. A section that runs past the end is cut to fit. */
static void repair(he_output *out, const uint8_t *bytes, size_t size) {
  he_error error;
  he_digest chain;
  promise(he_output_open(out, NULL, HE_REPLACE, &error) == HE_OK);
  if (size < HE_HEADER_BYTES) {
    promise(size == 0 || he_output_write(out, bytes, size, &error) == HE_OK);
    return;
  }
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
  promise(at == size || he_output_write(out, bytes + at, size - at, &error) == HE_OK);
}

/* Changed bytes may well fail later, but only with a message. */
static void attempt(const he_evaluator *ev, he_status status) {
  promise(status == HE_OK || he_message(ev)[0]);
}

/* ---- Keys --------------------------------------------------------------------------------- */

static void use_key(he_evaluator *ev, const he_key *key) {
  const family *kin = family_of(he_key_fingerprint(key));
  he_int *x = he_int_new();
  int64_t value;
  (void)he_params_security_bits(he_key_params(key));
  if (he_key_kind(key) != HE_EVAL_KEY) {
    attempt(ev, he_encrypt(ev, x, key, "u1", 1));
    attempt(ev, he_decrypt(ev, &value, key, kin ? kin->value : x));
  } else if (he_evaluator_set_key(ev, key) == HE_OK && kin) {
    attempt(ev, he_denoise(ev, x, kin->value));
  }
  he_int_free(x);
}

bool fuzz_key(const uint8_t *bytes, size_t size) {
  he_evaluator *ev = fuzz_evaluator();
  he_key *key = NULL;
  he_output file;
  repair(&file, bytes, size);
  const he_status status = he_key_import(ev, &key, file.memory.bytes, file.memory.size);
  attempt(ev, status);
  if (status == HE_OK) {
    void *again = NULL;
    size_t again_size = 0;
    promise(he_key_export(ev, &again, &again_size, key) == HE_OK);
    promise(again_size == file.memory.size && memcmp(again, file.memory.bytes, again_size) == 0);
    he_bytes_free(again, again_size);
    if (he_key_params(key)->bit_bytes <= MOST_BIT_BYTES)
      use_key(ev, key);
  }
  he_evaluator_free(ev);
  he_key_free(key);
  he_output_close(&file);
  return status == HE_OK;
}

/* ---- Ciphertexts -------------------------------------------------------------------------- */

static bool count_row(void *context, const char *label, const mpz_srcptr *cells, size_t count) {
  (void)label, (void)cells, (void)count;
  ++*(uint64_t *)context;
  return true;
}

/* Into memory. NULL if it fails. */
static he_table *run_job(he_evaluator *ev, const char *text, const he_table *table) {
  he_program *program = NULL;
  he_job *job = NULL;
  he_table *result = NULL;
  promise(he_program_parse(ev, &program, text, strlen(text), NULL, 0) == HE_OK);
  if (he_job_new(ev, &job, program, &table, 1, 1) == HE_OK &&
      he_job_start(ev, job, NULL, NULL) == HE_OK)
    attempt(ev, he_job_finish(ev, &result, job));
  he_job_free(job);
  he_program_free(program);
  return result;
}

static void use_table(he_evaluator *ev, const he_table *table) {
  const family *kin = family_of(he_table_fingerprint(table));
  for (size_t i = 0; i < he_table_columns(table); i++) {
    promise(he_table_column_name(table, i) && he_table_column_type(table, i));
    promise(he_table_column_missing(table, i) <= he_table_rows(table));
    (void)he_table_column_noise(table, i);
  }
  if (!kin || he_table_rows(table) * he_table_columns(table) > MOST_CELLS)
    return;
  uint64_t rows = 0;
  if (he_table_decrypt(ev, kin->keys[HE_SECRET_KEY], table, count_row, &rows) == HE_OK)
    promise(rows == he_table_rows(table));
  he_int *x = he_int_new();
  attempt(ev, he_table_value(ev, x, table, "x"));
  he_int_free(x);
  promise(he_evaluator_set_key(ev, kin->keys[HE_EVAL_KEY]) == HE_OK);
  he_table_free(run_job(ev, he_table_is_single(table) ? "x + 1" : "sum(x)", table));
}

bool fuzz_ciphertexts(const uint8_t *bytes, size_t size) {
  he_evaluator *ev = fuzz_evaluator();
  he_table *table = NULL;
  he_output file;
  repair(&file, bytes, size);
  const he_status status = he_table_import(ev, &table, file.memory.bytes, file.memory.size);
  attempt(ev, status);
  if (status == HE_OK)
    use_table(ev, table);
  he_table_free(table);
  he_evaluator_free(ev);
  he_output_close(&file);
  return status == HE_OK;
}

/* ---- Seeds -------------------------------------------------------------------------------- */

/* Writes the bytes, and their first half too, and frees them. */
static void write_seed(const char *folder, const char *name, size_t number, void *bytes,
                       size_t size) {
  for (int whole = 0; whole < 2; whole++) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s-%s-%zu", folder, whole ? "good" : "bad", name, number);
    FILE *file = fopen(path, "wb");
    promise(file && fwrite(bytes, whole ? size : size / 2, 1, file) == 1 && fclose(file) == 0);
  }
  he_bytes_free(bytes, size);
}

void fuzz_write_keys(const char *folder) {
  static const char *const names[KINDS] = {NULL, "secret", "public", "eval"};
  he_evaluator *ev = fuzz_evaluator();
  for (size_t i = 0; i < FAMILIES; i++) {
    for (int kind = HE_SECRET_KEY; kind < KINDS; kind++) {
      void *bytes = NULL;
      size_t size = 0;
      promise(he_key_export(ev, &bytes, &size, families()[i].keys[kind]) == HE_OK);
      write_seed(folder, names[kind], i, bytes, size);
    }
  }
  he_evaluator_free(ev);
}

static he_table *encrypt_rows(he_evaluator *ev, const he_key *key, bool labelled) {
  static const char *const labels[] = {"a", "b", "a"};
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t one;
  mpz_init_set_ui(one, 1);
  promise(he_encoder_new(ev, &encoder, key, NULL, labelled ? "arm" : NULL, "note") == HE_OK);
  promise(he_encoder_add_column(ev, encoder, "x", labelled ? "u1" : "{a,b}", NULL) == HE_OK);
  promise(he_encoder_add_column(ev, encoder, "y", "-1..1", "10") == HE_OK);
  promise(he_encoder_set_public_missing(ev, encoder, labelled) == HE_OK);
  for (size_t row = 0; row < HE_COUNT_OF(labels); row++) {
    const mpz_srcptr cells[] = {one, row == 0 ? one : NULL};
    promise(he_encoder_add_row(ev, encoder, labelled ? labels[row] : NULL, cells, 2) == HE_OK);
  }
  promise(he_encoder_finish(ev, &table, encoder) == HE_OK);
  he_encoder_free(encoder);
  mpz_clear(one);
  return table;
}

void fuzz_write_ciphertexts(const char *folder) {
  static const char *const names[] = {"single", "rows", "public", "result"};
  he_evaluator *ev = fuzz_evaluator();
  for (size_t i = 0; i < FAMILIES; i++) {
    const family *kin = &families()[i];
    he_table *tables[HE_COUNT_OF(names)] = {NULL, encrypt_rows(ev, kin->keys[HE_SECRET_KEY], true),
                                            encrypt_rows(ev, kin->keys[HE_PUBLIC_KEY], false)};
    promise(he_table_of_values(ev, &tables[0], &(const char *){"x"}, &(const he_int *){kin->value},
                               1) == HE_OK);
    promise(he_evaluator_set_key(ev, kin->keys[HE_EVAL_KEY]) == HE_OK);
    tables[3] = run_job(ev, "count(x), x = max(y)", tables[1]);
    for (size_t k = 0; k < HE_COUNT_OF(names); k++) {
      void *bytes = NULL;
      size_t size = 0;
      promise(he_table_export(ev, &bytes, &size, tables[k]) == HE_OK);
      write_seed(folder, names[k], i, bytes, size);
      he_table_free(tables[k]);
    }
  }
  he_evaluator_free(ev);
}
