/* Breaks each kind of contract on purpose, to show that the verification build notices. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arith/arith.h"
#include "base/endian.h"
#include "base/memory.h"
#include "engine/integer/ring.h"
#include "engine/registry.h"
#include "eval/run.h"
#include "eval/schedule.h"
#include "kernel/torus.h"
#include "support/test.h"

/* A circuit that multiplies two bytes, and its plan. */
typedef struct {
  he_params params;
  he_builder builder;
  he_word x, y, product;
  he_plan plan;
  he_error error;
} sample;

static void sample_init(sample *s) {
  require(he_params_of_preset(&s->params, "paper-1024", 1, &s->error) == HE_OK, "no preset");
  s->builder = (he_builder){.circuit = he_circuit_new(), .params = &s->params};
  he_word_init(&s->x);
  he_word_init(&s->y);
  he_word_init(&s->product);
  he_type_set_bits(&s->product.type, 8, false);
  he_word_input(&s->builder, &s->x, &s->product.type);
  he_word_input(&s->builder, &s->y, &s->product.type);
  he_arith_sum(&s->builder, &s->product, &(he_term){&s->x, &s->y, false}, 1);
  he_word_output(&s->builder, &s->product, 8);
  require(he_plan_make(&s->plan, s->builder.circuit, &s->params, NULL, &s->error) == HE_OK,
          "no plan");
}

static void use_a_missing_wire(sample *s) {
  he_circuit_xor(s->builder.circuit, s->x.wires[0], he_wire_of_pin(HE_MAX_GATES));
}

static void use_the_carry_of_an_input(sample *s) {
  he_circuit_output(s->builder.circuit, s->x.wires[0] + he_wire_of_pin(1));
}

static void merge_two_ones(sample *s) {
  uint8_t in[16] = {1, 1}, out[8];
  he_circuit_merge(s->builder.circuit, s->x.wires[0], s->x.wires[1]);
  (void)he_circuit_simulate(s->builder.circuit, out, in, &s->error);
}

static void retype_a_built_word(sample *s) {
  he_type_set_bits(&s->x.type, 9, false);
  he_arith_convert(&s->builder, &s->product, &s->x);
}

static void shift_by_a_signed_count(sample *s) {
  he_type_set_bits(&s->y.type, 8, true);
  he_arith_shift_left(&s->builder, &s->product, &s->x, &s->y);
}

static void alias_an_operand(sample *s) {
  he_arith_xor(&s->builder, &s->x, &s->x, &s->y);
}

static void schedule(sample *s) {
  he_schedule made;
  (void)he_schedule_init(&made, &s->plan, &s->params, false, &s->error);
}

static void read_a_value_too_early(sample *s) {
  s->plan.steps[s->plan.step_count - 1].in[0] = (he_value)(2 * (s->plan.step_count - 1));
  schedule(s);
}

static void pass_the_noise_limit(sample *s) {
  s->plan.bounds[s->plan.outputs[7]] = UINT64_MAX;
  schedule(s);
}

/* The check comes before any use of the key. */
static void run_on_noisier_inputs_than_planned(sample *s) {
  uint8_t bound[sizeof(he_bound)];
  he_store_u64(bound, s->params.fresh[HE_PACKED_PUBLIC]);
  const he_bits bit = {{HE_PACKED_PUBLIC, 1, NULL}, bound};
  he_stored_input sources[16];
  for (size_t i = 0; i < HE_COUNT_OF(sources); i++)
    sources[i] = (he_stored_input){.bits = &bit};
  he_machine machine = {.params = &s->params, .key = s, .work = &(he_work){.threads = 1}};
  (void)he_machine_run_plan(&machine, &(he_outputs){0}, &s->plan, sources);
}

static void add_an_unreduced_number(sample *s) {
  const mp_limb_t modulus[2] = {1, GMP_NUMB_MAX};
  mp_limb_t sum[2];
  he_ring ring;
  (void)he_ring_open(&ring, modulus, 128, HE_NO_VECTORS, &s->error);
  he_ring_add(&ring, sum, modulus, modulus);
}

static void turn_past_a_circle(sample *s) {
  (void)s;
  const he_torus_row turns = {{2 * HE_TORUS_DEGREE}};
  he_torus_kernel_for(he_vectors_available())->rotate(NULL, &turns, 1, NULL, 1, NULL);
}

static const struct {
  void (*commit)(sample *s);
  const char *file, *condition;
} breaches[] = {
    {use_a_missing_wire, "circuit.c:", "exists"},
    {use_the_carry_of_an_input, "circuit.c:", "exists"},
    {merge_two_ones, "simulate.c:", "HE_GATE_MERGE"},
    {retype_a_built_word, "word.c:", "he_type_bits"},
    {shift_by_a_signed_count, "shift.c:", "he_type_is_signed"},
    {alias_an_operand, "bitwise.c:", "out != x"},
    {read_a_value_too_early, "plan.c:", "is_made_before"},
    {pass_the_noise_limit, "plan.c:", "bound_is_valid"},
    {run_on_noisier_inputs_than_planned, "workers.c:", "is_as_planned"},
    {add_an_unreduced_number, "ring.c:", "is_residue"},
    {turn_past_a_circle, "torus.h:", "turns"},
};

START_TEST(a_broken_contract_aborts_with_its_place) {
  const pid_t child = fork();
  if (child == 0) {
    sample s;
    require(!setrlimit(RLIMIT_CORE, &(struct rlimit){0}) && freopen("said", "w", stderr) &&
                !setvbuf(stderr, NULL, _IONBF, 0),
            "cannot capture the message");
    sample_init(&s);
    breaches[_i].commit(&s);
    _exit(0);
  }
  int status;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert_msg(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT, "status %d", status);
  char *said = read_file("said", NULL);
  assert_contains(said, breaches[_i].file);
  assert_contains(said, breaches[_i].condition);
  free(said);
}
END_TEST

START_TEST(only_the_verification_build_evaluates_a_condition) {
  int evaluations = 0;
  HE_VERIFY(++evaluations);
  ck_assert_int_eq(evaluations, HE_VERIFYING);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, only_the_verification_build_evaluates_a_condition);
  if (HE_VERIFYING)
    tcase_add_loop_test(tests, a_broken_contract_aborts_with_its_place, 0, HE_COUNT_OF(breaches));
}
