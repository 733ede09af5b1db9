/* Typed values, secret NA, labels, lags and whole columns, on the owner's side. */
#include <math.h>
#include <stdlib.h>

#include "api/int.h"
#include "base/memory.h"
#include "support/party.h"
#include "table/table.h"

static const struct {
  const char *type, *text, *scale, *format;
  const char *printed; /* or the cause of a refusal, after a ! */
  bool rounded;
} readings[] = {
    {"0.0..200.0", "68.3", .printed = "68.3"},
    {"0.0..200.0", "68.300", .printed = "68.3"},
    {"0.0..200.0", "7e1", .printed = "70.0"},
    {"0.0..200.0", "68.25", .printed = "68.3", .rounded = true},
    {"0.0..200.0", "68.24999999999999999999", .printed = "68.2", .rounded = true},
    {"0.0..200.0", "200.04", .printed = "200.0", .rounded = true},
    {"0.0..200.0", "200.05", .printed = "!200.1 is outside the range 0.0..200.0"},
    {"-1.50..1.50", "-.005", .printed = "-0.01", .rounded = true},
    {"-1.50..1.50", "-0.004", .printed = "0.00", .rounded = true},
    {"-1.50..1.50", "1e-10001", .printed = "!not a number within the limit of 10,000"},
    {"-1.50..1.50", "1 2", .printed = "!not a number"},
    {"u8", "7.0", .printed = "7"},
    {"u8", "7.5", .printed = "!not a whole number"},
    {"u11", "0.8005", "1000", .printed = "801", .rounded = true},
    {"0.0..200.0", "150", "0.4536", .printed = "68.0", .rounded = true},
    {"bool", "TRUE", .printed = "1"},
    {"bool", "nO", .printed = "0"},
    {"bool", "1.0", .printed = "1"},
    {"bool", "2", .printed = "!not a bool"},
    {"{M,F}", "F", .printed = "F"},
    {"{M,F}", "U", .printed = "!'U' is not one of {M,F}"},
    {"{Aa,AA}", "aa", .printed = "!letter case"},
    {"date", "2020-02-29", .printed = "2020-02-29"},
    {"date", "1969-12-31", .printed = "1969-12-31"},
    {"date", "2021-02-29", .printed = "!not a date"},
    {"date", "43861", .printed = "!spreadsheet's number"},
    {"date", "1799-12-31", .printed = "!outside the range 1800-01-01..2099-12-31"},
    {"date", "01/02/2020", .printed = "!two ways: its format is '%d/%m/%Y' or '%m/%d/%Y'"},
    {"date", "31.01.2020", .printed = "!has the format '%d.%m.%Y'"},
    {"date", "01/02/2020", .format = "%d/%m/%Y", .printed = "2020-02-01"},
    {"date", "01/02/20", .format = "%d/%m/%Y", .printed = "!two ways"},
    {"date", "2020-01", .format = "%Y-%m", .printed = "!not a date"},
    {"date", "1969-12-31 23:59:59", .format = "%F %T", .printed = "1969-12-31"},
    {"duration", "7:15:00", .printed = "26100"},
    {"duration", "26100", .printed = "26100"},
    {"duration", "1 day, 0:00:01.5", .printed = "86402", .rounded = true},
    {"duration", "0 days 00:00:01.000", .printed = "1"},
    {"duration", "7:15", .printed = "!ambiguous"},
    {"duration", "7:15:00 PM", .printed = "!not a duration"},
    {"duration", "0.302", .printed = "!not a duration"},
    {"duration", "1000:00:00", .printed = "!outside"},
};

