#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

outcome succeeds(const char *command) {
  const outcome result = shell("set -e; %s", command);
  ck_assert_msg(result.status == 0, "%.500s: status %d: %.1500s", command, result.status,
                result.err);
  return result;
}

outcome prints(const char *command, const char *expected) {
  const outcome result = succeeds(command);
  ck_assert_msg(strcmp(result.out, expected) == 0, "%.500s printed \"%.1000s\", not \"%.1000s\"",
                command, result.out, expected);
  return result;
}

outcome is_refused(refusal expected) {
  const outcome result = shell("%s", expected.command);
  ck_assert_msg(result.status == expected.status && strstr(result.err, expected.message),
                "%.500s: wanted status %d and \"%s\", got %d and \"%.1500s\"", expected.command,
                expected.status, expected.message, result.status, result.err);
  ck_assert_msg(!*result.out, "%.500s failed, yet printed \"%.500s\"", expected.command,
                result.out);
  return result;
}

json_t *json_from(const char *command) {
  static json_t *last;
  json_error_t error;
  json_decref(last);
  last = json_loads(succeeds(command).out, JSON_REJECT_DUPLICATES, &error);
  ck_assert_msg(last != NULL, "%s printed no JSON: %s", command, error.text);
  return last;
}

double number_at(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  ck_assert_msg(json_is_number(value), "%s is not a number", key);
  return json_number_value(value);
}

const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  ck_assert_msg(text != NULL, "%s is not a string", key);
  return text ? text : "";
}

void assert_same_counts(const char *command, const char *other) {
  static const char *const keys[] = {"denoises", "full_adders", "and_gates", "xor_gates",
                                     "products", "hand_overs",  "bits"};
  json_t *first = json_incref(json_from(command));
  const json_t *second = json_from(other);
  ck_assert_msg(number_at(first, "denoises") > 0, "%s is too easy to tell", command);
  for (int i = 0; i < COUNT(keys); i++)
    ck_assert_msg(number_at(first, keys[i]) == number_at(second, keys[i]),
                  "%s: %g from %s, but %g from %s", keys[i], number_at(first, keys[i]), command,
                  number_at(second, keys[i]), other);
  json_decref(first);
}

void make_values(const char *preset) {
  ck_assert_int_eq(shell("he keygen --preset %s --out k", preset).status, 0);
  prints("he encrypt --key k/secret.key --out in.he a:i8=100 b:i8=-7", "");
}

void check_owner_and_server(const char *preset) {
  make_values(preset);
  prints("he encrypt --key k/public.key --out public.he a:i8=100 b:i8=-7; mv k/secret.key away;"
         "for f in in public; do he run --key k/eval.key --out r$f.he 'a*b - b' $f.he; done;"
         "mv away k/secret.key; for f in in public; do he decrypt --key k/secret.key r$f.he; done",
         "-693\n-693\n");
}

void make_column(int rows) {
  FILE *table = fopen("t.csv", "w");
  require(table, "cannot write t.csv");
  (void)fputs("x\n", table);
  for (int i = 0; i < rows; i++)
    (void)fprintf(table, "%d\n", i % 13);
  require(fclose(table) == 0, "cannot write t.csv");
  prints("he keygen --preset paper-1024 --out k;"
         "he encrypt --key k/secret.key --out t.he --csv t.csv --column x:u4",
         "");
}

long file_bytes(const char *path) {
  struct stat file = {0};
  ck_assert_msg(stat(path, &file) == 0, "%s is not there", path);
  return (long)file.st_size;
}

int count_of(const char *text, const char *part) {
  int count = 0;
  for (; (text = strstr(text, part)); text += strlen(part))
    count++;
  return count;
}
