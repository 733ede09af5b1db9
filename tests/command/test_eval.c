#include "command.h"

#include <stdio.h>
#include <stdlib.h>

#define HALF_ADDER "2 4\n2 1 1\n2 1 1\n\n2 1 0 1 2 XOR\n2 1 0 1 3 AND\n"

static const struct {
  const char *command, *output;
} RESULTS[] = {
    {"he eval '13 * (16 - 4)'", "156\n"},
    {"he eval '" FIRST_EXPRESSION "'", "243\n"},
    {"he eval '" SECOND_EXPRESSION "'", "294\n"},
    {"he eval '" THIRD_EXPRESSION "'", "-16527332\n"},
    {"he eval '-21/7'", "-3\n"},
    {"he eval '-f*2' f=4", "-8\n"},
    {"he eval '--x+1' x=4", "5\n"},
    {"he eval -- -h h=4", "-4\n"},
    {"he eval 'a*b - b' a:i8=100 --preset=paper-2048 b:i8=-7 --portable", "-693\n"},
    {"he eval 'a, b, c, d, e' a=0x1F b=-0b101 c=010 d=−3 'e : -5..5 = +4'", "31\n-5\n10\n-3\n4\n"},
    {"he eval 'a+1' a=123456789012345678901234567890", "123456789012345678901234567891\n"},
    {"he eval --wrap i8 'a+1' a=127", "-128\n"},
    {"he eval --public-literals 'a*300/7' a:u8=200", "8571\n"},
    {"he eval --public-literals '2+2'", "4\n"},
    {"he eval 'min(x,y)+y' x:i8=-93 y:i16=-105", "-210\n"},
    {"printf '# area\\nw = 3\\nw * h\\n' >p; he eval -f p h=5", "15\n"},
    {"printf '\\357\\273\\277w = 3 # c\\r\\n\\r\\nw * h\\r\\n' | he eval -f - h=5", "15\n"},
    {"printf 'w = 3 # c\\rw * h\\r' | he eval -f - h=5", "15\n"},
    {"printf 'w = 3\\r\\nw × h' | iconv -f UTF-8 -t UTF-16 | he eval --file - h=5", "15\n"},
    {"printf '" HALF_ADDER "' >c; he eval --circuit c 1 0x1", "0\n1\n"},
    {"he explain --emit-circuit c 'u12(a+b)' a:u8 b:u8 >log; he eval --circuit c F0 0b", "0fb\n"},
};

START_TEST(standard_output_holds_the_result_alone) {
  prints(RESULTS[_i].command, RESULTS[_i].output);
}
END_TEST

/* A key on large would take minutes, so these also show that mistakes come before keys. */
#define LARGE "he eval --preset large "
static const refusal MISTAKES[] = {
    {LARGE "'1 + * 2'", 2, "\n  1 + * 2\n      ^\n"},
    {LARGE "'2 × 3 ÷ ) 4'", 2, "\n  2 × 3 ÷ ) 4\n          ^\n"},
    {LARGE "'a + speed' a=1", 2,
     "unknown name 'speed'; give it a value, as in speed=5\n"
     "  a + speed\n      ^^^^^\n"},
    {"printf 'a = 1\\n\\tb = a +* 2\\n' >p; " LARGE "-f p", 2, "p, line 2, column 9: "},
    {"he eval --preset paper-1000 1", 2, "paper-1000"},
    {LARGE "a a:i8=128", 2, "a: 128 is outside"},
    {LARGE "--wrap u8 a a=-1", 2, "-1"},
    {LARGE "a a:float=1", 2, "float"},
    {LARGE "a a=1.5x", 2, "a: '1.5x' is not a whole number"},
    {LARGE "a 'a=1 000'", 2, "not a whole number"},
    {LARGE "a a=", 2, "not a whole number"},
    {LARGE "a a:i8", 2, "'a:i8' is not an input such as"},
    {LARGE "a a=1 a=2", 2, "a is given twice"},
    {LARGE "1 + 2", 2, "in quotes"},
    {LARGE "--wrap 0..9 1", 2, "--wrap"},
    {LARGE "--wrap x", 2, "--wrap"},
    {LARGE "'9^9^9'", 2, "bits"},
    {LARGE "'2^1000000'", 2, "bits"},
    {LARGE "\"$(printf '~a, %.0s' $(seq 200)) a\" a:i8000=1", 2, "of memory"},
    {LARGE "\"$(printf '(%.0s' $(seq 20000))1\"", 2, "nest"},
    {LARGE "--public-literals 'a/0' a=1", 2, "zero"},
    {LARGE "''", 2, "empty"},
    {LARGE "-f absent", 1, "cannot read absent"},
    {LARGE "-f .", 1, "cannot read ."},
    {"printf 'a\\000b' >p; " LARGE "-f p", 2, "not a program"},
    {"truncate -s 17M p; " LARGE "-f p", 2, "limit of 16 MiB"},
    {LARGE "--trace absent/t.csv 1", 1, "cannot write absent/t.csv"},
    {"echo 1 >p; " LARGE "--trace ./p -f p", 1, "would overwrite the input p"},
    {LARGE "--trace t.csv", 2, "and needs a program"},
    {LARGE "--circuit c -f p", 2, "do not go together"},
    {"printf '" HALF_ADDER "' >c; " LARGE "--circuit c 1", 2, "takes 2 hex values, not 1"},
    {"printf '" HALF_ADDER "' >c; " LARGE "--circuit c 1 2", 2, "input 2: 2 does not fit"},
    {"printf '" HALF_ADDER "' >c; " LARGE "--circuit c g 1", 2, "input 1: 'g' is not a hex"},
    {"printf '" HALF_ADDER "' | sed s/AND/NOR/ >c; " LARGE "--circuit c 1 1", 2, "c: line 6"},
    {"printf '" HALF_ADDER "' | sed 's/3 AND/2 AND/' >c; " LARGE "--circuit c 1 1", 2, "line 6"},
    {"printf '" HALF_ADDER "' | sed 's/1 2 XOR/3 2 XOR/' >c; " LARGE "--circuit c 1 1", 2,
     "line 5"},
    {"printf '" HALF_ADDER "' | sed '1s/.*/1000000000 1000000002/' >c; " LARGE "--circuit c 1 1", 2,
     "line "},
};

