#include "job/pool.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

/* `verb` is "pooled" or "joined". */
static he_status mismatch(const he_table *a, const he_table *b, const char *verb, he_error *error) {
  char both[512];
  (void)snprintf(both, sizeof both, "%.180s and %.180s cannot be %s", a->origin, b->origin, verb);
  he_error_prefix(error, both);
  return HE_ERR_FORMAT;
}

static he_status check_columns_are_in(const he_table *a, const he_table *b, he_error *error) {
  for (size_t i = 0; i < a->schema.column_count; i++) {
    const he_column *ours = &a->schema.columns[i], *theirs = he_schema_find(&b->schema, ours->name);
    if (!theirs)
      return HE_FAIL(
          error, HE_ERR_FORMAT, "only %.200s has the column '%.100s'%s", a->origin, ours->name,
          a->rows == b->rows && !a->schema.single ? "; --join puts the same rows side by side"
                                                  : "; encrypt both with the same columns");
    if (strcmp(ours->scale, theirs->scale) != 0)
      return HE_FAIL(
          error, HE_ERR_FORMAT,
          "'%.100s' has different scales, %.40s and %.40s; encrypt both with the same --scale",
          ours->name, ours->scale[0] ? ours->scale : "1", theirs->scale[0] ? theirs->scale : "1");
    if (ours->type.places != theirs->type.places)
      return HE_FAIL(error, HE_ERR_FORMAT,
                     "'%.100s' has %u decimal places in one, and %u in the other; encrypt both "
                     "with the same type",
                     ours->name, ours->type.places, theirs->type.places);
    if (!he_type_same_unit(&ours->type, &theirs->type))
      return HE_FAIL(
          error, HE_ERR_FORMAT,
          "'%.100s' is %.200s in one, and %.200s in the other; encrypt both with the same type",
          ours->name, ours->type_text, theirs->type_text);
  }
  return HE_OK;
}

static he_status check_headings(const he_table *a, const he_table *b, he_error *error) {
  for (size_t i = 0; i < HE_MAX(a->schema.label_count, b->schema.label_count); i++) {
    const char *ours = a->schema.label_headings[i], *theirs = b->schema.label_headings[i];
    if (!ours || !theirs || he_schema_find_label(&b->schema, ours) < 0)
      return HE_FAIL(
          error, HE_ERR_FORMAT,
          "one is grouped by %.100s, and the other by %.100s; encrypt both with the same --group",
          ours ? ours
          : i  ? "no more"
               : "nothing",
          theirs ? theirs
          : i    ? "no more"
                 : "nothing");
  }
  return HE_OK;
}

static he_status check_stackable(const he_table *a, const he_table *b, he_error *error) {
  HE_TRY(check_headings(a, b, error));
  HE_TRY(check_columns_are_in(a, b, error));
  return check_columns_are_in(b, a, error);
}

static he_status check_no_name_twice(const he_table *a, const he_table *b, he_error *error) {
  for (size_t i = 0; i < a->schema.column_count; i++)
    if (he_schema_find(&b->schema, a->schema.columns[i].name))
      return HE_FAIL(error, HE_ERR_FORMAT,
                     "the name '%.100s' is given twice, by %.400s and by %.400s",
                     a->schema.columns[i].name, a->origin, b->origin);
  return HE_OK;
}

/* Reads a table's rows in order. */
typedef struct {
  const he_table *table;
  he_chunk chunk;
  size_t next_chunk;
  uint32_t row; /* in `chunk` */
} row_cursor;

static he_status advance(row_cursor *cursor, he_error *error) {
  if (++cursor->row < cursor->chunk.rows)
    return HE_OK;
  cursor->row = 0;
  return he_table_read_chunk(&cursor->chunk, cursor->table, cursor->next_chunk++, error);
}

static he_status compare_labels(row_cursor *a, row_cursor *b, he_error *error) {
  const he_schema *schema = &a->table->schema;
  for (uint64_t row = 1; schema->label_count > 0 && row <= a->table->rows; row++) {
    HE_TRY(advance(a, error));
    HE_TRY(advance(b, error));
    for (size_t i = 0; i < schema->label_count; i++) {
      const size_t place =
          (size_t)he_schema_find_label(&b->table->schema, schema->label_headings[i]);
      const char *ours = he_chunk_label(&a->chunk, a->row, i),
                 *theirs = he_chunk_label(&b->chunk, b->row, place);
      if (strcmp(ours, theirs) != 0)
        return HE_FAIL(error, HE_ERR_FORMAT,
                       "in row %" PRIu64 ", %.60s is '%.100s' in one and '%.100s' in the other; "
                       "put their rows in the same order",
                       row, schema->label_headings[i], ours, theirs);
    }
  }
  return HE_OK;
}

