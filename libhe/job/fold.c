#include "job/fold.h"

#include "arith/arith.h"
#include "base/memory.h"

static void scale_type(he_type *type, uint64_t factor) {
  mpz_mul_ui(type->low, type->low, factor);
  mpz_mul_ui(type->high, type->high, factor);
  type->declared = false;
}

void he_fold_total_type(he_type *out, const he_result *result, uint64_t rows) {
  he_type_copy(out, &result->type);
  if (result->fold == HE_FOLD_SUM || rows == 0)
    scale_type(out, rows);
}

void he_fold_block_type(he_type *out, const he_result *result, uint64_t blocks, unsigned slots) {
  he_fold_total_type(out, result, blocks);
  if (result->fold == HE_FOLD_SUM && slots > 1) {
    he_type zero; /* what a slot with no row holds */
    he_type_init(&zero);
    he_type_widen(out, &zero);
    he_type_clear(&zero);
  }
}

size_t he_fold_block_bits(const he_result *result, uint64_t blocks, unsigned slots) {
  he_type type;
  he_type_init(&type);
  he_fold_block_type(&type, result, blocks, slots);
  const size_t bits = he_type_bits(&type);
  he_type_clear(&type);
  return bits;
}

void he_fold_mask(he_builder *builder, he_word *out, const he_result *result, const he_word *word,
                  he_wire mask) {
  he_word neutral;
  he_word_init(&neutral);
  if (result->fold != HE_FOLD_SUM)
    he_word_constant(builder, &neutral,
                     result->fold == HE_FOLD_MIN ? result->type.high : result->type.low);
  he_fold_block_type(&out->type, result, 1, builder->params->slots);
  he_arith_select(builder, out, mask, word, &neutral);
  he_word_clear(&neutral);
}

static void fold_pair(he_builder *builder, he_word *out, he_fold fold, const he_word *a,
                      const he_word *b) {
  if (fold == HE_FOLD_MIN)
    he_arith_min(builder, out, a, b);
  else if (fold == HE_FOLD_MAX)
    he_arith_max(builder, out, a, b);
  else
    he_arith_sum(builder, out, (const he_term[]){{.x = a}, {.x = b}}, 2);
}

static void sum_words(he_builder *builder, he_word *out, const he_word *words, size_t count) {
  he_term *terms = he_alloc(count, sizeof *terms);
  if (!terms) {
    he_circuit_fail(builder->circuit, HE_ERR_MEMORY);
    return;
  }
  for (size_t i = 0; i < count; i++)
    terms[i].x = &words[i];
  he_arith_sum(builder, out, terms, count);
  he_free(terms);
}

void he_fold_words(he_builder *builder, he_word *out, he_fold fold, const he_word *words,
                   size_t count) {
  if (count == 1) {
    he_arith_convert(builder, out, words);
  } else if (fold == HE_FOLD_SUM) {
    sum_words(builder, out, words, count);
  } else {
    he_word halves[2];
    const size_t starts[] = {0, count / 2, count};
    for (size_t i = 0; i < 2; i++) {
      he_word_init(&halves[i]);
      he_type_copy(&halves[i].type, &out->type);
      he_fold_words(builder, &halves[i], fold, words + starts[i], starts[i + 1] - starts[i]);
    }
    fold_pair(builder, out, fold, &halves[0], &halves[1]);
    he_word_clear(&halves[0]);
    he_word_clear(&halves[1]);
  }
}

/* By 2^power. The engines rotate by powers of four, so an odd power takes two steps. */
static void rotate_word(he_builder *builder, he_word *out, const he_word *word, unsigned power) {
  const size_t bits = he_type_bits(&word->type);
  he_wire *wires = he_alloc(bits, sizeof *wires);
  if (!wires) {
    he_circuit_fail(builder->circuit, HE_ERR_MEMORY);
    return;
  }
  for (size_t i = 0; i < bits; i++) {
    wires[i] = he_word_bit(word, i);
    for (unsigned step = 0; step <= power % 2; step++)
      wires[i] = he_circuit_rotate(builder->circuit, wires[i], power / 2);
  }
  he_word_of_wires(builder, out, &word->type, wires);
  he_free(wires);
}

/* Makes *far the fold of `near` and *far moved by 2^power slots. The two may be the same. */
static void prepend(he_builder *builder, he_word *far, he_fold fold, const he_word *near,
                    unsigned power) {
  he_word moved, folded;
  he_word_init(&moved);
  he_word_init(&folded);
  rotate_word(builder, &moved, far, power);
  he_type_copy(&folded.type, &near->type);
  if (fold == HE_FOLD_SUM) {
    mpz_add(folded.type.low, folded.type.low, far->type.low);
    mpz_add(folded.type.high, folded.type.high, far->type.high);
  }
  fold_pair(builder, &folded, fold, near, &moved);
  he_word_clear(&moved);
  he_word_clear(far);
  *far = folded;
}

static void copy_word(he_builder *builder, he_word *out, const he_word *word) {
  he_type_copy(&out->type, &word->type);
  he_arith_convert(builder, out, word);
}

void he_fold_slots(he_builder *builder, he_word *out, he_fold fold, const he_word *word) {
  const unsigned slots = builder->params->slots;
  /* In slot j, `window` folds the 2^power slots from j, and `total` as many as the bits of
   * `slots` so far add up to. */
  he_word window, total;
  he_word_init(&window);
  he_word_init(&total);
  copy_word(builder, &window, word);
  for (unsigned power = 0; slots >> power; power++) {
    const bool is_first = slots % (1U << power) == 0;
    if (slots >> power & 1 && is_first)
      copy_word(builder, &total, &window);
    else if (slots >> power & 1)
      prepend(builder, &total, fold, &window, power);
    if (slots >> (power + 1))
      prepend(builder, &window, fold, &window, power);
  }
  he_arith_convert(builder, out, &total);
  he_word_clear(&window);
  he_word_clear(&total);
}
