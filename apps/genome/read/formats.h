/* The reader of each format of genotypes. */
#ifndef APPS_GENOME_READ_FORMATS_H
#define APPS_GENOME_READ_FORMATS_H

#include "genome/read/calls.h"
#include "genome/read/source.h"

bool genome_read_vcf(genome_calls *calls, csv_lines *lines);
bool genome_read_bcf(genome_calls *calls, genome_source *source, csv_report *report);
bool genome_read_chip(genome_calls *calls, csv_lines *lines);

#endif
