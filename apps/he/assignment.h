/* Inputs as users write them: NAME[:T][=VALUE]. */
#ifndef APPS_HE_ASSIGNMENT_H
#define APPS_HE_ASSIGNMENT_H

#include "common/app.h"

#include <jansson.h>

typedef struct {
  char *name, *type; /* the type may be NULL */
  bool has_value;    /* false too for an NA that the prompt keeps */
  mpz_t value;       /* its type's integer */
  he_int *encrypted; /* of a name that the prompt keeps; otherwise NULL */
} assignment;

/* Zeroed, it is empty. */
typedef struct {
  assignment *items;
  size_t count, capacity;
  const char *date_format; /* may be NULL */
  bool infers_types;       /* for a decimal or a date, where no ciphertext will show the type */
  json_t *places;          /* each name's index; Jansson's objects are hash tables */
} assignment_list;

/* What comes after the name at the start of `word`, past any space: ':', '=' or something else.
 * It is 0 if there is no name. */
char assignment_mark(const char *word);
/* Adds one. A name that is already there is a mistake, and so is a value outside its type. */
app_status assignments_parse(app_context *app, assignment_list *list, const char *word,
                             bool needs_value);
/* The same for each of app->operands. */
app_status assignments_parse_operands(app_context *app, assignment_list *list);
/* NULL if it is not there. */
assignment *assignments_find(const assignment_list *list, const char *name);
/* The one with this name, which is added if it is new. Others may move. */
assignment *assignments_entry(assignment_list *list, const char *name);
void assignments_clear(assignment_list *list);

/* Hex digits, with or without 0x. */
bool parse_hex(mpz_t out, const char *text);

#endif
