/* Programs, types and Bristol circuits. What is accepted must also mean the same when it is
 * written out and read back. */

#include "base/memory.h"
#include "base/type.h"
#include "targets.h"

/* Beyond these, a run takes too long to be worth the fuzzer's time. */
enum { MOST_VALUES = 16, MOST_ADDERS = 20000 };

bool fuzz_type(const uint8_t *bytes, size_t size) {
  char *text = he_text_copy((const char *)bytes, size);
  he_type type, again;
  he_error error;
  he_type_init(&type);
  he_type_init(&again);
  const bool accepted = he_type_parse(&type, text, &error) == HE_OK;
  if (accepted) {
    char *printed = he_type_text(&type);
    promise(he_type_bits(&type) <= HE_MAX_BITS);
    promise(he_type_parse(&again, printed, &error) == HE_OK);
    promise(he_type_covers(&type, &again) && he_type_covers(&again, &type));
    promise(he_type_same_unit(&type, &again));
    he_free(printed);
  }
  he_type_clear(&type);
  he_type_clear(&again);
  he_free(text);
  return accepted;
}

typedef struct {
  mpz_t numbers[2 * MOST_VALUES];
  mpz_srcptr inputs[MOST_VALUES];
  mpz_ptr outputs[MOST_VALUES];
} values;

static void values_init(values *v) {
  for (size_t i = 0; i < MOST_VALUES; i++) {
    mpz_inits(v->numbers[i], v->numbers[MOST_VALUES + i], NULL);
    v->inputs[i] = v->numbers[i];
    v->outputs[i] = v->numbers[MOST_VALUES + i];
  }
}

static void values_clear(values *v) {
  for (size_t i = 0; i < HE_COUNT_OF(v->numbers); i++)
    mpz_clear(v->numbers[i]);
}

/* Sets `value` to a number of the type, and `bits` to the same as an unsigned one. */
static void choose_value(mpz_t value, mpz_t bits, const char *type_text, size_t salt) {
  he_type type;
  he_error error;
  he_type_init(&type);
  promise(he_type_parse(&type, type_text, &error) == HE_OK);
  mpz_sub(bits, type.high, type.low);
  mpz_add_ui(bits, bits, 1);
  mpz_set_ui(value, salt * 2654435761U);
  mpz_mod(value, value, bits);
  mpz_add(value, value, type.low);
  mpz_fdiv_r_2exp(bits, value, he_type_bits(&type));
  he_type_clear(&type);
}

/* Makes a circuit's output the value that its bits stand for. NULL for NA. */
static mpz_srcptr value_of_bits(mpz_t bits, const char *type_text) {
  he_type type;
  he_error error;
  he_type_init(&type);
  promise(he_type_parse(&type, type_text, &error) == HE_OK);
  const size_t count = he_type_bits(&type);
  const bool is_na = mpz_tstbit(bits, count);
  if (he_type_is_signed(&type) && mpz_tstbit(bits, count - 1))
    mpz_cdiv_r_2exp(bits, bits, count);
  he_type_clear(&type);
  return is_na ? NULL : bits;
}

static void compare_runs(he_evaluator *ev, const he_program *program, const he_program *circuit,
                         size_t salt) {
  const size_t inputs = he_program_inputs(program), outputs = he_program_outputs(program);
  values plain, wired;
  values_init(&plain);
  values_init(&wired);
  for (size_t i = 0; i < inputs; i++)
    choose_value(plain.numbers[i], wired.numbers[i], he_program_input_type(program, i), salt + i);
  promise(he_program_interpret(ev, wired.outputs, outputs, NULL, circuit, wired.inputs, inputs) ==
          HE_OK);
  mpz_srcptr given[MOST_VALUES];
  for (size_t i = 0; i < outputs; i++)
    given[i] = value_of_bits(wired.outputs[i], he_program_output_type(program, i));
  size_t first_wrong = 0;
  promise(he_program_verify(ev, &first_wrong, program, given, outputs, plain.inputs, inputs) ==
          HE_OK);
  promise(first_wrong == outputs);
  values_clear(&plain);
  values_clear(&wired);
}

static void check_compiled(he_evaluator *ev, const he_program *program, size_t salt) {
  const size_t inputs = he_program_inputs(program);
  he_cost *cost = NULL;
  if (inputs == 0 || inputs > MOST_VALUES || he_program_outputs(program) > MOST_VALUES)
    return;
  promise(he_program_cost(ev, &cost, program, NULL, 0) == HE_OK);
  const bool is_small = he_cost_figure(cost, 0, HE_FULL_ADDERS) <= MOST_ADDERS;
  he_cost_free(cost);
  if (!is_small)
    return;
  void *text = NULL;
  size_t bytes = 0;
  he_program *circuit = NULL;
  promise(he_program_export_bristol(ev, &text, &bytes, program) == HE_OK);
  promise(he_program_parse_bristol(ev, &circuit, text, bytes) == HE_OK);
  he_params *params = NULL;
  promise(he_params_preset(ev, &params, "paper-1024", 1) == HE_OK);
  promise(he_program_compile(ev, circuit, params) == HE_OK);
  compare_runs(ev, program, circuit, salt);
  he_params_free(params);
  he_program_free(circuit);
  he_bytes_free(text, bytes);
}

