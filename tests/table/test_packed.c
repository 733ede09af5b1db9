/* Storing packed tables and values. */
#include <stdlib.h>

#include "base/endian.h"
#include "base/memory.h"
#include "support/party.h"
#include "table/writer.h"

enum { SLOTS = 16384, COLUMNS = 3, RUN_OF_LABEL = 100 };

static party new_owner(void) {
  party p = {.ev = he_evaluator_new()};
  he_params *params = NULL;
  require_ok(p.ev, he_evaluator_set_threads(p.ev, 1));
  require_ok(p.ev, he_params_preset(p.ev, &params, "secure-128", 1));
  require_ok(p.ev, he_keygen(p.ev, &p.secret, &p.public, NULL, params));
  he_params_free(params);
  p.params = he_key_params(p.secret);
  return p;
}

/* x is -2..1, prev is its lag, and y is u1. The label changes every RUN_OF_LABEL rows. */
typedef struct {
  size_t rows;
  int64_t *x, *y;
  bool *x_missing;
  const char **labels;
} plain_table;

static plain_table draw(size_t rows) {
  static const char *const arms[] = {"drug", "placebo", "NA"};
  const plain_table t = {rows, calloc(rows, sizeof *t.x), calloc(rows, sizeof *t.y),
                         calloc(rows, sizeof(bool)), (const char **)calloc(rows, sizeof(char *))};
  for (size_t row = 0; row < rows; row++) {
    t.x[row] = (int64_t)random_below(4) - 2;
    t.y[row] = (int64_t)random_below(2);
    t.x_missing[row] = random_below(7) == 0;
    t.labels[row] = arms[row / RUN_OF_LABEL % 3];
  }
  return t;
}

static void free_plain(plain_table t) {
  free(t.x);
  free(t.y);
  free(t.x_missing);
  free((void *)t.labels);
}

static he_table *encrypt(party *p, const he_key *key, const char *path, plain_table t,
                         bool public_missing) {
  const he_array x = {HE_INT64S, t.x, t.x_missing}, arrays[] = {x, x, {HE_INT64S, t.y, NULL}};
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, key, path, "arm", NULL));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "x", "-2..1", NULL));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "prev", "-2..1", NULL));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "y", "u1", NULL));
  require_ok(p->ev, he_encoder_set_lag(p->ev, encoder, 1));
  require_ok(p->ev, he_encoder_set_public_missing(p->ev, encoder, public_missing));
  require_ok(p->ev, he_encoder_add_arrays(p->ev, encoder, (const char *const *[]){t.labels}, 1,
                                          arrays, COLUMNS, t.rows, NULL));
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  return table;
}

static bool cell_is(mpz_srcptr cell, bool missing, int64_t value) {
  return missing ? !cell : cell && mpz_cmp_si(cell, value) == 0;
}

typedef struct {
  plain_table t;
  size_t row;
} checker;

static bool check_row(void *context, const char *label, const mpz_srcptr *cells, size_t count) {
  checker *c = context;
  const size_t row = c->row++;
  const bool is_first = row % RUN_OF_LABEL == 0;
  require(
      row < c->t.rows && count == COLUMNS && strcmp(label, c->t.labels[row]) == 0 &&
          cell_is(cells[0], c->t.x_missing[row], c->t.x[row]) &&
          cell_is(cells[1], is_first || c->t.x_missing[row - 1], is_first ? 0 : c->t.x[row - 1]) &&
          cell_is(cells[2], false, c->t.y[row]),
      "row %zu of %zu is wrong", row, c->t.rows);
  return true;
}

static void check_rows(party *p, const he_table *table, plain_table t) {
  checker c = {t, 0};
  require_ok(p->ev, he_table_decrypt(p->ev, p->secret, table, check_row, &c));
  ck_assert_uint_eq(c.row, t.rows);
}

static void check_last_column_and_labels(party *p, const he_table *table, plain_table t) {
  int64_t *y = calloc(t.rows, sizeof *y);
  const he_array arrays[COLUMNS] = {[2] = {HE_INT64S, y, NULL}};
  require_ok(p->ev, he_table_decrypt_arrays(p->ev, arrays, COLUMNS, t.rows, p->secret, table));
  ck_assert(memcmp(y, t.y, t.rows * sizeof *y) == 0);
  free(y);
  void *bytes = NULL;
  size_t size = 0, at = 0;
  require_ok(p->ev, he_table_export_labels(p->ev, &bytes, &size, table));
  for (size_t row = 0; row < t.rows; at += strlen(t.labels[row++]) + 1)
    require(at < size && strcmp((char *)bytes + at, t.labels[row]) == 0, "label %zu", row);
  ck_assert_uint_eq(at, size);
  he_bytes_free(bytes, size);
}

