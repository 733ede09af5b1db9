/* Tokens to a tree, by operator precedence. It recurses on nesting, never along a chain. */
#include <string.h>

#include "expr/syntax_builder.h"

typedef struct {
  he_syntax_builder builder;
  const he_program_text *source;
  he_error *error;
  he_token token;
  he_extent previous; /* the last token before this one, new lines aside */
  unsigned brackets;  /* how many are open; new lines mean nothing inside one */
  unsigned depth;
  bool follows_line;     /* a new line alone ended the last statement */
  he_extent bound;       /* the name that its last item bound, or empty */
  bool uses_bound;       /* this statement has read that name */
  he_subexpr *arguments; /* of the calls that are open, as a stack */
  size_t argument_count, argument_capacity;
} parser;

typedef he_status rule(parser *p, he_subexpr *out);
static rule parse_expression, parse_unary;

static he_status lex_after(const parser *p, he_token *token) {
  do
    HE_TRY(he_lex(token, p->source, token->span.end, p->error));
  while (p->brackets > 0 && token->kind == HE_TOKEN_NEW_LINE);
  return HE_OK;
}

static bool is_bound_name(const parser *p) {
  const he_extent name = p->token.span;
  const size_t bytes = name.end - name.begin;
  return p->token.kind == HE_TOKEN_NAME && bytes == p->bound.end - p->bound.begin &&
         memcmp(p->source->text + name.begin, p->source->text + p->bound.begin, bytes) == 0;
}

static he_status advance(parser *p) {
  const bool was_bound_name = is_bound_name(p);
  if (p->token.kind != HE_TOKEN_NEW_LINE)
    p->previous = p->token.span;
  HE_TRY(lex_after(p, &p->token));
  p->uses_bound |= was_bound_name && p->token.kind != HE_TOKEN_OPEN;
  return HE_OK;
}

static he_status skip_new_lines(parser *p) {
  while (p->token.kind == HE_TOKEN_NEW_LINE)
    HE_TRY(advance(p));
  return HE_OK;
}

static he_extent since(const parser *p, he_extent first) {
  return (he_extent){first.begin, p->previous.end};
}

static he_status nested(parser *p, he_subexpr *out, rule *parse) {
  if (p->depth == HE_MAX_NESTING)
    return HE_FAIL_IN(p->error, HE_ERR_LIMIT, p->previous,
                      "the program nests deeper than the limit of %d levels", HE_MAX_NESTING);
  p->depth++;
  const he_status status = parse(p, out);
  p->depth--;
  return status;
}

enum { NAME_BYTES = 16 };

/* In lower case, or empty if it is longer than any function's name. */
static void lower_case(char out[NAME_BYTES], const he_program_text *source, he_extent name) {
  memset(out, 0, NAME_BYTES);
  for (uint32_t i = 0; name.end - name.begin < NAME_BYTES && name.begin + i < name.end; i++) {
    const char letter = source->text[name.begin + i];
    out[i] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
  }
}

/* Refuses the text if it is how other languages spell one of our operators. */
static he_status check_spelling(const parser *p, he_extent span) {
  static const char *const advice[][2] = {
      {"and", "write '&&'"},
      {"or", "write '||'"},
      {"not", "write '!'"},
      {"xor", "write xor(a, b)"},
      {"mod", "write '%'"},
      {"if", "write c ? a : b"},
      {"<>", "write '!='"},
      {"=<", "write '<='"},
      {"=>", "write '>='"},
      {"===", "write '=='"},
      {"//", "'/' divides, and '#' begins a comment"},
      {"/*", "'#' begins a comment"},
  };
  char text[NAME_BYTES];
  lower_case(text, p->source, span);
  for (size_t i = 0; i < HE_COUNT_OF(advice); i++)
    if (strcmp(text, advice[i][0]) == 0)
      return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span, "'%.*s' is not an operator: %s",
                        HE_QUOTE(p->source, span), advice[i][1]);
  return HE_OK;
}

static he_status refuse_square_bracket(const parser *p) {
  return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, p->token.span,
                    "unexpected character '%.*s': only round brackets group, and a list stands "
                    "only in lookup(i, [a, b, c])",
                    HE_QUOTE(p->source, p->token.span));
}