static he_status check_joinable(const he_table *a, const he_table *b, he_error *error) {
  if (a->rows != b->rows)
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "one has %" PRIu64 " rows, and the other %" PRIu64
                   "; give both the same rows, with NA for a missing cell",
                   a->rows, b->rows);
  HE_TRY(check_headings(a, b, error));
  row_cursor ours = {.table = a}, theirs = {.table = b};
  const he_status status = compare_labels(&ours, &theirs, error);
  he_chunk_clear(&ours.chunk);
  he_chunk_clear(&theirs.chunk);
  return status;
}

static he_status check_keys(const he_table *a, const he_table *b, he_error *error) {
  /* A sketch has parameters, but no key. */
  if (!a->is_sketch && !b->is_sketch)
    return he_check_same_keys(he_table_keyed(a), he_table_keyed(b), error);
  if (!he_params_equal(&a->schema.params, &b->schema.params))
    return HE_FAIL(error, HE_ERR_KEY, "%.400s and %.400s have different parameters", a->origin,
                   b->origin);
  return HE_OK;
}

static he_status stack(he_pool *pool, const he_table *table, he_error *error) {
  for (size_t t = 0; t < pool->stacked_count && !table->is_sketch && table->rows > 0; t++)
    if (he_digest_equal(&pool->stacked[t]->digest, &table->digest)) {
      he_error_set(error, "they are the same table, whose rows would count twice");
      return mismatch(pool->stacked[t], table, "pooled", error);
    }
  if (pool->stacked_count > 0 && check_stackable(pool->stacked[0], table, error) != HE_OK)
    return mismatch(pool->stacked[0], table, "pooled", error);
  pool->stacked[pool->stacked_count++] = table;
  pool->rows += table->rows;
  return HE_OK;
}

static he_status join(he_pool *pool, const he_table *table, he_error *error) {
  for (size_t i = 0; he_pool_beside(pool, 0, i); i++)
    HE_TRY(check_no_name_twice(he_pool_beside(pool, 0, i), table, error));
  const he_status status = check_joinable(pool->stacked[0], table, error);
  pool->joined[pool->joined_count++] = table;
  return status == HE_ERR_FORMAT ? mismatch(pool->stacked[0], table, "joined", error) : status;
}

static bool have_the_same_names(const he_schema *a, const he_schema *b) {
  size_t shared = 0;
  while (shared < a->column_count && he_schema_find(b, a->columns[shared].name))
    shared++;
  return shared == a->column_count && shared == b->column_count;
}

static bool is_a_row(const he_table *const *tables, size_t count, size_t index) {
  bool has_like = false;
  for (size_t i = 0; i < count; i++) {
    if (!tables[i]->schema.single)
      return false;
    has_like =
        has_like || (i != index && have_the_same_names(&tables[index]->schema, &tables[i]->schema));
  }
  return has_like;
}

static he_status add_singles(he_pool *pool, const he_table *const *tables, size_t count,
                             size_t index, he_error *error) {
  for (size_t i = 0; i < count; i++)
    if (i != index)
      HE_TRY(check_no_name_twice(tables[HE_MIN(i, index)], tables[HE_MAX(i, index)], error));
  pool->singles[pool->single_count] = tables[index];
  return he_table_read_chunk(&pool->single_chunks[pool->single_count++], tables[index], 0, error);
}

he_status he_pool_init(he_pool *out, const he_table *const *tables, size_t count, bool joins,
                       he_error *error) {
  *out = (he_pool){.stacked = he_alloc(count, sizeof(he_table *)),
                   .joined = he_alloc(count, sizeof(he_table *)),
                   .singles = he_alloc(count, sizeof(he_table *)),
                   .single_chunks = he_alloc(count, sizeof(he_chunk))};
  if (!out->stacked || !out->joined || !out->singles || !out->single_chunks)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < i; j++)
      HE_TRY(check_keys(tables[j], tables[i], error));
    if (tables[i]->schema.single && (joins || !is_a_row(tables, count, i)))
      HE_TRY(add_singles(out, tables, count, i, error));
    else
      HE_TRY((joins && out->stacked_count > 0 ? join : stack)(out, tables[i], error));
  }
  if (out->rows > HE_MAX_ROWS)
    return HE_FAIL(error, HE_ERR_LIMIT, "a job has at most %d rows", HE_MAX_ROWS);
  return HE_OK;
}

he_status he_pool_check_no_stacked_singles(const he_pool *pool, he_error *error) {
  return pool->stacked_count > 1 && pool->stacked[0]->schema.single
             ? check_no_name_twice(pool->stacked[0], pool->stacked[1], error)
             : HE_OK;
}

void he_pool_clear(he_pool *pool) {
  for (size_t i = 0; i < pool->single_count; i++)
    he_chunk_clear(&pool->single_chunks[i]);
  he_free((void *)pool->stacked);
  he_free((void *)pool->joined);
  he_free((void *)pool->singles);
  he_free(pool->single_chunks);
}
