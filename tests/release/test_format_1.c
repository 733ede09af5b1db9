/* The files in format-1/ were written by the first release, and must open in every later one.
 * Their keys protect nothing. A secure-128 evaluation key is too large to keep here, so
 * tiny-lattice stands in for its layout. */
#include "support/party.h"

static const struct {
  const char *folder, *preset;
  bool has_eval_key;
} sets[] = {{"six-slots", "custom", true},
            {"paper-1024", "paper-1024", true},
            {"tiny-lattice", "custom", true},
            {"secure-128", "secure-128", false}};

static const char *path_of(int set, const char *name) {
  char path[128];
  (void)snprintf(path, sizeof path, "tests/release/format-1/%s/%s", sets[set].folder, name);
  return source_path(path);
}

static void require_table(party *p, he_table **out, int set, const char *name, const char *rows) {
  require_ok(p->ev, he_table_load(p->ev, out, path_of(set, name)));
  ck_assert_str_eq(party_print(p, *out), rows);
}

static void compute(party *p, const char *text, he_table *const *tables, size_t count,
                    const char *expected) {
  he_program *program = party_parse(p, text);
  he_job *job = NULL;
  he_table *result = NULL;
  require_ok(p->ev, he_evaluator_set_key(p->ev, p->eval));
  require_ok(p->ev, he_job_new(p->ev, &job, program, (const he_table *const *)tables, count, 0));
  require_ok(p->ev, he_job_start(p->ev, job, NULL, NULL));
  require_ok(p->ev, he_job_finish(p->ev, &result, job));
  ck_assert_str_eq(party_print(p, result), expected);
  he_table_free(result);
  he_job_free(job);
  he_program_free(program);
}

/* The new rows are wider, and hide which cells are missing. */
static void pool_with_new_rows(party *p, he_table *old) {
  const char *const *const labels[] = {(const char *[]){"right", "left", "up"}};
  const he_array cells = {HE_INT64S, (int64_t[]){9, 0, -8}, (bool[]){false, true, false}};
  he_encoder *encoder = NULL;
  he_table *tables[2] = {old};
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, p->public, NULL, "side", NULL));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "x", "i5", "1000"));
  require_ok(p->ev, he_encoder_add_arrays(p->ev, encoder, labels, 1, &cells, 1, 3, NULL));
  require_ok(p->ev, he_encoder_finish(p->ev, &tables[1], encoder));
  compute(p, "sum(x), count(x)", tables, 2, "left,11,4\nright,12,3\nup,-8,1\n");
  he_table_free(tables[1]);
  he_encoder_free(encoder);
}

START_TEST(files_of_version_1_open_and_hold_their_values) {
  party p = {.ev = he_evaluator_new(), .ints = {he_int_new()}};
  he_table *tables[3] = {0};
  require_ok(p.ev, he_key_load(p.ev, &p.secret, path_of(_i, "secret.key")));
  ck_assert_str_eq(he_params_name(he_key_params(p.secret)), sets[_i].preset);

  ck_assert(strncmp(he_key_fingerprint(p.secret), "v1:", 3) == 0);
  require_ok(p.ev, he_key_save(p.ev, "secret.key", p.secret));
  ck_assert_int_eq(shell("cmp secret.key '%s'", path_of(_i, "secret.key")).status, 0);

  /* a is from the secret key, b from the public key, and c is a result. */
  require_table(&p, &tables[0], _i, "values.he", "100,-7,1\n");
  require_table(&p, &tables[1], _i, "rows.he",
                "left,6\nright,NA\nleft,5\nright,2\nleft,-3\nright,1\nleft,3\n");
  require_table(&p, &tables[2], _i, "fixed-point.he", "left,7\nright,3\n");
  ck_assert(he_table_is_single(tables[0]) && !he_table_is_single(tables[1]));
  ck_assert_str_eq(he_table_column_name(tables[0], 1), "b");
  ck_assert_str_eq(he_table_column_type(tables[1], 0), "-3..6");
  ck_assert_str_eq(he_table_column_scale(tables[1], 0), "1000");
  ck_assert_str_eq(he_table_label_heading(tables[1]), "side");
  ck_assert_str_eq(he_table_note(tables[1]), "made up");
  ck_assert_uint_eq(he_table_column_places(tables[2], 0), 2);

  require_ok(p.ev, he_key_load(p.ev, &p.public, path_of(_i, "public.key")));
  require_ok(p.ev, he_encrypt(p.ev, p.ints[0], p.public, "i16", -12345));
  ck_assert_int_eq(party_decrypt(&p, p.ints[0]), -12345);
  if (sets[_i].has_eval_key) {
    require_ok(p.ev, he_key_load(p.ev, &p.eval, path_of(_i, "eval.key")));
    compute(&p, "sum(x * a) + b, max(x)", tables, 2, "left,1093,6\nright,293,2\n");
    compute(&p, "result > 0.05, trunc(100 * result)", &tables[2], 1, "left,1,7\nright,0,3\n");
    pool_with_new_rows(&p, tables[1]);
    require_ok(p.ev, he_denoise(p.ev, p.ints[0], p.ints[0]));
    ck_assert_int_eq(party_decrypt(&p, p.ints[0]), -12345);
  }
  for (size_t i = 0; i < 3; i++)
    he_table_free(tables[i]);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, files_of_version_1_open_and_hold_their_values, 0,
                      sizeof sets / sizeof *sets);
}
