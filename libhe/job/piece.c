#include "job/piece.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "job/fold.h"

typedef struct {
  const he_bound_program *program;
  const he_piece *piece;
  const he_chunk *chunk;
  size_t result_count;
  uint32_t first_row, rows, block_rows;

  he_bound_circuit bound;
  he_outputs outputs;
  const he_column **columns;     /* [input]: in the piece's table; NULL for a single value */
  const he_column *first_column; /* of that table */
  he_word *inputs;               /* [input] */
  he_word *results;              /* [block][result] */
  uint8_t *missing;              /* [result][row] */

  const char **labels; /* those that occur, sorted */
  size_t label_count;
  he_word *terms;  /* [block] */
  uint8_t **masks; /* [label][result], each [block][slot], kept until the circuit has run */
} piece_circuit;

he_status he_piece_read(he_chunk_cache *cache, const he_piece *piece, he_error *error) {
  if (!piece->table || (cache->table == piece->table && cache->index == piece->chunk))
    return HE_OK;
  cache->table = NULL;
  HE_TRY(he_table_read_chunk(&cache->chunk, piece->table, piece->chunk, error));
  cache->table = piece->table;
  cache->index = piece->chunk;
  return HE_OK;
}

static uint32_t rows_of(const he_piece *piece, const he_chunk *chunk) {
  return HE_MIN(piece->blocks * chunk->block_rows,
                chunk->rows - piece->first_block * chunk->block_rows);
}

void he_piece_describe(he_buffer *out, const he_piece *piece, const he_chunk *chunk) {
  he_buffer_put_u64(out, (uintptr_t)piece->table);
  if (!piece->table)
    return;
  const he_schema *schema = &piece->table->schema;
  const uint32_t first_row = piece->first_block * chunk->block_rows, rows = rows_of(piece, chunk);
  he_chunk_begin(out, rows, chunk->block_rows);
  for (uint32_t row = 0; schema->label_count && row < rows; row++)
    he_buffer_put_text(out, chunk->labels[first_row + row]);
  for (size_t i = 0; i < schema->column_count; i++) {
    const he_cells *cells = &chunk->columns[i];
    const size_t bits = schema->columns[i].bits;
    const size_t bounds = cells->bits.packed.packing == HE_PACKED_WHOLE ? piece->blocks * bits : 1;
    he_buffer_put_u64(out, bounds);
    for (size_t bit = 0; bit < bounds; bit++)
      he_buffer_put_u64(out, he_bits_bound(&cells->bits, piece->first_block * bits + bit));
    for (uint32_t row = 0; row < rows; row++)
      he_buffer_put_u8(out, he_cell_is_missing(cells, first_row + row));
  }
}

static const he_cells *cells_of(const piece_circuit *c, const he_column *column) {
  return &c->chunk->columns[column - c->first_column];
}

static const char *label_of(const piece_circuit *c, uint32_t row) {
  return c->chunk->labels[c->first_row + row];
}

static void find_missing(piece_circuit *c, size_t index) {
  const he_result *result = &c->program->rows.results[index];
  uint8_t *missing = c->missing + index * c->rows;
  memset(missing, he_job_inputs_lack_single(&c->program->inputs, result), c->rows);
  for (size_t i = 0; i < result->need_count; i++) {
    const he_column *column = c->columns[result->needs[i]];
    for (uint32_t row = 0; column && row < c->rows; row++)
      missing[row] |= he_cell_is_missing(cells_of(c, column), c->first_row + row);
  }
}

static void build_block(piece_circuit *c, uint32_t block) {
  const he_job_inputs *inputs = &c->program->inputs;
  for (size_t i = 0; i < inputs->input_count; i++) {
    const he_column *column = c->columns[i];
    if (column)
      he_bound_circuit_load(&c->bound, &c->inputs[i], &column->type, &cells_of(c, column)->bits,
                            (c->piece->first_block + block) * column->bits);
    he_bound_circuit_pass(&c->bound, &c->inputs[i], he_type_bits(&inputs->inputs[i].type));
  }
  he_bound_circuit_apply(&c->bound, &c->results[block * c->result_count], &c->program->rows);
}

