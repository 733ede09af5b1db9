#include "support/test.h"

#define CHECK_CIRCLES "\"$SOURCE/scripts/check-circles\" "

START_TEST(no_files_form_a_circle) {
  const outcome found = shell(CHECK_CIRCLES "'%s'", HE_BINARY_DIR);
  ck_assert_msg(found.status == 0, "%.2000s", found.err);
}
END_TEST

START_TEST(circles_of_calls_and_of_includes_are_named) {
  const outcome found =
      shell("mkdir -p libhe apps/x bench build/libhe/CMakeFiles/x.dir && cd libhe &&"
            "echo 'void b(void); void a(void) { b(); }' >ping.c &&"
            "echo 'void a(void); void b(void) { a(); }' >pong.c && cc -c ping.c pong.c &&"
            "for f in ping pong; do mv $f.o ../build/libhe/CMakeFiles/x.dir/$f.c.o; done &&"
            "cd ../apps/x && touch hen.h && echo '#include \"egg.h\"' >hen.c &&"
            "echo '#include \"x/hen.h\"' >egg.h && cd ../.. &&" CHECK_CIRCLES "build .");
  ck_assert_int_eq(found.status, 1);
  assert_contains(found.err, "libhe/ping.c");
  assert_contains(found.err, "apps/x/egg");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, no_files_form_a_circle);
  tcase_add_test(tests, circles_of_calls_and_of_includes_are_named);
}
