#include "genome/read/score.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "csv/record.h"
#include "csv/surplus.h"
#include "csv/words.h"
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
  csv_lines lines;
  csv_record record;
  csv_row_length last_length;
  char separator;
  size_t width, columns[FIELDS]; /* from 1; 0 if the file has no such column */
  const char *author_build, *harmonised_build;
  uint64_t promised;
} parser;

#define REFUSE(in, at, ...) \
  CSV_FAIL((in)->report, (in)->record.line, (in)->columns[at], __VA_ARGS__)

/* "" for any of the ways to leave a cell out. */
static const char *cell(const parser *in, field at) {
  const char *text = in->columns[at] ? csv_record_cell(&in->record, in->columns[at] - 1) : "";
  return csv_same_words(text, "NA") || strcmp(text, ".") == 0 ? "" : text;
}

/* ---- The lines above the variants ---- */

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
  else if (csv_same_words(line, "weight_type") &&
           (csv_same_words(value, "OR") || csv_same_words(value, "HR") ||
            csv_same_words(value, "OR/HR") || csv_same_words(value, "Odds Ratio")))
    csv_note(in->report, in->lines.number, "the weights are ratios, and are summed as they stand");
  return in->promised <= GENOME_MAX_TERMS ||
         CSV_FAIL(in->report, in->lines.number, 0, "%" PRIu64 " variants are past the limit of %d",
                  in->promised, GENOME_MAX_TERMS);
}

/* Stops before the line of headings. */
static bool read_properties(parser *in) {
  for (;;) {
    csv_lines_mark(&in->lines);
    csv_status status = csv_lines_next(&in->lines);
    if (status == CSV_FAILED)
      return false;
    if (status == CSV_END || in->lines.number > 1000)
      return CSV_FAIL(in->report, 0, 0,
                      "this is no PGS Catalog scoring file: it has no column effect_allele");
    char *line = in->lines.line.bytes + strspn(in->lines.line.bytes, "\" \t");
    if (*line == '#') {
      if (!read_property(in, line + 1))
        return false;
    } else if (strcasestr(line, HEADINGS[EFFECT_ALLELE])) {
      const char *separator = strpbrk(line, "\t;,|");
      in->separator = (char)(separator ? *separator : ' ');
      csv_lines_release(&in->lines);
      return true;
    }
  }
}

static bool read_headings(parser *in) {
  if (csv_record_read(&in->record, &in->lines, in->separator) != CSV_OK)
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
  const char *lacking = !has[EFFECT_ALLELE]                     ? "effect_allele"
                        : !has[EFFECT_WEIGHT] && !has[DOSAGE_0] ? "effect_weight"
                        : !has[RSID] && !has[HM_RSID] && !has[CHR_POSITION] && !has[HM_POS]
                            ? "rsID or chr_position"
                            : NULL;
  in->score->build = has[HM_POS] ? in->harmonised_build : in->author_build;
  return !lacking || CSV_FAIL(in->report, in->record.line, 0, "there is no column %s", lacking);
}

/* ---- A variant ---- */

static bool read_flag(const parser *in, bool *out, field at) {
  const char *text = cell(in, at);
  *out = csv_same_words(text, "true") || csv_same_words(text, "T") || strcmp(text, "1") == 0;
  return *out || !*text || csv_same_words(text, "false") || csv_same_words(text, "F") ||
         strcmp(text, "0") == 0 ||
         REFUSE(in, at, "%s is \"%.*s\", not True or False", HEADINGS[at], CSV_SHOWN(text));
}

static bool check_decoded(const parser *in) {
  for (field at = 0; at < FIELDS; at++)
    if (!csv_check_decoded(in->report, in->record.line, in->columns[at], cell(in, at)))
      return false;
  return true;
}

static bool check_kind(const parser *in) {
  for (field at = IS_HAPLOTYPE; at <= INCLUSION_CRITERIA; at++) {
    bool set = *cell(in, at) != '\0';
    if (at != INCLUSION_CRITERIA && !read_flag(in, &set, at))
      return false;
    if (set)
      return REFUSE(in, at, "scores that use %s are not supported", HEADINGS[at]);
  }
  const char *effect = cell(in, EFFECT_ALLELE);
  if (!*effect)
    return REFUSE(in, EFFECT_ALLELE, "the effect allele is missing");
  return effect[strspn(effect, "ACGTNIDacgtnid-*")] == '\0' ||
         REFUSE(in, EFFECT_ALLELE,
                "\"%.*s\" is not a sequence of bases: scores of HLA alleles, "
                "haplotypes or interactions are not supported",
                CSV_SHOWN(effect));
}

static bool add_term(parser *in, genome_model model, field at) {
  genome_score *score = in->score;
  if (score->term_count == GENOME_MAX_TERMS)
    return CSV_FAIL(in->report, in->record.line, 0, "the score is past the limit of %d weights",
                    GENOME_MAX_TERMS);
  genome_term *term = &score->terms[score->term_count++];
  *term = (genome_term){.variant = score->variant_count, .model = model};
  csv_number_init(&term->weight);
  /* No weight runs to thousands, so a lone comma is a decimal one. */
  const char *text = cell(in, at);
  if (!csv_number_parse(&term->weight, text, strchr(text, '.') ? CSV_POINT : CSV_COMMA_MARK))
    return REFUSE(in, at, "the weight \"%.*s\" in %s %s",
                  CSV_SHOWN(csv_record_cell(&in->record, in->columns[at] - 1)), HEADINGS[at],
                  csv_number_is_past_limit(text) ? CSV_PAST_LIMIT : "is not a number");
  long digits =
      gmp_snprintf(NULL, 0, "%Zd", term->weight.digits) - (mpz_sgn(term->weight.digits) < 0);
  return digits + term->weight.exponent <= GENOME_MAX_WEIGHT_DIGITS ||
         REFUSE(in, at, "the weight %.*s is past the limit of a million", CSV_SHOWN(text));
}

