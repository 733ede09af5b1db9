/* Bits on slices. A sum of bits with small weights is free there, a product costs a level, and
 * there are only about ten levels. So each bit is a sum of products that is known to be 0 or 1. */
#ifndef HE_SHALLOW_BUILDER_H
#define HE_SHALLOW_BUILDER_H

#include "base/hash_index.h"
#include "eval/slice_run.h"

/* Twice a node, plus 1 for the inverse of its bit. */
typedef uint32_t he_literal_bit;

/* What is too noisy to be of use is not built, and nor is anything that depends on it. */
enum { HE_BIT_ZERO, HE_BIT_ONE, HE_BIT_TOO_DEEP };

typedef struct {
  const he_params *params;
  he_slice_circuit circuit; /* remembers that memory ran out; all bits are then too deep */
  uint32_t part;            /* of new nodes */
  uint32_t scope;           /* sums are shared only within one; it is 0 outside a table */
  double *noise;            /* [node] */
  uint8_t *depth;           /* [node] */
  size_t noise_capacity, depth_capacity;
  he_index index;
  he_slice_term *scratch;
  size_t scratch_capacity;
  void **owned;
  size_t owned_count, owned_capacity;
} he_shallow;

void he_shallow_init(he_shallow *out, const he_params *params);
void he_shallow_clear(he_shallow *b);
/* Zeroed memory that lasts as long as the builder; NULL once it has failed. */
void *he_shallow_alloc(he_shallow *b, size_t count, size_t size);

static inline uint32_t he_bit_node(he_literal_bit bit) {
  return bit >> 1;
}

static inline he_literal_bit he_bit_not(he_literal_bit bit) {
  return bit ^ 1;
}

static inline bool he_bit_is_constant(he_literal_bit bit) {
  return bit <= HE_BIT_ONE;
}

static inline bool he_bit_is_too_deep(he_literal_bit bit) {
  return he_bit_node(bit) == he_bit_node(HE_BIT_TOO_DEEP);
}

double he_shallow_noise(const he_shallow *b, he_literal_bit bit);
/* The most products on a path to it. */
unsigned he_shallow_depth(const he_shallow *b, he_literal_bit bit);
/* Whether its slots can be read as ordinary bits. */
bool he_shallow_can_keep(const he_shallow *b, he_literal_bit bit);

/* With infinite noise, it stands for a bit that is in no slice. */
he_literal_bit he_shallow_input(he_shallow *b, uint32_t number, double noise);
he_literal_bit he_shallow_mask(he_shallow *b, uint32_t number);

/* weight * left * right. */
typedef struct {
  int32_t weight;
  he_literal_bit left, right;
} he_bit_product;

/* Needs: the sum is 0 or 1. Equal sums are shared. */
he_literal_bit he_shallow_sum(he_shallow *b, const he_bit_product *terms, size_t count);
/* A sum that holds this very bit, which an output may name. Needs: it is not too deep. */
uint32_t he_shallow_output(he_shallow *b, he_literal_bit bit);

/* All the gates on two bits share their one product. */
he_literal_bit he_shallow_and(he_shallow *b, he_literal_bit x, he_literal_bit y);
he_literal_bit he_shallow_xor(he_shallow *b, he_literal_bit x, he_literal_bit y);
/* x + y * z, where that is 0 or 1. */
he_literal_bit he_shallow_add_product(he_shallow *b, he_literal_bit x, he_literal_bit y,
                                      he_literal_bit z);
/* x - y, where that is 0 or 1. */
he_literal_bit he_shallow_without(he_shallow *b, he_literal_bit x, he_literal_bit y);
he_literal_bit he_shallow_select(he_shallow *b, he_literal_bit condition, he_literal_bit if_true,
                                 he_literal_bit if_false);

#endif
