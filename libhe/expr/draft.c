#include "expr/draft.h"

#include <stdio.h>
#include <string.h>

enum { NODES_PER_MEMORY_CHECK = 1 << 13 };

struct he_symbol {
  he_extent name;
  uint32_t value; /* the node last bound to it, or HE_ABSENT */
  uint32_t input; /* its number as an input, or HE_ABSENT */
  bool is_output;
};

/* Counts and exponents made of literals alone are public, and such exponents never wrap. A bound
 * name may serve as one and also as an ordinary value, so they use a twin of its nodes. */
typedef enum { AS_COUNT, AS_EXPONENT, TWIN_KINDS } twin_kind;

struct he_note {
  uint32_t twins[TWIN_KINDS]; /* 0 until made, since a twin comes after its original */
  uint32_t moved_to;
  bool literals_alone, has_bit_pattern, is_twin, is_used, is_kept;
};

void he_draft_clear(he_draft *draft) {
  he_free(draft->notes);
  he_free(draft->symbols);
  he_free(draft->symbol_index.slots);
  he_free(draft->items);
}

static he_status add_node(he_draft *draft, uint32_t *out, const he_syntax_node *node,
                          he_note note) {
  he_expr *expr = draft->expr;
  const size_t count = expr->node_count;
  if (count == HE_MAX_NODES)
    return HE_FAIL_IN(draft->error, HE_ERR_LIMIT, node->span,
                      "the program is past the limit of %d names, numbers and operators",
                      HE_MAX_NODES);
  if (count % NODES_PER_MEMORY_CHECK == 0)
    HE_TRY(he_expr_check_memory(expr, 0, draft->error));
  if (!he_reserve(&expr->nodes, &draft->node_capacity, count + 1, sizeof *expr->nodes) ||
      !he_reserve(&draft->notes, &draft->note_capacity, count + 1, sizeof *draft->notes))
    return HE_FAIL_MEMORY(draft->error);
  expr->nodes[count] = *node;
  draft->notes[count] = note;
  *out = (uint32_t)expr->node_count++;
  return HE_OK;
}

/* ---- Names -------------------------------------------------------------------------------- */

typedef struct {
  const he_draft *draft;
  const char *text;
  size_t length;
} wanted_name;

static bool has_name(const void *context, uint32_t symbol) {
  const wanted_name *wanted = context;
  const he_extent name = wanted->draft->symbols[symbol].name;
  return name.end - name.begin == wanted->length &&
         memcmp(wanted->draft->source.text + name.begin, wanted->text, wanted->length) == 0;
}

static uint32_t find_symbol(const he_draft *draft, const char *text, size_t length) {
  const wanted_name wanted = {draft, text, length};
  return he_index_find(&draft->symbol_index, he_index_hash(0, text, length), has_name, &wanted);
}

static he_status intern(he_draft *draft, uint32_t *out, he_extent name) {
  const char *text = draft->source.text + name.begin;
  const size_t length = name.end - name.begin;
  *out = find_symbol(draft, text, length);
  if (*out != HE_ABSENT)
    return HE_OK;
  *out = (uint32_t)draft->symbol_count;
  if (!he_reserve(&draft->symbols, &draft->symbol_capacity, *out + 1, sizeof *draft->symbols) ||
      !he_index_add(&draft->symbol_index, he_index_hash(0, text, length), *out))
    return HE_FAIL_MEMORY(draft->error);
  draft->symbols[draft->symbol_count++] = (he_symbol){name, HE_ABSENT, HE_ABSENT, false};
  return HE_OK;
}

he_status he_draft_name(he_draft *draft, he_phrase *out, he_extent name) {
  uint32_t symbol;
  HE_TRY(intern(draft, &symbol, name));
  *out = (he_phrase){draft->symbols[symbol].value, name};
  if (out->node != HE_ABSENT)
    return HE_OK;
  const he_syntax_node node = {.op = HE_OP_INPUT, .item = symbol, .span = name};
  return add_node(draft, &out->node, &node, (he_note){0});
}

/* ---- Literals and operators --------------------------------------------------------------- */

