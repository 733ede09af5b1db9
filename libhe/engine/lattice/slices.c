#include "engine/lattice/slices.h"

#include <string.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "engine/lattice/stored.h"
#include "engine/packed/gates.h"
#include "engine/packed/noise.h"
#include "engine/packed/stored.h"

enum { TOTAL_BITS = 16, MOST_SWITCHES = TOTAL_BITS / HE_BFV_BITS_PER_SWITCH };

struct he_lattice_slice_scratch {
  he_bfv_row slice[2 * HE_BFV_LEAST_LEVEL];
  he_bfv_extract_scratch extract;
  he_lattice_hand_over_scratch hand_over;
  he_bfv_sample samples[MOST_SWITCHES];
  uint8_t one_slot[HE_BFV_DEGREE];
};

static he_status prepare_products(const void *key, he_work *work) {
  return he_lattice_prepare_products(((const he_lattice_eval_key *)key)->packed, work);
}

static he_lattice_slice_scratch *scratch_of(he_lattice_batch *batch) {
  if (!batch->slices)
    batch->slices = he_alloc_aligned(1, sizeof *batch->slices);
  return batch->slices;
}

/* A slot is the total under a mask of one slot. Times (t - 1)/4, it is within 2^-18 of m/4. */
static he_status read_slot(he_lattice_packed_part *part, he_lattice_slice_scratch *s,
                           he_lattice_bit *bit, const he_packed *run, size_t index, size_t slot) {
  const he_bfv_ring ring = he_bfv_ring_for(part->vectors);
  const uint32_t quarter = HE_BFV_PLAIN_MODULUS / 4;
  double *rows[HE_COUNT_OF(s->slice)];
  he_bfv_point_at(rows, s->slice, HE_COUNT_OF(rows));
  HE_TRY(he_lattice_prepare_hand_over(part));
  HE_TRY(he_bfv_load_slice(&ring, rows, run, index, HE_BFV_LEAST_LEVEL));
  memset(s->one_slot, 0, sizeof s->one_slot);
  s->one_slot[slot] = 1;
  memset(s->samples, 0, sizeof *s->samples);
  he_bfv_extract(&ring, s->samples, &quarter, 1, rows, s->one_slot, &s->extract);
  he_lattice_hand_over(bit, s->samples, part->hand_over, &s->hand_over);
  return HE_OK;
}

he_status he_lattice_read_slot(const he_lattice_eval_key *key, he_lattice_batch *batch,
                               he_lattice_bit *bit, const he_packed *run, size_t index,
                               size_t slot) {
  HE_VERIFY(key->packed && slot < HE_BFV_DEGREE);
  if (!scratch_of(batch))
    return HE_ERR_MEMORY;
  const fenv_t state = he_float_enter();
  const he_status status = read_slot(key->packed, batch->slices, bit, run, index, slot);
  he_float_leave(&state);
  return status;
}

static void double_bit(he_lattice_bit *bit) {
  for (size_t i = 0; i < HE_LATTICE_LARGE; i++)
    bit->mask[i] *= 2;
  bit->body *= 2;
}

/* Bit j has the phase 2^(15 - j) T/t. Each switch gives the highest of its bits, and doubling gives
 * the others, with up to 8 times the noise. */
static he_status total(he_lattice_packed_part *part, const he_bfv_ring *ring,
                       he_lattice_slice_scratch *s, const he_slice_call *call) {
  const size_t bits = call->form.argument, step = HE_BFV_BITS_PER_SWITCH;
  const size_t switches = (bits + step - 1) / step;
  HE_VERIFY(bits <= TOTAL_BITS && call->form.level == HE_BFV_LEAST_LEVEL);
  HE_TRY(he_lattice_prepare_hand_over(part));
  uint32_t factors[MOST_SWITCHES];
  for (size_t k = 0; k < switches; k++)
    factors[k] = 1U << (TOTAL_BITS - step * (k + 1));
  memset(s->samples, 0, switches * sizeof *s->samples);
  for (size_t i = 0; i < call->form.count; i++)
    he_bfv_extract(ring, s->samples, factors, switches, call->operands[i].left,
                   call->operands[i].mask, &s->extract);
  for (size_t k = 0; k < switches; k++) {
    he_lattice_bit bit;
    he_lattice_hand_over(&bit, &s->samples[k], part->hand_over, &s->hand_over);
    for (size_t j = step * (k + 1); j-- > step * k; double_bit(&bit))
      if (j < bits)
        he_lattice_store_bit(call->bytes + j * HE_LATTICE_WHOLE_BYTES, &bit);
  }
  return HE_OK;
}

static he_status run(const void *key, void *scratch, const he_slice_call *calls, size_t count) {
  he_lattice_packed_part *part = ((const he_lattice_eval_key *)key)->packed;
  he_lattice_slice_scratch *s = scratch_of(scratch);
  if (!s)
    return HE_ERR_MEMORY;
  const he_bfv_ring ring = he_bfv_ring_for(part->vectors);
  const bool has_key = calls->form.gate == HE_SLICE_RELINEARISE;
  const fenv_t state = he_float_enter();
  const he_status status =
      calls->form.gate == HE_SLICE_TOTAL
          ? total(part, &ring, s, calls)
          : he_bfv_run(&ring, has_key ? part->relinearisation : NULL, s->slice, calls, count);
  he_float_leave(&state);
  return status;
}

static double memory_bytes(unsigned threads, bool multiplies) {
  return (double)((HE_BFV_PRIMES + 1) * sizeof(he_ntt_prime) + sizeof(he_lattice_hand_over_key) +
                  (multiplies ? sizeof(he_bfv_relinearisation_key) : 0) +
                  threads * sizeof(he_lattice_slice_scratch));
}

const he_slice_server he_lattice_slice_server = {.row_bytes = sizeof(he_bfv_row),
                                                 .noise_model = he_bfv_noise_model,
                                                 .rows = he_bfv_gate_rows,
                                                 .cost = he_bfv_gate_cost,
                                                 .time_unit = he_bfv_time_unit,
                                                 .memory_bytes = memory_bytes,
                                                 .prepare_products = prepare_products,
                                                 .run = run};
