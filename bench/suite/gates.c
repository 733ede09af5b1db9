#include "suite/gates.h"

#include "engine/owner.h"
#include "engine/server.h"
#include "suite/gmp_product.h"

enum { BATCH = 8 };

const char *const suite_gate_names[SUITE_GATES] = {
    "encrypt", "decrypt", "XOR", "AND", "full adder", "denoise", "denoise in a batch"};

static const he_gate engine_gates[SUITE_GATES] = {[SUITE_XOR] = HE_GATE_XOR,
                                                  [SUITE_AND] = HE_GATE_AND,
                                                  [SUITE_FULL_ADDER] = HE_GATE_FULL_ADDER,
                                                  [SUITE_DENOISE] = HE_GATE_DENOISE,
                                                  [SUITE_BATCH] = HE_GATE_DENOISE};

/* The bits are the inputs and then the outputs. Before each sample the outputs are set to the
 * opposite of what is right, so a call that does nothing cannot pass. */
typedef struct {
  bench_session *bench;
  suite_gate gate;
  const he_params *params;
  const void *secret_key, *eval_key;
  void *scratch;
  he_work work;
  size_t call_count, inputs, outputs;
  he_gate_call calls[BATCH];
  uint8_t *plain, *decrypted; /* a byte for each slot of each bit */
  uint8_t *bits, *fresh, *whole;
} gate_trial;

static void *bit_at(const gate_trial *at, size_t index) {
  return at->bits + index * at->params->bit_bytes;
}

static uint8_t *plain_at(const gate_trial *at, size_t index) {
  return at->plain + index * at->params->slots;
}

static size_t packed_bytes(const gate_trial *at, he_packing packing, size_t count) {
  return at->params->engine->packed_bytes(at->params, packing, count);
}

static bool succeeded(gate_trial *at, he_status status) {
  return status == HE_OK || BENCH_FAIL(at->bench, "status %d: %s", status, at->work.error.message);
}

static bool encrypt_from(gate_trial *at, size_t first, size_t count) {
  he_seed seed;
  return succeeded(at, he_seed_draw(&seed, &at->work.error)) &&
         succeeded(at, he_owner_of(at->params)
                           ->encrypt(at->secret_key, at->params->encrypted_by[HE_SECRET_KEY],
                                     at->fresh, plain_at(at, first), count, &seed, &at->work));
}

static bool unpack_from(gate_trial *at, size_t first, size_t count) {
  const he_packed run = {at->params->encrypted_by[HE_SECRET_KEY], count, at->fresh};
  for (size_t i = 0; i < count; i++)
    if (!succeeded(at, at->params->server->unpack(at->eval_key, at->scratch, bit_at(at, first + i),
                                                  &run, i, 0)))
      return false;
  return true;
}

static void pack_outputs(gate_trial *at) {
  for (size_t i = 0; i < at->outputs; i++)
    at->params->server->pack(at->eval_key, at->whole + i * packed_bytes(at, HE_PACKED_WHOLE, 1),
                             bit_at(at, at->inputs + i));
}

static bool decrypt_outputs(void *context) {
  gate_trial *at = context;
  const he_packed run = {HE_PACKED_WHOLE, at->outputs, at->whole};
  return succeeded(
      at, he_owner_of(at->params)->decrypt(at->secret_key, at->decrypted, NULL, &run, &at->work));
}

static uint8_t right_output(const gate_trial *at, size_t output, size_t slot) {
  if (at->gate == SUITE_BATCH || at->inputs == 0)
    return plain_at(at, output)[slot];
  unsigned ones = 0;
  for (size_t i = 0; i < at->inputs; i++)
    ones += plain_at(at, i)[slot];
  return ones >> (at->gate == SUITE_AND ? 1 : output) & 1;
}

static bool prepare(void *context) {
  gate_trial *at = context;
  const size_t slots = at->params->slots, count = at->inputs + at->outputs;
  for (size_t i = 0; i < count * slots; i++)
    at->plain[i] = suite_random() & 1;
  for (size_t i = 0; at->inputs > 0 && i < at->outputs * slots; i++)
    plain_at(at, at->inputs)[i] = !right_output(at, i / slots, i % slots);
  memset(at->decrypted, 2, at->outputs * slots);
  if (at->gate == SUITE_ENCRYPT)
    return true;
  if (!encrypt_from(at, 0, count) || !unpack_from(at, 0, count))
    return false;
  pack_outputs(at);
  return true;
}

static bool encrypt_outputs(void *context) {
  gate_trial *at = context;
  return encrypt_from(at, 0, at->outputs);
}

static bool run_gates(void *context) {
  gate_trial *at = context;
  for (size_t done = 0; done < at->call_count; done += at->params->batch) {
    const size_t count = HE_MIN(at->call_count - done, at->params->batch);
    if (!succeeded(at, at->params->server->run(at->eval_key, at->scratch, at->calls + done, count)))
      return false;
  }
  return true;
}

