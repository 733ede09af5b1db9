/* Scoring files, and genotypes as a chip's text. */
#include "targets.h"

#ifdef HAVE_GENOME
#include <string.h>

#include "genome/read/load.h"
#include "genome/read/score.h"

static bool read_score(genome_score *score, const void *bytes, size_t size) {
  FILE *stream = fuzz_stream(bytes, size);
  csv_report report = {0};
  const bool accepted = genome_score_read(score, csv_read_stream, stream, &report);
  promise(accepted || report.message[0]);
  (void)fclose(stream);
  return accepted;
}

bool fuzz_score(const uint8_t *bytes, size_t size) {
  genome_score score = {0};
  const bool accepted = read_score(&score, bytes, size);
  for (size_t i = 0; accepted && i < score.variant_count; i++)
    promise(score.variants[i].first_term + genome_terms_of(&score.variants[i]) <= score.term_count);
  genome_score_clear(&score);
  return accepted;
}

static bool read_calls(genome_calls calls, const uint8_t *bytes, size_t size) {
  FILE *stream = fuzz_stream(bytes, size);
  csv_report report = {0};
  const bool accepted = genome_calls_read(&calls, csv_read_stream, stream, &report);
  promise(accepted || report.message[0]);
  for (size_t variant = 0; accepted && variant < calls.score->variant_count; variant++)
    for (size_t sample = 0; sample < calls.sample_count; sample++)
      promise(genome_copies(&calls, variant, sample) % GENOME_COPY == 0);
  genome_calls_clear(&calls);
  (void)fclose(stream);
  return accepted;
}

bool fuzz_genotypes(const uint8_t *bytes, size_t size) {
  static const char scoring_file[] =
      "#genome_build=GRCh37\n"
      "rsID\tchr_name\tchr_position\teffect_allele\tother_allele\teffect_weight\n"
      "rs1\t1\t100\tA\tG\t0.5\nrs2\t2\t200\tC\tG\t-1\nrs3\tX\t300\tT\t\t2\nrs4\t4\t400\tAT\tA\t1\n";
  /* VCF is htslib's to parse. */
  if (memmem(bytes, size, "##fileformat", strlen("##fileformat")))
    return false;
  genome_score score = {0};
  promise(read_score(&score, scoring_file, strlen(scoring_file)));
  const bool accepted = read_calls((genome_calls){.score = &score}, bytes, size);
  (void)read_calls((genome_calls){.score = &score, .by_rsid = true, .flip_strands = true}, bytes,
                   size);
  genome_score_clear(&score);
  return accepted;
}
#endif
