/* VCF and BCF, through htslib. */
#include <htslib/kstring.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/words.h"
#include "genome/read/alleles.h"
#include "genome/read/formats.h"
#include "genome/read/header.h"
#include "genome/read/record.h"

typedef struct {
  genome_calls *calls;
  csv_report *report;
  uint64_t line; /* 0 in BCF */
  bcf_hdr_t *header;
  bcf1_t *record;
  genome_record fields;
  kstring_t text;
} parser;

static void clear(parser *in) {
  if (in->header)
    bcf_hdr_destroy(in->header);
  if (in->record)
    bcf_destroy(in->record);
  genome_record_clear(&in->fields);
  ks_free(&in->text);
}

static bool refuse_record(const parser *in, const char *fault) {
  return CSV_FAIL(in->report, in->line, 0, "the record at %.60s:%" PRId64 " %s",
                  bcf_seqname_safe(in->header, in->record), (int64_t)in->record->pos + 1, fault);
}

static bool declares(const bcf_hdr_t *header, const char *field) {
  return bcf_hdr_get_hrec(header, BCF_HL_FMT, "ID", field, NULL) != NULL;
}

/* The server sees whether dosages are implied, and must not learn which sites have a record. So the
 * header and every record imply them, and not just those at the score's sites. */
static void imply_dosages(parser *in, bool has_dosages, bool has_calls) {
  in->calls->took_dosages |= has_dosages && !has_calls;
}

static bool start(parser *in) {
  genome_calls *calls = in->calls;
  imply_dosages(in, declares(in->header, "DS"), declares(in->header, "GT"));
  const size_t count = (size_t)bcf_hdr_nsamples(in->header);
  char **names = (char **)app_zeroed(count + 1, sizeof(char *));
  bool is_decoded = true;
  in->record = app_need(bcf_init());
  for (size_t i = 0; i < count; i++) {
    const char *name = in->header->samples[i];
    /* The names are all the text that is taken from BCF. VCF was decoded before htslib saw it. */
    names[i] = in->line ? app_format("%s", name)
                        : app_decode_whole(calls->encoding, name, strlen(name)).bytes;
    is_decoded =
        is_decoded && csv_check_decoded(in->report, in->line, FIXED_COLUMNS + i + 1, names[i]);
  }
  return genome_calls_start(calls, genome_header_build(in->header), false, names, count,
                            in->report) &&
         is_decoded;
}

/* Sets in->fields.last. */
static bool read_extent(parser *in, genome_place place) {
  if (bcf_unpack(in->record, BCF_UN_STR) < 0 || in->record->n_allele == 0 ||
      in->record->n_sample != in->calls->sample_count)
    return refuse_record(in, "is malformed");
  genome_record *fields = &in->fields;
  fields->place = place;
  genome_record_read_extent(fields, in->header, in->record);
  in->calls->is_gvcf |= fields->allele_count == 1 && fields->end;
  for (int i = 1; i < fields->allele_count; i++)
    in->calls->is_gvcf |= genome_is_unspecified(fields->alleles[i]);
  return true;
}

static bool take_record(parser *in) {
  const char *fault = genome_record_read_calls(&in->fields, in->calls, in->header, in->record);
  fault = fault ? fault : genome_take_record(in->calls, &in->fields);
  return !fault || refuse_record(in, fault);
}

static bool find_and_take(parser *in, genome_place place) {
  return read_extent(in, place) &&
         (!genome_calls_find(in->calls, place, in->fields.last, in->record->d.id) ||
          take_record(in));
}

/* ---- BCF ---- */

static bool read_binary_records(parser *in, genome_source *source) {
  int status;
  while ((status = bcf_read(source->bcf, in->header, in->record)) == 0) {
    const genome_place place = {genome_chromosome(bcf_seqname_safe(in->header, in->record)),
                                (uint32_t)(in->record->pos + 1)};
    if (!find_and_take(in, place))
      return false;
    if (bcf_get_fmt(in->header, in->record, "DS"))
      imply_dosages(in, true, bcf_get_fmt(in->header, in->record, "GT") != NULL);
  }
  return genome_bcf_is_whole(status, source, in->report);
}

bool genome_read_bcf(genome_calls *calls, genome_source *source, csv_report *report) {
  parser in = {.calls = calls, .report = report, .header = genome_bcf_header(source, report)};
  bool done = in.header && start(&in) && read_binary_records(&in, source);
  clear(&in);
  return done;
}

/* ---- VCF ---- */

static size_t count_columns(const char *line) {
  size_t count = 1;
  for (; *line; line++)
    count += *line == '\t';
  return count;
}

