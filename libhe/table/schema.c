#include "table/schema.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { SHAPE_SINGLE, SHAPE_ROWS, SHAPE_LABELLED_ROWS };

he_status he_text_check(const char *text, const char *what, he_error *error) {
  if (text && strnlen(text, HE_MAX_TEXT_BYTES + 1) > HE_MAX_TEXT_BYTES)
    return HE_FAIL(error, HE_ERR_LIMIT, "%s is longer than the limit of %d bytes", what,
                   HE_MAX_TEXT_BYTES);
  return HE_OK;
}

he_status he_places_check(unsigned places, he_error *error) {
  if (places > HE_MAX_PLACES)
    return HE_FAIL(error, HE_ERR_LIMIT, "%u decimal places are more than the limit of %d", places,
                   HE_MAX_PLACES);
  return HE_OK;
}

static char *copy_or_empty(const char *text) {
  return he_text_copy(text, text ? strlen(text) : 0);
}

he_status he_schema_init(he_schema *out, const he_fingerprint *fingerprint, const he_params *params,
                         bool single, const char *label_heading, const char *note,
                         he_error *error) {
  *out = (he_schema){.fingerprint = *fingerprint, .params = *params, .single = single};
  HE_TRY(he_text_check(label_heading, "the labels' heading", error));
  HE_TRY(he_text_check(note, "the note", error));
  out->label_heading = label_heading ? copy_or_empty(label_heading) : NULL;
  out->note = copy_or_empty(note);
  return out->note && (out->label_heading || !label_heading) ? HE_OK : HE_FAIL_MEMORY(error);
}

static void clear_column(he_column *column) {
  he_free(column->name);
  he_free(column->scale);
  he_free(column->type_text);
  he_type_clear(&column->type);
}

void he_schema_clear(he_schema *schema) {
  for (size_t i = 0; i < schema->column_count; i++)
    clear_column(&schema->columns[i]);
  he_free(schema->columns);
  he_free((void *)schema->by_name);
  he_free(schema->label_heading);
  he_free(schema->note);
  *schema = (he_schema){0};
}

static he_status check_column(const he_schema *schema, const char *name, const char *scale,
                              unsigned places, he_error *error) {
  HE_TRY(he_text_check(name, "a name", error));
  HE_TRY(he_text_check(scale, "a scale", error));
  if (!name[0])
    return HE_FAIL(error, HE_ERR_ARGUMENT, "a name is empty");
  HE_TRY(he_places_check(places, error));
  if (schema->column_count == HE_MAX_COLUMNS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a table has at most %d columns", HE_MAX_COLUMNS);
  return HE_OK;
}

he_status he_schema_add(he_schema *schema, const char *name, const he_type *type, const char *scale,
                        he_error *error) {
  HE_TRY(check_column(schema, name, scale, type->places, error));
  he_column column = {.name = copy_or_empty(name),
                      .scale = copy_or_empty(scale),
                      .type_text = he_type_text(type),
                      .bits = he_type_bits(type)};
  he_type_init(&column.type);
  he_type_copy(&column.type, type);
  if (!column.name || !column.scale || !column.type_text ||
      !he_reserve(&schema->columns, &schema->column_capacity, schema->column_count + 1,
                  sizeof column)) {
    clear_column(&column);
    return HE_FAIL_MEMORY(error);
  }
  schema->columns[schema->column_count++] = column;
  return HE_OK;
}

he_status he_schema_add_typed(he_schema *schema, const char *name, const char *type,
                              const char *scale, he_error *error) {
  he_type parsed;
  he_type_init(&parsed);
  he_status status = he_type_parse(&parsed, type, error);
  if (status == HE_OK)
    status = he_schema_add(schema, name, &parsed, scale, error);
  he_type_clear(&parsed);
  return status;
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(const he_column *const *)a)->name, (*(const he_column *const *)b)->name);
}

