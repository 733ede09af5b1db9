#include "job/weighing.h"

#include <inttypes.h>

#include "base/memory.h"
#include "job/step_file.h"

static he_status check_table(const he_table *table, he_error *error) {
  if (table->schema.single)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "%.400s holds single values, and no rows to weigh",
                   table->origin);
  if (table->packed_rows > 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "%.400s is packed, and only compact rows can be weighed",
                   table->origin);
  for (size_t i = 0; i < table->schema.column_count; i++)
    if (table->summaries[i].missing && table->schema.columns[i].type.kind != HE_TEXT)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "'%.100s' has publicly missing cells",
                     table->schema.columns[i].name);
  return HE_OK;
}

static he_status check_sum(const he_weighted_sum *sum, uint64_t row_bits, he_error *error) {
  HE_TRY(he_places_check(sum->places, error));
  if (sum->condition && sum->condition->places > 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the condition of '%.100s' needs whole weights",
                   sum->name);
  if (sum->weights->end_bit > row_bits || (sum->condition && sum->condition->end_bit > row_bits))
    return HE_FAIL(error, HE_ERR_ARGUMENT,
                   "'%.100s' weighs more than the %" PRIu64 " bits of a row", sum->name, row_bits);
  HE_TRY(he_buffer_status(&sum->weights->terms, error));
  return sum->condition ? he_buffer_status(&sum->condition->terms, error) : HE_OK;
}

static he_status begin_schema(he_schema *out, const he_schema *in, he_error *error) {
  HE_TRY(he_schema_init(out, &in->fingerprint, &in->params, false, NULL, NULL, error));
  for (size_t i = 0; i < in->label_count; i++)
    HE_TRY(he_schema_add_label(out, in->label_headings[i], error));
  for (const he_column *column = in->columns; column < in->columns + in->column_count; column++)
    if (column->type.kind == HE_TEXT)
      HE_TRY(he_schema_add(out, column->name, &column->type, NULL, error));
  return HE_OK;
}

he_status he_weighing_init(he_weighing *out, const he_table *table, const he_weighted_sum *sums,
                           size_t count, he_error *error) {
  *out = (he_weighing){.table = table, .results = he_alloc(count, sizeof *out->results)};
  if (!out->results)
    return HE_FAIL_MEMORY(error);
  HE_TRY(check_table(table, error));
  HE_TRY(begin_schema(&out->schema, &table->schema, error));
  for (size_t i = 0; i < count; i++) {
    HE_TRY(check_sum(&sums[i], he_weighable_bits(&table->schema), error));
    HE_TRY(he_weighted_result_init(&out->results[out->result_count++], &sums[i], error));
    HE_TRY(he_schema_add(&out->schema, sums[i].name, &out->results[i].type, NULL, error));
  }
  return he_schema_seal(&out->schema, error);
}

void he_weighing_clear(he_weighing *weighing) {
  for (size_t i = 0; i < weighing->result_count; i++)
    he_weighted_result_clear(&weighing->results[i]);
  he_free(weighing->results);
  he_schema_clear(&weighing->schema);
}

static uint64_t count_blocks(const he_table *table) {
  uint64_t blocks = 0;
  for (size_t i = 0; i < table->chunk_count; i++) {
    const he_chunk_entry entry = he_table_chunk_entry(table, i);
    blocks += he_blocks_for(entry.rows, entry.block_rows);
  }
  return blocks;
}

static double held_bytes(const he_weighing *weighing) {
  double bytes = (double)weighing->table->largest_chunk_bytes;
  for (size_t i = 0; i < weighing->result_count; i++)
    bytes += (double)weighing->results[i].scaled.terms.capacity;
  return bytes;
}

/* ---- A run -------------------------------------------------------------------------------- */

/* A step is one result of one block. */
typedef struct {
  const he_weighing *weighing;
  he_machine *machine;
  const char *checkpoint; /* may be NULL */
  he_digest digest;       /* of all that decides the steps */
  uint64_t step, step_count;
  he_chunk chunk;
  he_owned_bits result;
  size_t result_bits;
  he_buffer bounds, ciphertexts; /* of the column in hand */
  he_buffer payload;
} runner;

static he_job_identity identity_of(const runner *r) {
  const he_schema *schema = &r->weighing->schema;
  return (he_job_identity){&schema->fingerprint, &schema->params, &r->digest};
}

/* The body of a step's file is one run of whole bits. */
static he_status read_result(void *context, he_reader *body, he_error *error) {
  runner *r = context;
  HE_TRY(he_bits_read(&r->result.bits, body, r->machine->params, r->result_bits, false, error));
  return r->result.bits.packed.packing == HE_PACKED_WHOLE ? he_reader_finish(body, error)
                                                          : HE_FAIL_LENGTH(error);
}

static he_status keep_result(const runner *r, uint64_t step, he_error *error) {
  he_buffer payload = he_step_payload(identity_of(r), step);
  he_bits_write(&payload, &r->result.bits, r->machine->params);
  return he_step_folder_save(r->checkpoint, identity_of(r), step, &payload, error);
}

static he_status take_step(runner *r, const he_weighted_result *result, uint32_t block) {
  he_work *work = r->machine->work;
  const uint64_t step = r->step++;
  work->progress_width = 1 / (double)r->step_count;
  work->progress_from = (double)step * work->progress_width;
  if (r->checkpoint && he_step_folder_has(r->checkpoint, step))
    return he_step_folder_load(&r->result.stored, r->checkpoint, identity_of(r), step, read_result,
                               r, &work->error);
  const he_block where = {&r->weighing->table->schema, &r->chunk, block};
  HE_TRY(he_weighted_result_compute(&r->result, result, where, r->machine));
  return r->checkpoint ? keep_result(r, step, &work->error) : HE_OK;
}