/* For a token that cannot follow a complete value. */
static he_status refuse_after_value(const parser *p) {
  const he_extent span = p->token.span;
  switch (p->token.kind) {
  case HE_TOKEN_CLOSE:
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span, "this ')' has no '(' before it");
  case HE_TOKEN_OPEN_LIST:
  case HE_TOKEN_CLOSE_LIST:
    return refuse_square_bracket(p);
  case HE_TOKEN_COLON:
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span, "this ':' has no '?' before it");
  case HE_TOKEN_ASSIGN:
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span,
                      "'=' binds a name at the start of a statement: to compare, write '=='");
  case HE_TOKEN_COMMA:
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span,
                      "unexpected ',': a list of outputs has no brackets around it");
  default:
    HE_TRY(check_spelling(p, span));
    HE_TRY(check_spelling(p, p->previous));
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span,
                      "expected an operator, such as '*', before '%.*s'",
                      HE_QUOTE(p->source, span));
  }
}

static he_status open_bracket(parser *p) {
  p->brackets++;
  return advance(p);
}

/* '?' and ':' are brackets too. */
static he_status close_bracket(parser *p, he_token_kind closer, he_extent opener) {
  const he_token_kind found = p->token.kind;
  if (found == closer) {
    p->brackets--;
    return advance(p);
  }
  const bool ended = found == HE_TOKEN_END || found == HE_TOKEN_SEMICOLON;
  if (closer == HE_TOKEN_COLON && (ended || found == HE_TOKEN_CLOSE || found == HE_TOKEN_COMMA))
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, opener, "this '?' has no ':' after it");
  if (closer == HE_TOKEN_CLOSE_LIST && (ended || found == HE_TOKEN_CLOSE))
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, opener, "this '[' is never closed by a ']'");
  if (ended)
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, opener, "this '(' is never closed by a ')'");
  return refuse_after_value(p);
}

/* ---- Calls -------------------------------------------------------------------------------- */

static bool is_cast(const char *name) {
  return (name[0] == 'i' || name[0] == 'u') && name[1] &&
         strspn(name + 1, "0123456789") == strlen(name + 1);
}

static he_status refuse_function(const parser *p, const char *name, he_extent span) {
  char names[HE_FUNCTION_LIST_BYTES];
  he_function_list(names);
  const char *meaning = he_function_likely_meant(name);
  if (meaning)
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span,
                      "unknown function '%.*s': did you mean '%s'? The functions are %s",
                      HE_QUOTE(p->source, span), meaning, names);
  return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span,
                    "unknown function '%.*s'%s; the functions are %s", HE_QUOTE(p->source, span),
                    span.end - span.begin < 3 ? ": a product needs a '*'" : "", names);
}

static he_status parse_cast_type(const parser *p, he_width *out, const char *name, he_extent span) {
  he_type type;
  he_type_init(&type);
  const he_status status = he_type_parse(&type, name, p->error);
  *out = (he_width){(uint16_t)he_type_bits(&type), he_type_is_signed(&type)};
  he_type_clear(&type);
  if (status == HE_OK)
    return HE_OK;
  he_error_set_span(p->error, span.begin, span.end);
  return status == HE_ERR_LIMIT ? HE_ERR_LIMIT : HE_ERR_PROGRAM;
}

static he_status parse_argument(parser *p) {
  he_subexpr argument = {0};
  HE_TRY(nested(p, &argument, parse_expression));
  if (!he_reserve(&p->arguments, &p->argument_capacity, p->argument_count + 1, sizeof argument))
    return HE_FAIL_MEMORY(p->error);
  p->arguments[p->argument_count++] = argument;
  return HE_OK;
}

/* From an opening bracket to its `closer`. */
static he_status parse_arguments(parser *p, he_token_kind closer) {
  const he_extent opener = p->token.span;
  HE_TRY(open_bracket(p));
  for (bool more = p->token.kind != closer; more;) {
    HE_TRY(parse_argument(p));
    more = p->token.kind == HE_TOKEN_COMMA;
    if (more)
      HE_TRY(advance(p));
  }
  return close_bracket(p, closer, opener);
}

/* The index and the elements become one run of arguments. */
static he_status parse_index_and_list(parser *p) {
  const he_extent opener = p->token.span;
  HE_TRY(open_bracket(p));
  HE_TRY(parse_argument(p));
  const bool has_comma = p->token.kind == HE_TOKEN_COMMA;
  if (has_comma)
    HE_TRY(advance(p));
  if (!has_comma || p->token.kind != HE_TOKEN_OPEN_LIST)
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, since(p, opener), "lookup takes %s",
                      he_op_arguments(HE_OP_LOOKUP));
  HE_TRY(parse_arguments(p, HE_TOKEN_CLOSE_LIST));
  return close_bracket(p, HE_TOKEN_CLOSE, opener);
}

