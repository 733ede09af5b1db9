#include "table/piece.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "table/fold.h"

/* One result of one group. */
typedef struct {
  uint32_t rows, blocks;
  size_t bits;
} share;

typedef struct {
  const he_task *task;
  const he_piece *piece;
  const he_chunk *chunk;
  size_t result_count;
  uint32_t first_row, rows, block_rows;

  he_sheet sheet;
  he_outputs outputs;
  const he_column **columns;     /* [input]: in the piece's table; NULL for a single value */
  const he_column *first_column; /* of that table */
  he_word *inputs;               /* [input] */
  he_word *results;              /* [block][result] */
  uint8_t *missing;              /* [result][row] */

  const char **groups; /* the labels that occur, sorted */
  size_t group_count;
  share *shares;   /* [group][result] */
  he_word *terms;  /* [block] */
  uint8_t **masks; /* each [block][slot], kept until the sheet has run */
} workshop;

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
  for (uint32_t row = 0; schema->label_heading && row < rows; row++)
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

static const he_cells *cells_of(const workshop *w, const he_column *column) {
  return &w->chunk->columns[column - w->first_column];
}

static const char *label_of(const workshop *w, uint32_t row) {
  return w->chunk->labels[w->first_row + row];
}

static void find_missing(workshop *w, size_t index) {
  const he_result *result = &w->task->rows.results[index];
  uint8_t *missing = w->missing + index * w->rows;
  memset(missing, he_job_inputs_lack_single(&w->task->inputs, result), w->rows);
  for (size_t i = 0; i < result->need_count; i++) {
    const he_column *column = w->columns[result->needs[i]];
    for (uint32_t row = 0; column && row < w->rows; row++)
      missing[row] |= he_cell_is_missing(cells_of(w, column), w->first_row + row);
  }
}

static void build_block(workshop *w, uint32_t block) {
  const he_job_inputs *inputs = &w->task->inputs;
  for (size_t i = 0; i < inputs->input_count; i++) {
    const he_column *column = w->columns[i];
    if (column)
      he_sheet_load(&w->sheet, &w->inputs[i], &column->type, &cells_of(w, column)->bits,
                    (w->piece->first_block + block) * column->bits);
    he_sheet_pass(&w->sheet, &w->inputs[i], he_type_bits(&inputs->inputs[i].type));
  }
  he_sheet_apply(&w->sheet, &w->results[block * w->result_count], &w->task->rows);
}

static he_status build_rows(workshop *w, he_error *error) {
  const he_job_inputs *inputs = &w->task->inputs;
  HE_TRY(he_sheet_init(&w->sheet, w->task->params, error));
  w->columns = he_alloc(inputs->input_count, sizeof(he_column *));
  w->inputs = he_words_new(inputs->input_count);
  w->results = he_words_new(w->piece->blocks * w->result_count);
  w->missing = he_alloc(w->result_count, w->rows);
  if (!w->columns || !w->inputs || !w->results || !w->missing)
    return HE_FAIL_MEMORY(error);
  if (w->piece->table) {
    const he_schema *schema = &w->piece->table->schema;
    w->first_column = schema->columns;
    for (size_t i = 0; i < inputs->input_count; i++)
      w->columns[i] = he_schema_find(schema, inputs->inputs[i].name);
  }
  for (size_t r = 0; r < w->result_count; r++)
    find_missing(w, r);
  he_job_inputs_load_singles(inputs, &w->sheet, w->inputs);
  for (uint32_t block = 0; block < w->piece->blocks; block++)
    build_block(w, block);
  return HE_OK;
}

/* A block with no row to compute is stored as zeros. */
static void output_column(workshop *w, size_t result) {
  const size_t bits = he_type_bits(&w->task->rows.results[result].type);
  for (uint32_t block = 0, row = 0; block < w->piece->blocks; block++, row += w->block_rows) {
    const bool is_needed =
        memchr(w->missing + result * w->rows + row, 0, HE_MIN(w->block_rows, w->rows - row));
    const he_word *word = &w->results[block * w->result_count + result];
    for (size_t bit = 0; bit < bits; bit++)
      he_circuit_output(w->sheet.builder.circuit, is_needed ? he_word_bit(word, bit) : HE_ZERO);
  }
}

static he_status compute_rows(workshop *w, he_buffer *out, he_machine *machine) {
  for (size_t r = 0; r < w->result_count; r++)
    output_column(w, r);
  HE_TRY(he_sheet_run(&w->sheet, machine, &w->outputs));
  he_chunk_begin(out, w->rows, w->block_rows);
  for (uint32_t row = 0; w->task->label_heading && row < w->rows; row++)
    he_buffer_put_text(out, label_of(w, row));
  for (size_t r = 0, first = 0; r < w->result_count; r++) {
    const size_t count = w->piece->blocks * he_type_bits(&w->task->rows.results[r].type);
    he_chunk_put_missing(out, w->missing + r * w->rows, w->rows);
    he_outputs_write(out, &w->outputs, machine->params, first, count);
    first += count;
  }
  return HE_OK;
}

