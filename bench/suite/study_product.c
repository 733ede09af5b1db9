/* The packed engine against Lattigo and SEAL. The peers check their own products. */
#include "engine/packed/ring.h"
#include "suite/slices.h"

#include <inttypes.h>

enum { LATTIGO, SEAL, PEERS, SCHEMES = 2, ROUNDS = 5 };
enum { PRODUCT, ONE_THREAD, TWO_THREADS, TASKS };

static const struct {
  const char *name, *program, *remedy;
} peers[PEERS] = {
    {"Lattigo", "lattigo-peer", "Run bench/peers/lattigo/build.sh build/peers for Lattigo."},
    {"SEAL", "seal-peer", "Run bench/peers/seal/build.sh build/peers for SEAL."}};

/* libhe's first. */
static const struct {
  const char *name, *argument;
} schemes[SCHEMES] = {{"BFV", "bfv"}, {"BGV", "bgv"}};

/* Each has a median for each round. */
typedef struct {
  bench_session *bench;
  suite_slices *slices;
  char *programs[PEERS]; /* NULL for one that is not installed */
  bench_samples ours[TASKS], products[PEERS][SCHEMES], long_qt;
} comparison;

static bool time_product(comparison *at, size_t peer, size_t scheme) {
  char primes[HE_BFV_LEVELS][24];
  const char *command[3 + HE_BFV_LEVELS + 1] = {at->programs[peer], "product",
                                                schemes[scheme].argument};
  for (size_t i = 0; i < HE_BFV_LEVELS; i++) {
    snprintf(primes[i], sizeof primes[i], "%" PRId64, he_bfv_prime(i));
    command[3 + i] = primes[i];
  }
  char *output = bench_program_run(at->bench, command);
  if (!output)
    return false;
  const double seconds = strtod(output, NULL);
  free(output);
  bench_samples_add(&at->products[peer][scheme], seconds);
  return seconds > 0 || BENCH_FAIL(at->bench, "%s gave no time", peers[peer].name);
}

static bool time_long_qt(comparison *at) {
  enum { COMPUTE = 2, ANSWER = 5 };
  const char *const command[] = {at->programs[LATTIGO], "long-qt", "/dev/stdin", NULL};
  char *output = bench_program_feed(at->bench, command, suite_slices_write, at->slices);
  if (!output)
    return false;
  double figures[ANSWER + 1];
  char *next = output;
  for (size_t i = 0; i <= ANSWER; i++)
    figures[i] = strtod(next, &next);
  free(output);
  bench_samples_add(&at->long_qt, figures[COMPUTE]);
  return figures[ANSWER] == suite_slices_answer(at->slices) ||
         BENCH_FAIL(at->bench, "Lattigo's count is wrong");
}

static bool time_round(comparison *at) {
  const bench_task tasks[TASKS] = {suite_product_task(at->slices),
                                   suite_comparison_task(at->slices, 1),
                                   suite_comparison_task(at->slices, 2)};
  bench_samples round[TASKS] = {{0}};
  bool ok = bench_measure(at->bench, round, tasks, TASKS, 3);
  for (size_t i = 0; ok && i < TASKS; i++)
    bench_samples_add(&at->ours[i], bench_median(&round[i]));
  for (size_t peer = 0; peer < PEERS; peer++)
    for (size_t scheme = 0; ok && at->programs[peer] && scheme < SCHEMES; scheme++)
      ok = time_product(at, peer, scheme);
  return ok && (!at->programs[LATTIGO] || time_long_qt(at));
}

static void add_row(bench_table *table, const char *name, const char *scheme,
                    const bench_samples *seconds, const bench_samples *ours, const char *remedy) {
  const bench_samples ratio = bench_ratio(seconds, ours);
  bench_cell_text(table, "%s, %s", name, scheme);
  if (seconds->count > 0)
    bench_cell_samples(table, seconds, BENCH_SECONDS);
  else
    bench_cell_not_run(table, remedy);
  bench_cell_samples(table, &ratio, BENCH_TIMES);
}

static void tabulate_products(const comparison *at) {
  const bench_samples *ours = &at->ours[PRODUCT];
  bench_table *table = bench_table_new(
      at->bench, "packed-product", "A product with relinearisation", "library|time|against libhe");
  bench_note(
      table,
      "On one thread, at degree 16,384, with the same eight primes and a ninth for the key.");
  add_row(table, "libhe", schemes[0].name, ours, ours, NULL);
  for (size_t scheme = 0; scheme < SCHEMES; scheme++)
    for (size_t peer = 0; peer < PEERS; peer++)
      add_row(table, peers[peer].name, schemes[scheme].name, &at->products[peer][scheme], ours,
              peers[peer].remedy);
  const bench_samples *faster = &at->products[LATTIGO][0], *other = &at->products[SEAL][0];
  if (faster->count == 0 || bench_median(other) < bench_median(faster))
    faster = other;
  const bench_samples ratio = bench_ratio(ours, faster);
  bench_target(at->bench, &ratio, bench_at_most(0.5), "A product against the faster peer's BFV");
}

static void tabulate_long_qt(const comparison *at) {
  const bench_samples *one = &at->ours[ONE_THREAD], *two = &at->ours[TWO_THREADS];
  bench_table *table = bench_table_new(at->bench, "packed-long-qt", "Long QT on 16,384 rows",
                                       "library|time|against libhe");
  bench_note(table, "The owner multiplies. The server compares 20 bits, and counts.");
  add_row(table, "libhe", "one thread", one, one, NULL);
  add_row(table, "libhe", "two threads", two, one, NULL);
  add_row(table, peers[LATTIGO].name, "BGV", &at->long_qt, one, peers[LATTIGO].remedy);
  const bench_samples lead = bench_ratio(&at->long_qt, one), gain = bench_ratio(one, two);
  bench_target(at->bench, &lead, bench_at_least(2), "Speed-up over Lattigo on long QT");
  bench_target(at->bench, &gain, bench_at_least(1.7), "Speed-up of packed rows on two threads");
}

bool study_product(bench_session *bench) {
  if (!suite_wants(bench, "secure-128", BENCH_QUICK))
    return true;
  const suite_keys *keys = suite_keys_of(bench, "secure-128");
  comparison at = {.bench = bench, .slices = keys ? suite_slices_new(bench, keys) : NULL};
  if (!at.slices)
    return false;
  for (size_t peer = 0; peer < PEERS; peer++)
    at.programs[peer] = bench_program_find(bench, peers[peer].program);
  bool ok = true;
  for (int round = 0; ok && round < (bench->options.quick ? 1 : ROUNDS); round++)
    ok = time_round(&at);
  if (ok) {
    tabulate_products(&at);
    tabulate_long_qt(&at);
  }
  for (size_t peer = 0; peer < PEERS; peer++)
    free(at.programs[peer]);
  suite_slices_free(at.slices);
  return ok;
}
