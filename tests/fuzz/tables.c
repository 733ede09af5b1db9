/* Stored values, tables and results. Whatever loads is used. */
#include "base/endian.h"
#include "base/memory.h"
#include "stored.h"
#include "table/table.h"

enum { MOST_CELLS = 64 };

typedef struct {
  const he_table *table;
  uint64_t rows;
} printer;

static bool print_row(void *context, const char *const *labels, const mpz_srcptr *cells,
                      size_t count) {
  printer *p = context;
  char text[64];
  for (size_t i = 0; i < he_table_labels(p->table); i++)
    promise(strlen(labels[i]) <= HE_MAX_TEXT_BYTES);
  for (size_t i = 0; i < count; i++)
    if (cells[i])
      (void)he_value_print(text, sizeof text, he_type_of_column(p->table, i), cells[i]);
  p->rows++;
  return true;
}

/* Into memory, after a dry run. NULL if it fails. */
static he_table *run_job(he_evaluator *ev, const char *text, const he_table *table) {
  he_program *program = NULL;
  he_job *job = NULL;
  he_cost *cost = NULL;
  he_table *result = NULL;
  promise(he_program_parse(ev, &program, text, strlen(text), NULL, 0) == HE_OK);
  if (he_job_new(ev, &job, program, &table, 1, 1) == HE_OK &&
      he_job_cost(ev, &cost, job) == HE_OK && he_job_start(ev, job, NULL, NULL) == HE_OK)
    attempt(ev, he_job_finish(ev, &result, job));
  he_cost_free(cost);
  he_job_free(job);
  he_program_free(program);
  return result;
}

static void read_public_parts(he_evaluator *ev, const he_table *table) {
  for (size_t i = 0; i < he_table_columns(table); i++) {
    promise(he_table_column_name(table, i) && he_table_column_type(table, i));
    promise(he_table_column_missing(table, i) <= he_table_rows(table));
    (void)he_table_column_noise(table, i);
  }
  for (int labels = 0; labels < 2; labels++) {
    void *bytes = NULL;
    size_t size = 0;
    attempt(ev, (labels ? he_table_export_labels : he_table_attachment)(ev, &bytes, &size, table));
    he_bytes_free(bytes, size);
  }
}

static void use_table(he_evaluator *ev, const he_table *table, const family *kin) {
  printer printed = {table, 0};
  if (he_table_decrypt_labelled(ev, kin->keys[HE_SECRET_KEY], table, print_row, &printed) == HE_OK)
    promise(printed.rows == he_table_rows(table));
  he_int *x = he_int_new();
  attempt(ev, he_table_value(ev, x, table, "x"));
  he_int_free(x);
  promise(he_evaluator_set_key(ev, kin->keys[HE_EVAL_KEY]) == HE_OK);
  he_table_free(run_job(ev, he_table_is_single(table) ? "x + 1" : "sum(x)", table));
}

bool fuzz_ciphertexts(const uint8_t *bytes, size_t size) {
  he_evaluator *ev = fuzz_evaluator();
  he_table *table = NULL;
  he_buffer whole = fill_gaps(bytes, size), file = repair(whole.bytes, whole.size);
  const he_status status = he_table_import(ev, &table, file.bytes, file.size);
  const family *kin = family_of(bytes, size);
  attempt(ev, status);
  if (status == HE_OK)
    read_public_parts(ev, table);
  if (status == HE_OK && kin && he_table_rows(table) * he_table_columns(table) <= MOST_CELLS)
    use_table(ev, table, kin);
  he_table_free(table);
  he_evaluator_free(ev);
  he_buffer_clear(&file);
  he_buffer_clear(&whole);
  return status == HE_OK;
}

/* ---- Seeds -------------------------------------------------------------------------------- */

/* The rest of a table's one chunk, from its last run, in the packing that only rows of over a
 * million bits get. */
static size_t put_short_run(he_buffer *seed, const he_table *table, const he_packed *run,
                            size_t at) {
  const he_params *params = &table->schema.params;
  const size_t start = seed->size - 1 - sizeof(he_bound);
  const size_t end = at + params->engine->packed_bytes(params, run->packing, run->count);
  he_buffer_put(seed, table->memory.bytes + at, end - at);
  he_bits_shorten(seed, start, run->count, params);
  he_store_u64(seed->bytes + table->chunks->cursor.offset + 8,
               table->chunks->payload_bytes - (end - seed->size));
  return end;
}

