#include "genome/read/panel.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/words.h"
#include "genome/read/header.h"
#include "genome/read/index.h"
#include "genome/read/score.h"

/* ---- VCF and BCF ---- */

static bool is_bases(const char *allele) {
  return *allele && allele[strspn(allele, "ACGTNacgtn")] == '\0';
}

/* Without the bases that pad both alleles. No score has a symbolic one. */
static bool add_site(genome_score *panel, genome_place place, const char *ids,
                     const char *reference, const char *alternative, csv_report *report) {
  if (!is_bases(reference) || !is_bases(alternative))
    return true;
  size_t from = strlen(reference), to = strlen(alternative);
  for (; from > 1 && to > 1 && strncasecmp(reference + from - 1, alternative + to - 1, 1) == 0;
       to--)
    from--;
  genome_variant *site = genome_score_add(
      panel, (genome_variant){.place = place,
                              .effect = genome_score_keep_alleles(panel, alternative, to),
                              .others = genome_score_keep_alleles(panel, reference, from),
                              .reference = GENOME_OTHER});
  for (size_t found = 0; ids && found < 2; ids = strchr(ids, ';')) {
    ids += *ids == ';';
    site->rsids[found] = genome_rsid(ids);
    found += site->rsids[found] != 0;
  }
  return panel->variant_count <= GENOME_MAX_WEIGHTS ||
         CSV_FAIL(report, 0, 0, "the panel is past the limit of %d sites", GENOME_MAX_WEIGHTS);
}

static bool take_line(genome_score *panel, char *line, const csv_lines *lines) {
  csv_report *report = lines->report;
  char *cells[FORMAT_COLUMN];
  for (size_t i = 0; i < FORMAT_COLUMN; i++) {
    cells[i] = strsep(&line, "\t");
    if (!cells[i])
      return CSV_FAIL(report, lines->number, 0, "the record has %zu columns where VCF has 8", i);
    cells[i] = csv_trim(cells[i]);
    if (i <= ALT_COLUMN && !csv_check_decoded(report, lines->number, i + 1, cells[i]))
      return false;
  }
  genome_place place = {genome_chromosome(cells[CHROM_COLUMN]), 0};
  if (!genome_position(&place.position, cells[POS_COLUMN]))
    return CSV_FAIL(report, lines->number, POS_COLUMN + 1, "\"%.*s\" is not a position",
                    CSV_SHOWN(cells[POS_COLUMN]));
  for (char *allele; (allele = strsep(&cells[ALT_COLUMN], ",")) != NULL;)
    if (!add_site(panel, place, cells[ID_COLUMN], cells[REF_COLUMN], allele, report))
      return false;
  return true;
}

static bool read_vcf(genome_score *panel, csv_lines *lines) {
  bcf_hdr_t *header = genome_vcf_header(lines);
  if (!header)
    return false;
  panel->build = genome_header_build(header);
  bcf_hdr_destroy(header);
  csv_status status;
  while ((status = csv_lines_next(lines)) == CSV_OK) {
    char *line = csv_trim(lines->line.bytes);
    if (*line && !take_line(panel, line, lines))
      return false;
  }
  return status == CSV_END;
}

static bool read_bcf(genome_score *panel, genome_source *source, csv_report *report) {
  bcf_hdr_t *header = genome_bcf_header(source, report);
  if (!header)
    return false;
  panel->build = genome_header_build(header);
  bcf1_t *record = app_need(bcf_init());
  bool done = true;
  int status = 0;
  while (done && (status = bcf_read(source->bcf, header, record)) == 0 &&
         bcf_unpack(record, BCF_UN_STR) >= 0) {
    const genome_place place = {genome_chromosome(bcf_seqname_safe(header, record)),
                                (uint32_t)(record->pos + 1)};
    for (int i = 1; done && i < record->n_allele; i++)
      done = add_site(panel, place, record->d.id, record->d.allele[0], record->d.allele[i], report);
  }
  bcf_destroy(record);
  bcf_hdr_destroy(header);
  return done && genome_bcf_is_whole(status, source, report);
}

