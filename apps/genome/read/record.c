#include "genome/read/record.h"

#include <string.h>
#include <strings.h>

#include "genome/read/alleles.h"

static bool is_bases(const char *allele) {
  return allele[strspn(allele, "ACGTNacgtn")] == '\0';
}

static void mark_carriers(genome_calls *calls, size_t variant, const genome_record *record,
                          int allele, genome_call state) {
  for (size_t sample = 0; sample < calls->sample_count; sample++)
    if (genome_count_allele(record, sample, allele).copies > 0)
      genome_calls_raise(calls, variant, sample, state);
}

/* Keeps each sample's copies of an alternative, which the reference allele then cannot have. */
static bool take_alternative(genome_calls *calls, size_t variant, const genome_record *record,
                             int allele) {
  const char *bases = record->alleles[allele];
  if (genome_is_unspecified(bases))
    return true;
  if (calls->score->variants[variant].paired) {
    mark_carriers(calls, variant, record, allele, GENOME_DISPUTED);
    return true;
  }
  genome_call *cells =
      genome_calls_alternative(calls, variant, is_bases(bases) ? record->alleles[0] : "", bases);
  for (size_t sample = 0; cells && sample < calls->sample_count; sample++) {
    const genome_count count = genome_count_allele(record, sample, allele);
    if (count.is_whole || count.copies > 0)
      genome_call_set(&cells[sample], count.copies, count.ploidy);
  }
  return cells != NULL;
}

/* Where a site is split into a record for each alternative, 0 stands for any of the others too. So
 * a reference effect allele starts with every copy, and loses those of each alternative. A paired
 * site has only its two alleles, or no call. */
static bool take_match(genome_calls *calls, size_t index, const genome_record *record, int effect,
                       genome_outcome outcome) {
  const genome_variant *variant = &calls->score->variants[index],
                       reversed = genome_reversed(variant);
  const bool loses = effect == 0 && !variant->paired;
  genome_calls_note(calls, index, record->failed_filter ? GENOME_FILTERED : GENOME_UNCALLED);
  for (size_t sample = 0; sample < calls->sample_count; sample++) {
    const genome_count count = genome_count_allele(record, sample, effect);
    if (count.is_whole) {
      genome_calls_set(calls, index, sample, record->place.chromosome,
                       loses ? count.ploidy * GENOME_COPY : count.copies, count.ploidy);
      genome_calls_note(calls, index, outcome);
    }
  }
  calls->sites[index].effect_is_reference |= loses;
  const int other = variant->paired ? genome_fit_record(&reversed, outcome == GENOME_FLIPPED,
                                                        record->alleles, record->allele_count)
                                    : GENOME_NO_FIT;
  for (int allele = !variant->paired; (loses || variant->paired) && allele < record->allele_count;
       allele++)
    if (allele != effect && allele != other && !take_alternative(calls, index, record, allele))
      return false;
  return true;
}

/* A record that begins elsewhere. It hides the variant in a sample whose call is missing or has an
 * allele that reaches it. A call of the reference bases there, or of a block, vouches for it. */
static void take_neighbour(genome_calls *calls, size_t index, const genome_record *record) {
  const uint32_t position = calls->score->variants[index].place.position;
  const bool vouches = position >= record->place.position &&
                       (record->is_block || position <= genome_allele_end(record, 0));
  for (size_t sample = 0; sample < calls->sample_count; sample++) {
    const bool is_whole = genome_count_allele(record, sample, 0).is_whole;
    if (position <= genome_call_end(record, sample) && (vouches || !is_whole))
      genome_calls_raise(calls, index, sample, is_whole ? GENOME_COVERED : GENOME_DOUBTED);
  }
  for (int allele = 1; allele < record->allele_count; allele++)
    if (position <= genome_allele_end(record, allele))
      mark_carriers(calls, index, record, allele, GENOME_DOUBTED);
}

static bool changes_first_base(const genome_record *record) {
  for (int allele = 1; allele < record->allele_count; allele++)
    if (is_bases(record->alleles[allele]) &&
        strncasecmp(record->alleles[allele], record->alleles[0], 1) != 0)
      return true;
  return false;
}

