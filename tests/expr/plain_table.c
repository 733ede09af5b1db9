#include "plain_table.h"

#include <stdlib.h>

enum { MOST_FOLDS = 64, MOST_BITS = 1 << 14 };

typedef struct {
  plain_program *program;
  plain_table cells;
  he_type types[MOST_FOLDS];
  he_total totals[MOST_FOLDS];
  mpz_t *values;
  uint8_t carried[MOST_BITS], inputs[MOST_BITS];
} table_run;

static int cell_of(const table_run *run, size_t input, size_t row) {
  const bool is_x = he_expr_input_at(run->program->expr, input).name[0] == 'x';
  return (is_x ? run->cells.x : run->cells.y)[row];
}

static void set_inputs(table_run *run, size_t row) {
  plain_program *program = run->program;
  uint8_t *next = run->inputs;
  const uint8_t *carried = run->carried;
  for (size_t i = 0; i < program->input_count; i++) {
    if (program->bindings[i].is_column && cell_of(run, i, row) != NA)
      mpz_set_si(program->values[i], cell_of(run, i, row));
    else if (program->bindings[i].is_column && program->types[i].nullable)
      set_na(program->values[i]);
    else if (program->bindings[i].is_column)
      mpz_set(program->values[i], program->types[i].high);
    next = put_bits(next, &program->types[i], program->values[i]);
  }
  for (size_t p = 0; p < program->lowered.port_count; p++) {
    const he_port *port = &program->lowered.ports[p];
    const size_t fact =
        port->source == HE_PORT_MISSING ? cell_of(run, port->index, row) == NA : row;
    for (size_t bit = 0; bit < port->bits; bit++)
      *next++ = port->source == HE_PORT_CARRIED ? *carried++ : fact >> bit & 1;
  }
}

static void fold_value(table_run *run, size_t i, const he_result *result, mpz_t value) {
  if (result->first_row_bits)
    mpz_setbit(value, HE_ROW_NUMBER_BITS);
  const int order = mpz_cmp(value, run->values[i]);
  if (run->totals[i].rows++ == 0) {
    mpz_set(run->values[i], value);
    he_type_copy(&run->types[i], &result->type);
  } else if (result->fold == HE_FOLD_SUM) {
    mpz_add(run->values[i], run->values[i], value);
    mpz_add(run->types[i].low, run->types[i].low, result->type.low);
    mpz_add(run->types[i].high, run->types[i].high, result->type.high);
  } else if (result->fold == HE_FOLD_MIN ? order < 0 : order > 0) {
    mpz_set(run->values[i], value);
  }
}

static void fold_row(table_run *run, const he_lowered *pass, size_t row) {
  uint8_t missing[MOST_FOLDS] = {0};
  he_error error;
  mpz_t *values = numbers_new(pass->result_count);
  set_inputs(run, row);
  plain_simulate(values, pass, run->inputs);
  require(!pass->presence ||
              he_circuit_simulate(pass->presence, missing, run->inputs, &error) == HE_OK,
          "%s", error.message);
  for (size_t i = 0; i < pass->result_count; i++)
    if (!missing[i] && !pass->results[i].missing)
      fold_value(run, i, &pass->results[i], values[i]);
  numbers_free(values, pass->result_count);
}

/* Gives the outputs, and keeps their bits for any next pass. */
static char *sum_up(table_run *run, size_t pass, size_t folds) {
  const plain_program *program = run->program;
  he_lowered last = {0};
  he_error error;
  require(he_lower_totals(&last, &program->lowered, pass, run->totals, &program->params, &error) ==
              HE_OK,
          "%s", error.message);
  uint8_t *next = run->inputs, *carried = run->carried;
  for (size_t i = 0; i < folds; i++)
    next = put_bits(next, &run->types[i], run->values[i]);
  for (size_t i = 0; i < program->input_count; i++)
    if (!program->bindings[i].is_column)
      next = put_bits(next, &program->types[i], program->values[i]);
  memcpy(next, run->carried, he_circuit_inputs(last.circuit) - (size_t)(next - run->inputs));
  mpz_t *outputs = numbers_new(last.result_count);
  plain_simulate(outputs, &last, run->inputs);
  char *text = NULL;
  for (size_t i = 0; i < last.result_count; i++) {
    append_value(&text, i ? ", " : "", &last.results[i].type, outputs[i]);
    carried = put_bits(carried, &last.results[i].type, outputs[i]);
  }
  numbers_free(outputs, last.result_count);
  he_lowered_clear(&last);
  return text;
}

static char *run_pass(table_run *run, size_t index) {
  const he_lowered *whole = &run->program->lowered;
  const he_lowered *pass = index < whole->earlier_count ? &whole->earlier[index] : whole;
  require(pass->result_count <= MOST_FOLDS, "too many folds");
  run->values = numbers_new(MOST_FOLDS);
  for (size_t i = 0; i < MOST_FOLDS; i++) {
    he_type_init(&run->types[i]);
    run->totals[i] = (he_total){&run->types[i], 0};
  }
  for (size_t row = 0; row < run->cells.rows; row++)
    fold_row(run, pass, row);
  char *text = sum_up(run, index, pass->result_count);
  for (size_t i = 0; i < MOST_FOLDS; i++)
    he_type_clear(&run->types[i]);
  numbers_free(run->values, MOST_FOLDS);
  return text;
}

char *plain_table_run(plain_program *program, plain_table cells) {
  table_run run = {program, .cells = cells};
  for (size_t pass = 0; pass < program->lowered.earlier_count; pass++)
    free(run_pass(&run, pass));
  return run_pass(&run, program->lowered.earlier_count);
}
