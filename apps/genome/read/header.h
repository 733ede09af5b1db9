/* The header of a VCF or BCF file. */
#ifndef APPS_GENOME_READ_HEADER_H
#define APPS_GENOME_READ_HEADER_H

#include <htslib/vcf.h>

#include "genome/read/source.h"

enum {
  CHROM_COLUMN,
  POS_COLUMN,
  ID_COLUMN,
  REF_COLUMN,
  ALT_COLUMN,
  QUAL_COLUMN,
  FILTER_COLUMN,
  INFO_COLUMN,
  FORMAT_COLUMN,
  FIXED_COLUMNS,
  GENOME_MAX_LINE_BYTES = 256 << 20 /* and of the whole header */
};

/* Looks at the first lines, which can then be read again. */
bool genome_is_vcf(bool *out, csv_lines *lines);
/* NULL after a failure. Release it with bcf_hdr_destroy. */
bcf_hdr_t *genome_vcf_header(csv_lines *lines);
bcf_hdr_t *genome_bcf_header(genome_source *source, csv_report *report);
/* NULL if it does not say. */
const char *genome_header_build(const bcf_hdr_t *header);
/* After bcf_read has given this status: whether that was the file's true end. */
bool genome_bcf_is_whole(int status, const genome_source *source, csv_report *report);

#endif
