/* 23andMe's raw text: comments, then rsid, chromosome, position and genotype on each line. */
#include <ctype.h>
#include <string.h>

#include "csv/record.h"
#include "csv/words.h"
#include "genome/read/alleles.h"
#include "genome/read/formats.h"

enum { RSID, CHROMOSOME, POSITION, GENOTYPE, COLUMNS, MAX_PREAMBLE_LINES = 1000 };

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
  for (int i = RSID; i < POSITION; i++) {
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

/* Stops before the first row. */
static bool read_preamble(genome_calls *calls, csv_lines *lines, char *separator) {
  for (;;) {
    csv_lines_mark(lines);
    csv_status status = csv_lines_next(lines);
    if (status == CSV_FAILED)
      return false;
    if (status == CSV_END || lines->number > MAX_PREAMBLE_LINES)
      return CSV_FAIL(lines->report, 0, 0, "it holds no genotypes as VCF, BCF or 23andMe text");
    *separator = row_separator(lines->line.bytes);
    if (*separator) {
      csv_lines_release(lines);
      return true;
    }
    if (!calls->build)
      calls->build = genome_build_named_in(lines->line.bytes);
  }
}

static void take_variant(genome_calls *calls, size_t index, unsigned chromosome,
                         const char *letters) {
  const genome_variant *variant = &calls->score->variants[index];
  genome_outcome outcome = GENOME_MATCHED;
  int copies = genome_fit_letters(variant, false, letters);
  if (copies == GENOME_NO_FIT) {
    copies = genome_fit_letters(variant, true, letters);
    outcome = calls->flip_strands ? GENOME_FLIPPED : GENOME_OTHER_STRAND;
  }
  if (!*letters || strchr(letters, '-'))
    outcome = GENOME_UNCALLED;
  else if (copies == GENOME_NO_FIT)
    outcome = GENOME_OTHER_ALLELES;
  genome_calls_note(calls, index, outcome);
  if (outcome >= GENOME_FLIPPED)
    genome_calls_set(calls, index, 0, chromosome, copies, (int)strlen(letters));
}

static bool take_row(genome_calls *calls, const csv_record *row, const csv_lines *lines) {
  csv_report *report = lines->report;
  if (row->count < COLUMNS || csv_record_filled(row) > COLUMNS)
    return CSV_FAIL(report, row->line, 0,
                    "the row has %zu cells, not rsid, chromosome, position and genotype",
                    row->count);
  for (size_t i = 0; i < COLUMNS; i++)
    if (!csv_check_decoded(report, row->line, i + 1, csv_record_cell(row, i)))
      return false;
  genome_place place = {genome_chromosome(csv_record_cell(row, CHROMOSOME)), 0};
  const char *position = csv_record_cell(row, POSITION), *letters = csv_record_cell(row, GENOTYPE);
  if (!genome_position(&place.position, position))
    return CSV_FAIL(report, row->line, POSITION + 1, "\"%.*s\" is not a position",
                    CSV_SHOWN(position));
  if (strlen(letters) > 2 || letters[strspn(letters, "ACGTDIacgtdi-")] != '\0')
    return CSV_FAIL(report, row->line, GENOTYPE + 1,
                    "\"%.*s\" is not a genotype such as AG, A, DI or --", CSV_SHOWN(letters));
  if (strlen(letters) < 2 && !genome_check_last_haploid(lines, place.chromosome))
    return false;
  genome_calls_find(calls, place, place.position, csv_record_cell(row, RSID));
  for (size_t i = calls->hit_count; i < calls->touched_count; i++)
    genome_calls_doubt(calls, calls->hits[i], 0);
  for (size_t i = 0; i < calls->hit_count; i++)
    take_variant(calls, calls->hits[i], place.chromosome, letters);
  return true;
}

bool genome_read_23andme(genome_calls *calls, csv_lines *lines) {
  char separator;
  calls->is_chip = true;
  if (!read_preamble(calls, lines, &separator) || !genome_calls_start(calls, 1, lines->report))
    return false;
  /* Labels are public, and the name of such a file is often its owner's. */
  calls->samples[0] = app_format("sample");
  csv_record row = {0};
  csv_status status;
  while ((status = csv_record_read(&row, lines, separator)) == CSV_OK)
    if (*csv_record_cell(&row, RSID) != '#' && !take_row(calls, &row, lines))
      break;
  csv_record_clear(&row);
  return status == CSV_END;
}
