/* Where a chip's file of text has each of its columns. */
#ifndef APPS_GENOME_READ_CHIP_LAYOUT_H
#define APPS_GENOME_READ_CHIP_LAYOUT_H

#include "csv/lines.h"

typedef enum {
  CHIP_RSID,
  CHIP_CHROMOSOME,
  CHIP_POSITION,
  CHIP_GENOTYPE, /* or its first allele */
  CHIP_SECOND_ALLELE,
  CHIP_SAMPLE,
  CHIP_FIELDS
} genome_chip_field;

typedef struct {
  char separator;
  size_t width;                /* 0 if there are no headings, and the columns are 23andMe's */
  size_t columns[CHIP_FIELDS]; /* from 1; 0 if the file has no such column */
} genome_chip_layout;

/* Stops before the first row. Sets `build` if it is NULL and a line above names one. */
bool genome_chip_layout_read(genome_chip_layout *out, const char **build, csv_lines *lines);

#endif
