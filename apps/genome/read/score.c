#include "genome/read/score.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/record.h"
#include "csv/surplus.h"
#include "csv/words.h"
#include "genome/read/score_weights.h"
#include "genome/read/source.h"

/* clang-format off */
typedef enum {
  RSID, HM_RSID, CHR_NAME, CHR_POSITION, HM_CHR, HM_POS,
  EFFECT_ALLELE, OTHER_ALLELE, HM_OTHER_ALLELE,
  EFFECT_WEIGHT, DOSAGE_0, DOSAGE_1, DOSAGE_2, IS_DOMINANT, IS_RECESSIVE,
  IS_HAPLOTYPE, IS_DIPLOTYPE, IS_INTERACTION, INCLUSION_CRITERIA,
  REFERENCE_ALLELE, /* format 1.0's name for the other allele */
  FIELDS
} field;

static const char *const HEADINGS[FIELDS] = {
    "rsID", "hm_rsID", "chr_name", "chr_position", "hm_chr", "hm_pos",
    "effect_allele", "other_allele", "hm_inferOtherAllele",
    "effect_weight", "dosage_0_weight", "dosage_1_weight", "dosage_2_weight", "is_dominant",
    "is_recessive", "is_haplotype", "is_diplotype", "is_interaction", "inclusion_criteria",
    "reference_allele"};
/* clang-format on */

typedef struct {
  genome_score *score;
  csv_report *report;
  csv_lines *lines;
  csv_record record;
  csv_row_length last_length;
  char separator;
  size_t width, columns[FIELDS]; /* from 1; 0 if the file has no such column */
  const char *author_build, *harmonised_build;
  uint64_t promised;
  bool sites_only;
  const char *cells[FIELDS]; /* of the row in hand; "" for any of the ways to leave one out */
  genome_weight_reader weights;
} parser;

#define REFUSE(in, at, ...) \
  CSV_FAIL((in)->report, (in)->record.line, (in)->columns[at], __VA_ARGS__)

static const char *cell(const parser *in, field at) {
  return in->cells[at];
}

/* ---- The lines above the variants ---- */

/* The type is free text, such as "OR", "Hazard Ratio" or "log(OR)". */
static bool names_a_ratio(const char *type) {
  const size_t first_word = strcspn(type, " /_(");
  const bool is_short =
      first_word == 2 && (strncasecmp(type, "OR", 2) == 0 || strncasecmp(type, "HR", 2) == 0 ||
                          strncasecmp(type, "RR", 2) == 0);
  const char *ratio = strcasestr(type, "ratio");
  const bool is_long =
      (ratio && strncasecmp(ratio, "ration", 6) != 0) || strcasestr(type, "relative risk");
  return (is_short || is_long) && !strcasestr(type, "log") && !strcasestr(type, "ln") &&
         !strcasestr(type, "beta");
}

/* Format 1.0 has the names with spaces. */
static bool read_property(parser *in, char *line) {
  char *value = strchr(line, '=');
  if (!value)
    return true;
  *value++ = '\0';
  value += strspn(value, " \t");
  value[strcspn(value, "\t;,|\"")] = '\0';
  value = csv_trim(value);
  if (csv_same_words(line, "genome_build") || csv_same_words(line, "Original Genome Build"))
    in->author_build = genome_build_named_in(value);
  else if (csv_same_words(line, "HmPOS_build"))
    in->harmonised_build = genome_build_named_in(value);
  else if (csv_same_words(line, "variants_number") || csv_same_words(line, "Number of Variants"))
    csv_parse_count(&in->promised, value, UINT32_MAX);
  else if (csv_same_words(line, "weight_type") || csv_same_words(line, "Weight Type"))
    in->score->has_ratios = names_a_ratio(value);
  return in->promised <= GENOME_MAX_WEIGHTS ||
         CSV_FAIL(in->report, in->lines->number, 0, "%" PRIu64 " variants are past the limit of %d",
                  in->promised, GENOME_MAX_WEIGHTS);
}

/* Stops before the line of headings. */
static bool read_properties(parser *in) {
  for (;;) {
    csv_lines_mark(in->lines);
    csv_status status = csv_lines_next(in->lines);
    if (status == CSV_FAILED)
      return false;
    if (status == CSV_END || in->lines->number > 1000)
      return CSV_FAIL(in->report, 0, 0,
                      "this is no PGS Catalog scoring file: it has no column effect_allele");
    char *line = in->lines->line.bytes + strspn(in->lines->line.bytes, "\" \t");
    if (*line == '#') {
      if (!read_property(in, line + 1))
        return false;
    } else if (strcasestr(line, HEADINGS[EFFECT_ALLELE])) {
      const char *separator = strpbrk(line, "\t;,|");
      in->separator = (char)(separator ? *separator : ' ');
      csv_lines_release(in->lines);
      return true;
    }
  }
}

