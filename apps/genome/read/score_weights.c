#include "genome/read/score_weights.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void genome_weight_reader_init(genome_weight_reader *out, genome_score *score,
                               const csv_record *record, csv_report *report) {
  *out = (genome_weight_reader){score, record, report, .digest = app_need(EVP_MD_CTX_new())};
  csv_number_init(&out->weight);
}

void genome_weight_reader_clear(genome_weight_reader *in) {
  EVP_MD_CTX_free(in->digest);
  csv_number_clear(&in->weight);
  free(in->columns);
  free(in->digested.bytes);
}

const char *genome_score_cell(const csv_record *record, size_t column) {
  const char *text = column ? csv_record_cell(record, column - 1) : "";
  return strcasecmp(text, "NA") == 0 || strcmp(text, ".") == 0 ? "" : text;
}

static void add_score(genome_weight_reader *in, const char *name, size_t column) {
  in->columns[in->score->score_count] = column;
  in->score->names[in->score->score_count++] = app_format("%s", name);
}

/* Beside a plain effect_weight, the likes of effect_weight_se are no scores. */
bool genome_weights_find(genome_weight_reader *in, size_t plain, const size_t per_dosage[3]) {
  static const char prefix[] = "effect_weight_";
  const bool is_single = plain || per_dosage[0];
  memcpy(in->dosage_columns, per_dosage, sizeof in->dosage_columns);
  in->columns = app_zeroed(in->record->count, sizeof *in->columns);
  in->score->names = (char **)app_zeroed(in->record->count, sizeof(char *));
  if (is_single)
    add_score(in, "score", plain);
  for (size_t i = 0; i < in->record->count; i++) {
    const char *heading = csv_record_cell(in->record, i), *name = heading + strlen(prefix);
    if (strncasecmp(heading, prefix, strlen(prefix)) != 0 || !*name)
      continue;
    if (is_single)
      csv_note(in->report, in->record->line, "%.*s is not scored, since there is a plain weight",
               CSV_SHOWN(heading));
    else if (!csv_check_decoded(in->report, in->record->line, i + 1, name))
      return false;
    else
      add_score(in, name, i + 1);
  }
  if (!EVP_DigestInit_ex(in->digest, EVP_sha256(), NULL))
    return CSV_FAIL(in->report, 0, 0, "OpenSSL cannot take its digest");
  return in->score->score_count > 0 ||
         CSV_FAIL(in->report, in->record->line, 0, "there is no column effect_weight");
}

static bool parse_weight(genome_weight_reader *in, size_t column, const char *heading) {
  const char *text = genome_score_cell(in->record, column);
  text = *text || in->score->score_count == 1 ? text : "0";
  /* No weight runs to thousands, so a lone comma is a decimal one. */
  if (!csv_number_parse(&in->weight, text, strchr(text, '.') ? CSV_POINT : CSV_COMMA_MARK))
    return csv_check_decoded(in->report, in->record->line, column, text) &&
           CSV_FAIL(in->report, in->record->line, column, "the weight \"%.*s\" in %s %s",
                    CSV_SHOWN(csv_record_cell(in->record, column - 1)), heading,
                    csv_number_is_past_limit(text) ? CSV_PAST_LIMIT : "is not a number");
  return true;
}

/* Stored tables hold the digest of this text, so its form must never change. Gives how many digits
 * the weight has before its point. */
static long digest_weight(genome_weight_reader *in, const genome_variant *variant,
                          genome_model model) {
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

static bool read_weight(genome_weight_reader *in, const genome_variant *variant, size_t term,
                        size_t which) {
  static const char *const headings[] = {"dosage_0_weight", "dosage_1_weight", "dosage_2_weight"};
  genome_score *score = in->score;
  const bool per_dosage = variant->model == GENOME_IS_0;
  const size_t column = per_dosage ? in->dosage_columns[term] : in->columns[which];
  /* The weight of an unsupported row only says which scores it belongs to. */
  if (variant->model == GENOME_NOTHING && score->score_count == 1)
    (void)csv_number_parse(&in->weight, "0", CSV_POINT);
  else if (!parse_weight(in, column, per_dosage ? headings[term] : "effect_weight"))
    return false;
  if (digest_weight(in, variant, variant->model + term) > GENOME_MAX_WEIGHT_DIGITS)
    return CSV_FAIL(in->report, in->record->line, column,
                    "the weight %.*s is past the limit of a million",
                    CSV_SHOWN(genome_score_cell(in->record, column)));
  mpz_ptr scaled = in->weight.digits;
  (void)csv_number_round(scaled, &in->weight, GENOME_WEIGHT_PLACES);
  const genome_weight size = (genome_weight)mpz_getlimbn(scaled, 1) << 64 | mpz_getlimbn(scaled, 0);
  score->weights[(variant->first_term + term) * score->score_count + which] =
      mpz_sgn(scaled) * size;
  return true;
}

bool genome_weights_read(genome_weight_reader *in) {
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

bool genome_weights_finish(genome_weight_reader *in) {
  genome_score *score = in->score;
  for (size_t which = 0; which < score->score_count; which++) {
    size_t variant = 0;
    while (variant < score->variant_count && !genome_is_in_score(score, variant, which))
      variant++;
    if (variant == score->variant_count)
      return CSV_FAIL(in->report, 0, 0, "the column effect_weight_%.*s has no weights",
                      CSV_SHOWN(score->names[which]));
  }
  unsigned char digest[SHA256_DIGEST_LENGTH];
  (void)app_need(EVP_DigestFinal_ex(in->digest, digest, NULL) ? digest : NULL);
  for (size_t i = 0; i < sizeof digest; i++)
    (void)sprintf(score->digest + 2 * i, "%02x", digest[i]);
  return true;
}
