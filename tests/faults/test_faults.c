#include "base/output.h"
#include "faults/faults.h"
#include "faults/sweep.h"
#include "support/party.h"

#include <stdlib.h>

START_TEST(every_failed_read_or_write_is_a_clean_error) {
  sweep(party_kind_for(_i), _i, FAULT_OF_FILES, 1);
}
END_TEST

START_TEST(a_sample_of_failed_allocations_are_clean_errors) {
  sweep(_i / SCENARIO_COUNT, _i % SCENARIO_COUNT, FAULT_OF_MEMORY, 23);
}
END_TEST

START_TEST(a_chunk_can_be_computed_after_memory_ran_out) {
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  he_program *program = party_parse(&p, "x");
  require_ok(p.ev, he_encoder_new(p.ev, &encoder, p.secret, NULL, NULL, NULL));
  require_ok(p.ev, he_encoder_add_column(p.ev, encoder, "x", "u1", NULL));
  require_ok(p.ev, he_encoder_add_row(p.ev, encoder, NULL, &(mpz_srcptr){NULL}, 1));
  require_ok(p.ev, he_encoder_finish(p.ev, &table, encoder));
  bool struck = true;
  for (long calls = 0, leaked; struck; calls++) {
    he_job *job = NULL;
    void *bytes = NULL;
    size_t size = 0;
    require_ok(p.ev, he_job_new(p.ev, &job, program, (const he_table *[]){table}, 1, 0));
    fault_arm(FAULT_OF_MEMORY, calls);
    const he_status status = he_job_compute_chunk(p.ev, &bytes, &size, job, 0);
    struck = fault_disarm(&leaked);
    if (status != HE_OK)
      require_ok(p.ev, he_job_compute_chunk(p.ev, &bytes, &size, job, 0));
    he_bytes_free(bytes, size);
    he_job_free(job);
  }
  he_program_free(program);
  he_table_free(table);
  he_encoder_free(encoder);
  party_free(&p);
}
END_TEST

static void put_a_readable_file_in_the_way(void) {
  ck_assert_int_eq(shell("touch secret.key && chmod 644 secret.key").status, 0);
}

START_TEST(a_secret_key_stays_private_though_a_file_came_and_went) {
  he_output output;
  he_error error = {0};
  fault_before_open(put_a_readable_file_in_the_way);
  ck_assert_int_eq(he_output_open(&output, "secret.key", HE_CREATE_PRIVATE, &error), HE_OK);
  ck_assert_int_eq(remove("secret.key"), 0);
  ck_assert_int_eq(he_output_commit(&output, &error), HE_OK);
  he_output_close(&output);
  ck_assert_str_eq(shell("stat -c %%a secret.key").out, "600\n");
}
END_TEST

START_TEST(a_file_system_without_permissions_gets_no_secret) {
  party p = party_new(ON_INTEGERS);
  fault_force_mode(0777);
  require_refused(p.ev, he_key_save(p.ev, "secret.key", p.secret), HE_ERR_IO, "mode 0777");
  require_refused(p.ev, he_bytes_save_private(p.ev, "noise", "1", 1, "1"), HE_ERR_IO, "mode 0777");
  require_refused(p.ev, he_path_check(p.ev, "noise", "1"), HE_ERR_IO, "mode 0777");
  require_ok(p.ev, he_key_save(p.ev, "public.key", p.public));
  ck_assert_str_eq(shell("ls -A").out, "public.key\n");
  party_free(&p);
}
END_TEST

static const char *const MISHAPS[][2] = {{"rename", "true"},
                                         {"linkat", "true"},
                                         {"", "echo mine >out/t.he"},
                                         {"", "mkdir out/t.he"},
                                         {"", "rm -r out"}};

START_TEST(a_finished_table_is_kept_if_it_cannot_take_its_name) {
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t cell;
  ck_assert(shell("mkdir out").status == 0 && setenv("TMPDIR", ".", 1) == 0);
  require_ok(p.ev, he_encoder_new(p.ev, &encoder, p.secret, "out/t.he", NULL, NULL));
  require_ok(p.ev, he_encoder_add_column(p.ev, encoder, "x", "u3", NULL));
  require_ok(p.ev, he_encoder_add_row(p.ev, encoder, NULL,
                                      &(mpz_srcptr){mpz_roinit_n(cell, &(mp_limb_t){5}, 1)}, 1));
  fault_refuse(MISHAPS[_i][0]);
  ck_assert_int_eq(shell("%s", MISHAPS[_i][1]).status, 0);
  require_refused(p.ev, he_encoder_finish(p.ev, NULL, encoder), HE_ERR_IO, "kept as ");
  he_encoder_free(encoder);
  char *kept = strdup(strstr(he_message(p.ev), "kept as ") + strlen("kept as "));
  require_ok(p.ev, he_table_load(p.ev, &table, kept));
  ck_assert_str_eq(party_print(&p, table), "5\n");
  ck_assert_str_eq(shell("cat out/t.he").out, strstr(MISHAPS[_i][1], "mine") ? "mine\n" : "");
  free(kept);
  he_table_free(table);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_file_system_without_permissions_gets_no_secret);
  tcase_add_loop_test(tests, a_finished_table_is_kept_if_it_cannot_take_its_name, 0,
                      sizeof MISHAPS / sizeof *MISHAPS);
  tcase_add_test(tests, a_secret_key_stays_private_though_a_file_came_and_went);
  tcase_add_test(tests, a_chunk_can_be_computed_after_memory_ran_out);
  tcase_add_loop_test(tests, every_failed_read_or_write_is_a_clean_error, 0, FIRST_ON_SLICES);
  tcase_add_loop_test(tests, a_sample_of_failed_allocations_are_clean_errors, 0,
                      PARTY_KINDS * SCENARIO_COUNT);
}