static const struct {
  size_t rows;
  he_layout wanted, made;
} SHAPES[] = {{1, HE_LAYOUT_AUTOMATIC, HE_LAYOUT_COMPACT},
              {1, HE_LAYOUT_PACKED, HE_LAYOUT_PACKED},
              {256, HE_LAYOUT_AUTOMATIC, HE_LAYOUT_COMPACT},
              {256, HE_LAYOUT_PACKED, HE_LAYOUT_PACKED},
              {257, HE_LAYOUT_AUTOMATIC, HE_LAYOUT_PACKED},
              {257, HE_LAYOUT_COMPACT, HE_LAYOUT_COMPACT},
              {SLOTS - 1, HE_LAYOUT_AUTOMATIC, HE_LAYOUT_PACKED},
              {SLOTS, HE_LAYOUT_AUTOMATIC, HE_LAYOUT_PACKED},
              {SLOTS + 1, HE_LAYOUT_AUTOMATIC, HE_LAYOUT_PACKED},
              {2 * SLOTS + 300, HE_LAYOUT_AUTOMATIC, HE_LAYOUT_PACKED}};

START_TEST(rows_come_back_and_a_sketch_knows_their_size) {
  party p = new_owner();
  const bool by_public_key = _i;
  for (size_t i = 0; i < HE_COUNT_OF(SHAPES); i++) {
    const plain_table t = draw(SHAPES[i].rows);
    require_ok(p.ev, he_evaluator_set_layout(p.ev, SHAPES[i].wanted));
    he_table *sketch = NULL, *table = encrypt(&p, by_public_key ? p.public : p.secret,
                                              i % 2 ? "t.he" : NULL, t, (i + _i) % 2);
    ck_assert_int_eq(he_table_layout(table), SHAPES[i].made);
    check_rows(&p, table, t);
    check_last_column_and_labels(&p, table, t);
    require_ok(p.ev, he_table_sketch_like(p.ev, &sketch, p.params, table));
    ck_assert_int_eq(he_table_layout(sketch), SHAPES[i].made);
    ck_assert_uint_eq(he_table_rows(sketch), t.rows);
    ck_assert_uint_eq(he_table_column_missing(sketch, 1), he_table_column_missing(table, 1));
    ck_assert(by_public_key || he_table_bytes(sketch) == he_table_bytes(table));
    require_refused(p.ev, he_table_save(p.ev, "s.he", sketch), HE_ERR_ARGUMENT, "a sketch");
    he_table_free(sketch);
    he_table_free(table);
    free_plain(t);
  }
  party_free(&p);
}
END_TEST

static he_buffer outline_of(const he_table *table) {
  he_chunk chunk = {0};
  he_error error;
  require(he_table_read_outline(&chunk, table, 0, &error) == HE_OK, "%s", error.message);
  ck_assert_ptr_null(chunk.columns[0].bits.packed.bytes);
  const he_buffer outline = chunk.payload;
  chunk.payload = (he_buffer){0};
  he_chunk_clear(&chunk);
  return outline;
}

START_TEST(only_ciphertexts_depend_on_the_values) {
  party p = new_owner();
  const plain_table t = draw(300);
  he_table *drawn = encrypt(&p, p.secret, NULL, t, false);
  memset(t.x_missing, true, t.rows);
  memset(t.y, 0, t.rows * sizeof *t.y);
  he_table *blank = encrypt(&p, p.secret, NULL, t, false);
  ck_assert_uint_eq(he_table_bytes(drawn), he_table_bytes(blank));
  he_buffer a = outline_of(drawn), b = outline_of(blank);
  ck_assert(a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0);
  he_buffer_clear(&a);
  he_buffer_clear(&b);
  he_table_free(drawn);
  he_table_free(blank);
  free_plain(t);
  party_free(&p);
}
END_TEST

static he_chunk chunk_of(const he_table *table, size_t index) {
  he_chunk chunk = {0};
  he_error error;
  require(he_table_read_chunk(&chunk, table, index, &error) == HE_OK, "%s", error.message);
  return chunk;
}

/* A table with good checksums around any payloads. */
static he_status assemble(he_table **out, const he_schema *schema, const he_chunk *chunks,
                          size_t count) {
  he_writer writer;
  he_error error;
  ck_assert(he_writer_open(&writer, NULL, &error) == HE_OK &&
            he_writer_begin(&writer, schema, &error) == HE_OK);
  for (size_t i = 0; i < count; i++)
    ck_assert(he_writer_add_chunk(&writer, &chunks[i].payload, &error) == HE_OK);
  const he_status status = he_writer_finish(&writer, out, &error);
  he_writer_close(&writer);
  return status;
}

