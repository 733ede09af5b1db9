#include "circuit/netlist.h"
#include "circuit/random_circuit.h"
#include "eval/prefix.h"

START_TEST(folding_keeps_the_function) {
  for (int i = 0; i < repeats(1000); i++) {
    truth_table tables[RANDOM_OUTPUTS];
    he_circuit *circuit = random_circuit(tables, random_below(120));
    require_tables(circuit, tables);
    he_circuit_free(circuit);
  }
}

START_TEST(a_copy_has_the_same_function) {
  for (int i = 0; i < repeats(300); i++) {
    truth_table tables[RANDOM_OUTPUTS];
    he_circuit *source = random_circuit(tables, random_below(120)), *copy = he_circuit_new();
    he_wire inputs[RANDOM_INPUTS], outputs[RANDOM_OUTPUTS];
    for (unsigned j = 0; j < RANDOM_INPUTS; j++)
      inputs[j] = he_circuit_input(copy);
    he_circuit_append(copy, outputs, source, inputs);
    for (unsigned j = 0; j < RANDOM_OUTPUTS; j++)
      he_circuit_output(copy, outputs[j]);
    require_tables(copy, tables);
    he_circuit_free(source);
    he_circuit_free(copy);
  }
}

START_TEST(a_prefix_network_has_the_same_function) {
  for (int round = 0; round < repeats(300); round++) {
    truth_table tables[RANDOM_OUTPUTS];
    he_circuit *circuit = random_circuit(tables, 1 + random_below(200));
    uint32_t longest = 0;
    he_circuit *network = he_prefix_circuit(&longest, circuit, (uint32_t)random_below(3));
    require_tables(network, tables);
    he_circuit_free(network);
    he_circuit_free(circuit);
  }
}

START_TEST(identities_need_no_gate) {
  he_circuit *circuit = he_circuit_new();
  const he_wire a = he_circuit_input(circuit), b = he_circuit_input(circuit);
  const he_wire not_a = he_circuit_not(circuit, a);
  he_wire sum, carry;
  ck_assert_uint_eq(he_circuit_not(circuit, not_a), a);
  ck_assert_uint_eq(he_circuit_xor(circuit, a, a), HE_ZERO);
  ck_assert_uint_eq(he_circuit_xor(circuit, a, HE_ONE), not_a);
  ck_assert_uint_eq(he_circuit_and(circuit, a, not_a), HE_ZERO);
  ck_assert_uint_eq(he_circuit_and(circuit, a, HE_ONE), a);
  ck_assert_uint_eq(he_circuit_or(circuit, a, a), a);
  ck_assert_uint_eq(he_circuit_merge(circuit, a, not_a), HE_ONE);
  ck_assert_uint_eq(he_circuit_rotate(circuit, HE_ONE, 2), HE_ONE);
  he_circuit_adder(circuit, &sum, &carry, a, b, a);
  ck_assert(sum == b && carry == a);
  he_circuit_adder(circuit, &sum, &carry, b, a, not_a);
  ck_assert(sum == he_circuit_not(circuit, b) && carry == b);
  ck_assert_uint_eq(he_circuit_gates(circuit), 0);
  he_circuit_free(circuit);
}

START_TEST(equal_gates_are_shared) {
  enum { COUNT = 5000 };
  he_circuit *circuit = he_circuit_new();
  const he_wire a = he_circuit_input(circuit), b = he_circuit_input(circuit);
  const he_wire parity = he_circuit_xor(circuit, a, b);
  ck_assert_uint_eq(he_circuit_xor(circuit, he_circuit_not(circuit, b), a),
                    he_circuit_not(circuit, parity));
  ck_assert_uint_eq(he_circuit_xor(circuit, parity, a), b);
  ck_assert_uint_ne(he_circuit_rotate(circuit, a, 0), he_circuit_rotate(circuit, a, 1));
  he_wire ends[2] = {parity, parity};
  for (int i = 0; i < COUNT; i++)
    ends[0] = he_circuit_majority(circuit, ends[0], a, b);
  for (int i = 0; i < COUNT; i++)
    ends[1] = he_circuit_majority(circuit, b, ends[1], a);
  ck_assert_uint_eq(ends[0], ends[1]);
  ck_assert_uint_eq(he_circuit_gates(circuit), 3 + COUNT);
  he_circuit_free(circuit);
}

START_TEST(adders_lose_what_nobody_reads) {
  static const he_gate expected[] = {HE_GATE_XOR, HE_GATE_XOR, HE_GATE_AND};
  he_circuit *circuit = he_circuit_new();
  const he_wire a = he_circuit_input(circuit), b = he_circuit_input(circuit);
  const he_wire c = he_circuit_input(circuit);
  he_wire sum, carry;
  he_circuit_adder(circuit, &sum, &carry, a, b, c);
  he_circuit_or(circuit, carry, he_circuit_input(circuit));
  he_circuit_set_part(circuit, 7);
  he_circuit_adder(circuit, &sum, &carry, sum, a, HE_ZERO);
  he_circuit_output(circuit, carry);
  he_netlist netlist;
  he_error error;
  ck_assert_int_eq(he_netlist_make(&netlist, circuit, &error), HE_OK);
  ck_assert_uint_eq(netlist.node_count, 7);
  for (size_t i = 0; i < 3; i++)
    ck_assert_int_eq((he_gate)netlist.nodes[4 + i].gate, expected[i]);
  ck_assert(netlist.nodes[5].part == 0 && netlist.nodes[6].part == 7);
  he_netlist_clear(&netlist);
  he_circuit_free(circuit);
}

START_TEST(the_first_failure_is_remembered) {
  he_circuit *circuit = he_circuit_new();
  const he_wire a = he_circuit_input(circuit), b = he_circuit_input(circuit);
  he_circuit_fail(circuit, HE_ERR_LIMIT);
  he_circuit_fail(circuit, HE_ERR_MEMORY);
  ck_assert_uint_eq(he_circuit_or(circuit, a, b), HE_ZERO);
  ck_assert_uint_eq(he_circuit_input(circuit), HE_ZERO);
  he_error error;
  ck_assert_int_eq(he_circuit_simulate(circuit, NULL, NULL, &error), HE_ERR_LIMIT);
  he_circuit_free(circuit);
}

void add_tests(TCase *tests) {
  tcase_add_test(tests, folding_keeps_the_function);
  tcase_add_test(tests, a_copy_has_the_same_function);
  tcase_add_test(tests, a_prefix_network_has_the_same_function);
  tcase_add_test(tests, identities_need_no_gate);
  tcase_add_test(tests, equal_gates_are_shared);
  tcase_add_test(tests, adders_lose_what_nobody_reads);
  tcase_add_test(tests, the_first_failure_is_remembered);
}
