#include "expr/form.h"

/* Places go no higher, so that their sums and products cannot overflow. */
enum { FAR_TOO_MANY_PLACES = 1 << 15 };

/* The operands that give a node its value, as against those that only choose. */
typedef struct {
  he_meaning *items;
  size_t count;
} operand_run;

static operand_run sources_of(const he_translation *t, const he_syntax_node *node) {
  const bool first_chooses = node->op == HE_OP_SELECT || node->op == HE_OP_LOOKUP;
  const bool last_chooses = node->op == HE_OP_WHERE;
  return (operand_run){t->operands + first_chooses,
                       node->operand_count - first_chooses - last_chooses};
}

/* ---- Kinds -------------------------------------------------------------------------------- */

static void become(he_translation *t, he_meaning *text, const mpz_t number, he_form form) {
  *text = he_meaning_of_step(he_graph_constant(&t->graph, number));
  text->form = (he_form){.kind = form.kind, .categories = form.categories};
}

void he_form_require_value(he_translation *t, he_meaning *value) {
  if (value->form.role == HE_IS_LABEL) {
    const char *name = t->expr->inputs[value->form.item].name;
    HE_REFUSE(t, "'%.60s' is a label, which can only be compared with a text, as in %.60s == \"a\"",
              name, name);
  } else if (value->form.role == HE_IS_TEXT) {
    const he_literal *literal = &t->expr->literals[value->form.item];
    if (literal->kind == HE_CATEGORY)
      HE_REFUSE(t,
                "\"%.60s\" is not a date such as \"2020-01-31\", and any other text must stand "
                "beside a label, or a value whose type is a list such as {F,M}",
                literal->text);
    become(t, value, literal->number, (he_form){.kind = literal->kind});
  }
}

static void find_in_list(he_translation *t, he_meaning *text, he_form category) {
  size_t integer = 0;
  he_error cause;
  if (he_categories_find(&integer, category.categories, t->expr->literals[text->form.item].text,
                         &cause) != HE_OK)
    HE_REFUSE(t, "%.900s", cause.message);
  mpz_t number;
  mpz_init_set_ui(number, integer);
  become(t, text, number, category);
  mpz_clear(number);
}

static size_t count_kind(operand_run run, he_value_kind kind) {
  size_t count = 0;
  for (size_t i = 0; i < run.count; i++)
    count += run.items[i].form.kind == kind;
  return count;
}

static void resolve_texts(he_translation *t, const he_syntax_node *node, operand_run sources) {
  const he_form *category = NULL;
  for (size_t i = 0; i < sources.count && !category; i++)
    category = sources.items[i].form.categories ? &sources.items[i].form : NULL;
  for (size_t i = 0; i < sources.count && category; i++)
    if (sources.items[i].form.role == HE_IS_TEXT)
      find_in_list(t, &sources.items[i], *category);
  for (size_t i = 0; i < node->operand_count; i++)
    he_form_require_value(t, &t->operands[i]);
}

static void check_categories(he_translation *t, he_op op, operand_run sources, size_t count) {
  if (!he_op_has(op, HE_TAKES_CATEGORIES) || count_kind(sources, HE_CATEGORY) != count ||
      count != sources.count) {
    HE_REFUSE(t,
              "'%s' makes no sense here, since a text is not a number: compare it with == or !=, "
              "as in sex == \"F\"",
              he_op_name(op));
    return;
  }
  for (size_t i = 1; i < count; i++)
    if (!he_categories_equal(sources.items[0].form.categories, sources.items[i].form.categories))
      HE_REFUSE(t, "these have different lists of texts, %.200s and %.200s",
                he_categories_spelling(sources.items[0].form.categories),
                he_categories_spelling(sources.items[i].form.categories));
}

