/* A panel: the sites that an owner encrypts before any score is chosen. */
#ifndef APPS_GENOME_READ_PANEL_H
#define APPS_GENOME_READ_PANEL_H

#include "csv/report.h"
#include "genome/read/variants.h"

/* Reads VCF, BCF or a scoring file. The sites come in the order of the genome, each once, and
 * between them they count every allele that the file lists. Clear it after a failure too. */
bool genome_panel_load(genome_score *panel, const char *path, csv_report *report);

#endif
