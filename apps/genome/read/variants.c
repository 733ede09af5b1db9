#include "genome/read/variants.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/app.h"

enum { BLOCK_BYTES = 1 << 16 };

struct genome_text_block {
  genome_text_block *next;
  size_t left;
  char bytes[]; /* filled from the end */
};

void genome_score_clear(genome_score *score) {
  for (genome_text_block *block = score->texts, *next; block; block = next) {
    next = block->next;
    free(block);
  }
  for (size_t i = 0; i < score->score_count; i++)
    free(score->names[i]);
  free((void *)score->names);
  free(score->variants);
  free(score->weights);
  *score = (genome_score){0};
}

genome_variant *genome_score_add(genome_score *score, genome_variant variant) {
  if (score->variant_count == score->variant_capacity) {
    score->variant_capacity = 2 * score->variant_capacity + 16;
    score->variants = app_resize(score->variants, score->variant_capacity, sizeof variant);
  }
  score->variants[score->variant_count] = variant;
  return &score->variants[score->variant_count++];
}

const char *genome_score_keep_alleles(genome_score *score, const char *text, size_t length) {
  if (!score->texts || score->texts->left <= length) {
    genome_text_block *block = app_zeroed(1, sizeof *block + BLOCK_BYTES + length);
    block->next = score->texts;
    block->left = BLOCK_BYTES + length;
    score->texts = block;
  }
  score->texts->left -= length + 1;
  char *copy = score->texts->bytes + score->texts->left;
  for (size_t i = 0; i < length; i++)
    copy[i] = (char)(text[i] == ',' ? '/' : toupper(text[i] & 255));
  return copy;
}

bool genome_is_in_score(const genome_score *score, size_t variant, size_t which) {
  return score->score_count <= 1 ||
         score->weights[score->variants[variant].first_term * score->score_count + which] != 0;
}

genome_variant genome_reversed(const genome_variant *variant) {
  genome_variant reversed = *variant;
  reversed.effect = variant->others;
  reversed.others = variant->effect;
  if (variant->reference != GENOME_EITHER)
    reversed.reference = variant->reference == GENOME_EFFECT ? GENOME_OTHER : GENOME_EFFECT;
  return reversed;
}