static he_status build_rows(piece_circuit *c, he_error *error) {
  const he_job_inputs *inputs = &c->program->inputs;
  HE_TRY(he_bound_circuit_init(&c->bound, c->program->params, error));
  c->columns = he_alloc(inputs->input_count, sizeof(he_column *));
  c->inputs = he_words_new(inputs->input_count);
  c->results = he_words_new(c->piece->blocks * c->result_count);
  c->missing = he_alloc(c->result_count, c->rows);
  if (!c->columns || !c->inputs || !c->results || !c->missing)
    return HE_FAIL_MEMORY(error);
  if (c->piece->table) {
    const he_schema *schema = &c->piece->table->schema;
    c->first_column = schema->columns;
    for (size_t i = 0; i < inputs->input_count; i++)
      c->columns[i] = he_schema_find(schema, inputs->inputs[i].name);
  }
  for (size_t r = 0; r < c->result_count; r++)
    find_missing(c, r);
  he_job_inputs_load_singles(inputs, &c->bound, c->inputs);
  for (uint32_t block = 0; block < c->piece->blocks; block++)
    build_block(c, block);
  return HE_OK;
}

/* A block with no row to compute is stored as zeros. */
static void output_column(piece_circuit *c, size_t result) {
  const size_t bits = he_type_bits(&c->program->rows.results[result].type);
  for (uint32_t block = 0, row = 0; block < c->piece->blocks; block++, row += c->block_rows) {
    const bool is_needed =
        memchr(c->missing + result * c->rows + row, 0, HE_MIN(c->block_rows, c->rows - row));
    const he_word *word = &c->results[block * c->result_count + result];
    for (size_t bit = 0; bit < bits; bit++)
      he_circuit_output(c->bound.builder.circuit, is_needed ? he_word_bit(word, bit) : HE_ZERO);
  }
}

static he_status compute_rows(piece_circuit *c, he_buffer *out, he_machine *machine) {
  for (size_t r = 0; r < c->result_count; r++)
    output_column(c, r);
  HE_TRY(he_bound_circuit_run(&c->bound, machine, &c->outputs));
  he_chunk_begin(out, c->rows, c->block_rows);
  for (uint32_t row = 0; c->program->label_heading && row < c->rows; row++)
    he_buffer_put_text(out, label_of(c, row));
  for (size_t r = 0, first = 0; r < c->result_count; r++) {
    const size_t count = c->piece->blocks * he_type_bits(&c->program->rows.results[r].type);
    const he_bits bits = he_outputs_slice(&c->outputs, machine->params, first, count);
    he_chunk_put_missing(out, c->missing + r * c->rows, c->rows);
    he_bits_write(out, &bits, machine->params);
    first += count;
  }
  return he_buffer_status(out, &machine->work->error);
}

