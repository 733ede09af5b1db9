/* Scoring files, genotypes, panels, and what a table stores of a panel. */
#include "targets.h"

#ifdef HAVE_GENOME
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "genome/layout.h"
#include "genome/read/alleles.h"
#include "genome/read/load.h"
#include "genome/read/panel.h"
#include "genome/read/score.h"
#include "genome/read/site_list.h"

static bool read_score(genome_score *score, const void *bytes, size_t size) {
  FILE *stream = fuzz_stream(bytes, size);
  csv_report report = {0};
  const bool accepted = genome_score_read(score, csv_read_stream, stream, &report);
  promise(accepted || report.message[0]);
  (void)fclose(stream);
  return accepted;
}

bool fuzz_score(const uint8_t *bytes, size_t size) {
  genome_score score = {0};
  const bool accepted = read_score(&score, bytes, size);
  for (size_t i = 0; accepted && i < score.variant_count; i++)
    promise(score.variants[i].first_term + genome_terms_of(&score.variants[i]) <= score.term_count);
  genome_score_clear(&score);
  return accepted;
}

/* A file in memory, since only the loaders unpack gzip and know BCF. */
typedef struct {
  int descriptor;
  char path[32];
} memory_file;

static memory_file memory_file_of(const uint8_t *bytes, size_t size) {
  memory_file file = {.descriptor = memfd_create("fuzz", MFD_CLOEXEC)};
  promise(file.descriptor >= 0 && write(file.descriptor, bytes, size) == (ssize_t)size);
  (void)snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
  return file;
}

static bool read_calls(genome_calls calls, const char *path) {
  csv_report report = {0};
  const bool accepted = genome_calls_load(&calls, &path, 1, &report);
  promise(accepted || report.message[0]);
  for (size_t variant = 0; accepted && variant < calls.score->variant_count; variant++)
    for (size_t sample = 0; sample < calls.sample_count; sample++) {
      const unsigned copies = genome_copies(&calls, variant, sample);
      promise(copies <= 2 * GENOME_COPY || copies == GENOME_NO_CALL);
      promise(calls.took_dosages || copies % GENOME_COPY == 0);
    }
  genome_calls_clear(&calls);
  return accepted;
}

static genome_score usual_score(void) {
  static const char scoring_file[] =
      "#genome_build=GRCh37\n"
      "rsID\tchr_name\tchr_position\teffect_allele\tother_allele\teffect_weight\n"
      "rs1\t1\t100\tA\tG\t0.5\nrs2\t2\t200\tC\tG\t-1\nrs3\tX\t300\tT\t\t2\nrs4\t4\t400\tAT\tA\t1\n";
  genome_score score = {0};
  promise(read_score(&score, scoring_file, strlen(scoring_file)));
  return score;
}

bool fuzz_genotypes(const uint8_t *bytes, size_t size) {
  genome_score score = usual_score();
  const memory_file file = memory_file_of(bytes, size);
  const bool accepted = read_calls((genome_calls){.score = &score}, file.path);
  (void)read_calls((genome_calls){.score = &score,
                                  .by_rsid = true,
                                  .flip_strands = true,
                                  .prefers_dosages = true,
                                  .keeps_filtered = true},
                   file.path);
  (void)close(file.descriptor);
  genome_score_clear(&score);
  return accepted;
}

static void check_stored_sites(const genome_score *panel) {
  app_buffer packed = {0};
  genome_site_list list;
  promise(genome_site_list_pack(&packed, panel, true));
  promise(genome_site_list_open(&list, packed.bytes, packed.size));
  promise(list.count == panel->variant_count);
  for (size_t i = 0; i < list.count; i++) {
    const genome_variant site = genome_site_list_next(&list), *given = &panel->variants[i];
    promise(genome_place_key(site.place) == genome_place_key(given->place));
    promise(strcmp(site.effect, given->effect) == 0 && strcmp(site.others, given->others) == 0);
    promise(site.rsids[0] == given->rsids[0] && site.rsids[1] == given->rsids[1]);
    promise(site.paired == given->paired);
  }
  free(list.bytes);
  free(packed.bytes);
}

bool fuzz_panel(const uint8_t *bytes, size_t size) {
  const memory_file file = memory_file_of(bytes, size);
  genome_score panel = {0};
  csv_report report = {0};
  const bool accepted = genome_panel_load(&panel, file.path, &report);
  promise(accepted || report.message[0]);
  if (accepted)
    check_stored_sites(&panel);
  genome_score_clear(&panel);
  (void)close(file.descriptor);
  return accepted;
}

static bool match_sites(const void *packed, size_t size) {
  genome_score score = usual_score();
  genome_site_list list;
  const bool accepted = genome_site_list_open(&list, packed, size);
  while (accepted && list.taken < list.count) {
    const genome_variant site = genome_site_list_next(&list), reversed = genome_reversed(&site);
    for (size_t i = 0; i < 2 * score.variant_count; i++) {
      (void)genome_fit_site(&score.variants[i / 2], i % 2, &site);
      (void)genome_fit_site(&score.variants[i / 2], i % 2, &reversed);
    }
  }
  free(list.bytes);
  genome_score_clear(&score);
  return accepted;
}

/* A table's note on a line, and then its list of sites, which the harness compresses. */
bool fuzz_sites(const uint8_t *bytes, size_t size) {
  enum { HEAD_BYTES = 9 };
  const uint8_t *line_end = memchr(bytes, '\n', size);
  if (!line_end || bytes + size - line_end <= HEAD_BYTES)
    return false;
  const uint8_t *head = line_end + 1;
  const size_t plain_size = (size_t)(bytes + size - head) - HEAD_BYTES;
  char *note = strndup((const char *)bytes, (size_t)(line_end - bytes));
  uLongf packed_size = compressBound(plain_size);
  uint8_t *packed = malloc(HEAD_BYTES + packed_size);
  promise(note && packed);
  memcpy(packed, head, HEAD_BYTES);
  promise(compress(packed + HEAD_BYTES, &packed_size, head + HEAD_BYTES, plain_size) == Z_OK);
  genome_layout layout;
  const bool is_ours = genome_layout_parse(&layout, note);
  promise(!is_ours || layout.least_share <= GENOME_WHOLE_SHARE);
  const bool is_list = match_sites(packed, HEAD_BYTES + packed_size);
  free(packed);
  free(note);
  return is_ours && is_list;
}
#endif
