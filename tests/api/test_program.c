#include "support/party.h"

#include <pthread.h>
#include <sched.h>

#include "base/memory.h"

static int64_t run_on_two(party *p, const he_program *program, const he_int *a, const he_int *b) {
  he_evaluator_reset(p->ev);
  require_ok(p->ev, he_program_run(p->ev, &p->ints[7], 1, program, (const he_int *[]){a, b}, 2));
  return party_decrypt(p, p->ints[7]);
}

static void require_cost_matches(party *p, const he_program *program, const he_int *const *inputs) {
  he_cost *cost = NULL;
  require_ok(p->ev, he_program_cost(p->ev, &cost, program, inputs, 2));
  for (he_figure figure = HE_DENOISES; figure <= HE_XOR_GATES; figure++) {
    double parts = 0;
    for (size_t part = 1; part < he_cost_parts(cost); part++)
      parts += he_cost_figure(cost, part, figure);
    ck_assert_int_eq(he_cost_figure(cost, 0, figure), he_evaluator_figure(p->ev, figure));
    ck_assert_int_eq(parts, he_evaluator_figure(p->ev, figure));
  }
  he_table *table = NULL;
  require_ok(p->ev, he_table_of_values(p->ev, &table, (const char *[]){"result"},
                                       (const he_int *[]){p->ints[7]}, 1));
  ck_assert_int_eq(he_cost_figure(cost, 0, HE_OUTPUT_BYTES), he_table_bytes(table));
  he_table_free(table);
  he_cost_free(cost);
}

START_TEST(counts_are_those_of_the_dry_run_for_any_values_and_threads) {
  party p = party_new(_i);
  he_program *program = party_compile(&p, "a * b / (b - 3) + a", "i8");
  for (unsigned threads = 1; threads <= 4; threads++) {
    const int a = (int)random_below(256) - 128, b = (int)random_below(100) - 100;
    require_ok(p.ev, he_evaluator_set_threads(p.ev, threads));
    ck_assert_int_eq(
        run_on_two(&p, program, party_encrypt(&p, 0, "i8", a), party_encrypt(&p, 1, "i8", b)),
        a * b / (b - 3) + a);
    require_cost_matches(&p, program, NULL);
    ck_assert(he_evaluator_figure(p.ev, HE_DENOISE_SECONDS) <=
              he_evaluator_figure(p.ev, HE_EVAL_SECONDS));
  }
  he_program_free(program);
  party_free(&p);
}
END_TEST

START_TEST(inputs_may_be_noisy_narrower_or_public) {
  party p = party_new(_i);
  he_program *program = party_compile(&p, "a * b", "i10");
  he_int *noisy = party_encrypt(&p, 0, "i5", -11), *narrow = party_encrypt(&p, 1, "u3", 7);
  require_ok(p.ev, he_mul(p.ev, noisy, noisy, narrow));
  require_ok(p.ev, he_constant(p.ev, p.ints[2], -300));
  ck_assert_int_eq(run_on_two(&p, program, noisy, narrow), -539);
  require_cost_matches(&p, program, (const he_int *[]){noisy, narrow});
  ck_assert_int_eq(run_on_two(&p, program, p.ints[2], noisy), 23100);
  const he_int *wide[] = {party_encrypt(&p, 3, "i11", 1), narrow};
  require_refused(p.ev, he_program_run(p.ev, p.ints, 1, program, wide, 2), HE_ERR_RANGE, "i11");
  require_refused(p.ev, he_program_run(p.ev, p.ints, 1, program, wide, 1), HE_ERR_ARGUMENT,
                  "2 inputs");
  he_program_free(program);
  party_free(&p);
}
END_TEST

