/* A scoring file of the PGS Catalog, format 1.0 or 2.0, harmonised or not. */
#ifndef APPS_GENOME_READ_SCORE_H
#define APPS_GENOME_READ_SCORE_H

#include "csv/lines.h"
#include "csv/number.h"
#include "genome/read/place.h"

enum { GENOME_MAX_TERMS = 100000, GENOME_MAX_WEIGHT_DIGITS = 6 /* before the point */ };

typedef struct {
  genome_place place;
  uint64_t rsids[2]; /* the author's and the current one; 0 if there is none */
  char *effect;      /* in upper case; it owns the text of `others` */
  char *others;      /* such as "C" or "C/T"; "" if the file does not say */
} genome_variant;

/* What a weight is multiplied by, given the copies of the effect allele. The values enter the
 * digest that tables store, so they are fixed. */
typedef enum {
  GENOME_IS_0,
  GENOME_IS_1,
  GENOME_IS_2, /* also a recessive weight */
  GENOME_AT_LEAST_1,
  GENOME_COPIES
} genome_model;

/* A variant has one term, or three if it has a weight for each dosage. */
typedef struct {
  size_t variant;
  genome_model model;
  csv_number weight;
} genome_term;

/* Set the encoding and zero the rest. */
typedef struct {
  const char *encoding; /* of the file; NULL for UTF-8 */

  genome_variant *variants;
  genome_term *terms;
  size_t variant_count, term_count;
  const char *build; /* of the variants' places */
} genome_score;

/* The score needs clearing after a failure too. */
bool genome_score_load(genome_score *score, const char *path, csv_report *report);
bool genome_score_read(genome_score *score, csv_read_fn *read, void *source, csv_report *report);
void genome_score_clear(genome_score *score);

#endif
