/* A circuit on slices. A slice is one ciphertext with a number modulo t in each of its slots, and
 * every gate works on all the slots at once. */
#ifndef HE_CIRCUIT_SLICES_H
#define HE_CIRCUIT_SLICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HE_SLICE_NONE = INT32_MAX };

/* weight * left * right, or weight * left if `right` is HE_SLICE_NONE. Both are earlier nodes. Of a
 * product, only `right` may be a mask. Needs: 0 < |weight| <= t/2. */
typedef struct {
  uint32_t left, right;
  int32_t weight;
} he_slice_term;

typedef enum {
  HE_SLICE_INPUT, /* the stored slice numbered `argument` */
  HE_SLICE_MASK,  /* the public slots, each 0 or 1, numbered `argument` */
  HE_SLICE_SUM    /* `argument`, which is below t, plus the terms; there may be none */
} he_slice_op;

/* All the products of one sum share one relinearisation. */
typedef struct {
  he_slice_op op;
  uint32_t argument;
  uint32_t first_term, term_count;
  uint32_t part; /* of the program, to charge it to */
} he_slice_node;

/* The sum over all slots of its terms, in which `right` is a mask or HE_SLICE_NONE. */
typedef struct {
  uint32_t first_term, term_count;
  uint32_t most; /* the sum is from 0 to this, inclusive; at least 1 */
  uint32_t part;
} he_slice_total;

/* Starts zeroed. Nodes that no output needs are not run. */
typedef struct {
  he_slice_node *nodes;
  he_slice_term *terms;
  he_slice_total *totals; /* outputs */
  uint32_t *kept;         /* outputs: nodes whose every slot is 0 or 1 */
  size_t node_count, term_count, total_count, kept_count;
  size_t node_capacity, term_capacity, total_capacity, kept_capacity;
  bool failed; /* memory ran out, and later calls add nothing */
} he_slice_circuit;

void he_slice_circuit_clear(he_slice_circuit *circuit);
/* These copy the terms. The first gives the new node. */
uint32_t he_slice_add_node(he_slice_circuit *circuit, he_slice_op op, uint32_t argument,
                           const he_slice_term *terms, size_t count, uint32_t part);
void he_slice_add_total(he_slice_circuit *circuit, const he_slice_term *terms, size_t count,
                        uint32_t most, uint32_t part);
void he_slice_keep(he_slice_circuit *circuit, uint32_t node);

#endif
