/* UTF-8 text to tokens. */
#ifndef HE_EXPR_LEXER_H
#define HE_EXPR_LEXER_H

#include "expr/tree.h"

typedef enum {
  HE_TOKEN_END,
  HE_TOKEN_NEW_LINE,
  HE_TOKEN_SEMICOLON,
  HE_TOKEN_COMMA,
  HE_TOKEN_OPEN,
  HE_TOKEN_CLOSE,
  HE_TOKEN_OPEN_LIST,
  HE_TOKEN_CLOSE_LIST,
  HE_TOKEN_QUESTION,
  HE_TOKEN_COLON,
  HE_TOKEN_ASSIGN,
  HE_TOKEN_OPERATOR,
  HE_TOKEN_NAME,
  HE_TOKEN_NUMBER,
  HE_TOKEN_TEXT,
  HE_TOKEN_SUPERSCRIPT
} he_token_kind;

typedef struct {
  he_token_kind kind;
  he_op op; /* of an operator, with a minus as HE_OP_SUBTRACT; otherwise HE_OP_INPUT */
  he_extent span;
} he_token;

/* It needs no terminating zero. */
typedef struct {
  const char *text;
  uint32_t bytes;
} he_program_text;

/* The first token at or after the byte `from`. */
he_status he_lex(he_token *out, const he_program_text *source, uint32_t from, he_error *error);
/* What a text or a superscript says, or else the token as it is written. Release it with he_free.
 * NULL if memory ran out. */
char *he_lex_content(const he_program_text *source, const he_token *token);

/* The arguments of a "%.*s" that quotes the start of a span. */
#define HE_QUOTE(source, span) he_quoted_bytes(source, span), (source)->text + (span).begin
int he_quoted_bytes(const he_program_text *source, he_extent span);

#endif
