#include "api/program.h"

#include <string.h>

#include "api/int.h"
#include "api/plain.h"
#include "base/memory.h"
#include "table/schema.h"

static void forget_circuit(he_program *program) {
  for (size_t i = 0; program->output_types && i < program->output_count; i++)
    he_free(program->output_types[i]);
  he_free((void *)program->output_types);
  he_lowered_clear(&program->lowered);
  he_plan_clear(&program->fresh_plan);
  program->output_types = NULL;
  program->lowered = (he_lowered){0};
  program->fresh_plan = (he_plan){0};
}

void he_program_free(he_program *program) {
  if (!program)
    return;
  forget_circuit(program);
  for (size_t i = 0; i < program->input_count; i++) {
    he_type_clear(&program->inputs[i].type);
    he_free(program->inputs[i].type_text);
  }
  he_free(program->inputs);
  he_free(program->bindings);
  he_type_clear(&program->wrap);
  he_source_clear(&program->source);
  he_free(program);
}

static he_status set_type(he_program *program, size_t input, const he_type *type, he_error *error) {
  if (he_type_bits(type) > HE_MAX_BITS)
    return HE_FAIL(error, HE_ERR_LIMIT, "with its sign, a value is wider than the limit of %d bits",
                   HE_MAX_BITS);
  char *text = he_type_text(type);
  if (!text)
    return HE_FAIL_MEMORY(error);
  forget_circuit(program);
  he_free(program->inputs[input].type_text);
  program->inputs[input].type_text = text;
  program->inputs[input].shows_size = false;
  he_type_copy(&program->inputs[input].type, type);
  return HE_OK;
}

/* The type of a literal, or of an input that was given none. */
static void set_default_type(he_type *out, const he_program *program, const mpz_t example) {
  if (program->wraps)
    he_type_copy(out, &program->wrap);
  else
    he_type_set_fewest(out, example);
}

static void set_literal_type(he_type *out, const he_program *program, he_expr_input literal) {
  if (literal.places)
    he_type_set_fewest(out, literal.literal);
  else
    set_default_type(out, program, literal.literal);
  out->places = literal.places;
  out->real = literal.real;
}

static he_status declare_known(he_program *program, size_t input, he_type *type, he_error *error) {
  const he_expr_input found = he_source_input(&program->source, input);
  if (found.literal)
    set_literal_type(type, program, found);
  else if (!program->source.expr)
    he_type_set_bits(type, program->source.bristol.input_bits[input], false);
  else
    return HE_OK;
  const he_status status = set_type(program, input, type, error);
  if (status != HE_OK)
    he_source_blame_input(&program->source, input, error);
  return status;
}

static he_status list_inputs(he_program *program, he_error *error) {
  const size_t count = he_source_inputs(&program->source);
  program->output_count = he_source_outputs(&program->source);
  program->inputs = he_alloc(count, sizeof *program->inputs);
  program->bindings = he_alloc(count, sizeof *program->bindings);
  if (!program->inputs || !program->bindings)
    return HE_FAIL_MEMORY(error);
  he_status status = HE_OK;
  he_type type;
  he_type_init(&type);
  for (size_t i = 0; status == HE_OK && i < count; i++) {
    he_type_init(&program->inputs[program->input_count++].type);
    program->bindings[i].type = &program->inputs[i].type;
    status = declare_known(program, i, &type, error);
  }
  he_type_clear(&type);
  return status;
}

static he_program *new_program(void) {
  he_program *program = he_alloc(1, sizeof *program);
  if (program) {
    he_type_init(&program->wrap);
    program->decimals = HE_DEFAULT_DECIMALS;
  }
  return program;
}

static he_status hand_over(he_program **out, he_program *program, he_status status,
                           he_error *error) {
  if (status == HE_OK)
    status = list_inputs(program, error);
  if (status == HE_OK)
    *out = program;
  else
    he_program_free(program);
  return status;
}

