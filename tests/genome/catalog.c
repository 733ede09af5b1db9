/* Real files of the PGS Catalog and of Genome in a Bottle. */
#include <stdlib.h>

#include "scoring.h"

#define PSA "data/PGS003378_hmPOS_GRCh38.txt.gz"
#define HG001 "data/HG001_GIAB.vcf.gz"

void check_catalog_scores(const char *preset) {
  make_keys(preset);
  shell("ln -s '%s' data", outside_data("genome"));
  ck_assert_str_eq(scores_of(PSA, "data/HG001_derived_23andme.txt --min-overlap 40%", ""),
                   "sample,score\nsample,1.894600\n");
  assert_refused(encrypt_genotypes(PSA, HG001), 1, "--absent skip", "dosages.he");
  assert_refused(encrypt_genotypes(PSA, HG001 " --absent skip"), 1, "under 75%", "dosages.he");
  outcome run = encrypt_genotypes(PSA, HG001 " --absent skip --min-overlap 40%");
  assert_contains(run.err, "matched 62 of 128");
  assert_contains(run.err, "1 of those matched were flipped");
  const char *json = score_dosages(PSA, "--json").out;
  assert_contains(json, "\"denoises\":");
  ck_assert_int_le(strtol(strstr(json, "\"denoises\":") + 11, NULL, 10), 2000);
  ck_assert_str_eq(shell("he decrypt --key k/secret.key scores.he").out,
                   "sample,score\nHG001,2.061700\n");
  ck_assert_str_eq(panel_scores_of(PSA, HG001 " --absent skip --min-overlap 40%", PSA, ""),
                   "sample,score\nHG001,2.061700\n");
  assert_refused(encrypt_genotypes("data/PGS000662_hmPOS_GRCh38.txt.gz", HG001 " --absent skip"), 1,
                 "5 of 269", "dosages.he");
  assert_refused(encrypt_genotypes("data/PGS000802_hmPOS_GRCh37.txt", HG001), 1, "builds differ",
                 "dosages.he");
  assert_refused(encrypt_genotypes("data/PGS000001_hmPOS_GRCh38.txt.gz", HG001 " --absent skip"), 1,
                 "0 of 77", "dosages.he");
}
