/* Every operator on whole ciphertexts of edge values, against the interpreter. */
#include <stdlib.h>

#include "plain.h"
#include "support/party.h"

enum { SLOTS = 16384, NO_VALUE = INT16_MAX, EDGES = 7, PAIRS = EDGES * EDGES };

typedef struct {
  const char *type, *inputs;
  int64_t edges[EDGES];
  const char *const *texts;
} family;

/* Tables serve most of these, and the wide ones take prefix networks. */
static const char *const narrow_texts[] = {
    "x + y, x - y, -x, ~y",
    "x * y, x^2 + 0*y",
    "x / y, x % y",
    "x & y, x | y, xor(x, y)",
    "x << (y & 3), x >> (y & 3)",
    "rotl(x, y & 3), rotr(x, y & 3)",
    "popcount(x), clz(y), ctz(x)",
    "x < y, x <= y, x > y, x >= y, x == y, x != y",
    "!x, x && y, x || y",
    "x ? y : 2, x where y, isna(x), coalesce(x, y)",
    "abs(x), sqrt(y), u2(x)",
    "min(x, y), max(x, y), argmin(x, y), argmax(x, y)",
    "lookup(x, [5, -2, y])",
    "trunc(x / 3.0), floor(y / 3.0), ceil(x / 3.0), round(y / 2.0)",
    "round(exp(x), 1), round(log(y), 2), round(logistic(x), 2)",
    NULL};
static const char *const wide_texts[] = {"x + y, x - y", "x < y, x == y", "max(x, y), abs(x)",
                                         NULL};
static const family families[] = {
    {"i3", "x?:i3 y?:i3", {-4, -1, 0, 1, 2, 3, NO_VALUE}, narrow_texts},
    {"i13", "x?:i13 y?:i13", {-4096, -4095, -1, 0, 1, 4095, NO_VALUE}, wide_texts}};

static int64_t cell(const family *f, size_t row, int column) {
  return f->edges[column ? row / EDGES % EDGES : row % EDGES];
}

static he_table *encrypt_edges(party *p, const family *f, const he_key *key, size_t rows) {
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t *values = numbers_new(2);
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, key, NULL, NULL, NULL));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "x", f->type, NULL));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "y", f->type, NULL));
  for (size_t row = 0; row < rows; row++) {
    mpz_srcptr cells[2];
    for (int i = 0; i < 2; i++) {
      mpz_set_si(values[i], cell(f, row, i));
      cells[i] = cell(f, row, i) == NO_VALUE ? NULL : values[i];
    }
    require_ok(p->ev, he_encoder_add_row(p->ev, encoder, NULL, cells, 2));
  }
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  numbers_free(values, 2);
  return table;
}

static he_table *run(party *p, const char *text, const he_table *table) {
  he_program *program = party_parse(p, text);
  he_job *job = NULL;
  he_table *result = NULL;
  require_ok(p->ev, he_job_new(p->ev, &job, program, &table, 1, HE_DEFAULT_DECIMALS));
  require_ok(p->ev, he_job_start(p->ev, job, NULL, NULL));
  require_ok(p->ev, he_job_finish(p->ev, &result, job));
  he_job_free(job);
  he_program_free(program);
  return result;
}

typedef struct {
  const char *text;
  he_plain_output *right[PAIRS];
  size_t row;
  long first_sum;
} checker;

static bool check_row(void *context, const char *label, const mpz_srcptr *cells, size_t count) {
  (void)label;
  checker *c = context;
  for (size_t i = 0; i < count; i++)
    require(he_plain_output_allows(&c->right[c->row % PAIRS][i], cells[i]),
            "%s: output %zu is wrong in row %zu", c->text, i, c->row);
  c->first_sum += cells[0] ? mpz_get_si(cells[0]) : 0;
  c->row++;
  return true;
}

/* The results are a table too, and so their first column is summed. */
static void check_text(party *p, const family *f, const char *text, const he_table *table) {
  plain_program program;
  plain_open(&program, (source){text, f->inputs, .preset = "secure-128"});
  require(program.status == HE_OK, "%s: %s", text, program.error.message);
  checker c = {.text = text};
  for (size_t pair = 0; pair < PAIRS; pair++) {
    for (size_t i = 0; i < program.input_count; i++) {
      const int64_t value = cell(f, pair, he_expr_input_at(program.expr, i).name[0] == 'y');
      mpz_set_si(program.values[i], value);
      if (value == NO_VALUE)
        set_na(program.values[i]);
    }
    c.right[pair] = plain_interpret(&program, text);
  }
  he_table *result = run(p, text, table);
  require(he_table_rows(table) == 1 || he_table_layout(result) == HE_LAYOUT_PACKED,
          "%s left the slices", text);
  require_ok(p->ev, he_table_decrypt(p->ev, p->secret, result, check_row, &c));
  ck_assert_uint_eq(c.row, he_table_rows(table));
  char *summing = NULL;
  append(&summing, "coalesce(sum(%s), 0)", he_table_column_name(result, 0));
  he_table *sum = run(p, summing, result);
  require(strtol(party_print(p, sum), NULL, 10) == c.first_sum, "%s: its sum is wrong", text);
  free(summing);
  he_table_free(sum);
  he_table_free(result);
  for (size_t pair = 0; pair < PAIRS; pair++)
    plain_outputs_free(c.right[pair], &program);
  plain_close(&program);
}

static const size_t row_counts[] = {1, SLOTS - 1, SLOTS, SLOTS + 1, 2 * SLOTS + 300};

START_TEST(every_operator_agrees_with_the_interpreter) {
  party p = party_new(ON_SLICES);
  require_ok(p.ev, he_evaluator_set_layout(p.ev, HE_LAYOUT_PACKED));
  for (const family *f = families; f < families + HE_COUNT_OF(families); f++) {
    he_table *table = encrypt_edges(&p, f, _i % 2 ? p.public : p.secret, row_counts[_i]);
    for (const char *const *text = f->texts; *text; text++)
      check_text(&p, f, *text, table);
    he_table_free(table);
  }
  party_free(&p);
}
END_TEST

START_TEST(every_row_is_counted_where_all_are_true) {
  static const size_t counts[] = {1,         SLOTS - 1,     SLOTS,        SLOTS + 1, 2 * SLOTS - 1,
                                  2 * SLOTS, 2 * SLOTS + 1, 4 * SLOTS + 9};
  static const family ones = {"u2", NULL, {3, 3, 3, 3, 3, 3, 3}, NULL};
  party p = party_new(ON_SLICES);
  require_ok(p.ev, he_evaluator_set_layout(p.ev, HE_LAYOUT_PACKED));
  for (size_t i = 0; i < HE_COUNT_OF(counts); i++) {
    he_table *table = encrypt_edges(&p, &ones, _i ? p.public : p.secret, counts[i]);
    he_table *result = run(&p, "countif(x == y), sum(x * y), count(x), min(y)", table);
    char *expected = NULL;
    append(&expected, "%zu,%zu,%zu,3\n", counts[i], 9 * counts[i], counts[i]);
    ck_assert_str_eq(party_print(&p, result), expected);
    free(expected);
    he_table_free(result);
    he_table_free(table);
  }
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_operator_agrees_with_the_interpreter, 0,
                      HE_COUNT_OF(row_counts));
  tcase_add_loop_test(tests, every_row_is_counted_where_all_are_true, 0, 2);
}
