/* Owner and server apart: keygen, encrypt, run, decrypt and info on single values. */
#include "command.h"

#include <stdlib.h>

#define RUN "he run --key k/eval.key "
#define DECRYPT "he decrypt --key k/secret.key "
#define OTHER_KEYS "he keygen --preset paper-1024 --out j; "

START_TEST(a_server_computes_without_the_secret_key) {
  check_owner_and_server("paper-1024");
}
END_TEST

START_TEST(the_default_preset_is_secure_and_its_files_are_small) {
  ck_assert_str_eq(text_at(json_from("he keygen --json --out k"), "preset"), "secure-128");
  prints("he encrypt --key k/secret.key --out x.he x=-1; he encrypt --key k/public.key --out y.he "
         "y:u2=2;" RUN "--out r.he 'u2(x) + y' x.he y.he;" DECRYPT "r.he",
         "5\n");
  ck_assert_int_le(file_bytes("k/eval.key"), 25000000);
  ck_assert_int_le(file_bytes("x.he"), 1000);
  ck_assert(number_at(json_from("he explain --json --preset small 1"), "eval_key_bytes") <= 500000);
}
END_TEST

START_TEST(results_feed_the_next_run_on_either_kernel) {
  make_values("toy");
  prints("he encrypt --portable --key k/public.key --out c.he c:u2=3;" RUN
         "--out r.he 's = a + b; d = a > b; s, d' in.he;" RUN
         "--portable --out r2.he 'd ? s + c : a' r.he c.he in.he;" DECRYPT
         "--portable r.he;" DECRYPT "r2.he",
         "93\n1\n96\n");
}
END_TEST

START_TEST(run_takes_wrap_files_and_circuits) {
  make_values("paper-1024");
  prints("echo 'a + a' >p;" RUN "--wrap i8 --threads 2 -f p --out r.he in.he;" DECRYPT "r.he;"
         "he explain --emit-circuit c 'a*b' a:u4 b:u4 >log;"
         "he encrypt --key k/public.key --out w.he in1:u4=13 in2:u4=11;" RUN
         "--circuit c --out r.he w.he;" DECRYPT "r.he",
         "-56\n143\n");
  assert_contains(succeeds(RUN "--out r.he a in.he w.he").err, "uses nothing from w.he");
}
END_TEST

START_TEST(many_names_each_keep_their_value) {
  succeeds("he keygen --preset paper-1024 --out k; seq -s + -f a%g 1 2 999 >p;"
           "seq 1000 | sed 's/.*/a&:u10=&/' >values");
  const outcome result = prints("he eval -f p $(sed '2d; 6~2d' values)", "250000\n");
  assert_contains(result.err, "does not use the input a4");
  ck_assert_int_eq(count_of(result.err, "does not use"), 1);
  prints("he encrypt --key k/secret.key --out in.he $(cat values);" RUN
         "-f p --out r.he in.he;" DECRYPT "r.he",
         "250000\n");
  is_refused((refusal){"he eval -f p $(cat values) a700=1", 2, "a700 is given twice"});
}
END_TEST

START_TEST(two_encryptions_differ_and_widths_do_not) {
  make_values("paper-1024");
  succeeds("for key in secret public; do for f in a b; do "
           "he encrypt --key k/$key.key --out $f x=1; done; if cmp a b; then false; fi; done;"
           "he encrypt --key k/public.key --out b x=-2000000000");
  ck_assert_int_eq(file_bytes("a"), file_bytes("b"));
}
END_TEST

