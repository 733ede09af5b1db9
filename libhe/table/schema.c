#include "table/schema.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum { SHAPE_SINGLE, SHAPE_ROWS, SHAPE_LABELLED_ROWS };
enum { IS_DECLARED = 1, IS_REAL = 2, IS_NULLABLE = 4, ALL_FLAGS = 7 };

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
  if (label_heading)
    HE_TRY(he_schema_add_label(out, label_heading, error));
  HE_TRY(he_text_check(note, "the note", error));
  out->note = copy_or_empty(note);
  return out->note ? HE_OK : HE_FAIL_MEMORY(error);
}

int he_schema_find_label(const he_schema *schema, const char *heading) {
  for (size_t i = 0; i < schema->label_count; i++)
    if (strcasecmp(schema->label_headings[i], heading) == 0)
      return (int)i;
  return -1;
}

he_status he_schema_add_label(he_schema *schema, const char *heading, he_error *error) {
  HE_TRY(he_text_check(heading, "the labels' heading", error));
  if (schema->label_count == HE_MAX_LABELS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a row has at most %d labels", HE_MAX_LABELS);
  if (he_schema_find_label(schema, heading) >= 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the label '%.100s' is given twice", heading);
  char *copy = copy_or_empty(heading);
  if (!copy)
    return HE_FAIL_MEMORY(error);
  schema->label_headings[schema->label_count++] = copy;
  return HE_OK;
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
  for (size_t i = 0; i < schema->label_count; i++)
    he_free(schema->label_headings[i]);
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
                      .bits = he_type_stored_bits(type)};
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

void he_schema_hide_missing(he_schema *schema) {
  for (size_t i = 0; i < schema->column_count; i++) {
    he_column *column = &schema->columns[i];
    column->type.nullable = true;
    column->bits = he_type_stored_bits(&column->type);
  }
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

uint64_t he_schema_row_bits(const he_schema *schema) {
  uint64_t bits = 0;
  for (size_t i = 0; i < schema->column_count; i++)
    bits += schema->columns[i].bits;
  return bits;
}

const he_column *he_schema_find(const he_schema *schema, const char *name) {
  const he_column wanted = {.name = (char *)name}, *key = &wanted;
  const he_column *const *found =
      bsearch(&key, schema->by_name, schema->column_count, sizeof(he_column *), compare_names);
  return found ? *found : NULL;
}

/* The range is stored as that of the integers, and what they mean beside it. */
static void write_column(he_buffer *out, const he_column *column) {
  const he_type *type = &column->type;
  he_type integers;
  he_type_init(&integers);
  he_type_set_range(&integers, type->low, type->high);
  char *range = he_type_text(&integers);
  he_type_clear(&integers);
  out->failed |= !range;
  he_buffer_put_text(out, column->name);
  he_buffer_put_text(out, range ? range : "");
  he_free(range);
  he_buffer_put_text(out, column->scale);
  he_buffer_put_u8(out, (type->declared ? IS_DECLARED : 0) | (type->real ? IS_REAL : 0) |
                            (type->nullable ? IS_NULLABLE : 0));
  he_buffer_put_u8(out, (uint8_t)type->places);
  he_buffer_put_u8(out, (uint8_t)type->kind);
  if (type->kind == HE_CATEGORY)
    he_buffer_put_text(out, he_categories_spelling(type->categories));
}

void he_schema_write(he_buffer *out, const he_schema *schema) {
  he_buffer_put_u8(out, schema->single        ? SHAPE_SINGLE
                        : schema->label_count ? SHAPE_LABELLED_ROWS
                                              : SHAPE_ROWS);
  if (schema->label_count)
    he_buffer_put_u8(out, (uint8_t)schema->label_count);
  for (size_t i = 0; i < schema->label_count; i++)
    he_buffer_put_text(out, schema->label_headings[i]);
  he_buffer_put_text(out, schema->note);
  he_buffer_put_u32(out, (uint32_t)schema->column_count);
  for (size_t i = 0; i < schema->column_count; i++)
    write_column(out, &schema->columns[i]);
}

static he_status read_kind(he_type *type, he_reader *reader, he_error *error) {
  const uint8_t kind = he_reader_u8(reader);
  if (kind > HE_TEXT)
    return HE_FAIL(error, HE_ERR_FORMAT, "a column is of an unknown kind");
  size_t count = 2;
  if (kind == HE_CATEGORY) {
    const char *list = he_reader_text(reader, HE_MAX_CATEGORIES * HE_CATEGORY_SPELLING_BYTES + 1);
    HE_TRY(he_categories_parse(&type->categories, list, error));
    count = he_categories_count(type->categories);
  }
  if (kind == HE_TEXT &&
      (!he_type_is_full(type) || he_type_is_signed(type) || he_type_bits(type) % 8))
    return HE_FAIL(error, HE_ERR_FORMAT, "a column of texts is not of whole bytes");
  type->kind = (he_value_kind)kind;
  if ((kind == HE_BOOL || kind == HE_CATEGORY) &&
      (he_type_is_signed(type) || mpz_cmp_ui(type->high, count) >= 0 || type->places > 0))
    return HE_FAIL(error, HE_ERR_FORMAT, "a column's range does not fit its kind");
  return HE_OK;
}

static he_status read_column(he_schema *schema, he_reader *reader, uint32_t version, he_type *type,
                             he_error *error) {
  const char *name = he_reader_text(reader, HE_MAX_TEXT_BYTES);
  const char *range = he_reader_text(reader, HE_MAX_BITS);
  const char *scale = he_reader_text(reader, HE_MAX_TEXT_BYTES);
  const uint8_t flags = he_reader_u8(reader), places = he_reader_u8(reader);
  if (reader->failed || flags > (version == 1 ? IS_DECLARED : ALL_FLAGS))
    return HE_FAIL_LENGTH(error);
  HE_TRY(he_type_parse(type, range, error));
  if (type->kind != HE_NUMBER || type->places > 0)
    return HE_FAIL(error, HE_ERR_FORMAT, "a column's range is not one of integers");
  type->declared = flags & IS_DECLARED;
  type->real = (flags & IS_REAL) || places > 0;
  type->nullable = flags & IS_NULLABLE;
  type->places = places;
  if (version > 1)
    HE_TRY(read_kind(type, reader, error));
  return he_schema_add(schema, name, type, scale, error);
}

static he_status read_schema(he_schema *out, he_reader *reader, const he_header *header,
                             const he_params *params, he_type *type, he_error *error) {
  const uint8_t shape = he_reader_u8(reader);
  if (shape > SHAPE_LABELLED_ROWS)
    return HE_FAIL(error, HE_ERR_FORMAT, "it has an unknown shape");
  const bool labelled = shape == SHAPE_LABELLED_ROWS;
  const size_t labels = labelled && header->version > 1 ? he_reader_u8(reader) : labelled;
  if (labels < labelled || labels > HE_MAX_LABELS)
    return HE_FAIL_LENGTH(error);
  const char *headings[HE_MAX_LABELS];
  for (size_t i = 0; i < labels; i++)
    headings[i] = he_reader_text(reader, HE_MAX_TEXT_BYTES);
  const char *note = he_reader_text(reader, HE_MAX_TEXT_BYTES);
  HE_TRY(
      he_schema_init(out, &header->fingerprint, params, shape == SHAPE_SINGLE, NULL, note, error));
  for (size_t i = 0; i < labels; i++)
    HE_TRY(he_schema_add_label(out, headings[i], error));
  for (uint32_t left = he_reader_u32(reader); left > 0; left--)
    HE_TRY(read_column(out, reader, header->version, type, error));
  HE_TRY(he_reader_finish(reader, error));
  return he_schema_seal(out, error);
}

he_status he_schema_read(he_schema *out, const he_header *header, const he_buffer *payload,
                         he_error *error) {
  he_params params;
  HE_TRY(he_params_decode(&params, header->params, error));
  he_reader reader = he_reader_of(payload);
  he_type type;
  he_type_init(&type);
  const he_status status = read_schema(out, &reader, header, &params, &type, error);
  he_type_clear(&type);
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
