/* What can be done with a compiled program. */
#include "api/execute.h"
#include "api/program.h"
#include "base/memory.h"
#include "engine/registry.h"
#include "table/schema.h"

he_status he_program_check_counts(const he_program *program, size_t outputs, size_t inputs,
                                  he_error *error) {
  HE_TRY(he_program_check_compiled(program, error));
  if (outputs != program->output_count || inputs != program->input_count)
    return HE_FAIL(error, HE_ERR_ARGUMENT,
                   "the program has %zu outputs and %zu inputs, and was given %zu and %zu",
                   program->output_count, program->input_count, outputs, inputs);
  return HE_OK;
}

static he_status other_params(const he_program *program, const he_params *params, he_error *error) {
  return HE_FAIL(error, HE_ERR_KEY,
                 "the program was compiled for %s with %u slots, and not for this key's %s with %u",
                 program->params.name, program->params.slots, params->name, params->slots);
}

/* A bool or a duration will do for a number. */
static bool means_the_same(const he_type *declared, const he_type *given) {
  const bool is_count = given->kind == HE_BOOL || given->kind == HE_DURATION;
  return he_type_same_unit(declared, given) ||
         (is_count && declared->kind == HE_NUMBER && declared->places == given->places);
}

static he_status check_inputs(const he_program *program, const he_int *const *inputs,
                              he_error *error) {
  for (size_t i = 0; i < program->input_count; i++) {
    const he_int *x = inputs[i];
    HE_TRY(he_int_check(x, error));
    const he_type *declared = &program->inputs[i].type;
    if (x->type.nullable && !declared->nullable)
      return HE_FAIL(error, HE_ERR_RANGE,
                     "'%.100s' was given a value that may be NA: declare it with "
                     "he_program_declare_like",
                     he_program_input_name(program, i));
    if (!he_type_covers(declared, &x->type) ||
        (x->state == HE_INT_ENCRYPTED && !means_the_same(declared, &x->type)))
      return HE_FAIL(error, HE_ERR_RANGE, "'%.100s' was declared as %.100s, and was given %.100s",
                     he_program_input_name(program, i), program->inputs[i].type_text, x->type_text);
    if (x->state == HE_INT_ENCRYPTED && !he_params_alike(&x->params, &program->params))
      return other_params(program, &x->params, error);
  }
  return HE_OK;
}

static he_function function_of(const he_program *program) {
  return (he_function){&program->lowered, program->bindings, program->input_count,
                       program->lowered.sums_inputs ? NULL : &program->fresh_plan,
                       &program->source};
}

he_status he_program_run(he_evaluator *ev, he_int *const *outputs, size_t output_count,
                         const he_program *program, const he_int *const *inputs,
                         size_t input_count) {
  HE_ENTER(ev, program && outputs && (inputs || !input_count));
  he_error *error = &ev->work.error;
  HE_TRY(he_program_check_counts(program, output_count, input_count, error));
  for (size_t i = 0; i < output_count; i++)
    HE_ENTER(ev, outputs[i]);
  if (input_count)
    HE_TRY(check_inputs(program, inputs, error));
  if (ev->key && !he_params_alike(&ev->params, &program->params))
    return other_params(program, &ev->params, error);
  const he_function function = function_of(program);
  return he_execute(ev, outputs, &function, inputs);
}

void he_plain_outputs_free(he_plain_output *outputs, size_t count) {
  for (size_t i = 0; outputs && i < count; i++)
    he_mpz_clear_secret(outputs[i].integer);
  he_free(outputs);
}

he_status he_program_plain_outputs(he_plain_output **out, const he_program *program,
                                   const mpz_srcptr *inputs, he_error *error) {
  for (size_t i = 0; i < program->input_count; i++) {
    if (!inputs[i] && !program->inputs[i].type.nullable)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "'%.100s' is NULL, and cannot be NA",
                     he_program_input_name(program, i));
    if (inputs[i])
      HE_TRY(he_type_check(&program->inputs[i].type, inputs[i], error));
  }
  if (!(*out = he_alloc(program->output_count, sizeof **out)))
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < program->output_count; i++)
    mpz_init((*out)[i].integer);
  const he_setting setting = he_program_setting(program);
  return he_source_interpret(*out, &program->source, &setting, program->lowered.results, inputs,
                             error);
}

he_status he_program_interpret(he_evaluator *ev, const mpz_ptr *outputs, size_t output_count,
                               bool *divided_by_zero, const he_program *program,
                               const mpz_srcptr *inputs, size_t input_count) {
  HE_ENTER(ev, program && outputs && (inputs || !input_count));
  he_error *error = &ev->work.error;
  HE_TRY(he_program_check_counts(program, output_count, input_count, error));
  for (size_t i = 0; i < output_count; i++)
    HE_ENTER(ev, outputs[i]);
  he_plain_output *right = NULL;
  he_status status = he_program_plain_outputs(&right, program, inputs, error);
  for (size_t i = 0; status == HE_OK && i < output_count; i++)
    if (right[i].is_na)
      status = HE_FAIL(error, HE_ERR_NA, "'%.100s' is NA", he_program_output_name(program, i));
  bool divided = false;
  for (size_t i = 0; status == HE_OK && i < output_count; i++) {
    mpz_set(outputs[i], right[i].integer);
    divided |= right[i].divided_by_zero;
  }
  if (status == HE_OK && divided_by_zero)
    *divided_by_zero = divided;
  he_plain_outputs_free(right, output_count);
  return status;
}

