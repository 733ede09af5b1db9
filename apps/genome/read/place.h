/* Where a variant is: chromosome, position, rsID and genome build, however they are spelled. */
#ifndef APPS_GENOME_READ_PLACE_H
#define APPS_GENOME_READ_PLACE_H

#include <stdbool.h>
#include <stdint.h>

enum { CHROMOSOME_X = 23, CHROMOSOME_Y = 24, CHROMOSOME_MT = 26 };

/* Either field is 0 if it is not known. */
typedef struct {
  unsigned chromosome;
  uint32_t position; /* from 1 */
} genome_place;

/* In the order of the genome, and above any rsID; 0 if the place is not known. */
uint64_t genome_place_key(genome_place place);
/* Y and MT. */
bool genome_has_single_copy(unsigned chromosome);

/* The same number for "1", "chr1" and "NC_000001.11"; 0 for a patch or any other contig. */
unsigned genome_chromosome(const char *name);
/* False unless the text is a whole number that a position can be. */
bool genome_position(uint32_t *out, const char *text);
/* The number of an ID such as "rs123", which ends at a ';' or with the text; otherwise 0. */
uint64_t genome_rsid(const char *text);

/* A build is a static name such as "GRCh38", so pointers compare, or NULL if it is not known. */
const char *genome_build_named_in(const char *text);
const char *genome_build_of_contig(const char *name, int64_t length);

#endif
