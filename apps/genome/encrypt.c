/* The owner's side: genotypes in, a table of ciphertexts out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/options.h"
#include "genome/commands.h"
#include "genome/read/load.h"
#include "genome/read/panel.h"
#include "genome/read/score.h"
#include "genome/rows.h"

typedef struct {
  const char *key_path, *score_path, *panel_path, *out_path, *reference_path, *absent;
  uint64_t name_bytes;
  genome_layout layout;
  genome_score score;
  genome_calls calls;
  genome_overlap overlap;
  he_key *key;
} encryption;

static app_status parse(app_context *app, encryption *job, int argc, char **argv) {
  const char *overlap = "75%";
  genome_calls *calls = &job->calls;
  const app_option options[] = {
      {"key", "KEY", "secret.key or public.key", .text = &job->key_path, .required = true},
      {"score", "SCORE", "a PGS Catalog scoring file", .text = &job->score_path},
      {"panel", "SITES", "or a VCF or scoring file of the sites that later scores may use",
       .text = &job->panel_path},
      {"out", "FILE", "where the ciphertexts go", .text = &job->out_path, .required = true},
      APP_ENCODING_OPTION(&job->score.encoding),
      {"reference", "FASTA", "a VCF's absent sites are homozygous for this genome's allele",
       .text = &job->reference_path},
      {"absent", "skip", "or they were not typed, and add 0", .text = &job->absent},
      {"dosages", NULL, "use DS, where there is one, in place of GT",
       .flag = &calls->prefers_dosages},
      {"min-overlap", "SHARE", "the least share of variants that must be called (default 75%)",
       .text = &overlap},
      {"by-rsid", NULL, "ignore positions, and so genome builds", .flag = &calls->by_rsid},
      {"flip-strands", NULL, "flip a SNP's strand on the evidence of one allele too",
       .flag = &calls->flip_strands},
      {"keep-filtered", NULL, "use calls that failed FILTER or FT", .flag = &calls->keeps_filtered},
      {"name-bytes", "N", "pad each sealed sample name to N bytes (default 64)",
       .number = &job->name_bytes, .least = 1, .most = 1024},
      {0}};
  const app_command command = {
      "he-genome encrypt", "--key KEY (--score SCORE | --panel SITES) --out FILE GENOTYPES...",
      "Encrypts each sample's name, and its dosage at every site of a score or a panel. GENOTYPES\n"
      "are VCF, BCF or a chip's text, plain or gzipped, or - for standard input. Several files\n"
      "are parts of the same samples' genomes, such as a file for each chromosome.",
      options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  if (!job->score_path == !job->panel_path)
    return APP_FAIL(app, APP_MISTAKE, "give either --score or --panel");
  if (job->absent && strcmp(job->absent, "skip") != 0)
    return APP_FAIL(app, APP_MISTAKE,
                    "--absent takes only skip; for the reference, give --reference");
  if (job->absent && job->reference_path)
    return APP_FAIL(app, APP_MISTAKE, "--reference and --absent skip exclude each other");
  if (app->operands.count == 0)
    return APP_FAIL(app, APP_MISTAKE, "name the files of genotypes");
  APP_TRY(app_check_encoding(app, job->score.encoding));
  return genome_parse_share(app, &job->layout.least_share, overlap);
}

/* The indexes beside the reference are read too. */
static app_status check_output(app_context *app, const encryption *job) {
  const char *fasta =
      job->reference_path ? app_keep(app, realpath(job->reference_path, NULL)) : NULL;
  const char *inputs[] = {job->key_path,
                          job->score_path,
                          job->panel_path,
                          job->reference_path,
                          fasta ? app_keep(app, app_format("%s.fai", fasta)) : NULL,
                          fasta ? app_keep(app, app_format("%s.gzi", fasta)) : NULL};
  APP_TRY(app_check_apart(app, job->out_path, app->operands.items, app->operands.count));
  return app_check_output(app, job->out_path, inputs, sizeof inputs / sizeof *inputs);
}

static app_status read_files(app_context *app, encryption *job) {
  csv_report report = {0};
  genome_calls *calls = &job->calls;
  calls->score = &job->score;
  calls->encoding = job->score.encoding;
  const bool read =
      (job->panel_path ? genome_panel_load(&job->score, job->panel_path, &report)
                       : genome_score_load(&job->score, job->score_path, &report)) &&
      genome_calls_load(calls, app->operands.items, app->operands.count, &report) &&
      (!job->reference_path || genome_calls_fill(calls, job->reference_path, &report));
  return genome_check_read(app, read, &report);
}

static app_status check_calls(app_context *app, encryption *job) {
  const genome_calls *calls = &job->calls;
  for (size_t i = 0; i < calls->sample_count; i++)
    if (strlen(calls->samples[i]) > job->name_bytes)
      return APP_FAIL(app, APP_FAILED,
                      "the sample name %.*s has %zu bytes; give --name-bytes a round number that "
                      "is larger",
                      CSV_SHOWN(calls->samples[i]), strlen(calls->samples[i]));
  job->overlap = genome_overlap_of(calls, job->layout.least_share);
  if (job->overlap.variants[GENOME_ABSENT] && !calls->is_chip && !job->absent)
    return APP_FAIL(app, APP_FAILED,
                    "%zu of %zu sites have no record of their own, so the genotypes do not say "
                    "whether they are the reference or were not typed; for a sequenced genome give "
                    "--reference FASTA, and for typed or imputed sites --absent skip",
                    job->overlap.variants[GENOME_ABSENT], job->score.variant_count);
  if (calls->passed_over_dosages)
    app_note(app,
             "the genotypes have imputed dosages (DS), which --dosages would use in place of GT");
  if (calls->took_dosages && !calls->prefers_dosages)
    app_note(app, "records with no GT give their DS, so the file is as large as with --dosages");
  return genome_check_overlap(app, calls, &job->overlap, job->layout.least_share);
}

static void describe(encryption *job) {
  genome_layout *layout = &job->layout;
  layout->is_panel = job->panel_path != NULL;
  layout->has_dosages = job->calls.prefers_dosages || job->calls.took_dosages;
  layout->by_rsid = job->calls.by_rsid;
  layout->flip_strands = job->calls.flip_strands;
  const char *build = job->score.build ? job->score.build : "";
  (void)stpcpy(layout->source, layout->is_panel ? build : job->score.digest);
}

static app_status run(app_context *app, encryption *job, int argc, char **argv) {
  APP_TRY(parse(app, job, argc, argv));
  APP_TRY(check_output(app, job));
  APP_TRY(app_load_key(app, &job->key, job->key_path, APP_TO_ENCRYPT));
  APP_TRY(read_files(app, job));
  APP_TRY(check_calls(app, job));
  describe(job);
  APP_TRY(genome_write_rows(app, &(genome_rows){&job->layout, &job->calls, &job->overlap, job->key,
                                                job->out_path, job->name_bytes}));
  if (app->json)
    genome_print_overlap_json(&job->calls, &job->overlap, he_key_params(job->key));
  return APP_OK;
}

app_status genome_encrypt_command(app_context *app, int argc, char **argv) {
  encryption job = {.name_bytes = 64};
  app_status status = run(app, &job, argc, argv);
  he_key_free(job.key);
  free(job.overlap.has_enough);
  genome_calls_clear(&job.calls);
  genome_score_clear(&job.score);
  return status;
}
