#include "expr/syntax_builder.h"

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
 * name may serve as one and also as an ordinary value, so they use a clone of its nodes. */
typedef enum { AS_COUNT, AS_EXPONENT, CLONE_KINDS } clone_kind;

struct he_node_info {
  uint32_t clones[CLONE_KINDS]; /* 0 until made, since a clone comes after its original */
  uint32_t moved_to;
  bool literals_alone, has_bit_pattern, is_clone, is_used, is_kept;
};

void he_syntax_builder_clear(he_syntax_builder *builder) {
  he_free(builder->infos);
  he_free(builder->symbols);
  he_free(builder->symbol_index.slots);
  he_free(builder->items);
}

static he_status add_node(he_syntax_builder *builder, uint32_t *out, const he_syntax_node *node,
                          he_node_info info) {
  he_expr *expr = builder->expr;
  const size_t count = expr->node_count;
  if (count == HE_MAX_NODES)
    return HE_FAIL_IN(builder->error, HE_ERR_LIMIT, node->span,
                      "the program is past the limit of %d names, numbers and operators",
                      HE_MAX_NODES);
  if (count % NODES_PER_MEMORY_CHECK == 0)
    HE_TRY(he_expr_check_memory(expr, 0, builder->error));
  if (!he_reserve(&expr->nodes, &builder->node_capacity, count + 1, sizeof *expr->nodes) ||
      !he_reserve(&builder->infos, &builder->info_capacity, count + 1, sizeof *builder->infos))
    return HE_FAIL_MEMORY(builder->error);
  expr->nodes[count] = *node;
  builder->infos[count] = info;
  *out = (uint32_t)expr->node_count++;
  return HE_OK;
}

/* ---- Names -------------------------------------------------------------------------------- */

typedef struct {
  const he_syntax_builder *builder;
  const char *text;
  size_t length;
} wanted_name;

static bool has_name(const void *context, uint32_t symbol) {
  const wanted_name *wanted = context;
  const he_extent name = wanted->builder->symbols[symbol].name;
  return name.end - name.begin == wanted->length &&
         memcmp(wanted->builder->source.text + name.begin, wanted->text, wanted->length) == 0;
}

static uint32_t find_symbol(const he_syntax_builder *builder, const char *text, size_t length) {
  const wanted_name wanted = {builder, text, length};
  return he_index_find(&builder->symbol_index, he_index_hash(0, text, length), has_name, &wanted);
}

static he_status intern(he_syntax_builder *builder, uint32_t *out, he_extent name) {
  const char *text = builder->source.text + name.begin;
  const size_t length = name.end - name.begin;
  *out = find_symbol(builder, text, length);
  if (*out != HE_ABSENT)
    return HE_OK;
  *out = (uint32_t)builder->symbol_count;
  if (!he_reserve(&builder->symbols, &builder->symbol_capacity, *out + 1,
                  sizeof *builder->symbols) ||
      !he_index_add(&builder->symbol_index, he_index_hash(0, text, length), *out))
    return HE_FAIL_MEMORY(builder->error);
  builder->symbols[builder->symbol_count++] = (he_symbol){name, HE_ABSENT, HE_ABSENT, false};
  return HE_OK;
}

he_status he_syntax_add_name(he_syntax_builder *builder, he_subexpr *out, he_extent name) {
  uint32_t symbol;
  HE_TRY(intern(builder, &symbol, name));
  *out = (he_subexpr){builder->symbols[symbol].value, name};
  if (out->node != HE_ABSENT)
    return HE_OK;
  const he_syntax_node node = {.op = HE_OP_INPUT, .item = symbol, .span = name};
  return add_node(builder, &out->node, &node, (he_node_info){0});
}

/* ---- Literals and operators --------------------------------------------------------------- */