static bool check(void *context) {
  gate_trial *at = context;
  if (at->gate == SUITE_ENCRYPT && !unpack_from(at, 0, at->outputs))
    return false;
  pack_outputs(at);
  if (at->gate != SUITE_DECRYPT && !decrypt_outputs(at))
    return false;
  const size_t slots = at->params->slots;
  for (size_t i = 0; i < at->outputs * slots; i++)
    if (at->decrypted[i] != right_output(at, i / slots, i % slots))
      return false;
  return true;
}

static void wire_calls(gate_trial *at) {
  const he_gate gate = engine_gates[at->gate];
  const unsigned inputs = he_gate_inputs(gate), outputs = he_gate_outputs(gate);
  for (size_t call = 0; call < at->call_count; call++) {
    at->calls[call] = (he_gate_call){.gate = gate, .salt = suite_random()};
    for (unsigned i = 0; i < inputs; i++)
      at->calls[call].in[i] = bit_at(at, call * inputs + i);
    for (unsigned i = 0; i < outputs; i++)
      at->calls[call].out[i] = bit_at(at, at->inputs + call * outputs + i);
  }
}

static void allocate(gate_trial *at) {
  const size_t count = at->inputs + at->outputs;
  at->scratch = app_need(at->params->server->scratch_new(at->eval_key));
  at->plain = app_zeroed(count, at->params->slots);
  at->decrypted = app_zeroed(at->outputs, at->params->slots);
  at->bits = app_need(he_alloc_aligned(count, at->params->bit_bytes));
  at->fresh = app_zeroed(packed_bytes(at, at->params->encrypted_by[HE_SECRET_KEY], count), 1);
  at->whole = app_zeroed(packed_bytes(at, HE_PACKED_WHOLE, at->outputs), 1);
}

bench_task suite_gate_task(bench_session *bench, const suite_keys *keys, suite_gate gate) {
  gate_trial *at = app_zeroed(1, sizeof *at);
  *at = (gate_trial){.bench = bench,
                     .gate = gate,
                     .params = he_key_params(keys->eval),
                     .secret_key = keys->opened_secret,
                     .eval_key = keys->opened_eval,
                     .work = he_work_default(),
                     .outputs = BATCH};
  at->work.portable = bench->options.portable;
  bench_task task = {.name = suite_gate_names[gate],
                     .context = at,
                     .prepare = prepare,
                     .run = gate == SUITE_ENCRYPT ? encrypt_outputs : decrypt_outputs,
                     .check = check,
                     .items = BATCH};
  if (gate != SUITE_ENCRYPT && gate != SUITE_DECRYPT) {
    at->call_count = gate == SUITE_BATCH ? BATCH : 1;
    at->inputs = at->call_count * he_gate_inputs(engine_gates[gate]);
    at->outputs = at->call_count * he_gate_outputs(engine_gates[gate]);
    task.run = run_gates;
    task.items = (double)at->call_count;
  }
  allocate(at);
  wire_calls(at);
  return task;
}

void suite_gate_release(const bench_task *task) {
  gate_trial *at = task->context;
  at->params->server->scratch_free(at->scratch);
  he_free(at->bits);
  free(at->plain);
  free(at->decrypted);
  free(at->fresh);
  free(at->whole);
  free(at);
}

/* A denoise reads all the hints, so a round takes seconds on medium and a minute on large. */
static unsigned repeats_for(const he_params *params) {
  const double work = (double)suite_number(params, "gamma") * (double)suite_number(params, "hints");
  return work > 5e10 ? 1 : work > 5e9 ? 5 : 15;
}

bool suite_time_gates(bench_session *bench, suite_gate_times *out, const suite_keys *keys) {
  bench_progress(bench, "gates on %s", he_params_name(keys->params));
  const size_t gamma = suite_number(keys->params, "gamma");
  bench_task tasks[SUITE_GATES + 1];
  bench_samples times[SUITE_GATES + 1] = {{0}};
  for (suite_gate gate = 0; gate < SUITE_GATES; gate++)
    tasks[gate] = suite_gate_task(bench, keys, gate);
  tasks[SUITE_GATES] = suite_gmp_product_task(gamma);
  const bool ok =
      bench_measure(bench, times, tasks, SUITE_GATES + (gamma > 0), repeats_for(keys->params));
  for (suite_gate gate = 0; gate < SUITE_GATES; gate++) {
    out->gate[gate] = times[gate];
    suite_gate_release(&tasks[gate]);
  }
  out->product = times[SUITE_GATES];
  suite_gmp_product_release(&tasks[SUITE_GATES]);
  return ok;
}
