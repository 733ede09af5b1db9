/* The language's rules, against values worked out from its reference. */
#include <stdlib.h>

#include "plain.h"

static const struct {
  const char *text, *inputs, *wrap, *expected;
} values[] =
    {
        {"a/b, a%b, -a/b, -a%b, a/-b, a%-b", "a:i8=7 b:i8=2", NULL, "3, 1, -3, -1, -3, 1"},
        {"a/b, a%b, b/b, b%b", "a:i8=-7 b:i8=0", NULL, "NA, NA, NA, NA"},
        {"a/b, a%b, b/b, b%b", "a:i8=-7 b:i8=0", "i8", "-1, -7, -1, 0"},
        {"a/b, -a, abs(a)", "a:i8=-128 b:i8=-1", NULL, "128, 128, 128"},
        {"a-a, a*0, a==a, a<a, xor(a,a), a", "a:i8=-5", NULL, "0, 0, 1, 0, 0, -5"},
        {"x/(y-y), x%(y-y), x/(y*0), x/(y<y)", "x:i8=9 y:i8=4", NULL, "NA, NA, NA, NA"},
        {"~a, a>>1, a>>100, a<<2, sqrt(a), sqrt(-a)", "a:i8=-5", NULL, "4, -3, -1, -20, 0, 2"},
        {"~a, u4(a), i8(a), i1(a+1)", "a:u8=200", NULL, "-201, 8, -56, -1"},
        {"a^0, 0^0, a^1, a^5, a^n", "a:i3=-3 n:2..2=2", NULL, "1, 1, -3, -243, 9"},
        {"a^(10^30), a^(10^30+1), 0^(2^99)", "a:-1..1=-1", NULL, "1, -1, 0"},
        {"a>>n, -a>>n, a>>2^70", "a:i8=5 n:u70=0x100000000000000000", NULL, "0, -1, 0"},
        {"rotl(a,1), rotr(a,1), rotl(a,-1), rotl(a,9)", "a:u8=129", NULL, "3, 192, 192, 3"},
        {"rotl(a,n), rotr(a,n)", "a:i5=1 n:i4=-6", NULL, "-16, 2"},
        {"popcount(a), clz(a), ctz(a), clz(i16(a)), clz(~a)", "a:i8=-4", NULL, "6, 0, 2, 0, 6"},
        {"clz(a), ctz(a), clz(u32(a)), clz(b)", "a:u8=0 b:0..1000=1", NULL, "8, 8, 32, 9"},
        {"clz(a&b), clz(min(a,b)), clz(a?a:b), popcount(xor(a,b))", "a:u8=3 b:u8=6", NULL,
         "6, 6, 6, 2"},
        {"a+1, a*2, -a-1-1, a^2, 200, a", "a:i8=127", "i8", "-128, -2, 127, 1, -56, 127"},
        {"a/b, a%b, abs(a)", "a:i8=-128 b:i8=-1", "i8", "-128, 0, -128"},
        {"a/b, b-1, ~a, -1 > a", "a:u8=7 b:u8=0", "u8", "255, 255, 248, 1"},
        {"a<<9, a<<n, a>>n, rotl(a,n)", "a:i8=-127 n:i8=-1", "i8", "2, -128, -1, -64"},
        {"a<<n, a<<6", "a:i5=1 n:i5=-2", "i5", "8, 2"},
        {"a^256, a^200, 3^(2^100)", "a:u8=2", "u8", "0, 0, 1"},
        {"clz(a+0), clz(1), clz(u8(a)), clz(b), u32(-a)", "a:i32=1 b:u4=1", "i32",
         "31, 31, 7, 3, -1"},
        {"a, a/2", "a:i16=300", "i8", "44, -106"},
        {"t=a; t, popcount(t), clz(t), rotl(t,1)", "a:u16=255", "i8", "-1, 8, 0, -1"},
        {"t=a; clz(t), ctz(t), rotl(t,2), rotr(t,7)", "a:u16=64", "i8", "1, 6, 1, -128"},
        {"+a > 0, a > 0, +a/2, popcount(+a), popcount(a)", "a:u16=511", "i8", "0, 1, 0, 8, 9"},
        {"popcount(u16(a)), popcount(a&a), popcount(max(a,a)), popcount(a?a:a), clz(rotl(a,8))",
         "a:u16=255", "i8", "8, 8, 8, 8, 8"},
        {"t=a; t, popcount(t), popcount(~~a), popcount(i4(a))", "a:i4=-1", "u8", "255, 8, 8, 8"},
        {"t=a; clz(t), clz(+a), a^popcount(7)", "a:u4=2", "i8", "2, 2, 8"},
},
  types[] = {
      {"a+b, a-b, a*b, -a", "a:u4 b:0..9", NULL, "0..24, -9..15, 0..135, -15..0"},
      {"a*a, a^2, (a+1)*(a+1), a^3, a^4", "a:-2..3", NULL, "0..9, 0..9, 0..16, -8..27, 0..81"},
      {"a/b, a/c, a/7, a/a, b/b", "a:u8 b:1..9 c:u4", NULL, "u8, u8?, 0..36, 1..1?, 1..1"},
      {"a/b, a%b", "a:i8 b:i8", NULL, "-128..128?, -127..127?"},
      {"a%10, b%10, a%c, a%300, d%10", "a:u8 b:i8 c:-5..-2 d:21..25", NULL,
       "0..9, -9..9, 0..4, u8, 1..5"},
      {"min(a,b), max(a,b), abs(a), sqrt(a)", "a:-5..20 b:0..9", NULL, "-5..9, 0..20, 0..20, 0..4"},
      {"a&b, a|b, xor(a,b), c&b, ~b, b|8", "a:0..5 b:0..2 c:i8", NULL,
       "0..2, u3, u3, 0..2, -3..-1, 8..10"},
      {"a<<b, a>>b, a>>1, a<b, b<4, a?b:9", "a:i8 b:u2", NULL,
       "-1024..1016, i8, i7, u1, 1..1, 0..9"},
      {"popcount(a), clz(a), ctz(a)", "a:1..255", NULL, "1..8, u3, u3"},
      {"u8(a), u8(a)+0, u8(300), a-a", "a:u2", NULL, "u8, u2, 44..44, 0..0"},
      {"a+a, a<a+1, 1+2", "a:u2", "i16", "i16, i16, 3..3"},
};

