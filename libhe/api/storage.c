/* The public calls that save, load, export and import. */
#include <stdio.h>
#include <string.h>

#include "api/evaluator.h"
#include "api/int.h"
#include "api/key_file.h"
#include "base/memory.h"
#include "table/table.h"

/* Writes an object's bytes. */
typedef he_status store_fn(he_output *output, const void *object, he_error *error);

static he_status save(const char *path, he_output_mode mode, store_fn *store, const void *object,
                      he_error *error) {
  he_output output;
  he_status status = he_output_open(&output, path, mode, error);
  if (status == HE_OK)
    status = store(&output, object, error);
  if (status == HE_OK)
    status = he_output_commit(&output, error);
  he_output_close(&output);
  return status;
}

/* The buffer is made whole at once, so that growing it leaves no copy of a secret behind. */
static he_status export(void **bytes, size_t *size, uint64_t expected, store_fn *store,
                        const void *object, he_error *error) {
  HE_TRY(he_memory_check(error, (double)expected, "a buffer for this"));
  he_output output = {0};
  (void)he_buffer_grow(&output.memory, expected);
  output.memory.size = 0;
  const he_status status = store(&output, object, error);
  if (status == HE_OK)
    he_output_take(&output, bytes, size);
  he_wipe(output.memory.bytes, output.memory.size);
  he_output_close(&output);
  return status;
}

static he_status store_key(he_output *output, const void *object, he_error *error) {
  return he_key_write(output, object, error);
}

he_status he_key_save(he_evaluator *ev, const char *path, const he_key *key) {
  HE_ENTER(ev, path && key);
  return save(path, key->kind == HE_SECRET_KEY ? HE_CREATE_PRIVATE : HE_CREATE, store_key, key,
              &ev->work.error);
}

he_status he_key_export(he_evaluator *ev, void **bytes, size_t *size, const he_key *key) {
  HE_ENTER(ev, bytes && size && key);
  return export(bytes, size, he_params_key_bytes(&key->params, key->kind), store_key, key,
                &ev->work.error);
}

static he_status blame(he_status status, const char *origin, he_error *error) {
  if (status != HE_OK)
    he_error_prefix(error, origin);
  return status;
}

he_status he_key_load(he_evaluator *ev, he_key **out, const char *path) {
  HE_ENTER(ev, out && path);
  he_input input = {0};
  he_status status = he_input_open(&input, path, &ev->work.error);
  if (status == HE_OK)
    status = he_key_read(out, &input, &ev->work.error);
  he_input_close(&input);
  return blame(status, path, &ev->work.error);
}

he_status he_key_import(he_evaluator *ev, he_key **out, const void *bytes, size_t size) {
  HE_ENTER(ev, out && bytes);
  const he_input input = he_input_of_memory(bytes, size);
  return blame(he_key_read(out, &input, &ev->work.error), "a key in memory", &ev->work.error);
}

static he_status store_table(he_output *output, const void *object, he_error *error) {
  HE_TRY(he_table_check_real(object, error));
  return he_table_copy(output, object, error);
}

he_status he_table_save(he_evaluator *ev, const char *path, const he_table *table) {
  HE_ENTER(ev, path && table);
  return save(path, HE_REPLACE, store_table, table, &ev->work.error);
}

he_status he_table_export(he_evaluator *ev, void **bytes, size_t *size, const he_table *table) {
  HE_ENTER(ev, bytes && size && table);
  return export(bytes, size, table->input.size, store_table, table, &ev->work.error);
}

he_status he_table_load(he_evaluator *ev, he_table **out, const char *path) {
  HE_ENTER(ev, out && path);
  return he_table_open(out, path, &ev->work.error);
}

he_status he_table_import(he_evaluator *ev, he_table **out, const void *bytes, size_t size) {
  HE_ENTER(ev, out && bytes);
  he_buffer copy = {0};
  he_buffer_put(&copy, bytes, size);
  return he_table_adopt(out, &copy, &ev->work.error);
}

static he_status table_of_int(he_evaluator *ev, he_table **out, const he_int *x) {
  return he_table_of_values(ev, out, &(const char *){"value"}, &x, 1);
}

/* Frees the table. */
static he_status int_of_table(he_evaluator *ev, he_int *out, he_table *table) {
  const he_status status =
      table->schema.single && table->schema.column_count == 1
          ? he_table_value(ev, out, table, table->schema.columns[0].name)
          : HE_FAIL(&ev->work.error, HE_ERR_FORMAT, "%.400s: it holds more than a single value",
                    table->origin);
  he_table_free(table);
  return status;
}

