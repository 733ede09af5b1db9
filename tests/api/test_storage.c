#include "support/party.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/container.h"
#include "base/endian.h"

typedef struct {
  void *bytes;
  size_t size;
} blob;

static void require_same_and_free(blob a, blob b) {
  ck_assert(a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0);
  he_bytes_free(a.bytes, a.size);
  he_bytes_free(b.bytes, b.size);
}

static blob export_int(party *p, const he_int *x) {
  blob b = {0};
  require_ok(p->ev, he_int_export(p->ev, &b.bytes, &b.size, x));
  return b;
}

START_TEST(keys_come_back_as_the_same_bytes) {
  party p = party_new(_i);
  const he_key *keys[] = {p.secret, p.public, p.eval};
  for (size_t i = 0; i < 3; i++) {
    he_key *loaded = NULL, *imported = NULL;
    blob file, again;
    require_ok(p.ev, he_key_save(p.ev, "key", keys[i]));
    require_ok(p.ev, he_key_load(p.ev, &loaded, "key"));
    file.bytes = read_file("key", &file.size);
    ck_assert_uint_eq(file.size, he_params_key_bytes(p.params, he_key_kind(keys[i])));
    require_ok(p.ev, he_key_import(p.ev, &imported, file.bytes, file.size));
    require_ok(p.ev, he_key_export(p.ev, &again.bytes, &again.size, imported));
    require_same_and_free(file, again);
    ck_assert_int_eq(he_key_kind(loaded), HE_SECRET_KEY + i);
    ck_assert_str_eq(he_key_fingerprint(loaded), he_key_fingerprint(p.secret));
    ck_assert_int_eq(unlink("key"), 0);
    he_key_free(loaded);
    he_key_free(imported);
  }
  party_free(&p);
}
END_TEST

START_TEST(values_come_back_as_the_same_bytes_and_no_two_are_alike) {
  party p = party_new(_i);
  party_encrypt(&p, 0, "-100..100", -77);
  require_ok(p.ev, he_encrypt(p.ev, p.ints[1], p.public, "-100..100", -77));
  require_ok(p.ev, he_min(p.ev, p.ints[2], p.ints[0], p.ints[1]));
  for (size_t i = 0; i < 3; i++) {
    require_ok(p.ev, he_int_save(p.ev, "x.he", p.ints[i]));
    require_ok(p.ev, he_int_load(p.ev, p.ints[3], "x.he"));
    ck_assert_int_eq(party_decrypt(&p, p.ints[3]), -77);
    ck_assert_str_eq(he_int_type(p.ints[3]), "-100..100");
    require_same_and_free(export_int(&p, p.ints[i]), export_int(&p, p.ints[3]));
  }
  for (size_t i = 0; i < 2; i++) {
    require_ok(p.ev, he_encrypt(p.ev, p.ints[3], i ? p.public : p.secret, "-100..100", -77));
    const blob first = export_int(&p, p.ints[i]), second = export_int(&p, p.ints[3]);
    size_t differing = 0;
    for (size_t at = 0; at < first.size; at++)
      differing += ((uint8_t *)first.bytes)[at] != ((uint8_t *)second.bytes)[at];
    ck_assert_uint_gt(differing, 2 * HE_DIGEST_BYTES + 32);
    he_bytes_free(first.bytes, first.size);
    he_bytes_free(second.bytes, second.size);
  }
  party_free(&p);
}
END_TEST

START_TEST(a_key_loaded_twice_is_one_key_for_either_kernel) {
  party p = _i == PARTY_ENGINES ? party_of_preset("toy") : party_new(_i);
  he_key *secret = NULL, *eval = NULL;
  require_ok(p.ev, he_key_save(p.ev, "secret.key", p.secret));
  require_ok(p.ev, he_key_save(p.ev, "eval.key", p.eval));
  require_ok(p.ev, he_key_load(p.ev, &secret, "secret.key"));
  require_ok(p.ev, he_key_load(p.ev, &eval, "eval.key"));
  he_int *x = party_encrypt(&p, 0, "i3", -3);
  require_ok(p.ev, he_denoise(p.ev, x, x));
  he_evaluator_set_portable(p.ev, true);
  require_ok(p.ev, he_evaluator_set_key(p.ev, eval));
  require_ok(p.ev, he_encrypt(p.ev, p.ints[1], secret, "u2", 3));
  require_ok(p.ev, he_mul(p.ev, x, x, p.ints[1]));
  he_evaluator_set_portable(p.ev, false);
  require_ok(p.ev, he_add(p.ev, x, x, p.ints[1]));
  ck_assert_int_eq(party_decrypt(&p, x), -6);
  he_key_free(eval);
  he_key_free(secret);
  party_free(&p);
}
END_TEST

