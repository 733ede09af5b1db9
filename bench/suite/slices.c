#include "suite/slices.h"

#include "engine/owner.h"
#include "engine/slice_server.h"
#include "eval/run.h"
#include "eval/slice_run.h"

enum {
  ROWS = SUITE_SLICE_ROWS,
  INPUTS = 2 * SUITE_COMPARED_BITS,
  COUNT_BITS = 15,
  NONE = HE_SLICE_NONE
};
enum { LEFT, RIGHT, LEFT_FACTOR, RIGHT_FACTOR, TENSOR, PRODUCT, VALUES };

struct suite_slices {
  bench_session *bench;
  const suite_keys *keys;
  he_work work;
  he_counters counters;
  he_machine machine;

  uint32_t qt[ROWS], rr[ROWS];
  uint8_t plain[INPUTS][ROWS]; /* bit i of each side in turn */
  he_owned_bits encrypted;
  he_slice_input inputs[INPUTS];
  he_slice_circuit circuit;
  he_outputs count;

  uint8_t level, least_level;
  void *scratch, *memory;
  double *values[VALUES][HE_SLICE_MOST_ROWS];
};

static bool succeeded(suite_slices *at, he_status status) {
  return status == HE_OK || BENCH_FAIL(at->bench, "slices failed: %s", at->work.error.message);
}

static uint32_t add_sum(he_slice_circuit *circuit, uint32_t constant, const he_slice_term *terms,
                        size_t count) {
  return he_slice_add_node(circuit, HE_SLICE_SUM, constant, terms, count, 0);
}

typedef struct {
  uint32_t above, equal;
} order;

/* The peer's circuit, gate for gate. */
static order compare(he_slice_circuit *circuit, uint32_t first, uint32_t bits) {
  if (bits == 1) {
    const uint32_t x = 2 * first, y = x + 1;
    const uint32_t above = add_sum(circuit, 0, (he_slice_term[]){{x, NONE, 1}, {x, y, -1}}, 2);
    const he_slice_term equal[] = {{x, NONE, 1}, {y, NONE, -1}, {above, NONE, -2}};
    return (order){above, add_sum(circuit, 1, equal, 3)};
  }
  const order low = compare(circuit, first, bits / 2);
  const order high = compare(circuit, first + bits / 2, bits - bits / 2);
  const he_slice_term above[] = {{high.above, NONE, 1}, {high.equal, low.above, 1}};
  const uint32_t equal = add_sum(circuit, 0, &(he_slice_term){high.equal, low.equal, 1}, 1);
  return (order){add_sum(circuit, 0, above, 2), equal};
}

static bool encrypt_rows(suite_slices *at) {
  const he_params *params = at->keys->params;
  for (size_t row = 0; row < ROWS; row++) {
    at->qt[row] = 300 + (uint32_t)(suite_random() % 250);
    at->rr[row] = 500 + (uint32_t)(suite_random() % 900);
    for (size_t i = 0; i < INPUTS; i++)
      at->plain[i][row] = (i % 2 ? 250 * at->rr[row] : at->qt[row] * at->qt[row]) >> i / 2 & 1;
  }
  uint8_t *room =
      he_bits_begin(&at->encrypted.stored, params, HE_PACKED_SLICES_SECRET, INPUTS, false);
  he_reader reader = he_reader_of(&at->encrypted.stored);
  he_seed seed;
  return succeeded(at, he_bits_read(&at->encrypted.bits, &reader, params, INPUTS, false,
                                    &at->work.error)) &&
         succeeded(at, he_seed_draw(&seed, &at->work.error)) &&
         succeeded(at, he_owner_of(params)->encrypt(
                           at->keys->opened_secret, HE_PACKED_SLICES_SECRET, room,
                           (const uint8_t *)at->plain, INPUTS, &seed, &at->work));
}

static bool run_gate(suite_slices *at, he_slice_call call) {
  return succeeded(
      at, at->keys->params->slice_server->run(at->keys->opened_eval, at->scratch, &call, 1));
}

static bool load_factors(suite_slices *at) {
  const he_slice_server *server = at->keys->params->slice_server;
  he_slice_noise_model model;
  server->noise_model(&model);
  at->level = (uint8_t)(model.top_level - 1);
  at->least_level = (uint8_t)model.least_level;
  at->scratch = at->keys->params->server->scratch_new(at->keys->opened_eval);
  at->memory = he_alloc_aligned(VALUES * HE_SLICE_MOST_ROWS, server->row_bytes);
  if (!at->scratch || !at->memory)
    return BENCH_FAIL(at->bench, "out of memory");
  for (size_t i = 0; i < VALUES * HE_SLICE_MOST_ROWS; i++)
    at->values[i / HE_SLICE_MOST_ROWS][i % HE_SLICE_MOST_ROWS] =
        (double *)((uint8_t *)at->memory + i * server->row_bytes);
  const uint8_t level = at->level;
  bool ok = succeeded(at, server->prepare_products(at->keys->opened_eval, &at->work));
  for (uint32_t i = 0; ok && i < 2; i++)
    ok = run_gate(at, (he_slice_call){{HE_SLICE_LOAD, level, level, 0, 8 + i},
                                      .out = at->values[LEFT + i],
                                      .run = &at->encrypted.bits.packed});
  return ok;
}