he_status he_syntax_add_literal(he_syntax_builder *builder, he_subexpr *out, const he_token *digits,
                                bool negative, he_extent span) {
  he_expr *expr = builder->expr;
  const size_t item = expr->number_count;
  if (!he_reserve(&expr->numbers, &builder->number_capacity, item + 1, sizeof *expr->numbers))
    return HE_FAIL_MEMORY(builder->error);
  mpz_ptr number = expr->numbers[expr->number_count++];
  mpz_init(number);
  HE_TRY(he_lex_value(number, &builder->source, digits, builder->error));
  if (!expr->wrap.bits && mpz_sizeinbase(number, 2) > HE_MAX_BITS)
    return HE_FAIL_IN(builder->error, HE_ERR_LIMIT, span,
                      "this number is wider than the limit of %d bits", HE_MAX_BITS);
  if (negative)
    mpz_neg(number, number);
  const he_syntax_node node = {.op = HE_OP_LITERAL,
                               .item = (uint32_t)item,
                               .span = span,
                               .last = digits->span,
                               .wraps = expr->wrap.bits > 0};
  out->span = span;
  const char *text = builder->source.text + digits->span.begin;
  const bool has_base = digits->span.end - digits->span.begin > 2 && strchr("xXbB", text[1]);
  return add_node(builder, &out->node, &node,
                  (he_node_info){.literals_alone = true, .has_bit_pattern = has_base});
}

/* The first operand that has no clone yet, or HE_ABSENT. A clone is its own clone. */
static uint32_t operand_without_clone(const he_syntax_builder *builder, he_syntax_node *copy,
                                      clone_kind kind) {
  for (unsigned i = 0; i < he_op_operands(copy->op); i++) {
    const he_node_info *info = &builder->infos[copy->operands[i]];
    const bool serves =
        info->is_clone && (kind == AS_COUNT || !builder->expr->nodes[copy->operands[i]].wraps);
    if (!serves && !info->clones[kind])
      return copy->operands[i];
    if (!serves)
      copy->operands[i] = info->clones[kind];
  }
  return HE_ABSENT;
}

/* Depth first, with `moved_to` as the way back. */
static he_status make_clone(he_syntax_builder *builder, uint32_t *root, clone_kind kind) {
  uint32_t at = *root;
  while (!builder->infos[*root].clones[kind]) {
    he_syntax_node copy = builder->expr->nodes[at];
    const uint32_t operand = operand_without_clone(builder, &copy, kind);
    if (operand != HE_ABSENT) {
      builder->infos[operand].moved_to = at;
      at = operand;
      continue;
    }
    uint32_t clone;
    copy.wraps = copy.wraps && kind == AS_COUNT;
    HE_TRY(
        add_node(builder, &clone, &copy, (he_node_info){.literals_alone = true, .is_clone = true}));
    builder->infos[at].clones[kind] = clone;
    at = builder->infos[at].moved_to;
  }
  *root = builder->infos[*root].clones[kind];
  return HE_OK;
}

static bool takes_count(he_op op) {
  return op == HE_OP_SHIFT_LEFT || op == HE_OP_SHIFT_RIGHT || op == HE_OP_ROTATE_LEFT ||
         op == HE_OP_ROTATE_RIGHT;
}

he_status he_syntax_add_operator(he_syntax_builder *builder, he_subexpr *out, he_op op,
                                 const he_subexpr *operands, he_extent span) {
  he_syntax_node node = {.op = op, .span = span, .wraps = builder->expr->wrap.bits > 0};
  he_node_info info = {.literals_alone = !he_op_is_over_column(op)};
  for (unsigned i = 0; i < he_op_operands(op); i++) {
    node.operands[i] = operands[i].node;
    node.last = operands[i].span;
    builder->infos[operands[i].node].is_used = true;
    info.literals_alone = info.literals_alone && builder->infos[operands[i].node].literals_alone;
    info.has_bit_pattern |= builder->infos[operands[i].node].has_bit_pattern;
  }
  if ((op == HE_OP_POWER || takes_count(op)) && builder->infos[node.operands[1]].literals_alone)
    HE_TRY(make_clone(builder, &node.operands[1], takes_count(op) ? AS_COUNT : AS_EXPONENT));
  out->span = span;
  return add_node(builder, &out->node, &node, info);
}

