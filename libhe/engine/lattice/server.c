#include "engine/lattice/server.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "engine/lattice/bootstrap.h"
#include "engine/lattice/noise.h"
#include "engine/lattice/runs.h"
#include "engine/lattice/slices.h"
#include "engine/lattice/stored.h"

_Static_assert((int)HE_MAX_BATCH <= (int)HE_TORUS_MAX_BATCH, "a call must fit the kernels");

static void set_constant(he_lattice_bit *out, uint32_t value) {
  memset(out->mask, 0, sizeof out->mask);
  out->body = value * HE_LATTICE_QUARTER;
}

static void complement(he_lattice_bit *restrict out, const he_lattice_bit *in) {
  for (size_t i = 0; i < HE_LATTICE_LARGE; i++)
    out->mask[i] = -in->mask[i];
  out->body = HE_LATTICE_QUARTER - in->body;
}

/* `out` may be `a`. */
static void add(he_lattice_bit *out, const he_lattice_bit *a, const he_lattice_bit *b) {
  for (size_t i = 0; i < HE_LATTICE_LARGE; i++)
    out->mask[i] = a->mask[i] + b->mask[i];
  out->body = a->body + b->body;
}

static void subtract_twice(he_lattice_bit *restrict out, const he_lattice_bit *in) {
  for (size_t i = 0; i < HE_LATTICE_LARGE; i++)
    out->mask[i] -= 2 * in->mask[i];
  out->body -= 2 * in->body;
}

static void run_linear(const he_gate_call *call) {
  if (call->gate == HE_GATE_CONSTANT)
    set_constant(call->out[0], call->argument);
  else if (call->gate == HE_GATE_NOT)
    complement(call->out[0], call->in[0]);
  else
    add(call->out[0], call->in[0], call->in[1]);
}

/* Scaled by 2^(F - 1 - j), a tally has the phase b[j]/2 + b[j - 1]/4 + r, with r in [0, 1/4). The
 * bit below is subtracted as it is, and r is only centred, so no bootstrap's noise is multiplied.
 * Each bit of a total comes scaled, but by 2^16/t, which takes up to 2^-(j + 2) from r. */
static void begin_read_out(he_lattice_bit *restrict input, const he_gate_call *call) {
  const unsigned j = call->argument % 256;
  const he_packing packing = (he_packing)(call->argument / 256);
  const bool is_total = packing == HE_PACKED_SLICES;
  const unsigned shift = is_total ? 0 : he_lattice_scale_bits(packing) - 1 - j;
  const he_lattice_bit *tally = call->in[0], *below = call->in[1];
  const uint32_t has_below = j > 0 ? UINT32_MAX : 0;
  const uint32_t centre = (j > 0 ? (uint32_t)HE_LATTICE_EIGHTH - (HE_LATTICE_QUARTER >> j) : 0) -
                          (is_total ? HE_LATTICE_EIGHTH >> j : 0);
  for (size_t i = 0; i < HE_LATTICE_LARGE; i++)
    input->mask[i] = (tally->mask[i] << shift) - (below->mask[i] & has_below);
  input->body = (tally->body << shift) - (below->body & has_below) + HE_LATTICE_QUARTER - centre;
}

/* Makes the phase that is in the upper half of the torus just when the gate's bootstrap must give
 * 1, as far as possible from 0 and 1/2. An adder's total waits in its sum. */
static void begin_gate(he_lattice_bit *input, const he_gate_call *call) {
  if (call->gate == HE_GATE_READ_OUT) {
    begin_read_out(input, call);
    return;
  }
  if (he_gate_inputs(call->gate) == 1) {
    /* Doubling clears a dirty wire's upper bit. With one slot, a rotation is only a denoise. */
    add(input, call->in[0], call->in[0]);
    input->body += HE_LATTICE_QUARTER;
    return;
  }
  add(input, call->in[0], call->in[1]);
  if (he_gate_inputs(call->gate) == 3)
    add(input, input, call->in[2]);
  if (call->gate == HE_GATE_FLIPPED_ADDER) /* twice a bit is half the torus, even if it is dirty */
    add(input, input, call->in[2]);
  if (call->gate != HE_GATE_AND)
    memcpy(call->out[0], input, sizeof *input);
  input->body += HE_LATTICE_EIGHTH;
}

static void finish_gate(const he_gate_call *call, const he_lattice_bit *output) {
  const unsigned outputs = he_gate_outputs(call->gate);
  memcpy(call->out[outputs - 1], output, sizeof *output);
  if (outputs == 2)
    subtract_twice(call->out[0], output);
}

static he_status run(const void *key, void *scratch, const he_gate_call *calls, size_t count) {
  if (!he_lattice_gate_bootstraps(calls[0].gate)) {
    run_linear(&calls[0]);
    return HE_OK;
  }
  he_lattice_batch *batch = scratch;
  batch->count = count;
  for (size_t b = 0; b < count; b++) {
    begin_gate(&batch->bits[b], &calls[b]);
    batch->salts[b] = calls[b].salt;
  }
  he_lattice_bootstrap(batch, key);
  for (size_t b = 0; b < count; b++)
    finish_gate(&calls[b], &batch->bits[b]);
  return HE_OK;
}

static const char *kernel_name(const void *key) {
  return ((const he_lattice_eval_key *)key)->kernel->name;
}

static void *scratch_new(const void *key) {
  he_lattice_batch *batch =
      he_alloc_aligned(1, he_lattice_batch_bytes(((const he_lattice_eval_key *)key)->kernel));
  if (batch)
    memset(batch, 0, offsetof(he_lattice_batch, bits));
  return batch;
}

static void scratch_free(void *scratch) {
  if (scratch)
    he_free(((he_lattice_batch *)scratch)->slices);
  he_free(scratch);
}

