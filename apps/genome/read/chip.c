/* A chip's raw text, as from 23andMe or AncestryDNA: one sample, with a row for each site. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/record.h"
#include "genome/read/alleles.h"
#include "genome/read/chip_layout.h"
#include "genome/read/formats.h"

typedef struct {
  genome_calls *calls;
  csv_lines *lines;
  genome_chip_layout layout;
  csv_record row;
  char *sample;                     /* of the first row, if a column names it */
  bool was_read[CHROMOSOME_MT + 1]; /* in the files before this one */
} parser;

#define REFUSE(in, at, ...) \
  CSV_FAIL((in)->lines->report, (in)->row.line, (in)->layout.columns[at], __VA_ARGS__)

static const char *cell(const parser *in, genome_chip_field at) {
  return in->layout.columns[at] ? csv_record_cell(&in->row, in->layout.columns[at] - 1) : "";
}

static void take_variant(genome_calls *calls, size_t index, unsigned chromosome,
                         const char *letters) {
  const genome_variant *variant = &calls->score->variants[index];
  genome_outcome outcome = GENOME_MATCHED;
  int copies = genome_fit_letters(variant, false, letters);
  if (copies == GENOME_NO_FIT) {
    copies = genome_fit_letters(variant, true, letters);
    outcome = genome_may_flip(variant, calls->flip_strands) ? GENOME_FLIPPED : GENOME_OTHER_STRAND;
  }
  if (!*letters || strpbrk(letters, "-0"))
    outcome = GENOME_UNCALLED;
  else if (copies == GENOME_NO_FIT)
    outcome = GENOME_OTHER_ALLELES;
  genome_calls_note(calls, index, outcome);
  if (outcome >= GENOME_FLIPPED)
    genome_calls_set(calls, index, 0, chromosome ? chromosome : variant->place.chromosome,
                     copies * GENOME_COPY, (int)strlen(letters));
}

static bool is_letters(const char *text) {
  return text[strspn(text, "ACGTDIacgtdi-0")] == '\0';
}

/* With no headings, the first row shows whether each allele has a column. Further columns may hold
 * anything but a genotype, which would be another sample's. */
static void settle_width(genome_chip_layout *layout, const csv_record *row) {
  const char *fifth = csv_record_cell(row, 4);
  const bool is_split =
      strlen(csv_record_cell(row, 3)) == 1 && strlen(fifth) == 1 && is_letters(fifth);
  layout->width = 4 + is_split;
  layout->columns[CHIP_SECOND_ALLELE] = is_split ? 5 : 0;
  if (!is_letters(csv_record_cell(row, layout->width)))
    layout->width = csv_record_filled(row);
}

static bool check_cells(parser *in) {
  genome_chip_layout *layout = &in->layout;
  const size_t filled = csv_record_filled(&in->row);
  if (!layout->width)
    settle_width(layout, &in->row);
  bool is_short = layout->separator == ' ' && in->row.count < layout->width;
  for (genome_chip_field at = 0; at < CHIP_FIELDS; at++) {
    is_short |= in->row.count < layout->columns[at];
    if (!csv_check_decoded(in->lines->report, in->row.line, layout->columns[at], cell(in, at)))
      return false;
  }
  return (!is_short && filled <= layout->width) ||
         CSV_FAIL(in->lines->report, in->row.line, 0,
                  "the row has %zu cells, and the file %zu columns", in->row.count, layout->width);
}

/* Other people's calls must never pass for one sample's. */
static bool check_sample(parser *in, unsigned chromosome) {
  if (!in->sample)
    in->sample = app_format("%s", cell(in, CHIP_SAMPLE));
  if (strcmp(in->sample, cell(in, CHIP_SAMPLE)) != 0)
    return REFUSE(in, CHIP_SAMPLE, "a second sample begins here; give each a file of its own");
  return !chromosome || !in->was_read[chromosome] ||
         REFUSE(in, CHIP_CHROMOSOME,
                "an earlier file has this chromosome too; files that are read together are parts "
                "of one genome, so encrypt each person's by itself");
}

static bool read_position(const parser *in, uint32_t *out) {
  const char *text = cell(in, CHIP_POSITION);
  const bool is_unplaced = !text[strspn(text, "-.")] || strcasecmp(text, "NA") == 0;
  return is_unplaced || genome_position(out, text) ||
         REFUSE(in, CHIP_POSITION, "\"%.*s\" is not a position", CSV_SHOWN(text));
}

static bool read_letters(const parser *in, char out[3]) {
  const char *first = cell(in, CHIP_GENOTYPE), *second = cell(in, CHIP_SECOND_ALLELE);
  if (strlen(first) == 3 && strchr("/|", first[1]) && !*second)
    (void)sprintf(out, "%c%c", first[0], first[2]);
  else if (strlen(first) + strlen(second) <= 2)
    (void)stpcpy(stpcpy(out, first), second);
  else
    (void)stpcpy(out, "?");
  if (strcasecmp(out, "NC") == 0 || strcasecmp(out, "NN") == 0)
    (void)stpcpy(out, "--");
  return is_letters(out) ||
         REFUSE(in, CHIP_GENOTYPE, "\"%.*s%.*s\" is not a genotype such as AG, A, DI or --",
                CSV_SHOWN(first), CSV_SHOWN(second));
}

static bool take_row(parser *in) {
  genome_calls *calls = in->calls;
  char letters[3];
  if (!check_cells(in))
    return false;
  genome_place place = {genome_chromosome(cell(in, CHIP_CHROMOSOME)), 0};
  if (!check_sample(in, place.chromosome) || !read_position(in, &place.position) ||
      !read_letters(in, letters))
    return false;
  const bool ends_in_call = in->layout.columns[CHIP_GENOTYPE] == in->row.count ||
                            in->layout.columns[CHIP_SECOND_ALLELE] == in->row.count;
  if (ends_in_call && strlen(letters) < 2 &&
      !genome_check_last_haploid(in->lines, place.chromosome))
    return false;
  (void)genome_calls_find(calls, place, place.position, cell(in, CHIP_RSID));
  for (size_t i = 0; i < calls->hit_count; i++)
    take_variant(calls, calls->hits[i], place.chromosome, letters);
  return true;
}

bool genome_read_chip(genome_calls *calls, csv_lines *lines) {
  parser in = {.calls = calls, .lines = lines};
  const char *build = NULL;
  if (!genome_chip_layout_read(&in.layout, &build, lines))
    return false;
  char **names = (char **)app_zeroed(1, sizeof(char *));
  names[0] = app_format("sample");
  if (!genome_calls_start(calls, build, true, names, 1, lines->report))
    return false;
  memcpy(in.was_read, calls->has_records, sizeof in.was_read);
  csv_status status;
  while ((status = csv_record_read(&in.row, lines, in.layout.separator)) == CSV_OK)
    if (*csv_record_cell(&in.row, 0) != '#' && !take_row(&in))
      break;
  csv_record_clear(&in.row);
  free(in.sample);
  return status == CSV_END;
}
