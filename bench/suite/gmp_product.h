/* M, the unit of our targets: one mpz_mul of two numbers as long as a ciphertext. */
#ifndef BENCH_SUITE_GMP_PRODUCT_H
#define BENCH_SUITE_GMP_PRODUCT_H

#include "suite/suite.h"

bench_task suite_gmp_product_task(size_t bits);
void suite_gmp_product_release(const bench_task *task);

#endif
