#include "genome/read/calls.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static uint64_t place_key(genome_place place) {
  bool known = place.chromosome && place.position;
  return known ? (uint64_t)1 << 63 | (uint64_t)place.chromosome << 32 | place.position : 0;
}

static int compare_entries(const void *a, const void *b) {
  uint64_t left = ((const genome_entry *)a)->key, right = ((const genome_entry *)b)->key;
  return (left > right) - (left < right);
}

/* One base for a SNP or an insertion, and more for a longer substitution. */
static size_t width_of(const genome_variant *variant) {
  size_t effect = strlen(variant->effect), other = strcspn(variant->others, "/");
  return other && other < effect ? other : effect;
}

static void build_index(genome_calls *calls) {
  for (size_t i = 0; i < calls->score->variant_count; i++) {
    const genome_variant *variant = &calls->score->variants[i];
    uint64_t keys[] = {place_key(variant->place), variant->rsids[0],
                       variant->rsids[1] == variant->rsids[0] ? 0 : variant->rsids[1]};
    for (size_t k = 0; k < 3; k++)
      if (keys[k])
        calls->index[calls->index_size++] = (genome_entry){keys[k], i};
    if ((keys[0] && !calls->by_rsid) || keys[1] || keys[2])
      calls->outcomes[i] = GENOME_ABSENT;
    if (width_of(variant) > calls->widest)
      calls->widest = width_of(variant);
  }
  qsort(calls->index, calls->index_size, sizeof *calls->index, compare_entries);
}

bool genome_calls_start(genome_calls *calls, size_t count, csv_report *report) {
  const genome_score *score = calls->score;
  if (!calls->by_rsid && calls->build && score->build && calls->build != score->build)
    return CSV_FAIL(report, 0, 0,
                    "the genome builds differ: the genotypes are on %s and the score is on %s; "
                    "use a scoring file harmonised to %s, or match with --by-rsid",
                    calls->build, score->build, calls->build);
  size_t variants = score->variant_count;
  if (count == 0)
    return CSV_FAIL(report, 0, 0, "it lists sites but no samples");
  if (count > GENOME_MAX_CALLS / variants)
    return CSV_FAIL(report, 0, 0, "%zu samples are past the limit of %zu for this score", count,
                    GENOME_MAX_CALLS / variants);
  calls->samples = app_zeroed(count, sizeof *calls->samples);
  calls->outcomes = app_zeroed(variants, sizeof *calls->outcomes);
  calls->sites = app_zeroed(variants, sizeof *calls->sites);
  calls->cells = app_zeroed(variants * count, sizeof *calls->cells);
  calls->index = app_zeroed(3 * variants, sizeof *calls->index);
  calls->hits = app_zeroed(variants, sizeof *calls->hits);
  calls->last_found = app_zeroed(variants, sizeof *calls->last_found);
  calls->sample_count = count;
  build_index(calls);
  return true;
}

void genome_calls_clear(genome_calls *calls) {
  for (size_t i = 0; i < calls->sample_count; i++)
    free(calls->samples[i]);
  for (size_t i = 0; calls->sites && i < calls->score->variant_count; i++)
    for (genome_alternative *each = calls->sites[i].alternatives, *next; each; each = next) {
      next = each->next;
      free(each->change);
      free(each);
    }
  free(calls->sites);
  free(calls->samples);
  free(calls->outcomes);
  free(calls->cells);
  free(calls->index);
  free(calls->hits);
  free(calls->last_found);
}

