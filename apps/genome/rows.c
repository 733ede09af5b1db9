#include "genome/rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/progress.h"
#include "genome/read/site_list.h"

/* A row's bits are cut into the widest columns that a table can have. Past so many sites, rsIDs
 * would make a panel's list a large part of one sample's file. */
enum { COLUMN_BITS = 8192, MOST_SITES_WITH_RSIDS = 2000000 };

typedef struct {
  const genome_rows *rows;
  he_encoder *encoder;
  he_type *name_type;
  unsigned char *bytes; /* of the row in hand; NULL while its bits are only counted */
  size_t bits, columns; /* the name is one more column */
  mpz_t *values;
} writer;

static void put(writer *w, unsigned value, unsigned bits) {
  for (unsigned i = 0; w->bytes && i < bits; i++)
    w->bytes[(w->bits + i) / 8] |= (value >> i & 1) << (w->bits + i) % 8;
  w->bits += bits;
}

static void lay_out(writer *w, size_t sample) {
  const genome_layout *layout = w->rows->layout;
  const genome_score *score = w->rows->calls->score;
  w->bits = 0;
  for (size_t i = 0; i < score->variant_count; i++) {
    const genome_variant *variant = &score->variants[i];
    const unsigned copies = genome_copies(w->rows->calls, i, sample);
    const bool is_per_dosage = layout->is_panel && !layout->has_dosages;
    const genome_model first = is_per_dosage ? GENOME_IS_0 : variant->model;
    if (layout->is_panel && layout->has_dosages)
      put(w, copies != GENOME_NO_CALL, 1);
    for (genome_model model = first; model <= (first == GENOME_IS_0 ? GENOME_IS_2 : first); model++)
      put(w, genome_term_value(layout, model, copies), genome_term_bits(layout, model));
  }
  for (size_t which = 0; which < score->score_count; which++)
    put(w, w->rows->overlap->has_enough[sample * score->score_count + which], 1);
}

static app_status attach_sites(app_context *app, writer *w) {
  const genome_score *panel = w->rows->calls->score;
  const bool keeps_rsids =
      w->rows->layout->by_rsid || panel->variant_count <= MOST_SITES_WITH_RSIDS;
  app_buffer list = {0};
  if (!genome_site_list_pack(&list, panel, keeps_rsids))
    return APP_FAIL(app, APP_FAILED, "the panel's alleles are past the limit of 2 GiB");
  const he_status status = he_encoder_attach(app->ev, w->encoder, list.bytes, list.size);
  free(list.bytes);
  return app_check_file(app, status, w->rows->path);
}

static app_status create_table(app_context *app, writer *w) {
  const genome_rows *rows = w->rows;
  const char *note = app_keep(app, genome_layout_note(rows->layout));
  char name[32], type[32];
  /* A score is a sum along each row, which tallies make fast. */
  APP_TRY(app_check(app, he_evaluator_set_layout(app->ev, HE_LAYOUT_COMPACT)));
  APP_TRY(app_check(app, he_encoder_new(app->ev, &w->encoder, rows->key, rows->path, NULL, note)));
  /* No cell is ever missing, so none needs a bit to hide that. */
  APP_TRY(app_check(app, he_encoder_set_public_missing(app->ev, w->encoder, true)));
  (void)snprintf(type, sizeof type, "text%zu", (size_t)rows->name_bytes);
  APP_TRY(app_check(app, he_type_new(app->ev, &w->name_type, type)));
  APP_TRY(app_check(app, he_encoder_add_column(app->ev, w->encoder, "sample", type, NULL)));
  for (size_t i = 0; i < w->columns; i++) {
    const size_t left = w->bits - i * COLUMN_BITS;
    (void)snprintf(name, sizeof name, "bits%zu", i);
    (void)snprintf(type, sizeof type, "u%zu", left < COLUMN_BITS ? left : COLUMN_BITS);
    APP_TRY(app_check(app, he_encoder_add_column(app->ev, w->encoder, name, type, NULL)));
  }
  return rows->layout->is_panel ? attach_sites(app, w) : APP_OK;
}

static app_status write_table(app_context *app, writer *w) {
  const genome_calls *calls = w->rows->calls;
  mpz_srcptr *cells = (mpz_srcptr *)app_keep(app, app_zeroed(w->columns + 1, sizeof(mpz_srcptr)));
  for (size_t i = 0; i <= w->columns; i++)
    cells[i] = w->values[i];
  APP_TRY(create_table(app, w));
  for (size_t sample = 0; sample < calls->sample_count; sample++) {
    memset(w->bytes, 0, w->columns * COLUMN_BITS / 8);
    lay_out(w, sample);
    APP_TRY(app_check(app, he_value_parse(app->ev, w->values[0], NULL, w->name_type,
                                          calls->samples[sample], NULL, NULL)));
    for (size_t i = 0; i < w->columns; i++)
      mpz_import(w->values[i + 1], COLUMN_BITS / 8, -1, 1, 0, 0, w->bytes + i * COLUMN_BITS / 8);
    APP_TRY(app_check_file(
        app, he_encoder_add_row(app->ev, w->encoder, NULL, cells, w->columns + 1), w->rows->path));
    if (!app_step_advance(app, (double)(sample + 1) / (double)calls->sample_count))
      return APP_INTERRUPTED;
  }
  return app_check(app, he_encoder_finish(app->ev, NULL, w->encoder));
}

app_status genome_write_rows(app_context *app, const genome_rows *rows) {
  writer w = {.rows = rows};
  lay_out(&w, 0);
  w.columns = (w.bits + COLUMN_BITS - 1) / COLUMN_BITS;
  w.bytes = app_zeroed(w.columns, COLUMN_BITS / 8);
  w.values = app_zeroed(w.columns + 1, sizeof *w.values);
  for (size_t i = 0; i <= w.columns; i++)
    mpz_init(w.values[i]);
  app_step_begin_by_hand(app, "encrypting");
  const app_status status = write_table(app, &w);
  app_step_end(app);
  for (size_t i = 0; i <= w.columns; i++)
    mpz_clear(w.values[i]);
  free(w.values);
  free(w.bytes);
  he_type_free(w.name_type);
  he_encoder_free(w.encoder);
  return status;
}