START_TEST(every_flipped_byte_and_every_cut_is_refused) {
  party p = party_new(ON_INTEGERS);
  blob b = export_int(&p, party_encrypt(&p, 0, "i3", 2));
  if (_i) {
    he_bytes_free(b.bytes, b.size);
    require_ok(p.ev, he_key_export(p.ev, &b.bytes, &b.size, p.secret));
  }
  uint8_t *bytes = b.bytes;
  he_key *key = NULL;
#define IMPORT(size) \
  (_i ? he_key_import(p.ev, &key, bytes, size) : he_int_import(p.ev, p.ints[1], bytes, size))
  for (size_t at = 0; at < b.size; at++) {
    const uint8_t flip = (uint8_t)(1 + random_below(255));
    bytes[at] ^= flip;
    require_refused(p.ev, IMPORT(b.size), HE_ERR_FORMAT,
                    at < 8    ? "not a libhe file"
                    : at < 12 ? "version"
                              : "damaged");
    bytes[at] ^= flip;
    require_refused(p.ev, IMPORT(at), HE_ERR_FORMAT, at ? "truncated" : "empty");
  }
  ck_assert(!key && he_int_bits(p.ints[1]) == 0);
  he_bytes_free(b.bytes, b.size);
  party_free(&p);
}
END_TEST

/* Makes every checksum right again. */
static void reseal(uint8_t *bytes, size_t size) {
  he_error error;
  size_t at = HE_HEADER_BYTES - HE_DIGEST_BYTES;
  for (size_t from = 0; at + HE_DIGEST_BYTES <= size;) {
    ck_assert(
        !he_digest_of((he_digest *)(bytes + at), &(he_span){bytes + from, at - from}, 1, &error));
    from = at;
    at += HE_SECTION_FRAME_BYTES;
    at += at <= size ? he_load_u64(bytes + at - 8) : 0;
  }
}

START_TEST(claims_behind_good_checksums_are_checked) {
  /* Offsets for one value named "value" of type "i3", by docs/file-format.md. */
  enum { COLUMNS = 184, CHUNK = COLUMNS + 19 + 48 };
  static const struct {
    size_t at, length;
    uint8_t byte;
    const char *cause;
  } claims[] = {{12, 1, 9, "unknown kind"},
                {16, 1, 9, "engine 9"},
                {20, 4, 255, "slots"},
                {24, 16, 255, "parameters"},
                {COLUMNS, 1, 3, "shape"},
                {COLUMNS + 2, 4, 255, "length"},
                {COLUMNS + 13, 1, '0', "no bits"},
                {COLUMNS + 13, 1, '4', "length"},
                {COLUMNS + 16, 1, 8, "length"},
                {COLUMNS + 16, 1, 5, "length"},
                {COLUMNS + 18, 1, 99, "unknown kind"},
                {COLUMNS + 18, 1, HE_BOOL, "does not fit its kind"},
                {COLUMNS + 18, 1, HE_CATEGORY, "not a list"},
                {CHUNK, 4, 255, "length"},
                {CHUNK + 4, 1, 0, "length"},
                {CHUNK + 9, 1, 7, "packed"},
                {CHUNK + 10, 8, 255, "noise bound"}};
  party p = party_new(_i);
  party_encrypt(&p, 0, "i3", 2);
  for (size_t i = 0; i < sizeof claims / sizeof *claims; i++) {
    const blob b = export_int(&p, p.ints[0]);
    memset((uint8_t *)b.bytes + claims[i].at, claims[i].byte, claims[i].length);
    reseal(b.bytes, b.size);
    require_refused(p.ev, he_int_import(p.ev, p.ints[1], b.bytes, b.size), HE_ERR_FORMAT,
                    claims[i].cause);
    he_bytes_free(b.bytes, b.size);
  }
  party_free(&p);
}
END_TEST