static bool add_terms(parser *in) {
  bool dominant, recessive;
  if (!read_flag(in, &dominant, IS_DOMINANT) || !read_flag(in, &recessive, IS_RECESSIVE))
    return false;
  bool per_dosage = *cell(in, DOSAGE_0) || *cell(in, DOSAGE_1) || *cell(in, DOSAGE_2) ||
                    !in->columns[EFFECT_WEIGHT];
  if (dominant + recessive + per_dosage > 1)
    return CSV_FAIL(in->report, in->record.line, 0,
                    "a variant may be dominant, recessive or weighted per dosage, but only one");
  if (per_dosage)
    return add_term(in, GENOME_IS_0, DOSAGE_0) && add_term(in, GENOME_IS_1, DOSAGE_1) &&
           add_term(in, GENOME_IS_2, DOSAGE_2);
  return add_term(in,
                  dominant    ? GENOME_AT_LEAST_1
                  : recessive ? GENOME_IS_2
                              : GENOME_COPIES,
                  EFFECT_WEIGHT);
}

static bool add_variant(parser *in) {
  genome_variant *variant = &in->score->variants[in->score->variant_count];
  /* Where harmonisation failed, the author's position may be of another build: it is not used. */
  field position = in->columns[HM_POS] ? HM_POS : CHR_POSITION;
  *variant = (genome_variant){
      .place.chromosome = genome_chromosome(cell(in, position == HM_POS ? HM_CHR : CHR_NAME)),
      .rsids = {genome_rsid(cell(in, RSID)), genome_rsid(cell(in, HM_RSID))}};
  if (*cell(in, position) && !genome_position(&variant->place.position, cell(in, position)))
    return REFUSE(in, position, "\"%.*s\" is not a position", CSV_SHOWN(cell(in, position)));
  const char *effect = cell(in, EFFECT_ALLELE), *others = cell(in, OTHER_ALLELE);
  others = *others ? others : cell(in, REFERENCE_ALLELE);
  others = *others ? others : cell(in, HM_OTHER_ALLELE);
  variant->effect = app_format("%s %s", effect, others);
  for (char *at = variant->effect; *at; at++)
    *at = (char)(*at == ',' ? '/' : toupper(*at & 255));
  variant->others = variant->effect + strlen(effect) + 1;
  variant->others[-1] = '\0';
  in->score->variant_count++;
  return true;
}

/* The Catalog's own files may lack their last line end, so this cannot be an error. */
static void note_possible_cut(const parser *in) {
  for (field at = 0; in->lines.unended && at < IS_DOMINANT; at++)
    if (in->columns[at] == in->record.count && strpbrk(cell(in, at), "0123456789"))
      csv_note(in->report, in->record.line,
               "the file ends within %s, with no line end; check that \"%.*s\" is not cut short",
               HEADINGS[at], CSV_SHOWN(cell(in, at)));
}

/* Editors drop the tabs at the end of a line, but between spaces any cell may be the lost one. */
static bool check_width(parser *in) {
  const size_t count = in->record.count;
  const bool spaced = in->separator == ' ';
  if (spaced ? count < in->width : in->lines.unended && count + 1 < in->width)
    return CSV_FAIL(in->report, in->record.line, 0, "the row has %zu cells under %zu headings; %s",
                    count, in->width,
                    spaced ? CSV_SPACES_HIDE_CELLS : "it may have been cut short");
  return csv_check_surplus(&in->last_length, &in->record, &in->lines, in->width, true);
}

static bool read_variants(parser *in) {
  csv_status status;
  while ((status = csv_record_read(&in->record, &in->lines, in->separator)) == CSV_OK) {
    if (*csv_record_cell(&in->record, 0) == '#')
      continue;
    if (!check_width(in) || !check_decoded(in) || !check_kind(in) || !add_terms(in) ||
        !add_variant(in))
      return false;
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

bool genome_score_read(genome_score *score, csv_read_fn *read, void *source, csv_report *report) {
  /* Pages that are never touched cost nothing. */
  score->variants = app_zeroed(GENOME_MAX_TERMS, sizeof *score->variants);
  score->terms = app_zeroed(GENOME_MAX_TERMS, sizeof *score->terms);
  parser in = {.score = score,
               .report = report,
               .lines = {.read = read,
                         .source = source,
                         .encoding = score->encoding,
                         .max_line_bytes = CSV_MAX_RECORD_BYTES,
                         .report = report}};
  bool done = read_properties(&in) && read_headings(&in) && read_variants(&in);
  csv_lines_clear(&in.lines);
  csv_record_clear(&in.record);
  return done;
}

bool genome_score_load(genome_score *score, const char *path, csv_report *report) {
  genome_source source;
  bool done = genome_source_open(&source, path, report) &&
              genome_score_read(score, genome_source_read, &source, report);
  genome_source_close(&source);
  return done;
}

void genome_score_clear(genome_score *score) {
  for (size_t i = 0; i < score->variant_count; i++)
    free(score->variants[i].effect);
  for (size_t i = 0; i < score->term_count; i++)
    csv_number_clear(&score->terms[i].weight);
  free(score->variants);
  free(score->terms);
}
