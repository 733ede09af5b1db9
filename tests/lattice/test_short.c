/* A short run's rounding, against what the noise model allows for it. */
#include <math.h>

#include "base/endian.h"
#include "engine/lattice/noise.h"
#include "engine/lattice/runs.h"
#include "support/test.h"

/* Every value of the five bits that decide the rounding, in both halves of a shared byte. */
enum { COUNT = 64 };

START_TEST(the_rounding_has_no_bias_and_fits_the_budgets) {
  uint8_t bytes[HE_SEED_BYTES + 4 * COUNT] = {0};
  uint32_t bodies[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    bodies[i] = (_i ? UINT32_MAX : (uint32_t)random_word()) << 5 | (uint32_t)i / 2;
    he_store_u32(bytes + HE_SEED_BYTES + 4 * i, bodies[i]);
  }
  he_lattice_shorten(bytes, COUNT);
  const he_packed run = {HE_PACKED_SHORT, COUNT, bytes};
  he_lattice_run_reader reader;
  he_lattice_run_reader_init(&reader);
  double sum = 0, squares = 0;
  for (size_t i = 0; i < COUNT; i++) {
    he_lattice_bit bit = {0};
    he_lattice_add_stored(&bit, &reader, &run, i, 1);
    const double error = (int32_t)(bit.body - bodies[i]);
    sum += error;
    squares += error * error;
  }
  const double fresh = pow(HE_LATTICE_FINE_SECRET_DEVIATION / 0x1p14, 2),
               variance = fresh + squares / COUNT;
  ck_assert(sum == 0);
  ck_assert_double_le(sqrt(variance) * 0x1p14, HE_LATTICE_SHORT_DEVIATION);
  ck_assert_double_le(variance * HE_LATTICE_SHORT_TALLY_SQUARES,
                      fresh * HE_LATTICE_SECRET_TALLY_SQUARES);
  ck_assert_int_ge(HE_LATTICE_SHORT_TALLY_SQUARES, 1 << HE_LATTICE_SECRET_FINE_BITS);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_rounding_has_no_bias_and_fits_the_budgets, 0, 2);
}