static blob export_key(party *p, const he_key *key) {
  blob b = {0};
  require_ok(p->ev, he_key_export(p->ev, &b.bytes, &b.size, key));
  return b;
}

static he_status import_resealed(party *p, he_key **key, blob b) {
  reseal(b.bytes, b.size);
  return he_key_import(p->ev, key, b.bytes, b.size);
}

START_TEST(a_key_cannot_pass_under_the_fingerprint_of_another) {
  enum { VERSION_AT = 8, BINDS_AT = 19, FINGERPRINT_AT = 120, DIGESTS_BYTES = 48 + 96 };
  party owner = party_new(_i), other = party_new(_i);
  const he_key *keys[][2] = {
      {owner.secret, other.secret}, {owner.public, other.public}, {owner.eval, other.eval}};
  for (size_t i = 0; i < 3; i++) {
    const blob real = export_key(&owner, keys[i][0]), forged = export_key(&other, keys[i][1]);
    const uint8_t *from = real.bytes;
    uint8_t *to = forged.bytes;
    he_key *key = NULL;
    memcpy(to + FINGERPRINT_AT, from + FINGERPRINT_AT, 16);
    require_refused(owner.ev, import_resealed(&owner, &key, forged), HE_ERR_FORMAT, "fingerprint");
    memcpy(to + real.size - DIGESTS_BYTES, from + real.size - DIGESTS_BYTES, DIGESTS_BYTES);
    require_refused(owner.ev, import_resealed(&owner, &key, forged), HE_ERR_FORMAT, "fingerprint");

    /* As a key of format 1 it loads, but is then no match for the owner's. */
    const blob old = {to, forged.size - DIGESTS_BYTES};
    to[VERSION_AT] = 1;
    require_refused(owner.ev, import_resealed(&owner, &key, old), HE_ERR_FORMAT, "engine");
    to[BINDS_AT] = 0;
    require_ok(owner.ev, import_resealed(&owner, &key, old));
    ck_assert(strncmp(he_key_fingerprint(key), "v1:", 3) == 0);
    ck_assert_str_eq(he_key_fingerprint(key) + 3, he_key_fingerprint(owner.secret));
    if (he_key_kind(key) != HE_EVAL_KEY) {
      he_int *x = owner.ints[0];
      require_ok(owner.ev, he_encrypt(owner.ev, x, key, "u1", 1));
      require_refused(owner.ev, he_denoise(owner.ev, x, x), HE_ERR_KEY, "wrong key");
    }
    he_key_free(key);
    he_bytes_free(real.bytes, real.size);
    he_bytes_free(forged.bytes, forged.size);
  }
  party_free(&owner);
  party_free(&other);
}
END_TEST

START_TEST(keys_are_never_overwritten_and_never_overwrite) {
  party p = party_new(ON_INTEGERS);
  he_int *x = party_encrypt(&p, 0, "i8", 1);
  he_key *key = NULL;
  he_kind kind;
  struct stat status;
  require_ok(p.ev, he_key_save(p.ev, "secret.key", p.secret));
  ck_assert(stat("secret.key", &status) == 0 && (status.st_mode & 0777) == 0600);
  ck_assert_int_eq(symlink("secret.key", "link"), 0);
  write_text("notes", "mine");
  require_refused(p.ev, he_key_save(p.ev, "secret.key", p.eval), HE_ERR_IO, "exists");
  require_refused(p.ev, he_key_save(p.ev, "notes", p.eval), HE_ERR_IO, "exists");
  require_refused(p.ev, he_int_save(p.ev, "secret.key", x), HE_ERR_IO, "is a key");
  require_refused(p.ev, he_bytes_save(p.ev, "link", "", 0), HE_ERR_IO, "is a key");
  require_refused(p.ev, he_int_save(p.ev, ".", x), HE_ERR_IO, "folder");
  require_refused(p.ev, he_int_save(p.ev, "", x), HE_ERR_IO, "cannot write");
  require_refused(p.ev, he_int_save(p.ev, "nowhere/x.he", x), HE_ERR_IO, "nowhere/x.he");
  ck_assert_int_eq(mkfifo("pipe", 0600), 0);
  require_refused(p.ev, he_int_save(p.ev, "pipe", x), HE_ERR_IO, "regular");
  require_refused(p.ev, he_int_load(p.ev, x, "secret.key"), HE_ERR_FORMAT, "a secret key");
  require_refused(p.ev, he_file_kind(p.ev, &kind, "notes"), HE_ERR_FORMAT, "not a libhe file");
  require_ok(p.ev, he_file_kind(p.ev, &kind, "link"));
  ck_assert_int_eq(kind, HE_SECRET_KEY);

  ck_assert(truncate("notes", 0) == 0 && chmod("notes", 0640) == 0 &&
            symlink("notes", "alias") == 0);
  require_ok(p.ev, he_int_save(p.ev, "alias", x));
  require_refused(p.ev, he_key_load(p.ev, &key, "notes"), HE_ERR_KEY, "ciphertexts");
  ck_assert(stat("notes", &status) == 0 && (status.st_mode & 0777) == 0640);
  ck_assert_str_eq(shell("echo more >>notes; ls -A").out, "alias\nlink\nnotes\npipe\nsecret.key\n");
  require_refused(p.ev, he_int_load(p.ev, x, "notes"), HE_ERR_FORMAT, "5 stray bytes");
  party_free(&p);
}
END_TEST

