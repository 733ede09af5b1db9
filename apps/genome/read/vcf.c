/* VCF and BCF, through htslib. */
#include <htslib/kstring.h>
#include <htslib/vcf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/words.h"
#include "genome/read/formats.h"
#include "genome/read/record.h"

enum { CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO, FORMAT, FIXED_COLUMNS };
enum { MAX_HEADER_BYTES = 256 << 20 };

typedef struct {
  genome_calls *calls;
  csv_report *report;
  uint64_t line; /* 0 in BCF */
  bcf_hdr_t *header;
  bcf1_t *record;
  int32_t *genotypes;
  int capacity;
  kstring_t text;
} parser;

static void clear(parser *in) {
  if (in->header)
    bcf_hdr_destroy(in->header);
  if (in->record)
    bcf_destroy(in->record);
  free(in->genotypes);
  ks_free(&in->text);
}

static bool refuse_record(const parser *in, const char *fault) {
  return CSV_FAIL(in->report, in->line, 0, "the record at %.60s:%" PRId64 " %s",
                  bcf_seqname_safe(in->header, in->record), (int64_t)in->record->pos + 1, fault);
}

/* The length of chromosome 1 is surer than any name. */
static const char *build_of(const bcf_hdr_t *header) {
  const char *named = NULL;
  for (int i = 0; i < header->nhrec; i++) {
    bcf_hrec_t *line = header->hrec[i];
    if (!named && line->value &&
        (strcasecmp(line->key, "reference") == 0 || strcasecmp(line->key, "assembly") == 0))
      named = genome_build_named_in(line->value);
    if (line->type != BCF_HL_CTG)
      continue;
    int id = bcf_hrec_find_key(line, "ID"), length = bcf_hrec_find_key(line, "length");
    int assembly = bcf_hrec_find_key(line, "assembly");
    if (!named && assembly >= 0)
      named = genome_build_named_in(line->vals[assembly]);
    const char *measured =
        id < 0 || length < 0
            ? NULL
            : genome_build_of_contig(line->vals[id], strtoll(line->vals[length], NULL, 10));
    if (measured)
      return measured;
  }
  return named;
}

static bool start(parser *in) {
  genome_calls *calls = in->calls;
  in->record = app_need(bcf_init());
  calls->build = build_of(in->header);
  if (!genome_calls_start(calls, (size_t)bcf_hdr_nsamples(in->header), in->report))
    return false;
  for (size_t i = 0; i < calls->sample_count; i++) {
    const char *name = in->header->samples[i];
    /* The names are all the text that is taken from BCF. VCF was decoded before htslib saw it. */
    calls->samples[i] = in->line ? app_format("%s", name)
                                 : app_decode_whole(calls->encoding, name, strlen(name)).bytes;
    if (!csv_check_decoded(in->report, in->line, FIXED_COLUMNS + i + 1, calls->samples[i]))
      return false;
  }
  return true;
}

static bool take_record(parser *in, genome_place place) {
  if (bcf_unpack(in->record, BCF_UN_STR) < 0 || in->record->n_allele == 0 ||
      in->record->n_sample != in->calls->sample_count)
    return refuse_record(in, "is malformed");
  int count = bcf_get_genotypes(in->header, in->record, &in->genotypes, &in->capacity);
  genome_record record = {place, in->record->d.allele, in->record->n_allele, in->genotypes,
                          count > 0 ? count / bcf_hdr_nsamples(in->header) : 0};
  const char *fault = genome_take_record(in->calls, &record);
  return !fault || refuse_record(in, fault);
}

/* ---- BCF ---- */

static bool read_binary_records(parser *in, genome_source *source) {
  int status;
  while ((status = bcf_read(source->bcf, in->header, in->record)) == 0) {
    if (bcf_unpack(in->record, BCF_UN_STR) < 0)
      return refuse_record(in, "is malformed");
    genome_place place = {genome_chromosome(bcf_seqname_safe(in->header, in->record)),
                          (uint32_t)(in->record->pos + 1)};
    uint64_t last = (uint64_t)(in->record->pos + in->record->rlen);
    if (genome_calls_find(in->calls, place, last, in->record->d.id) && !take_record(in, place))
      return false;
  }
  return (status == -1 || CSV_FAIL(in->report, 0, 0, "a BCF record is truncated or damaged")) &&
         genome_source_is_whole(source, in->report);
}

