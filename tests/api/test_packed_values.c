/* Single values whose bits are slices. */
#include "base/memory.h"
#include "support/party.h"

static he_int *encrypt_packed(party *p, size_t index, const he_key *key, const char *type,
                              int64_t value) {
  require_ok(p->ev, he_evaluator_set_layout(p->ev, HE_LAYOUT_PACKED));
  require_ok(p->ev, he_encrypt(p->ev, p->ints[index], key, type, value));
  require_ok(p->ev, he_evaluator_set_layout(p->ev, HE_LAYOUT_AUTOMATIC));
  return p->ints[index];
}

static void check_storage(party *p, const he_int *a, const he_int *compact) {
  he_table *table = NULL;
  he_int *out = p->ints[7];
  require_ok(p->ev, he_int_save(p->ev, "a.he", a));
  require_ok(p->ev, he_table_load(p->ev, &table, "a.he"));
  ck_assert_int_eq(he_table_layout(table), HE_LAYOUT_PACKED);
  he_table_free(table);
  require_ok(p->ev, he_int_load(p->ev, out, "a.he"));
  ck_assert_int_eq(party_decrypt(p, out), -3);
  require_ok(p->ev, he_table_of_values(p->ev, &table, (const char *[]){"c", "a"},
                                       (const he_int *[]){compact, a}, 2));
  ck_assert_int_eq(he_table_layout(table), HE_LAYOUT_MIXED);
  ck_assert_str_eq(party_print(p, table), "1,-3\n");
  he_table_free(table);
  double noise = 0;
  require_ok(p->ev, he_noise_measure(p->ev, &noise, p->secret, a));
  ck_assert(noise <= he_noise_bound(a) && he_noise_bound(a) <= he_params_noise_limit(p->params));
}

static void check_operations(party *p, const he_int *a, const he_int *b, const he_int *compact) {
  static const struct {
    he_status (*call)(he_evaluator *, he_int *, const he_int *, const he_int *);
    int64_t result;
  } operations[] = {{he_add, -1}, {he_mul, -6}, {he_div, -1}, {he_lt, 1},
                    {he_xor, -1}, {he_max, 2},  {he_shl, -12}};
  he_int *out = p->ints[7], *carry = p->ints[6];
  for (size_t i = 0; i < HE_COUNT_OF(operations); i++) {
    require_ok(p->ev, operations[i].call(p->ev, out, a, b));
    ck_assert_int_eq(party_decrypt(p, out), operations[i].result);
  }
  require_ok(p->ev, he_cast(p->ev, out, a, "u3"));
  ck_assert_int_eq(party_decrypt(p, out), 5);
  require_ok(p->ev, he_denoise(p->ev, out, a));
  ck_assert_int_eq(party_decrypt(p, out), -3);
  require_ok(p->ev, he_copy(p->ev, out, a));
  ck_assert_int_eq(party_decrypt(p, out), -3);
  const he_int *one = encrypt_packed(p, 5, p->secret, "u1", 1);
  require_ok(p->ev, he_full_adder(p->ev, out, carry, one, one, compact));
  ck_assert(party_decrypt(p, out) == 1 && party_decrypt(p, carry) == 1);
}

static void check_program(party *p, const he_int *const inputs[3]) {
  he_program *program = party_parse(p, "a * b + a + b + c");
  he_cost *cost = NULL;
  for (size_t i = 0; i < 3; i++)
    require_ok(p->ev, he_program_declare_like(p->ev, program, he_program_input_name(program, i),
                                              inputs[i]));
  require_ok(p->ev, he_program_compile(p->ev, program, p->params));
  require_ok(p->ev, he_program_cost(p->ev, &cost, program, inputs, 3));
  he_evaluator_reset(p->ev);
  require_ok(p->ev, he_program_run(p->ev, &p->ints[7], 1, program, inputs, 3));
  ck_assert_int_eq(party_decrypt(p, p->ints[7]), -6);
  ck_assert(he_evaluator_figure(p->ev, HE_DENOISES) == he_cost_figure(cost, 0, HE_DENOISES));
  ck_assert(he_evaluator_figure(p->ev, HE_HAND_OVERS) == 5);
  ck_assert(he_cost_figure(cost, 0, HE_HAND_OVERS) == 5);
  he_cost_free(cost);
  he_program_free(program);
}

START_TEST(packed_values_serve_wherever_others_do) {
  party p = party_new(ON_SLICES);
  const he_int *a = encrypt_packed(&p, 0, p.secret, "i3", -3);
  const he_int *b = encrypt_packed(&p, 1, p.public, "u2", 2);
  const he_int *c = party_encrypt(&p, 2, "u1", 1);
  ck_assert_int_eq(party_decrypt(&p, b), 2);
  check_storage(&p, a, c);
  check_operations(&p, a, b, c);
  check_program(&p, (const he_int *[]){a, b, c});
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, packed_values_serve_wherever_others_do);
}
