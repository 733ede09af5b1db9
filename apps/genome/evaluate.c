/* The server's side: weighs each sample's row of the table. */
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/options.h"
#include "common/progress.h"
#include "common/report.h"
#include "csv/number.h"
#include "genome/commands.h"
#include "genome/overlap.h"
#include "genome/read/score.h"
#include "genome/weights.h"

typedef struct {
  const char *key_path, *score_path, *out_path, *table_path, *checkpoint, *above, *overlap;
  bool log_weights, raw_weights;
  uint64_t places;
  csv_number threshold;
  genome_score score;
  genome_layout layout;
  genome_matches matches;
  he_key *key;
  he_table *table;
  genome_weights *weights; /* [score] */
  he_weighted_sum *sums;   /* [score] */
  size_t sum_count;
} scoring;

/* A whole number is greater than x exactly if it is greater than the floor of x. */
static app_status parse_threshold(app_context *app, scoring *in) {
  if (csv_number_is_past_limit(in->above))
    return APP_FAIL(app, APP_MISTAKE, "the value of --above " CSV_PAST_LIMIT);
  if (strchr(in->above, ',') || !csv_number_parse(&in->threshold, in->above, CSV_POINT))
    return APP_FAIL(app, APP_MISTAKE, "--above takes a number such as 1.5");
  const long exponent = in->threshold.exponent + (long)in->places;
  mpz_t power;
  mpz_init(power);
  mpz_ui_pow_ui(power, 10, (unsigned long)labs(exponent));
  (exponent >= 0 ? mpz_mul : mpz_fdiv_q)(in->threshold.digits, in->threshold.digits, power);
  mpz_clear(power);
  return APP_OK;
}