static bool read_text(genome_score *panel, genome_source *source, csv_report *report) {
  csv_lines lines = {.read = genome_source_read,
                     .source = source,
                     .encoding = panel->encoding,
                     .max_line_bytes = GENOME_MAX_LINE_BYTES,
                     .report = report};
  bool is_vcf;
  const bool done = genome_is_vcf(&is_vcf, &lines) &&
                    (is_vcf ? read_vcf(panel, &lines) : genome_score_read_sites(panel, &lines));
  csv_lines_clear(&lines);
  return done;
}

/* ---- Each site once, and each allele counted ---- */

static uint64_t key_of(const genome_variant *site) {
  const uint64_t place = genome_place_key(site->place);
  return place ? place : site->rsids[site->rsids[0] == 0];
}

static bool has_one_other(const genome_variant *site) {
  return *site->others && !strchr(site->others, '/');
}

/* Whichever of two alleles is the effect allele, it is the same site. */
static int compare_sites(const void *a, const void *b) {
  const genome_variant *sites[] = {a, b};
  if (key_of(a) != key_of(b))
    return key_of(a) < key_of(b) ? -1 : 1;
  genome_variant ordered[2];
  for (size_t i = 0; i < 2; i++)
    ordered[i] = has_one_other(sites[i]) && strcmp(sites[i]->effect, sites[i]->others) > 0
                     ? genome_reversed(sites[i])
                     : *sites[i];
  const int order = strcmp(ordered[0].effect, ordered[1].effect);
  return order ? order : strcmp(ordered[0].others, ordered[1].others);
}

static void drop_repeats(genome_score *panel) {
  genome_variant *sites = panel->variants;
  size_t kept = 0;
  for (size_t i = 0; i < panel->variant_count; i++)
    if (key_of(&sites[i]) && genome_is_supported(&sites[i]))
      sites[kept++] = sites[i];
  const size_t count = kept;
  if (count > 0)
    qsort(sites, count, sizeof *sites, compare_sites);
  kept = 0;
  for (size_t i = 0; i < count; i++)
    if (kept == 0 || compare_sites(&sites[kept - 1], &sites[i]) != 0)
      sites[kept++] = sites[i];
    else if (!sites[kept - 1].rsids[1])
      sites[kept - 1].rsids[1] = sites[i].rsids[sites[i].rsids[0] == 0];
  panel->variant_count = kept;
}

/* Two alleles that add up to two copies share a site. Otherwise each has a site of its own: where
 * the panel lists a third, or the chromosome may have a single copy. */
static void pair_alleles(genome_score *panel) {
  const size_t count = panel->variant_count;
  for (size_t i = 0; i < count; i++) {
    genome_variant *site = &panel->variants[i];
    const bool is_alone = (i == 0 || key_of(site - 1) != key_of(site)) &&
                          (i + 1 == count || key_of(site + 1) != key_of(site));
    site->model = GENOME_COPIES;
    site->paired = is_alone && has_one_other(site) && site->place.chromosome &&
                   !genome_has_single_copy(site->place.chromosome);
    if (!site->paired && has_one_other(site))
      (void)genome_score_add(panel, genome_reversed(site));
  }
  if (panel->variant_count > count)
    qsort(panel->variants, panel->variant_count, sizeof *panel->variants, compare_sites);
}

bool genome_panel_load(genome_score *panel, const char *path, csv_report *report) {
  genome_source source;
  const bool done = genome_source_open(&source, path, report) &&
                    (source.bcf ? read_bcf : read_text)(panel, &source, report);
  genome_source_close(&source);
  if (!done)
    return false;
  drop_repeats(panel);
  pair_alleles(panel);
  return panel->variant_count > 0 ||
         CSV_FAIL(report, 0, 0,
                  "it lists no site with a place and an allele that a score can have");
}
