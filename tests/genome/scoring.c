#include "scoring.h"

#include <unistd.h>

static outcome succeed(outcome run) {
  ck_assert_msg(run.status == 0, "status %d: %.1500s", run.status, run.err);
  return run;
}

void make_keys(const char *preset) {
  succeed(shell("he keygen --preset %s --out k && ln -s \"$SOURCE\"/examples/genome/* .", preset));
}

outcome encrypt_genotypes(const char *score, const char *genotypes_and_options) {
  return shell(
      "rm -f dosages.he; he-genome encrypt --key k/secret.key --out dosages.he --score %s %s",
      score, genotypes_and_options);
}

outcome score_dosages(const char *score, const char *options) {
  return shell(
      "rm -f scores.he; he-genome score --key k/eval.key --out scores.he --score %s %s dosages.he",
      score, options);
}

const char *later_scores_of(const char *score, const char *options) {
  succeed(score_dosages(score, options));
  return succeed(shell("he decrypt --key k/secret.key scores.he")).out;
}

const char *scores_of(const char *score, const char *genotypes_and_options, const char *options) {
  succeed(encrypt_genotypes(score, genotypes_and_options));
  return later_scores_of(score, options);
}

const char *panel_scores_of(const char *panel, const char *genotypes_and_options, const char *score,
                            const char *options) {
  succeed(shell("he-genome encrypt --key k/secret.key --out dosages.he --panel %s %s", panel,
                genotypes_and_options));
  return later_scores_of(score, options);
}

void assert_refused(outcome run, int status, const char *message, const char *path) {
  assert_contains(run.err, message);
  ck_assert_int_eq(run.status, status);
  ck_assert_str_eq(run.out, "");
  ck_assert_int_ne(access(path, F_OK), 0);
}
