#include "expr/interpret.h"

#include <stdlib.h>

#include "expr/interpret_real.h"
#include "expr/interpret_whole.h"

/* What follows from types, whichever operand is chosen. */
typedef struct {
  he_width declared;
  unsigned places;
  bool real, is_quotient;
  bool is_near; /* the circuit may hold an approximation */
} plain_form;

typedef struct {
  mpq_t number;
  const char *text; /* of a category or a text literal */
  bool is_time;     /* a literal that spells a date or a duration */
  bool is_na, is_undecided, divided_by_zero;
  plain_form form;
} value;

typedef struct {
  const he_expr *expr;
  const he_setting *setting;
  value *values;    /* [node] */
  uint32_t *sorted; /* the operands of a sort */
  const he_syntax_node *node;
  value *out;
  mpq_t scratch, tie_width; /* a circuit may misjudge what is nearer than this to a tie */
} interpreter;

static const value *operand(const interpreter *in, size_t index) {
  return &in->values[he_operand(in->expr, in->node, HE_MIN(index, in->node->operand_count - 1))];
}

static bool may_have_fraction(plain_form form) {
  return form.places > 0 || form.is_quotient;
}

static void set_decimal(mpq_ptr out, const mpz_t digits, int places) {
  mpz_set(mpq_numref(out), digits);
  mpz_ui_pow_ui(mpq_denref(out), 10, (unsigned long)abs(places));
  if (places < 0) {
    mpz_mul(mpq_numref(out), mpq_numref(out), mpq_denref(out));
    mpz_set_ui(mpq_denref(out), 1);
  }
  mpq_canonicalize(out);
}

/* ---- Forms -------------------------------------------------------------------------------- */

static int places_asked(const interpreter *in) {
  return in->node->operand_count == 2 ? (int)mpz_get_si(mpq_numref(operand(in, 1)->number)) : 0;
}

static plain_form joined_form(const interpreter *in) {
  const he_op op = in->node->op;
  const size_t first = op == HE_OP_SELECT || op == HE_OP_LOOKUP;
  plain_form form = operand(in, first)->form;
  for (size_t i = first + 1; i < in->node->operand_count - (op == HE_OP_WHERE); i++) {
    const plain_form other = operand(in, i)->form;
    if (other.declared.bits != form.declared.bits ||
        other.declared.is_signed != form.declared.is_signed)
      form.declared = (he_width){0};
    form.places = HE_MAX(form.places, other.places);
    form.real |= other.real;
    form.is_quotient |= other.is_quotient;
    form.is_near |= other.is_near;
  }
  return form;
}

/* Only whether there are places matters here, not how many. */
static plain_form form_of(const interpreter *in) {
  const he_op op = in->node->op;
  plain_form form = joined_form(in);
  const he_width first = operand(in, 0)->form.declared;
  if (he_op_has(op, HE_IS_CONDITION) || op == HE_OP_ARGMIN || op == HE_OP_ARGMAX)
    return (plain_form){0};
  if (op >= HE_OP_TRUNC && op <= HE_OP_ROUND)
    return (plain_form){.places = places_asked(in) > 0, .real = in->node->operand_count == 2};
  if (op == HE_OP_POWER && mpq_sgn(operand(in, 1)->number) == 0)
    form.places = 0;
  if (op == HE_OP_EXP || op == HE_OP_LOG || op == HE_OP_LOGISTIC || (op == HE_OP_SQRT && form.real))
    form.real = form.is_quotient = form.is_near = true;
  form.is_quotient |= op == HE_OP_DIVIDE && form.real;
  if (op == HE_OP_ROTATE_LEFT || op == HE_OP_ROTATE_RIGHT ||
      (op == HE_OP_COMPLEMENT && first.is_signed))
    form.declared = first;
  else if (op != HE_OP_AND && op != HE_OP_OR && op != HE_OP_XOR && !he_op_has(op, HE_PICKS))
    form.declared = in->node->cast;
  return form;
}

/* ---- Conditions and choices --------------------------------------------------------------- */

static void depend_on(value *out, const value *x) {
  out->is_na |= x->is_na;
  out->is_undecided |= x->is_undecided;
  out->divided_by_zero |= x->divided_by_zero;
}

