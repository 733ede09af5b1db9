/* One record of VCF or BCF, with what its fields say of each sample's call and how far it reaches.
 */
#ifndef APPS_GENOME_READ_FIELDS_H
#define APPS_GENOME_READ_FIELDS_H

#include <htslib/vcf.h>

#include "genome/read/calls.h"

/* A field's values, `each` for a sample or in INFO; NaN where one is missing. */
typedef struct {
  double *values;
  size_t each, capacity;
} genome_numbers;

/* Starts zeroed, and may be filled many times. */
typedef struct {
  genome_place place;
  uint64_t last;        /* position that any of its alleles or blocks reaches */
  char *const *alleles; /* the reference is first */
  int allele_count;
  bool is_block; /* it lists no allele but the reference */
  bool failed_filter;

  const size_t *columns; /* as in genome_calls */
  int32_t *genotypes;    /* as htslib gives them, `ploidy` for each sample */
  int ploidy;            /* 0 if there is no GT */
  uint64_t end;          /* INFO's, or 0 */
  genome_numbers dosages, block_lengths, variant_lengths, other;
  bool *unreliable; /* for each sample in the file */
  int genotype_capacity;
} genome_record;

void genome_record_clear(genome_record *record);
/* Sets all that says where it lies. */
void genome_record_read_extent(genome_record *out, const bcf_hdr_t *header, bcf1_t *record);
/* Then the rest. Gives NULL, or the record's fault as the end of a sentence. */
const char *genome_record_read_calls(genome_record *out, genome_calls *calls,
                                     const bcf_hdr_t *header, bcf1_t *record);

/* The last position that an allele changes. */
uint64_t genome_allele_end(const genome_record *record, int allele);
/* The last that a sample's call speaks of. */
uint64_t genome_call_end(const genome_record *record, size_t sample);

typedef struct {
  int copies; /* in parts of GENOME_COPY */
  int ploidy;
  bool is_whole; /* no allele of the call is missing */
} genome_count;

genome_count genome_count_allele(const genome_record *record, size_t sample, int allele);

#endif
