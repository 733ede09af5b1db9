/* Fills in absent sites from a reference genome. */
#include <errno.h>
#include <htslib/faidx.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "genome/read/alleles.h"
#include "genome/read/load.h"

/* Builds the index in a folder that is gone again on return. */
static faidx_t *index_aside(const char *fasta) {
  const char *parent = getenv("TMPDIR");
  char folder[PATH_MAX], offsets[PATH_MAX + 8], blocks[PATH_MAX + 8];
  snprintf(folder, sizeof folder, "%s/he-genome-XXXXXX",
           parent && *parent == '/' ? parent : "/tmp");
  if (!mkdtemp(folder))
    return NULL;
  snprintf(offsets, sizeof offsets, "%s/fai", folder);
  snprintf(blocks, sizeof blocks, "%s/gzi", folder);
  faidx_t *index = fai_load3(fasta, offsets, blocks, FAI_CREATE);
  unlink(offsets);
  unlink(blocks);
  rmdir(folder);
  return index;
}

/* htslib opens this one by name, and a name that begins with a slash is never a URL. */
static faidx_t *open_reference(const char *path, csv_report *report) {
  char *fasta = realpath(path, NULL);
  if (!fasta) {
    csv_complain(report, 0, 0, "cannot open it: %s", strerror(errno));
    return NULL;
  }
  faidx_t *index = fai_load3(fasta, NULL, NULL, 0);
  if (!index)
    index = index_aside(fasta);
  if (!index)
    csv_complain(report, 0, 0,
                 "cannot index it: it must be FASTA with lines of one length, plain or compressed "
                 "with bgzip (not gzip)");
  free(fasta);
  return index;
}

static bool find_chromosomes(const char **names, const genome_calls *calls, const faidx_t *index,
                             csv_report *report) {
  const char *expected = calls->score->build ? calls->score->build : calls->build;
  for (int i = 0; i < faidx_nseq(index); i++) {
    const char *name = faidx_iseq(index, i);
    const char *build = genome_build_of_contig(name, faidx_seq_len(index, name));
    if (build && expected && build != expected)
      return CSV_FAIL(report, 0, 0,
                      "the genome builds differ: the reference is %s and the score is on %s", build,
                      expected);
    if (!genome_builds_differ(calls))
      names[genome_chromosome(name)] = name;
  }
  names[0] = NULL;
  return true;
}

/* Silence means the reference only on a chromosome that the file covers, and never in a gVCF, whose
 * gaps were not sequenced. Nor does it tell who has a Y chromosome. */
static void settle_samples(genome_calls *calls, size_t at, bool is_effect) {
  const unsigned chromosome = calls->score->variants[at].place.chromosome;
  const bool trusts_silence =
      !calls->is_gvcf && calls->has_records[chromosome] && chromosome != CHROMOSOME_Y;
  calls->sites[at].effect_is_reference = is_effect;
  for (size_t sample = 0; sample < calls->sample_count; sample++) {
    const genome_call call = *genome_call_of(calls, at, sample);
    if (call == GENOME_COVERED || (call == GENOME_UNSEEN && trusts_silence)) {
      genome_calls_set(calls, at, sample, chromosome, is_effect * GENOME_COPY, 1);
      calls->outcomes[at] = calls->is_gvcf ? GENOME_MATCHED : GENOME_FROM_REFERENCE;
    }
  }
}

static bool fill_variant(genome_calls *calls, size_t at, const faidx_t *index, const char *name) {
  const genome_variant *variant = &calls->score->variants[at];
  hts_pos_t start = (hts_pos_t)variant->place.position - 1, length;
  genome_calls_note(calls, at, GENOME_UNCLEAR_REFERENCE);
  if (!name || start < 0 || start >= faidx_seq_len(index, name))
    return true;
  hts_pos_t end = start + (hts_pos_t)(strlen(variant->effect) + strlen(variant->others));
  char *bases = faidx_fetch_seq64(index, name, start, end, &length);
  if (!bases)
    return false;
  const int forward = genome_fit_reference(variant, false, bases),
            flipped = genome_fit_reference(variant, true, bases);
  free(bases);
  /* A lone effect allele that complements the reference may be the reference, or its ALT. */
  if ((forward == GENOME_NO_FIT && flipped == GENOME_NO_FIT) ||
      (!*variant->others && calls->flip_strands && flipped == 1))
    return true;
  ++*(forward == GENOME_NO_FIT ? &calls->flipped_bases : &calls->forward_bases);
  settle_samples(calls, at, (forward == GENOME_NO_FIT ? flipped : forward) == 1);
  return true;
}

bool genome_calls_fill(genome_calls *calls, const char *path, csv_report *report) {
  report->file = path;
  if (calls->is_chip) {
    csv_note(report, 0, "it is not used, since a site that a chip does not test is unknown");
    return true;
  }
  faidx_t *index = open_reference(path, report);
  if (!index)
    return false;
  const char *names[CHROMOSOME_MT + 1] = {0};
  bool done = find_chromosomes(names, calls, index, report);
  for (size_t i = 0; done && i < calls->score->variant_count; i++)
    if (calls->outcomes[i] == GENOME_ABSENT || calls->outcomes[i] == GENOME_OTHER_ALLELES)
      done = fill_variant(calls, i, index, names[calls->score->variants[i].place.chromosome]) ||
             CSV_FAIL(report, 0, 0, "it is truncated, or its .fai index is out of date");
  fai_destroy(index);
  return done && genome_calls_check_strands(calls, report);
}