START_TEST(values_follow_the_reference) {
  for (size_t i = 0; i < HE_COUNT_OF(values); i++)
    expect_values((source){values[i].text, values[i].inputs, values[i].wrap,
                           .flags = _i & 1 ? HE_ENCRYPT_LITERALS : 0,
                           .preset = _i & 2 ? "secure-128" : NULL},
                  values[i].expected);
}
END_TEST

START_TEST(ranges_are_tight) {
  for (size_t i = 0; i < HE_COUNT_OF(types); i++)
    expect_types((source){types[i].text, types[i].inputs, .wrap = types[i].wrap},
                 types[i].expected);
}
END_TEST

START_TEST(an_encrypted_literal_shows_only_its_width) {
  expect_types((source){"13, -21, 0, 1 * 3", .flags = HE_ENCRYPT_LITERALS}, "i5, i6, i1, -6..8");
  expect_values((source){"5 / 0, 5 % 0", .flags = HE_ENCRYPT_LITERALS}, "NA, NA");
}
END_TEST

static const struct {
  const char *text, *inputs, *cause, *place;
} mistakes[] = {
    {"a / 0", "", "division by zero", "0"},
    {"a % (2 - 2)", "", "division by zero", "(2 - 2)"},
    {"z = 0; a / z", "", "division by zero", "z"},
    {"a / n", "n:0..0", "division by zero", "n"},
    {"unused = a / 0; a", "", "division by zero", "0"},
    {"a ^ b", "", "must be public", "b"},
    {"a ^ (b - b)", "", "must be public", "(b - b)"},
    {"a ^ -1", "", "negative", "-1"},
    {"a\u207b\u00b9", "", "negative", "\u207b\u00b9"},
    {"a << -1", "", "negative", "-1"},
    {"a >> n", "n:i4", "a cast such as", "n"},
    {"popcount(13)", "", "declared width", "popcount(13)"},
    {"clz(a + b)", "", "declared width", "clz(a + b)"},
    {"ctz(a & b)", "a:u8 b:u4", "declared width", "ctz(a & b)"},
    {"rotl(~a, 1)", "a:u8", "declared width", "rotl(~a, 1)"},
};

START_TEST(broken_rules_are_named) {
  for (size_t i = 0; i < HE_COUNT_OF(mistakes); i++)
    expect_error((source){mistakes[i].text, .inputs = mistakes[i].inputs}, HE_ERR_PROGRAM,
                 mistakes[i].cause, mistakes[i].place);
  expect_error((source){"clz(13)", .flags = HE_ENCRYPT_LITERALS}, HE_ERR_PROGRAM, "declared", NULL);
  expect_error((source){"a^popcount(256)", .wrap = "u8"}, HE_ERR_PROGRAM, "declared", NULL);
  expect_error((source){"a / 256", .wrap = "u8"}, HE_ERR_PROGRAM, "division by zero", "256");
}
END_TEST

static bool warns(const char *text) {
  plain_program program;
  bool divided_by_zero = false;
  plain_open(&program, (source){text, .inputs = "b:u2=0"});
  numbers_free(plain_run_both(&program, text, &divided_by_zero), program.lowered.result_count);
  plain_close(&program);
  return divided_by_zero;
}

START_TEST(a_zero_divisor_is_reported_unless_guarded) {
  ck_assert(warns("a / b") && warns("1 + a % b") && warns("a ? a / b : 0") && warns("a && a / b"));
  ck_assert(!warns("b / a") && !warns("b ? a / b : 0") && !warns("b && a / b"));
  ck_assert(!warns("!b || a / b") && !warns("t = a / b; a"));
}
END_TEST

static size_t gates(const char *text, const char *wrap) {
  plain_program program;
  plain_open(&program, (source){text, "a:i32 b:i32 c:i32", .wrap = wrap});
  ck_assert_int_eq(program.status, HE_OK);
  const size_t count = he_circuit_gates(program.lowered.circuit);
  plain_close(&program);
  return count;
}

START_TEST(only_the_bits_that_matter_are_built) {
  const size_t whole = gates("a*b*c", NULL);
  ck_assert_uint_lt(gates("a*b*c", "i32"), whole / 2);
  ck_assert_uint_lt(gates("u8(a*b*c)", NULL), whole / 10);
  ck_assert_uint_lt(gates("a*b*c & 255", NULL), whole / 10);
  ck_assert_uint_eq(gates("i32(a*b + b*c - a)", NULL), gates("a*b + b*c - a", "i32"));
  ck_assert_uint_eq(gates("a*b*c, c*(b*a)", NULL), whole);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, values_follow_the_reference, 0, 4);
  tcase_add_test(tests, ranges_are_tight);
  tcase_add_test(tests, an_encrypted_literal_shows_only_its_width);
  tcase_add_test(tests, broken_rules_are_named);
  tcase_add_test(tests, a_zero_divisor_is_reported_unless_guarded);
  tcase_add_test(tests, only_the_bits_that_matter_are_built);
}
