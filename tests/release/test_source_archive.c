/* The packaging rules, on a project of a few files. */
#include "support/test.h"

#define PACK "cpack --config 'a tree/build/CPackSourceConfig.cmake' -B out"

START_TEST(only_tracked_files_are_packed) {
  const outcome configured = shell(
      "set -e; mkdir -p 'a tree/examples'; cd 'a tree'; touch LICENSE examples/made-up.csv;"
      "printf '%%s\\n' 'cmake_minimum_required(VERSION 3.21)' 'project(he VERSION 1 LANGUAGES "
      "NONE)' \"include([[$SOURCE/libhe/package/cpack.cmake]])\" >CMakeLists.txt;"
      "cmake -G '" HE_CMAKE_GENERATOR "' -B build");
  ck_assert_msg(configured.status == 0, "%.2000s", configured.err);
  const outcome no_clone = shell(PACK);
  ck_assert_int_ne(no_clone.status, 0);
  assert_contains(no_clone.err, "in a clone");

  const outcome packed =
      shell("set -e; (cd 'a tree'; git init -q; git add CMakeLists.txt LICENSE examples; mkdir k;"
            "touch k/secret.key examples/secret.key examples/patients.csv);" PACK
            " >log; tar -tf out/libhe-1.tar.gz | grep -v '/$' | LC_ALL=C sort");
  ck_assert_msg(packed.status == 0, "%.2000s", packed.err);
  ck_assert_str_eq(packed.out,
                   "libhe-1/CMakeLists.txt\nlibhe-1/LICENSE\nlibhe-1/examples/made-up.csv\n");
}
END_TEST

void add_tests(TCase *tests) {
  if (shell("command -v git").status != 0)
    skip_all("git is not installed");
  tcase_add_test(tests, only_tracked_files_are_packed);
}
