#include "api/table_decrypt.h"

#include "api/key.h"
#include "api/plain.h"
#include "base/memory.h"
#include "table/table.h"

typedef struct {
  he_evaluator *ev;
  const he_key *key;
  const he_schema *schema;
  const he_array *wanted;
  he_labelled_row_fn *row;
  void *context;
  he_chunk chunk;
  he_buffer *plain;  /* [column] */
  mpz_t *values;     /* [column] */
  mpz_srcptr *cells; /* [column] */
} decryptor;

static bool is_wanted(const decryptor *d, size_t column) {
  return !d->wanted || d->wanted[column].values;
}

static he_status deliver_row(decryptor *d, uint32_t row) {
  const size_t block = row / d->chunk.block_rows, slot = row % d->chunk.block_rows;
  for (size_t i = 0; i < d->schema->column_count; i++) {
    const he_column *column = &d->schema->columns[i];
    const he_cells *cells = &d->chunk.columns[i];
    const size_t slots = he_packing_slots(&d->schema->params, cells->bits.packed.packing);
    const he_status status =
        !is_wanted(d, i) || he_cell_is_missing(cells, row)
            ? HE_ERR_NA
            : he_plain_join(d->values[i], &column->type,
                            d->plain[i].bytes + block * column->bits * slots + slot, slots,
                            &d->ev->work.error);
    if (status != HE_OK && status != HE_ERR_NA)
      return status;
    d->cells[i] = status == HE_OK ? d->values[i] : NULL;
  }
  const char *labels[HE_MAX_LABELS];
  for (size_t i = 0; i < d->schema->label_count; i++)
    labels[i] = he_chunk_label(&d->chunk, row, i);
  if (!d->row(d->context, d->schema->label_count ? labels : NULL, d->cells,
              d->schema->column_count))
    return HE_FAIL(&d->ev->work.error, HE_ERR_CANCELLED, "cancelled");
  return HE_OK;
}

static he_status decrypt_all(decryptor *d, const he_table *table) {
  he_work *work = &d->ev->work;
  const double runs = (double)(table->chunk_count * d->schema->column_count);
  for (size_t index = 0; index < table->chunk_count; index++) {
    HE_TRY(he_table_read_chunk(&d->chunk, table, index, &work->error));
    for (size_t i = 0; i < d->schema->column_count; i++) {
      /* Set afresh, since the row callback may have used the evaluator. */
      work->progress_from = (double)(index * d->schema->column_count + i) / runs;
      work->progress_width = 1 / runs;
      HE_TRY(he_work_progress(work, 0));
      if (is_wanted(d, i))
        HE_TRY(he_plain_decrypt(d->ev, &d->plain[i], NULL, d->key, &d->chunk.columns[i].bits));
    }
    for (uint32_t row = 0; row < d->chunk.rows; row++)
      HE_TRY(deliver_row(d, row));
  }
  return HE_OK;
}

he_status he_table_decrypt_columns(he_evaluator *ev, const he_key *secret_key,
                                   const he_table *table, const he_array *wanted,
                                   he_labelled_row_fn *row, void *context) {
  he_error *error = &ev->work.error;
  const void *opened;
  HE_TRY(he_table_check_real(table, error));
  HE_TRY(he_key_open(&opened, secret_key, HE_SECRET_KEY, &ev->work));
  HE_TRY(he_key_check_owns(secret_key, he_table_keyed(table), error));

  const size_t count = table->schema.column_count;
  decryptor d = {.ev = ev,
                 .key = secret_key,
                 .schema = &table->schema,
                 .wanted = wanted,
                 .row = row,
                 .context = context,
                 .plain = he_alloc(count, sizeof *d.plain),
                 .values = he_alloc(count, sizeof *d.values),
                 .cells = he_alloc(count, sizeof(mpz_srcptr))};
  const bool allocated = d.plain && d.values && d.cells;
  for (size_t i = 0; allocated && i < count; i++)
    mpz_init(d.values[i]);
  const he_status status = allocated ? decrypt_all(&d, table) : HE_FAIL_MEMORY(error);
  for (size_t i = 0; allocated && i < count; i++) {
    he_mpz_clear_secret(d.values[i]);
    he_plain_clear(&d.plain[i]);
  }
  he_free(d.plain);
  he_free(d.values);
  he_free((void *)d.cells);
  he_chunk_clear(&d.chunk);
  return status;
}

he_status he_table_decrypt_labelled(he_evaluator *ev, const he_key *secret_key,
                                    const he_table *table, he_labelled_row_fn *row, void *context) {
  HE_ENTER(ev, secret_key && table && row);
  return he_table_decrypt_columns(ev, secret_key, table, NULL, row, context);
}

typedef struct {
  he_row_fn *row;
  void *context;
} listener;

static bool pass_only_label(void *context, const char *const *labels, const mpz_srcptr *cells,
                            size_t count) {
  const listener *to = context;
  return to->row(to->context, labels ? labels[0] : NULL, cells, count);
}

he_status he_table_decrypt(he_evaluator *ev, const he_key *secret_key, const he_table *table,
                           he_row_fn *row, void *context) {
  HE_ENTER(ev, secret_key && table && row);
  if (table->schema.label_count > 1)
    return HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT,
                   "the rows have several labels: call he_table_decrypt_labelled");
  return he_table_decrypt_labelled(ev, secret_key, table, pass_only_label,
                                   &(listener){row, context});
}
