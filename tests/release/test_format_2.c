/* The files in format-2/ were written by its write.sh, and must open in every later release.
 *
 * The secure-128 evaluation key is too large to keep. It is made again from its seed, and the
 * stored fingerprint, which hashes it, proves that every byte is the same. So before changing how
 * keys are drawn, store that key here; never write the other files again. */
#include "support/party.h"

#include <stdlib.h>

#define ROWS \
  "arm,site,x:-3..6,kg:0.0..9.9,sex:{M,F},ok:bool,seen:2020-01-30..2020-02-02,t:0:00:00..0:00:31," \
  "id:text2,\n" \
  "drug,north,6,6.5,F,1,2020-01-31,20,S1,\n" \
  "placebo,north,NA,0.1,M,0,2020-02-01,NA,S2,\n" \
  "drug,south,5,9.9,NA,1,2020-01-30,5,NA,\n" \
  "placebo,north,2,NA,F,NA,NA,31,é,\n" \
  "drug,north,-3,2.0,M,0,2020-02-02,0,S5,\n" \
  "placebo,NA,1,7.3,M,1,2020-01-31,1,S6,\n" \
  "drug,south,3,0.0,F,0,2020-02-01,7,S7,\n"

/* The last has files of format 2 under keys of format 1. */
enum { PAPER, SIX_SLOTS, SECURE, OLD_KEYS, SETS };
static const char *const folders[SETS] = {"paper-1024", "six-slots", "secure-128", "old-keys"};

static const char *path_of(const char *folder, const char *name) {
  char path[128];
  (void)snprintf(path, sizeof path, "tests/release/format-2/%s/%s", folder, name);
  return source_path(path);
}

static he_key *make_eval_key_again(party *p) {
  he_key *secret = NULL, *public = NULL, *made = NULL, *eval = NULL;
  he_evaluator_seed_insecure(p->ev, 2);
  require_ok(p->ev, he_keygen(p->ev, &secret, &public, &made, he_key_params(p->secret)));
  ck_assert_str_eq(he_key_fingerprint(made), he_key_fingerprint(p->secret));
  void *bytes = NULL;
  size_t size = 0;
  require_ok(p->ev, he_key_export(p->ev, &bytes, &size, made));
  ck_assert_uint_eq(size, 20226472);
  require_ok(p->ev, he_key_import(p->ev, &eval, bytes, size));
  he_bytes_free(bytes, size);
  he_key_free(secret);
  he_key_free(public);
  he_key_free(made);
  return eval;
}

static party owner_of(int set) {
  const char *folder = set == OLD_KEYS ? "../format-1/secure-128" : folders[set];
  party p = {.ev = he_evaluator_new(), .ints = {he_int_new()}};
  require_ok(p.ev, he_key_load(p.ev, &p.secret, path_of(folder, "secret.key")));
  require_ok(p.ev, he_key_load(p.ev, &p.public, path_of(folder, "public.key")));
  return p;
}

static party server_of(int set) {
  party p = owner_of(set);
  if (set == SECURE)
    p.eval = make_eval_key_again(&p);
  else
    require_ok(p.ev, he_key_load(p.ev, &p.eval, path_of(folders[set], "eval.key")));
  require_ok(p.ev, he_evaluator_set_key(p.ev, p.eval));
  return p;
}

static he_table *load(party *p, int set, const char *name) {
  he_table *table = NULL;
  require_ok(p->ev, he_table_load(p->ev, &table, path_of(folders[set], name)));
  return table;
}

typedef struct {
  FILE *stream;
  const he_table *table;
} printer;

static bool print_row(void *context, const char *const *labels, const mpz_srcptr *cells,
                      size_t count) {
  const printer *to = context;
  for (size_t i = 0; i < he_table_labels(to->table); i++)
    (void)fprintf(to->stream, "%s,", labels[i]);
  for (size_t i = 0; i < count; i++) {
    char cell[1024] = "NA";
    if (cells[i])
      (void)he_value_print(cell, sizeof cell, he_type_of_column(to->table, i), cells[i]);
    (void)fprintf(to->stream, "%s,", cell);
  }
  return fputc('\n', to->stream) != EOF;
}

/* Frees the table. A headed text begins with the headings, names and types. */
static void require_text(party *p, he_table *table, bool headed, const char *expected) {
  char *text = NULL;
  size_t size = 0;
  printer to = {open_memstream(&text, &size), table};
  require(to.stream, "out of memory");
  for (size_t i = 0; headed && i < he_table_labels(table); i++)
    (void)fprintf(to.stream, "%s,", he_table_label_name(table, i));
  for (size_t i = 0; headed && i < he_table_columns(table); i++)
    (void)fprintf(to.stream, "%s:%s,", he_table_column_name(table, i),
                  he_table_column_type(table, i));
  (void)fputs(headed ? "\n" : "", to.stream);
  require_ok(p->ev, he_table_decrypt_labelled(p->ev, p->secret, table, print_row, &to));
  (void)fclose(to.stream);
  require(strcmp(text, expected) == 0, "\"%.900s\" is not \"%.900s\"", text, expected);
  free(text);
  he_table_free(table);
}

