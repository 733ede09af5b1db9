/* he-bench security: breaks fresh keys of our own, and fails if that was cheaper than estimated. */
#include "base/memory.h"
#include "engine/integer/estimate.h"
#include "engine/integer/integer.h"
#include "engine/integer/shape.h"
#include "engine/registry.h"
#include "security/attack.h"
#include "studies.h"

#include <math.h>
#include <stdlib.h>

/* Slow for a processor of today, so that a break is not made to look costlier than it was. */
static const double cycles_per_second = 2e9;

typedef struct {
  bench_tier tier;
  he_integer_attack attack;
  const char *preset; /* or NULL for custom parameters, with these numbers */
  target_numbers numbers;
} attack_case;

static const attack_case cases[] = {
    {BENCH_QUICK, HE_ATTACK_LATTICE, .preset = "paper-1024"},
    {BENCH_QUICK, HE_ATTACK_LATTICE, .preset = "paper-2048"},
    {BENCH_USUAL, HE_ATTACK_LATTICE, .preset = "paper-4096"},
    {BENCH_USUAL, HE_ATTACK_LATTICE, .preset = "paper-8192"},
    {BENCH_QUICK, HE_ATTACK_LATTICE, .numbers = {8, 640, 5120, 32}},
    {BENCH_USUAL, HE_ATTACK_LATTICE, .numbers = {8, 640, 10240, 32}},
    {BENCH_USUAL, HE_ATTACK_LATTICE, .numbers = {8, 640, 15360, 32}},
    {BENCH_USUAL, HE_ATTACK_LATTICE, .numbers = {8, 640, 20480, 32}},
    {BENCH_USUAL, HE_ATTACK_LATTICE, .numbers = {8, 640, 25600, 32}},
    {BENCH_FULL, HE_ATTACK_LATTICE, .numbers = {8, 640, 35840, 32}},
    {BENCH_QUICK, HE_ATTACK_KNAPSACK, .numbers = {8, 1024, 4096, 40}},
    {BENCH_USUAL, HE_ATTACK_KNAPSACK, .numbers = {8, 1024, 4096, 60}},
    {BENCH_USUAL, HE_ATTACK_KNAPSACK, .numbers = {8, 1024, 4096, 90}},
    {BENCH_USUAL, HE_ATTACK_KNAPSACK, .numbers = {8, 1024, 4096, 120}},
    {BENCH_USUAL, HE_ATTACK_KNAPSACK, .preset = "toy"}};

static bool params_of(bench_session *bench, he_params *out, const attack_case *row) {
  const target_numbers *numbers = &row->numbers;
  he_error error;
  *out = (he_params){.slots = 1};
  he_integer_custom(out, numbers->rho, numbers->eta, numbers->gamma, numbers->hints);
  const he_status status = row->preset ? he_params_of_preset(out, row->preset, 1, &error)
                                       : he_params_complete(out, &error);
  return status == HE_OK || BENCH_FAIL(bench, "%s", error.message);
}

static bool break_key(reducer *fplll, size_t *dimension, const he_params *params,
                      attack_fn *attack) {
  target made;
  mpz_t guess;
  mpz_init(guess);
  const bool ok = target_open(fplll->bench, &made, params) &&
                  attack(fplll, guess, dimension, &made.seen) &&
                  (mpz_cmp(guess, made.secret) == 0 ||
                   BENCH_FAIL(fplll->bench, "the attack on %s found no key", params->name));
  mpz_clear(guess);
  target_close(&made);
  return ok;
}

/* The last three cells of a row. */
static bool measure(bench_session *bench, bench_table *table, const char *program,
                    const he_params *params, he_integer_attack attack, double estimate) {
  reducer fplll = {bench, program, 0};
  size_t dimension = 0;
  if (!program || !break_key(&fplll, &dimension, params,
                             attack == HE_ATTACK_LATTICE ? attack_ciphertexts : attack_hints)) {
    bench_cell_not_run(table, program ? "A break failed: see the message about it."
                                      : "Install fplll with: sudo apt-get install fplll-tools");
    bench_cell_blank(table);
    bench_cell_blank(table);
    return !program;
  }
  const double bits = log2(fplll.seconds * cycles_per_second);
  bench_cell_number(table, bits, BENCH_PLAIN);
  bench_cell_number(table, fplll.seconds, BENCH_SECONDS);
  bench_cell_number(table, (double)dimension, BENCH_PLAIN);
  return bits >= estimate ||
         BENCH_FAIL(bench, "the estimate is wrong: %s fell in %.1f bits, not %.1f", params->name,
                    bits, estimate);
}

static bool run_case(bench_session *bench, bench_table *table, const char *program,
                     const attack_case *row) {
  he_params params;
  if (!params_of(bench, &params, row))
    return false;
  he_attack attacks[HE_MAX_ATTACKS];
  const uint64_t *numbers = params.numbers;
  he_integer_cost_attacks(attacks, numbers[HE_RHO], numbers[HE_ETA], numbers[HE_GAMMA],
                          numbers[HE_HINTS], 1);
  const he_attack *attack = &attacks[row->attack];
  bench_progress(bench, "%s: %s", params.name, attack->name);
  bench_cell_text(table, "%s", params.name);
  for (size_t number = 0; number < HE_INTEGER_NUMBERS; number++)
    bench_cell_number(table, (double)numbers[number], BENCH_PLAIN);
  bench_cell_text(table, "%s", attack->name);
  bench_cell_number(table, floor(10 * attack->bits) / 10, BENCH_PLAIN);
  return measure(bench, table, program, &params, row->attack, attack->bits);
}

bool study_security(bench_session *bench) {
  char *program = bench_program_find(bench, "fplll");
  bench_table *table = bench_table_new(
      bench, "security-breaks", "Fresh keys, broken with fplll",
      "parameters|rho|eta|gamma|hints|attack|estimated bits|measured bits|time|dimension");
  bench_note(table, "Each row is one key, recovered and compared with the real one. Bits are log2 "
                    "of fplll's processor time in cycles of 2 GHz, its start-up included.");
  bool ok = true;
  for (size_t row = 0; row < HE_COUNT_OF(cases); row++)
    if (bench_reaches(&bench->options, cases[row].tier))
      ok = run_case(bench, table, program, &cases[row]) && ok;
  free(program);
  return ok;
}
