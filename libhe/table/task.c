#include "table/task.h"

#include <string.h>

#include "base/endian.h"
#include "base/memory.h"

/* A piece is what a kill can lose and what machines share out, so it is kept to about this much
 * work, by gate_cost. Folding pays only over several blocks, so it has at least those. */
static const double PIECE_SECONDS = 20;
enum { PIECE_LEAST_BLOCKS = 8, PIECE_MOST_GATES = 1 << 17, MOST_PIECES = 1 << 24 };

static he_status blocks_per_piece(uint32_t *out, const he_task *task, he_error *error) {
  const he_params *params = task->params;
  double result_bits = 0;
  for (size_t i = 0; i < task->rows.result_count; i++)
    result_bits += (double)he_type_bits(&task->rows.results[i].type);

  he_plan plan = {0};
  HE_TRY(he_plan_make(&plan, task->rows.circuit, params, NULL, error));
  double seconds = task->folds ? result_bits * params->gate_cost[HE_GATE_FULL_ADDER] : 0;
  for (size_t s = 0; s < plan.step_count; s++)
    seconds += params->gate_cost[plan.steps[s].gate];
  he_plan_clear(&plan);

  const double gates = (double)he_circuit_gates(task->rows.circuit) + 8 * result_bits;
  double blocks = seconds > 0 ? PIECE_SECONDS / seconds : HE_CHUNK_MAX_BLOCKS;
  blocks = HE_MAX(blocks, task->folds ? PIECE_LEAST_BLOCKS : 1);
  blocks = HE_MIN(blocks, PIECE_MOST_GATES / gates);
  const uint32_t most =
      he_chunk_blocks(params, task->folds ? 1 : result_bits * (double)params->bit_bytes);
  *out = blocks >= most ? most : blocks > 1 ? (uint32_t)blocks : 1;
  return HE_OK;
}

static he_status add_stretch(he_task *task, he_stretch stretch, he_error *error) {
  if (!he_reserve(&task->stretches, &task->stretch_capacity, task->stretch_count + 1,
                  sizeof stretch))
    return HE_FAIL_MEMORY(error);
  stretch.first_piece = task->piece_count;
  task->stretches[task->stretch_count++] = stretch;
  task->piece_count += (size_t)stretch.chunks * stretch.pieces;
  return HE_OK;
}

static he_status cut_table(he_task *task, const he_table *table, uint32_t most_blocks,
                           he_error *error) {
  for (uint32_t chunk = 0, alike; chunk < table->chunk_count; chunk += alike) {
    const he_chunk_entry entry = he_table_chunk_entry(table, chunk);
    const uint32_t blocks = he_blocks_for(entry.rows, entry.block_rows);
    alike = table->is_sketch ? HE_MAX((uint32_t)table->chunk_count - chunk - 1, 1) : 1;
    const he_stretch stretch = {table, chunk, alike, blocks, he_blocks_for(blocks, most_blocks), 0};
    HE_TRY(add_stretch(task, stretch, error));
  }
  return HE_OK;
}

static he_status cut_rows(he_task *task, he_error *error) {
  uint64_t rows = 0;
  for (size_t t = 0; t < task->inputs.stacked_count; t++)
    rows += task->inputs.stacked[t]->rows;
  if (rows > HE_MAX_ROWS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a job has at most %d rows", HE_MAX_ROWS);
  uint32_t most_blocks;
  HE_TRY(blocks_per_piece(&most_blocks, task, error));
  for (size_t t = 0; t < task->inputs.stacked_count; t++)
    HE_TRY(cut_table(task, task->inputs.stacked[t], most_blocks, error));
  if (task->piece_count > MOST_PIECES)
    return HE_FAIL(
        error, HE_ERR_LIMIT,
        "this job would have %zu chunks, and the limit is %d: give it fewer rows at a time",
        task->piece_count, MOST_PIECES);
  return HE_OK;
}

static he_status cut(he_task *task, he_error *error) {
  if (task->inputs.uses_columns)
    return cut_rows(task, error);
  return add_stretch(task, (he_stretch){.chunks = 1, .blocks = 1, .pieces = 1}, error);
}

he_piece he_task_piece(const he_task *task, size_t index) {
  size_t low = 0;
  for (size_t high = task->stretch_count; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    *(task->stretches[middle].first_piece <= index ? &low : &high) = middle;
  }
  const he_stretch *stretch = &task->stretches[low];
  const uint32_t within = (uint32_t)(index - stretch->first_piece);
  const uint32_t even = he_blocks_for(stretch->blocks, stretch->pieces);
  const uint32_t first_block = within % stretch->pieces * even;
  return (he_piece){stretch->table, stretch->first_chunk + within / stretch->pieces, first_block,
                    HE_MIN(even, stretch->blocks - first_block)};
}

/* The version is in it since another may build other circuits, and so cut otherwise. */
static he_status make_digest(he_task *task, const he_table *const *tables, size_t count,
                             he_error *error) {
  uint8_t pieces[8];
  he_store_u64(pieces, task->piece_count);
  const he_span start[] = {{HE_VERSION, sizeof HE_VERSION},
                           {&task->recipe->digest, HE_DIGEST_BYTES},
                           {pieces, sizeof pieces}};
  HE_TRY(he_digest_of(&task->digest, start, HE_COUNT_OF(start), error));
  for (size_t i = 0; i < count; i++) {
    const he_span next[] = {{&task->digest, HE_DIGEST_BYTES},
                            {&tables[i]->digest, HE_DIGEST_BYTES}};
    HE_TRY(he_digest_of(&task->digest, next, HE_COUNT_OF(next), error));
  }
  return HE_OK;
}

he_status he_task_init(he_task *out, const he_recipe *recipe, const he_table *const *tables,
                       size_t count, unsigned decimals, he_error *error) {
  *out = (he_task){.recipe = recipe, .fingerprint = &tables[0]->schema.fingerprint, .params = &tables[0]->schema.params, .decimals = decimals};
  HE_TRY(he_job_inputs_init(&out->inputs, recipe, tables, count, error));
  HE_TRY(he_recipe_lower(&out->rows, recipe, out->inputs.bindings, out->params, error));
  out->folds = out->rows.results[0].fold != HE_FOLD_NONE;
  if (out->inputs.uses_columns)
    out->label_heading = out->inputs.stacked[0]->schema.label_heading;
  HE_TRY(cut(out, error));
  return make_digest(out, tables, count, error);
}

double he_task_bytes(const he_task *task) {
  uint64_t singles = 0, chunk = 0;
  for (size_t t = 0; t < task->inputs.single_count; t++)
    singles += task->inputs.singles[t]->stored_bytes;
  for (size_t t = 0; t < task->inputs.stacked_count; t++)
    chunk = HE_MAX(chunk, task->inputs.stacked[t]->largest_chunk_bytes);
  return he_recipe_bytes(task->recipe) + (double)(he_circuit_bytes(task->rows.circuit) + singles +
                                                  chunk + task->stretch_count * sizeof(he_stretch));
}

void he_task_clear(he_task *task) {
  he_job_inputs_clear(&task->inputs);
  he_lowered_clear(&task->rows);
  he_free(task->stretches);
  *task = (he_task){0};
}
