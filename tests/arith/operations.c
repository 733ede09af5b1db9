#include "arith/operations.h"

#include "arith/booth.h"
#include "engine/registry.h"
#include "eval/plan.h"

he_params engine_params(int engine) {
  he_params params;
  he_error error;
  require(he_params_of_preset(&params, engine ? "secure-128" : "paper-1024", 1, &error) == HE_OK,
          "%s", error.message);
  return params;
}

static void build_sum(he_builder *builder, he_word *out, operation op, const he_word *x,
                      const he_word *y) {
  const he_term terms[OPERATIONS][2] = {
      [ADD] = {{x, NULL, false}, {y, NULL, false}},
      [SUBTRACT] = {{x, NULL, false}, {y, NULL, true}},
      [MULTIPLY] = {{x, y, false}},
      [SUBTRACT_PRODUCT] = {{x, NULL, false}, {x, y, true}},
      [SQUARE] = {{x, x, false}},
      [NEGATE] = {{x, NULL, true}},
  };
  he_arith_sum(builder, out, terms[op], terms[op][1].x ? 2 : 1);
}

static void build_truth(he_builder *builder, he_word *out, he_wire truth) {
  he_type bit = type_named("u1");
  he_word word;
  he_word_init(&word);
  he_word_of_wires(builder, &word, &bit, &truth);
  he_arith_convert(builder, out, &word);
  he_word_clear(&word);
  he_type_clear(&bit);
}

void build_operation(he_builder *builder, he_word *out, operation op, const he_word *x,
                     const he_word *y) {
  static void (*const binary[OPERATIONS])(he_builder *, he_word *, const he_word *,
                                          const he_word *) = {[OCTAL_PRODUCT] = he_octal_product,
                                                              [QUOTIENT] = he_arith_quotient,
                                                              [REMAINDER] = he_arith_remainder,
                                                              [MIN] = he_arith_min,
                                                              [MAX] = he_arith_max,
                                                              [AND] = he_arith_and,
                                                              [OR] = he_arith_or,
                                                              [XOR] = he_arith_xor,
                                                              [SHIFT_LEFT] = he_arith_shift_left,
                                                              [SHIFT_RIGHT] = he_arith_shift_right};
  static void (*const unary[OPERATIONS])(he_builder *, he_word *,
                                         const he_word *) = {[ABS] = he_arith_abs,
                                                             [SQRT] = he_arith_sqrt,
                                                             [CONVERT] = he_arith_convert,
                                                             [COMPLEMENT] = he_arith_complement};
  static void (*const counting[OPERATIONS])(he_builder *, he_word *, const he_word *,
                                            size_t) = {[POPCOUNT] = he_arith_popcount,
                                                       [LEADING_ZEROS] = he_arith_leading_zeros,
                                                       [TRAILING_ZEROS] = he_arith_trailing_zeros};
  if (binary[op])
    binary[op](builder, out, x, y);
  else if (unary[op])
    unary[op](builder, out, x);
  else if (counting[op])
    counting[op](builder, out, x, x->bits);
  else if (op == ROTATE_LEFT || op == ROTATE_RIGHT)
    he_arith_rotate(builder, out, x, x->bits, y, op == ROTATE_LEFT);
  else if (op == LESS)
    build_truth(builder, out, he_arith_less(builder, x, y));
  else if (op == EQUAL)
    build_truth(builder, out, he_arith_equal(builder, x, y));
  else if (op == NONZERO)
    build_truth(builder, out, he_arith_nonzero(builder, x));
  else
    build_sum(builder, out, op, x, y);
}

static void compute_on_bits(mpz_t out, operation op, const mpz_t x, const mpz_t y, size_t bits) {
  mpz_fdiv_r_2exp(out, x, bits);
  if (op == POPCOUNT) {
    mpz_set_ui(out, mpz_popcount(out));
  } else if (op == LEADING_ZEROS) {
    mpz_set_ui(out, mpz_sgn(out) ? bits - mpz_sizeinbase(out, 2) : bits);
  } else if (op == TRAILING_ZEROS) {
    mpz_set_ui(out, mpz_sgn(out) ? mpz_scan1(out, 0) : bits);
  } else {
    const size_t count = mpz_fdiv_ui(y, bits), step = op == ROTATE_LEFT ? count : bits - count;
    mpz_set_ui(out, 0);
    for (size_t i = 0; i < bits; i++)
      if (mpz_tstbit(x, i))
        mpz_setbit(out, (i + step) % bits);
  }
}

/* No test looks at so many bits, so any longer shift is the same. */
static mp_bitcnt_t shift_count(const mpz_t count) {
  return mpz_cmp_ui(count, HE_MAX_BITS) < 0 ? mpz_get_ui(count) : HE_MAX_BITS;
}