START_TEST(mistakes_are_named_before_any_key_is_made) {
  is_refused(MISTAKES[_i]);
}
END_TEST

START_TEST(a_long_line_is_shown_through_a_window) {
  const outcome result = is_refused(
      (refusal){"a=$(printf '1 × %.0s' $(seq 100)); he eval \"$a\\$ $a\"", 2, "\n  ...1 × 1"});
  ck_assert_uint_lt(strlen(result.err), 300);
  assert_contains(result.err, "...\n                                             ^\n");
}
END_TEST

START_TEST(counts_and_warnings_go_to_standard_error) {
  const outcome result = prints("he eval --wrap i8 'a/b' a=7 b=0 c=1", "-1\n");
  ck_assert_int_eq(count_of(result.err, "insecure"), 1);
  assert_contains(result.err, "bits of security");
  assert_contains(result.err, "division by zero");
  assert_contains(result.err, "does not use the input c");
  assert_contains(result.err, "denoise");
  ck_assert_int_eq(count_of(result.err, "\n"), 4);
  ck_assert_str_eq(prints("he eval --quiet --wrap i8 'a/b' a=7 b=0", "-1\n").err, "");
}
END_TEST

START_TEST(only_a_seed_makes_the_secure_preset_warn) {
  ck_assert_int_eq(count_of(prints("he eval --preset secure-128 1+1", "2\n").err, "warning"), 0);
  assert_contains(succeeds("he eval --preset secure-128 --seed 1").err, "insecure");
}
END_TEST

START_TEST(json_has_every_key) {
  const json_t *result = json_from("he eval --json 'a*b, a, a/b' a:i8=100 b:i8=-7");
  const json_t *values = json_object_get(result, "values");
  ck_assert_str_eq(text_at(result, "value"), "-700");
  ck_assert_uint_eq(json_array_size(values), 3);
  ck_assert_str_eq(json_string_value(json_array_get(values, 1)), "100");
  ck_assert_str_eq(text_at(result, "preset"), "paper-1024");
  ck_assert(number_at(result, "bits") == 16 && number_at(result, "security_bits") <= 30);
  ck_assert(json_is_integer(json_object_get(result, "denoises")));
  ck_assert(number_at(result, "denoises") > 0 && number_at(result, "full_adders") > 0);
  ck_assert(number_at(result, "and_gates") > 0 && number_at(result, "xor_gates") >= 0);
  ck_assert(number_at(result, "keygen_seconds") > 0 && number_at(result, "denoise_seconds") > 0);
  ck_assert(number_at(result, "denoise_seconds") <= number_at(result, "eval_seconds"));
}
END_TEST

START_TEST(counts_depend_on_neither_threads_nor_values) {
  assert_same_counts("he eval --json --threads 1 '" THIRD_EXPRESSION "'",
                     "he eval --json --threads 2 '" THIRD_EXPRESSION "'");
  assert_same_counts("he eval --json a/b a:i8=0 b:i8=0", "he eval --json a/b a:i8=-128 b:i8=77");
}
END_TEST