/* The number of outputs must be known before any type is. */
static he_status check_bins(const parser *p, const he_syntax_node *call) {
  const he_expr *expr = p->builder.expr;
  for (size_t i = 1; i < call->operand_count; i++) {
    const he_syntax_node *setting = &expr->nodes[he_operand(expr, call, i)];
    if (setting->op != HE_OP_LITERAL || expr->literals[setting->item].text)
      return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, setting->span,
                        "a histogram's ends and step are plain numbers, as in hist(x, 0, 100, 10)");
  }
  if (he_node_values(expr, call) == 0)
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, call->span,
                      "this histogram has no bins: give the low end, a higher end and a step above "
                      "0, as in hist(x, 0, 100, 10)");
  return HE_OK;
}

static he_status check_call(const parser *p, const he_syntax_node *call) {
  const he_expr *expr = p->builder.expr;
  if (call->op == HE_OP_COUNT &&
      he_op_has(expr->nodes[he_operand(expr, call, 0)].op, HE_IS_CONDITION))
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, call->span,
                      "count counts every row that has a value, true or false: use countif to "
                      "count those where a condition holds");
  if (call->op == HE_OP_HIST)
    HE_TRY(check_bins(p, call));
  if (he_node_values(expr, call) > HE_MAX_SEVERAL)
    return HE_FAIL_IN(p->error, HE_ERR_LIMIT, call->span,
                      "this %s gives more than the limit of %d values", he_op_name(call->op),
                      HE_MAX_SEVERAL);
  return HE_OK;
}

static he_status parse_call(parser *p, he_subexpr *out, he_extent name_span) {
  char name[NAME_BYTES];
  lower_case(name, p->source, name_span);
  he_width cast = {0};
  if (is_cast(name))
    HE_TRY(parse_cast_type(p, &cast, name, name_span));
  const he_op named = cast.bits ? HE_OP_CAST : he_function_named(name);
  if (named == HE_OPS)
    return refuse_function(p, name, name_span);

  const size_t first = p->argument_count;
  HE_TRY(named == HE_OP_LOOKUP ? parse_index_and_list(p) : parse_arguments(p, HE_TOKEN_CLOSE));
  const size_t count = p->argument_count - first;
  const he_extent span = since(p, name_span);
  const he_op op = he_function_taking(named, count);
  if (op == HE_OPS)
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span, "%s takes %s, not %zu", name,
                      he_op_arguments(named), count);
  p->argument_count = first;
  HE_TRY(he_syntax_add_operator(&p->builder, out, op, p->arguments + first, count, span));
  p->builder.expr->nodes[out->node].cast = cast;
  return check_call(p, &p->builder.expr->nodes[out->node]);
}

/* ---- Expressions -------------------------------------------------------------------------- */

static he_status refuse_as_value(const parser *p) {
  const he_extent span = p->token.span;
  if (p->token.kind == HE_TOKEN_END)
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, p->previous,
                      "expected a value after '%.*s', but the program ends",
                      HE_QUOTE(p->source, p->previous));
  HE_TRY(check_spelling(p, (he_extent){p->previous.begin, span.end}));
  HE_TRY(check_spelling(p, (he_extent){span.begin, HE_MIN(span.end + 1, p->source->bytes)}));
  const size_t gap = span.begin - p->previous.end;
  const bool starts_line = p->previous.end && memchr(p->source->text + p->previous.end, '\n', gap);
  const bool is_operator = p->token.kind == HE_TOKEN_OPERATOR || p->token.kind == HE_TOKEN_QUESTION;
  return HE_FAIL_IN(
      p->error, HE_ERR_PROGRAM, span, "expected a value, not '%.*s'%s", HE_QUOTE(p->source, span),
      starts_line && is_operator ? ": to continue a line, end it with the operator" : "");
}

