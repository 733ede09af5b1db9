/* What the readers make of each record, before any encryption. */
#include <htslib/vcf.h>
#include <stdlib.h>

#include "genome/read/load.h"
#include "support/test.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define HEADINGS "rsID\tchr_name\tchr_position\teffect_allele\tother_allele\teffect_weight\n"
#define SITE(alleles) HEADINGS "rs1\t1\t5\t" alleles "\t0.5\n"
#define SNP SITE("G\tA")
#define COLUMNS "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n"
#define VCF "##fileformat=VCFv4.3\n" COLUMNS
#define CALLS(calls) "\t.\t.\t.\tGT\t" calls "\n"
#define ALL CALLS("0/0\t0|1\t1/1")
#define AT_5 "1\t5\t.\t"
#define RS1 "1\t5\trs1\t"
#define ELSEWHERE VCF "1\t1\t.\tT\tC" ALL
#define SPAN(alternative, info, calls) \
  VCF "1\t2\t.\tT\t" alternative "\t.\t.\t" info "\tGT\t" calls "\n"
#define FIRST CALLS("0/1\t0/0\t0/0")
#define SECOND CALLS("0/1\t1/1\t0/0")
#define CNV AT_5 "A\t<CNV>\t.\t.\t.\tCN\t3\t2\t2\n"

enum { FLIP = 1, BY_RSID = 2, REFERENCE = 4 };

typedef struct {
  const char *score, *genotypes;
  const char *expected; /* each sample's copies of the first variant, or part of a message */
  unsigned flags;
} example;

static const char *read_files(const char *genotypes, unsigned flags) {
  static csv_report report;
  report = (csv_report){0};
  genome_score score = {0};
  genome_calls calls = {.score = &score, .flip_strands = flags & FLIP, .by_rsid = flags & BY_RSID};
  if (genome_score_load(&score, "s", &report) && genome_calls_load(&calls, genotypes, &report) &&
      (!(flags & REFERENCE) || genome_calls_fill(&calls, "r", &report)))
    for (size_t i = 0; i < calls.sample_count; i++)
      report.message[i] = "012."[genome_copies(&calls, 0, i)];
  genome_calls_clear(&calls);
  genome_score_clear(&score);
  return report.message;
}

static void check_examples(const example *examples, size_t count, bool refused) {
  write_text("r", ">chr1\nTTTTAc\ncTTTTN\n>chrY\nAAAAAA\n");
  for (const example *each = examples; each < examples + count; each++) {
    write_text("s", each->score);
    write_text("g", each->genotypes);
    const char *got = read_files("g", each->flags);
    require(refused ? strstr(got, each->expected) != NULL : strcmp(got, each->expected) == 0,
            "%s%s gave %s, not %s", each->score, each->genotypes, got, each->expected);
  }
}

