/* --show: the key, and every bit of a run as p·q + noise, on standard error. */
#ifndef APPS_HE_SHOW_H
#define APPS_HE_SHOW_H

#include "common/app.h"

void show_key(app_context *app, mpz_srcptr p, mpz_srcptr x0);
/* `step` counts the bits from 1, as in a trace. */
void show_bit(app_context *app, uint64_t step, const char *gate, mpz_srcptr c, mpz_srcptr p,
              bool overflows);
/* c = p·q + noise, with the noise between -p/2 and p/2. */
void split_ciphertext(mpz_t q, mpz_t noise, mpz_srcptr c, mpz_srcptr p);

#endif