/* Gives whether a sum or a difference is a date. */
static bool check_dates(he_translation *t, he_op op, operand_run sources, size_t count) {
  const he_form first = sources.items[0].form, last = sources.items[sources.count - 1].form;
  const bool moves =
      count == 1 && (op == HE_OP_ADD || (op == HE_OP_SUBTRACT && first.kind == HE_DATE));
  if (moves && !(he_form_is_integer(first) && he_form_is_integer(last)))
    HE_REFUSE(t, "a date moves by whole days: use round or floor");
  else if (!moves && (op == HE_OP_ADD || !he_op_has(op, HE_TAKES_DATES) ||
                      count_kind(sources, HE_DATE) != count))
    HE_REFUSE(t,
              "'%s' makes no sense for dates: subtract one, as in d - \"2020-01-01\", to get a "
              "number of days",
              he_op_name(op));
  else if (!moves && count != sources.count)
    HE_REFUSE(t, "'%s' has a date and a number here: write a date in quotes, as \"2020-01-31\"",
              he_op_name(op));
  return moves;
}

static he_form kind_of(he_translation *t, const he_syntax_node *node, operand_run sources) {
  const operand_run all = {t->operands, node->operand_count};
  const size_t categories = count_kind(all, HE_CATEGORY), dates = count_kind(all, HE_DATE);
  const he_form first = sources.items[0].form;
  if (categories)
    check_categories(t, node->op, sources, categories);
  else if (dates && check_dates(t, node->op, sources, dates))
    return (he_form){.kind = HE_DATE};
  if (he_op_has(node->op, HE_PICKS) && count_kind(sources, first.kind) == sources.count)
    return (he_form){.kind = first.kind, .categories = first.categories};
  return (he_form){.kind = HE_NUMBER};
}

/* ---- Places ------------------------------------------------------------------------------- */

static void require_integer(he_translation *t, size_t operand, const char *what) {
  if (!he_form_is_integer(t->operands[operand].form))
    HE_REFUSE(t,
              "%s '%s' must be a whole number, and this one may have a fraction: use trunc, floor "
              "or round",
              what, he_op_name(he_translation_node(t)->op));
}

int he_form_places_asked(he_translation *t) {
  if (he_translation_node(t)->operand_count < 2)
    return 0;
  const he_meaning *places = &t->operands[1];
  mpz_srcptr count = he_graph_low(&t->graph, places->number.numerator);
  if (places->form.secrecy == HE_PUBLIC && he_form_is_integer(places->form) &&
      mpz_cmpabs_ui(count, HE_MAX_PLACES) <= 0)
    return (int)mpz_get_si(count);
  HE_REFUSE_IN(t, HE_ERR_PROGRAM, he_translation_node(t)->last,
               "the places must be a public whole number of at most %d, as in round(x, 2)",
               HE_MAX_PLACES);
  return 0;
}

static unsigned places_of_power(he_translation *t) {
  const he_meaning *exponent = &t->operands[1];
  const he_extent span = he_translation_node(t)->last;
  mpz_srcptr low = he_graph_low(&t->graph, exponent->number.numerator);
  if (exponent->form.secrecy != HE_PUBLIC)
    HE_REFUSE_IN(
        t, HE_ERR_PROGRAM, span,
        "an exponent must be public, such as a literal; for exclusive or, write xor(a, b)");
  else if (!he_form_is_integer(exponent->form) ||
           (exponent->form.truncated && t->operands[0].form.real))
    HE_REFUSE_IN(t, HE_ERR_PROGRAM, span,
                 "an exponent must be a whole number: for others, use sqrt(x) or exp(y * log(x))");
  else if (mpz_sgn(low) < 0)
    HE_REFUSE_IN(t, HE_ERR_PROGRAM, span, "the exponent is negative: it must be 0 or more");
  const bool is_far = mpz_cmpabs_ui(low, FAR_TOO_MANY_PLACES) > 0;
  return t->operands[0].form.places * (is_far ? FAR_TOO_MANY_PLACES : (unsigned)mpz_get_ui(low));
}

static void make_exact(he_form *out, bool real, int places) {
  out->real = real;
  out->rounded = out->truncated = false;
  out->places = (unsigned)HE_MAX(places, 0);
}

