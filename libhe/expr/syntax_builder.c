#include "expr/syntax_builder.h"

#include <stdio.h>
#include <string.h>

#include "expr/literal.h"

enum { NODES_PER_MEMORY_CHECK = 1 << 13 };

struct he_symbol {
  he_extent name;
  uint32_t value; /* the node last bound to it, or HE_ABSENT */
  uint32_t input; /* its number as an input, or HE_ABSENT */
  bool is_output;
};

/* Some operands, such as counts and exponents, stay public if they are made of literals alone. A
 * bound name may serve as one and also as an ordinary value, so they use a clone of its nodes. */
typedef enum { AS_COUNT, AS_EXPONENT /* which never wraps */, CLONE_KINDS } clone_kind;

struct he_node_info {
  uint32_t clones[CLONE_KINDS]; /* 0 until made, since a clone comes after its original */
  uint32_t moved_to, operands_cloned;
  bool literals_alone, has_bit_pattern, has_curve, is_clone, is_used, is_kept;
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

he_status he_syntax_add_literal(he_syntax_builder *builder, he_subexpr *out, const he_token *token,
                                bool negative, he_extent span) {
  he_expr *expr = builder->expr;
  const size_t item = expr->literal_count;
  if (!he_reserve(&expr->literals, &builder->literal_capacity, item + 1, sizeof *expr->literals))
    return HE_FAIL_MEMORY(builder->error);
  he_literal *literal = &expr->literals[expr->literal_count++];
  HE_TRY(he_literal_read(literal, &builder->source, token, builder->error));
  const bool wraps = expr->wrap.bits && !literal->places && !literal->text;
  if (!wraps && mpz_sizeinbase(literal->number, 2) > HE_MAX_BITS)
    return HE_FAIL_IN(builder->error, HE_ERR_LIMIT, span,
                      "this number is wider than the limit of %d bits", HE_MAX_BITS);
  if (negative)
    mpz_neg(literal->number, literal->number);
  const he_syntax_node node = {.op = HE_OP_LITERAL,
                               .item = (uint32_t)item,
                               .span = span,
                               .last = token->span,
                               .wraps = wraps};
  out->span = span;
  const char *text = builder->source.text + token->span.begin;
  const bool has_base =
      !literal->text && token->span.end - token->span.begin > 2 && strchr("xXbB", text[1]);
  return add_node(builder, &out->node, &node,
                  (he_node_info){.literals_alone = true, .has_bit_pattern = has_base});
}

/* Makes room for the node's operands. */
static he_status add_operands(he_syntax_builder *builder, he_syntax_node *node) {
  he_expr *expr = builder->expr;
  if (!he_reserve(&expr->operands, &builder->operand_capacity,
                  expr->operand_count + node->operand_count + 1, sizeof *expr->operands))
    return HE_FAIL_MEMORY(builder->error);
  node->first_operand = (uint32_t)expr->operand_count;
  expr->operand_count += node->operand_count;
  expr->most_operands = HE_MAX(expr->most_operands, node->operand_count);
  return HE_OK;
}

/* 0 if it has none yet. A clone is its own clone. */
static uint32_t clone_of(const he_syntax_builder *builder, uint32_t node, clone_kind kind) {
  const he_node_info *info = &builder->infos[node];
  const bool serves = info->is_clone && (kind == AS_COUNT || !builder->expr->nodes[node].wraps);
  return serves ? node : info->clones[kind];
}

/* Needs: its operands have clones. */
static he_status add_clone(he_syntax_builder *builder, uint32_t original, clone_kind kind) {
  he_expr *expr = builder->expr;
  he_syntax_node copy = expr->nodes[original];
  copy.wraps = copy.wraps && kind == AS_COUNT;
  HE_TRY(add_operands(builder, &copy));
  for (size_t i = 0; i < copy.operand_count; i++)
    expr->operands[copy.first_operand + i] =
        clone_of(builder, he_operand(expr, &expr->nodes[original], i), kind);
  uint32_t clone;
  HE_TRY(
      add_node(builder, &clone, &copy, (he_node_info){.literals_alone = true, .is_clone = true}));
  builder->infos[original].clones[kind] = clone;
  return HE_OK;
}

/* Depth first, with `moved_to` as the way back. */
static he_status make_clone(he_syntax_builder *builder, uint32_t *root, clone_kind kind) {
  const he_expr *expr = builder->expr;
  for (uint32_t at = *root; !clone_of(builder, *root, kind);) {
    he_node_info *info = &builder->infos[at];
    if (info->operands_cloned == expr->nodes[at].operand_count) {
      info->operands_cloned = 0;
      HE_TRY(add_clone(builder, at, kind));
      at = builder->infos[at].moved_to;
      continue;
    }
    const uint32_t operand = he_operand(expr, &expr->nodes[at], info->operands_cloned++);
    if (!clone_of(builder, operand, kind)) {
      builder->infos[operand].moved_to = at;
      at = operand;
    }
  }
  *root = clone_of(builder, *root, kind);
  return HE_OK;
}

/* In 1/(1 + exp(-x)), an encrypted 1 might as well be negative, and bring the divisor to 0. */
static bool is_added_to_curve(const he_syntax_builder *builder, he_op op,
                              const he_subexpr *operands, size_t index) {
  return (op == HE_OP_ADD || op == HE_OP_SUBTRACT) &&
         !builder->infos[operands[index].node].has_curve &&
         builder->infos[operands[1 - index].node].has_curve;
}

he_status he_syntax_add_operator(he_syntax_builder *builder, he_subexpr *out, he_op op,
                                 const he_subexpr *operands, size_t count, he_extent span) {
  he_expr *expr = builder->expr;
  he_syntax_node node = {
      .op = op, .operand_count = (uint32_t)count, .span = span, .wraps = expr->wrap.bits > 0};
  he_node_info info = {.literals_alone = !he_op_has(op, HE_OVER_COLUMN),
                       .has_curve = op == HE_OP_EXP || op == HE_OP_LOG || op == HE_OP_LOGISTIC};
  HE_TRY(add_operands(builder, &node));
  for (size_t i = 0; i < count; i++) {
    uint32_t operand = operands[i].node;
    if (he_op_has(expr->nodes[operand].op, HE_GIVES_SEVERAL))
      return HE_FAIL_IN(builder->error, HE_ERR_PROGRAM, operands[i].span,
                        "%s gives several values, so it can only be an output",
                        he_op_name(expr->nodes[operand].op));
    he_node_info *used = &builder->infos[operand];
    used->is_used = true;
    info.literals_alone &= used->literals_alone;
    info.has_bit_pattern |= used->has_bit_pattern;
    info.has_curve |= used->has_curve;
    const bool stays_public = (i > 0 && he_op_has(op, HE_TAKES_COUNTS | HE_TAKES_SETTINGS)) ||
                              is_added_to_curve(builder, op, operands, i);
    if (stays_public && used->literals_alone)
      HE_TRY(
          make_clone(builder, &operand, he_op_has(op, HE_TAKES_SETTINGS) ? AS_EXPONENT : AS_COUNT));
    expr->operands[node.first_operand + i] = operand;
    node.last = operands[i].span;
  }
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
  return he_syntax_add_operator(builder, value, HE_OP_COPY, value, 1, value->span);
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

static bool names_an_output(const he_syntax_builder *builder, const char *name) {
  const uint32_t symbol = find_symbol(builder, name, strlen(name));
  return symbol != HE_ABSENT && builder->symbols[symbol].is_output;
}

/* `position` counts from 1, or is 0 for the only output. */
static char *invent_name(const he_syntax_builder *builder, size_t position) {
  char name[64] = "result";
  if (position)
    (void)snprintf(name, sizeof name, "result%zu", position);
  for (size_t again = 2; names_an_output(builder, name); again++)
    (void)snprintf(name, sizeof name, "result%zu_%zu", HE_MAX(position, 1), again);
  return he_text_copy(name, strlen(name));
}

/* The values that are bound to h together are h_1, h_2 and so on. */
static char *element_name(const he_syntax_builder *builder, he_extent bound, size_t element,
                          size_t position) {
  const int length = (int)(bound.end - bound.begin);
  const size_t size = (size_t)length + 24;
  char *name = he_alloc(size, 1);
  if (name)
    (void)snprintf(name, size, "%.*s_%zu", length, builder->source.text + bound.begin, element + 1);
  if (!name || !names_an_output(builder, name))
    return name;
  he_free(name);
  return invent_name(builder, position);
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

static size_t count_values(const he_syntax_builder *builder) {
  size_t count = 0;
  for (size_t i = 0; i < builder->item_count; i++)
    count += he_node_values(builder->expr, &builder->expr->nodes[builder->items[i].node]);
  return count;
}

static he_status add_outputs(he_syntax_builder *builder, he_item item, bool numbered) {
  he_expr *expr = builder->expr;
  he_syntax_node *node = &expr->nodes[item.node];
  node->live = true;
  for (size_t k = 0, count = he_node_values(expr, node); k < count; k++) {
    const size_t position = numbered ? expr->output_count + 1 : 0;
    char *name;
    if (item.symbol == HE_ABSENT)
      name = invent_name(builder, position);
    else if (he_op_has(node->op, HE_GIVES_SEVERAL))
      name = element_name(builder, builder->symbols[item.symbol].name, k, position);
    else
      name = copy_span(builder, builder->symbols[item.symbol].name);
    if (!name)
      return HE_FAIL_MEMORY(builder->error);
    expr->outputs[expr->output_count++] = (he_syntax_output){name, item.node, (uint32_t)k};
  }
  return HE_OK;
}

static he_status make_outputs(he_syntax_builder *builder) {
  const bool several = count_values(builder) > 1;
  HE_TRY(claim_names(builder));
  const size_t count = count_values(builder);
  if (count > HE_MAX_NODES)
    return HE_FAIL(builder->error, HE_ERR_LIMIT, "the program is past the limit of %d outputs",
                   HE_MAX_NODES);
  builder->expr->outputs = he_alloc(count, sizeof(he_syntax_output));
  if (!builder->expr->outputs)
    return HE_FAIL_MEMORY(builder->error);
  for (size_t i = 0; i < builder->item_count; i++)
    HE_TRY(add_outputs(builder, builder->items[i], several));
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
    for (size_t k = 0; k < node->operand_count; k++) {
      builder->infos[he_operand(expr, node, k)].is_kept |= info->is_kept;
      expr->nodes[he_operand(expr, node, k)].live |= node->live;
    }
  }
  uint32_t kept = 0;
  for (size_t i = 0; i < expr->node_count; i++) {
    if (!builder->infos[i].is_kept)
      continue;
    const he_syntax_node node = expr->nodes[i];
    for (size_t k = 0; k < node.operand_count; k++)
      expr->operands[node.first_operand + k] = builder->infos[he_operand(expr, &node, k)].moved_to;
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
  *input = (he_syntax_input){.name = name, .span = span, .literal = HE_ABSENT};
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
  /* A clone may share the literal, and must not see it wrapped. */
  const size_t item = expr->literal_count;
  add_input(expr, name, node->span)->literal = (uint32_t)item;
  if (!he_reserve(&expr->literals, &builder->literal_capacity, item + 1, sizeof *expr->literals))
    return HE_FAIL_MEMORY(builder->error);
  expr->literals[expr->literal_count++] = expr->literals[node->item];
  mpz_ptr number = expr->literals[item].number;
  mpz_init_set(number, expr->literals[node->item].number);
  if (node->wraps) {
    const he_width wrap = expr->wrap;
    if (wrap.is_signed && mpz_tstbit(number, wrap.bits - 1U))
      mpz_cdiv_r_2exp(number, number, wrap.bits);
    else
      mpz_fdiv_r_2exp(number, number, wrap.bits);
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
      he_alloc(builder->symbol_count + (encrypt ? expr->literal_count : 0), sizeof *expr->inputs);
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
    } else if (encrypt && !builder->infos[i].is_clone && !expr->literals[node->item].text) {
      HE_TRY(encrypt_literal(builder, node));
    }
  }
  return HE_OK;
}
