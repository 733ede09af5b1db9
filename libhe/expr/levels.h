/* Secret groups. A *level* is one text, or NA, of each encrypted column that groups the rows. Every
 * column function is built once for each level, with one more `where`. */
#ifndef HE_EXPR_LEVELS_H
#define HE_EXPR_LEVELS_H

#include "expr/translation.h"

enum { HE_MAX_LEVELS = 8192 };

/* 1 with no such column, and some number past HE_MAX_LEVELS if there are too many. */
size_t he_level_count(const he_setting *setting);
/* What column `by` holds in a level. The first column changes slowest. */
const char *he_level_text(const he_setting *setting, size_t level, size_t by);
/* A value that is NA in the rows outside the level. */
he_meaning he_level_rows(he_translation *t, size_t level);

#endif