static void take(value *out, const value *x) {
  mpq_set(out->number, x->number);
  out->text = x->text;
  out->is_time = x->is_time;
  depend_on(out, x);
}

/* in->scratch is how far a value that may be approximate is from a tie. True ties come out right.
 */
static void note_margin(interpreter *in) {
  mpq_abs(in->scratch, in->scratch);
  in->out->is_undecided |= mpq_sgn(in->scratch) > 0 && mpq_cmp(in->scratch, in->tie_width) < 0;
}

static int order_of(interpreter *in, const value *x, const value *y) {
  if (x->text && y->text && !(x->is_time && y->is_time))
    return strcmp(x->text, y->text);
  const bool is_near = x->form.is_near || y->form.is_near;
  he_plain_difference(in->scratch, x->number, y->number, !is_near);
  const int order = mpq_sgn(in->scratch);
  if (is_near)
    note_margin(in);
  return order;
}

static bool is_true(interpreter *in, const value *x) {
  mpq_set(in->scratch, x->number);
  if (x->form.is_near)
    note_margin(in);
  return mpq_sgn(x->number) != 0;
}

static bool holds(interpreter *in, he_op op) {
  if (op == HE_OP_NOT)
    return !is_true(in, operand(in, 0));
  const int order = order_of(in, operand(in, 0), operand(in, 1));
  if (order == 0)
    return op == HE_OP_AT_MOST || op == HE_OP_AT_LEAST || op == HE_OP_EQUAL;
  return op == HE_OP_UNEQUAL || (order < 0 ? op == HE_OP_LESS || op == HE_OP_AT_MOST
                                           : op == HE_OP_GREATER || op == HE_OP_AT_LEAST);
}

/* A division that the first side guards against does not count. */
static void logic(interpreter *in, bool deciding) {
  value *out = in->out;
  mpq_set_ui(out->number, !deciding, 1);
  for (size_t i = 0; i < 2; i++) {
    const value *side = operand(in, i);
    depend_on(out, side);
    if (!side->is_na && is_true(in, side) == deciding) {
      mpq_set_ui(out->number, deciding, 1);
      out->is_na = false;
      return;
    }
  }
}

static int by_number(const void *a, const void *b, void *values) {
  return mpq_cmp(((const value *)values)[*(const uint32_t *)a].number,
                 ((const value *)values)[*(const uint32_t *)b].number);
}

/* The operand that stands at `place`, from 0, once they are sorted. A sort's values are asked for
 * in order. */
static const value *ranked(interpreter *in, size_t place) {
  if (place == 0) {
    for (size_t i = 0; i < in->node->operand_count; i++)
      in->sorted[i] = he_operand(in->expr, in->node, i);
    qsort_r(in->sorted, in->node->operand_count, sizeof *in->sorted, by_number, in->values);
  }
  return &in->values[in->sorted[place]];
}

static size_t first_extreme(interpreter *in, int direction) {
  size_t best = 0;
  for (size_t i = 1; i < in->node->operand_count; i++)
    if (direction * order_of(in, operand(in, i), operand(in, best)) < 0)
      best = i;
  return best;
}

/* False for the operations that are NA where any operand is. */
static bool choose(interpreter *in) {
  const he_op op = in->node->op;
  const value *first = operand(in, 0);
  value *out = in->out;
  const size_t count = in->node->operand_count;
  if (op == HE_OP_BOTH || op == HE_OP_EITHER) {
    logic(in, op == HE_OP_EITHER);
  } else if (op == HE_OP_ISNA) {
    mpq_set_ui(out->number, first->is_na, 1);
    out->is_undecided = first->is_undecided;
  } else if (op == HE_OP_COALESCE) {
    size_t i = 0;
    for (; i + 1 < count && operand(in, i)->is_na; i++)
      out->is_undecided |= operand(in, i)->is_undecided;
    take(out, operand(in, i));
  } else if (op == HE_OP_SELECT) {
    depend_on(out, first);
    take(out, operand(in, is_true(in, first) ? 1 : 2));
  } else if (op == HE_OP_LOOKUP) {
    depend_on(out, first);
    mpz_srcptr index = mpq_numref(first->number);
    if (mpz_sgn(index) < 0 || mpz_cmp_ui(index, count - 1) >= 0)
      out->is_na = true;
    else
      take(out, operand(in, mpz_get_ui(index) + 1));
  } else {
    return false;
  }
  return true;
}

