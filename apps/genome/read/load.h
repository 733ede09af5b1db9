/* Fills the calls from the files that a user names. */
#ifndef APPS_GENOME_READ_LOAD_H
#define APPS_GENOME_READ_LOAD_H

#include "genome/read/calls.h"

/* Reads VCF, BCF or 23andMe text, plain or gzipped. Clear the calls after a failure too. */
bool genome_calls_load(genome_calls *calls, const char *path, csv_report *report);
/* The same for the two that are text. */
bool genome_calls_read(genome_calls *calls, csv_read_fn *read, void *source, csv_report *report);
/* Counts the variants that were absent as homozygous for the allele that a FASTA file has. */
bool genome_calls_fill(genome_calls *calls, const char *path, csv_report *report);

#endif
