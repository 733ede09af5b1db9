#include "source.h"

#include "common/files.h"
#include "excerpt.h"

#include <stdlib.h>
#include <string.h>

static const size_t MAX_CIRCUIT_BYTES = (size_t)1 << 30;

const char *source_path(const program_source *source) {
  return source->circuit_path ? source->circuit_path : source->program_path;
}

unsigned source_decimals(const program_source *source) {
  return source->has_decimals ? (unsigned)source->decimals : HE_DEFAULT_DECIMALS;
}

/* Drops a byte order mark and makes every line end a line feed. Gives the new length. */
static size_t plain_lines(char *text, size_t bytes) {
  size_t kept = 0;
  for (size_t i = strncmp(text, "\ufeff", 3) == 0 ? 3 : 0; i < bytes; i++) {
    if (text[i] != '\r')
      text[kept++] = text[i];
    else if (text[i + 1] != '\n')
      text[kept++] = '\n';
  }
  text[kept] = '\0';
  return kept;
}

static app_status read_text(app_context *app, program_source *source, const char *path) {
  char *text = NULL;
  size_t bytes = 0;
  he_kind kind = HE_CIPHERTEXTS;
  source->origin = strcmp(path, "-") == 0 ? "standard input" : path;
  APP_TRY(app_read_file(app, &text, &bytes, path,
                        source->circuit_path ? MAX_CIRCUIT_BYTES : MAX_PROGRAM_BYTES));
  const app_buffer decoded = app_decode_whole(source->encoding, text, bytes);
  free(text);
  text = app_keep(app, decoded.bytes);
  bytes = decoded.size;
  /* An excerpt of a binary file helps nobody, and it might be part of a key. */
  if (memchr(text, '\0', bytes))
    return APP_FAIL(app, APP_MISTAKE, "%s is %s, not a program", source->origin,
                    app_is_regular_file(path) && he_file_kind(app->ev, &kind, path) == HE_OK
                        ? app_kind_text(kind)
                        : "binary, or text that needs an --encoding such as UTF-16LE");
  source->bytes = plain_lines(text, bytes);
  source->text = text;
  return APP_OK;
}

app_status source_load(app_context *app, program_source *source) {
  if (source->circuit_path && (source->program_path || source->wrap))
    return APP_FAIL(app, APP_MISTAKE, "--circuit and %s do not go together",
                    source->wrap ? "--wrap" : "-f");
  APP_TRY(app_check_encoding(app, source->encoding));
  if (source_path(source))
    return read_text(app, source, source_path(source));
  if (app->operands.count > 0) {
    source->text = *app->operands.items++;
    source->bytes = strlen(source->text);
    app->operands.count--;
  }
  return APP_OK;
}

app_status source_require(app_context *app, program_source *source) {
  APP_TRY(source_load(app, source));
  if (!source->text)
    return APP_FAIL(app, APP_MISTAKE, "a program is needed: PROGRAM, -f FILE or --circuit FILE");
  return APP_OK;
}

app_status source_parse(app_context *app, he_program **out, const program_source *source,
                        unsigned flags) {
  if (source->circuit_path) {
    const he_status status = he_program_parse_bristol(app->ev, out, source->text, source->bytes);
    if (status == HE_ERR_PROGRAM && strstr(source->text, APP_BAD_BYTE))
      return APP_FAIL(app, APP_MISTAKE, "%s: %s (the file " APP_BAD_BYTE_ADVICE ")", source->origin,
                      he_message(app->ev));
    return app_check_about(app, status, source->origin);
  }
  const he_status status =
      he_program_parse(app->ev, out, source->text, source->bytes, source->wrap, flags);
  if (status == HE_ERR_ARGUMENT && source->wrap)
    return app_check_about(app, status, "--wrap");
  APP_TRY(source_check(app, source, status));
  return app_check(app, he_program_set_decimals(app->ev, *out, source_decimals(source)));
}

void source_complain(app_context *app, const program_source *source, const char *message) {
  size_t begin = 0, end = 0, line = 0, column = 0;
  if (source->circuit_path || !he_message_span(app->ev, &begin, &end) || begin > source->bytes ||
      source->text[strspn(source->text, " \t\n")] == '\0') {
    app_error(app, "%s", message);
    return;
  }
  if (source->origin && strncmp(source->text + begin, APP_BAD_BYTE, strlen(APP_BAD_BYTE)) == 0)
    message = "the program " APP_BAD_BYTE_ADVICE;
  excerpt_place(&line, &column, source->text, begin);
  char *excerpt = excerpt_with_caret(source->text, source->bytes, begin, end);
  if (source->origin || memchr(source->text, '\n', source->bytes))
    app_error(app, "%s%sline %zu, column %zu: %s\n%s", source->origin ? source->origin : "",
              source->origin ? ", " : "", source->lines_before + line, column, message, excerpt);
  else
    app_error(app, "%s\n%s", message, excerpt);
  free(excerpt);
}

app_status source_check(app_context *app, const program_source *source, he_status status) {
  if (status != HE_ERR_PROGRAM && status != HE_ERR_LIMIT)
    return app_check(app, status);
  source_complain(app, source, he_message(app->ev));
  return APP_MISTAKE;
}

json_t *source_input_names(const he_program *program) {
  json_t *names = app_need(json_object());
  for (size_t i = 0; i < he_program_inputs(program); i++)
    if (json_object_set_new_nocheck(names, he_program_input_name(program, i), json_null()) != 0)
      (void)app_need(NULL);
  return names;
}
