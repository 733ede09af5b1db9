/* Fills the calls from the files that a user names. */
#ifndef APPS_GENOME_READ_LOAD_H
#define APPS_GENOME_READ_LOAD_H

#include "genome/read/calls.h"

/* Reads files of the same samples: VCF, BCF or a chip's text, plain or gzipped. Clear the calls
 * after a failure too. */
bool genome_calls_load(genome_calls *calls, const char *const *paths, size_t count,
                       csv_report *report);
/* Counts the variants that were absent as homozygous for the allele that a FASTA file has. */
bool genome_calls_fill(genome_calls *calls, const char *path, csv_report *report);

#endif
