/* The library's saving calls, beside files and descriptors that are not its own. */
#include "support/party.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(no_call_replaces_a_foreign_file) {
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  he_job *job = NULL;
  void *bytes = NULL;
  size_t size = 0;
  he_program *program = party_parse(&p, "value");
  write_text("notes", "mine\n");
  require_ok(p.ev, he_int_export(p.ev, &bytes, &size, party_encrypt(&p, 0, "u1", 1)));
  require_ok(p.ev, he_table_import(p.ev, &table, bytes, size));
  require_ok(p.ev, he_job_new(p.ev, &job, program, (const he_table *[]){table}, 1, 0));
#define SPARES(call) require_refused(p.ev, call, HE_ERR_IO, "not overwritten")
  SPARES(he_int_save(p.ev, "notes", p.ints[0]));
  SPARES(he_table_save(p.ev, "notes", table));
  SPARES(he_encoder_new(p.ev, &encoder, p.secret, "notes", NULL, NULL));
  SPARES(he_job_start(p.ev, job, "notes", NULL));
  SPARES(he_bytes_save(p.ev, "notes", bytes, size));
  SPARES(he_bytes_save(p.ev, "notes", "mi", 2));
  SPARES(he_bytes_save(p.ev, "notes", NULL, 0));
  SPARES(he_bytes_save_private(p.ev, "notes", "x", 1, ""));
  SPARES(he_path_check(p.ev, "notes", NULL));
  ck_assert_str_eq(shell("ls -A; cat notes").out, "notes\nmine\n");
  require_ok(p.ev, he_bytes_save(p.ev, "notes", "mine\nmore\n", 10));
  ck_assert_str_eq(shell("cat notes").out, "mine\nmore\n");
  he_job_free(job);
  he_table_free(table);
  he_bytes_free(bytes, size);
  he_program_free(program);
  party_free(&p);
}
END_TEST

START_TEST(files_keep_off_the_standard_descriptors) {
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = NULL;
  he_table *written = NULL, *loaded = NULL;
  const int saved = fcntl(_i, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  ck_assert_int_eq(close(_i), 0);
  const bool failed = he_encoder_new(p.ev, &encoder, p.secret, "t.he", NULL, NULL) ||
                      he_encoder_add_column(p.ev, encoder, "x", "u1", NULL) ||
                      he_encoder_finish(p.ev, &written, encoder) ||
                      he_table_load(p.ev, &loaded, "t.he");
  const bool is_closed = fcntl(_i, F_GETFD) < 0;
  ck_assert(dup2(saved, _i) == _i && !failed && is_closed);
  he_table_free(loaded);
  he_table_free(written);
  he_encoder_free(encoder);
  party_free(&p);
}
END_TEST

enum { NOBODY = 65534 };

static bool can_be_nobody(void) {
  return geteuid() == 0 && seteuid(NOBODY) == 0 && seteuid(0) == 0;
}

START_TEST(another_users_file_in_a_sticky_folder_is_refused_at_the_start) {
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = NULL;
  ck_assert_int_eq(shell("touch t.he && chmod 666 t.he && chmod 1777 . && chmod 711 ..").status, 0);
  ck_assert_int_eq(seteuid(NOBODY), 0);
  const he_status status = he_encoder_new(p.ev, &encoder, p.secret, "t.he", NULL, NULL);
  ck_assert_int_eq(seteuid(0), 0);
  require_refused(p.ev, status, HE_ERR_IO, "sticky");
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, no_call_replaces_a_foreign_file);
  tcase_add_loop_test(tests, files_keep_off_the_standard_descriptors, 0, STDERR_FILENO + 1);
  if (can_be_nobody())
    tcase_add_test(tests, another_users_file_in_a_sticky_folder_is_refused_at_the_start);
  else
    puts("skipped one test: only root can be two users");
}