START_TEST(literals_are_encrypted_unless_asked) {
  ck_assert(number_at(json_from("he eval --json '13*12'"), "full_adders") > 0);
  ck_assert(number_at(json_from("he eval --json --public-literals '13*12'"), "full_adders") == 0);
}
END_TEST

START_TEST(a_seed_repeats_the_noise) {
  succeeds("for run in a:5 b:5 c:6; do he eval --seed ${run#*:} --trace ${run%:*} '13*12'; done;"
           "cmp a b; ! cmp a c");
}
END_TEST

START_TEST(the_trace_shows_noise_under_its_bound) {
  const double total = number_at(json_from("he eval --json --trace t.csv '100/7'"), "denoises");
  char *text = read_file("t.csv", NULL), *rest = NULL;
  ck_assert_str_eq(strtok_r(text, "\n", &rest), "step,gate,bound_bits,noise_bits,denoises");
  long rows = 0, denoise_rows = 0, last_count = 0;
  for (char *line; (line = strtok_r(NULL, "\n", &rest));) {
    require(strtol(strsep(&line, ","), NULL, 10) == ++rows, "step %ld is out of order", rows);
    denoise_rows += strcmp(strsep(&line, ","), "denoise") == 0;
    const double bound = strtod(strsep(&line, ","), NULL), noise = strtod(strsep(&line, ","), NULL);
    require(noise <= bound && bound <= 1024 - 7, "step %ld: %g against %g", rows, noise, bound);
    last_count = strtol(line, NULL, 10);
  }
  free(text);
  ck_assert(total > 0 && denoise_rows == total && last_count == total);
}
END_TEST

START_TEST(the_plot_stays_small_and_keeps_text_as_text) {
  prints("he eval --trace t.SVG 'a<b && a*b>1' a:i40=5 b:i40=6", "1\n");
  char *plot = read_file("t.SVG", NULL);
  assert_contains(plot, "a&#60;b &#38;&#38; a*b&#62;1");
  assert_contains(plot, "the noisiest of");
  assert_contains(plot, ">threshold<");
  assert_contains(plot, ">limit<");
  ck_assert_int_eq(count_of(plot, "<"), count_of(plot, ">"));
  ck_assert(!strstr(plot, "nan") && !strstr(plot, "inf") && strlen(plot) < 80000);
  free(plot);
}
END_TEST

START_TEST(the_plot_holds_nothing_that_xml_forbids) {
  prints("he eval --trace t.svg '1 # \xef\xbf\xbf\x01\xef\xbf\xbe \u00e9'", "1\n");
  prints("he eval --trace s.svg '1 # \xed\xa0\x80\xff'", "1\n");
  char *plot = read_file("t.svg", NULL), *other = read_file("s.svg", NULL);
  assert_contains(plot, ">1 # \ufffd \ufffd \u00e9 on ");
  ck_assert(!strpbrk(other, "\xed\xff"));
  free(plot);
  free(other);
}
END_TEST

START_TEST(a_signal_ends_the_run_with_no_result) {
  const outcome result = shell("mkfifo log; he eval --preset toy 'a/b' a:i120=1 b:i120=1 2>log &\n"
                               "{ read -r warning; kill $!; cat; } <log >&2; wait $!");
  ck_assert_int_eq(result.status, 128 + 15);
  ck_assert_str_eq(result.out, "");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, standard_output_holds_the_result_alone, 0, COUNT(RESULTS));
  tcase_add_loop_test(tests, mistakes_are_named_before_any_key_is_made, 0, COUNT(MISTAKES));
  tcase_add_test(tests, a_long_line_is_shown_through_a_window);
  tcase_add_test(tests, counts_and_warnings_go_to_standard_error);
  tcase_add_test(tests, only_a_seed_makes_the_secure_preset_warn);
  tcase_add_test(tests, json_has_every_key);
  tcase_add_test(tests, counts_depend_on_neither_threads_nor_values);
  tcase_add_test(tests, literals_are_encrypted_unless_asked);
  tcase_add_test(tests, a_seed_repeats_the_noise);
  tcase_add_test(tests, the_trace_shows_noise_under_its_bound);
  tcase_add_test(tests, the_plot_stays_small_and_keeps_text_as_text);
  tcase_add_test(tests, the_plot_holds_nothing_that_xml_forbids);
  tcase_add_test(tests, a_signal_ends_the_run_with_no_result);
}
