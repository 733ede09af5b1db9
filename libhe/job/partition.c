#include "job/partition.h"

#include <inttypes.h>
#include <string.h>

#include "base/endian.h"
#include "base/memory.h"
#include "job/row_prices.h"

/* A piece is what a kill can lose and what machines share out, so it is kept to about this much
 * work, by gate_cost. Folding pays only over several blocks, so it has at least those. */
static const double PIECE_SECONDS = 20;
enum { PIECE_LEAST_BLOCKS = 8, PIECE_MOST_GATES = 1 << 17, MOST_PIECES = 1 << 24 };

static uint32_t blocks_per_piece(const he_bound_program *program, he_piece rows, double seconds) {
  const he_params *params = program->params;
  const he_cut *cut = rows.kind == HE_PIECE_OF_REST ? he_bound_program_cut(program) : NULL;
  double result_bits = 0;
  for (size_t i = 0; i < program->rows.result_count; i++) {
    const he_counted_sum *sum = he_counted_sum_of_table(&program->counted, rows.table, i);
    if (cut ? !he_cut_gives(cut, &program->rows.results[i], i) : !sum || !sum->columns->is_wiring)
      result_bits += (double)he_type_bits(&program->rows.results[i].type);
  }
  seconds += program->folds ? result_bits * params->gate_cost[HE_GATE_FULL_ADDER] : 0;
  const he_circuit *circuit = cut && cut->rest ? cut->rest : program->rows.circuit;
  const double gates = (double)he_circuit_gates(circuit) + 8 * result_bits;
  double blocks = seconds > 0 ? PIECE_SECONDS / seconds : HE_CHUNK_MAX_BLOCKS;
  blocks = HE_MAX(blocks, program->folds ? PIECE_LEAST_BLOCKS : 1);
  blocks = HE_MIN(blocks, PIECE_MOST_GATES / HE_MAX(gates, 1));
  const uint32_t most =
      he_chunk_blocks(params, program->folds ? 1 : result_bits * (double)params->bit_bytes);
  return blocks >= most ? most : blocks > 1 ? (uint32_t)blocks : 1;
}

/* Packed rows get the pieces that compact chunks would, since a fold over 2^k rows shares the most.
 */
static he_status add_span(he_partition *partition, he_chunk_span span, uint32_t most_blocks,
                          he_error *error) {
  const uint32_t blocks = HE_MIN(span.first_chunk.blocks, HE_CHUNK_MAX_BLOCKS);
  span.piece_blocks = he_blocks_for(blocks, he_blocks_for(blocks, most_blocks));
  span.pieces = he_blocks_for(span.first_chunk.blocks, span.piece_blocks);
  if (!he_reserve(&partition->spans, &partition->span_capacity, partition->span_count + 1,
                  sizeof span))
    return HE_FAIL_MEMORY(error);
  span.first_piece = partition->piece_count;
  partition->spans[partition->span_count++] = span;
  partition->piece_count += (size_t)span.chunks * span.pieces;
  return HE_OK;
}

/* The rows from first_row on, until a chunk ends in any of the tables side by side. Their kind is
 * HE_PIECE_OF_SLICES if they begin a packed block in each; but a block is still one row. */
static he_status find_rows(he_piece *out, const he_pool *pool, uint32_t table, uint32_t first_row,
                           he_error *error) {
  *out = (he_piece){table, first_row, UINT32_MAX, 1, .kind = HE_PIECE_OF_SLICES};
  const he_table *beside;
  for (size_t i = 0; (beside = he_pool_beside(pool, table, i)); i++) {
    const he_chunk_entry entry =
        he_table_chunk_entry(beside, he_table_find_chunk(beside, first_row));
    const uint32_t skipped = first_row - (uint32_t)entry.first_row;
    const uint32_t block_rows = entry.is_packed ? 1 : entry.block_rows;
    if (skipped % block_rows != 0 || (i > 0 && block_rows != out->block_rows))
      return HE_FAIL(
          error, HE_ERR_FORMAT,
          "%.400s cannot be joined: its row %" PRIu32
          " is in another slot than in the other tables; encrypt their columns as one table",
          beside->origin, first_row + 1);
    if (!entry.is_packed || skipped % entry.block_rows != 0)
      out->kind = HE_PIECE_OF_BITS;
    out->block_rows = block_rows;
    out->rows = HE_MIN(out->rows, entry.rows - skipped);
  }
  out->blocks = he_blocks_for(out->rows, out->block_rows);
  return HE_OK;
}

/* `span` has the rows, one to a block. */
static he_status add_sliced_spans(he_partition *partition, he_chunk_span span,
                                  const he_row_prices *p, he_error *error) {
  const he_bound_program *program = partition->program;
  he_piece *rows = &span.first_chunk;
  if (p->has_totals) {
    he_chunk_span whole = span;
    whole.first_chunk.block_rows = program->params->slices.slots;
    whole.first_chunk.blocks = he_blocks_for(rows->rows, whole.first_chunk.block_rows);
    HE_TRY(add_span(partition, whole, whole.first_chunk.blocks, error));
  }
  rows->kind = HE_PIECE_OF_REST;
  rows->sliced_rows = rows->rows;
  const uint32_t most_blocks = blocks_per_piece(program, *rows, p->rest);
  return p->has_rest ? add_span(partition, span, most_blocks, error) : HE_OK;
}

