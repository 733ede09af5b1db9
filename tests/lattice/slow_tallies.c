#include <math.h>

#include "lattice/tallies.h"

START_TEST(totals_are_right_beside_every_power_of_two_on_secure_128) {
  rig *r = rig_new(params_with_dimension(HE_LATTICE_MAX_SMALL), false);
  check_totals_at_the_edges(r, (he_kind)_i);
  rig_free(r);
}
END_TEST

/* A tally uses the large key alone, which the tiny parameters share with secure-128. */
START_TEST(full_tallies_have_no_more_noise_than_the_model) {
  static const char *const shapes[] = {"whole columns", "full blocks", "some rows", "weighted"};
  const he_kind kind = _i < SHAPES ? HE_SECRET_KEY : HE_PUBLIC_KEY;
  const int keys = repeats(kind == HE_SECRET_KEY ? 40 : 200);
  moments noise = {0};
  double largest = 0;
  for (int key = 0; key < keys; key++) {
    rig *r = rig_new(tiny_lattice_params(), false);
    largest = fmax(largest, measure_tallies(&noise, r, kind, (shape)(_i % SHAPES), 11));
    rig_free(r);
  }
  printf("%s key, %s: %d keys, %.0f tallies, deviation %.2f of the model's, largest %.1f\n",
         kind == HE_SECRET_KEY ? "secret" : "public", shapes[_i % SHAPES], keys, noise.count,
         sqrt(moments_variance(&noise)), largest);
  /* The model is exact under the secret key, so only the error of the sample is allowed for. */
  ck_assert_double_lt(moments_variance(&noise),
                      kind == HE_SECRET_KEY ? 1 + 4 * sqrt(2 / noise.count) : 1);
  ck_assert_double_lt(largest, 6);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, totals_are_right_beside_every_power_of_two_on_secure_128,
                      HE_SECRET_KEY, HE_PUBLIC_KEY + 1);
  tcase_add_loop_test(tests, full_tallies_have_no_more_noise_than_the_model, 0, 2 * SHAPES);
}
