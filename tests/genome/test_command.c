/* From genotypes to decrypted scores, and each refusal on the way. */
#include "scoring.h"

#define EXAMPLE_SCORES "sample,score\nS1,0.783300\nS2,1.625000\nS3,-0.250000\n"
#define SAMPLES "samples.vcf --absent skip --min-overlap 50%"
#define PER_DOSAGE \
  "rsID\tchr_name\tchr_position\teffect_allele\tother_allele\t" \
  "dosage_0_weight\tdosage_1_weight\tdosage_2_weight\n"

START_TEST(additive_dominant_and_recessive_weights) {
  make_keys("paper-1024");
  ck_assert_str_eq(scores_of("score.txt", SAMPLES, ""), EXAMPLE_SCORES);
  ck_assert_str_eq(scores_of("score.txt", "- < 23andme.txt", ""),
                   "sample,score\nsample,0.883300\n");
  ck_assert_str_eq(scores_of("score.txt", SAMPLES, "--decimals 2"),
                   "sample,score\nS1,0.78\nS2,1.63\nS3,-0.25\n");
}
END_TEST

START_TEST(per_dosage_weights_add_nothing_without_a_call) {
  make_keys("paper-1024");
  write_text("dosage.txt", PER_DOSAGE ".\t1\t5\tG\tA\t1\t2\t-4\n"
                                      ".\t1\t23\tG\tT\t10\t20\t40\n"
                                      ".\t2\t22\tT\tG\t100\t200\t400\n");
  ck_assert_str_eq(
      scores_of("dosage.txt", "samples.vcf --absent skip --min-overlap 0", "--decimals 0"),
      "sample,score\nS1,22\nS2,6\nS3,1\n");
}
END_TEST

START_TEST(small_weights_add_up_before_they_are_rounded) {
  make_keys("paper-1024");
  shell("(printf 'chr_name\\tchr_position\\teffect_allele\\teffect_weight\\n';"
        "yes '1\t5\tG\t1e-7' | head -15) > tiny.txt; sed s/1e/-1e/ tiny.txt > negative.txt;"
        "sed s/e-7/e-40/ tiny.txt > nothing.txt");
  ck_assert_str_eq(scores_of("tiny.txt", SAMPLES, ""),
                   "sample,score\nS1,0.000002\nS2,0.000003\nS3,0.000000\n");
  ck_assert_str_eq(scores_of("negative.txt", SAMPLES, ""),
                   "sample,score\nS1,-0.000002\nS2,-0.000003\nS3,0.000000\n");
  ck_assert_str_eq(scores_of("nothing.txt", SAMPLES, ""),
                   "sample,score\nS1,0.000000\nS2,0.000000\nS3,0.000000\n");
}
END_TEST

START_TEST(a_sample_with_too_few_calls_scores_na) {
  make_keys("paper-1024");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf --absent skip", ""),
                   "sample,score\nS1,0.783300\nS2,1.625000\nS3,NA\n");
  ck_assert_str_eq(later_scores_of("score.txt", "--above -1"), "sample,above\nS1,1\nS2,1\nS3,NA\n");
  assert_refused(score_dosages("score.txt", "--min-overlap 50%"), 2, "settled", "scores.he");
}
END_TEST

START_TEST(ratios_need_a_choice) {
  make_keys("paper-1024");
  write_text("or.txt",
             "#weight_type=OR\nrsID\teffect_allele\teffect_weight\nrs1\tG\t2\nrs2\tC\t0.8\n");
  write_text("chip.txt", "rs1\t1\t5\tGG\nrs2\t1\t9\tCT\n");
  ck_assert_str_eq(scores_of("or.txt", "chip.txt", "--log-weights --decimals 12"),
                   "sample,score\nsample,1.163150809806\n");
  ck_assert_str_eq(later_scores_of("or.txt", "--raw-weights"), "sample,score\nsample,4.800000\n");
  assert_refused(score_dosages("or.txt", ""), 1, "--log-weights", "scores.he");
  ck_assert_int_eq(encrypt_genotypes("score.txt", SAMPLES).status, 0);
  assert_refused(score_dosages("score.txt", "--log-weights"), 1, "not positive", "scores.he");
}
END_TEST

