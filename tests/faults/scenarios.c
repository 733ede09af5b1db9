#include "faults/scenarios.h"

#include "base/error.h"

enum { MOST_ROWS = 300 };

void clear_handles(handles *d) {
  he_evaluator_free(d->ev);
  he_job_free(d->job);
  he_job_free(d->worker);
  he_experiment_free(d->experiment);
  he_weights_free(d->weights);
  he_encoder_free(d->encoder);
  he_params_free(d->params);
  for (size_t i = 0; i < 4; i++)
    he_key_free(d->keys[i]);
  for (size_t i = 0; i < 4; i++)
    he_table_free(d->tables[i]);
  he_int_free(d->x);
  he_int_free(d->y);
  he_program_free(d->program);
  he_type_free(d->type);
  he_cost_free(d->cost);
  he_bytes_free(d->bytes, d->size);
}

static he_status make_keys(handles *d) {
  HE_TRY(he_params_preset(d->ev, &d->params, "toy", 1));
  HE_TRY(he_keygen(d->ev, &d->keys[0], &d->keys[1], &d->keys[2], d->given->params));
  HE_TRY(he_key_save(d->ev, "new.key", d->keys[2]));
  HE_TRY(he_key_load(d->ev, &d->keys[3], "new.key"));
  HE_TRY(he_key_export(d->ev, &d->bytes, &d->size, d->keys[0]));
  HE_TRY(he_evaluator_set_key(d->ev, d->keys[3]));
  HE_TRY(he_encrypt(d->ev, d->x, d->keys[1], "u3", 7));
  HE_TRY(he_denoise(d->ev, d->x, d->x));
  return he_decrypt(d->ev, &d->answer, d->keys[0], d->x);
}

static void ignore_bit(void *context, const char *gate, uint64_t denoises, const he_int *bit) {
  (void)context, (void)gate, (void)denoises, (void)bit;
}

static he_status operate_and_store(handles *d) {
  HE_TRY(he_encrypt(d->ev, d->x, d->given->secret, "i3", -1));
  HE_TRY(he_constant(d->ev, d->y, -7));
  HE_TRY(he_mul(d->ev, d->x, d->x, d->y));
  he_evaluator_set_observer(d->ev, ignore_bit, NULL);
  HE_TRY(he_cast(d->ev, d->x, d->x, "u3"));
  HE_TRY(he_int_save(d->ev, "out.he", d->x));
  HE_TRY(he_int_load(d->ev, d->y, "out.he"));
  HE_TRY(he_int_export(d->ev, &d->bytes, &d->size, d->y));
  HE_TRY(he_int_import(d->ev, d->x, d->bytes, d->size));
  return he_decrypt(d->ev, &d->answer, d->given->secret, d->x);
}

static he_status parse(handles *d, const char *text) {
  return he_program_parse(d->ev, &d->program, text, strlen(text), NULL, 0);
}

static he_status run_on_three(handles *d) {
  mpz_t plain;
  mpz_init_set_si(plain, 3);
  const he_status status =
      he_program_interpret(d->ev, &(mpz_ptr){plain}, 1, NULL, d->program, &(mpz_srcptr){plain}, 1);
  mpz_clear(plain);
  HE_TRY(status);
  HE_TRY(he_program_cost(d->ev, &d->cost, d->program, NULL, 0));
  HE_TRY(he_encrypt(d->ev, d->x, d->given->secret, "u2", 3));
  HE_TRY(he_program_run(d->ev, &d->y, 1, d->program, (const he_int *[]){d->x}, 1));
  return he_decrypt(d->ev, &d->answer, d->given->secret, d->y);
}

static he_status compile(handles *d, const char *text) {
  HE_TRY(parse(d, text));
  HE_TRY(he_program_declare(d->ev, d->program, "a", "u2", NULL));
  return he_program_compile(d->ev, d->program, d->given->params);
}

static he_status run_program(handles *d) {
  HE_TRY(compile(
      d,
      "b = a^2 - 5; b / (a - 1) + a % 3 + max(sqrt(b), clz(a)) + (a == 3 ? rotl(a, a) : a >> a)"));
  return run_on_three(d);
}

