#include "support/party.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/tiny_lattice.h"

static party party_of_params(he_evaluator *ev, const he_params *params) {
  party p = {.ev = ev};
  require_ok(ev, he_evaluator_set_threads(ev, 1));
  require_ok(ev, he_keygen(ev, &p.secret, &p.public, &p.eval, params));
  require_ok(ev, he_evaluator_set_key(ev, p.eval));
  p.params = he_key_params(p.eval);
  for (size_t i = 0; i < HE_COUNT_OF(p.ints); i++)
    p.ints[i] = he_int_new();
  return p;
}

party party_of_numbers(uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints, unsigned slots) {
  he_evaluator *ev = he_evaluator_new();
  he_params *params = NULL;
  require_ok(ev, he_params_custom(ev, &params, rho, eta, gamma, hints, slots));
  const party p = party_of_params(ev, params);
  he_params_free(params);
  return p;
}

party party_new(int kind) {
  const unsigned slots = kind == ON_SIX_SLOTS ? 6 : 1;
  if (kind != ON_LATTICE && kind != ON_SLICES)
    return party_of_numbers(2, 512, 512 * (slots + 1), 24, slots);
  const he_params lattice = kind == ON_SLICES ? tiny_packed_params() : tiny_lattice_params();
  return party_of_params(he_evaluator_new(), &lattice);
}

party party_of_preset(const char *name) {
  he_evaluator *ev = he_evaluator_new();
  he_params *params = NULL;
  require_ok(ev, he_params_preset(ev, &params, name, 1));
  const party p = party_of_params(ev, params);
  he_params_free(params);
  return p;
}

void party_free(party *p) {
  for (size_t i = 0; i < HE_COUNT_OF(p->ints); i++)
    he_int_free(p->ints[i]);
  he_key_free(p->secret);
  he_key_free(p->public);
  he_key_free(p->eval);
  he_evaluator_free(p->ev);
}

he_int *party_encrypt(party *p, size_t index, const char *type, int64_t value) {
  require_ok(p->ev, he_encrypt(p->ev, p->ints[index], p->secret, type, value));
  return p->ints[index];
}

int64_t party_decrypt(party *p, const he_int *x) {
  int64_t value = 0;
  require_ok(p->ev, he_decrypt(p->ev, &value, p->secret, x));
  return value;
}

he_program *party_parse(party *p, const char *text) {
  he_program *program = NULL;
  require_ok(p->ev, he_program_parse(p->ev, &program, text, strlen(text), NULL, 0));
  return program;
}

he_program *party_compile(party *p, const char *text, const char *type) {
  he_program *program = party_parse(p, text);
  for (size_t i = 0; i < he_program_inputs(program); i++)
    require_ok(p->ev,
               he_program_declare(p->ev, program, he_program_input_name(program, i), type, NULL));
  require_ok(p->ev, he_program_compile(p->ev, program, p->params));
  return program;
}

static bool print_row(void *stream, const char *label, const mpz_srcptr *cells, size_t count) {
  if (label)
    (void)fprintf(stream, "%s,", label);
  for (size_t i = 0; i < count; i++) {
    if (cells[i])
      (void)mpz_out_str(stream, 10, cells[i]);
    (void)fprintf(stream, "%s%c", cells[i] ? "" : "NA", i + 1 < count ? ',' : '\n');
  }
  return true;
}

const char *party_print(party *p, const he_table *table) {
  static char *text;
  size_t size;
  free(text);
  FILE *stream = open_memstream(&text, &size);
  require(stream, "out of memory");
  require_ok(p->ev, he_table_decrypt(p->ev, p->secret, table, print_row, stream));
  (void)fclose(stream);
  return text;
}
