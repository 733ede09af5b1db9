/* The encoder, as its two ways of taking rows share it. */
#ifndef HE_API_ENCODER_H
#define HE_API_ENCODER_H

#include "api/evaluator.h"
#include "table/writer.h"

/* A longer row is stored short: it is for tallies whose weights are 1 or -1, and those have noise
 * to spare. */
enum { HE_LONG_ROW_BITS = 1 << 20 };

typedef struct {
  bool lags, has_above;
  mpz_t above; /* the cell that a lag gives to the next row */
  uint64_t rounded;
} he_encoder_column;

/* The plain rows of a chunk. */
typedef struct {
  he_packing packing;
  uint32_t most_rows, slots;
  uint8_t *plain; /* column by column, each as its engine takes a whole chunk of it */
  size_t plain_bytes;
  uint8_t *missing; /* [column][row], where that is public */
} he_plain_rows;

struct he_encoder {
  const he_key *key;
  he_layout layout;
  enum { HE_TAKING_COLUMNS, HE_TAKING_ROWS, HE_ENCODER_ENDED } stage;
  bool public_missing, has_attachment;
  he_schema schema;
  he_encoder_column *columns;
  size_t column_capacity;
  he_writer writer;
  he_plain_rows held;
  uint32_t rows; /* of those */
  /* If it is not that of the rows held, the table takes it as soon as it has one row more than
   * HE_MOST_COMPACT_ROWS, and nothing is encrypted until then. */
  he_packing packing_if_long;
  he_buffer labels, labels_above, payload;
};

/* Ends the columns, if that is still to do, and checks that a row has this shape. */
he_status he_encoder_expect(he_encoder *encoder, size_t label_count, size_t count, he_error *error);
/* Needs: he_encoder_expect, labels within their limit, and cells within their types. */
he_status he_encoder_put(he_evaluator *ev, he_encoder *encoder, const char *const *labels,
                         const mpz_srcptr *cells);

#endif
