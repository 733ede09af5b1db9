/* What the two sides must have in common: which bits a sample's row has, and the table's note that
 * says so. */
#ifndef APPS_GENOME_LAYOUT_H
#define APPS_GENOME_LAYOUT_H

#include "genome/read/calls.h"

enum { GENOME_WHOLE_SHARE = 1000000000 };

/* For a scoring file, a row has the value of each term and then a bit for each score, which is 1 if
 * the sample has enough calls. For a panel, each site has a bit for each of 0, 1 and 2 copies, or
 * else a bit for a call and then its dosage. */
typedef struct {
  unsigned version; /* 1 has no bits after the terms, and its names are labels */
  bool is_panel, has_dosages, by_rsid, flip_strands;
  uint32_t least_share; /* of GENOME_WHOLE_SHARE */
  char source[65];      /* the scoring file's digest, or the panel's build */
} genome_layout;

/* Free it. */
char *genome_layout_note(const genome_layout *layout);
/* False if the note is not he-genome's. */
bool genome_layout_parse(genome_layout *out, const char *note);

unsigned genome_term_bits(const genome_layout *layout, genome_model model);
/* What a term stores, given genome_copies. */
unsigned genome_term_value(const genome_layout *layout, genome_model model, unsigned copies);

/* Prints a reader's notes, and its message unless it succeeded. */
app_status genome_check_read(app_context *app, bool succeeded, csv_report *report);

#endif
