/* Which site of an encrypted panel serves each variant of a score. */
#ifndef APPS_GENOME_LOOKUP_H
#define APPS_GENOME_LOOKUP_H

#include "genome/layout.h"

typedef struct {
  uint32_t site, variant;
  enum { GENOME_OFF_PANEL, GENOME_ON_OTHER_STRAND, GENOME_ON_PANEL } fit;
  bool is_reversed; /* the site counts the variant's other allele */
} genome_match;

typedef struct {
  genome_match *items; /* of the variants on the panel, in the order of their sites; free them */
  size_t count;
} genome_matches;

/* Fails if the builds differ, or if too few of the variants are on the panel. */
app_status genome_look_up(app_context *app, genome_matches *out, const genome_score *score,
                          const genome_layout *layout, const he_table *table);

#endif
