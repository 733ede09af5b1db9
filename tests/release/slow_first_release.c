/* The first release, built from the history, writes on secure-128, and today's build computes. Its
 * evaluation key is too large to keep in format-1. */
#include "support/test.h"

#define RELEASE "c224e0c"
#define OLD "old/build/bin/he "
#define RUN "he run --key k/eval.key --out r.he "
#define DECRYPT "; he decrypt --key k/secret.key r.he"
#define COLUMN " --csv t.csv --column x:u4 --group ward"

static void prints(const char *command, const char *expected) {
  const outcome result = shell("set -e; %s", command);
  ck_assert_msg(result.status == 0 && strcmp(result.out, expected) == 0,
                "%s: status %d, \"%.500s\": %.1500s", command, result.status, result.out,
                result.err);
}

START_TEST(todays_build_computes_on_what_the_first_release_wrote) {
  prints("mkdir old; git -C \"$SOURCE\" archive " RELEASE " | tar -x -C old;"
         "cmake -S old -B old/build -DHE_BUILD_TESTS=OFF -DHE_BUILD_BENCH=OFF >log;"
         "cmake --build old/build --parallel \"$(nproc)\" >log",
         "");
  write_text("t.csv", "ward,x\nA,3\nB,15\nA,\nA,9\nB,1\n");
  prints(OLD "keygen --out k;" OLD "encrypt --key k/secret.key --out a.he a:i8=100;" OLD
             "encrypt --key k/public.key --out b.he b:i4=-7; for key in secret public; do " OLD
             "encrypt --key k/$key.key --out old-$key.he" COLUMN "; done;" OLD
             "run --key k/eval.key --out s.he 's = a + b' a.he b.he",
         "");

  prints(RUN "'a*b - b, s + 1' a.he b.he s.he" DECRYPT, "-693\n94\n");
  prints(RUN "'y = x + b' old-secret.he b.he" DECRYPT, "ward,y\nA,-4\nB,8\nA,NA\nA,2\nB,-6\n");
  prints(RUN "'s = sum(x); m = max(x); s, m' old-public.he" DECRYPT, "ward,s,m\nA,12,9\nB,16,15\n");

  write_text("t.csv", "ward,x\nB,2\nC,7\n");
  prints("for key in secret public; do he encrypt --key k/$key.key --out new-$key.he" COLUMN
         "; done;" RUN "'s = sum(x); n = count(x); s, n' old-*.he new-*.he" DECRYPT,
         "ward,s,n\nA,24,4\nB,36,6\nC,14,2\n");

  if (shell("command -v he-genome").status != 0)
    return;
  prints(
      "ln -s \"$SOURCE\"/examples/genome/* .; for key in secret public; do old/build/bin/he-genome "
      "encrypt --key k/$key.key --score score.txt --out g.he samples.vcf; he-genome score --key "
      "k/eval.key --score score.txt --out r.he g.he" DECRYPT "; done | sort -u",
      "S1,0.783300\nS2,1.625000\nS3,-0.250000\nsample,score\n");
}
END_TEST

void add_tests(TCase *tests) {
  if (shell("git -C '%s' cat-file -e " RELEASE "^{commit}", source_path(".")).status != 0)
    skip_all("commit " RELEASE " is not here: this is no git clone, or a shallow one");
  tcase_add_test(tests, todays_build_computes_on_what_the_first_release_wrote);
}
