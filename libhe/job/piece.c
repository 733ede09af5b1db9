#include "job/piece.h"

#include <stdlib.h>
#include <string.h>

#include "job/row_circuit.h"

typedef struct {
  const he_bound_program *program;
  const he_piece_rows *stored;
  he_machine *machine;
  size_t result_count;
  uint32_t rows, blocks, block_rows;

  he_bound_circuit bound;
  he_outputs outputs;
  he_row_facts facts;
  he_row_circuit copies;

  const char **keys; /* of the groups that occur, sorted */
  size_t key_count;
  he_word *terms; /* [block] */
  /* These are kept until the circuit has run. */
  uint8_t *masks;                     /* [group][result][block][slot] */
  uint8_t all_slots[2][HE_MAX_SLOTS]; /* off, and on */
} piece_circuit;

_Static_assert(HE_CHUNK_MAX_ROWS <= 1 << HE_ROW_NUMBER_BITS, "a row's number in a piece must fit");

/* ---- Row by row --------------------------------------------------------------------------- */

/* A missing row is stored as zeros. A spare slot follows its block's last row, so that most blocks
 * need no mask. */
static void output_column(piece_circuit *c, uint8_t *masks, size_t result) {
  const he_type *type = &c->program->rows.results[result].type;
  const uint8_t *missing = c->facts.missing + result * c->rows;
  const unsigned slots = c->program->params->slots;
  he_circuit_set_part(c->bound.builder.circuit, c->program->rows.results[result].part);
  for (uint32_t block = 0; block < c->blocks; block++, masks += slots) {
    const uint32_t first = block * c->block_rows, last = HE_MIN(first + c->block_rows, c->rows) - 1;
    for (unsigned slot = 0; slot < slots; slot++)
      masks[slot] = !missing[HE_MIN(first + slot, last)];
    he_bound_circuit_output_as(&c->bound, &c->copies.results[block * c->result_count + result],
                               type, type, he_bound_circuit_mask(&c->bound, masks, slots));
  }
}

static he_status compute_rows(piece_circuit *c, he_buffer *out) {
  const he_params *params = c->program->params;
  const size_t mask_bytes = (size_t)c->blocks * params->slots;
  HE_TRY(he_row_circuit_build(&c->copies, &c->machine->work->error));
  if (!(c->masks = he_alloc(c->result_count, mask_bytes)))
    return HE_FAIL_MEMORY(&c->machine->work->error);
  for (size_t r = 0; r < c->result_count; r++)
    output_column(c, c->masks + r * mask_bytes, r);
  HE_TRY(he_bound_circuit_run(&c->bound, c->machine, &c->outputs));
  he_chunk_begin(out, c->rows, c->block_rows);
  he_buffer_put(out, c->stored->keys.bytes, c->stored->keys.size);
  for (size_t r = 0, first = 0; r < c->result_count; r++) {
    const size_t count = c->blocks * he_type_stored_bits(&c->program->rows.results[r].type);
    const he_bits bits = he_outputs_slice(&c->outputs, params, first, count);
    he_chunk_put_missing(out, c->facts.missing + r * c->rows, c->rows);
    he_bits_write(out, &bits, params);
    first += count;
  }
  return he_buffer_status(out, &c->machine->work->error);
}

/* ---- Folds -------------------------------------------------------------------------------- */

static int compare_keys(const void *a, const void *b, void *count) {
  return he_group_key_compare(*(const char *const *)a, *(const char *const *)b, *(size_t *)count);
}

static void find_keys(piece_circuit *c) {
  for (uint32_t row = 0; row < c->rows; row++)
    c->keys[row] = he_piece_key(c->stored, row);
  size_t count = c->program->label_count;
  qsort_r((void *)c->keys, c->rows, sizeof(char *), compare_keys, &count);
  for (uint32_t row = 0; row < c->rows; row++)
    if (row == 0 || he_group_key_compare(c->keys[row], c->keys[c->key_count - 1], count) != 0)
      c->keys[c->key_count++] = c->keys[row];
}

/* Sets the slots whose rows are of the group and the result, and counts them. */
static uint32_t mark_slots(const piece_circuit *c, uint8_t *masks, const char *key, size_t result) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < c->rows; row++) {
    const bool is_on =
        !c->facts.missing[result * c->rows + row] &&
        he_group_key_compare(he_piece_key(c->stored, row), key, c->program->label_count) == 0;
    masks[row / c->block_rows * c->program->params->slots + row % c->block_rows] = is_on;
    count += is_on;
  }
  return count;
}

/* Leaves share->counts empty if adders would be cheaper. Engines with tallies have one slot. */
static he_status count_bits(piece_circuit *c, he_share *share, const he_counted_sum *sum,
                            const uint8_t *masks, const he_result *result) {
  he_error *error = &c->machine->work->error;
  he_tally_term *terms = he_alloc(sum->columns->count * share->rows, sizeof *terms), *next = terms;
  if (!terms)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < sum->columns->count; i++) {
    const he_weighted_bit *counted = &sum->columns->terms[i];
    const he_piece_column *column = &c->stored->columns[counted->input];
    for (uint32_t row = 0; row < c->rows; row++)
      if (masks[row])
        *next++ =
            (he_tally_term){&column->cells->bits.packed,
                            (uint32_t)he_piece_first_bit(c->stored, column, row) + counted->bit, 1};
  }
  const he_status status =
      he_bit_counts_of_rows(&share->counts, sum, terms, share->rows, c->machine);
  he_free(terms);
  HE_TRY(status);
  bool pays;
  HE_TRY(he_bit_counts_pay(&pays, &share->counts, c->program, result, error));
  share->counts.rows *= pays;
  return HE_OK;
}