he_status he_int_save(he_evaluator *ev, const char *path, const he_int *x) {
  HE_ENTER(ev, path && x);
  he_table *table;
  HE_TRY(table_of_int(ev, &table, x));
  const he_status status = he_table_save(ev, path, table);
  he_table_free(table);
  return status;
}

he_status he_int_export(he_evaluator *ev, void **bytes, size_t *size, const he_int *x) {
  HE_ENTER(ev, bytes && size && x);
  he_table *table;
  HE_TRY(table_of_int(ev, &table, x));
  const he_status status = he_table_export(ev, bytes, size, table);
  he_table_free(table);
  return status;
}

he_status he_int_load(he_evaluator *ev, he_int *out, const char *path) {
  HE_ENTER(ev, out && path);
  he_table *table;
  HE_TRY(he_table_load(ev, &table, path));
  return int_of_table(ev, out, table);
}

he_status he_int_import(he_evaluator *ev, he_int *out, const void *bytes, size_t size) {
  HE_ENTER(ev, out && bytes);
  he_table *table;
  HE_TRY(he_table_import(ev, &table, bytes, size));
  return int_of_table(ev, out, table);
}

he_status he_file_kind(he_evaluator *ev, he_kind *out, const char *path) {
  HE_ENTER(ev, out && path);
  he_error *error = &ev->work.error;
  he_input input = {0};
  he_header header = {0};
  he_cursor cursor;
  he_status status = he_input_open(&input, path, error);
  if (status == HE_OK)
    status = he_header_read(&header, &cursor, &input, error);
  if (status == HE_OK && (header.kind < HE_SECRET_KEY || header.kind > HE_CIPHERTEXTS))
    status = HE_FAIL(error, HE_ERR_FORMAT, "it is %s", he_kind_phrase(header.kind));
  if (status == HE_OK)
    *out = (he_kind)header.kind;
  he_input_close(&input);
  return blame(status, path, error);
}

static he_status store_span(he_output *output, const void *object, he_error *error) {
  const he_span *span = object;
  return he_output_write(output, span->bytes, span->size, error);
}

/* As he_program_export_bristol writes it: two counts first, and last the gate of an output. */
static bool is_exported_circuit(const he_input *file, he_span heading) {
  (void)heading;
  char first[24] = "", last[6] = "";
  he_error ignored;
  int matched = 0;
  if (he_input_read(file, first, HE_MIN(sizeof first - 1, file->size), 0, &ignored) != HE_OK ||
      he_input_read(file, last, sizeof last - 1, file->size - (sizeof last - 1), &ignored) != HE_OK)
    return false;
  (void)sscanf(first, "%*[0-9] %*[0-9]%*[\n]%n", &matched);
  return matched &&
         (!strcmp(last, " EQW\n") || !strcmp(last, " INV\n") || !strcmp(last + 1, " EQ\n"));
}

he_status he_bytes_save(he_evaluator *ev, const char *path, const void *bytes, size_t size) {
  HE_ENTER(ev, path && (bytes || !size));
  const he_input file = he_input_of_memory(bytes, size);
  he_output_mode mode = he_output_mode_for(bytes, size);
  if (is_exported_circuit(&file, mode.heading))
    mode = (he_output_mode){.is_same_kind = is_exported_circuit, .kind = "a circuit from libhe"};
  return save(path, mode, store_span, &(he_span){bytes, size}, &ev->work.error);
}

static he_output_mode private_mode(const char *heading) {
  return he_output_mode_of_heading((he_span){heading, strlen(heading)}, true);
}

he_status he_bytes_save_private(he_evaluator *ev, const char *path, const void *bytes, size_t size,
                                const char *heading) {
  HE_ENTER(ev, path && (bytes || !size) && heading);
  return save(path, private_mode(heading), store_span, &(he_span){bytes, size}, &ev->work.error);
}

he_status he_path_check(he_evaluator *ev, const char *path, const char *heading) {
  HE_ENTER(ev, path);
  he_output output;
  const he_status status =
      he_output_open(&output, path, heading ? private_mode(heading) : HE_REPLACE, &ev->work.error);
  he_output_close(&output);
  return status;
}

void he_bytes_free(void *bytes, size_t size) {
  he_free_secret(bytes, size);
}