START_TEST(a_program_must_be_declared_and_compiled_for_its_key) {
  party p = party_new(ON_INTEGERS), other = party_new(ON_LATTICE);
  he_program *program = party_parse(&p, "1 + width");
  size_t begin = 0, end = 0;
  require_refused(p.ev, he_program_compile(p.ev, program, p.params), HE_ERR_PROGRAM, "width");
  ck_assert(he_message_span(p.ev, &begin, &end) && begin == 4 && end == 9);
  require_refused(p.ev, he_program_declare(p.ev, program, "height", "i8", NULL), HE_ERR_ARGUMENT,
                  "height");
  require_ok(p.ev, he_program_declare(p.ev, program, "width", "u4", NULL));
  const he_int *input = party_encrypt(&p, 0, "u4", 15);
  require_refused(p.ev, he_program_run(p.ev, p.ints, 1, program, &input, 1), HE_ERR_ARGUMENT,
                  "not compiled");
  require_ok(p.ev, he_program_compile(p.ev, program, other.params));
  require_refused(p.ev, he_program_run(p.ev, p.ints, 1, program, &input, 1), HE_ERR_KEY,
                  "compiled for");
  require_ok(p.ev, he_program_compile(p.ev, program, p.params));
  require_ok(p.ev, he_program_run(p.ev, p.ints, 1, program, &input, 1));
  ck_assert_int_eq(party_decrypt(&p, p.ints[0]), 16);
  ck_assert_str_eq(he_program_output_type(program, 0), "1..16");
  he_program_free(program);
  party_free(&other);
  party_free(&p);
}
END_TEST

typedef struct {
  party *p;
  he_evaluator *owner;
  uint64_t bits, denoises;
} witness;

static void check_bit(void *context, const char *gate, uint64_t denoises, const he_int *bit) {
  witness *w = context;
  double noise = 0;
  require_ok(w->owner, he_noise_measure(w->owner, &noise, w->p->secret, bit));
  require(noise <= he_noise_bound(bit), "%s has noise %g over %g", gate, noise,
          he_noise_bound(bit));
  require(he_noise_bound(bit) <= he_params_noise_limit(w->p->params), "%s is over the limit", gate);
  w->bits++;
  w->denoises = denoises;
}

START_TEST(true_noise_is_within_its_bound_at_every_gate) {
  party p = _i == PARTY_KINDS ? party_of_preset("paper-1024") : party_new(_i);
  he_program *program = party_compile(&p, "a * b / (a - b) + sqrt(a * a + 5)", "i7");
  witness w = {.p = &p, .owner = he_evaluator_new()};
  require_ok(p.ev, he_encrypt(p.ev, p.ints[0], p.public, "i7", -61));
  he_evaluator_set_observer(p.ev, check_bit, &w);
  ck_assert_int_eq(run_on_two(&p, program, p.ints[0], party_encrypt(&p, 1, "i7", 47)), 26 + 61);
  ck_assert_uint_gt(w.bits, 2 * he_evaluator_figure(p.ev, HE_FULL_ADDERS));
  ck_assert(w.denoises > 0 && w.denoises == he_evaluator_figure(p.ev, HE_DENOISES));
  he_evaluator_free(w.owner);
  he_program_free(program);
  party_free(&p);
}
END_TEST

static bool refuse(void *context, double done) {
  (void)context;
  return done < 0;
}

START_TEST(a_cancelled_run_leaves_its_output) {
  party p = party_new(_i);
  he_int *a = party_encrypt(&p, 0, "i16", 1234);
  he_evaluator_set_progress(p.ev, refuse, NULL);
  require_refused(p.ev, he_mul(p.ev, a, a, a), HE_ERR_CANCELLED, "cancelled");
  he_evaluator_set_progress(p.ev, NULL, NULL);
  ck_assert_int_eq(party_decrypt(&p, a), 1234);
  party_free(&p);
}
END_TEST

typedef struct {
  const party *keys;
  const he_program *program;
  const he_int *shared;
  int64_t own, result;
} errand;

