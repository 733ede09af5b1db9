/* What the readers make of each record, before any encryption. */
#include <htslib/vcf.h>
#include <stdlib.h>

#include "genome/read/load.h"
#include "genome/read/score.h"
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

enum {
  FLIP = 1,
  BY_RSID = 2,
  REFERENCE = 4,
  DOSAGES = 8,
  KEEP_FILTERED = 16,
  TWO_FILES = 32,
  BCF_TOO = 64
};

typedef struct {
  const char *score, *genotypes;
  const char *expected; /* each sample's copies of the first variant, or part of a message */
  unsigned flags;
} example;

/* A fraction is in brackets. */
static void print_copies(char *out, unsigned copies) {
  if (copies % GENOME_COPY)
    sprintf(out + strlen(out), "(%g)", (double)copies / GENOME_COPY);
  else
    out[strlen(out)] = "012."[copies / GENOME_COPY];
}

static const char *read_files(const char *genotypes, unsigned flags) {
  static csv_report report;
  report = (csv_report){0};
  genome_score score = {0};
  genome_calls calls = {.score = &score,
                        .flip_strands = flags & FLIP,
                        .by_rsid = flags & BY_RSID,
                        .prefers_dosages = flags & DOSAGES,
                        .keeps_filtered = flags & KEEP_FILTERED};
  const char *paths[] = {genotypes, "second"};
  if (genome_score_load(&score, "s", &report) &&
      genome_calls_load(&calls, paths, flags & TWO_FILES ? 2 : 1, &report) &&
      (!(flags & REFERENCE) || genome_calls_fill(&calls, "r", &report)))
    for (size_t i = 0; i < calls.sample_count; i++)
      print_copies(report.message, genome_copies(&calls, 0, i));
  genome_calls_clear(&calls);
  genome_score_clear(&score);
  return report.message;
}