START_TEST(texts_are_read_by_their_type) {
  he_evaluator *ev = he_evaluator_new();
  mpz_t value;
  mpz_init(value);
  for (size_t i = 0; i < HE_COUNT_OF(readings); i++) {
    he_type *type = NULL;
    bool rounded = false;
    char text[512] = "";
    const char *expected = readings[i].printed;
    require_ok(ev, he_type_new(ev, &type, readings[i].type));
    const he_status status = he_value_parse(ev, value, &rounded, type, readings[i].text,
                                            readings[i].scale, readings[i].format);
    (void)he_value_print(text, sizeof text, type, value);
    require(*expected == '!' ? status == HE_ERR_RANGE && strstr(he_message(ev), expected + 1)
                             : status == HE_OK && strcmp(text, expected) == 0,
            "%s gave %s: %s", readings[i].text, text, he_message(ev));
    require(rounded == readings[i].rounded, "%s is miscounted", readings[i].text);
    he_type_free(type);
  }
  mpz_clear(value);
  he_evaluator_free(ev);
}
END_TEST

static const struct {
  const char *base, *texts[3], *fit;
} fits[] = {
    {"u8", {"300", "7"}, "u9"},
    {"u8", {"-1", "7"}, "i9"},
    {"u8", {"68.3", "1.25"}, "0.00..255.00"},
    {"100.0..220.0", {"95.5", "231.25"}, "90.0..300.0"},
    {"0..100", {"999", "-12"}, "-20..1000"},
    {"{M,F}", {"F", "not known", "not known"}, "{M,F,\"not known\"}"},
    {"2000-01-01..2030-12-31", {"1987-06-05"}, "1987-01-01..2030-12-31"},
    {"0:00:00..1:00:00", {"2:10:00"}, "0:00:00..3:00:00"},
    {NULL, {"68.3", "112"}, "0.0..200.0"},
    {NULL, {"TRUE", "no"}, "bool"},
    {NULL, {"yes", "maybe"}, "{yes,maybe}"},
    {NULL, {"2020-01-31"}, "date"},
    {NULL, {"7:15:00"}, "duration"},
    {NULL, {"lost", "800"}, NULL},
    {"u8", {"TRUE"}, NULL},
};

START_TEST(a_type_is_suggested_that_fits) {
  he_evaluator *ev = he_evaluator_new();
  for (size_t i = 0; i < HE_COUNT_OF(fits); i++) {
    char fit[64] = "none";
    const size_t count = 1U + (fits[i].texts[1] != NULL) + (fits[i].texts[2] != NULL);
    const he_status status =
        he_type_fit(ev, fit, sizeof fit, fits[i].base, fits[i].texts, count, NULL, NULL);
    ck_assert_str_eq(fit, fits[i].fit ? fits[i].fit : "none");
    ck_assert_int_eq(status, fits[i].fit ? HE_OK : HE_ERR_RANGE);
  }
  he_evaluator_free(ev);
}
END_TEST

START_TEST(single_values_keep_their_type_when_stored) {
  static const char *const values[][2] = {
      {"-1.50..1.50", "-0.25"}, {"bool", "1"},         {"{b,\"a c\"}", "a c"},
      {"date", "1950-06-30"},   {"duration", "26100"}, {"2000-01-01..2030-12-31", "2020-01-31"}};
  party p = party_new(_i);
  for (size_t i = 0; i < HE_COUNT_OF(values); i++) {
    char text[16];
    require_ok(p.ev, he_encrypt_text(p.ev, p.ints[0], p.public, values[i][0], values[i][1]));
    require_ok(p.ev, he_int_save(p.ev, "x.he", p.ints[0]));
    require_ok(p.ev, he_int_load(p.ev, p.ints[1], "x.he"));
    require_ok(p.ev, he_decrypt_text(p.ev, text, sizeof text, p.secret, p.ints[1]));
    ck_assert_str_eq(text, values[i][1]);
    ck_assert_str_eq(he_int_type(p.ints[1]), values[i][0]);
    const he_type *type = he_type_of_int(p.ints[1]);
    ck_assert_int_eq(he_type_kind(type), i < 5 ? i : HE_DATE);
    ck_assert(he_type_is_real(type) == (i == 0) && he_type_places(type) == (i ? 0 : 2));
    ck_assert(!he_type_is_nullable(type) && !he_type_category(type, 2));
    ck_assert_pstr_eq(he_type_category(type, 1), i == 2 ? "b" : NULL);
  }
  require_refused(p.ev, he_decrypt_text(p.ev, (char[10]){0}, 10, p.secret, p.ints[1]), HE_ERR_LIMIT,
                  "buffer");
  require_refused(p.ev, he_encrypt_text(p.ev, p.ints[0], p.secret, "0.0..9.9", "12"), HE_ERR_RANGE,
                  "the type 0.0..20.0 would fit");
  party_free(&p);
}
END_TEST

