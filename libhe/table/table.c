#include "table/table.h"

#include <string.h>

#include "base/memory.h"
#include "table/layout.h"

void he_table_free(he_table *table) {
  if (!table)
    return;
  he_schema_clear(&table->schema);
  he_input_close(&table->input);
  he_buffer_clear(&table->memory);
  he_free(table->origin);
  for (size_t i = 0; !table->is_sketch && i < table->chunk_count; i++)
    he_free(table->chunks[i].outline.parts);
  he_free(table->chunks);
  he_free(table->summaries);
  he_free(table);
}

static he_table *new_table(const char *origin) {
  he_table *table = he_alloc(1, sizeof *table);
  if (table && !(table->origin = he_text_copy(origin, strlen(origin)))) {
    he_free(table);
    return NULL;
  }
  return table;
}

static he_status read_schema(he_table *table, he_cursor *cursor, he_buffer *payload,
                             he_error *error) {
  he_header header;
  HE_TRY(he_header_read(&header, cursor, &table->input, error));
  if (header.kind != HE_CIPHERTEXTS)
    return HE_FAIL(error, HE_ERR_FORMAT, "it is %s, not a file of ciphertexts",
                   he_kind_phrase(header.kind));
  HE_TRY(he_section_expect(HE_SECTION_COLUMNS, payload, cursor, &table->input, error));
  return he_schema_read(&table->schema, &header, payload, error);
}

static void summarise(he_table *table, const he_chunk *chunk) {
  for (size_t i = 0; i < table->schema.column_count; i++) {
    const double noise = he_bits_noise(&chunk->columns[i].bits, &table->schema.params);
    const he_packing packing = chunk->columns[i].bits.packed.packing;
    const bool is_first = table->is_sketch || table->chunk_count == 1;
    table->summaries[i].packing =
        is_first || table->summaries[i].packing == packing ? packing : HE_PACKED_WHOLE;
    if (is_first)
      table->summaries[i].first_run = he_bits_id(&chunk->columns[i].bits, &table->schema.params);
    *(he_packing_is_sliced(packing) ? &table->has_slices : &table->has_others) = true;
    table->summaries[i].noise = HE_MAX(table->summaries[i].noise, noise);
    for (uint32_t row = 0; row < chunk->rows; row++)
      table->summaries[i].missing += he_cell_is_missing(&chunk->columns[i], row);
  }
}

static he_status add_chunk(he_table *table, he_chunk *chunk, he_cursor cursor, he_digest checksum,
                           he_error *error) {
  HE_TRY(he_chunk_parse(chunk, &table->schema, table->bounds_only, error));
  if (!he_reserve(&table->chunks, &table->chunk_capacity, table->chunk_count + 1,
                  sizeof *table->chunks))
    return HE_FAIL_MEMORY(error);
  he_chunk_entry *entry = &table->chunks[table->chunk_count++];
  *entry = (he_chunk_entry){cursor,
                            checksum,
                            chunk->rows,
                            chunk->block_rows,
                            table->rows,
                            .is_packed = chunk->is_packed,
                            .payload_bytes = chunk->payload.size};
  if (chunk->is_packed && !table->bounds_only)
    HE_TRY(he_outline_find(&entry->outline, chunk, &table->schema, error));
  table->packed_rows += chunk->is_packed ? chunk->rows : 0;
  table->rows += chunk->rows;
  const uint64_t absent_bytes = table->bounds_only
                                    ? he_chunk_full_bytes(chunk, &table->schema) -
                                          HE_SECTION_FRAME_BYTES - chunk->payload.size
                                    : 0;
  table->stored_bytes += absent_bytes;
  table->largest_chunk_bytes =
      HE_MAX(table->largest_chunk_bytes, chunk->payload.size + absent_bytes);
  summarise(table, chunk);
  return table->rows > HE_MAX_ROWS ? HE_FAIL_LENGTH(error) : HE_OK;
}

static he_status scan(he_table *table, he_chunk *chunk, he_error *error) {
  he_cursor cursor;
  HE_TRY(read_schema(table, &cursor, &chunk->payload, error));
  table->summaries = he_alloc(table->schema.column_count, sizeof *table->summaries);
  if (!table->summaries)
    return HE_FAIL_MEMORY(error);
  he_section section = HE_SECTION_ROWS;
  while (section == HE_SECTION_ROWS || section == HE_SECTION_ATTACHMENT) {
    const he_cursor before = cursor;
    HE_TRY(he_section_read(&section, &chunk->payload, &cursor, &table->input, error));
    if (section == HE_SECTION_ROWS)
      HE_TRY(add_chunk(table, chunk, before, cursor.chain, error));
    else if (section == HE_SECTION_ATTACHMENT && table->attachment.cursor.offset)
      return HE_FAIL_SECTION(error);
    else if (section == HE_SECTION_ATTACHMENT)
      table->attachment = (he_chunk_entry){.cursor = before, .checksum = cursor.chain};
  }
  if (section != HE_SECTION_END)
    return HE_FAIL_SECTION(error);
  he_reader end = he_reader_of(&chunk->payload);
  if (he_reader_u64(&end) != table->rows || (table->schema.single && table->rows != 1))
    return HE_FAIL_LENGTH(error);
  HE_TRY(he_reader_finish(&end, error));
  table->digest = cursor.chain;
  table->stored_bytes += table->input.size;
  return he_cursor_check_end(&cursor, &table->input, error);
}

