#include "circuit/random_circuit.h"

/* A small pool makes equal and opposite operands common, and the circuit deep. */
enum { POOL = RANDOM_OUTPUTS };

typedef struct {
  he_wire wire;
  truth_table table;
} known_wire;

truth_table table_of_input(unsigned input) {
  truth_table table = 0;
  for (unsigned k = 0; k < 64; k++)
    table |= (truth_table)(k >> input & 1) << k;
  return table;
}

static known_wire pick(he_circuit *circuit, const known_wire *pool, const known_wire *inputs) {
  known_wire picked = pool[random_below(POOL)];
  if (random_below(4) == 0)
    picked = inputs[random_below(RANDOM_INPUTS)];
  if (random_below(16) == 0)
    picked = (known_wire){HE_ZERO, 0};
  if (random_below(3) == 0)
    picked = (known_wire){he_circuit_not(circuit, picked.wire), ~picked.table};
  return picked;
}

static void add_gate(he_circuit *circuit, known_wire *pool, const known_wire *inputs) {
  const known_wire a = pick(circuit, pool, inputs), b = pick(circuit, pool, inputs);
  const known_wire c = pick(circuit, pool, inputs);
  known_wire *out = &pool[random_below(POOL - 1)];
  const uint64_t kind = random_below(32);
  if (kind < 10) {
    *out = (known_wire){he_circuit_xor(circuit, a.wire, b.wire), a.table ^ b.table};
  } else if (kind < 13) {
    *out = (known_wire){he_circuit_and(circuit, a.wire, b.wire), a.table & b.table};
  } else if (kind < 16) {
    *out = (known_wire){he_circuit_or(circuit, a.wire, b.wire), a.table | b.table};
  } else if (kind == 16) {
    *out = (known_wire){he_circuit_denoise(circuit, a.wire), a.table};
  } else if (kind == 17) { /* as the lattice engine fuses it */
    he_wire carry;
    he_circuit_adder(circuit, &out[0].wire, &carry, a.wire, b.wire, HE_ZERO);
    out[0].table = a.table ^ b.table;
    out[1] = (known_wire){he_circuit_xor(circuit, carry, c.wire), (a.table & b.table) ^ c.table};
  } else if ((a.table & b.table) == 0) {
    *out = (known_wire){he_circuit_merge(circuit, a.wire, b.wire), a.table | b.table};
  } else {
    he_circuit_adder(circuit, &out[0].wire, &out[1].wire, a.wire, b.wire, c.wire);
    out[0].table = a.table ^ b.table ^ c.table;
    out[1].table = (a.table & b.table) | (a.table & c.table) | (b.table & c.table);
  }
}

he_circuit *random_circuit(truth_table outputs[RANDOM_OUTPUTS], size_t gates) {
  he_circuit *circuit = he_circuit_new();
  require(circuit, "out of memory");
  known_wire inputs[RANDOM_INPUTS], pool[POOL];
  for (unsigned i = 0; i < RANDOM_INPUTS; i++)
    inputs[i] = (known_wire){he_circuit_input(circuit), table_of_input(i)};
  for (unsigned i = 0; i < POOL; i++)
    pool[i] = inputs[i % RANDOM_INPUTS];
  for (size_t i = 0; i < gates; i++)
    add_gate(circuit, pool, inputs);
  for (unsigned i = 0; i < RANDOM_OUTPUTS; i++) {
    const known_wire output = pick(circuit, pool, inputs);
    he_circuit_output(circuit, output.wire);
    outputs[i] = output.table;
  }
  return circuit;
}

void require_tables(const he_circuit *circuit, const truth_table outputs[RANDOM_OUTPUTS]) {
  for (unsigned k = 0; k < 64; k++) {
    uint8_t in[RANDOM_INPUTS], out[RANDOM_OUTPUTS];
    he_error error;
    for (unsigned i = 0; i < RANDOM_INPUTS; i++)
      in[i] = k >> i & 1;
    require(he_circuit_simulate(circuit, out, in, &error) == HE_OK, "%s", error.message);
    for (unsigned i = 0; i < RANDOM_OUTPUTS; i++)
      require(out[i] == (outputs[i] >> k & 1), "output %u is wrong for the inputs %u", i, k);
  }
}