static he_status set_wrap(he_program *program, const char *wrap, he_error *error) {
  HE_TRY(he_type_parse(&program->wrap, wrap, error));
  if (!he_type_is_full(&program->wrap))
    return HE_FAIL(error, HE_ERR_ARGUMENT, "results wrap to an iN or a uN, not to '%.60s'", wrap);
  program->wraps = true;
  return HE_OK;
}

he_status he_program_parse(he_evaluator *ev, he_program **out, const char *text, size_t bytes,
                           const char *wrap, unsigned flags) {
  HE_ENTER(ev, out && text);
  he_error *error = &ev->work.error;
  if (flags & ~(unsigned)(HE_ENCRYPT_LITERALS | HE_OUTPUT_NAMES | HE_FEWEST_BITS))
    return HE_FAIL(error, HE_ERR_ARGUMENT, "unknown flags %#x", flags);
  he_program *program = new_program();
  if (!program)
    return HE_FAIL_MEMORY(error);
  program->may_show_sizes = flags & HE_FEWEST_BITS;
  he_status status = wrap ? set_wrap(program, wrap, error) : HE_OK;
  if (status == HE_OK)
    status = he_source_of_text(&program->source, text, bytes, wrap ? &program->wrap : NULL, flags,
                               error);
  return hand_over(out, program, status, error);
}

he_status he_program_parse_bristol(he_evaluator *ev, he_program **out, const char *text,
                                   size_t bytes) {
  HE_ENTER(ev, out && text);
  he_error *error = &ev->work.error;
  he_program *program = new_program();
  if (!program)
    return HE_FAIL_MEMORY(error);
  return hand_over(out, program, he_source_of_bristol(&program->source, text, bytes, error), error);
}

size_t he_program_inputs(const he_program *program) {
  return program ? program->input_count : 0;
}

const char *he_program_input_name(const he_program *program, size_t input) {
  return input < he_program_inputs(program) ? he_source_input(&program->source, input).name : NULL;
}

const char *he_program_input_type(const he_program *program, size_t input) {
  return input < he_program_inputs(program) ? program->inputs[input].type_text : NULL;
}

bool he_program_literal(const he_program *program, size_t input, mpz_t value) {
  const mpz_srcptr literal =
      input < he_program_inputs(program) ? he_source_input(&program->source, input).literal : NULL;
  if (literal && value)
    mpz_set(value, literal);
  return literal != NULL;
}

size_t he_program_outputs(const he_program *program) {
  return program ? program->output_count : 0;
}

const char *he_program_output_name(const he_program *program, size_t output) {
  return output < he_program_outputs(program) ? he_source_output_name(&program->source, output)
                                              : NULL;
}

const char *he_program_output_type(const he_program *program, size_t output) {
  return output < he_program_outputs(program) && program->output_types
             ? program->output_types[output]
             : NULL;
}

size_t he_program_output_bits(const he_program *program, size_t output) {
  return he_program_output_type(program, output)
             ? he_type_bits(&program->lowered.results[output].type)
             : 0;
}

static he_status declare(he_program *program, const char *name, const he_type *type,
                         bool shows_size, he_error *error) {
  for (size_t tried = 0; tried < program->input_count; tried++) {
    const size_t i = (program->next_input + tried) % program->input_count;
    const he_expr_input input = he_source_input(&program->source, i);
    if (!input.literal && strcmp(input.name, name) == 0) {
      program->next_input = i + 1;
      HE_TRY(set_type(program, i, type, error));
      program->inputs[i].shows_size = shows_size;
      return HE_OK;
    }
  }
  return HE_FAIL(error, HE_ERR_ARGUMENT, "the program has no input named '%.100s'", name);
}

static he_status choose_type(he_type *out, const he_program *program, const char *type,
                             const mpz_t example, he_error *error) {
  if (example)
    HE_TRY(he_plain_check_width(example, error));
  if (type)
    HE_TRY(he_type_parse(out, type, error));
  else if (example || program->wraps)
    set_default_type(out, program, example);
  else
    return HE_FAIL(error, HE_ERR_ARGUMENT, "an input needs a type or a value");
  return example ? he_type_check(out, example, error) : HE_OK;
}

