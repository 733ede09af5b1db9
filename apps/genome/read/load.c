#include "genome/read/load.h"

#include "genome/read/formats.h"
#include "genome/read/header.h"

/* A file that does not name its build may still give it away. */
static bool check_positions(const genome_calls *calls, csv_report *report) {
  return calls->by_rsid || !genome_builds_differ(calls) ||
         CSV_FAIL(report, 0, 0,
                  "the genome builds seem to differ: %zu of %zu rsIDs are not where the score has "
                  "them; use a scoring file on the genotypes' build, or match with --by-rsid",
                  calls->moved, calls->moved + calls->agreeing);
}

static void mark_gaps(genome_calls *calls) {
  for (size_t i = 0; i < calls->score->variant_count; i++) {
    bool is_gap =
        calls->outcomes[i] == GENOME_ABSENT && genome_place_key(calls->score->variants[i].place);
    for (size_t sample = 0; is_gap && sample < calls->sample_count; sample++)
      is_gap = *genome_call_of(calls, i, sample) == GENOME_UNSEEN;
    if (is_gap)
      calls->outcomes[i] = GENOME_UNSEQUENCED;
  }
}

static bool finish(genome_calls *calls, csv_report *report) {
  if (calls->is_gvcf && !genome_builds_differ(calls))
    mark_gaps(calls);
  return check_positions(calls, report) && genome_calls_check_strands(calls, report);
}

static bool read_text(genome_calls *calls, csv_read_fn *read, void *source, csv_report *report) {
  csv_lines lines = {.read = read,
                     .source = source,
                     .encoding = calls->encoding,
                     .max_line_bytes = GENOME_MAX_LINE_BYTES,
                     .report = report};
  bool is_vcf;
  bool done = genome_is_vcf(&is_vcf, &lines) &&
              (is_vcf ? genome_read_vcf(calls, &lines) : genome_read_chip(calls, &lines));
  csv_lines_clear(&lines);
  return done;
}

bool genome_calls_load(genome_calls *calls, const char *const *paths, size_t count,
                       csv_report *report) {
  bool done = true;
  for (size_t i = 0; done && i < count; i++) {
    genome_source source;
    done = genome_source_open(&source, paths[i], report) &&
           (source.bcf ? genome_read_bcf(calls, &source, report)
                       : read_text(calls, genome_source_read, &source, report));
    genome_source_close(&source);
  }
  return done && finish(calls, report);
}