static he_status run_bristol(handles *d) {
  HE_TRY(compile(d, "u3(a * a - 2)"));
  HE_TRY(he_program_export_bristol(d->ev, &d->bytes, &d->size, d->program));
  he_program_free(d->program);
  d->program = NULL;
  HE_TRY(he_program_parse_bristol(d->ev, &d->program, d->bytes, d->size));
  HE_TRY(he_program_compile(d->ev, d->program, d->given->params));
  return run_on_three(d);
}

static bool add_up(void *context, const char *label, const mpz_srcptr *cells, size_t count) {
  (void)label;
  for (size_t i = 0; i < count; i++)
    *(int64_t *)context += cells[i] ? mpz_get_si(cells[i]) : 0;
  return true;
}

static bool add_up_labelled(void *context, const char *const *labels, const mpz_srcptr *cells,
                            size_t count) {
  return add_up(context, labels[0], cells, count);
}

/* The rows are (p, 1), (q, missing) and (p, 3), and k is 1. */
static he_status start_job(handles *d, const char *text, const char *checkpoint) {
  static const mp_limb_t values[] = {1, 0, 3};
  HE_TRY(he_encoder_new(d->ev, &d->encoder, d->given->secret, NULL, "g", "a note"));
  HE_TRY(he_encoder_add_column(d->ev, d->encoder, "a", "u2", "10"));
  for (size_t i = 0; i < 3; i++) {
    mpz_t view;
    const mpz_srcptr cell = values[i] ? mpz_roinit_n(view, &values[i], 1) : NULL;
    HE_TRY(he_encoder_add_row(d->ev, d->encoder, cell ? "p" : "q", &cell, 1));
  }
  HE_TRY(he_encoder_finish(d->ev, &d->tables[0], d->encoder));
  HE_TRY(he_table_of_values(d->ev, &d->tables[1], (const char *[]){"k"},
                            (const he_int *const *)d->given->ints, 1));
  HE_TRY(parse(d, text));
  HE_TRY(he_job_new(d->ev, &d->job, d->program, (const he_table *const *)d->tables, 2, 0));
  return he_job_start(d->ev, d->job, "out.he", checkpoint);
}

static he_status finish_job(handles *d) {
  HE_TRY(he_job_finish(d->ev, &d->tables[2], d->job));
  return he_table_decrypt(d->ev, d->given->secret, d->tables[2], add_up, &d->answer);
}

static he_status fold_rows(handles *d) {
  HE_TRY(start_job(d, "mean(a) + k, max(a), sd(a)", "kept"));
  return finish_job(d);
}

static he_status rank_rows(handles *d) {
  HE_TRY(start_job(d,
                   "median(a where g == \"p\"), argmax(a), hist(a, 0, 4, 2), "
                   "lookup(count(a), [0, 1, 0]), log(sum(a) * 999) > 9 + k / 9, mean(1.0 / a) > 1",
                   NULL));
  HE_TRY(he_job_next_pass(d->ev, &d->bytes, &d->size, d->job));
  return finish_job(d);
}

static he_status map_rows(handles *d) {
  HE_TRY(start_job(d, "a + k * (a - 1) + (a > 2)", NULL));
  HE_TRY(he_job_compute_chunk(d->ev, &d->bytes, &d->size, d->job, 0));
  HE_TRY(he_job_accept_chunk(d->ev, d->job, d->bytes, d->size));
  return finish_job(d);
}

static he_status estimate_rows(handles *d) {
  HE_TRY(he_table_sketch(d->ev, &d->tables[0], d->given->params, 9 * 256, (const char *[]){"a"},
                         (const char *[]){"u3"}, 1));
  HE_TRY(parse(d, "sum(a >> 2) % 128"));
  HE_TRY(he_job_new(d->ev, &d->job, d->program, (const he_table *const *)d->tables, 1, 0));
  HE_TRY(he_job_cost(d->ev, &d->cost, d->job));
  d->answer = (int64_t)he_cost_figure(d->cost, 0, HE_BITS);
  return HE_OK;
}

