/* Each operation on integers is a one-line program, so arithmetic is written once. */
#include <stdio.h>
#include <string.h>

#include "api/execute.h"
#include "engine/registry.h"

enum { MOST_OPERANDS = 3, FORMULA_BYTES = 64 };

/* The operands are X, Y and Z in the pattern. One that is given twice has one name, so that the
 * circuit knows a square from a product. */
static void write_formula(char out[FORMULA_BYTES], const char *pattern,
                          const he_int *const *operands) {
  for (; *pattern; pattern++) {
    if (*pattern < 'X' || *pattern > 'Z') {
      *out++ = *pattern;
      continue;
    }
    size_t first = 0;
    while (operands[first] != operands[*pattern - 'X'])
      first++;
    *out++ = (char)('a' + first);
  }
  *out = '\0';
}

/* A public zero divisor has been refused, so the result is not NA. */
static he_status compute_in_the_clear(he_int *out, const he_expr *expr, const he_setting *setting,
                                      const he_result *result, he_error *error) {
  mpz_srcptr values[MOST_OPERANDS];
  for (size_t i = 0; i < setting->binding_count; i++)
    values[i] = setting->bindings[i].type->low;
  he_plain_output plain = {0};
  mpz_init(plain.integer);
  he_status status = he_expr_interpret(&plain, expr, setting, result, values, error);
  if (status == HE_OK)
    status = he_int_set_public(out, plain.integer, error);
  mpz_clear(plain.integer);
  return status;
}

static he_status compute(he_evaluator *ev, he_int *out, const he_expr *expr,
                         const he_int *const *operands) {
  const he_int *inputs[MOST_OPERANDS] = {0};
  he_binding bindings[MOST_OPERANDS] = {0};
  const size_t count = he_expr_inputs(expr);
  const he_params *params = NULL;
  for (size_t i = 0; i < count; i++) {
    inputs[i] = operands[he_expr_input_at(expr, i).name[0] - 'a'];
    bindings[i].type = &inputs[i]->type;
    if (inputs[i]->state == HE_INT_ENCRYPTED)
      params = &inputs[i]->params;
  }
  /* Public operands make no gate, so any engine will do to check them. */
  he_params any;
  if (!params)
    HE_TRY(he_params_of_preset(&any, he_preset_name(0), 1, &ev->work.error));
  he_lowered lowered = {0};
  const he_setting setting = {bindings, count, .decimals = HE_DEFAULT_DECIMALS,
                              .params = params ? params : &any};
  he_status status = he_lower_rows(&lowered, expr, &setting, &ev->work.error);
  if (status == HE_OK)
    status =
        params ? he_execute(ev, &out, &(he_function){&lowered, bindings, count, NULL, NULL}, inputs)
               : compute_in_the_clear(out, expr, &setting, lowered.results, &ev->work.error);
  he_lowered_clear(&lowered);
  return status;
}

static he_status operate(he_evaluator *ev, he_int *out, const char *pattern,
                         const he_int *const *operands, size_t count) {
  he_error *error = &ev->work.error;
  for (size_t i = 0; i < count; i++)
    HE_TRY(he_int_check(operands[i], error));
  char formula[FORMULA_BYTES];
  write_formula(formula, pattern, operands);
  he_expr *expr = NULL;
  he_status status = he_expr_parse(&expr, formula, strlen(formula), NULL, 0, error);
  if (status == HE_OK)
    status = compute(ev, out, expr, operands);
  if (status != HE_OK)
    error->has_span = false; /* the caller never saw this text */
  he_expr_free(expr);
  return status;
}

#define UNARY(name, pattern) \
  he_status name(he_evaluator *ev, he_int *out, const he_int *a) { \
    HE_ENTER(ev, out); \
    return operate(ev, out, pattern, &a, 1); \
  }

#define BINARY(name, second, pattern) \
  he_status name(he_evaluator *ev, he_int *out, const he_int *a, const he_int *(second)) { \
    HE_ENTER(ev, out); \
    return operate(ev, out, pattern, (const he_int *[]){a, second}, 2); \
  }

BINARY(he_add, b, "X + Y")
BINARY(he_sub, b, "X - Y")
BINARY(he_mul, b, "X * Y")
BINARY(he_div, b, "X / Y")
BINARY(he_rem, b, "X % Y")
BINARY(he_min, b, "min(X, Y)")
BINARY(he_max, b, "max(X, Y)")
BINARY(he_lt, b, "X < Y")
BINARY(he_le, b, "X <= Y")
BINARY(he_gt, b, "X > Y")
BINARY(he_ge, b, "X >= Y")
BINARY(he_eq, b, "X == Y")
BINARY(he_ne, b, "X != Y")
BINARY(he_logical_and, b, "X && Y")
BINARY(he_logical_or, b, "X || Y")
BINARY(he_and, b, "X & Y")
BINARY(he_or, b, "X | Y")
BINARY(he_xor, b, "xor(X, Y)")
BINARY(he_shl, count, "X << Y")
BINARY(he_shr, count, "X >> Y")
BINARY(he_rotl, count, "rotl(X, Y)")
BINARY(he_rotr, count, "rotr(X, Y)")
UNARY(he_neg, "-X")
UNARY(he_abs, "abs(X)")
UNARY(he_sqrt, "sqrt(X)")
UNARY(he_logical_not, "!X")
UNARY(he_complement, "~X")
UNARY(he_popcount, "popcount(X)")
UNARY(he_clz, "clz(X)")
UNARY(he_ctz, "ctz(X)")

he_status he_select(he_evaluator *ev, he_int *out, const he_int *condition, const he_int *if_true,
                    const he_int *if_false) {
  HE_ENTER(ev, out);
  return operate(ev, out, "X ? Y : Z", (const he_int *[]){condition, if_true, if_false}, 3);
}

he_status he_pow(he_evaluator *ev, he_int *out, const he_int *a, unsigned exponent) {
  HE_ENTER(ev, out);
  char pattern[FORMULA_BYTES];
  (void)snprintf(pattern, sizeof pattern, "X ^ %u", exponent);
  return operate(ev, out, pattern, &a, 1);
}

he_status he_cast(he_evaluator *ev, he_int *out, const he_int *a, const char *type) {
  HE_ENTER(ev, out && type);
  char pattern[FORMULA_BYTES];
  he_type target;
  he_type_init(&target);
  he_status status = he_type_parse(&target, type, &ev->work.error);
  if (status == HE_OK && !he_type_is_full(&target))
    status = HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT, "a cast is to an iN or a uN, not to '%.60s'",
                     type);
  (void)snprintf(pattern, sizeof pattern, "%c%zu(X)", he_type_is_signed(&target) ? 'i' : 'u',
                 he_type_bits(&target));
  he_type_clear(&target);
  return status == HE_OK ? operate(ev, out, pattern, &a, 1) : status;
}
