#include "packed/rig.h"

#include "base/endian.h"
#include "base/memory.h"

rig *rig_new(he_params params, bool portable) {
  rig *r = he_alloc(1, sizeof *r);
  require(r, "out of memory");
  *r = (rig){.params = params, .work = he_work_default(), .owner = he_owner_of(&params)};
  r->work.portable = portable;
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    r->stored[kind] = he_alloc(params.key_bytes[kind], 1);
  const he_seed seed = random_seed();
  require_ok(r, r->owner->keygen(r->stored, &r->params, &seed, &r->work));
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_PUBLIC_KEY; kind++)
    require_ok(r, r->owner->open(&r->keys[kind], kind, &r->params, r->stored[kind], &r->work));
  require_ok(
      r, params.server->open(&r->keys[HE_EVAL_KEY], &r->params, r->stored[HE_EVAL_KEY], &r->work));
  r->machine = (he_machine){.params = &r->params,
                            .key = r->keys[HE_EVAL_KEY],
                            .work = &r->work,
                            .counters = &r->counters,
                            .salt = random_word()};
  return r;
}

void rig_free(rig *r) {
  he_machine_release(&r->machine);
  r->params.server->close(r->keys[HE_EVAL_KEY]);
  r->owner->close(r->keys[HE_PUBLIC_KEY]);
  r->owner->close(r->keys[HE_SECRET_KEY]);
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    he_free(r->stored[kind]);
  he_free(r);
}

uint8_t *random_slices(size_t count) {
  uint8_t *plain = he_alloc(count, SLOTS);
  for (size_t i = 0; i < count * SLOTS; i++)
    plain[i] = random_word() & 1;
  return plain;
}

he_owned_bits rig_encrypt(rig *r, he_packing packing, const uint8_t *plain, size_t count) {
  he_owned_bits out = {0};
  const he_seed seed = random_seed();
  const void *key = r->keys[packing == HE_PACKED_SLICES_SECRET ? HE_SECRET_KEY : HE_PUBLIC_KEY];
  uint8_t *room = he_bits_begin(&out.stored, &r->params, packing, count, false);
  require_ok(r, r->owner->encrypt(key, packing, room, plain, count, &seed, &r->work));
  he_reader reader = he_reader_of(&out.stored);
  require_ok(r, he_bits_read(&out.bits, &reader, &r->params, count, false, &r->work.error));
  return out;
}

uint8_t *rig_decrypt(rig *r, const he_bits *bits) {
  uint8_t *plain = he_alloc(bits->packed.count, he_packing_slots(&r->params, bits->packed.packing));
  require_ok(r, r->owner->decrypt(r->keys[HE_SECRET_KEY], plain, NULL, &bits->packed, &r->work));
  return plain;
}

void trial_begin(trial *t, rig *r, he_packing packing, uint8_t *plain, size_t inputs,
                 size_t masks) {
  *t = (trial){.plain = plain ? plain : random_slices(inputs + masks)};
  t->encrypted = rig_encrypt(r, packing, t->plain, inputs);
  for (uint32_t i = 0; i < inputs; i++) {
    t->inputs[i] = (he_slice_input){&t->encrypted.bits, i};
    he_slice_add_node(&t->circuit, HE_SLICE_INPUT, i, NULL, 0, 0);
  }
  for (uint32_t i = 0; i < masks; i++) {
    t->masks[i] = t->plain + (inputs + i) * SLOTS;
    he_slice_add_node(&t->circuit, HE_SLICE_MASK, i, NULL, 0, 0);
  }
}

void trial_clear(trial *t) {
  he_slice_circuit_clear(&t->circuit);
  he_buffer_clear(&t->encrypted.stored);
  he_free(t->plain);
}

uint32_t trial_sum(trial *t, uint32_t constant, const he_slice_term *terms, size_t count) {
  return he_slice_add_node(&t->circuit, HE_SLICE_SUM, constant, terms, count, 1);
}

uint32_t trial_and(trial *t, uint32_t a, uint32_t b) {
  return trial_sum(t, 0, &(he_slice_term){a, b, 1}, 1);
}