static he_status parse_primary(parser *p, he_subexpr *out) {
  const he_token first = p->token;
  switch (first.kind) {
  case HE_TOKEN_OPEN_LIST:
    return refuse_square_bracket(p);
  case HE_TOKEN_NUMBER:
  case HE_TOKEN_TEXT:
    HE_TRY(he_syntax_add_literal(&p->builder, out, &first, false, first.span));
    return advance(p);
  case HE_TOKEN_NAME:
    HE_TRY(advance(p));
    if (p->token.kind == HE_TOKEN_OPEN)
      return parse_call(p, out, first.span);
    return he_syntax_add_name(&p->builder, out, first.span);
  case HE_TOKEN_OPEN:
    HE_TRY(open_bracket(p));
    HE_TRY(nested(p, out, parse_expression));
    HE_TRY(close_bracket(p, HE_TOKEN_CLOSE, first.span));
    out->span = since(p, first.span);
    return HE_OK;
  default:
    return refuse_as_value(p);
  }
}

/* Makes `left` the result. */
static he_status combine(parser *p, he_subexpr *left, he_op op, he_subexpr right) {
  const he_subexpr operands[] = {*left, right};
  return he_syntax_add_operator(&p->builder, left, op, operands, 2, since(p, left->span));
}

static he_status parse_power(parser *p, he_subexpr *out) {
  he_subexpr exponent = {0};
  HE_TRY(parse_primary(p, out));
  if (p->token.kind == HE_TOKEN_SUPERSCRIPT) {
    HE_TRY(he_syntax_add_literal(&p->builder, &exponent, &p->token, false, p->token.span));
    HE_TRY(advance(p));
    HE_TRY(combine(p, out, HE_OP_POWER, exponent));
  }
  if (p->token.op != HE_OP_POWER)
    return HE_OK;
  const bool is_caret = p->source->text[p->token.span.begin] == '^';
  HE_TRY(advance(p));
  HE_TRY(nested(p, &exponent, parse_unary));
  if (is_caret && he_syntax_has_bit_pattern(&p->builder, exponent))
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, exponent.span,
                      "'^' is a power, and this exponent is hexadecimal or binary: write xor(a, b) "
                      "for exclusive or, or '**' for a power");
  return combine(p, out, HE_OP_POWER, exponent);
}

/* Whether the token is a number that is not the base of a power. */
static he_status is_lone_number(const parser *p, bool *out) {
  he_token next = p->token;
  if (next.kind == HE_TOKEN_NUMBER)
    HE_TRY(lex_after(p, &next));
  *out = p->token.kind == HE_TOKEN_NUMBER && next.kind != HE_TOKEN_SUPERSCRIPT &&
         next.op != HE_OP_POWER;
  return HE_OK;
}

static he_status parse_unary(parser *p, he_subexpr *out) {
  HE_TRY(skip_new_lines(p));
  const he_token sign = p->token;
  if (sign.op != HE_OP_SUBTRACT && sign.op != HE_OP_ADD && sign.op != HE_OP_NOT &&
      sign.op != HE_OP_COMPLEMENT)
    return parse_power(p, out);
  HE_TRY(advance(p));
  bool is_literal = false;
  if (sign.op == HE_OP_SUBTRACT)
    HE_TRY(is_lone_number(p, &is_literal));
  if (is_literal) {
    const he_extent span = {sign.span.begin, p->token.span.end};
    HE_TRY(he_syntax_add_literal(&p->builder, out, &p->token, true, span));
    return advance(p);
  }
  HE_TRY(nested(p, out, parse_unary));
  if (sign.op != HE_OP_ADD)
    return he_syntax_add_operator(&p->builder, out,
                                  sign.op == HE_OP_SUBTRACT ? HE_OP_NEGATE : sign.op, out, 1,
                                  since(p, sign.span));
  out->span = since(p, sign.span);
  return he_syntax_wrap(&p->builder, out);
}

static bool is_comparison(he_op op) {
  return op >= HE_OP_LESS && op <= HE_OP_UNEQUAL;
}

enum { PRECEDENCES = 9 };
static const unsigned char precedence[HE_OPS] = {
    [HE_OP_EITHER] = 1,   [HE_OP_BOTH] = 2,     [HE_OP_OR] = 3,         [HE_OP_AND] = 4,
    [HE_OP_EQUAL] = 5,    [HE_OP_UNEQUAL] = 5,  [HE_OP_LESS] = 6,       [HE_OP_AT_MOST] = 6,
    [HE_OP_GREATER] = 6,  [HE_OP_AT_LEAST] = 6, [HE_OP_SHIFT_LEFT] = 7, [HE_OP_SHIFT_RIGHT] = 7,
    [HE_OP_ADD] = 8,      [HE_OP_SUBTRACT] = 8, [HE_OP_MULTIPLY] = 9,   [HE_OP_DIVIDE] = 9,
    [HE_OP_REMAINDER] = 9};

