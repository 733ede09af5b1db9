#include "expr/interpret_real.h"

#include <stdlib.h>

#include "base/mpfr_state.h"

/* exp of the last is far past any number that a program can hold. */
enum { BITS = 2048, TRUSTED_BITS = 1024, FARTHEST_EXPONENT = 2 * HE_MAX_BITS };

static long log2_of(mpq_srcptr x) {
  return (long)mpz_sizeinbase(mpq_numref(x), 2) - (long)mpz_sizeinbase(mpq_denref(x), 2);
}

void he_plain_difference(mpq_ptr out, mpq_srcptr x, mpq_srcptr y, bool exact) {
  const bool may_cancel = !exact && mpq_sgn(x) != 0;
  const long size = log2_of(x);
  mpq_sub(out, x, y);
  if (may_cancel && log2_of(out) < size - TRUSTED_BITS)
    mpq_set_ui(out, 0, 1);
}

static void curve(mpq_ptr out, he_op op, mpq_srcptr x) {
  const he_mpfr_state state = he_mpfr_enter();
  mpfr_t y;
  mpfr_init2(y, BITS + (op == HE_OP_SQRT ? labs(log2_of(x)) : 0));
  mpfr_set_q(y, x, MPFR_RNDN);
  if (op == HE_OP_SQRT) {
    mpfr_sqrt(y, y, MPFR_RNDN);
  } else if (op == HE_OP_LOG) {
    mpfr_log(y, y, MPFR_RNDN);
  } else {
    if (mpfr_cmpabs_ui(y, FARTHEST_EXPONENT) > 0)
      mpfr_set_si(y, mpfr_sgn(y) * FARTHEST_EXPONENT, MPFR_RNDN);
    mpfr_exp(y, y, MPFR_RNDN);
  }
  mpfr_get_q(out, y);
  if (op == HE_OP_LOGISTIC) /* e / (e + 1) */
    mpz_add(mpq_denref(out), mpq_denref(out), mpq_numref(out));
  mpfr_clear(y);
  he_mpfr_leave(state);
}

/* Lowering refuses any other base with a vast exponent. */
static void power(mpq_ptr out, mpq_srcptr x, const mpz_t exponent) {
  const bool is_vast = mpz_cmp_ui(exponent, FARTHEST_EXPONENT) > 0;
  const unsigned long count = is_vast ? 2UL + mpz_odd_p(exponent) : mpz_get_ui(exponent);
  mpz_pow_ui(mpq_numref(out), mpq_numref(x), count);
  mpz_pow_ui(mpq_denref(out), mpq_denref(x), count);
}

static bool is_one(mpq_srcptr x, bool exact) {
  mpq_t rest;
  mpq_init(rest);
  mpq_set_ui(rest, 1, 1);
  he_plain_difference(rest, x, rest, exact);
  const bool is = mpq_sgn(rest) == 0;
  mpq_clear(rest);
  return is;
}

bool he_plain_real(mpq_ptr out, he_op op, mpq_srcptr x, mpq_srcptr y, bool exact) {
  if ((op == HE_OP_DIVIDE && mpq_sgn(y) == 0) || (op == HE_OP_SQRT && mpq_sgn(x) < 0) ||
      (op == HE_OP_LOG && mpq_sgn(x) <= 0))
    return false;
  switch (op) {
  case HE_OP_NEGATE:
    mpq_neg(out, x);
    break;
  case HE_OP_ABS:
    mpq_abs(out, x);
    break;
  case HE_OP_ADD:
    mpq_neg(out, y);
    he_plain_difference(out, x, out, exact);
    break;
  case HE_OP_SUBTRACT:
    he_plain_difference(out, x, y, exact);
    break;
  case HE_OP_MULTIPLY:
    mpq_mul(out, x, y);
    break;
  case HE_OP_DIVIDE:
    mpq_div(out, x, y);
    break;
  case HE_OP_POWER:
    power(out, x, mpq_numref(y));
    break;
  default:
    if (op == HE_OP_LOG && is_one(x, exact))
      mpq_set_ui(out, 0, 1);
    else
      curve(out, op, x);
  }
  return true;
}

static void round_half_away(mpz_t out, mpq_srcptr x) {
  mpz_mul_2exp(out, mpq_numref(x), 1);
  mpz_tdiv_q(out, out, mpq_denref(x));
  (mpq_sgn(x) < 0 ? mpz_sub_ui : mpz_add_ui)(out, out, 1);
  mpz_tdiv_q_2exp(out, out, 1);
}

void he_plain_round(mpz_t out, mpq_ptr margin, he_op op, mpq_srcptr x, int places, bool exact) {
  mpq_t scale, scaled, tie;
  mpq_inits(scale, scaled, tie, NULL);
  mpz_ui_pow_ui(mpq_numref(scale), 10, (unsigned long)abs(places));
  if (places < 0)
    mpq_inv(scale, scale);
  mpq_mul(scaled, x, scale);
  if (op == HE_OP_ROUND) { /* the half above the floor */
    mpz_fdiv_q(out, mpq_numref(scaled), mpq_denref(scaled));
    mpz_mul_2exp(mpq_numref(tie), out, 1);
    mpz_add_ui(mpq_numref(tie), mpq_numref(tie), 1);
    mpz_set_ui(mpq_denref(tie), 2);
  } else {
    round_half_away(mpq_numref(tie), scaled);
  }
  he_plain_difference(margin, scaled, tie, exact);
  mpq_add(scaled, tie, margin);
  mpq_div(margin, margin, scale);
  if (op == HE_OP_ROUND)
    round_half_away(out, scaled);
  else
    (op == HE_OP_TRUNC   ? mpz_tdiv_q
     : op == HE_OP_FLOOR ? mpz_fdiv_q
                         : mpz_cdiv_q)(out, mpq_numref(scaled), mpq_denref(scaled));
  mpq_clears(scale, scaled, tie, NULL);
}
