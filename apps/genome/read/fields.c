#include "genome/read/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "genome/read/alleles.h"

void genome_record_clear(genome_record *record) {
  free(record->genotypes);
  free(record->dosages.values);
  free(record->block_lengths.values);
  free(record->variant_lengths.values);
  free(record->other.values);
  free(record->unreliable);
}

/* ---- Numbers, of whatever type the header gives them ---- */

static void parse_numbers(double *out, size_t count, const uint8_t *bytes, size_t size) {
  char *text = app_format("%.*s", (int)size, (const char *)bytes), *rest = text;
  for (size_t i = 0; i < count; i++) {
    char *item = strsep(&rest, ","), *end = item;
    const double value = item ? strtod(item, &end) : NAN;
    out[i] = end != item && !*end ? value : NAN;
  }
  free(text);
}

static double number_at(const uint8_t *bytes, int type) {
  if (type == BCF_BT_FLOAT)
    return le_to_float(bytes);
  uint8_t *next;
  const int64_t value = bcf_dec_int1(bytes, type, &next);
  /* The lowest eight values of each width mark what is missing. */
  return value < 8 - (INT64_C(1) << ((8 << bcf_type_shift[type]) - 1)) ? NAN : (double)value;
}

/* `rows` times `length` values of a BCF type. A field that the header lacks comes as text. */
static void read_numbers(genome_numbers *out, size_t wanted, const uint8_t *bytes, int type,
                         size_t length, size_t rows) {
  if (rows * wanted > out->capacity) {
    out->capacity = rows * wanted;
    out->values = app_resize(out->values, out->capacity, sizeof *out->values);
  }
  const bool is_number = (type >= BCF_BT_INT8 && type <= BCF_BT_INT32) || type == BCF_BT_FLOAT;
  const size_t size = is_number ? (size_t)1 << bcf_type_shift[type] : 1;
  out->each = length && (is_number || type == BCF_BT_CHAR) ? wanted : 0;
  for (size_t row = 0; row < rows && out->each; row++, bytes += length * size)
    if (is_number)
      for (size_t i = 0; i < wanted; i++)
        out->values[row * wanted + i] = i < length ? number_at(bytes + i * size, type) : NAN;
    else
      parse_numbers(out->values + row * wanted, wanted, bytes, length);
}

static void read_info(genome_numbers *out, size_t wanted, const bcf_hdr_t *header, bcf1_t *record,
                      const char *key) {
  const bcf_info_t *field = bcf_get_info(header, record, key);
  out->each = 0;
  if (field && field->vptr && field->len > 0)
    read_numbers(out, wanted, field->vptr, field->type, (size_t)field->len, 1);
}

static void read_format(genome_numbers *out, size_t wanted, const bcf_hdr_t *header, bcf1_t *record,
                        const char *key) {
  const bcf_fmt_t *field = bcf_get_fmt(header, record, key);
  out->each = 0;
  if (field && field->p && field->n > 0)
    read_numbers(out, wanted, field->p, field->type, (size_t)field->n, record->n_sample);
}

/* ---- How far it reaches ---- */

/* Before VCF 4.4 a deletion's length is negative. */
static uint64_t length_of(double value) {
  return isnan(value) ? 0 : (uint64_t)fmin(fabs(value), UINT32_MAX);
}

