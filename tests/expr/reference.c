#include "reference.h"

#include <ctype.h>
#include <stdlib.h>

/* N for uN, -N for iN, and 0 for none. */
typedef int width;

typedef struct {
  mpz_t number;
  width declared;
  bool is_na; /* its number is then 0 */
} value;

typedef struct {
  const generated *program;
  const char *at;
  width wrap;
  mpz_t *inputs;
  value bound[10]; /* t0 to t9 */
} reader;

static void cast(mpz_t x, width to) {
  mpz_t period;
  mpz_init(period);
  mpz_ui_pow_ui(period, 2, abs(to));
  mpz_mod(x, x, period);
  if (to < 0 && mpz_tstbit(x, -to - 1))
    mpz_sub(x, x, period);
  mpz_clear(period);
}

static bool holds(width type, const mpz_t x) {
  mpz_t copy;
  mpz_init_set(copy, x);
  cast(copy, type);
  const bool is_unchanged = mpz_cmp(copy, x) == 0;
  mpz_clear(copy);
  return is_unchanged;
}

static bool holds_ends(width type, const mpz_t low, const mpz_t high) {
  return holds(type, low) && holds(type, high);
}

static bool holds_all(width outer, width inner) {
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  mpz_ui_pow_ui(high, 2, inner < 0 ? -inner - 1 : inner);
  mpz_mul_si(low, high, inner < 0 ? -1 : 0);
  mpz_sub_ui(high, high, 1);
  const bool result = holds_ends(outer, low, high);
  mpz_clears(low, high, NULL);
  return result;
}

/* Of iN, uN or LO..HI, or none of an empty text. */
static width width_of(const char *type) {
  if (!type[0] || isalpha(type[0]))
    return type[0] ? (width)strtol(type + 1, NULL, 10) * (type[0] == 'i' ? -1 : 1) : 0;
  mpz_t low, high;
  mpz_init_set_si(low, strtol(type, NULL, 10));
  mpz_init_set_si(high, strtol(strstr(type, "..") + 2, NULL, 10));
  const width step = mpz_sgn(low) < 0 ? -1 : 1;
  width found = step;
  while (!holds_ends(found, low, high))
    found += step;
  mpz_clears(low, high, NULL);
  return found;
}

/* What becomes of a literal, a binding, an output and the result of any operator. */
static void settle(const reader *r, value *v, width declared) {
  if (v->is_na)
    mpz_set_ui(v->number, 0);
  if (r->wrap)
    cast(v->number, r->wrap);
  v->declared = r->wrap && !(declared && holds_all(r->wrap, declared)) ? r->wrap : declared;
  require(!v->declared || holds(v->declared, v->number), "%s: a value has left its width",
          r->program->text);
}

static bool take(reader *r, const char *token) {
  r->at += strspn(r->at, " ");
  const bool found = strncmp(r->at, token, strlen(token)) == 0;
  r->at += found ? strlen(token) : 0;
  return found;
}

static void expect(reader *r, const char *token) {
  require(take(r, token), "%s: no '%s' at '%s'", r->program->text, token, r->at);
}

static bool is(const char *name, const char *other) {
  return strcmp(name, other) == 0;
}

static width if_shared(const value *x, const value *y) {
  return x->declared == y->declared ? x->declared : 0;
}

/* Bit counts and rotations, on the value written out as binary digits. */
static width apply_to_digits(const char *name, value *x, const value *count) {
  const size_t bits = abs(x->declared);
  char digits[256] = "";
  require(bits > 0 && bits < sizeof digits, "%s of %zu bits", name, bits);
  const size_t by = mpz_fdiv_ui(count->number, bits), first = is(name, "rotr") ? bits - by : by;
  unsigned long ones = 0, trailing = 0;
  for (size_t i = 0; i < bits; i++) {
    digits[i] = mpz_tstbit(x->number, bits - 1 - (i + first) % bits) ? '1' : '0';
    ones += digits[i] == '1';
    trailing = digits[i] == '1' ? 0 : trailing + 1;
  }
  if (name[0] == 'r') {
    mpz_set_str(x->number, digits, 2);
    cast(x->number, x->declared);
    return x->declared;
  }
  mpz_set_ui(x->number, is(name, "clz") ? strspn(digits, "0") : is(name, "ctz") ? trailing : ones);
  return 0;
}

