#include "genome/read/calls.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* One base for a SNP or an insertion, and more for a longer substitution. */
static size_t width_of(const genome_variant *variant) {
  size_t effect = strlen(variant->effect), other = strcspn(variant->others, "/");
  return other && other < effect ? other : effect;
}

static bool check_build(genome_calls *calls, const char *build, csv_report *report) {
  const char *expected = calls->score->build;
  if (!calls->by_rsid && build && expected && build != expected)
    return CSV_FAIL(report, 0, 0,
                    "the genome builds differ: the genotypes are on %s and the score is on %s; "
                    "use a scoring file harmonised to %s, or match with --by-rsid",
                    build, expected, build);
  if (build && calls->build && build != calls->build)
    return CSV_FAIL(report, 0, 0, "it is on %s, and the files before it are on %s", build,
                    calls->build);
  calls->build = build ? build : calls->build;
  return true;
}

static bool begin_first_file(genome_calls *calls, csv_report *report) {
  const size_t variants = calls->score->variant_count, count = calls->sample_count;
  if (count == 0)
    return CSV_FAIL(report, 0, 0, "it lists sites but no samples");
  if (count > GENOME_MAX_CALLS / variants)
    return CSV_FAIL(report, 0, 0, "%zu samples are past the limit of %zu for so many variants",
                    count, GENOME_MAX_CALLS / variants);
  calls->columns = app_zeroed(count, sizeof *calls->columns);
  calls->outcomes = app_zeroed(variants, sizeof *calls->outcomes);
  calls->sites = app_zeroed(variants, sizeof *calls->sites);
  calls->cells = app_zeroed(variants * count, sizeof *calls->cells);
  calls->hits = app_zeroed(variants, sizeof *calls->hits);
  calls->index = genome_index_of(calls->score);
  for (size_t i = 0; i < count; i++)
    calls->columns[i] = i;
  for (size_t i = 0; i < variants; i++) {
    const genome_variant *variant = &calls->score->variants[i];
    const bool can_be_found = (genome_place_key(variant->place) && !calls->by_rsid) ||
                              variant->rsids[0] || variant->rsids[1];
    if (!genome_is_supported(variant))
      continue;
    calls->outcomes[i] = can_be_found ? GENOME_ABSENT : GENOME_UNPLACED;
    calls->widest = width_of(variant) > calls->widest ? width_of(variant) : calls->widest;
  }
  return true;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(**(char **const *)a, **(char **const *)b);
}

/* A later file may have the samples in another order. */
static bool find_samples(genome_calls *calls, char **names, size_t count, csv_report *report) {
  if (count != calls->sample_count)
    return CSV_FAIL(report, 0, 0,
                    "it has %zu samples, and the files before it %zu; files that are read together "
                    "are parts of the same samples' genomes",
                    count, calls->sample_count);
  char ***sorted = (char ***)app_zeroed(count, sizeof *sorted);
  for (size_t i = 0; i < count; i++)
    sorted[i] = &names[i];
  qsort((void *)sorted, count, sizeof *sorted, compare_names);
  const char *lacking = NULL;
  for (size_t i = 0; !lacking && i < count; i++) {
    char **wanted = &calls->samples[i];
    char ***found =
        (char ***)bsearch((void *)&wanted, (void *)sorted, count, sizeof *sorted, compare_names);
    if (found)
      calls->columns[i] = (size_t)(*found - names);
    else
      lacking = *wanted;
  }
  free((void *)sorted);
  return !lacking || CSV_FAIL(report, 0, 0,
                              "it lacks the sample %.*s; files that are read together are parts of "
                              "the same samples' genomes",
                              CSV_SHOWN(lacking));
}

static void free_names(char **names, size_t count) {
  for (size_t i = 0; i < count; i++)
    free(names[i]);
  free((void *)names);
}

bool genome_calls_start(genome_calls *calls, const char *build, bool is_chip, char **names,
                        size_t count, csv_report *report) {
  if (!calls->samples) {
    calls->samples = names;
    calls->sample_count = count;
    calls->is_chip = is_chip;
    return check_build(calls, build, report) && begin_first_file(calls, report);
  }
  const bool fits = (is_chip == calls->is_chip ||
                     CSV_FAIL(report, 0, 0, "a chip's file and a VCF cannot be read together")) &&
                    check_build(calls, build, report) && find_samples(calls, names, count, report);
  free_names(names, count);
  return fits;
}