static he_status store_typed_columns(handles *d) {
  const he_key *key = d->given->secret;
  char list[16], text[4];
  const char *texts[] = {"b", NULL}, *const arms[] = {"p", "q"};
  double numbers[] = {0.25, 0.5};
  const he_array arrays[] = {{HE_TEXTS, (void *)texts, NULL}, {HE_DOUBLES, numbers, NULL}};
  HE_TRY(he_type_fit(d->ev, list, sizeof list, "{a}", texts, 1, NULL, NULL));
  HE_TRY(he_type_new(d->ev, &d->type, list));
  HE_TRY(he_encrypt_text(d->ev, d->x, key, list, he_type_category(d->type, 1)));
  HE_TRY(he_decrypt_text(d->ev, text, sizeof text, key, d->x));
  HE_TRY(he_encoder_new(d->ev, &d->encoder, key, NULL, "g", NULL));
  HE_TRY(he_encoder_add_label(d->ev, d->encoder, "h"));
  HE_TRY(he_encoder_add_column(d->ev, d->encoder, "c", list, NULL));
  HE_TRY(he_encoder_add_column(d->ev, d->encoder, "x", "0.0..0.7", NULL));
  HE_TRY(he_encoder_add_arrays(d->ev, d->encoder, (const char *const *[]){arms, arms}, 2, arrays, 2,
                               2, NULL));
  HE_TRY(he_encoder_finish(d->ev, &d->tables[0], d->encoder));
  HE_TRY(he_table_decrypt_arrays(d->ev, arrays, 2, 2, key, d->tables[0]));
  HE_TRY(he_table_export_labels(d->ev, &d->bytes, &d->size, d->tables[0]));
  d->answer = numbers[0] == 0.3 && strcmp(text, texts[0]) == 0 ? (int64_t)d->size - 1 : 0;
  return HE_OK;
}

/* 3 times 2.3 is 7, rounded. The second call finds what the first one kept. */
static he_status weigh_rows(handles *d) {
  static const mp_limb_t values[] = {3, 23};
  mpz_t three, weight;
  const mpz_srcptr cell = mpz_roinit_n(three, &values[0], 1);
  HE_TRY(he_encoder_new(d->ev, &d->encoder, d->given->secret, NULL, "g", NULL));
  HE_TRY(he_encoder_add_column(d->ev, d->encoder, "a", "u2", NULL));
  HE_TRY(he_encoder_attach(d->ev, d->encoder, "sites", 5));
  HE_TRY(he_encoder_add_row(d->ev, d->encoder, "p", &cell, 1));
  HE_TRY(he_encoder_finish(d->ev, &d->tables[0], d->encoder));
  HE_TRY(he_table_attachment(d->ev, &d->bytes, &d->size, d->tables[0]));
  HE_TRY(he_weights_new(d->ev, &d->weights, 1));
  HE_TRY(he_weights_add(d->ev, d->weights, 0, 2, mpz_roinit_n(weight, &values[1], 1)));
  const he_weighted_sum sum = {.name = "s", .weights = d->weights};
  HE_TRY(he_table_weigh_cost(d->ev, &d->cost, d->tables[0], &sum, 1));
  HE_TRY(he_table_weigh(d->ev, NULL, NULL, "kept", d->tables[0], &sum, 1));
  HE_TRY(he_table_weigh(d->ev, &d->tables[1], "out.he", "kept", d->tables[0], &sum, 1));
  return he_table_decrypt(d->ev, d->given->secret, d->tables[1], add_up, &d->answer);
}

