/* Each sample's copies of each effect allele, gathered from files of genotypes. */
#ifndef APPS_GENOME_READ_CALLS_H
#define APPS_GENOME_READ_CALLS_H

#include "csv/lines.h"
#include "genome/read/index.h"

enum {
  GENOME_DOSAGE_PLACES = 4,
  GENOME_COPY = 10000, /* copies are counted in these parts, since a dosage has a fraction */
  GENOME_NO_CALL = 3 * GENOME_COPY,
  GENOME_MAX_CALLS = 1 << 30,    /* samples times variants */
  GENOME_MAX_ALTERNATIVES = 1000 /* at a site */
};

/* What became of a variant. Of several records, the one that gives the later outcome counts. */
typedef enum {
  GENOME_UNSUPPORTED,
  GENOME_UNPLACED, /* the score gives nothing to find it by */
  GENOME_ABSENT,
  GENOME_UNSEQUENCED, /* in a gap of a gVCF */
  GENOME_UNCLEAR_REFERENCE,
  GENOME_FROM_REFERENCE,
  GENOME_OTHER_ALLELES,
  GENOME_OTHER_STRAND,
  GENOME_FILTERED,
  GENOME_UNCALLED,
  GENOME_FLIPPED,
  GENOME_MATCHED,
  GENOME_OUTCOMES
} genome_outcome;

/* What is known of one sample at one variant. It only ever rises. */
typedef uint16_t genome_call;
enum {
  GENOME_UNSEEN,
  GENOME_COVERED, /* a call of another record or of a block says that it is the reference */
  GENOME_DOUBTED, /* the file gives reason not to take it from the reference */
  GENOME_CALLED,  /* plus the copies, out of two whatever the ploidy */
  GENOME_DISPUTED = UINT16_MAX
};

typedef struct genome_alternative {
  struct genome_alternative *next;
  char *change;        /* such as "A>AT" */
  genome_call cells[]; /* for each sample */
} genome_alternative;

typedef struct {
  genome_alternative *alternatives; /* a reference effect allele loses their copies */
  uint64_t last_search : 62, single_copy : 1, effect_is_reference : 1;
} genome_site;

/* Set the first six fields and zero the rest. */
typedef struct {
  const genome_score *score;
  const char *encoding; /* of the files; NULL for UTF-8 */
  bool by_rsid, flip_strands, prefers_dosages, keeps_filtered;

  const char *build;
  bool is_chip, is_gvcf;
  bool took_dosages, passed_over_dosages;
  char **samples;
  size_t sample_count;
  size_t *columns;        /* for each sample, its place in the file in hand */
  uint8_t *outcomes;      /* for each variant, a genome_outcome */
  genome_site *sites;     /* for each variant */
  genome_call *cells;     /* for each variant, for each sample */
  size_t agreeing, moved; /* rsIDs that were met at the score's position, and at another */
  size_t forward_bases, flipped_bases; /* variants that only a reference base put on a strand */
  bool has_records[CHROMOSOME_MT + 1];

  genome_index index;
  size_t widest; /* the most bases that a variant covers */
  size_t *hits;  /* the variants that genome_calls_find found, and then those only touched */
  size_t hit_count, touched_count; /* the second includes the first */
  uint64_t searches;
} genome_calls;

void genome_calls_clear(genome_calls *calls);

/* Whether the genotypes' positions are of another build than the score's, as far as is known. */
bool genome_builds_differ(const genome_calls *calls);
/* From 0 to 2 * GENOME_COPY, or GENOME_NO_CALL. */
unsigned genome_copies(const genome_calls *calls, size_t variant, size_t sample);

/* ---- For the reader of each format ---- */

/* Begins a file, and takes over its names. Fails if its build is not the score's, or its samples
 * are not those of the files before it. `build` may be NULL. */
bool genome_calls_start(genome_calls *calls, const char *build, bool is_chip, char **names,
                        size_t count, csv_report *report);
/* Sets `hits` to the variants at this place or with one of these IDs, and then to any others that
 * the bases from there to `last` touch; false if there are none. */
bool genome_calls_find(genome_calls *calls, genome_place place, uint64_t last, const char *ids);
void genome_calls_note(genome_calls *calls, size_t variant, genome_outcome outcome);

static inline genome_call *genome_call_of(const genome_calls *calls, size_t variant,
                                          size_t sample) {
  return &calls->cells[variant * calls->sample_count + sample];
}

/* To GENOME_COVERED, GENOME_DOUBTED or GENOME_DISPUTED, unless it is past that. */
void genome_calls_raise(genome_calls *calls, size_t variant, size_t sample, genome_call state);
/* Records a call of `ploidy` alleles, 1 or 2, with `copies` of the effect allele. */
void genome_calls_set(genome_calls *calls, size_t variant, size_t sample, unsigned chromosome,
                      int copies, int ploidy);
void genome_call_set(genome_call *call, int copies, int ploidy);
/* The calls of an alternative allele, the same ones however often and however padded it is listed.
 * NULL past the limit. */
genome_call *genome_calls_alternative(genome_calls *calls, size_t variant, const char *reference,
                                      const char *alternative);
/* Refuses a haploid call that ends the file with no line end, where it may be half of a call. */
bool genome_check_last_haploid(const csv_lines *lines, unsigned chromosome);
/* Any base fits a SNP on one strand or the other, so many flips are a sign of another build. */
bool genome_calls_check_strands(const genome_calls *calls, csv_report *report);

#endif
