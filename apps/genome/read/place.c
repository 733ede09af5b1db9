#include "genome/read/place.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "csv/number.h"
#include "csv/words.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct {
  const char *name;
  int64_t chromosome_1_length;
  const char *aliases[8];
} BUILDS[] = {
    {"GRCh38", 248956422, {"GRCh38", "hg38", "hs38", "assembly38", "build 38"}},
    {"GRCh37", 249250621, {"GRCh37", "hg19", "hs37", "g1k_v37", "assembly19", "build 37", "=b37"}},
    {"NCBI36", 247249719, {"NCBI36", "hg18", "build 36"}},
    {"NCBI35", 245522847, {"NCBI35", "hg17"}},
    {"T2T-CHM13", 248387328, {"CHM13"}},
};

uint64_t genome_place_key(genome_place place) {
  bool known = place.chromosome && place.position;
  return known ? (uint64_t)1 << 63 | (uint64_t)place.chromosome << 32 | place.position : 0;
}

bool genome_has_single_copy(unsigned chromosome) {
  return chromosome == CHROMOSOME_Y || chromosome == CHROMOSOME_MT;
}

unsigned genome_chromosome(const char *name) {
  static const struct {
    const char *name;
    unsigned number;
  } names[] = {{"X", CHROMOSOME_X},    {"XY", CHROMOSOME_X},   {"25", CHROMOSOME_X},
               {"PAR1", CHROMOSOME_X}, {"PAR2", CHROMOSOME_X}, {"Y", CHROMOSOME_Y},
               {"M", CHROMOSOME_MT},   {"MT", CHROMOSOME_MT},  {"NC_012920.1", CHROMOSOME_MT}};
  if (strncasecmp(name, "chr", 3) == 0)
    name += 3;
  for (size_t i = 0; i < COUNT(names); i++)
    if (strcasecmp(name, names[i].name) == 0)
      return names[i].number;
  uint32_t number = 0;
  if (strncmp(name, "NC_0000", 7) == 0)
    number = (uint32_t)strtoul(name + 7, NULL, 10);
  else if (!genome_position(&number, name))
    return 0;
  return number <= CHROMOSOME_MT ? number : 0;
}

bool genome_position(uint32_t *out, const char *text) {
  uint64_t plain;
  if (csv_parse_count(&plain, text, UINT32_MAX)) {
    *out = (uint32_t)plain;
    return true;
  }
  /* Spreadsheets and data frames write 1,234,567 and 1234567.0 and 1.2e+07. */
  csv_number number;
  csv_number_init(&number);
  bool whole = (csv_number_parse(&number, text, CSV_POINT) && number.exponent >= 0) ||
               (csv_number_parse(&number, text, CSV_COMMA_MARK) && number.exponent >= 0);
  whole = whole && !(csv_number_is_ambiguous(text) && strstr(text, ".000")) &&
          csv_number_round(number.digits, &number, 0) && mpz_fits_uint_p(number.digits);
  if (whole)
    *out = (uint32_t)mpz_get_ui(number.digits);
  csv_number_clear(&number);
  return whole;
}

uint64_t genome_rsid(const char *text) {
  if (strncasecmp(text, "rs", 2) != 0)
    return 0;
  size_t digits = strspn(text + 2, "0123456789");
  bool whole = text[2 + digits] == '\0' || text[2 + digits] == ';';
  return whole && digits <= 18 ? strtoull(text + 2, NULL, 10) : 0;
}

/* The first that the text names, since any other is an aside. */
const char *genome_build_named_in(const char *text) {
  const char *build = NULL, *first = NULL;
  for (size_t i = 0; i < COUNT(BUILDS); i++)
    for (const char *const *alias = BUILDS[i].aliases; *alias; alias++) {
      const char *found = strcasestr(text, *alias);
      if (found && (!first || found < first)) {
        first = found;
        build = BUILDS[i].name;
      }
    }
  return build;
}

const char *genome_build_of_contig(const char *name, int64_t length) {
  for (size_t i = 0; i < COUNT(BUILDS); i++)
    if (length == BUILDS[i].chromosome_1_length && genome_chromosome(name) == 1)
      return BUILDS[i].name;
  return NULL;
}
