#include "plain.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/registry.h"

static void *zeroed(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory)
    abort();
  return memory;
}

enum { NA_BIT = HE_MAX_BITS + 1 };

void set_na(mpz_t number) {
  mpz_ui_pow_ui(number, 2, NA_BIT);
}

bool is_na(const mpz_t number) {
  return mpz_sizeinbase(number, 2) > NA_BIT;
}

mpz_t *numbers_new(size_t count) {
  mpz_t *numbers = zeroed(count, sizeof *numbers);
  for (size_t i = 0; i < count; i++)
    mpz_init(numbers[i]);
  return numbers;
}

void numbers_free(mpz_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    mpz_clear(numbers[i]);
  free(numbers);
}

void append(char **text, const char *format, ...) {
  char *more, *joined;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&more, format, arguments) < 0 ||
      asprintf(&joined, "%s%s", *text ? *text : "", more) < 0)
    abort();
  va_end(arguments);
  free(more);
  free(*text);
  *text = joined;
}

void append_number(char **text, const char *before, const mpz_t number) {
  char *digits = is_na(number) ? strdup("NA") : mpz_get_str(NULL, 10, number);
  append(text, "%s%s", before, digits);
  free(digits);
}

char *repeated(const char *head, const char *left, const char *middle, const char *right,
               size_t count) {
  char *text = zeroed(strlen(head) + strlen(middle) + count * (strlen(left) + strlen(right)), 1);
  char *end = stpcpy(text, head);
  for (size_t i = 0; i < count; i++)
    end = stpcpy(end, left);
  end = stpcpy(end, middle);
  for (size_t i = 0; i < count; i++)
    end = stpcpy(end, right);
  return text;
}

static void bind_input(plain_program *program, size_t index, const char *list) {
  const he_expr_input input = he_expr_input_at(program->expr, index);
  he_type *type = &program->types[index];
  he_type_init(type);
  program->bindings[index].type = type;
  if (input.literal) {
    he_type_set_fewest(type, input.literal);
    type->places = input.places;
    type->real = input.real;
    mpz_set(program->values[index], input.literal);
    return;
  }
  char type_text[256] = "u2", value[256] = "1";
  bool nullable = false;
  const size_t length = strlen(input.name);
  for (const char *at = list; *at; at += strcspn(at, " "), at += *at == ' ') {
    if (strncmp(at, input.name, length) != 0 || !strchr(":[?!", at[length]))
      continue;
    program->bindings[index].is_column = at[length] == '[';
    const char mark = at[strcspn(at, ":") - 1];
    nullable = mark == '?';
    program->bindings[index].has_missing = mark == '!';
    (void)sscanf(at + strcspn(at, ":"), ":%255[^= ]=%255s", type_text, value);
  }
  require(he_type_parse(type, type_text, &program->error) == HE_OK, "bad type %s", type_text);
  type->nullable = nullable;
  set_na(program->values[index]);
  require(strcmp(value, "NA") == 0 || mpz_set_str(program->values[index], value, 0) == 0,
          "bad value %s", value);
}

void plain_open(plain_program *program, source from) {
  *program = (plain_program){0};
  he_error *error = &program->error;
  he_type wrap;
  he_type_init(&wrap);
  require(!from.wrap || he_type_parse(&wrap, from.wrap, error) == HE_OK, "bad wrap type");
  require(he_params_of_preset(&program->params, from.preset ? from.preset : "paper-1024", 1,
                              error) == HE_OK,
          "%s", error->message);
  program->status = he_expr_parse(&program->expr, from.text, strlen(from.text),
                                  from.wrap ? &wrap : NULL, from.flags, error);
  he_type_clear(&wrap);
  program->input_count = program->status == HE_OK ? he_expr_inputs(program->expr) : 0;
  program->types = zeroed(program->input_count, sizeof *program->types);
  program->bindings = zeroed(program->input_count, sizeof *program->bindings);
  program->values = numbers_new(program->input_count);
  for (size_t i = 0; i < program->input_count; i++)
    bind_input(program, i, from.inputs ? from.inputs : "");
  program->setting = (he_setting){
      program->bindings,          program->input_count,
      .rows = PLAIN_MOST_ROWS,    .decimals = from.decimals ? from.decimals : HE_DEFAULT_DECIMALS,
      .params = &program->params, .keeps_graph = true};
  if (program->status == HE_OK)
    program->status = he_lower_rows(&program->lowered, program->expr, &program->setting, error);
}

void plain_close(plain_program *program) {
  he_lowered_clear(&program->lowered);
  he_expr_free(program->expr);
  for (size_t i = 0; i < program->input_count; i++)
    he_type_clear(&program->types[i]);
  free(program->types);
  free(program->bindings);
  numbers_free(program->values, program->input_count);
}

void append_value(char **text, const char *before, const he_type *type, const mpz_t value) {
  char *printed = he_type_value_text(type, value);
  append(text, "%s%s", before, is_na(value) ? "NA" : printed);
  he_free(printed);
}

uint8_t *put_bits(uint8_t *out, const he_type *type, const mpz_t value) {
  for (size_t bit = 0, bits = he_type_bits(type); bit < bits; bit++)
    *out++ = (uint8_t)mpz_tstbit(value, bit);
  if (type->nullable)
    *out++ = is_na(value);
  return out;
}