static he_status put_results(runner *r, const he_weighted_result *result) {
  const he_params *params = r->machine->params;
  const size_t bits = he_type_stored_bits(&result->type);
  const uint32_t blocks = he_blocks_for(r->chunk.rows, r->chunk.block_rows);
  r->result_bits = bits;
  he_buffer_reset(&r->bounds);
  he_buffer_reset(&r->ciphertexts);
  for (uint32_t block = 0; block < blocks; block++) {
    HE_TRY(take_step(r, result, block));
    he_buffer_put(&r->bounds, r->result.bits.bounds, bits * sizeof(he_bound));
    he_buffer_put(&r->ciphertexts, r->result.bits.packed.bytes,
                  params->engine->packed_bytes(params, HE_PACKED_WHOLE, bits));
  }
  HE_TRY(he_buffer_status(&r->bounds, &r->machine->work->error));
  HE_TRY(he_buffer_status(&r->ciphertexts, &r->machine->work->error));
  he_chunk_put_missing(&r->payload, NULL, r->chunk.rows);
  const he_bits run = {{HE_PACKED_WHOLE, blocks * bits, r->ciphertexts.bytes}, r->bounds.bytes};
  he_bits_write(&r->payload, &run, params);
  return HE_OK;
}

static void put_labels_and_texts(he_buffer *out, const he_chunk *chunk, const he_schema *schema) {
  he_chunk_begin(out, chunk->rows, chunk->block_rows);
  for (size_t row = 0; row < chunk->rows; row++)
    for (size_t i = 0; i < schema->label_count; i++)
      he_buffer_put_text(out, he_chunk_label(chunk, row, i));
  for (size_t i = 0; i < schema->column_count; i++)
    if (schema->columns[i].type.kind == HE_TEXT) {
      he_buffer_put(out, chunk->columns[i].missing, (chunk->rows + 7) / 8);
      he_bits_write(out, &chunk->columns[i].bits, &schema->params);
    }
}

static he_status open_checkpoint(runner *r, he_error *error) {
  const he_weighing *weighing = r->weighing;
  const he_span pieces[] = {{HE_VERSION, sizeof HE_VERSION},
                            {&weighing->table->digest, sizeof(he_digest)},
                            {&weighing->result_count, sizeof weighing->result_count}};
  HE_TRY(he_digest_of(&r->digest, pieces, HE_COUNT_OF(pieces), error));
  for (size_t i = 0; i < weighing->result_count; i++)
    HE_TRY(he_weighted_result_digest(&r->digest, &weighing->results[i], error));
  return he_step_folder_open(r->checkpoint, error);
}

static he_status run(runner *r, he_writer *writer) {
  const he_weighing *weighing = r->weighing;
  he_error *error = &r->machine->work->error;
  if (r->checkpoint)
    HE_TRY(open_checkpoint(r, error));
  HE_TRY(he_writer_begin(writer, &weighing->schema, error));
  for (size_t index = 0; index < weighing->table->chunk_count; index++) {
    HE_TRY(he_table_read_chunk(&r->chunk, weighing->table, index, error));
    he_buffer_reset(&r->payload);
    put_labels_and_texts(&r->payload, &r->chunk, &weighing->table->schema);
    for (size_t i = 0; i < weighing->result_count; i++)
      HE_TRY(put_results(r, &weighing->results[i]));
    HE_TRY(he_writer_add_chunk(writer, &r->payload, error));
  }
  return HE_OK;
}

he_status he_weighing_run(const he_weighing *weighing, he_writer *writer, const char *checkpoint,
                          he_machine *machine) {
  runner r = {.weighing = weighing,
              .machine = machine,
              .checkpoint = checkpoint,
              .step_count = count_blocks(weighing->table) * weighing->result_count};
  machine->held_bytes = held_bytes(weighing);
  const he_status status = run(&r, writer);
  he_chunk_clear(&r.chunk);
  he_buffer_clear(&r.result.stored);
  he_buffer_clear(&r.bounds);
  he_buffer_clear(&r.ciphertexts);
  he_buffer_clear(&r.payload);
  return status;
}

/* ---- A dry run ---------------------------------------------------------------------------- */

/* The first block stands for them all. */
static he_status cost_blocks(const he_weighing *weighing, he_chunk *chunk, he_owned_bits *bounds,
                             he_machine *machine) {
  const he_table *table = weighing->table;
  he_work *work = machine->work;
  machine->cost->repeats = count_blocks(table);
  if (table->chunk_count > 0)
    HE_TRY(he_table_read_chunk(chunk, table, 0, &work->error));
  for (size_t i = 0; table->chunk_count > 0 && i < weighing->result_count; i++)
    HE_TRY(he_weighted_result_compute(bounds, &weighing->results[i],
                                      (he_block){&table->schema, chunk, 0}, machine));
  return he_cost_finish(machine->cost, machine->params, work);
}

he_status he_weighing_estimate(he_cost **out, const he_weighing *weighing, he_work *work) {
  he_machine machine = {&weighing->schema.params, .cost = he_cost_new(0), .work = work,
                        .held_bytes = held_bytes(weighing)};
  he_chunk chunk = {0};
  he_owned_bits bounds = {0};
  const he_status status = machine.cost ? cost_blocks(weighing, &chunk, &bounds, &machine)
                                        : HE_FAIL_MEMORY(&work->error);
  if (status == HE_OK)
    *out = machine.cost;
  else
    he_free(machine.cost);
  he_chunk_clear(&chunk);
  he_buffer_clear(&bounds.stored);
  return status;
}