enum { ROWS = 7, COLUMNS = 4 };

typedef struct {
  double weight[ROWS];
  const char *sex[ROWS];
  int64_t rr[ROWS], previous[ROWS];
  bool no_rr[ROWS], no_previous[ROWS];
} patients;

static void point_at(he_array out[COLUMNS], patients *data) {
  out[0] = (he_array){HE_DOUBLES, data->weight, NULL};
  out[1] = (he_array){HE_TEXTS, (void *)data->sex, NULL};
  out[2] = (he_array){HE_INT64S, data->rr, data->no_rr};
  out[3] = (he_array){HE_INT64S, data->previous, data->no_previous};
}

static he_encoder *begin(party *p, bool public_missing) {
  static const char *const columns[][2] = {
      {"w", "1.00..4.00"}, {"sex", "{M,F}"}, {"rr", "-4..3"}, {"prev", "-4..3"}};
  he_encoder *encoder = NULL;
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, p->secret, NULL, "arm", NULL));
  require_ok(p->ev, he_encoder_add_label(p->ev, encoder, "site"));
  if (public_missing)
    require_ok(p->ev, he_encoder_set_public_missing(p->ev, encoder, true));
  for (size_t i = 0; i < COLUMNS; i++)
    require_ok(p->ev, he_encoder_add_column(p->ev, encoder, columns[i][0], columns[i][1], NULL));
  require_ok(p->ev, he_encoder_set_lag(p->ev, encoder, 3));
  return encoder;
}

static he_status add(party *p, he_encoder *encoder, patients *data) {
  static const char *const arms[ROWS] = {"a", "a", "a", "a", "a", "a", NULL};
  static const char *const sites[ROWS] = {"x", "x", "x", "x", "y", "y", "y"};
  he_array arrays[COLUMNS];
  point_at(arrays, data);
  arrays[3] = arrays[2];
  return he_encoder_add_arrays(p->ev, encoder, (const char *const *[]){arms, sites}, 2, arrays,
                               COLUMNS, ROWS, NULL);
}

static he_table *finish(party *p, he_encoder *encoder) {
  he_table *table = NULL;
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  return table;
}

static const patients some = {.weight = {2.675, NAN, 1, 4, 1.1, 1.005, 3.3},
                              .sex = {"M", "F", NULL, "F", "M", "M", "F"},
                              .rr = {-4, 3, 99, 1, 2, -1, 0},
                              .no_rr = {[2] = true}};