void genome_calls_clear(genome_calls *calls) {
  free_names(calls->samples, calls->sample_count);
  for (size_t i = 0; calls->sites && i < calls->score->variant_count; i++)
    for (genome_alternative *each = calls->sites[i].alternatives, *next; each; each = next) {
      next = each->next;
      free(each->change);
      free(each);
    }
  free(calls->sites);
  free(calls->columns);
  free(calls->outcomes);
  free(calls->cells);
  free(calls->index.entries);
  free(calls->hits);
}

static void add_once(genome_calls *calls, size_t variant) {
  if (calls->sites[variant].last_search != calls->searches)
    calls->hits[calls->touched_count++] = variant;
  calls->sites[variant].last_search = calls->searches;
}

static void add_hits(genome_calls *calls, uint64_t key, uint64_t here) {
  if (!key)
    return;
  for (const genome_entry *at = genome_index_seek(&calls->index, key);
       at < calls->index.end && at->key == key; at++) {
    uint64_t expected = genome_place_key(calls->score->variants[at->variant].place);
    /* Sources place an indel a base apart; builds move a site much farther. */
    if (key != here && here && expected)
      ++*(here + 1 >= expected && expected + 1 >= here ? &calls->agreeing : &calls->moved);
    add_once(calls, at->variant);
  }
}

static void add_touched(genome_calls *calls, genome_place place, uint64_t last) {
  genome_place from = place,
               to = {place.chromosome, last < UINT32_MAX ? (uint32_t)last : UINT32_MAX};
  from.position = place.position > calls->widest ? place.position - (uint32_t)calls->widest : 1;
  for (const genome_entry *at = genome_index_seek(&calls->index, genome_place_key(from));
       at < calls->index.end && at->key <= genome_place_key(to); at++) {
    const genome_variant *variant = &calls->score->variants[at->variant];
    if (variant->place.position + width_of(variant) > place.position)
      add_once(calls, at->variant);
  }
}

bool genome_calls_find(genome_calls *calls, genome_place place, uint64_t last, const char *ids) {
  uint64_t here = genome_place_key(place);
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

void genome_calls_raise(genome_calls *calls, size_t variant, size_t sample, genome_call state) {
  genome_call *call = genome_call_of(calls, variant, sample);
  *call = *call > state ? *call : state;
}

/* As in PLINK 2, a haploid call counts twice. */
void genome_call_set(genome_call *call, int copies, int ploidy) {
  const genome_call now = (genome_call)(GENOME_CALLED + 2 * copies / ploidy);
  *call = *call < GENOME_CALLED || *call == now ? now : GENOME_DISPUTED;
}

void genome_calls_set(genome_calls *calls, size_t variant, size_t sample, unsigned chromosome,
                      int copies, int ploidy) {
  calls->sites[variant].single_copy = genome_has_single_copy(chromosome);
  genome_call_set(genome_call_of(calls, variant, sample), copies, ploidy);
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
  return !lines->unended || genome_has_single_copy(chromosome) ||
         CSV_FAIL(lines->report, lines->number, 0,
                  "the file seems truncated within its last genotype; if that call is haploid, "
                  "end the line with a newline");
}

bool genome_calls_check_strands(const genome_calls *calls, csv_report *report) {
  const size_t flipped = calls->flipped_bases, all = flipped + calls->forward_bases;
  return calls->flip_strands || flipped < 3 || 4 * flipped <= all ||
         CSV_FAIL(report, 0, 0,
                  "the genome builds seem to differ: at %zu of %zu sites the reference base fits "
                  "only the other strand; if the builds do agree, add --flip-strands",
                  flipped, all);
}

unsigned genome_copies(const genome_calls *calls, size_t variant, size_t sample) {
  const genome_site *site = &calls->sites[variant];
  const genome_call call = *genome_call_of(calls, variant, sample);
  if (call < GENOME_CALLED || call == GENOME_DISPUTED)
    return GENOME_NO_CALL;
  unsigned copies = call - GENOME_CALLED;
  for (const genome_alternative *each = site->effect_is_reference ? site->alternatives : NULL; each;
       each = each->next) {
    if (each->cells[sample] == GENOME_DISPUTED)
      return GENOME_NO_CALL;
    const unsigned lost = each->cells[sample] ? each->cells[sample] - GENOME_CALLED : 0;
    copies -= copies < lost ? copies : lost;
  }
  if (!site->single_copy)
    return copies;
  return copies == GENOME_COPY ? GENOME_NO_CALL : copies / 2;
}
