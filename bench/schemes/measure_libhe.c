/* libhe, through its public header: a table in, a program, a table out. */
#include "schemes/trial.h"

#include <he/he.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  he_evaluator *ev;
  he_key *secret_key, *eval_key;
  he_key *public_key; /* NULL if the secret key encrypts */
} keys;

/* Columns are x0, x1 and so on. Free it. */
static char *program_of(job_kind job) {
  if (job != JOB_GENOME)
    return app_format("%s", job == JOB_MEAN ? "sum(x0)" : "countif(x0*x0 > 250*x1)");
  char *text = app_format("0");
  for (size_t variant = 0; variant < VARIANTS; variant++) {
    char *longer = app_format("%s + %u*x%zu", text, job_weight(job, variant), variant);
    free(text);
    text = longer;
  }
  return text;
}

static const char *type_of(job_kind job, size_t column) {
  if (job == JOB_GENOME)
    return "0..2";
  return job == JOB_LONG_QT && column == 0 ? "0..1023" : "0..2047";
}

static he_status encrypt_rows(const keys *with, he_table **out, const job_input *job) {
  const size_t columns = job_columns(job->kind);
  mpz_t values[VARIANTS];
  mpz_srcptr cells[VARIANTS];
  he_encoder *encoder = NULL;
  const he_key *key = with->public_key ? with->public_key : with->secret_key;
  he_status status = he_encoder_new(with->ev, &encoder, key, NULL, NULL, NULL);
  /* The other schemes have no missing cells to hide. */
  if (status == HE_OK)
    status = he_encoder_set_public_missing(with->ev, encoder, true);
  for (size_t column = 0; column < columns; column++) {
    mpz_init(values[column]);
    cells[column] = values[column];
    char *name = app_format("x%zu", column);
    if (status == HE_OK)
      status = he_encoder_add_column(with->ev, encoder, name, type_of(job->kind, column), NULL);
    free(name);
  }
  for (size_t row = 0; status == HE_OK && row < job->rows; row++) {
    for (size_t column = 0; column < columns; column++)
      mpz_set_ui(values[column], job_cell(job, row, column));
    status = he_encoder_add_row(with->ev, encoder, NULL, cells, columns);
  }
  if (status == HE_OK)
    status = he_encoder_finish(with->ev, out, encoder);
  for (size_t column = 0; column < columns; column++)
    mpz_clear(values[column]);
  he_encoder_free(encoder);
  return status;
}

/* Of a row in a long compact table, since a short one is mostly its header. */
static he_status row_bytes(const keys *with, double *out, const he_table *like) {
  enum { ROWS = 1 << 16 };
  const char *names[VARIANTS], *types[VARIANTS];
  const size_t columns = he_table_columns(like);
  for (size_t column = 0; column < columns; column++) {
    names[column] = he_table_column_name(like, column);
    types[column] = he_table_column_type(like, column);
  }
  he_table *sketch = NULL;
  he_status status = he_evaluator_set_layout(with->ev, HE_LAYOUT_COMPACT);
  if (status == HE_OK)
    status = he_table_sketch_public_missing(with->ev, &sketch, he_table_params(like), ROWS, names,
                                            types, columns);
  if (status == HE_OK)
    status = he_evaluator_set_layout(with->ev, HE_LAYOUT_AUTOMATIC);
  *out = (double)he_table_bytes(sketch) / ROWS;
  he_table_free(sketch);
  return status;
}

/* Runs the job, or only estimates it if `cost` is not NULL. */
static he_status compute(he_evaluator *ev, he_table **out, he_cost **cost, job_kind kind,
                         const he_table *input) {
  char *text = program_of(kind);
  he_program *program = NULL;
  he_job *job = NULL;
  he_status status = he_program_parse(ev, &program, text, strlen(text), NULL, 0);
  if (status == HE_OK)
    status = he_job_new(ev, &job, program, &input, 1, 0);
  if (status == HE_OK)
    status = cost ? he_job_cost(ev, cost, job) : he_job_start(ev, job, NULL, NULL);
  if (status == HE_OK && !cost)
    status = he_job_finish(ev, out, job);
  he_job_free(job);
  he_program_free(program);
  free(text);
  return status;
}

typedef struct {
  uint64_t rows, answer;
} checksum;

static bool add_to_checksum(void *context, const char *label, const mpz_srcptr *cells,
                            size_t count) {
  (void)label;
  checksum *so_far = context;
  if (count != 1 || !cells[0] || !mpz_fits_ulong_p(cells[0]))
    return false;
  so_far->answer += ++so_far->rows * mpz_get_ui(cells[0]);
  return true;
}

static bool compute_and_decrypt(const keys *with, trial *out, job_kind kind,
                                const he_table *input) {
  he_table *output = NULL;
  checksum results = {0};
  double clock = app_seconds();
  bool ok = compute(with->ev, &output, NULL, kind, input) == HE_OK;
  out->compute = take_elapsed(&clock);
  ok = ok &&
       he_table_decrypt(with->ev, with->secret_key, output, add_to_checksum, &results) == HE_OK;
  out->decrypt = take_elapsed(&clock);
  out->answer = results.answer;
  he_table_free(output);
  return ok;
}

static bool run_job(bench_session *bench, trial *out, void *context, const job_input *job) {
  const keys *with = context;
  he_table *input = NULL;
  he_cost *cost = NULL;
  double clock = app_seconds();
  bool ok = encrypt_rows(with, &input, job) == HE_OK;
  out->encrypt = take_elapsed(&clock);
  out->bytes = (double)he_table_bytes(input);
  if (ok && job->is_day) {
    ok = compute(with->ev, NULL, &cost, job->kind, input) == HE_OK;
    out->compute = ok ? he_cost_figure(cost, 0, HE_EVAL_SECONDS) : 0;
    out->is_estimate = out->compute > DAY_LIMIT_SECONDS;
  } else if (ok && !with->public_key && he_table_layout(input) == HE_LAYOUT_COMPACT) {
    ok = row_bytes(with, &out->bytes, input) == HE_OK;
    out->bytes *= (double)job->rows;
  }
  ok = ok && (out->is_estimate || compute_and_decrypt(with, out, job->kind, input));
  he_cost_free(cost);
  he_table_free(input);
  return ok || BENCH_FAIL(bench, "%s", he_message(with->ev));
}

bool measure_libhe(bench_session *bench, scheme_results *out) {
  keys with = {.ev = app_need(he_evaluator_new())};
  he_evaluator_set_portable(with.ev, bench->options.portable);
  he_params *params = NULL;
  he_key **public_key = out->scheme->public_key ? &with.public_key : NULL;
  out->estimates_compute = true;
  double clock = app_seconds();
  bool ok = he_evaluator_set_threads(with.ev, 1) == HE_OK &&
            he_params_preset(with.ev, &params, out->scheme->variant, out->scheme->size) == HE_OK &&
            he_keygen(with.ev, &with.secret_key, public_key, &with.eval_key, params) == HE_OK &&
            he_evaluator_set_key(with.ev, with.eval_key) == HE_OK;
  const double keygen_seconds = take_elapsed(&clock);
  for (job_kind job = 0; job < JOBS; job++)
    bench_samples_add(&out->jobs[job].keygen, keygen_seconds);
  out->security_bits = he_params_security_bits(params);
  ok = ok ? run_trials(bench, out, run_job, &with) : BENCH_FAIL(bench, "%s", he_message(with.ev));
  he_evaluator_free(with.ev);
  he_key_free(with.eval_key);
  he_key_free(with.public_key);
  he_key_free(with.secret_key);
  he_params_free(params);
  return ok;
}