/* Where the keys can, the table is packed when its last row comes, and so is the value. */
static he_status store_long_table(handles *d) {
  int64_t cells[257] = {1, 1, 1, [254] = 1, 1, 1};
  const he_array array = {HE_INT64S, cells, NULL};
  HE_TRY(he_encoder_new(d->ev, &d->encoder, d->given->secret, "out.he", NULL, NULL));
  HE_TRY(he_encoder_set_public_missing(d->ev, d->encoder, true));
  HE_TRY(he_encoder_add_column(d->ev, d->encoder, "a", "u1", NULL));
  HE_TRY(he_encoder_add_arrays(d->ev, d->encoder, NULL, 0, &array, 1, 257, NULL));
  HE_TRY(he_encoder_finish(d->ev, &d->tables[0], d->encoder));
  HE_TRY(he_table_sketch_like(d->ev, &d->tables[1], d->given->params, d->tables[0]));
  HE_TRY(he_evaluator_set_layout(d->ev, he_table_layout(d->tables[1])));
  HE_TRY(he_encrypt(d->ev, d->x, d->given->public, "u1", 1));
  HE_TRY(he_denoise(d->ev, d->x, d->x));
  HE_TRY(he_decrypt(d->ev, &d->answer, d->given->secret, d->x));
  return he_table_decrypt(d->ev, d->given->secret, d->tables[0], add_up, &d->answer);
}

static he_status run_experiment(handles *d) {
  HE_TRY(he_params_custom(d->ev, &d->params, 2, 512, 1024, 24, 1));
  HE_TRY(he_experiment_new(d->ev, &d->experiment, 2, 256, 512));
  HE_TRY(compile(d, "a * a - 2"));
  mpz_t x;
  mpz_init_set_si(x, 3);
  bool is_na;
  he_status status = he_experiment_run(d->ev, &(mpz_ptr){x}, &is_na, 1, d->experiment, d->program,
                                       &(mpz_srcptr){x}, 1, NULL, NULL);
  d->answer = mpz_get_si(x);
  if (status == HE_OK)
    status = he_key_integer(d->ev, x, d->given->secret);
  if (status == HE_OK)
    status = he_int_ciphertext(d->ev, x, d->given->ints[0], 0);
  mpz_clear(x);
  return status;
}

/* A column whose first three cells are 1, 2 and 4, and whose others are 0. */
static he_status encrypt_column(handles *d, he_table **out, const char *path, const char *name,
                                const char *type, size_t rows) {
  int64_t cells[MOST_ROWS] = {1, 2, 4};
  he_encoder_free(d->encoder);
  d->encoder = NULL;
  HE_TRY(he_encoder_new(d->ev, &d->encoder, d->given->secret, path, NULL, NULL));
  HE_TRY(he_encoder_set_public_missing(d->ev, d->encoder, true));
  HE_TRY(he_encoder_add_column(d->ev, d->encoder, name, type, NULL));
  HE_TRY(he_encoder_add_arrays(d->ev, d->encoder, NULL, 0, &(he_array){HE_INT64S, cells, NULL}, 1,
                               rows, NULL));
  return he_encoder_finish(d->ev, out, d->encoder);
}

static he_status new_job(handles *d, he_job **out) {
  return he_job_new(d->ev, out, d->program, (const he_table *const *)d->tables, 1, 0);
}

/* A second job starts from the checkpoint of the first. */
static he_status resume_job(handles *d) {
  HE_TRY(new_job(d, &d->worker));
  HE_TRY(he_job_start(d->ev, d->worker, NULL, "kept"));
  HE_TRY(he_job_finish(d->ev, NULL, d->worker));
  HE_TRY(new_job(d, &d->job));
  HE_TRY(he_job_start(d->ev, d->job, "out.he", "kept"));
  return finish_job(d);
}

static he_status resume_passes(handles *d) {
  HE_TRY(encrypt_column(d, &d->tables[0], NULL, "a", "u3", 3));
  HE_TRY(parse(d, "quantile(a >> 1, 1) + 5"));
  return resume_job(d);
}

static he_status share_passes(handles *d) {
  HE_TRY(encrypt_column(d, &d->tables[0], NULL, "a", "u3", 3));
  HE_TRY(parse(d, "quantile(a >> 1, 1) + 5"));
  HE_TRY(new_job(d, &d->job));
  HE_TRY(new_job(d, &d->worker));
  HE_TRY(he_job_start(d->ev, d->job, NULL, NULL));
  HE_TRY(he_job_next_pass(d->ev, &d->bytes, &d->size, d->job));
  HE_TRY(he_job_enter_pass(d->ev, d->worker, d->bytes, d->size));
  return finish_job(d);
}