he_status he_draft_literal(he_draft *draft, he_phrase *out, const he_token *digits, bool negative,
                           he_extent span) {
  he_expr *expr = draft->expr;
  const size_t item = expr->number_count;
  if (!he_reserve(&expr->numbers, &draft->number_capacity, item + 1, sizeof *expr->numbers))
    return HE_FAIL_MEMORY(draft->error);
  mpz_ptr number = expr->numbers[expr->number_count++];
  mpz_init(number);
  HE_TRY(he_lex_value(number, &draft->source, digits, draft->error));
  if (!expr->wrap.bits && mpz_sizeinbase(number, 2) > HE_MAX_BITS)
    return HE_FAIL_IN(draft->error, HE_ERR_LIMIT, span,
                      "this number is wider than the limit of %d bits", HE_MAX_BITS);
  if (negative)
    mpz_neg(number, number);
  const he_syntax_node node = {.op = HE_OP_LITERAL,
                               .item = (uint32_t)item,
                               .span = span,
                               .last = digits->span,
                               .wraps = expr->wrap.bits > 0};
  out->span = span;
  const char *text = draft->source.text + digits->span.begin;
  const bool has_base = digits->span.end - digits->span.begin > 2 && strchr("xXbB", text[1]);
  return add_node(draft, &out->node, &node,
                  (he_note){.literals_alone = true, .has_bit_pattern = has_base});
}

/* The first operand that has no twin yet, or HE_ABSENT. A twin is its own twin. */
static uint32_t operand_without_twin(const he_draft *draft, he_syntax_node *copy, twin_kind kind) {
  for (unsigned i = 0; i < he_op_operands(copy->op); i++) {
    const he_note *note = &draft->notes[copy->operands[i]];
    const bool serves =
        note->is_twin && (kind == AS_COUNT || !draft->expr->nodes[copy->operands[i]].wraps);
    if (!serves && !note->twins[kind])
      return copy->operands[i];
    if (!serves)
      copy->operands[i] = note->twins[kind];
  }
  return HE_ABSENT;
}

/* Depth first, with `moved_to` as the way back. */
static he_status make_twin(he_draft *draft, uint32_t *root, twin_kind kind) {
  uint32_t at = *root;
  while (!draft->notes[*root].twins[kind]) {
    he_syntax_node copy = draft->expr->nodes[at];
    const uint32_t operand = operand_without_twin(draft, &copy, kind);
    if (operand != HE_ABSENT) {
      draft->notes[operand].moved_to = at;
      at = operand;
      continue;
    }
    uint32_t twin;
    copy.wraps = copy.wraps && kind == AS_COUNT;
    HE_TRY(add_node(draft, &twin, &copy, (he_note){.literals_alone = true, .is_twin = true}));
    draft->notes[at].twins[kind] = twin;
    at = draft->notes[at].moved_to;
  }
  *root = draft->notes[*root].twins[kind];
  return HE_OK;
}

static bool takes_count(he_op op) {
  return op == HE_OP_SHIFT_LEFT || op == HE_OP_SHIFT_RIGHT || op == HE_OP_ROTATE_LEFT ||
         op == HE_OP_ROTATE_RIGHT;
}

he_status he_draft_operator(he_draft *draft, he_phrase *out, he_op op, const he_phrase *operands,
                            he_extent span) {
  he_syntax_node node = {.op = op, .span = span, .wraps = draft->expr->wrap.bits > 0};
  he_note note = {.literals_alone = !he_op_is_over_column(op)};
  for (unsigned i = 0; i < he_op_operands(op); i++) {
    node.operands[i] = operands[i].node;
    node.last = operands[i].span;
    draft->notes[operands[i].node].is_used = true;
    note.literals_alone = note.literals_alone && draft->notes[operands[i].node].literals_alone;
    note.has_bit_pattern |= draft->notes[operands[i].node].has_bit_pattern;
  }
  if ((op == HE_OP_POWER || takes_count(op)) && draft->notes[node.operands[1]].literals_alone)
    HE_TRY(make_twin(draft, &node.operands[1], takes_count(op) ? AS_COUNT : AS_EXPONENT));
  out->span = span;
  return add_node(draft, &out->node, &node, note);
}