START_TEST(an_exported_key_is_saved_as_a_key) {
  party p = party_new(ON_INTEGERS);
  blob key;
  struct stat status;
  write_text("notes", "mine");
  require_ok(p.ev, he_key_export(p.ev, &key.bytes, &key.size, p.secret));
  require_refused(p.ev, he_bytes_save(p.ev, "notes", key.bytes, key.size), HE_ERR_IO, "exists");
  require_ok(p.ev, he_bytes_save(p.ev, "copy", key.bytes, key.size));
  ck_assert(stat("copy", &status) == 0 && (status.st_mode & 0777) == 0600);
  he_bytes_free(key.bytes, key.size);
  party_free(&p);
}
END_TEST

START_TEST(a_file_that_changes_after_loading_is_refused) {
  party p = party_new(ON_INTEGERS);
  he_table *table = NULL;
  require_ok(p.ev, he_int_save(p.ev, "a.he", party_encrypt(&p, 0, "u2", 1)));
  require_ok(p.ev, he_int_save(p.ev, "b.he", party_encrypt(&p, 0, "u2", 2)));
  require_ok(p.ev, he_table_load(p.ev, &table, "a.he"));
  ck_assert_int_eq(shell("cp b.he a.he").status, 0);
  require_refused(p.ev, he_table_value(p.ev, p.ints[0], table, "value"), HE_ERR_FORMAT, "changed");
  require_refused(p.ev, he_table_save(p.ev, "c.he", table), HE_ERR_FORMAT, "changed");
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(an_output_stays_where_it_was_opened) {
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = NULL;
  ck_assert_int_eq(shell("mkdir inner && echo mine >inner/t.he").status, 0);
  require_ok(p.ev, he_encoder_new(p.ev, &encoder, p.secret, "t.he", NULL, NULL));
  require_ok(p.ev, he_encoder_add_column(p.ev, encoder, "x", "u1", NULL));
  ck_assert_int_eq(chdir("inner"), 0);
  require_ok(p.ev, he_encoder_finish(p.ev, NULL, encoder));
  ck_assert_str_eq(shell("test -s ../t.he && cat t.he").out, "mine\n");
  he_encoder_free(encoder);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, an_exported_key_is_saved_as_a_key);
  tcase_add_test(tests, a_file_that_changes_after_loading_is_refused);
  tcase_add_test(tests, an_output_stays_where_it_was_opened);
  tcase_add_loop_test(tests, keys_come_back_as_the_same_bytes, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, values_come_back_as_the_same_bytes_and_no_two_are_alike, 0,
                      PARTY_KINDS);
  tcase_add_loop_test(tests, a_key_loaded_twice_is_one_key_for_either_kernel, 0, PARTY_ENGINES + 1);
  tcase_add_loop_test(tests, every_flipped_byte_and_every_cut_is_refused, 0, 2);
  tcase_add_loop_test(tests, claims_behind_good_checksums_are_checked, 0, PARTY_ENGINES);
  tcase_add_loop_test(tests, a_key_cannot_pass_under_the_fingerprint_of_another, 0, PARTY_ENGINES);
  tcase_add_test(tests, keys_are_never_overwritten_and_never_overwrite);
}
