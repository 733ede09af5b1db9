/* A stored table, checked whole and then read a chunk at a time. */
#ifndef HE_TABLE_TABLE_H
#define HE_TABLE_TABLE_H

#include "table/outline.h"

typedef struct {
  he_cursor cursor;
  he_digest checksum; /* to notice a file that changes under us */
  uint32_t rows, block_rows;
  uint64_t first_row, payload_bytes;
  bool is_packed;
  he_outline outline; /* if it is packed, and has its ciphertexts */
} he_chunk_entry;

typedef struct {
  uint64_t missing;
  double noise;
  he_packing packing; /* of all its runs; HE_PACKED_WHOLE if they differ */
  uint64_t first_run; /* as he_bits_id gives it */
} he_column_summary;

struct he_table {
  he_schema schema;
  char *origin; /* for messages */
  he_input input;
  he_buffer memory; /* what the input reads, unless that is a file */
  bool bounds_only; /* its chunks have no ciphertexts */
  bool is_sketch;   /* nor is there an input: they have no labels, and all but the last are alike */
  he_packing sketch_packing;
  uint64_t packed_rows;        /* those in packed chunks */
  bool has_slices, has_others; /* among its runs */
  uint64_t rows, stored_bytes, largest_chunk_bytes;
  he_chunk_entry *chunks; /* a sketch has one entry, for all its full chunks */
  size_t chunk_count, chunk_capacity;
  he_column_summary *summaries;
  he_chunk_entry attachment; /* its offset is 0 if there is none */
  he_digest digest;          /* of all its bytes */
};

he_status he_table_open(he_table **out, const char *path, he_error *error);
/* The file that is being written, before it has its name. */
he_status he_table_open_output(he_table **out, const he_output *output, he_error *error);
/* Takes the buffer's bytes, even on failure. */
he_status he_table_adopt(he_table **out, he_buffer *bytes, he_error *error);
/* The same for a table whose chunks have only bounds. */
he_status he_table_adopt_bounds(he_table **out, he_buffer *bytes, const char *origin,
                                he_error *error);
/* Takes the sealed schema, even on failure. Needs: if it is packed, parameters with slices. */
he_status he_table_declare(he_table **out, he_schema *schema, uint64_t rows, bool is_packed,
                           he_error *error);

static inline he_keyed he_table_keyed(const he_table *table) {
  return (he_keyed){&table->schema.fingerprint, &table->schema.params, table->origin};
}
/* Fails if it has only bounds. */
he_status he_table_check_real(const he_table *table, he_error *error);

he_chunk_entry he_table_chunk_entry(const he_table *table, size_t index);
/* The chunk that holds a row. */
size_t he_table_find_chunk(const he_table *table, uint64_t row);
he_status he_table_read_chunk(he_chunk *out, const he_table *table, size_t index, he_error *error);
/* For labels and dry runs. A packed chunk comes with only its bounds, at almost no cost. */
he_status he_table_read_outline(he_chunk *out, const he_table *table, size_t index,
                                he_error *error);
/* Leaves `out` alone if there is none. */
he_status he_table_read_attachment(he_buffer *out, const he_table *table, he_error *error);
/* Writes the same bytes again, checking them as it goes. */
he_status he_table_copy(he_output *output, const he_table *table, he_error *error);

#endif
