#include "job/slicing.h"

#include <math.h>

#include "eval/slice_run.h"
#include "expr/cutter.h"
#include "job/groups.h"
#include "job/piece_rows.h"

/* Counts of each value may take this much memory. The other way takes days where they take hours.
 */
static const double COUNTS_BYTES = 2e9;

static double largest_noise(const he_params *params, const he_bits *run) {
  if (!he_packing_is_sliced(run->packed.packing))
    return INFINITY;
  double noise = -INFINITY;
  for (size_t i = 0; i < run->packed.count; i++)
    noise = fmax(noise, he_slice_stored_noise(params, run, i));
  return noise;
}

/* A result of pooled tables may end a block early. Beside it, another table then has later rows in
 * what are spare slots, and from there on the two are read slot by slot. */
static bool is_ragged_join(const he_pool *pool) {
  const he_table *table;
  for (size_t i = 0; pool->joined_count > 0 && (table = he_pool_beside(pool, 0, i)); i++)
    for (size_t c = 0; !table->is_sketch && c + 1 < table->chunk_count; c++) {
      const he_chunk_entry entry = he_table_chunk_entry(table, c);
      if (entry.is_packed && entry.rows % entry.block_rows != 0)
        return true;
    }
  return false;
}

/* Raises noise[input] to that of the table's packed chunks. A sketch's are all like its first. */
static he_status weigh_table(double *noise, he_chunk *chunk, const he_bound_program *program,
                             size_t stacked, size_t beside, he_error *error) {
  const he_job_inputs *inputs = &program->inputs;
  const he_table *table = he_pool_beside(&inputs->pool, stacked, beside);
  for (size_t c = 0; c < (table->is_sketch ? table->rows > 0 : table->chunk_count); c++) {
    if (!he_table_chunk_entry(table, c).is_packed)
      continue;
    HE_TRY(he_table_read_outline(chunk, table, c, error));
    for (size_t i = 0; i < inputs->input_count; i++) {
      const he_column *column = he_job_inputs_column(inputs, stacked, i).column;
      if (column && inputs->inputs[i].beside == beside)
        noise[i] =
            fmax(noise[i], largest_noise(program->params,
                                         &chunk->columns[column - table->schema.columns].bits));
    }
  }
  return HE_OK;
}

static he_status describe_inputs(he_cut_input *out, const he_bound_program *program,
                                 he_error *error) {
  const he_job_inputs *inputs = &program->inputs;
  double *noise = he_alloc(inputs->input_count, sizeof *noise);
  he_status status = noise ? HE_OK : HE_FAIL_MEMORY(error);
  for (size_t i = 0; noise && i < inputs->input_count; i++)
    noise[i] = inputs->inputs[i].cells
                   ? largest_noise(program->params, &inputs->inputs[i].cells->bits)
                   : -INFINITY;
  he_chunk chunk = {0};
  for (size_t t = 0; t < inputs->pool.stacked_count; t++)
    for (size_t beside = 0; status == HE_OK && beside <= inputs->pool.joined_count; beside++)
      status = weigh_table(noise, &chunk, program, t, beside, error);
  he_chunk_clear(&chunk);
  const bool is_ragged = is_ragged_join(&inputs->pool);
  for (size_t i = 0; status == HE_OK && i < inputs->input_count; i++)
    for (size_t left = he_job_input_bits(&inputs->inputs[i]); left > 0; left--)
      *out++ = (he_cut_input){noise[i] > -INFINITY ? noise[i] : INFINITY, inputs->inputs[i].cells,
                              is_ragged};
  he_free(noise);
  return status;
}

static he_status make_cuts(he_bound_program *program, he_error *error) {
  const he_lowered *whole = &program->whole;
  he_cut_input *inputs = he_alloc(he_circuit_inputs(whole->circuit), sizeof *inputs);
  program->cuts = he_alloc(whole->earlier_count + 1, sizeof *program->cuts);
  he_status status =
      inputs && program->cuts ? describe_inputs(inputs, program, error) : HE_FAIL_MEMORY(error);
  for (size_t pass = 0; status == HE_OK && pass <= whole->earlier_count; pass++)
    status = he_cut_make(&program->cuts[pass], whole, he_lowered_pass(whole, pass), inputs,
                         program->params, error);
  he_free(inputs);
  return status;
}