/* Leaves the result in x, and returns the width that it keeps. A missing y is 0. */
static width apply_function(const char *name, value *x, const value *y) {
  if (is(name, "xor")) {
    mpz_xor(x->number, x->number, y->number);
    return if_shared(x, y);
  }
  if (is(name, "min") || is(name, "max")) {
    if ((mpz_cmp(y->number, x->number) < 0) == is(name, "min"))
      mpz_set(x->number, y->number);
    return if_shared(x, y);
  }
  if (isdigit(name[1])) {
    cast(x->number, width_of(name));
    return width_of(name);
  }
  if (is(name, "abs"))
    mpz_abs(x->number, x->number);
  else if (is(name, "sqrt"))
    mpz_sqrt(x->number, mpz_sgn(x->number) < 0 ? y->number : x->number);
  else
    return apply_to_digits(name, x, y);
  return 0;
}

static void divide(mpz_t x, const mpz_t y, bool remainder) {
  if (mpz_sgn(y))
    (remainder ? mpz_tdiv_r : mpz_tdiv_q)(x, x, y);
  else if (!remainder)
    mpz_set_si(x, -1);
}

static width apply_operator(const reader *r, const char *op, value *left, const value *right) {
  mpz_ptr x = left->number;
  mpz_srcptr y = right->number;
  const int order = mpz_cmp(x, y);
  const bool is_false = (!left->is_na && !mpz_sgn(x)) || (!right->is_na && !mpz_sgn(y));
  const bool is_decided =
      (is(op, "&&") && is_false) || (is(op, "||") && (mpz_sgn(x) || mpz_sgn(y)));
  left->is_na = !is_decided &&
                (left->is_na || right->is_na || (strchr("/%", op[0]) && !mpz_sgn(y) && !r->wrap));
  if (is(op, "&") || is(op, "|")) {
    (is(op, "&") ? mpz_and : mpz_ior)(x, x, y);
    return if_shared(left, right);
  }
  if (is(op, "<<") || is(op, ">>"))
    (is(op, "<<") ? mpz_mul_2exp
                  : mpz_fdiv_q_2exp)(x, x, r->wrap ? mpz_fdiv_ui(y, abs(r->wrap)) : mpz_get_ui(y));
  else if (strchr("+-*", op[0]))
    (is(op, "+") ? mpz_add : is(op, "-") ? mpz_sub : mpz_mul)(x, x, y);
  else if (strchr("/%", op[0]))
    divide(x, y, is(op, "%"));
  else if (is(op, "&&"))
    mpz_set_ui(x, mpz_sgn(x) && mpz_sgn(y));
  else if (is(op, "||"))
    mpz_set_ui(x, mpz_sgn(x) || mpz_sgn(y));
  else if (is(op, "!="))
    mpz_set_ui(x, order != 0);
  else
    mpz_set_ui(x, strchr(op, order < 0 ? '<' : order > 0 ? '>' : '=') != NULL);
  return 0;
}

static void read_expression(reader *r, value *out);

static void read_call(reader *r, value *out, const char *name) {
  value second;
  mpz_init(second.number);
  second.declared = 0;
  second.is_na = false;
  read_expression(r, out);
  if (take(r, ","))
    read_expression(r, &second);
  expect(r, ")");
  out->is_na |= second.is_na;
  settle(r, out, apply_function(name, out, &second));
  mpz_clear(second.number);
}