static uint64_t later(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static uint64_t reference_end(const genome_record *record) {
  return record->place.position + strlen(record->alleles[0]) - 1;
}

/* A symbolic allele reaches POS + SVLEN. END is that of the longest, so it serves one with no
 * length of its own. */
uint64_t genome_allele_end(const genome_record *record, int allele) {
  const char *text = record->alleles[allele];
  if (*text != '<' || strncmp(text, "<INS", strlen("<INS")) == 0)
    return reference_end(record);
  const genome_numbers *lengths = &record->variant_lengths;
  uint64_t length = lengths->each ? length_of(lengths->values[allele - 1]) : 0;
  if (!length && !record->end && lengths->each && !genome_is_unspecified(text))
    length = length_of(lengths->values[0]);
  const uint64_t end = !length || record->allele_count == 2 ? record->end : 0;
  return later(later(record->place.position + length, end), reference_end(record));
}

static uint64_t block_end(const genome_record *record, size_t column) {
  const genome_numbers *lengths = &record->block_lengths;
  const uint64_t length = lengths->each ? length_of(lengths->values[column]) : 0;
  return length ? record->place.position + length - 1 : 0;
}

uint64_t genome_call_end(const genome_record *record, size_t sample) {
  const uint64_t own = record->is_block ? block_end(record, record->columns[sample]) : 0;
  if (own || !record->is_block || !record->block_lengths.each)
    return own ? own : record->last;
  return later(record->end, reference_end(record));
}

void genome_record_read_extent(genome_record *out, const bcf_hdr_t *header, bcf1_t *record) {
  out->alleles = record->d.allele;
  out->allele_count = record->n_allele;
  read_info(&out->other, 1, header, record, "END");
  out->end = out->other.each ? length_of(out->other.values[0]) : 0;
  read_info(&out->variant_lengths, record->n_allele - 1U, header, record, "SVLEN");
  out->last = later(out->end, reference_end(out));
  out->is_block = true;
  bool has_unspecified = false;
  for (int allele = 1; allele < out->allele_count; allele++) {
    out->last = later(out->last, genome_allele_end(out, allele));
    out->is_block &= genome_is_unspecified(out->alleles[allele]);
    has_unspecified |= genome_is_unspecified(out->alleles[allele]);
  }
  out->block_lengths.each = 0;
  if (has_unspecified)
    read_format(&out->block_lengths, 1, header, record, "LEN");
  for (size_t column = 0; out->block_lengths.each && column < record->n_sample; column++)
    out->last = later(out->last, block_end(out, column));
}

/* ---- Which calls count ---- */

/* Imputation servers mark how a site was typed, and some callers a call of the reference. */
static bool is_failure(const char *code, size_t length) {
  static const char *const marks[] = {"PASS",  ".",          "GENOTYPED", "GENOTYPED_ONLY",
                                      "TYPED", "TYPED_ONLY", "IMPUTED",   "RefCall"};
  for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
    if (strlen(marks[i]) == length && strncasecmp(code, marks[i], length) == 0)
      return false;
  return length > 0;
}

static bool has_failed(const bcf_hdr_t *header, bcf1_t *record) {
  (void)bcf_unpack(record, BCF_UN_FLT);
  for (int i = 0; i < record->d.n_flt; i++) {
    const int id = record->d.flt[i];
    const char *code =
        id >= 0 && id < header->n[BCF_DT_ID] ? bcf_hdr_int2id(header, BCF_DT_ID, id) : NULL;
    if (!code || is_failure(code, strlen(code)))
      return true;
  }
  return false;
}

static void mark_filtered_calls(genome_record *out, const bcf_hdr_t *header, bcf1_t *record) {
  const bcf_fmt_t *field = bcf_get_fmt(header, record, "FT");
  for (size_t column = 0; field && field->type == BCF_BT_CHAR && column < record->n_sample;
       column++) {
    const char *code = (const char *)field->p + column * (size_t)field->size;
    out->unreliable[column] |= is_failure(code, strnlen(code, (size_t)field->size));
  }
}

static genome_count count_in_genotype(const genome_record *record, size_t column, int allele) {
  genome_count count = {0};
  int known = 0;
  for (; count.ploidy < record->ploidy; count.ploidy++) {
    int32_t value = record->genotypes[column * (size_t)record->ploidy + (size_t)count.ploidy];
    if (value == bcf_int32_vector_end)
      break;
    if (value < 0 || bcf_gt_is_missing(value) ||
        genome_is_unspecified(record->alleles[bcf_gt_allele(value)]))
      continue;
    known++;
    count.copies += bcf_gt_allele(value) == allele ? GENOME_COPY : 0;
  }
  count.is_whole = known > 0 && known == count.ploidy;
  return count;
}

/* Callers write 0/0 where they have no reads, or no confidence at all. */
static void mark_empty_calls(genome_record *out, const bcf_hdr_t *header, bcf1_t *record) {
  static const char *const keys[] = {"DP", "MIN_DP", "GQ"};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    read_format(&out->other, 1, header, record, keys[i]);
    for (size_t column = 0; out->other.each && column < record->n_sample; column++) {
      if (out->other.values[column] != 0)
        continue;
      const genome_count count = count_in_genotype(out, column, 0);
      out->unreliable[column] |= count.copies == count.ploidy * GENOME_COPY;
    }
  }
}