/* Over all the rows of the files, whose list ends with NULL. */
static void require_answer(party *p, int set, const char *text, const char *const *names,
                           const char *expected) {
  he_table *tables[8], *result = NULL;
  size_t count = 0;
  for (; names[count]; count++)
    tables[count] = load(p, set, names[count]);
  he_program *program = party_parse(p, text);
  he_job *job = NULL;
  require_ok(p->ev, he_job_new_by(p->ev, &job, program, (const he_table *const *)tables, count, 1,
                                  NULL, 0, HE_OVERALL));
  require_ok(p->ev, he_job_start(p->ev, job, NULL, NULL));
  require_ok(p->ev, he_job_finish(p->ev, &result, job));
  require_text(p, result, false, expected);
  he_job_free(job);
  he_program_free(program);
  while (count > 0)
    he_table_free(tables[--count]);
}

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

START_TEST(files_of_version_2_hold_their_values) {
  party p = owner_of(_i);
  ck_assert_str_eq(he_params_name(he_key_params(p.secret)), _i == SIX_SLOTS  ? "custom"
                                                            : _i == OLD_KEYS ? "secure-128"
                                                                             : folders[_i]);
  require_ok(p.ev, he_encrypt(p.ev, p.ints[0], p.public, "i16", -12345));
  ck_assert_int_eq(party_decrypt(&p, p.ints[0]), -12345);

  require_text(&p, load(&p, _i, "values.he"), true,
               "a:i8,w:0.0..9.9,who:{F,\"stage I\"},\n-100,6.4,stage I,\n");
  for (uint64_t shown = 0; shown < 2; shown++) {
    he_table *rows = load(&p, _i, shown ? "public-rows.he" : "secret-rows.he");
    ck_assert_uint_eq(he_table_column_missing(rows, 0), shown);
    ck_assert_str_eq(he_table_column_scale(rows, 0), "1000");
    require_text(&p, rows, true, ROWS);
  }
  if (_i != OLD_KEYS)
    require_text(&p, load(&p, _i, "result.he"), false, "drug,2.8,6,\nplacebo,1.5,NA,\n");
  party_free(&p);
}
END_TEST

START_TEST(the_integer_engine_computes_on_them) {
  party p = server_of(_i);
  require_answer(&p, _i,
                 "sum(x) + a, max(kg where kg < w), countif(sex == \"F\" && site == \"north\"),"
                 "max(seen), sum(t where ok), who",
                 FILES("secret-rows.he", "public-rows.he", "values.he"),
                 "-72,2.0,4,2020-02-02,52,stage I,\n");
  require_answer(&p, _i, "sum(m), count(q) / 2", FILES("result.he"), "4.3,0.5,\n");
  party_free(&p);
}
END_TEST

/* Row i is missing if 7 divides i, and otherwise says whether 3 does: 85 of them are 1. */
static const char *flags(const char *missing) {
  static char text[2048];
  char *end = text;
  for (int i = 0; i < 300; i++)
    end = stpcpy(stpcpy(end, i % 7 == 0 ? missing : i % 3 == 0 ? "1" : "0"), ",\n");
  return text;
}

START_TEST(every_packing_of_secure_128_opens_and_computes) {
  party p = server_of(SECURE);
  const char *const *all =
      FILES("packed-flags.he", "secret-flags.he", "public-flags.he", "short-flags.he");
  for (size_t i = 0; all[i]; i++) {
    he_table *table = load(&p, SECURE, all[i]);
    ck_assert_int_eq(he_table_layout(table), i ? HE_LAYOUT_COMPACT : HE_LAYOUT_PACKED);
    require_text(&p, table, false, flags("NA"));
  }
  require_text(&p, load(&p, SECURE, "packed-value.he"), true, "on:u1,\n1,\n");
  require_text(&p, load(&p, SECURE, "packed-result.he"), false, flags("0"));

  require_answer(&p, SECURE, "countif(f & on)", FILES("packed-flags.he", "packed-value.he"),
                 "85,\n");
  require_answer(&p, SECURE, "countif(g)", FILES("packed-result.he"), "85,\n");
  require_answer(&p, SECURE, "sum(f)", all + 1, "255,\n");
  require_answer(&p, SECURE, "count(q where a < 0)", FILES("result.he", "values.he"), "1,\n");
  party_free(&p);
}
END_TEST

START_TEST(genomes_are_scored) {
  if (shell("command -v he-genome").status != 0)
    return;
  const outcome got = shell(
      "set -e; ln -s \"$SOURCE\"/tests/release/format-2/* .; for file in six-slots/*-%s.he; do "
      "he-genome score --key six-slots/eval.key --score score.txt --decimals 2 --out r.he "
      "$file; he decrypt --key six-slots/secret.key r.he; done",
      _i ? "dosages" : "calls");
#define SCORES(first, third) "sample,score\nS1," first "\nS2,NA\nS3," third "\n"
  const char *twice = _i ? SCORES("1.50", "0.10") SCORES("1.50", "0.10")
                         : SCORES("1.75", "0.00") SCORES("1.75", "0.00");
  ck_assert_msg(strcmp(got.out, twice) == 0, "%.500s%.1500s", got.out, got.err);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, files_of_version_2_hold_their_values, 0, SETS);
  tcase_add_loop_test(tests, the_integer_engine_computes_on_them, 0, SECURE);
  tcase_add_test(tests, every_packing_of_secure_128_opens_and_computes);
  tcase_add_loop_test(tests, genomes_are_scored, 0, 2);
}
