/* A copy of the pass's circuit on slices for each block of a packed piece, on that block's cells
 * and ports. */
#ifndef HE_JOB_SLICED_BLOCKS_H
#define HE_JOB_SLICED_BLOCKS_H

#include "eval/slice_run.h"
#include "job/row_facts.h"

/* Zero it, then set the first three fields. Its circuit remembers that memory ran out. */
typedef struct {
  const he_bound_program *program;
  const he_piece_rows *rows;
  const he_row_facts *facts;

  he_slice_circuit circuit;
  he_slice_input *inputs;
  uint8_t **masks;
  size_t input_count, input_capacity, mask_count, mask_capacity;
} he_sliced_blocks;

/* With no outputs yet. */
void he_sliced_blocks_build(he_sliced_blocks *blocks);
/* Leaves it ready to be built again. */
void he_sliced_blocks_clear(he_sliced_blocks *blocks);

/* The copy of a node of the cut. */
static inline uint32_t he_sliced_node(const he_sliced_blocks *blocks, uint32_t block,
                                      uint32_t node) {
  return block * (uint32_t)he_bound_program_cut(blocks->program)->circuit.node_count + node;
}

/* A new mask, all zeros, and its node. NULL if memory ran out. */
uint8_t *he_sliced_blocks_add_mask(he_sliced_blocks *blocks, uint32_t *node);
/* Keeps so many of the cut's kept nodes, block by block. */
void he_sliced_blocks_keep(he_sliced_blocks *blocks, size_t first, size_t count);
he_status he_sliced_blocks_run(he_sliced_blocks *blocks, he_machine *machine,
                               he_slice_outputs *out);

#endif