bool he_syntax_is_of_literals(const he_syntax_builder *builder, he_subexpr value) {
  return builder->infos[value.node].literals_alone;
}

bool he_syntax_has_bit_pattern(const he_syntax_builder *builder, he_subexpr value) {
  return builder->infos[value.node].has_bit_pattern;
}

he_status he_syntax_wrap(he_syntax_builder *builder, he_subexpr *value) {
  if (!builder->expr->wrap.bits || builder->expr->nodes[value->node].op != HE_OP_INPUT)
    return HE_OK;
  return he_syntax_add_operator(builder, value, HE_OP_COPY, value, value->span);
}

/* ---- Outputs ------------------------------------------------------------------------------ */

static he_status push_item(he_syntax_builder *builder, he_item item) {
  if (!he_reserve(&builder->items, &builder->item_capacity, builder->item_count + 1, sizeof item))
    return HE_FAIL_MEMORY(builder->error);
  builder->items[builder->item_count++] = item;
  return HE_OK;
}

he_status he_syntax_add_item(he_syntax_builder *builder, he_subexpr value, const he_extent *name) {
  HE_TRY(he_syntax_wrap(builder, &value));
  uint32_t symbol;
  if (name) {
    HE_TRY(intern(builder, &symbol, *name));
    builder->symbols[symbol].value = value.node;
  } else {
    symbol = find_symbol(builder, builder->source.text + value.span.begin,
                         value.span.end - value.span.begin);
  }
  return push_item(builder, (he_item){value.node, symbol});
}

static char *copy_span(const he_syntax_builder *builder, he_extent span) {
  return he_text_copy(builder->source.text + span.begin, span.end - span.begin);
}

/* `position` counts from 1, or is 0 for the only output. */
static char *invent_name(const he_syntax_builder *builder, size_t position) {
  char name[64] = "result";
  if (position)
    (void)snprintf(name, sizeof name, "result%zu", position);
  for (size_t again = 2;; again++) {
    const uint32_t symbol = find_symbol(builder, name, strlen(name));
    if (symbol == HE_ABSENT || !builder->symbols[symbol].is_output)
      return he_text_copy(name, strlen(name));
    (void)snprintf(name, sizeof name, "result%zu_%zu", HE_MAX(position, 1), again);
  }
}

/* A name goes to the first output that is its final value. */
static he_status claim_names(he_syntax_builder *builder) {
  for (size_t i = 0; i < builder->item_count; i++) {
    he_item *item = &builder->items[i];
    if (item->symbol == HE_ABSENT)
      continue;
    he_symbol *symbol = &builder->symbols[item->symbol];
    if (symbol->value == item->node && !symbol->is_output)
      symbol->is_output = true;
    else
      item->symbol = HE_ABSENT;
  }
  for (uint32_t i = 0; i < builder->symbol_count && (builder->flags & HE_OUTPUT_NAMES); i++) {
    he_symbol *symbol = &builder->symbols[i];
    if (symbol->value != HE_ABSENT && !symbol->is_output) {
      symbol->is_output = true;
      HE_TRY(push_item(builder, (he_item){symbol->value, i}));
    }
  }
  return HE_OK;
}

static he_status make_outputs(he_syntax_builder *builder) {
  he_expr *expr = builder->expr;
  const bool several = builder->item_count > 1;
  HE_TRY(claim_names(builder));
  expr->outputs = he_alloc(builder->item_count, sizeof *expr->outputs);
  if (!expr->outputs)
    return HE_FAIL_MEMORY(builder->error);
  for (size_t i = 0; i < builder->item_count; i++) {
    const he_item item = builder->items[i];
    char *name = item.symbol == HE_ABSENT ? invent_name(builder, several ? i + 1 : 0)
                                          : copy_span(builder, builder->symbols[item.symbol].name);
    if (!name)
      return HE_FAIL_MEMORY(builder->error);
    expr->outputs[expr->output_count++] = (he_syntax_output){name, item.node};
    expr->nodes[item.node].live = true;
  }
  return HE_OK;
}

