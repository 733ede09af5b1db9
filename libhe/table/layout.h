/* Whether fresh ciphertexts are packed or compact. */
#ifndef HE_TABLE_LAYOUT_H
#define HE_TABLE_LAYOUT_H

#include "engine/params.h"

/* The most rows that stay compact when nobody chooses. */
enum { HE_MOST_COMPACT_ROWS = 256 };

/* What a secret or a public key writes. */
he_packing he_fresh_packing(const he_params *params, he_kind kind, bool is_packed);
/* The same for `rows` rows of `bits` bits each, where a single value is one row. It fails only if
 * HE_LAYOUT_PACKED is wanted and cannot be had. */
he_status he_layout_choose(he_packing *out, he_layout wanted, const he_params *params, he_kind kind,
                           uint64_t bits, uint64_t rows, he_error *error);

#endif