/* The secret groups are of a column of a second table, which lags: NA, true, true. */
static he_status join_and_group(handles *d) {
  HE_TRY(he_encoder_new(d->ev, &d->encoder, d->given->secret, NULL, NULL, NULL));
  HE_TRY(he_encoder_add_column(d->ev, d->encoder, "c", "bool", NULL));
  HE_TRY(he_encoder_set_lag(d->ev, d->encoder, 0));
  HE_TRY(he_encoder_add_arrays(d->ev, d->encoder, NULL, 0,
                               &(he_array){HE_INT64S, (int64_t[]){1, 1, 0}, NULL}, 1, 3, NULL));
  HE_TRY(he_encoder_finish(d->ev, &d->tables[1], d->encoder));
  HE_TRY(encrypt_column(d, &d->tables[0], NULL, "a", "u3", 3));
  HE_TRY(parse(d, "sum(a)"));
  HE_TRY(he_job_new_by(d->ev, &d->job, d->program, (const he_table *const *)d->tables, 2, 0,
                       &(const char *){"c"}, 1, HE_JOIN));
  HE_TRY(he_job_start(d->ev, d->job, NULL, NULL));
  HE_TRY(he_job_finish(d->ev, &d->tables[2], d->job));
  return he_table_decrypt_labelled(d->ev, d->given->secret, d->tables[2], add_up_labelled,
                                   &d->answer);
}

static he_status tally_rows(handles *d) {
  HE_TRY(encrypt_column(d, &d->tables[0], NULL, "a", "u3", 24));
  HE_TRY(parse(d, "sum(3 * a - (a << 1))"));
  return resume_job(d);
}

/* The multiple is summed in tallies. A dry run for many threads tries prefix networks, on one. */
static he_status tally_values(handles *d) {
  HE_TRY(parse(d, "u3(1365 * a >> 9) + (a < 9)"));
  HE_TRY(he_program_declare(d->ev, d->program, "a", "i12", NULL));
  HE_TRY(he_program_compile(d->ev, d->program, d->given->params));
  HE_TRY(he_encrypt(d->ev, d->x, d->given->secret, "i12", 12));
  HE_TRY(he_program_run(d->ev, &d->y, 1, d->program, (const he_int *[]){d->x}, 1));
  HE_TRY(he_evaluator_set_threads(d->ev, 16));
  HE_TRY(he_program_cost(d->ev, &d->cost, d->program, NULL, 0));
  HE_TRY(he_evaluator_set_threads(d->ev, 1));
  return he_decrypt(d->ev, &d->answer, d->given->secret, d->y);
}

static he_status run_packed_job(handles *d, const char *text) {
  HE_TRY(he_evaluator_set_layout(d->ev, HE_LAYOUT_PACKED));
  HE_TRY(encrypt_column(d, &d->tables[0], "packed.he", "a", "u3", MOST_ROWS));
  HE_TRY(parse(d, text));
  return resume_job(d);
}

static he_status total_slices(handles *d) {
  return run_packed_job(d, "sum(a where a != 3)");
}

static he_status keep_slices(handles *d) {
  return run_packed_job(d, "a");
}

static he_status (*const scenarios[ALL_SCENARIOS])(handles *) = {
    make_keys,        operate_and_store, run_program,         run_bristol,  fold_rows,
    map_rows,         estimate_rows,     store_typed_columns, rank_rows,    weigh_rows,
    store_long_table, run_experiment,    resume_passes,       share_passes, join_and_group,
    tally_rows,       tally_values,      total_slices,        keep_slices};

he_status attempt(handles *d, int scenario) {
  d->ev = he_evaluator_new();
  d->x = he_int_new();
  d->y = he_int_new();
  if (!d->ev || !d->x || !d->y)
    return HE_ERR_MEMORY;
  HE_TRY(he_evaluator_set_threads(d->ev, 1));
  HE_TRY(he_evaluator_set_key(d->ev, d->given->eval));
  return scenarios[scenario](d);
}

int party_kind_for(int scenario) {
  return scenario >= FIRST_ON_SLICES    ? ON_SLICES
         : scenario >= FIRST_ON_LATTICE ? ON_LATTICE
                                        : ON_INTEGERS;
}