he_status he_program_verify(he_evaluator *ev, size_t *first_wrong, const he_program *program,
                            const mpz_srcptr *outputs, size_t output_count,
                            const mpz_srcptr *inputs, size_t input_count) {
  HE_ENTER(ev, first_wrong && program && outputs && (inputs || !input_count));
  HE_TRY(he_program_check_counts(program, output_count, input_count, &ev->work.error));
  he_plain_output *right = NULL;
  const he_status status = he_program_plain_outputs(&right, program, inputs, &ev->work.error);
  if (status == HE_OK)
    for (*first_wrong = 0; *first_wrong < output_count; ++*first_wrong)
      if (!he_plain_output_allows(&right[*first_wrong], outputs[*first_wrong]))
        break;
  he_plain_outputs_free(right, output_count);
  return status;
}

he_status he_program_export_bristol(he_evaluator *ev, void **bytes, size_t *size,
                                    const he_program *program) {
  HE_ENTER(ev, bytes && size && program);
  HE_TRY(he_program_check_compiled(program, &ev->work.error));
  size_t *bits = he_alloc(program->input_count + program->output_count, sizeof *bits);
  if (!bits)
    return HE_FAIL_MEMORY(&ev->work.error);
  const he_bristol bristol = {program->lowered.circuit, bits, program->input_count,
                              bits + program->input_count, program->output_count};
  for (size_t i = 0; i < program->input_count; i++)
    bristol.input_bits[i] = he_type_stored_bits(&program->inputs[i].type);
  for (size_t i = 0; i < program->output_count; i++)
    bristol.output_bits[i] = he_type_stored_bits(&program->lowered.results[i].type);
  char *text;
  size_t length;
  const he_status status = he_bristol_print(&text, &length, &bristol, &ev->work.error);
  if (status == HE_OK) {
    *bytes = text;
    *size = length;
  }
  he_free(bits);
  return status;
}

/* As a table of single values. */
static he_status measure_outputs(double *out, const he_program *program, he_error *error) {
  const he_params *params = &program->params;
  he_schema schema;
  uint64_t bytes = 0;
  he_status status = he_schema_init(&schema, &(he_fingerprint){0}, params, true, NULL, NULL, error);
  *out = HE_SECTION_FRAME_BYTES + 2 * sizeof(uint32_t);
  for (size_t i = 0; status == HE_OK && i < program->output_count; i++) {
    const he_type *type = &program->lowered.results[i].type;
    const size_t bits = he_type_stored_bits(type);
    status = he_schema_add(&schema, he_program_output_name(program, i), type, NULL, error);
    *out += (double)(2 + bits * sizeof(he_bound) +
                     params->engine->packed_bytes(params, HE_PACKED_WHOLE, bits));
  }
  if (status == HE_OK)
    status = he_schema_empty_table_bytes(&bytes, &schema, error);
  *out += (double)bytes;
  he_schema_clear(&schema);
  return status;
}

static he_status run_dry(he_cost *cost, const he_program *program, const he_int *const *inputs,
                         he_work *work) {
  he_machine machine = {
      .params = &program->params, .cost = cost, .work = work, .fits_threads = true};
  const he_function function = function_of(program);
  he_outputs bounds;
  const he_status status = he_execute_on(&machine, &bounds, &function, inputs);
  he_outputs_clear(&bounds);
  HE_TRY(status);
  double *figures = cost->parts[0].counters.figures;
  figures[HE_BITS] = (double)he_type_bits(&program->lowered.results[0].type);
  he_cost_note_widths(cost, &program->lowered);
  HE_TRY(measure_outputs(&figures[HE_OUTPUT_BYTES], program, &work->error));
  return he_cost_finish(cost, &program->params, work);
}

he_status he_program_cost(he_evaluator *ev, he_cost **out, const he_program *program,
                          const he_int *const *inputs, size_t input_count) {
  HE_ENTER(ev, out && program);
  he_error *error = &ev->work.error;
  HE_TRY(he_program_check_counts(program, program->output_count,
                                 inputs ? input_count : program->input_count, error));
  if (inputs)
    HE_TRY(check_inputs(program, inputs, error));
  he_cost *cost = he_source_new_cost(&program->source);
  const he_status status = cost ? run_dry(cost, program, inputs, &ev->work) : HE_FAIL_MEMORY(error);
  if (status == HE_OK)
    *out = cost;
  else
    he_free(cost);
  return status;
}
