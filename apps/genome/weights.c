#include "genome/weights.h"

#include <mpfr.h>

#include "genome/overlap.h"

/* Enough for a logarithm to GENOME_WEIGHT_PLACES. */
enum { LOGARITHM_BITS = 128 };

typedef struct {
  app_context *app;
  const genome_weighing *in;
  size_t which;
  genome_weights *out;
  mpz_t weight, one, count;
  mpz_t at_copies[3]; /* what a panel's site adds for 0, 1 and 2 copies */
  mpfr_t logarithm;
} builder;

/* Into b->weight. */
static app_status load_weight(builder *b, size_t variant, size_t term) {
  const genome_score *score = b->in->score;
  const genome_weight weight =
      score->weights[(score->variants[variant].first_term + term) * score->score_count + b->which];
  const genome_weight size = weight < 0 ? -weight : weight;
  mpz_import(b->weight, 1, 1, sizeof size, 0, 0, &size);
  if (weight < 0)
    mpz_neg(b->weight, b->weight);
  if (!b->in->takes_logarithms || !genome_is_in_score(score, variant, b->which))
    return APP_OK;
  if (weight <= 0)
    return APP_FAIL(b->app, APP_FAILED,
                    "variant %zu has a weight that is not positive, and so is no ratio; if the "
                    "weights are logarithms already, give --raw-weights",
                    variant + 1);
  (void)mpfr_set_z(b->logarithm, b->weight, MPFR_RNDN);
  (void)mpfr_div_z(b->logarithm, b->logarithm, b->one, MPFR_RNDN);
  (void)mpfr_log(b->logarithm, b->logarithm, MPFR_RNDN);
  (void)mpfr_mul_z(b->logarithm, b->logarithm, b->one, MPFR_RNDN);
  (void)mpfr_get_z(b->weight, b->logarithm, MPFR_RNDN);
  return APP_OK;
}

static app_status add(builder *b, he_weights *weights, uint64_t bit, unsigned bits,
                      const mpz_t weight) {
  return app_check(b->app, he_weights_add(b->app->ev, weights, bit, bits, weight));
}

static app_status weigh_terms(builder *b) {
  const genome_score *score = b->in->score;
  uint64_t bit = 0;
  for (size_t i = 0; i < score->variant_count; i++) {
    const genome_variant *variant = &score->variants[i];
    const unsigned bits = genome_term_bits(b->in->layout, variant->model);
    for (size_t term = 0; bits > 0 && term < genome_terms_of(variant); term++, bit += bits) {
      APP_TRY(load_weight(b, i, term));
      APP_TRY(add(b, b->out->score, bit, bits, b->weight));
    }
  }
  mpz_set_ui(b->count, 1);
  b->out->least = 1;
  return b->out->calls ? add(b, b->out->calls, bit + b->which, 1, b->count) : APP_OK;
}

/* Variants may share a site, and their weights then add up. */
static app_status add_to_site(builder *b, const genome_match *match) {
  const genome_variant *variant = &b->in->score->variants[match->variant];
  const genome_layout hard_calls = {0};
  if (!genome_is_in_score(b->in->score, match->variant, b->which))
    return APP_OK;
  if (b->in->layout->has_dosages && variant->model != GENOME_COPIES)
    return APP_FAIL(b->app, APP_FAILED,
                    "variant %u is not additive, and a panel of dosages serves only those that "
                    "are; encrypt hard calls, or encrypt for this score",
                    (unsigned)match->variant + 1);
  mpz_add_ui(b->count, b->count, 1);
  for (size_t term = 0; term < genome_terms_of(variant); term++) {
    APP_TRY(load_weight(b, match->variant, term));
    for (unsigned copies = 0; copies <= 2; copies++)
      mpz_addmul_ui(b->at_copies[match->is_reversed ? 2 - copies : copies], b->weight,
                    genome_term_value(&hard_calls, variant->model + term, copies * GENOME_COPY));
  }
  return APP_OK;
}

static app_status weigh_hard_call(builder *b, uint64_t site) {
  for (uint64_t copies = 0; copies <= 2; copies++) {
    APP_TRY(add(b, b->out->calls, 3 * site + copies, 1, b->count));
    APP_TRY(add(b, b->out->score, 3 * site + copies, 1, b->at_copies[copies]));
  }
  return APP_OK;
}

/* A call gives what no copies add, and its dosage gives the difference from that. */
static app_status weigh_dosage(builder *b, uint64_t site) {
  const unsigned bits = genome_term_bits(b->in->layout, GENOME_COPIES);
  const uint64_t first = site * (1 + bits);
  mpz_t *at = b->at_copies;
  mpz_sub(at[1], at[1], at[0]);
  mpz_mul_ui(at[0], at[0], GENOME_COPY);
  APP_TRY(add(b, b->out->calls, first, 1, b->count));
  APP_TRY(add(b, b->out->score, first, 1, at[0]));
  return add(b, b->out->score, first + 1, bits, at[1]);
}

static app_status weigh_sites(builder *b) {
  const genome_matches *matches = b->in->matches;
  for (const genome_match *at = matches->items, *end = at + matches->count; at < end;) {
    const uint32_t site = at->site;
    mpz_set_ui(b->count, 0);
    for (size_t copies = 0; copies <= 2; copies++)
      mpz_set_ui(b->at_copies[copies], 0);
    for (; at < end && at->site == site; at++)
      APP_TRY(add_to_site(b, at));
    APP_TRY((b->in->layout->has_dosages ? weigh_dosage : weigh_hard_call)(b, site));
  }
  b->out->least = genome_least_calls(b->in->score, b->which, b->in->layout->least_share);
  return APP_OK;
}

app_status genome_weigh(app_context *app, genome_weights *out, const genome_weighing *weighing,
                        size_t which) {
  const genome_layout *layout = weighing->layout;
  const unsigned places = GENOME_WEIGHT_PLACES + (layout->has_dosages ? GENOME_DOSAGE_PLACES : 0);
  APP_TRY(app_check(app, he_weights_new(app->ev, &out->score, places)));
  if (layout->version > 1)
    APP_TRY(app_check(app, he_weights_new(app->ev, &out->calls, 0)));
  builder b = {.app = app, .in = weighing, .which = which, .out = out};
  mpz_inits(b.weight, b.one, b.count, b.at_copies[0], b.at_copies[1], b.at_copies[2], NULL);
  mpfr_init2(b.logarithm, LOGARITHM_BITS);
  mpz_ui_pow_ui(b.one, 10, GENOME_WEIGHT_PLACES);
  const app_status status = layout->is_panel ? weigh_sites(&b) : weigh_terms(&b);
  mpz_clears(b.weight, b.one, b.count, b.at_copies[0], b.at_copies[1], b.at_copies[2], NULL);
  mpfr_clear(b.logarithm);
  mpfr_free_cache();
  return status;
}