/* 0 if there is none. */
static uint64_t end_in(const char *info) {
  for (const char *at = info; (at = strstr(at, "END=")); at++)
    if (at == info || at[-1] == ';')
      return strtoull(at + strlen("END="), NULL, 10);
  return 0;
}

static bool lists_dosages(const char *format) {
  for (const char *at = format; (at = strstr(at, "DS")); at++)
    if ((at == format || at[-1] == ':') && (at[2] == ':' || !at[2]))
      return true;
  return false;
}

/* Since VCF 4.4 a call may begin with a phase mark, which older htslib does not take. */
static void drop_leading_phases(kstring_t *text, size_t first_sample) {
  size_t kept = first_sample;
  for (size_t i = first_sample; i < text->l; i++) {
    if (text->s[i - 1] == '\t' && (text->s[i] == '|' || text->s[i] == '/'))
      i++;
    text->s[kept++] = text->s[i];
  }
  text->l = kept;
  text->s[kept] = '\0';
}

/* Whether nothing follows the first allele of the line's last call. */
static bool ends_haploid(const char *line) {
  const char *call = strrchr(line, '\t') + 1;
  call += *call == '|' || *call == '/';
  call += strspn(call, "0123456789.");
  return !call[*call == '|' || *call == '/'];
}

static bool parse_line(parser *in, size_t first_sample, bool has_calls) {
  if (has_calls)
    drop_leading_phases(&in->text, first_sample);
  return vcf_parse(&in->text, in->header, in->record) >= 0 ||
         CSV_FAIL(in->report, in->line, 0, "the record is malformed");
}

/* Most lines are of no variant in the score, and their samples are never parsed. */
static bool take_line(parser *in, const csv_lines *lines, char *line) {
  size_t columns = count_columns(line), expected = FIXED_COLUMNS + in->calls->sample_count;
  if (columns != expected)
    return CSV_FAIL(in->report, in->line, 0, "the record has %zu columns where the header has %zu",
                    columns, expected);
  (void)app_need(kputs(line, ks_clear(&in->text)) < 0 ? NULL : in);
  char *cells[FIXED_COLUMNS];
  for (size_t i = 0; i < FIXED_COLUMNS; i++)
    cells[i] = strsep(&line, "\t");
  for (size_t i = CHROM_COLUMN; i <= ALT_COLUMN; i++)
    if (!csv_check_decoded(in->report, in->line, i + 1, cells[i]))
      return false;
  genome_place place = {genome_chromosome(cells[CHROM_COLUMN]), 0};
  if (!genome_position(&place.position, cells[POS_COLUMN]))
    return CSV_FAIL(in->report, in->line, POS_COLUMN + 1, "\"%.*s\" is not a position",
                    CSV_SHOWN(cells[POS_COLUMN]));
  bool has_calls = strncmp(cells[FORMAT_COLUMN], "GT", 2) == 0;
  imply_dosages(in, lists_dosages(cells[FORMAT_COLUMN]), has_calls);
  if (has_calls && ends_haploid(in->text.s) && !genome_check_last_haploid(lines, place.chromosome))
    return false;
  const size_t first_sample = (size_t)(line - cells[CHROM_COLUMN]);
  if (strchr(cells[ALT_COLUMN], '<') &&
      (strstr(cells[INFO_COLUMN], "SVLEN") || strstr(cells[FORMAT_COLUMN], "LEN")))
    return parse_line(in, first_sample, has_calls) && find_and_take(in, place);
  const uint64_t end = end_in(cells[INFO_COLUMN]),
                 last = place.position + strlen(cells[REF_COLUMN]) - 1;
  in->calls->is_gvcf |= strstr(cells[ALT_COLUMN], "<NON_REF>") ||
                        strstr(cells[ALT_COLUMN], "<*>") ||
                        (end && strcmp(cells[ALT_COLUMN], ".") == 0);
  return !genome_calls_find(in->calls, place, end > last ? end : last, cells[ID_COLUMN]) ||
         (parse_line(in, first_sample, has_calls) && read_extent(in, place) && take_record(in));
}

static bool read_text_records(parser *in, csv_lines *lines) {
  csv_status status;
  while ((status = csv_lines_next(lines)) == CSV_OK) {
    char *line = csv_trim(lines->line.bytes);
    in->line = lines->number;
    if (*line && !take_line(in, lines, line))
      return false;
  }
  return status == CSV_END;
}

bool genome_read_vcf(genome_calls *calls, csv_lines *lines) {
  parser in = {.calls = calls, .report = lines->report, .header = genome_vcf_header(lines)};
  in.line = lines->number;
  bool done = in.header && start(&in) && read_text_records(&in, lines);
  clear(&in);
  return done;
}