/* ---- Order statistics --------------------------------------------------------------------- */

static bool may_count_values(const he_bound_program *program) {
  const he_pool *pool = &program->inputs.pool;
  const he_table *table;
  for (size_t t = 0; t < pool->stacked_count; t++)
    for (size_t i = 0; (table = he_pool_beside(pool, t, i)); i++)
      if (table->packed_rows < table->rows)
        return false;
  bool ranks = program->whole.port_count > 0 && he_bound_program_carried_bits(program) > 0;
  for (size_t r = 0; r < program->whole.result_count; r++) {
    const he_result *result = &program->whole.results[r];
    ranks = ranks || ((result->fold == HE_FOLD_MIN || result->fold == HE_FOLD_MAX) &&
                      !result->first_row_bits);
  }
  return ranks && !is_ragged_join(pool);
}

/* A share is the rows of one group in one chunk. */
static he_status count_shares(double *shares, he_groups *groups, he_piece_rows *rows,
                              uint32_t stacked, he_error *error) {
  const he_bound_program *program = groups->program;
  const he_table *table = program->inputs.pool.stacked[stacked];
  if (program->label_count == 0) {
    *shares += table->rows ? ceil((double)table->rows / he_table_chunk_entry(table, 0).rows) : 0;
    return HE_OK;
  }
  for (size_t c = 0; c < table->chunk_count; c++) {
    const he_chunk_entry entry = he_table_chunk_entry(table, c);
    const he_piece piece = {stacked, (uint32_t)entry.first_row, entry.rows, 1,
                            .blocks = entry.rows};
    HE_TRY(he_piece_rows_read(rows, program, piece, error));
    he_piece_rows_sort(rows, program);
    for (uint32_t i = 0; i < rows->rows; i = he_piece_group_end(rows, program, i), ++*shares) {
      he_group *group;
      HE_TRY(he_groups_find(&group, groups, he_piece_key(rows, rows->order[i]), error));
    }
  }
  return HE_OK;
}

/* A group holds the counts of the piece in hand, and a running set for each level of its merges. */
static he_status allow_counts(he_bound_program *program, he_error *error) {
  const he_pool *pool = &program->inputs.pool;
  he_groups groups = {.program = program};
  he_piece_rows rows = {.bounds_only = true};
  double shares = 0;
  he_status status = HE_OK;
  for (uint32_t t = 0; status == HE_OK && t < pool->stacked_count; t++)
    status = count_shares(&shares, &groups, &rows, t, error);
  const double group_count = (double)HE_MAX(groups.count, 1);
  const double bits = log2((double)pool->rows / group_count + 1) + 1;
  const double levels = floor(log2(fmax(shares / group_count, 1)) / log2(HE_WIDEST_MERGE)) + 1;
  const double sets = group_count * (1 + levels);
  program->setting.share_rows = (double)pool->rows / shares;
  program->setting.most_counts = COUNTS_BYTES / (sets * bits * (double)program->params->bit_bytes);
  he_piece_rows_clear(&rows);
  he_groups_clear(&groups);
  return status;
}

/* A count that the slices could not give would take a comparison for each row and each value. */
static he_status try_counts(he_bound_program *program, he_error *error) {
  HE_TRY(allow_counts(program, error));
  HE_TRY(he_bound_program_lower(program, error));
  HE_TRY(make_cuts(program, error));
  const he_cut *cut = &program->cuts[program->whole.earlier_count];
  for (size_t r = 0; r < program->whole.result_count; r++) {
    if (program->whole.results[r].counts_a_value && !cut->sums[r].totalled)
      return HE_ERR_LIMIT;
    program->counts_values |= program->whole.results[r].counts_a_value;
  }
  return HE_OK;
}

he_status he_slicing_make(he_bound_program *program, he_error *error) {
  if (!program->setting.keeps_graph || !program->whole.translation)
    return HE_OK;
  if (may_count_values(program)) {
    const he_status status = try_counts(program, error);
    if (status != HE_ERR_LIMIT)
      return status;
    program->setting.most_counts = 0;
    program->counts_values = false;
    HE_TRY(he_bound_program_lower(program, error));
  }
  return make_cuts(program, error);
}