void plain_simulate(mpz_t *results, const he_lowered *lowered, const uint8_t *inputs) {
  uint8_t *out = zeroed(he_circuit_outputs(lowered->circuit), 1);
  he_error error;
  require(he_circuit_simulate(lowered->circuit, out, inputs, &error) == HE_OK, "%s", error.message);
  size_t at = 0;
  for (size_t i = 0; i < lowered->result_count; i++) {
    const he_type *type = &lowered->results[i].type;
    const size_t bits = he_type_bits(type);
    mpz_set_ui(results[i], 0);
    for (size_t bit = 0; bit < bits; bit++)
      if (out[at++])
        mpz_setbit(results[i], bit);
    if (he_type_is_signed(type) && out[at - 1])
      mpz_cdiv_r_2exp(results[i], results[i], bits);
    if (type->nullable && out[at++]) {
      require(mpz_sgn(results[i]) == 0, "an NA shows its value");
      set_na(results[i]);
    } else {
      require(he_type_check(type, results[i], &error) == HE_OK, "%s", error.message);
    }
  }
  require(at == he_circuit_outputs(lowered->circuit), "the circuit has other outputs");
  free(out);
}

mpz_t *plain_run(const plain_program *program) {
  mpz_t *results = numbers_new(program->lowered.result_count);
  size_t bits = 0;
  for (size_t i = 0; i < program->input_count; i++)
    bits += he_type_stored_bits(&program->types[i]);
  require(bits == he_circuit_inputs(program->lowered.circuit), "the circuit has other inputs");
  uint8_t *inputs = zeroed(bits, 1), *next = inputs;
  for (size_t i = 0; i < program->input_count; i++)
    next = put_bits(next, &program->types[i], program->values[i]);
  plain_simulate(results, &program->lowered, inputs);
  free(inputs);
  return results;
}

static void report_disagreement(const plain_program *program, const char *text, const mpz_t circuit,
                                const mpz_t interpreter) {
  char *report = NULL;
  append(&report, "%.1000s\n", text);
  for (size_t i = 0; i < program->input_count && i < 40; i++) {
    char *type = he_type_text(&program->types[i]);
    append(&report, " %s:%s", he_expr_input_at(program->expr, i).name, type);
    append_number(&report, "=", program->values[i]);
    he_free(type);
  }
  append_number(&report, "\nthe circuit gives ", circuit);
  append_number(&report, ", and the interpreter ", interpreter);
  ck_abort_msg("%.3000s", report);
}

he_plain_output *plain_interpret(const plain_program *program, const char *text) {
  he_plain_output *outputs = zeroed(program->lowered.result_count, sizeof *outputs);
  mpz_srcptr *inputs = zeroed(program->input_count, sizeof(mpz_srcptr));
  for (size_t i = 0; i < program->lowered.result_count; i++)
    mpz_init(outputs[i].integer);
  for (size_t i = 0; i < program->input_count; i++)
    inputs[i] = is_na(program->values[i]) ? NULL : program->values[i];
  he_error error;
  require(he_expr_interpret(outputs, program->expr, &program->setting, program->lowered.results,
                            inputs, &error) == HE_OK,
          "%.200s: %s", text, error.message);
  free(inputs);
  return outputs;
}

void plain_outputs_free(he_plain_output *outputs, const plain_program *program) {
  for (size_t i = 0; i < program->lowered.result_count; i++)
    mpz_clear(outputs[i].integer);
  free(outputs);
}

mpz_t *plain_run_both(const plain_program *program, const char *text, bool *divided_by_zero) {
  mpz_t *results = plain_run(program);
  he_plain_output *right = plain_interpret(program, text);
  bool divided = false;
  for (size_t i = 0; i < program->lowered.result_count; i++) {
    divided |= right[i].divided_by_zero;
    if (he_plain_output_allows(&right[i], is_na(results[i]) ? NULL : results[i]))
      continue;
    if (right[i].is_na)
      set_na(right[i].integer);
    report_disagreement(program, text, results[i], right[i].integer);
  }
  if (divided_by_zero)
    *divided_by_zero = divided;
  plain_outputs_free(right, program);
  return results;
}

static void expect_text(source from, const char *expected, bool types) {
  plain_program program;
  plain_open(&program, from);
  require(program.status == HE_OK, "%.200s: %s", from.text, program.error.message);
  const size_t count = program.lowered.result_count;
  mpz_t *results = types ? numbers_new(count) : plain_run_both(&program, from.text, NULL);
  char *found = NULL;
  append(&found, "%s", "");
  for (size_t i = 0; i < count; i++) {
    const he_type *type = &program.lowered.results[i].type;
    char *text = he_type_text(type);
    if (types)
      append(&found, "%s%s%s", i ? ", " : "", text, type->nullable ? "?" : "");
    else
      append_value(&found, i ? ", " : "", type, results[i]);
    free(text);
  }
  require(strcmp(found, expected) == 0, "%.200s gives %.500s, not %.500s", from.text, found,
          expected);
  free(found);
  numbers_free(results, count);
  plain_close(&program);
}

void expect_values(source from, const char *expected) {
  expect_text(from, expected, false);
}

void expect_types(source from, const char *expected) {
  expect_text(from, expected, true);
}

void expect_error(source from, he_status status, const char *cause, const char *place) {
  plain_program program;
  plain_open(&program, from);
  const he_error *error = &program.error;
  require(program.status == status && strstr(error->message, cause),
          "%.200s: status %d, \"%s\"; expected %d, \"%s\"", from.text, program.status,
          error->message, status, cause);
  require(error->has_span && error->begin <= error->end && error->end <= strlen(from.text),
          "%.200s: no span", from.text);
  const size_t length = error->end - error->begin;
  require(!place ||
              (length == strlen(place) && memcmp(from.text + error->begin, place, length) == 0),
          "%.200s: the span is \"%.*s\", not \"%s\"", from.text, (int)HE_MIN(length, 200),
          from.text + error->begin, place);
  plain_close(&program);
}
