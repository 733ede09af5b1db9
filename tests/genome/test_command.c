/* From genotypes to decrypted scores, and each refusal on the way. */
#include "scoring.h"

#define EXAMPLE_SCORES "sample,score\nS1,0.783300\nS2,1.625000\nS3,-0.250000\n"
#define PER_DOSAGE \
  "rsID\tchr_name\tchr_position\teffect_allele\tother_allele\t" \
  "dosage_0_weight\tdosage_1_weight\tdosage_2_weight\n"

START_TEST(additive_dominant_and_recessive_weights) {
  make_keys("paper-1024");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf", ""), EXAMPLE_SCORES);
  ck_assert_str_eq(scores_of("score.txt", "- < 23andme.txt", ""),
                   "sample,score\nsample,0.883300\n");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf", "--decimals 2"),
                   "sample,score\nS1,0.78\nS2,1.62\nS3,-0.26\n");
}
END_TEST

START_TEST(per_dosage_weights_add_nothing_without_a_call) {
  make_keys("paper-1024");
  write_text("dosage.txt", PER_DOSAGE ".\t1\t5\tG\tA\t1\t2\t-4\n"
                                      ".\t1\t23\tG\tT\t10\t20\t40\n"
                                      ".\t2\t22\tT\tG\t100\t200\t400\n");
  ck_assert_str_eq(scores_of("dosage.txt", "samples.vcf", "--decimals 0"),
                   "sample,score\nS1,22\nS2,6\nS3,1\n");
}
END_TEST

START_TEST(weights_that_all_round_to_zero_still_give_rows) {
  make_keys("paper-1024");
  write_text("tiny.txt", "chr_name\tchr_position\teffect_allele\teffect_weight\n1\t5\tG\t1e-9\n");
  ck_assert_str_eq(scores_of("tiny.txt", "samples.vcf", ""),
                   "sample,score\nS1,0.000000\nS2,0.000000\nS3,0.000000\n");
  assert_contains(score_dosages("tiny.txt", "").err, "round to 0");
}
END_TEST

START_TEST(one_encoding_serves_both_files) {
  make_keys("paper-1024");
  shell("iconv -t UTF-16LE score.txt >wide.txt; iconv -t UTF-16LE samples.vcf >wide.vcf");
  ck_assert_str_eq(scores_of("wide.txt", "--encoding utf-16le wide.vcf", "--encoding utf-16le"),
                   EXAMPLE_SCORES);
  assert_contains(score_dosages("wide.txt", "").err, "--encoding");
}
END_TEST

START_TEST(above_is_strict_and_exact) {
  make_keys("paper-1024");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf", "--above 0.7833"),
                   "sample,above\nS1,0\nS2,1\nS3,0\n");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf", "--above 0.78329999"),
                   "sample,above\nS1,1\nS2,1\nS3,0\n");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf", "--above -0.25000001"),
                   "sample,above\nS1,1\nS2,1\nS3,1\n");
  assert_refused(score_dosages("score.txt", "--above high"), 2, "takes a number", "scores.he");
  assert_refused(score_dosages("score.txt", "--above 0e4097"), 2, "exponent of 4096", "scores.he");
}
END_TEST

START_TEST(the_reference_fills_absent_sites_and_gains_no_index) {
  make_keys("paper-1024");
  assert_contains(encrypt_genotypes("score.txt", "samples.vcf").err, "absent sites add 0");
  shell("mkdir ref && cp reference.fa ref");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf --reference ref/reference.fa", ""),
                   "sample,score\nS1,0.983300\nS2,1.825000\nS3,-0.050000\n");
  ck_assert_str_eq(shell("ls ref").out, "reference.fa\n");
  shell("grep -v ^chr2 samples.vcf > first.vcf");
  outcome run = encrypt_genotypes("score.txt", "first.vcf --reference ref/reference.fa --json");
  assert_contains(run.out, "\"unclear_reference\": 3");
  assert_contains(run.err, "a chromosome with no records");
  assert_refused(encrypt_genotypes("score.txt", "samples.vcf --reference score.txt"), 1,
                 "must be FASTA", "dosages.he");
}
END_TEST

START_TEST(what_may_spoil_a_score_is_warned_of) {
  make_keys("paper-1024");
  shell("sed 's/12\t.\tT\tC/12\t.\tT\tTA/' samples.vcf > indel.vcf");
  assert_contains(encrypt_genotypes("score.txt", "indel.vcf").err, "than the score's add 0");
  shell("cut -f 1-6 score.txt > whole.txt; head -c -2 whole.txt > cut.txt");
  assert_contains(encrypt_genotypes("cut.txt", "samples.vcf").err,
                  "line 12: the file ends within effect_weight");
  ck_assert_ptr_null(strstr(encrypt_genotypes("whole.txt", "samples.vcf").err, "ends within"));
}
END_TEST

/* Were these taken as URLs, htslib would read the text after "data:," and the file at the root. */
START_TEST(names_are_never_urls) {
  make_keys("paper-1024");
  shell("cp samples.vcf data:,x && mkdir file: && cp reference.fa score.txt file:/");
  outcome run =
      encrypt_genotypes("file:///score.txt", "data:,x --reference file:///reference.fa --json");
  assert_contains(run.out, "\"from_reference\": 1");
}
END_TEST