static int compare_labels(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void find_groups(workshop *w) {
  for (uint32_t row = 0; row < w->rows; row++)
    w->groups[row] = label_of(w, row);
  qsort((void *)w->groups, w->rows, sizeof(char *), compare_labels);
  for (uint32_t row = 0; row < w->rows; row++)
    if (row == 0 || strcmp(w->groups[row], w->groups[w->group_count - 1]) != 0)
      w->groups[w->group_count++] = w->groups[row];
}

/* Sets the slots of a block whose rows have the label and the result, and counts them. */
static uint32_t mark_slots(const workshop *w, uint8_t *on, uint32_t block, const char *label,
                           size_t result) {
  uint32_t count = 0;
  for (uint32_t slot = 0, row = block * w->block_rows; slot < w->block_rows && row < w->rows;
       slot++, row++) {
    on[slot] = !w->missing[result * w->rows + row] && strcmp(label_of(w, row), label) == 0;
    count += on[slot];
  }
  return count;
}

static void fold_share(workshop *w, share *out, uint8_t *masks, const char *label, size_t index) {
  he_builder *builder = &w->sheet.builder;
  const he_result *result = &w->task->rows.results[index];
  const unsigned slots = builder->params->slots;
  he_circuit_set_part(builder->circuit, result->part);
  for (uint32_t block = 0; block < w->piece->blocks; block++) {
    uint8_t *on = masks + (size_t)block * slots;
    const uint32_t rows = mark_slots(w, on, block, label, index);
    if (rows > 0 && result->fold != HE_FOLD_COUNT)
      he_fold_mask(builder, &w->terms[out->blocks], result,
                   &w->results[block * w->result_count + index],
                   he_sheet_mask(&w->sheet, on, slots));
    out->rows += rows;
    out->blocks += rows > 0;
  }
  if (out->rows == 0 || result->fold == HE_FOLD_COUNT)
    return;
  he_word folded;
  he_word_init(&folded);
  he_fold_block_type(&folded.type, result, out->blocks, slots);
  out->bits = he_type_bits(&folded.type);
  he_fold_words(builder, &folded, result->fold, w->terms, out->blocks);
  he_word_output(builder, &folded, out->bits);
  he_word_clear(&folded);
}

static he_status build_folds(workshop *w, he_error *error) {
  w->groups = he_alloc(w->rows, sizeof(char *));
  if (!w->groups)
    return HE_FAIL_MEMORY(error);
  find_groups(w);
  const size_t count = w->group_count * w->result_count;
  w->shares = he_alloc(count, sizeof *w->shares);
  w->masks = he_alloc(count, sizeof *w->masks);
  w->terms = he_words_new(w->piece->blocks);
  if (!w->shares || !w->masks || !w->terms)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < count; i++) {
    w->masks[i] = he_alloc(w->piece->blocks, w->task->params->slots);
    if (!w->masks[i])
      return HE_FAIL_MEMORY(error);
    fold_share(w, &w->shares[i], w->masks[i], w->groups[i / w->result_count], i % w->result_count);
  }
  return HE_OK;
}

static he_status compute_folds(workshop *w, he_buffer *out, he_machine *machine) {
  HE_TRY(build_folds(w, &machine->work->error));
  HE_TRY(he_sheet_run(&w->sheet, machine, &w->outputs));
  he_buffer_put_u32(out, (uint32_t)w->group_count);
  const share *next = w->shares;
  for (size_t group = 0, first = 0; group < w->group_count; group++) {
    he_buffer_put_text(out, w->groups[group]);
    for (size_t r = 0; r < w->result_count; r++, next++) {
      he_buffer_put_u32(out, next->rows);
      he_buffer_put_u32(out, next->blocks);
      if (next->bits)
        he_outputs_write(out, &w->outputs, machine->params, first, next->bits);
      first += next->bits;
    }
  }
  return HE_OK;
}

static void clear_workshop(workshop *w) {
  for (size_t i = 0; w->masks && i < w->group_count * w->result_count; i++)
    he_free(w->masks[i]);
  he_free((void *)w->masks);
  he_words_free(w->terms, w->piece->blocks);
  he_free(w->shares);
  he_free((void *)w->groups);
  he_free(w->missing);
  he_words_free(w->results, w->piece->blocks * w->result_count);
  he_words_free(w->inputs, w->task->inputs.input_count);
  he_free((void *)w->columns);
  he_outputs_clear(&w->outputs);
  he_sheet_clear(&w->sheet);
}

he_status he_piece_compute(he_buffer *out, const he_task *task, const he_piece *piece,
                           const he_chunk *chunk, he_machine *machine) {
  he_error *error = &machine->work->error;
  workshop w = {.task = task,
                .piece = piece,
                .chunk = chunk,
                .result_count = task->rows.result_count,
                .rows = piece->table ? rows_of(piece, chunk) : 1,
                .block_rows = piece->table ? chunk->block_rows : 1};
  w.first_row = piece->first_block * w.block_rows;
  he_status status = build_rows(&w, error);
  if (status == HE_OK)
    status = task->folds ? compute_folds(&w, out, machine) : compute_rows(&w, out, machine);
  clear_workshop(&w);
  return status == HE_OK ? he_buffer_status(out, error) : status;
}