/* Any bytes are a ciphertext. */
static he_status unpack(const void *key, void *scratch, void *bit, const he_packed *packed,
                        size_t index, size_t slot) {
  if (he_packing_is_sliced(packed->packing))
    return he_lattice_read_slot(key, scratch, bit, packed, index, slot);
  he_lattice_run_reader reader;
  he_lattice_run_reader_init(&reader);
  he_lattice_unpack(bit, &reader, packed, index);
  return reader.status;
}

static he_status tally(void *memory, const he_tally *sum) {
  he_lattice_bit *bit = memory;
  he_lattice_run_reader reader;
  he_lattice_run_reader_init(&reader);
  memset(bit, 0, sizeof *bit);
  bit->body = sum->offset << (32 - he_lattice_scale_bits(sum->packing));
  for (const he_tally_term *term = sum->terms; term < sum->terms + sum->count; term++)
    he_lattice_add_stored(bit, &reader, term->run, term->index, term->weight);
  return reader.status;
}

static void pack(const void *key, uint8_t *out, const void *memory) {
  (void)key;
  he_lattice_store_bit(out, memory);
}

static he_status mask(const void *key, void *scratch, void *bit, const uint8_t *on) {
  (void)key, (void)scratch;
  set_constant(bit, on[0]);
  return HE_OK;
}

static double memory_bytes(const he_params *params, unsigned threads, bool portable) {
  const he_torus_kernel *kernel = he_torus_kernel_for(he_vectors_choose(portable));
  return (double)(he_lattice_eval_key_bytes(params, kernel) +
                  threads * he_lattice_batch_bytes(kernel));
}

enum { TIMED_DIMENSION = 31, TIMED_BATCH = 4, TIMED_ROUNDS = 5, TIMED_ADDITIONS = 16 };

static void time_with_key(double *bootstrap, double *addition, const he_lattice_eval_key *key,
                          he_lattice_batch *batch) {
  memset(batch, 0, sizeof *batch);
  batch->count = TIMED_BATCH;
  /* A mask of zeros would leave the accumulators where they are. */
  for (size_t b = 0; b < TIMED_BATCH; b++)
    memcpy(batch->bits[b].mask, key->switch_matrix + b, sizeof batch->bits[b].mask);
  he_lattice_bootstrap(batch, key);
  *bootstrap = *addition = INFINITY;
  for (int round = 0; round < TIMED_ROUNDS; round++) {
    const double start = he_seconds();
    he_lattice_rotate(batch, key);
    const double middle = he_seconds();
    for (int i = 0; i < TIMED_ADDITIONS; i++)
      add(&batch->bits[0], &batch->bits[0], &batch->bits[1]);
    *addition = fmin(*addition, (he_seconds() - middle) / TIMED_ADDITIONS);
    *bootstrap = fmin(*bootstrap, (middle - start) / TIMED_BATCH);
  }
}

/* Not zeros, which a packed key turns into subnormal numbers: some processors are slow at those. */
static uint8_t *arbitrary_bytes(size_t count) {
  uint8_t *bytes = he_alloc(count, 1);
  for (size_t i = 0; bytes && i < count; i++)
    bytes[i] = (uint8_t)(i % 251);
  return bytes;
}

/* Nearly all of a bootstrap in a batch is its rotation, whose time is proportional to n. So this
 * times the rotation with a short key that is no one's. */
static he_status time_gates(const he_params *params, double seconds[HE_GATE_KINDS], he_work *work) {
  const size_t n = he_lattice_small_dimension(params), timed_n = HE_MIN(n, TIMED_DIMENSION);
  he_params shrunken = *params;
  shrunken.numbers[HE_LATTICE_SMALL_DIMENSION] = timed_n;
  shrunken.numbers[HE_LATTICE_PACKED_DEGREE] = 0;
  HE_TRY(params->engine->derive(&shrunken, &work->error));
  he_work quiet = he_work_default();
  quiet.portable = work->portable;

  void *key = NULL, *batch = NULL;
  uint8_t *stored = arbitrary_bytes(shrunken.key_bytes[HE_EVAL_KEY]);
  he_status status = stored ? he_lattice_eval_key_open(&key, &shrunken, stored, &quiet)
                            : HE_FAIL_MEMORY(&quiet.error);
  if (status == HE_OK) {
    batch = scratch_new(key);
    status = batch ? HE_OK : HE_FAIL_MEMORY(&quiet.error);
  }
  if (status == HE_OK) {
    double bootstrap, addition;
    time_with_key(&bootstrap, &addition, key, batch);
    for (he_gate gate = 0; gate < HE_GATE_KINDS; gate++)
      seconds[gate] =
          he_lattice_gate_bootstraps(gate) ? bootstrap * (double)n / (double)timed_n : addition;
  } else {
    work->error = quiet.error;
  }
  he_free(batch);
  he_lattice_eval_key_close(key);
  he_free(stored);
  return status;
}

const he_server he_lattice_server = {.bound_is_valid = he_lattice_bound_is_valid,
                                     .bound_bits = he_lattice_bound_bits,
                                     .noise_of_bound = he_lattice_noise_of_bound,
                                     .bound_of_noise = he_lattice_bound_of_noise,
                                     .noise_of_gate = he_lattice_noise_of_gate,
                                     .memory_bytes = memory_bytes,
                                     .time_gates = time_gates,
                                     .open = he_lattice_eval_key_open,
                                     .close = he_lattice_eval_key_close,
                                     .kernel_name = kernel_name,
                                     .scratch_new = scratch_new,
                                     .scratch_free = scratch_free,
                                     .unpack = unpack,
                                     .pack = pack,
                                     .mask = mask,
                                     .tally = tally,
                                     .run = run};