he_status he_program_declare(he_evaluator *ev, he_program *program, const char *name,
                             const char *type, const mpz_t example) {
  HE_ENTER(ev, program && name);
  he_type chosen;
  he_type_init(&chosen);
  he_status status = choose_type(&chosen, program, type, example, &ev->work.error);
  if (status == HE_OK)
    status = declare(program, name, &chosen, !type && !program->wraps, &ev->work.error);
  he_type_clear(&chosen);
  return status;
}

he_status he_program_declare_like(he_evaluator *ev, he_program *program, const char *name,
                                  const he_int *like) {
  HE_ENTER(ev, program && name);
  HE_TRY(he_int_check(like, &ev->work.error));
  return declare(program, name, &like->type, false, &ev->work.error);
}

he_status he_program_set_decimals(he_evaluator *ev, he_program *program, unsigned decimals) {
  HE_ENTER(ev, program);
  HE_TRY(he_places_check(decimals, &ev->work.error));
  forget_circuit(program);
  program->decimals = decimals;
  return HE_OK;
}

he_setting he_program_setting(const he_program *program) {
  return (he_setting){program->bindings, program->input_count, .decimals = program->decimals,
                      .params = &program->params};
}

static he_status check_declared(const he_program *program, he_error *error) {
  for (size_t i = 0; i < program->input_count; i++)
    if (!program->inputs[i].type_text) {
      he_error_set(error, "unknown name '%.100s'", he_program_input_name(program, i));
      he_source_blame_input(&program->source, i, error);
      return HE_ERR_PROGRAM;
    }
  return HE_OK;
}

/* Only now are the parameters known. The circuit and the inputs' types may go to a server. */
static he_status hide_sizes(he_evaluator *ev, he_program *program, const he_params *params) {
  size_t widest = 0;
  for (size_t i = 0; i < program->input_count; i++)
    if (program->inputs[i].shows_size)
      widest = HE_MAX(widest, he_type_bits(&program->inputs[i].type));
  if (!widest || program->may_show_sizes || !he_params_is_secure(params))
    return HE_OK;
  HE_TRY(he_plain_check_untyped(widest, &ev->work.error));
  for (size_t i = 0; i < program->input_count; i++)
    if (program->inputs[i].shows_size)
      HE_TRY(he_program_declare(ev, program, he_program_input_name(program, i), HE_UNTYPED_SECURE,
                                NULL));
  return HE_OK;
}

static he_status build_circuit(he_program *program, const he_params *params, he_work *work) {
  he_error *error = &work->error;
  const he_machine machine = {.params = params, .work = work, .fits_threads = true};
  program->params = *params;
  const he_setting setting = he_program_setting(program);
  HE_TRY(he_source_lower(&program->lowered, &program->source, &setting, error));
  if (!program->lowered.sums_inputs)
    HE_TRY(he_machine_plan(&machine, &program->fresh_plan, program->lowered.circuit, NULL));
  program->output_types = he_alloc(program->output_count, sizeof(char *));
  for (size_t i = 0; program->output_types && i < program->output_count; i++)
    if (!(program->output_types[i] = he_type_text(&program->lowered.results[i].type)))
      return HE_FAIL_MEMORY(error);
  return program->output_types ? HE_OK : HE_FAIL_MEMORY(error);
}

he_status he_program_compile(he_evaluator *ev, he_program *program, const he_params *params) {
  HE_ENTER(ev, program && params);
  HE_TRY(check_declared(program, &ev->work.error));
  HE_TRY(hide_sizes(ev, program, params));
  /* It shares all but the circuit, so that a failure leaves the old one. */
  he_program compiled = *program;
  compiled.lowered = (he_lowered){0};
  compiled.fresh_plan = (he_plan){0};
  compiled.output_types = NULL;
  const he_status status = build_circuit(&compiled, params, &ev->work);
  forget_circuit(status == HE_OK ? program : &compiled);
  if (status == HE_OK)
    *program = compiled;
  return status;
}

he_status he_program_check_compiled(const he_program *program, he_error *error) {
  if (!program->output_types)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the program is not compiled: call he_program_compile");
  return HE_OK;
}
