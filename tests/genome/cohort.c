/* A cohort with negative and tiny weights, missing and haploid calls, and sites of three alleles.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "scoring.h"

enum { SAMPLES = 18, VARIANTS = 10, SCORES = 2 };

typedef struct {
  bool has_dosages;
  double sums[SAMPLES][SCORES];
} cohort;

/* Gives the effect allele's copies. */
static double write_call(FILE *vcf, const cohort *all, bool single_copy, int alleles, int effect) {
  const int first = (int)random_below(alleles), second = (int)random_below(alleles);
  const uint64_t kind = random_below(8);
  if (kind == 0) {
    fputs("\t./.", vcf);
    return 0;
  }
  const int ploidy = kind == 1 || single_copy ? 1 : 2;
  double copies = (first == effect) + (ploidy == 2 && second == effect);
  if (ploidy == 1)
    fprintf(vcf, "\t%d", first);
  else
    fprintf(vcf, "\t%d%c%d", first, kind == 2 ? '|' : '/', second);
  if (all->has_dosages && kind != 3) {
    const double dosage = (double)random_below(1000 * ploidy + 1) / 1000;
    fprintf(vcf, ":%g", dosage);
    copies = effect ? dosage : ploidy - dosage;
  }
  return single_copy ? copies : 2 * copies / ploidy;
}

static void write_cohort(cohort *all) {
  FILE *vcf = fopen("cohort.vcf", "w"), *score = fopen("weights.txt", "w");
  fputs("##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype\">\n"
        "##FORMAT=<ID=DS,Number=A,Type=Float,Description=\"Dosage\">\n"
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT",
        vcf);
  for (int sample = 0; sample < SAMPLES; sample++)
    fprintf(vcf, "\tS%d", sample);
  fputc('\n', vcf);
  fputs("locus_name\tchr_name\tchr_position\teffect_allele\tother_allele\teffect_weight_a\t"
        "effect_weight_b\n",
        score);
  for (int i = 0; i < VARIANTS; i++) {
    const bool single_copy = i == VARIANTS - 1;
    const char *chromosome = single_copy ? "MT" : "1";
    /* plink2 reads no dosages at a site of three alleles. */
    const int alleles = i % 3 == 1 && !all->has_dosages ? 3 : 2, effect = i / 3 % alleles;
    const double weights[SCORES] = {i == 2 ? 4e-7
                                           : (i % 2 ? -1e-8 : 1e-8) * (double)random_below(5000000),
                                    (double)random_below(200) / 100 - 1};
    fprintf(score, "v%d\t%s\t%d\t%c\t%c\t%.8f\t%.2f\n", i, chromosome, 100 + i, "ACG"[effect],
            effect ? 'A' : 'C', weights[0], weights[1]);
    fprintf(vcf, "%s\t%d\tv%d\tA\t%s\t.\tPASS\t.\t%s", chromosome, 100 + i, i,
            alleles == 3 ? "C,G" : "C", all->has_dosages ? "GT:DS" : "GT");
    for (int sample = 0; sample < SAMPLES; sample++) {
      const double copies = write_call(vcf, all, single_copy, alleles, effect);
      for (int which = 0; which < SCORES; which++)
        all->sums[sample][which] += weights[which] * copies;
    }
    fputc('\n', vcf);
  }
  fclose(vcf);
  fclose(score);
}

/* Lines of a heading, and then a name and its scores. */
static void read_scores(cohort *out, const char *text) {
  for (int sample = 0; sample < SAMPLES; sample++) {
    char name[16];
    snprintf(name, sizeof name, "\nS%d,", sample);
    assert_contains(text, name);
    char *next = strstr(text, name) + strlen(name) - 1;
    for (int which = 0; which < SCORES; which++)
      out->sums[sample][which] = strtod(next + 1, &next);
  }
}

void check_generated_cohort(const char *preset, bool with_plink, int kind) {
  cohort expected = {.has_dosages = kind & ON_DOSAGES}, got;
  write_cohort(&expected);
  if (with_plink)
    read_scores(&expected,
                shell("plink2 --silent --threads 1 --memory 640 --vcf cohort.vcf %s --out plink "
                      "--score weights.txt 1 4 header cols=scoresums no-mean-imputation "
                      "--score-col-nums 6,7 && tr '\\t' , < plink.sscore",
                      expected.has_dosages ? "dosage=DS" : "")
                    .out);
  make_keys(preset);
  const char *options =
      expected.has_dosages ? "cohort.vcf --min-overlap 0 --dosages" : "cohort.vcf --min-overlap 0";
  read_scores(&got, kind & ON_PANEL ? panel_scores_of("cohort.vcf", options, "weights.txt", "")
                                    : scores_of("weights.txt", options, ""));
  /* plink2 prints six digits, and holds a dosage to the nearest 1/16384. */
  const double of_dosages = expected.has_dosages ? VARIANTS / 16384.0 : 0;
  for (int sample = 0; sample < SAMPLES; sample++)
    for (int which = 0; which < SCORES; which++) {
      const double sum = expected.sums[sample][which];
      ck_assert_double_eq_tol(got.sums[sample][which], sum,
                              0.501e-6 + with_plink * (5e-6 * fabs(sum) + of_dosages));
    }
}
