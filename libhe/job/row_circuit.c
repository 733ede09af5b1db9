#include "job/row_circuit.h"

void he_row_circuit_clear(he_row_circuit *c) {
  he_words_free(c->results, c->rows->piece.blocks * c->program->rows.result_count);
  he_words_free(c->inputs, c->program->inputs.input_count);
  if (c->carried)
    he_word_clear(&c->loaded);
  he_free(c->carried);
  he_free(c->group_masks);
}

/* A missing cell holds garbage, which could break what gates assume of its range. Only engines with
 * one slot assume anything, and there a constant stands in for it. */
static void pass_input(he_row_circuit *c, size_t input, uint32_t block) {
  const he_type *pooled = &c->program->inputs.inputs[input].type, *stored = pooled;
  const he_piece_column *column = &c->rows->columns[input];
  he_word *word = &c->inputs[input];
  if (column->column && c->rows->block_rows == 1 && he_piece_cell_is_missing(column, block)) {
    he_word_constant(&c->bound->builder, word, pooled->low);
    stored = &word->type;
  } else if (column->column && he_packing_is_sliced(column->cells->bits.packed.packing)) {
    const uint32_t row = column->first_row + block, slots = c->program->params->slices.slots;
    stored = &column->column->type;
    he_bound_circuit_load_slot(c->bound, word, stored, &column->cells->bits,
                               row / slots * column->column->bits, row % slots);
  } else if (column->column) {
    stored = &column->column->type;
    he_bound_circuit_load(c->bound, word, stored, &column->cells->bits,
                          he_piece_first_bit(c->rows, column, block));
  }
  he_bound_circuit_pass_as(c->bound, word, stored, pooled);
}

/* Puts a group's values into the slots of the mask. */
static void add_carried(he_row_circuit *c, const he_bits *bits, he_wire mask) {
  he_circuit *circuit = c->bound->builder.circuit;
  if (bits != c->of_last) {
    he_type_set_bits(&c->loaded.type, c->carried_bits, false);
    he_bound_circuit_load(c->bound, &c->loaded, &c->loaded.type, bits, 0);
    c->of_last = bits;
  }
  for (size_t i = 0; i < c->carried_bits; i++)
    c->carried[i] = he_circuit_merge(circuit, c->carried[i],
                                     he_circuit_and(circuit, mask, he_word_bit(&c->loaded, i)));
}

/* Each slot gets the values of its row's group. */
static void find_carried(he_row_circuit *c, uint32_t block) {
  const unsigned slots = c->program->params->slots;
  const uint32_t first = block * c->rows->block_rows;
  const uint32_t count = HE_MIN(c->rows->block_rows, c->rows->rows - first);
  const he_bits *of_slot[HE_MAX_SLOTS];
  for (unsigned slot = 0; slot < slots; slot++)
    of_slot[slot] = he_carried_find(&c->program->carried,
                                    he_piece_key(c->rows, first + HE_MIN(slot, count - 1)));
  memset(c->carried, 0, c->carried_bits * sizeof *c->carried);
  for (unsigned slot = 0; slot < slots; slot++) {
    const he_bits *bits = of_slot[slot];
    if (!bits)
      continue;
    uint8_t *mask = c->group_masks + (size_t)(first + slot) * slots;
    for (unsigned later = slot; later < slots; later++) {
      mask[later] = of_slot[later] == bits;
      of_slot[later] = mask[later] ? NULL : of_slot[later];
    }
    add_carried(c, bits, he_bound_circuit_mask(c->bound, mask, slots));
  }
}

static void pass_ports(he_row_circuit *c, uint32_t block) {
  const he_lowered *whole = &c->program->whole;
  const unsigned slots = c->program->params->slots;
  const uint8_t *fact = c->facts->bits + (size_t)block * c->facts->bit_count * slots;
  if (c->carried)
    find_carried(c, block);
  for (size_t p = 0, carried = 0; p < whole->port_count; p++)
    for (size_t bit = 0; bit < whole->ports[p].bits; bit++) {
      if (whole->ports[p].source == HE_PORT_CARRIED) {
        he_bound_circuit_pass_wire(c->bound, c->carried ? c->carried[carried++] : HE_ZERO);
      } else {
        he_bound_circuit_pass_wire(c->bound, he_bound_circuit_mask(c->bound, fact, slots));
        fact += slots;
      }
    }
}

static void pass_cut(he_row_circuit *c, const he_cut *cut, uint32_t block) {
  const uint32_t row = c->rows->piece.rows_before + block, slots = c->program->params->slices.slots;
  for (size_t i = 0; i < cut->kept_count; i++)
    he_bound_circuit_pass_wire(
        c->bound, he_bound_circuit_slot_wire(c->bound, &c->rows->cut.slices.bits,
                                             row / slots * cut->kept_count + i, row % slots));
}

he_status he_row_circuit_build(he_row_circuit *c, he_error *error) {
  const he_job_inputs *inputs = &c->program->inputs;
  if (c->results)
    return HE_OK;
  const he_cut *cut =
      c->rows->piece.kind == HE_PIECE_OF_REST ? he_bound_program_cut(c->program) : NULL;
  he_lowered copied = c->program->rows, *lowered = &copied;
  if (cut) {
    copied.circuit = cut->rest;
    copied.sums_inputs = false;
  }
  c->inputs = he_words_new(inputs->input_count);
  c->results = he_words_new(c->rows->piece.blocks * lowered->result_count);
  if (!c->inputs || !c->results)
    return HE_FAIL_MEMORY(error);
  if (c->program->carried.count > 0) {
    c->carried_bits = he_bound_program_carried_bits(c->program);
    c->group_masks = he_alloc(c->rows->rows, c->program->params->slots);
    if (!c->group_masks || !(c->carried = he_alloc(c->carried_bits, sizeof *c->carried)))
      return HE_FAIL_MEMORY(error);
    he_word_init(&c->loaded);
  }
  he_job_inputs_load_singles(inputs, c->bound, c->inputs);
  for (uint32_t block = 0; block < c->rows->piece.blocks; block++) {
    for (size_t i = 0; i < inputs->input_count; i++)
      if (!inputs->inputs[i].is_label)
        pass_input(c, i, block);
    pass_ports(c, block);
    if (cut)
      pass_cut(c, cut, block);
    he_bound_circuit_apply(c->bound, &c->results[block * lowered->result_count], lowered);
  }
  return HE_OK;
}