static he_status hand_over(he_table **out, he_table *table, he_status status, he_error *error) {
  if (status == HE_OK) {
    *out = table;
  } else {
    he_error_prefix(error, table->origin);
    he_table_free(table);
  }
  return status;
}

static he_status check_whole(he_table *table, he_error *error) {
  he_chunk chunk = {0};
  const he_status status = scan(table, &chunk, error);
  he_chunk_clear(&chunk);
  return status;
}

he_status he_table_open(he_table **out, const char *path, he_error *error) {
  he_table *table = new_table(path);
  if (!table)
    return HE_FAIL_MEMORY(error);
  he_status status = he_input_open(&table->input, path, error);
  if (status == HE_OK)
    status = check_whole(table, error);
  return hand_over(out, table, status, error);
}

he_status he_table_open_output(he_table **out, const he_output *output, he_error *error) {
  he_table *table = new_table(output->name);
  if (!table)
    return HE_FAIL_MEMORY(error);
  he_status status = he_input_share(&table->input, output->descriptor, error);
  if (status == HE_OK)
    status = check_whole(table, error);
  return hand_over(out, table, status, error);
}

static he_status adopt(he_table **out, he_buffer *bytes, const char *origin, bool bounds_only,
                       he_error *error) {
  he_table *table = bytes->failed ? NULL : new_table(origin);
  if (!table) {
    he_buffer_clear(bytes);
    return HE_FAIL_MEMORY(error);
  }
  table->bounds_only = bounds_only;
  table->memory = *bytes;
  *bytes = (he_buffer){0};
  table->input = he_input_of_memory(table->memory.bytes, table->memory.size);
  return hand_over(out, table, check_whole(table, error), error);
}

he_status he_table_adopt(he_table **out, he_buffer *bytes, he_error *error) {
  return adopt(out, bytes, "a table in memory", false, error);
}

he_status he_table_adopt_bounds(he_table **out, he_buffer *bytes, const char *origin,
                                he_error *error) {
  return adopt(out, bytes, origin, true, error);
}

he_status he_table_check_real(const he_table *table, he_error *error) {
  return table->bounds_only ? HE_FAIL(error, HE_ERR_ARGUMENT, "a sketch has no ciphertexts")
                            : HE_OK;
}

he_chunk_entry he_table_chunk_entry(const he_table *table, size_t index) {
  if (!table->is_sketch)
    return table->chunks[index];
  he_chunk_entry entry = table->chunks[0];
  entry.first_row = (uint64_t)index * entry.rows;
  entry.rows = (uint32_t)HE_MIN(entry.rows, table->rows - entry.first_row);
  return entry;
}

size_t he_table_find_chunk(const he_table *table, uint64_t row) {
  size_t low = 0;
  for (size_t high = table->chunk_count; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    *(he_table_chunk_entry(table, middle).first_row <= row ? &low : &high) = middle;
  }
  return low;
}

static he_status declared_chunk(he_chunk *out, const he_table *table, size_t index,
                                he_error *error) {
  const he_chunk_entry entry = he_table_chunk_entry(table, index);
  he_buffer_reset(&out->payload);
  he_chunk_begin(&out->payload, entry.rows, entry.block_rows);
  for (size_t i = 0; i < table->schema.column_count; i++) {
    he_chunk_put_missing(&out->payload, NULL, entry.rows);
    (void)he_bits_begin(&out->payload, &table->schema.params, table->sketch_packing, 1, true);
  }
  HE_TRY(he_buffer_status(&out->payload, error));
  return he_chunk_parse(out, &table->schema, true, error);
}

static he_status measure_sketch(he_table *table, he_chunk *chunk, he_error *error) {
  HE_TRY(he_schema_empty_table_bytes(&table->stored_bytes, &table->schema, error));
  HE_TRY(declared_chunk(chunk, table, 0, error));
  table->largest_chunk_bytes = he_chunk_full_bytes(chunk, &table->schema);
  table->stored_bytes += (table->chunk_count - 1) * table->largest_chunk_bytes;
  HE_TRY(declared_chunk(chunk, table, table->chunk_count - 1, error));
  table->stored_bytes += he_chunk_full_bytes(chunk, &table->schema);
  summarise(table, chunk);
  return HE_OK;
}

