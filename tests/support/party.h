/* An owner and a server with keys, for tests of the public API. */
#ifndef TESTS_SUPPORT_PARTY_H
#define TESTS_SUPPORT_PARTY_H

#include "support/test.h"

/* The quickest parameters of each kind. The first two are the engines with one slot. */
enum { ON_INTEGERS, ON_LATTICE, ON_SIX_SLOTS, PARTY_KINDS, PARTY_ENGINES = ON_SIX_SLOTS };
/* ON_LATTICE with the packed part, which most loops over the kinds can do without. */
enum { ON_SLICES = PARTY_KINDS };

typedef struct {
  he_evaluator *ev; /* holds the evaluation key */
  he_key *secret, *public, *eval;
  const he_params *params;
  he_int *ints[8]; /* empty at first */
} party;

party party_new(int kind);
party party_of_preset(const char *name);
party party_of_numbers(uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints, unsigned slots);
void party_free(party *p);

#define require_ok(ev, call) require((call) == HE_OK, "%s: %s", #call, he_message(ev))
#define require_refused(ev, call, status, part) \
  require((call) == (status) && strstr(he_message(ev), part), "%s: not refused so: %s", #call, \
          he_message(ev))

/* Encrypts into p->ints[index] with the secret key. */
he_int *party_encrypt(party *p, size_t index, const char *type, int64_t value);
int64_t party_decrypt(party *p, const he_int *x);
he_program *party_parse(party *p, const char *text);
/* Parses it, and compiles it with every input of one type. */
he_program *party_compile(party *p, const char *text, const char *type);
/* A table's rows as lines of "label,1,NA"; good until the next call. */
const char *party_print(party *p, const he_table *table);

#endif