static app_status parse(app_context *app, scoring *in, int argc, char **argv) {
  const app_option options[] = {
      {"key", "KEY", "eval.key", .text = &in->key_path, .required = true},
      {"score", "SCORE", "the scoring file that encrypt had, or any on its panel",
       .text = &in->score_path, .required = true},
      {"out", "FILE", "where the encrypted scores go", .text = &in->out_path, .required = true},
      APP_ENCODING_OPTION(&in->score.encoding),
      {"log-weights", NULL, "the weights are ratios: sum their natural logarithms",
       .flag = &in->log_weights},
      {"raw-weights", NULL, "sum ratios as they stand", .flag = &in->raw_weights},
      {"above", "X", "give only whether the score is greater than X", .text = &in->above},
      {"decimals", "D", "decimal places of the score (default 6)", .number = &in->places,
       .most = 12},
      {"min-overlap", "SHARE", "on a panel, in place of the share that encrypt had",
       .text = &in->overlap},
      {"checkpoint", "DIR", "keep finished samples here, and resume from them",
       .text = &in->checkpoint},
      {0}};
  const app_command command = {
      "he-genome score", "--key DIR/eval.key --score SCORE --out FILE FILE",
      "Scores the samples in a file from `he-genome encrypt`.", options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  if (app->operands.count != 1)
    return APP_FAIL(app, APP_MISTAKE, "name one file from `he-genome encrypt`");
  if (in->log_weights && in->raw_weights)
    return APP_FAIL(app, APP_MISTAKE, "--log-weights and --raw-weights exclude each other");
  in->table_path = app->operands.items[0];
  APP_TRY(app_check_encoding(app, in->score.encoding));
  return in->above ? parse_threshold(app, in) : APP_OK;
}

static app_status load(app_context *app, scoring *in) {
  const char *inputs[] = {in->key_path, in->score_path, in->table_path};
  csv_report report = {0};
  APP_TRY(app_check_output(app, in->out_path, inputs, 3));
  APP_TRY(app_check_checkpoint(app, in->out_path, in->checkpoint));
  APP_TRY(genome_check_read(app, genome_score_load(&in->score, in->score_path, &report), &report));
  if (in->score.has_ratios && !in->log_weights && !in->raw_weights)
    return APP_FAIL(app, APP_FAILED,
                    "%s declares its weights as ratios, whose sum is no log risk; give "
                    "--log-weights to sum their logarithms, or --raw-weights if they are those "
                    "already",
                    in->score_path);
  APP_TRY(app_load_key(app, &in->key, in->key_path, APP_TO_COMPUTE));
  return app_load_table(app, &in->table, in->table_path, in->key, in->key_path);
}

static app_status match(app_context *app, scoring *in) {
  genome_layout *layout = &in->layout;
  const char *note = he_table_note(in->table);
  if (!note || !genome_layout_parse(layout, note))
    return APP_FAIL(app, APP_FAILED, "%s was not made by `he-genome encrypt`", in->table_path);
  const uint32_t encrypted_for = layout->least_share;
  if (in->overlap)
    APP_TRY(genome_parse_share(app, &layout->least_share, in->overlap));
  if (layout->is_panel)
    return genome_look_up(app, &in->matches, &in->score, layout, in->table);
  if (strcmp(layout->source, in->score.digest) != 0)
    return APP_FAIL(app, APP_FAILED,
                    "%s was encrypted for a different scoring file than %s; to apply many scores, "
                    "encrypt with --panel",
                    in->table_path, in->score_path);
  if (layout->least_share != encrypted_for)
    return APP_FAIL(app, APP_MISTAKE, "%s has no panel, so encrypt has settled --min-overlap",
                    in->table_path);
  return APP_OK;
}

static const char *name_result(app_context *app, const scoring *in, const char *name) {
  if (!in->above)
    return app_keep(app, app_format("%s", name));
  return strcmp(name, "score") == 0 ? "above" : app_keep(app, app_format("%s_above", name));
}

static app_status prepare(app_context *app, scoring *in) {
  const genome_weighing weighing = {&in->score, &in->layout, &in->matches, in->log_weights};
  in->sum_count = in->score.score_count;
  in->weights = app_keep(app, app_zeroed(in->sum_count, sizeof *in->weights));
  in->sums = app_keep(app, app_zeroed(in->sum_count, sizeof *in->sums));
  for (size_t i = 0; i < in->sum_count; i++) {
    genome_weights *weights = &in->weights[i];
    APP_TRY(genome_weigh(app, weights, &weighing, i));
    in->sums[i] = (he_weighted_sum){.name = name_result(app, in, in->score.names[i]),
                                    .weights = weights->score,
                                    .places = (unsigned)in->places,
                                    .above = in->above ? in->threshold.digits : NULL,
                                    .condition = weights->calls,
                                    .least = weights->least};
  }
  return APP_OK;
}

static app_status compute(app_context *app, scoring *in) {
  he_cost *cost = NULL;
  APP_TRY(app_check(app, he_evaluator_set_key(app->ev, in->key)));
  APP_TRY(app_check_file(app,
                         he_table_weigh_cost(app->ev, &cost, in->table, in->sums, in->sum_count),
                         in->score_path));
  app_report_estimate(app, cost);
  he_cost_free(cost);
  app_step_begin(app, "scoring");
  APP_TRY(app_check(app, he_table_weigh(app->ev, NULL, in->out_path, in->checkpoint, in->table,
                                        in->sums, in->sum_count)));
  app_step_end(app);
  app_report_counts(app, app_counts_spent(app->ev));
  return APP_OK;
}

static app_status run(app_context *app, scoring *in, int argc, char **argv) {
  APP_TRY(parse(app, in, argc, argv));
  APP_TRY(load(app, in));
  APP_TRY(match(app, in));
  APP_TRY(prepare(app, in));
  const size_t variants = in->score.variant_count;
  genome_score_clear(&in->score);
  APP_TRY(compute(app, in));
  if (app->json) {
    json_t *object = app_json_preset(he_key_params(in->key));
    app_json_set(object, "samples", app_json_number((double)he_table_rows(in->table)));
    app_json_set(object, "variants", app_json_number((double)variants));
    if (in->layout.is_panel)
      app_json_set(object, "on_panel", app_json_number((double)in->matches.count));
    app_json_counts(object, app_counts_spent(app->ev));
    app_json_print(object);
  }
  return APP_OK;
}

app_status genome_score_command(app_context *app, int argc, char **argv) {
  scoring in = {.places = 6};
  csv_number_init(&in.threshold);
  app_status status = run(app, &in, argc, argv);
  for (size_t i = 0; i < in.sum_count; i++) {
    he_weights_free(in.weights[i].score);
    he_weights_free(in.weights[i].calls);
  }
  free(in.matches.items);
  he_table_free(in.table);
  he_key_free(in.key);
  genome_score_clear(&in.score);
  csv_number_clear(&in.threshold);
  return status;
}
