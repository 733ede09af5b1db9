/* All that is known of a table before its first row. */
#ifndef HE_TABLE_SCHEMA_H
#define HE_TABLE_SCHEMA_H

#include "base/type.h"
#include "engine/registry.h"

enum {
  HE_MAX_COLUMNS = 1 << 20,
  HE_MAX_LABELS = 16,
  HE_MAX_ROWS = 1000000000,
  HE_MAX_TEXT_BYTES = 4096 /* of a name, a label, a scale or a note */
};

typedef struct {
  char *name, *scale, *type_text;
  he_type type;
  size_t bits; /* stored for each cell, with any NA bit */
} he_column;

typedef struct {
  he_fingerprint fingerprint;
  he_params params;
  bool single;
  char *label_headings[HE_MAX_LABELS];
  size_t label_count; /* of each row */
  char *note;
  he_column *columns;
  size_t column_count, column_capacity;
  const he_column **by_name; /* once sealed */
} he_schema;

/* Clear it even after a failure. The first label's heading and the note may be NULL. */
he_status he_schema_init(he_schema *out, const he_fingerprint *fingerprint, const he_params *params,
                         bool single, const char *label_heading, const char *note, he_error *error);
void he_schema_clear(he_schema *schema);
/* One more label for each row. No two headings differ only in letter case. */
he_status he_schema_add_label(he_schema *schema, const char *heading, he_error *error);
he_status he_schema_add(he_schema *schema, const char *name, const he_type *type, const char *scale,
                        he_error *error);
/* The same, with the type as text. */
he_status he_schema_add_typed(he_schema *schema, const char *name, const char *type,
                              const char *scale, he_error *error);
/* Gives every column an NA bit, so that which cells are missing is secret. */
void he_schema_hide_missing(he_schema *schema);
/* Ends the columns: there must be some, and no two with one name. */
he_status he_schema_seal(he_schema *schema, he_error *error);
/* What a row stores, with any NA bits. */
uint64_t he_schema_row_bits(const he_schema *schema);
/* Without regard to letter case; -1 if there is none. */
int he_schema_find_label(const he_schema *schema, const char *heading);
/* NULL if there is none. */
const he_column *he_schema_find(const he_schema *schema, const char *name);

void he_schema_write(he_buffer *out, const he_schema *schema);
/* Clear it even after a failure. */
he_status he_schema_read(he_schema *out, const he_header *header, const he_buffer *payload,
                         he_error *error);

/* What a stored table takes besides its chunks. */
he_status he_schema_empty_table_bytes(uint64_t *out, const he_schema *schema, he_error *error);

/* HE_ERR_LIMIT past HE_MAX_TEXT_BYTES. `what` is "a label" or the like. */
he_status he_text_check(const char *text, const char *what, he_error *error);
/* HE_ERR_LIMIT past HE_MAX_PLACES. */
he_status he_places_check(unsigned places, he_error *error);

#endif
