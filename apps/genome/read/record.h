/* What one record of VCF or BCF says of the score's variants. */
#ifndef APPS_GENOME_READ_RECORD_H
#define APPS_GENOME_READ_RECORD_H

#include "genome/read/fields.h"

/* Takes the record for the variants that genome_calls_find found. Gives NULL, or the record's fault
 * as the end of a sentence. */
const char *genome_take_record(genome_calls *calls, const genome_record *record);

#endif