bool he_draft_is_of_literals(const he_draft *draft, he_phrase phrase) {
  return draft->notes[phrase.node].literals_alone;
}

bool he_draft_has_bit_pattern(const he_draft *draft, he_phrase phrase) {
  return draft->notes[phrase.node].has_bit_pattern;
}

he_status he_draft_wrap(he_draft *draft, he_phrase *value) {
  if (!draft->expr->wrap.bits || draft->expr->nodes[value->node].op != HE_OP_INPUT)
    return HE_OK;
  return he_draft_operator(draft, value, HE_OP_COPY, value, value->span);
}

/* ---- Outputs ------------------------------------------------------------------------------ */

static he_status push_item(he_draft *draft, he_item item) {
  if (!he_reserve(&draft->items, &draft->item_capacity, draft->item_count + 1, sizeof item))
    return HE_FAIL_MEMORY(draft->error);
  draft->items[draft->item_count++] = item;
  return HE_OK;
}

he_status he_draft_item(he_draft *draft, he_phrase value, const he_extent *name) {
  HE_TRY(he_draft_wrap(draft, &value));
  uint32_t symbol;
  if (name) {
    HE_TRY(intern(draft, &symbol, *name));
    draft->symbols[symbol].value = value.node;
  } else {
    symbol = find_symbol(draft, draft->source.text + value.span.begin,
                         value.span.end - value.span.begin);
  }
  return push_item(draft, (he_item){value.node, symbol});
}

static char *copy_span(const he_draft *draft, he_extent span) {
  return he_text_copy(draft->source.text + span.begin, span.end - span.begin);
}

/* `position` counts from 1, or is 0 for the only output. */
static char *invent_name(const he_draft *draft, size_t position) {
  char name[64] = "result";
  if (position)
    (void)snprintf(name, sizeof name, "result%zu", position);
  for (size_t again = 2;; again++) {
    const uint32_t symbol = find_symbol(draft, name, strlen(name));
    if (symbol == HE_ABSENT || !draft->symbols[symbol].is_output)
      return he_text_copy(name, strlen(name));
    (void)snprintf(name, sizeof name, "result%zu_%zu", HE_MAX(position, 1), again);
  }
}

/* A name goes to the first output that is its final value. */
static he_status claim_names(he_draft *draft) {
  for (size_t i = 0; i < draft->item_count; i++) {
    he_item *item = &draft->items[i];
    if (item->symbol == HE_ABSENT)
      continue;
    he_symbol *symbol = &draft->symbols[item->symbol];
    if (symbol->value == item->node && !symbol->is_output)
      symbol->is_output = true;
    else
      item->symbol = HE_ABSENT;
  }
  for (uint32_t i = 0; i < draft->symbol_count && (draft->flags & HE_OUTPUT_NAMES); i++) {
    he_symbol *symbol = &draft->symbols[i];
    if (symbol->value != HE_ABSENT && !symbol->is_output) {
      symbol->is_output = true;
      HE_TRY(push_item(draft, (he_item){symbol->value, i}));
    }
  }
  return HE_OK;
}

static he_status make_outputs(he_draft *draft) {
  he_expr *expr = draft->expr;
  const bool several = draft->item_count > 1;
  HE_TRY(claim_names(draft));
  expr->outputs = he_alloc(draft->item_count, sizeof *expr->outputs);
  if (!expr->outputs)
    return HE_FAIL_MEMORY(draft->error);
  for (size_t i = 0; i < draft->item_count; i++) {
    const he_item item = draft->items[i];
    char *name = item.symbol == HE_ABSENT ? invent_name(draft, several ? i + 1 : 0)
                                          : copy_span(draft, draft->symbols[item.symbol].name);
    if (!name)
      return HE_FAIL_MEMORY(draft->error);
    expr->outputs[expr->output_count++] = (he_syntax_output){name, item.node};
    expr->nodes[item.node].live = true;
  }
  return HE_OK;
}

/* ---- Finishing ---------------------------------------------------------------------------- */