static bool loses_fraction(const he_translation *t, const he_form *quotient) {
  return !quotient->real && quotient->secrecy == HE_PUBLIC &&
         !mpz_divisible_p(he_graph_low(&t->graph, t->operands[0].number.numerator),
                          he_graph_low(&t->graph, t->operands[1].number.numerator));
}

/* `out` starts with the most places of any source, and is real or rounded if any is. */
static void set_places(he_translation *t, he_form *out, const he_syntax_node *node) {
  switch (node->op) {
  case HE_OP_MULTIPLY:
    out->places = t->operands[0].form.places + t->operands[1].form.places;
    break;
  case HE_OP_POWER:
    out->places = places_of_power(t);
    break;
  case HE_OP_DIVIDE:
    out->truncated |= loses_fraction(t, out);
    out->rounded = out->real;
    break;
  case HE_OP_SQRT:
    out->rounded = out->real;
    break;
  case HE_OP_TRUNC:
  case HE_OP_FLOOR:
  case HE_OP_CEIL:
  case HE_OP_ROUND:
    make_exact(out, node->operand_count == 2, he_form_places_asked(t));
    break;
  case HE_OP_ARGMIN:
  case HE_OP_ARGMAX:
    make_exact(out, false, 0);
    break;
  case HE_OP_COUNT:
  case HE_OP_COUNTIF:
  case HE_OP_ROW_OF_LEAST:
  case HE_OP_ROW_OF_GREATEST:
  case HE_OP_ANY:
  case HE_OP_ALL:
  case HE_OP_HIST:
    make_exact(out, true, 0);
    break;
  default:
    if (he_op_has(node->op, HE_IS_CONDITION))
      make_exact(out, false, 0);
    out->rounded |= he_op_has(node->op, HE_IS_ROUNDED);
    out->real |= he_op_has(node->op, HE_IS_ROUNDED | HE_OVER_COLUMN);
  }
  out->places = HE_MIN(out->places, FAR_TOO_MANY_PLACES);
}

/* ---- Widths ------------------------------------------------------------------------------- */

/* A width survives the operations that can never leave it. */
static he_width kept_width(const he_syntax_node *node, operand_run sources) {
  const he_op op = node->op;
  const he_width first = sources.items[0].form.declared;
  if (op == HE_OP_ROTATE_LEFT || op == HE_OP_ROTATE_RIGHT ||
      (op == HE_OP_COMPLEMENT && first.is_signed))
    return first;
  bool keeps = (op == HE_OP_AND || op == HE_OP_OR || op == HE_OP_XOR || he_op_has(op, HE_PICKS)) &&
               !he_op_has(op, HE_OVER_COLUMN);
  for (size_t i = 1; keeps && i < sources.count; i++) {
    const he_width other = sources.items[i].form.declared;
    keeps = other.bits == first.bits && other.is_signed == first.is_signed;
  }
  return keeps ? first : node->cast;
}

he_form he_form_of_node(he_translation *t) {
  const he_syntax_node *node = he_translation_node(t);
  const operand_run sources = sources_of(t, node);
  resolve_texts(t, node, sources);
  he_form form = kind_of(t, node, sources);
  for (size_t i = 0; i < node->operand_count; i++) {
    form.secrecy = HE_MAX(form.secrecy, t->operands[i].form.secrecy);
    if (he_op_has(node->op, HE_TAKES_INTEGERS))
      require_integer(t, i, "an operand of");
  }
  if (node->op == HE_OP_LOOKUP)
    require_integer(t, 0, "the index of");
  if (he_op_has(node->op, HE_OVER_COLUMN))
    form.secrecy = HE_SECRET;
  for (size_t i = 0; i < sources.count; i++) {
    form.real |= sources.items[i].form.real;
    form.rounded |= sources.items[i].form.rounded;
    form.truncated |= sources.items[i].form.truncated;
    form.places = HE_MAX(form.places, sources.items[i].form.places);
  }
  set_places(t, &form, node);
  form.declared = kept_width(node, sources);
  if (node->wraps && (form.kind == HE_DATE || form.kind == HE_CATEGORY))
    HE_REFUSE(t, "a date or a text cannot wrap: run this without --wrap");
  return form;
}
