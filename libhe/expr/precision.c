#include "expr/precision.h"

#include <math.h>

/* Bounds on errors go no lower than 2^-500. */
enum { MOST_PLACES = 490 };

he_status he_precision_init(he_precision *out, const he_expr *expr, unsigned decimals,
                            const he_precision *like, he_error *error) {
  *out = (he_precision){.tolerance = 0.01, .asker = HE_ABSENT};
  for (unsigned i = 0; i < decimals; i++)
    out->tolerance /= 10;
  out->usual = (unsigned)-ilogb(out->tolerance);
  out->extra = he_alloc(2 * expr->node_count, sizeof *out->extra);
  if (!out->extra)
    return HE_FAIL_MEMORY(error);
  out->wanted = out->extra + expr->node_count;
  if (like)
    memcpy(out->extra, like->extra, expr->node_count * sizeof *out->extra);
  return HE_OK;
}

void he_precision_clear(he_precision *precision) {
  he_free(precision->extra);
}

void he_precision_demand(he_precision *precision, uint32_t node, double error, double allowed) {
  if (error <= allowed)
    return;
  const double ratio = allowed > 0 ? fmin(error / allowed, 0x1p500) : 0x1p500;
  const uint16_t more = (uint16_t)(ilogb(ratio) + 1);
  precision->wanted[node] = HE_MAX(precision->wanted[node], more);
  if (precision->asker == HE_ABSENT || more > precision->wanted[precision->asker])
    precision->asker = node;
}

he_status he_precision_raise(bool *raised, he_precision *precision, const he_expr *expr,
                             he_error *error) {
  *raised = precision->asker != HE_ABSENT;
  for (uint32_t i = (uint32_t)expr->node_count; *raised && i-- > 0;) {
    const he_syntax_node *node = &expr->nodes[i];
    for (size_t k = 0; k < node->operand_count; k++) {
      uint16_t *beneath = &precision->wanted[he_operand(expr, node, k)];
      *beneath = HE_MAX(*beneath, precision->wanted[i]);
    }
    precision->extra[i] += precision->wanted[i];
    precision->wanted[i] = 0;
    if (he_precision_of(precision, i) > MOST_PLACES)
      return HE_FAIL_IN(error, HE_ERR_LIMIT, expr->nodes[precision->asker].span,
                        "by the ranges of its inputs, this would need more than %d binary places "
                        "to be right to its last decimal: narrow the types, or round what goes "
                        "into it, as in round(x, 4)",
                        MOST_PLACES);
  }
  precision->asker = HE_ABSENT;
  return HE_OK;
}
