#include "engine/packed/gates.h"

#include <string.h>

#include "base/memory.h"
#include "base/verify.h"
#include "engine/packed/stored.h"

enum { N = HE_BFV_DEGREE };

_Static_assert(HE_SLICE_MOST_ROWS == 3 * (2 * HE_BFV_LEVELS + 1) &&
                   (int)HE_SLICE_MOST_LEVELS == HE_BFV_LEVELS &&
                   (int)HE_SLICE_MOST_SUMMED <= HE_NTT_MOST_TERMS,
               "the calls must fit the engine");

unsigned he_bfv_gate_rows(const he_slice_form *form) {
  switch (form->gate) {
  case HE_SLICE_EXTEND:
    return 2 * (unsigned)he_bfv_wide_rows(form->to);
  case HE_SLICE_MULTIPLY:
    return 3 * (unsigned)he_bfv_wide_rows(form->to);
  case HE_SLICE_KEEP:
  case HE_SLICE_TOTAL:
    return 0;
  default:
    return 2U * form->to;
  }
}

static void load_mask(const he_bfv_ring *ring, const he_slice_call *call, double *encoded) {
  he_bfv_encode(ring, encoded, call->mask);
  for (size_t i = 0; i < call->form.to; i++) {
    he_bfv_scale_row(ring, call->out[i], encoded, he_bfv_delta(ring, i), i);
    memset(call->out[call->form.to + i], 0, N * sizeof(double));
  }
}

static void apply_mask(const he_bfv_ring *ring, const he_slice_call *call, double *encoded,
                       double *spectrum) {
  const size_t level = call->form.level;
  he_bfv_encode(ring, encoded, call->operands->mask);
  for (size_t i = 0; i < level; i++) {
    ring->kernel->forward(spectrum, encoded, &ring->primes[i]);
    for (size_t row = i; row < 2 * level; row += level) {
      ring->kernel->forward(call->out[row], call->operands->left[row], &ring->primes[i]);
      he_bfv_multiply_rows(ring, call->out[row], call->out[row], spectrum, i);
    }
  }
}

static void multiply(const he_bfv_ring *ring, const he_slice_call *call) {
  const he_slice_operand *first = call->operands;
  const he_bfv_rows sum = first->right ? NULL : first++->left;
  he_bfv_multiply(ring, call->out, sum, first, call->form.count - (sum != NULL), call->form.level);
}

static void combine_tile(const he_bfv_ring *ring, const he_slice_call *call, size_t row, size_t at,
                         size_t length) {
  const double *terms[HE_SLICE_MOST_SUMMED];
  double weights[HE_SLICE_MOST_SUMMED];
  for (size_t i = 0; i < call->form.count; i++) {
    terms[i] = call->operands[i].left[row] + at;
    weights[i] = call->operands[i].weight;
  }
  if (call->form.count == 0)
    memset(call->out[row] + at, 0, length * sizeof(double));
  else
    ring->kernel->combine(call->out[row] + at, terms, weights, call->form.count, length,
                          &ring->primes[row % call->form.level]);
}

/* Tile by tile, so that an operand that several sums share is fetched from memory once. */
static void combine(const he_bfv_ring *ring, const he_slice_call *calls, size_t count) {
  const size_t level = calls->form.level, tile = count > 1 ? 512 : N;
  for (size_t row = 0; row < 2 * level; row++)
    for (size_t at = 0; at < N; at += tile)
      for (size_t c = 0; c < count; c++)
        combine_tile(ring, &calls[c], row, at, tile);
  for (size_t c = 0; c < count; c++)
    for (size_t i = 0; i < level; i++) {
      const he_ntt_prime *prime = &ring->primes[i];
      double *constant = calls[c].out[i];
      *constant = he_ntt_reduce(
          *constant + he_ntt_times(calls[c].form.argument, he_bfv_delta(ring, i), prime), prime);
    }
}

he_status he_bfv_run(const he_bfv_ring *ring, const he_bfv_relinearisation_key *key,
                     he_bfv_row scratch[2], const he_slice_call *calls, size_t count) {
  const size_t level = calls->form.level, to = calls->form.to;
  HE_VERIFY(HE_BFV_LEAST_LEVEL <= to && to <= level && level <= HE_BFV_LEVELS);
  HE_VERIFY(count == 1 || calls->form.gate == HE_SLICE_COMBINE);
  switch (calls->form.gate) {
  case HE_SLICE_LOAD:
    return he_bfv_load_slice(ring, calls->out, calls->run, calls->form.argument, to);
  case HE_SLICE_LOAD_MASK:
    load_mask(ring, calls, scratch[0].at);
    break;
  case HE_SLICE_DROP:
    for (size_t c = 0; c < 2; c++)
      he_bfv_divide(ring, calls->out + c * to, calls->operands->left + c * level, NULL, level, to);
    break;
  case HE_SLICE_EXTEND:
    he_bfv_make_factor(ring, calls->out, calls->operands->left, level);
    break;
  case HE_SLICE_MULTIPLY:
    multiply(ring, calls);
    break;
  case HE_SLICE_RELINEARISE:
    he_bfv_relinearise(ring, calls->out, calls->operands->left, key, level, to);
    break;
  case HE_SLICE_APPLY_MASK:
    apply_mask(ring, calls, scratch[0].at, scratch[1].at);
    break;
  case HE_SLICE_COMBINE:
    combine(ring, calls, count);
    break;
  default:
    HE_VERIFY(calls->form.gate == HE_SLICE_KEEP && level == HE_BFV_LEAST_LEVEL);
    he_bfv_store_slice(ring, calls->bytes, calls->operands->left);
  }
  return HE_OK;
}
