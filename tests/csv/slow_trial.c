/* Long QT by treatment in a real drug trial, on secure-128. */
#include <stdlib.h>

#include "pipeline.h"

#define COLUMNS "--column qt:0..1023 --column rr:0..2047 --group EXTRT"

/* Every 101st ECG: 52 rows. The counts were computed in the clear. */
START_TEST(a_slice_gives_the_counts_within_150_denoises_a_row) {
  make_keys("");
  shell("awk 'NR == 1 || NR %% 101 == 2' '%s' > slice.csv",
        outside_data("ecg/ecgrdvq_SCR-002.Clinical.Data.csv"));
  ck_assert_str_eq(
      result_of("--csv slice.csv --public-missing " COLUMNS, "'countif(qt*qt > 250*rr)'"),
      "EXTRT,result\nDofetilide,1\nPlacebo,0\nQuinidine Sulph,2\n"
      "Ranolazine,0\nVerapamil HCL,0\n");
  const char *json = shell("cat run.json").out;
  assert_contains(json, "\"denoises\":");
  ck_assert_int_le(strtol(strstr(json, "\"denoises\":") + 11, NULL, 10), 150 * 52);
}
END_TEST

START_TEST(the_whole_table_gives_the_counts_on_the_quick_preset) {
  make_keys("--preset paper-1024");
  shell("ln -s '%s' trial.csv", outside_data("ecg/ecgrdvq_SCR-002.Clinical.Data.csv"));
  ck_assert_str_eq(result_of("--csv trial.csv " COLUMNS, "'countif(qt*qt > 250*rr)'"),
                   "EXTRT,result\nDofetilide,40\nPlacebo,0\nQuinidine Sulph,119\n"
                   "Ranolazine,1\nVerapamil HCL,0\n");
}
END_TEST

void add_tests(TCase *tests) {
  outside_data("ecg");
  tcase_add_test(tests, a_slice_gives_the_counts_within_150_denoises_a_row);
  tcase_add_test(tests, the_whole_table_gives_the_counts_on_the_quick_preset);
}
