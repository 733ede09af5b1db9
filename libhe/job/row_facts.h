/* What the server knows of each row of a piece: the public inputs of the row circuit, and from them
 * the results that the row is missing. */
#ifndef HE_JOB_ROW_FACTS_H
#define HE_JOB_ROW_FACTS_H

#include "job/piece_rows.h"

/* Starts zeroed. */
typedef struct {
  uint8_t *bits;    /* [block][bit of the public ports][slot]; a spare slot is like the last row */
  uint8_t *missing; /* [result][row] */
  size_t bit_count;
} he_row_facts;

/* Clear it even after a failure. */
he_status he_row_facts_find(he_row_facts *out, const he_bound_program *program,
                            const he_piece_rows *rows, he_error *error);
void he_row_facts_clear(he_row_facts *facts);

/* Refuses a text that a label is compared with and that no row has, since it is surely misspelt. */
he_status he_row_facts_check_texts(const he_bound_program *program, he_error *error);

#endif
