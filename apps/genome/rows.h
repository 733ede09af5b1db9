/* Encrypts each sample's name and bits, in the layout of layout.h. */
#ifndef APPS_GENOME_ROWS_H
#define APPS_GENOME_ROWS_H

#include "genome/overlap.h"

typedef struct {
  const genome_layout *layout;
  const genome_calls *calls;
  const genome_overlap *overlap;
  const he_key *key;
  const char *path;
  uint64_t name_bytes;
} genome_rows;

app_status genome_write_rows(app_context *app, const genome_rows *rows);

#endif