/* ---- Any node ----------------------------------------------------------------------------- */

static void calculate(interpreter *in) {
  const he_op op = in->node->op;
  const value *x = operand(in, 0), *y = operand(in, 1);
  value *out = in->out;
  const bool divides = (op == HE_OP_DIVIDE || op == HE_OP_REMAINDER) && mpq_sgn(y->number) == 0;
  out->divided_by_zero |= divides;
  if (op >= HE_OP_TRUNC && op <= HE_OP_ROUND) {
    he_plain_round(mpq_numref(out->number), in->scratch, op, x->number, places_asked(in),
                   !x->form.is_near);
    set_decimal(out->number, mpq_numref(out->number), places_asked(in));
    if (x->form.is_near)
      note_margin(in);
  } else if (may_have_fraction(out->form) || may_have_fraction(x->form)) {
    if (op == HE_OP_SQRT && mpq_sgn(x->number) < 0)
      (void)is_true(in, x);
    out->is_na = !he_plain_real(out->number, op, x->number, y->number, !out->form.is_near);
  } else {
    out->is_na = divides && !in->node->wraps;
    he_plain_whole(mpq_numref(out->number), in->node, mpq_numref(x->number), x->form.declared,
                   mpq_numref(y->number), in->node->wraps ? in->expr->wrap.bits : 0);
  }
}

/* `element` is which of a sort's values to give. */
static void evaluate_operator(interpreter *in, size_t element) {
  const he_op op = in->node->op;
  value *out = in->out;
  out->form = form_of(in);
  if (choose(in))
    return;
  for (size_t i = 0; i < in->node->operand_count; i++)
    depend_on(out, operand(in, i));
  if (out->is_na)
    return;
  const int direction = op == HE_OP_MAX || op == HE_OP_ARGMAX ? -1 : 1;
  const bool was_undecided = out->is_undecided;
  if (op == HE_OP_COPY || op == HE_OP_WHERE) {
    take(out, operand(in, 0));
    out->is_na = op == HE_OP_WHERE && !is_true(in, operand(in, 1));
  } else if (he_op_has(op, HE_PICKS)) {
    take(out, op == HE_OP_SORT ? ranked(in, element) : operand(in, first_extreme(in, direction)));
    out->is_undecided = was_undecided; /* either of a near tie will do */
  } else if (op == HE_OP_ARGMIN || op == HE_OP_ARGMAX) {
    mpq_set_ui(out->number, first_extreme(in, direction) + 1, 1);
  } else if (he_op_has(op, HE_IS_CONDITION)) {
    mpq_set_ui(out->number, holds(in, op), 1);
  } else {
    calculate(in);
  }
}

static void read_input(interpreter *in, mpz_srcptr given) {
  const he_type *type = in->setting->bindings[in->node->item].type;
  value *out = in->out;
  out->form = (plain_form){.places = type->places, .real = type->real || type->places > 0};
  if (type->declared && !type->places && in->expr->inputs[in->node->item].literal == HE_ABSENT)
    out->form.declared = (he_width){(uint16_t)he_type_bits(type), he_type_is_signed(type)};
  out->is_na = !given;
  if (given)
    set_decimal(out->number, given, (int)type->places);
  if (given && type->categories)
    out->text = he_categories_text(type->categories, mpz_get_ui(given));
}

static void read_literal(value *out, const he_literal *literal) {
  he_literal_value(out->number, literal);
  out->form = (plain_form){.places = literal->places, .real = literal->real};
  out->text = literal->text;
  out->is_time = literal->kind == HE_DATE || literal->kind == HE_DURATION;
}

static bool holds_all(he_width outer, he_width inner) {
  return outer.is_signed == inner.is_signed ? outer.bits >= inner.bits
                                            : outer.is_signed && outer.bits > inner.bits;
}