START_TEST(each_of_several_scores_has_its_own_overlap) {
  make_keys("paper-1024");
  write_text("two.txt", "chr_name,chr_position,effect_allele,effect_weight_ldl,effect_weight_h dl\n"
                        "1,5,G,0.1,-0.3\n1,23,G,,1\n9,9,A,0,\n");
  ck_assert_str_eq(scores_of("two.txt", "samples.vcf --absent skip", "--decimals 1"),
                   "sample,ldl,h dl\nS1,0.1,0.7\nS2,0.2,-0.6\nS3,0.0,NA\n");
  ck_assert_str_eq(later_scores_of("two.txt", "--above 0.1"),
                   "sample,ldl_above,h dl_above\nS1,0,1\nS2,1,0\nS3,0,NA\n");
}
END_TEST

START_TEST(unsupported_rows_count_as_unmatched) {
  make_keys("paper-1024");
  write_text("hla.txt",
             "chr_name,chr_position,effect_allele,other_allele,effect_weight,is_interaction\n"
             "1,5,G,A,0.5,\n6,,P,A,1,\n1,12,A,P,1,\n1;2,5;8,G;A,,x,True\n");
  assert_refused(encrypt_genotypes("hla.txt", "samples.vcf"), 1, "3 unsupported", "dosages.he");
  ck_assert_str_eq(scores_of("hla.txt", "samples.vcf --min-overlap 25%", "--decimals 1"),
                   "sample,score\nS1,0.5\nS2,1.0\nS3,0.0\n");
}
END_TEST

START_TEST(dosages_are_used_when_asked_for_or_alone) {
  make_keys("paper-1024");
  shell("sed -E '/^chr/ { s/GT\t.*/GT:DS\t0|1:0.8\t1|1:1.7501\t0|0:./ }; /\t23\t/d' samples.vcf"
        "> both.vcf; sed -E 's/GT:DS/DS/; s/.[|].://g' both.vcf > alone.vcf");
  const char *options = "--absent skip --min-overlap 60%";
  assert_contains(shell("he-genome encrypt --key k/secret.key --score score.txt --out dosages.he "
                        "both.vcf %s",
                        options)
                      .err,
                  "which --dosages would use");
  ck_assert_str_eq(scores_of("score.txt", "both.vcf --dosages --absent skip --min-overlap 60%", ""),
                   "sample,score\nS1,0.450000\nS2,1.468863\nS3,-0.250000\n");
  ck_assert_str_eq(scores_of("score.txt", "alone.vcf --absent skip --min-overlap 60%", ""),
                   "sample,score\nS1,0.450000\nS2,1.468863\nS3,NA\n");
}
END_TEST

START_TEST(names_are_sealed) {
  make_keys("paper-1024");
  shell("sed 's/S1/Zo\u00eb,Doe-of-the-valley/; s/S2/=1+1/' samples.vcf > named.vcf");
  ck_assert_str_eq(scores_of("score.txt", "named.vcf --absent skip", "--decimals 0"),
                   "sample,score\n\"Zo\u00eb,Doe-of-the-valley\",1\n\"'=1+1\",2\nS3,NA\n");
  assert_contains(shell("he info --json scores.he").out, "\"text\"");
  ck_assert_int_eq(shell("grep -a valley dosages.he scores.he").status, 1);
  ck_assert_str_eq(shell("he run --key k/eval.key --out m.he 'sample, 2*score' scores.he &&"
                         "he decrypt --key k/secret.key m.he | tail -2")
                       .out,
                   "\"'=1+1\",4\nS3,NA\n");
  assert_refused(shell("he run --key k/eval.key --out n.he 'sample + 1' scores.he"), 2, "free text",
                 "n.he");
  assert_refused(encrypt_genotypes("score.txt", "named.vcf --absent skip --name-bytes 21"), 1,
                 "has 22 bytes", "dosages.he");
}
END_TEST

