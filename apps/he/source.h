/* Where a program comes from, and messages that point into it. */
#ifndef APPS_HE_SOURCE_H
#define APPS_HE_SOURCE_H

#include "common/options.h"
#include "common/text.h"

#include <jansson.h>

enum { MAX_PROGRAM_BYTES = 16 << 20, MAX_DECIMALS = 100 };

typedef struct {
  const char *program_path, *circuit_path, *encoding, *wrap; /* the options */
  uint64_t decimals;
  bool has_decimals;
  const char *origin;  /* for messages; NULL for the command line */
  size_t lines_before; /* of the origin, above `text` */
  const char *text;    /* NULL if no program was given */
  size_t bytes;
} program_source;

/* clang-format off */
#define SOURCE_OPTIONS(source) \
  {"file", "FILE", "read the program from FILE, or - for standard input", \
   .text = &(source)->program_path, .letter = 'f'}, \
  {"circuit", "FILE", "take a Bristol circuit as the program", .text = &(source)->circuit_path}, \
  APP_ENCODING_OPTION(&(source)->encoding), \
  {"wrap", "T", "wrap every result to the type iN or uN", .text = &(source)->wrap}, \
  {"decimals", "D", "places of means, real quotients, roots and the like (default: 4)", \
   .number = &(source)->decimals, .most = MAX_DECIMALS, .given = &(source)->has_decimals}
/* clang-format on */

/* Reads the file that the options name, or else takes the first of app->operands, if any. */
app_status source_load(app_context *app, program_source *source);
/* The same, for a command that cannot do without a program. */
app_status source_require(app_context *app, program_source *source);
/* The file that it came from, or NULL. */
const char *source_path(const program_source *source);
unsigned source_decimals(const program_source *source);

/* `flags` are those of he_program_parse. */
app_status source_parse(app_context *app, he_program **out, const program_source *source,
                        unsigned flags);
/* As app_check, with a caret if the message is about a place in the text. */
app_status source_check(app_context *app, const program_source *source, he_status status);
/* Prints `message` at the place of app->ev's last message, if that has one. */
void source_complain(app_context *app, const program_source *source, const char *message);

/* The names of a program's inputs, as the keys of a hash table. The caller releases it. */
json_t *source_input_names(const he_program *program);

#endif