/* An operator that waits for its right side. */
typedef struct {
  he_subexpr left;
  uint8_t op;
  bool left_compares; /* the left side is a comparison with no brackets around it */
} pending;

/* Makes `right` the result. `compares` says, before and after, whether `right` is a comparison
 * with no brackets around it. */
static he_status complete(parser *p, he_subexpr *right, bool *compares, pending *waiting) {
  const he_extent span = since(p, waiting->left.span);
  if (is_comparison(waiting->op) && (waiting->left_compares || *compares))
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span,
                      "comparisons do not chain: write a < b && b < c, or (a < b) == c to compare "
                      "the 1 or 0 that one gives");
  if ((waiting->op == HE_OP_AND || waiting->op == HE_OP_OR) && *compares &&
      he_syntax_is_of_literals(&p->builder, *right) &&
      !he_syntax_is_of_literals(&p->builder, waiting->left))
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, span,
                      "the two numbers would be compared before the '%s': add brackets, as in "
                      "(a & 1) == 0",
                      he_op_name(waiting->op));
  *compares = is_comparison(waiting->op);
  HE_TRY(combine(p, &waiting->left, waiting->op, *right));
  *right = waiting->left;
  return HE_OK;
}

/* Each operator that waits binds more tightly than the one before it. */
static he_status parse_binary(parser *p, he_subexpr *out) {
  pending waiting[PRECEDENCES];
  for (size_t count = 0;;) {
    bool compares = false;
    HE_TRY(parse_unary(p, out));
    while (count > 0 && precedence[waiting[count - 1].op] >= precedence[p->token.op])
      HE_TRY(complete(p, out, &compares, &waiting[--count]));
    if (!precedence[p->token.op])
      return HE_OK;
    waiting[count++] = (pending){*out, (uint8_t)p->token.op, compares};
    HE_TRY(advance(p));
  }
}

static he_status parse_choice(parser *p, he_subexpr *out) {
  HE_TRY(parse_binary(p, out));
  if (p->token.kind != HE_TOKEN_QUESTION)
    return HE_OK;
  he_subexpr operands[3] = {*out};
  const he_extent question = p->token.span;
  HE_TRY(open_bracket(p));
  HE_TRY(nested(p, &operands[1], parse_expression));
  HE_TRY(close_bracket(p, HE_TOKEN_COLON, question));
  HE_TRY(nested(p, &operands[2], parse_choice));
  return he_syntax_add_operator(&p->builder, out, HE_OP_SELECT, operands, 3, since(p, out->span));
}

/* Only after a value is `where` an operator, so it can be a name too. */
static bool is_where(const parser *p) {
  if (p->token.kind != HE_TOKEN_NAME)
    return false;
  char word[NAME_BYTES];
  lower_case(word, p->source, p->token.span);
  return strcmp(word, he_op_name(HE_OP_WHERE)) == 0;
}

static he_status parse_expression(parser *p, he_subexpr *out) {
  HE_TRY(parse_choice(p, out));
  while (is_where(p)) {
    he_subexpr condition = {0};
    HE_TRY(advance(p));
    HE_TRY(parse_choice(p, &condition));
    HE_TRY(combine(p, out, HE_OP_WHERE, condition));
  }
  return HE_OK;
}

/* ---- Statements --------------------------------------------------------------------------- */

typedef struct {
  he_extent bound;   /* the name that its last item binds, or empty */
  he_extent unnamed; /* its last item that binds none, or empty */
  bool binds;
} statement;

static he_status parse_item(parser *p, statement *s) {
  HE_TRY(skip_new_lines(p));
  he_token next = p->token;
  if (next.kind == HE_TOKEN_NAME)
    HE_TRY(lex_after(p, &next));
  const bool binds = p->token.kind == HE_TOKEN_NAME && next.kind == HE_TOKEN_ASSIGN;
  s->bound = binds ? p->token.span : (he_extent){0};
  s->binds |= binds;
  if (binds) {
    p->token = next;
    HE_TRY(advance(p));
  }
  he_subexpr value = {0};
  HE_TRY(parse_expression(p, &value));
  if (!binds)
    s->unnamed = value.span;
  return he_syntax_add_item(&p->builder, value, binds ? &s->bound : NULL);
}

