#include "genome/read/record.h"

#include <htslib/vcf.h>
#include <string.h>
#include <strings.h>

#include "genome/read/alleles.h"

typedef struct {
  int copies, missing, ploidy;
} tally;

static tally count_allele(const genome_record *record, size_t sample, int allele) {
  tally count = {0};
  for (; count.ploidy < record->ploidy; count.ploidy++) {
    int32_t value = record->genotypes[sample * (size_t)record->ploidy + (size_t)count.ploidy];
    if (value == bcf_int32_vector_end)
      break;
    if (value < 0 || bcf_gt_is_missing(value))
      count.missing++;
    else
      count.copies += bcf_gt_allele(value) == allele;
  }
  return count;
}

static bool is_whole(tally count) {
  return count.ploidy > 0 && count.missing == 0;
}

static bool is_bases(const char *allele) {
  return allele[strspn(allele, "ACGTNacgtn")] == '\0';
}

/* Keeps each sample's copies of an alternative, which the reference allele then cannot have. */
static bool take_alternative(genome_calls *calls, size_t variant, const genome_record *record,
                             int allele) {
  genome_call *cells = genome_calls_alternative(
      calls, variant, is_bases(record->alleles[allele]) ? record->alleles[0] : "",
      record->alleles[allele]);
  for (size_t sample = 0; cells && sample < calls->sample_count; sample++) {
    tally count = count_allele(record, sample, allele);
    if (is_whole(count) || count.copies > 0)
      genome_call_set(&cells[sample], count.copies, count.ploidy);
  }
  return cells != NULL;
}

/* Where a site is split into a record for each alternative, 0 stands for any of the others too. So
 * a reference effect allele starts with every copy, and loses those of each alternative. */
static bool take_match(genome_calls *calls, size_t variant, const genome_record *record, int effect,
                       genome_outcome outcome) {
  genome_calls_note(calls, variant, GENOME_UNCALLED);
  for (size_t sample = 0; sample < calls->sample_count; sample++) {
    tally count = count_allele(record, sample, effect);
    if (is_whole(count)) {
      genome_calls_set(calls, variant, sample, record->place.chromosome,
                       effect == 0 ? count.ploidy : count.copies, count.ploidy);
      genome_calls_note(calls, variant, outcome);
    }
  }
  calls->sites[variant].effect_is_reference |= effect == 0;
  for (int allele = 1; effect == 0 && allele < record->allele_count; allele++)
    if (!take_alternative(calls, variant, record, allele))
      return false;
  return true;
}

static void doubt_carriers(genome_calls *calls, size_t variant, const genome_record *record,
                           int allele) {
  for (size_t sample = 0; sample < calls->sample_count; sample++)
    if (count_allele(record, sample, allele).copies > 0)
      genome_calls_doubt(calls, variant, sample);
}

static void doubt_all_but_reference(genome_calls *calls, size_t variant,
                                    const genome_record *record) {
  for (size_t sample = 0; sample < calls->sample_count; sample++) {
    tally count = count_allele(record, sample, 0);
    if (!is_whole(count) || count.copies < count.ploidy)
      genome_calls_doubt(calls, variant, sample);
  }
}

/* A record of the variant's site with other alleles. An indel leaves a SNP's base as it is, and
 * another base is plainly not the score's. Any other change may hide the variant. */
static bool take_sibling(genome_calls *calls, size_t index, const genome_record *record) {
  const genome_variant *variant = &calls->score->variants[index];
  const char *reference = record->alleles[0];
  bool is_snp = genome_is_snp(variant);
  bool is_foreign = is_snp && genome_fit_reference(variant, false, reference) == GENOME_NO_FIT &&
                    genome_fit_reference(variant, calls->flip_strands, reference) == GENOME_NO_FIT;
  for (size_t sample = 0; sample < calls->sample_count; sample++)
    if (is_foreign || !is_whole(count_allele(record, sample, 0)))
      genome_calls_doubt(calls, index, sample);
  if (record->place.position != variant->place.position)
    doubt_all_but_reference(calls, index, record);
  for (int allele = 1; !is_foreign && allele < record->allele_count; allele++) {
    const char *bases = record->alleles[allele];
    bool is_plain = is_snp && *bases && is_bases(bases);
    if (is_plain && strncasecmp(bases, reference, 1) == 0)
      continue;
    if (!is_plain || strcasecmp(bases + 1, reference + 1) != 0)
      doubt_carriers(calls, index, record, allele);
    if (!take_alternative(calls, index, record, allele))
      return false;
  }
  return true;
}

static const char *take_variant(genome_calls *calls, size_t index, const genome_record *record) {
  static const char *const crowded = "gives its site over 1,000 alleles";
  const genome_variant *variant = &calls->score->variants[index];
  genome_outcome outcome = GENOME_MATCHED;
  int effect = genome_fit_record(variant, false, record->alleles, record->allele_count);
  if (effect == GENOME_NO_FIT) {
    effect = genome_fit_record(variant, true, record->alleles, record->allele_count);
    outcome = calls->flip_strands ? GENOME_FLIPPED : GENOME_OTHER_STRAND;
  }
  /* A structural variant often has a copy number in place of GT. */
  if (effect == GENOME_NO_FIT ||
      (!record->ploidy && record->allele_count > 1 && !is_bases(record->alleles[1])))
    outcome = GENOME_OTHER_ALLELES;
  if (outcome < GENOME_FLIPPED) {
    genome_calls_note(calls, index, outcome);
    return take_sibling(calls, index, record) ? NULL : crowded;
  }
  if (record->ploidy == 0)
    return "has no GT field; dosages and likelihoods are not supported";
  if (record->ploidy > 2)
    return "has a call of more than two alleles";
  return take_match(calls, index, record, effect, outcome) ? NULL : crowded;
}

const char *genome_take_record(genome_calls *calls, const genome_record *record) {
  for (size_t i = 0; i < calls->sample_count * (size_t)record->ploidy; i++)
    if (record->genotypes[i] > 0 && bcf_gt_allele(record->genotypes[i]) >= record->allele_count)
      return "calls an allele that it does not list";
  for (size_t i = calls->hit_count; i < calls->touched_count; i++)
    doubt_all_but_reference(calls, calls->hits[i], record);
  const char *fault = NULL;
  for (size_t i = 0; !fault && i < calls->hit_count; i++)
    fault = take_variant(calls, calls->hits[i], record);
  return fault;
}