static void *run_errand(void *context) {
  errand *e = context;
  he_evaluator *ev = he_evaluator_new();
  he_int *x = he_int_new();
  he_evaluator_set_portable(ev, e->own % 2);
  if (he_evaluator_set_threads(ev, 1 + e->own % 3) || he_evaluator_set_key(ev, e->keys->eval) ||
      he_encrypt(ev, x, e->own < 4 ? e->keys->public : e->keys->secret, "i6", e->own) ||
      he_program_run(ev, &x, 1, e->program, (const he_int *[]){x, e->shared}, 2) ||
      he_decrypt(ev, &e->result, e->keys->secret, x))
    e->result = INT64_MIN;
  he_int_free(x);
  he_evaluator_free(ev);
  return NULL;
}

START_TEST(threads_share_keys_programs_and_values) {
  party p = party_new(_i);
  he_program *program = party_compile(&p, "a * b * b", "i6");
  errand errands[8];
  pthread_t threads[HE_COUNT_OF(errands)];
  party_encrypt(&p, 0, "i6", -29);
  for (size_t i = 0; i < HE_COUNT_OF(errands); i++) {
    errands[i] = (errand){&p, program, p.ints[0], (int64_t)i, 0};
    ck_assert_int_eq(pthread_create(&threads[i], NULL, run_errand, &errands[i]), 0);
  }
  for (size_t i = 0; i < HE_COUNT_OF(errands); i++) {
    ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    ck_assert_int_eq(errands[i].result, 841 * errands[i].own);
  }
  he_program_free(program);
  party_free(&p);
}
END_TEST

/* With these numbers a denoise offers parts of itself to other threads. On one core, those are
 * slow to come, so its own thread is the one left to take whatever tasks there are. */
START_TEST(gates_that_share_their_work_are_right_on_threads) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ck_assert(_i || sched_setaffinity(0, sizeof one, &one) == 0);
  party p = party_of_numbers(8, 1024, 131072, 1024, 1);
  require_ok(p.ev, he_evaluator_set_threads(p.ev, 2 + _i));
  for (int i = 0; i < repeats(6); i++) {
    const int value = (int)random_below(65536);
    require_ok(p.ev, he_denoise(p.ev, p.ints[1], party_encrypt(&p, 0, "u16", value)));
    ck_assert_int_eq(party_decrypt(&p, p.ints[1]), value);
  }
  party_free(&p);
}
END_TEST

/* The lattice engine's noise model counts on this, within a run and between runs. */
START_TEST(bootstraps_of_equal_ciphertexts_differ) {
  party p = party_new(ON_LATTICE);
  he_program *program = party_compile(&p, "a & c, b & c", "u1");
  const he_int *bit = party_encrypt(&p, 4, "u1", 1),
               *inputs[] = {bit, party_encrypt(&p, 5, "u1", 1), bit};
  void *bytes[4];
  size_t size = 0;
  for (size_t i = 0; i < 4; i++) {
    if (i % 2 == 0)
      require_ok(p.ev, he_program_run(p.ev, p.ints + i, 2, program, inputs, 3));
    require_ok(p.ev, he_int_export(p.ev, &bytes[i], &size, p.ints[i]));
    for (size_t j = 0; j < i; j++)
      ck_assert(memcmp(bytes[i], bytes[j], size) != 0);
  }
  for (size_t i = 0; i < 4; i++)
    he_bytes_free(bytes[i], size);
  he_program_free(program);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, bootstraps_of_equal_ciphertexts_differ);
  tcase_add_loop_test(tests, gates_that_share_their_work_are_right_on_threads, 0, 2);
  tcase_add_loop_test(tests, counts_are_those_of_the_dry_run_for_any_values_and_threads, 0,
                      PARTY_ENGINES);
  tcase_add_loop_test(tests, inputs_may_be_noisy_narrower_or_public, 0, PARTY_ENGINES);
  tcase_add_test(tests, a_program_must_be_declared_and_compiled_for_its_key);
  tcase_add_loop_test(tests, true_noise_is_within_its_bound_at_every_gate, 0, PARTY_KINDS + 1);
  tcase_add_loop_test(tests, a_cancelled_run_leaves_its_output, 0, PARTY_ENGINES);
  tcase_add_loop_test(tests, threads_share_keys_programs_and_values, 0, PARTY_ENGINES);
}