START_TEST(files_of_the_first_release_are_scored) {
  const char *keys = _i ? "six-slots" : "paper-1024";
  shell("ln -s \"$SOURCE\"/tests/release/format-1/%s k; ln -s k/genome.he dosages.he", keys);
  ck_assert_str_eq(later_scores_of("\"$SOURCE\"/examples/genome/score.txt", ""), EXAMPLE_SCORES);
}
END_TEST

START_TEST(one_encoding_serves_both_files) {
  make_keys("paper-1024");
  shell("iconv -t UTF-16LE score.txt >wide.txt; iconv -t UTF-16LE samples.vcf >wide.vcf");
  ck_assert_str_eq(scores_of("wide.txt",
                             "--encoding utf-16le wide.vcf --absent skip --min-overlap 0.5",
                             "--encoding utf-16le"),
                   EXAMPLE_SCORES);
  assert_contains(score_dosages("wide.txt", "").err, "--encoding");
}
END_TEST

START_TEST(above_is_strict_and_exact) {
  make_keys("paper-1024");
  ck_assert_str_eq(scores_of("score.txt", SAMPLES, "--above 0.7833"),
                   "sample,above\nS1,0\nS2,1\nS3,0\n");
  ck_assert_str_eq(scores_of("score.txt", SAMPLES, "--above 0.78329999"),
                   "sample,above\nS1,1\nS2,1\nS3,0\n");
  ck_assert_str_eq(scores_of("score.txt", SAMPLES, "--above -0.25000001"),
                   "sample,above\nS1,1\nS2,1\nS3,1\n");
  assert_refused(score_dosages("score.txt", "--above high"), 2, "takes a number", "scores.he");
  assert_refused(score_dosages("score.txt", "--above 0e4097"), 2, "exponent of 4096", "scores.he");
}
END_TEST

START_TEST(the_reference_fills_absent_sites_and_gains_no_index) {
  make_keys("paper-1024");
  assert_refused(encrypt_genotypes("score.txt", "samples.vcf"), 1, "--absent skip", "dosages.he");
  assert_refused(encrypt_genotypes("score.txt", SAMPLES " --reference reference.fa"), 2,
                 "exclude each other", "dosages.he");
  shell("mkdir ref && cp reference.fa ref");
  ck_assert_str_eq(scores_of("score.txt", "samples.vcf --reference ref/reference.fa", ""),
                   "sample,score\nS1,0.983300\nS2,1.825000\nS3,-0.050000\n");
  ck_assert_str_eq(shell("ls ref").out, "reference.fa\n");
  shell("grep -v ^chr2 samples.vcf > first.vcf");
  outcome run = encrypt_genotypes(
      "score.txt", "first.vcf --reference ref/reference.fa --min-overlap 50% --json");
  assert_contains(run.out, "\"unclear_reference\": 3");
  assert_contains(run.err, "a chromosome with no records");
  assert_refused(encrypt_genotypes("score.txt", "samples.vcf --reference score.txt"), 1,
                 "must be FASTA", "dosages.he");
}
END_TEST