static void read_primary(reader *r, value *out) {
  if (take(r, "(")) {
    read_expression(r, out);
    expect(r, ")");
    return;
  }
  char word[32] = "";
  out->is_na = false;
  for (size_t i = 0; i + 1 < sizeof word && isalnum(*r->at); i++)
    word[i] = *r->at++;
  if (isdigit(word[0])) {
    mpz_set_str(out->number, word, 0);
    settle(r, out, 0);
  } else if (take(r, "(")) {
    read_call(r, out, word);
  } else if (word[0] == 't') {
    mpz_set(out->number, r->bound[word[1] - '0'].number);
    out->declared = r->bound[word[1] - '0'].declared;
    out->is_na = r->bound[word[1] - '0'].is_na;
  } else {
    mpz_set(out->number, r->inputs[word[0] - 'a']);
    out->declared = width_of(r->program->types[word[0] - 'a']);
  }
}

static void read_prefixed(reader *r, value *out) {
  if (take(r, "+")) {
    read_prefixed(r, out);
    settle(r, out, out->declared);
  } else if (take(r, "-")) {
    read_prefixed(r, out);
    mpz_neg(out->number, out->number);
    settle(r, out, 0);
  } else if (take(r, "~")) {
    read_prefixed(r, out);
    mpz_com(out->number, out->number);
    settle(r, out, out->declared < 0 ? out->declared : 0);
  } else if (take(r, "!")) {
    read_prefixed(r, out);
    mpz_set_ui(out->number, mpz_sgn(out->number) == 0);
    settle(r, out, 0);
  } else {
    read_primary(r, out);
    if (take(r, "^")) {
      char *end;
      mpz_pow_ui(out->number, out->number, strtoul(r->at, &end, 10));
      r->at = end;
      settle(r, out, 0);
    }
  }
}

/* From the loosest to the tightest. Generated programs have a space on each side of these. */
static const char *const levels[] = {
    " || ", " && ", " | ", " & ", " == != ", " < <= > >= ", " << >> ", " + - ", " * / % "};

static void read_level(reader *r, value *out, size_t level) {
  if (level == HE_COUNT_OF(levels)) {
    read_prefixed(r, out);
    return;
  }
  read_level(r, out, level + 1);
  for (;;) {
    char op[3] = "", spaced[5];
    (void)sscanf(r->at, " %2[-+*/%<>=!&|]", op);
    (void)snprintf(spaced, sizeof spaced, " %s ", op);
    if (!strstr(levels[level], spaced))
      return;
    expect(r, op);
    value right;
    mpz_init(right.number);
    read_level(r, &right, level + 1);
    settle(r, out, apply_operator(r, op, out, &right));
    mpz_clear(right.number);
  }
}

static void read_expression(reader *r, value *out) {
  read_level(r, out, 0);
  if (!take(r, "?"))
    return;
  value yes, no;
  mpz_inits(yes.number, no.number, NULL);
  read_expression(r, &yes);
  expect(r, ":");
  read_expression(r, &no);
  out->is_na |= mpz_sgn(out->number) ? yes.is_na : no.is_na;
  mpz_set(out->number, mpz_sgn(out->number) ? yes.number : no.number);
  settle(r, out, if_shared(&yes, &no));
  mpz_clears(yes.number, no.number, NULL);
}

size_t reference_run(mpz_t outputs[GENERATED_OUTPUTS], const generated *program,
                     mpz_t inputs[GENERATED_INPUTS]) {
  reader r = {program, program->text, width_of(program->wrap), .inputs = inputs};
  size_t names = 0, count = 0;
  /* Statements bind t0, t1 and so on, and the last is the outputs. */
  for (; strchr(r.at, ';'); names++) {
    r.at = strchr(r.at, '=') + 1;
    mpz_init(r.bound[names].number);
    read_expression(&r, &r.bound[names]);
    settle(&r, &r.bound[names], r.bound[names].declared);
    expect(&r, ";");
  }
  value output;
  mpz_init(output.number);
  do {
    read_expression(&r, &output);
    settle(&r, &output, output.declared);
    if (output.is_na)
      set_na(output.number);
    mpz_set(outputs[count++], output.number);
  } while (count < GENERATED_OUTPUTS && take(&r, ","));
  require(!*r.at, "%s: '%s' is left over", program->text, r.at);
  mpz_clear(output.number);
  while (names > 0)
    mpz_clear(r.bound[--names].number);
  return count;
}