START_TEST(columns_come_back_with_their_labels_and_lags) {
  party p = party_new(_i / 2);
  const bool public_missing = _i % 2;
  he_encoder *encoder = begin(&p, public_missing);
  patients data = some, back = {0};
  data.weight[6] = 4.5;
  require_refused(p.ev, add(&p, encoder, &data), HE_ERR_RANGE,
                  "w[6]: 4.50 is outside the range 1.00..4.00; the type 1.00..5.00 would fit");
  data = some;
  require_ok(p.ev, add(&p, encoder, &data));
  ck_assert(he_encoder_rounded(encoder, 0) == 2 && he_encoder_rounded(encoder, 2) == 0);
  he_table *table = finish(&p, encoder);
  ck_assert(he_type_is_nullable(he_type_of_column(table, 0)) != public_missing);
  ck_assert_uint_eq(he_table_column_missing(table, 3), public_missing ? 4 : 0);
  ck_assert_str_eq(he_table_label_name(table, 1), "site");

  he_array arrays[COLUMNS];
  point_at(arrays, &back);
  require_ok(p.ev, he_table_decrypt_arrays(p.ev, arrays, COLUMNS, ROWS, p.secret, table));
  const patients right = {.weight = {2.68, NAN, 1, 4, 1.1, 1.01, 3.3},
                          .previous = {0, -4, 3, 0, 0, 2, 0},
                          .no_previous = {true, false, false, true, true, false, true}};
  for (size_t i = 0; i < ROWS; i++) {
    ck_assert(i == 1 ? isnan(back.weight[i]) : back.weight[i] == right.weight[i]);
    ck_assert_pstr_eq(back.sex[i], some.sex[i]);
    ck_assert(back.no_rr[i] == some.no_rr[i] && back.rr[i] == (i == 2 ? 0 : some.rr[i]));
    ck_assert(back.no_previous[i] == right.no_previous[i] && back.previous[i] == right.previous[i]);
  }
  arrays[2].missing = NULL;
  require_refused(p.ev, he_table_decrypt_arrays(p.ev, arrays, COLUMNS, ROWS, p.secret, table),
                  HE_ERR_NA, "rr[2] is NA");
  require_refused(p.ev, he_table_decrypt_arrays(p.ev, arrays, COLUMNS, ROWS - 1, p.secret, table),
                  HE_ERR_ARGUMENT, "7 rows");

  static const char labels[] = "a\0x\0a\0x\0a\0x\0a\0x\0a\0y\0a\0y\0NA\0y";
  void *bytes = NULL;
  size_t size = 0;
  require_ok(p.ev, he_table_export_labels(p.ev, &bytes, &size, table));
  ck_assert(size == sizeof labels && memcmp(bytes, labels, size) == 0);
  he_bytes_free(bytes, size);
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(a_lag_crosses_chunks) {
  enum { MANY = 600 };
  party p = party_new(ON_LATTICE);
  int64_t values[MANY];
  double back[MANY];
  for (size_t i = 0; i < MANY; i++)
    values[i] = (int64_t)random_below(4);
  he_encoder *encoder = NULL;
  require_ok(p.ev, he_encoder_new(p.ev, &encoder, p.secret, NULL, NULL, NULL));
  require_ok(p.ev, he_encoder_add_column(p.ev, encoder, "x", "u2", NULL));
  require_ok(p.ev, he_encoder_set_lag(p.ev, encoder, 0));
  require_ok(p.ev, he_encoder_add_arrays(p.ev, encoder, NULL, 0,
                                         &(he_array){HE_INT64S, values, NULL}, 1, MANY, NULL));
  he_table *table = finish(&p, encoder);
  require_ok(p.ev, he_table_decrypt_arrays(p.ev, &(he_array){HE_DOUBLES, back, NULL}, 1, MANY,
                                           p.secret, table));
  for (size_t i = 0; i < MANY; i++)
    require(i ? back[i] == (double)values[i - 1] : isnan(back[0]), "row %zu is wrong", i);
  he_table_free(table);
  party_free(&p);
}
END_TEST

/* Spare slots and missing cells must not show in anything but the ciphertexts. */
START_TEST(what_is_public_is_the_same_for_any_values) {
  party p = party_new(_i);
  patients data[2] = {some, {.weight = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}}};
  he_table *tables[2];
  he_chunk chunks[2] = {0};
  he_error error;
  for (size_t t = 0; t < 2; t++) {
    he_encoder *encoder = begin(&p, false);
    require_ok(p.ev, add(&p, encoder, &data[t]));
    tables[t] = finish(&p, encoder);
    ck_assert_int_eq(he_table_read_chunk(&chunks[t], tables[t], 0, &error), HE_OK);
    for (size_t i = 0; i < COLUMNS; i++) {
      const he_packed *packed = &chunks[t].columns[i].bits.packed;
      memset((void *)packed->bytes, 0,
             p.params->engine->packed_bytes(p.params, packed->packing, packed->count));
    }
  }
  ck_assert_uint_eq(he_table_bytes(tables[0]), he_table_bytes(tables[1]));
  ck_assert_mem_eq(tables[0]->memory.bytes, tables[1]->memory.bytes,
                   tables[0]->chunks[0].cursor.offset);
  ck_assert_mem_eq(chunks[0].payload.bytes, chunks[1].payload.bytes, chunks[0].payload.size);
  for (size_t t = 0; t < 2; t++) {
    he_chunk_clear(&chunks[t]);
    he_table_free(tables[t]);
  }
  party_free(&p);
}
END_TEST