/* Gives whether there was a semicolon among them. */
static he_status skip_separators(parser *p, bool *has_semicolon) {
  *has_semicolon = false;
  while (p->token.kind == HE_TOKEN_NEW_LINE || p->token.kind == HE_TOKEN_SEMICOLON) {
    *has_semicolon |= p->token.kind == HE_TOKEN_SEMICOLON;
    HE_TRY(advance(p));
  }
  return HE_OK;
}

/* The writer of a line that begins with a sign surely meant one sum, and would silently lose a
 * part of it. Nothing is lost only if the line is the output and reads the name bound above it. */
static he_status check_sign(const parser *p, he_token first) {
  const bool loses_nothing = p->uses_bound && p->token.kind == HE_TOKEN_END;
  if (p->follows_line && (first.op == HE_OP_ADD || (first.op == HE_OP_SUBTRACT && !loses_nothing)))
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, first.span,
                      "this '%s' would begin a new statement: to continue a line, end it with the "
                      "operator",
                      he_op_name(first.op));
  return HE_OK;
}

/* Above the output, "n = 1,500" would silently bind 1, and "a, b = b, a" swap nothing. */
static he_status check_list(const parser *p, const statement *s) {
  if (s->binds && s->unnamed.end && p->token.kind != HE_TOKEN_END)
    return HE_FAIL_IN(p->error, HE_ERR_PROGRAM, s->unnamed,
                      "this value would be lost: a comma separates values, and '=' binds one name "
                      "to one value");
  return HE_OK;
}

static he_status parse_statement(parser *p) {
  const he_token first = p->token;
  statement s = {0};
  p->builder.item_count = 0;
  p->uses_bound = false;
  HE_TRY(parse_item(p, &s));
  while (p->token.kind == HE_TOKEN_COMMA) {
    HE_TRY(advance(p));
    HE_TRY(parse_item(p, &s));
  }
  if (p->token.kind != HE_TOKEN_END && p->token.kind != HE_TOKEN_SEMICOLON &&
      p->token.kind != HE_TOKEN_NEW_LINE)
    return refuse_after_value(p);
  bool has_semicolon;
  HE_TRY(skip_separators(p, &has_semicolon));
  HE_TRY(check_sign(p, first));
  HE_TRY(check_list(p, &s));
  p->follows_line = !has_semicolon;
  p->bound = s.bound;
  return HE_OK;
}

static he_status parse_program(parser *p) {
  bool has_semicolon;
  HE_TRY(advance(p));
  HE_TRY(skip_separators(p, &has_semicolon));
  while (p->token.kind != HE_TOKEN_END)
    HE_TRY(parse_statement(p));
  if (p->builder.item_count == 0)
    return HE_FAIL_AT(p->error, HE_ERR_PROGRAM, 0, 0, "the program is empty");
  return he_syntax_finish(&p->builder);
}

he_status he_expr_parse(he_expr **out, const char *text, size_t bytes, const he_type *wrap,
                        unsigned flags, he_error *error) {
  if (wrap && !he_type_is_full(wrap))
    return HE_FAIL(error, HE_ERR_ARGUMENT, "results can wrap to iN or uN, but not to a range");
  if (bytes > HE_MAX_PROGRAM_BYTES)
    return HE_FAIL(error, HE_ERR_LIMIT, "the program is longer than the limit of %d MiB",
                   HE_MAX_PROGRAM_BYTES >> 20);
  he_expr *expr = he_alloc(1, sizeof *expr);
  if (!expr)
    return HE_FAIL_MEMORY(error);
  if (wrap)
    expr->wrap = (he_width){(uint16_t)he_type_bits(wrap), he_type_is_signed(wrap)};
  parser p = {
      .builder = {.expr = expr, .source = {text, (uint32_t)bytes}, .flags = flags, .error = error},
      .source = &p.builder.source,
      .error = error};
  const he_status status = parse_program(&p);
  he_syntax_builder_clear(&p.builder);
  he_free(p.arguments);
  if (status == HE_OK)
    *out = expr;
  else
    he_expr_free(expr);
  return status;
}