he_status he_table_declare(he_table **out, he_schema *schema, uint64_t rows, bool is_packed,
                           he_error *error) {
  he_table *table = new_table("the declared inputs");
  if (!table) {
    he_schema_clear(schema);
    return HE_FAIL_MEMORY(error);
  }
  table->schema = *schema;
  *schema = (he_schema){0};
  table->is_sketch = table->bounds_only = true;
  table->rows = rows;
  table->chunks = he_alloc(1, sizeof *table->chunks);
  table->summaries = he_alloc(table->schema.column_count, sizeof *table->summaries);
  if (!table->chunks || !table->summaries)
    return hand_over(out, table, HE_FAIL_MEMORY(error), error);

  table->sketch_packing = he_fresh_packing(&table->schema.params, HE_SECRET_KEY, is_packed);
  const uint32_t chunk_rows = he_chunk_fresh_rows(&table->schema, table->sketch_packing);
  table->chunks[0] =
      (he_chunk_entry){.rows = chunk_rows,
                       .block_rows = he_fresh_block_rows(&table->schema, table->sketch_packing),
                       .is_packed = is_packed && !table->schema.single};
  table->packed_rows = table->chunks[0].is_packed ? rows : 0;
  table->chunk_count = (rows + chunk_rows - 1) / chunk_rows;
  he_chunk chunk = {0};
  const he_status status = measure_sketch(table, &chunk, error);
  he_chunk_clear(&chunk);
  return hand_over(out, table, status, error);
}

static he_status check_unchanged(const he_digest *now, const he_digest *then, he_error *error) {
  if (!he_digest_equal(now, then))
    return HE_FAIL(error, HE_ERR_FORMAT, "it has changed since it was opened");
  return HE_OK;
}

static he_status read_payload(he_buffer *out, const he_table *table, const he_chunk_entry *entry,
                              he_error *error) {
  he_cursor cursor = entry->cursor;
  if (table->input.is_file) {
    HE_TRY(he_section_expect(HE_SECTION_ROWS, out, &cursor, &table->input, error));
    return check_unchanged(&cursor.chain, &entry->checksum, error);
  }
  /* The table's own memory was checked when it was adopted, and cannot have changed. */
  he_buffer_reset(out);
  he_buffer_put(out, table->memory.bytes + cursor.offset + HE_SECTION_HEAD_BYTES,
                entry->payload_bytes);
  return he_buffer_status(out, error);
}

static he_status read_outline(he_buffer *out, const he_table *table, const he_chunk_entry *entry,
                              he_error *error) {
  he_digest checksum;
  HE_TRY(he_outline_read(out, &checksum, &entry->outline, &table->schema, &table->input,
                         entry->cursor.offset + HE_SECTION_HEAD_BYTES, error));
  return check_unchanged(&checksum, &entry->outline.checksum, error);
}

static he_status read_chunk(he_chunk *out, const he_table *table, size_t index,
                            bool outline_will_do, he_error *error) {
  if (table->is_sketch)
    return declared_chunk(out, table, index, error);
  const he_chunk_entry *entry = &table->chunks[index];
  const bool is_outline = outline_will_do && entry->outline.parts;
  he_status status = (is_outline ? read_outline : read_payload)(&out->payload, table, entry, error);
  if (status == HE_OK)
    status = he_chunk_parse(out, &table->schema, is_outline || table->bounds_only, error);
  if (status != HE_OK)
    he_error_prefix(error, table->origin);
  return status;
}

he_status he_table_read_chunk(he_chunk *out, const he_table *table, size_t index, he_error *error) {
  return read_chunk(out, table, index, false, error);
}

he_status he_table_read_outline(he_chunk *out, const he_table *table, size_t index,
                                he_error *error) {
  return read_chunk(out, table, index, true, error);
}

he_status he_table_read_attachment(he_buffer *out, const he_table *table, he_error *error) {
  he_cursor cursor = table->attachment.cursor;
  if (!cursor.offset)
    return HE_OK;
  HE_TRY(he_section_expect(HE_SECTION_ATTACHMENT, out, &cursor, &table->input, error));
  return check_unchanged(&cursor.chain, &table->attachment.checksum, error);
}

static he_status copy_sections(he_output *output, const he_table *table, he_buffer *payload,
                               he_error *error) {
  const he_input *input = &table->input;
  he_header header;
  he_cursor cursor;
  he_digest chain;
  HE_TRY(he_header_read(&header, &cursor, input, error));
  HE_TRY(he_header_write(output, &chain, &header, error));
  for (he_section section = HE_SECTION_COLUMNS; section != HE_SECTION_END;) {
    HE_TRY(he_section_read(&section, payload, &cursor, input, error));
    HE_TRY(he_section_write(output, &chain, section, payload->bytes, payload->size, error));
  }
  return check_unchanged(&chain, &table->digest, error);
}

he_status he_table_copy(he_output *output, const he_table *table, he_error *error) {
  he_buffer payload = {0};
  const he_status status = copy_sections(output, table, &payload, error);
  he_buffer_clear(&payload);
  return status;
}
