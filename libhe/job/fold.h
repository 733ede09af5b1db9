/* Circuits that make many values one: across blocks, and then across slots. */
#ifndef HE_JOB_FOLD_H
#define HE_JOB_FOLD_H

#include "eval/bits.h"
#include "expr/expr.h"

/* The fold of some blocks, slot by slot. Its type is he_fold_block_type's. */
typedef struct {
  uint64_t blocks;
  unsigned level; /* how many whole merges lie behind it */
  unsigned added; /* how many more of that level a running partial has taken in */
  he_owned_bits run;
} he_partial;

/* The type of a fold over `blocks` blocks, slot by slot. */
void he_fold_block_type(he_type *out, const he_result *result, uint64_t blocks, unsigned slots);
size_t he_fold_block_bits(const he_result *result, uint64_t blocks, unsigned slots);
/* The type of a fold over `rows` rows. */
void he_fold_total_type(he_type *out, const he_result *result, uint64_t rows);

/* `word` in the slots of `mask`, and in the others a value that changes no fold. */
void he_fold_mask(he_builder *builder, he_word *out, const he_result *result, const he_word *word,
                  he_wire mask);
/* Folds at least one word, slot by slot. The caller sets out->type. */
void he_fold_words(he_builder *builder, he_word *out, he_fold fold, const he_word *words,
                   size_t count);
/* Leaves the fold of all the slots in every slot. The caller sets out->type. */
void he_fold_slots(he_builder *builder, he_word *out, he_fold fold, const he_word *word);

#endif
