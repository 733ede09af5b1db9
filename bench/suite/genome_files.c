#include "suite/genome_files.h"

#include <inttypes.h>

enum { SITES_A_CHROMOSOME = 250000, WIDEST_GAP = 1200, MISSING = 3 };

typedef struct {
  unsigned short state[3];
  size_t count;
  unsigned chromosome;
  long position, rsid;
  char reference, alternative;
  int copies; /* of the alternative, or MISSING */
} site_maker;

static void next_site(site_maker *site) {
  if (site->count++ % SITES_A_CHROMOSOME == 0) {
    site->chromosome++;
    site->position = 0;
  }
  site->position += 1 + nrand48(site->state) % WIDEST_GAP;
  /* An odd multiplier gives no two sites the same number. */
  site->rsid = 1 + (long)(site->count * 2654435761U % (1U << 30));
  const long base = nrand48(site->state) / 1024;
  site->reference = "ACGT"[base % 4];
  site->alternative = "ACGT"[(base + 1 + base / 4 % 3) % 4];
  const long call = nrand48(site->state) / 1024;
  site->copies = call % 50 == 0 ? MISSING : (int)(call / 50 % 3);
}

static bool finish(bench_session *bench, FILE *file, const char *path) {
  const bool is_written = file && !ferror(file);
  return (file && fclose(file) == 0 && is_written) || BENCH_FAIL(bench, "cannot write %s", path);
}

bool suite_write_genome(bench_session *bench, const char *path, size_t sites) {
  static const char *const calls[] = {"0/0", "0/1", "1/1", "./."};
  FILE *file = fopen(path, "w");
  if (file)
    fputs("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n", file);
  for (site_maker site = {0}; file && site.count < sites;) {
    next_site(&site);
    fprintf(file, "%u\t%ld\trs%ld\t%c\t%c\t.\tPASS\t.\tGT\t%s\n", site.chromosome, site.position,
            site.rsid, site.reference, site.alternative, calls[site.copies]);
  }
  return finish(bench, file, path);
}

bool suite_write_score(bench_session *bench, long double *expected, const char *path, size_t sites,
                       size_t variants) {
  const int64_t largest = 1000000000000;
  int64_t sum = 0;
  FILE *file = fopen(path, "w");
  if (file)
    fputs("rsID\tchr_name\tchr_position\teffect_allele\tother_allele\teffect_weight\n", file);
  for (site_maker site = {0}; file && site.count < sites;) {
    next_site(&site);
    if (site.count % (sites / variants) != 0)
      continue;
    const int64_t weight = (int64_t)(suite_random() % (uint64_t)(2 * largest)) - largest;
    const bool is_reference = suite_random() >> 63;
    fprintf(file, "rs%ld\t%u\t%ld\t%c\t%c\t%" PRId64 "e-14\n", site.rsid, site.chromosome,
            site.position, is_reference ? site.reference : site.alternative,
            is_reference ? site.alternative : site.reference, weight);
    if (site.copies != MISSING)
      sum += weight * (is_reference ? 2 - site.copies : site.copies);
  }
  *expected = (long double)sum / 1e14L;
  return finish(bench, file, path);
}
