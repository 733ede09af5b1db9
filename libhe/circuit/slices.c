#include "circuit/slices.h"

#include <string.h>

#include "base/memory.h"

void he_slice_circuit_clear(he_slice_circuit *circuit) {
  he_free(circuit->nodes);
  he_free(circuit->terms);
  he_free(circuit->totals);
  he_free(circuit->kept);
  *circuit = (he_slice_circuit){0};
}

static bool has_room(he_slice_circuit *circuit, void *items, size_t *capacity, size_t count,
                     size_t size) {
  circuit->failed = circuit->failed || !he_reserve(items, capacity, count, size);
  return !circuit->failed;
}

static uint32_t add_terms(he_slice_circuit *circuit, const he_slice_term *terms, size_t count) {
  const size_t first = circuit->term_count;
  if (count > 0 &&
      has_room(circuit, &circuit->terms, &circuit->term_capacity, first + count, sizeof *terms)) {
    memcpy(circuit->terms + first, terms, count * sizeof *terms);
    circuit->term_count += count;
  }
  return (uint32_t)first;
}

uint32_t he_slice_add_node(he_slice_circuit *circuit, he_slice_op op, uint32_t argument,
                           const he_slice_term *terms, size_t count, uint32_t part) {
  const he_slice_node node = {op, argument, add_terms(circuit, terms, count), (uint32_t)count,
                              part};
  if (!has_room(circuit, &circuit->nodes, &circuit->node_capacity, circuit->node_count + 1,
                sizeof node))
    return 0;
  circuit->nodes[circuit->node_count] = node;
  return (uint32_t)circuit->node_count++;
}

void he_slice_add_total(he_slice_circuit *circuit, const he_slice_term *terms, size_t count,
                        uint32_t most, uint32_t part) {
  const he_slice_total total = {add_terms(circuit, terms, count), (uint32_t)count, most, part};
  if (has_room(circuit, &circuit->totals, &circuit->total_capacity, circuit->total_count + 1,
               sizeof total))
    circuit->totals[circuit->total_count++] = total;
}

void he_slice_keep(he_slice_circuit *circuit, uint32_t node) {
  if (has_room(circuit, &circuit->kept, &circuit->kept_capacity, circuit->kept_count + 1,
               sizeof node))
    circuit->kept[circuit->kept_count++] = node;
}