static size_t first_not_below(const genome_calls *calls, uint64_t key) {
  size_t low = 0, high = calls->index_size;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (calls->index[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void add_once(genome_calls *calls, size_t variant) {
  if (calls->last_found[variant] != calls->searches)
    calls->hits[calls->touched_count++] = variant;
  calls->last_found[variant] = calls->searches;
}

static void add_hits(genome_calls *calls, uint64_t key, uint64_t here) {
  for (size_t at = first_not_below(calls, key);
       at < calls->index_size && calls->index[at].key == key; at++) {
    size_t variant = calls->index[at].variant;
    uint64_t expected = place_key(calls->score->variants[variant].place);
    /* Sources place an indel a base apart; builds move a site much farther. */
    if (key != here && here && expected)
      ++*(here + 1 >= expected && expected + 1 >= here ? &calls->agreeing : &calls->moved);
    add_once(calls, variant);
  }
}

static void add_touched(genome_calls *calls, genome_place place, uint64_t last) {
  genome_place from = place,
               to = {place.chromosome, last < UINT32_MAX ? (uint32_t)last : UINT32_MAX};
  from.position = place.position > calls->widest ? place.position - (uint32_t)calls->widest : 1;
  for (size_t at = first_not_below(calls, place_key(from));
       at < calls->index_size && calls->index[at].key <= place_key(to); at++) {
    const genome_variant *variant = &calls->score->variants[calls->index[at].variant];
    if (variant->place.position + width_of(variant) > place.position)
      add_once(calls, calls->index[at].variant);
  }
}

bool genome_calls_find(genome_calls *calls, genome_place place, uint64_t last, const char *ids) {
  uint64_t here = place_key(place);
  calls->searches++;
  calls->touched_count = 0;
  calls->has_records[place.chromosome] = true;
  if (!calls->by_rsid)
    add_hits(calls, here, here);
  while (*ids) {
    add_hits(calls, genome_rsid(ids), here);
    ids += strcspn(ids, ";");
    ids += *ids == ';';
  }
  calls->hit_count = calls->touched_count;
  add_touched(calls, place, last);
  return calls->touched_count > 0;
}

bool genome_builds_differ(const genome_calls *calls) {
  return calls->build && calls->score->build ? calls->build != calls->score->build
                                             : calls->moved > calls->agreeing;
}

void genome_calls_note(genome_calls *calls, size_t variant, genome_outcome outcome) {
  if (outcome > calls->outcomes[variant])
    calls->outcomes[variant] = outcome;
}

static bool has_single_copy(unsigned chromosome) {
  return chromosome == CHROMOSOME_Y || chromosome == CHROMOSOME_MT;
}

/* As in PLINK 2, a haploid call counts twice. */
void genome_call_set(genome_call *call, int copies, int ploidy) {
  copies = 2 * copies / ploidy;
  call->disputed |= call->called && call->copies != copies;
  call->called = true;
  call->copies = (uint8_t)copies;
}

void genome_calls_set(genome_calls *calls, size_t variant, size_t sample, unsigned chromosome,
                      int copies, int ploidy) {
  calls->sites[variant].single_copy = has_single_copy(chromosome);
  genome_call_set(&calls->cells[variant * calls->sample_count + sample], copies, ploidy);
}

void genome_calls_doubt(genome_calls *calls, size_t variant, size_t sample) {
  calls->cells[variant * calls->sample_count + sample].doubted = true;
}

/* Without the bases that pad both alleles. */
static char *name_change(const char *reference, const char *alternative) {
  int from = (int)strlen(reference), to = (int)strlen(alternative);
  for (; from > 1 && to > 1 && strncasecmp(reference + from - 1, alternative + to - 1, 1) == 0;
       to--)
    from--;
  return app_format("%.*s>%.*s", from, reference, to, alternative);
}

genome_call *genome_calls_alternative(genome_calls *calls, size_t variant, const char *reference,
                                      const char *alternative) {
  char *change = name_change(reference, alternative);
  genome_alternative **link = &calls->sites[variant].alternatives;
  size_t count = 0;
  for (; *link && strcasecmp((*link)->change, change) != 0; link = &(*link)->next)
    count++;
  if (!*link && count < GENOME_MAX_ALTERNATIVES)
    *link = app_zeroed(1, sizeof **link + calls->sample_count * sizeof(genome_call));
  if (!*link) {
    free(change);
    return NULL;
  }
  free((*link)->change);
  (*link)->change = change;
  return (*link)->cells;
}

bool genome_check_last_haploid(const csv_lines *lines, unsigned chromosome) {
  return !lines->unended || has_single_copy(chromosome) ||
         CSV_FAIL(lines->report, lines->number, 0,
                  "the file seems truncated within its last genotype; if that call is haploid, "
                  "end the line with a newline");
}

unsigned genome_copies(const genome_calls *calls, size_t variant, size_t sample) {
  const genome_site *site = &calls->sites[variant];
  genome_call call = calls->cells[variant * calls->sample_count + sample];
  unsigned copies = call.copies;
  for (const genome_alternative *each = site->effect_is_reference ? site->alternatives : NULL; each;
       each = each->next) {
    call.disputed |= each->cells[sample].disputed;
    copies -= copies < each->cells[sample].copies ? copies : each->cells[sample].copies;
  }
  if (!call.called || call.disputed || (site->single_copy && copies == 1))
    return GENOME_NO_CALL;
  return site->single_copy ? copies / 2 : copies;
}
