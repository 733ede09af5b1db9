#include "encrypted.h"

#include <stdlib.h>

#include "support/tiny_lattice.h"

session session_open(int engine) {
  session s = {.ev = he_evaluator_new()};
  const he_params tiny = tiny_lattice_params();
  he_params *paper = NULL;
  he_evaluator_seed_insecure(s.ev, random_word());
  must(s.ev, he_evaluator_set_threads(s.ev, 1));
  must(s.ev, he_params_preset(s.ev, &paper, "paper-1024", 1));
  must(s.ev, he_keygen(s.ev, &s.secret_key, NULL, &s.eval_key, engine ? &tiny : paper));
  must(s.ev, he_evaluator_set_key(s.ev, s.eval_key));
  he_params_free(paper);
  return s;
}

void session_close(session *s) {
  he_evaluator_free(s->ev);
  he_key_free(s->secret_key);
  he_key_free(s->eval_key);
}

he_program *compile_like(he_evaluator *ev, const plain_program *plain, source from,
                         const he_params *params) {
  he_program *program = NULL;
  must(ev, he_program_parse(ev, &program, from.text, strlen(from.text), from.wrap, from.flags));
  for (size_t i = 0; i < plain->input_count; i++) {
    const he_expr_input input = he_expr_input_at(plain->expr, i);
    char *type = he_type_text(&plain->types[i]);
    if (!input.literal)
      must(ev, he_program_declare(ev, program, input.name, type, NULL));
    he_free(type);
  }
  must(ev, he_program_compile(ev, program, params));
  return program;
}

mpz_t *run_encrypted(const session *s, const he_program *program, const plain_program *plain) {
  const size_t inputs = he_program_inputs(program), outputs = he_program_outputs(program);
  he_int **ints = he_alloc(inputs + outputs, sizeof(he_int *));
  for (size_t i = 0; i < inputs + outputs; i++)
    ints[i] = he_int_new();
  for (size_t i = 0; i < inputs; i++)
    must(s->ev, he_encrypt_mpz(s->ev, ints[i], s->secret_key, he_program_input_type(program, i),
                               plain->values[i]));
  must(s->ev,
       he_program_run(s->ev, ints + inputs, outputs, program, (const he_int *const *)ints, inputs));
  mpz_t *results = numbers_new(outputs);
  for (size_t i = 0; i < outputs; i++) {
    const he_status status = he_decrypt_mpz(s->ev, results[i], s->secret_key, ints[inputs + i]);
    if (status == HE_ERR_NA)
      set_na(results[i]);
    else
      must(s->ev, status);
  }
  for (size_t i = 0; i < inputs + outputs; i++)
    he_int_free(ints[i]);
  he_free(ints);
  return results;
}

void expect_encrypted(const session *s, source from, long expected) {
  plain_program plain;
  plain_open(&plain, from);
  require(plain.status == HE_OK, "%s: %s", from.text, plain.error.message);
  he_program *program = compile_like(s->ev, &plain, from, he_key_params(s->eval_key));
  mpz_t *results = run_encrypted(s, program, &plain);
  require(mpz_cmp_si(results[0], expected) == 0, "%s with %s gives %ld, not %ld", from.text,
          from.inputs ? from.inputs : "no inputs", mpz_get_si(results[0]), expected);
  numbers_free(results, 1);
  he_program_free(program);
  plain_close(&plain);
}