static void convert(const char *from, const char *to, const char *mode) {
  htsFile *in = hts_open(from, "r"), *out = hts_open(to, mode);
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

/* With the header lines that BCF needs, so that the fields have their true types. */
static const char *read_as_bcf(unsigned flags) {
  write_text("lines",
             "##contig=<ID=1>\n##contig=<ID=X>\n##FILTER=<ID=q10>\n##FILTER=<ID=GENOTYPED>\n"
             "##INFO=<ID=END,Number=1,Type=Integer>\n##INFO=<ID=SVLEN,Number=A,Type=Integer>\n"
             "##FORMAT=<ID=GT,Number=1,Type=String>\n##FORMAT=<ID=FT,Number=1,Type=String>\n"
             "##FORMAT=<ID=DS,Number=A,Type=Float>\n##FORMAT=<ID=DP,Number=1,Type=Integer>\n"
             "##FORMAT=<ID=GQ,Number=1,Type=Float>\n##FORMAT=<ID=LEN,Number=1,Type=Integer>\n");
  shell("sed '1r lines' g > declared");
  convert("declared", "b", "wb");
  return read_files("b", flags);
}

static void check_examples(const example *examples, size_t count, bool refused) {
  write_text("r", ">chr1\nTTTTAc\ncTTTTN\n>chrY\nAAAAAA\n");
  for (const example *each = examples; each < examples + count; each++) {
    write_text("s", each->score);
    write_text("g", each->genotypes);
    const char *got = read_files("g", each->flags);
    require(refused ? strstr(got, each->expected) != NULL : strcmp(got, each->expected) == 0,
            "%s%s gave %s, not %s", each->score, each->genotypes, got, each->expected);
    if (each->flags & BCF_TOO)
      require(strcmp(got = read_as_bcf(each->flags), each->expected) == 0, "%s as BCF gave %s",
              each->genotypes, got);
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
      {SNP, VCF AT_5 "T\tC" ALL, "012", 0},
      {SITE("G\t"), VCF AT_5 "T\tC" ALL, "...", 0},
      {SITE("G\t"), VCF AT_5 "T\tC" ALL, "012", FLIP},
      {SITE("G\tT"), VCF AT_5 "T\tA,C" CALLS("1/2\t2/2\t0/0"), "...", FLIP},
      {SNP, VCF AT_5 "A\tG,<NON_REF>" CALLS("0/2\t0/1\t2/2"), ".1.", BCF_TOO},
      {SITE("A\tG"), VCF AT_5 "A\t<*>" CALLS("1/1\t0/1\t0/0"), "..2", BCF_TOO},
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
      {SITE("T\tC"), ELSEWHERE, "222", REFERENCE},
      {SITE("C\tG"), ELSEWHERE, "...", REFERENCE},
      {SITE("T\t"), ELSEWHERE, "000", REFERENCE},
      {SITE("T\t"), ELSEWHERE, "...", REFERENCE | FLIP},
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
      {SITE("A\tG"), SPAN("<*>", "CIEND=9;END=4", "0/0\t./.\t0"), "...", REFERENCE},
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

#define FIELDS(alternative, info, format, calls) \
  VCF "1\t2\t.\tT\t" alternative "\t.\t.\t" info "\t" format "\t" calls "\n"
#define BLOCK(format, calls) FIELDS("<NON_REF>", "END=9", format, calls)
#define FILTERED(filter) VCF AT_5 "A\tG\t.\t" filter "\t.\tGT\t0/0\t0/1\t1/1\n"
#define DOSED(site, format, calls) VCF site "\t.\t.\t.\t" format "\t" calls "\n"

START_TEST(blocks_and_structural_variants_reach_as_far_as_they_say) {
  enum { BOTH = REFERENCE | BCF_TOO };
  static const example examples[] = {
      {SITE("A\tG"), SPAN("<DEL>,<DEL>", "SVLEN=2,3", "2/2\t1/1\t0/2"), ".2.", BOTH},
      {SITE("A\tG"), SPAN("C,<DEL>", "SVLEN=.,150", "2/2\t1/1\t./."), ".2.", BOTH},
      {SITE("A\tG"), SPAN("<DEL>", "SVLEN=150", "1/1\t0/0\t0/1"), ".2.", BOTH},
      {SITE("A\tG"), SPAN("<DEL>", "SVLEN=2", "1/1\t0/0\t./."), "222", BOTH},
      {SITE("A\tG"), SPAN("<DUP>,<INV>", "END=7", "1/1\t0/0\t0/2"), ".2.", BOTH},
      {SITE("A\tG"), BLOCK("GT:DP:GQ", "0/0:0:0\t0/0:9:30\t0/0:2:0"), ".2.", BOTH},
      {SITE("A\tG"), BLOCK("GT:DP", "0/0:.\t0/0\t1/1:9"), "22.", BOTH},
      {SITE("A\tG"), FIELDS("<*>", ".", "GT:LEN", "./.:150\t0/0:4\t0/0:3"), ".2.", BOTH},
      {SITE("A\tG"), FIELDS("<*>", "END=9", "GT:LEN", "0/0:8\t0/0:.\t0/0:3"), "22.", BOTH},
      {SITE("A\tG"), SPAN(".", "END=5", "0/0\t./.\t0/0"), "2.2", BOTH},
      {SITE("A\tG"), SPAN(".", "END=4", "0/0\t./.\t0/0"), "...", BOTH},
      {SITE("A\tG"), SPAN("C,<NON_REF>", ".", "0/0\t0/1\t1/1"), "...", BOTH},
      {SITE("A\tG"), VCF AT_5 "A\tAT,<NON_REF>" CALLS("0/1\t0/2\t1/1"), "2.2", BOTH},
      {HEADINGS ".\tY\t5\tA\tG\t1\n", VCF "Y\t1\t.\tA\t<*>\t.\t.\tEND=6\tGT\t0\t.\t0\n", "1.1",
       REFERENCE},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

START_TEST(a_failed_filter_is_a_missing_call) {
  static const example examples[] = {
      {SNP, FILTERED("q10"), "...", REFERENCE | BCF_TOO},
      {SNP, FILTERED("GENOTYPED;q10"), "...", BCF_TOO},
      {SNP, FILTERED("PASS;GENOTYPED"), "012", BCF_TOO},
      {SNP, FILTERED("GENOTYPED_ONLY"), "012", 0},
      {SNP, FILTERED("q10"), "012", KEEP_FILTERED},
      {SNP, DOSED(AT_5 "A\tG", "GT:FT", "0/1:PASS\t0/1:q10\t0/1:."), "1.1", BCF_TOO},
      {SNP, DOSED(AT_5 "A\tG", "GT:DP", "0/0:0\t0/1:0\t0/0:1"), ".10", BCF_TOO},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

START_TEST(dosages_give_fractions) {
  enum { BOTH = DOSAGES | BCF_TOO };
  static const example examples[] = {
      {SNP, DOSED(AT_5 "A\tG", "GT:DS", "0/0:0.3\t0/1:.\t./.:1.25"), "01.", BCF_TOO},
      {SNP, DOSED(AT_5 "A\tG", "GT:DS", "0/0:0.3\t0/1:.\t./.:1.25"), "(0.3)1(1.25)", BOTH},
      {SNP, DOSED(AT_5 "A\tG", "DS", "0.0001\t.\t2"), "(0.0001).2", BCF_TOO},
      {SITE("A\tG"), DOSED(AT_5 "A\tT,G", "DS", "0.5,0.25\t1,1.001\t."), "(1.25)0.", BOTH},
      {SITE("A\tG"), DOSED(AT_5 "A\tG", "DS", "0.5\t0\t2") AT_5 "A\tT\t.\t.\t.\tDS\t0.25\t1\t0\n",
       "(1.25)10", BOTH},
      {HEADINGS ".\tX\t5\tG\tA\t1\n", DOSED("X\t5\t.\tA\tG", "GT:DS", "1:0.9\t0/1:0.9\t.:0.9"),
       "(1.8)(0.9).", BOTH},
  };
  check_examples(examples, COUNT(examples), false);
}
END_TEST

static bool implies_dosages(const char *path) {
  csv_report report = {0};
  genome_score score = {0};
  genome_calls calls = {.score = &score};
  ck_assert(genome_score_load(&score, "s", &report) &&
            genome_calls_load(&calls, &path, 1, &report));
  const bool implied = calls.took_dosages;
  genome_calls_clear(&calls);
  genome_score_clear(&score);
  return implied;
}

/* A file that lists only variants has a record at the site just for a carrier. */
START_TEST(implied_dosages_do_not_show_who_has_a_record) {
  static const struct {
    const char *genotypes;
    bool implied;
  } files[] = {{DOSED(AT_5 "A\tG", "DS", "1\t1\t2"), true},
               {DOSED("1\t1\t.\tT\tC", "DS", "1\t1\t2"), true},
               {DOSED("1\t1\t.\tT\tC", "DP:DS", "9:1\t9:1\t9:2") AT_5 "A\tG" ALL, true},
               {DOSED(AT_5 "A\t.", "DS", ".\t.\t."), true},
               {DOSED(AT_5 "A\tG", "GT:DS", "0/0:0\t0/1:1\t./.:2"), false},
               {ELSEWHERE, false}};
  write_text("s", SNP);
  for (size_t i = 0; i < COUNT(files); i++) {
    write_text("g", files[i].genotypes);
    (void)read_as_bcf(0);
    require(implies_dosages("g") == files[i].implied && implies_dosages("b") == files[i].implied,
            "%s", files[i].genotypes);
  }
  write_text("g", DOSED("1\t1\t.\tT\tC", "HDS:DSX", "1:1\t1:1\t2:2"));
  ck_assert(!implies_dosages("g"));
  write_text("g", "##fileformat=VCFv4.3\n##FORMAT=<ID=DS,Number=A,Type=Float>\n" COLUMNS);
  ck_assert(implies_dosages("g"));
}
END_TEST

START_TEST(several_files_are_parts_of_the_same_genomes) {
  write_text("second", "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
                       "\tc\ta\tb\n" AT_5 "A\tG" ALL);
  check_examples(&(example){SNP, VCF "2\t5\t.\tA\tG" ALL, "120", TWO_FILES}, 1, false);
  check_examples(&(example){SNP, "rs2\t2\t5\tAG\n", "cannot be read together", TWO_FILES}, 1, true);
  write_text("second", "rs1\t1\t5\tAG\n");
  check_examples(&(example){SNP, "rs2\t2\t5\tAG\n", "1", TWO_FILES}, 1, false);
  check_examples(&(example){SNP, "rs2\t1\t9\tAG\n", "each person's by itself", TWO_FILES}, 1, true);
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
      {SNP, "rs1\t1\t5\tCT\n", "1", 0},
      {SNP, "rs1\t1\t5\tCC\n", "2", 0},
      {SITE("G\t"), "rs1\t1\t5\tCT\n", ".", 0},
      {SITE("G\t"), "rs1\t1\t5\tCT\n", "1", FLIP},
      {SNP, "#AncestryDNA\nrsid\tchromosome\tposition\tallele1\tallele2\nrs1\t1\t5\tA\tG\n", "1",
       0},
      {SNP, "rs1\t1\t5\tG\tG\n", "2", 0},
      {SNP, "rs1\t1\t5\tAG\t0.9\n", "1", 0},
      {SNP, "rs1\t1\t5\t0\t0\n", ".", 0},
      {SNP, "rs1\t1\t5\tG\t0\n", ".", 0},
      {HEADINGS ".\tX\t5\tG\tA\t1\n", "rs1\t25\t5\tA\tG\n", "1", 0},
      {HEADINGS ".\tMT\t5\tG\tA\t1\n", "rs1\t26\t5\tG\tG\n", "1", 0},
      {SNP, "rs9\t--\t--\tAT\nrs8\t0\t0\tAT\nrs1\t1\t5\tAG\n", "1", 0},
      {SNP, "Genotype,GC Score,Position,Chr,SNP Name\nGG,0.8,5,1,probe\n", "2", 0},
      {SNP, "\"RSID\",\"RESULT\"\n\"rs1\",\"A/G\"\n", "1", 0},
      {SNP, "# position genotype chromosome\n5 GG 1\n", "2", 0},
      {SNP, "# we give the genotype at each position on a chromosome\nrs1 1 5 GG\n", "2", 0},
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
    ck_assert(score.weights[0] == (genome_weight)-125000000000 * 10000000000000);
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
      {WITH("is_dominant") "maybe\n", VCF, "not True or False", 0},
      {WITH("is_dominant\tis_recessive") "True\tTrue\n", VCF, "only one", 0},
      {WITH("dosage_1_weight") "1\n", VCF, "dosage_0_weight is not a number", 0},
      {"rsID\teffect_allele\tOR\nrs1\tG\t1.1\n", VCF, "no column effect_weight", 0},
      {"#variants_number=2\n" SNP, VCF, "truncated", 0},
      {"#variants_number=10000001\n" SNP, VCF, "past the limit", 0},
      {VCF, SNP, "no PGS Catalog scoring file", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tGT\t0/0\t0/1\t1", "line 3: the file seems truncated", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tGT:DP\t0/0\t0/1\t|1|", "seems truncated", 0},
      {SNP, "rs1\t1\t5\tG", "seems truncated", 0},
      {"# Number of Variants =\t2\n" SNP, VCF, "truncated", 0},
      {"# Original Genome Build = GRCh38\n" SNP, "# build 37\nrs1\t1\t5\tGG\n", "builds differ", 0},
      {SNP, "a letter\n", "no genotypes", 0},
      {SNP, "rs1\t1\t5\tAG\tGG\n", "g, line 1: the row has 5 cells", 0},
      {"rsID,effect_allele,effect_weight_a,effect_weight_b\nrs1,G,1,\n", VCF,
       "effect_weight_b has no weights", 0},
      {SNP, "rs1\t1\t5\tA\tG\nrs2\t1\t6\tA", "line 2: the row has 4 cells", 0},
      {SNP, "rsid,sample id,genotype\nrs1,a,AG\nrs1,b,GG\n", "a second sample", 0},
      {HEADINGS ".\t1\t1\tA\tG\t1\n.\t1\t2\tA\tG\t1\n.\t1\t3\tA\tG\t1\n", VCF "1\t9\t.\tT\tC" ALL,
       "fits only the other strand", REFERENCE},
      {SNP, DOSED(AT_5 "A\tG", "GT:DS", "0/0:0\t1:1.5\t0/0:0"), "above its call's ploidy", DOSAGES},
      {SNP, "rs1\t1\t5\tAG\nrs2\t1\t6\tXY\n", "line 2, column 4", 0},
      {"#genome_build=hg38\n" SNP, "# human assembly build 37\nrs1\t1\t9\tAG\n", "builds differ",
       0},
      {SNP, VCF "1\t900\trs1\tA\tG" ALL, "builds seem to differ", 0},
      {SNP, VCF "1\t7\t.\tA\tG" CALLS("0/1"), "line 3: the record has 10 columns", 0},
      {SNP, VCF "1\tx\t.\tA\tG" ALL, "line 3, column 2", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("0/2\t0/0\t0/0"), "does not list", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("0/1/1\t0/0\t0/0"), "more than two", 0},
      {SNP, VCF AT_5 "A\tG" CALLS("A/G\t0/0\t0/0"), "malformed", 0},
      {SNP, VCF AT_5 "A\tG\t.\t.\t.\tPL\t0,1,2\t.\t.\n", "neither GT nor DS", 0},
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
  ck_assert(genome_score_load(&score, "s", &report) &&
            genome_calls_load(&calls, &(const char *){"g"}, 1, &report));
  ck_assert_str_eq(calls.samples[0], "\u0141ukasz");
  genome_calls_clear(&calls);
  genome_score_clear(&score);
}
END_TEST

START_TEST(ratios_are_known_by_their_type) {
  static const char *const types[] = {
      "OR",           "hr", "OR/HR",   "Hazard Ratio", "Odds Ratio over expected risk",
      "beta",         "NR", "log(OR)", "ln(HR)",       "Log odds ratio",
      "concentration"};
  for (size_t i = 0; i < COUNT(types); i++) {
    char text[200];
    snprintf(text, sizeof text, "#weight_type=%s\n" SNP, types[i]);
    write_text("s", text);
    genome_score score = {0};
    ck_assert(genome_score_load(&score, "s", &(csv_report){0}));
    ck_assert_msg(score.has_ratios == (i < 5), "%s", types[i]);
    genome_score_clear(&score);
  }
}
END_TEST

START_TEST(compressed_files_are_read_whole_or_refused) {
  static const char *const modes[] = {"wb", "wz", "wg"}; /* BCF, BGZF and gzip */
  write_text("s", SNP);
  convert(source_path("examples/genome/samples.vcf"), "g", modes[_i]);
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
  tcase_add_test(tests, blocks_and_structural_variants_reach_as_far_as_they_say);
  tcase_add_test(tests, a_failed_filter_is_a_missing_call);
  tcase_add_test(tests, dosages_give_fractions);
  tcase_add_test(tests, implied_dosages_do_not_show_who_has_a_record);
  tcase_add_test(tests, several_files_are_parts_of_the_same_genomes);
  tcase_add_test(tests, chip_rows_give_their_copies);
  tcase_add_test(tests, scoring_files_are_read_however_saved);
  tcase_add_test(tests, faults_are_named);
  tcase_add_test(tests, a_bad_byte_matters_only_where_it_is_used);
  tcase_add_loop_test(tests, sample_names_are_decoded, 0, 2);
  tcase_add_test(tests, ratios_are_known_by_their_type);
  tcase_add_loop_test(tests, compressed_files_are_read_whole_or_refused, 0, 3);
}