START_TEST(the_file_shows_nothing_of_the_genotypes) {
  make_keys("paper-1024");
  shell("grep -v -e ^chr2 -e '\t23\t' samples.vcf | sed 's|1/1|./.|' > few.vcf");
  const char *describe = "wc -c < dosages.he; he info dosages.he; he-genome score --key k/eval.key "
                         "--score score.txt --out scores.he --json dosages.he | grep -o "
                         "'\"denoises\": [0-9]*'";
  assert_contains(encrypt_genotypes("score.txt", "samples.vcf").err, "matched 5 of 6");
  ck_assert_int_eq(shell("(%s) > full", describe).status, 0);
  assert_contains(encrypt_genotypes("score.txt", "few.vcf").err, "matched 2 of 6");
  ck_assert_int_eq(shell("(%s) | cmp - full", describe).status, 0);
}
END_TEST

START_TEST(the_scoring_file_must_be_the_same) {
  make_keys("paper-1024");
  shell("sed 's/0.25/0.26/' score.txt > other.txt; "
        "sed 's/0.25/2.5e-1/; s/$/\r/' score.txt | gzip > same.gz");
  ck_assert_int_eq(encrypt_genotypes("score.txt", "samples.vcf").status, 0);
  assert_refused(score_dosages("other.txt", ""), 1, "different scoring file", "scores.he");
  ck_assert_int_eq(score_dosages("same.gz", "").status, 0);
  shell("rm dosages.he; he encrypt --key k/secret.key --out dosages.he g0=1");
  assert_refused(score_dosages("score.txt", ""), 1, "not made by", "scores.he");
}
END_TEST

START_TEST(bad_input_leaves_no_file) {
  static const struct {
    const char *make, *score, *genotypes, *message;
  } cases[] = {
      {"sed s/=NR/=GRCh37/ score.txt > s; sed s/length=30/length=248956422/ samples.vcf > g", "s",
       "g", "the genotypes are on GRCh38 and the score is on GRCh37"},
      {"head -7 samples.vcf > g", "score.txt", "g", "1 of 6 variants matched, which is under 25%"},
      {"sed s/0.75/high/ score.txt > s", "s", "samples.vcf", "s, line 11, column 6: the weight"},
      {"sed s/is_dominant/is_haplotype/ score.txt > s", "s", "samples.vcf", "not supported"},
      {"gzip < score.txt | head -c 200 > s", "s", "samples.vcf", "s: its gzip data is truncated"},
      {"gzip < samples.vcf | head -c -4 > g", "score.txt", "g", "g: its gzip data is truncated"},
      {"true", "score.txt", "nowhere.vcf", "nowhere.vcf: cannot open it"},
      {"true", "score.txt", "k", "k: cannot read it"},
  };
  make_keys("paper-1024");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    ck_assert_int_eq(shell("%s", cases[i].make).status, 0);
    assert_refused(encrypt_genotypes(cases[i].score, cases[i].genotypes), 1, cases[i].message,
                   "dosages.he");
  }
  shell("head -7 samples.vcf > g");
  ck_assert_int_eq(encrypt_genotypes("score.txt", "g --min-overlap 0.16").status, 0);
  assert_refused(encrypt_genotypes("score.txt", "g --min-overlap 17%"), 1, "under 17%",
                 "dosages.he");
  assert_refused(encrypt_genotypes("score.txt", "g --min-overlap 1"), 1, "under 100%",
                 "dosages.he");
  assert_refused(encrypt_genotypes("score.txt", "g --min-overlap 5"), 2, "not '5'", "dosages.he");
  outcome run = shell("he-genome encrypt --key k/secret.key --score score.txt --out g g");
  assert_contains(run.err, "would overwrite the input");
  run = shell("touch r.fa r.fa.fai; he-genome encrypt --key k/secret.key --score score.txt "
              "--reference r.fa --out r.fa.fai g");
  assert_contains(run.err, "would overwrite the input");
  run = shell("he-genome score --key k/eval.key --score score.txt --checkpoint c --out c g");
  assert_contains(run.err, "would overwrite the checkpoint");
}
END_TEST

START_TEST(a_cohort_agrees_with_exact_sums) {
  check_generated_cohort("paper-1024", false);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, additive_dominant_and_recessive_weights);
  tcase_add_test(tests, per_dosage_weights_add_nothing_without_a_call);
  tcase_add_test(tests, weights_that_all_round_to_zero_still_give_rows);
  tcase_add_test(tests, one_encoding_serves_both_files);
  tcase_add_test(tests, above_is_strict_and_exact);
  tcase_add_test(tests, the_reference_fills_absent_sites_and_gains_no_index);
  tcase_add_test(tests, what_may_spoil_a_score_is_warned_of);
  tcase_add_test(tests, names_are_never_urls);
  tcase_add_test(tests, the_file_shows_nothing_of_the_genotypes);
  tcase_add_test(tests, the_scoring_file_must_be_the_same);
  tcase_add_test(tests, bad_input_leaves_no_file);
  tcase_add_test(tests, a_cohort_agrees_with_exact_sums);
}
