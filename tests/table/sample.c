#include "table/sample.h"

const char *const sample_labels[SAMPLE_GROUPS] = {"arm 2", "arm 10", "placebo"};

const sample *sample_draw(size_t rows, bool labelled) {
  static sample s;
  s.rows = rows;
  s.labelled = labelled;
  for (size_t i = 0; i < rows; i++) {
    s.group[i] = labelled ? (int)random_below(SAMPLE_GROUPS) : 0;
    s.x[i] = random_below(8) ? (int)random_below(30) - 9 : MISSING;
    s.y[i] = random_below(8) && s.group[i] != SAMPLE_GROUPS - 1 ? (int)random_below(8) : MISSING;
  }
  return &s;
}

static he_table *encrypt(party *p, const he_key *key, const sample *s, size_t begin, size_t end,
                         bool public_missing) {
  he_evaluator *ev = p->ev;
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t x, y;
  mpz_inits(x, y, NULL);
  require_ok(ev, he_encoder_new(ev, &encoder, key, NULL, s->labelled ? "arm" : NULL, NULL));
  require_ok(ev, he_encoder_set_public_missing(ev, encoder, public_missing));
  require_ok(ev, he_encoder_add_column(ev, encoder, "x", "-9..20", NULL));
  require_ok(ev, he_encoder_add_column(ev, encoder, "y", "u3", NULL));
  for (size_t i = begin; i < end; i++) {
    mpz_set_si(x, s->x[i]);
    mpz_set_si(y, s->y[i]);
    const mpz_srcptr cells[] = {s->x[i] == MISSING ? NULL : x, s->y[i] == MISSING ? NULL : y};
    require_ok(ev, he_encoder_add_row(ev, encoder, s->labelled ? sample_labels[s->group[i]] : NULL,
                                      cells, 2));
  }
  require_ok(ev, he_encoder_finish(ev, &table, encoder));
  he_encoder_free(encoder);
  mpz_clears(x, y, NULL);
  return table;
}

he_table *sample_encrypt(party *p, const he_key *key, const sample *s, size_t begin, size_t end) {
  return encrypt(p, key, s, begin, end, true);
}

he_table *sample_encrypt_hiding_missing(party *p, const he_key *key, const sample *s, size_t begin,
                                        size_t end) {
  return encrypt(p, key, s, begin, end, false);
}

he_table *sample_one_row_a_group(party *p, const char *type, int first, int count) {
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t one;
  const mpz_srcptr cell = mpz_roinit_n(one, &(mp_limb_t){1}, 1);
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, p->secret, NULL, "id", NULL));
  require_ok(p->ev, he_encoder_set_public_missing(p->ev, encoder, true));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "x", type, NULL));
  for (int i = first; i < first + count; i++) {
    char label[16];
    (void)snprintf(label, sizeof label, "%d", i);
    require_ok(p->ev, he_encoder_add_row(p->ev, encoder, label, &cell, 1));
  }
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  return table;
}

he_table *run_job(party *p, const char *text, he_table *const *tables, size_t count) {
  he_evaluator *ev = p->ev;
  he_program *program = party_parse(p, text);
  he_job *job = NULL;
  he_cost *cost = NULL;
  he_table *result = NULL;
  he_evaluator_reset(ev);
  require_ok(ev, he_job_new(ev, &job, program, (const he_table *const *)tables, count, 0));
  require_ok(ev, he_job_cost(ev, &cost, job));
  require_ok(ev, he_job_start(ev, job, NULL, NULL));
  require_ok(ev, he_job_finish(ev, &result, job));
  for (he_figure figure = HE_DENOISES; figure <= HE_HAND_OVERS; figure++)
    if (figure <= HE_XOR_GATES || figure >= HE_PRODUCTS)
      ck_assert_int_eq(he_cost_figure(cost, 0, figure), he_evaluator_figure(ev, figure));
  ck_assert_int_eq(he_cost_figure(cost, 0, HE_OUTPUT_BYTES), he_table_bytes(result));
  he_cost_free(cost);
  he_job_free(job);
  he_program_free(program);
  return result;
}

const char *print_job(party *p, const char *text, he_table *const *tables, size_t count) {
  he_table *result = run_job(p, text, tables, count);
  const char *printed = party_print(p, result);
  he_table_free(result);
  return printed;
}