uint32_t trial_xor(trial *t, uint32_t a, uint32_t b) {
  return trial_sum(t, 0, (he_slice_term[]){{a, NONE, 1}, {a, b, -2}, {b, NONE, 1}}, 3);
}

void trial_total(trial *t, uint32_t node, uint32_t mask) {
  he_slice_add_total(&t->circuit, &(he_slice_term){node, mask, 1}, 1, SLOTS, 2);
}

static uint32_t sum_in_slot(const trial *t, const uint32_t *values, uint32_t first, uint32_t count,
                            size_t slot) {
  int64_t sum = 0;
  for (uint32_t i = first; i < first + count; i++) {
    const he_slice_term term = t->circuit.terms[i];
    sum += (int64_t)term.weight * values[term.left * SLOTS + slot] *
           (term.right == NONE ? 1 : values[term.right * SLOTS + slot]);
  }
  return (uint32_t)((sum % MODULUS + MODULUS) % MODULUS);
}

uint32_t *trial_simulate(const trial *t) {
  uint32_t *values = he_alloc(t->circuit.node_count, SLOTS * sizeof *values);
  for (size_t n = 0; n < t->circuit.node_count; n++) {
    const he_slice_node *node = &t->circuit.nodes[n];
    for (size_t slot = 0; slot < SLOTS; slot++)
      values[n * SLOTS + slot] = node->op != HE_SLICE_SUM
                                     ? t->plain[n * SLOTS + slot]
                                     : (node->argument + sum_in_slot(t, values, node->first_term,
                                                                     node->term_count, slot)) %
                                           MODULUS;
  }
  return values;
}

/* The bits of every total in turn. The caller frees them. */
static uint8_t *read_out(rig *r, const he_slice_circuit *sliced, const he_bits *totals) {
  he_circuit *circuit = he_circuit_new();
  he_stored_input *inputs = he_alloc(totals->packed.count, sizeof *inputs);
  uint32_t count = 0;
  for (size_t i = 0; i < sliced->total_count; i++) {
    he_wire below = HE_ZERO;
    for (unsigned j = 0; sliced->totals[i].most >> j; j++, count++) {
      inputs[count] = (he_stored_input){.bits = totals, .index = count};
      below = he_circuit_read_out(circuit, he_circuit_input(circuit), below, j, HE_PACKED_SLICES);
      he_circuit_output(circuit, below);
    }
  }
  ck_assert_uint_eq(count, totals->packed.count);
  he_outputs outputs;
  require_ok(r, he_machine_run(&r->machine, &outputs, circuit, inputs));
  const he_bits bits = he_outputs_slice(&outputs, &r->params, 0, count);
  uint8_t *plain = rig_decrypt(r, &bits);
  he_outputs_clear(&outputs);
  he_circuit_free(circuit);
  he_free(inputs);
  return plain;
}

static void check_totals(const trial *t, rig *r, const uint32_t *values, const he_bits *totals) {
  const size_t whole = r->params.engine->packed_bytes(&r->params, HE_PACKED_WHOLE, 1);
  for (size_t i = 0; i < totals->packed.count; i++) {
    uint8_t *body = (uint8_t *)totals->packed.bytes + (i + 1) * whole - 4;
    he_store_u32(body, he_load_u32(body) + t->disturbance);
  }
  uint8_t *bits = read_out(r, &t->circuit, totals);
  for (size_t i = 0, at = 0; i < t->circuit.total_count; i++) {
    const he_slice_total *total = &t->circuit.totals[i];
    uint32_t wanted = 0, found = 0;
    for (size_t slot = 0; slot < SLOTS; slot++)
      wanted =
          (wanted + sum_in_slot(t, values, total->first_term, total->term_count, slot)) % MODULUS;
    for (unsigned j = 0; total->most >> j; j++)
      found |= (uint32_t)bits[at++] << j;
    require(found == wanted, "total %zu is %u, not %u", i, found, wanted);
  }
  he_free(bits);
}

