#include "show.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WHOLE_DIGITS = 24, END_DIGITS = 6 };

void split_ciphertext(mpz_t q, mpz_t noise, mpz_srcptr c, mpz_srcptr p) {
  mpz_fdiv_q_2exp(q, p, 1);
  mpz_add(q, q, c);
  mpz_fdiv_q(q, q, p);
  mpz_set(noise, c);
  mpz_submul(noise, p, q);
}

/* A long number keeps both ends, since the last digit has the parity. */
static void write_magnitude(const char *before, mpz_srcptr x) {
  char *text = mpz_get_str(app_zeroed(mpz_sizeinbase(x, 10) + 2, 1), 10, x);
  const char *digits = text + (*text == '-');
  const size_t count = strlen(digits);
  if (count <= WHOLE_DIGITS)
    (void)fprintf(stderr, "%s%s", before, digits);
  else
    (void)fprintf(stderr, "%s%.*s…%s (%zu bits)", before, END_DIGITS, digits,
                  digits + count - END_DIGITS, mpz_sizeinbase(x, 2));
  free(text);
}

void show_key(app_context *app, mpz_srcptr p, mpz_srcptr x0) {
  app_step_hide(app);
  mpz_t q;
  mpz_init(q);
  mpz_fdiv_q(q, x0, p);
  write_magnitude("p = ", p);
  write_magnitude("\nx0 = ", x0);
  write_magnitude(" = p·", q);
  (void)fputc('\n', stderr);
  mpz_clear(q);
}

void show_bit(app_context *app, uint64_t step, const char *gate, mpz_srcptr c, mpz_srcptr p,
              bool overflows) {
  app_step_hide(app);
  mpz_t q, noise;
  mpz_inits(q, noise, NULL);
  split_ciphertext(q, noise, c, p);
  (void)fprintf(stderr, "%" PRIu64 " %s: ", step, gate);
  write_magnitude("", c);
  write_magnitude(" = p·", q);
  write_magnitude(mpz_sgn(noise) < 0 ? " - " : " + ", noise);
  (void)fprintf(stderr, ", bit %d%s\n", mpz_odd_p(noise) != 0,
                overflows ? "; the noise passed p/2" : "");
  mpz_clears(q, noise, NULL);
}
