/* The i32 cases of the WebAssembly specification's test suite, on encrypted data. */
#include <stdio.h>
#include <stdlib.h>

#include "encrypted.h"

static const char table[] = "wasm/i32.tsv";

/* The unsigned operations use casts and no wrap type. */
static const char *const operations[][2] = {
    {"add", "a + b"},
    {"sub", "a - b"},
    {"mul", "a * b"},
    {"div_s", "a / b"},
    {"rem_s", "a % b"},
    {"and", "a & b"},
    {"or", "a | b"},
    {"xor", "xor(a, b)"},
    {"shl", "a << b"},
    {"shr_s", "a >> b"},
    {"rotl", "rotl(a, b)"},
    {"rotr", "rotr(a, b)"},
    {"clz", "clz(a)"},
    {"ctz", "ctz(a)"},
    {"popcnt", "popcount(a)"},
    {"extend8_s", "i8(a)"},
    {"extend16_s", "i16(a)"},
    {"eqz", "!a"},
    {"eq", "a == b"},
    {"ne", "a != b"},
    {"lt_s", "a < b"},
    {"le_s", "a <= b"},
    {"gt_s", "a > b"},
    {"ge_s", "a >= b"},
    {"div_u", "coalesce(i32(u32(a) / u32(b)), -1)"},
    {"rem_u", "coalesce(i32(u32(a) % u32(b)), a)"},
    {"shr_u", "i32(u32(a) >> u5(b))"},
    {"lt_u", "u32(a) < u32(b)"},
    {"le_u", "u32(a) <= u32(b)"},
    {"gt_u", "u32(a) > u32(b)"},
    {"ge_u", "u32(a) >= u32(b)"},
};

/* As docs/language.md gives them. */
static long value_for_trap(const char *operation, long a, long b) {
  if (b != 0)
    return INT32_MIN;
  return strncmp(operation, "div", 3) == 0 ? -1 : a;
}

/* True if WebAssembly traps on it. */
static bool check_row(const session *s, char *line) {
  const char *fields[4];
  for (size_t i = 0; i < HE_COUNT_OF(fields); i++) {
    fields[i] = strsep(&line, "\t");
    require(fields[i], "a row has too few fields");
  }
  const long a = strtol(fields[1], NULL, 10), b = strtol(fields[2], NULL, 10);
  const bool traps = strncmp(fields[3], "trap", 4) == 0;
  char inputs[64];
  (void)snprintf(inputs, sizeof inputs, "a:i32=%ld b:i32=%ld", a, b);
  source from = {.inputs = inputs, .wrap = strstr(fields[0], "_u") ? NULL : "i32"};
  for (size_t i = 0; i < HE_COUNT_OF(operations); i++)
    if (strcmp(fields[0], operations[i][0]) == 0)
      from.text = operations[i][1];
  require(from.text, "unknown operation %s", fields[0]);
  expect_encrypted(s, from, traps ? value_for_trap(fields[0], a, b) : strtol(fields[3], NULL, 10));
  return traps;
}

START_TEST(every_row_passes) {
  session s = session_open(_i);
  char *text = read_file(outside_data(table), NULL), *rest = strchr(text, '\n');
  int rows = 0, traps = 0;
  for (char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
    rows += line[0] != '\0';
    traps += line[0] != '\0' && check_row(&s, line);
  }
  ck_assert_int_eq(rows - traps, 364);
  ck_assert_int_eq(traps, 10);
  free(text);
  session_close(&s);
}
END_TEST

void add_tests(TCase *tests) {
  (void)outside_data(table);
  tcase_add_loop_test(tests, every_row_passes, 0, ENGINES);
}