START_TEST(json_describes_every_step_and_file) {
  char *fingerprint = strdup(
      text_at(json_from("he keygen --json --preset paper-1024 --out new/k/"), "fingerprint"));
  prints("mv new/k k; stat -c %a k/secret.key", "600\n");
  const json_t *step = json_from("he encrypt --json --key k/secret.key --out in.he a=5 b:0..9=2");
  ck_assert(number_at(step, "bytes") == file_bytes("in.he") && number_at(step, "rows") == 1);
  step = json_from(RUN "--json --out r.he 'b*b, a' in.he");
  ck_assert_str_eq(text_at(step, "out"), "r.he");
  ck_assert(number_at(step, "bits") == 7 && number_at(step, "eval_seconds") > 0);
  ck_assert(!json_object_get(step, "value") && number_at(step, "security_bits") <= 30);
  step = json_from(DECRYPT "--json r.he");
  ck_assert_str_eq(text_at(step, "value"), "4");
  ck_assert_uint_eq(json_array_size(json_object_get(step, "values")), 2);

  static const char *const kinds[][3] = {
      {"he info --json k/secret.key", "he info k/secret.key", "secret key"},
      {"he info --json k/public.key", "he info k/public.key", "public key"},
      {"he info --json k/eval.key", "he info k/eval.key", "evaluation key"},
      {"he info --json in.he", "he info in.he", "ciphertexts"}};
  for (int i = 0; i < COUNT(kinds); i++) {
    assert_contains(succeeds(kinds[i][1]).out, kinds[i][2]);
    step = json_from(kinds[i][0]);
    ck_assert_str_eq(text_at(step, "kind"), kinds[i][2]);
    ck_assert_str_eq(text_at(step, "fingerprint"), fingerprint);
    ck_assert(number_at(step, "bytes") == file_bytes(strrchr(kinds[i][0], ' ') + 1));
  }
  ck_assert_str_eq(text_at(json_array_get(json_object_get(step, "columns"), 0), "type"), "i32");
  free(fingerprint);
}
END_TEST

#define FULL_DISK "ulimit -f 1; "
static const refusal REFUSALS[] = {
    {OTHER_KEYS "he decrypt --key j/secret.key in.he", 1, "wrong key: in.he"},
    {OTHER_KEYS "he run --key j/eval.key --out old.he a in.he", 1, "wrong key: in.he"},
    {OTHER_KEYS "he encrypt --key j/public.key --out j/c.he c=1;" RUN
                "--out old.he a+c in.he j/c.he",
     1, ", and j/c.he to key"},
    {"he run --key k/secret.key --out old.he a in.he", 1, "a server that holds it can read"},
    {"he run --key k/public.key --out old.he a in.he", 1, "computing takes eval.key"},
    {"he decrypt --key k/eval.key in.he", 1, "only secret.key decrypts"},
    {"he decrypt --key in.he in.he", 1, "in.he is a file of ciphertexts"},
    {"he encrypt --key k/eval.key --out old.he a=1", 1, "takes secret.key or public.key"},
    {DECRYPT "k/public.key", 1, "public key"},
    {"he eval -f k/secret.key", 2, "a secret key, not a program"},
    {"head -c -1 in.he | " DECRYPT "/dev/stdin", 1, "/dev/stdin"},
    {DECRYPT "absent.he", 1, "absent.he"},
    {DECRYPT "in.he >/dev/full", 1, "cannot write to standard output"},
    {"he info \"$SOURCE/CMakeLists.txt\"", 1, "not a"},
    {"he info k", 1, "k"},
    {RUN "--out old.he 'a + c' in.he", 2, "\n  a + c\n      ^\n"},
    {RUN "--out old.he 'a / 0' in.he", 2, "zero"},
    {RUN "--out old.he in.he", 2, "a program and at least one encrypted file"},
    {RUN "--out ./in.he a in.he", 1, "would overwrite the input in.he"},
    {"mkdir j; ln in.he j/link;" RUN "--out j/link a in.he", 1, "would overwrite the input"},
    {RUN "--out k/secret.key a in.he", 1, "a key is never overwritten"},
    {RUN "--out k a in.he", 1, "it is a folder"},
    {RUN "--out /dev/null a in.he", 1, "not a regular file"},
    {RUN "--out absent/r.he a in.he", 1, "cannot write absent/r.he"},
    {"he encrypt --key k/secret.key --out k/public.key a=1", 1, "a key is never overwritten"},
    {"he encrypt --key k/secret.key --out old.he a=3000000000", 2, "as in a:i64"},
    {"he encrypt --key k/secret.key --out old.he a:u4=16", 2, "16"},
    {"he encrypt --key k/secret.key --out old.he a=1 a=2", 2, "given twice"},
    {"he encrypt --key k/secret.key --out old.he 2a=1", 2, "not an input"},
    {"he encrypt --key k/secret.key --out old.he", 2, "nothing to encrypt"},
    {"he keygen --preset large --out k", 1, "k/secret.key already exists"},
    {"he keygen --preset large --out old.he", 1, "cannot write in old.he"},
    {"he keygen --preset large --out old.he/", 1, "cannot write in old.he/"},
    {"he keygen --slots 2 --out new", 2, "slot"},
    {FULL_DISK "he encrypt --key k/secret.key --out old.he a=1", 1, "old.he"},
    {FULL_DISK RUN "--out old.he a*b in.he", 1, "old.he"},
    {FULL_DISK "he eval --trace old.csv 100*100", 1, "old.csv: File too large"},
    {"ulimit -f 100; he keygen --preset paper-1024 --out new/k", 1, "new/k/eval.key"},
};

