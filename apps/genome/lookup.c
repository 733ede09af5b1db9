#include "genome/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "genome/overlap.h"
#include "genome/read/alleles.h"
#include "genome/read/site_list.h"

typedef struct {
  const genome_score *score;
  const genome_layout *layout;
  genome_index index;
  genome_match *matches;  /* [variant] */
  size_t agreeing, moved; /* rsIDs that the two have at the same position, and at another */
  bool has_rsids;
} search;

static void try_site(search *s, size_t index, const genome_variant *site, size_t number) {
  const genome_variant *variant = &s->score->variants[index], reversed = genome_reversed(site);
  const bool may_flip = s->layout->flip_strands || (*variant->others && *site->others);
  genome_match *match = &s->matches[index];
  for (int flipped = 0; flipped <= may_flip; flipped++) {
    const bool is_forward = genome_fit_site(variant, flipped, site);
    const unsigned fit = flipped ? GENOME_ON_OTHER_STRAND : GENOME_ON_PANEL;
    if (fit > match->fit &&
        (is_forward || (site->paired && genome_fit_site(variant, flipped, &reversed))))
      *match = (genome_match){(uint32_t)number, (uint32_t)index, fit, !is_forward};
  }
}

static void try_key(search *s, uint64_t key, const genome_variant *site, size_t number) {
  const uint64_t here = genome_place_key(site->place);
  for (const genome_entry *at = genome_index_seek(&s->index, key);
       at < s->index.end && at->key == key; at++) {
    const uint64_t expected = genome_place_key(s->score->variants[at->variant].place);
    if (key != here && here && expected)
      ++*(here + 1 >= expected && expected + 1 >= here ? &s->agreeing : &s->moved);
    try_site(s, at->variant, site, number);
  }
}

static app_status walk_panel(app_context *app, search *s, const he_table *table) {
  void *bytes = NULL;
  size_t size = 0;
  APP_TRY(app_check(app, he_table_attachment(app->ev, &bytes, &size, table)));
  genome_site_list list;
  const bool is_list = genome_site_list_open(&list, bytes, size);
  he_bytes_free(bytes, size);
  for (size_t number = 0; is_list && number < list.count; number++) {
    const genome_variant site = genome_site_list_next(&list);
    const uint64_t keys[] = {s->layout->by_rsid ? 0 : genome_place_key(site.place), site.rsids[0],
                             site.rsids[1]};
    s->has_rsids |= keys[1] || keys[2];
    for (size_t k = 0; k < 3; k++)
      if (keys[k])
        try_key(s, keys[k], &site, number);
  }
  free(list.bytes);
  return is_list ? APP_OK : APP_FAIL(app, APP_FAILED, "the file's list of sites is damaged");
}

static int by_site(const void *a, const void *b) {
  const uint32_t left = ((const genome_match *)a)->site, right = ((const genome_match *)b)->site;
  return (left > right) - (left < right);
}

static app_status check_builds(app_context *app, const search *s) {
  const char *panel = s->layout->source, *score = s->score->build;
  const bool are_named = *panel && score;
  if (s->layout->by_rsid)
    return APP_OK;
  if (are_named && strcmp(panel, score) != 0)
    return APP_FAIL(app, APP_FAILED,
                    "the genome builds differ: the panel is on %s and the score is on %s; use a "
                    "scoring file harmonised to %s",
                    panel, score, panel);
  if (!are_named && s->moved > s->agreeing)
    return APP_FAIL(
        app, APP_FAILED,
        "the genome builds seem to differ: %zu of %zu rsIDs are not where the panel has "
        "them; use a scoring file on the panel's build",
        s->moved, s->moved + s->agreeing);
  return APP_OK;
}

app_status genome_look_up(app_context *app, genome_matches *out, const genome_score *score,
                          const genome_layout *layout, const he_table *table) {
  *out = (genome_matches){app_zeroed(score->variant_count, sizeof *out->items), 0};
  search s = {score, layout, genome_index_of(score), .matches = out->items};
  const app_status status = walk_panel(app, &s, table);
  free(s.index.entries);
  APP_TRY(status);
  APP_TRY(check_builds(app, &s));
  size_t *found = app_keep(app, app_zeroed(score->score_count, sizeof *found)), unplaced = 0;
  for (size_t i = 0; i < score->variant_count; i++) {
    unplaced += !genome_place_key(score->variants[i].place);
    if (out->items[i].fit == GENOME_OFF_PANEL)
      continue;
    out->items[out->count++] = out->items[i];
    for (size_t which = 0; which < score->score_count; which++)
      found[which] += genome_is_in_score(score, i, which);
  }
  qsort(out->items, out->count, sizeof *out->items, by_site);
  app_note(app, "%zu of %zu variants are on the panel", out->count, score->variant_count);
  if (unplaced && !s.has_rsids)
    app_note(app, "  %zu have no position, and the panel has no rsIDs to find them by", unplaced);
  return genome_check_shares(app, score, found, layout->least_share, "are on the panel");
}
