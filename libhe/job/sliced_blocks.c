#include "job/sliced_blocks.h"

void he_sliced_blocks_clear(he_sliced_blocks *blocks) {
  for (size_t i = 0; i < blocks->mask_count; i++)
    he_free(blocks->masks[i]);
  he_free((void *)blocks->masks);
  he_free(blocks->inputs);
  he_slice_circuit_clear(&blocks->circuit);
  *blocks = (he_sliced_blocks){blocks->program, blocks->rows, .facts = blocks->facts};
}

uint8_t *he_sliced_blocks_add_mask(he_sliced_blocks *blocks, uint32_t *node) {
  uint8_t *mask = NULL;
  *node =
      he_slice_add_node(&blocks->circuit, HE_SLICE_MASK, (uint32_t)blocks->mask_count, NULL, 0, 0);
  if (he_reserve((void *)&blocks->masks, &blocks->mask_capacity, blocks->mask_count + 1,
                 sizeof mask))
    blocks->masks[blocks->mask_count++] = mask = he_alloc(blocks->rows->block_rows, 1);
  blocks->circuit.failed |= !mask;
  return mask;
}

static void copy_mask(he_sliced_blocks *blocks, uint32_t block, size_t number) {
  const he_piece_rows *rows = blocks->rows;
  const he_row_facts *facts = blocks->facts;
  const uint32_t slots = rows->block_rows, first = block * slots;
  uint32_t node;
  uint8_t *mask = he_sliced_blocks_add_mask(blocks, &node);
  if (mask && number < facts->bit_count)
    memcpy(mask, facts->bits + (block * facts->bit_count + number) * slots, slots);
  for (uint32_t slot = 0; mask && number >= facts->bit_count && slot < slots; slot++)
    mask[slot] = first + slot < rows->rows &&
                 !facts->missing[(number - facts->bit_count) * rows->rows + first + slot];
}

/* The run is NULL for a bit that this table does not store, and for one that is in no slice. */
static he_slice_input find_bit(const he_sliced_blocks *blocks, size_t input, uint32_t block,
                               size_t bit) {
  const he_job_input *pooled = &blocks->program->inputs.inputs[input];
  const he_piece_column *column = &blocks->rows->columns[input];
  if (pooled->cells)
    return (he_slice_input){
        he_packing_is_sliced(pooled->cells->bits.packed.packing) ? &pooled->cells->bits : NULL,
        (uint32_t)bit};
  const uint32_t stored = he_stored_bit_of(&column->column->type, &pooled->type, bit);
  if (stored == HE_ABSENT)
    return (he_slice_input){0};
  return (he_slice_input){&column->cells->bits,
                          (uint32_t)he_piece_first_bit(blocks->rows, column, block) + stored};
}

static void list_inputs(he_sliced_blocks *blocks, uint32_t block) {
  const he_job_inputs *inputs = &blocks->program->inputs;
  for (size_t i = 0; i < inputs->input_count; i++) {
    const size_t bits = he_job_input_bits(&inputs->inputs[i]);
    blocks->circuit.failed |= !he_reserve(&blocks->inputs, &blocks->input_capacity,
                                          blocks->input_count + bits + 1, sizeof *blocks->inputs);
    for (size_t bit = 0; !blocks->circuit.failed && bit < bits; bit++)
      blocks->inputs[blocks->input_count++] = find_bit(blocks, i, block, bit);
  }
}

static void copy_sum(he_sliced_blocks *blocks, const he_slice_circuit *source,
                     const he_slice_node *node, uint32_t offset) {
  he_slice_circuit *circuit = &blocks->circuit;
  (void)he_slice_add_node(circuit, HE_SLICE_SUM, node->argument,
                          node->term_count ? source->terms + node->first_term : NULL,
                          node->term_count, node->part);
  for (size_t i = 1; !circuit->failed && i <= node->term_count; i++) {
    he_slice_term *term = &circuit->terms[circuit->term_count - i];
    term->left += offset;
    term->right += term->right == HE_SLICE_NONE ? 0 : offset;
  }
}

static void copy_block(he_sliced_blocks *blocks, uint32_t block) {
  const he_slice_circuit *source = &he_bound_program_cut(blocks->program)->circuit;
  const uint32_t first_input = (uint32_t)blocks->input_count;
  list_inputs(blocks, block);
  for (size_t i = 0; i < source->node_count && !blocks->circuit.failed; i++) {
    const he_slice_node *node = &source->nodes[i];
    if (node->op == HE_SLICE_SUM)
      copy_sum(blocks, source, node, he_sliced_node(blocks, block, 0));
    else if (node->op == HE_SLICE_MASK)
      copy_mask(blocks, block, node->argument);
    else if (node->argument != HE_SLICE_NONE && blocks->inputs[first_input + node->argument].bits)
      (void)he_slice_add_node(&blocks->circuit, HE_SLICE_INPUT, first_input + node->argument, NULL,
                              0, node->part);
    else
      (void)he_slice_add_node(&blocks->circuit, HE_SLICE_SUM, 0, NULL, 0, node->part);
  }
}

void he_sliced_blocks_build(he_sliced_blocks *blocks) {
  for (uint32_t block = 0; block < blocks->rows->piece.blocks; block++)
    copy_block(blocks, block);
}

void he_sliced_blocks_keep(he_sliced_blocks *blocks, size_t first, size_t count) {
  const he_cut *cut = he_bound_program_cut(blocks->program);
  for (uint32_t block = 0; block < blocks->rows->piece.blocks; block++)
    for (size_t i = first; i < first + count; i++)
      he_slice_keep(&blocks->circuit, he_sliced_node(blocks, block, cut->kept[i]));
}

he_status he_sliced_blocks_run(he_sliced_blocks *blocks, he_machine *machine,
                               he_slice_outputs *out) {
  if (blocks->circuit.failed)
    return HE_FAIL_MEMORY(&machine->work->error);
  return he_machine_run_slices(machine, out, &blocks->circuit, blocks->inputs,
                               (const uint8_t *const *)blocks->masks);
}