/* Of one column of one stored bit, which is 1 in every row. */
static he_table *encrypt_ones(party *p, const char *path, he_layout layout, size_t rows) {
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t one;
  const mpz_srcptr cell = mpz_roinit_n(one, &(const mp_limb_t){1}, 1);
  require_ok(p->ev, he_evaluator_set_layout(p->ev, layout));
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, p->secret, path, NULL, NULL));
  require_ok(p->ev, he_encoder_set_public_missing(p->ev, encoder, true));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "x", "u1", NULL));
  while (rows--)
    require_ok(p->ev, he_encoder_add_row(p->ev, encoder, NULL, &cell, 1));
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  return table;
}

START_TEST(spare_slots_hold_zeros) {
  party p = new_owner();
  he_table *table = encrypt_ones(&p, NULL, HE_LAYOUT_AUTOMATIC, 2 * SLOTS + 1), *longer = NULL;
  he_chunk last = chunk_of(table, 1);
  ck_assert(last.is_packed && last.rows == 1);
  /* The same ciphertext, passed off as a full block. */
  he_chunk full = {0};
  he_chunk_begin(&full.payload, SLOTS, SLOTS);
  he_chunk_put_missing(&full.payload, NULL, SLOTS);
  he_bits_write(&full.payload, &last.columns[0].bits, p.params);
  ck_assert_int_eq(assemble(&longer, &table->schema, &full, 1), HE_OK);
  const char *rows = party_print(&p, longer);
  ck_assert(strlen(rows) == 2 * (size_t)SLOTS && strrchr(rows, '1') == rows);
  he_chunk_clear(&full);
  he_chunk_clear(&last);
  he_table_free(longer);
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(a_table_may_mix_chunks_but_a_chunk_must_match_its_runs) {
  party p = new_owner();
  he_table *packed = encrypt_ones(&p, NULL, HE_LAYOUT_PACKED, 1), *made = NULL;
  he_table *compact = encrypt_ones(&p, NULL, HE_LAYOUT_COMPACT, 1);
  he_chunk chunks[] = {chunk_of(packed, 0), chunk_of(compact, 0), {.rows = 0}};
  ck_assert_int_eq(assemble(&made, &packed->schema, chunks, 2), HE_OK);
  ck_assert_int_eq(he_table_layout(made), HE_LAYOUT_MIXED);
  ck_assert_str_eq(party_print(&p, made), "1\n1\n");
  he_table_free(made);

  static const uint32_t wrong[][2] = {{0, 1}, {1, SLOTS}, {0, SLOTS - 1}, {0, 0}, {0, 2 * SLOTS}};
  for (size_t i = 0; i < HE_COUNT_OF(wrong); i++) {
    he_chunk *chunk = &chunks[wrong[i][0]];
    he_store_u32(chunk->payload.bytes + 4, wrong[i][1]);
    ck_assert_int_eq(assemble(&made, &packed->schema, chunk, 1), HE_ERR_FORMAT);
  }
  for (uint32_t blocks = 2; blocks <= 3; blocks++) {
    he_buffer *payload = &chunks[2].payload;
    he_buffer_reset(payload);
    he_chunk_begin(payload, blocks * SLOTS, SLOTS);
    he_chunk_put_missing(payload, NULL, blocks * SLOTS);
    uint8_t *room = he_bits_begin(payload, p.params, HE_PACKED_SLICES_SECRET, blocks, false);
    memset(room, 0, (size_t)(payload->bytes + payload->size - room));
    made = NULL;
    ck_assert_int_eq(assemble(&made, &packed->schema, &chunks[2], 1),
                     blocks == 2 ? HE_OK : HE_ERR_FORMAT);
    he_table_free(made);
  }
  for (size_t i = 0; i < HE_COUNT_OF(chunks); i++)
    he_chunk_clear(&chunks[i]);
  he_table_free(packed);
  he_table_free(compact);
  party_free(&p);
}
END_TEST

static bool ignore_row(void *context, const char *label, const mpz_srcptr *cells, size_t count) {
  (void)context, (void)label, (void)cells, (void)count;
  return true;
}

START_TEST(damage_is_found_before_and_after_loading) {
  party p = new_owner();
  he_table *table = encrypt_ones(&p, "t.he", HE_LAYOUT_PACKED, 9), *other = NULL;
  size_t size = 0, labels_size = 0;
  void *labels = NULL;
  char *bytes = read_file("t.he", &size);
  const size_t missing_at = table->chunks[0].cursor.offset + HE_SECTION_HEAD_BYTES + 8;
  const size_t places[] = {missing_at, missing_at + 2, missing_at + 3, size / 2, size - 60};
  for (size_t i = 0; i < HE_COUNT_OF(places); i++) {
    require_refused(p.ev, he_table_import(p.ev, &other, bytes, places[i]), HE_ERR_FORMAT,
                    "truncated");
    bytes[places[i]] ^= 1;
    write_file("t.he", bytes, size);
    bytes[places[i]] ^= 1;
    require_refused(p.ev, he_table_load(p.ev, &other, "t.he"), HE_ERR_FORMAT, "damaged");
    require_refused(p.ev, he_table_decrypt(p.ev, p.secret, table, ignore_row, NULL), HE_ERR_FORMAT,
                    "damaged");
    if (places[i] < size / 2)
      require_refused(p.ev, he_table_export_labels(p.ev, &labels, &labels_size, table),
                      HE_ERR_FORMAT, "has changed");
  }
  free(bytes);
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(noise_in_place_of_a_slice_is_no_table_of_values) {
  party p = new_owner();
  const plain_table t = draw(300);
  he_table *table = encrypt(&p, p.secret, NULL, t, false), *forged = NULL;
  he_chunk chunk = chunk_of(table, 0);
  /* The last column has two slices, and some row's will say both 1 and NA. */
  const size_t bytes = p.params->engine->packed_bytes(p.params, HE_PACKED_SLICES_SECRET, 2);
  for (size_t i = 1; i <= bytes; i++)
    chunk.payload.bytes[chunk.payload.size - i] = (uint8_t)random_word();
  ck_assert_int_eq(assemble(&forged, &table->schema, &chunk, 1), HE_OK);
  ck_assert_int_eq(he_table_decrypt(p.ev, p.secret, forged, ignore_row, NULL), HE_ERR_FORMAT);
  he_chunk_clear(&chunk);
  he_table_free(forged);
  free_plain(t);
  he_table_free(table);
  party_free(&p);
}
END_TEST

static he_status sketch(party *p, he_table **out, he_layout layout, uint64_t rows, int bits) {
  char type[16];
  (void)snprintf(type, sizeof type, "u%d", bits);
  require_ok(p->ev, he_evaluator_set_layout(p->ev, layout));
  return he_table_sketch_public_missing(p->ev, out, p->params, rows, (const char *[]){"x"},
                                        (const char *[]){type}, 1);
}

START_TEST(a_row_too_wide_to_pack_stays_compact_or_is_refused) {
  enum { MOST_BITS = 452, MOST_PUBLIC_BITS = 226 };
  party p = new_owner();
  he_table *table = NULL;
  he_encoder *encoder = NULL;
  he_int *x = he_int_new();
  for (int bits = MOST_BITS; bits <= MOST_BITS + 1; bits++) {
    require_ok(p.ev, sketch(&p, &table, HE_LAYOUT_AUTOMATIC, 257, bits));
    ck_assert_int_eq(he_table_layout(table),
                     bits > MOST_BITS ? HE_LAYOUT_COMPACT : HE_LAYOUT_PACKED);
    ck_assert(he_table_bytes(table) <= 400e6);
    he_table_free(table);
  }
  char limit[32];
  (void)snprintf(limit, sizeof limit, "is %d bits", MOST_BITS);
  require_refused(p.ev, sketch(&p, &table, HE_LAYOUT_PACKED, 1, MOST_BITS + 1), HE_ERR_LIMIT,
                  limit);
  require_refused(p.ev, he_encrypt(p.ev, x, p.secret, "u500", 1), HE_ERR_LIMIT, limit);

  (void)snprintf(limit, sizeof limit, "is %d bits", MOST_PUBLIC_BITS);
  require_ok(p.ev, he_encoder_new(p.ev, &encoder, p.public, NULL, NULL, NULL));
  require_ok(p.ev, he_encoder_add_column(p.ev, encoder, "x", "u300", NULL));
  require_refused(p.ev, he_encoder_add_row(p.ev, encoder, NULL, &(mpz_srcptr){NULL}, 1),
                  HE_ERR_LIMIT, limit);
  require_refused(p.ev, he_evaluator_set_layout(p.ev, HE_LAYOUT_MIXED), HE_ERR_ARGUMENT, "layout");
  he_encoder_free(encoder);
  he_int_free(x);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, rows_come_back_and_a_sketch_knows_their_size, 0, 2);
  tcase_add_test(tests, only_ciphertexts_depend_on_the_values);
  tcase_add_test(tests, spare_slots_hold_zeros);
  tcase_add_test(tests, a_table_may_mix_chunks_but_a_chunk_must_match_its_runs);
  tcase_add_test(tests, damage_is_found_before_and_after_loading);
  tcase_add_test(tests, noise_in_place_of_a_slice_is_no_table_of_values);
  tcase_add_test(tests, a_row_too_wide_to_pack_stays_compact_or_is_refused);
}
