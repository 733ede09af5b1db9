#include "genome/read/score.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/number.h"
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
  csv_lines *lines;
  csv_record record;
  csv_row_length last_length;
  char separator;
  size_t width, columns[FIELDS]; /* from 1; 0 if the file has no such column */
  const char *author_build, *harmonised_build;
  uint64_t promised;
  bool sites_only;
  size_t *weight_columns;    /* [score], from 1 */
  const char *cells[FIELDS]; /* of the row in hand; "" for any of the ways to leave one out */
  csv_number weight;
  EVP_MD_CTX *digest;
  app_buffer digested;
} parser;

#define REFUSE(in, at, ...) \
  CSV_FAIL((in)->report, (in)->record.line, (in)->columns[at], __VA_ARGS__)

static const char *cell_in_column(const parser *in, size_t column) {
  const char *text = column ? csv_record_cell(&in->record, column - 1) : "";
  return strcasecmp(text, "NA") == 0 || strcmp(text, ".") == 0 ? "" : text;
}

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

static void add_score(parser *in, const char *name, size_t column) {
  in->weight_columns[in->score->score_count] = column;
  in->score->names[in->score->score_count++] = app_format("%s", name);
}

/* Beside a plain effect_weight, the likes of effect_weight_se are no scores. */
static bool find_scores(parser *in) {
  static const char prefix[] = "effect_weight_";
  const bool is_single = in->columns[EFFECT_WEIGHT] || in->columns[DOSAGE_0];
  in->weight_columns = app_zeroed(in->width, sizeof *in->weight_columns);
  in->score->names = (char **)app_zeroed(in->width, sizeof(char *));
  if (is_single)
    add_score(in, "score", in->columns[EFFECT_WEIGHT]);
  for (size_t i = 0; i < in->width; i++) {
    const char *heading = csv_record_cell(&in->record, i), *name = heading + strlen(prefix);
    if (strncasecmp(heading, prefix, strlen(prefix)) != 0 || !*name)
      continue;
    if (is_single)
      csv_note(in->report, in->record.line, "%.*s is not scored, since there is a plain weight",
               CSV_SHOWN(heading));
    else if (!csv_check_decoded(in->report, in->record.line, i + 1, name))
      return false;
    else
      add_score(in, name, i + 1);
  }
  return in->score->score_count > 0 ||
         CSV_FAIL(in->report, in->record.line, 0, "there is no column effect_weight");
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
  return in->sites_only || find_scores(in);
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
    in->cells[at] = cell_in_column(in, in->columns[at]);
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

/* ---- Its weights ---- */

static bool parse_weight(parser *in, size_t column, const char *heading) {
  const char *text = cell_in_column(in, column);
  text = *text || in->score->score_count == 1 ? text : "0";
  /* No weight runs to thousands, so a lone comma is a decimal one. */
  if (!csv_number_parse(&in->weight, text, strchr(text, '.') ? CSV_POINT : CSV_COMMA_MARK))
    return csv_check_decoded(in->report, in->record.line, column, text) &&
           CSV_FAIL(in->report, in->record.line, column, "the weight \"%.*s\" in %s %s",
                    CSV_SHOWN(csv_record_cell(&in->record, column - 1)), heading,
                    csv_number_is_past_limit(text) ? CSV_PAST_LIMIT : "is not a number");
  return true;
}

/* Stored tables hold the digest of this text, so its form must never change. Gives how many digits
 * the weight has before its point. */
static long digest_weight(parser *in, const genome_variant *variant, genome_model model) {
  char numbers[96], digits[CSV_MAX_DIGITS + 2];
  app_buffer *text = &in->digested;
  text->size = 0;
  app_buffer_append(text, numbers,
                    (size_t)sprintf(numbers, "%u %" PRIu32 " %" PRIu64 " %" PRIu64 " ",
                                    variant->place.chromosome, variant->place.position,
                                    variant->rsids[0], variant->rsids[1]));
  app_buffer_append(text, variant->effect, strlen(variant->effect));
  app_buffer_append(text, " ", 1);
  app_buffer_append(text, variant->others, strlen(variant->others));
  app_buffer_append(text, numbers, (size_t)sprintf(numbers, " %d ", (int)model));
  const size_t length = strlen(mpz_get_str(digits, 10, in->weight.digits));
  app_buffer_append(text, digits, length);
  app_buffer_append(text, numbers, (size_t)sprintf(numbers, "e%ld\n", in->weight.exponent));
  (void)app_need(EVP_DigestUpdate(in->digest, text->bytes, text->size) ? in : NULL);
  return (long)length - (*digits == '-') + in->weight.exponent;
}

static bool read_weight(parser *in, const genome_variant *variant, size_t term, size_t which) {
  genome_score *score = in->score;
  const bool per_dosage = variant->model == GENOME_IS_0;
  const size_t column = per_dosage ? in->columns[DOSAGE_0 + term] : in->weight_columns[which];
  /* The weight of an unsupported row only says which scores it belongs to. */
  if (variant->model == GENOME_NOTHING && score->score_count == 1)
    (void)csv_number_parse(&in->weight, "0", CSV_POINT);
  else if (!parse_weight(in, column, HEADINGS[per_dosage ? DOSAGE_0 + term : EFFECT_WEIGHT]))
    return false;
  if (digest_weight(in, variant, variant->model + term) > GENOME_MAX_WEIGHT_DIGITS)
    return CSV_FAIL(in->report, in->record.line, column,
                    "the weight %.*s is past the limit of a million",
                    CSV_SHOWN(cell_in_column(in, column)));
  mpz_ptr scaled = in->weight.digits;
  (void)csv_number_round(scaled, &in->weight, GENOME_WEIGHT_PLACES);
  const genome_weight size = (genome_weight)mpz_getlimbn(scaled, 1) << 64 | mpz_getlimbn(scaled, 0);
  score->weights[(variant->first_term + term) * score->score_count + which] =
      mpz_sgn(scaled) * size;
  return true;
}

static bool read_weights(parser *in) {
  genome_score *score = in->score;
  const genome_variant *variant = &score->variants[score->variant_count - 1];
  if (score->term_count * score->score_count > score->weight_capacity) {
    score->weight_capacity = 2 * score->term_count * score->score_count;
    score->weights = app_resize(score->weights, score->weight_capacity, sizeof *score->weights);
  }
  for (size_t term = 0; term < genome_terms_of(variant); term++)
    for (size_t which = 0; which < score->score_count; which++)
      if (!read_weight(in, variant, term, which))
        return false;
  return true;
}

/* ---- The rows ---- */

/* The Catalog's own files may lack their last line end, so this cannot be an error. */
static void note_possible_cut(const parser *in) {
  const size_t scores = in->score->score_count, last = in->record.count;
  const char *within = scores && in->weight_columns[scores - 1] == last ? "effect_weight" : NULL;
  for (field at = 0; at < IS_DOMINANT; at++)
    within = in->columns[at] == last ? HEADINGS[at] : within;
  if (within && strpbrk(cell_in_column(in, last), "0123456789"))
    csv_note(in->report, in->record.line,
             "the file ends within %s, with no line end; check that \"%.*s\" is not cut short",
             within, CSV_SHOWN(cell_in_column(in, last)));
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
        (!in->sites_only && !read_weights(in)))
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

static bool check_scores_have_variants(const parser *in) {
  const genome_score *score = in->score;
  for (size_t which = 0; which < score->score_count; which++) {
    size_t variant = 0;
    while (variant < score->variant_count && !genome_is_in_score(score, variant, which))
      variant++;
    if (variant == score->variant_count)
      return CSV_FAIL(in->report, 0, 0, "the column effect_weight_%.*s has no weights",
                      CSV_SHOWN(score->names[which]));
  }
  return true;
}

static bool read_file(genome_score *score, csv_lines *lines, bool sites_only) {
  parser in = {.score = score,
               .report = lines->report,
               .lines = lines,
               .sites_only = sites_only,
               .digest = app_need(EVP_MD_CTX_new())};
  unsigned char digest[SHA256_DIGEST_LENGTH];
  csv_number_init(&in.weight);
  const bool done = (EVP_DigestInit_ex(in.digest, EVP_sha256(), NULL) ||
                     CSV_FAIL(in.report, 0, 0, "OpenSSL cannot take its digest")) &&
                    read_properties(&in) && read_headings(&in) && read_variants(&in) &&
                    check_scores_have_variants(&in) &&
                    app_need(EVP_DigestFinal_ex(in.digest, digest, NULL) ? digest : NULL);
  for (size_t i = 0; done && i < sizeof digest; i++)
    (void)sprintf(score->digest + 2 * i, "%02x", digest[i]);
  EVP_MD_CTX_free(in.digest);
  csv_number_clear(&in.weight);
  csv_record_clear(&in.record);
  free(in.weight_columns);
  free(in.digested.bytes);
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
