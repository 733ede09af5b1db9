#include "program/source.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "program/bristol_program.h"

static he_status digest_source(he_source *source, const char *settings, const char *text,
                               size_t bytes, he_error *error) {
  const he_span pieces[] = {{settings, strlen(settings) + 1}, {text, bytes}};
  return he_digest_of(&source->digest, pieces, HE_COUNT_OF(pieces), error);
}

he_status he_source_of_text(he_source *out, const char *text, size_t bytes, const he_type *wrap,
                            unsigned flags, he_error *error) {
  *out = (he_source){0};
  HE_TRY(he_expr_parse(&out->expr, text, bytes, wrap, flags, error));
  char settings[64];
  (void)snprintf(settings, sizeof settings, "program %u %c%zu", flags,
                 wrap && he_type_is_signed(wrap) ? 'i' : 'u', wrap ? he_type_bits(wrap) : 0);
  return digest_source(out, settings, text, bytes, error);
}

he_status he_source_of_bristol(he_source *out, const char *text, size_t bytes, he_error *error) {
  *out = (he_source){0};
  HE_TRY(he_bristol_parse(&out->bristol, text, bytes, error));
  const size_t inputs = out->bristol.input_count, outputs = out->bristol.output_count;
  out->port_names = he_alloc(inputs + outputs, sizeof *out->port_names);
  if (!out->port_names)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < inputs; i++)
    (void)snprintf(out->port_names[i], sizeof(he_port_name), "in%zu", i + 1);
  for (size_t i = 0; i < outputs; i++)
    (void)snprintf(out->port_names[inputs + i], sizeof(he_port_name),
                   outputs > 1 ? "result%zu" : "result", i + 1);
  return digest_source(out, "circuit", text, bytes, error);
}

void he_source_clear(he_source *source) {
  he_expr_free(source->expr);
  he_bristol_clear(&source->bristol);
  he_free(source->port_names);
  *source = (he_source){0};
}

double he_source_bytes(const he_source *source) {
  /* An input or an operator, with its name, number and declaration; measured on a long sum. */
  enum { ITEM_BYTES = 220 };
  if (!source->expr)
    return (double)he_circuit_bytes(source->bristol.circuit);
  return (double)(he_expr_inputs(source->expr) * ITEM_BYTES +
                  he_expr_parts(source->expr) * (ITEM_BYTES + sizeof(he_cost_part)));
}

size_t he_source_inputs(const he_source *source) {
  return source->expr ? he_expr_inputs(source->expr) : source->bristol.input_count;
}

he_expr_input he_source_input(const he_source *source, size_t input) {
  return source->expr ? he_expr_input_at(source->expr, input)
                      : (he_expr_input){.name = source->port_names[input]};
}

size_t he_source_outputs(const he_source *source) {
  return source->expr ? he_expr_outputs(source->expr) : source->bristol.output_count;
}

const char *he_source_output_name(const he_source *source, size_t output) {
  return source->expr ? he_expr_output_name(source->expr, output)
                      : source->port_names[source->bristol.input_count + output];
}

void he_source_blame_input(const he_source *source, size_t input, he_error *error) {
  if (source->expr) {
    const he_expr_input blamed = he_expr_input_at(source->expr, input);
    he_error_set_span(error, blamed.begin, blamed.end);
  }
}

static he_status check_ports(const he_source *source, const he_binding *bindings, he_error *error) {
  for (size_t i = 0; i < source->bristol.input_count; i++) {
    if (bindings[i].is_label)
      return HE_FAIL(error, HE_ERR_PROGRAM, "%s is a label, and a circuit takes only values",
                     source->port_names[i]);
    if (he_type_bits(bindings[i].type) > source->bristol.input_bits[i])
      return HE_FAIL(error, HE_ERR_PROGRAM, "%s has %zu bits, and the circuit takes %zu",
                     source->port_names[i], he_type_bits(bindings[i].type),
                     source->bristol.input_bits[i]);
  }
  return HE_OK;
}

he_status he_source_lower(he_lowered *out, const he_source *source, const he_setting *setting,
                          he_error *error) {
  if (source->expr)
    return he_lower_rows(out, source->expr, setting, error);
  HE_TRY(check_ports(source, setting->bindings, error));
  return he_bristol_lower(out, &source->bristol, setting, error);
}

he_status he_source_interpret(he_plain_output *outputs, const he_source *source,
                              const he_setting *setting, const he_result *results,
                              const mpz_srcptr *inputs, he_error *error) {
  return source->expr ? he_expr_interpret(outputs, source->expr, setting, results, inputs, error)
                      : he_bristol_interpret(outputs, &source->bristol, inputs, error);
}

he_cost *he_source_new_cost(const he_source *source) {
  he_cost *cost = he_cost_new(source->expr ? he_expr_parts(source->expr) : 0);
  for (uint32_t p = 1; cost && p < cost->part_count; p++) {
    const he_expr_part part = he_expr_part_at(source->expr, p);
    cost->parts[p] = (he_cost_part){.name = part.name, .begin = part.begin, .end = part.end};
  }
  return cost;
}

void he_cost_note_widths(he_cost *cost, const he_lowered *lowered) {
  for (size_t p = 1; p < cost->part_count; p++) {
    double *bits = &cost->parts[p].counters.figures[HE_BITS];
    *bits = HE_MAX(*bits, (double)lowered->part_bits[p]);
  }
}
