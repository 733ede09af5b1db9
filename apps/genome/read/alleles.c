#include "genome/read/alleles.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct {
  const char *bases;
  size_t length;
} allele;

static allele first_allele(const char *list, bool flipped) {
  static const char bases[] = "ACGT", complements[] = "TGCA";
  size_t length = strcspn(list, "/");
  const char *base = flipped && length == 1 ? strchr(bases, *list) : NULL;
  return (allele){base ? complements + (base - bases) : list, length};
}

/* NULL after the last. */
static const char *rest_of(const char *list) {
  const char *slash = strchr(list, '/');
  return slash ? slash + 1 : NULL;
}

bool genome_is_snp(const genome_variant *variant) {
  for (const char *list = variant->others; list; list = rest_of(list))
    if (first_allele(list, false).length > 1)
      return false;
  return strlen(variant->effect) == 1;
}

bool genome_is_unspecified(const char *text) {
  return strcmp(text, "<*>") == 0 || strcmp(text, "<NON_REF>") == 0;
}

bool genome_may_flip(const genome_variant *variant, bool flip_strands) {
  return *variant->others || flip_strands;
}

static bool begins_with(const char *text, allele start) {
  return start.length > 0 && strncasecmp(text, start.bases, start.length) == 0;
}

static int find(allele sought, const char *suffix, char *const *alleles, int count) {
  for (int i = 0; i < count; i++)
    if (begins_with(alleles[i], sought) && strcasecmp(alleles[i] + sought.length, suffix) == 0)
      return i;
  return GENOME_NO_FIT;
}

/* A record that also holds a longer deletion pads every allele with the same reference bases. */
static int fit_pair(allele effect, allele other, char *const *alleles, int count) {
  bool effect_begins = begins_with(alleles[0], effect),
       other_begins = begins_with(alleles[0], other);
  const char *padding = "";
  if (effect_begins && (!other_begins || effect.length > other.length))
    padding = alleles[0] + effect.length;
  else if (other_begins)
    padding = alleles[0] + other.length;
  if (find(other, padding, alleles, count) == GENOME_NO_FIT)
    return GENOME_NO_FIT;
  return find(effect, padding, alleles, count);
}

int genome_fit_record(const genome_variant *variant, bool flipped, char *const *alleles,
                      int count) {
  allele effect = first_allele(variant->effect, flipped);
  bool is_snp = strlen(alleles[0]) == 1, all_reference = true;
  for (int i = 1; i < count; i++) {
    bool is_symbol = alleles[i][0] == '<';
    is_snp &= is_symbol || strlen(alleles[i]) == 1;
    all_reference &= genome_is_unspecified(alleles[i]);
  }
  /* Two ALTs may be the complements of a variant that is on the record's own strand. */
  if (flipped && *variant->others && genome_fit_reference(variant, true, alleles[0]) < 0)
    return GENOME_NO_FIT;
  for (const char *list = variant->others; list; list = rest_of(list)) {
    allele other = first_allele(list, flipped);
    bool wants_snp = effect.length == 1 && other.length <= 1;
    if (flipped && !wants_snp)
      continue;
    int index = GENOME_NO_FIT;
    if (all_reference && is_snp && wants_snp) {
      index = genome_fit_reference(variant, flipped, alleles[0]);
      index = index == 1 ? 0 : index == 0 ? count : index;
    } else if (other.length > 0) {
      index = fit_pair(effect, other, alleles, count);
    } else if (is_snp == wants_snp) {
      index = find(effect, "", alleles, count);
    }
    if (index != GENOME_NO_FIT)
      return index;
  }
  return GENOME_NO_FIT;
}

/* Chips write I for the longer allele of an indel and D for the shorter. */
static char letter_of(allele own, allele rival) {
  size_t own_bases = *own.bases == '-' ? 0 : own.length;
  size_t rival_bases = *rival.bases == '-' ? 0 : rival.length;
  if (rival.length > 0 && own_bases != rival_bases)
    return own_bases > rival_bases ? 'I' : 'D';
  return (char)(own_bases == 1 ? *own.bases : '?');
}

int genome_fit_letters(const genome_variant *variant, bool flipped, const char *letters) {
  allele effect = first_allele(variant->effect, flipped);
  char effect_letter = letter_of(effect, first_allele(variant->others, flipped));
  int copies = 0;
  bool is_mixed = false;
  for (; *letters; letters++) {
    int letter = toupper((unsigned char)*letters);
    bool fits = letter == effect_letter;
    copies += fits;
    is_mixed |= letters[1] && toupper((unsigned char)letters[1]) != letter;
    if (!*variant->others)
      fits |= strchr("ACGT", letter) && strchr("ACGT", effect_letter);
    for (const char *list = variant->others; list && *list; list = rest_of(list))
      fits |= letter == letter_of(first_allele(list, flipped), effect);
    if (!fits)
      return GENOME_NO_FIT;
  }
  /* Two different letters are both of the site's alleles, so one must be the effect allele. */
  return is_mixed && copies == 0 && !*variant->others ? GENOME_NO_FIT : copies;
}

int genome_fit_reference(const genome_variant *variant, bool flipped, const char *bases) {
  allele effect = first_allele(variant->effect, flipped);
  bool is_effect = begins_with(bases, effect);
  bool is_other =
      !*variant->others && effect.length == 1 && !is_effect && *bases && strchr("ACGTacgt", *bases);
  for (const char *list = variant->others; list; list = rest_of(list)) {
    allele other = first_allele(list, flipped);
    if (flipped && (effect.length > 1 || other.length > 1))
      return GENOME_NO_FIT;
    is_other |= begins_with(bases, other);
  }
  if (is_effect && is_other && variant->reference != GENOME_EITHER)
    return variant->reference == GENOME_EFFECT;
  return is_effect == is_other ? GENOME_NO_FIT : is_effect;
}

static bool is_listed(allele sought, const char *list) {
  for (; list; list = rest_of(list))
    if (first_allele(list, false).length == sought.length && begins_with(list, sought))
      return true;
  return false;
}

bool genome_fit_site(const genome_variant *variant, bool flipped, const genome_variant *site) {
  const bool is_snp = genome_is_snp(variant);
  if ((flipped && !is_snp) || !is_listed(first_allele(variant->effect, flipped), site->effect))
    return false;
  if (!*variant->others || !*site->others)
    return is_snp == genome_is_snp(site);
  for (const char *list = variant->others; list; list = rest_of(list))
    if (is_listed(first_allele(list, flipped), site->others))
      return true;
  return false;
}