static void fold_blocks(piece_circuit *c, he_partial *out, const uint8_t *masks, size_t index) {
  he_builder *builder = &c->bound.builder;
  const he_result *result = &c->program->rows.results[index];
  const unsigned slots = builder->params->slots;
  he_circuit_set_part(builder->circuit, result->part);
  for (uint32_t block = 0; block < c->blocks; block++, masks += slots)
    if (memchr(masks, 1, slots))
      he_fold_mask(builder, &c->terms[out->blocks++], result,
                   &c->copies.results[block * c->result_count + index],
                   he_bound_circuit_mask(&c->bound, masks, slots));
  he_word folded;
  he_word_init(&folded);
  he_fold_block_type(&folded.type, result, out->blocks, slots);
  he_fold_words(builder, &folded, result->fold, c->terms, out->blocks);
  for (uint32_t bit = 0; folded.wires && bit < result->first_row_bits; bit++)
    folded.wires[HE_ROW_NUMBER_BITS + bit] = he_circuit_or(
        builder->circuit, folded.wires[HE_ROW_NUMBER_BITS + bit],
        he_bound_circuit_public(&c->bound, c->all_slots[(c->stored->rows_above + 1) >> bit & 1]));
  he_word_output(builder, &folded, he_type_bits(&folded.type));
  he_word_clear(&folded);
}

static he_status build_share(piece_circuit *c, he_share *out, uint8_t *masks, const char *key,
                             size_t index) {
  const he_result *result = &c->program->rows.results[index];
  const he_counted_sum *sum =
      he_counted_sum_of_table(&c->program->counted, c->stored->piece.table, index);
  out->rows = mark_slots(c, masks, key, index);
  if (out->rows == 0 || result->fold == HE_FOLD_COUNT)
    return HE_OK;
  if (sum)
    HE_TRY(count_bits(c, out, sum, masks, result));
  if (out->counts.rows == 0) {
    HE_TRY(he_row_circuit_build(&c->copies, &c->machine->work->error));
    fold_blocks(c, &out->partial, masks, index);
  }
  return HE_OK;
}

static he_status build_shares(piece_circuit *c, he_piece_result *out) {
  he_error *error = &c->machine->work->error;
  c->keys = he_alloc(c->rows, sizeof(char *));
  if (!c->keys)
    return HE_FAIL_MEMORY(error);
  find_keys(c);
  const size_t mask_bytes = (size_t)c->blocks * c->program->params->slots;
  c->masks = he_alloc(c->key_count * c->result_count, mask_bytes);
  c->terms = he_words_new(c->blocks);
  memset(c->all_slots[1], 1, sizeof c->all_slots[1]);
  if (!c->masks || !c->terms)
    return HE_FAIL_MEMORY(error);
  for (size_t g = 0; g < c->key_count; g++) {
    he_share *shares = he_piece_result_add_group(out, c->keys[g], c->program);
    if (!shares)
      return HE_FAIL_MEMORY(error);
    for (size_t r = 0; r < c->result_count; r++)
      HE_TRY(build_share(c, &shares[r], c->masks + (g * c->result_count + r) * mask_bytes,
                         c->keys[g], r));
  }
  return HE_OK;
}

static he_status compute_folds(piece_circuit *c, he_piece_result *out) {
  const he_params *params = c->program->params;
  HE_TRY(build_shares(c, out));
  HE_TRY(he_bound_circuit_run(&c->bound, c->machine, &c->outputs));
  for (size_t g = 0, first = 0; g < out->group_count; g++)
    for (size_t r = 0; r < c->result_count; r++) {
      he_partial *partial = &out->groups[g].shares[r].partial;
      if (partial->blocks == 0)
        continue;
      const size_t count =
          he_fold_block_bits(&c->program->rows.results[r], partial->blocks, params->slots);
      const he_bits bits = he_outputs_slice(&c->outputs, params, first, count);
      HE_TRY(he_bits_copy(&partial->run, &bits, params, &c->machine->work->error));
      first += count;
    }
  return HE_OK;
}

static he_status compute(piece_circuit *c, he_piece_result *out) {
  he_error *error = &c->machine->work->error;
  HE_TRY(he_bound_circuit_init(&c->bound, c->program->params, error));
  c->bound.without_tallies = c->program->without_tallies;
  HE_TRY(he_row_facts_find(&c->facts, c->program, c->stored, error));
  return c->program->folds ? compute_folds(c, out) : compute_rows(c, &out->chunk);
}

he_status he_piece_compute(he_piece_result *out, const he_bound_program *program,
                           const he_piece_rows *rows, he_machine *machine) {
  piece_circuit c = {.program = program,
                     .stored = rows,
                     .machine = machine,
                     .result_count = program->rows.result_count,
                     .rows = rows->rows,
                     .blocks = rows->piece.blocks,
                     .block_rows = rows->block_rows};
  c.copies =
      (he_row_circuit){.program = program, .rows = rows, .facts = &c.facts, .bound = &c.bound};
  he_piece_result_clear(out);
  const he_status status = compute(&c, out);
  he_free(c.masks);
  he_words_free(c.terms, c.blocks);
  he_free((void *)c.keys);
  he_row_circuit_clear(&c.copies);
  he_row_facts_clear(&c.facts);
  he_outputs_clear(&c.outputs);
  he_bound_circuit_clear(&c.bound);
  return status;
}