/* Two stored bits stand in for a nullable u1, since no fresh value is NA. */
START_TEST(an_na_has_its_own_status) {
  party p = party_new(_i);
  int64_t value = 7;
  for (int64_t bits = 1; bits <= 3; bits++) {
    he_int *x = party_encrypt(&p, 0, "u2", bits);
    mpz_set_ui(x->type.high, 1);
    x->type.nullable = true;
    require_ok(p.ev, he_int_save(p.ev, "x.he", x));
    require_ok(p.ev, he_int_load(p.ev, p.ints[1], "x.he"));
    ck_assert_int_eq(he_decrypt(p.ev, &value, p.secret, p.ints[1]), bits == 1   ? HE_OK
                                                                    : bits == 2 ? HE_ERR_NA
                                                                                : HE_ERR_FORMAT);
    ck_assert_int_eq(value, 1);
  }
  party_free(&p);
}
END_TEST

START_TEST(labels_and_lists_have_limits) {
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = begin(&p, false);
  require_refused(p.ev, he_encoder_add_label(p.ev, encoder, "ARM"), HE_ERR_ARGUMENT, "twice");
  require_refused(p.ev, he_encoder_set_lag(p.ev, encoder, COLUMNS), HE_ERR_ARGUMENT, "no column");
  for (int i = 2; i < 16; i++)
    require_ok(p.ev, he_encoder_add_label(p.ev, encoder, (char[]){(char)('a' + i), 0}));
  require_refused(p.ev, he_encoder_add_label(p.ev, encoder, "z"), HE_ERR_LIMIT, "16 labels");
  char list[6 * 4097 + 2], *end = list;
  for (int i = 0; i < 4096; i++)
    end += sprintf(end, "%ct%d", i ? ',' : '{', i);
  (void)stpcpy(end, ",u}");
  require_refused(p.ev, he_encoder_add_column(p.ev, encoder, "c", list, NULL), HE_ERR_LIMIT,
                  "4096");
  (void)stpcpy(end, "}");
  require_ok(p.ev, he_encoder_add_column(p.ev, encoder, "c", list, NULL));
  he_table *table = finish(&p, encoder);
  ck_assert_uint_eq(he_table_labels(table), 16);
  ck_assert(strcmp(he_table_column_type(table, COLUMNS), list) == 0);
  he_table_free(table);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, texts_are_read_by_their_type);
  tcase_add_test(tests, a_type_is_suggested_that_fits);
  tcase_add_loop_test(tests, single_values_keep_their_type_when_stored, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, columns_come_back_with_their_labels_and_lags, 0, 2 * PARTY_KINDS);
  tcase_add_test(tests, a_lag_crosses_chunks);
  tcase_add_loop_test(tests, what_is_public_is_the_same_for_any_values, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, an_na_has_its_own_status, 0, PARTY_KINDS);
  tcase_add_test(tests, labels_and_lists_have_limits);
}
