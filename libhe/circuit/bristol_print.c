#include <stdarg.h>
#include <stdio.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "circuit/bristol.h"
#include "circuit/netlist.h"

enum { LONGEST_PIECE = 80 };

static void __attribute__((format(printf, 2, 3))) print(he_buffer *out, const char *format, ...) {
  char piece[LONGEST_PIECE];
  va_list arguments;
  va_start(arguments, format);
  he_buffer_put(out, piece, (size_t)vsnprintf(piece, sizeof piece, format, arguments));
  va_end(arguments);
}

typedef struct {
  he_buffer gates;
  uint32_t next;     /* the first wire number that is still free */
  uint32_t *numbers; /* of each of our wires, plus 1; 0 for an inverse that nobody has read */
} printer;

static uint32_t print_unary(printer *p, const char *name, uint32_t a) {
  print(&p->gates, "1 1 %u %u %s\n", a, p->next, name);
  return p->next++;
}

static uint32_t print_binary(printer *p, const char *name, uint32_t a, uint32_t b) {
  print(&p->gates, "2 1 %u %u %u %s\n", a, b, p->next, name);
  return p->next++;
}

static uint32_t number_of(printer *p, he_wire wire) {
  if (!p->numbers[wire])
    p->numbers[wire] = 1 + print_unary(p, "INV", p->numbers[wire ^ 1] - 1);
  return p->numbers[wire] - 1;
}

static void print_node(printer *p, const he_node *node, size_t n) {
  uint32_t in[3] = {0}, sum = 0, carry = 0;
  for (unsigned i = 0; i < he_gate_inputs(node->gate); i++)
    in[i] = number_of(p, node->in[i]);
  if (node->gate == HE_GATE_INPUT)
    sum = node->argument;
  else if (he_gate_inputs(node->gate) == 1) /* a denoise leaves the bit as it is */
    sum = in[0];
  else
    sum = print_binary(p, node->gate == HE_GATE_AND ? "AND" : "XOR", in[0], in[1]);
  if (node->gate == HE_GATE_HALF_ADDER) {
    carry = print_binary(p, "AND", in[0], in[1]);
  } else if (node->gate == HE_GATE_FULL_ADDER) {
    /* (a + b)(a + c) + a: other tools count a circuit's ANDs, and this has one. */
    const uint32_t product = print_binary(p, "AND", sum, print_binary(p, "XOR", in[0], in[2]));
    carry = print_binary(p, "XOR", product, in[0]);
    sum = print_binary(p, "XOR", sum, in[2]);
  }
  p->numbers[he_wire_of_pin(2 * n)] = sum + 1;
  p->numbers[he_wire_of_pin(2 * n + 1)] = carry + 1;
}

/* The outputs must be the last wires, so each is a gate of its own. */
static void print_output(printer *p, he_wire wire) {
  if (he_wire_node(wire) == 0)
    print_unary(p, "EQ", wire == HE_ONE);
  else
    print_unary(p, he_wire_is_inverted(wire) ? "INV" : "EQW",
                p->numbers[he_wire_of_pin(he_wire_pin(wire))] - 1);
}

static void print_widths(he_buffer *out, const size_t *bits, size_t count) {
  print(out, "%zu", count);
  for (size_t i = 0; i < count; i++)
    print(out, " %zu", bits[i]);
  print(out, "\n");
}

static bool print_all(he_buffer *out, printer *p, const he_netlist *netlist,
                      const he_bristol *bristol) {
  const uint32_t inputs = p->next = (uint32_t)he_circuit_inputs(bristol->circuit);
  for (size_t n = 1; n < netlist->node_count; n++)
    print_node(p, &netlist->nodes[n], n);
  for (size_t i = 0; i < netlist->output_count; i++)
    print_output(p, netlist->outputs[i]);
  print(out, "%u %u\n", p->next - inputs, p->next);
  print_widths(out, bristol->input_bits, bristol->input_count);
  print_widths(out, bristol->output_bits, bristol->output_count);
  print(out, "\n");
  he_buffer_put(out, p->gates.bytes, p->gates.size);
  he_buffer_put_u8(out, 0);
  return !out->failed && !p->gates.failed;
}

he_status he_bristol_print(char **text, size_t *bytes, const he_bristol *bristol, he_error *error) {
  he_netlist netlist;
  HE_TRY(he_netlist_make(&netlist, bristol->circuit, error));
  printer p = {.numbers = he_alloc(4 * netlist.node_count, sizeof *p.numbers)};
  he_buffer out = {0};
  const bool printed = p.numbers && print_all(&out, &p, &netlist, bristol);
  he_free(p.gates.bytes);
  he_free(p.numbers);
  he_netlist_clear(&netlist);
  if (!printed) {
    he_free(out.bytes);
    return HE_FAIL_MEMORY(error);
  }
  *text = (char *)out.bytes;
  *bytes = out.size - 1;
  return HE_OK;
}
