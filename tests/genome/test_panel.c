/* A genome that is encrypted once, and scored later. */
#include "scoring.h"

#define HEADINGS "rsID,chr_name,chr_position,effect_allele,other_allele,effect_weight"
#define COLUMNS "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"
#define PANEL \
  "##reference=GRCh38\n" COLUMNS "\n1\t5\trs1\tA\tG\t.\t.\t.\n1\t9\trs2\tA\tC,T\t.\t.\t.\n" \
  "MT\t3\t.\tC\tT\t.\t.\t.\n1\t2\t.\tCGT\tC,<DEL>\t.\t.\t.\n1\t5\t.\tA\tG\t.\t.\t.\n"
#define GENOTYPES \
  COLUMNS "\tFORMAT\ta\tb\tc\td\n1\t5\t.\tA\tG,T\t.\t.\t.\tGT\t0/0\t0/1\t1/1\t0/2\n" \
          "1\t9\t.\tA\tC,T\t.\t.\t.\tGT\t0/2\t1/2\t1/1\t./" \
          ".\nMT\t3\t.\tC\tT\t.\t.\t.\tGT\t0\t1\t0/1\t0\n"

static void encrypt_panel(const char *options) {
  make_keys("paper-1024");
  write_text("panel.vcf", PANEL);
  write_text("g.vcf", GENOTYPES);
  const outcome run = shell("he-genome encrypt --key k/secret.key --panel panel.vcf --reference "
                            "reference.fa --out dosages.he g.vcf %s",
                            options);
  ck_assert_msg(run.status == 0, "%s", run.err);
}

START_TEST(either_allele_and_every_model_can_be_scored) {
  static const char *const examples[][2] = {
      {"\n,1,5,G,A,1", "0 1 2 NA"},
      {"\n,1,5,A,G,1", "2 1 0 NA"},
      {"\nrs1,,,A,,1", "2 1 0 NA"},
      {"\n,1,5,T,C,1", "2 1 0 NA"},
      {"\n,1,5,A,G,1\n,1,5,G,A,10", "2 11 20 NA"},
      {",is_dominant\n,1,5,A,G,1,True", "1 1 0 NA"},
      {",is_recessive\n,1,5,A,G,1,True", "1 0 0 NA"},
      {",dosage_0_weight,dosage_1_weight,dosage_2_weight\n,1,5,A,G,,1,2,4", "4 2 1 NA"},
      {"\n,1,9,C,A,1", "0 1 2 NA"},
      {"\n,1,9,A,C,1", "1 0 0 NA"},
      {"\n,MT,3,C,T,1", "1 0 NA 1"},
      {"\n,1,2,CGT,C,1", "2 2 2 2"},
      {"\n,1,2,CGT,C,1\n,1,5,G,A,1\n,1,9,T,A,1\n,7,7,A,G,1", "3 4 4 NA"},
  };
  encrypt_panel("");
  for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
    shell("printf '" HEADINGS "%s\\n' > s.txt", examples[i][0]);
    write_text("out.csv", later_scores_of("s.txt", "--decimals 0"));
    const char *got = shell("tail -n +2 out.csv | cut -d, -f2 | xargs | tr -d '\\n'").out;
    ck_assert_msg(strcmp(got, examples[i][1]) == 0, "%s gave %s", examples[i][0], got);
  }
}
END_TEST

START_TEST(a_score_that_the_panel_cannot_serve_is_refused) {
  static const char *const examples[][2] = {
      {HEADINGS "\n,1,5,G,A,1\n,1,6,G,A,1\n", "1 of 2 variants are on the panel"},
      {HEADINGS "\n,1,5,G,T,1\n", "0 of 1"},
      {HEADINGS "\n,1,5,C,,1\n", "0 of 1"},
      {"#genome_build=hg19\n" HEADINGS "\n,1,5,G,A,1\n", "the panel is on GRCh38"},
      {HEADINGS "\nrs1,1,900,G,A,1\n", "builds seem to differ"},
      {HEADINGS ",is_dominant\n,1,5,G,A,1,True\n", "not additive"},
  };
  encrypt_panel("--dosages");
  for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
    write_text("s.txt", examples[i][0]);
    assert_refused(score_dosages("s.txt", ""), 1, examples[i][1], "scores.he");
  }
  write_text("s.txt", examples[0][0]);
  ck_assert_str_eq(later_scores_of("s.txt", "--decimals 0 --min-overlap 50%"),
                   "sample,score\na,0\nb,1\nc,2\nd,NA\n");
}
END_TEST

START_TEST(a_panel_may_have_only_rsids) {
  make_keys("paper-1024");
  shell("grep -v '^#' score.txt | cut -f 1,4,5 > sites.txt");
  ck_assert_str_eq(panel_scores_of("sites.txt", "23andme.txt", "score.txt", ""),
                   "sample,score\nsample,0.883300\n");
}
END_TEST

START_TEST(a_panel_that_is_no_use_is_refused) {
  static const char *const examples[][2] = {
      {COLUMNS "\n", "lists no site"},
      {COLUMNS "\n1\t5\t.\tA\tG\n", "line 3: the record has 5 columns"},
      {COLUMNS "\n1\tx\t.\tA\tG\t.\t.\t.\n", "is not a position"},
      {COLUMNS "\n9\t5\t.\tA\tG\t.\t.\t.\n", "no site of the panel matched"},
  };
  make_keys("paper-1024");
  for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
    write_text("p", examples[i][0]);
    assert_refused(shell("he-genome encrypt --key k/secret.key --panel p --out d.he 23andme.txt"),
                   1, examples[i][1], "d.he");
  }
  assert_refused(encrypt_genotypes("score.txt", "--panel p 23andme.txt"), 2, "either",
                 "dosages.he");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, either_allele_and_every_model_can_be_scored);
  tcase_add_test(tests, a_score_that_the_panel_cannot_serve_is_refused);
  tcase_add_test(tests, a_panel_may_have_only_rsids);
  tcase_add_test(tests, a_panel_that_is_no_use_is_refused);
}