/* Frees the table, which has one chunk. Its slices become gaps. */
static void write_table(const char *folder, const char *name, size_t number, he_table *table,
                        bool shortens) {
  const he_params *params = &table->schema.params;
  he_chunk chunk = {0};
  he_buffer seed = {0};
  he_error error;
  size_t copied = 0;
  promise(he_table_read_chunk(&chunk, table, 0, &error) == HE_OK);
  for (size_t i = 0; i < table->schema.column_count; i++) {
    const he_packed *run = &chunk.columns[i].bits.packed;
    const size_t at = table->chunks->cursor.offset + HE_SECTION_HEAD_BYTES +
                      (size_t)(run->bytes - chunk.payload.bytes);
    he_buffer_put(&seed, table->memory.bytes + copied, at - copied);
    copied = at;
    if (he_packing_is_sliced(run->packing)) {
      copied += params->engine->packed_bytes(params, run->packing, run->count);
      put_gap(&seed, copied - at);
    } else if (shortens && i + 1 == table->schema.column_count) {
      copied = put_short_run(&seed, table, run, at);
    }
  }
  he_buffer_put(&seed, table->memory.bytes + copied, table->memory.size - copied);
  write_seed(folder, name, number, seed.bytes, seed.size);
  he_buffer_clear(&seed);
  he_chunk_clear(&chunk);
  he_table_free(table);
}

static he_table *table_of_value(he_evaluator *ev, const he_int *value) {
  he_table *table = NULL;
  promise(he_table_of_values(ev, &table, &(const char *){"x"}, &value, 1) == HE_OK);
  return table;
}

/* One row, under two labels and with an attachment, of the first `count` of a column of each kind.
 */
static he_table *encrypt_kinds(he_evaluator *ev, const he_key *key, size_t count) {
  static const char *const columns[][3] = {{"x", "bool", "yes"},
                                           {"w", "-0.2..0.1", "-0.1"},
                                           {"stage", "{I,\"II b\"}", "I"},
                                           {"seen", "2020-01-01..2020-01-04", "2020-01-02"},
                                           {"t", "0:00:00..0:00:03", "0:00:01"},
                                           {"id", "text2", "p"}};
  const char *const *labels[] = {&(const char *){"a"}, &(const char *){NULL}};
  he_array arrays[HE_COUNT_OF(columns)];
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  promise(he_encoder_new(ev, &encoder, key, NULL, "arm", NULL) == HE_OK);
  promise(he_encoder_add_label(ev, encoder, "site") == HE_OK);
  promise(he_encoder_set_public_missing(ev, encoder, count == 1) == HE_OK);
  for (size_t i = 0; i < count; i++) {
    promise(he_encoder_add_column(ev, encoder, columns[i][0], columns[i][1], NULL) == HE_OK);
    arrays[i] = (he_array){HE_TEXTS, (void *)&columns[i][2], NULL};
  }
  promise(he_encoder_attach(ev, encoder, "sites", 5) == HE_OK);
  promise(he_encoder_add_arrays(ev, encoder, labels, 2, arrays, count, 1, NULL) == HE_OK);
  promise(he_encoder_finish(ev, &table, encoder) == HE_OK);
  he_encoder_free(encoder);
  return table;
}

void fuzz_write_ciphertexts(const char *folder) {
  he_evaluator *ev = fuzz_evaluator();
  for (size_t i = 0; i <= LATTICE; i++) {
    const family *kin = family_at(i);
    const he_key *secret = kin->keys[HE_SECRET_KEY];
    he_table *rows = encrypt_rows(ev, secret, 3, true);
    promise(he_evaluator_set_key(ev, kin->keys[HE_EVAL_KEY]) == HE_OK);
    write_table(folder, "result", i, run_job(ev, "count(x), x = max(y)", rows), false);
    write_table(folder, "rows", i, rows, false);
    write_table(folder, "public", i, encrypt_rows(ev, kin->keys[HE_PUBLIC_KEY], 3, false), false);
    write_table(folder, "single", i, table_of_value(ev, kin->value), false);
    write_table(folder, "kinds", i, encrypt_kinds(ev, secret, 6), false);
    if (i == LATTICE)
      write_table(folder, "short", i, encrypt_rows(ev, secret, 20, true), true);
  }
  he_evaluator_free(ev);
}

void fuzz_write_slices(const char *folder) {
  const family *kin = family_at(SLICES);
  he_evaluator *ev = fuzz_evaluator();
  he_int *x = he_int_new();
  promise(he_evaluator_set_layout(ev, HE_LAYOUT_PACKED) == HE_OK);
  promise(he_evaluator_set_key(ev, kin->keys[HE_EVAL_KEY]) == HE_OK);
  he_table *rows = encrypt_kinds(ev, kin->keys[HE_SECRET_KEY], 1);
  write_table(folder, "result", SLICES, run_job(ev, "y = !x; y, x", rows), false);
  write_table(folder, "rows", SLICES, rows, false);
  promise(he_encrypt(ev, x, kin->keys[HE_PUBLIC_KEY], "u1", 1) == HE_OK);
  write_table(folder, "single", SLICES, table_of_value(ev, x), false);
  he_int_free(x);
  he_evaluator_free(ev);
}