/* A record of the variant's site with other alleles. An indel leaves a SNP's base as it is, and
 * another base is plainly not the score's. Any other change may hide the variant. A record that
 * speaks only of another kind of change leaves the variant absent. */
static bool take_sibling(genome_calls *calls, size_t index, const genome_record *record) {
  const genome_variant *variant = &calls->score->variants[index];
  const char *reference = record->alleles[0];
  const bool is_snp = genome_is_snp(variant);
  const bool is_off_strand =
      is_snp && genome_fit_reference(variant, false, reference) == GENOME_NO_FIT;
  const bool is_foreign =
      is_off_strand && genome_fit_reference(variant, true, reference) == GENOME_NO_FIT;
  /* A third base speaks against a flip that only the reference base suggests. */
  const bool is_unclear = is_foreign || (is_off_strand && changes_first_base(record));
  const bool is_moved = record->place.position != variant->place.position;
  for (size_t sample = 0; sample < calls->sample_count; sample++) {
    const bool is_whole = genome_count_allele(record, sample, 0).is_whole;
    if (is_unclear || !is_whole || !is_moved)
      genome_calls_raise(calls, index, sample,
                         is_whole && !is_unclear ? GENOME_COVERED : GENOME_DOUBTED);
  }
  if (is_foreign)
    genome_calls_note(calls, index, GENOME_OTHER_ALLELES);
  for (int allele = 1; !is_foreign && allele < record->allele_count; allele++) {
    const char *bases = record->alleles[allele];
    const bool is_plain = is_snp && *bases && is_bases(bases);
    if (is_moved)
      mark_carriers(calls, index, record, allele, GENOME_DOUBTED);
    if (is_plain && strncasecmp(bases, reference, 1) == 0)
      continue;
    if (is_bases(bases) && (is_snp || strlen(bases) > 1 || strlen(reference) > 1))
      genome_calls_note(calls, index, GENOME_OTHER_ALLELES);
    if (!is_plain || strcasecmp(bases + 1, reference + 1) != 0)
      mark_carriers(calls, index, record, allele, GENOME_DOUBTED);
    if (!take_alternative(calls, index, record, allele))
      return false;
  }
  return true;
}

static const char *take_variant(genome_calls *calls, size_t index, const genome_record *record) {
  static const char *const crowded = "gives its site over 1,000 alleles";
  const genome_variant *variant = &calls->score->variants[index];
  const bool has_calls = record->ploidy || record->dosages.each;
  int effect = genome_fit_record(variant, false, record->alleles, record->allele_count);
  const bool flipped = effect == GENOME_NO_FIT;
  if (flipped)
    effect = genome_fit_record(variant, true, record->alleles, record->allele_count);
  /* A structural variant often has a copy number in place of GT. */
  if (effect == GENOME_NO_FIT ||
      (!has_calls && record->allele_count > 1 && !is_bases(record->alleles[1])))
    return take_sibling(calls, index, record) ? NULL : crowded;
  if (flipped && !genome_may_flip(variant, calls->flip_strands)) {
    genome_calls_note(calls, index, GENOME_OTHER_STRAND);
    return NULL;
  }
  if (!has_calls && !record->is_block)
    return "has neither GT nor DS; likelihoods are not supported";
  if (record->ploidy > 2)
    return "has a call of more than two alleles";
  if (record->is_block)
    ++*(flipped ? &calls->flipped_bases : &calls->forward_bases);
  return take_match(calls, index, record, effect, flipped ? GENOME_FLIPPED : GENOME_MATCHED)
             ? NULL
             : crowded;
}

const char *genome_take_record(genome_calls *calls, const genome_record *record) {
  for (size_t i = calls->hit_count; i < calls->touched_count; i++)
    take_neighbour(calls, calls->hits[i], record);
  const char *fault = NULL;
  for (size_t i = 0; !fault && i < calls->hit_count; i++)
    fault = take_variant(calls, calls->hits[i], record);
  return fault;
}