static int compare_labels(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void find_labels(piece_circuit *c) {
  for (uint32_t row = 0; row < c->rows; row++)
    c->labels[row] = label_of(c, row);
  qsort((void *)c->labels, c->rows, sizeof(char *), compare_labels);
  for (uint32_t row = 0; row < c->rows; row++)
    if (row == 0 || strcmp(c->labels[row], c->labels[c->label_count - 1]) != 0)
      c->labels[c->label_count++] = c->labels[row];
}

/* Sets the slots of a block whose rows have the label and the result, and counts them. */
static uint32_t mark_slots(const piece_circuit *c, uint8_t *on, uint32_t block, const char *label,
                           size_t result) {
  uint32_t count = 0;
  for (uint32_t slot = 0, row = block * c->block_rows; slot < c->block_rows && row < c->rows;
       slot++, row++) {
    on[slot] = !c->missing[result * c->rows + row] && strcmp(label_of(c, row), label) == 0;
    count += on[slot];
  }
  return count;
}

static void fold_share(piece_circuit *c, he_share *out, uint8_t *masks, const char *label,
                       size_t index) {
  he_builder *builder = &c->bound.builder;
  const he_result *result = &c->program->rows.results[index];
  const unsigned slots = builder->params->slots;
  he_circuit_set_part(builder->circuit, result->part);
  for (uint32_t block = 0; block < c->piece->blocks; block++) {
    uint8_t *on = masks + (size_t)block * slots;
    const uint32_t rows = mark_slots(c, on, block, label, index);
    out->rows += rows;
    if (rows > 0 && result->fold != HE_FOLD_COUNT)
      he_fold_mask(builder, &c->terms[out->partial.blocks++], result,
                   &c->results[block * c->result_count + index],
                   he_bound_circuit_mask(&c->bound, on, slots));
  }
  if (out->partial.blocks == 0)
    return;
  he_word folded;
  he_word_init(&folded);
  he_fold_block_type(&folded.type, result, out->partial.blocks, slots);
  he_fold_words(builder, &folded, result->fold, c->terms, out->partial.blocks);
  he_word_output(builder, &folded, he_type_bits(&folded.type));
  he_word_clear(&folded);
}

static he_status build_folds(piece_circuit *c, he_piece_result *out, he_error *error) {
  c->labels = he_alloc(c->rows, sizeof(char *));
  if (!c->labels)
    return HE_FAIL_MEMORY(error);
  find_labels(c);
  c->masks = he_alloc(c->label_count * c->result_count, sizeof *c->masks);
  c->terms = he_words_new(c->piece->blocks);
  if (!c->masks || !c->terms)
    return HE_FAIL_MEMORY(error);
  for (size_t g = 0; g < c->label_count; g++) {
    he_share *shares = he_piece_result_add_group(out, c->labels[g], c->result_count);
    for (size_t r = 0; r < c->result_count; r++) {
      uint8_t *masks = c->masks[g * c->result_count + r] =
          he_alloc(c->piece->blocks, c->program->params->slots);
      if (!shares || !masks)
        return HE_FAIL_MEMORY(error);
      fold_share(c, &shares[r], masks, c->labels[g], r);
    }
  }
  return HE_OK;
}

static he_status compute_folds(piece_circuit *c, he_piece_result *out, he_machine *machine) {
  const he_params *params = machine->params;
  HE_TRY(build_folds(c, out, &machine->work->error));
  HE_TRY(he_bound_circuit_run(&c->bound, machine, &c->outputs));
  for (size_t g = 0, first = 0; g < out->group_count; g++)
    for (size_t r = 0; r < c->result_count; r++) {
      he_partial *partial = &out->groups[g].shares[r].partial;
      if (partial->blocks == 0)
        continue;
      const size_t count =
          he_fold_block_bits(&c->program->rows.results[r], partial->blocks, params->slots);
      const he_bits bits = he_outputs_slice(&c->outputs, params, first, count);
      HE_TRY(he_bits_copy(&partial->run, &bits, params, &machine->work->error));
      first += count;
    }
  return HE_OK;
}

static void clear_circuit(piece_circuit *c) {
  for (size_t i = 0; c->masks && i < c->label_count * c->result_count; i++)
    he_free(c->masks[i]);
  he_free((void *)c->masks);
  he_words_free(c->terms, c->piece->blocks);
  he_free((void *)c->labels);
  he_free(c->missing);
  he_words_free(c->results, c->piece->blocks * c->result_count);
  he_words_free(c->inputs, c->program->inputs.input_count);
  he_free((void *)c->columns);
  he_outputs_clear(&c->outputs);
  he_bound_circuit_clear(&c->bound);
}

he_status he_piece_compute(he_piece_result *out, const he_bound_program *program,
                           const he_piece *piece, const he_chunk *chunk, he_machine *machine) {
  he_piece_result_clear(out);
  piece_circuit c = {.program = program,
                     .piece = piece,
                     .chunk = chunk,
                     .result_count = program->rows.result_count,
                     .rows = piece->table ? rows_of(piece, chunk) : 1,
                     .block_rows = piece->table ? chunk->block_rows : 1};
  c.first_row = piece->first_block * c.block_rows;
  he_status status = build_rows(&c, &machine->work->error);
  if (status == HE_OK)
    status =
        program->folds ? compute_folds(&c, out, machine) : compute_rows(&c, &out->chunk, machine);
  clear_circuit(&c);
  return status;
}