/* ---- Finishing ---------------------------------------------------------------------------- */

/* Drops what only clones stood in for. A statement that nothing uses stays, to be checked. */
static void drop_replaced_nodes(he_syntax_builder *builder) {
  he_expr *expr = builder->expr;
  for (size_t i = expr->node_count; i-- > 0;) {
    const he_syntax_node *node = &expr->nodes[i];
    he_node_info *info = &builder->infos[i];
    info->is_kept |= node->live || (!info->is_used && !info->is_clone);
    for (unsigned k = 0; k < he_op_operands(node->op); k++) {
      builder->infos[node->operands[k]].is_kept |= info->is_kept;
      expr->nodes[node->operands[k]].live |= node->live;
    }
  }
  uint32_t kept = 0;
  for (size_t i = 0; i < expr->node_count; i++) {
    if (!builder->infos[i].is_kept)
      continue;
    he_syntax_node node = expr->nodes[i];
    for (unsigned k = 0; k < he_op_operands(node.op); k++)
      node.operands[k] = builder->infos[node.operands[k]].moved_to;
    builder->infos[i].moved_to = kept;
    builder->infos[kept].is_clone = builder->infos[i].is_clone;
    expr->nodes[kept++] = node;
  }
  expr->node_count = kept;
  for (size_t i = 0; i < expr->output_count; i++)
    expr->outputs[i].node = builder->infos[expr->outputs[i].node].moved_to;
}

static he_syntax_input *add_input(he_expr *expr, char *name, he_extent span) {
  he_syntax_input *input = &expr->inputs[expr->input_count++];
  *input = (he_syntax_input){.name = name, .span = span};
  mpz_init(input->literal);
  return input;
}

static he_status number_name(he_syntax_builder *builder, he_syntax_node *node) {
  he_symbol *symbol = &builder->symbols[node->item];
  if (symbol->input == HE_ABSENT) {
    symbol->input = (uint32_t)builder->expr->input_count;
    if (!add_input(builder->expr, copy_span(builder, node->span), node->span)->name)
      return HE_FAIL_MEMORY(builder->error);
  }
  node->item = symbol->input;
  return HE_OK;
}

static he_status encrypt_literal(he_syntax_builder *builder, he_syntax_node *node) {
  he_expr *expr = builder->expr;
  const bool has_sign = node->span.begin < node->last.begin;
  char *name = copy_span(builder, (he_extent){node->last.begin - has_sign, node->last.end});
  if (!name)
    return HE_FAIL_MEMORY(builder->error);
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

he_status he_syntax_finish(he_syntax_builder *builder) {
  he_expr *expr = builder->expr;
  HE_TRY(make_outputs(builder));
  drop_replaced_nodes(builder);
  const bool encrypt = builder->flags & HE_ENCRYPT_LITERALS;
  expr->inputs =
      he_alloc(builder->symbol_count + (encrypt ? expr->number_count : 0), sizeof *expr->inputs);
  expr->part_nodes = he_alloc(expr->node_count, sizeof *expr->part_nodes);
  if (!expr->inputs || !expr->part_nodes)
    return HE_FAIL_MEMORY(builder->error);
  for (uint32_t i = 0; i < expr->node_count; i++) {
    he_syntax_node *node = &expr->nodes[i];
    if (node->op == HE_OP_INPUT) {
      HE_TRY(number_name(builder, node));
    } else if (node->op != HE_OP_LITERAL) {
      expr->part_nodes[expr->part_count++] = i;
      node->item = (uint32_t)expr->part_count;
    } else if (encrypt && !builder->infos[i].is_clone) {
      HE_TRY(encrypt_literal(builder, node));
    }
  }
  return HE_OK;
}
