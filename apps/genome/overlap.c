#include "genome/overlap.h"

#include <stdlib.h>
#include <string.h>

#include "common/report.h"
#include "csv/number.h"

static const struct {
  const char *key, *words;
} OUTCOMES[GENOME_OUTCOMES] = {
    [GENOME_UNSUPPORTED] = {"unsupported", "unsupported, such as haplotypes and HLA alleles"},
    [GENOME_UNPLACED] = {"unplaced", "with nothing in the scoring file to find them by"},
    [GENOME_ABSENT] = {"absent", "absent from the genotypes"},
    [GENOME_UNSEQUENCED] = {"unsequenced", "in gaps of the gVCF, which were not sequenced"},
    [GENOME_UNCLEAR_REFERENCE] = {"unclear_reference",
                                  "absent, and the reference does not settle their allele, as "
                                  "under a deletion or on a chromosome with no records"},
    [GENOME_FROM_REFERENCE] = {"from_reference", "absent, and counted as homozygous reference"},
    [GENOME_OTHER_ALLELES] = {"other_alleles", "with other alleles than the score's"},
    [GENOME_OTHER_STRAND] = {"other_strand", "perhaps on the other strand (see --flip-strands)"},
    [GENOME_FILTERED] = {"filtered", "that failed FILTER"},
    [GENOME_UNCALLED] = {"uncalled", "with no call"},
    [GENOME_FLIPPED] = {"flipped", "of those matched were flipped to the other strand"},
    [GENOME_MATCHED] = {"matched", NULL},
};

/* A number without a percent sign is a fraction. */
app_status genome_parse_share(app_context *app, uint32_t *out, const char *text) {
  const size_t length = strlen(text);
  const bool is_percent = length > 0 && text[length - 1] == '%';
  const char *digits = app_keep(app, app_format("%.*s", (int)(length - is_percent), text));
  csv_number share;
  csv_number_init(&share);
  bool fits = csv_number_parse(&share, digits, CSV_POINT);
  (void)csv_number_round(share.digits, &share, is_percent ? 7 : 9);
  fits = fits && mpz_sgn(share.digits) >= 0 && mpz_cmp_ui(share.digits, GENOME_WHOLE_SHARE) <= 0;
  *out = (uint32_t)mpz_get_ui(share.digits);
  csv_number_clear(&share);
  return fits ? APP_OK
              : APP_FAIL(app, APP_MISTAKE,
                         "--min-overlap takes a share such as 10%% or 0.1, not '%s'", text);
}

static size_t count_variants(const genome_score *score, size_t which) {
  size_t count = 0;
  for (size_t i = 0; i < score->variant_count; i++)
    count += genome_is_in_score(score, i, which);
  return count;
}

size_t genome_least_calls(const genome_score *score, size_t which, uint32_t share) {
  return (count_variants(score, which) * share + GENOME_WHOLE_SHARE - 1) / GENOME_WHOLE_SHARE;
}

app_status genome_check_shares(app_context *app, const genome_score *score, const size_t *found,
                               uint32_t share, const char *what) {
  const double percent = 100.0 * share / GENOME_WHOLE_SHARE;
  size_t failing = 0;
  for (size_t which = 0; which < score->score_count; which++) {
    if (found[which] >= genome_least_calls(score, which, share))
      continue;
    if (++failing == score->score_count)
      return APP_FAIL(app, APP_FAILED,
                      "the overlap is too small: %zu of %zu variants %s, which is under %g%%; "
                      "check the genome builds, or lower --min-overlap",
                      found[which], count_variants(score, which), what, percent);
    app_warn(app, "%s will be NA: %zu of its %zu variants %s, which is under %g%%",
             score->names[which], found[which], count_variants(score, which), what, percent);
  }
  return APP_OK;
}

static bool counts(genome_outcome outcome) {
  return outcome >= GENOME_FLIPPED || outcome == GENOME_FROM_REFERENCE;
}

genome_overlap genome_overlap_of(const genome_calls *calls, uint32_t share) {
  const genome_score *score = calls->score;
  const size_t scores = score->score_count, samples = calls->sample_count;
  genome_overlap overlap = {.has_enough = app_zeroed(samples * scores + 1, sizeof(bool))};
  size_t *called = app_zeroed(samples * scores + 1, sizeof *called);
  for (size_t i = 0; i < score->variant_count; i++) {
    overlap.variants[calls->outcomes[i]]++;
    for (size_t sample = 0; counts(calls->outcomes[i]) && sample < samples; sample++) {
      const bool is_called = genome_copies(calls, i, sample) != GENOME_NO_CALL;
      overlap.missing_calls += !is_called;
      for (size_t which = 0; is_called && which < scores; which++)
        called[sample * scores + which] += genome_is_in_score(score, i, which);
    }
  }
  overlap.variants[GENOME_MATCHED] += overlap.variants[GENOME_FLIPPED];
  for (size_t which = 0; which < scores; which++) {
    const size_t least = genome_least_calls(score, which, share);
    for (size_t at = which; at < samples * scores; at += scores)
      overlap.has_enough[at] = called[at] >= least;
  }
  for (size_t sample = 0; sample < samples; sample++)
    overlap.sparse_samples += memchr(overlap.has_enough + sample * scores, false, scores) != NULL;
  free(called);
  return overlap;
}

app_status genome_check_overlap(app_context *app, const genome_calls *calls,
                                const genome_overlap *overlap, uint32_t share) {
  const genome_score *score = calls->score;
  const size_t *variants = overlap->variants;
  app_note(app, "matched %zu of %zu variants", variants[GENOME_MATCHED], score->variant_count);
  for (genome_outcome outcome = 0; outcome < GENOME_MATCHED; outcome++)
    if (variants[outcome])
      app_note(app, "  %zu %s", variants[outcome], OUTCOMES[outcome].words);
  size_t *found = app_keep(app, app_zeroed(score->score_count + 1, sizeof *found));
  for (size_t i = 0; i < score->variant_count; i++)
    for (size_t which = 0; counts(calls->outcomes[i]) && which < score->score_count; which++)
      found[which] += genome_is_in_score(score, i, which);
  APP_TRY(genome_check_shares(app, score, found, share, "matched"));
  /* A panel's overlap is judged later, for each score. */
  if (!score->score_count && share && !variants[GENOME_MATCHED] && !variants[GENOME_FROM_REFERENCE])
    return APP_FAIL(app, APP_FAILED, "no site of the panel matched; check the genome builds");
  if (overlap->missing_calls)
    app_note(app, "missing or conflicting calls add 0: there are %zu", overlap->missing_calls);
  if (overlap->sparse_samples)
    app_warn(app, "%zu of %zu samples have too few calls, and will score NA",
             overlap->sparse_samples, calls->sample_count);
  return APP_OK;
}

void genome_print_overlap_json(const genome_calls *calls, const genome_overlap *overlap,
                               const he_params *params) {
  json_t *object = app_json_preset(params);
  app_json_set(object, "samples", app_json_number((double)calls->sample_count));
  app_json_set(object, "variants", app_json_number((double)calls->score->variant_count));
  for (genome_outcome outcome = GENOME_OUTCOMES; outcome-- > 0;)
    app_json_set(object, OUTCOMES[outcome].key,
                 app_json_number((double)overlap->variants[outcome]));
  app_json_set(object, "missing_calls", app_json_number((double)overlap->missing_calls));
  app_json_print(object);
}
