#include "genome/read/load.h"

#include <string.h>
#include <strings.h>

#include "genome/read/formats.h"

enum { MAX_LINE_BYTES = 256 << 20 };

/* A file that does not name its build may still give it away. */
static bool check_positions(const genome_calls *calls, csv_report *report) {
  return calls->by_rsid || !genome_builds_differ(calls) ||
         CSV_FAIL(report, 0, 0,
                  "the genome builds seem to differ: %zu of %zu rsIDs are not where the score has "
                  "them; use a scoring file on the genotypes' build, or match with --by-rsid",
                  calls->moved, calls->moved + calls->agreeing);
}

static bool is_vcf(csv_lines *lines, bool *out) {
  csv_status status = CSV_OK;
  *out = false;
  csv_lines_mark(lines);
  while (!*out && (status = csv_lines_next(lines)) == CSV_OK)
    *out = strncasecmp(lines->line.bytes, "##fileformat=VCF", 16) == 0 ||
           strncasecmp(lines->line.bytes, "#CHROM\t", 7) == 0;
  csv_lines_release(lines);
  return status != CSV_FAILED;
}

bool genome_calls_read(genome_calls *calls, csv_read_fn *read, void *source, csv_report *report) {
  csv_lines lines = {.read = read,
                     .source = source,
                     .encoding = calls->encoding,
                     .max_line_bytes = MAX_LINE_BYTES,
                     .report = report};
  bool vcf_text;
  bool done = is_vcf(&lines, &vcf_text) &&
              (vcf_text ? genome_read_vcf(calls, &lines) : genome_read_23andme(calls, &lines));
  csv_lines_clear(&lines);
  return done && check_positions(calls, report);
}

bool genome_calls_load(genome_calls *calls, const char *path, csv_report *report) {
  genome_source source;
  bool done =
      genome_source_open(&source, path, report) &&
      (source.bcf ? genome_read_bcf(calls, &source, report) && check_positions(calls, report)
                  : genome_calls_read(calls, genome_source_read, &source, report));
  genome_source_close(&source);
  return done;
}