/* Drops what only twins stood in for. A statement that nothing uses stays, to be checked. */
static void drop_replaced_nodes(he_draft *draft) {
  he_expr *expr = draft->expr;
  for (size_t i = expr->node_count; i-- > 0;) {
    const he_syntax_node *node = &expr->nodes[i];
    he_note *note = &draft->notes[i];
    note->is_kept |= node->live || (!note->is_used && !note->is_twin);
    for (unsigned k = 0; k < he_op_operands(node->op); k++) {
      draft->notes[node->operands[k]].is_kept |= note->is_kept;
      expr->nodes[node->operands[k]].live |= node->live;
    }
  }
  uint32_t kept = 0;
  for (size_t i = 0; i < expr->node_count; i++) {
    if (!draft->notes[i].is_kept)
      continue;
    he_syntax_node node = expr->nodes[i];
    for (unsigned k = 0; k < he_op_operands(node.op); k++)
      node.operands[k] = draft->notes[node.operands[k]].moved_to;
    draft->notes[i].moved_to = kept;
    draft->notes[kept].is_twin = draft->notes[i].is_twin;
    expr->nodes[kept++] = node;
  }
  expr->node_count = kept;
  for (size_t i = 0; i < expr->output_count; i++)
    expr->outputs[i].node = draft->notes[expr->outputs[i].node].moved_to;
}

static he_syntax_input *add_input(he_expr *expr, char *name, he_extent span) {
  he_syntax_input *input = &expr->inputs[expr->input_count++];
  *input = (he_syntax_input){.name = name, .span = span};
  mpz_init(input->literal);
  return input;
}

static he_status number_name(he_draft *draft, he_syntax_node *node) {
  he_symbol *symbol = &draft->symbols[node->item];
  if (symbol->input == HE_ABSENT) {
    symbol->input = (uint32_t)draft->expr->input_count;
    if (!add_input(draft->expr, copy_span(draft, node->span), node->span)->name)
      return HE_FAIL_MEMORY(draft->error);
  }
  node->item = symbol->input;
  return HE_OK;
}

static he_status encrypt_literal(he_draft *draft, he_syntax_node *node) {
  he_expr *expr = draft->expr;
  const bool has_sign = node->span.begin < node->last.begin;
  char *name = copy_span(draft, (he_extent){node->last.begin - has_sign, node->last.end});
  if (!name)
    return HE_FAIL_MEMORY(draft->error);
  if (has_sign)
    name[0] = '-';
  he_syntax_input *input = add_input(expr, name, node->span);
  input->is_literal = true;
  mpz_set(input->literal, expr->numbers[node->item]);
  if (node->wraps) {
    const he_width wrap = expr->wrap;
    if (wrap.is_signed && mpz_tstbit(input->literal, wrap.bits - 1U))
      mpz_cdiv_r_2exp(input->literal, input->literal, wrap.bits);
    else
      mpz_fdiv_r_2exp(input->literal, input->literal, wrap.bits);
  }
  node->op = HE_OP_INPUT;
  node->item = (uint32_t)expr->input_count - 1;
  return HE_OK;
}

he_status he_draft_finish(he_draft *draft) {
  he_expr *expr = draft->expr;
  HE_TRY(make_outputs(draft));
  drop_replaced_nodes(draft);
  const bool encrypt = draft->flags & HE_ENCRYPT_LITERALS;
  expr->inputs =
      he_alloc(draft->symbol_count + (encrypt ? expr->number_count : 0), sizeof *expr->inputs);
  expr->part_nodes = he_alloc(expr->node_count, sizeof *expr->part_nodes);
  if (!expr->inputs || !expr->part_nodes)
    return HE_FAIL_MEMORY(draft->error);
  for (uint32_t i = 0; i < expr->node_count; i++) {
    he_syntax_node *node = &expr->nodes[i];
    if (node->op == HE_OP_INPUT) {
      HE_TRY(number_name(draft, node));
    } else if (node->op != HE_OP_LITERAL) {
      expr->part_nodes[expr->part_count++] = i;
      node->item = (uint32_t)expr->part_count;
    } else if (encrypt && !draft->notes[i].is_twin) {
      HE_TRY(encrypt_literal(draft, node));
    }
  }
  return HE_OK;
}
