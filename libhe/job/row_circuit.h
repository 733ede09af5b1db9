/* A copy of the row circuit for each block of a piece, on that block's cells and ports. */
#ifndef HE_JOB_ROW_CIRCUIT_H
#define HE_JOB_ROW_CIRCUIT_H

#include "job/row_facts.h"

/* Zero it, then set the first four fields. It must last until the bound circuit has run. */
typedef struct {
  const he_bound_program *program;
  const he_piece_rows *rows;
  const he_row_facts *facts;
  he_bound_circuit *bound;

  he_word *results; /* [block][result], once they are built */
  he_word *inputs;  /* [input] */
  /* The carried values, where there are any: */
  size_t carried_bits;
  he_wire *carried;       /* [bit], of the block in hand */
  he_word loaded;         /* of the group that was last needed */
  const he_bits *of_last; /* what that was loaded from */
  uint8_t *group_masks;   /* [row][slot]: the slots of a group, at its first row in each block */
} he_row_circuit;

/* Does nothing if they are built already. */
he_status he_row_circuit_build(he_row_circuit *c, he_error *error);
void he_row_circuit_clear(he_row_circuit *c);

#endif
