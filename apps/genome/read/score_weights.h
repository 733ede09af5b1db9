/* The weights in a scoring file's rows, and the digest of those rows. Columns count from 1, and 0
 * is one that the file lacks. */
#ifndef APPS_GENOME_READ_SCORE_WEIGHTS_H
#define APPS_GENOME_READ_SCORE_WEIGHTS_H

#include <openssl/types.h>

#include "csv/number.h"
#include "csv/record.h"
#include "genome/read/variants.h"

typedef struct {
  genome_score *score;
  const csv_record *record; /* the row in hand */
  csv_report *report;
  size_t *columns; /* [score] */
  size_t dosage_columns[3];
  csv_number weight;
  EVP_MD_CTX *digest;
  app_buffer digested;
} genome_weight_reader;

void genome_weight_reader_init(genome_weight_reader *out, genome_score *score,
                               const csv_record *record, csv_report *report);
void genome_weight_reader_clear(genome_weight_reader *in);

/* "" for any of the ways to leave a cell out. */
const char *genome_score_cell(const csv_record *record, size_t column);
/* Names the scores, from the row of headings and the columns of effect_weight and the dosages. */
bool genome_weights_find(genome_weight_reader *in, size_t plain, const size_t per_dosage[3]);
/* For the variant that was added last. */
bool genome_weights_read(genome_weight_reader *in);
/* Sets the score's digest. */
bool genome_weights_finish(genome_weight_reader *in);

#endif