#define CHECKSUMS "rm -rf j; find . -type f -exec cksum {} + -o -print | sort"

START_TEST(a_refusal_leaves_every_file_as_it_was) {
  make_values("paper-1024");
  succeeds("cp in.he old.he; he eval --trace old.csv 1");
  char *before = strdup(succeeds(CHECKSUMS).out);
  for (int i = 0; i < COUNT(REFUSALS); i++) {
    is_refused(REFUSALS[i]);
    require(strcmp(succeeds(CHECKSUMS).out, before) == 0, "%s changed the files",
            REFUSALS[i].command);
  }
  free(before);
}
END_TEST

START_TEST(keygen_adds_nothing_beside_one_old_key) {
  is_refused((refusal){"mkdir k; echo old >k/public.key; he keygen --out k", 1, "already exists"});
  prints("ls k; cat k/public.key", "public.key\nold\n");
}
END_TEST

static const char *const DAMAGED[][2] = {
    {"in.he", DECRYPT "bad"},
    {"in.he", RUN "--out r.he a bad"},
    {"k/secret.key", "he decrypt --key bad in.he"},
    {"k/public.key", "he encrypt --key bad --out r.he a=1"},
    {"k/eval.key", "he run --key bad --out r.he a in.he"},
    {"k/eval.key", "he info bad"},
};

START_TEST(damage_never_gives_a_number) {
  make_values("paper-1024");
  size_t size = 0;
  char *bytes = read_file(DAMAGED[_i][0], &size);
  const size_t places[] = {0, 8, 20, random_below(200), random_below(size), size - 1};
  for (int i = 0; i < COUNT(places); i++) {
    bytes[places[i]] ^= 1;
    write_file("bad", bytes, size);
    bytes[places[i]] ^= 1;
    is_refused((refusal){DAMAGED[_i][1], 1, places[i] == 8 ? "version" : "bad"});
  }
  write_file("bad", bytes, size - 1);
  is_refused((refusal){DAMAGED[_i][1], 1, "truncated"});
  prints("ls", "bad\nin.he\nk\n");
  free(bytes);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_server_computes_without_the_secret_key);
  tcase_add_test(tests, the_default_preset_is_secure_and_its_files_are_small);
  tcase_add_test(tests, results_feed_the_next_run_on_either_kernel);
  tcase_add_test(tests, run_takes_wrap_files_and_circuits);
  tcase_add_test(tests, many_names_each_keep_their_value);
  tcase_add_test(tests, two_encryptions_differ_and_widths_do_not);
  tcase_add_test(tests, json_describes_every_step_and_file);
  tcase_add_test(tests, a_refusal_leaves_every_file_as_it_was);
  tcase_add_test(tests, keygen_adds_nothing_beside_one_old_key);
  tcase_add_loop_test(tests, damage_never_gives_a_number, 0, COUNT(DAMAGED));
}