void compute_operation(mpz_t out, operation op, const mpz_t x, const mpz_t y, size_t bits) {
  static void (*const binary[OPERATIONS])(mpz_ptr, mpz_srcptr,
                                          mpz_srcptr) = {[ADD] = mpz_add,
                                                         [SUBTRACT] = mpz_sub,
                                                         [MULTIPLY] = mpz_mul,
                                                         [OCTAL_PRODUCT] = mpz_mul,
                                                         [SUBTRACT_PRODUCT] = mpz_submul,
                                                         [QUOTIENT] = mpz_tdiv_q,
                                                         [REMAINDER] = mpz_tdiv_r,
                                                         [AND] = mpz_and,
                                                         [OR] = mpz_ior,
                                                         [XOR] = mpz_xor};
  static void (*const unary[OPERATIONS])(mpz_ptr, mpz_srcptr) = {[NEGATE] = mpz_neg,
                                                                 [ABS] = mpz_abs,
                                                                 [SQRT] = mpz_sqrt,
                                                                 [CONVERT] = mpz_set,
                                                                 [COMPLEMENT] = mpz_com};
  mpz_set(out, x);
  if (op == QUOTIENT && mpz_sgn(y) == 0)
    mpz_set_si(out, -1);
  else if (op == REMAINDER && mpz_sgn(y) == 0)
    return;
  else if (op == SQRT && mpz_sgn(x) < 0)
    mpz_set_ui(out, 0);
  else if (binary[op])
    binary[op](out, x, y);
  else if (unary[op])
    unary[op](out, x);
  else if (op == LESS || op == EQUAL)
    mpz_set_ui(out, op == LESS ? mpz_cmp(x, y) < 0 : mpz_cmp(x, y) == 0);
  else if (op == MIN || op == MAX)
    mpz_set(out, (mpz_cmp(x, y) < 0) == (op == MIN) ? x : y);
  else if (op == SHIFT_LEFT)
    mpz_mul_2exp(out, x, shift_count(y));
  else if (op == SHIFT_RIGHT)
    mpz_fdiv_q_2exp(out, x, shift_count(y));
  else if (op == SQUARE)
    mpz_mul(out, x, x);
  else if (op == NONZERO)
    mpz_set_ui(out, mpz_sgn(x) != 0);
  else
    compute_on_bits(out, op, x, y, bits);
}

he_circuit *operation_circuit(const he_params *params, operation op, const he_type *out,
                              const he_type *x, const he_type *y) {
  he_builder builder = {.circuit = he_circuit_new(), .params = params};
  require(builder.circuit, "out of memory");
  he_word words[3];
  for (int i = 0; i < 3; i++)
    he_word_init(&words[i]);
  he_word_input(&builder, &words[0], x);
  he_word_input(&builder, &words[1], y);
  he_type_copy(&words[2].type, out);
  build_operation(&builder, &words[2], op, &words[0], &words[1]);
  he_word_output(&builder, &words[2], he_type_bits(out));
  for (int i = 0; i < 3; i++)
    he_word_clear(&words[i]);
  return builder.circuit;
}

he_type type_named(const char *text) {
  he_type type;
  he_error error;
  he_type_init(&type);
  require(he_type_parse(&type, text, &error) == HE_OK, "%s", error.message);
  return type;
}

uint8_t *put_bits(uint8_t *bits, const mpz_t value, const he_type *type) {
  const size_t count = he_type_bits(type);
  for (size_t i = 0; i < count; i++)
    bits[i] = (uint8_t)mpz_tstbit(value, i);
  return bits + count;
}

bool circuit_gives(const he_circuit *circuit, const uint8_t *inputs, const mpz_t expected) {
  static uint8_t outputs[HE_MAX_BITS];
  he_error error;
  require(he_circuit_simulate(circuit, outputs, inputs, &error) == HE_OK, "%s", error.message);
  for (size_t i = 0; i < he_circuit_outputs(circuit); i++)
    if (outputs[i] != mpz_tstbit(expected, i))
      return false;
  return true;
}

void random_value(mpz_t out, const he_type *type) {
  const uint64_t shape = random_below(8), run = shape < 5 ? 2 : 12;
  const size_t bits = shape == 0 ? random_below(3) : 1 + random_below(he_type_bits(type));
  bool set = random_below(2);
  mpz_set_ui(out, 0);
  for (size_t i = 0; i < (shape % 2 ? he_type_bits(type) : bits); i++) {
    set ^= random_below(run) == 0;
    if (set)
      mpz_setbit(out, i);
  }
  if (random_below(2))
    mpz_neg(out, out);
  if (he_type_holds(type, out) && random_below(4))
    return;
  mpz_t span;
  mpz_init(span);
  mpz_sub(span, type->high, type->low);
  mpz_add_ui(span, span, 1);
  mpz_mod(out, out, span);
  mpz_add(out, out, type->low);
  mpz_clear(span);
}

unsigned count_denoises(const he_circuit *circuit, const he_params *params) {
  he_plan plan;
  he_error error;
  require(he_plan_make(&plan, circuit, params, NULL, &error) == HE_OK, "%s", error.message);
  unsigned count = 0;
  for (size_t s = 0; s < plan.step_count; s++)
    count += params->gate_denoises[plan.steps[s].gate];
  he_plan_clear(&plan);
  return count;
}