static he_status cut_table(he_partition *partition, uint32_t index, const he_row_prices *p,
                           he_error *error) {
  const he_bound_program *program = partition->program;
  const he_pool *pool = &program->inputs.pool;
  const he_table *table = pool->stacked[index];
  const uint32_t most_blocks = blocks_per_piece(program, (he_piece){.table = index}, p->row);
  for (uint32_t row = 0; row < table->rows;) {
    he_chunk_span span = {.chunks = 1};
    he_piece *rows = &span.first_chunk;
    HE_TRY(find_rows(rows, pool, index, row, error));
    if (table->is_sketch && pool->joined_count == 0)
      span.chunks = (uint32_t)(table->rows - row) / rows->rows;
    row += span.chunks * rows->rows;
    if (rows->kind == HE_PIECE_OF_SLICES && program->cuts &&
        he_slices_pay(program, p, rows->rows)) {
      HE_TRY(add_sliced_spans(partition, span, p, error));
      continue;
    }
    rows->kind = HE_PIECE_OF_BITS;
    HE_TRY(add_span(partition, span, most_blocks, error));
  }
  return HE_OK;
}

static he_status cut_rows(he_partition *partition, he_error *error) {
  he_row_prices p;
  HE_TRY(he_row_prices_find(&p, partition->program, error));
  for (uint32_t t = 0; t < partition->program->inputs.pool.stacked_count; t++)
    HE_TRY(cut_table(partition, t, &p, error));
  if (partition->piece_count > MOST_PIECES)
    return HE_FAIL(
        error, HE_ERR_LIMIT,
        "this job would have %zu chunks, and the limit is %d: give it fewer rows at a time",
        partition->piece_count, MOST_PIECES);
  return HE_OK;
}

static he_status cut(he_partition *partition, he_error *error) {
  if (partition->program->inputs.uses_columns)
    return cut_rows(partition, error);
  return add_span(
      partition, (he_chunk_span){{.rows = 1, .block_rows = 1, .blocks = 1}, .chunks = 1}, 1, error);
}

he_piece he_partition_piece(const he_partition *partition, size_t index) {
  size_t low = 0;
  for (size_t high = partition->span_count; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    *(partition->spans[middle].first_piece <= index ? &low : &high) = middle;
  }
  const he_chunk_span *span = &partition->spans[low];
  const uint32_t within = (uint32_t)(index - span->first_piece);
  he_piece piece = span->first_chunk;
  const uint32_t even = span->piece_blocks * piece.block_rows;
  const uint32_t skipped = within % span->pieces * even;
  piece.first_row += within / span->pieces * piece.rows + skipped;
  piece.rows_before = skipped;
  piece.rows = HE_MIN(even, piece.rows - skipped);
  piece.blocks = he_blocks_for(piece.rows, piece.block_rows);
  return piece;
}

static he_status digest_tables(he_digest *digest, const he_table *const *tables, size_t count,
                               he_error *error) {
  for (size_t i = 0; i < count; i++) {
    const he_span next[] = {{digest, HE_DIGEST_BYTES}, {&tables[i]->digest, HE_DIGEST_BYTES}};
    HE_TRY(he_digest_of(digest, next, HE_COUNT_OF(next), error));
  }
  return HE_OK;
}

he_status he_partition_init(he_partition *out, const he_bound_program *program, he_error *error) {
  const he_job_inputs *inputs = &program->inputs;
  *out = (he_partition){.program = program};
  HE_TRY(cut(out, error));
  uint8_t numbers[16];
  he_store_u64(numbers, out->piece_count);
  he_store_u64(numbers + 8, program->setting.decimals);
  /* Another version may build other circuits, and so cut otherwise. */
  const he_span start[] = {{HE_VERSION, sizeof HE_VERSION},
                           {&program->source->digest, HE_DIGEST_BYTES},
                           {numbers, sizeof numbers}};
  HE_TRY(he_digest_of(&out->digest, start, HE_COUNT_OF(start), error));
  for (size_t i = 0; i < program->label_count + inputs->by_count; i++) {
    const char *name = i < program->label_count
                           ? program->label_headings[i]
                           : inputs->inputs[inputs->by[i - program->label_count]].name;
    const he_span next[] = {{&out->digest, HE_DIGEST_BYTES}, {name, strlen(name) + 1}};
    HE_TRY(he_digest_of(&out->digest, next, HE_COUNT_OF(next), error));
  }
  const he_pool *pool = &inputs->pool;
  HE_TRY(digest_tables(&out->digest, pool->stacked, pool->stacked_count, error));
  HE_TRY(digest_tables(&out->digest, pool->joined, pool->joined_count, error));
  return digest_tables(&out->digest, pool->singles, pool->single_count, error);
}