bool genome_read_bcf(genome_calls *calls, genome_source *source, csv_report *report) {
  parser in = {.calls = calls, .report = report, .header = bcf_hdr_read(source->bcf)};
  bool done = (in.header || CSV_FAIL(report, 0, 0, "its BCF header is truncated or damaged")) &&
              start(&in) && read_binary_records(&in, source);
  clear(&in);
  return done;
}

/* ---- VCF ---- */

static bool read_text_header(parser *in, csv_lines *lines) {
  for (bool complete = false; !complete;) {
    csv_status status = csv_lines_next(lines);
    if (status != CSV_OK)
      return status == CSV_END && CSV_FAIL(in->report, 0, 0, "its VCF header has no #CHROM line");
    const char *line = csv_trim(lines->line.bytes);
    complete = *line && strncmp(line, "##", 2) != 0;
    if (complete && strncmp(line, "#CHROM", 6) != 0)
      return CSV_FAIL(in->report, lines->number, 0, "a VCF header must end with a #CHROM line");
    if (in->text.l > MAX_HEADER_BYTES)
      return CSV_FAIL(in->report, lines->number, 0, "the header is past the limit of 256 MiB");
    if (*line)
      (void)app_need(ksprintf(&in->text, "%s\n", line) < 0 ? NULL : in);
  }
  in->line = lines->number;
  in->header = bcf_hdr_init("r");
  return (in->header && bcf_hdr_parse(in->header, in->text.s) == 0) ||
         CSV_FAIL(
             in->report, lines->number, 0,
             "the VCF header is malformed; it needs tabs, and a name of its own for each sample");
}

static size_t count_columns(const char *line) {
  size_t count = 1;
  for (; *line; line++)
    count += *line == '\t';
  return count;
}

/* The size of a number in INFO, under a key such as "END="; 0 if there is none. */
static uint64_t info_size(const char *info, const char *key) {
  for (const char *at = info; (at = strstr(at, key)); at++)
    if (at == info || at[-1] == ';') {
      at += strlen(key);
      return strtoull(at + (*at == '-'), NULL, 10);
    }
  return 0;
}

/* A block or a structural variant reaches past its REF. */
static uint64_t last_position(char *const *cells, uint64_t position) {
  uint64_t last = position + strlen(cells[REF]) - 1, end = info_size(cells[INFO], "END=");
  if (!end && *cells[ALT] == '<' && strncmp(cells[ALT], "<INS", 4) != 0)
    end = position + info_size(cells[INFO], "SVLEN=");
  return end > last ? end : last;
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
  for (size_t i = CHROM; i <= ALT; i++)
    if (!csv_check_decoded(in->report, in->line, i + 1, cells[i]))
      return false;
  genome_place place = {genome_chromosome(cells[CHROM]), 0};
  if (!genome_position(&place.position, cells[POS]))
    return CSV_FAIL(in->report, in->line, POS + 1, "\"%.*s\" is not a position",
                    CSV_SHOWN(cells[POS]));
  bool has_calls = strncmp(cells[FORMAT], "GT", 2) == 0;
  if (has_calls && ends_haploid(in->text.s) && !genome_check_last_haploid(lines, place.chromosome))
    return false;
  if (!genome_calls_find(in->calls, place, last_position(cells, place.position), cells[ID]))
    return true;
  if (has_calls)
    drop_leading_phases(&in->text, (size_t)(line - cells[CHROM]));
  if (vcf_parse(&in->text, in->header, in->record) < 0)
    return CSV_FAIL(in->report, in->line, 0, "the record is malformed");
  return take_record(in, place);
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
  parser in = {.calls = calls, .report = lines->report};
  bool done = read_text_header(&in, lines) && start(&in) && read_text_records(&in, lines);
  clear(&in);
  return done;
}
