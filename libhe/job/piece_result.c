#include "job/piece_result.h"

#include <string.h>

#include "base/memory.h"

static void clear_group(he_group_shares *group) {
  for (size_t r = 0; group->shares && r < group->share_count; r++) {
    he_buffer_clear(&group->shares[r].partial.run.stored);
    he_buffer_clear(&group->shares[r].counts.tallies.stored);
  }
  he_free(group->shares);
  he_free(group->key);
}

void he_piece_result_clear(he_piece_result *result) {
  for (size_t g = 0; g < result->group_count; g++)
    clear_group(&result->groups[g]);
  he_free(result->groups);
  he_buffer_clear(&result->chunk);
  *result = (he_piece_result){0};
}

he_share *he_piece_result_add_group(he_piece_result *result, const char *key,
                                    const he_bound_program *program) {
  const size_t count = program->rows.result_count;
  if (!he_reserve(&result->groups, &result->group_capacity, result->group_count + 1,
                  sizeof *result->groups))
    return NULL;
  he_group_shares *group = &result->groups[result->group_count++];
  *group = (he_group_shares){he_text_copy(key, he_group_key_bytes(key, program->label_count)),
                             he_alloc(count, sizeof(he_share)), count};
  return group->key ? group->shares : NULL;
}

he_status he_share_take_partial(he_share *share, const he_result *result, const he_outputs *outputs,
                                size_t *first, he_machine *machine) {
  if (share->partial.blocks == 0)
    return HE_OK;
  const size_t count = he_fold_block_bits(result, share->partial.blocks, machine->params->slots);
  const he_bits bits = he_outputs_slice(outputs, machine->params, *first, count);
  *first += count;
  return he_bits_copy(&share->partial.run, &bits, machine->params, &machine->work->error);
}

static void write_share(he_buffer *out, const he_share *share, const he_params *params) {
  he_buffer_put_u32(out, share->rows);
  he_buffer_put_u32(out, (uint32_t)share->partial.blocks);
  if (share->partial.blocks > 0)
    he_bits_write(out, &share->partial.run.bits, params);
  if (share->counts.rows > 0) {
    he_buffer_put_u32(out, share->counts.sum->table_class);
    he_bits_write(out, &share->counts.tallies.bits, params);
  }
}

void he_piece_result_write(he_buffer *out, const he_piece_result *result,
                           const he_bound_program *program) {
  if (!program->folds) {
    he_buffer_put(out, result->chunk.bytes, result->chunk.size);
    return;
  }
  he_buffer_put_u32(out, (uint32_t)result->group_count);
  for (size_t g = 0; g < result->group_count; g++) {
    const char *key = result->groups[g].key;
    he_buffer_put(out, key, he_group_key_bytes(key, program->label_count));
    for (size_t r = 0; r < result->groups[g].share_count; r++)
      write_share(out, &result->groups[g].shares[r], program->params);
  }
}

static he_status read_run(he_owned_bits *out, he_reader *reader, size_t count,
                          const he_params *params, he_error *error) {
  he_bits bits;
  HE_TRY(he_bits_read(&bits, reader, params, count, false, error));
  if (bits.packed.packing != HE_PACKED_WHOLE)
    return HE_FAIL_LENGTH(error);
  return he_bits_copy(out, &bits, params, error);
}

/* More rows than the piece has could overfill a tally. */
static he_status read_share(he_share *out, he_reader *reader, const he_bound_program *program,
                            he_piece piece, size_t index, he_error *error) {
  const he_result *result = &program->rows.results[index];
  const he_params *params = program->params;
  const uint32_t rows = he_reader_u32(reader), blocks = he_reader_u32(reader);
  const bool has_bits = rows > 0 && result->fold != HE_FOLD_COUNT;
  if (reader->failed || rows > piece.rows || blocks > rows * has_bits ||
      (blocks > 0 && rows > (uint64_t)blocks * params->slots))
    return HE_FAIL_LENGTH(error);
  *out = (he_share){.rows = rows, .partial.blocks = blocks};
  if (blocks > 0)
    return read_run(&out->partial.run, reader, he_fold_block_bits(result, blocks, params->slots),
                    params, error);
  if (!has_bits)
    return HE_OK;
  const he_counted_sum *sum = he_counted_sum_of_table(&program->counted, piece.table, index);
  if (!sum || he_reader_u32(reader) != sum->table_class)
    return HE_FAIL_LENGTH(error);
  out->counts = (he_bit_counts){.sum = sum, .rows = rows};
  return read_run(&out->counts.tallies, reader, he_bit_counts_size(sum, rows), params, error);
}

he_status he_piece_result_read(he_piece_result *out, he_reader *reader,
                               const he_bound_program *program, he_piece piece, he_error *error) {
  if (!program->folds) {
    he_buffer_put(&out->chunk, reader->next, reader->left);
    return he_buffer_status(&out->chunk, error);
  }
  const he_lowered *rows = &program->rows;
  for (uint32_t left = he_reader_u32(reader); left > 0; left--) {
    const char *key = (const char *)reader->next;
    for (size_t i = 0; i < program->label_count; i++)
      (void)he_reader_text(reader, HE_MAX_TEXT_BYTES);
    if (reader->failed)
      return HE_FAIL_LENGTH(error);
    he_share *shares = he_piece_result_add_group(out, key, program);
    if (!shares)
      return HE_FAIL_MEMORY(error);
    uint32_t group_rows = 0;
    for (size_t r = 0; r < rows->result_count; r++) {
      HE_TRY(read_share(&shares[r], reader, program, piece, r, error));
      group_rows = HE_MAX(group_rows, shares[r].rows);
    }
    piece.rows -= group_rows;
  }
  return he_reader_finish(reader, error);
}
