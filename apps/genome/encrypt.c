/* The owner's side: genotypes in, a table of ciphertexts out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/options.h"
#include "common/progress.h"
#include "genome/commands.h"

typedef struct {
  const char *key_path, *score_path, *out_path, *reference_path, *genotypes_path;
  double least_percent;
  genome_score score;
  genome_note note;
  genome_calls calls;
  he_key *key;
  he_encoder *encoder;
  mpz_t values[3]; /* 0, 1 and 2 */
} encryption;

/* A number without a percent sign is a fraction. */
static app_status parse_overlap(app_context *app, double *percent, const char *text) {
  char *end;
  *percent = strtod(text, &end);
  if (!*end)
    *percent = 100 * *percent * (1 - 1e-14); /* 100 * 0.07 is above 7 */
  if (end == text || (*end && strcmp(end, "%") != 0) || !(*percent >= 0 && *percent <= 100))
    return APP_FAIL(app, APP_MISTAKE, "--min-overlap takes a share such as 10%% or 0.1, not '%s'",
                    text);
  return APP_OK;
}

static app_status parse(app_context *app, encryption *job, int argc, char **argv) {
  const char *overlap = "25%";
  const app_option options[] = {
      {"key", "KEY", "secret.key or public.key", .text = &job->key_path, .required = true},
      {"score", "SCORE", "a PGS Catalog scoring file", .text = &job->score_path, .required = true},
      {"out", "FILE", "where the ciphertexts go", .text = &job->out_path, .required = true},
      APP_ENCODING_OPTION(&job->score.encoding),
      {"reference", "FASTA", "count absent sites as homozygous for this genome's allele",
       .text = &job->reference_path},
      {"min-overlap", "SHARE", "the least share of variants that must match (default 25%)",
       .text = &overlap},
      {"by-rsid", NULL, "ignore positions, and so genome builds", .flag = &job->calls.by_rsid},
      {"flip-strands", NULL, "try the other strand where a SNP's alleles do not fit",
       .flag = &job->calls.flip_strands},
      {0}};
  const app_command command = {
      "he-genome encrypt", "--key KEY --score SCORE --out FILE GENOTYPES",
      "Encrypts each sample's dosage at every site of a score. GENOTYPES is VCF, BCF or 23andMe\n"
      "text, plain or gzipped, or - for standard input.",
      options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  if (app->operands.count != 1)
    return APP_FAIL(app, APP_MISTAKE, "name one file of genotypes");
  job->genotypes_path = app->operands.items[0];
  return parse_overlap(app, &job->least_percent, overlap);
}

static app_status match(app_context *app, encryption *job) {
  csv_report report = {0};
  genome_calls *calls = &job->calls;
  calls->score = &job->score;
  calls->encoding = job->score.encoding;
  bool read = genome_calls_load(calls, job->genotypes_path, &report) &&
              (!job->reference_path || genome_calls_fill(calls, job->reference_path, &report));
  APP_TRY(genome_check_read(app, read, &report));
  return genome_check_overlap(app, calls, job->least_percent);
}

/* An absent call is an encrypted 0 like any other: a missing cell would be public. */
static unsigned term_value(genome_model model, unsigned copies) {
  if (copies == GENOME_NO_CALL)
    return 0;
  if (model == GENOME_COPIES)
    return copies;
  return model == GENOME_AT_LEAST_1 ? copies >= 1 : copies == model - GENOME_IS_0;
}

static app_status write_table(app_context *app, encryption *job) {
  const genome_term *terms = job->score.terms;
  size_t count = job->score.term_count, samples = job->calls.sample_count;
  /* A score is a sum, which tallies make fast, and a table has thousands of columns. */
  APP_TRY(app_check(app, he_evaluator_set_layout(app->ev, HE_LAYOUT_COMPACT)));
  APP_TRY(app_check(app, he_encoder_new(app->ev, &job->encoder, job->key, job->out_path, "sample",
                                        job->note.text)));
  /* No cell is ever missing, so none needs a bit to hide that. */
  APP_TRY(app_check(app, he_encoder_set_public_missing(app->ev, job->encoder, true)));
  for (size_t i = 0; i < count; i++) {
    char name[32];
    snprintf(name, sizeof name, GENOME_COLUMN_NAME, i);
    const char *type = terms[i].model == GENOME_COPIES ? "0..2" : "0..1";
    APP_TRY(app_check(app, he_encoder_add_column(app->ev, job->encoder, name, type, NULL)));
  }
  mpz_srcptr *cells = app_keep(app, app_zeroed(count, sizeof(mpz_srcptr)));
  for (size_t sample = 0; sample < samples; sample++) {
    for (size_t i = 0; i < count; i++) {
      unsigned copies = genome_copies(&job->calls, terms[i].variant, sample);
      cells[i] = job->values[term_value(terms[i].model, copies)];
    }
    const char *label = job->calls.samples[sample];
    APP_TRY(app_check_file(app, he_encoder_add_row(app->ev, job->encoder, label, cells, count),
                           job->out_path));
    if (!app_step_advance(app, (double)(sample + 1) / (double)samples))
      return APP_INTERRUPTED;
  }
  return app_check(app, he_encoder_finish(app->ev, NULL, job->encoder));
}

/* The indexes beside the reference are read too. */
static app_status check_spares_index(app_context *app, const encryption *job) {
  const char *fasta =
      job->reference_path ? app_keep(app, realpath(job->reference_path, NULL)) : NULL;
  if (!fasta)
    return APP_OK;
  const char *indexes[] = {app_keep(app, app_format("%s.fai", fasta)),
                           app_keep(app, app_format("%s.gzi", fasta))};
  return app_check_apart(app, job->out_path, indexes, 2);
}

static app_status run(app_context *app, encryption *job, int argc, char **argv) {
  APP_TRY(parse(app, job, argc, argv));
  const char *inputs[] = {job->key_path, job->score_path, job->genotypes_path, job->reference_path};
  APP_TRY(check_spares_index(app, job));
  APP_TRY(app_check_output(app, job->out_path, inputs, 4));
  APP_TRY(app_load_key(app, &job->key, job->key_path, APP_TO_ENCRYPT));
  APP_TRY(genome_load_score(app, &job->score, &job->note, job->score_path));
  APP_TRY(match(app, job));
  if (!job->calls.is_chip)
    app_note(app, "the server will see the samples' names");
  app_step_begin_by_hand(app, "encrypting");
  APP_TRY(write_table(app, job));
  app_step_end(app);
  if (app->json)
    genome_print_overlap_json(&job->calls, he_key_params(job->key));
  return APP_OK;
}

app_status genome_encrypt_command(app_context *app, int argc, char **argv) {
  encryption job = {0};
  for (unsigned i = 0; i < 3; i++)
    mpz_init_set_ui(job.values[i], i);
  app_status status = run(app, &job, argc, argv);
  mpz_clears(job.values[0], job.values[1], job.values[2], NULL);
  he_encoder_free(job.encoder);
  he_key_free(job.key);
  genome_calls_clear(&job.calls);
  genome_score_clear(&job.score);
  return status;
}
