#include "genome/read/header.h"

#include <htslib/kstring.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/words.h"
#include "genome/read/place.h"

bool genome_is_vcf(bool *out, csv_lines *lines) {
  csv_status status = CSV_OK;
  *out = false;
  csv_lines_mark(lines);
  while (!*out && (status = csv_lines_next(lines)) == CSV_OK)
    *out = strncasecmp(lines->line.bytes, "##fileformat=VCF", 16) == 0 ||
           strncasecmp(lines->line.bytes, "#CHROM\tPOS\tID\tREF", 17) == 0;
  csv_lines_release(lines);
  return status != CSV_FAILED;
}

static bool gather_lines(kstring_t *text, csv_lines *lines) {
  csv_report *report = lines->report;
  for (bool complete = false; !complete;) {
    csv_status status = csv_lines_next(lines);
    if (status != CSV_OK)
      return status == CSV_END && CSV_FAIL(report, 0, 0, "its VCF header has no #CHROM line");
    const char *line = csv_trim(lines->line.bytes);
    complete = *line && strncmp(line, "##", 2) != 0;
    if (complete && strncmp(line, "#CHROM", 6) != 0)
      return CSV_FAIL(report, lines->number, 0, "a VCF header must end with a #CHROM line");
    if (text->l > GENOME_MAX_LINE_BYTES)
      return CSV_FAIL(report, lines->number, 0, "the header is past the limit of 256 MiB");
    if (*line)
      (void)app_need(ksprintf(text, "%s\n", line) < 0 ? NULL : text);
  }
  return true;
}

bcf_hdr_t *genome_vcf_header(csv_lines *lines) {
  kstring_t text = KS_INITIALIZE;
  bcf_hdr_t *header = gather_lines(&text, lines) ? app_need(bcf_hdr_init("r")) : NULL;
  if (header && bcf_hdr_parse(header, text.s) != 0) {
    csv_complain(
        lines->report, lines->number, 0,
        "the VCF header is malformed; it needs tabs, and a name of its own for each sample");
    bcf_hdr_destroy(header);
    header = NULL;
  }
  ks_free(&text);
  return header;
}

bcf_hdr_t *genome_bcf_header(genome_source *source, csv_report *report) {
  bcf_hdr_t *header = bcf_hdr_read(source->bcf);
  if (!header)
    csv_complain(report, 0, 0, "its BCF header is truncated or damaged");
  return header;
}

/* The length of chromosome 1 is surer than any name. */
const char *genome_header_build(const bcf_hdr_t *header) {
  const char *named = NULL;
  for (int i = 0; i < header->nhrec; i++) {
    bcf_hrec_t *line = header->hrec[i];
    if (!named && line->value &&
        (strcasecmp(line->key, "reference") == 0 || strcasecmp(line->key, "assembly") == 0))
      named = genome_build_named_in(line->value);
    if (line->type != BCF_HL_CTG)
      continue;
    int id = bcf_hrec_find_key(line, "ID"), length = bcf_hrec_find_key(line, "length");
    int assembly = bcf_hrec_find_key(line, "assembly");
    if (!named && assembly >= 0)
      named = genome_build_named_in(line->vals[assembly]);
    const char *measured =
        id < 0 || length < 0
            ? NULL
            : genome_build_of_contig(line->vals[id], strtoll(line->vals[length], NULL, 10));
    if (measured)
      return measured;
  }
  return named;
}

bool genome_bcf_is_whole(int status, const genome_source *source, csv_report *report) {
  return (status == -1 || CSV_FAIL(report, 0, 0, "a BCF record is truncated or damaged")) &&
         genome_source_is_whole(source, report);
}
