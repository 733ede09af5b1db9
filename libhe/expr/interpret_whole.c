#include "expr/interpret_whole.h"

void he_plain_wrap(mpz_t x, he_width width) {
  mpz_fdiv_r_2exp(x, x, width.bits);
  if (width.is_signed && mpz_tstbit(x, width.bits - 1U))
    mpz_cdiv_r_2exp(x, x, width.bits);
}

static void power(mpz_t out, const mpz_t base, const mpz_t exponent, unsigned wrap_bits) {
  if (wrap_bits) {
    mpz_t modulus;
    mpz_init(modulus);
    mpz_setbit(modulus, wrap_bits);
    mpz_powm(out, base, exponent, modulus);
    mpz_clear(modulus);
  } else if (mpz_cmpabs_ui(base, 1) <= 0 && mpz_sgn(exponent) > 0) {
    mpz_pow_ui(out, base, mpz_odd_p(exponent) ? 1 : 2);
  } else {
    mpz_pow_ui(out, base, mpz_get_ui(exponent));
  }
}

/* Past HE_MAX_BITS places, a shift that lowering accepts has only sign bits left. */
static mp_bitcnt_t places(const mpz_t count, unsigned wrap_bits) {
  if (wrap_bits)
    return mpz_fdiv_ui(count, wrap_bits);
  return mpz_cmp_ui(count, HE_MAX_BITS) > 0 ? HE_MAX_BITS : mpz_get_ui(count);
}

static void rotate(mpz_t out, const mpz_t x, he_width declared, const mpz_t count, bool left) {
  const unsigned bits = declared.bits;
  const mp_bitcnt_t by = mpz_fdiv_ui(count, bits);
  for (unsigned i = 0; i < bits; i++)
    if (mpz_tstbit(x, i))
      mpz_setbit(out, (left ? i + by : i + bits - by) % bits);
  he_plain_wrap(out, declared);
}

static unsigned count_bits(he_op op, const mpz_t x, he_width declared) {
  const unsigned bits = declared.bits;
  unsigned count = 0;
  for (unsigned i = 0; i < bits; i++) {
    const int bit = mpz_tstbit(x, op == HE_OP_CLZ ? bits - 1 - i : i);
    if (bit && op != HE_OP_POPCOUNT)
      break;
    count += bit == (op == HE_OP_POPCOUNT);
  }
  return count;
}

void he_plain_whole(mpz_t out, const he_syntax_node *node, const mpz_t x, he_width declared,
                    const mpz_t y, unsigned wrap_bits) {
  switch (node->op) {
  case HE_OP_CAST:
    mpz_set(out, x);
    he_plain_wrap(out, node->cast);
    break;
  case HE_OP_NEGATE:
    mpz_neg(out, x);
    break;
  case HE_OP_COMPLEMENT:
    mpz_com(out, x);
    break;
  case HE_OP_ADD:
    mpz_add(out, x, y);
    break;
  case HE_OP_SUBTRACT:
    mpz_sub(out, x, y);
    break;
  case HE_OP_MULTIPLY:
    mpz_mul(out, x, y);
    break;
  case HE_OP_DIVIDE:
    mpz_sgn(y) ? mpz_tdiv_q(out, x, y) : mpz_set_si(out, -1);
    break;
  case HE_OP_REMAINDER:
    mpz_sgn(y) ? mpz_tdiv_r(out, x, y) : mpz_set(out, x);
    break;
  case HE_OP_POWER:
    power(out, x, y, wrap_bits);
    break;
  case HE_OP_AND:
    mpz_and(out, x, y);
    break;
  case HE_OP_OR:
    mpz_ior(out, x, y);
    break;
  case HE_OP_XOR:
    mpz_xor(out, x, y);
    break;
  case HE_OP_SHIFT_LEFT:
    mpz_mul_2exp(out, x, places(y, wrap_bits));
    break;
  case HE_OP_SHIFT_RIGHT:
    mpz_fdiv_q_2exp(out, x, places(y, wrap_bits));
    break;
  case HE_OP_ABS:
    mpz_abs(out, x);
    break;
  case HE_OP_SQRT:
    if (mpz_sgn(x) > 0)
      mpz_sqrt(out, x);
    break;
  case HE_OP_ROTATE_LEFT:
  case HE_OP_ROTATE_RIGHT:
    rotate(out, x, declared, y, node->op == HE_OP_ROTATE_LEFT);
    break;
  default:
    mpz_set_ui(out, count_bits(node->op, x, declared));
  }
}
