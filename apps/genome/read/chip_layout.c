#include "genome/read/chip_layout.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "csv/words.h"
#include "genome/read/place.h"

enum { MAX_PREAMBLE_LINES = 1000 };

/* ---- Rows, where no headings say what they hold ---- */

#define SEPARATORS "\t;,|"
#define GAP SEPARATORS " \""

/* Steps back over a run of characters that are in `set`, or that are not. Gives its length. */
static size_t step_back(const char *line, size_t *end, const char *set, bool in_set) {
  const size_t from = *end;
  while (*end > 0 && (strchr(set, line[*end - 1]) != NULL) == in_set)
    --*end;
  return from - *end;
}

/* An ID may hold anything, so a row is best known by its end: a chromosome, a number and one or
 * two letters. Gives the separator before the letters, or 0. */
static char separator_at_end(const char *line) {
  size_t at = strlen(line);
  (void)step_back(line, &at, GAP, true);
  if (step_back(line, &at, GAP "0123456789", false) > 2)
    return 0;
  const size_t gap = step_back(line, &at, GAP, true), blanks = strspn(line + at, " \"");
  const char separator = (char)(blanks < gap ? line[at + blanks] : ' ');
  const bool is_row = gap && step_back(line, &at, "0123456789", true) &&
                      step_back(line, &at, GAP, true) && step_back(line, &at, GAP, false) && at > 0;
  return (char)(is_row ? separator : 0);
}

/* A damaged row, unlike a title or a heading, still has an ID first or a number third. */
static char separator_at_start(const char *line) {
  const char *found = strpbrk(line, SEPARATORS);
  const char separators[] = {(char)(found ? *found : ' '), ' ', '"', '\0'};
  const char *cell = line;
  for (int i = CHIP_RSID; i < CHIP_POSITION; i++) {
    cell += strcspn(cell, separators);
    cell += strspn(cell, separators);
  }
  size_t letters = strspn(line, "rsiRSI");
  bool has_id = letters > 0 && isdigit((unsigned char)line[letters]);
  bool has_position =
      found && isdigit((unsigned char)*cell) && cell[strspn(cell, "0123456789")] == *found;
  return (char)(has_id || has_position ? separators[0] : 0);
}

/* 0 for a line that is no row. */
static char row_separator(const char *line) {
  line += strspn(line, "\" \t");
  if (*line == '#')
    return 0;
  const char separator = separator_at_end(line);
  return (char)(separator ? separator : separator_at_start(line));
}

/* ---- Headings ---- */

/* As 23andMe, AncestryDNA, MyHeritage, FamilyTreeDNA and Illumina spell them, in lower case and
 * without what is no letter or digit. */
static const char *const HEADINGS[CHIP_FIELDS] = {
    [CHIP_RSID] = " rsid snp snpid snpname name marker markername id ",
    [CHIP_CHROMOSOME] = " chromosome chrom chr ",
    [CHIP_POSITION] = " position pos bp ",
    [CHIP_GENOTYPE] = " genotype result call gt alleles allele1 allele1plus ",
    [CHIP_SECOND_ALLELE] = " allele2 allele2plus ",
    [CHIP_SAMPLE] = " sample sampleid samplename "};

static genome_chip_field field_headed(const char *heading, size_t length) {
  char word[32] = " ";
  size_t size = 1;
  for (size_t i = 0; i < length && size + 2 < sizeof word; i++)
    if (isalnum((unsigned char)heading[i]))
      word[size++] = (char)tolower((unsigned char)heading[i]);
  word[size] = ' ';
  genome_chip_field field = 0;
  while (field < CHIP_FIELDS && !strstr(HEADINGS[field], word))
    field++;
  return field;
}

/* 23andMe's headings are a comment. Most words of any other comment are no headings. */
static bool read_headings(genome_chip_layout *out, const char *line) {
  line += strspn(line, "\" ");
  const bool is_comment = *line == '#';
  line += strspn(line, "# ");
  const char *found = strpbrk(line, SEPARATORS);
  const char separator[] = {(char)(found ? *found : ' '), '\0'};
  genome_chip_layout layout = {.separator = *separator};
  size_t known = 0, filled = 0;
  while (*line) {
    const size_t length = strcspn(line, separator);
    const genome_chip_field field = field_headed(line, length);
    layout.width++;
    filled = length ? layout.width : filled;
    /* Where a probe has both a name and an rsID, the rsID is the one to match. */
    const bool is_rsid = strncasecmp(line + strspn(line, "\" "), "rs", 2) == 0;
    if (field < CHIP_FIELDS && (!layout.columns[field] || is_rsid)) {
      layout.columns[field] = layout.width;
      known++;
    }
    line += length;
    line += found ? *line != '\0' : strspn(line, " ");
  }
  layout.width = filled;
  const size_t *has = layout.columns;
  if (!has[CHIP_GENOTYPE] || !(has[CHIP_RSID] || (has[CHIP_CHROMOSOME] && has[CHIP_POSITION])) ||
      (is_comment && *separator != '\t' && 2 * known <= filled))
    return false;
  *out = layout;
  return true;
}

static bool is_data_below_headings(const char *line) {
  line += strspn(line, GAP);
  return *line && *line != '#' && strpbrk(line, CSV_DIGITS);
}

bool genome_chip_layout_read(genome_chip_layout *out, const char **build, csv_lines *lines) {
  *out = (genome_chip_layout){.columns = {1, 2, 3, 4}};
  for (;;) {
    csv_lines_mark(lines);
    const csv_status status = csv_lines_next(lines);
    if (status == CSV_FAILED)
      return false;
    if (status == CSV_END || lines->number > MAX_PREAMBLE_LINES)
      return CSV_FAIL(lines->report, 0, 0,
                      "it holds no genotypes as VCF, BCF or a chip's text, such as 23andMe's");
    const char *line = lines->line.bytes;
    if (read_headings(out, line))
      continue;
    const bool is_as_headed =
        out->width && is_data_below_headings(line) && strchr(line, out->separator);
    const char separator = (char)(is_as_headed ? out->separator : row_separator(line));
    if (separator) {
      out->separator = separator;
      csv_lines_release(lines);
      return true;
    }
    if (!*build)
      *build = genome_build_named_in(line);
  }
}