/* A haploid dosage runs to 1, so off the autosomes it needs a GT to give its ploidy. 0 if there is
 * no dosage to use. */
static int ploidy_of_dosage(const genome_record *record, size_t column) {
  const size_t each = record->dosages.each;
  for (size_t i = 0; i < each; i++)
    if (isnan(record->dosages.values[column * each + i]))
      return 0;
  const genome_count call = count_in_genotype(record, column, 0);
  if (each && (call.is_whole || call.ploidy > 1))
    return call.ploidy;
  return each && record->place.chromosome < CHROMOSOME_X ? 2 : 0;
}

static double sum_dosages(const genome_record *record, size_t column) {
  double sum = 0;
  for (size_t i = 0; i < record->dosages.each; i++)
    sum += record->dosages.values[column * record->dosages.each + i];
  return sum;
}

/* Each of several dosages was rounded by itself. */
static const char *check_dosages(const genome_record *record, size_t samples) {
  const size_t each = record->dosages.each;
  for (size_t column = 0; column < samples; column++) {
    const int ploidy = ploidy_of_dosage(record, column);
    for (size_t i = 0; ploidy && i < each; i++)
      if (record->dosages.values[column * each + i] < 0 ||
          sum_dosages(record, column) > ploidy + 0.01 * (double)each)
        return "has a DS that is negative or above its call's ploidy";
  }
  return NULL;
}

const char *genome_record_read_calls(genome_record *out, genome_calls *calls,
                                     const bcf_hdr_t *header, bcf1_t *record) {
  const size_t samples = calls->sample_count;
  const int count = bcf_get_genotypes(header, record, &out->genotypes, &out->genotype_capacity);
  out->ploidy = count > 0 ? count / (int)samples : 0;
  out->columns = calls->columns;
  for (int i = 0; i < count; i++)
    if (out->genotypes[i] > 0 && bcf_gt_allele(out->genotypes[i]) >= out->allele_count)
      return "calls an allele that it does not list";

  const bool has_dosages = bcf_get_fmt(header, record, "DS") != NULL;
  out->dosages.each = 0;
  if (has_dosages && (calls->prefers_dosages || !out->ploidy))
    read_format(&out->dosages, record->n_allele - 1U, header, record, "DS");
  calls->took_dosages |= out->dosages.each > 0;
  calls->passed_over_dosages |= has_dosages && out->ploidy && !calls->prefers_dosages;

  out->failed_filter = !calls->keeps_filtered && has_failed(header, record);
  if (!out->unreliable)
    out->unreliable = app_zeroed(samples, sizeof *out->unreliable);
  memset(out->unreliable, out->failed_filter, samples);
  if (!calls->keeps_filtered)
    mark_filtered_calls(out, header, record);
  if (!has_dosages)
    mark_empty_calls(out, header, record);
  return check_dosages(out, samples);
}

genome_count genome_count_allele(const genome_record *record, size_t sample, int allele) {
  const size_t column = record->columns[sample], each = record->dosages.each;
  if (record->unreliable[column])
    return (genome_count){0};
  const int ploidy = each ? ploidy_of_dosage(record, column) : 0;
  if (!ploidy)
    return count_in_genotype(record, column, allele);
  const double dosage = allele == 0 ? ploidy - sum_dosages(record, column)
                        : (size_t)allele <= each
                            ? record->dosages.values[column * each + allele - 1]
                            : 0;
  return (genome_count){(int)lround(fmin(fmax(dosage, 0), ploidy) * GENOME_COPY), ploidy, true};
}
