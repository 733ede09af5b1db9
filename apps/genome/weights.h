/* A score's weights, as weights for the bits of a sample's row. */
#ifndef APPS_GENOME_WEIGHTS_H
#define APPS_GENOME_WEIGHTS_H

#include "genome/lookup.h"

typedef struct {
  const genome_score *score;
  const genome_layout *layout;
  const genome_matches *matches; /* for a panel */
  bool takes_logarithms;
} genome_weighing;

typedef struct {
  he_weights *score;
  he_weights *calls; /* a sample has enough if their sum is `least`; NULL if any will do */
  uint64_t least;
} genome_weights;

/* For one of the file's scores. `out` starts zeroed; free both weights after a failure too. */
app_status genome_weigh(app_context *app, genome_weights *out, const genome_weighing *weighing,
                        size_t which);

#endif