void trial_check(trial *t, rig *r) {
  he_slice_outputs out = {0};
  require_ok(r, he_machine_run_slices(&r->machine, &out, &t->circuit, t->inputs, t->masks));
  uint32_t *values = trial_simulate(t);
  if (t->circuit.kept_count > 0) {
    uint8_t *kept = rig_decrypt(r, &out.kept.bits);
    for (size_t i = 0; i < t->circuit.kept_count * SLOTS; i++)
      require(kept[i] == values[t->circuit.kept[i / SLOTS] * SLOTS + i % SLOTS],
              "slot %zu of kept slice %zu is wrong", i % SLOTS, i / SLOTS);
    he_free(kept);
  }
  if (t->circuit.total_count > 0)
    check_totals(t, r, values, &out.totals.bits);
  he_free(values);
  outputs_clear(&out);
}

void outputs_clear(he_slice_outputs *outputs) {
  he_buffer_clear(&outputs->kept.stored);
  he_buffer_clear(&outputs->totals.stored);
}

enum { MOST_HALF = 6, MOST_MONOMIALS = 1 << MOST_HALF };

/* Each is the product of its upper and its lower variables, so that it is shallow. */
static void make_monomials(trial *t, uint32_t *out, uint32_t first, unsigned bits) {
  for (uint32_t set = 1; set < 1U << bits; set++) {
    uint32_t upper = set;
    for (int dropped = __builtin_popcount(set) / 2; dropped > 0; dropped--)
      upper &= upper - 1;
    out[set] = upper == set ? first + (uint32_t)__builtin_ctz(set)
                            : trial_and(t, out[upper], out[set ^ upper]);
  }
}

static uint32_t random_function(trial *t, const uint32_t *low, const uint32_t *high,
                                unsigned half) {
  const uint32_t size = 1U << half;
  int32_t weights[MOST_MONOMIALS * MOST_MONOMIALS] = {0};
  for (uint32_t x = 0; x < size * size; x++)
    weights[x] = (int32_t)(random_word() & 1);
  for (uint32_t bit = 1; bit < size * size; bit *= 2)
    for (uint32_t x = 0; x < size * size; x++)
      weights[x] -= x & bit ? weights[x ^ bit] : 0;
  he_slice_term outer[MOST_MONOMIALS], inner[MOST_MONOMIALS];
  for (uint32_t h = 0; h < size; h++) {
    size_t count = 0;
    for (uint32_t l = 1; l < size; l++)
      if (weights[h * size + l] != 0)
        inner[count++] = (he_slice_term){low[l], NONE, weights[h * size + l]};
    const uint32_t sum =
        trial_sum(t, (uint32_t)(weights[h * size] + MODULUS) % MODULUS, inner, count);
    outer[h] = (he_slice_term){sum, h ? high[h] : NONE, 1};
  }
  return trial_sum(t, 0, outer, size);
}

uint32_t trial_table_and_comparison(trial *t, unsigned bits, unsigned outputs) {
  uint32_t low[MOST_MONOMIALS] = {0}, high[MOST_MONOMIALS] = {0};
  uint32_t above[MOST_ENDS] = {0}, equal[MOST_ENDS] = {0};
  make_monomials(t, low, 0, bits / 2);
  make_monomials(t, high, bits / 2, bits / 2);
  for (uint32_t i = 0; i < outputs; i++) {
    const uint32_t a = random_function(t, low, high, bits / 2), b = bits + i,
                   both = trial_and(t, a, b);
    above[i] = trial_sum(t, 0, (he_slice_term[]){{a, NONE, 1}, {both, NONE, -1}}, 2);
    equal[i] = trial_sum(t, 1, (he_slice_term[]){{a, NONE, -1}, {b, NONE, -1}, {both, NONE, 2}}, 3);
  }
  for (uint32_t width = 1; width < outputs; width *= 2)
    for (uint32_t i = 0; i + width < outputs; i += 2 * width) {
      const uint32_t upper = i + width;
      above[i] = trial_sum(
          t, 0, (he_slice_term[]){{above[upper], NONE, 1}, {equal[upper], above[i], 1}}, 2);
      equal[i] = trial_and(t, equal[upper], equal[i]);
    }
  return above[0];
}