static bool read_headings(parser *in) {
  if (csv_record_read(&in->record, in->lines, in->separator) != CSV_OK)
    return false;
  in->width = in->record.count;
  for (size_t i = 0; i < in->width; i++)
    for (field at = 0; at < FIELDS; at++) {
      const char *heading = csv_record_cell(&in->record, i);
      if (strcasestr(heading, HEADINGS[at]) &&
          !csv_check_decoded(in->report, in->record.line, i + 1, heading))
        return false;
      if (!csv_same_words(heading, HEADINGS[at]))
        continue;
      if (in->columns[at])
        return REFUSE(in, at, "two columns are headed %s", HEADINGS[at]);
      in->columns[at] = i + 1;
    }
  const size_t *has = in->columns;
  const char *lacking = !has[EFFECT_ALLELE] ? "effect_allele"
                        : !has[RSID] && !has[HM_RSID] && !has[CHR_POSITION] && !has[HM_POS]
                            ? "rsID or chr_position"
                            : NULL;
  in->score->build = has[HM_POS] ? in->harmonised_build : in->author_build;
  if (lacking)
    return CSV_FAIL(in->report, in->record.line, 0, "there is no column %s", lacking);
  return in->sites_only || genome_weights_find(&in->weights, has[EFFECT_WEIGHT], &has[DOSAGE_0]);
}

/* ---- A variant ---- */

static bool read_flag(const parser *in, bool *out, field at) {
  const char *text = cell(in, at);
  *out = strcasecmp(text, "true") == 0 || strcasecmp(text, "T") == 0 || strcmp(text, "1") == 0;
  return *out || !*text || strcasecmp(text, "false") == 0 || strcasecmp(text, "F") == 0 ||
         strcmp(text, "0") == 0 ||
         REFUSE(in, at, "%s is \"%.*s\", not True or False", HEADINGS[at], CSV_SHOWN(text));
}

static bool read_cells(parser *in) {
  for (field at = 0; at < FIELDS; at++) {
    in->cells[at] = genome_score_cell(&in->record, in->columns[at]);
    if (*cell(in, at) &&
        !csv_check_decoded(in->report, in->record.line, in->columns[at], cell(in, at)))
      return false;
  }
  return true;
}

/* Haplotypes, HLA alleles, interactions and rows with conditions are not. */
static bool read_is_supported(const parser *in, bool *out) {
  *out = !*cell(in, INCLUSION_CRITERIA);
  for (field at = IS_HAPLOTYPE; at <= IS_INTERACTION; at++) {
    bool set;
    if (!read_flag(in, &set, at))
      return false;
    *out &= !set;
  }
  const char *effect = cell(in, EFFECT_ALLELE);
  *out &= effect[strspn(effect, "ACGTNIDacgtnid-*")] == '\0';
  return !*out || *effect || REFUSE(in, EFFECT_ALLELE, "the effect allele is missing");
}

static bool read_model(const parser *in, genome_model *out) {
  bool supported, dominant, recessive;
  if (!read_is_supported(in, &supported) || !read_flag(in, &dominant, IS_DOMINANT) ||
      !read_flag(in, &recessive, IS_RECESSIVE))
    return false;
  const bool per_dosage = (in->columns[DOSAGE_0] && !in->columns[EFFECT_WEIGHT]) ||
                          *cell(in, DOSAGE_0) || *cell(in, DOSAGE_1) || *cell(in, DOSAGE_2);
  *out = !supported   ? GENOME_NOTHING
         : per_dosage ? GENOME_IS_0
         : dominant   ? GENOME_AT_LEAST_1
         : recessive  ? GENOME_IS_2
                      : GENOME_COPIES;
  return !supported || dominant + recessive + per_dosage <= 1 ||
         CSV_FAIL(in->report, in->record.line, 0,
                  "a variant may be dominant, recessive or weighted per dosage, but only one");
}