START_TEST(a_weight_that_may_be_cut_short_is_warned_of) {
  make_keys("paper-1024");
  shell("cut -f 1-6 score.txt > whole.txt; head -c -2 whole.txt > cut.txt");
  assert_contains(encrypt_genotypes("cut.txt", SAMPLES).err,
                  "line 12: the file ends within effect_weight");
  ck_assert_ptr_null(strstr(encrypt_genotypes("whole.txt", SAMPLES).err, "ends within"));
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
  static const char *const options[] = {"--score score.txt", "--panel score.txt",
                                        "--score score.txt --dosages"};
  make_keys("paper-1024");
  shell("grep -v -e ^chr2 -e '\t23\t' samples.vcf | sed 's|1/1|./.|; s/S1/longer/' > few.vcf");
  const outcome run = shell(
      "for g in samples.vcf few.vcf; do he-genome encrypt --key k/secret.key %s --absent skip "
      "--min-overlap 0.3 --out d.he $g && (wc -c < d.he; he info d.he; he-genome score --key "
      "k/eval.key --score score.txt --out s.he --json d.he | grep -o '\"denoises\": [0-9]*'; "
      "wc -c < s.he; he info s.he) > $g.seen; done; cmp *.seen && cat few.vcf.seen",
      options[_i]);
  assert_contains(run.err, "matched 2 of 6");
  assert_contains(run.out, "denoises");
}
END_TEST

START_TEST(the_scoring_file_must_be_the_same) {
  make_keys("paper-1024");
  shell("sed 's/0.25/0.26/' score.txt > other.txt; "
        "sed 's/0.25/2.5e-1/; s/$/\r/' score.txt | gzip > same.gz");
  ck_assert_int_eq(encrypt_genotypes("score.txt", SAMPLES).status, 0);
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
      {"head -10 samples.vcf > g", "score.txt", "g --absent skip",
       "4 of 6 variants matched, which is under 75%"},
      {"sed s/0.75/high/ score.txt > s", "s", SAMPLES, "s, line 11, column 6: the weight"},
      {"sed s/S3/S4/ samples.vcf > g", "score.txt", "samples.vcf g", "g: it lacks the sample S3"},
      {"gzip < score.txt | head -c 200 > s", "s", SAMPLES, "s: its gzip data is truncated"},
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
  ck_assert_int_eq(encrypt_genotypes("score.txt", "g --absent skip --min-overlap 0.16").status, 0);
  assert_refused(encrypt_genotypes("score.txt", "g --absent skip --min-overlap 17%"), 1,
                 "under 17%", "dosages.he");
  assert_refused(encrypt_genotypes("score.txt", "g --absent skip --min-overlap 1"), 1, "under 100%",
                 "dosages.he");
  assert_refused(encrypt_genotypes("score.txt", "g --absent skip --min-overlap 5"), 2, "not '5'",
                 "dosages.he");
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
  check_generated_cohort("paper-1024", false, _i);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, additive_dominant_and_recessive_weights);
  tcase_add_test(tests, per_dosage_weights_add_nothing_without_a_call);
  tcase_add_test(tests, small_weights_add_up_before_they_are_rounded);
  tcase_add_test(tests, a_sample_with_too_few_calls_scores_na);
  tcase_add_test(tests, ratios_need_a_choice);
  tcase_add_test(tests, each_of_several_scores_has_its_own_overlap);
  tcase_add_test(tests, unsupported_rows_count_as_unmatched);
  tcase_add_test(tests, dosages_are_used_when_asked_for_or_alone);
  tcase_add_test(tests, names_are_sealed);
  tcase_add_loop_test(tests, files_of_the_first_release_are_scored, 0, 2);
  tcase_add_test(tests, one_encoding_serves_both_files);
  tcase_add_test(tests, above_is_strict_and_exact);
  tcase_add_test(tests, the_reference_fills_absent_sites_and_gains_no_index);
  tcase_add_test(tests, a_weight_that_may_be_cut_short_is_warned_of);
  tcase_add_test(tests, names_are_never_urls);
  tcase_add_loop_test(tests, the_file_shows_nothing_of_the_genotypes, 0, 3);
  tcase_add_test(tests, the_scoring_file_must_be_the_same);
  tcase_add_test(tests, bad_input_leaves_no_file);
  tcase_add_loop_test(tests, a_cohort_agrees_with_exact_sums, 0, COHORT_KINDS);
}