static he_params *either_engine(he_evaluator *ev, size_t size) {
  he_params *params = NULL;
  promise(he_params_preset(ev, &params, size % 2 ? "secure-128" : "paper-1024", 1) == HE_OK);
  return params;
}

/* The capitals B, D, L, T and W begin the names of other kinds of value. */
static const char *type_for(const char *name) {
  static const char initials[] = "BDLTW";
  static const char *const kinds[] = {"bool", "2020-01-01..2020-12-31", "{F,M,\"a \"\"b\"\"\"}",
                                      "duration", "-2.0..20.0"};
  const char *initial = name[0] ? strchr(initials, name[0]) : NULL;
  if (initial)
    return kinds[initial - initials];
  static const char *const types[] = {"u1", "i8", "u5", "-3..11", "100..130", "i1", "u16", "i33"};
  return types[(uint8_t)name[0] % HE_COUNT_OF(types)];
}

static bool compile_values(he_evaluator *ev, he_program *program, const he_params *params) {
  mpz_t literal;
  mpz_init(literal);
  for (size_t i = 0; i < he_program_inputs(program); i++) {
    const char *name = he_program_input_name(program, i);
    if (!he_program_literal(program, i, literal))
      promise(he_program_declare(ev, program, name, type_for(name), NULL) == HE_OK);
  }
  mpz_clear(literal);
  return he_program_compile(ev, program, params) == HE_OK;
}

/* Every name is a column. So is Level, which may make secret groups. */
static bool cost_over_rows(he_evaluator *ev, const he_program *program, const he_params *params,
                           size_t salt, bool groups) {
  const char *names[MOST_VALUES], *types[MOST_VALUES];
  const size_t count = HE_MIN(he_program_inputs(program) + 1, MOST_VALUES);
  for (size_t i = 0; i < count; i++) {
    names[i] = i ? he_program_input_name(program, i - 1) : "Level";
    types[i] = type_for(names[i]);
  }
  he_table *table = NULL;
  he_job *job = NULL;
  he_cost *cost = NULL;
  const bool accepted =
      he_table_sketch(ev, &table, params, 1 + salt % 5, names, types, count) == HE_OK &&
      he_job_new_by(ev, &job, program, &(const he_table *){table}, 1, salt % 3, names, groups, 0) ==
          HE_OK &&
      he_job_cost(ev, &cost, job) == HE_OK;
  he_cost_free(cost);
  he_job_free(job);
  he_table_free(table);
  return accepted;
}

static bool begins(const uint8_t *bytes, size_t size, const char *start) {
  return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

/* A comment at the start chooses the mode: #rows, #groups, #packed, #encrypt, #names, or a wrap
 * type as in #i08. */
bool fuzz_program(const uint8_t *bytes, size_t size) {
  char wrap[4] = "";
  if (size >= sizeof wrap && (begins(bytes, size, "#i") || begins(bytes, size, "#u")))
    memcpy(wrap, bytes + 1, sizeof wrap - 1);
  const unsigned flags = begins(bytes, size, "#e")   ? HE_ENCRYPT_LITERALS
                         : begins(bytes, size, "#n") ? HE_OUTPUT_NAMES
                                                     : 0;
  const bool groups = begins(bytes, size, "#g"), packs = begins(bytes, size, "#p");
  he_evaluator *ev = fuzz_evaluator();
  he_params *params = either_engine(ev, packs ? 1 : size);
  promise(!packs || he_evaluator_set_layout(ev, HE_LAYOUT_PACKED) == HE_OK);
  he_program *program = NULL;
  bool accepted = he_program_parse(ev, &program, (const char *)bytes, size, wrap[0] ? wrap : NULL,
                                   flags) == HE_OK;
  if (accepted && (groups || packs || begins(bytes, size, "#r"))) {
    accepted = cost_over_rows(ev, program, params, size, groups);
  } else if (accepted) {
    accepted = compile_values(ev, program, params);
    if (accepted)
      check_compiled(ev, program, size);
  }
  size_t begin = 0, end = 0;
  if (!accepted && he_message_span(ev, &begin, &end))
    promise(begin <= end && end <= size);
  promise(accepted || he_message(ev)[0]);
  he_program_free(program);
  he_params_free(params);
  he_evaluator_free(ev);
  return accepted;
}

bool fuzz_bristol(const uint8_t *bytes, size_t size) {
  he_evaluator *ev = fuzz_evaluator();
  he_params *params = either_engine(ev, size);
  he_program *program = NULL;
  const bool accepted = he_program_parse_bristol(ev, &program, (const char *)bytes, size) == HE_OK;
  if (accepted) {
    promise(he_program_compile(ev, program, params) == HE_OK);
    check_compiled(ev, program, size);
  }
  promise(accepted || he_message(ev)[0]);
  he_program_free(program);
  he_params_free(params);
  he_evaluator_free(ev);
  return accepted;
}