static bool add_variant(parser *in, genome_model model) {
  genome_score *score = in->score;
  /* Where harmonisation failed, the author's position may be of another build: it is not used. */
  const field position = in->columns[HM_POS] ? HM_POS : CHR_POSITION;
  const char *effect = cell(in, EFFECT_ALLELE), *others = cell(in, OTHER_ALLELE);
  others = *others ? others : cell(in, REFERENCE_ALLELE);
  others = *others ? others : cell(in, HM_OTHER_ALLELE);
  genome_variant *variant = genome_score_add(
      score,
      (genome_variant){.place.chromosome =
                           genome_chromosome(cell(in, position == HM_POS ? HM_CHR : CHR_NAME)),
                       .rsids = {genome_rsid(cell(in, RSID)), genome_rsid(cell(in, HM_RSID))},
                       .effect = genome_score_keep_alleles(score, effect, strlen(effect)),
                       .others = genome_score_keep_alleles(score, others, strlen(others)),
                       .first_term = (uint32_t)score->term_count,
                       .model = model});
  score->term_count += in->sites_only ? 1 : genome_terms_of(variant);
  if (score->term_count * (in->sites_only ? 1 : score->score_count) > GENOME_MAX_WEIGHTS)
    return CSV_FAIL(in->report, in->record.line, 0, "the file is past the limit of %d weights",
                    GENOME_MAX_WEIGHTS);
  return model == GENOME_NOTHING || !*cell(in, position) ||
         genome_position(&variant->place.position, cell(in, position)) ||
         REFUSE(in, position, "\"%.*s\" is not a position", CSV_SHOWN(cell(in, position)));
}

/* ---- The rows ---- */

/* The Catalog's own files may lack their last line end, so this cannot be an error. */
static void note_possible_cut(const parser *in) {
  const size_t scores = in->score->score_count, last = in->record.count;
  const char *within = scores && in->weights.columns[scores - 1] == last ? "effect_weight" : NULL;
  for (field at = 0; at < IS_DOMINANT; at++)
    within = in->columns[at] == last ? HEADINGS[at] : within;
  if (within && strpbrk(genome_score_cell(&in->record, last), "0123456789"))
    csv_note(in->report, in->record.line,
             "the file ends within %s, with no line end; check that \"%.*s\" is not cut short",
             within, CSV_SHOWN(genome_score_cell(&in->record, last)));
}

/* Editors drop the tabs at the end of a line, but between spaces any cell may be the lost one. */
static bool check_width(parser *in) {
  const size_t count = in->record.count;
  const bool spaced = in->separator == ' ';
  if (spaced ? count < in->width : in->lines->unended && count + 1 < in->width)
    return CSV_FAIL(in->report, in->record.line, 0, "the row has %zu cells under %zu headings; %s",
                    count, in->width,
                    spaced ? CSV_SPACES_HIDE_CELLS : "it may have been cut short");
  return csv_check_surplus(&in->last_length, &in->record, in->lines, in->width, true);
}

static bool read_variants(parser *in) {
  csv_status status;
  while ((status = csv_record_read(&in->record, in->lines, in->separator)) == CSV_OK) {
    if (*csv_record_cell(&in->record, 0) == '#')
      continue;
    genome_model model;
    if (!check_width(in) || !read_cells(in) || !read_model(in, &model) || !add_variant(in, model) ||
        (!in->sites_only && !genome_weights_read(&in->weights)))
      return false;
    if (in->lines->unended)
      note_possible_cut(in);
  }
  size_t count = in->score->variant_count;
  if (status == CSV_END && count < in->promised)
    return CSV_FAIL(in->report, 0, 0,
                    "it has %zu variants where #variants_number says %" PRIu64
                    "; it is truncated, or that line needs correcting",
                    count, in->promised);
  return status == CSV_END && (count > 0 || CSV_FAIL(in->report, 0, 0, "it has no variants"));
}

static bool read_file(genome_score *score, csv_lines *lines, bool sites_only) {
  parser in = {.score = score, .report = lines->report, .lines = lines, .sites_only = sites_only};
  genome_weight_reader_init(&in.weights, score, &in.record, in.report);
  const bool done = read_properties(&in) && read_headings(&in) && read_variants(&in) &&
                    (sites_only || genome_weights_finish(&in.weights));
  genome_weight_reader_clear(&in.weights);
  csv_record_clear(&in.record);
  return done;
}

bool genome_score_read_sites(genome_score *score, csv_lines *lines) {
  return read_file(score, lines, true);
}

bool genome_score_read(genome_score *score, csv_read_fn *read, void *source, csv_report *report) {
  csv_lines lines = {.read = read,
                     .source = source,
                     .encoding = score->encoding,
                     .max_line_bytes = CSV_MAX_RECORD_BYTES,
                     .report = report};
  const bool done = read_file(score, &lines, false);
  csv_lines_clear(&lines);
  return done;
}

bool genome_score_load(genome_score *score, const char *path, csv_report *report) {
  genome_source source;
  bool done = genome_source_open(&source, path, report) &&
              genome_score_read(score, genome_source_read, &source, report);
  genome_source_close(&source);
  return done;
}