he_status he_schema_seal(he_schema *schema, he_error *error) {
  if (schema->column_count == 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "a table needs at least one column");
  he_free((void *)schema->by_name);
  schema->by_name = he_alloc(schema->column_count, sizeof(he_column *));
  if (!schema->by_name)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < schema->column_count; i++)
    schema->by_name[i] = &schema->columns[i];
  qsort((void *)schema->by_name, schema->column_count, sizeof(he_column *), compare_names);
  for (size_t i = 1; i < schema->column_count; i++)
    if (compare_names(&schema->by_name[i - 1], &schema->by_name[i]) == 0)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "the name '%.100s' is given twice",
                     schema->by_name[i]->name);
  return HE_OK;
}

const he_column *he_schema_find(const he_schema *schema, const char *name) {
  const he_column wanted = {.name = (char *)name}, *key = &wanted;
  const he_column *const *found =
      bsearch(&key, schema->by_name, schema->column_count, sizeof(he_column *), compare_names);
  return found ? *found : NULL;
}

void he_schema_write(he_buffer *out, const he_schema *schema) {
  he_buffer_put_u8(out, schema->single          ? SHAPE_SINGLE
                        : schema->label_heading ? SHAPE_LABELLED_ROWS
                                                : SHAPE_ROWS);
  if (schema->label_heading)
    he_buffer_put_text(out, schema->label_heading);
  he_buffer_put_text(out, schema->note);
  he_buffer_put_u32(out, (uint32_t)schema->column_count);
  for (size_t i = 0; i < schema->column_count; i++) {
    const he_column *column = &schema->columns[i];
    he_buffer_put_text(out, column->name);
    he_buffer_put_text(out, column->type_text);
    he_buffer_put_text(out, column->scale);
    he_buffer_put_u8(out, column->type.declared);
    he_buffer_put_u8(out, (uint8_t)column->type.places);
  }
}

static he_status read_column(he_schema *schema, he_reader *reader, he_type *type, he_error *error) {
  const char *name = he_reader_text(reader, HE_MAX_TEXT_BYTES);
  const char *type_text = he_reader_text(reader, HE_MAX_BITS);
  const char *scale = he_reader_text(reader, HE_MAX_TEXT_BYTES);
  const uint8_t declared = he_reader_u8(reader), places = he_reader_u8(reader);
  if (reader->failed || declared > 1)
    return HE_FAIL_LENGTH(error);
  HE_TRY(he_type_parse(type, type_text, error));
  type->declared = declared;
  type->places = places;
  return he_schema_add(schema, name, type, scale, error);
}

he_status he_schema_read(he_schema *out, const he_header *header, const he_buffer *payload,
                         he_error *error) {
  he_params params;
  HE_TRY(he_params_decode(&params, header->params, error));
  he_reader reader = he_reader_of(payload);
  const uint8_t shape = he_reader_u8(&reader);
  const char *heading =
      shape == SHAPE_LABELLED_ROWS ? he_reader_text(&reader, HE_MAX_TEXT_BYTES) : NULL;
  const char *note = he_reader_text(&reader, HE_MAX_TEXT_BYTES);
  const uint32_t count = he_reader_u32(&reader);
  HE_TRY(he_schema_init(out, &header->fingerprint, &params, shape == SHAPE_SINGLE, heading, note,
                        error));
  if (shape > SHAPE_LABELLED_ROWS)
    return HE_FAIL(error, HE_ERR_FORMAT, "it has an unknown shape");

  he_status status = HE_OK;
  he_type type;
  he_type_init(&type);
  for (uint32_t i = 0; status == HE_OK && i < count; i++)
    status = read_column(out, &reader, &type, error);
  he_type_clear(&type);
  if (status == HE_OK)
    status = he_reader_finish(&reader, error);
  if (status == HE_OK)
    status = he_schema_seal(out, error);
  return status == HE_OK || status == HE_ERR_MEMORY ? status : HE_ERR_FORMAT;
}

he_status he_schema_empty_table_bytes(uint64_t *out, const he_schema *schema, he_error *error) {
  he_buffer payload = {0};
  he_schema_write(&payload, schema);
  *out = HE_HEADER_BYTES + 2 * HE_SECTION_FRAME_BYTES + payload.size + sizeof(uint64_t);
  const he_status status = he_buffer_status(&payload, error);
  he_buffer_clear(&payload);
  return status;
}