static void evaluate(interpreter *in, uint32_t node, size_t element, const mpz_srcptr *inputs) {
  const he_width wrap = in->expr->wrap;
  value *out = in->out = &in->values[node];
  in->node = &in->expr->nodes[node];
  mpq_set_ui(out->number, 0, 1);
  if (in->node->op == HE_OP_INPUT)
    read_input(in, inputs[in->node->item]);
  else if (in->node->op == HE_OP_LITERAL)
    read_literal(out, &in->expr->literals[in->node->item]);
  else
    evaluate_operator(in, element);
  if (may_have_fraction(out->form))
    return;
  if (in->node->wraps)
    he_plain_wrap(mpq_numref(out->number), wrap);
  if (!out->form.declared.bits || (in->node->wraps && !holds_all(wrap, out->form.declared)))
    out->form.declared = wrap;
}

static void put_out(interpreter *in, he_plain_output *out, const value *x, const he_type *type) {
  size_t integer = 0;
  he_error ignored;
  if (!x->is_na && type->categories)
    (void)he_categories_find(&integer, type->categories, x->text, &ignored);
  mpz_set_ui(out->integer, integer);
  if (!x->is_na && !type->categories)
    he_plain_round(out->integer, in->scratch, HE_OP_ROUND, x->number, (int)type->places,
                   !x->form.is_near);
  out->is_na = x->is_na;
  out->divided_by_zero = x->divided_by_zero;
  out->leeway = x->is_undecided ? HE_UNDECIDED : x->form.is_near ? HE_WITHIN_ONE : HE_EXACTLY;
}

static he_status check_inputs(const he_expr *expr, const he_setting *setting,
                              const mpz_srcptr *inputs, he_error *error) {
  for (size_t i = 0; i < expr->node_count; i++) {
    const he_syntax_node *node = &expr->nodes[i];
    if (node->live && he_op_has(node->op, HE_OVER_COLUMN))
      return HE_FAIL_IN(error, HE_ERR_PROGRAM, node->span, "%s needs the columns of a table",
                        he_op_name(node->op));
  }
  for (size_t i = 0; i < expr->input_count; i++)
    if (inputs[i])
      HE_TRY(he_type_check(setting->bindings[i].type, inputs[i], error));
  return HE_OK;
}

he_status he_expr_interpret(he_plain_output *outputs, const he_expr *expr,
                            const he_setting *setting, const he_result *results,
                            const mpz_srcptr *inputs, he_error *error) {
  HE_TRY(check_inputs(expr, setting, inputs, error));
  interpreter in = {expr, setting, .values = he_alloc(expr->node_count, sizeof(value))};
  in.sorted = he_alloc(expr->most_operands, sizeof *in.sorted);
  if (!in.values || !in.sorted) {
    he_free(in.values);
    he_free(in.sorted);
    return HE_FAIL_MEMORY(error);
  }
  mpq_inits(in.scratch, in.tie_width, NULL);
  mpq_set_ui(in.scratch, 1, 1);
  set_decimal(in.tie_width, mpq_numref(in.scratch), (int)setting->decimals + 1);
  for (uint32_t i = 0; i < expr->node_count; i++) {
    mpq_init(in.values[i].number);
    if (expr->nodes[i].live)
      evaluate(&in, i, 0, inputs);
  }
  for (size_t i = 0; i < expr->output_count; i++) {
    const he_syntax_output *output = &expr->outputs[i];
    if (expr->nodes[output->node].op == HE_OP_SORT)
      evaluate(&in, output->node, output->element, inputs);
    put_out(&in, &outputs[i], &in.values[output->node], &results[i].type);
  }
  for (size_t i = 0; i < expr->node_count; i++) {
    he_mpz_clear_secret(mpq_numref(in.values[i].number));
    he_mpz_clear_secret(mpq_denref(in.values[i].number));
  }
  mpq_clears(in.scratch, in.tie_width, NULL);
  he_free(in.values);
  he_free_secret(in.sorted, expr->most_operands * sizeof *in.sorted);
  return HE_OK;
}

bool he_plain_output_allows(const he_plain_output *right, mpz_srcptr given) {
  if (right->leeway == HE_UNDECIDED || right->is_na || !given)
    return right->leeway == HE_UNDECIDED || right->is_na == !given;
  mpz_t distance;
  mpz_init(distance);
  mpz_sub(distance, right->integer, given);
  const bool allows = mpz_cmpabs_ui(distance, right->leeway == HE_WITHIN_ONE) <= 0;
  he_mpz_clear_secret(distance);
  return allows;
}
