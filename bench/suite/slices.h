/* Work on packed ciphertexts, as tasks to time. */
#ifndef BENCH_SUITE_SLICES_H
#define BENCH_SUITE_SLICES_H

#include "suite/suite.h"

/* Long QT as bench/peers/lattigo has it: the owner multiplies, and the server counts the rows where
 * qt^2 > 250 rr, on 20 bits. */
enum { SUITE_SLICE_ROWS = 16384, SUITE_COMPARED_BITS = 20 };

typedef struct suite_slices suite_slices;

/* Encrypts random rows. NULL after a failure. */
suite_slices *suite_slices_new(bench_session *bench, const suite_keys *keys);
void suite_slices_free(suite_slices *slices);
/* A bench_input_fn: the same rows, for the peer. */
void suite_slices_write(FILE *file, const void *slices);
uint32_t suite_slices_answer(const suite_slices *slices);

/* Two slices to one, with relinearisation. Neither factor has been used before. As with the peers,
 * the slices have all the primes but one, and the key has all. */
bench_task suite_product_task(suite_slices *slices);
/* From the stored slices to the count's bits, on one thread or two. */
bench_task suite_comparison_task(suite_slices *slices, unsigned threads);

#endif
