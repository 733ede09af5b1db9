#include "calculation.h"

#include "common/progress.h"
#include "common/report.h"

#include <stdlib.h>
#include <strings.h>

static mpz_ptr *new_numbers(size_t count) {
  mpz_ptr *numbers = app_zeroed(count, sizeof(mpz_ptr));
  for (size_t i = 0; i < count; i++)
    mpz_init(numbers[i] = app_zeroed(1, sizeof(mpz_t)));
  return numbers;
}

static void free_numbers(mpz_ptr *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    mpz_clear(numbers[i]);
    free(numbers[i]);
  }
  free(numbers);
}

app_status calculation_parse(app_context *app, calculation *out, const program_source *source,
                             unsigned flags) {
  *out = (calculation){.source = source};
  /* No ciphertext of these inputs leaves the process. */
  APP_TRY(source_parse(app, &out->program, source, flags | HE_FEWEST_BITS));
  out->input_count = he_program_inputs(out->program);
  out->output_count = he_program_outputs(out->program);
  out->inputs = new_numbers(out->input_count);
  out->kept = app_zeroed(out->input_count, sizeof(const he_int *));
  out->outputs = new_numbers(out->output_count);
  out->known_inputs = app_zeroed(out->input_count, sizeof(mpz_srcptr));
  out->known_outputs = app_zeroed(out->output_count, sizeof(mpz_srcptr));
  for (size_t i = 0; i < out->input_count; i++)
    out->known_inputs[i] = out->inputs[i];
  return APP_OK;
}

void calculation_clear(calculation *work) {
  he_program_free(work->program);
  free_numbers(work->inputs, work->input_count);
  free(work->kept);
  free_numbers(work->outputs, work->output_count);
  free(work->known_inputs);
  free(work->known_outputs);
  *work = (calculation){0};
}

app_status calculation_build(app_context *app, calculation *work, const he_params *params) {
  app_step_begin(app, "compiling");
  const he_status status = he_program_compile(app->ev, work->program, params);
  app_step_end(app);
  return source_check(app, work->source, status);
}

static char *unknown_name_message(const char *name, const assignment_list *inputs,
                                  bool needs_value) {
  for (size_t i = 0; i < inputs->count; i++)
    if (strcasecmp(inputs->items[i].name, name) == 0)
      return app_format("unknown name '%s'; letter case counts, so did you mean '%s'?", name,
                        inputs->items[i].name);
  return app_format("unknown name '%s'; give it a %s, as in %s%s", name,
                    needs_value ? "value" : "type", name, needs_value ? "=5" : ":i32");
}

/* Compiling fails at the first input with no type, and so finds its place in the text. */
static app_status refuse_unknown(app_context *app, calculation *work, char *message,
                                 const he_params *params) {
  if (he_program_compile(app->ev, work->program, params) == HE_ERR_PROGRAM)
    source_complain(app, work->source, message);
  else
    app_error(app, "%s", message);
  free(message);
  return APP_MISTAKE;
}

static app_status declare(app_context *app, calculation *work, size_t input,
                          const assignment *given) {
  mpz_set(work->inputs[input], given->value);
  work->kept[input] = given->encrypted;
  work->known_inputs[input] = given->has_value ? work->inputs[input] : NULL;
  const he_status status =
      given->encrypted
          ? he_program_declare_like(app->ev, work->program, given->name, given->encrypted)
          : he_program_declare(app->ev, work->program, given->name, given->type,
                               given->has_value ? given->value : NULL);
  return app_check_about(app, status, given->name);
}

app_status calculation_compile(app_context *app, calculation *work, const assignment_list *inputs,
                               bool needs_values, const he_params *params) {
  for (size_t i = 0; i < work->input_count; i++) {
    if (he_program_literal(work->program, i, work->inputs[i]))
      continue;
    const char *name = he_program_input_name(work->program, i);
    const assignment *given = assignments_find(inputs, name);
    if (given)
      APP_TRY(declare(app, work, i, given));
    else if (!needs_values && work->source->wrap)
      APP_TRY(app_check(app, he_program_declare(app->ev, work->program, name, NULL, NULL)));
    else
      return refuse_unknown(app, work, unknown_name_message(name, inputs, needs_values), params);
  }
  return calculation_build(app, work, params);
}

/* A circuit's inputs have the type uN. */
static app_status read_hex_input(app_context *app, calculation *work, size_t input,
                                 const char *text) {
  const size_t bits = strtoul(he_program_input_type(work->program, input) + 1, NULL, 10);
  if (!parse_hex(work->inputs[input], text))
    return APP_FAIL(app, APP_MISTAKE, "input %zu: '%.80s' is not a hex number", input + 1, text);
  if (mpz_sizeinbase(work->inputs[input], 2) > bits)
    return APP_FAIL(app, APP_MISTAKE, "input %zu: %.80s does not fit in its %zu bit%s", input + 1,
                    text, bits, app_plural((double)bits));
  return APP_OK;
}

app_status calculation_compile_circuit(app_context *app, calculation *work, app_words values,
                                       const he_params *params) {
  if (values.count != work->input_count)
    return APP_FAIL(app, APP_MISTAKE, "%s takes %zu hex value%s, not %zu", work->source->origin,
                    work->input_count, app_plural((double)work->input_count), values.count);
  for (size_t i = 0; i < values.count; i++)
    APP_TRY(read_hex_input(app, work, i, values.items[i]));
  return calculation_build(app, work, params);
}

app_status calculation_warn_of_zero(app_context *app, calculation *work) {
  if (!work->source->wrap)
    return APP_OK;
  bool divided_by_zero = false;
  const he_status status =
      he_program_interpret(app->ev, work->outputs, work->output_count, &divided_by_zero,
                           work->program, work->known_inputs, work->input_count);
  if (divided_by_zero)
    app_warn(app, "division by zero; under --wrap, x/0 is -1 and x%%0 is x");
  return status == HE_ERR_NA ? APP_OK : source_check(app, work->source, status);
}

void warn_of_unused_inputs(app_context *app, const he_program *program,
                           const assignment_list *inputs, app_words groups) {
  json_t *used = source_input_names(program);
  for (size_t i = 0; i < inputs->count; i++)
    if (!json_object_get(used, inputs->items[i].name) &&
        !app_words_hold(groups, inputs->items[i].name))
      app_warn(app, "the program does not use the input %s", inputs->items[i].name);
  json_decref(used);
}