START_TEST(vcf_records_give_their_copies) {
  static const example examples[] = {
      {SNP, VCF AT_5 "A\tG" ALL, "012", 0},
      {SNP, VCF "chr1\t5\t.\tg\ta" ALL, "210", 0},
      {SNP, VCF "NC_000001.11\t5\t.\tA\tG" CALLS("./.\t./1\t."), "...", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("0\t1\t0/1"), "021", 0},
      {HEADINGS ".\tY\t5\tG\tA\t1\n", VCF "chrY\t5\t.\tA\tG" CALLS("1\t1/1\t0/1"), "11.", 0},
      {HEADINGS ".\t23\t5\tG\tA\t1\n", VCF "chrX\t5\t.\tA\tG" CALLS("1\t0\t0/1"), "201", 0},
      {HEADINGS ".\tX\t5\tG\tA\t1\n", VCF "PAR1\t5\t.\tA\tG" ALL, "012", 0},
      {HEADINGS ".\tX\t5\tG\tA\t1\n", VCF "chrPAR2\t5\t.\tA\tG" ALL, "012", 0},
      {SNP, VCF "1\t6\trs9;rs1\tA\tG" ALL, "012", 0},
      {SNP, VCF "1\t6\trs10\tA\tG" ALL, "...", 0},
      {SNP, VCF "2\t900\trs1\tA\tG" ALL, "012", BY_RSID},
      {SNP, VCF AT_5 "A\tC" ALL, "...", FLIP},
      {SNP, VCF AT_5 "T\tC" ALL, "...", 0},
      {SNP, VCF AT_5 "T\tC" ALL, "012", FLIP},
      {SITE("T\tA"), VCF AT_5 "A\tT" ALL, "012", FLIP},
      {SNP, VCF AT_5 "A\tC,G,*" CALLS("1/2\t2/2\t0/3"), "120", 0},
      {SNP, VCF AT_5 "ATT\tA,GTT" CALLS("0/1\t1/2\t2/2"), "012", 0},
      {SITE("A\tAT"), VCF AT_5 "ATT\tA,AT" CALLS("1/1\t1/2\t2/2"), "012", 0},
      {SITE("AT\tA"), VCF AT_5 "A\tG" ALL AT_5 "A\tAT" CALLS("1/1\t0/0\t0/1"), "201", 0},
      {SITE("A\tG"), VCF AT_5 "A\tC" CALLS("0/0\t1/0\t0/1") AT_5 "A\tG" CALLS("0/0\t0/1\t0/0"),
       "201", 0},
      {SNP, VCF AT_5 "A\tG" ALL AT_5 "A\tG" CALLS("./.\t0/1\t0/1"), "01.", 0},
      {SNP, VCF AT_5 "A\t." CALLS("0/0\t0\t./."), "00.", 0},
      {SNP, VCF AT_5 "G\t<NON_REF>" CALLS("0/0\t0\t./."), "22.", 0},
      {SITE("G\t"), VCF AT_5 "A\tG" ALL, "012", 0},
      {SITE("A\t"), VCF AT_5 "A\tAT" ALL, "...", 0},
      {SNP, VCF AT_5 "A\tG" ALL CNV, "012", 0},
      {SITE("A\t"), VCF CNV AT_5 "A\tG" ALL, "210", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("|0|1\t/1/1\t|1"), "122", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tGT\t0/0\t1\t0/1", "021", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tGT:DP\t0/0\t1\t1:3", "022", 0},
      {SITE("G\tC/A"), VCF AT_5 "A\tG" ALL, "012", 0},
      {SNP, "\xef\xbb\xbf" VCF "\r\n" AT_5 "A\tG\t.\t.\t.\tGT:DP\t0/0:3\t0/1\t1/1:9\r\n\r\n", "012",
       0},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

START_TEST(split_sites_count_as_joined_ones) {
  static const example examples[] = {
      {SITE("A\t"), VCF AT_5 "A\tG,T" CALLS("1/2\t2/2\t0/0"), "002", 0},
      {SITE("A\t"), VCF AT_5 "A\tG" FIRST AT_5 "A\tT" SECOND, "002", 0},
      {SITE("A\tG/T"), VCF AT_5 "A\tG" FIRST AT_5 "A\tT" SECOND, "002", 0},
      {SITE("T\tA"), VCF AT_5 "A\tG" FIRST AT_5 "A\tT" SECOND, "120", 0},
      {SITE("T\tC"), VCF AT_5 "A\tG" FIRST AT_5 "A\tC" SECOND, "002", FLIP},
      {SITE("A\tG"), VCF RS1 "A\tT" SECOND RS1 "A\tG" FIRST, "002", BY_RSID},
      {HEADINGS "rs1\t\t\tA\tG\t1\n", VCF RS1 "A\tG" FIRST RS1 "A\tT" SECOND, "002", 0},
      {SITE("A\tAT"), VCF AT_5 "A\tAT" FIRST AT_5 "A\tATT" SECOND, "002", 0},
      {SITE("A\tG"), VCF AT_5 "AC\tGC" FIRST AT_5 "AC\tTC" SECOND, "002", 0},
      {SITE("A\tG"), VCF AT_5 "A\tG" FIRST AT_5 "A\t*" SECOND, "002", 0},
      {SITE("A\tG"), VCF AT_5 "A\tG" FIRST AT_5 "A\tAT" SECOND, "122", 0},
      {SITE("A\tG"), VCF AT_5 "A\tG" FIRST AT_5 "A\tT" CALLS("./.\t./1\t0/0"), "112", 0},
      {SITE("A\tG"), VCF AT_5 "A\tG" FIRST AT_5 "AC\tGC" SECOND, "1.2", 0},
      {SITE("A\tG"), VCF AT_5 "A\tT" FIRST AT_5 "A\tG,T" CALLS("0/2\t0/1\t0/2"), "11.", 0},
      {HEADINGS ".\tMT\t5\tA\t\t1\n",
       VCF "MT\t5\t.\tA\tG" CALLS("1\t0\t0") "MT\t5\t.\tA\tT" CALLS("0\t1\t0"), "001", 0},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

START_TEST(the_reference_is_never_guessed) {
  static const example examples[] = {
      {SNP, ELSEWHERE, "000", REFERENCE},
      {SITE("A\tG"), ELSEWHERE, "222", REFERENCE},
      {SITE("A\tG"), VCF AT_5 "A\tG" CALLS("./.\t0/0\t1/1"), ".20", REFERENCE},
      {SITE("T\tC"), ELSEWHERE, "...", REFERENCE},
      {SITE("T\tC"), ELSEWHERE, "222", REFERENCE | FLIP},
      {SITE("A\tAG"), ELSEWHERE, "222", REFERENCE},
      {SITE("A\tACC"), ELSEWHERE, "...", REFERENCE},
      {HEADINGS ".\t1\t12\tA\t\t1\n", ELSEWHERE, "...", REFERENCE},
      {HEADINGS ".\t1\t13\tA\tG\t1\n", ELSEWHERE, "...", REFERENCE},
      {HEADINGS ".\tY\t1\tA\tG\t1\n", VCF "Y\t3\t.\tA\tG" ALL, "...", REFERENCE},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

START_TEST(the_reference_yields_to_the_records) {
  static const example examples[] = {
      {SITE("A\tG"), VCF "1\t4\t.\tTA\tCG" ALL, "2..", REFERENCE},
      {SITE("A\tG"), VCF "1\t3\t.\tTTA\tT" ALL, "2..", REFERENCE},
      {SITE("A\tG"), VCF "1\t3\t.\tTT\tT" ALL, "222", REFERENCE},
      {SNP, VCF AT_5 "AC\tGT" ALL, "0..", REFERENCE},
      {SITE("AC\tGT"), VCF "1\t6\t.\tC\tT" ALL, "2..", REFERENCE},
      {SITE("A\tG"), SPAN("<NON_REF>", "END=5", "0/0\t./.\t0"), "2.2", REFERENCE},
      {SITE("A\tG"), SPAN("<*>", "CIEND=9;END=4", "0/0\t./.\t0"), "222", REFERENCE},
      {SITE("A\tG"), SPAN("<DEL>", "SVLEN=-3", "0/0\t0/1\t0/0/0"), "2.2", REFERENCE},
      {SITE("A\tG"), SPAN("<INS>", "SVLEN=3", "0/0\t0/1\t1/1"), "222", REFERENCE},
      {SITE("A\tG"), VCF CNV, "...", REFERENCE},
      {SITE("A\tG"), VCF AT_5 "A\tG" ALL, "2..", REFERENCE | BY_RSID},
      {SITE("A\tG"), "i7\t1\t5\tGG\n", ".", REFERENCE | BY_RSID},
      {SITE("A\tG"), "rs1\t1\t5\tAC\n", ".", REFERENCE},
      {"#genome_build=hg38\n" SNP, "##reference=hg19\n" ELSEWHERE, "...", REFERENCE | BY_RSID},
      {SITE("A\tG"), VCF "2\t5\t.\tA\tG" ALL, "...", REFERENCE},
      {SITE("A\tG"), VCF AT_5 "A\tAT" ALL, "222", REFERENCE},
      {SITE("A\tG"), VCF AT_5 "AC\tA" CALLS("0/1\t1/1\t./."), "22.", REFERENCE},
      {SITE("A\tG"), VCF AT_5 "A\tT" ALL, "210", REFERENCE},
      {SNP, VCF AT_5 "A\tT" ALL, "000", REFERENCE},
      {SITE("A\tG"), VCF AT_5 "C\tA" ALL, "...", REFERENCE},
      {SITE("A\tAG"), VCF AT_5 "A\tAGG" ALL, "2..", REFERENCE},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

START_TEST(chip_rows_give_their_copies) {
  static const example examples[] = {
      {SNP, "# rsid\tchromosome\tposition\tgenotype\r\nrs1\t1\t5\tAG\r\n", "1", 0},
      {SNP, "My data\nrsid,chromosome,position,genotype\n\"rs1\",\"1\",\"5\",\"gg\"\n", "2", 0},
      {SNP, "rs1\t1\t5\tAG\ni7\tMT\t9\tG", "1", 0},
      {SNP, "probe_7\t1\t5\tAA\n", "0", 0},
      {SNP, "probe_7,b\t1\t5\tAA\n", "0", 0},
      {SNP, "rs1;rs2\t1\t5\tAA\n", "0", 0},
      {SNP, "Raw data, March 5, 2020,\n\"a;b,c\",\"1\",\"5\",\"AA\",\n", "0", 0},
      {SNP, "Saved on 5 March 2020\nprobe_7 1 5 AA\n", "0", 0},
      {SNP, "i70 1 5 G\nrs1 1 5 --\n", "2", 0},
      {SNP, "rs1\t1\t5\tAC\n", ".", FLIP},
      {SNP, "rs1\t1\t5\tCT\n", ".", 0},
      {SNP, "rs1\t1\t5\tCC\n", "2", FLIP},
      {SITE("A\tAT"), "rs1\t1\t6\tDD\n", "2", 0},
      {SITE("AT\tA"), "rs1\t1\t6\tDI\n", "1", 0},
      {SITE("A\tAT"), "i70\t1\t5\tAA\n", ".", 0},
      {"#genome_build=hg38\n" SNP, "# build 37\nrs1\t1\t900\tAG\n", "1", BY_RSID},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

START_TEST(scoring_files_are_read_however_saved) {
  static const char *const files[] = {
      "\xef\xbb\xbf\"#pgs_id=1\";;\r\n\r\nEFFECT_WEIGHT;Chr_Name;chr_position;effect_allele\r\n"
      "-1,250;chr1;5;g\r\n;;;\r\n",
      "A title\nchr_name,chr_position,effect_allele,effect_weight\n1.0,5.0,G,-125e-2",
      "chr_name chr_position effect_allele reference_allele effect_weight\n1 5 G A -1.25\n",
      "#genome_build=GRCh37\n#HmPOS_build=GRCh38\nchr_name\tchr_position\teffect_allele\t"
      "effect_weight\thm_chr\thm_pos\thm_inferOtherAllele\n2\t9\tG\t-1.25\t1\t5\n",
  };
  write_text("g", "##fileformat=VCFv4.2\n##reference=GRCh38.fa\n" COLUMNS AT_5 "A\tG" ALL);
  for (size_t i = 0; i < COUNT(files); i++) {
    write_text("s", files[i]);
    ck_assert_str_eq(read_files("g", 0), "012");
    genome_score score = {0};
    ck_assert(genome_score_load(&score, "s", &(csv_report){0}));
    ck_assert_int_eq(mpz_get_si(score.terms[0].weight.digits), -125);
    ck_assert_int_eq(score.terms[0].weight.exponent, -2);
    genome_score_clear(&score);
  }
}
END_TEST

#define WITH(heading) "rsID\teffect_allele\teffect_weight\t" heading "\nrs1\tG\t1\t"

START_TEST(faults_are_named) {
  static const example examples[] = {
      {HEADINGS "rs1\t1\t5\tG\tA\tNaN\n", VCF, "s, line 2, column 6: the weight \"NaN\"", 0},
      {HEADINGS "rs1\t1\t5\tG\tA\t\n", VCF, "is not a number", 0},
      {HEADINGS "rs1\t1\t5\tG\tA\t-1e6\n", VCF, "limit of a million", 0},
      {HEADINGS "rs1\t1\t5.5\tG\tA\t1\n", VCF, "is not a position", 0},
      {HEADINGS "rs1\t1\t5\tG\tA\t0\t5\n", VCF, "7 cells under 6 headings", 0},
      {"effect_allele effect_weight hm_rsID hm_chr hm_pos hm_inferOtherAllele\nG 1  1 5 NA\n", VCF,
       "line 2: the row has 5 cells under 6 headings; spaces cannot mark", 0},
      {"rsID,effect_allele,effect_weight,OR\nrs1,G,1,\nrs2,G,0,25,\n", VCF,
       "5 cells where line 2 has 4", 0},
      {HEADINGS "\"1\"\trs1\t1\t5\tG\tA\t\n", VCF, "row.names=FALSE", 0},
      {HEADINGS, VCF, "no variants", 0},
      {SITE("e4\t"), VCF, "not supported", 0},
      {WITH("is_interaction") "TRUE\n", VCF, "is_interaction are not supported", 0},
      {WITH("is_diplotype") "True\n", VCF, "is_diplotype are not supported", 0},
      {WITH("inclusion_criteria") "if rs2 is absent\n", VCF, "not supported", 0},
      {WITH("is_dominant") "maybe\n", VCF, "not True or False", 0},
      {WITH("is_dominant\tis_recessive") "True\tTrue\n", VCF, "only one", 0},
      {WITH("dosage_1_weight") "1\n", VCF, "dosage_0_weight is not a number", 0},
      {"rsID\teffect_allele\tOR\nrs1\tG\t1.1\n", VCF, "no column effect_weight", 0},
      {"#variants_number=2\n" SNP, VCF, "truncated", 0},
      {"#variants_number=6630150\n" SNP, VCF, "past the limit", 0},
      {VCF, SNP, "no PGS Catalog scoring file", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tGT\t0/0\t0/1\t1", "line 3: the file seems truncated", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tGT:DP\t0/0\t0/1\t|1|", "seems truncated", 0},
      {SNP, "rs1\t1\t5\tG", "seems truncated", 0},
      {"# Number of Variants =\t2\n" SNP, VCF, "truncated", 0},
      {"# Original Genome Build = GRCh38\n" SNP, "# build 37\nrs1\t1\t5\tGG\n", "builds differ", 0},
      {SNP, "a letter\n", "no genotypes", 0},
      {SNP, "rs1\t1\t5\tA\tG\n", "g, line 1: the row has 5 cells", 0},
      {SNP, "rs1\t1\t5\tAG\nrs2\t1\t6\tXY\n", "line 2, column 4", 0},
      {"#genome_build=hg38\n" SNP, "# human assembly build 37\nrs1\t1\t9\tAG\n", "builds differ",
       0},
      {SNP, VCF "1\t900\trs1\tA\tG" ALL, "builds seem to differ", 0},
      {SNP, VCF "1\t7\t.\tA\tG" CALLS("0/1"), "line 3: the record has 10 columns", 0},
      {SNP, VCF "1\tx\t.\tA\tG" ALL, "line 3, column 2", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("0/2\t0/0\t0/0"), "does not list", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("0/1/1\t0/0\t0/0"), "more than two", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("A/G\t0/0\t0/0"), "malformed", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tDS\t0.1\t1\t2\n", "no GT field", 0},
      {SNP, "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n", "no samples",
       0},
      {SNP, "##fileformat=VCFv4.2\n", "no #CHROM line", 0},
  };
  check_examples(examples, COUNT(examples), true);
}
END_TEST

START_TEST(a_bad_byte_matters_only_where_it_is_used) {
  static const example read[] = {
      {"#citation=M\xfcller\n" WITH("gen\xe9") "\xe9\n", VCF RS1 "A\tG" ALL, "012", 0},
      {SNP, "##source=\xe9\n" VCF AT_5 "A\tG\t.\t.\tN=\xe9\tGT\t0/0\t0/1\t1/1\n", "012", 0},
      {SNP, "# Zo\xeb\nrs1\t1\t5\tAG\n", "1", 0},
  };
  check_examples(read, COUNT(read), false);
  static const example refused[] = {
      {HEADINGS "rs1\xa0\t1\t5\tG\tA\t1\n", VCF, "--encoding", 0},
      {WITH("is_dominant\xa0") "True\n", VCF, "--encoding", 0},
      {SNP, VCF "1\xa0\t5\t.\tA\tG" ALL, "--encoding", 0},
      {SNP, "rs1\t1\xa0\t5\tAG\n", "--encoding", 0},
      {HEADINGS "rs1\t1\t5\tG\tA\t0e4097\n", VCF, "exponent of 4096", 0},
  };
  check_examples(refused, COUNT(refused), true);
}
END_TEST

START_TEST(sample_names_are_decoded) {
  bcf_hdr_t *header = bcf_hdr_init("w");
  htsFile *out = hts_open("g", _i ? "wb" : "w");
  ck_assert(bcf_hdr_add_sample(header, "\xa3ukasz") == 0 && bcf_hdr_write(out, header) == 0);
  hts_close(out);
  bcf_hdr_destroy(header);
  write_text("s", SNP);
  assert_contains(read_files("g", 0), "--encoding");
  genome_score score = {0};
  genome_calls calls = {.score = &score, .encoding = "latin2"};
  csv_report report = {0};
  ck_assert(genome_score_load(&score, "s", &report) && genome_calls_load(&calls, "g", &report));
  ck_assert_str_eq(calls.samples[0], "\u0141ukasz");
  genome_calls_clear(&calls);
  genome_score_clear(&score);
}
END_TEST

START_TEST(a_score_past_the_limit_is_refused) {
  FILE *file = fopen("s", "w");
  fputs("rsID\teffect_allele\tdosage_0_weight\tdosage_1_weight\tdosage_2_weight\n", file);
  for (int i = 0; i <= GENOME_MAX_TERMS / 3; i++)
    fputs("rs1\tG\t0\t1\t3\n", file);
  fclose(file);
  assert_contains(read_files("g", 0), "past the limit");
}
END_TEST

static void convert_example(const char *mode) {
  htsFile *in = hts_open(source_path("examples/genome/samples.vcf"), "r"),
          *out = hts_open("g", mode);
  bcf_hdr_t *header = bcf_hdr_read(in);
  bcf1_t *record = bcf_init();
  ck_assert_int_eq(bcf_hdr_write(out, header), 0);
  while (bcf_read(in, header, record) == 0)
    ck_assert_int_eq(bcf_write(out, header, record), 0);
  bcf_destroy(record);
  bcf_hdr_destroy(header);
  hts_close(in);
  hts_close(out);
}

START_TEST(compressed_files_are_read_whole_or_refused) {
  static const char *const modes[] = {"wb", "wz", "wg"}; /* BCF, BGZF and gzip */
  write_text("s", SNP);
  convert_example(modes[_i]);
  ck_assert_str_eq(read_files("g", 0), "120");
  size_t size;
  char *bytes = read_file("g", &size);
  for (size_t kept = 18; kept < size; kept++) {
    write_file("cut", bytes, kept);
    require(strstr(read_files("cut", 0), "truncated"), "%zu of %zu bytes gave %s", kept, size,
            read_files("cut", 0));
  }
  free(bytes);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, vcf_records_give_their_copies);
  tcase_add_test(tests, split_sites_count_as_joined_ones);
  tcase_add_test(tests, the_reference_is_never_guessed);
  tcase_add_test(tests, the_reference_yields_to_the_records);
  tcase_add_test(tests, chip_rows_give_their_copies);
  tcase_add_test(tests, scoring_files_are_read_however_saved);
  tcase_add_test(tests, faults_are_named);
  tcase_add_test(tests, a_bad_byte_matters_only_where_it_is_used);
  tcase_add_loop_test(tests, sample_names_are_decoded, 0, 2);
  tcase_add_test(tests, a_score_past_the_limit_is_refused);
  tcase_add_loop_test(tests, compressed_files_are_read_whole_or_refused, 0, 3);
}
