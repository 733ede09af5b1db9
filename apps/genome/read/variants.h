/* The variants of a scoring file with their weights, or the sites of a panel with none. */
#ifndef APPS_GENOME_READ_VARIANTS_H
#define APPS_GENOME_READ_VARIANTS_H

#include <stddef.h>

#include "genome/read/place.h"

enum {
  GENOME_MAX_WEIGHTS = 10000000, /* and sites of a panel */
  GENOME_MAX_WEIGHT_DIGITS = 6,  /* before the point */
  GENOME_WEIGHT_PLACES = 24      /* ten million roundings to these cannot reach 12 places */
};

typedef __int128 genome_weight;

/* What a weight is multiplied by, given the copies of the effect allele. The values enter the
 * digest that tables store, so they are fixed. */
typedef enum {
  GENOME_IS_0, /* a variant that begins with this term has the next two as well */
  GENOME_IS_1,
  GENOME_IS_2, /* also a recessive weight */
  GENOME_AT_LEAST_1,
  GENOME_COPIES,
  GENOME_NOTHING /* a haplotype or the like, which genotypes do not give */
} genome_model;

typedef enum { GENOME_EITHER, GENOME_EFFECT, GENOME_OTHER } genome_side;

typedef struct {
  genome_place place;
  uint64_t rsids[2];  /* the author's and the current one; 0 if there is none */
  const char *effect; /* in upper case */
  const char *others; /* such as "C" or "C/T"; "" if the file does not say */
  uint32_t first_term;
  uint8_t model;     /* a genome_model, of its first term */
  uint8_t reference; /* a genome_side: which allele the reference has, where a VCF said so */
  bool paired;       /* a panel's site that stands for both alleles, so a third is no call */
} genome_variant;

typedef struct genome_text_block genome_text_block;

/* Set the encoding and zero the rest. */
typedef struct {
  const char *encoding; /* of the file; NULL for UTF-8 */

  genome_variant *variants;
  size_t variant_count, variant_capacity;
  const char *build; /* of the variants' places */
  genome_text_block *texts;

  char **names; /* of its scores: "score", or each NAME of effect_weight_NAME */
  size_t score_count;
  genome_weight *weights; /* [term][score], times 10^GENOME_WEIGHT_PLACES */
  size_t term_count, weight_capacity;
  bool has_ratios; /* its weights are declared as odds or hazard ratios */
  char digest[65]; /* of the variants and weights, however they were saved */
} genome_score;

void genome_score_clear(genome_score *score);
/* Good until the next. */
genome_variant *genome_score_add(genome_score *score, genome_variant variant);
/* A copy in upper case, with '/' for ',', that lasts as long as the score. */
const char *genome_score_keep_alleles(genome_score *score, const char *text, size_t length);

static inline size_t genome_terms_of(const genome_variant *variant) {
  return variant->model == GENOME_IS_0 ? 3 : 1;
}

/* Among several scores, a weight that is empty or 0 leaves the variant out of that one. */
bool genome_is_in_score(const genome_score *score, size_t variant, size_t which);
/* The same site, with the effect and the other allele exchanged. Needs: just one other. */
genome_variant genome_reversed(const genome_variant *variant);

#endif
