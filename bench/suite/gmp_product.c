#include "suite/gmp_product.h"

typedef struct {
  size_t bits;
  gmp_randstate_t random;
  mpz_t a, b, product;
} factors;

static bool prepare(void *context) {
  factors *at = context;
  mpz_urandomb(at->a, at->random, at->bits);
  mpz_urandomb(at->b, at->random, at->bits);
  mpz_setbit(at->a, at->bits - 1);
  mpz_setbit(at->b, at->bits - 1);
  return true;
}

static bool multiply(void *context) {
  factors *at = context;
  mpz_mul(at->product, at->a, at->b);
  return true;
}

static bool check(void *context) {
  const factors *at = context;
  const unsigned long prime = 2147483647;
  return (uint64_t)mpz_fdiv_ui(at->a, prime) * mpz_fdiv_ui(at->b, prime) % prime ==
         mpz_fdiv_ui(at->product, prime);
}

bench_task suite_gmp_product_task(size_t bits) {
  factors *at = app_zeroed(1, sizeof *at);
  at->bits = bits;
  gmp_randinit_default(at->random);
  mpz_inits(at->a, at->b, NULL);
  mpz_init2(at->product, 2 * bits);
  return (bench_task){"mpz_mul", at, prepare, multiply, check, 1};
}

void suite_gmp_product_release(const bench_task *task) {
  factors *at = task->context;
  gmp_randclear(at->random);
  mpz_clears(at->a, at->b, at->product, NULL);
  free(at);
}
