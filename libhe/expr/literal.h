/* What a number or a text in a program stands for. */
#ifndef HE_EXPR_LITERAL_H
#define HE_EXPR_LITERAL_H

#include "expr/lexer.h"

/* Initialises `out`, even if it fails. */
he_status he_literal_read(he_literal *out, const he_program_text *source, const he_token *token,
                          he_error *error);

#endif
