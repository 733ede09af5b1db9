/* Each sample's copies of each effect allele, gathered from a file of genotypes. */
#ifndef APPS_GENOME_READ_CALLS_H
#define APPS_GENOME_READ_CALLS_H

#include "genome/read/score.h"

enum {
  GENOME_NO_CALL = 3,
  GENOME_MAX_CALLS = 1 << 30,    /* samples times variants */
  GENOME_MAX_ALTERNATIVES = 1000 /* at a site */
};

/* What became of a variant. Of several records, the one that gives the later outcome counts. */
typedef enum {
  GENOME_UNPLACED, /* the score gives nothing to find it by */
  GENOME_ABSENT,
  GENOME_UNCLEAR_REFERENCE,
  GENOME_FROM_REFERENCE,
  GENOME_OTHER_ALLELES,
  GENOME_OTHER_STRAND,
  GENOME_UNCALLED,
  GENOME_FLIPPED,
  GENOME_MATCHED,
  GENOME_OUTCOMES
} genome_outcome;

typedef struct {
  uint64_t key; /* a place or an rsID */
  size_t variant;
} genome_entry;

typedef struct {
  uint8_t copies : 2; /* out of two, whatever the ploidy */
  bool called : 1, disputed : 1;
  bool doubted : 1; /* the file gives reason not to take the site from the reference */
} genome_call;

typedef struct genome_alternative {
  struct genome_alternative *next;
  char *change;        /* such as "A>AT" */
  genome_call cells[]; /* for each sample */
} genome_alternative;

typedef struct {
  bool single_copy, effect_is_reference;
  genome_alternative *alternatives; /* a reference effect allele loses their copies */
} genome_site;

/* Set the first four fields and zero the rest. */
typedef struct {
  const genome_score *score;
  const char *encoding; /* of the file; NULL for UTF-8 */
  bool by_rsid, flip_strands;

  const char *build;
  bool is_chip;
  char **samples;
  size_t sample_count;
  genome_outcome *outcomes; /* for each variant */
  genome_site *sites;       /* for each variant */
  genome_call *cells;       /* for each variant, for each sample */
  size_t agreeing, moved;   /* rsIDs that were met at the score's position, and at another */
  bool has_records[CHROMOSOME_MT + 1];

  genome_entry *index;       /* sorted */
  size_t index_size, widest; /* the most bases that a variant covers */
  size_t *hits; /* the variants that genome_calls_find found, and then those only touched */
  size_t hit_count, touched_count; /* the second includes the first */
  uint64_t *last_found, searches;
} genome_calls;

void genome_calls_clear(genome_calls *calls);

/* Whether the genotypes' positions are of another build than the score's, as far as is known. */
bool genome_builds_differ(const genome_calls *calls);
/* 0, 1, 2 or GENOME_NO_CALL. */
unsigned genome_copies(const genome_calls *calls, size_t variant, size_t sample);

/* ---- For the reader of each format ---- */

/* Once `build` is known. Fails if it is not the score's. The reader then names the samples. */
bool genome_calls_start(genome_calls *calls, size_t count, csv_report *report);
/* Sets `hits` to the variants at this place or with one of these IDs, and then to any others that
 * the bases from there to `last` touch; false if there are none. */
bool genome_calls_find(genome_calls *calls, genome_place place, uint64_t last, const char *ids);
void genome_calls_note(genome_calls *calls, size_t variant, genome_outcome outcome);
/* Records a call of `ploidy` alleles, 1 or 2, of which `copies` are the effect allele. */
void genome_calls_set(genome_calls *calls, size_t variant, size_t sample, unsigned chromosome,
                      int copies, int ploidy);
void genome_calls_doubt(genome_calls *calls, size_t variant, size_t sample);
/* The calls of an alternative allele, the same ones however often and however padded it is listed.
 * NULL past the limit. */
genome_call *genome_calls_alternative(genome_calls *calls, size_t variant, const char *reference,
                                      const char *alternative);
void genome_call_set(genome_call *call, int copies, int ploidy);
/* Refuses a haploid call that ends the file with no line end, where it may be half of a call. */
bool genome_check_last_haploid(const csv_lines *lines, unsigned chromosome);

#endif
