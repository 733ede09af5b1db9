/* Whether the alleles at a site are those of a score's variant. With `flipped`, the variant's
 * bases are taken from the other strand, which only a single base can be. */
#ifndef APPS_GENOME_READ_ALLELES_H
#define APPS_GENOME_READ_ALLELES_H

#include "genome/read/variants.h"

enum { GENOME_NO_FIT = -1 };

bool genome_is_snp(const genome_variant *variant);
/* A gVCF's <NON_REF> or <*>, which stands for any allele that the record does not list. */
bool genome_is_unspecified(const char *allele);
/* Two alleles that fit only the other strand prove it. One alone needs the user's word. */
bool genome_may_flip(const genome_variant *variant, bool flip_strands);
/* The index of the effect allele among a VCF record's, where the reference is first. It is
 * `count` if the record is all reference and that is the other allele. */
int genome_fit_record(const genome_variant *variant, bool flipped, char *const *alleles, int count);
/* The copies of the effect allele in a chip's call, such as "AG", "A" or "DI". */
int genome_fit_letters(const genome_variant *variant, bool flipped, const char *letters);
/* 1 if the reference's `bases` begin with the effect allele, and 0 if with the other. An
 * insertion and a deletion look alike where both do: that is no fit, unless the variant says which
 * is the reference. */
int genome_fit_reference(const genome_variant *variant, bool flipped, const char *bases);
/* Whether a panel's site counts the variant's effect allele. */
bool genome_fit_site(const genome_variant *variant, bool flipped, const genome_variant *site);

#endif
