/* The server's side: writes the score as a program, and runs it over the table. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/options.h"
#include "common/progress.h"
#include "common/report.h"
#include "genome/commands.h"

typedef struct {
  const char *key_path, *score_path, *out_path, *table_path, *checkpoint, *above;
  uint64_t places;
  csv_number threshold;
  genome_score score;
  he_key *key;
  he_table *table;
  he_program *program;
  he_job *job;
} scoring;

static app_status parse(app_context *app, scoring *in, int argc, char **argv) {
  const app_option options[] = {
      {"key", "KEY", "eval.key", .text = &in->key_path, .required = true},
      {"score", "SCORE", "the scoring file that was given to encrypt", .text = &in->score_path,
       .required = true},
      {"out", "FILE", "where the encrypted scores go", .text = &in->out_path, .required = true},
      APP_ENCODING_OPTION(&in->score.encoding),
      {"above", "X", "give only whether the score is greater than X", .text = &in->above},
      {"decimals", "D", "round each weight to D decimal places (default 6)", .number = &in->places,
       .most = 12},
      {"checkpoint", "DIR", "keep finished samples here, and resume from them",
       .text = &in->checkpoint},
      {0}};
  const app_command command = {
      "he-genome score", "--key DIR/eval.key --score SCORE --out FILE FILE",
      "Scores the samples in a file from `he-genome encrypt`.", options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  if (app->operands.count != 1)
    return APP_FAIL(app, APP_MISTAKE, "name one file from `he-genome encrypt`");
  in->table_path = app->operands.items[0];
  if (in->above && csv_number_is_past_limit(in->above))
    return APP_FAIL(app, APP_MISTAKE, "the value of --above " CSV_PAST_LIMIT);
  if (in->above &&
      (strchr(in->above, ',') || !csv_number_parse(&in->threshold, in->above, CSV_POINT)))
    return APP_FAIL(app, APP_MISTAKE, "--above takes a number such as 1.5");
  return APP_OK;
}

static app_status load(app_context *app, scoring *in) {
  const char *inputs[] = {in->key_path, in->score_path, in->table_path};
  APP_TRY(app_check_output(app, in->out_path, inputs, 3));
  APP_TRY(app_check_checkpoint(app, in->out_path, in->checkpoint));
  genome_note expected;
  APP_TRY(genome_load_score(app, &in->score, &expected, in->score_path));
  APP_TRY(app_load_key(app, &in->key, in->key_path, APP_TO_COMPUTE));
  APP_TRY(app_load_table(app, &in->table, in->table_path, in->key, in->key_path));
  const char *note = he_table_note(in->table);
  if (!note || strncmp(note, GENOME_NOTE_PREFIX, strlen(GENOME_NOTE_PREFIX)) != 0)
    return APP_FAIL(app, APP_FAILED, "%s was not made by `he-genome encrypt`", in->table_path);
  if (strcmp(note, expected.text) != 0)
    return APP_FAIL(app, APP_FAILED, "%s was encrypted for a different scoring file than %s",
                    in->table_path, in->score_path);
  return APP_OK;
}

/* A whole number is greater than x exactly if it is greater than the floor of x. */
static void floor_threshold(mpz_t out, const scoring *in) {
  long exponent = in->threshold.exponent + (long)in->places;
  mpz_ui_pow_ui(out, 10, (unsigned long)labs(exponent));
  if (exponent >= 0)
    mpz_mul(out, in->threshold.digits, out);
  else
    mpz_fdiv_q(out, in->threshold.digits, out);
}

/* Such as "score = 33300*g0 - 31700*g1". Gives the number of weights that round to 0. */
static size_t write_program(FILE *text, const scoring *in) {
  size_t lost = 0;
  mpz_t number;
  mpz_init(number);
  fputs(in->above ? "above = 0" : "score = 0", text);
  for (size_t i = 0; i < in->score.term_count; i++) {
    bool exact = csv_number_round(number, &in->score.terms[i].weight, (long)in->places);
    lost += !exact && mpz_sgn(number) == 0;
    gmp_fprintf(text, "%+Zd*" GENOME_COLUMN_NAME, number, i);
  }
  if (in->above) {
    floor_threshold(number, in);
    gmp_fprintf(text, " > %Zd", number);
  }
  mpz_clear(number);
  return lost;
}

static app_status prepare(app_context *app, scoring *in) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = app_need(open_memstream(&text, &size));
  size_t lost = write_program(file, in);
  app_keep(app, app_need(fclose(file) == 0 ? text : NULL));
  if (lost)
    app_warn(app, "weights that round to 0 are lost: %zu of %zu; --decimals keeps more places",
             lost, in->score.term_count);
  APP_TRY(app_check(app, he_evaluator_set_key(app->ev, in->key)));
  APP_TRY(app_check(app, he_program_parse(app->ev, &in->program, text, size, NULL, 0)));
  const he_table *table = in->table;
  APP_TRY(app_check(app, he_job_new(app->ev, &in->job, in->program, &table, 1, 0)));
  if (!in->above)
    APP_TRY(app_check(app, he_job_set_places(app->ev, in->job, 0, (unsigned)in->places)));
  he_cost *cost = NULL;
  APP_TRY(app_check(app, he_job_cost(app->ev, &cost, in->job)));
  app_report_estimate(app, cost);
  he_cost_free(cost);
  return APP_OK;
}

static app_status run(app_context *app, scoring *in, int argc, char **argv) {
  APP_TRY(parse(app, in, argc, argv));
  APP_TRY(load(app, in));
  APP_TRY(prepare(app, in));
  app_step_begin(app, "scoring");
  APP_TRY(app_check(app, he_job_start(app->ev, in->job, in->out_path, in->checkpoint)));
  APP_TRY(app_check(app, he_job_finish(app->ev, NULL, in->job)));
  app_step_end(app);
  app_report_counts(app, app_counts_spent(app->ev));
  if (app->json) {
    json_t *object = app_json_preset(he_key_params(in->key));
    app_json_set(object, "samples", app_json_number((double)he_table_rows(in->table)));
    app_json_set(object, "variants", app_json_number((double)in->score.variant_count));
    app_json_counts(object, app_counts_spent(app->ev));
    app_json_print(object);
  }
  return APP_OK;
}

app_status genome_score_command(app_context *app, int argc, char **argv) {
  scoring in = {.places = 6};
  csv_number_init(&in.threshold);
  app_status status = run(app, &in, argc, argv);
  he_job_free(in.job);
  he_program_free(in.program);
  he_table_free(in.table);
  he_key_free(in.key);
  genome_score_clear(&in.score);
  csv_number_clear(&in.threshold);
  return status;
}