suite_slices *suite_slices_new(bench_session *bench, const suite_keys *keys) {
  suite_slices *at = app_zeroed(1, sizeof *at);
  at->bench = bench;
  at->keys = keys;
  at->work = he_work_default();
  at->machine =
      (he_machine){keys->params, keys->opened_eval, .work = &at->work, .counters = &at->counters};
  for (uint32_t i = 0; i < INPUTS; i++) {
    at->inputs[i] = (he_slice_input){&at->encrypted.bits, i};
    he_slice_add_node(&at->circuit, HE_SLICE_INPUT, i, NULL, 0, 0);
  }
  const he_slice_term above = {compare(&at->circuit, 0, SUITE_COMPARED_BITS).above, NONE, 1};
  he_slice_add_total(&at->circuit, &above, 1, ROWS, 0);
  if (encrypt_rows(at) && load_factors(at))
    return at;
  suite_slices_free(at);
  return NULL;
}

void suite_slices_free(suite_slices *slices) {
  if (slices->scratch)
    slices->keys->params->server->scratch_free(slices->scratch);
  he_free(slices->memory);
  he_machine_release(&slices->machine);
  he_outputs_clear(&slices->count);
  he_slice_circuit_clear(&slices->circuit);
  he_buffer_clear(&slices->encrypted.stored);
  free(slices);
}

void suite_slices_write(FILE *file, const void *slices) {
  const suite_slices *at = slices;
  fprintf(file, "%d 2\n1 1\n", ROWS);
  for (size_t row = 0; row < ROWS; row++)
    fprintf(file, "%u %u\n", at->qt[row], at->rr[row]);
}

uint32_t suite_slices_answer(const suite_slices *slices) {
  uint32_t count = 0;
  for (size_t row = 0; row < ROWS; row++)
    count += slices->qt[row] * slices->qt[row] > 250 * slices->rr[row];
  return count;
}

static bool decrypt(suite_slices *at, uint8_t *plain, const he_packed *run) {
  return succeeded(
      at,
      he_owner_of(at->keys->params)->decrypt(at->keys->opened_secret, plain, NULL, run, &at->work));
}

static bool run_on(suite_slices *at, he_slice_gate gate, int out, int left, int right) {
  const uint8_t level = at->level;
  const he_slice_operand operand = {at->values[left], right == NONE ? NULL : at->values[right],
                                    NULL, 1};
  return run_gate(at,
                  (he_slice_call){{gate, level, level, 1, 0}, &operand, .out = at->values[out]});
}

static bool run_product(void *at) {
  return run_on(at, HE_SLICE_EXTEND, LEFT_FACTOR, LEFT, NONE) &&
         run_on(at, HE_SLICE_EXTEND, RIGHT_FACTOR, RIGHT, NONE) &&
         run_on(at, HE_SLICE_MULTIPLY, TENSOR, LEFT_FACTOR, RIGHT_FACTOR) &&
         run_on(at, HE_SLICE_RELINEARISE, PRODUCT, TENSOR, NONE);
}

static bool check_product(void *context) {
  suite_slices *at = context;
  const he_params *params = at->keys->params;
  const uint8_t level = at->level, least = at->least_level;
  uint8_t *bytes = app_zeroed(params->engine->packed_bytes(params, HE_PACKED_SLICES, 1), 1),
          found[ROWS];
  const he_slice_operand product = {.left = at->values[PRODUCT]},
                         dropped = {.left = at->values[TENSOR]};
  bool ok =
      run_gate(
          at,
          (he_slice_call){{HE_SLICE_DROP, level, least, 1, 0}, &product, .out = dropped.left}) &&
      run_gate(at,
               (he_slice_call){{HE_SLICE_KEEP, least, least, 1, 0}, &dropped, .bytes = bytes}) &&
      decrypt(at, found, &(he_packed){HE_PACKED_SLICES, 1, bytes});
  for (size_t row = 0; ok && row < ROWS; row++)
    ok = found[row] == (at->plain[8][row] & at->plain[9][row]);
  free(bytes);
  return ok;
}

bench_task suite_product_task(suite_slices *slices) {
  return (bench_task){"a product of slices", slices, .run = run_product, .check = check_product};
}

static bool read_out(suite_slices *at, const he_bits *total) {
  he_circuit *circuit = he_circuit_new();
  if (!circuit)
    return BENCH_FAIL(at->bench, "out of memory");
  he_stored_input inputs[COUNT_BITS];
  he_wire below = HE_ZERO;
  for (uint32_t j = 0; j < COUNT_BITS; j++) {
    inputs[j] = (he_stored_input){.bits = total, .index = j};
    below = he_circuit_read_out(circuit, he_circuit_input(circuit), below, j, HE_PACKED_SLICES);
    he_circuit_output(circuit, below);
  }
  he_outputs_clear(&at->count);
  const bool ok = succeeded(at, he_machine_run(&at->machine, &at->count, circuit, inputs));
  he_circuit_free(circuit);
  return ok;
}

static bool run_comparison(suite_slices *at, unsigned threads) {
  at->work.threads = threads;
  he_slice_outputs out = {0};
  const bool ok =
      succeeded(at, he_machine_run_slices(&at->machine, &out, &at->circuit, at->inputs, NULL)) &&
      read_out(at, &out.totals.bits);
  he_buffer_clear(&out.totals.stored);
  return ok;
}

static bool run_on_one(void *at) {
  return run_comparison(at, 1);
}

static bool run_on_two(void *at) {
  return run_comparison(at, 2);
}

static bool check_comparison(void *context) {
  suite_slices *at = context;
  uint8_t bits[COUNT_BITS];
  if (!decrypt(at, bits, &(he_packed){HE_PACKED_WHOLE, COUNT_BITS, at->count.packed}))
    return false;
  uint32_t count = 0;
  for (size_t j = 0; j < COUNT_BITS; j++)
    count |= (uint32_t)bits[j] << j;
  return count == suite_slices_answer(at);
}

bench_task suite_comparison_task(suite_slices *slices, unsigned threads) {
  return (bench_task){"long QT on slices", slices, .run = threads == 1 ? run_on_one : run_on_two,
                      .check = check_comparison};
}
