/* Decrypting a table, row by row. */
#ifndef HE_API_TABLE_DECRYPT_H
#define HE_API_TABLE_DECRYPT_H

#include "api/evaluator.h"

/* As he_table_decrypt_labelled. With `wanted`, a column whose array has no values is not decrypted,
 * and its cells are NULL. */
he_status he_table_decrypt_columns(he_evaluator *ev, const he_key *secret_key,
                                   const he_table *table, const he_array *wanted,
                                   he_labelled_row_fn *row, void *context);

#endif
