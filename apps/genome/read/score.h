/* A scoring file of the PGS Catalog, format 1.0 or 2.0, harmonised or not, or one with several
 * scores as its calculator takes them. */
#ifndef APPS_GENOME_READ_SCORE_H
#define APPS_GENOME_READ_SCORE_H

#include "csv/lines.h"
#include "genome/read/variants.h"

/* The score needs clearing after a failure too. */
bool genome_score_load(genome_score *score, const char *path, csv_report *report);
bool genome_score_read(genome_score *score, csv_read_fn *read, void *source, csv_report *report);
/* Only its variants, so it needs no weights. */
bool genome_score_read_sites(genome_score *score, csv_lines *lines);

#endif
